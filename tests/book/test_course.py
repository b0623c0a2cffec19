"""The assignment, done from a student's own files and then marked."""

import runpy
import shutil
from contextlib import chdir
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold, LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from turnout_lib import CurveClassifier, InputError, ReadOptions, read_curves
from turnout_lib.book.build.sources import chapters_of
from turnout_lib.book.course.assignments import assign
from turnout_lib.book.course.marking import mark, mark_class
from turnout_lib.book.course.rubric import Key, copies_f1
from turnout_lib.book.course.tasks import make_task
from turnout_lib.files import SHIPPED
from turnout_lib.simulate.fleet import faults_of

SUBTOTAL = "subtotal (of 70)"


@pytest.fixture(scope="module")
def course(turnout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "class.txt").write_text("张三\n\n../Ada\n=Ada King\n", encoding="gb18030")
    turnout("assign", "--names", folder / "class.txt", "--seed", 5, "--out", folder / "a")
    return folder / "a"


def start(course, name, folder):
    """Run the starter in a copy of a student's folder, and return its variables."""
    shutil.copytree(course / "students" / name, folder)
    with chdir(folder):
        return runpy.run_path("starter.py")


def gradebook_of(course, handed_in):
    said = mark_class(course, handed_in, handed_in.parent / "marks.csv", ReadOptions())
    return pd.read_csv(handed_in.parent / "marks.csv", index_col="folder", keep_default_na=False), said


def find_copies(X):
    """For each row that lies within 2% of an earlier one, the first such row."""
    near = NearestNeighbors().fit(X)
    firsts = [near.radius_neighbors([row], 0.02 * np.linalg.norm(row), return_distance=False)[0].min() for row in X]
    return {row: first for row, first in enumerate(firsts) if first < row}


def repaired(test):
    """Divide by the repeating pattern that best explains the running current."""
    running = np.median([c[0, 20:62] / c[0, 20:62].mean() for c in test if c.shape[1] > 70], axis=0)
    phases = {period: np.arange(20, 62) % period for period in range(2, 8)}
    patterns = {p: np.array([running[phase == k].mean() for k in range(p)]) for p, phase in phases.items()}
    best = patterns[min(patterns, key=lambda p: np.abs(running - patterns[p][phases[p]]).mean())]
    return replace(test, values=[curve / np.resize(best / best.max(), curve.shape[1]) for curve in test])


def test_each_student_has_other_data_that_gives_nothing_away(course, tmp_path):
    first = course / "students/01-张三"
    train, test = read_curves(first / "train.csv"), read_curves(first / "test.csv")
    assert not np.array_equal(test[0], read_curves(course / "students/02-Ada/test.csv")[0])
    assert not set(train.meta["turnout"]) & set(test.meta["turnout"])
    assert (set(test.labels), test.meta["from_s"].count(), test.simulated) == ({""}, 0, True)
    assert "source_row" not in pd.read_csv(first / "train.csv")
    assign(["张三"], tmp_path, seed=5)
    assert (tmp_path / "students/01-张三/test.csv").read_bytes() == (first / "test.csv").read_bytes()
    with pytest.raises(InputError, match="keys would be lost"):
        assign(["张三"], tmp_path)


@pytest.mark.parametrize("kind", ["ZD6", "S700K", "ZYJ7"])
def test_the_leak_shows_even_when_machines_are_held_out(kind):
    for number in range(3):
        scores = make_task(kind, 0, number).leak_scores()
        assert scores["by machine"] > scores["without copies"] + 0.2


def test_doing_the_work_earns_the_marks_and_our_tool_alone_does_not(course, tmp_path, turnout):
    folder = tmp_path / "in/01-张三"
    given = start(course, "01-张三", folder)
    X, y, ids, machines, train, test = (given[name] for name in ("X", "y", "ids", "machines", "train", "test"))
    copies = find_copies(X)
    kept = ~np.isin(np.arange(len(X)), list(copies))
    nearest = KNeighborsClassifier(1)

    def by_machine(rows):
        said = cross_val_predict(nearest, X[rows], y[rows], groups=machines[rows], cv=LeaveOneGroupOut())
        return balanced_accuracy_score(y[rows], said)

    model = CurveClassifier(random_state=0)
    held_out = np.empty(kept.sum(), object)
    for fit, check in GroupKFold(4).split(X[kept], groups=machines[kept]):
        held_out[check] = model.fit(train[kept][fit], y[kept][fit]).predict(train[kept][check])
    scores = {
        "by throw": f"{balanced_accuracy_score(y, y[nearest.fit(X, y).kneighbors()[1][:, 0]]):.1%}",
        "By_Machine": 100 * by_machine(slice(None)),
        "without copies": by_machine(kept),
        "expected": balanced_accuracy_score(y[kept], held_out.astype(str)),
    }
    pd.Series(scores).to_csv(folder / "scores.csv")
    pd.Series(ids[list(copies.values())], ids[list(copies)]).to_csv(folder / "copies.csv", header=False)
    labels = model.fit(train[kept], y[kept]).predict(repaired(test))
    test.meta[["operation_id"]].assign(label=labels)[::-1].to_csv(folder / "answers.csv", index=False)

    given = start(course, "02-Ada", tmp_path / "lazy")
    labels = model.fit(given["train"], given["y"]).predict(given["test"])
    given["test"].meta[["operation_id"]].assign(label=labels).to_excel(tmp_path / "in/2027Ada_v2.xlsx")

    said = turnout("mark", course, tmp_path / "in", "--out", tmp_path / "marks.xlsx").stdout
    marks = pd.read_excel(tmp_path / "marks.xlsx", index_col="folder")
    assert "2 of 3 students" in said
    assert marks[SUBTOTAL]["01-张三"] >= 63, marks.iloc[0]
    assert marks[SUBTOTAL]["02-Ada"] < 2
    assert marks["balanced accuracy"]["02-Ada"] < 0.6
    assert marks["remarks"]["03-Ada-King"] == "Nothing was handed in."
    assert marks["student"]["03-Ada-King"] == "'=Ada King"


def test_bad_work_costs_only_its_own_marks_and_is_named(course, tmp_path):
    start(course, "02-Ada", tmp_path / "in/02-Ada")
    (tmp_path / "in/02-Ada/copies.csv").write_bytes(b"\0\1\2")
    shutil.copy(course / "keys/02-Ada.csv", tmp_path / "in/Ada King.csv")
    shutil.copy(course / "keys/02-Ada.csv", tmp_path / "in/Adam.csv")
    (tmp_path / "work").mkdir()
    shutil.copy(course / "keys/01-张三.csv", tmp_path / "work/我的结果.csv")
    shutil.make_archive(tmp_path / "in/2027张三大作业", "zip", tmp_path / "work")
    marks, said = gradebook_of(course, tmp_path / "in")
    assert marks[SUBTOTAL].to_dict() == {"01-张三": 25, "02-Ada": 0, "03-Ada-King": 0}
    assert "copies.csv" in marks["remarks"]["02-Ada"] and "no number for: by throw" in marks["remarks"]["02-Ada"]
    assert "no operation_id matches" in marks["remarks"]["03-Ada-King"]
    assert "fit no one student: Adam.csv" in said

    gradebook_of(course / "keys", tmp_path / "in")
    (tmp_path / "marks.csv").write_text("the lecturer's marks")
    with pytest.raises(InputError, match="has been edited"):
        gradebook_of(course, tmp_path / "in")


def test_claiming_every_row_as_a_copy_does_not_pay():
    key = Key(student="", originals={"b": "a", "c": "a", "e": "d"}, leak_scores={}, floor=0, target=1)
    assert copies_f1(key, {"b": "a", "c": "b", "e": "d"}) == 1
    assert copies_f1(key, {"b": "a", "c": "d", "d": "a", "e": "a", "f": "a"}) == 2 / 8


def test_a_perfect_sheet_in_chinese_is_perfect(course, tmp_path, turnout):
    chinese = {name: fault.zh for name, fault in faults_of("ZD6").items()} | {"normal": "正常"}
    key = course / "keys/02-Ada.csv"
    pd.read_csv(key).replace(chinese).to_csv(tmp_path / "answers.csv", index=False, encoding="gb18030")
    assert turnout("mark", key, tmp_path / "answers.csv").stdout == "balanced accuracy: 100.0%\nmacro-F1: 100.0%\n"


def test_marking(tmp_path):
    (key := tmp_path / "key.csv").write_text("operation_id,label\na,normal\nb,normal\nc,jam\nd,jam\n")
    (answers := tmp_path / "answers.csv").write_text("operation_id;label\nA;正常\nb;jma\nc;JAM\n", encoding="utf-8")
    said = mark(key, answers, ReadOptions())
    assert all(part in said for part in ("balanced accuracy: 50.0%", "macro-F1: 66.7%", "1 of 4", "jma"))
    answers.write_text("operation_id,label\na,normal\na,jam\n")
    with pytest.raises(InputError, match="another label"):
        mark(key, answers, ReadOptions())


def test_the_assumptions_page_gathers_every_paper():
    assert chapters_of(SHIPPED)["assumptions"].text.count("| The paper leaves open |") == 5
