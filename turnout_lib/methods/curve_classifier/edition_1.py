"""Predicts with the curve classifiers that release 0.1.0 saved. It can't fit, and its answers must never change."""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import softmax

from turnout_lib.curves.band import outside
from turnout_lib.curves.container import Curves
from turnout_lib.curves.window import window
from turnout_lib.methods.curve_classifier.decisions import CurveDiagnoser
from turnout_lib.methods.curve_classifier.linear import nearest
from turnout_lib.methods.curve_classifier.trait_table import TraitTable
from turnout_lib.methods.storing import storable

#: Added to the forest's and the linear model's probabilities, and to a distance, before the logarithm.
_FOREST_FLOOR = 0.01
_LINEAR_FLOOR = 0.002
_DISTANCE_FLOOR = 0.1
#: A distance is measured on so many traits, the most unusual ones.
_UNUSUAL_TRAITS = 6
#: A trait counts as evidence once it is so many standard deviations from health.
_NOTABLE = 2
#: A curve this many times the usual distance from health is not healthy.
_FAR_FROM_HEALTH = 6
#: The log-odds that health loses for each further factor of e.
_FAR_PENALTY = 30
#: How a template's shortfall in log-likelihood is softened and capped.
_SOFTENING = 4
_MOST_SHORTFALL = 8
#: The place of the templates in ``weights_``, after the forest and the linear model.
_TEMPLATES = 2


def _squash(z: np.ndarray) -> np.ndarray:
    return np.arcsinh(z / 3)


@storable("forest 1")
@dataclass
class _Forest:
    """The nodes of all trees, end to end. Children are counted from their tree's root, and are -1 in a leaf."""

    roots: np.ndarray
    children: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    shares: np.ndarray

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        X = X.astype(np.float32)
        nodes = np.tile(self.roots, (len(X), 1))
        while (inner := self.roots + self.children[nodes, 0] > nodes).any():
            rows, trees = np.nonzero(inner)
            at = nodes[inner]
            side = (X[rows, self.feature[at]] > self.threshold[at]).astype(int)
            nodes[inner] = np.maximum(self.roots[trees] + self.children[at, side], at + 1)
        return self.shares[nodes].mean(axis=1, dtype=float)


@storable("exemplar expert 1")
@dataclass
class _Exemplars:
    """A forest and a linear model on traits, and the points that they were fitted on. Every class was ``seen``."""

    forest: _Forest
    weights: np.ndarray
    biases: np.ndarray
    seen: np.ndarray
    points: np.ndarray
    point_codes: np.ndarray
    scales: np.ndarray

    def log_scores(self, z: np.ndarray) -> list[np.ndarray]:
        linear = softmax(_squash(z) @ self.weights.T + self.biases, axis=1)
        return [np.log(self.forest.predict_proba(_squash(z)) + _FOREST_FLOOR), np.log(linear + _LINEAR_FLOOR)]

    def log_distances(self, z: np.ndarray, code: int) -> np.ndarray:
        X = _squash(z).astype(np.float32) / self.scales[code]
        points = self.points[self.point_codes == code] / self.scales[code]
        distances = np.linalg.norm(np.sort(np.abs(X - points[nearest(X, points)]))[:, -_UNUSUAL_TRAITS:], axis=1)
        return np.log(distances.astype(float) + _DISTANCE_FLOOR)


@storable("templates 1")
@dataclass
class _Templates:
    """A Gaussian for each class in each regime, and for a class never seen, over the whitened components."""

    means: np.ndarray
    variances: np.ndarray
    codes: np.ndarray
    log_shares: np.ndarray
    regimes: np.ndarray
    stranger_variances: np.ndarray

    def misfit(self, white: np.ndarray) -> np.ndarray:
        precision = 1 / self.variances
        return white**2 @ precision.T - 2 * white @ (self.means * precision).T + (self.means**2 * precision).sum(axis=1)

    def strangeness(self, white: np.ndarray, codes: np.ndarray) -> np.ndarray:
        misfit = np.where(self.codes == codes[:, None], self.misfit(white) + np.log(self.variances).sum(axis=1), np.inf)
        stranger = (white - self.regimes[misfit.argmin(axis=1)]) ** 2 / self.stranger_variances
        return (misfit.min(axis=1) - stranger.sum(axis=1) - np.log(self.stranger_variances).sum()) / 2

    def log_score(self, white: np.ndarray) -> np.ndarray:
        cells = self.log_shares - (self.misfit(white) + np.log(self.variances).sum(axis=1)) / 2
        best = np.column_stack([cells[:, self.codes == code].max(axis=1) for code in np.unique(self.codes)])
        return -np.minimum(np.arcsinh((best.max(axis=1, keepdims=True) - best) / _SOFTENING), _MOST_SHORTFALL)


@dataclass
class _Features:
    z: np.ndarray
    white: np.ndarray
    landmarks: np.ndarray


@storable(
    "curve classifier 1",
    "band_",
    "centre_",
    "costs_",
    "exemplars_",
    "limit_",
    "log_prior_",
    "normal_",
    "reach_",
    "reach_spread_",
    "scale_",
    "spread_",
    "templates_",
    "traits_",
    "weights_",
    "whitener_",
)
class FirstCurveClassifier(CurveDiagnoser):
    """A vote of a forest and a linear model on traits, and of templates."""

    band_: np.ndarray
    centre_: np.ndarray
    exemplars_: _Exemplars
    limit_: float
    log_prior_: np.ndarray
    reach_: np.ndarray
    reach_spread_: np.ndarray
    scale_: np.ndarray
    spread_: np.ndarray
    templates_: _Templates
    traits_: TraitTable
    weights_: np.ndarray
    whitener_: np.ndarray

    def fit(self, X: Any, y: Any) -> NoReturn:
        """Refuse: only today's edition is trained."""
        raise TypeError("This model is from an earlier release, and can only predict. Fit a new CurveClassifier.")

    def _measure(self, curves: Curves) -> _Features:
        landmarks = self.traits_.landmarks(curves)
        z = (self.traits_.measure(curves, landmarks) - self.centre_) / self.spread_
        windows = window(curves.values, self.window_, self.shrink_) / self.scale_
        return _Features(z, windows.reshape(len(curves), -1) @ self.whitener_, landmarks)

    def _probabilities(self, features: _Features) -> np.ndarray:
        log_scores = np.array([*self.exemplars_.log_scores(features.z), self.templates_.log_score(features.white)])
        scores = np.tensordot(self.weights_, log_scores, 1) + self.log_prior_
        beyond = self.exemplars_.log_distances(features.z, self.normal_) - self.reach_[0, self.normal_]
        scores[:, self.normal_] -= _FAR_PENALTY * np.maximum(beyond - np.log(_FAR_FROM_HEALTH), 0)
        return softmax(scores, axis=1)

    def _novelty(self, features: _Features, probabilities: np.ndarray) -> np.ndarray:
        codes = probabilities.argmax(axis=1)
        distances = np.zeros(len(codes))
        for code in np.unique(codes):
            distances[codes == code] = self.exemplars_.log_distances(features.z[codes == code], code)
        strangeness = np.array([distances, self.templates_.strangeness(features.white, codes)])
        of_traits, of_templates = (strangeness - self.reach_[:, codes]) / self.reach_spread_
        share = self.weights_[_TEMPLATES] / (self.weights_.sum() + 1e-9)
        excess = (1 - share) * of_traits + share * of_templates
        return np.exp((excess - np.log(probabilities.max(axis=1))) / self.limit_ - 1)

    def _evidence(self, curve: np.ndarray, features: _Features, row: int, code: int | None) -> np.ndarray:
        length = curve.shape[1]
        if code is not None and self.weights_[_TEMPLATES] > self.weights_[:_TEMPLATES].sum():
            along = self._template_evidence(features.white[row], code)
            return np.interp(np.arange(length) / self.shrink_, np.arange(self.window_), along)
        z = features.z[row]
        slopes = _squash(z) if code is None else self.exemplars_.weights[code] - self.exemplars_.weights[self.normal_]
        contributions = np.maximum(slopes * _squash(z), 0) * (np.abs(z) > _NOTABLE)
        of_traits = self.traits_.evidence(contributions, features.landmarks[row], length)
        return of_traits * outside(curve, self.band_, self.scale_)

    def _template_evidence(self, white: np.ndarray, code: int) -> np.ndarray:
        templates = self.templates_
        misfit = templates.misfit(white[None])[0]
        cells = [np.where(templates.codes == each, misfit, np.inf).argmin() for each in (code, self.normal_)]
        own, healthy = templates.means[cells]
        contrast = (self.whitener_ @ (own - healthy)) * np.linalg.solve(self.whitener_.T, white - (own + healthy) / 2)
        return gaussian_filter1d(contrast.reshape(-1, self.window_).sum(axis=0), max(self.window_ / 40, 0.5))
