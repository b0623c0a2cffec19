import warnings
from copy import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from turnout_lib import CurveClassifier
from turnout_lib.datasets.simulated import known_faults
from turnout_lib.methods.curve_classifier import features
from turnout_lib.methods.curve_classifier.decisions import UnfamiliarCurvesWarning
from turnout_lib.methods.curve_classifier.panel import DISCRIMINANT, TEMPLATE, by_expert
from turnout_lib.methods.curve_classifier.template_expert import regimes
from turnout_lib.methods.rivals import nearest_neighbour
from turnout_lib.methods.storing import put_together, take_apart
from turnout_lib.simulate.fleet import faults_of, simulate_fleet


def fleet(kind, normal, each, seed, faults=None):
    return simulate_fleet(kind, {"normal": normal, **dict.fromkeys(faults or known_faults(kind), each)}, 20, seed)


@pytest.fixture(scope="module")
def fitted():
    train = fleet("ZYJ7", 100, 10, 700)
    return CurveClassifier(random_state=0).fit(train, train.labels), fleet("ZYJ7", 60, 15, 701)


@pytest.mark.parametrize(("normal", "each"), [(40, 1), (6000, 1), (1, 1)])
def test_one_example_of_a_fault_beats_the_nearest_neighbour(normal, each):
    train, test = fleet("ZYJ7", normal, each, 702), fleet("ZYJ7", 40, 15, 703)
    ours, simple = (
        1 - balanced_accuracy_score(test.labels, model.fit(train, train.labels).predict(test))
        for model in (CurveClassifier(random_state=0), nearest_neighbour())
    )
    assert ours < (0.5 if normal > 1 else 1) * simple


def test_plain_arrays_do_as_well_as_named_channels(fitted):
    model, test = fitted
    train = fleet("ZYJ7", 100, 10, 700)
    assert np.allclose(
        clone(model).fit(train.values, train.labels, train.meta["turnout"]).predict_proba(test.values),
        model.predict_proba(test),
    )


def test_probabilities_are_calibrated_and_costs_decide(fitted):
    model, test = fitted
    probabilities = model.predict_proba(test)
    assert probabilities.max(axis=1).mean() == pytest.approx(model.score(test, test.labels), abs=0.05)
    costs = pd.DataFrame(1 - np.eye(7), model.classes_, model.classes_)
    costs["normal"] *= 500
    train = fleet("ZYJ7", 100, 10, 700)
    wary = clone(model).set_params(costs=costs.iloc[::-1]).fit(train, train.labels).predict(test)
    assert (wary == model.classes_[(probabilities @ costs.to_numpy()).argmin(axis=1)]).all()
    assert (wary == "normal").sum() < (model.predict(test) == "normal").sum()


def test_the_unfamiliar_is_unknown_and_never_normal(fitted):
    model, test = fitted
    strange = fleet("ZYJ7", 0, 15, 704, [name for name, fault in faults_of("ZYJ7").items() if fault.held_out])
    assert (
        roc_auc_score([0] * len(test) + [1] * len(strange), np.append(model.novelty(test), model.novelty(strange)))
        > 0.9
    )
    healthy = test[test.labels == "normal"][0]
    odd = [
        healthy * 3,
        healthy[:, ::-1],
        np.ones((3, 150)),
        np.random.default_rng(0).random((3, 150)),
        np.zeros((3, 150)),
    ]
    assert "normal" not in model.predict(odd)
    assert set(model.diagnose(odd)["diagnosis"]) == {"unknown"}


def test_the_stretch_overlaps_the_fault(fitted):
    model, test = fitted
    found = model.diagnose(test)
    named = (found["diagnosis"] == test.labels) & (test.labels != "normal")
    assert ((found["from_s"] < test.meta["to_s"]) & (found["to_s"] > test.meta["from_s"]))[named].mean() > 0.9
    assert found["from_s"][found["diagnosis"] == "normal"].isna().all()


def test_templates_take_over_where_only_fine_detail_differs():
    rng = np.random.default_rng(0)
    ripples, loads = (
        0.03 * np.sin(np.arange(200) + 2 * np.arange(3)[:, None]),
        rng.choice([1, 2], 400),
    )
    y = rng.integers(3, size=400)
    X = loads[:, None] + ripples[y] + 0.05 * rng.normal(size=(400, 200))
    model = CurveClassifier(random_state=0).fit(X[:200], y[:200])
    assert by_expert(model.weights_).argmax() == TEMPLATE
    assert model.score(X[200:], y[200:]) > 0.9
    assert (model.diagnose(X[200:220])["to_s"].dropna() <= 8).all()
    assert len(set(zip(regimes(X[y == 0]), loads[y == 0], strict=True))) == 2


@settings(max_examples=10)
@given(st.integers(0, 999), st.integers(1, 4), st.sampled_from([1, 3, 40, 3000]))
def test_any_lengths_and_channels(seed, channels, longest):
    rng = np.random.default_rng(seed)
    X = [rng.normal(size=(channels, rng.integers(1, longest + 1))) * rng.integers(2) for _ in range(12)]
    model = CurveClassifier(random_state=0).fit(X, ["a"] * 8 + ["b"] * 3 + ["c"])
    assert np.allclose(model.predict_proba(X).sum(axis=1), 1)
    assert model.diagnose(X)["novelty"].notna().all()


def test_curves_without_stages_go_to_the_general_expert(fitted):
    rng = np.random.default_rng(0)
    y = np.arange(63) % 3
    X = np.sin(np.outer(0.3 + 0.2 * y, np.arange(200)) + rng.uniform(0, 7, (63, 1))) + 0.3 * rng.normal(size=(63, 200))
    model = CurveClassifier(random_state=0).fit(X[:3], y[:3])
    assert model.stage_fit_ < 0.1 < 0.9 < fitted[0].stage_fit_
    assert model.score(X[3:], y[3:]) > 0.95
    assert (model.novelty(X[3:]) > 1).mean() < 0.1


def test_with_machines_a_quirk_of_the_machine_earns_no_confidence():
    rng = np.random.default_rng(0)
    machines = np.arange(36).repeat(5)
    X = 1 + 0.1 * rng.normal(size=(36, 40))[machines] + 0.01 * rng.normal(size=(180, 40))
    y = machines % 2
    leaky, clean = (CurveClassifier(random_state=0).fit(X[:120], y[:120], g) for g in (None, machines[:120]))
    sure = [model.predict_proba(X[120:]).max(axis=1).mean() for model in (clean, leaky)]
    assert sure[0] < sure[1] - 0.1
    assert (clean.novelty(X[120:]) > 1).mean() < 0.2 < (leaky.novelty(X[120:]) > 1).mean()
    with pytest.raises(ValueError, match="inconsistent numbers"):
        CurveClassifier().fit(X, y, machines[:5])


def test_priors_multiply_the_odds():
    train = fleet("ZD6", 6, 2, 705, ["obstruction"])
    even, wary = (
        CurveClassifier(priors={"normal": 1, "obstruction": odds}, random_state=0).fit(train, train.labels)
        for odds in (1, 5)
    )
    ratios = wary.predict_proba(train) / even.predict_proba(train)
    assert ratios[:, 1] / ratios[:, 0] == pytest.approx(5)
    with pytest.raises(ValueError, match="a positive number for each"):
        CurveClassifier(priors={"normal": 1}).fit(train, train.labels)


def cycles(levels, rng):
    """Cycles of three classes that differ by a sliver of what the machine's own level adds."""
    y = np.arange(len(levels)) % 3
    time = np.linspace(0, 1, 40)
    drift = np.outer(levels, 1 + time)
    return 100 + 30 * (time > 0.5) + drift + y[:, None] + rng.normal(0, 0.1, drift.shape), y


def test_the_discriminant_follows_a_drift_that_the_forests_would_memorise():
    rng = np.random.default_rng(0)
    model = CurveClassifier(random_state=0).fit(*cycles(np.repeat([0, 4, 8], 60), rng))
    assert model.weights_.argmax() == DISCRIMINANT
    with pytest.warns(UnfamiliarCurvesWarning):
        assert model.score(*cycles(np.repeat([2, 6], 30), rng)) > 0.95


def test_another_kind_of_machine_is_noticed_and_recentring_quiets_it(fitted):
    model, test = fitted
    other = replace(test, values=[1.5 * curve for curve in test])
    healthy = other[other.labels == "normal"]
    with warnings.catch_warnings(action="error"):
        model.predict(test)
    assert model.unfamiliar(healthy) and not model.unfamiliar(healthy[:5])
    with pytest.warns(UnfamiliarCurvesWarning, match="recentred"):
        assert np.mean(model.predict(healthy[20:]) == "normal") < 0.2
    moved = put_together(take_apart(model.recentred(healthy[:20])))
    assert np.mean(moved.predict(healthy[20:]) == "normal") > 0.9
    assert moved.score(other, other.labels) > 0.85
    assert model.recentring_ is None


def test_many_healthy_curves_keep_false_alarms_down_from_one_example():
    train, test = fleet("ZYJ7", 300, 1, 706), fleet("ZYJ7", 300, 10, 707)
    called_normal = CurveClassifier(random_state=0).fit(train, train.labels).predict(test) == "normal"
    assert called_normal[test.labels == "normal"].mean() >= 0.98
    assert called_normal[test.labels != "normal"].mean() < 0.25


def test_a_model_without_a_say_measures_nothing(fitted, monkeypatch):
    model, test = copy(fitted[0]), fitted[1]
    model.weights_ = np.array([1.0, 1, 0, 0, 0, 0])
    monkeypatch.setattr(features, "interval_quantiles", None)
    monkeypatch.setattr(features.FeatureExtractor, "convolutions", None)
    assert model.score(test, test.labels) > 0.85
