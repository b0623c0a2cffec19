"""The one protocol, on seeded stations of every awkward shape."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnout_lib import Curves, InputError
from turnout_lib.evaluation.crossvalidation import CrossValidation
from turnout_lib.evaluation.splits import split
from turnout_lib.evaluation.support import class_support, protocol, shortfall


def station(labels, turnouts="", hours=None):
    meta = pd.DataFrame({"label": labels, "turnout": turnouts})
    if hours is not None:
        meta["time"] = pd.Timestamp("2025-01-01") + pd.to_timedelta(hours, unit="h")
    return Curves([np.zeros((1, 3))] * len(meta), ("power",), meta)


def awkward(seed):
    """Mostly healthy throws of turnouts with one or two drives, and each fault on a few of the turnouts."""
    rng = np.random.default_rng(seed)
    count = rng.integers(2, 15)
    turnouts = rng.choice(count, 300, p=rng.dirichlet(np.full(count, 2)))
    turnouts[:count] = range(count)
    labels = np.full(300, "normal", dtype=object)
    for fault in range(rng.integers(1, 5)):
        for turnout in rng.choice(count, rng.integers(1, 3), replace=False):
            labels[rng.choice(np.flatnonzero(turnouts == turnout), rng.integers(1, 20))] = f"故障{fault}"
    names = [f"{turnout}#-J{drive}" for turnout, drive in zip(turnouts, rng.integers(1, 3, 300), strict=True)]
    return station(labels, names, rng.integers(2000, size=300)), turnouts


@given(st.integers(0, 9999))
def test_turnouts_stay_whole_and_a_fault_on_two_of_them_is_tested(seed):
    data, turnouts = awkward(seed)
    plan = CrossValidation(data, seed=seed)
    assert sorted(np.concatenate([fold.test for fold in plan.folds])) == list(range(len(data)))
    for fold in plan.folds:
        assert not set(turnouts[fold.train]) & set(turnouts[fold.test])
    spread = pd.Series(turnouts).groupby(data.labels).nunique()
    faults = spread.drop("normal", errors="ignore")
    if spread.get("normal", 0) == len(set(turnouts)):
        assert set(plan.tested_classes) - {"normal"} == set(faults.index[faults > 1])


@given(st.integers(0, 9999))
def test_forward_in_time_never_trains_on_the_future(seed):
    data, _ = awkward(seed)
    plan = CrossValidation(data, split="time")
    assert len(plan.folds) == 5
    for fold in plan.folds:
        assert data.meta["time"][fold.train].max() < data.meta["time"][fold.test].min()
        taught = set(data.labels[fold.train])
        assert fold.scored.tolist() == [name in taught and len(taught) > 1 for name in data.labels[fold.test]]


def test_a_fault_of_one_sitting_is_not_its_own_example():
    one_sitting = ["normal"] * 100 + ["jam"] * 100 + ["normal"] * 100
    plan = CrossValidation(station(one_sitting, "P1", np.arange(300) / 60))
    assert (plan.split, plan.can_score) == ("time", False)
    assert class_support(plan).loc["jam", "needs"] == "another episode, in a later period"
    again = CrossValidation(station(one_sitting * 2, "P1", np.arange(600) / 60))
    assert class_support(again).loc["jam", "test records"] == 100


def test_data_without_machines_or_times_says_that_it_is_split_at_random():
    data = station(["a", "b"] * 10)
    assert "at random" in " ".join(protocol(CrossValidation(data)))
    with pytest.raises(InputError, match="needs each record's time"):
        CrossValidation(data, split="time")
    with pytest.raises(InputError, match="'machine' or 'time'"):
        CrossValidation(data, split="turnout")


def test_undated_records_are_left_out_of_a_split_by_time_and_counted():
    data = station(["a", "b"] * 30, "P1", [np.nan] * 6 + list(range(54)))
    assert "have no time are left out: 6." in " ".join(protocol(CrossValidation(data, split="time")))


def test_thinning_spares_rare_classes_and_test_sets():
    data = station(["normal"] * 390 + ["jam"] * 10, [f"P{n % 10}" for n in range(400)])
    plan = CrossValidation(data, most_training=50)
    assert {(len(fold.train), (data.labels[fold.train] == "jam").sum()) for fold in plan.folds} == {(50, 8)}
    assert len(plan.scored) == 400
    assert "thinned to 50" in " ".join(protocol(plan))


def test_a_papers_own_split_gives_back_the_fold():
    data, _ = awkward(3)
    plan = CrossValidation(replace(data, meta=data.meta.assign(operation_id=range(300))))
    usable = [fold for fold in plan.folds if fold.scored.any()]
    for fold, fixed in zip(usable, plan.fixed_splits(), strict=True):
        train, test = split(fixed, 0.3, seed=9)
        assert train.meta["operation_id"].tolist() == fold.train.tolist()
        assert test.meta["operation_id"].tolist() == fold.test[fold.scored].tolist()
        assert "tested" not in train.meta


@pytest.mark.parametrize(
    ("faults", "turnouts", "reason"),
    [(2, 20, "only 1 of the 2 classes"), (40, 5, "from 8 turnouts, and these come from 5"), (40, 8, "")],
)
def test_what_a_verdict_lacks(faults, turnouts, reason):
    data = station(["jam"] * faults + ["normal"] * 100, [f"P{n % turnouts}" for n in range(faults + 100)])
    told = shortfall(CrossValidation(data))
    assert reason in told
    assert bool(told) == bool(reason)
