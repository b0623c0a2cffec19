"""The expert for throws: a fault is a direction away from health, at any severity and on any machine."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator
from scipy.stats import norm

from turnout_lib.methods.curve_classifier.forest import Forest
from turnout_lib.methods.curve_classifier.linear import LinearModel, group_means, nearest
from turnout_lib.methods.storing import storable

#: How many variants of each class are made, to train on beside its examples.
VARIANTS = 60
#: The forest's size, and the share of the features that each split chooses from.
TREES = 60
FEATURE_SHARE = 0.3
#: The ridge penalty for each row.
PENALTY = 0.03
#: A trait's healthy spread is shrunk towards its spread over all classes, which counts as this many curves.
PRIOR_CURVES = 3
#: No spread is taken to be under this.
SPREAD_FLOOR = 0.005
#: A trait within so many healthy standard deviations belongs to the machine, and not to the fault.
MACHINE_EFFECT = 1.5
#: A variant keeps this share of what belongs to its example's machine.
MACHINE_KEPT = 0.3
#: The widest standard deviation of a variant's log severity.
SEVERITY_SPREAD = 1.7
#: It is multiplied by the number of examples to this power, since many examples show the range themselves.
SEVERITY_DECAY = -0.3
#: Each family of traits has a severity of its own, which varies about the variant's by this share of that deviation.
FAMILY_SPREAD = 0.4
#: Healthy variants are this much wider than the healthy curves.
HEALTHY_WIDTH = 1.2
#: They have this much noise on each trait.
HEALTHY_NOISE = 0.3
#: A curve is as far from a class as its few most unusual traits are, so that the many usual ones can't outvote them.
UNUSUAL_TRAITS = 6
#: A trait's variance within a class has this share of the healthy variance added to it.
HEALTHY_SHARE = 0.25
#: So is this, for traits that don't vary at all.
VARIANCE_FLOOR = 0.02**2
#: A trait counts as evidence once it is so many standard deviations from health.
NOTABLE = 2
#: ``squash`` is about linear up to so many standard deviations.
_LINEAR_UP_TO = 3
#: Added to a distance before its logarithm is taken.
_LEAST_DISTANCE = 0.1


def squash(z: np.ndarray) -> np.ndarray:
    """Linear near health and logarithmic far from it, so that one extreme trait doesn't drown the rest."""
    return np.arcsinh(z / _LINEAR_UP_TO)


def healthy_standard(traits: np.ndarray, codes: np.ndarray, normal: int) -> tuple[np.ndarray, np.ndarray]:
    """Each trait's centre and spread in health.

    A fault leaves most traits alone, so the median over classes stands in for the healthy curves that are lacking.
    """
    by_class = [traits[codes == code] for code in range(codes.max() + 1)]
    common_centre = np.median([np.median(rows, axis=0) for rows in by_class], axis=0)
    deviations = [np.median(np.abs(rows - common_centre), axis=0) for rows in by_class]
    common_spread = np.median(deviations, axis=0) / norm.ppf(0.75)
    healthy = by_class[normal]
    count = len(healthy)
    centre = (count * np.median(healthy, axis=0) + common_centre) / (count + 1)
    variance = (count * healthy.var(axis=0) + PRIOR_CURVES * common_spread**2) / (count - 1 + PRIOR_CURVES)
    return centre, np.sqrt(variance) + SPREAD_FLOOR


def fault_variants(z: np.ndarray, healthy: np.ndarray, families: np.ndarray, rng: Generator) -> np.ndarray:
    """Examples ``z`` of one fault, milder and more severe, on other machines. The more examples, the less they are varied."""
    examples = z[rng.integers(len(z), size=VARIANTS)]
    fault = examples * (1 - MACHINE_EFFECT**2 / np.maximum(examples**2, MACHINE_EFFECT**2))
    spread = SEVERITY_SPREAD * rng.random((VARIANTS, 1)) * len(z) ** SEVERITY_DECAY
    of_family = rng.normal(0, FAMILY_SPREAD, (VARIANTS, families.max() + 1))
    severity = np.exp(spread * (rng.normal(size=(VARIANTS, 1)) + of_family[:, families]))
    return severity * fault + MACHINE_KEPT * (examples - fault) + _other_machines(healthy, rng)


def _healthy_variants(healthy: np.ndarray, rng: Generator) -> np.ndarray:
    return rng.normal(HEALTHY_WIDTH * _other_machines(healthy, rng), HEALTHY_NOISE)


def _other_machines(healthy: np.ndarray, rng: Generator) -> np.ndarray:
    """Differences between healthy curves, plus noise: the fewer the curves, the more variation they leave unseen."""
    first, second = healthy[rng.integers(len(healthy), size=(2, VARIANTS))]
    return rng.normal((first - second) / np.sqrt(2), len(healthy) ** -0.5)


@storable("stage expert 2")
@dataclass
class StageExpert:
    """A forest and a linear model on the traits of the examples and of their variants."""

    centre: np.ndarray
    spread: np.ndarray
    forest: Forest
    linear: LinearModel
    #: The squashed examples and variants, their classes, and each trait's standard deviation within each class.
    points: np.ndarray
    point_codes: np.ndarray
    class_spreads: np.ndarray

    @classmethod
    def learn(cls, traits: np.ndarray, codes: np.ndarray, normal: int, families: np.ndarray, rng: Generator) -> Self:
        """Fit on ``traits``, of which those in one of the ``families`` change together."""
        centre, spread = healthy_standard(traits, codes, normal)
        z = (traits - centre) / spread
        counts = np.bincount(codes)
        healthy = z[codes == normal]
        variants = [
            _healthy_variants(healthy, rng)
            if code == normal
            else fault_variants(z[codes == code], healthy, families, rng)
            for code in range(len(counts))
        ]
        X = squash(np.vstack([z, *variants]))
        y = np.append(codes, np.arange(len(counts)).repeat(VARIANTS))
        # With one or two examples, the variants say how a class varies; with more, the examples themselves do.
        of_examples = _class_variances(squash(z), codes)
        variances = of_examples + _class_variances(X, y) / counts[:, None] ** 2
        variances += HEALTHY_SHARE * of_examples[normal] + VARIANCE_FLOOR
        forest = Forest.learn(X, y, TREES, FEATURE_SHARE, rng)
        linear = LinearModel.learn(X, y, PENALTY * len(X))
        return cls(centre, spread, forest, linear, X.astype(np.float32), y, np.sqrt(variances))

    def squashed(self, traits: np.ndarray) -> np.ndarray:
        """What the forest and the linear model read."""
        return squash(self._z(traits))

    def strangeness(self, traits: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """The logarithm of each curve's distance from the nearest point of the class given for it, in its spreads."""
        X = self.squashed(traits) / self.class_spreads[codes]
        for code in np.unique(codes):
            points = self.points[self.point_codes == code] / self.class_spreads[code]
            X[codes == code] -= points[nearest(X[codes == code], points)]
        return np.log(np.linalg.norm(np.sort(np.abs(X))[:, -UNUSUAL_TRAITS:], axis=1) + _LEAST_DISTANCE)

    def contributions(self, traits: np.ndarray, code: int | None, normal: int) -> np.ndarray:
        """How much each of one curve's traits speaks for class ``code`` against health; with none, how far it departs."""
        z = self._z(traits)
        slopes = squash(z) if code is None else self.linear.slopes[code] - self.linear.slopes[normal]
        return np.maximum(slopes * squash(z), 0) * (np.abs(z) > NOTABLE)

    def _z(self, traits: np.ndarray) -> np.ndarray:
        return (traits - self.centre) / self.spread


def _class_variances(X: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return group_means(np.square(X - group_means(X, codes)[codes]), codes)
