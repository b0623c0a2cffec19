"""Conformal prediction: the classes that can't be ruled out, at a level that is calibrated on held-out records."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from turnout_lib.methods.storing import storable

#: A class with this share of the likeliest one's probability is a close call. An accurate model's conformal sets leave even
#: those out, since they may miss one record in ten.
CLOSE_CALL = 0.25
#: A probability this close to its threshold, relatively, ties with it and stays in the set. A model that floors its scores
#: gives many records one probability, and the processor's rounding must not decide their sets.
_TIED = 1e-9


@storable("conformal calibration 1")
@dataclass
class Calibration:
    """The probability that each held-out record's true class got, in rising order, for each family of classes.

    Each family is calibrated by itself. With health as one and the faults as the other, the sets hold the true fault as
    often as they should, however rare faults were in training.
    """

    #: Each class's family, numbered from 0.
    families: np.ndarray
    chances: list[np.ndarray]

    @classmethod
    def learn(cls, probabilities: np.ndarray, codes: np.ndarray, families: np.ndarray | None = None) -> Self:
        """From the ``probabilities`` that records of classes ``codes`` got from a model that wasn't fitted on them."""
        families = np.zeros(probabilities.shape[1], int) if families is None else families
        of_truth = probabilities[np.arange(len(codes)), codes]
        return cls(families, [np.sort(of_truth[families[codes] == family]) for family in range(families.max() + 1)])

    def thresholds(self, level: float) -> np.ndarray:
        """For each class, the probability under which it is ruled out; NaN where too few records were held out to say.

        A new record is as likely to take any place among n held-out ones, so it falls under the k-th lowest with a chance
        of k / (n + 1).
        """
        ranks = [int((1 - level) * (len(chances) + 1) + 1e-9) for chances in self.chances]
        found = [chances[rank - 1] if rank else np.nan for chances, rank in zip(self.chances, ranks, strict=True)]
        return np.array(found)[self.families]


def members(probabilities: np.ndarray, level: float, calibration: Calibration | None) -> np.ndarray:
    """Whether each class (columns) is in each record's set. The likeliest always is, so that no set is empty.

    Without a threshold the probabilities are trusted as they are: classes join until they add up to ``level``.
    """
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, as 0.9 does; got {level}.")
    order = np.argsort(-probabilities, axis=1, kind="stable")
    falling = np.take_along_axis(probabilities, order, axis=1)
    likelier = np.take_along_axis(falling.cumsum(axis=1) - falling, order.argsort(axis=1), axis=1)
    thresholds = np.nan if calibration is None else calibration.thresholds(level)
    reaches_threshold = probabilities >= thresholds * (1 - _TIED)
    return np.where(np.isnan(thresholds), likelier < level, reaches_threshold) | (likelier == 0)


def close_calls(probabilities: np.ndarray) -> np.ndarray:
    """Whether each class is nearly as likely as its record's likeliest."""
    return probabilities >= CLOSE_CALL * probabilities.max(axis=1, keepdims=True)


def named_sets(classes: np.ndarray, probabilities: np.ndarray, inside: np.ndarray) -> list[list]:
    """For each record, the ``classes`` that are ``inside`` its set, likeliest first."""
    order = np.argsort(-probabilities, axis=1, kind="stable")
    return [classes[ranked[chosen[ranked]]].tolist() for ranked, chosen in zip(order, inside, strict=True)]
