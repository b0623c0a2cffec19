"""Where a turnout's wear is heading, and how long that leaves.

Wear often lies still, then sets in and speeds up, and a straight line through it promises far too much time. So the forecast
tries many days of onset, each with linear, square, cubic and steeper growth, and weighs each by how well it fits. It is a sample of
possible futures drawn with those weights.
"""

from dataclasses import dataclass

import numpy as np

#: A forecast needs so many throws, and rests on at most so many of the latest.
MIN_HISTORY, RECENT = 40, 600
#: Throws are averaged in so many groups, since neighbours share their weather and don't count as separate evidence.
GROUPS = 40
#: The onsets that are tried, in lengths of the history before its end; and the powers of growth, with their prior weights.
ONSETS = np.concatenate([np.geomspace(0.06, 0.9, 14), [1, 1.25, 1.5, 2, 3, 4]])
POWERS = {1: 0.4, 2: 0.25, 3: 0.2, 6: 0.15}
#: The prior's width for the size of a rise. The wider it is, the better a curve must fit to be preferred to no rise at all.
PRIOR_RISE = 0.15
#: A rise is clear from this size, and this many standard errors. Rain alone can do less.
CLEAR_RISE, CLEAR_ERRORS = 0.05, 5
#: No rise is forecast beyond a doubling: the turnout would have failed.
MOST_RISE = 1.0
#: No fitted curve is exactly right. So future growth is uncertain by this share of itself, and drifts by this much a throw.
#: Both were set on simulated histories.
BENDING, WANDER = 0.35, 0.0002
#: No forecast reaches further ahead than this many times the history that it rests on.
REACH = 10
#: The likeliest value, and the ends of the 90% interval.
QUANTILES = (0.5, 0.05, 0.95)
#: A fall of this much, between the means of so many throws before and after, is a greasing.
GREASED_BY, EITHER_SIDE = 0.03, 8

_ONSET, _POWER = (grid.ravel() for grid in np.meshgrid(ONSETS, list(POWERS)))
_PRIOR = np.repeat(list(POWERS.values()), len(ONSETS)) / len(ONSETS)
_FUTURES = 300
#: Times a sorted sample of futures, this gives what ``np.quantile`` would, far sooner.
_QUANTILE_WEIGHTS = np.maximum(1 - np.abs(np.arange(_FUTURES) - np.outer(QUANTILES, _FUTURES - 1)), 0)
#: Every forecast uses the same draws, so that the same throws always give the same dates.
_NORMAL = np.random.default_rng(0).normal(size=(5, _FUTURES))


@dataclass(frozen=True)
class Forecast:
    """Possible futures. In each, wear has grown ``by`` so much to its ``level`` now, as a ``power`` of the ``age`` since onset.

    Ages are in operations. Single throws ``scatter`` about that, and the history is so many ``throws`` long.
    """

    level: np.ndarray
    by: np.ndarray
    age: np.ndarray
    power: np.ndarray
    scatter: float
    throws: int

    @classmethod
    def of(cls, rises: np.ndarray) -> "Forecast | None":
        """Fit to a series in order of time, in which throws that don't count are NaN; None if too few do."""
        counted = np.flatnonzero(np.isfinite(rises))[-RECENT:]
        if len(counted) < MIN_HISTORY:
            return None
        span = len(rises) - counted[0]
        edges = np.linspace(0, len(counted), GROUPS + 1).astype(int)
        ago, values = (
            np.add.reduceat(each, edges[:-1]) / np.diff(edges) for each in (len(rises) - 1 - counted, rises[counted])
        )

        # Each curve runs from 0 at its onset to 1 now, and is fitted by least squares.
        curves = np.maximum(1 - ago / (span * _ONSET[:, None]), 0) ** _POWER[:, None]
        centred = curves - curves.mean(axis=1, keepdims=True)
        squares = np.maximum(np.square(centred).sum(axis=1), 1e-12)
        by = centred @ values / squares
        unexplained_if_flat = values.var() * GROUPS + 1e-9
        unexplained = np.maximum(unexplained_if_flat - by**2 * squares, 1e-9)
        noise = np.sqrt(unexplained / (GROUPS - 3))
        by_error = noise / np.sqrt(squares)
        # Each curve's weight is its approximate marginal likelihood. The last is that of no rise at all.
        fit = -GROUPS / 2 * np.log(np.append(unexplained, unexplained_if_flat))
        weights = np.exp(fit - fit.max()) * np.append(_PRIOR * np.minimum(by_error / PRIOR_RISE, 1), 1)

        drawn = np.searchsorted(np.cumsum(weights) / weights.sum(), (np.arange(_FUTURES) + 0.5) / _FUTURES)
        grows = drawn < len(by)
        drawn = np.minimum(drawn, len(by) - 1)
        risen = grows * (by[drawn] + by_error[drawn] * _NORMAL[0])
        level = values.mean() + risen * (1 - curves.mean(axis=1)[drawn]) + noise[drawn] / np.sqrt(GROUPS) * _NORMAL[1]
        ahead_by = np.maximum(risen, 0) * np.exp(BENDING * _NORMAL[2])
        # A steep curve through a few noisy throws would explode, so a rise that may be chance goes on at its mean pace.
        clear = (by > np.maximum(CLEAR_RISE, CLEAR_ERRORS * by_error))[drawn]
        onset = np.where(clear, _ONSET[drawn], np.maximum(_ONSET[drawn], 1))
        return cls(level, ahead_by, span * onset, np.where(clear, _POWER[drawn], 1), scatter_of(rises[counted]), span)

    def at(self, ahead: np.ndarray | float) -> np.ndarray:
        """A single throw's rise so many operations ahead: the likeliest, and the low and high end of its 90% interval."""
        ahead = np.asarray(ahead)[..., None]
        grown = self.by * ((1 + ahead / self.age) ** self.power - 1)
        chance = self.scatter * _NORMAL[3] + WANDER * ahead * _NORMAL[4]
        futures = np.sort(np.minimum(self.level + grown + chance, MOST_RISE))
        return _QUANTILE_WEIGHTS @ futures.T

    def operations_left(self, limit: float) -> np.ndarray:
        """Operations until the trend reaches ``limit``: likeliest, soonest and latest. NaN is beyond the forecast's reach."""
        times_as_much = 1 + np.maximum(limit - self.level, 0) / np.maximum(self.by, 1e-9)
        left = np.sort(self.age * (times_as_much ** (1 / self.power) - 1))[(np.array(QUANTILES) * _FUTURES).astype(int)]
        return np.where(left < REACH * self.throws, np.ceil(left), np.nan)


def scatter_of(rises: np.ndarray) -> float:
    """The standard deviation of single throws about their trend, from the differences between neighbours."""
    return float(np.abs(np.diff(rises)).mean() * np.sqrt(np.pi) / 2)


@dataclass(frozen=True)
class Greasings:
    """Where wear fell, whether a greasing was logged or not: the throws ``at`` which, from what ``peaks``, and ``by`` how much."""

    at: np.ndarray
    peaks: np.ndarray
    by: np.ndarray

    @classmethod
    def of(cls, rises: np.ndarray) -> "Greasings":
        """Find them in a series in which throws that don't count are NaN."""
        counted = np.flatnonzero(np.isfinite(rises))
        if len(counted) < 2 * EITHER_SIDE:
            return cls(counted[:0], rises[:0], rises[:0])
        means = np.convolve(rises[counted], np.full(EITHER_SIDE, 1 / EITHER_SIDE), "valid")
        falls = means[:-EITHER_SIDE] - means[EITHER_SIDE:]
        # The difference of two such means scatters half as much as a throw does, so this is four standard deviations.
        clear = np.flatnonzero(falls > max(GREASED_BY, 2 * scatter_of(rises[counted])))
        stretches = np.split(clear, np.flatnonzero(np.diff(clear) > EITHER_SIDE) + 1)
        found = np.array([stretch[falls[stretch].argmax()] for stretch in stretches if len(stretch)], dtype=int)
        return cls(counted[found + EITHER_SIDE], means[found], falls[found])

    def ungreased(self, rises: np.ndarray) -> np.ndarray:
        """The series to forecast from: the present cycle or, while that is young, the earlier ones too, joined on to it."""
        if not len(self.at):
            return rises
        last_cycle = np.diff(self.at, prepend=0)[-1]
        if np.isfinite(rises[self.at[-1] :]).sum() >= max(MIN_HISTORY, last_cycle / 2):
            return rises[self.at[-1] :]
        return rises - (np.arange(len(rises))[:, None] < self.at) @ self.by

    def outlasted(self, left: np.ndarray, throws: int, limit: float) -> np.ndarray:
        """The operations ``left`` to a turnout that is greased regularly, given those that it has without greasing.

        If a greasing is due before the limit, and each cycle peaks higher than the last, the limit is reached when those
        peaks reach it. The soonest date is never put back, since a greasing may be missed.
        """
        if len(self.at) < 2:
            return left
        period = np.median(np.diff(self.at))
        due = self.at[-1] + period - throws
        slope, peak_now = np.polyfit(self.at[-4:] - throws, self.peaks[-4:], 1)
        if left[0] < due or due < -period / 2 or slope * period < GREASED_BY / 3:
            return left
        by_peaks = np.ceil(max((limit - peak_now) / slope + period / 2, due))
        return np.array([np.fmax(left[0], by_peaks), np.fmin(left[1], by_peaks / 2), np.fmax(left[2], 3 * by_peaks)])
