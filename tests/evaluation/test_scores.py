import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from turnout_lib.curves.container import Curves
from turnout_lib.datasets.simulated import zyj7
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Draws, Interval, interval
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED, Outcome
from turnout_lib.evaluation.splits import split, units
from turnout_lib.evaluation.verdicts import FAILS, HOLDS, NOT_TESTABLE, UNCLEAR, component, judge, together, verdict
from turnout_lib.simulate.history import simulate_history

CLASSES = np.array(["normal", "jam", "NA", "断相"])


def evidence_of(truth, machines, seeds=1, **methods):
    test = Curves([np.zeros((1, 1))] * len(truth), ("A",), pd.DataFrame({"label": truth, "turnout": machines}))
    outcomes = [Outcome(seed) for seed in range(seeds)]
    for outcome in outcomes:
        for name, predicted in methods.items():
            outcome.tally("s", name, test, predicted)
    return Evidence(pd.concat([outcome.scores for outcome in outcomes]), {"jam": 9})


@given(st.integers(0, 999))
def test_metrics_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    truth, said = np.resize(CLASSES, 60), rng.choice(CLASSES[: rng.integers(2, 5)], 60)
    evidence = evidence_of(truth, rng.integers(8, size=60).astype(str), m=said)
    expected = {
        "accuracy": metrics.accuracy_score(truth, said),
        "balanced accuracy": metrics.balanced_accuracy_score(truth, said),
        "macro-F1": metrics.f1_score(truth, said, average="macro"),
        "miss rate": np.mean(said[truth != "normal"] == "normal"),
        "false alarm rate": np.mean(said[truth == "normal"] != "normal"),
        "cost": np.mean((truth != said) * np.select([truth == "jam", truth == "normal"], [9, 1], 4)),
    }
    assert {name: evidence.draws("s", "m", name)[0] for name in expected} == pytest.approx(expected)


def test_an_answer_outside_the_labels_is_no_class_of_macro_f1():
    truth, said = ["normal", "normal", "jam", "jam"], ["normal", "normal", "jam", "unknown"]
    found = evidence_of(truth, list("abcd"), m=said).draws("s", "m", "macro-F1").estimate
    assert found == pytest.approx(metrics.f1_score(truth, said, labels=["normal", "jam"], average="macro"))


def test_intervals_count_machines_and_not_throws_or_repeated_seeds():
    machines, truth = np.repeat(np.arange(40), 50).astype(str), np.full(2000, "jam")
    said = np.where(np.arange(2000) < 1000, "jam", "normal")
    for seeds in (1, 5):
        evidence = evidence_of(truth, machines, seeds, a=said, b=said)
        found = interval(evidence.draws("s", "a", "accuracy"))
        assert found.high - found.low == pytest.approx(2 * 1.96 * np.sqrt(0.25 / 40), rel=0.15)
        assert not (evidence.draws("s", "a", "accuracy") - evidence.draws("s", "b", "accuracy")).any()


def test_verdicts():
    cases = [(2, 1, 3), (-2, -3, -1), (1, -1, 3), (np.nan,) * 3]
    assert [verdict(Interval(*case), above=0) for case in cases] == [HOLDS, FAILS, UNCLEAR, NOT_TESTABLE]


@pytest.mark.parametrize(("leaky", "clean", "expected"), [(1, -1, FAILS), (-1, 1, HOLDS), (1, 0, UNCLEAR)])
def test_a_claim_is_judged_on_the_leak_free_interval_alone(leaky, clean, expected):
    noise = np.linspace(-0.1, 0.1, 100)
    draws = {PUBLISHED: Draws.of(leaky, leaky + noise), LEAK_FREE: Draws.of(clean, clean + noise)}
    assert judge("It leads", "", draws.get, ".1f", above=0).verdict == expected
    helps = component("part", "It helps", "", draws.get)
    assert (helps.verdict, helps.gain.estimate) == (expected, clean)


def test_a_claim_in_several_parts_holds_only_if_all_do():
    parts = {
        gap: judge("", "", lambda _, gap=gap: Draws.of(gap, gap + np.array([-0.1, 0.1])), "", 0) for gap in (1, 0, -1)
    }
    found = [together("", {gap: parts[gap] for gap in gaps}).verdict for gaps in ([1], [1, 0], [1, 0, -1])]
    assert found == [HOLDS, UNCLEAR, FAILS]


def test_leak_free_splits_share_no_machine_and_never_train_on_the_reserve():
    train, test = split(zyj7(normal=300, reserve=3), 0.2, 0)
    assert not set(train.meta["turnout"]) & set(test.meta["turnout"])
    assert not train.meta["reserve"].any()


def test_one_machine_is_split_by_time():
    groups, what = units(simulate_history(throws=100))
    assert what == "spell of time"
    assert (np.diff(groups.astype(int)) >= 0).all()
