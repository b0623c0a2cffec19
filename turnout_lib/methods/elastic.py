"""Rivals that compare curves by an elastic distance, which lets time stretch. They need the ``peers`` extra."""

from importlib import import_module
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.svm import OneClassSVM

from turnout_lib.curves.container import stretch
from turnout_lib.methods.base import CurveEstimator, encode_labels, generator
from turnout_lib.methods.partition import thin

#: A distance takes a time that grows with the square of the length, so longer curves are averaged down to this.
MOST_SAMPLES = 100


class _Elastic(CurveEstimator):
    def handed_over(self, X: Any) -> np.ndarray:
        """The training curves as aeon gets them."""
        windows = self._window(X, None, reset=True)
        levels = np.abs(windows).mean(axis=(0, 2))[:, None]
        self.levels_ = np.where(levels > 0, levels, 1)
        return self._short(X)

    def _short(self, X: Any) -> np.ndarray:
        """Each channel is divided by its usual level, so that watts don't drown amperes."""
        windows = self._window(X, None)
        return np.array([stretch(curve, min(self.window_, MOST_SAMPLES)) for curve in windows / self.levels_])


class DTWNeighbour(ClassifierMixin, _Elastic):
    """The class of the nearest training curve by dynamic time warping (动态时间规整), from aeon.

    Parameters
    ----------
    band : float
        The furthest that time may be warped, as a share of the length.
    most_curves : int
        Every curve is compared with every one that is kept, so the largest classes are thinned to this many in all.
    random_state : int, RandomState or None
    """

    def __init__(self, band: float = 0.03, most_curves: int = 1000, random_state: Any = None) -> None:
        self.band = band
        self.most_curves = most_curves
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Keep the reference curves."""
        curves = self.handed_over(X)
        codes = encode_labels(self, curves, y)
        kept = thin(codes, self.most_curves, generator(self.random_state))
        self.references_ = curves[kept]
        self.codes_ = codes[kept]
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The class of each curve's nearest reference."""
        distances = import_module("aeon.distances").dtw_pairwise_distance(self._short(X), self.references_, self.band)
        return self.classes_[self.codes_[distances.argmin(axis=1)]]


class ElasticOneClassSVM(_Elastic):
    """An alarm after Vileiniskis and others (2016): a one-class SVM on the edit distance with real penalty, from aeon.

    Parameters
    ----------
    nu : float
        About the share of the training curves that lies outside the boundary.
    band, most_curves, random_state
        As in ``DTWNeighbour``.
    """

    def __init__(self, nu: float = 0.05, band: float = 0.1, most_curves: int = 100, random_state: Any = None) -> None:
        self.nu = nu
        self.band = band
        self.most_curves = most_curves
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Draw a boundary round curves that are healthy, or nearly all so."""
        curves = self.handed_over(X)
        curves = curves[generator(self.random_state).permutation(len(curves))[: self.most_curves]]
        distances = self._distances(curves, curves)
        self.width_ = float(np.median(distances)) or 1.0
        svm = OneClassSVM(kernel="precomputed", nu=self.nu).fit(np.exp(-distances / self.width_))
        self.support_ = curves[svm.support_]
        self.shares_ = svm.dual_coef_[0] / svm.dual_coef_.sum()
        return self

    def health_index(self, X: Any) -> np.ndarray:
        """Larger for less healthy curves: minus the logarithm of the SVM's sum, which keeps far curves in order."""
        distances = self._distances(self._short(X), self.support_) / self.width_
        return -np.logaddexp.reduce(np.log(self.shares_) - distances, axis=1)

    def _distances(self, curves: np.ndarray, others: np.ndarray) -> np.ndarray:
        return import_module("aeon.distances").erp_pairwise_distance(curves, others, self.band)
