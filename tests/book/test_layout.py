"""The site on a phone and from disk, in Chromium and Firefox, on a book of one awkward page."""

import shutil

import pytest

from tests.book.browsers import CUT_OFF, Chromium, Firefox, eventually, running_firefox
from turnout_lib.book.build.manual import MANUAL, manual_files, manual_pages
from turnout_lib.files import SHIPPED

PHONE = 390
FRONT = r"""---
jupytext: {text_representation: {extension: .md, format_name: myst}}
kernelspec: {display_name: Python 3, language: python, name: python3}
---
# Front

[Install it](../docs/install.md), for a 转辙机.

$$ a + b + c + d + e + f + g + h + i + j + k + l + m $$

$$ WIDE z $$

```{code-cell} ipython3
import matplotlib.pyplot as plt
import pandas as pd
from turnout_lib.book.pages import show

claim = {"claim": "It wins", "as published": "99%", "leak-free": "80%", "reported": "99%", "verdict": "fails"}
show.table(pd.DataFrame([claim]), "Claims", index=False)
columns = pd.MultiIndex.from_product([["as published", "leak-free"], ["accuracy", "macro-F1"]])
show.table(pd.DataFrame([[0.9, 0.9, 0.7, 0.6]], ["ours"], columns), "Scores")
show.table(pd.DataFrame([range(1000, 1020)], ["a row"]), "Numbers", folded=True)
show.figure(plt.subplots(figsize=(8, 2))[1], "An empty pair of axes", "schematic")
```
""".replace("WIDE", "x + " * 40)


@pytest.fixture(scope="module")
def html(turnout, tmp_path_factory):
    book = tmp_path_factory.mktemp("book")
    shutil.copytree(SHIPPED / "chapters/_static", book / "chapters/_static")
    shutil.copy(SHIPPED / "_config.yml", book)
    (book / "_toc.yml").write_text("format: jb-book\nroot: chapters/index\nparts: []\n")
    (book / "chapters/index.md").write_text(FRONT, encoding="utf-8")
    turnout("build", "--book", book, "--out", book / "out")
    return book / "out/html"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("there is no Firefox on the PATH")
    with running_firefox(program, tmp_path_factory.mktemp("profile"), tmp_path_factory.mktemp("saved")) as running:
        yield running


@pytest.fixture(params=[Chromium, Firefox])
def tab(request, tmp_path):
    if request.param is Chromium:
        yield Chromium(request.getfixturevalue("visit"), tmp_path)
    else:
        firefox = request.getfixturevalue("firefox")
        firefox.errors.clear()
        yield firefox
        assert not firefox.errors


def wait_for(tab, script):
    eventually(lambda: tab.evaluate(script))


def click(tab, selector):
    tab.evaluate(f"document.querySelector('{selector}').click()")


def test_on_a_phone_everything_fits_or_says_that_it_scrolls(html, tab):
    hints = "document.querySelectorAll('.scroll-hint:not([hidden])').length"
    tab.open(html / "index.html", width=PHONE)
    wait_for(tab, f"document.querySelectorAll('mjx-math').length == 2 && !{CUT_OFF}.length")
    wait_for(
        tab, "(box => box.style.fontSize && box.scrollWidth <= box.clientWidth + 1)(document.querySelector('div.math'))"
    )
    assert tab.evaluate("document.querySelector('[data-label=verdict]').getBoundingClientRect().right") <= PHONE
    assert tab.evaluate("document.querySelector('.stacked [data-label=\"leak-free, macro-F1\"]').innerText") == "0.6"
    click(tab, "summary.table-caption")
    wait_for(tab, f"{hints} == 2")  # the widest equation and the table of numbers
    assert tab.evaluate(CUT_OFF) == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE


def test_a_row_keeps_its_name_in_view_while_its_numbers_scroll(html, tab):
    tab.open(html / "index.html", width=PHONE)
    click(tab, "summary.table-caption")
    wait_for(tab, "!!document.querySelector('details table.scrolls')")
    assert tab.evaluate(
        "(box => (box.scrollLeft = 500, box.scrollLeft))(document.querySelector('details .table-scroll'))"
    )
    assert 0 <= tab.evaluate("document.querySelector('details tbody th').getBoundingClientRect().left") < PHONE / 4


def test_on_a_wide_screen_a_table_stays_a_table(html, tab):
    tab.open(html / "index.html")
    wait_for(tab, "!!document.querySelector('.scroll-hint:not([hidden])')")
    assert tab.evaluate("document.querySelector('table thead').checkVisibility()")


def test_a_figure_enlarges_and_closes(html, tab):
    tab.open(html / "index.html", width=PHONE)
    click(tab, "img.book-figure")
    wait_for(tab, f"document.querySelector('dialog.enlarged[open] img').width > 2 * {PHONE}")
    click(tab, "dialog.enlarged button")
    wait_for(tab, "!document.querySelector('dialog.enlarged')")


def test_the_notebook_downloads_from_disk(html, tab):
    tab.open(html / "index.html")
    click(tab, "a.btn-download-source-button")
    saved = tab.downloads / "index.ipynb"
    source = (html / "_sources/index.ipynb").read_bytes()
    eventually(lambda: tab.evaluate("true") and saved.exists() and saved.read_bytes() == source)
    assert tab.evaluate("location.pathname").endswith("index.html")


@pytest.mark.parametrize(("term", "page"), [("转辙机", "index.html"), ("conda", "install.html")])
def test_search_finds_chapters_and_the_manual(html, tab, term, page):
    tab.open(html / "search.html", f"?q={term}")
    wait_for(tab, f"!!document.querySelector('ul.search a[href^=\"{page}\"]')")
    wait_for(
        tab,
        f"document.querySelector('a[href=\"{page}\"] + p.context .highlighted')?.innerText.toLowerCase() == '{term}'",
    )


def test_the_manual_is_on_the_site_and_fits_a_phone(html, tab):
    assert set(manual_pages()) == {path.stem for path in MANUAL.glob("*.md")} <= {path.stem for path in html.iterdir()}
    tab.open(html / "index.html")
    assert tab.evaluate("document.querySelector('.bd-article p a').getAttribute('href')") == "install.html"
    tab.open(html / "commands.html", width=PHONE)
    wait_for(tab, f"!{CUT_OFF}.length")


def test_the_manual_links_only_to_chapters_that_the_book_has():
    assert b"(assignment.ipynb)" in manual_files(["assignment"])["commands.md"]
    assert b"](../" not in b"".join(text for name, text in manual_files([]).items() if name.endswith(".md"))
