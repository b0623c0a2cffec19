"""What people write: acknowledgements, findings, closings, visits, the choice of a model, and undoing any of them.

Each function writes one entry, inside the caller's ``store.writing()``, and returns its number. No entry is ever changed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.notes import Note, Wording
from turnout_lib.station.alarms import CLOSED, OPEN
from turnout_lib.station.register.store import BEGINNING, DAY, LIST, Store, listed, moment_of, moments, now
from turnout_lib.station.register.worklist import IS_FLAGGED, read_alarm

#: In a query on ``throws``: what was last found of the throw, or NULL.
FINDING = """(SELECT name FROM entry_throws JOIN standing ON standing.id = entry WHERE throw = throws.id
    ORDER BY entry DESC LIMIT 1)"""
#: The kind of visit by which a person chooses a new reference.
REFERENCE = "reference"
_NO_ALARM = Wording("There is no alarm {number}.", "没有 {number} 号报警。")
_CLOSED = Wording("Alarm {number} has been closed meanwhile.", "{number} 号报警已被关闭。")
_SEEN = Wording("Alarm {number} has been acknowledged meanwhile.", "{number} 号报警已被确认。")
_NO_TURNOUT = Wording("This station has no turnout {name}.", "本站没有道岔 {name}。")
_NO_THROW = Note("Choose throws of this station.", "请选择本站的动作记录。")
_NO_MODEL = Note("This station has no such model.", "本站没有这个模型。")
_NO_ENTRY = Note("That entry doesn't exist, or has been undone already.", "该记录不存在，或已被撤销。")
_BACKWARDS = Note("The window must end after it begins.", "结束时间必须晚于开始时间。")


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


def acknowledge(store: Store, alarm_id: int, by: Signed) -> int:
    """Say that an alarm has been seen, as grave as it is now. It stays on the list."""
    alarm = _alarm(store, alarm_id)
    if alarm["state"] != OPEN:
        raise InputError((_CLOSED if alarm["state"] == CLOSED else _SEEN)(number=alarm_id))
    return _write(store, by, "acknowledge", alarm["status"], alarm=alarm_id, turnout=alarm["turnout"])


def close(store: Store, alarm_id: int, by: Signed) -> int:
    """Take an alarm off the list. The same problem on any throw after those now stored is a recurrence."""
    alarm = _alarm(store, alarm_id)
    if alarm["state"] == CLOSED:
        raise InputError(_CLOSED(number=alarm_id))
    # A throw with a mistyped year must not make the closed alarm swallow every recurrence until then.
    through = store.value(
        "SELECT coalesce(max(moment), ?) FROM verdicts WHERE turnout = ? AND moment < ?",
        BEGINNING,
        alarm["turnout"],
        moment_of(datetime.now()) + DAY,
    )
    return _write(store, by, "close", alarm=alarm_id, turnout=alarm["turnout"], until=through)


def record_finding(store: Store, alarm_id: int, name: str, by: Signed) -> int:
    """Say what was found for an alarm: a fault's name, or ``normal``. It labels the throws that the alarm has now."""
    alarm = _alarm(store, alarm_id)
    throws = store.values(
        "SELECT id FROM members JOIN verdicts ON id = throw JOIN throws USING (id) "
        f"WHERE alarm = ? AND ({IS_FLAGGED} OR {FINDING} IS NOT NULL)",
        alarm_id,
    )
    return _label(store, throws or [int(alarm["lead"])], name, by, alarm=alarm_id, turnout=alarm["turnout"])


def label_throws(store: Store, throws: Sequence[int], name: str, by: Signed) -> int:
    """Say what these throws show."""
    if not throws or store.value(f"SELECT count(*) FROM throws WHERE id IN {LIST}", listed(throws)) < len(set(throws)):
        raise InputError(_NO_THROW)
    return _label(store, throws, name, by)


def _label(store: Store, throws: Sequence[int], name: str, by: Signed, **facts: Any) -> int:
    first = store.value(f"SELECT min(moment) FROM throws WHERE id IN {LIST}", listed(throws))
    entry = _write(store, by, "finding", name, time=first, **facts)
    store.put("entry_throws", pd.DataFrame({"throw": sorted(set(throws)), "entry": entry}))
    store.judge_again_from(first)
    return entry


def log_visit(store: Store, turnout: str, kind: str, time: datetime, until: datetime | None, by: Signed) -> int:
    """Log maintenance, a test window, or a new reference from ``time`` on. An empty ``turnout`` means all."""
    if turnout and not store.value("SELECT 1 FROM turnouts WHERE turnout = ?", turnout):
        raise InputError(_NO_TURNOUT(name=turnout))
    if until is not None and until <= time:
        raise InputError(_BACKWARDS)
    return _visit(store, by, turnout, kind, moment_of(time), moment_of(until) if until else None)


def add_visits(store: Store, visits: pd.DataFrame, source: str) -> None:
    """Log the visits of a maintenance file. One that was logged before isn't logged again, even if it has been undone."""
    known = set(store.run("SELECT turnout, name, time, until FROM entries WHERE action = 'visit'"))
    window = (moments(visits[name]).to_numpy(dtype=object, na_value=None) for name in ("time", "until"))
    for visit in dict.fromkeys(zip(visits["turnout"], visits["kind"], *window, strict=True)):
        if visit not in known:
            _visit(store, Signed(note=source), *visit)


def _visit(store: Store, by: Signed, turnout: str, kind: str, time: int, until: int | None) -> int:
    store.judge_again_from(time)
    return _write(store, by, "visit", kind, turnout=turnout, time=time, until=until)


def choose_model(store: Store, model_id: int | None, by: Signed) -> int:
    """Name faults with this stored model, or with none."""
    if model_id is not None and not store.value("SELECT 1 FROM models WHERE id = ?", model_id):
        raise InputError(_NO_MODEL)
    # What waits on the list is named again. What has been dealt with needs no new name.
    waiting_since = store.value(
        "SELECT min(opened) FROM alarms WHERE throws > 0 AND alarm_id NOT IN (SELECT alarm FROM standing WHERE action = 'close')"
    )
    since = waiting_since or store.value("SELECT max(moment) FROM throws") or BEGINNING
    store.judge_again_from(since)
    return _write(store, by, "model", str(model_id or ""), time=since)


def undo(store: Store, entry: int, by: Signed) -> int:
    """Take an entry back. It stays in the journal, marked as undone."""
    found = store.run("SELECT alarm, turnout, time FROM standing WHERE id = ? AND action != 'undo'", entry).fetchone()
    if not found:
        raise InputError(_NO_ENTRY)
    alarm, turnout, affects_from = found
    if affects_from is not None:
        store.judge_again_from(affects_from)
    return _write(store, by, "undo", alarm=alarm, turnout=turnout, undoes=entry)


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
        "SELECT id AS entry, written, author, action, alarm, turnout, name, note, undoes, "
        "iif(action = 'visit', time, NULL) AS time, iif(action = 'visit', until, NULL) AS until, "
        "(SELECT count(*) FROM entry_throws WHERE entry = entries.id) AS throws, "
        "(SELECT id FROM entries AS later WHERE later.undoes = entries.id) AS undone_by "
        "FROM entries WHERE ?1 IS NULL OR alarm = ?1 ORDER BY id DESC LIMIT ?2",
        alarm_id,
        most,
    )
    return table.astype(dict.fromkeys(["alarm", "undoes", "undone_by"], "Int64"))
