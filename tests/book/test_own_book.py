"""A reader's own book, with pages of every kind in any folder, built by our command and by the ecosystem's."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import pandas as pd
import psutil
import pytest
from bs4 import BeautifulSoup

from turnout_lib.book.build.edition import Edition
from turnout_lib.book.build.execute import execute
from turnout_lib.book.build.kernels import CAN_FORK, Kernels
from turnout_lib.book.build.render import site_contents
from turnout_lib.book.build.settings import chapter_settings, load_settings
from turnout_lib.book.build.site import build
from turnout_lib.book.build.sources import Chapter, chapters_of
from turnout_lib.errors import BuildError, InputError
from turnout_lib.files import SHIPPED

TOC = """
format: jb-book
root: intro
chapters:
- file: chapters/study.md
  sections:
  - glob: notes/*
- url: https://example.org
  title: Elsewhere
"""
STUDY = r"""# A study

The mean is $\bar x = \frac1n \sum_i x_i$ for a 转辙机. See [the notes](../notes/data.md#where) and [the front](../intro.md).

```{code-cell} ipython3
:tags: [hide-input, parameters]
seed = 0
methods = ["ours"]
```

```{code-cell} ipython3
import matplotlib.pyplot as plt
import pandas as pd
import psutil
import helper
from turnout_lib.book.pages import show

print("helper says", helper.WORD, methods, open("beside.txt").read())
show.table(pd.DataFrame({"accuracy": ["93.1% (90.0% to 95.2%)"]}, ["道岔"]), "The scores of all methods, pooled")
show.offer(pd.DataFrame({"fold": [0, 1]}), "predictions", "Every prediction")
show.figure(plt.subplots(figsize=(3, 1))[1], "First pair of axes", "schematic", name="First")
plt.subplots(figsize=(3, 1))[1].set_title("Second pair")
plt.show()
pd.DataFrame({"bare": [1.5]})
```
"""


def write(book, files):
    for name, text in files.items():
        (book / name).parent.mkdir(parents=True, exist_ok=True)
        (book / name).write_text(text, encoding="utf-8")


def python(*arguments, cwd):
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def book(turnout, tmp_path_factory):
    book = tmp_path_factory.mktemp("own") / "我的 书"
    shutil.copytree(SHIPPED / "chapters/_static", book / "chapters/_static")
    shutil.copy(SHIPPED / "_config.yml", book)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("# A notebook")])
    notebook.cells.append(nbformat.v4.new_code_cell("print('six sevens are', 6 * 7)"))
    pages = {
        "_toc.yml": TOC,
        "intro.md": "# Plain\n\nRead {doc}`chapters/study`, and [install](docs/install.md).\n",
        "chapters/study.md": STUDY,
        "chapters/helper.py": "from deeper import WORD\n",
        "chapters/deeper.py": "WORD = 'one'\n",
        "chapters/beside.txt": "near",
        "notes/data.md": "# Notes\n\n## Where\n\n![A picture](pictures/图.png)\n",
        "notes/my notebook.ipynb": nbformat.writes(notebook),
        "notes/old.rst": "Older notes\n===========\n\nIn *another* markup.\n",
        "notes/pictures/图.png": "",
    }
    write(book, pages)
    shutil.copy(SHIPPED / "docs/figure.png", book / "notes/pictures/图.png")
    turnout("build", "--book", book, "--out", book / "_build")
    return book


def page(book, name):
    return (book / f"_build/html/{name}.html").read_text("utf-8")


def check_site(book):
    """What both commands must give."""
    out = book / "_build"
    study = page(book, "study")
    assert "helper says one ['ours'] near" in BeautifulSoup(study, "html.parser").get_text()
    assert 'href="notes-data.html#where"' in study
    assert 'href="study.html"' in page(book, "intro")
    assert "six sevens are 42" in page(book, "my-notebook")
    assert "<em>another</em>" in page(book, "old")
    assert len(list(out.glob("html/_images/*.png"))) == 3
    assert (out / "html/index.html").exists()
    assert "book.css" in study
    first, second = re.findall(r'<img alt="([^"]*)" class="book-figure"', study)
    assert (first, second.endswith("Second pair")) == ("First pair of axes", True)
    tables = [
        f"tables/study/{name}.{end}"
        for name in ("scores-of-all-methods", "predictions", "table")
        for end in ("csv", "tex")
    ]
    files = [*tables, "figures/study/first.svg", "figures/study/second-pair.svg"]
    assert sorted(re.findall(r'href="((?:tables|figures)/[^"]*)"', study)) == sorted(files)
    assert all((out / file).read_bytes() == (out / "html" / file).read_bytes() for file in files)
    assert pd.read_csv(out / tables[0]).to_numpy().tolist() == [["道岔", 0.931, 0.9, 0.952]]
    assert "schematic" in (out / "figures/study/first.svg").read_text("utf-8")


def test_pages_of_every_kind_are_built_with_their_tables_and_figures(book):
    check_site(book)


def test_jupyter_book_gives_the_same_site_and_our_command_can_follow_it(turnout, book):
    jupyter_book = ["-c", "from jupyter_book.cli.main import main; main()", "build", ".", "-W"]
    assert "study: unchanged" in python(*jupyter_book, cwd=book)
    check_site(book)
    assert "Rendering" in turnout("build", "--book", book, "--out", book / "_build").stdout
    check_site(book)


def test_papermill_runs_a_shipped_chapter_as_the_manual_says(tmp_path):
    python("-m", "jupytext", SHIPPED / "chapters/dbn-elm.md", "-o", "dbn-elm.ipynb", cwd=tmp_path)
    python("-m", "papermill", "dbn-elm.ipynb", "run.ipynb", "-p", "seed", "3", "-p", "quick", "True", cwd=tmp_path)
    outputs = [output for cell in nbformat.read(tmp_path / "run.ipynb", 4).cells for output in cell.get("outputs", [])]
    kept = [output.metadata.turnout_result for output in outputs if "turnout_result" in output.get("metadata", {})]
    assert (kept[0].seed, kept[0].quick) == (3, True)
    assert any("image/png" in output.get("data", {}) for output in outputs)


def test_the_pdf_has_every_page_with_its_chinese_and_equations(turnout, book, browser):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on the PATH")
    command = ("build", "--book", book, "--out", book / "_build", "--pdf")
    turnout(*command)
    pdf = book / "_build/book.pdf"
    text = subprocess.run(["pdftotext", "-layout", pdf, "-"], capture_output=True, encoding="utf-8", check=True).stdout
    assert all(words in text for words in ("转辙机", "93.1%", "six sevens are 42", "Older notes", "turnout diagnose"))
    sheets = text.split("\f")
    assert sheets[int(re.search(r"Older notes\s+(\d+)", sheets[1])[1]) - 1].lstrip().startswith("Older notes")
    assert r"\frac" not in text
    assert b"file:" not in pdf.read_bytes()
    assert "Nothing has changed" in turnout(*command).stdout


def test_a_change_to_what_a_page_imports_or_reads_is_never_missed(book):
    def stale():
        edition = Edition(book, book / "_build")
        return [name for name in edition.built if not edition.store.version(edition.keys[name])], not edition.stamp()

    for name, reader in (
        ("chapters/deeper.py", "study"),
        ("chapters/beside.txt", "study"),
        ("notes/pictures/图.png", "notes-data"),
    ):
        assert stale() == ([], False)
        before = (book / name).read_bytes()
        (book / name).write_bytes(before + b"\n")
        assert stale() == ([reader], True)
        (book / name).write_bytes(before)


def test_a_table_that_is_open_in_excel_stops_the_build_and_changes_nothing(book, open_in_excel):
    out = book / "_build"
    before = {path: path.read_bytes() for path in out.glob("[!.]*/*.*")}
    with open_in_excel(out / "tables/study/predictions.csv"), pytest.raises(OSError, match="Close it"):
        build(book=book, out=out, settings={"seed": 1}, workers=1)
    assert {path: path.read_bytes() for path in out.glob("[!.]*/*.*")} == before


@pytest.mark.skipif(not CAN_FORK, reason="kernels are forked only on Linux")
def test_a_forked_kernel_finds_its_modules_leaves_nothing_behind_and_may_die(tmp_path, request):
    kernels = Kernels(tmp_path, fork=True)
    request.addfinalizer(kernels.close)

    def run(code):
        write(tmp_path, {"one.md": f"# One\n\n```{{code-cell}} ipython3\n{code}\n```\n"})
        notebook, modules = execute(Chapter(tmp_path / "one.md"), {}, kernels)
        return notebook.cells[1].outputs[0].text, list(modules)

    write(tmp_path, {"helper.py": "import numpy\nnumpy.pi = 3\n"})
    assert run("import helper, numpy; print(numpy.pi)") == ("3\n", [str(tmp_path / "helper.py")])
    with pytest.raises(BuildError, match="out of memory"):
        run("import os; os._exit(1)")
    assert run("import numpy; print(round(numpy.pi, 2))") == ("3.14\n", [])


def test_an_installed_estimator_that_changes_makes_its_page_stale(book, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    keys = set()
    for source in ("DEPTH = 1", "DEPTH = 2"):
        write(tmp_path, {"lab/__init__.py": "", "lab/parts/trees.py": source})
        keys.add(Edition(book, tmp_path, settings={"study": {"methods": ["lab.models:Forest"]}}).keys["study"])
    assert len(keys) == 2


@pytest.mark.parametrize("written", ["a, b.c:D", "[a, b.c:D]", "['a', \"b.c:D\"]", "a，b.c:D"])
def test_a_list_is_a_setting(book, tmp_path, written):
    write(tmp_path, {"my.yml": "study:\n  methods:\n  - a\n  - b.c:D\n"})
    for settings in (load_settings(None, [f"study.methods={written}"]), load_settings(tmp_path / "my.yml")):
        assert chapter_settings(settings, chapters_of(book))["study"] == {"methods": ["a", "b.c:D"]}


@pytest.mark.parametrize(
    ("toc", "names"),
    [
        ("root: a", ["a"]),
        ("format: jb-article\nroot: a.md\nsections:\n- file: x/b", ["a", "b"]),
        ("root: a\nsubtrees:\n- reversed: true\n  entries:\n  - glob: x/*", ["a", "b", "x-a"]),
        ("root: a\nentries:\n- file: x/b\n  entries:\n  - glob: '**'", ["a", "b", "x-a"]),
    ],
)
def test_any_form_of_contents(tmp_path, toc, names):
    write(tmp_path, {"_toc.yml": toc, "a.md": "# A", "x/a.md": "# A", "x/b.md": "# B", "_build/c.md": "# C"})
    assert list(chapters_of(tmp_path)) == names
    assert "The tool's manual" in [tree["caption"] for tree in site_contents(tmp_path)["subtrees"]]


@pytest.mark.parametrize(
    ("toc", "cause"),
    [("root: gone", "lists gone"), ("- file: a", "not a mapping"), ("root: [", "_toc.yml"), ("", "_toc.yml")],
)
def test_bad_contents_are_named(tmp_path, toc, cause):
    write(tmp_path, {"_toc.yml": toc})
    with pytest.raises(InputError, match=cause):
        chapters_of(tmp_path)


def test_sphinx_errors_keep_their_chinese_whatever_the_code_page(turnout, book, tmp_path):
    shutil.copy(book / "_config.yml", tmp_path)
    write(tmp_path, {"_toc.yml": "root: a", "a.md": "# A\n\n[gone](太原.md)\n"})
    command = [sys.executable, "-m", "turnout_lib", "build", "--book", tmp_path, "--out", tmp_path / "out"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "gbk"}, capture_output=True, encoding="gbk")
    assert (done.returncode, "太原" in done.stderr) == (1, True)


def test_a_chapter_that_fails_stops_those_that_are_still_running(book, tmp_path):
    endless = "import os, time\nopen('pid', 'w').write(str(os.getpid()))\nos.rename('pid', 'running')\ntime.sleep(3600)"
    failing = "import os, time\nwhile not os.path.exists('running'):\n    time.sleep(0.05)\n1 / 0"
    pages = {
        f"{name}.md": f"# A\n\n```{{code-cell}} ipython3\n{code}\n```\n"
        for name, code in {"b": endless, "c": failing}.items()
    }
    write(tmp_path / "book", pages | {"a.md": "# A", "_toc.yml": "root: a\nentries:\n- file: b\n- file: c"})
    shutil.copy(book / "_config.yml", tmp_path / "book")
    before = psutil.Process().children()
    with pytest.raises(BuildError, match="ZeroDivisionError"):
        build(book=tmp_path / "book", out=tmp_path / "out", workers=2)
    assert not psutil.pid_exists(int((tmp_path / "book/running").read_text()))
    assert psutil.Process().children() == before
