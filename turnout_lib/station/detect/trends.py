"""Each turnout's wear, where it is heading, and how long that leaves."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import t as student

MIN_HISTORY, RECENT, COVERAGE = 40, 100, 0.9
#: Wear speeds up and slows down. The rate ahead is uncertain by this share of itself, and by this much of the level an
#: operation, over and above what the scatter implies. Both were set on simulated histories.
BENDING, WANDER = 0.3, 0.00012
#: No forecast reaches further ahead than this many times the history that it rests on.
REACH = 10


@dataclass
class Forecast:
    """A straight line through recent throws: its ``level`` now, ``slope`` an operation, and their uncertainties."""

    level: float
    slope: float
    scatter: float
    throws: int
    centre: float
    spread: float

    @classmethod
    def of(cls, rises: np.ndarray) -> "Forecast | None":
        """Fit to a series in order of time, in which throws that don't count are NaN; None if too few do."""
        ago = np.flatnonzero(np.isfinite(rises))[-RECENT:]
        if len(ago) < MIN_HISTORY:
            return None
        x, y = ago - (len(rises) - 1.0), rises[ago]
        slope, level = np.polyfit(x, y, 1)
        scatter = np.sqrt(np.square(y - level - slope * x).sum() / (len(x) - 2))
        return cls(
            float(level), float(slope), float(scatter), len(x), float(x.mean()), float(np.square(x - x.mean()).sum())
        )

    def at(self, ahead: np.ndarray | float, single: bool = True) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The value so many operations ahead, with its 90% interval: for a ``single`` throw, or else for the trend."""
        reach = np.asarray(ahead) - self.centre
        variance = self.scatter**2 * (single + 1 / self.throws + reach**2 / self.spread)
        variance += ((BENDING * self.slope) ** 2 + WANDER**2) * reach * np.asarray(ahead)
        half, value = (
            student.ppf((1 + COVERAGE) / 2, self.throws - 2) * np.sqrt(variance),
            self.level + self.slope * np.asarray(ahead),
        )
        return value, value - half, value + half

    def operations_left(self, limit: float) -> tuple[float, float, float]:
        """Operations until the trend reaches ``limit``: likeliest, soonest and latest. NaN is beyond the forecast's reach."""
        ahead = np.arange(REACH * self.throws)
        value, low, high = self.at(ahead, single=False)
        likeliest, soonest, latest = (
            float(ahead[line >= limit][0]) if (line >= limit).any() else np.nan for line in (value, high, low)
        )
        return likeliest, soonest, latest
