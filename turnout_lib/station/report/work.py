"""From alarms to work: the summary by station, the week's plan, and what each visit did."""

import numpy as np
import pandas as pd

from turnout_lib.readers.turnouts import turnout_group
from turnout_lib.station.alarms import CLOSED, OPEN, whole_station
from turnout_lib.station.detect.terms import FAULT, FLAGGED, NORMAL, WARNING, WEAR
from turnout_lib.station.order import NEW, NOW

#: The plan covers a week. A turnout is near its wear limit if that is likely within two.
PLAN_DAYS = 7
NEAR_DAYS = 14
#: Wear is planned by its soonest date only if its likeliest is within so many days. Further out, it says little.
LIKELY_WITHIN_DAYS = 31
#: The days within which a fault is due, by its alarm's group. Any other alarm is due within the week.
FAULT_DUE = {NOW: 0, NEW: 1}
#: A visit is judged by so many throws on each side of it, as wear is by the latest ten.
COMPARED_THROWS = 10
_DAY = pd.Timedelta(days=1)


def by_station(turnouts: pd.DataFrame, alarms: pd.DataFrame) -> pd.DataFrame:
    """A row for each station. Both tables are in order, and so the stations are: that of the first alarm leads."""
    waiting = alarms[alarms["state"] != CLOSED]
    of_alarms = waiting.assign(
        wrong_now=waiting["group"] == NOW,
        open_faults=waiting["status"] == FAULT,
        open_warnings=waiting["status"] == WARNING,
        unseen=waiting["state"] == OPEN,
    ).groupby("station")
    of_turnouts = turnouts.assign(near_limit=turnouts["days_left"] <= NEAR_DAYS)
    table = of_turnouts.groupby("station", sort=False).agg(
        machines=("turnout", "size"),
        near_limit=("near_limit", "sum"),
        silent_count=("silent", "sum"),
        last_time=("last_time", "max"),
    )
    counts = of_alarms[["wrong_now", "open_faults", "open_warnings", "unseen"]].sum().reindex(table.index, fill_value=0)
    has_warning = counts["open_warnings"] + table["silent_count"] > 0
    return (
        table.join(counts)
        .assign(
            status=np.select([counts["open_faults"] > 0, has_warning], [FAULT, WARNING], NORMAL),
            waiting_since=of_alarms["opened"].min(),
            first_alarm=of_alarms["alarm_id"].first().astype("Int64"),
        )
        .reset_index()
    )


def week_plan(turnouts: pd.DataFrame, alarms: pd.DataFrame, latest: pd.Timestamp) -> pd.DataFrame:
    """The week's jobs by station, each due within so many ``days`` of the station's ``latest`` throw.

    A ``job`` is an alarm that isn't closed, wear that may reach its limit within the week, or a turnout's silence.
    """
    soonest = pd.to_datetime(turnouts["limit_date_soonest"])
    to_limit = np.floor(np.fmin((soonest - latest) / _DAY, turnouts["days_left"].astype(float))).clip(lower=0)
    wear = turnouts.assign(job="wear", days=to_limit)[
        (to_limit <= PLAN_DAYS) & (turnouts["days_left"] <= LIKELY_WITHIN_DAYS)
    ]
    silence = turnouts.assign(job="silence", days=PLAN_DAYS)[turnouts["silent"]]

    waiting = alarms[(alarms["state"] != CLOSED) & (alarms["throws"] > 0)]
    days = waiting["group"].map(FAULT_DUE).where(waiting["status"] == FAULT).fillna(PLAN_DAYS)
    # A rise that has an alarm, as wear or under a fault's name, is one job with it, due at the earlier of their dates.
    is_wear = waiting["diagnosis"] == WEAR
    own = waiting[is_wear | (waiting["group"] == NOW)].drop_duplicates("turnout").set_index("turnout")["alarm_id"]
    common = waiting[is_wear].drop_duplicates("turnout").set_index("turnout")["alarm_id"]
    told_by = wear["turnout"].map(own).fillna(wear["station"].map(whole_station).map(common))
    days = np.fmin(days, waiting["alarm_id"].map(wear["days"].groupby(told_by).min()))
    wear = wear[told_by.isna()]

    columns = ["station", "turnout", "job", "days", "alarm_id"]
    parts = [waiting.assign(job="alarm", days=days), wear, silence]
    jobs = pd.concat([part.reindex(columns=columns).astype({"days": int, "alarm_id": "Int64"}) for part in parts])
    jobs = jobs.sort_values("days", kind="stable")
    # A station's jobs stay together, and the station with the most pressing one leads.
    return jobs.iloc[np.argsort(pd.factorize(jobs["station"])[0], kind="stable")].reset_index(drop=True)


def visit_effects(visits: pd.DataFrame, throws: pd.DataFrame) -> pd.DataFrame:
    """``visits`` with the ``throws`` on each side: their count, how many were flagged, and their median rise.

    The ``measure`` is the one that had risen most before the visit. A visit to several drives, or to all, pools theirs.
    """
    if visits.empty:
        return visits
    throws = throws[throws["time"].notna()].sort_values("time", kind="stable")
    rises = throws.filter(regex="^rise_").astype(float)
    values = rises.to_numpy()
    times = throws["time"].to_numpy()
    is_flagged = throws["status"].isin(FLAGGED).to_numpy()
    rows_of = throws.groupby("turnout").indices
    drives = pd.Series(list(rows_of), dtype=str)
    covered = (
        {name: [name] for name in drives}
        | drives.groupby(turnout_group(drives)).agg(list).to_dict()
        | {"": list(drives)}
    )
    ends = pd.to_datetime(visits.reindex(columns=["until"])["until"]).fillna(visits["time"])
    effects = []
    for turnout, start, end in zip(visits["turnout"], visits["time"].to_numpy(), ends.to_numpy(), strict=True):
        visited = [rows_of[name] for name in covered.get(turnout, [])] or [np.arange(0)]
        sides = {
            "before": np.concatenate([rows[times[rows] < start][-COMPARED_THROWS:] for rows in visited]),
            "after": np.concatenate([rows[times[rows] >= end][:COMPARED_THROWS] for rows in visited]),
        }
        medians = {side: [_median(column) for column in values[rows].T] for side, rows in sides.items()}
        known = medians["before"] if np.isfinite(medians["before"]).any() else medians["after"]
        worst = int(np.nan_to_num(known, nan=-np.inf).argmax())
        effect: dict[str, object] = {"measure": rises.columns[worst] if np.isfinite(known[worst]) else ""}
        for side, rows in sides.items():
            effect[f"throws_{side}"] = len(rows)
            effect[f"flagged_{side}"] = is_flagged[rows].sum()
            effect[f"rise_{side}"] = medians[side][worst]
        effects.append(effect)
    return visits.reset_index(drop=True).join(pd.DataFrame(effects))


def _median(values: np.ndarray) -> float:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else np.nan
