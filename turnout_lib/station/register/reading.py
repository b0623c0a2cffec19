"""The station as it stands: its throws with their verdicts, its turnouts, and what is common to them."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL
from turnout_lib.station.detect.remarks import CHECK_SILENT
from turnout_lib.station.detect.terms import SILENT, WARNING
from turnout_lib.station.detect.turnouts import COLUMNS as TURNOUT_COLUMNS
from turnout_lib.station.order import TOLD_BY_ALARM, ranked
from turnout_lib.station.register import journal
from turnout_lib.station.register.store import LIST, Store, listed, moment_of
from turnout_lib.station.register.worklist import IS_FLAGGED

_TIMES = ("last_time", "step_since", "limit_date", "limit_date_soonest", "silent_after")
#: The columns that order the turnouts without an alarm, and whether each ascends.
_ASCENDING = {
    "silent": False, "limit_date": True, "limit_date_soonest": True, "operations_left": True, "wear": False, "rank": True,
}  # fmt: skip
#: The latest common causes are shown, up to this many.
MOST_EVENTS = 20


def read_throws(store: Store, ids: Iterable[int]) -> pd.DataFrame:
    """Those of these throws that have been judged, in order of time, with their ``alarm`` and ``finding``."""
    table = store.table(
        f"SELECT verdicts.*, operation_id, station, time, direction, machine_type, alarm, {journal.FINDING} AS finding "
        f"FROM throws JOIN verdicts USING (id) LEFT JOIN members ON throw = id WHERE id IN {LIST} ORDER BY throws.moment, id",
        listed(ids),
    )
    numbers = ["confidence", "from_s", "to_s", "score", "start_s", "rise_level", "rise_power", "rise_time"]
    kinds = {"alarm": "Int64", "machine": "Int64", "step_checked": bool, "position_checked": bool}
    return table.astype(dict.fromkeys(numbers, float) | kinds)


def opening_throws(store: Store, alarm_id: int, before: int) -> list[int]:
    """An alarm's first flagged throw, then ``before`` of that turnout's earlier throws, latest first."""
    return store.values(
        "SELECT earlier.id FROM verdicts AS earlier, (SELECT id, turnout, moment FROM members JOIN verdicts ON id = throw "
        f"WHERE alarm = ? AND {IS_FLAGGED} ORDER BY moment, id LIMIT 1) AS first "
        "WHERE earlier.id IN (SELECT id FROM verdicts WHERE turnout = first.turnout AND (moment, id) <= (first.moment, first.id) "
        "ORDER BY moment DESC, id DESC LIMIT ?) ORDER BY earlier.moment DESC, earlier.id DESC",
        alarm_id,
        before + 1,
    )


def throws_around(store: Store, visits: pd.DataFrame, count: int) -> pd.DataFrame:
    """For each visit and visited turnout, ``count`` throws before it and as many after it."""
    side = "SELECT id FROM verdicts WHERE turnout = ? AND moment {} ? ORDER BY moment {} LIMIT ?"
    every_turnout = store.values("SELECT turnout FROM turnouts")
    ids = set()
    for visit in visits.itertuples():
        start, end = moment_of(visit.time), moment_of(visit.time if pd.isna(visit.until) else visit.until)
        for turnout in [visit.turnout] if visit.turnout else every_turnout:
            ids.update(store.values(side.format("<", "DESC"), turnout, start, count))
            ids.update(store.values(side.format(">=", "ASC"), turnout, end, count))
    return read_points(store, ids)


def read_points(store: Store, ids: Iterable[int]) -> pd.DataFrame:
    """These throws in order of time, with only their status and their rises over the baseline."""
    rises = ", ".join(name for name in store.columns("verdicts") if name.startswith("rise_"))
    return store.table(
        f"SELECT id, throws.turnout, time, status, {rises} FROM verdicts JOIN throws USING (id) "
        f"WHERE id IN {LIST} ORDER BY throws.moment, id",
        listed(ids),
    )


def read_turnouts(store: Store, alarms: pd.DataFrame) -> pd.DataFrame:
    """The maintenance list. A turnout ranks with its first alarm that nobody has closed."""
    rows = store.run("SELECT summary, station FROM turnouts WHERE summary IS NOT NULL").fetchall()
    summaries = [json.loads(summary) | {"station": station} for summary, station in rows]
    table = pd.DataFrame(summaries, columns=[name for name in TURNOUT_COLUMNS if name != "operation_id"])
    table = table.assign(silent=table["silent"].eq(True), **{name: pd.to_datetime(table[name]) for name in _TIMES})

    # Once its alarms are closed a turnout is normal again, whatever its throws were, unless it is silent.
    table = table.assign(**dict.fromkeys(TOLD_BY_ALARM, "") | {"status": NORMAL, "diagnosis": NORMAL})
    silence = {"status": WARNING, "diagnosis": SILENT, "reason": table["remark"], "reason_zh": table["remark_zh"]}
    silence |= {"check_first": str(CHECK_SILENT), "check_first_zh": CHECK_SILENT.zh}
    table = table.assign(**{name: table[name].mask(table["silent"], words) for name, words in silence.items()})
    return ranked(table.sort_values(list(_ASCENDING), ascending=list(_ASCENDING.values())), alarms)


def read_events(store: Store) -> pd.DataFrame:
    """The latest common causes."""
    return store.table("SELECT * FROM events ORDER BY end DESC LIMIT ?", MOST_EVENTS)


def read_references(store: Store, reference_ids: Iterable[str]) -> pd.DataFrame:
    """The rows from which these references' bands are drawn."""
    rows = store.run(
        f"SELECT reference_id, content FROM reference_rows WHERE reference_id IN {LIST}", listed(reference_ids)
    )
    return pd.DataFrame.from_dict({key: json.loads(content, object_hook=_with_gaps) for key, content in rows}, "index")


def _with_gaps(row: dict[str, Any]) -> dict[str, Any]:
    return {name: np.nan if value is None else value for name, value in row.items()}


def read_forecasts(store: Store) -> dict[str, Any]:
    """Each turnout's forecast, as a line to draw."""
    return {turnout: json.loads(ahead or "null") for turnout, ahead in store.run("SELECT turnout, ahead FROM turnouts")}
