"""The order of alarms, and the work that follows from them."""

import numpy as np
import pandas as pd
import pytest

from turnout_lib.station.order import TOLD_BY_ALARM, in_order, ranked, stations_of
from turnout_lib.station.report.work import by_station, visit_effects, week_plan

LATEST = pd.Timestamp("2024-06-30 12:00")
DAY = pd.Timedelta(days=1)


def alarm(turnout, days_ago, good_throws, status="fault", **facts):
    time = LATEST - days_ago * DAY
    usual = dict.fromkeys(TOLD_BY_ALARM, "") | {"state": "open", "throws": 1, "diagnosis": "jam", "ending": "stalled"}
    told = {"turnout": turnout, "status": status, "normal_since": good_throws}
    return usual | told | {"opened": time, "latest": time, "last_moment": time.value} | facts


def turnout(name, station, days_left=np.nan, soonest=np.nan, silent=False):
    limit = {"days_left": days_left, "limit_date_soonest": LATEST + pd.to_timedelta(soonest, "D")}
    return {"turnout": name, "station": station, "status": "normal", "last_time": LATEST, "silent": silent} | limit


#: In the order that a depot needs them.
ALARMS = [
    alarm("failing", 0, 0, ending="completed", diagnosis="hard locking"),
    alarm("this morning", 0.2, 5),
    alarm("drying", 0, 0, "warning", diagnosis="slow wear", ending="completed"),
    alarm("yesterday", 2, 12),
    alarm("came back", 20, 100, recurrence_of=9),
    alarm("hummed", 3, 20, "warning"),
    alarm("in spring", 77, 100),
    alarm("drying", 80, 100),
    alarm("looked at", 2, 12, state="acknowledged"),
    alarm("mended", 0, 0, state="closed"),
]
TURNOUTS = pd.DataFrame(
    [
        turnout("quiet", "North"),
        turnout("mended", "North"),
        turnout("unheard", "North", silent=True),
        turnout("wearing", "West", days_left=12, soonest=4.5),
        turnout("wearing slowly", "West", days_left=60, soonest=30),
        turnout("uncertain", "West", days_left=300, soonest=1),
        turnout("drying", "West", days_left=3, soonest=2),
        *(turnout(name, "West") for name in ("in spring", "looked at", "hummed", "came back")),
        *(turnout(name, "East") for name in ("yesterday", "this morning", "failing")),
    ]
)


def ordered(rows, seed=0):
    table = pd.DataFrame(rows).assign(alarm_id=np.arange(len(rows)) + 1)
    table = in_order(table.sample(frac=1, random_state=seed), LATEST)
    return table.assign(station=stations_of(table, TURNOUTS))


@pytest.mark.parametrize("seed", range(3))
def test_what_is_wrong_now_leads_and_turnouts_follow_their_alarms(seed):
    alarms = ordered(ALARMS, seed)
    assert alarms["alarm_id"].tolist() == list(range(1, len(ALARMS) + 1))
    assert alarms["group"].tolist() == [*["now"] * 3, *["new"] * 3, "passed", "passed", "seen", "closed"]
    table = ranked(TURNOUTS, alarms).set_index("turnout")
    with_alarms = list(dict.fromkeys(row["turnout"] for row in ALARMS[:-1]))
    assert table.index.tolist() == [
        *with_alarms,
        "quiet",
        "mended",
        "unheard",
        "wearing",
        "wearing slowly",
        "uncertain",
    ]
    assert table.loc["drying", ["status", "diagnosis", "rank"]].tolist() == ["fault", "slow wear", 3]
    assert table.at["mended", "status"] == "normal"


def test_an_alarm_on_a_whole_station_is_one_job_and_concerns_its_turnouts_alone():
    alarms = ordered([alarm("North all turnouts", 0, 0, diagnosis="low supply"), alarm("mended", 30, 100)])
    table = ranked(TURNOUTS, alarms)
    assert table.query("diagnosis == 'low supply'")["turnout"].tolist() == ["mended", "quiet", "unheard"]
    assert week_plan(table, alarms, LATEST).iloc[0][["station", "days", "alarm_id"]].tolist() == ["North", 0, 1]


@pytest.mark.parametrize(
    ("place", "name", "jobs"),
    [
        ("West all turnouts", "slow wear", [["West all turnouts", 2]]),
        ("drying", "hard locking", [["drying", 2], ["wearing", 4]]),
    ],
)
def test_a_rise_that_has_an_alarm_is_no_second_job(place, name, jobs):
    alarms = ordered([alarm(place, 0, 0, "warning", diagnosis=name)])
    plan = week_plan(ranked(TURNOUTS, alarms), alarms, LATEST).query("station == 'West'")
    assert plan[["turnout", "days"]].to_numpy().tolist() == jobs


def test_the_plan_goes_by_station_and_date_and_the_summary_counts_what_waits():
    alarms = ordered(ALARMS)
    turnouts = ranked(TURNOUTS, alarms)
    assert week_plan(turnouts, alarms, LATEST)[["station", "turnout", "job", "days"]].to_numpy().tolist() == [
        ["East", "failing", "alarm", 0],
        ["East", "this morning", "alarm", 0],
        ["East", "yesterday", "alarm", 1],
        ["West", "came back", "alarm", 1],
        ["West", "drying", "alarm", 2],
        ["West", "wearing", "wear", 4],
        *(["West", name, "alarm", 7] for name in ("hummed", "in spring", "drying", "looked at")),
        ["North", "unheard", "silence", 7],
    ]
    counts = ["machines", "wrong_now", "open_faults", "open_warnings", "unseen", "near_limit", "silent_count"]
    assert by_station(turnouts, alarms)[["station", "status", *counts]].to_numpy().tolist() == [
        ["East", "fault", 3, 2, 3, 0, 3, 0, 0],
        ["West", "fault", 8, 1, 4, 2, 5, 2, 0],
        ["North", "warning", 3, 0, 0, 0, 0, 0, 1],
    ]


def test_a_visit_is_judged_by_the_ten_throws_on_each_side_in_the_measure_that_had_risen():
    days = np.arange(30)
    worn = {"turnout": "A", "rise_level": 0.01, "rise_time": np.where(days < 20, days / 100, 0.02)}
    worn["status"] = np.where((days >= 16) & (days < 20), "warning", "normal")
    steady = {"turnout": "B", "rise_level": 0.03, "rise_time": 0.0, "status": "normal"}
    throws = pd.concat([pd.DataFrame({"time": LATEST + days * DAY} | facts) for facts in (worn, steady)])
    visits = pd.DataFrame({"turnout": ["A", "", "B", "gone"], "time": LATEST + np.array([19.5, 19.5, 26.5, 1]) * DAY})
    effects = visit_effects(visits, throws)
    assert effects.loc[0, "measure"] == "rise_time"
    assert effects.loc[0, ["rise_before", "rise_after"]].tolist() == pytest.approx([0.145, 0.02])
    counts = effects[["flagged_before", "throws_before", "flagged_after", "throws_after"]]
    assert counts.to_numpy().tolist() == [[4, 10, 0, 10], [4, 20, 0, 20], [0, 10, 0, 3], [0, 0, 0, 0]]
    drives = throws.assign(turnout=throws["turnout"].map({"A": "3#-J1", "B": "3#-J2"}))
    assert visit_effects(visits[:1].assign(turnout="3#"), drives)["throws_before"].item() == 20
