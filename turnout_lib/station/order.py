"""The one order of alarms and turnouts, on the page, in the report and in the tables."""

import numpy as np
import pandas as pd

from turnout_lib.station.alarms import CLOSED, FOLLOWS_WITHIN, FROM_LEAD, OPEN, whole_station
from turnout_lib.station.detect.terms import CUT, FAULT, STALLED, UNCHECKED, WEAR, gravity

#: What is wrong now; what is new or has come back; what has passed but was never looked at; what has passed and was
#: acknowledged; and what is closed.
GROUPS = NOW, NEW, PASSED, SEEN, _ = ("now", "new", "passed", "seen", CLOSED)
#: A few good throws don't prove a fault gone, so it counts as present for a day.
PRESENT_FOR = pd.Timedelta(days=1)
#: An alarm is new for a week, the span of a depot's plan. Where throws have no times, it is new for so many good throws.
NEW_FOR = pd.Timedelta(days=7)
NEW_FOR_THROWS = 10
#: What a turnout's row takes from its first alarm.
TOLD_BY_ALARM = [name for name in FROM_LEAD if name not in ("likely_cause", "likely_cause_zh", "ending", "machine")]


def in_order(alarms: pd.DataFrame, latest: pd.Timestamp) -> pd.DataFrame:
    """``alarms`` with their ``group``, the most pressing first. Ages count back from the station's ``latest`` throw.

    Within a group, faults come before warnings. Then come problems that the latest throws still show, those that nobody
    has acknowledged, throws that never finished, sudden departures before wear, and the latest.
    """
    age = pd.to_datetime(pd.Series(latest, alarms.index)) - pd.to_datetime(alarms["latest"])
    is_flagged = alarms["throws"] > 0
    is_open = alarms["state"] == OPEN
    still_shows = is_flagged & (alarms["normal_since"] < FOLLOWS_WITHIN)
    is_present = still_shows | (is_flagged & (alarms["status"] == FAULT) & (age < PRESENT_FOR))
    is_recent = (age < NEW_FOR) | (age.isna() & (alarms["normal_since"] < NEW_FOR_THROWS))
    came_back = alarms.reindex(columns=["recurrence_of", "returned"]).astype(float).gt(0).any(axis=1)
    is_waiting = alarms["state"] != CLOSED
    group = np.select(
        [~is_waiting, is_present, is_open & is_flagged & (is_recent | came_back), is_open],
        [CLOSED, NOW, NEW, PASSED],
        SEEN,
    )
    urgency = pd.DataFrame(
        {
            "flagged": is_flagged,
            "gravity": gravity(alarms["status"]),
            "still_shows": still_shows,
            "open": is_open,
            "unfinished": alarms["ending"].isin([STALLED, CUT]),
            "sudden": ~alarms["diagnosis"].isin([WEAR, UNCHECKED]),
        },
        dtype=int,
    ).mul(is_waiting, axis=0)  # closed alarms go by their date alone
    keys = urgency.assign(group=[-GROUPS.index(name) for name in group], latest=alarms["last_moment"])
    order = keys.sort_values(["group", *urgency, "latest"], ascending=False, kind="stable").index
    return alarms.assign(group=group).loc[order].reset_index(drop=True)


def stations_of(alarms: pd.DataFrame, turnouts: pd.DataFrame) -> pd.Series:
    """Each alarm's station: that of its turnout, or the one that a station-wide alarm names."""
    homes = dict(zip(turnouts["turnout"], turnouts["station"], strict=True))
    homes |= {whole_station(station): station for station in turnouts["station"].unique()}
    return alarms["turnout"].map(homes).fillna("")


def _first_alarms(turnouts: pd.DataFrame, alarms: pd.DataFrame) -> pd.DataFrame:
    """For each turnout, the place in ``alarms`` of its ``own`` first alarm, and of the ``first`` that concerns it."""
    places = alarms.index.to_series().groupby(alarms["turnout"]).min()
    stations = turnouts.reindex(columns=["station"], fill_value="")["station"]
    own, common = (names.map(places).astype(float) for names in (turnouts["turnout"], stations.map(whole_station)))
    return pd.DataFrame({"first": np.fmin(own, common), "own": own})


def ranked(turnouts: pd.DataFrame, alarms: pd.DataFrame) -> pd.DataFrame:
    """``turnouts`` in the order of their first ``alarms`` that aren't closed, each row telling that alarm.

    A turnout is a fault if any of those alarms is. Turnouts without one follow, as they were.
    """
    live = alarms[(alarms["state"] != CLOSED) & (alarms["throws"] > 0)].reset_index(drop=True)
    places = _first_alarms(turnouts, live)
    first = live.reindex(places["first"]).set_axis(turnouts.index)
    has_alarm = places["first"].notna()
    has_fault = _first_alarms(turnouts, live[live["status"] == FAULT])["first"].notna()
    without = turnouts.reindex(columns=TOLD_BY_ALARM, fill_value="")
    table = turnouts.assign(**{name: first[name].where(has_alarm, without[name]) for name in TOLD_BY_ALARM})
    table = table.assign(status=table["status"].mask(has_fault, FAULT))
    order = places.sort_values(["first", "own"], kind="stable").index
    return table.loc[order].assign(rank=np.arange(1, len(order) + 1)).reset_index(drop=True)
