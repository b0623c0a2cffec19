"""One turnout's throws as the SOM-LSTM paper splits them, and its health index under either protocol."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.evaluation.crossvalidation import FEWEST_UNITS
from turnout_lib.evaluation.outcome import ASSUMED, LEAK_FREE
from turnout_lib.evaluation.splits import Units, machines, with_units
from turnout_lib.methods.health.som import SOMHealthIndex

#: Both of the paper's splits train on the first 70%: of the history for the map, and of the rest for the forecaster.
TRAINING_SHARE = 0.7
#: The fewest healthy throws that a map is trained on, or that a false alarm rate is measured on.
MIN_THROWS = 10
#: Successive errors are alike, so with few turnouts, intervals resample blocks of this many operations: a day's throws.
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


def why_unfit(history: Curves, window: int) -> str:
    """Why the paper's experiment can't be run on one turnout's throws; empty if it can."""
    sound = ~is_faulty(history)
    cut = training_size(len(history))
    if not history.meta["turnout"].iloc[0]:
        return "no name for its turnout"
    if len(history) < throws_needed(window):
        return f"fewer than {throws_needed(window)} throws"
    if min(sound[:cut].sum(), sound[cut:].sum()) < MIN_THROWS:
        return f"fewer than {MIN_THROWS} throws without a fault in the first 70% of the history, or in the rest"
    return ""


def histories(data: Curves) -> Iterator[Curves]:
    """Each turnout's throws in order of time, or of the file if some have no time, with their units."""
    groups = machines(data)
    for turnout, rows in data.meta.groupby("turnout", sort=False).indices.items():
        times = data.meta["time"].iloc[rows]
        history = data[rows[np.argsort(times.to_numpy(), kind="stable")] if times.notna().all() else rows]
        blocks = np.array([f"{turnout} {throw // BLOCK}" for throw in range(len(history))])
        by_turnout = Units(groups.of_rows[rows], groups.kind)
        yield with_units(
            history, by_turnout if groups.number >= FEWEST_UNITS else Units(blocks, f"block of {BLOCK} throws")
        )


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
    """Train a map on the healthy throws of the training period.

    As published, the threshold comes from the test period. With the assumed leaks, the scaling sees that period too.
    """
    cut = training_size(len(history))
    train = history[:cut]
    test = history[cut:]
    som = SOMHealthIndex(random_state=seed, **som_settings)
    index = som.fit(train[~is_faulty(train)], scale_with=test if setting == ASSUMED else None).health_index(history)
    return Assessment(index, som.threshold_ if setting == LEAK_FREE else published_threshold(index[cut:], test), cut)
