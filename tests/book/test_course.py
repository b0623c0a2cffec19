import numpy as np
import pandas as pd
import pytest

from turnout_lib import CurveClassifier, InputError, ReadOptions, read_curves
from turnout_lib.book.build.sources import chapters_of
from turnout_lib.book.course.assignments import assign, mark
from turnout_lib.files import SHIPPED


def test_each_student_has_other_data_and_a_key_that_fits_it(turnout, tmp_path):
    (tmp_path / "class.txt").write_text("张三\n\n../Ada\n", encoding="gb18030")
    turnout("assign", "--names", tmp_path / "class.txt", "--seed", 5, "--out", tmp_path / "a")
    first, second = (tmp_path / "a/students" / name for name in ("01-张三", "02-Ada"))
    train, test = read_curves(first / "train.csv"), read_curves(first / "test.csv")
    assert not np.array_equal(test[0], read_curves(second / "test.csv")[0])
    assert not set(train.meta["turnout"]) & set(test.meta["turnout"])
    assert (set(test.labels), test.meta["from_s"].count(), test.simulated) == ({""}, 0, True)
    said = CurveClassifier(random_state=0).fit(train, train.labels).predict(test)
    test.meta[["operation_id"]].assign(label=said)[::-1].to_csv(tmp_path / "answers.csv", index=False)
    expected = pd.read_csv(tmp_path / "a/keys/overview.csv")["CurveClassifier, macro-F1"][0]
    assert expected > 0.7
    assert (
        f"macro-F1: {expected:.1%}" in turnout("mark", tmp_path / "a/keys/01-张三.csv", tmp_path / "answers.csv").stdout
    )
    assign(["张三"], tmp_path / "b", seed=5)
    assert (tmp_path / "b/students/01-张三/test.csv").read_bytes() == (first / "test.csv").read_bytes()
    with pytest.raises(InputError, match="keys would be lost"):
        assign(["张三"], tmp_path / "b")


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
