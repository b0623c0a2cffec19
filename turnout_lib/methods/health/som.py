"""A health index: how far an operation lies from a map of healthy ones."""

from typing import Any, Self

import numpy as np
from minisom import MiniSom
from scipy.spatial.distance import cdist
from sklearn.base import TransformerMixin
from sklearn.preprocessing import MinMaxScaler

from turnout_lib.curves.statistics import stage_statistics
from turnout_lib.methods.base import CurveEstimator, generator


class SOMHealthIndex(TransformerMixin, CurveEstimator):
    """The distance from a curve's 24 stage features to the best matching unit of a self-organising map.

    Fit it on operations that are taken to be healthy.

    Parameters
    ----------
    side : int
        The map has ``side`` by ``side`` units.
    iterations : int
        Each presents one training operation.
    sigma, learning_rate : float
        The starting neighbourhood radius and step.
    random_state : int, RandomState or None

    Attributes
    ----------
    weights_ : ndarray of shape (side, side, features)
    u_matrix_, hits_ : ndarray of shape (side, side)
        Each unit's distance to its neighbours, and how many training operations it matches.
    threshold_ : float
        The largest index in training.
    """

    def __init__(
        self,
        side: int = 6,
        iterations: int = 1000,
        sigma: float = 1.5,
        learning_rate: float = 0.5,
        random_state: Any = None,
    ) -> None:
        self.side = side
        self.iterations = iterations
        self.sigma = sigma
        self.learning_rate = learning_rate
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, scale_with: Any = None) -> Self:
        """Train the map. ``scale_with`` adds other curves to the min-max scaling, as the paper does with its test set."""
        features = self._features(X, reset=True)
        self.scaler_ = MinMaxScaler().fit(
            features if scale_with is None else np.vstack([features, self._features(scale_with)])
        )
        scaled, seed = self.scaler_.transform(features), int(generator(self.random_state).integers(2**31))
        som = MiniSom(self.side, self.side, scaled.shape[1], self.sigma, self.learning_rate, random_seed=seed)
        som.random_weights_init(scaled)
        # MiniSom would present only the first rows of a set larger than the number of iterations.
        som.train(np.random.default_rng(seed).permutation(scaled), self.iterations, random_order=True)
        self.weights_, self.u_matrix_ = som.get_weights(), som.distance_map(scaling="mean")
        distances = self._distances(scaled)
        self.hits_ = np.bincount(distances.argmin(axis=1), minlength=self.side**2).reshape(self.side, self.side)
        self.threshold_ = float(distances.min(axis=1).max())
        return self

    def health_index(self, X: Any) -> np.ndarray:
        """Each operation's index, of shape (curves,). Larger is less like the healthy ones."""
        features = self._features(X)
        return self._distances(self.scaler_.transform(features)).min(axis=1)

    def transform(self, X: Any) -> np.ndarray:
        """The index as a column, of shape (curves, 1)."""
        return self.health_index(X)[:, None]

    def predict(self, X: Any) -> np.ndarray:
        """Whether each operation's index exceeds ``threshold_``."""
        return self.health_index(X) > self.threshold_

    def _features(self, X: Any, reset: bool = False) -> np.ndarray:
        features = stage_statistics(self._curves(X, reset), 3, 8)
        return features.reshape(len(features), -1)

    def _distances(self, scaled: np.ndarray) -> np.ndarray:
        return cdist(scaled, self.weights_.reshape(self.side**2, -1))
