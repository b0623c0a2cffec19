"""A health index: how far an operation lies from a map of healthy ones."""

from typing import Any, Self

import numpy as np
import pandas as pd
from minisom import MiniSom
from scipy.spatial.distance import cdist
from sklearn.base import TransformerMixin
from sklearn.preprocessing import MinMaxScaler

from turnout_lib.curves.statistics import stage_statistics
from turnout_lib.methods.base import CurveEstimator, generator

#: The paper's eight statistics are the first eight of ``curves.statistics.STATISTICS``.
N_STATISTICS = 8
#: The throws whose median is a turnout's recent level: over twice as many as an incident lasts, so one can't move it.
RECENT_THROWS = 20


def rise_over_recent(index: Any, window: int = RECENT_THROWS) -> np.ndarray:
    """One turnout's index, in order of time, less the median of the ``window`` values before it; NaN at the start."""
    index = pd.Series(index, dtype=float)
    return (index - index.rolling(window).median().shift()).to_numpy()


class SOMHealthIndex(TransformerMixin, CurveEstimator):
    """The distance from a curve's 24 stage features to the best matching unit of a self-organising map.

    Fit it on operations that are taken to be healthy. This is the health index of Wu and Wen.

    Parameters
    ----------
    side : int, default=6
        The map has ``side`` by ``side`` units. With 1, the index is the distance to a single prototype.
    iterations : int, default=1000
        Training steps. Each presents one operation.
    sigma : float, default=1.5
        The starting radius of the Gaussian neighbourhood, in units of the grid.
    learning_rate : float, default=0.5
        The starting step.
    random_state : int, RandomState or None, default=None
        Seeds the first prototypes and the order of the operations.
    stages : {3, 1}, default=3
        Take the eight statistics of unlocking, throwing and locking, or of the whole curve.

    Attributes
    ----------
    weights_ : ndarray of shape (side, side, features)
        Each unit's prototype, on the min-max scale.
    u_matrix_ : ndarray of shape (side, side)
        Each unit's mean distance to its neighbours on the grid, where the largest is 1.
    hits_ : ndarray of shape (side, side)
        How many training operations each unit matches.
    threshold_ : float
        The largest index in training.

    Examples
    --------
    >>> from turnout_lib import SOMHealthIndex
    >>> from turnout_lib.simulate.history import simulate_history
    >>> history = simulate_history(throws=200, seed=3)
    >>> model = SOMHealthIndex(random_state=0).fit(history[:140])
    >>> bool(model.predict(history[history.labels != "normal"]).any())
    True
    """

    def __init__(
        self,
        side: int = 6,
        iterations: int = 1000,
        sigma: float = 1.5,
        learning_rate: float = 0.5,
        random_state: Any = None,
        stages: int = 3,
    ) -> None:
        self.side = side
        self.iterations = iterations
        self.sigma = sigma
        self.learning_rate = learning_rate
        self.random_state = random_state
        self.stages = stages

    def fit(self, X: Any, y: Any = None, scale_with: Any = None) -> Self:
        """Train the map, and set the threshold.

        Parameters
        ----------
        X : Curves, list of arrays, or array of shape (curves, samples) or (curves, channels, samples)
            Healthy operations.
        y : None
            Ignored.
        scale_with : Curves, list of arrays, or array, optional
            Further operations for the min-max scaling to see. The paper scales its test period with the rest.

        Returns
        -------
        self
            The fitted model.
        """
        if self.stages not in (1, 3):
            raise ValueError("stages must be 3 or 1.")
        features = self._features(X, reset=True)
        seen = features if scale_with is None else np.vstack([features, self._features(scale_with)])
        self.scaler_ = MinMaxScaler().fit(seen)
        scaled = self.scaler_.transform(features)
        seed = int(generator(self.random_state).integers(2**31))
        sigma = min(self.sigma, self.side)  # MiniSom warns of a radius beyond its grid
        som = MiniSom(self.side, self.side, scaled.shape[1], sigma, self.learning_rate, random_seed=seed)
        som.random_weights_init(scaled)
        # MiniSom would present only the first rows of a set larger than the number of iterations.
        som.train(np.random.default_rng(seed).permutation(scaled), self.iterations, random_order=True)
        self.weights_ = som.get_weights()
        self.u_matrix_ = som.distance_map(scaling="mean") if self.side > 1 else np.zeros((1, 1))
        distances = self._distances(scaled)
        self.hits_ = np.bincount(distances.argmin(axis=1), minlength=self.side**2).reshape(self.side, self.side)
        self.threshold_ = float(distances.min(axis=1).max())
        return self

    def health_index(self, X: Any) -> np.ndarray:
        """Measure how far each operation lies from the map.

        Parameters
        ----------
        X : Curves, list of arrays, or array
            Operations in any form that ``fit`` takes, with the same channels.

        Returns
        -------
        ndarray of shape (curves,)
            The index. Larger is less like the healthy operations.
        """
        features = self._features(X)
        return self._distances(self.scaler_.transform(features)).min(axis=1)

    def transform(self, X: Any) -> np.ndarray:
        """Give the index as a column, for pipelines.

        Parameters
        ----------
        X : Curves, list of arrays, or array
            Operations in any form that ``fit`` takes, with the same channels.

        Returns
        -------
        ndarray of shape (curves, 1)
            The index.
        """
        return self.health_index(X)[:, None]

    def predict(self, X: Any) -> np.ndarray:
        """Flag the operations whose index exceeds ``threshold_``.

        Parameters
        ----------
        X : Curves, list of arrays, or array
            Operations in any form that ``fit`` takes, with the same channels.

        Returns
        -------
        ndarray of bool, of shape (curves,)
            True for an operation that is flagged.
        """
        return self.health_index(X) > self.threshold_

    def _features(self, X: Any, reset: bool = False) -> np.ndarray:
        features = stage_statistics(self._curves(X, reset), self.stages, N_STATISTICS)
        return features.reshape(len(features), -1)

    def _distances(self, scaled: np.ndarray) -> np.ndarray:
        return cdist(scaled, self.weights_.reshape(self.side**2, -1))
