"""Plain methods that the literature on point machines uses, where scikit-learn has no class for them. They read tables."""

from typing import Any, Self

import numpy as np
from scipy.linalg import solve
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.utils.validation import check_is_fitted, validate_data

from turnout_lib.methods.base import LargestOutputMixin, encode_labels
from turnout_lib.methods.curve_classifier.linear import group_means

#: The floor of the scores, in log-odds below the best class. A class that a regime never held gets it.
_UNSEEN = 1e3
#: Keeps a variance above zero.
_TINY = 1e-6


class RegimeDiscriminant(LargestOutputMixin, ClassifierMixin, BaseEstimator):
    """k-means into operating regimes, and then a shrinkage linear discriminant in each, with all classes equally likely.

    scikit-learn's ``LinearDiscriminantAnalysis`` refuses a set with one example of each class, which a regime may be.

    Parameters
    ----------
    regimes : int
        With 1, this is plain shrinkage discriminant analysis. Small sets get fewer: at most one for each example of the
        median class.
    shrinkage : float, optional
        The share of the covariance that is replaced by its diagonal. By default, Ledoit and Wolf's estimate.
    random_state : int, RandomState or None
    """

    def __init__(self, regimes: int = 6, shrinkage: float | None = None, random_state: Any = None) -> None:
        self.regimes = regimes
        self.shrinkage = shrinkage
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Find the regimes, and a discriminant for each."""
        X = validate_data(self, X, dtype=float)
        codes = encode_labels(self, X, y)
        count = min(self.regimes, int(np.median(np.bincount(codes))))
        self.clusters_ = KMeans(count, n_init=3, random_state=self.random_state).fit(X)
        self.slopes_ = np.zeros((count, X.shape[1], len(self.classes_)))
        self.intercepts_ = np.full((count, len(self.classes_)), -np.inf)
        for regime in np.unique(self.clusters_.labels_):
            rows = self.clusters_.labels_ == regime
            seen, own_codes, counts = np.unique(codes[rows], return_inverse=True, return_counts=True)
            self.slopes_[regime][:, seen], self.intercepts_[regime, seen] = self._discriminant(X[rows], own_codes)
            # A class that seldom strays into this regime is unlikely in it.
            self.intercepts_[regime, seen] += np.log(counts / np.bincount(codes)[seen])
        return self

    def _discriminant(self, X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        means = group_means(X, codes)
        residuals = X - means[codes]
        variances = residuals.var(axis=0)
        spread = np.sqrt(variances + _TINY * (variances.mean() or 1))
        residuals /= spread
        shrinkage = self.shrinkage
        if shrinkage is None:
            shrinkage = ledoit_wolf_shrinkage(residuals, assume_centered=True) if variances.any() else 1
        shrinkage = max(shrinkage, _TINY)
        covariance = (1 - shrinkage) * residuals.T @ residuals / len(X) + shrinkage * np.eye(X.shape[1])
        centre = X.mean(axis=0)
        slopes = solve(covariance, ((means - centre) / spread).T, assume_a="pos") / spread[:, None]
        return slopes, -((means + centre) / 2 * slopes.T).sum(axis=1)

    def _outputs(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=float, reset=False)
        scores = (X @ self.slopes_ + self.intercepts_[:, None])[self.clusters_.predict(X), np.arange(len(X))]
        return np.maximum(scores - scores.max(axis=1, keepdims=True), -_UNSEEN)


class GreyRelationalClassifier(LargestOutputMixin, ClassifierMixin, BaseEstimator):
    """Grey relational matching (灰关联分析): the class whose mean features are most closely related to the row's.

    A feature with a gap d has the coefficient (least + ρ most) / (d + ρ most), where the least and the most gap are taken
    over all classes and features. A class's grade is the mean of its coefficients.

    Parameters
    ----------
    kept : float
        The share of the features that is kept, by Fisher's ratio of the variance between classes to that within them.
    resolution : float
        The distinguishing coefficient ρ.
    """

    def __init__(self, kept: float = 0.4, resolution: float = 0.5) -> None:
        self.kept = kept
        self.resolution = resolution

    def fit(self, X: Any, y: Any) -> Self:
        """Choose the features, and keep each class's mean as its reference."""
        X = validate_data(self, X, dtype=float)
        codes = encode_labels(self, X, y)
        means = group_means(X, codes)
        ratios = means.var(axis=0) / ((X - means[codes]).var(axis=0) + _TINY)
        self.features_ = np.argsort(-ratios, kind="stable")[: int(np.ceil(self.kept * X.shape[1]))]
        self.references_ = means[:, self.features_]
        return self

    def _outputs(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=float, reset=False)
        gaps = np.abs(X[:, None, self.features_] - self.references_)
        leeway = self.resolution * gaps.max(axis=(1, 2), keepdims=True) + _TINY
        return ((gaps.min(axis=(1, 2), keepdims=True) + leeway) / (gaps + leeway)).mean(axis=2)
