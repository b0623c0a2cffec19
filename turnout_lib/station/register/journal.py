"""What people write: acknowledgements, findings, closings, visits, the choice of a model or a file, and undoing any of them.

Each function writes one entry, inside the caller's ``store.writing()``, and returns its number. No entry is ever changed.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.notes import Note, Wording
from turnout_lib.readers.maintenance import LONGEST_TEST
from turnout_lib.station.alarms import CLOSED, OPEN
from turnout_lib.station.register.imports import ADDED, HELD, WITHDRAWN, state_of
from turnout_lib.station.register.outcomes import NOT_LABELS
from turnout_lib.station.register.settings import options_of, shown
from turnout_lib.station.register.store import BEGINNING, LIST, Store, listed, moment_of, now, plain_rows
from turnout_lib.station.register.worklist import IS_FLAGGED, read_alarm

#: In a query on ``throws``: what was last found of the throw, or NULL.
FINDING = """(SELECT name FROM entry_throws JOIN standing ON standing.id = entry WHERE throw = throws.id
    ORDER BY entry DESC LIMIT 1)"""
#: Likewise, the throw's label: its finding, or else the label in its file. Findings such as "no fault found" give an empty one.
LABEL = f"(SELECT iif(lower(stated) IN {NOT_LABELS}, '', stated) FROM (SELECT coalesce({FINDING}, label) AS stated))"
#: The label that the detector is given. As without a store, a file's own labels count only if it came as a history.
COUNTED_LABEL = f"iif(is_history OR {FINDING} IS NOT NULL, {LABEL}, '')"
#: In a query on ``entries``: the withdrawal that took a visit out with its maintenance file, or NULL.
_WITHDRAWN_BY = """(SELECT max(withdrawal.id) FROM entry_files JOIN entries AS withdrawal ON withdrawal.file = import
    WHERE entry = entries.id AND NOT EXISTS (SELECT 1 FROM standing WHERE standing.id = entry))"""
#: A visit may be logged this far ahead. A later date is taken for a typing error.
FURTHEST_AHEAD = timedelta(days=31)
#: The kind of visit by which a person chooses a new reference.
REFERENCE = "reference"
_NO_ALARM = Wording("There is no alarm {number}.", "没有 {number} 号报警。")
_CLOSED = Wording("Alarm {number} on {turnout} has been closed meanwhile.", "{turnout} 的 {number} 号报警已被关闭。")
_SEEN = Wording(
    "Alarm {number} on {turnout} has been acknowledged meanwhile.", "{turnout} 的 {number} 号报警已被确认。"
)
_GROWN = Wording(
    "Alarm {number} on {turnout} has gained {count:throw|throws} since you saw it. Look at it again.",
    "{turnout} 的 {number} 号报警在您查看之后又增加了 {count:,} 次动作，请重新查看。",
)
_NO_TURNOUT = Wording("This station has no turnout {name}.", "本站没有道岔 {name}。")
_NO_THROW = Note("Choose throws of this station.", "请选择本站的动作记录。")
_NO_MODEL = Note("This station has no such model.", "本站没有这个模型。")
_NO_ENTRY = Note("That entry doesn't exist, or has been undone already.", "该记录不存在，或已被撤销。")
_BACKWARDS = Note("The window must end after it begins.", "结束时间必须晚于开始时间。")
_TOO_LONG = Wording(
    "A test from {time:%Y-%m-%d %H:%M} until {until:%Y-%m-%d %H:%M} would hide every fault in that time. "
    "The limit is {hours:g} hours: check the year and the month.",
    "{time:%Y-%m-%d %H:%M} 至 {until:%Y-%m-%d %H:%M} 的试验时段会掩盖其间的所有故障。上限为 {hours:g} 小时，请检查年份和月份。",
)
_TOO_FAR = Wording(
    "{time:%Y-%m-%d} is over {days} days from now. Check the year.", "{time:%Y-%m-%d} 在 {days} 天之后，请检查年份。"
)
_NO_FILE = Wording("This station has no file {number}.", "本站没有 {number} 号文件。")
_NOT_IN = Wording("{name} isn't in the station: it was withdrawn or refused.", "{name} 不在本站中：它已被撤回或拒收。")
_NOT_OUT = Wording("{name} is neither held nor withdrawn.", "{name} 既未被暂扣，也未被撤回。")
_CLASH = Note(
    "The other settings don't allow the value that this would bring back.", "撤销后恢复的取值与其他设置冲突。"
)


@dataclass(frozen=True)
class Signed:
    """Who writes an entry, and their remark. Both may be empty."""

    author: str = ""
    note: str = ""


def _write(store: Store, by: Signed, action: str, name: str = "", **facts: Any) -> int:
    return store.insert("entries", written=now(), author=by.author, note=by.note, action=action, name=name, **facts)


def _alarm(store: Store, alarm_id: int) -> pd.Series:
    alarms = read_alarm(store, alarm_id)
    if alarms.empty:
        raise InputError(_NO_ALARM(number=alarm_id))
    return alarms.iloc[0]


def check_seen(store: Store, alarm_id: int, throws: int | None) -> None:
    """Refuse to go on if an alarm has more than the number of ``throws`` that a person saw, where that is known."""
    alarm = _alarm(store, alarm_id)
    if throws is not None and alarm["throws"] > throws:
        raise InputError(_GROWN(number=alarm_id, turnout=alarm["turnout"], count=alarm["throws"] - throws))


def acknowledge(store: Store, alarm_id: int, by: Signed) -> int:
    """Say that an alarm has been seen, with the throws and the status that it has now. It stays on the list."""
    alarm = _alarm(store, alarm_id)
    if alarm["state"] != OPEN:
        raise InputError((_CLOSED if alarm["state"] == CLOSED else _SEEN)(number=alarm_id, turnout=alarm["turnout"]))
    _forget_unseen(store, alarm_id)
    return _write(store, by, "acknowledge", alarm["status"], alarm=alarm_id, turnout=alarm["turnout"])


def close(store: Store, alarm_id: int, by: Signed) -> int:
    """Take an alarm off the list, with the throws that it has now. The same problem on any other throw is a recurrence."""
    alarm = _alarm(store, alarm_id)
    if alarm["state"] == CLOSED:
        raise InputError(_CLOSED(number=alarm_id, turnout=alarm["turnout"]))
    _forget_unseen(store, alarm_id)
    return _write(store, by, "close", alarm=alarm_id, turnout=alarm["turnout"])


def _forget_unseen(store: Store, alarm_id: int) -> None:
    """Drop an alarm's throws that are excused or withdrawn just now. Nobody saw them, so if they come back they must be news."""
    store.run(
        "DELETE FROM members WHERE alarm = ? AND NOT EXISTS (SELECT 1 FROM verdicts JOIN throws USING (id) "
        f"WHERE id = members.throw AND ({IS_FLAGGED} OR {FINDING} IS NOT NULL))",
        alarm_id,
    )


def record_finding(store: Store, alarm_id: int, name: str, by: Signed) -> int:
    """Say what was found for an alarm: a fault's name, or an outcome. It labels the throws that the alarm has now."""
    alarm = _alarm(store, alarm_id)
    throws = store.values(
        "SELECT id FROM members JOIN verdicts ON id = throw JOIN throws USING (id) "
        f"WHERE alarm = ? AND ({IS_FLAGGED} OR {FINDING} IS NOT NULL)",
        alarm_id,
    )
    return _label(store, throws, name, by, alarm=alarm_id, turnout=alarm["turnout"])


def label_throws(store: Store, throws: Sequence[int], name: str, by: Signed) -> int:
    """Say what these throws show."""
    if not throws or store.value(f"SELECT count(*) FROM throws WHERE id IN {LIST}", listed(throws)) < len(set(throws)):
        raise InputError(_NO_THROW)
    return _label(store, throws, name, by)


def _label(store: Store, throws: Sequence[int], name: str, by: Signed, **facts: Any) -> int:
    first = store.value(f"SELECT min(moment) FROM throws WHERE id IN {LIST}", listed(throws))
    entry = _write(store, by, "finding", name, time=first, **facts)
    store.put("entry_throws", pd.DataFrame({"throw": sorted(set(throws)), "entry": entry}))
    if first is not None:
        store.judge_again_from(first)
    return entry


def log_visit(store: Store, turnout: str, kind: str, time: datetime, until: datetime | None, by: Signed) -> int:
    """Log maintenance, a test window, or a new reference from ``time`` on. An empty ``turnout`` means all."""
    if turnout and not store.value("SELECT 1 FROM turnouts WHERE turnout = ?", turnout):
        raise InputError(_NO_TURNOUT(name=turnout))
    if until is not None and until <= time:
        raise InputError(_BACKWARDS)
    if until is not None and until - time > LONGEST_TEST:
        raise InputError(_TOO_LONG(time=time, until=until, hours=LONGEST_TEST / timedelta(hours=1)))
    if time > datetime.now() + FURTHEST_AHEAD:
        raise InputError(_TOO_FAR(time=time, days=FURTHEST_AHEAD.days))
    return _visit(store, by, turnout, kind, moment_of(time), moment_of(until) if until else None)


def add_visits(store: Store, visits: pd.DataFrame, file: int, source: str) -> None:
    """Log the visits of the maintenance file numbered ``file``. One that was logged before isn't again, even if it was undone."""
    logged = store.run(
        f"SELECT turnout, name, time, until, id, id IN (SELECT entry FROM entry_files), {_WITHDRAWN_BY} "
        "FROM entries WHERE action = 'visit'"
    )
    known = {tuple(visit): (entry, is_of_files, withdrawal) for *visit, entry, is_of_files, withdrawal in logged}
    for visit in dict.fromkeys(plain_rows(visits[["turnout", "kind", "time", "until"]])):
        entry, is_of_files, withdrawal = known.get(visit) or (_visit(store, Signed(note=source), *visit), True, None)
        if is_of_files:
            store.insert("entry_files", entry=entry, **{"import": file})
        if withdrawal:  # it went with a withdrawn file, and comes back with this one
            store.judge_again_from(visit[2])


def _visit(store: Store, by: Signed, turnout: str, kind: str, time: int, until: int | None) -> int:
    store.judge_again_from(time)
    return _write(store, by, "visit", kind, turnout=turnout, time=time, until=until)


def choose_model(store: Store, model_id: int | None, by: Signed) -> int:
    """Name faults with this stored model, or with none."""
    if model_id is not None and not store.value("SELECT 1 FROM models WHERE id = ?", model_id):
        raise InputError(_NO_MODEL)
    # Faults are named again from the oldest alarm that isn't closed. Earlier ones have been dealt with.
    waiting_since = store.value(
        "SELECT min(opened) FROM alarms WHERE throws > 0 AND alarm_id NOT IN (SELECT alarm FROM standing WHERE action = 'close')"
    )
    since = waiting_since or store.value("SELECT max(moment) FROM throws") or BEGINNING
    store.judge_again_from(since)
    return _write(store, by, "model", str(model_id or ""), time=since)


def withdraw(store: Store, file: int, by: Signed) -> int:
    """Take a file out of the station, or say no to one that is held. The next ``catch_up`` carries it out."""
    return _on_file(store, file, by, "withdraw", (ADDED, HELD), _NOT_IN)


def accept(store: Store, file: int, by: Signed) -> int:
    """Say yes to a file that is held, or put a withdrawn one back. The next ``catch_up`` carries it out."""
    return _on_file(store, file, by, "accept", (HELD, WITHDRAWN), _NOT_OUT)


def _on_file(store: Store, file: int, by: Signed, action: str, states: tuple[str, ...], refusal: Wording) -> int:
    if (name := store.value("SELECT source FROM imports WHERE id = ?", file)) is None:
        raise InputError(_NO_FILE(number=file))
    if state_of(store, file) not in states:
        raise InputError(refusal(name=name))
    return _write(store, by, action, name, file=file)


def undo(store: Store, entry: int, by: Signed) -> int:
    """Take an entry back. It stays in the journal, marked as undone."""
    found = store.run("SELECT alarm, turnout, time FROM standing WHERE id = ? AND action != 'undo'", entry).fetchone()
    if not found:
        raise InputError(_NO_ENTRY)
    alarm, turnout, affects_from = found
    if affects_from is not None:
        store.judge_again_from(affects_from)
    number = _write(store, by, "undo", alarm=alarm, turnout=turnout, undoes=entry)
    try:
        options_of(store)
    except InputError:
        raise InputError(_CLASH) from None
    return number


def last_entry(store: Store) -> int:
    """The number of the latest entry, or 0."""
    return store.value("SELECT coalesce(max(id), 0) FROM entries")


def visits(store: Store, turnout: str | None = None) -> pd.DataFrame:
    """The visits that stand, or those to one turnout, in order of time."""
    return store.table(
        "SELECT turnout, time, name AS kind, until, author, note, id AS entry FROM standing WHERE action = 'visit' "
        "AND (?1 IS NULL OR turnout IN (?1, '')) ORDER BY time, id",
        turnout,
    )


def entries(store: Store, alarm_id: int | None = None, most: int = -1) -> pd.DataFrame:
    """The journal, or one alarm's part of it, latest first."""
    table = store.table(
        "SELECT id AS entry, written, author, action, alarm, turnout, name, note, undoes, file, value, "
        "iif(action = 'visit', time, NULL) AS time, iif(action = 'visit', until, NULL) AS until, "
        "(SELECT count(*) FROM entry_throws WHERE entry = entries.id) AS throws, "
        f"coalesce((SELECT id FROM entries AS later WHERE later.undoes = entries.id), {_WITHDRAWN_BY}) AS undone_by "
        "FROM entries WHERE ?1 IS NULL OR alarm = ?1 ORDER BY id DESC LIMIT ?2",
        alarm_id,
        most,
    )
    values = zip(table["name"], table["value"].fillna("null"), strict=True)
    table["value"] = [shown(name, json.loads(value)) for name, value in values]
    return table.astype(dict.fromkeys(["alarm", "undoes", "undone_by", "file"], "Int64"))
