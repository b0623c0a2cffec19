"""Bring the verdicts up to date with the throws, the visits and the findings.

Whatever changes the store notes the moment from which verdicts are out of date. The detector then resumes from the last
checkpoint before that moment, so a new day costs a day's work, and a late file the work from its own date on.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from turnout_lib.notes import Note
from turnout_lib.readers.turnouts import match_turnouts
from turnout_lib.station.detect.events import events
from turnout_lib.station.detect.judge import Memory, Verdicts, judge
from turnout_lib.station.detect.remarks import notes_on_silence, silences
from turnout_lib.station.detect.turnouts import maintenance_list
from turnout_lib.station.languages import in_both_languages
from turnout_lib.station.options import StationOptions
from turnout_lib.station.outlook import forecast_line
from turnout_lib.station.register import journal
from turnout_lib.station.register.curves import load_curves
from turnout_lib.station.register.gathering import update_alarms
from turnout_lib.station.register.imports import out_of_step
from turnout_lib.station.register.measures import (
    follow_release,
    is_of_this_release,
    load_measures,
    measure_new,
    packed,
    unpacked,
)
from turnout_lib.station.register.models import current_model
from turnout_lib.station.register.settings import options_of
from turnout_lib.station.register.store import BEGINNING, DAY, END, LIST, Store, listed, times
from turnout_lib.station.register.twins import known_turnouts
from turnout_lib.station.register.withdrawing import follow_imports

#: Throws are judged in batches of about this many, in whole days. That bounds the memory used, and the work lost in a crash.
BATCH = 50_000
#: Until a store has this many throws for each turnout, it keeps no checkpoints and is judged whole at every change. A
#: checkpoint would hold most of those throws anyway, so it would save no time; and baselines are still being learnt.
CHECKPOINTS_FROM = 100
#: A turnout's wear and forecast come from this many of its latest throws.
RECENT = 300
#: A callback that is given the name of a step, and the share of it that is done.
Progress = Callable[[str, float], None]


@dataclass
class Checkpoint:
    """The detector's ``memory``, and each turnout's ``recent`` verdicts, after every throw up to the moment ``through``."""

    through: int = BEGINNING
    memory: Memory | None = None
    recent: pd.DataFrame | None = None


def is_behind(store: Store) -> bool:
    """Whether ``catch_up`` has anything to do."""
    return bool(store.value("SELECT 1 FROM changes") or out_of_step(store)) or not is_of_this_release(store)


def catch_up(store: Store, progress: Progress = lambda step, share: None) -> None:
    """Judge whatever is out of date. After a kill, the next call goes on from the last whole batch."""
    with store.lock():
        follow_imports(store)
        follow_release(store)
        measure_new(store)
        start = None
        while (since := store.value("SELECT min(moment) FROM changes")) is not None:
            first, last = (store.value(f"SELECT coalesce({end}(moment), 0) FROM throws") for end in ("min", "max"))
            start = max(since, first) if start is None else start
            progress("judging", float(np.clip((since - start) / max(last - start, 1), 0, 1)))
            _judge_batch(store)


def _judge_batch(store: Store) -> None:
    with store.reading():
        last_change, since = store.run("SELECT max(id), min(moment) FROM changes").fetchone()
        # The turnouts are summed up after the last throw, so that one is judged again even if the change came later.
        since = min(since, store.value("SELECT coalesce(max(moment), ?) FROM throws", since))
        before = _checkpoint_before(store, since)
        throws = _next_throws(store, before.through)
        options = options_of(store)
        visits = match_turnouts(journal.visits(store), known_turnouts(store))[["turnout", "time", "kind", "until"]]
        if len(throws):
            verdicts = judge(_for_detector(store, throws), visits if len(visits) else None, options, before.memory)
            operations, doubts = _named(store, verdicts.operations, options)
    with store.writing():
        store.run("DELETE FROM changes WHERE id <= ?", last_change)
        store.run("DELETE FROM checkpoints WHERE through >= ?", since)
        if throws.empty:
            return
        through = int(throws["moment"].max())
        timeline = pd.concat([before.recent, operations]).drop_duplicates("id", keep="last")
        timeline = timeline.sort_values(["moment", "id"], ignore_index=True)
        recent = timeline.groupby("turnout").tail(RECENT).reset_index(drop=True)
        _keep_verdicts(store, operations, verdicts)
        update_alarms(store, timeline, operations["id"])
        if unfinished := store.value("SELECT 1 FROM throws WHERE moment > ?", through):
            store.judge_again_from(through + 1)
        else:
            _keep_turnouts(store, recent, options, visits)
            notes = [*doubts, *verdicts.notes, *notes_on_silence(silences(recent, visits), recent["turnout"])]
            store.keep("notes", [in_both_languages(note) for note in notes])
        is_young = store.value("SELECT max(id) FROM throws") < CHECKPOINTS_FROM * recent["turnout"].nunique()
        if unfinished or (not is_young and throws["time"].notna().any()):
            _keep_checkpoint(store, through, verdicts.memory, recent)


def _checkpoint_before(store: Store, moment: int) -> Checkpoint:
    found = store.run("SELECT * FROM checkpoints WHERE through < ? ORDER BY through DESC LIMIT 1", moment).fetchone()
    return Checkpoint(found[0], Memory.from_bytes(found[1]), unpacked(found[2])) if found else Checkpoint()


def _keep_checkpoint(store: Store, through: int, memory: Memory, recent: pd.DataFrame) -> None:
    """Store a checkpoint, and thin out the earlier ones to one for each doubling of age: about 1, 2, 4, 8... days."""
    earlier = pd.Series(store.values("SELECT through FROM checkpoints ORDER BY through"), dtype=int)
    age_class = np.floor(np.log2(1 + (through - earlier) / DAY) + 0.5)
    store.run(f"DELETE FROM checkpoints WHERE through IN {LIST}", listed(earlier[age_class.duplicated()]))
    store.insert("checkpoints", through=through, memory=memory.to_bytes(), recent=packed(recent))


def _next_throws(store: Store, after: int) -> pd.DataFrame:
    cut = store.value("SELECT moment FROM throws WHERE moment > ? ORDER BY moment LIMIT 1 OFFSET ?", after, BATCH)
    return store.table(
        f"SELECT id, time, moment, measures, {journal.COUNTED_LABEL} AS finding FROM throws "
        "WHERE moment > ? AND moment < ? ORDER BY moment, turnout, direction, operation_id",
        after,
        END if cut is None else (cut // DAY + 1) * DAY,
    )


def _for_detector(store: Store, throws: pd.DataFrame) -> pd.DataFrame:
    """The measurements, with findings as labels. Among dated throws, an undated one goes by its arrival."""
    is_dated = store.value("SELECT 1 FROM throws WHERE time IS NOT NULL LIMIT 1")
    clock = times(throws["moment"]) if is_dated else throws["time"]
    return load_measures(store, throws).assign(label=throws["finding"].fillna("").astype(str), time=clock)


def _named(store: Store, operations: pd.DataFrame, options: StationOptions) -> tuple[pd.DataFrame, list[Note]]:
    """``operations`` with their ``id`` and ``moment``, with faults named by the station's model; and its warnings."""
    ids = operations["operation_id"].astype(int)
    doubts = []
    if model := current_model(store):
        from turnout_lib.station.model.advice import with_model
        from turnout_lib.station.model.doubts import unfamiliar_machines

        curves = load_curves(store, ids)
        operations = with_model(operations.reset_index(drop=True), curves, model, options)
        doubts = unfamiliar_machines(model, curves)
    moment_of = dict(store.run(f"SELECT id, moment FROM throws WHERE id IN {LIST}", listed(ids)).fetchall())
    return operations.assign(id=ids.to_numpy(), moment=ids.map(moment_of).to_numpy()), doubts


def _keep_verdicts(store: Store, operations: pd.DataFrame, verdicts: Verdicts) -> None:
    events_before = store.values(
        f"SELECT DISTINCT event_id FROM verdicts WHERE event_id != '' AND id IN {LIST}", listed(operations["id"])
    )
    store.put("verdicts", operations.reindex(columns=store.columns("verdicts")))
    _keep_events(store, {*events_before, *verdicts.events["event_id"]})
    if len(references := verdicts.references):
        content = references.to_json(orient="records", lines=True).splitlines()
        store.put("reference_rows", pd.DataFrame({"reference_id": references.index, "content": content}))


def _keep_events(store: Store, event_ids: set[str]) -> None:
    """Describe these common causes again from all their throws, since one may have lasted through many files."""
    store.run(f"DELETE FROM events WHERE event_id IN {LIST}", listed(event_ids))
    throws = store.table(
        "SELECT event_id, station, diagnosis, time, turnout_group FROM verdicts JOIN throws USING (id) "
        f"WHERE event_id != '' AND event_id IN {LIST}",
        listed(event_ids),
    )
    if len(throws):
        store.put("events", events(throws))


def _keep_turnouts(store: Store, recent: pd.DataFrame, options: StationOptions, visits: pd.DataFrame) -> None:
    """Each turnout's row of the maintenance list, with counts over its whole past."""
    turnouts, trends = maintenance_list(recent, options, visits=visits)
    turnouts = turnouts.drop(columns="operation_id")
    counts = store.table(
        "SELECT turnout, count(*) AS operations, sum(status = 'warning') AS warnings, sum(status = 'fault') AS faults, "
        "sum(status = 'explained') AS explained FROM verdicts GROUP BY turnout"
    )
    turnouts = turnouts.assign(**turnouts[["turnout"]].merge(counts))
    summaries = turnouts.to_json(orient="records", lines=True, date_format="iso").splitlines()
    for turnout, summary in zip(turnouts["turnout"], summaries, strict=True):
        ahead = json.dumps(forecast_line(trends.get(turnout)))
        store.run("UPDATE turnouts SET summary = ?, ahead = ? WHERE turnout = ?", summary, ahead, turnout)
