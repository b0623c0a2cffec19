"""The curve classifier that this project recommends."""

from copy import copy
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.utils import check_consistent_length

from turnout_lib.curves.band import healthy_band, outside
from turnout_lib.curves.container import Curves
from turnout_lib.methods.base import encode_labels, generator, machines_of, normal_class
from turnout_lib.methods.conformal import Calibration
from turnout_lib.methods.costs import cost_matrix
from turnout_lib.methods.curve_classifier.decisions import CurveDiagnoser
from turnout_lib.methods.curve_classifier.familiarity import Familiarity, Recentring
from turnout_lib.methods.curve_classifier.features import FeatureExtractor, Features
from turnout_lib.methods.curve_classifier.general_expert import jittered_copies
from turnout_lib.methods.curve_classifier.novelty import NoveltyScale
from turnout_lib.methods.curve_classifier.panel import (
    TEMPLATE,
    HeldOut,
    Panel,
    TrainingSet,
    by_expert,
    cross_validate,
    inner_folds,
)
from turnout_lib.methods.curve_classifier.weighting import (
    allow_for_drift,
    false_alarm_prior,
    learn_weights,
    prior_weights,
    repeatability,
    stage_fit,
    without_minor_models,
)
from turnout_lib.methods.partition import thin
from turnout_lib.methods.storing import storable

#: At most so many curves of a class are used.
MOST_OF_A_CLASS = 1000
#: At most so many are used in all. The largest classes are thinned first.
MOST_CURVES = 3000
#: From this ``stage_fit_`` up, the curves count as throws. A throw whose traits are far from health is never called healthy.
TRAITS_OVERRULE = 0.4


@storable(
    "curve classifier 2",
    "band_",
    "calibration_",
    "costs_",
    "extractor_",
    "familiarity_",
    "log_prior_",
    "normal_",
    "novelty_scale_",
    "panel_",
    "recentring_",
    "repeatability_",
    "stage_fit_",
    "trait_offsets_",
    "weights_",
)
class CurveClassifier(CurveDiagnoser):
    """Fault diagnosis from one example of a fault to thousands, with nothing to tune.

    Three experts vote. The stage expert measures a throw's durations, levels and shape against healthy curves, and
    also trains on variants of each fault: milder, more severe and on other machines. The template expert keeps a denoised
    mean curve of each class in each operating regime, and a linear discriminant on the samples. The general expert assumes
    nothing about the curve. How much the curves look like throws sets the first weights. Cross-validation by machine
    corrects them, and calibrates the probabilities and the sets of ``predict_set``.

    Parameters
    ----------
    costs : mapping, DataFrame or array, optional
        The cost of misclassifying each class, or a matrix of true (rows) against predicted classes. ``predict`` then
        gives the class of least expected cost.
    priors : mapping, optional
        How often each class occurs in use; the probabilities are calibrated to that mix. By default all faults are
        equally likely. But if healthy curves are commoner than faults in training, a fault's prior is lowered until hardly
        any held-out healthy curve is mistaken for it.
    random_state : int, RandomState or None
        Seeds the kernels, the variants, the forests and the folds.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        The labels, sorted.
    normal_ : int
        The place in ``classes_`` of the healthy class: the one called ``normal``, or else the commonest.
    stage_fit_ : float
        From 0 to 1, how much the healthy curves look like throws.
    repeatability_ : float
        From 0 to 1, how well the curves line up sample for sample.
    weights_ : ndarray of shape (6,)
        The vote's weights: of the forest and the linear model on traits, the templates, the forest on quantiles, the linear
        model on convolutions, and the discriminant. A model saved by release 0.2.0 lacks the last, which counts as 0.

    Notes
    -----
    At most 1,000 curves of a class, and 3,000 in all, are used.

    Examples
    --------
    >>> from turnout_lib import CurveClassifier
    >>> from turnout_lib.simulate.fleet import simulate_fleet
    >>> train = simulate_fleet("ZD6", {"normal": 30, "obstruction": 2}, machines=10, seed=0)
    >>> test = simulate_fleet("ZD6", {"obstruction": 1}, machines=1, seed=1)
    >>> model = CurveClassifier(random_state=0).fit(train, train.labels)
    >>> model.predict(test).tolist()
    ['obstruction']
    >>> list(model.diagnose(test))
    ['diagnosis', 'confidence', 'novelty', 'from_s', 'to_s']
    >>> model.predict_set(test)
    [['obstruction']]
    """

    #: None in a model that release 0.2.0 saved.
    familiarity_: Familiarity | None = None
    #: Set by ``recentred``.
    recentring_: Recentring | None = None
    trait_offsets_: np.ndarray | float = 0.0

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Learn from labelled curves.

        Parameters
        ----------
        X : Curves, array-like or list of arrays
            An array has shape (curves, samples) or (curves, channels, samples). A list holds (channels, samples) arrays
            of any lengths.
        y : array-like of shape (curves,)
            Each curve's class.
        groups : array-like of shape (curves,), optional
            Each curve's machine, which cross-validation keeps whole. By default, the turnouts of a ``Curves``.

        Returns
        -------
        self
            The fitted classifier.
        """
        rng = generator(self.random_state)
        curves = self._curves(X, reset=True)
        codes = encode_labels(self, curves.values, y)
        machines = machines_of(X, groups)
        check_consistent_length(codes, machines)
        self.costs_ = None if self.costs is None else cost_matrix(self.classes_, self.costs)
        self.normal_ = normal_class(self.classes_, codes)
        stated_prior = self._stated_prior()

        counts = np.bincount(codes)
        wanted = np.minimum(counts, MOST_OF_A_CLASS).sum()
        kept = thin(codes, max(min(wanted, MOST_CURVES), len(self.classes_)), rng)
        curves = curves[kept]
        codes = codes[kept]
        healthy = curves[codes == self.normal_]
        self.band_ = healthy_band(healthy.values)
        self.extractor_ = FeatureExtractor.learn(curves, healthy, rng)
        table = self.extractor_.trait_table
        self.recentring_ = None
        features = self._measure(curves)
        copies, sources = jittered_copies(features.windows, codes, rng)
        data = TrainingSet(features, codes, self.normal_, table.families, self.extractor_.convolutions(copies), sources)

        self.panel_ = Panel.learn(data, np.arange(len(codes)), rng)
        self.stage_fit_ = stage_fit(table, self.panel_.stage.spread, healthy)
        self.repeatability_ = repeatability(features.coarse, len(self.classes_))
        folds = list(inner_folds(features.coarse, codes, None if machines is None else machines[kept], rng))
        held = cross_validate(data, folds, rng)
        self.weights_ = self._weigh(held)
        self.log_prior_ = (
            false_alarm_prior(held, self.weights_, counts, self.normal_) if stated_prior is None else stated_prior
        )
        self.novelty_scale_ = NoveltyScale.learn(held, self.weights_, self.normal_)
        self.familiarity_ = Familiarity.learn(features.coarse, codes, self.normal_, folds)
        held_probabilities = softmax(np.tensordot(self.weights_, held.log_scores, 1) + self.log_prior_, axis=1)
        is_fault = np.arange(len(self.classes_)) != self.normal_
        self.calibration_ = Calibration.learn(held_probabilities, held.codes, is_fault.astype(int))
        return self

    def recentred(self, healthy: Any) -> Self:
        """A copy for a machine or a load that training never saw, given some of its healthy curves. It needs no fault.

        The copy moves each curve, and its traits, by as much as those healthy curves differ from the nearest ones of
        training. That removes most false alarms. Faults may still look otherwise there, so it names them less well than a
        model that was trained on that machine.

        Parameters
        ----------
        healthy : Curves, array-like or list of arrays
            Ten or more, if possible, in any form that ``fit`` takes.

        Returns
        -------
        CurveClassifier
            To be used on that machine only. This classifier stays as it is.
        """
        features = Features.of(self._curves(healthy), self.extractor_)
        if self.familiarity_ is None:
            raise ValueError("A model saved by release 0.2.0 keeps no healthy curve to re-centre on. Train it again.")
        model = copy(self)
        model.recentring_ = Recentring.learn(features.coarse, self.familiarity_.centres[self.familiarity_.healthy])
        model.trait_offsets_ = self.panel_.stage.centre - np.median(features.traits, axis=0)
        return model

    def _weigh(self, held: HeldOut) -> np.ndarray:
        weights = learn_weights(held, prior_weights(self.stage_fit_, self.repeatability_))
        if self.stage_fit_ < TRAITS_OVERRULE:
            weights = allow_for_drift(held, weights, self.repeatability_)
        return without_minor_models(weights)

    def _stated_prior(self) -> np.ndarray | None:
        if self.priors is None:
            return None
        shares = [self.priors.get(name, 0) for name in self.classes_.tolist()]
        if min(shares) <= 0:
            raise ValueError(f"priors needs a positive number for each of {self.classes_.tolist()}.")
        return np.log(shares)

    def _measure(self, curves: Curves) -> Features:
        features = Features.of(curves, self.extractor_)
        if self.recentring_ is not None:
            features.windows = self.recentring_(features.windows)
            features.traits += self.trait_offsets_
        return features

    def _beyond(self, curves: Curves, features: Features) -> np.ndarray:
        if self.familiarity_ is None:
            return super()._beyond(curves, features)
        return self.familiarity_.beyond(features.coarse)

    def _probabilities(self, features: Features) -> np.ndarray:
        voting = np.flatnonzero(self.weights_).tolist() or [
            0
        ]  # if all weights are 0, one model gives the array its shape
        scores = np.tensordot(self.weights_[voting], self.panel_.log_scores(features, voting), 1) + self.log_prior_
        if self.stage_fit_ >= TRAITS_OVERRULE:
            from_health = self.panel_.stage.strangeness(features.traits, np.full(len(scores), self.normal_))
            scores[:, self.normal_] -= self.novelty_scale_.against_health(from_health)
        return softmax(scores, axis=1)

    def _novelty(self, features: Features, probabilities: np.ndarray) -> np.ndarray:
        strangeness = self.panel_.strangeness(features, probabilities.argmax(axis=1))
        return self.novelty_scale_.novelty(strangeness, probabilities)

    def _evidence(self, curve: np.ndarray, features: Features, row: int, code: int | None) -> np.ndarray:
        window = self.extractor_.window
        length = curve.shape[1]
        if code is not None and by_expert(self.weights_).argmax() == TEMPLATE:
            coarse = self.panel_.template.evidence(features.coarse[row], code, self.normal_)
            centres = (np.arange(len(coarse)) + 0.5) * window.length * window.shrink / len(coarse)
            return np.interp(np.arange(length) + 0.5, centres, coarse)
        contributions = self.panel_.stage.contributions(features.traits[row], code, self.normal_)
        of_traits = self.extractor_.trait_table.evidence(contributions, features.landmarks[row], length)
        return (of_traits if of_traits.any() else 1) * outside(curve, self.band_, window.levels)
