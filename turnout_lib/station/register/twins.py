"""Recognise the throws that the store has already, however another export names, rounds or cuts them.

A throw's *twin* is the stored throw that records the same movement.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from turnout_lib.readers.times import on_same_clock
from turnout_lib.readers.turnouts import match_turnouts
from turnout_lib.station.register.curves import Trace, load_traces
from turnout_lib.station.register.store import LIST, SECOND, Store, listed, moments

MINUTE = 60 * SECOND
_STORED = "SELECT id, operation_id, turnout, direction, time, moment, digest, interval_s FROM throws"


@dataclass
class Match:
    """A file's throws compared with the store's. Every attribute is indexed by the throw's row in the file.

    Attributes
    ----------
    throws : DataFrame
        The throws under the station's names and on its clock.
    twins : DataFrame
        The stored row of each throw that the store has already.
    fuller, corrected : dict of Trace
        What would take a stored curve's place: the same curve with more of it, or one that contradicts it.
    notes : list of Note
    """

    throws: pd.DataFrame
    twins: pd.DataFrame
    fuller: dict[int, Trace]
    corrected: dict[int, Trace]
    notes: list[str]

    @property
    def is_new(self) -> np.ndarray:
        """For each throw, whether the store lacks it."""
        return ~self.throws.index.isin(self.twins.index)


def match(store: Store, copies: pd.DataFrame, traces: list[Trace]) -> Match:
    """Compare the throws of a file, as it gives them, with the store. Nothing is written."""
    notes: list[str] = []
    throws = _with_station_names_and_clock(store, copies, notes)
    throws = throws.assign(moment=moments(throws["time"]))
    twins = _stored_twins(store, throws, traces)
    return Match(throws, twins, *_better_copies(store, throws, traces, twins), notes)


def known_turnouts(store: Store) -> pd.DataFrame:
    """The ``turnout``, ``station`` and ``utc_offset_h`` that later files must be converted to."""
    turnouts = store.table("SELECT turnout, station FROM turnouts")
    return turnouts.assign(utc_offset_h=store.setting("utc_offset_h", np.nan))


def _with_station_names_and_clock(store: Store, copies: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    known = known_turnouts(store)
    given, in_use = (
        set(zip(*(table[name].tolist() for name in ("station", "turnout")), strict=True)) for table in (copies, known)
    )
    return on_same_clock(copies if given <= in_use else match_turnouts(copies, known, notes), known)


def _stored_twins(store: Store, throws: pd.DataFrame, traces: list[Trace]) -> pd.DataFrame:
    """The stored row of each of ``throws`` that the store has already. No stored throw stands for two."""
    is_dated = throws["time"].notna()
    span = (int(throws["moment"].min()) - MINUTE, int(throws["moment"].max()) + MINUTE) if is_dated.any() else (1, 0)
    candidates = store.table(
        f"{_STORED} WHERE moment BETWEEN ? AND ? AND time IS NOT NULL AND turnout IN {LIST} "
        f"UNION ALL {_STORED} WHERE time IS NULL AND operation_id IN {LIST}",
        *span,
        listed(throws["turnout"].unique()),
        listed(throws["operation_id"][~is_dated]),
    )
    if candidates.empty:
        return candidates
    dated = throws[is_dated]
    stored = candidates[candidates["time"].notna()]
    twins = _equal_in(throws[~is_dated], candidates.drop(stored.index), ["operation_id", "turnout", "digest"])
    twins |= _equal_in(dated, stored, ["turnout", "moment", "digest"])
    unmatched = dated.drop(list(twins), errors="ignore")
    twins |= _near_twins(store, unmatched, stored[~stored["id"].isin(twins.values())], traces)
    return candidates.set_index("id").loc[list(twins.values())].reset_index().set_axis(list(twins))


def _equal_in(throws: pd.DataFrame, stored: pd.DataFrame, keys: list[str]) -> dict[int, int]:
    if throws.empty or stored.empty:
        return {}
    ours, theirs = (table.assign(repeat=table.groupby(keys).cumcount()) for table in (throws, stored))
    pairs = ours.reset_index(names="row").merge(theirs, on=[*keys, "repeat"])
    return dict(zip(pairs["row"], pairs["id"], strict=True))


def _near_twins(store: Store, throws: pd.DataFrame, stored: pd.DataFrame, traces: list[Trace]) -> dict[int, int]:
    """Throws whose stored copy is rounded otherwise, cut short, or without the seconds that a spreadsheet drops."""
    if throws.empty or stored.empty:
        return {}
    ours = throws.reset_index(names="row")
    ours = pd.concat([ours.assign(minute=ours["moment"] // MINUTE + shift) for shift in (-1, 0, 1)])
    theirs = stored.assign(minute=stored["moment"] // MINUTE)
    pairs = ours.merge(theirs, on=["turnout", "minute"], suffixes=("", "_stored"))
    pairs["apart"] = (pairs["moment"] - pairs["moment_stored"]).abs()
    whole_minute = (pairs["moment"] % MINUTE == 0) | (pairs["moment_stored"] % MINUTE == 0)
    ways = pairs[["direction", "direction_stored"]]
    same_way = (ways["direction"] == ways["direction_stored"]) | (ways == "").any(axis=1)
    # A machine can't throw twice in one second, so at the same stated second even other samples are the same throw.
    pairs["certain"] = (pairs["apart"] == 0) & ~whole_minute
    pairs = pairs[same_way & (pairs["apart"] < np.where(whole_minute, MINUTE, SECOND))].sort_values("apart")
    kept = load_traces(store, pairs["id"])
    twins: dict[int, int] = {}
    for row, throw, certain in zip(pairs["row"], pairs["id"], pairs["certain"], strict=True):
        if row not in twins and throw in kept and (certain or traces[row].agrees_with(kept[throw])):
            twins[row] = throw
            del kept[throw]
    return twins


def _better_copies(
    store: Store, throws: pd.DataFrame, traces: list[Trace], twins: pd.DataFrame
) -> tuple[dict[int, Trace], dict[int, Trace]]:
    """The fuller traces, and the corrected ones."""
    fuller: dict[int, Trace] = {}
    corrected: dict[int, Trace] = {}
    if twins.empty:
        return fuller, corrected
    compared = ["digest", "interval_s"]
    differing = twins[(twins[compared] != throws.loc[twins.index, compared]).any(axis=1)]
    kept = load_traces(store, differing["id"])
    for row, throw, interval_s in zip(differing.index, differing["id"], differing["interval_s"], strict=True):
        if not np.isclose(interval_s, throws.at[row, "interval_s"]) or not traces[row].agrees_with(kept[throw]):
            corrected[row] = traces[row]
        elif completed := kept[throw].completed_by(traces[row]):
            fuller[row] = completed
    return fuller, corrected
