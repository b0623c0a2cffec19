"""The curve classifier that this project recommends."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.utils import check_consistent_length

from turnout_lib.curves.band import healthy_band, outside
from turnout_lib.curves.container import Curves
from turnout_lib.methods.base import encode_labels, generator, machines_of, normal_class
from turnout_lib.methods.costs import cost_matrix
from turnout_lib.methods.curve_classifier.decisions import CurveDiagnoser
from turnout_lib.methods.curve_classifier.features import FeatureExtractor, Features
from turnout_lib.methods.curve_classifier.general_expert import jittered_copies
from turnout_lib.methods.curve_classifier.novelty import NoveltyScale
from turnout_lib.methods.curve_classifier.panel import TEMPLATE, Panel, TrainingSet, by_expert, cross_validate
from turnout_lib.methods.curve_classifier.weighting import learn_weights, prior_weights, quiet_prior, stage_fit
from turnout_lib.methods.partition import thin
from turnout_lib.methods.storing import storable

#: At most so many curves of a class are used.
MOST_OF_A_CLASS = 1000
#: At most so many are used in all. The largest classes are thinned first.
MOST_CURVES = 3000
#: From this ``stage_fit_``, the traits may overrule a vote for health.
TRAITS_OVERRULE = 0.4


@storable(
    "curve classifier 2",
    "band_",
    "costs_",
    "extractor_",
    "log_prior_",
    "normal_",
    "novelty_scale_",
    "panel_",
    "stage_fit_",
    "weights_",
)
class CurveClassifier(CurveDiagnoser):
    """Fault diagnosis from one example of a fault to thousands, with nothing to tune.

    Three experts vote. The stage expert measures a throw's durations, levels and shape against healthy curves, and
    imagines each fault milder, grosser and on other machines. The template expert keeps a denoised mean curve of each
    class in each operating regime. The general expert assumes nothing about the curve. The healthy curves give each a
    first weight; cross-validation by machine corrects the weights, and calibrates the probabilities.

    Parameters
    ----------
    costs : mapping, DataFrame or array, optional
        The cost of misclassifying each class, or a matrix of true (rows) against predicted classes. ``predict`` then
        gives the class of least expected cost.
    priors : mapping, optional
        How often each class occurs in use; the probabilities are calibrated to that mix. By default all faults are
        equally likely. Health, if it is the commoner in training and faults have several examples,
        gains odds to keep false alarms on held-out machines under 1%.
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
    weights_ : ndarray of shape (5,)
        The say of the forest and the linear model on traits, of the templates, of the forest on quantiles, and of the
        linear model on convolutions.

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
    """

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
        copies, sources = jittered_copies(self.extractor_.window(curves), codes, rng)
        data = TrainingSet(
            self._measure(curves), codes, self.normal_, table.families, self.extractor_.convolutions(copies), sources
        )

        self.panel_ = Panel.learn(data, np.arange(len(codes)), rng)
        self.stage_fit_ = stage_fit(table, self.panel_.stage.spread, healthy)
        held = cross_validate(data, None if machines is None else machines[kept], rng)
        self.weights_ = learn_weights(held, prior_weights(self.stage_fit_))
        self.log_prior_ = (
            quiet_prior(held, self.weights_, counts, self.normal_) if stated_prior is None else stated_prior
        )
        self.novelty_scale_ = NoveltyScale.learn(held, self.weights_, self.normal_)
        return self

    def _stated_prior(self) -> np.ndarray | None:
        if self.priors is None:
            return None
        shares = [self.priors.get(name, 0) for name in self.classes_.tolist()]
        if min(shares) <= 0:
            raise ValueError(f"priors needs a positive number for each of {self.classes_.tolist()}.")
        return np.log(shares)

    def _measure(self, curves: Curves) -> Features:
        return self.extractor_.measure(curves)

    def _probabilities(self, features: Features) -> np.ndarray:
        scores = np.tensordot(self.weights_, self.panel_.log_scores(features), 1) + self.log_prior_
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
