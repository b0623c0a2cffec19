"""Compare every throw with its reference, allowing for what the whole station does."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from turnout_lib.station.detect import common, terms
from turnout_lib.station.detect.baselines import Baselines, learn
from turnout_lib.station.detect.chart import against_fixed, follow, net_change
from turnout_lib.station.detect.chart_records import Compared, Observed, State
from turnout_lib.station.detect.columns import DRIFT, NAMES, SIGNALS, of_kind
from turnout_lib.station.detect.common import COMMON, COMMON_COLUMNS, Spells
from turnout_lib.station.detect.memory import Memory
from turnout_lib.station.detect.populations import is_alternating
from turnout_lib.station.detect.sampling import at_reference_rate
from turnout_lib.station.detect.spread import in_blocks, least_spreads
from turnout_lib.station.options import StationOptions

_DAILY = [f"station {name}" for name in COMMON]
_SPELLS = [
    f"spell {way} {name}"
    for way, names in zip(Spells._fields, (COMMON, COMMON, SIGNALS), strict=True)
    for name in names
]
#: What a throw shared with its station. A memory keeps these, since it keeps too few throws to work them out again.
SHARED = [*_DAILY, *_SPELLS]


@dataclass
class Comparison:
    """For each throw, how it compares; and what is needed to carry on from the last midnight.

    Attributes
    ----------
    values : ndarray of shape (throws, measures)
    compared : Compared
        What the charts found, revised for spells.
    station_wide : ndarray of bool
        Whether its lasting change is one that its station shares, and is no longer excused.
    shared : ndarray of shape (throws, SHARED)
        The common changes of its day and of its spells.
    charged : ndarray of bool
        The throws that show how much of each budget has been used.
    judged : ndarray of bool
        False for throws that a memory holds only as context.
    since : Timestamp
        The midnight before the last throw.
    settled_series, settled_state
        The keys of the series whose baselines were complete by then, and their charts' state at that time.
    """

    values: np.ndarray
    baselines: Baselines
    compared: Compared
    has_peers: np.ndarray
    station_wide: np.ndarray
    shared: np.ndarray
    charged: np.ndarray
    judged: np.ndarray
    since: pd.Timestamp
    settled_series: np.ndarray
    settled_state: State


def compare(throws: pd.DataFrame, options: StationOptions, memory: Memory | None) -> Comparison:
    """Compare placed ``throws``, which are in order of time."""
    measured = np.ascontiguousarray(throws[NAMES].to_numpy(dtype=np.float32))
    baselines = learn(throws, options.sigmas)
    series = throws["series"].to_numpy()
    values = at_reference_rate(measured, throws["interval_s"].to_numpy(), series, baselines)
    openers = throws.drop_duplicates("series").sort_values("series")
    has_own = baselines.basis == terms.OWN
    places = throws[["station", "kind", "day", "time"]].assign(
        peers=common.peer_groups(openers, baselines.population)[series],
        group_number=pd.factorize(openers["turnout_group"])[0][series],
        day_number=(throws["day"] - pd.Timestamp(0)) / pd.Timedelta(days=1),
    )

    # What the station did each day, and how that differs from the days on which each series was commissioned.
    sound = ~(throws["evident"] | throws["set_aside"] | throws["renewal_day"]).to_numpy()
    usable = has_own[series] & sound & (throws["original"] & ~throws["in_test"] & (places["peers"] >= 0)).to_numpy()
    changes = in_blocks(lambda rows: common.as_common(values[rows] - baselines.centre[series[rows]]), len(values))
    changes[~usable] = np.nan
    daily = _as_remembered(throws, _DAILY, common.daily_changes(places, changes))

    conditions = np.column_stack([daily, throws["temperature"].to_numpy(dtype=float)])
    at_first = pd.DataFrame(conditions[baselines.learnt_from]).groupby(series[baselines.learnt_from]).mean()
    at_first = at_first.reindex(range(len(has_own))).to_numpy()[series]
    warming = conditions[:, -1] - at_first[:, -1]
    by_temperature = np.nan_to_num(common.MOST_PER_DEGREE * np.abs(warming))[:, None] * np.not_equal(COMMON, "voltage")
    over_budget, charged = common.over_budget(places, daily, by_temperature)
    observed = Observed(
        values=values,
        least_spread=least_spreads(throws),
        station=(daily - np.nan_to_num(at_first[:, :-1])).astype(np.float32),
        has_peers=places["peers"].to_numpy() >= 0,
        over_budget=over_budget,
        temperature=warming,
        day=places["day_number"].to_numpy(),
        serviced=throws["serviced"].to_numpy(),
        adjusted=throws["adjusted"].to_numpy(dtype=bool),
        service_day=throws["service_day"].to_numpy(),
        alternating=openers["kind"].map(is_alternating).to_numpy(dtype=bool)[series],
        confirmed=(throws["label"] == terms.NORMAL).to_numpy(),
        faulty=~sound,
    )

    # Series with a baseline of their own are charted, from where a memory left off. The rest have a fixed reference.
    keys = openers["series_key"].to_numpy()
    state = State.starting(baselines.centre, baselines.spread, openers["serviced"].to_numpy())
    judged = np.ones(len(throws), dtype=bool)
    if memory:
        remembered = pd.Index(memory.series).get_indexer(keys)
        state[remembered >= 0] = memory.state[remembered[remembered >= 0]]
        judged = ~(throws["time"] < memory.since).to_numpy() | ((remembered < 0) & has_own)[series]
    charted = has_own[series] & judged & (throws["problem"] == "").to_numpy()
    compared = Compared.blank(len(throws))
    fixed = (array[series[~charted]] for array in (baselines.centre, baselines.spread, baselines.known_healthy))
    compared[~charted] = against_fixed(observed[~charted], *fixed)

    # The last day may not be over, so the state to remember is taken before it.
    since = throws["day"].max()
    earlier = (throws["time"] < since).to_numpy()
    follow(state, observed, throws["series"][charted & earlier], compared, options)
    settled = baselines.complete & (np.bincount(series, baselines.window & ~earlier, len(keys)) == 0)
    settled_state = state[settled]
    follow(state, observed, throws["series"][charted & ~earlier], compared, options)

    has_reference = np.isin(baselines.basis, [terms.OWN, terms.TURNOUT])[series]
    spells = _spells(throws, places, compared, judged & has_reference & sound & ~compared.long_departed)
    in_spells = spells.rises - spells.falls
    spells_over, spells_charged = common.over_budget(places, in_spells, by_temperature)
    _allow_for_spells(compared, values, spells, over_budget | spells_over, options.sigmas)
    return Comparison(
        values=measured,
        baselines=baselines,
        compared=compared,
        has_peers=observed.has_peers,
        station_wide=_is_station_wide(compared, values, _larger(observed.station, in_spells)),
        shared=np.hstack([daily, *spells]),
        charged=charged | spells_charged,
        judged=judged,
        since=since,
        settled_series=keys[settled],
        settled_state=settled_state,
    )


def _as_remembered(throws: pd.DataFrame, columns: list[str], found: np.ndarray) -> np.ndarray:
    """What was ``found``, except for the throws of a memory, which bring their own ``columns``."""
    if columns[0] not in throws:
        return found
    remembered = throws[columns].to_numpy(dtype=np.float32)
    return np.where(np.isnan(remembered), found, remembered)


def _larger(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """A day's change and a spell's together: the larger if they go the same way, since it includes the other; else their sum."""
    return np.where(one * other > 0, np.where(np.abs(one) > np.abs(other), one, other), one + other)


def _spells(throws: pd.DataFrame, places: pd.DataFrame, compared: Compared, usable: np.ndarray) -> Spells:
    dips = of_kind("dip")
    changes = np.hstack([compared.change, compared.outside[:, dips]])
    found = Spells.of(places, changes, compared.spread[:, [*COMMON_COLUMNS, *dips]], usable)
    return Spells(*np.split(_as_remembered(throws, _SPELLS, np.hstack(found)), [len(COMMON), 2 * len(COMMON)], axis=1))


def _allow_for_spells(
    compared: Compared, values: np.ndarray, spells: Spells, over_budget: np.ndarray, sigmas: float
) -> None:
    """Spells can be found only once every throw has been charted, so both charts' findings are revised for them."""
    rows = np.flatnonzero(np.hstack(spells).any(axis=1))
    tolerance = sigmas * compared.spread[rows]
    departed = (np.abs(compared.outside[rows]) > tolerance).any(axis=1)
    compared.outside[rows] = left = spells.at(rows).beyond(compared.outside[rows])
    compared.by_station[rows] = (compared.by_station[rows] | departed) & (np.abs(left) <= tolerance).all(axis=1)

    rows = rows[~over_budget[rows].any(axis=1)]
    excused = spells.at(rows)
    net = compared.net[rows]
    compared.lasting[rows] &= np.abs(excused.beyond(net)) >= np.minimum(np.abs(net), DRIFT / 2)
    compared.excuse[rows] = _larger(compared.excuse[rows], excused.rises - excused.falls)
    compared.net[rows] = net_change(values[rows], compared.baseline[rows], compared.excuse[rows])


def _is_station_wide(compared: Compared, values: np.ndarray, station: np.ndarray) -> np.ndarray:
    """Whether the ``station``'s change, excused or not, accounts for over half of each throw's largest lasting change."""
    wide = np.zeros(len(values), dtype=bool)
    rows = np.flatnonzero(compared.lasting.any(axis=1))
    whole = np.abs(compared.net[rows]) * compared.lasting[rows]
    own = np.abs(net_change(values[rows], compared.baseline[rows], station[rows])) * compared.lasting[rows]
    can_be_common = common.MAY_FOLLOW.any(axis=0)
    wide[rows] = (own * can_be_common).max(axis=1) < (whole * can_be_common).max(axis=1) / 2
    return wide
