import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.model_selection import train_test_split

from turnout_lib.curves.container import Curves, stretch
from turnout_lib.curves.stages import landmarks, stage_edges
from turnout_lib.curves.statistics import stage_statistics
from turnout_lib.curves.window import window
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.simulate.machines import TYPES, Machine


@given(st.integers(1, 60), st.integers(1, 60))
def test_stretch_equals_repeating_then_averaging(samples, length):
    curve = np.random.default_rng(samples).normal(size=(2, samples))
    assert np.allclose(stretch(curve, length), curve.repeat(length, axis=1).reshape(2, length, samples).mean(axis=2))


@given(st.integers(101, 900))
def test_window_never_loses_a_long_tail(samples):
    curve = np.zeros((1, samples))
    curve[0, -1] = 1
    assert window([curve], 100)[0, 0, -1] > 0


@pytest.mark.parametrize("kind", [kind for kind in TYPES if TYPES[kind].in_turn == 1])
def test_landmarks_match_the_simulator(kind):
    rng = np.random.default_rng(0)
    machines = [Machine(kind, rng) for _ in range(50)]
    throws = [machine.throw(i % 2, rng) for i, machine in enumerate(machines)]
    curves = Curves([m.record(t, rng) for m, t in zip(machines, throws, strict=True)], TYPES[kind].channels)
    assert np.abs(landmarks(curves) - [(t.start, t.stop, t.end) for t in throws]).max() <= 1


def test_statistics_match_scipy():
    curves = simulate_fleet("S700K", {"normal": 4, "hard locking": 2})
    for curve, edges, found in zip(curves, stage_edges(curves, 4), stage_statistics(curves, 4, 10), strict=True):
        for x, row in zip(np.split(curve[0], edges[1:-1]), found[0], strict=True):
            rms = np.sqrt(np.mean(x**2))
            moments = [x.std(), stats.kurtosis(x, fisher=False), np.ptp(x), stats.skew(x)]
            assert np.allclose(
                row, [*moments, rms, x.max() / rms, x.mean(), x.var(), x.max() / x.mean(), rms / x.mean()]
            )


@given(st.lists(st.sampled_from([0.0, 0.0, 1.0, 2.5, -3.0]), min_size=1, max_size=40))
def test_any_curve_has_ordered_stages_and_finite_statistics(samples):
    curves = Curves([np.array([samples])], ("current",))
    assert (np.diff(stage_edges(curves, 4)) >= 0).all()
    assert np.isfinite(stage_statistics(curves, 4, 10)).all()


def test_scikit_learn_splits_keep_the_container():
    train, test = train_test_split(simulate_fleet("ZD6", {"normal": 10}), test_size=3)
    assert isinstance(test, Curves)
    assert (len(train.meta), len(test.meta)) == (7, 3)
