"""The whole book, built quickly with every exercise's solution, and read in a browser."""

import json
import re
import sys
import tempfile
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from tests.book.browsers import CUT_OFF
from turnout_lib.book.build.sources import chapters_of
from turnout_lib.book.course.decks import classes_of
from turnout_lib.book.pages.lesson import RIGHT
from turnout_lib.datasets.simulated import ZD6_COSTS
from turnout_lib.files import SHIPPED

CHAPTERS = chapters_of(SHIPPED)
LESSONS = [name for name, chapter in CHAPTERS.items() if "\n## Exercises\n" in chapter.text]


@pytest.fixture(scope="module")
def site(turnout, tmp_path_factory):
    out = tmp_path_factory.mktemp("site") / "本 书"
    assert "warning" not in turnout("build", "--quick", "--out", out).stdout
    return out


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_has_all_its_parts_and_its_solutions_ran(site, name):
    text, cells = CHAPTERS[name].text, json.loads((site / f"notebooks/{name}.ipynb").read_text("utf-8"))["cells"]
    assert CHAPTERS[name].translated or "中文摘要" in text
    assert re.search("In this (chapter|lesson) you will", text)
    for part in (
        "## Where it fails",
        "Take-away",
        "{dropdown}",
        "Find the leak",
    ):
        assert part in text
    before = LESSONS[LESSONS.index(name) - 1]
    assert "$$" in text or before.startswith("lesson-")  # a paper's equations stand in the lesson ahead of it
    solutions = [cell for cell in cells if "solution" in cell["metadata"]["tags"]]
    assert len(solutions) >= 3
    assert all(cell["outputs"] for cell in solutions)
    checks = ["".join(cell["outputs"][0]["text"]) for cell in cells if "self-check" in cell["metadata"]["tags"]]
    assert [said for said in checks if not said.startswith(RIGHT)] == []


def test_pages_say_what_they_show(site):
    for name in LESSONS:
        page = (site / f"html/{name}.html").read_text("utf-8")
        assert "Recorded results" in page if name == "evidence" else "Simulated data" in page
        assert "Quick build" in page or "quick" not in CHAPTERS[name].defaults or name in ("evidence", "comparison")
    front = (site / "html/index.html").read_text("utf-8")
    assert "No accuracy here was measured on real turnout faults" in front
    assert all(f'href="{name}.html"' in front for name in ("masked-autoencoder", "labeled-lda"))
    assert "book-figure" in front
    assert len(BeautifulSoup(front, "html.parser").article.get_text().split()) < 500
    assert len(json.loads((site / "results/dbn-elm.json").read_text("utf-8"))["claims"]) > 4


def test_the_reference_shows_inherited_methods(site):
    page = (site / "html/api.html").read_text("utf-8")
    assert all(f'id="turnout_lib.{name}"' in page for name in ("CurveClassifier.diagnose", "LSTMForecaster.forecast"))
    assert "get_metadata_routing" not in page


def test_no_local_path_is_published(site):
    for path in site.rglob("*"):
        if path.suffix in (".html", ".ipynb", ".json", ".js", ".txt") and ".turnout" not in path.parts:
            text = path.read_text("utf-8")
            assert not [p for p in (str(SHIPPED), sys.prefix + "/lib", tempfile.gettempdir() + "/") if p in text], path


def test_links_lead_somewhere(site):
    pages = {path.name: path.read_text("utf-8") for path in (site / "html").glob("*.html")}
    for name, text in pages.items():
        for target, anchor in re.findall(r'<a [^>]*href="(?!https?:)([^"#]*)#?([^"]*)"', text):
            assert (site / "html" / unquote(target)).exists(), (name, target)
            assert not anchor or f'id="{unquote(anchor)}"' in pages[target or name], (name, anchor)


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (375, "dark")])
@pytest.mark.parametrize("name", CHAPTERS)
def test_in_a_browser(site, visit, name, width, scheme):
    page = visit(site / f"html/{name}.html", width=width, scheme=scheme)
    if "$$" in CHAPTERS[name].text:
        page.wait_for_function("[...document.querySelectorAll('.math')].every(m => m.querySelector('mjx-container'))")
    assert page.locator("mjx-merror").count() == 0
    page.wait_for_function(f"!{CUT_OFF}.length")
    assert page.get_attribute("html", "data-theme") == scheme
    assert page.evaluate("[...document.images].filter(i => !i.naturalWidth || i.alt.length < 20).map(i => i.src)") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("(a => a.scrollWidth - a.clientWidth)(document.querySelector('.bd-article'))") <= 1


@pytest.mark.parametrize("term", ["转辙机", "小台阶", "unlocking"])
def test_search(site, visit, term):
    page = visit(site / "html/search.html", f"?q={term}")
    page.wait_for_selector("ul.search a[href^='turnouts.html']")


@pytest.mark.parametrize("name", [name for name, chapter in CHAPTERS.items() if chapter.translated])
def test_the_switch_leads_to_the_same_cells_in_chinese(site, visit, name):
    page = visit(site / f"html/{name}.html", width=375)
    cells = page.locator(".cell_input pre").all_text_contents()
    page.click(".language-switch a")
    page.wait_for_selector("html[lang=zh-CN] footer")
    assert page.locator(".cell_input pre").all_text_contents() == cells
    prose = page.locator("article :is(h1, h2, p.computed, p.figure-note, p.table-caption)").all_text_contents()
    assert [text for text in prose if not re.search("[\u4e00-\u9fff]", text)] == []
    assert "语言模型" in page.inner_text("article")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.click(".language-switch a")
    page.wait_for_url(f"**/{name}.html")


@pytest.mark.parametrize("deck", [*classes_of(CHAPTERS["syllabus"]), "6-zh"])
def test_every_slide_fits_and_works_offline(site, visit, deck):
    page = visit(site / f"html/slides/class-{deck}.html")
    page.wait_for_selector(".reveal.ready")
    assert page.locator(".slides :is(img, iframe, table)").count() >= 1
    assert page.locator("[data-mjx-error], .math:not(:has(mjx-container))").count() == 0
    assert page.locator(".notes mjx-assistive-mml").count() == 0  # the notes' window would show each symbol twice
    slides = page.evaluate(
        """Reveal.getSlides().map((slide, n) => {
            Reveal.slide(n);
            const [body, image] = [slide.querySelector(".body"), slide.querySelector("img")];
            return {
                title: slide.querySelector("h1, h2").textContent,
                overflow: Math.max(body.scrollHeight - body.clientHeight, body.scrollWidth - body.clientWidth),
                scale: image ? Math.min(image.width / image.naturalWidth, image.height / image.naturalHeight) : 1,
            };
        })"""
    )
    assert len(slides) > 10
    # At a scale of 1, a figure's ordinary labels are 12 px high on a slide of 1280 by 720.
    assert [slide for slide in slides if slide["overflow"] > 2 or slide["scale"] < 1] == []


@pytest.mark.parametrize(
    ("term", "first"),
    [("DBN", "dbn"), ("LSTM", "som-lstm"), ("代价敏感", "rbf"), ("径向基", "rbf"), ("长短期记忆", "som-lstm")],
)
def test_search_puts_the_chapter_on_a_method_first(site, visit, term, first):
    page = visit(site / "html/search.html", f"?q={term}")
    assert first in page.get_attribute("ul.search a", "href")


def test_search_for_a_command_finds_the_chapter_on_it(site, visit):
    page = visit(site / "html/search.html", "?q=turnout+diagnose")
    excerpt = page.locator("ul.search li:nth-child(-n+3) a[href='your-station.html'] + p")
    assert "turnout diagnose" in excerpt.inner_text()


@pytest.mark.parametrize("name", CHAPTERS)
def test_each_figure_has_its_own_description_and_each_exhibit_its_files(site, name):
    article = BeautifulSoup((site / f"html/{name}.html").read_text("utf-8"), "html.parser").article
    for image in article.select("img.book-figure"):
        links, *following = image.find_next_siblings(limit=2)
        assert (site / unquote(links.select_one("a[href$='.svg']")["href"])).stat().st_size
        for note in (note for output in following for note in output.select(".figure-note")):
            assert image["alt"] == note.text
    for table in article.select("table.dataframe"):
        assert len(table.find_parent(class_="output").select(".downloads a")) == 2


def test_the_cost_chapter_scores_by_the_costs_that_it_trains_on(site):
    assert json.loads((site / "results/cost-sensitive-rbf.json").read_text("utf-8"))["costs"] == ZD6_COSTS
