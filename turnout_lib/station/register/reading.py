"""The station as it stands: its throws with their verdicts, its turnouts, and what is common to them."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL
from turnout_lib.station.alarms import CLOSED, FROM_LEAD
from turnout_lib.station.register import journal
from turnout_lib.station.register.store import LIST, Store, listed

#: A turnout's row names the alarm that ranks it, in these columns.
_FROM_ALARM = [name for name in FROM_LEAD if name not in ("likely_cause", "likely_cause_zh", "ending")]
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
    kinds = {"alarm": "Int64", "step_checked": bool, "position_checked": bool}
    return table.astype(dict.fromkeys(numbers, float) | kinds)


def read_turnouts(store: Store, alarms: pd.DataFrame) -> pd.DataFrame:
    """The maintenance list. A turnout is as grave as its worst alarm that nobody has closed, and ranks with it."""
    summaries = store.values("SELECT summary FROM turnouts WHERE summary IS NOT NULL")
    if not summaries:
        return pd.DataFrame(columns=["rank", "turnout", "turnout_group", "measure", "operations", "faults", "warnings"])
    table = pd.DataFrame(json.loads(f"[{','.join(summaries)}]"))
    for name in ("last_time", "step_since"):
        table[name] = pd.to_datetime(table[name])
    worst = alarms[alarms["state"] != CLOSED].drop_duplicates("turnout")
    worst = worst.assign(place=np.arange(len(worst))).set_index("turnout").reindex(table["turnout"])
    blank = dict.fromkeys(_FROM_ALARM, "") | {"status": NORMAL, "diagnosis": NORMAL}
    table = table.assign(**worst[[*_FROM_ALARM, "place"]].fillna(blank).reset_index(drop=True))
    table = table.sort_values(["place", "operations_left", "wear", "rank"], ascending=[True, True, False, True])
    return table.drop(columns="place").assign(rank=np.arange(1, len(table) + 1)).reset_index(drop=True)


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
