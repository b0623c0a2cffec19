"""The standard deviations of the measures, and how far a throw lies outside a healthy range."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from turnout_lib.curves.container import INTERVAL_S
from turnout_lib.station.detect.columns import (
    COLUMN,
    DRIVE,
    FLOOR,
    NAMES,
    PROFILE,
    RISES_ONLY,
    RUN,
    SIGNALS,
    STEP,
    STEP_TIME,
    of_kind,
)
from turnout_lib.threads import in_threads

#: The median and the 90th percentile of a Gaussian's distance from its centre, in standard deviations.
MEDIAN_DISTANCE, FLANK_DISTANCE = 0.674, 1.645
#: A distance of this many standard deviations is an outlier, and says nothing about the spread.
OUTLIER = 6
#: A change of one sensor step, or of one sample, may count as at most this many standard deviations.
ONE_STEP = 2.2
#: Ripple of under this many sensor steps is only the last digit's flicker.
FLICKER = 2.2
#: A spread so wide that its measure never departs.
_NEVER_DEPARTS = 10
#: In power alone the motor's stop is uncertain by a few samples, which adds this spread to the last two parts of the run
#: and to the step's time.
EDGE_IN_POWER = (0.012, 0.025, 0.045)
#: The relay that ends the indication step releases within about a second.
LONGEST_STEP_S = 1.5
#: The measures of so many throws fit in the processor's cache.
_BLOCK = 2000
_FALL_COUNTS = (~RISES_ONLY).astype(np.float32)


def in_blocks(work: Callable[[slice], np.ndarray], throws: int) -> np.ndarray:
    """What ``work`` gives for all throws, a block of them at a time. A whole year's intermediate arrays would be huge."""
    return np.concatenate(in_threads(work, (slice(at, at + _BLOCK) for at in range(0, throws, _BLOCK))))


def robust_spread(differences: pd.DataFrame) -> np.ndarray:
    """Each measure's standard deviation about 0: the larger of those that its median and its 90th percentile imply."""
    distances = differences.abs()
    middle = distances.median() / MEDIAN_DISTANCE
    flanks = distances.where(distances <= OUTLIER * np.hypot(middle, FLOOR)).quantile(0.9) / FLANK_DISTANCE
    return np.fmax(middle, flanks).to_numpy(dtype=np.float32)


def least_spreads(throws: pd.DataFrame) -> np.ndarray:
    """For each throw and measure, the smallest spread that its sensor and its sampling allow."""
    steps = np.zeros((len(throws), len(NAMES)), dtype=np.float32)
    for signal in SIGNALS:
        resolution = throws[f"{signal} resolution"]
        of_level = (resolution / np.exp(throws[f"{signal} level"])).to_numpy()
        steps[:, of_kind("level", "profile", "dip", "spike", signal=signal)] = of_level[:, None]
        textures = of_kind("ripple", "waves", signal=signal)
        flicker = np.exp(throws[[NAMES[column] for column in textures]].to_numpy()) < FLICKER * of_level[:, None]
        steps[:, textures] = flicker * _NEVER_DEPARTS
        steps[:, COLUMN[f"{signal} step"]] = resolution / np.exp(throws[f"{signal} step"])
    steps[:, of_kind("imbalance", "phase gap")] = steps[:, [COLUMN["drive level"]]]
    steps[:, of_kind("step dip", "step gap")] = steps[:, [COLUMN["drive step"]]]
    steps[np.ix_(throws["interval_s"] > 1.5 * INTERVAL_S, of_kind("peak"))] = _NEVER_DEPARTS  # it falls between samples
    steps[:, RUN] = throws["interval_s"] / np.exp(throws["run"])
    steps[:, STEP_TIME] = throws["interval_s"]
    steps[np.ix_(throws["kind"] == "power", [*PROFILE[DRIVE][-2:], STEP_TIME])] += np.array(EDGE_IN_POWER) * ONE_STEP
    steps /= ONE_STEP
    return np.fmax(FLOOR, steps, out=steps)


def excess(values: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """How far each value lies outside its range, with its sign; 0 for whatever can't be compared, or is harmless."""
    zero = np.zeros_like(values)  # NumPy compares with an array four times as fast as with a number
    outside = np.fmax(values - high, zero) + np.fmin(values - low, zero) * _FALL_COUNTS
    # A reference without a step has none to compare. A new recorder may begin to show one, which departs only if it never ends.
    stepless = np.flatnonzero(~(high[:, STEP_TIME] > 0))
    too_long = np.fmax(outside[stepless, STEP_TIME] - LONGEST_STEP_S, 0)
    outside[np.ix_(stepless, STEP)] = 0
    outside[stepless, STEP_TIME] = too_long
    return outside
