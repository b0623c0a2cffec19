"""The curve classifier that this project recommends."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d
from scipy.special import softmax
from sklearn.base import ClassifierMixin

from turnout_lib.curves.band import densest, healthy_band, outside
from turnout_lib.curves.container import UNKNOWN, Curves
from turnout_lib.curves.window import window
from turnout_lib.methods.base import CurveEstimator, encode_labels, generator, normal_class
from turnout_lib.methods.costs import cost_matrix
from turnout_lib.methods.curve_classifier.exemplars import ExemplarExpert, squash
from turnout_lib.methods.curve_classifier.templates import Templates, regimes, whitener
from turnout_lib.methods.curve_classifier.trait_table import TraitTable
from turnout_lib.methods.partition import folds
from turnout_lib.methods.stacking import stack
from turnout_lib.methods.storing import storable

#: The weights of the forest, the linear model and the templates before any evidence: with few examples, traits decide.
PRIOR_WEIGHTS = np.array([1.0, 0.4, 0.0])
MOST_OF_A_CLASS, MOST_SAMPLES, FOLDS, _CHUNK = 1000, 600, 3, 2048


@dataclass
class _View:
    """Curves as the experts see them: standardised traits, and whitened samples."""

    z: np.ndarray
    white: np.ndarray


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
class CurveClassifier(ClassifierMixin, CurveEstimator):
    """Fault diagnosis from one example of a fault to thousands, with nothing to tune.

    Two experts vote. One measures traits of stage, duration and shape against healthy curves, and imagines each fault
    milder, grosser and on other machines. The other keeps a denoised template of each class in each operating regime.
    Cross-validation on the training data sets their weights, which also calibrates the probabilities.

    Parameters
    ----------
    costs : mapping, DataFrame or array, optional
        The cost of misclassifying each class, or a matrix of true (rows) against predicted classes. ``predict`` then
        gives the class of least expected cost.
    priors : mapping, optional
        How often each class occurs in use; the probabilities are calibrated to that mix. By default all classes are
        equally likely, except that health gains odds once it outnumbers all faults in training by over ten to one.
    random_state : int, RandomState or None

    Attributes
    ----------
    classes_ : ndarray
    weights_ : ndarray of shape (3,)
        The say of the forest and the linear model, which read traits, and of the templates.

    Notes
    -----
    The healthy class is the one called ``normal``, or else the commonest. At most 1,000 curves of a class are used.
    """

    def __init__(self, costs: Any = None, priors: Mapping[Any, float] | None = None, random_state: Any = None) -> None:
        self.costs = costs
        self.priors = priors
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from curves ``X`` and their classes ``y``."""
        curves, rng = self._curves(X, reset=True), generator(self.random_state)
        codes = encode_labels(self, curves.values, y)
        self.costs_ = None if self.costs is None else cost_matrix(self.classes_, self.costs)
        self.normal_ = normal_class(self.classes_, codes)
        self.log_prior_ = self._log_prior(codes)
        keep = np.sort(
            np.concatenate(
                [rng.permutation(np.flatnonzero(codes == c))[:MOST_OF_A_CLASS] for c in range(len(self.classes_))]
            )
        )
        curves, codes = curves[keep], codes[keep]
        self.traits_ = TraitTable.learn(curves[codes == self.normal_])
        self.band_ = healthy_band(curves[codes == self.normal_].values)
        traits = self.traits_.measure(curves)
        healthy = traits[codes == self.normal_]
        self.centre_ = np.median(healthy, axis=0)
        self.spread_ = np.sqrt(healthy.var(axis=0) + 0.01 / len(healthy) ** 2) + 0.005
        raw = self._learn_window(curves)
        cells = np.zeros(len(codes), dtype=int)
        for code in range(len(self.classes_)):
            cells[codes == code] = cells.max() + 1 + regimes(raw[codes == code])
        self.whitener_ = whitener(raw, cells, len(self.channels_))
        view = _View((traits - self.centre_) / self.spread_, raw @ self.whitener_)
        self._cross_validate(view, raw, codes, cells, rng)
        self.exemplars_ = ExemplarExpert.learn(view.z, codes, self.normal_, self.traits_.families, rng)
        self.templates_ = Templates.learn(raw, view.white, codes, cells)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Class probabilities, of shape (curves, classes)."""
        return np.vstack([self._probabilities(self._view(part)) for part in self._chunks(X)])

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class or, with ``costs``, the cheapest. It is always one of ``classes_``; see ``diagnose``."""
        chosen = self._decide(self.predict_proba(X))
        return self.classes_[chosen]

    def novelty(self, X: Any) -> np.ndarray:
        """How unlike its likeliest class each curve is. A few familiar curves in 100 are above 1."""
        return np.concatenate(
            [self._novelty(view, self._probabilities(view)) for view in map(self._view, self._chunks(X))]
        )

    def diagnose(self, X: Any) -> pd.DataFrame:
        """``diagnosis`` (a class, or ``unknown``), ``confidence``, ``novelty``, and the stretch ``from_s`` to ``to_s``.

        The stretch is where the curve speaks most for its class and against health. A healthy curve has none.
        """
        parts = []
        for curves in self._chunks(X):
            view = self._view(curves)
            probabilities = self._probabilities(view)
            chosen, novelty = self._decide(probabilities), self._novelty(view, probabilities)
            stretch, marks = np.full((len(curves), 2), np.nan), self.traits_.landmarks(curves)
            for i in np.flatnonzero((chosen != self.normal_) | (novelty > 1)):
                evidence = self._evidence(
                    view.z[i], view.white[i], marks[i], curves[i], None if novelty[i] > 1 else chosen[i]
                )
                stretch[i] = np.multiply(densest(evidence), self.interval_s_)
            parts.append(
                pd.DataFrame(
                    {
                        "diagnosis": np.where(novelty > 1, UNKNOWN, self.classes_[chosen].astype(object)),
                        "confidence": np.where(novelty > 1, np.nan, probabilities[np.arange(len(chosen)), chosen]),
                        "novelty": novelty,
                        "from_s": stretch[:, 0],
                        "to_s": stretch[:, 1],
                    }
                )
            )
        return pd.concat(parts, ignore_index=True)

    def _log_prior(self, codes: np.ndarray) -> np.ndarray:
        if self.priors is None:
            odds = np.sum(codes == self.normal_) / np.sum(codes != self.normal_)
            return 0.5 * np.log(max(odds / 10, 1)) * (np.arange(len(self.classes_)) == self.normal_)
        if min(shares := [self.priors.get(name, 0) for name in self.classes_.tolist()]) <= 0:
            raise ValueError(f"priors needs a positive number for each of {self.classes_.tolist()}.")
        return np.log(shares)

    def _chunks(self, X: Any) -> list[Curves]:
        curves = self._curves(X)
        return [curves] if len(curves) <= _CHUNK else [curves[at : at + _CHUNK] for at in range(0, len(curves), _CHUNK)]

    def _learn_window(self, curves: Curves) -> np.ndarray:
        length = min(curves.lengths.max(), 1.25 * np.median(curves.lengths))
        self.shrink_ = float(np.ceil(length * len(self.channels_) / MOST_SAMPLES))
        self.window_ = max(1, round(length / self.shrink_))
        self.scale_ = np.abs(curves.flat()[0]).mean(axis=1, keepdims=True) + 1e-12
        return self._raw(curves)

    def _raw(self, curves: Curves) -> np.ndarray:
        return (window(curves.values, self.window_, self.shrink_) / self.scale_).reshape(len(curves), -1)

    def _view(self, curves: Curves) -> _View:
        return _View((self.traits_.measure(curves) - self.centre_) / self.spread_, self._raw(curves) @ self.whitener_)

    def _cross_validate(
        self, view: _View, raw: np.ndarray, codes: np.ndarray, cells: np.ndarray, rng: Generator
    ) -> None:
        """Set the experts' weights, and how far a familiar curve lies from its class, on curves left out of the fit."""
        classes, counts = len(self.classes_), np.bincount(codes)
        opinions, distances = np.zeros((3, len(codes), classes)), np.full((2, len(codes)), np.nan)
        for train, test in folds(codes, None, FOLDS, rng):
            test = test[np.isin(codes[test], codes[train])]
            exemplars = ExemplarExpert.learn(view.z[train], codes[train], self.normal_, self.traits_.families, rng)
            templates = Templates.learn(raw[train], view.white[train], codes[train], cells[train])
            held = _View(view.z[test], view.white[test])
            opinions[:, test] = _opinions(held, exemplars, templates, classes)
            distances[:, test] = _distances(held, codes[test], exemplars, templates)
        judged = ~np.isnan(distances[0]) & (counts[codes] > 2)
        emphasis = np.minimum(1, np.median(counts) / counts)[codes]
        self.weights_ = stack(opinions[:, judged], codes[judged], PRIOR_WEIGHTS, emphasis[judged], pull=2)
        self._learn_reach(distances, codes)

    def _learn_reach(self, distances: np.ndarray, codes: np.ndarray) -> None:
        known = ~np.isnan(distances[0])
        logs, codes = distances[:, known], codes[known]
        self.reach_, self.reach_spread_, self.limit_ = np.zeros((2, len(self.classes_))), np.ones((2, 1)), 3.0
        if len(codes) > 3:
            # A class with few examples is taken to vary as the faults do on the whole.
            faults = logs[:, codes != self.normal_]
            usual = faults.mean(axis=1) if faults.size else logs.mean(axis=1) + 1
            self.reach_ = np.column_stack(
                [
                    (logs[:, codes == c].sum(axis=1) + 5 * usual) / ((codes == c).sum() + 5)
                    for c in range(len(self.classes_))
                ]
            )
            # A held-out curve has kin from its own machine in training. Two floors allow for curves that have none.
            self.reach_spread_ = np.maximum((logs - self.reach_[:, codes]).std(axis=1, keepdims=True), 0.25)
            self.reach_[0, self.normal_] = max(self.reach_[0, self.normal_], 1.25)
            self.limit_ = max(float(np.quantile(self._excess(logs, codes), 0.98)), 2.5)

    def _excess(self, distances: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Standard deviations beyond a class's usual distance. Each expert counts by its weight."""
        traits, templates = (distances - self.reach_[:, codes]) / self.reach_spread_
        share = self.weights_[2] / (self.weights_.sum() + 1e-9)
        return (1 - share) * traits + share * templates

    def _novelty(self, view: _View, probabilities: np.ndarray) -> np.ndarray:
        codes = probabilities.argmax(axis=1)
        excess = self._excess(_distances(view, codes, self.exemplars_, self.templates_), codes)
        return np.exp((excess - np.log(probabilities.max(axis=1))) / self.limit_ - 1)

    def _probabilities(self, view: _View) -> np.ndarray:
        opinions = _opinions(view, self.exemplars_, self.templates_, len(self.classes_))
        scores = np.tensordot(self.weights_, opinions, 1) + self.log_prior_
        # However the experts vote, a curve that is far from every healthy one is not called healthy.
        beyond = np.log(self.exemplars_.distances(view.z, self.normal_) + 0.1) - self.reach_[0, self.normal_]
        scores[:, self.normal_] -= 30 * np.maximum(beyond - np.log(6), 0)
        return softmax(scores, axis=1)

    def _decide(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities.argmax(axis=1) if self.costs_ is None else (probabilities @ self.costs_).argmin(axis=1)

    def _evidence(
        self, z: np.ndarray, white: np.ndarray, marks: np.ndarray, curve: np.ndarray, code: int | None
    ) -> np.ndarray:
        """How much each sample speaks for class ``code`` against health; with no class, how far it is from health."""
        length = curve.shape[1]
        slopes = squash(z) if code is None else self.exemplars_.weights[code] - self.exemplars_.weights[self.normal_]
        (left, right), parts = self.traits_.spans(marks, length).T, np.maximum(slopes * squash(z), 0) * (np.abs(z) > 2)
        rate = parts / (right - left) ** 0.25
        evidence = np.cumsum(np.bincount(left, rate, length + 1) - np.bincount(right, rate, length + 1))[:-1]
        if code is None or self.weights_[2] <= self.weights_[:2].sum():
            return evidence * outside(curve, self.band_, self.scale_)
        misfit = self.templates_.misfit(white[None])[0]
        own, healthy = (
            self.templates_.means[np.where(self.templates_.codes == c, misfit, np.inf).argmin()]
            for c in (code, self.normal_)
        )
        contrast = (self.whitener_ @ (own - healthy)) * np.linalg.solve(self.whitener_.T, white - (own + healthy) / 2)
        along = gaussian_filter1d(contrast.reshape(-1, self.window_).sum(axis=0), max(self.window_ / 40, 0.5))
        return np.interp(np.arange(length) / self.shrink_, np.arange(self.window_), along)


def _opinions(view: _View, exemplars: ExemplarExpert, templates: Templates, classes: int) -> np.ndarray:
    return np.concatenate(
        [exemplars.opinions(view.z, classes), templates.opinion(templates.misfit(view.white), classes)[None]]
    )


def _distances(view: _View, codes: np.ndarray, exemplars: ExemplarExpert, templates: Templates) -> np.ndarray:
    """How far each curve lies from the class given for it, by each expert, on a logarithmic scale."""
    traits = np.zeros(len(codes))
    for code in np.unique(codes):
        traits[codes == code] = exemplars.distances(view.z[codes == code], code)
    return np.array([np.log(traits + 0.1), templates.strangeness(view.white, codes)])
