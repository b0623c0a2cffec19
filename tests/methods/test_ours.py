import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from turnout_lib import CurveClassifier
from turnout_lib.datasets.simulated import known_faults
from turnout_lib.methods.curve_classifier.forest import Forest
from turnout_lib.methods.curve_classifier.templates import regimes
from turnout_lib.methods.rivals import nearest_neighbour
from turnout_lib.methods.stacking import stack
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
        clone(model).fit(train.values, train.labels).predict_proba(test.values), model.predict_proba(test)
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
    assert model.weights_.argmax() == 2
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


def test_the_array_forest_equals_scikit_learns():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 6)), rng.integers(3, size=100)
    forest = ExtraTreesClassifier(10, min_samples_leaf=3).fit(X[:100], y)
    assert np.allclose(Forest.of(forest).predict_proba(X), forest.predict_proba(X), atol=1e-6)


def test_stacking_recovers_the_true_weights():
    rng = np.random.default_rng(0)
    opinions = rng.normal(size=(2, 5000, 3))
    codes = rng.multinomial(1, softmax(2 * opinions[0], axis=1)).argmax(axis=1)
    assert stack(opinions, codes, np.ones(2), np.ones(5000)) == pytest.approx([2, 0], abs=0.12)
