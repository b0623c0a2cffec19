"""What the control charts are given, what they remember, and what they find.

Each record holds arrays with a row for each throw or series. Most have a column for each measure, or for each of ``COMMON``.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from turnout_lib.station.detect import common
from turnout_lib.station.detect.baselines import BASELINE_THROWS
from turnout_lib.station.detect.columns import EFFORT, FLOOR, NAMES

#: A series' scatter may grow to this many times that at commissioning. With no cap, a fault that comes and goes would widen
#: its own control limits.
WIDEST_SCATTER = 1.6


class _Arrays:
    """A dataclass of arrays that have the same number of rows."""

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(**{name: array[rows] for name, array in vars(self).items()})

    def __setitem__(self, rows: Any, other: Self) -> None:
        for name, array in vars(self).items():
            array[rows] = getattr(other, name)


@dataclass
class State(_Arrays):
    """What is known of each series so far."""

    commissioned: np.ndarray
    baseline: np.ndarray
    #: The first chart: the EWMA of the healthy throws, their variance about it, its cap, and how many throws it rests on.
    ewma: np.ndarray
    variance: np.ndarray
    widest_variance: np.ndarray
    throws: np.ndarray
    #: The second chart: the EWMA of the net change since commissioning, and whether it was past a bound at the last throw.
    drift: np.ndarray
    drifted: np.ndarray
    #: An unusual throw that a person has confirmed as healthy, and the drift at the last confirmation; NaN without one.
    known_healthy: np.ndarray
    accepted_drift: np.ndarray
    #: The conditions under which ``ewma`` was formed: the station's change, the temperature and the day, with its weights.
    station: np.ndarray
    temperature: np.ndarray
    day: np.ndarray
    #: The station's change averaged over ``chart.PASSING_DAYS``, and the day of the series' last throw.
    lasting_station: np.ndarray
    last_day: np.ndarray
    #: Sums for the regression of effort on temperature.
    effort_by_degrees: np.ndarray
    squared_degrees: np.ndarray
    #: The time of the last visit, how many throws are still to settle after it, and whether it was an adjustment.
    serviced: np.ndarray
    settling: np.ndarray
    adjusted: np.ndarray
    #: How many throws in a row have departed, and the day on which the first did.
    departures: np.ndarray
    departed_on: np.ndarray
    #: How many in a row have been easier than before, and how many were unusual but confirmed as healthy.
    easier: np.ndarray
    confirmations: np.ndarray
    #: How often a greasing has lowered the baseline.
    renewals: np.ndarray

    @classmethod
    def starting(cls, centre: np.ndarray, spread: np.ndarray, serviced: np.ndarray) -> "State":
        """Series that stand at their commissioning curves."""
        count = len(centre)
        counters = ("squared_degrees", "settling", "departures", "easier", "confirmations", "departed_on", "renewals")
        variance = np.nan_to_num(spread) ** 2
        return cls(
            **{name: centre.copy() for name in ("commissioned", "baseline", "ewma")},
            **{name: np.full_like(centre, np.nan) for name in ("known_healthy", "accepted_drift")},
            **{name: np.full(count, np.nan) for name in ("temperature", "day", "last_day")},
            **{name: np.zeros((count, len(common.COMMON)), np.float32) for name in ("station", "lasting_station")},
            **{name: np.zeros(count, dtype=bool) for name in ("drifted", "adjusted")},
            **{name: np.zeros(count) for name in counters},
            variance=variance,
            widest_variance=WIDEST_SCATTER**2 * (variance + FLOOR**2),
            throws=np.full(count, float(BASELINE_THROWS)),
            drift=np.zeros_like(centre),
            effort_by_degrees=np.zeros((count, len(EFFORT)), np.float32),
            serviced=serviced.copy(),
        )


@dataclass
class Observed(_Arrays):
    """What the charts are told of each throw."""

    #: Its measures, and the smallest standard deviation that its sensor and sampling allow in each.
    values: np.ndarray
    least_spread: np.ndarray
    #: How its station has changed since its series was commissioned; whether enough turnouts show that; and which of those
    #: changes are over their budget.
    station: np.ndarray
    has_peers: np.ndarray
    over_budget: np.ndarray
    #: The degrees by which it is warmer than at commissioning, or NaN.
    temperature: np.ndarray
    day: np.ndarray
    #: Its last visit, as ``timeline.place`` gives it.
    serviced: np.ndarray
    adjusted: np.ndarray
    service_day: np.ndarray
    #: Whether its drive is AC current, and whether a person has labelled it normal.
    alternating: np.ndarray
    confirmed: np.ndarray
    #: Whether nothing may be learnt from it, as from an evident or a labelled fault.
    faulty: np.ndarray


@dataclass
class Compared(_Arrays):
    """Each throw on its series' charts."""

    #: Its series' baseline, standard deviations and count of new baselines, at the time.
    baseline: np.ndarray
    spread: np.ndarray
    renewals: np.ndarray
    #: Its distance outside the first chart's healthy range.
    outside: np.ndarray
    #: Its difference from the EWMA, in ``COMMON``.
    change: np.ndarray
    #: Whether it passed only because its station changed too; or only because it was easier, as after an unlogged greasing.
    by_station: np.ndarray
    eased: np.ndarray
    #: Whether its series was already departing on an earlier day.
    long_departed: np.ndarray
    #: The second chart: the common change that is excused, the change that is left, and where that is past its bound.
    excuse: np.ndarray
    net: np.ndarray
    lasting: np.ndarray

    @classmethod
    def blank(cls, count: int) -> "Compared":
        """Room for so many throws."""
        return cls(
            **{name: np.zeros((count, len(NAMES)), np.float32) for name in ("baseline", "spread", "outside", "net")},
            **{name: np.zeros((count, len(common.COMMON)), np.float32) for name in ("change", "excuse")},
            **{name: np.zeros(count, dtype=bool) for name in ("by_station", "eased", "long_departed")},
            renewals=np.zeros(count),
            lasting=np.zeros((count, len(NAMES)), dtype=bool),
        )
