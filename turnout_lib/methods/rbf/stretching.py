"""One way to give every curve the paper's 100 samples."""

from dataclasses import replace

import numpy as np

from turnout_lib.curves.container import Curves, stretch


def stretched(curves: Curves, length: int = 100) -> Curves:
    """Each curve redrawn with ``length`` samples, however long it lasted. Its stages then line up, and its duration is lost.

    Nothing is learnt from the data, so this can come before a split.
    """
    values = [stretch(curve, length) for curve in curves]
    return replace(curves, values=values, meta=curves.meta.assign(interval_s=np.median(curves.intervals)))
