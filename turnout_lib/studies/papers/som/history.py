"""One turnout's throws as the SOM-LSTM paper splits them, and its health index under either protocol."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.evaluation.outcome import PUBLISHED
from turnout_lib.methods.health.som import SOMHealthIndex

#: Both of the paper's splits train on the first 70%: of the history for the map, and of the rest for the forecaster.
TRAINING_SHARE = 0.7
#: Successive errors are alike, so intervals resample blocks of this many operations: a day's throws.
BLOCK = 6
#: Without labels, an anomaly lies this many interquartile ranges above the upper quartile: Tukey's outer fence.
OUTER_FENCE = 3


def training_size(count: int) -> int:
    """How many of ``count`` successive values train."""
    return round(TRAINING_SHARE * count)


def throws_needed(window: int) -> int:
    """The shortest history whose test period, split again, leaves three windows for the forecaster to train on."""
    return int(np.ceil(3 * window / (TRAINING_SHARE * (1 - TRAINING_SHARE))))


def is_faulty(curves: Curves) -> np.ndarray:
    """Whether each throw is labelled as a fault."""
    return ~np.isin(curves.labels, [NORMAL, ""])


def histories(data: Curves) -> Iterator[Curves]:
    """Each turnout's throws, in their order, with blocks of successive ones as their units."""
    for turnout, rows in data.meta.groupby("turnout", sort=False).indices.items():
        history = data[rows]
        history.meta["unit"] = [f"{turnout} {throw // BLOCK}" for throw in range(len(history))]
        yield history


def published_threshold(index: np.ndarray, test: Curves) -> float:
    """The paper's threshold: the highest ``index`` of the ``test`` period, once its anomalies are taken out."""
    faulty = is_faulty(test)
    if (test.labels != "").any() and not faulty.all():
        return float(index[~faulty].max())
    lower, upper = np.quantile(index, [0.25, 0.75])
    return float(index[index <= upper + OUTER_FENCE * (upper - lower)].max())


@dataclass(frozen=True)
class Assessment:
    """The health index of every throw of a history, the threshold, and where the test period begins."""

    index: np.ndarray
    threshold: float
    cut: int


def assess(history: Curves, setting: str, seed: int, **som_settings: Any) -> Assessment:
    """Train a map on the healthy throws of the training period. As published, scaling and threshold see the test period."""
    cut = training_size(len(history))
    train = history[:cut]
    test = history[cut:]
    leaky = setting == PUBLISHED
    som = SOMHealthIndex(random_state=seed, **som_settings)
    index = som.fit(train[~is_faulty(train)], scale_with=test if leaky else None).health_index(history)
    return Assessment(index, published_threshold(index[cut:], test) if leaky else som.threshold_, cut)
