"""Radial basis function networks."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.utils.validation import check_is_fitted, validate_data

from turnout_lib.methods.base import LargestOutputMixin, encode_labels
from turnout_lib.methods.storing import storable

#: Added to the diagonal of the normal equations, so that two units with one centre leave them solvable.
RIDGE = 1e-6


def activations(X: np.ndarray, centres: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """Each Gaussian unit's response to each row, of shape (units, rows)."""
    distances = np.square(centres).sum(axis=1)[:, None] - 2 * centres @ X.T + np.square(X).sum(axis=1)
    return np.exp(distances / (-2 * np.square(widths))[:, None])


def with_bias(hidden: np.ndarray) -> np.ndarray:
    """Add a unit that is always 1."""
    return np.vstack([hidden, np.ones(hidden.shape[1])])


def output_weights(gram: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """Least-squares weights from the normal equations, for one network or a batch."""
    return np.linalg.solve(gram + RIDGE * np.eye(gram.shape[-1]), moments)


def fit_outputs(X: np.ndarray, targets: np.ndarray, centres: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """The output weights of one network, of shape (units + 1, classes)."""
    hidden = with_bias(activations(X, centres, widths))
    return output_weights(hidden @ hidden.T, hidden @ targets)


def outputs(X: np.ndarray, centres: np.ndarray, widths: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """One network's output for each class, of shape (rows, classes)."""
    return with_bias(activations(X, centres, widths)).T @ weights


@storable("RBF network", "centres_", "widths_", "weights_")
class RBFClassifier(LargestOutputMixin, ClassifierMixin, BaseEstimator):
    """The plain RBF network: ``units`` centres by k-means, one shared width, and output weights by least squares.

    The width is ``spread`` times the root-mean-square distance between a training row and a centre.
    """

    def __init__(self, units: int = 52, spread: float = 1.0, random_state: Any = None) -> None:
        self.units = units
        self.spread = spread
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Place the centres and solve for the weights."""
        X = validate_data(self, X, dtype=float)
        codes = encode_labels(self, X, y)
        units = min(self.units, len(np.unique(X, axis=0)))
        clusters = KMeans(units, n_init=1, random_state=self.random_state).fit(X)
        self.centres_ = clusters.cluster_centers_
        self.widths_ = np.full(units, self.spread * np.sqrt(np.square(clusters.transform(X)).mean()) or 1.0)
        self.weights_ = fit_outputs(X, np.eye(len(self.classes_))[codes], self.centres_, self.widths_)
        return self

    def _outputs(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=float)
        return outputs(X, self.centres_, self.widths_, self.weights_)
