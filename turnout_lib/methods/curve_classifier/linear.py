"""Class means, nearest points and ridge regression, which the experts share."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from turnout_lib.methods.storing import storable

#: Ridge outputs aim at 0 and 1. Multiplied by this, their softmax is about as sure as a forest's vote.
SHARPNESS = 10


def group_means(X: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The mean of the rows of ``X`` that have each code, from 0 to the largest."""
    members = np.eye(codes.max() + 1, dtype=X.dtype)[codes].T
    return members @ X / members.sum(axis=1, keepdims=True)


def nearest(X: np.ndarray, points: np.ndarray) -> np.ndarray:
    """For each row of ``X``, the number of the nearest row of ``points``."""
    return (np.square(points).sum(axis=1) - 2 * X @ points.T).argmin(axis=1)


@storable("linear model 2")
@dataclass
class LinearModel:
    """Ridge regression on 1 for the right class and 0 for the others, with classes weighted equally."""

    slopes: np.ndarray
    intercepts: np.ndarray

    @classmethod
    def learn(cls, X: np.ndarray, codes: np.ndarray, penalty: float) -> Self:
        """Minimise the squared error, summed over rows whose weights average 1, plus ``penalty`` times the squared slopes."""
        from sklearn.linear_model import Ridge  # slow to import, and a loaded model never needs it

        weights = 1 / np.bincount(codes)[codes]
        targets = np.eye(codes.max() + 1)[codes]
        ridge = Ridge(penalty, solver="cholesky").fit(X, targets, sample_weight=weights / weights.mean())
        return cls(ridge.coef_, ridge.intercept_)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The softmax of the outputs, of shape (rows, classes)."""
        return softmax(SHARPNESS * (X @ self.slopes.T.astype(float) + self.intercepts), axis=1)
