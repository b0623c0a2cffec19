"""The stored alarms, read with what people wrote on them."""

import pandas as pd

from turnout_lib.station.alarms import ACKNOWLEDGED, CLOSED, FROM_LEAD, MOST_NORMAL_SINCE, OPEN
from turnout_lib.station.order import in_order
from turnout_lib.station.register.imports import LAST_FILE
from turnout_lib.station.register.store import Store, tomorrow

#: The condition on ``verdicts`` under which SQLite uses the index of flagged throws.
IS_FLAGGED = "verdicts.status IN ('warning', 'fault')"
#: A condition on ``alarms``. Such an alarm stays until it is closed, even if none of its throws is flagged any more.
IS_WRITTEN_ON = "EXISTS (SELECT 1 FROM standing WHERE alarm = alarm_id AND action != 'undo')"


def latest_entry(column: str, action: str) -> str:
    """In a query on ``alarms``: a column of the alarm's latest entry of this kind that stands, or NULL."""
    return f"(SELECT {column} FROM standing WHERE alarm = alarm_id AND action = '{action}' ORDER BY id DESC LIMIT 1)"


# An acknowledgement lapses if the alarm has since turned from a warning into a fault, or if the problem has returned.
_WAS_SEEN = f"{latest_entry('name', 'acknowledge')} IN ('fault', status)"
_RETURNED = f"coalesce({_WAS_SEEN} AND {latest_entry('id', 'acknowledge')} <= returned_after, FALSE)"
_STATE = f"""CASE WHEN {latest_entry("id", "close")} THEN '{CLOSED}'
    WHEN {_WAS_SEEN} AND NOT {_RETURNED} THEN '{ACKNOWLEDGED}' ELSE '{OPEN}' END"""
# An alarm on a whole station counts the throws of one of its turnouts. Throws dated in the future show no recovery.
_NORMAL_SINCE = f"""(SELECT count(*) FROM (SELECT 1 FROM verdicts
    WHERE verdicts.turnout = coalesce((SELECT turnout FROM throws WHERE id = lead), alarms.turnout)
    AND moment > last_moment AND moment < ?1 AND verdicts.status IN ('normal', 'explained') LIMIT {MOST_NORMAL_SINCE}))"""
_ALARMS = f"""SELECT alarm_id, turnout, {_STATE} AS state, opened, latest, last_moment, throws, lead, recurrence_of,
    {", ".join(FROM_LEAD)}, second_diagnosis, came_back,
    {latest_entry("name", "finding")} AS finding, {latest_entry("written", "close")} AS closed,
    {latest_entry("written", "acknowledge")} AS acknowledged, raised, {_NORMAL_SINCE} AS normal_since,
    {_RETURNED} AS returned, coalesce(last_import >= {LAST_FILE}, FALSE) AS fresh
    FROM alarms WHERE (throws > 0 OR {IS_WRITTEN_ON})"""
_KINDS = {"recurrence_of": "Int64", "machine": "Int64", "returned": bool, "fresh": bool}


def read_alarms(store: Store, most_closed: int = -1) -> pd.DataFrame:
    """The alarms in their order: all that are waiting, and the latest ``most_closed`` of the others (by default, all)."""
    closed = "SELECT alarm FROM standing WHERE action = 'close'"
    wanted = f"AND (alarm_id NOT IN ({closed}) OR alarm_id IN ({closed} ORDER BY id DESC LIMIT ?2))"
    return in_order(store.table(f"{_ALARMS} {wanted}", tomorrow(), most_closed).astype(_KINDS), latest_time(store))


def read_alarm(store: Store, alarm_id: int) -> pd.DataFrame:
    """One alarm, or none."""
    return in_order(
        store.table(f"{_ALARMS} AND alarm_id = ?2", tomorrow(), alarm_id).astype(_KINDS), latest_time(store)
    )


def latest_time(store: Store) -> pd.Timestamp:
    """The time of the station's latest throw, or NaT. A date in the future, which would make all else look old, doesn't count."""
    return store.table(
        "SELECT time FROM throws WHERE time IS NOT NULL AND moment < ? ORDER BY moment DESC LIMIT 1", tomorrow()
    )["time"].max()
