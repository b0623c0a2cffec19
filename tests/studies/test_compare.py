"""``compare``, on a user's own data and estimators."""

import os
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import ExtraTreeClassifier

from turnout_lib import InputError, compare, train
from turnout_lib.curves.window import window
from turnout_lib.methods.features import StageFeatures
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.simulate.logs import simulate_logs
from turnout_lib.station.model.summary import describe
from turnout_lib.writers import write_curves

FLEET = simulate_fleet("ZYJ7", {"normal": 80, "hard unlocking": 25, "phase loss": 15}, 10, 4)
MINE = """
from sklearn.linear_model import RidgeClassifier

class Mine(RidgeClassifier):
    def fit(self, X, y):
        with open("fits.txt", "a") as fits:
            fits.write("x")
        return super().fit(X, y)
"""


def relabelled(curves, rows, label):
    return replace(curves, meta=curves.meta.assign(label=np.where(rows, label, curves.labels)))


def test_predictions_are_those_of_the_folds_and_scores_those_of_the_predictions():
    found = compare(FLEET, {"mine": RidgeClassifier(), "theirs": "nearest-neighbour"}, progress=False)
    mine = found.predictions.query("method == 'mine'")
    assert mine["operation_id"].tolist() == FLEET.meta["operation_id"].tolist()
    assert mine.groupby("turnout")["fold"].nunique().max() == 1
    held = (mine["fold"] == 2).to_numpy()
    rows = window(FLEET.values, FLEET.lengths[~held].max()).reshape(len(FLEET), -1)
    by_hand = RidgeClassifier().fit(rows[~held], FLEET.labels[~held]).predict(rows[held])
    assert mine["predicted"][held].tolist() == by_hand.tolist()
    scores = found.scores.set_index(["method", "measure"])
    assert scores.loc[("mine", "macro-F1"), "estimate"] == pytest.approx(
        metrics.f1_score(mine["truth"], mine["predicted"], average="macro")
    )
    assert scores.eval("0 <= low <= estimate <= high <= 1").all()
    assert "The best macro-F1 is that of" in str(found)


def test_a_class_on_one_turnout_is_untested_and_not_missed():
    lone = (FLEET.meta["turnout"] == "sim4-03").to_numpy()
    found = compare(relabelled(FLEET, lone, "卡阻"), ["nearest-neighbour"], progress=False)
    assert found.classes.loc["卡阻", ["tested", "needs"]].tolist() == ["no", "examples on 2 turnouts or more"]
    assert found.predictions["scored"].tolist() == (~lone).tolist()
    scored = found.predictions[~lone]
    assert found.scores.set_index("measure")["estimate"]["balanced accuracy"] == pytest.approx(
        metrics.recall_score(scored["truth"], scored["predicted"], labels=scored["truth"].unique(), average="macro")
    )


def test_where_each_fault_lies_on_one_machine_nothing_is_scored_and_no_more_labels_are_asked_for():
    by_machine = relabelled(FLEET, FLEET.meta["turnout"] > "sim4-07", "jam " + FLEET.meta["turnout"])
    by_machine = relabelled(by_machine, FLEET.meta["turnout"] <= "sim4-07", "normal")
    found = compare(by_machine, ["svm"], progress=False)
    assert found.scores.empty
    assert "No method can be scored" in str(found)
    said = describe(train(by_machine, "nearest-neighbour"))
    assert "can't be scored" in said
    assert "needs examples on 2 turnouts or more: jam sim4-08, jam sim4-09, jam sim4-10." in said
    assert "%" not in said


def test_each_kind_of_estimator_gets_its_own_form_of_input():
    aeon = pytest.importorskip("aeon.classification")

    class Cubic(aeon.DummyClassifier):
        def _fit(self, X, y):
            assert X.shape[1] == 3
            return super()._fit(X, y)

    class Peeking(StageFeatures):
        def predict(self, X):
            return np.where(X.labels == "", "blind", X.labels)

    methods = {"aeon": Cubic(), "ours": make_pipeline(StageFeatures(), RidgeClassifier()), "peeking": Peeking()}
    found = compare(FLEET, methods, folds=2, progress=False).predictions.groupby("method")["predicted"].agg(set)
    assert (found["aeon"], found["ours"], found["peeking"]) == ({"normal"}, set(FLEET.labels), {"blind"})


def test_a_seed_fixes_an_estimator_that_has_none():
    one, other = (compare(FLEET, [ExtraTreeClassifier()], split="time", progress=False) for _ in range(2))
    assert one.predictions.equals(other.predictions)
    assert one.predictions.sort_values("time")["fold"].is_monotonic_increasing


def test_logs_are_given_as_texts_and_classed_at_their_finest_level():
    logs = simulate_logs(120)
    found = compare(logs, {"words": make_pipeline(TfidfVectorizer(), RidgeClassifier())}, progress=False)
    assert found.predictions["truth"].tolist() == logs.meta["label2"].tolist()
    assert found.scores.set_index("measure")["estimate"]["accuracy"] > 0.4


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("magic", "Give package.module:Class, or one of"),
        ("no_such.module:Model", "can't be imported"),
        ("os:getcwd", "not an estimator"),
        ("sklearn.pipeline:Pipeline", "without arguments"),
        (RidgeClassifier(alpha=-1), "The method m failed"),
    ],
)
def test_a_wrong_method_is_named(method, message):
    with pytest.raises(InputError, match=message):
        compare(FLEET, {"m": method}, progress=False)


def test_the_command_resumes_until_the_estimator_is_edited(turnout, tmp_path):
    write_curves(FLEET, tmp_path / "export.csv")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])}

    def fits_after(source):
        (tmp_path / "mine.py").write_text(source)
        said = turnout("compare", "export.csv", "--method", "mine:Mine", "--out", "out", cwd=tmp_path, env=environment)
        assert "5/5" in said.stderr
        return len((tmp_path / "fits.txt").read_text())

    assert [fits_after(MINE), fits_after(MINE), fits_after(MINE + "# edited\n")] == [5, 5, 10]
    assert set(pd.read_csv(tmp_path / "out" / "scores.csv")["method"]) == {"mine:Mine"}
    assert r"\toprule" in (tmp_path / "out" / "results.tex").read_text("utf-8")


def test_a_cluster_gives_the_same_predictions():
    distributed = pytest.importorskip("distributed")
    methods = {"mine": ExtraTreeClassifier()}
    with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        clustered = compare(FLEET, methods, cluster=cluster.scheduler_address, progress=False)
    assert clustered.predictions.equals(compare(FLEET, methods, progress=False).predictions)
