"""The expert that assumes nothing about stages: a forest on interval quantiles, and a linear model on convolutions."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from turnout_lib.methods.curve_classifier.forest import Forest
from turnout_lib.methods.curve_classifier.linear import LinearModel, group_means
from turnout_lib.methods.storing import storable

#: The forest's size, and the share of the features that each split chooses from.
TREES = 100
FEATURE_SHARE = 0.3
#: A class with fewer curves than this is filled up with copies.
FILLED_TO = 10
#: The standard deviations of a copy's gain and of its timing, as shares.
GAIN_JITTER = 0.03
TIME_JITTER = 0.01
#: The ridge penalty, as a share of a row's mean squared length.
PENALTY = 0.1
#: No feature counts for more than so many standard deviations in the vote.
CLIP = 5
#: The same limit, in how strange a curve is.
STRANGENESS_CLIP = 20
#: A feature's variance within classes is shrunk towards its total variance, which counts as this many curves.
PRIOR_CURVES = 4
#: A linear model grows ever more confident far from its training data. So a curve that lies this many times further out
#: than the outermost class is drawn back towards the centre, where all classes are equally likely.
REACH = 1.5
#: A feature with a smaller standard deviation is constant.
_CONSTANT = 1e-5


def jittered_copies(windows: np.ndarray, codes: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Copies of the curves of small classes, as another sensor and clock might record them, and the row behind each."""
    lacking = np.maximum(FILLED_TO - np.bincount(codes), 0)
    sources = np.concatenate([np.resize(np.flatnonzero(codes == code), count) for code, count in enumerate(lacking)])
    length = windows.shape[-1]
    progress = np.arange(length) / length
    warps = np.array([(1 - progress) / 2, progress, np.sin(np.pi * progress) / 2])  # of the start, end and middle
    shifts = length * rng.normal(0, TIME_JITTER, (len(sources), len(warps))) @ warps
    samples = (np.arange(length) + shifts.astype(int)).clip(0, length - 1)
    gains = rng.lognormal(0, GAIN_JITTER, (len(sources), 1, 1)).astype(windows.dtype)
    return gains * np.take_along_axis(windows[sources], samples[:, None], axis=-1), sources


@storable("general expert 2")
@dataclass
class GeneralExpert:
    """The two models, and how the convolutions are scaled for the linear one."""

    forest: Forest
    linear: LinearModel
    centre: np.ndarray
    inverse_spread: np.ndarray
    #: Each standardised feature's total variance over its variance within classes.
    relevance: np.ndarray
    class_means: np.ndarray
    #: The mean square of standardised features beyond which the linear model would be extrapolating.
    reach: float

    @classmethod
    def learn(cls, quantiles: np.ndarray, convolutions: np.ndarray, codes: np.ndarray, rng: Generator) -> Self:
        """Fit on the two sets of features. ``convolutions`` and ``codes`` may have further rows, those of copies."""
        forest = Forest.learn(quantiles, codes[: len(quantiles)], TREES, FEATURE_SHARE, rng)
        centre = convolutions.mean(axis=0)
        spread = convolutions.std(axis=0)
        inverse_spread = 1 / np.where(spread > _CONSTANT, spread, np.inf)
        X = _standardised(convolutions, centre, inverse_spread)
        means = group_means(X, codes)
        scatter = np.square(X - means[codes]).sum(axis=0)
        relevance = (len(X) - len(means) + PRIOR_CURVES) / (scatter + PRIOR_CURVES)
        reach = REACH * float(group_means(_mean_squares(X), codes).max()) + _CONSTANT
        X *= relevance
        linear = LinearModel.learn(X, codes, PENALTY * max(float(np.vdot(X, X)) / len(X), 1))
        return cls(forest, linear, centre, inverse_spread, relevance, means, reach)

    def linear_probabilities(self, convolutions: np.ndarray) -> np.ndarray:
        """The linear model's, of shape (curves, classes)."""
        X = _standardised(convolutions, self.centre, self.inverse_spread)
        X /= np.maximum(_mean_squares(X) / self.reach, 1)
        X *= self.relevance
        return self.linear.predict_proba(X)

    def strangeness(self, convolutions: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """The logarithm of each curve's distance from the mean of the class given for it, in spreads within classes."""
        residuals = (
            _standardised(convolutions, self.centre, self.inverse_spread, STRANGENESS_CLIP) - self.class_means[codes]
        )
        return np.log((np.square(residuals) * self.relevance).mean(axis=1, dtype=float) + _CONSTANT) / 2


def _mean_squares(X: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", X, X)[:, None] / X.shape[1]


def _standardised(
    features: np.ndarray, centre: np.ndarray, inverse_spread: np.ndarray, clip: float = CLIP
) -> np.ndarray:
    X = features - centre
    X *= inverse_spread
    return X.clip(-clip, clip, out=X)
