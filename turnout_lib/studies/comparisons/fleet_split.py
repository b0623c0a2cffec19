"""The split of a simulated fleet that the recorded comparisons share."""

import numpy as np

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.evaluation.splits import TEST_SHARE, split

#: Thousands of normal curves would swamp the methods that weigh all curves alike, so all train on at most this many.
MOST_NORMAL = 300


def common_split(curves: Curves, seed: int) -> tuple[Curves, Curves]:
    """30% of the machines for testing, with any reserve machines, and the rest for training. Unknown faults are left out."""
    if "held_out" in curves.meta:
        curves = curves[~curves.meta["held_out"].to_numpy()]
    train, test = split(curves, TEST_SHARE, seed)
    return _fewer_normal(train, seed), _fewer_normal(test, seed)


def _fewer_normal(curves: Curves, seed: int) -> Curves:
    normal = np.random.default_rng(seed).permutation(np.flatnonzero(curves.labels == NORMAL))
    return curves[np.setdiff1d(np.arange(len(curves)), normal[MOST_NORMAL:])]
