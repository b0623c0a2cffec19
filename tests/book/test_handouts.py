"""Student notebooks, their self-checks, and the slides."""

import subprocess
import sys

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

from turnout_lib import InputError
from turnout_lib.book.build.sources import chapters_of
from turnout_lib.book.course.decks import classes_of
from turnout_lib.book.course.handouts import write_handouts
from turnout_lib.book.course.lab import notebook_folder
from turnout_lib.book.course.slides import slides_of
from turnout_lib.book.pages.lesson import RIGHT, UNANSWERED, WRONG, check
from turnout_lib.files import SHIPPED

CHAPTERS = chapters_of(SHIPPED)
LESSONS = [name for name in CHAPTERS if name.startswith("lesson-")]


@pytest.fixture(scope="module")
def handouts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handouts")
    write_handouts(SHIPPED, folder)
    return folder


def cells_of(path, kind):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def test_notebooks_hold_no_answers(handouts):
    for path in handouts.glob("*.ipynb"):
        assert "explain(" not in "".join(cells_of(path, "code")), path.name
        assert ":::" not in "".join(cells_of(path, "markdown")), path.name
    for name, question, answer in [
        ("turnouts", "Did the blades move?", "The throw was complete"),
        ("turnouts-zh", "尖轨动了吗", "转换已经完成"),
    ]:
        text = (handouts / f"{name}.ipynb").read_text("utf-8")
        assert question in text
        assert answer not in text
        assert "added_s = ..." in text
        assert "max(faulty_s)" not in text


def test_no_notebook_needs_a_name_from_a_solution(handouts):
    undefined_names = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select=F821"]
    done = subprocess.run([*undefined_names, *handouts.glob("*.ipynb")], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_runs_as_handed_out(handouts, name, capsys):
    code = cells_of(handouts / f"{name}.ipynb", "code")
    assert cells_of(handouts / f"{name}-zh.ipynb", "code") == code
    plt.switch_backend("agg")
    with plt.rc_context():
        exec("\n".join(code), {})
    plt.close("all")
    said = capsys.readouterr().out
    assert said.count(UNANSWERED) == 3
    assert ": False" not in said  # each "the same as the library's" line


def test_a_students_work_is_never_replaced(turnout, tmp_path):
    turnout("notebooks", tmp_path)
    (tmp_path / "turnouts.ipynb").write_text("a student's work")
    assert "has been edited" in turnout("notebooks", tmp_path, status=2).stderr


@pytest.mark.parametrize(
    ("answer", "expected", "verdict"),
    [
        (..., 1, UNANSWERED),
        (None, lambda answer: answer > 0, UNANSWERED),
        (0.8641, 0.864, RIGHT),
        (0.87, 0.864, WRONG),
        ([1, 2], np.array([1.0, 2.0]), RIGHT),
        (1, [1, 1], WRONG),
        ("one", 1, WRONG),
        ("jam", "jam", RIGHT),
        (0.5, lambda pair: pair[0] > pair[1], WRONG),
    ],
)
def test_a_self_check(answer, expected, verdict, capsys):
    check(answer, expected)
    assert capsys.readouterr().out.startswith(verdict)


def test_the_lab_opens_a_book_or_its_handouts(handouts, tmp_path):
    assert notebook_folder(SHIPPED) == SHIPPED / "chapters"
    assert notebook_folder(handouts) == handouts
    with pytest.raises(InputError, match="no notebooks"):
        notebook_folder(tmp_path)


def test_the_syllabus_teaches_every_lesson_in_order():
    taught = [page for pages in classes_of(CHAPTERS["syllabus"]).values() for page in pages]
    assert set(taught) <= set(CHAPTERS)
    assert [page for page in taught if page in LESSONS] == LESSONS


def test_slides_keep_the_points_and_leave_out_the_solutions():
    def code(source, printed, *tags):
        return {"cell_type": "code", "source": source, "metadata": {"tags": tags}, "outputs": [{"text": printed}]}

    prose = "# Title\n\n## Loss\n\nIt falls. An aside. The *rate* is $r<1$.\n\n:::{dropdown} Why?\nBecause.\n:::"
    cells = [
        {"cell_type": "markdown", "source": prose},
        code("shown", "<b>"),
        code("secret", "42", "solution", "hide-cell"),
    ]
    opening, slide = slides_of({"cells": cells})
    shown = "".join(slide.parts)
    assert (opening.title, slide.title) == ("Title", "Loss")
    assert all(part in shown for part in ("It falls.", r"\(r&lt;1\)", '"fragment"><p>Because.', "shown", "&lt;b&gt;"))
    assert not any(part in shown for part in ("An aside", "secret", "42"))
    assert "An aside" in slide.notes[0]
