"""What a different sensor or monitor does to test curves. Sizes are shares of the curves' median level."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from turnout_lib.curves.container import Curves, stretch

#: Takes a (channels, samples) curve and the median level of all curves.
Change = Callable[[np.ndarray, float, Generator], np.ndarray]
JITTER = "random gain and offset, 2%"
NEW_STATION = "new station"
HALF_RATE = "half the sampling rate"
_LATE_SAMPLES = 5


def _noise(curve: np.ndarray, size: float, rng: Generator) -> np.ndarray:
    return curve + size * rng.normal(size=curve.shape) * (curve != 0)


def _jitter(curve: np.ndarray, level: float, rng: Generator) -> np.ndarray:
    gain = rng.normal(1, 0.02)
    offset = level * rng.normal(0, 0.02)
    return curve * gain + offset


def _late_start(curve: np.ndarray, level: float, rng: Generator) -> np.ndarray:
    """A record that begins at rest grows longer. Any other is a fixed window, and loses its last samples."""
    delayed = np.pad(curve, ((0, 0), (_LATE_SAMPLES, 0)), "edge")
    begins_at_rest = not curve[:, 0].any()
    return delayed if begins_at_rest else delayed[:, :-_LATE_SAMPLES]


def _new_station(curve: np.ndarray, level: float, rng: Generator) -> np.ndarray:
    """Its machines run 8% higher and take 6% longer, and its sensors are noisier."""
    slower = stretch(curve, round(1.06 * curve.shape[1]))
    return _noise(1.08 * slower, 0.004 * level, rng)


CHANGES: dict[str, Change] = {
    JITTER: _jitter,
    "noise, 3%": lambda curve, level, rng: _noise(curve, 0.03 * level, rng),
    "gain, +10%": lambda curve, level, rng: 1.1 * curve,
    f"starts {_LATE_SAMPLES} samples late": _late_start,
    NEW_STATION: _new_station,
}


def perturb(curves: Curves, change: str, seed: int = 0) -> Curves:
    """``curves`` after one of ``CHANGES``, or at ``HALF_RATE``."""
    if change == HALF_RATE:
        every_other_sample = [curve[:, ::2] for curve in curves]
        return replace(curves, values=every_other_sample, meta=curves.meta.assign(interval_s=2 * curves.intervals))
    rng = np.random.default_rng(seed)
    samples, _ = curves.flat()
    level = float(np.median(np.abs(samples)))
    return replace(curves, values=[CHANGES[change](curve, level, rng) for curve in curves])
