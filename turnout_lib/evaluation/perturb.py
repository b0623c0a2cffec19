"""What a different sensor or monitor does to test curves. Sizes are shares of the curves' median level."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from turnout_lib.curves.container import Curves, stretch

Change = Callable[[np.ndarray, float, Generator], np.ndarray]
JITTER, NEW_STATION = "random gain and offset, 2%", "new station"


def _noise(curve: np.ndarray, size: float, rng: Generator) -> np.ndarray:
    return curve + size * rng.normal(size=curve.shape) * (curve != 0)


CHANGES: dict[str, Change] = {
    JITTER: lambda curve, level, rng: curve * rng.normal(1, 0.02) + level * rng.normal(0, 0.02),
    "noise, 3%": lambda curve, level, rng: _noise(curve, 0.03 * level, rng),
    "gain, +10%": lambda curve, level, rng: 1.1 * curve,
    "starts 5 samples late": lambda curve, level, rng: np.pad(curve, ((0, 0), (5, 0)), "edge")[
        :, : curve.shape[1] + 5 * (not curve[:, 0].any())
    ],
    # Its machines run 8% higher and take 6% longer, and its sensors are noisier.
    NEW_STATION: lambda curve, level, rng: _noise(
        1.08 * stretch(curve, round(1.06 * curve.shape[1])), 0.004 * level, rng
    ),
}
HALF_RATE = "half the sampling rate"


def perturb(curves: Curves, change: str, seed: int = 0) -> Curves:
    """``curves`` after one of ``CHANGES``, or at ``HALF_RATE``."""
    if change == HALF_RATE:
        return replace(
            curves, values=[curve[:, ::2] for curve in curves], meta=curves.meta.assign(interval_s=2 * curves.intervals)
        )
    rng, level = np.random.default_rng(seed), float(np.median(np.abs(curves.flat()[0])))
    return replace(curves, values=[CHANGES[change](curve, level, rng) for curve in curves])
