import numpy as np
import pytest
from minisom import MiniSom

from turnout_lib import LSTMForecaster, SOMHealthIndex
from turnout_lib.methods.features import StageFeatures
from turnout_lib.methods.health.forecast import BPForecaster, RNNForecaster
from turnout_lib.methods.health.series import MovingAverageForecaster, lagged
from turnout_lib.methods.health.som import rise_over_recent
from turnout_lib.simulate.history import simulate_history


def test_the_index_is_minisoms_quantisation_error_and_flags_an_incident():
    history = simulate_history(seed=3)
    model = SOMHealthIndex(random_state=0).fit(history[:420])
    peer = MiniSom(6, 6, 24)
    peer._weights = model.weights_
    features = model.scaler_.transform(StageFeatures().fit_transform(history))
    assert model.health_index(history).mean() == pytest.approx(peer.quantization_error(features))
    assert not model.predict(history[:420]).any()
    assert model.predict(history[history.labels != "normal"]).mean() > 0.5


@pytest.mark.parametrize("kind", [LSTMForecaster, RNNForecaster])
def test_recurrent_networks_continue_a_sine(kind):
    series = 5 + np.sin(np.arange(220) / 3)
    model = kind(learning_rate=0.03, epochs=80, random_state=0).fit(series[:200])
    assert np.abs(model.forecast(series[:200], 10) - series[200:210]).max() < 0.2


def test_the_bp_network_learns_a_map_of_the_last_value():
    X = np.random.default_rng(0).uniform(-1, 1, (200, 10))
    assert BPForecaster(learning_rate=0.02, random_state=0).fit(X, X[:, -1] ** 2).score(X, X[:, -1] ** 2) > 0.95


def test_baselines_and_windows():
    runs, following = lagged(range(5), 3)
    assert (runs.tolist(), following.tolist()) == ([[0, 1, 2], [1, 2, 3]], [3, 4])
    assert MovingAverageForecaster(2).fit(np.arange(9.0)).forecast([0, 2, 4], 2).tolist() == [3, 3]
    with pytest.raises(ValueError, match="at least 11 values"):
        LSTMForecaster().fit(np.arange(8.0))


def test_a_centred_forecast_follows_the_series_to_a_new_level():
    series = np.sin(np.arange(120) / 2)
    model = LSTMForecaster(epochs=5, centred=True, random_state=0).fit(series)
    assert np.allclose(model.forecast(series + 50, 3), model.forecast(series, 3) + 50)


def test_the_rise_forgets_a_lasting_step_and_never_looks_ahead():
    rise = rise_over_recent([1] * 5 + [4] * 5, window=3)
    assert np.array_equal(rise, [np.nan] * 3 + [0, 0, 3, 3, 0, 0, 0], equal_nan=True)


@pytest.mark.filterwarnings("error")
def test_one_unit_on_the_whole_curve_is_one_prototype_of_eight_statistics():
    model = SOMHealthIndex(side=1, stages=1, random_state=0).fit(simulate_history(throws=40, incidents=0))
    assert model.weights_.shape == (1, 1, 8)
