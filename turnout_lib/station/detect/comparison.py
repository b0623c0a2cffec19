"""Compare every throw with its reference, allowing for what the whole station does."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from turnout_lib.station.detect import terms
from turnout_lib.station.detect.baselines import Baselines, learn
from turnout_lib.station.detect.columns import EFFORT, EFFORTS, NAMES
from turnout_lib.station.detect.episodes import SPELLS, beyond_spells, spell_rises, spell_sizes
from turnout_lib.station.detect.memory import Memory
from turnout_lib.station.detect.populations import is_alternating
from turnout_lib.station.detect.spread import least_spreads, rate_factors
from turnout_lib.station.detect.tracking import Compared, Observed, State, against_fixed, follow
from turnout_lib.station.detect.weather import excused, peer_groups, station_changes

_STATION = [f"station {name}" for name in EFFORTS]
#: What a throw shared with its station. A memory keeps these, since it keeps too few throws to work them out again.
SHARED = [*_STATION, *SPELLS]


@dataclass
class Comparison:
    """For each throw, how it compares; and what is needed to carry on from the last midnight.

    Attributes
    ----------
    outside : ndarray of shape (throws, measures)
        Its distance outside its healthy range, after any common cause is allowed for.
    common : ndarray of bool
        Whether it would have departed but for a common cause.
    station : ndarray of shape (throws, efforts)
        The station's change on its day.
    spells : ndarray
        The sizes of the spells that it was in.
    excused : ndarray of shape (throws, efforts)
        The part of its rise over its baseline that is weather.
    judged : ndarray of bool
        False for throws that a memory holds only as context.
    """

    values: np.ndarray
    baselines: Baselines
    compared: Compared
    outside: np.ndarray
    common: np.ndarray
    station: np.ndarray
    spells: np.ndarray
    excused: np.ndarray
    judged: np.ndarray
    since: pd.Timestamp
    settled_series: np.ndarray
    settled_state: State


def compare(throws: pd.DataFrame, sigmas: float, memory: Memory | None) -> Comparison:
    """Compare placed ``throws``, which are in order of time."""
    values = np.ascontiguousarray(throws[NAMES].to_numpy(dtype=np.float32))
    baselines = learn(throws, sigmas)
    series = throws["series"].to_numpy()
    own = baselines.basis[series] == terms.OWN
    openers = throws.drop_duplicates("series").sort_values("series")
    peers = peer_groups(openers, baselines.population)[series]
    station = _station(throws, values, baselines, peers)
    at_baseline = pd.DataFrame(np.column_stack([station, throws["temperature"]]))[baselines.learnt_from]
    at_baseline = (
        at_baseline.groupby(series[baselines.learnt_from]).mean().reindex(range(len(baselines.basis))).to_numpy()
    )
    first_station = np.nan_to_num(at_baseline[:, :-1])
    first_temperature = at_baseline[:, -1]

    observed = _observe(throws, values, station, baselines.interval_s[series])
    compared = against_fixed(observed, baselines.centre[series], baselines.spread[series], baselines.vouched[series])
    keys = openers["series_key"].to_numpy()
    state = State.starting(baselines.centre, baselines.spread, first_station, openers["serviced"].to_numpy())
    judged = np.ones(len(throws), dtype=bool)
    if memory:
        remembered = pd.Index(memory.series).get_indexer(keys)
        state[remembered >= 0] = memory.state[remembered[remembered >= 0]]
        judged = (
            ~(throws["time"] < memory.since).to_numpy() | ((remembered < 0) & (baselines.basis == terms.OWN))[series]
        )

    since = throws["day"].max()
    earlier = (throws["time"] < since).to_numpy() & throws["time"].notna().all()
    tracked = own & judged & (throws["problem"] == "").to_numpy()
    follow(state, observed, throws["series"][tracked & earlier], compared, sigmas)
    learning_today = np.bincount(series, baselines.window & ~earlier, len(keys)) > 0
    settled = baselines.complete & ~learning_today
    settled_state = state[settled]
    follow(state, observed, throws["series"][tracked & ~earlier], compared, sigmas)

    telling = (
        judged
        & np.isin(baselines.basis, [terms.OWN, terms.TURNOUT])[series]
        & ~observed.faulty
        & ~compared.long_departed
    )
    spells = _as_remembered(throws, SPELLS, spell_sizes(throws, compared, telling))
    outside = beyond_spells(compared.outside, spells)
    departed, departs = ((np.abs(away) > sigmas * compared.spread).any(axis=1) for away in (compared.outside, outside))
    cooling = first_temperature[series] - observed.temperature
    by_weather = excused(station - first_station[series], peers >= 0, cooling, compared.per_degree)
    return Comparison(
        values=values,
        baselines=baselines,
        compared=compared,
        outside=outside,
        common=(compared.by_weather | departed) & ~departs,
        station=station,
        spells=spells,
        excused=by_weather + spell_rises(spells),
        judged=judged,
        since=since,
        settled_series=keys[settled],
        settled_state=settled_state,
    )


def _station(throws: pd.DataFrame, values: np.ndarray, baselines: Baselines, peers: np.ndarray) -> np.ndarray:
    series = throws["series"].to_numpy()
    telling = (baselines.basis[series] == terms.OWN) & (
        throws["original"] & ~throws["evident"] & ~throws["in_test"]
    ).to_numpy()
    rises = np.where(telling[:, None], values[:, EFFORT] - baselines.centre[:, EFFORT][series], np.nan)
    places = throws[["day", "turnout_group"]].assign(peers=peers)
    rises[peers < 0] = np.nan
    found = station_changes(places, pd.DataFrame(rises, columns=list(EFFORTS))).to_numpy()
    return _as_remembered(throws, _STATION, found)


def _as_remembered(throws: pd.DataFrame, columns: list[str], found: np.ndarray) -> np.ndarray:
    remembered = throws.reindex(columns=columns).to_numpy(dtype=float)
    return np.where(np.isnan(remembered), found, remembered)


def _observe(throws: pd.DataFrame, values: np.ndarray, station: np.ndarray, usual_intervals: np.ndarray) -> Observed:
    kinds = {kind: is_alternating(kind) for kind in throws["kind"].unique()}
    return Observed(
        values=values,
        least_spread=least_spreads(throws),
        rate_factor=rate_factors(throws["interval_s"].to_numpy(), usual_intervals),
        weather=station,
        temperature=throws["temperature"].to_numpy(dtype=float),
        day=((throws["day"] - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy(),
        serviced=throws["serviced"].to_numpy(),
        adjusted=throws["adjusted"].to_numpy(dtype=bool),
        service_day=throws["service_day"].to_numpy(),
        alternating=throws["kind"].map(kinds).to_numpy(dtype=bool),
        confirmed=(throws["label"] == terms.NORMAL).to_numpy(),
        faulty=(throws["evident"] | throws["labelled_fault"] | throws["renewal_day"]).to_numpy(),
    )
