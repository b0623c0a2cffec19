"""The assignment, done from a student's own files and then marked."""

import json
import runpy
import shutil
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from turnout_lib import CurveClassifier, InputError, ReadOptions, read_curves
from turnout_lib.book.build.sources import chapters_of
from turnout_lib.book.course.assignments import assign
from turnout_lib.book.course.defects import DEFECTS
from turnout_lib.book.course.marking import mark, mark_class
from turnout_lib.book.course.rubric import LABELS, Key, climb, copies_f1
from turnout_lib.book.course.submissions import scores_in
from turnout_lib.book.course.tasks import KINDS
from turnout_lib.files import SHIPPED
from turnout_lib.simulate.fleet import faults_of

SUBTOTAL = "subtotal (of 70)"
HANDOUTS = ["01-张三", "02-Ada", "03-Ada-King", "04-Bob", "05-Eve"]


@pytest.fixture(scope="module")
def course(turnout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "class.txt").write_text("张三\n\n../Ada\n=Ada King\nBob\nEve\n", encoding="gb18030")
    turnout("assign", "--names", folder / "class.txt", "--seed", 5, "--out", folder / "a")
    return folder / "a"


def overview(course):
    return pd.read_csv(course / "keys/overview.csv", index_col="folder")


def run_in_copy(course, name, folder, script="starter.py"):
    """Run a script in a copy of a student's folder, and return its variables."""
    shutil.copytree(course / "students" / name, folder)
    with chdir(folder):
        return runpy.run_path(str(script))


def write_perfect(keys, name, folder):
    """A student's tables, straight from the key."""
    key = json.loads((keys / f"{name}.json").read_bytes())
    folder.mkdir(parents=True)
    shutil.copy(keys / f"{name}.csv", folder / "answers.csv")
    pd.Series(key["originals"]).to_csv(folder / "copies.csv", header=False)
    pd.Series(key["leak_scores"] | {"expected": 1.0}).to_csv(folder / "scores.csv")
    if "railway" in key:
        rows = [(at, answer["right"], key["railway"]["code"]) for at, answer in enumerate(key["railway"]["answers"], 1)]
        pd.DataFrame(rows, columns=["question", "answer", "paper"]).to_csv(folder / "sheet (1).csv", index=False)
        shutil.copy(keys.parent / "students" / name / f"{name}-sheet.csv", folder / "sheet.csv")  # still blank
    return folder


def gradebook_of(course, handed_in):
    said = mark_class(course, handed_in, handed_in.parent / "marks.csv", ReadOptions())
    return pd.read_csv(handed_in.parent / "marks.csv", index_col="folder").fillna({"remarks": ""}), said


def test_each_student_has_another_task_that_gives_nothing_away(course, tmp_path):
    assert (set(overview(course)["machine"]), set(overview(course)["defect"])) == (set(KINDS), set(DEFECTS))
    assert (overview(course)["by machine"] > overview(course)["without copies"] + 0.2).all()
    first = course / "students/01-张三"
    train, test = read_curves(first / "train.csv"), read_curves(first / "test.csv")
    assert not set(train.meta["turnout"]) & set(test.meta["turnout"])
    assert (set(test.labels), test.meta["from_s"].count(), test.simulated) == ({""}, 0, True)
    assert "source_row" not in pd.read_csv(first / "train.csv")
    assign(["张三"], tmp_path, seed=5)
    assert (tmp_path / "students/01-张三/test.csv").read_bytes() == (first / "test.csv").read_bytes()
    with pytest.raises(InputError, match="keys, which would be lost"):
        assign(["张三"], tmp_path)


def test_a_task_on_which_perfect_work_would_lose_marks_is_drawn_again(tmp_path):
    assign(["Ada", "Bob", "Eve"], tmp_path, seed=101)  # Eve's first draw has its target 0.04 above its floor
    for path in (tmp_path / "keys").glob("*.json"):
        key = Key.model_validate_json(path.read_bytes())
        one_fault_missed = key.target - 1 / pd.read_csv(path.with_suffix(".csv"))["label"].ne("normal").sum()
        assert LABELS.points_for(climb(key, one_fault_missed)) == LABELS.points


def test_only_the_last_hint_gives_the_size_of_the_defect(course):
    for name, size in overview(course)["its size (samples)"].items():
        hints = [(course / f"keys/hints-{stage}/{name}.txt").read_text("utf-8") for stage in (1, 2, 3)]
        assert [f" {size} samples" in hint for hint in hints] == [False, False, True]


def test_the_keys_leak_is_scikit_learns(course, tmp_path):
    given = run_in_copy(course, "02-Ada", tmp_path / "Ada")
    X, y, machines = given["X"], given["y"], given["machines"]
    said = cross_val_predict(KNeighborsClassifier(1), X, y, groups=machines, cv=LeaveOneGroupOut())
    assert balanced_accuracy_score(y, said) == pytest.approx(overview(course)["by machine"]["02-Ada"], abs=0.01)


def test_the_model_solutions_earn_the_marks_of_parts_1_to_4(course, tmp_path):
    for name in HANDOUTS:
        run_in_copy(course, name, tmp_path / "in" / name, course / f"keys/solutions/{name}.py")
    marks, _ = gradebook_of(course, tmp_path / "in")
    assert marks[SUBTOTAL].between(39, 45).all(), marks.to_string()
    assert (marks["railway (of 25)"] == 0).all()


def test_neither_our_tool_nor_a_neighbours_script_earns_the_labels(course, tmp_path, turnout):
    given = run_in_copy(course, "02-Ada", tmp_path / "lazy")
    labels = CurveClassifier(random_state=0).fit(given["train"], given["y"]).predict(given["test"])
    run_in_copy(course, "04-Bob", tmp_path / "in/Bob", course / "keys/solutions/05-Eve.py")
    given["test"].meta[["operation_id"]].assign(label=labels).to_excel(tmp_path / "in/2027Ada_v2.xlsx")
    said = turnout("mark", course, tmp_path / "in", "--out", tmp_path / "marks.xlsx").stdout
    marks = pd.read_excel(tmp_path / "marks.xlsx", index_col="folder")
    assert "2 of 5 students" in said
    assert marks[SUBTOTAL]["02-Ada"] < 2 and marks[SUBTOTAL]["04-Bob"] < 25
    assert marks.loc["03-Ada-King", ["student", "status", "remarks"]].tolist() == [
        "'=Ada King",
        "missing",
        "Nothing was handed in.",
    ]
    assert np.isnan(marks[SUBTOTAL]["03-Ada-King"])


@pytest.mark.parametrize(
    ("file", "content", "remark"),
    [
        ("copies.csv", b"\0\1\2", "copies.csv"),
        ("copies.csv", b"copy,original\n17,3\n25,3\n", "no row holds two ids"),
        ("answers.csv", b"", "is empty"),
        ("answers.csv", b"operation_id,label\n1,normal\n", "no operation_id matches"),
        ("answers (1).csv", b"operation_id,label\n", "Several files"),
        ("scores.csv", b"name,value\nrandom,0.9\ngrouped,0.8\n", "under the names"),
        ("sheet (1).csv", b"question,answer\n1,the lock\n", "one letter"),
    ],
)
def test_what_cannot_be_read_is_held_and_the_rest_is_marked(course, tmp_path, file, content, remark):
    write_perfect(course / "keys", "05-Eve", tmp_path / "in/Eve")
    (write_perfect(course / "keys", "04-Bob", tmp_path / "in/Bob") / file).write_bytes(content)
    marks, said = gradebook_of(course, tmp_path / "in")
    assert (marks["status"]["05-Eve"], marks[SUBTOTAL]["05-Eve"]) == ("marked", 70)
    bob = marks.loc["04-Bob"]
    assert bob["status"] == "held" and np.isnan(bob[SUBTOTAL]) and remark in bob["remarks"] and remark in said
    points = bob.filter(like="(of ").dropna()
    assert len(points) >= 3 and (points > 0).all()


def test_a_class_as_it_really_arrives(course, tmp_path):
    keys, work = course / "keys", tmp_path / "work"
    folder = write_perfect(keys, "01-张三", tmp_path / "张三")
    (folder / "answers.csv").rename(folder / "我的结果.csv")
    (folder / "copies.csv").unlink()
    shutil.make_archive(work / "2027张三大作业", "zip", folder)
    (work / "Ada.rar").write_bytes(b"Rar!")
    write_perfect(keys, "05-Eve", work / "Ada King")
    (work / "Bob report.pdf").write_bytes(b"%PDF")
    (work / "Adam.csv").write_text("operation_id,label")
    marks, said = gradebook_of(course, Path(shutil.make_archive(tmp_path / "class", "zip", work)))
    assert marks["status"].tolist() == ["marked", "held", "held", "held", "missing"]
    assert marks[SUBTOTAL].dropna().to_dict() == {"01-张三": 60}
    remarks = ["No copies.csv", "Ada.rar", "answers the data of 05-Eve", "No table", "some fit nobody"]
    assert all(part in remark for part, remark in zip(remarks, marks["remarks"], strict=True)), marks["remarks"]
    assert "answers the questions of 05-Eve" in marks["remarks"]["03-Ada-King"]
    assert "fit no one student: Adam.csv" in said

    (tmp_path / "marks.csv").write_text("the lecturer's marks")
    with pytest.raises(InputError, match="has been edited"):
        gradebook_of(keys, work)


def test_copied_answers_are_traced_even_with_their_ids_changed(course, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/Bob.csv").write_bytes((course / "keys/01-张三.csv").read_bytes().replace(b"test-01", b"test-04"))
    bob = gradebook_of(course, tmp_path / "in")[0].loc["04-Bob"]
    assert bob["status"] == "held" and "01-张三" in bob["remarks"]


def test_keys_of_version_0_2_0_are_marked_by_their_own_rubric(tmp_path):
    keys = Path(__file__).with_name("assignment-0.2.0")
    write_perfect(keys, "01-Ada", tmp_path / "in/Ada")
    points = gradebook_of(keys, tmp_path / "in")[0].filter(like="(of ").iloc[0].dropna().to_dict()
    assert points == {
        "copies (of 20)": 20,
        "leak (of 15)": 15,
        "labels (of 25)": 25,
        "estimate (of 10)": 10,
        SUBTOTAL: 70,
    }


def test_claiming_every_row_as_a_copy_does_not_pay():
    key = Key(student="", originals={"b": "a", "c": "a", "e": "d"}, leak_scores={}, floor=0, target=1)
    assert copies_f1(key, {"b": "a", "c": "b", "e": "d"}) == 1
    assert copies_f1(key, {"b": "a", "c": "d", "d": "a", "e": "a", "f": "a"}) == 2 / 8


def test_a_perfect_sheet_in_chinese_is_perfect(course, tmp_path, turnout):
    chinese = {name: fault.zh for name, fault in faults_of(overview(course)["machine"]["02-Ada"]).items()} | {
        "normal": "正常"
    }
    key = course / "keys/02-Ada.csv"
    pd.read_csv(key).replace(chinese).to_csv(tmp_path / "answers.csv", index=False, encoding="gb18030")
    assert turnout("mark", key, tmp_path / "answers.csv").stdout == "balanced accuracy: 100.0%\nmacro-F1: 100.0%\n"


def test_marking(tmp_path):
    (key := tmp_path / "key.csv").write_text("operation_id,label\na,normal\nb,normal\nc,jam\nd,jam\n")
    (answers := tmp_path / "answers.csv").write_text("operation_id;label\nA;正常\nb;jma\nc;JAM\n", encoding="utf-8")
    said = mark(key, answers, ReadOptions())
    assert all(part in said for part in ("balanced accuracy: 50.0%", "macro-F1: 66.7%", "1 has no answer", "jma"))
    answers.write_text("operation_id,label\na,normal\na,jam\n")
    with pytest.raises(InputError, match="another label"):
        mark(key, answers, ReadOptions())


def test_the_assumptions_page_gathers_every_paper():
    assert chapters_of(SHIPPED)["assumptions"].text.count("| The paper leaves open |") == 5


@pytest.mark.parametrize(
    "rows",
    [
        [("0", "By_Throw", "99.5%"), ("1", "expected", "85")],
        [("value", "name"), ("0,995", "by throw"), ("0,85", "expected")],
        [("by throw", "expected"), ("0.995", "0.85")],
    ],
)
def test_scores_are_found_however_they_are_laid_out(rows):
    assert scores_in(rows, ["by throw", "expected"]) == {"by throw": 0.995, "expected": 0.85}
