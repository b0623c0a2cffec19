"""A lightly regularised linear discriminant on the samples, for faults far smaller than the differences between machines."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import solve
from scipy.special import softmax

from turnout_lib.methods.curve_classifier.linear import group_means
from turnout_lib.methods.storing import storable

#: This share of the mean variance is added to every sample's. From 0.001 to 0.01 did about equally well on validation folds.
SHRINKAGE = 0.002
#: The outputs are scaled down until a typical class's mean curve leads the nearest other class by at most these log-odds.
#: With few curves, the classes always seem further apart than they are.
SUREST = 4
#: A curve's squared Mahalanobis distance from its class averages about the number of classes. Beyond this many times that,
#: plus the typical lead, its probabilities are evened out.
REACH = 3
_NEGLIGIBLE = 1e-8
_TINY = 1e-10


@storable("discriminant 1")
@dataclass
class Discriminant:
    """Fisher's discriminant: it looks where classes differ and curves of one class don't, however faint that is."""

    slopes: np.ndarray
    intercepts: np.ndarray
    #: The outputs of each class's mean curve; the matrix that turns a difference of outputs into squared standard
    #: deviations; and how many of those a curve may lie from its class before the discriminant is guessing.
    class_outputs: np.ndarray
    metric: np.ndarray
    reach: float

    @classmethod
    def learn(cls, windows: np.ndarray, codes: np.ndarray) -> Self:
        """Fit on ``windows`` of shape (curves, channels, samples), with all classes equally likely."""
        X = windows.reshape(len(windows), -1)
        centre = X.mean(axis=0)
        means = group_means(X - centre, codes)
        covariance = _covariance((X - centre - means[codes]).reshape(windows.shape), len(X) - len(means))
        slopes = solve(covariance, means.T, assume_a="pos", check_finite=False)
        products = means @ slopes
        own = np.diag(products)
        leads = (own[:, None] + own) / 2 - products
        np.fill_diagonal(leads, np.inf)
        lead = float(np.median(leads.min(axis=1)))
        scale = SUREST / max(lead, SUREST)
        metric = np.linalg.pinv(products, _NEGLIGIBLE, hermitian=True) / scale**2
        intercepts = -scale * (centre @ slopes + own / 2)
        return cls(scale * slopes, intercepts, scale * (products - own / 2), metric, lead + REACH * len(means))

    def predict_proba(self, windows: np.ndarray) -> np.ndarray:
        """Of shape (curves, classes). They even out far from every class, where the model is extrapolating."""
        outputs = windows.reshape(len(windows), -1) @ self.slopes + self.intercepts
        misses = outputs - self.class_outputs[outputs.argmax(axis=1)]
        squared_distances = (misses @ self.metric * misses).sum(axis=1, keepdims=True)
        return softmax(outputs / np.maximum(squared_distances / self.reach, 1), axis=1)


def _covariance(residuals: np.ndarray, freedom: int) -> np.ndarray:
    """The covariance within classes, plus white noise: the fewer the curves, the more directions they leave unexplored."""
    rows = residuals.reshape(len(residuals), -1)
    size = rows.shape[1]
    if not freedom:
        return np.eye(size)
    covariance = rows.T @ rows / freedom
    # Second differences of white noise have 6 times its variance.
    noise = np.median(np.square(np.diff(residuals, 2)).sum(axis=0)) / freedom / 6
    added = noise * (1 + size / freedom) + SHRINKAGE * np.trace(covariance) / size + _TINY
    return covariance + added * np.eye(size)
