"""Where each turnout's wear is heading, and how long that leaves."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

MIN_HISTORY, RECENT, COVERAGE = 40, 100, 0.9
#: Wear speeds up and slows down. The rate ahead is uncertain by this share of itself, and by this much of the level an
#: operation, over and above what the scatter implies. Both were set on simulated histories.
BENDING, WANDER = 0.3, 0.0002
#: No forecast reaches further ahead than this many times the history that it rests on.
REACH = 10
#: On ``MIN_HISTORY`` throws or more, Student's t is within 3% of this.
_DEVIATIONS = NormalDist().inv_cdf((1 + COVERAGE) / 2)


@dataclass(frozen=True)
class Forecast:
    """A straight line through recent throws, counted back from the latest.

    Attributes
    ----------
    level, slope : float
        Its value at the latest throw, and its rise an operation.
    scatter : float
        The standard deviation of throws about it.
    throws : int
    centre, spread : float
        The mean of the throws' numbers, and their sum of squares about that.
    """

    level: float
    slope: float
    scatter: float
    throws: int
    centre: float
    spread: float

    @classmethod
    def of(cls, rises: np.ndarray) -> "Forecast | None":
        """Fit to a series in order of time, in which throws that don't count are NaN; None if too few do."""
        counted = np.flatnonzero(np.isfinite(rises))[-RECENT:]
        if len(counted) < MIN_HISTORY:
            return None
        numbers = counted - (len(rises) - 1.0)
        values = rises[counted]
        centre = numbers.mean()
        spread = np.square(numbers - centre).sum()
        slope = (numbers - centre) @ values / spread
        level = values.mean() - slope * centre
        scatter = np.sqrt(np.square(values - level - slope * numbers).sum() / (len(counted) - 2))
        return cls(float(level), float(slope), float(scatter), len(counted), float(centre), float(spread))

    def at(self, ahead: np.ndarray | float, single: bool = True) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The value so many operations ahead, with its 90% interval: for a ``single`` throw, or else for the trend."""
        ahead = np.asarray(ahead)
        reach = ahead - self.centre
        variance = self.scatter**2 * (single + 1 / self.throws + reach**2 / self.spread)
        variance += ((BENDING * self.slope) ** 2 + WANDER**2) * reach * ahead
        half = _DEVIATIONS * np.sqrt(variance)
        value = self.level + self.slope * ahead
        return value, value - half, value + half

    def operations_left(self, limit: float) -> tuple[float, float, float]:
        """Operations until the trend reaches ``limit``: likeliest, soonest and latest. NaN is beyond the forecast's reach."""
        value, low, high = self.at(np.arange(REACH * self.throws), single=False)
        likeliest, soonest, latest = (
            float((line >= limit).argmax()) if line.max() >= limit else np.nan for line in (value, high, low)
        )
        return likeliest, soonest, latest
