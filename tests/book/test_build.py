"""What a build keeps, reruns and refuses, on a book of one short chapter."""

import shutil
import subprocess
import sys
import time

import pytest

from turnout_lib.files import SHIPPED

HEAD = "---\njupytext: {text_representation: {extension: .md, format_name: myst}}\n"
HEAD += "kernelspec: {display_name: Python 3, language: python, name: python3}\n---\n"
CHAPTER = """# One

```{code-cell} ipython3
:tags: [parameters]
seed = 0
word = "first"
curves = ""
read = {}
```

```{code-cell} ipython3
import pathlib, time
if word == "slow":
    time.sleep(20)
print("said", word, 1 // (seed - 13), curves and len(pathlib.Path(curves).read_bytes()))
```
"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    shutil.copytree(SHIPPED / "chapters/_static", folder / "chapters/_static")
    shutil.copy(SHIPPED / "_config.yml", folder)
    toc = "format: jb-book\nroot: chapters/index\nparts:\n- caption: A\n  chapters:\n  - file: chapters/one\n"
    (folder / "_toc.yml").write_text(toc)
    (folder / "chapters/index.md").write_text(HEAD + "# Front\n")
    (folder / "chapters/one.md").write_text(HEAD + CHAPTER)
    return folder


@pytest.fixture
def build(turnout, book):
    return lambda *more, **options: turnout("build", "--book", book, "--out", book / "out", *more, **options)


def page(book):
    return (book / "out/html/one.html").read_text("utf-8")


def test_a_change_of_setting_source_or_data_is_never_missed(build, book):
    build()
    assert "Nothing has changed" in build().stdout
    build("--set", 'word="); 1/0 # <b>$x$')
    assert "); 1/0 # &lt;b&gt;$x$ -1" in page(book)
    assert "one: unchanged" in build().stdout
    assert "said first" in page(book)
    (book / "chapters/one.md").write_text(HEAD + CHAPTER + "\nAn edit.\n")
    build()
    assert "An edit." in page(book)
    for content in ('values\n"0,1,2,0"\n', 'values\n"0,1,22,0"\n'):
        (book / "x.csv").write_bytes(content.encode())
        build("--curves", book / "x.csv")
        assert f"said first -1 {len(content)}" in page(book)


def test_failures_name_their_cause_and_keep_the_last_site(build, book):
    build()
    before = page(book)
    assert "ZeroDivisionError" in build("--set", "seed=13", status=1).stderr
    assert "Did you mean 'word'" in build("--set", "wrod=x", status=2).stderr
    assert "seed" in build("--set", "seed=many", status=2).stderr
    assert "No chapter 'two'" in build("two", status=2).stderr
    assert "no such file" in build("--curves", book / "absent.csv", status=2).stderr
    assert page(book) == before


def test_a_kill_keeps_the_last_site(build, book, kill_tree):
    build()
    before = page(book)
    command = [
        sys.executable,
        "-m",
        "turnout_lib",
        "build",
        "--book",
        book,
        "--out",
        book / "out",
        "--set",
        "word=slow",
    ]
    with subprocess.Popen(command) as running:
        while not (book / "out/.turnout/new/results").exists() and running.poll() is None:
            time.sleep(0.02)
        kill_tree(running)
    assert page(book) == before
    build("--set", "word=after")
    assert "said after" in page(book)


def test_a_folder_that_is_not_ours_is_left_alone(turnout, book, tmp_path):
    (tmp_path / "html").mkdir()
    (tmp_path / "html/mine.txt").write_text("mine")
    assert "wasn't written by turnout" in turnout("build", "--book", book, "--out", tmp_path, status=2).stderr
    assert (tmp_path / "html/mine.txt").read_text() == "mine"
