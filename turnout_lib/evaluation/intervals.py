"""An estimate with its uncertainty."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

LEVEL = 0.95
_UPPER_TAIL = (1 + LEVEL) / 2


class Formatted(str):
    """An interval as text. It remembers the interval, so that a table's CSV file can give the numbers unrounded."""

    interval: "Interval"


@dataclass(frozen=True)
class Interval:
    """An estimate and its 95% interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        text = Formatted(self._text(spec))
        text.interval = self
        return text

    def _text(self, spec: str) -> str:
        if np.isnan(self.value):
            return "n/a"
        if np.isclose(self.low, self.high, rtol=1e-9, atol=1e-12):
            return format(self.value, spec)
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


class Draws(np.ndarray):
    """An estimate and its bootstrap replicates, stacked so that arithmetic on scores carries their uncertainty along.

    The replicates of all scores from one ``Evidence`` are paired, so ``a - b`` holds the draws of a paired difference.
    """

    @classmethod
    def of(cls, estimate: np.ndarray | float, replicates: np.ndarray) -> "Draws":
        """Stack an estimate on its replicates."""
        return np.concatenate([[estimate], replicates]).view(cls)

    @property
    def estimate(self) -> float:
        """The score on the data as it is."""
        return np.asarray(self)[0]

    @property
    def replicates(self) -> np.ndarray:
        """The score on each resampling of the data."""
        return np.asarray(self)[1:]

    def __array_wrap__(self, array: np.ndarray, context: object = None, return_scalar: bool = False) -> np.ndarray:  # type: ignore[override]
        return array[()] if return_scalar else array.view(Draws)


def interval(draws: np.ndarray) -> Interval:
    """The estimate, and the central 95% of the replicates."""
    score = draws.view(Draws)
    low, high = np.quantile(score.replicates, [1 - _UPPER_TAIL, _UPPER_TAIL], method="nearest")
    return Interval(float(score.estimate), float(min(low, score.estimate)), float(max(high, score.estimate)))


def corrected(difference: np.ndarray, comparisons: int) -> Interval:
    """A paired difference with a Bonferroni interval: ``comparisons`` of them all hold together, 95 times in 100.

    The replicates are too few for such far quantiles, so the interval is normal, with their spread.
    """
    draws = difference.view(Draws)
    half = ndtri(1 - (1 - _UPPER_TAIL) / comparisons) * draws.replicates.std()
    return Interval(float(draws.estimate), float(draws.estimate - half), float(draws.estimate + half))


def student_factor(count: np.ndarray | int) -> np.ndarray:
    """How much wider Student's t makes an interval whose spread was itself estimated from ``count`` values."""
    return stdtrit(np.maximum(count - 1, 1), _UPPER_TAIL) / ndtri(_UPPER_TAIL)
