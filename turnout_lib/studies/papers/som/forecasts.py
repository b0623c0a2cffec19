"""The second half of the SOM-LSTM paper: can the next values of the index be forecast?"""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from sklearn.base import clone

from turnout_lib.curves.container import Curves
from turnout_lib.evaluation.outcome import LEAK_FREE, Outcome
from turnout_lib.evaluation.readings import choose
from turnout_lib.methods.health.forecast import BPForecaster, LSTMForecaster, RNNForecaster, UngatedForecaster
from turnout_lib.methods.health.series import Forecaster, MovingAverageForecaster, lagged
from turnout_lib.methods.health.som import SOMHealthIndex
from turnout_lib.methods.rivals import effort
from turnout_lib.studies.papers.som.history import MIN_THROWS, histories, is_faulty, training_size
from turnout_lib.studies.papers.som.incidents import INDEX

NETWORKS = ("LSTM", "RNN", "BP")
CONSTANT = "constant"
NAIVE = (CONSTANT, "last value", "moving average")
UNGATED = "LSTM without gates"
CENTRED = "centred LSTM"
HORIZONS = (1, 2, 5, 10, 20)
#: The paper gives its LSTM no learning rate. These are the defaults of Adagrad in torch and of ``LSTMForecaster``.
RATES = (0.01, 0.05)
#: For the forecast, the map is trained on this first share of the throws. Trained on 70%, it would learn the worn turnout as
#: normal. Its index would then not follow wear, and leave the forecaster little but noise.
MAP_SHARE = 0.15
#: Of a longer history, only this many of the latest throws are used.
MOST_THROWS = 1000
#: The paper's "100 iterations". The LSTM trains until its loss converges, except in a quick build.
_RIVAL_EPOCHS = 100
#: The column of a forecast that looks one throw ahead.
_NEXT_THROW = 0


class _Constant(MovingAverageForecaster):
    """Forecasts the mean of the training values, whatever came last. A forecast that can't beat this has learnt nothing."""

    def _learn(self, X: np.ndarray, y: np.ndarray) -> None:
        self.mean_ = y.mean()

    def _next(self, X: np.ndarray) -> np.ndarray:
        return np.full(len(X), self.mean_)


@dataclass(frozen=True)
class Series:
    """An index in order of time, whether each throw is a labelled fault, and its block."""

    values: np.ndarray
    faulty: np.ndarray
    blocks: np.ndarray

    @classmethod
    def of(cls, history: Curves, seed: int, window: int, **som_settings: Any) -> "Series | None":
        """The index of a history on a map of its first throws; None if too few of them are free of faults to forecast."""
        history = history[-MOST_THROWS:]
        cut = round(MAP_SHARE * len(history))
        sound = history[:cut][~is_faulty(history[:cut])]
        if len(sound) < MIN_THROWS:
            return None
        later = history[cut:]
        index = SOMHealthIndex(random_state=seed, **som_settings).fit(sound).health_index(later)
        series = cls(index, is_faulty(later), later.meta["unit"].to_numpy(dtype=str))
        return series if series.calm(window, 1).any() and series.head().calm(window, 1).any() else None

    def head(self) -> "Series":
        """The part to train on."""
        cut = training_size(len(self.values))
        return Series(self.values[:cut], self.faulty[:cut], self.blocks[:cut])

    def errors(self, model: Forecaster, window: int, steps: int) -> np.ndarray:
        """A fitted model's errors after the head, of shape (origins, steps); NaN where the series has ended."""
        runs, _ = lagged(self.values[len(self.head().values) - window :], window)
        return model.forecast(runs, steps) - self.ahead(self.values, steps, np.nan)

    def calm(self, window: int, steps: int) -> np.ndarray:
        """Which of ``errors`` are calm: neither the window that they are forecast from, nor their target, holds a fault."""
        runs, _ = lagged(self.faulty[len(self.head().values) - window :], window)
        return ~np.any(runs, axis=1, keepdims=True) & ~self.ahead(self.faulty, steps, False)

    def ahead(self, column: np.ndarray, steps: int, beyond: Any) -> np.ndarray:
        """What ``column`` holds 1 to ``steps`` throws after each origin, with ``beyond`` after its end."""
        padded = np.append(column[len(self.head().values) :], np.full(steps - 1, beyond))
        return np.lib.stride_tricks.sliding_window_view(padded, steps)


def run_forecasts(data: Curves, seed: int, quick: bool, *, side: int, iterations: int, window: int) -> Outcome:
    """Forecast each turnout's index: train on its first 70%, and test on the rest. The paper states no leak in this half."""
    outcome = Outcome(seed)
    for history in histories(data):
        if series := Series.of(history, seed, window, side=side, iterations=iterations):
            _score(outcome, forecasters(outcome, series.head(), quick, window), series, window)
    return outcome


def forecasters(outcome: Outcome, training: Series, quick: bool, window: int) -> dict[str, Forecaster]:
    """Every forecaster, unfitted. The LSTMs' open settings are chosen on the ``training`` values."""
    rival: dict[str, Any] = {"epochs": effort(_RIVAL_EPOCHS, quick), "random_state": outcome.seed}
    lstm = LSTMForecaster(**rival) if quick else LSTMForecaster(random_state=outcome.seed)
    centred = _best_reading(outcome, CENTRED, clone(lstm).set_params(centred=True), training, [window])
    lstm = _best_reading(outcome, "LSTM", lstm, training, [1, window])
    return {
        "LSTM": lstm,
        "RNN": RNNForecaster(lstm.window, **rival),
        "BP": BPForecaster(lstm.window, **rival),
        CONSTANT: _Constant(1),
        "last value": MovingAverageForecaster(1),
        "moving average": MovingAverageForecaster(window),
        UNGATED: UngatedForecaster(**lstm.get_params()),
        CENTRED: centred,
    }


def _best_reading(
    outcome: Outcome, name: str, lstm: LSTMForecaster, training: Series, windows: list[int]
) -> LSTMForecaster:
    """``lstm`` with the window and rate that best forecast the last 30% of the training values, from the first 70%."""
    readings = {
        f"window {seen}, rate {rate}": clone(lstm).set_params(window=seen, learning_rate=rate)
        for seen, rate in product(windows, RATES)
    }
    window = max(windows)
    calm = training.calm(window, 1)
    scores = {}
    for reading, model in readings.items():
        errors = training.errors(model.fit(training.head().values), window, 1)
        scores[reading] = np.sqrt(np.mean(errors[calm] ** 2))
    return readings[choose(outcome, name, scores, min)]


def _score(outcome: Outcome, models: dict[str, Forecaster], series: Series, window: int) -> None:
    """Score the forecasters on calm throws, since the paper's test values held no incident. One measure includes incidents."""
    steps = max(HORIZONS)
    calm = series.calm(window, steps)
    blocks = series.ahead(series.blocks, steps, "")
    truth = np.where(calm, series.ahead(series.values, steps, np.nan), np.nan)[:, _NEXT_THROW]
    next_blocks = blocks[:, _NEXT_THROW]
    outcome.measure(LEAK_FREE, INDEX, "squared deviation", (truth - np.nanmean(truth)) ** 2, next_blocks)
    for name, model in models.items():
        errors = series.errors(model.fit(series.head().values), window, steps)
        next_errors = errors[:, _NEXT_THROW]
        outcome.measure(LEAK_FREE, name, "squared error, incidents too", next_errors**2, next_blocks)
        outcome.measure(LEAK_FREE, name, "MRE", np.abs(next_errors) / np.where(truth > 0, truth, np.nan), next_blocks)
        squared = np.where(calm, errors**2, np.nan)
        for ahead in HORIZONS:
            outcome.measure(LEAK_FREE, name, f"squared error {ahead}", squared[:, ahead - 1], blocks[:, ahead - 1])
