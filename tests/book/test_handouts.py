"""Student notebooks and their self-checks."""

import re
import subprocess
import sys

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

from turnout_lib import InputError
from turnout_lib.book.build.sources import chapters_of
from turnout_lib.book.course.handouts import CONTENTS, write_handouts
from turnout_lib.book.course.lab import notebook_folder
from turnout_lib.book.course.self_checks import seal, unseal
from turnout_lib.book.pages.lesson import RIGHT, UNANSWERED, WRONG, check, run_check
from turnout_lib.files import SHIPPED

CHAPTERS = chapters_of(SHIPPED)
LESSONS = [name for name in CHAPTERS if name.startswith("lesson-")]
pytestmark = pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")


@pytest.fixture(scope="module")
def handouts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handouts")
    write_handouts(SHIPPED, folder)
    return folder


def cells_of(path, kind):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def run(*cells):
    with plt.rc_context():
        exec("\n".join(cells), {})
    plt.close("all")


def test_the_first_notebook_leads_to_all_the_others(handouts):
    first, *others = sorted(path.name for path in handouts.glob("*.ipynb"))
    [contents] = cells_of(handouts / first, "markdown")
    assert sorted(re.findall(r"\]\((.*?)\)", contents)) == others
    assert "[Lesson 7: A first neural network](lesson-first-network.ipynb)" in contents


def test_notebooks_hold_no_answers(handouts):
    for path in set(handouts.glob("*.ipynb")) - {handouts / CONTENTS}:
        assert "explain(" not in "".join(cells_of(path, "code")), path.name
        assert not re.search(r"\bcheck\(", "".join(cells_of(path, "code"))), path.name
        assert "Shift+Enter" in cells_of(path, "markdown")[0], path.name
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


def test_no_notebook_needs_a_name_from_a_solution(handouts, tmp_path):
    for path in handouts.glob("*.ipynb"):
        code = "\n".join(cells_of(path, "code"))
        unsealed = re.sub(r'run_check\("(.*)", globals\(\)\)', lambda call: unseal(call[1]), code)
        (tmp_path / f"{path.stem}.py").write_text(unsealed, encoding="utf-8")
    undefined_names = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select=F821"]
    done = subprocess.run([*undefined_names, tmp_path], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_runs_as_handed_out(handouts, name, capsys):
    code = cells_of(handouts / f"{name}.ipynb", "code")
    assert cells_of(handouts / f"{name}-zh.ipynb", "code") == code
    run(*code)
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


@pytest.mark.parametrize(
    ("answer", "expected", "advice"),
    [
        (69.4, 0.694, "not a percentage"),
        ("69.4%", 0.694, "not a percentage"),
        ([90, 70], lambda pair: pair[1] < pair[0] <= 1, "not a percentage"),
        ("0.694", 0.694, "not text"),
        (0.69, 0.694, "three decimals"),
        (0.306, 0.694, "1 minus"),
        (-1.3, 1.3, "sign"),
        ((0.2, 0.12), [0.12, 0.2], "other order"),
        (0.12, [0.12, 0.2], "list of 2"),
        ([0.7, 0.6], 0.65, "One number"),
        (0.5, 0.694, WRONG),
        ({3: 1}, 0.694, WRONG),
    ],
)
def test_a_usual_slip_gets_a_hint_that_keeps_the_answer_back(answer, expected, advice, capsys):
    check(answer, expected)
    said = capsys.readouterr().out.splitlines()
    assert said[0].startswith(WRONG)
    assert advice in said[-1]
    assert str(expected) not in "".join(said[1:])


def test_a_sealed_check_changes_nothing_and_asks_for_the_cells_above(capsys):
    names = {"check": check, "svm": "the student's"}
    run_check(seal("svm = 1\ncheck(score, svm)"), names)
    assert "'score' is not defined" in capsys.readouterr().out
    assert names["svm"] == "the student's"


def test_the_solutions_pass_their_checks_at_the_setting_that_the_syllabus_suggests(capsys):
    code = [cell.source for cell in CHAPTERS["lesson-first-network"].notebook().cells if cell.cell_type == "code"]
    run(code[0] + "\nunits = 4", *code[1:])
    assert capsys.readouterr().out.count(RIGHT) == 3


def test_the_lab_opens_a_book_or_its_handouts(handouts, tmp_path):
    assert notebook_folder(SHIPPED) == SHIPPED / "chapters"
    assert notebook_folder(handouts) == handouts
    with pytest.raises(InputError, match="no notebooks"):
        notebook_folder(tmp_path)
