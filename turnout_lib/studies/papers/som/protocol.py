"""The SOM health index and its forecast, on one turnout's history. Series of different machines are never joined."""

from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED, Outcome
from turnout_lib.methods.health.forecast import BPForecaster, LSTMForecaster, RNNForecaster
from turnout_lib.methods.health.series import Forecaster, MovingAverageForecaster, lagged
from turnout_lib.methods.health.som import SOMHealthIndex
from turnout_lib.methods.rivals import effort
from turnout_lib.simulate.history import simulate_history
from turnout_lib.studies.experiment import Experiment

INDEX, NETWORKS, NAIVE = "SOM", ("LSTM", "RNN", "BP"), ("last value", "moving average")
HORIZONS = (1, 2, 5, 10, 20, 50)
#: Successive errors are alike, so intervals resample blocks of this many operations.
BLOCK = 6


def simulate(seed: int, quick: bool) -> Curves:
    """The paper's data set, simulated."""
    return simulate_history(seed=seed)


def throws_needed(window: int) -> int:
    """The shortest history whose last 30%, split 70/30 again, leaves two windows' worth of runs to train on."""
    return int(np.ceil(3 * window / 0.21))


def run(data: Curves, seed: int, quick: bool, *, side: int = 6, iterations: int = 1000, window: int = 10) -> Outcome:
    """Both protocols on one turnout's throws, in order of time."""
    outcome, cut = Outcome(seed), round(0.7 * len(data))
    faulty, labelled = ~np.isin(data.labels, [NORMAL, ""]), (data.labels != "").any()
    blocks = np.char.add(f"{data.meta['turnout'][0]} ", (np.arange(len(data)) // BLOCK).astype(str))
    healthy, later = data[:cut][~faulty[:cut]], slice(cut, None)
    for setting in (PUBLISHED, LEAK_FREE):
        som = SOMHealthIndex(side, iterations, random_state=seed)
        index = som.fit(healthy, scale_with=data[later] if setting == PUBLISHED else None).health_index(data)
        threshold = som.threshold_
        if setting == PUBLISHED:  # the largest index of the test period, once its anomalies are taken out
            low, high = np.quantile(index[later], [0.25, 0.75])
            usual = ~faulty[later] if labelled and not faulty[later].all() else index[later] <= high + 3 * (high - low)
            threshold = index[later][usual].max()
        flagged = index[later] > threshold
        for name, rows in (("faults flagged", faulty[later]), ("normal flagged", data.labels[later] == NORMAL)):
            if rows.any():
                outcome.measure(setting, INDEX, name, flagged[rows], blocks[later][rows])
        outcome.exhibits["index", setting] = {"index": index, "threshold": threshold, "cut": cut, "faulty": faulty}
        outcome.exhibits["map", setting] = som
        # As published, the forecaster learns from 70% of the test period. Leak-free, it learns from the map's own
        # training period and meets the whole test period, incident and all.
        begin, first = (cut, cut + round(0.7 * (len(data) - cut))) if setting == PUBLISHED else (0, cut)
        models = _forecasters(seed, quick, window, equal_training=setting == LEAK_FREE)
        _forecast(outcome, setting, models, index[begin:], first - begin, blocks[begin:], window)
    return outcome


def _forecasters(seed: int, quick: bool, window: int, equal_training: bool) -> dict[str, Forecaster]:
    converged: dict[str, Any] = {"epochs": effort(1000, quick), "tolerance": 0.01, "random_state": seed}
    models: dict[str, Forecaster] = {
        "LSTM": LSTMForecaster(window, **converged),
        "RNN": RNNForecaster(window, epochs=effort(100, quick), random_state=seed),
        "BP": BPForecaster(window, epochs=effort(100, quick), random_state=seed),
        NAIVE[0]: MovingAverageForecaster(1),
        NAIVE[1]: MovingAverageForecaster(window),
    }
    if equal_training:
        models["RNN, to convergence"] = RNNForecaster(window, learning_rate=0.005, **converged)
        models["BP, to convergence"] = BPForecaster(window, learning_rate=0.005, **converged)
    return models


def _forecast(
    outcome: Outcome,
    setting: str,
    models: dict[str, Forecaster],
    series: np.ndarray,
    first: int,
    blocks: np.ndarray,
    window: int,
) -> None:
    runs, truth, blocks = lagged(series[first - window :], window)[0], series[first:], blocks[first:]
    one_step = {"health index": truth}
    outcome.measure(setting, INDEX, "squared deviation", (truth - truth.mean()) ** 2, blocks)
    for name, model in models.items():
        ahead = model.fit(series[:first]).forecast(runs, max(HORIZONS) if setting == LEAK_FREE else 1)
        one_step[name] = ahead[:, 0]
        outcome.measure(setting, name, "MRE", np.abs(ahead[:, 0] - truth) / np.maximum(truth, 1e-9), blocks)
        for steps in (steps for steps in HORIZONS if steps <= min(ahead.shape[1], len(truth))):
            errors = ahead[: len(truth) - steps + 1, steps - 1] - truth[steps - 1 :]
            outcome.measure(setting, name, f"squared error {steps}", errors**2, blocks[steps - 1 :])
    outcome.exhibits["forecasts", setting] = pd.DataFrame(
        one_step, pd.RangeIndex(1, len(truth) + 1, name="test operation")
    )


EXPERIMENT = Experiment(
    "som",
    simulate,
    {"whole protocol": run},
    {"side": 6, "iterations": 1000, "window": 10},
    lambda: simulate_history(throws=100),
    {"iterations": 100, "window": 3},
)
