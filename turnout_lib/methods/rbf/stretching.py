"""One way to give every curve the paper's 100 samples."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin

from turnout_lib.curves.container import Curves, stretch
from turnout_lib.methods.base import CurveEstimator
from turnout_lib.methods.storing import storable


def stretched(curves: Curves, length: int = 100) -> Curves:
    """Each curve redrawn with ``length`` samples, however long it lasted. Its stages then line up, and its duration is lost.

    Nothing is learnt from the data, so this can come before a split.
    """
    values = [stretch(curve, length) for curve in curves]
    return replace(curves, values=values, meta=curves.meta.assign(interval_s=np.median(curves.intervals)))


@storable("stretched curves")
class Stretched(TransformerMixin, CurveEstimator):
    """``stretched``, as the first step of a pipeline."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the channels."""
        self._curves(X, reset=True)
        return self

    def transform(self, X: Any) -> Curves:
        """Curves of 100 samples."""
        return stretched(self._curves(X))
