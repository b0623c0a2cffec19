"""Keep the stored alarms in step with the verdicts, and read them with what people wrote on them."""

import json

import numpy as np
import pandas as pd

from turnout_lib.station.alarms import (
    ACKNOWLEDGED,
    CLOSED,
    FROM_LEAD,
    MOST_NORMAL_SINCE,
    OPEN,
    Problem,
    Sign,
    describe,
    gather,
    worst_first,
)
from turnout_lib.station.register.store import LIST, Store, listed

#: The condition on ``verdicts`` under which SQLite uses the index of flagged throws.
IS_FLAGGED = "verdicts.status IN ('warning', 'fault')"


def _latest(column: str, action: str) -> str:
    return f"(SELECT {column} FROM standing WHERE alarm = alarm_id AND action = '{action}' ORDER BY id DESC LIMIT 1)"


# An alarm that was acknowledged as a warning is open again once it is a fault.
_STATE = f"""CASE WHEN {_latest("id", "close")} THEN '{CLOSED}'
    WHEN {_latest("name", "acknowledge")} IN ('fault', status) THEN '{ACKNOWLEDGED}' ELSE '{OPEN}' END"""
_NORMAL_SINCE = f"""(SELECT count(*) FROM (SELECT 1 FROM verdicts WHERE verdicts.turnout = alarms.turnout
    AND moment > last_moment AND verdicts.status IN ('normal', 'explained') LIMIT {MOST_NORMAL_SINCE}))"""
_ALARMS = f"""SELECT alarm_id, turnout, {_STATE} AS state, opened, latest, last_moment, throws, lead, recurrence_of,
    {", ".join(FROM_LEAD)}, {_latest("name", "finding")} AS finding, {_latest("written", "close")} AS closed,
    {_NORMAL_SINCE} AS normal_since
    FROM alarms WHERE (NOT withdrawn OR EXISTS (SELECT 1 FROM standing WHERE alarm = alarm_id))"""


def read_alarms(store: Store, most_closed: int = -1) -> pd.DataFrame:
    """The alarms, worst first: all that are waiting, and the latest ``most_closed`` of the others (by default, all)."""
    closed = "SELECT alarm FROM standing WHERE action = 'close'"
    wanted = f"AND (alarm_id NOT IN ({closed}) OR alarm_id IN ({closed} ORDER BY id DESC LIMIT ?))"
    return worst_first(store.table(f"{_ALARMS} {wanted}", most_closed).astype({"recurrence_of": "Int64"}))


def read_alarm(store: Store, alarm_id: int) -> pd.DataFrame:
    """One alarm, or none."""
    return store.table(f"{_ALARMS} AND alarm_id = ?", alarm_id)


def update_alarms(store: Store, timeline: pd.DataFrame, judged: pd.Series) -> None:
    """Follow new verdicts on the throws numbered ``judged``. ``timeline`` holds them, after some earlier ones."""
    members = store.run("SELECT throw, alarm FROM members WHERE throw >= ?", int(timeline["id"].min())).fetchall()
    before = timeline["id"].map(dict(members)).fillna(0).astype(int)
    after, grown = gather(timeline.assign(alarm=before), _problems(store))
    store.put("members", pd.DataFrame({"throw": timeline["id"], "alarm": after})[after != before])
    rows = [(one.alarm_id, one.turnout, json.dumps(sorted(one.signs)), one.recurrence_of) for one in grown]
    store.put("alarms", pd.DataFrame(rows, columns=["alarm_id", "turnout", "signs", "recurrence_of"], dtype=object))
    is_judged = timeline["id"].isin(judged)
    _describe_again(store, {*before[is_judged], *after[is_judged]} - {0})


def _problems(store: Store) -> list[Problem]:
    rows = store.run(f"SELECT alarm_id, turnout, signs, {_latest('until', 'close')}, recurrence_of FROM alarms")
    return [
        Problem(
            number, turnout, {Sign(*sign) for sign in json.loads(signs)}, np.inf if closed is None else closed, earlier
        )
        for number, turnout, signs, closed, earlier in rows
    ]


def _describe_again(store: Store, alarm_ids: set[int]) -> None:
    members = store.table(
        f"SELECT alarm, id, throws.turnout, time, throws.moment, {', '.join(FROM_LEAD)} "
        "FROM members JOIN verdicts ON verdicts.id = throw JOIN throws USING (id) "
        f"WHERE alarm IN {LIST} AND {IS_FLAGGED} ORDER BY throws.moment, id",
        listed(alarm_ids),
    )
    if len(members):
        store.put("alarms", describe(members).assign(withdrawn=0))
    # An alarm whose throws are no longer flagged keeps its last description. A fault stays on the list unless its
    # throws have been explained, as by a test window logged late; a mere warning is withdrawn.
    store.run(
        "UPDATE alarms SET throws = 0, withdrawn = status != 'fault' OR NOT EXISTS "
        "(SELECT 1 FROM members JOIN verdicts ON id = throw WHERE alarm = alarm_id AND verdicts.status != 'explained') "
        f"WHERE alarm_id IN {LIST}",
        listed(alarm_ids - set(members["alarm"])),
    )
