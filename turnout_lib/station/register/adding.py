"""Add a file's throws to the store, each one once."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.notes import Wording
from turnout_lib.readers.companions import fit_together
from turnout_lib.station.languages import in_both_languages, reading_notes
from turnout_lib.station.register import journal
from turnout_lib.station.register.copies import copies_in, keep_copies, keep_curve
from turnout_lib.station.register.curves import META
from turnout_lib.station.register.imports import IS_HELD
from turnout_lib.station.register.store import LIST, Store, listed, now
from turnout_lib.station.register.twins import Match, known_turnouts, match

_KNOWN = Wording("{count:throw was|throws were} in the station already.", "{count:,} 次动作此前已录入本站。")
_REPLACED = Wording(
    "{count:throw was|throws were} in the station with fewer or other samples. This file's are now judged.",
    "{count:,} 次动作此前已录入，但采样点较少或不同，现按本文件的数据判定。",
)
_RELABELLED = Wording(
    "{count:throw|throws} had another label in an earlier file. This file's now holds.",
    "{count:,} 次动作在此前的文件中标注不同，现采用本文件的标注。",
)
_UNDATED = Wording(
    "{count:throw has no time, so it is|throws have no time, so they are} placed after the station's latest.",
    "{count:,} 次动作没有时间，已排在本站最近一次动作之后。",
)
_STRANGERS = Wording(
    "Turnouts that the station didn't have before: {count:,}, such as {name}.",
    "本站此前没有的道岔：{count:,} 组，如 {name}。",
)
_FAR_AHEAD = Wording(
    "{source} has a visit on {time:%Y-%m-%d}, which changes nothing until then. Check the year.",
    "{source} 中有一次检修的日期为 {time:%Y-%m-%d}，在此之前不起作用。请检查年份。",
)


@dataclass
class Added:
    """The file's ``curves`` under the station's names, each one's number in the store, and how many were ``new``."""

    curves: Curves
    ids: np.ndarray
    new: int


def add_curves(store: Store, curves: Curves, stamp: str = "", is_history: bool = False) -> Added:
    """Store what is new in ``curves``, all or none, to be judged by ``catch_up``. Check ``misfits`` first.

    A watched file's ``stamp`` is its name, size and time, by which it is known not to need reading again. The labels of a
    history count as findings, as they do without a store.
    """
    copies, traces = copies_in(curves)
    with store.lock(), store.writing():
        number = _record_import(store, curves, stamp, is_history)
        found = match(store, keep_copies(store, number, copies, traces), traces)
        known = set(store.values("SELECT turnout FROM turnouts"))
        ids, notes = admit(store, number, found)
        if known and (strangers := sorted(set(found.throws["turnout"].unique()) - known - {""})):
            notes.append(_STRANGERS(count=len(strangers), name=strangers[0]))
        curves = replace(
            curves, meta=curves.meta.assign(**found.throws[["turnout", "time"]]), notes=[*curves.notes, *notes]
        )
        new = int(found.is_new.sum())
        reading = json.dumps(reading_notes(curves))
        store.run("UPDATE imports SET included = TRUE, new = ?, reading = ? WHERE id = ?", new, reading, number)
        _forget_held_versions(store, number, curves.source)
    return Added(curves, ids, new)


def hold_curves(store: Store, curves: Curves, reasons: Sequence[str], stamp: str = "", is_history: bool = False) -> int:
    """Keep a file aside, where it changes no verdict until somebody accepts it. Returns its number."""
    with store.lock(), store.writing():
        number = _record_import(store, curves, stamp, is_history)
        keep_copies(store, number, *copies_in(curves))
        _forget_held_versions(store, number, curves.source)
        why = json.dumps([in_both_languages(reason) for reason in reasons])
        store.run(
            "UPDATE imports SET reasons = ?, reading = ? WHERE id = ?", why, json.dumps(reading_notes(curves)), number
        )
    return number


def add_maintenance(store: Store, curves: Curves, visits: pd.DataFrame, source: str) -> Curves:
    """Log the visits of a maintenance file. Returns ``curves`` with the notes on that file added to their own."""
    known = known_turnouts(store)
    station = replace(curves, values=[np.empty((0, 0))] * len(known), meta=known)
    fitted = fit_together(station, None, visits)
    furthest = visits["time"].max()
    is_slip = furthest > datetime.now() + journal.FURTHEST_AHEAD
    notes: list[str] = [_FAR_AHEAD(source=source, time=furthest)] if is_slip else []
    with store.writing():
        reading = json.dumps(reading_notes(Curves([], (), notes=notes)))
        number = store.insert("imports", added=now(), source=source, visits=len(visits), included=True, reading=reading)
        journal.add_visits(store, fitted.maintenance, number, source)
    return replace(curves, notes=[*fitted.curves.notes, *notes], skipped=fitted.curves.skipped)


def _record_import(store: Store, curves: Curves, stamp: str, is_history: bool) -> int:
    facts = {"source": curves.source, "simulated": curves.simulated, "throws": len(curves)}
    return store.insert("imports", added=now(), stamp=stamp, is_history=is_history, **facts)


def _forget_held_versions(store: Store, number: int, source: str) -> None:
    """Delete held imports that import ``number`` contains whole, so that a file that is given again or grows is held once.

    An import that the journal mentions stays.
    """
    unmentioned = "NOT EXISTS (SELECT 1 FROM entries WHERE file = imports.id)"
    copies = "SELECT id FROM file_copies WHERE import = ?"
    for held in store.values(f"SELECT id FROM imports WHERE source = ? AND {IS_HELD} AND {unmentioned}", source):
        if not store.value(f"{copies} EXCEPT {copies}", held, number):
            store.run("DELETE FROM imports WHERE id = ?", held)
            store.run("DELETE FROM copy_runs WHERE import = ?", held)


def admit(store: Store, number: int, found: Match) -> tuple[np.ndarray, list[str]]:
    """Make throws of the stored copies of import ``number``. Returns each one's throw, and notes for the user."""
    throws = _placed(store, found)
    better = found.fuller | found.corrected
    for row, trace in found.fuller.items():
        throws.loc[row, ["curve", "digest"]] = keep_curve(store, number, trace), trace.digest()
    changed = throws[found.is_new | throws.index.isin(list(better))]
    if len(changed):
        _keep_throws(store, number, changed)
    relabelled = _keep_labels(store, throws, store.value("SELECT is_history FROM imports WHERE id = ?", number))
    counts = {
        _KNOWN: len(found.twins) - len(better),
        _REPLACED: len(better),
        _RELABELLED: relabelled,
        _UNDATED: throws["time"][found.is_new].isna().sum(),
    }
    notes = [*found.notes, *(wording(count=count) for wording, count in counts.items() if count)]
    return throws["id"].to_numpy(), notes


def _placed(store: Store, found: Match) -> pd.DataFrame:
    """The throws with each one's ``id`` and ``moment``. One that is stored already keeps its own, and its time.

    Each copy records its throw's number and, if undated, its moment. So a withdrawn file that is put back gets the same
    numbers again, and the findings on its throws apply again.
    """
    throws = found.throws
    taken = store.values(f"SELECT id FROM throws WHERE id IN {LIST}", listed(throws["throw"].dropna()))
    ids = throws["throw"].mask(throws["throw"].isin(taken) | throws["throw"].duplicated())
    is_unnumbered = ids.isna() & found.is_new
    last_throw = store.setting("last_throw")
    store.keep("last_throw", last_throw + int(is_unnumbered.sum()))
    placed = throws["moment"].fillna(throws["arrival"])
    latest = max([store.value("SELECT coalesce(max(moment), 0) FROM throws"), *placed.dropna().nlargest(1)])
    throws = throws.assign(
        id=ids.fillna(last_throw + is_unnumbered.cumsum()).astype("int64"),
        moment=placed.fillna(latest + placed.isna().cumsum()).astype("int64"),
    )
    for name in ("id", "moment", "time", "operation_id") if len(found.twins) else ():
        throws.loc[found.twins.index, name] = found.twins[name].astype(throws[name].dtype)
    store.connection.executemany(
        "UPDATE copies SET throw = ?1, arrival = iif(time IS NULL, ?2, NULL) WHERE id = ?3 AND throw IS NOT ?1",
        zip(*(throws[name].tolist() for name in ("id", "moment", "copy")), strict=True),
    )
    return throws


def _keep_throws(store: Store, number: int, throws: pd.DataFrame) -> None:
    """Store new throws, and better curves of old ones. Labels are left to ``_keep_labels``."""
    had = dict(store.run(f"SELECT id, label FROM throws WHERE label != '' AND id IN {LIST}", listed(throws["id"])))
    labels = [had.get(throw, "") for throw in throws["id"].tolist()]
    rows = throws[["id", "moment", "curve", "digest", *META]]
    store.put("throws", rows.assign(label=labels, measures=None, **{"import": number}))
    for turnout, station in dict.fromkeys(zip(throws["turnout"].tolist(), throws["station"].tolist(), strict=True)):
        store.run(
            "INSERT INTO turnouts (turnout, station) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET station = ?2 WHERE station = ''",
            turnout,
            station,
        )
    if store.setting("utc_offset_h") is None and throws["utc_offset_h"].notna().any():
        store.keep("utc_offset_h", float(throws["utc_offset_h"].dropna().iloc[0]))
    store.judge_again_from(int(throws["moment"].min()))


def _keep_labels(store: Store, throws: pd.DataFrame, is_history: bool) -> int:
    """A throw has the label that a file last gave it. Returns how many had another before."""
    relabelled = 0
    for label in set(throws["label"].unique()) - {""}:
        changed = f"(label != ? OR is_history < ?) AND id IN {LIST}"
        which = (label, is_history, listed(throws["id"][throws["label"] == label]))
        relabelled += store.value(
            f"SELECT count(*) FROM throws WHERE label NOT IN ('', ?) AND {changed}", label, *which
        )
        first_finding = store.value(
            f"SELECT min(moment) FROM throws WHERE (is_history OR ?) AND {changed}", is_history, *which
        )
        store.run(
            f"UPDATE throws SET label = ?, is_history = is_history OR ? WHERE {changed}", label, is_history, *which
        )
        if first_finding is not None:  # only a history's labels change verdicts
            store.judge_again_from(first_finding)
    return relabelled
