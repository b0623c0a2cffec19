"""The second half of the SOM-LSTM paper: can the next values of the index be forecast?"""

from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np
from sklearn.base import clone

from turnout_lib.curves.container import Curves
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED, Outcome
from turnout_lib.evaluation.readings import choose
from turnout_lib.methods.health.forecast import BPForecaster, LSTMForecaster, RNNForecaster, UngatedForecaster
from turnout_lib.methods.health.series import Forecaster, MovingAverageForecaster, lagged
from turnout_lib.methods.rivals import effort
from turnout_lib.studies.papers.som.alarms import INDEX
from turnout_lib.studies.papers.som.history import Assessment, assess, histories, is_faulty, training_size

NETWORKS = ("LSTM", "RNN", "BP")
NAIVE = ("last value", "moving average")
UNGATED = "LSTM without gates"
REPAIRED_LSTM = "repaired: centred LSTM"
HORIZONS = (1, 2, 5, 10, 20)
#: The paper gives its LSTM no rate. These are the defaults of Adagrad in torch and of ``LSTMForecaster``.
RATES = (0.01, 0.05)
#: Networks are slow beside maps, so forecasts are made for only the first so many turnouts.
TURNOUTS = 3
#: The paper's "100 iterations". The LSTM trains until its loss converges, except in a quick build.
_RIVAL_EPOCHS = 100
#: The column of a forecast that looks one throw ahead.
_NEXT_THROW = 0


@dataclass(frozen=True)
class _Series:
    """An index in order of time, whether each throw is a labelled fault, and its block."""

    values: np.ndarray
    faulty: np.ndarray
    blocks: np.ndarray

    @classmethod
    def of(cls, history: Curves, found: Assessment) -> "_Series":
        """The test period of a history."""
        test = history[found.cut :]
        return cls(found.index[found.cut :], is_faulty(test), test.meta["unit"].to_numpy(dtype=str))

    def head(self) -> "_Series":
        """The part to train on."""
        cut = training_size(len(self.values))
        return _Series(self.values[:cut], self.faulty[:cut], self.blocks[:cut])

    def errors(self, model: Forecaster, window: int, steps: int) -> np.ndarray:
        """A fitted model's errors after the head, of shape (origins, steps); NaN where the series has ended."""
        runs, _ = lagged(self.values[len(self.head().values) - window :], window)
        return model.forecast(runs, steps) - self.ahead(self.values, steps, np.nan)

    def calm(self, window: int, steps: int) -> np.ndarray:
        """Which of those errors have no fault in their window, nor as their target; all, if none is such."""
        runs, _ = lagged(self.faulty[len(self.head().values) - window :], window)
        calm = ~np.any(runs, axis=1, keepdims=True) & ~self.ahead(self.faulty, steps, False)
        return calm | ~calm[:, _NEXT_THROW].any()

    def ahead(self, column: np.ndarray, steps: int, beyond: Any) -> np.ndarray:
        """What ``column`` holds 1 to ``steps`` throws after each origin, with ``beyond`` after its end."""
        padded = np.append(column[len(self.head().values) :], np.full(steps - 1, beyond))
        return np.lib.stride_tricks.sliding_window_view(padded, steps)


def run_forecasts(data: Curves, seed: int, quick: bool, *, side: int, iterations: int, window: int) -> Outcome:
    """Forecast the test period's index as the paper does: train on its first 70%, and test on the rest."""
    outcome = Outcome(seed)
    for history in islice(histories(data), TURNOUTS):
        series = {
            setting: _Series.of(history, assess(history, setting, seed, side=side, iterations=iterations))
            for setting in (PUBLISHED, LEAK_FREE)
        }
        training = series[LEAK_FREE].head()
        rival: dict[str, Any] = {"epochs": effort(_RIVAL_EPOCHS, quick), "random_state": seed}
        lstm = LSTMForecaster(**rival) if quick else LSTMForecaster(random_state=seed)
        centred = _best_reading(outcome, REPAIRED_LSTM, clone(lstm).set_params(centred=True), training, window)
        lstm = _best_reading(outcome, "LSTM", lstm, training, window)
        models = {
            "LSTM": lstm,
            "RNN": RNNForecaster(lstm.window, **rival),
            "BP": BPForecaster(lstm.window, **rival),
            "last value": MovingAverageForecaster(1),
            "moving average": MovingAverageForecaster(window),
        }
        _score(outcome, PUBLISHED, models, series[PUBLISHED], window)
        models |= {UNGATED: UngatedForecaster(**lstm.get_params()), REPAIRED_LSTM: centred}
        _score(outcome, LEAK_FREE, models, series[LEAK_FREE], window)
    return outcome


def _best_reading(outcome: Outcome, name: str, lstm: LSTMForecaster, training: _Series, window: int) -> LSTMForecaster:
    """``lstm`` with the window and rate that best forecast the last 30% of the training values, from the first 70%."""
    readings = {
        f"window {seen}, rate {rate}": clone(lstm).set_params(window=seen, learning_rate=rate)
        for seen, rate in product((1, window), RATES)
    }
    calm = training.calm(window, 1)
    scores = {}
    for reading, model in readings.items():
        errors = training.errors(model.fit(training.head().values), window, 1)
        scores[reading] = np.sqrt(np.mean(errors[calm] ** 2))
    return readings[choose(outcome, name, scores, min)]


def _score(outcome: Outcome, setting: str, models: dict[str, Forecaster], series: _Series, window: int) -> None:
    """The paper's test values held no incident, so its metrics are taken on calm throws. One measure takes all."""
    steps = max(HORIZONS) if setting == LEAK_FREE else 1
    calm = series.calm(window, steps)
    blocks = series.ahead(series.blocks, steps, "")
    truth = np.where(calm, series.ahead(series.values, steps, np.nan), np.nan)[:, _NEXT_THROW]
    next_blocks = blocks[:, _NEXT_THROW]
    outcome.measure(setting, INDEX, "squared deviation", (truth - np.nanmean(truth)) ** 2, next_blocks)
    for name, model in models.items():
        errors = series.errors(model.fit(series.head().values), window, steps)
        next_errors = errors[:, _NEXT_THROW]
        outcome.measure(setting, name, "squared error, incidents too", next_errors**2, next_blocks)
        outcome.measure(setting, name, "MRE", np.abs(next_errors) / np.where(truth > 0, truth, np.nan), next_blocks)
        squared = np.where(calm, errors**2, np.nan)
        for ahead in (ahead for ahead in HORIZONS if ahead <= steps):
            outcome.measure(setting, name, f"squared error {ahead}", squared[:, ahead - 1], blocks[:, ahead - 1])
