"""What a station's machines do together, and how much of that may be excused.

Weather and supply move every machine at once; a fault moves one. So a change is *common* if nearly all turnouts show it that
day, or if turnout after turnout shows it for a *spell* within the day. A common change is excused, but only within a
budget of size and of days. Past that it can't be weather, and becomes one alarm for the station.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from turnout_lib.station.detect.columns import (
    AFTER_INRUSH,
    EFFORT,
    LEVEL,
    LOCK,
    NAMES,
    PROFILE,
    RUN,
    SIGNALS,
    STEP_TIME,
    UNLOCK,
    VOLTAGE,
    of_kind,
    parts_between,
)

#: The quantities that weather or supply can move. The last two are the humps of unlocking and locking, which heat raises.
COMMON = ["level", "power", "time", "voltage", "unlock", "lock"]
#: The measure that stands for each.
COMMON_COLUMNS = np.array([*EFFORT, VOLTAGE, UNLOCK[1], LOCK[2]])
#: The most that weather or supply can add to each, and take from each, as logarithms. Cold oil slows a machine by 30% or more.
MOST_RISE, MOST_FALL = np.array([0.24, 0.24, 0.32, 0.15, 0.24, 0.24]), 0.35
#: A throw that has changed by more than this, twofold, says nothing about its station.
BEYOND_ANY_WEATHER = 0.7
#: A change is the station's if at least this many turnouts are seen, and all but this share of them show it.
FEWEST_TURNOUTS, EXEMPT = 3, 0.3
#: A rise in level must show on more of them. Slide chairs dry out together too, and only the few turnouts that were just
#: greased can tell that from weather.
EXEMPT_FROM_LEVEL = 0.15
#: The station's change is the median of its turnouts', but at most this many times what nearly all of them show.
UNEVEN = np.array([1.25, 1.25, 2.0, 1.25, 1.25, 1.25])
#: The highest of many noisy parts lies this far over its baseline by chance alone.
HUMPS_BY_CHANCE = 0.03
#: On a quiet day, a turnout's last throws stand for it for this many days.
STANDS_FOR_DAYS = 3
#: The most that one degree Celsius can change an effort, as a share.
MOST_PER_DEGREE = 0.015
#: A machine feels a common change up to this many times as much as its station does.
MOST_FELT = 1.5
#: A machine that doesn't follow its station has changed too, net of the weather. At most this much is counted against it
#: for that, which keeps one that is merely sheltered within its bounds.
MOST_ASSUMED = 0.11

#: A throw takes part in a spell if it has moved by this many standard deviations.
MOVED = 2.5
#: A spell ends after this long without such a throw, or after this many other throws in a row.
LONGEST_GAP, OTHERS_IN_A_ROW = np.timedelta64(6, "h"), 2
#: At least this share of the throws within a spell take part.
MOST_THROWS = 0.7
#: A brief dip is the supply's only if it is shallow, and the throws are this close together.
DEEPEST_DIP, DIP_GAP = 0.5, np.timedelta64(10, "m")


class Budget(NamedTuple):
    """A common change of these ``quantities`` beyond this ``size`` is excused on so many ``days`` ``out_of`` the last so many."""

    quantities: tuple[str, ...]
    size: float
    days: int
    out_of: int


#: Only the part of a change that a recorded temperature can't account for is charged.
BUDGETS = [
    Budget(("level", "power"), 0.165, 7, 30),  # a week of rain or frost
    Budget(("level", "power"), -0.165, 3, 30),  # a dip of the supply, now and then
    Budget(("voltage",), 0.1, 3, 30),
    Budget(("voltage",), -0.1, 3, 30),
    Budget(("unlock", "lock"), 0.14, 30, 45),  # a heat wave
    Budget(("level", "power", "time"), 0.14, 180, 300),  # a winter
    Budget(("level", "power", "time"), -0.14, 270, 300),  # the rest of a year that began in midwinter
]
LONGEST_BUDGET = pd.Timedelta(days=max(budget.out_of for budget in BUDGETS))


def _table(rows: Mapping[str, Any]) -> np.ndarray:
    """A row for each of ``COMMON``, with 1 in the listed columns of the measures."""
    table = np.zeros((len(COMMON), len(NAMES)), dtype=np.float32)
    for name, columns in rows.items():
        table[COMMON.index(name), np.concatenate(columns)] = 1
    return table


_OPENING = parts_between(0, 0.3)
_ENDS = np.concatenate([_OPENING, LOCK])
_LEVELS = dict(zip(COMMON, SIGNALS, strict=False))
#: Which measures move with each common change. The supply moves the peak and the step along with the level.
WITH = _table(
    {name: [of_kind("level", "peak", "step", signal=signal)] for name, signal in _LEVELS.items()}
    | {"time": [[RUN, STEP_TIME]], "voltage": [[VOLTAGE]]}
    | {"unlock": [_OPENING, of_kind("spike")], "lock": [LOCK, of_kind("spike")]}
)
HUMPS = WITH[-2:].max(axis=0)
#: Which may move against it. Friction raises the middle of a run, so that its ends seem to sink; and the inrush covers
#: less of a longer run.
AGAINST = _table(
    {name: [np.intersect1d(_ENDS, PROFILE[signal])] for name, signal in _LEVELS.items()} | {"time": [AFTER_INRUSH]}
)
#: A low supply lowers the peak and the step, even where it shows as more current or a longer throw.
_SAGS = _table({name: [of_kind("peak", "step")] for name in COMMON[:3]})
#: For the second chart, whose parts are in amperes or watts and so move with the level too: the measures that may follow a
#: common change in full, and the share of it that every machine is expected to show.
MAY_FOLLOW = WITH + _table({name: [PROFILE[signal]] for name, signal in _LEVELS.items()})
SURELY_FOLLOW = 0.8 * _table(
    {name: [[LEVEL[signal]], PROFILE[signal]] for name, signal in _LEVELS.items()} | {"time": [[RUN]]}
)
SURELY_FOLLOW[:, _ENDS] *= 0.6  # the lock's share of the load doesn't change with the slide chairs' friction


def as_common(changes: np.ndarray) -> np.ndarray:
    """Changes in every measure as changes in ``COMMON``."""
    common = changes[:, COMMON_COLUMNS]
    for column, parts in zip((-2, -1), (UNLOCK, LOCK), strict=True):
        common[:, column] = np.maximum(np.fmax.reduce(changes[:, parts], axis=1) - HUMPS_BY_CHANCE, 0)
    return common


def allowance(rises: np.ndarray, falls: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far each measure may fall and may rise, when the station has risen and fallen so far in ``COMMON``."""
    return falls @ WITH + rises @ AGAINST, rises @ WITH + falls @ AGAINST


def peer_groups(series: pd.DataFrame, populations: np.ndarray) -> np.ndarray:
    """A number for each series, shared by those that feel the same weather; -1 where they are too few to show it.

    They are a station's like machines. A population that is too small joins the station's largest.
    """
    table = series[["station", "turnout_group"]].assign(population=populations)

    def turnouts() -> pd.Series:
        return table.groupby(["station", "population"])["turnout_group"].transform("nunique")

    sizes = turnouts()
    largest = table.loc[sizes.groupby(table["station"]).transform("idxmax"), "population"].to_numpy()
    table["population"] = table["population"].where(sizes > FEWEST_TURNOUTS, largest)
    return np.where(turnouts() >= FEWEST_TURNOUTS, table.groupby(["station", "population"]).ngroup(), -1)


def daily_changes(throws: pd.DataFrame, changes: np.ndarray) -> np.ndarray:
    """For each throw, the change that its ``peers`` had in common on its ``day``.

    ``changes`` are each throw's own from its commissioning curve, or NaN. On a day when fewer than half the turnouts are
    thrown, the latest throws of the others count too.
    """
    place = ["peers", "day"]
    usable = (np.fmax.reduce(np.abs(changes), axis=1) < BEYOND_ANY_WEATHER) & throws["day"].notna()
    seen = throws[place].assign(turnout=throws["group_number"], **dict(zip(COMMON, changes.T, strict=True)))
    daily = seen[usable].groupby([*place, "turnout"]).median().reset_index()
    later = [daily.assign(day=daily["day"] + pd.Timedelta(days=days)) for days in range(STANDS_FOR_DAYS + 1)]
    lately = _shared(pd.concat(later).drop_duplicates([*place, "turnout"]).groupby(place)[COMMON])
    today = _shared(daily.groupby(place)[COMMON]).reindex(lately.index)
    shared = today.where(today["turnouts"] >= lately["turnouts"] / 2, lately, axis=0)
    return throws[place].join(shared, on=place)[COMMON].fillna(0).to_numpy(dtype=np.float32)


def _shared(days: "pd.api.typing.DataFrameGroupBy") -> pd.DataFrame:
    """The turnouts' median change, capped near what nearly all of them show, so that a few faulty ones can't excuse themselves."""
    above = days.quantile(EXEMPT, interpolation="lower")
    above[["level", "power"]] = days.quantile(EXEMPT_FROM_LEVEL, interpolation="lower")[["level", "power"]]
    below = days.quantile(1 - EXEMPT, interpolation="higher")
    least, most = UNEVEN.max() * np.minimum(below.to_numpy(), 0), UNEVEN * np.maximum(above.to_numpy(), 0)
    turnouts = days.size()
    changes = pd.DataFrame(np.clip(days.median().to_numpy(), least, most), turnouts.index, COMMON)
    return changes.assign(turnouts=turnouts)[turnouts >= FEWEST_TURNOUTS]


class Spells(NamedTuple):
    """For each throw, the sizes of the spells that it was in: ``COMMON``'s ``rises`` and ``falls``, and each signal's ``dips``."""

    rises: np.ndarray
    falls: np.ndarray
    dips: np.ndarray

    @classmethod
    def of(cls, throws: pd.DataFrame, changes: np.ndarray, spreads: np.ndarray, usable: np.ndarray) -> "Spells":
        """Find them among the ``usable`` throws. ``changes`` and ``spreads`` hold ``COMMON``, and then each signal's dip."""
        supply = throws.groupby(["station", "kind", "day"]).ngroup().to_numpy()
        rows = np.flatnonzero(usable & throws["time"].notna().to_numpy())
        rows = rows[np.argsort(supply[rows], kind="stable")]
        time, turnout = throws["time"].to_numpy(), throws["group_number"].to_numpy()

        def sizes(change: np.ndarray, spread: np.ndarray, most: float, gap: np.timedelta64) -> np.ndarray:
            found = np.zeros(change.shape, dtype=np.float32)
            for column in range(change.shape[1]):
                counted = change[rows, column] < most
                moved = (change[rows, column] > MOVED * spread[rows, column])[counted]
                among = rows[counted]
                found[among, column] = _spell_sizes(
                    supply[among], time[among], turnout[among], change[among, column], moved, gap
                )
            return found

        common, dips = np.split(changes, [len(COMMON)], axis=1)
        rises, falls = (sizes(sign * common, spreads, BEYOND_ANY_WEATHER, LONGEST_GAP) for sign in (1, -1))
        return cls(rises, falls, sizes(dips, spreads[:, len(COMMON) :], DEEPEST_DIP, DIP_GAP))

    def at(self, rows: np.ndarray) -> "Spells":
        """Those of some throws."""
        return Spells(*(sizes[rows] for sizes in self))

    def beyond(self, outside: np.ndarray) -> np.ndarray:
        """What is left of each throw's distance ``outside`` its range, once its spells are allowed for."""
        rises, falls, dips = (MOST_FELT * sizes for sizes in self)
        may_fall, may_rise = allowance(rises, falls)
        may_fall = np.maximum(may_fall, MOST_FELT * (np.maximum(rises, falls)[:, :, None] * _SAGS).max(axis=1))
        for signal, depth in zip(SIGNALS, dips.T[:, :, None], strict=True):
            may_fall[:, PROFILE[signal]] += depth
            may_fall[:, [LEVEL[signal]]] += depth / 4  # a brief dip covers at most a quarter of the run
            may_rise[:, [*of_kind("dip", "spike", "profile", signal=signal), *of_kind("voltage swing")]] += depth
            may_rise[:, of_kind("ripple", "waves", signal=signal)] += np.where(depth > 0, np.inf, 0)
        return np.maximum(outside - may_rise, 0) + np.minimum(outside + may_fall, 0)


def _spell_sizes(
    supply: np.ndarray,
    time: np.ndarray,
    turnout: np.ndarray,
    change: np.ndarray,
    moved: np.ndarray,
    gap: np.timedelta64,
) -> np.ndarray:
    """For each throw in a spell, the spell's median ``change``; else 0. Throws are in order of time within a ``supply``'s day."""
    sizes = np.zeros(len(change))
    turn = np.flatnonzero(moved)
    if len(turn) < FEWEST_TURNOUTS:
        return sizes
    ends = (np.diff(supply[turn]) != 0) | (np.diff(turn) > OTHERS_IN_A_ROW + 1) | (np.diff(time[turn]) > gap)
    edges = np.concatenate([[0], np.flatnonzero(ends) + 1, [len(turn)]])
    for number in np.flatnonzero(np.diff(edges) >= FEWEST_TURNOUTS):
        members = turn[edges[number] : edges[number + 1]]
        if len(set(turnout[members])) >= FEWEST_TURNOUTS and len(members) >= MOST_THROWS * (np.ptp(members) + 1):
            # Its edges are blurred: a throw just beside one that takes part may have moved less clearly.
            beside = np.clip(np.add.outer(members, [-1, 0, 1]), 0, len(sizes) - 1)
            sizes[beside[supply[beside] == supply[members[0]]]] = np.median(change[members])
    return sizes


def over_budget(throws: pd.DataFrame, changes: np.ndarray, by_temperature: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which of each throw's common ``changes`` are too large, or have lasted too long, to be excused.

    Also marks one throw of each day that was charged to a budget. A memory keeps those, and so knows what has been used.
    """
    run_out = (changes > MOST_RISE) | (changes < -MOST_FALL)
    unaccounted = changes - np.clip(changes, -by_temperature, by_temperature)
    charged = np.zeros(len(throws), dtype=bool)
    day = throws["day_number"].to_numpy()
    peers = throws["peers"].to_numpy()
    for budget in BUDGETS:
        columns = np.isin(COMMON, budget.quantities)
        beyond = (unaccounted[:, columns] / budget.size > 1).any(axis=1)
        for group in np.unique(peers[beyond]):
            rows = np.flatnonzero(peers == group)
            days, first = np.unique(day[rows[beyond[rows]]], return_index=True)
            charged[rows[beyond[rows]][first]] = True
            used = np.searchsorted(days, day[rows], "right") - np.searchsorted(days, day[rows] - budget.out_of, "right")
            # Once over budget it stays so while the change hovers about that size.
            run_out[rows] |= (used > budget.days)[:, None] & columns & (changes[rows] / budget.size > 0.75)
    return run_out, charged
