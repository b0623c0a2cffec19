"""Transformers from curves to tables."""

from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin

from turnout_lib.curves.statistics import STAGES, STATISTICS, stage_statistics
from turnout_lib.methods.base import CurveEstimator
from turnout_lib.methods.storing import storable


@storable("curve window")
class CurveWindow(TransformerMixin, CurveEstimator):
    """Raw samples as a table, padded or squeezed to ``length`` samples a channel (by default, the longest in training)."""

    def __init__(self, length: int | None = None) -> None:
        self.length = length

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the channels and the window."""
        self._table(X, self.length, reset=True)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """An array of shape (curves, channels x samples)."""
        return self._table(X)


@storable("stage features")
class StageFeatures(TransformerMixin, CurveEstimator):
    """Statistics of each stage of each channel.

    Parameters
    ----------
    stages : {3, 4}
        Unlocking, throwing and locking; with 4, indication too.
    statistics : int
        8 gives the SOM paper's 24 features; 10, with 4 stages, gives the DBN paper's rival its 40.
    """

    def __init__(self, stages: int = 3, statistics: int = 8) -> None:
        self.stages = stages
        self.statistics = statistics

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the channels."""
        if self.stages not in (3, 4):
            raise ValueError("stages must be 3 or 4.")
        self._curves(X, reset=True)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """An array of shape (curves, channels x stages x statistics)."""
        features = stage_statistics(self._curves(X), self.stages, self.statistics)
        return features.reshape(len(features), -1)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Names such as ``power throwing RMS``."""
        columns = product(self.channels_, STAGES[: self.stages], STATISTICS[: self.statistics])
        return np.array([f"{channel} {stage} {statistic}" for channel, stage, statistic in columns], dtype=object)
