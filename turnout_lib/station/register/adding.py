"""Add a file's throws to the store, each one once."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.notes import Wording
from turnout_lib.readers.companions import fit_together
from turnout_lib.readers.times import on_same_clock
from turnout_lib.readers.turnouts import match_turnouts
from turnout_lib.station.languages import reading_notes
from turnout_lib.station.register import journal
from turnout_lib.station.register.curves import META, Trace, load_traces
from turnout_lib.station.register.measures import follow_release, keep_measures, measured
from turnout_lib.station.register.store import LIST, PART, SECOND, Store, listed, moments, now

MINUTE = 60 * SECOND
_KNOWN = Wording("{count:,} throws were in the station already.", "{count:,} 次动作此前已录入本站。")
_REPLACED = Wording(
    "{count:,} throws were in the station with fewer or other samples, and are now judged on this file's.",
    "{count:,} 次动作此前已录入，但采样点较少或不同，现按本文件的数据判定。",
)
_UNDATED = Wording(
    "{count:,} throws have no time, so they are placed after the station's latest.",
    "{count:,} 次动作没有时间，已排在本站最近一次动作之后。",
)
#: Told the name of a step, and the share of it that is done.
Progress = Callable[[str, float], None]


def unwatched(step: str, share: float) -> None:
    """The ``Progress`` that nobody watches."""


@dataclass
class Added:
    """The file's ``curves`` under the station's names, each one's number in the store, and how many were ``new``."""

    curves: Curves
    ids: np.ndarray
    new: int


def add_curves(store: Store, curves: Curves, stamp: str = "", progress: Progress = unwatched) -> Added:
    """Store what is new in ``curves``, to be judged by ``catch_up``. ``stamp`` tells this file from others.

    After a kill, adding the file again adds the rest.
    """
    with store.turn():
        follow_release(store)
        curves = _in_station_terms(store, curves)
        traces = [Trace.of(curve, curves.channels) for curve in curves]
        throws = curves.meta[META].assign(digest=[trace.digest() for trace in traces])
        throws["moment"] = moments(throws["time"])
        stored = _stored_twins(store, throws, traces)
        replaced = _better_copies(store, throws, traces, stored)
        is_new = ~throws.index.isin(stored.index)
        throws = _placed(store, throws, stored)
        undated = throws.loc[is_new, "time"].isna().sum()
        counts = {_KNOWN: len(stored) - len(replaced), _REPLACED: len(replaced), _UNDATED: undated}
        curves.notes += [wording(count=count) for wording, count in counts.items() if count]

        with store.writing():
            number = _record_import(store, curves)
            _keep_clock(store, curves.meta)
        rows = np.flatnonzero(is_new)
        for first in range(0, len(rows), PART):
            progress("storing", first / len(rows))
            part = rows[first : first + PART]
            measures = measured(curves[part], throws["id"].iloc[part])
            with store.writing():
                new = throws.iloc[part].assign(measures=keep_measures(store, measures))
                _keep_throws(store, number, new, [traces[row] for row in part])
                store.run("UPDATE imports SET new = new + ? WHERE id = ?", len(part), number)
        with store.writing():
            if replaced:
                _keep_throws(store, number, throws.loc[list(replaced)].assign(measures=None), list(replaced.values()))
            _keep_later_labels(store, throws[~is_new])
            store.run("UPDATE imports SET stamp = ? WHERE id = ?", stamp, number)
    return Added(curves, throws["id"].to_numpy(), len(rows))


def add_maintenance(store: Store, curves: Curves, visits: pd.DataFrame, source: str) -> Curves:
    """Log the visits of a maintenance file. Returns ``curves`` with what there is to say of that file among their notes."""
    known = known_turnouts(store)
    station = replace(curves, values=[np.empty((0, 0))] * len(known), meta=known)
    fitted = fit_together(station, None, visits)
    with store.writing():
        journal.add_visits(store, fitted.maintenance, source)
    return replace(curves, notes=fitted.curves.notes, skipped=fitted.curves.skipped)


def record_refusal(store: Store, source: str, error: list[str]) -> None:
    """Keep why a file that came unattended couldn't be added, in both languages, for the page to show."""
    with store.writing():
        store.insert("imports", added=now(), source=source, error=json.dumps(error))


def _record_import(store: Store, curves: Curves) -> int:
    reading = json.dumps(reading_notes(curves))
    facts = {"source": curves.source, "simulated": curves.simulated, "throws": len(curves), "reading": reading}
    return store.insert("imports", added=now(), **facts)


def known_turnouts(store: Store) -> pd.DataFrame:
    """The ``turnout``, ``station`` and ``utc_offset_h`` that later files are fitted to."""
    turnouts = store.table("SELECT turnout, station FROM turnouts")
    return turnouts.assign(utc_offset_h=store.setting("utc_offset_h", np.nan))


def _in_station_terms(store: Store, curves: Curves) -> Curves:
    known = known_turnouts(store)
    notes = list(curves.notes)
    return replace(curves, meta=on_same_clock(match_turnouts(curves.meta, known, notes), known), notes=notes)


def _keep_clock(store: Store, meta: pd.DataFrame) -> None:
    if "utc_offset_h" in meta and meta["utc_offset_h"].notna().any():
        store.keep("utc_offset_h", float(meta["utc_offset_h"].dropna().iloc[0]))


def _stored_twins(store: Store, throws: pd.DataFrame, traces: list[Trace]) -> pd.DataFrame:
    """The stored row of each of ``throws`` that the store has already. No stored throw stands for two."""
    columns = "id, operation_id, turnout, direction, time, moment, digest, interval_s"
    dated = throws[throws["time"].notna()]
    span = (int(dated["moment"].min()) - MINUTE, int(dated["moment"].max()) + MINUTE) if len(dated) else (1, 0)
    stored = store.table(f"SELECT {columns} FROM throws WHERE moment BETWEEN ? AND ? AND time IS NOT NULL", *span)
    undated = throws[throws["time"].isna()]
    namesakes = store.table(
        f"SELECT {columns} FROM throws WHERE time IS NULL AND operation_id IN {LIST}", listed(undated["operation_id"])
    )
    twins = _equal_in(undated, namesakes, ["operation_id", "turnout", "digest"])
    twins |= _equal_in(dated, stored, ["turnout", "moment", "digest"])
    unmatched = dated.drop(list(twins), errors="ignore")
    twins |= _near_twins(store, unmatched, stored[~stored["id"].isin(twins.values())], traces)
    return pd.concat([stored, namesakes]).set_index("id").loc[list(twins.values())].reset_index().set_axis(list(twins))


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


def _better_copies(store: Store, throws: pd.DataFrame, traces: list[Trace], stored: pd.DataFrame) -> dict[int, Trace]:
    """The traces that take a stored one's place: fuller ones, and corrected ones. The old curve stays in the store."""
    compared = ["digest", "interval_s"]
    differing = stored[(stored[compared] != throws.loc[stored.index, compared]).any(axis=1)]
    kept = load_traces(store, differing["id"])
    better = {}
    for row, throw, interval_s in zip(differing.index, differing["id"], differing["interval_s"], strict=True):
        if not np.isclose(interval_s, throws.at[row, "interval_s"]) or not traces[row].agrees_with(kept[throw]):
            better[row] = traces[row]
        elif fuller := kept[throw].completed_by(traces[row]):
            better[row] = fuller
    return better


def _placed(store: Store, throws: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """``throws`` with each one's ``id`` and ``moment``. One that is stored already keeps its own, and its time."""
    is_new = ~throws.index.isin(stored.index)
    throws = throws.assign(id=store.value("SELECT coalesce(max(id), 0) FROM throws") + np.cumsum(is_new))
    undated = throws["moment"].isna()
    latest = max([store.value("SELECT coalesce(max(moment), 0) FROM throws"), *throws["moment"].dropna().nlargest(1)])
    throws["moment"] = throws["moment"].fillna(latest + undated.cumsum()).astype("int64")
    for name in ("id", "moment", "time", "operation_id") if len(stored) else ():
        throws.loc[stored.index, name] = stored[name].astype(throws[name].dtype)
    return throws


def _keep_throws(store: Store, number: int, throws: pd.DataFrame, traces: list[Trace]) -> None:
    curve_ids = store.value("SELECT coalesce(max(id), 0) FROM curves") + 1 + np.arange(len(traces))
    packed = pd.DataFrame([trace.pack() for trace in traces], columns=["channels", "samples"])
    store.put("curves", packed.assign(id=curve_ids, **{"import": number}))
    store.put("throws", throws.assign(curve=curve_ids, digest=[trace.digest() for trace in traces]))
    for turnout, station in throws[["turnout", "station"]].drop_duplicates().itertuples(index=False):
        store.run(
            "INSERT INTO turnouts (turnout, station) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET station = ?2 WHERE station = ''",
            turnout,
            station,
        )
    store.judge_again_from(int(throws["moment"].min()))


def _keep_later_labels(store: Store, throws: pd.DataFrame) -> None:
    """A stored throw without a label takes the one that a later file gives it."""
    for label, ids in throws[throws["label"] != ""].groupby("label")["id"]:
        store.run(f"UPDATE throws SET label = ? WHERE label = '' AND id IN {LIST}", label, listed(ids))
