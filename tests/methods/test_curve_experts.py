"""The curve classifier's parts, each against an independent answer."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import correlate1d
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import make_classification
from sklearn.ensemble import ExtraTreesClassifier

from turnout_lib.methods.curve_classifier import convolutions, template_expert
from turnout_lib.methods.curve_classifier.forest import Forest
from turnout_lib.methods.curve_classifier.noise import whitener
from turnout_lib.methods.curve_classifier.panel import HeldOut, inner_folds
from turnout_lib.methods.curve_classifier.quantiles import interval_quantiles
from turnout_lib.methods.curve_classifier.weighting import MARGIN, false_alarm_prior, learn_weights


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_forest_votes_as_scikit_learns_does(rng):
    X, y = make_classification(900, 20, n_informative=6, n_classes=3, weights=[0.6, 0.3], random_state=0)
    ours = Forest.learn(X[:400], y[:400], 300, 0.3, rng)
    theirs = ExtraTreesClassifier(300, max_features=0.3, class_weight="balanced", random_state=0).fit(X[:400], y[:400])
    assert np.abs(ours.predict_proba(X[400:]) - theirs.predict_proba(X[400:])).mean() < 0.035
    assert np.array_equal(ours.predict_proba(X[:400]), np.eye(3)[y[:400]])


def test_rows_that_cannot_be_parted_share_the_vote(rng):
    forest = Forest.learn(np.ones((4, 3)), np.array([0, 1, 1, 1]), 1000, 1.0, rng)
    assert forest.predict_proba(np.ones((1, 3)))[0] == pytest.approx([0.25, 0.75], abs=0.05)


def test_convolutions_equal_scipys(rng):
    windows = rng.normal(size=(3, 2, 65)).astype(np.float32)
    kernels = convolutions.Convolutions.learn(windows, rng)
    found = kernels.measure(windows).reshape(3, *kernels.patterns.shape, -1)[1]
    for step, dilation, kernel in ((0, 1, 0), (0, 1, 1), (-1, 8, 2), (-1, 8, 3)):
        weights = np.zeros(8 * dilation + 1)
        weights[::dilation] = -1
        weights[dilation * convolutions.PATTERNS[kernels.patterns[step, kernel]]] = 2
        response = correlate1d(windows[1, kernels.channels[step, kernel]].sum(axis=0), weights, mode="nearest")
        response = response[4 * dilation : -4 * dilation] if kernel % 2 else response
        over = response[:, None] - kernels.thresholds[step, kernel]
        expected = [*(over > 0).mean(axis=0), over[:, -1].clip(0).mean() ** 0.5, (-over[:, 0]).clip(0).mean() ** 0.5]
        assert found[step, kernel] == pytest.approx(expected, abs=1e-3)


def test_quantiles_equal_numpys(rng):
    windows = rng.normal(size=(2, 1, 17))
    expected = np.quantile(windows[:, 0], [0, 0.25, 0.5, 0.75, 1], axis=1).T
    expected[:, 1::2] -= windows.mean(axis=2)
    assert interval_quantiles(windows)[:, :5] == pytest.approx(expected)


def test_whitened_noise_is_white(rng):
    noise = correlate1d(rng.normal(size=(4000, 1, 30)), [0.3, 1, 0.3]) * np.linspace(1, 2, 30)
    white = noise[:, 0] @ whitener(noise, np.zeros(4000, dtype=int))
    assert white.std(axis=0) == pytest.approx(1, abs=0.2)  # the floor and the taper err towards more noise
    assert np.abs(np.corrcoef(white.T) - np.eye(30)).max() < 0.15
    assert np.abs(np.corrcoef(noise[:, 0].T) - np.eye(30)).max() > 0.5


def test_a_templates_strangeness_is_a_gaussian_likelihood_ratio(rng):
    codes = np.arange(24) % 4
    windows = rng.normal(size=(4, 1, 10))[codes] + 0.3 * rng.normal(size=(24, 1, 10))
    expert = template_expert.TemplateExpert.learn(windows, codes)
    white = windows[:, 0] @ expert.whitener
    noise = np.diag(expert.variances[0])
    known = multivariate_normal(expert.baselines[0] + expert.effects[0], noise)
    new = multivariate_normal(expert.baselines[0], noise + expert.effects.T @ expert.effects / 4)
    found = template_expert.SOFTENING * np.sinh(expert.strangeness(windows, 0 * codes))
    assert found == pytest.approx(new.logpdf(white) - known.logpdf(white))


def test_the_true_weights_are_recovered(rng):
    log_scores = rng.normal(size=(2, 5000, 3))
    codes = rng.multinomial(1, softmax(2 * log_scores[0], axis=1)).argmax(axis=1)
    assert learn_weights(HeldOut(codes, log_scores, None), np.ones(2)) == pytest.approx([2, 0], abs=0.12)


@pytest.mark.parametrize(
    ("counts", "odds"), [([900, 90], np.exp(1.99 + MARGIN)), ([900, 1], np.exp(2)), ([90, 90], 1), ([90, 60], 2.25)]
)
def test_only_a_fault_that_health_is_mistaken_for_loses_odds(counts, odds):
    log_scores = np.column_stack([np.zeros(101), np.linspace(0, 2, 101), np.full(101, -3)])[None]
    held = HeldOut(np.zeros(101, dtype=int), log_scores, None)
    assert np.exp(false_alarm_prior(held, np.ones(1), np.array([*counts, counts[1]]), 0)) == pytest.approx(
        [1, 1 / odds, 1]
    )


@settings(max_examples=25)
@given(st.integers(0, 999))
def test_inner_folds_keep_machines_whole_and_train_on_every_class(seed):
    rng = np.random.default_rng(seed)
    codes = np.repeat([0, 1, 2, 3], [30, 30, 6, 1])
    machines = np.where(codes == 2, 99, rng.integers(8, size=len(codes)))
    pairs = list(inner_folds(rng.normal(size=(len(codes), 1, 8)), codes, machines, rng))
    assert set(codes[np.concatenate([test for _, test in pairs])]) == {0, 1, 2}
    for train, test in pairs:
        assert set(codes[train]) == {0, 1, 2, 3}
        assert not set(machines[train][codes[train] < 2]) & set(machines[test])
