"""Whatever the detector says reaches the store, its plan, its notifications and the Chinese."""

import pandas as pd

from tests.station.drawing import both, dc_station, on, station
from turnout_lib import diagnose
from turnout_lib.station import notify
from turnout_lib.station.register import journal
from turnout_lib.station.register.judging import catch_up
from turnout_lib.station.register.reading import read_turnouts
from turnout_lib.station.register.worklist import latest_time, read_alarms
from turnout_lib.station.report.review import review_of
from turnout_lib.station.report.work import week_plan
from turnout_lib.station.serve import views, writes
from turnout_lib.station.serve.requests import Finding

ME = journal.Signed()


def throws(curves, first, last):
    return curves[curves.meta["number"].between(first, last).to_numpy()]


def acknowledge_all(store):
    with store.writing():
        for number in read_alarms(store)["alarm_id"].tolist():
            journal.acknowledge(store, number, ME)


def test_a_fault_at_a_crossover_s_other_machine_is_another_alarm(store, feed):
    stiff = {"lock": 1.6}
    curves = dc_station(both(on(0, range(44, 47), runs=[stiff, {}]), on(0, range(47, 50), runs=[{}, stiff])), (2, 2, 2))
    feed(store, throws(curves, 0, 46))
    acknowledge_all(store)
    feed(store, throws(curves, 47, 49))
    assert read_alarms(store)[["machine", "state", "throws"]].to_numpy().tolist() == [
        [2, "open", 3],
        [1, "acknowledged", 3],
    ]


def test_a_second_fault_opens_an_acknowledged_alarm_once(store, feed):
    curves = station(both(on(0, range(44, 60), step=400), on(0, range(48, 60), hump=(0.83, 0.96, 0.3))), 3, 54)
    feed(store, throws(curves, 0, 47))
    acknowledge_all(store)
    feed(store, throws(curves, 48, 50))
    (alarm,) = read_alarms(store).itertuples()
    assert (alarm.state, alarm.diagnosis, alarm.second_diagnosis) == ("open", "shorted diode", "hard locking")
    assert alarm.came_back == ""
    acknowledge_all(store)
    feed(store, throws(curves, 51, 53))
    assert read_alarms(store)["state"].tolist() == ["acknowledged"]


def test_an_alarm_that_nobody_closed_lists_the_days_on_which_it_came_back(store, feed):
    curves = station(on(0, [30, 31, 42, 46, 55], stall=0.5), 3)
    feed(store, throws(curves, 0, 43), throws(curves, 44, 59))
    for alarms in (read_alarms(store), review_of(diagnose(curves)).alarms):
        assert alarms["came_back"].tolist() == ["2025-01-08 2025-01-10"]


def test_a_silent_turnout_and_a_limit_date_reach_the_list_and_the_plan_until_it_is_out_of_use(store, feed):
    curves = station(lambda turnout, throw: {"gain": 1 + (turnout == 1) * max(throw - 30, 0) / 360}, 4, 120)
    curves = curves[((curves.meta["turnout"] != "P0") | (curves.meta["number"] < 60)).to_numpy()]
    feed(store, curves)
    alarms = read_alarms(store).assign(station="")
    stored, alone = read_turnouts(store, alarms), review_of(diagnose(curves)).turnouts
    told = ["turnout", "status", "diagnosis", "reason", "reason_zh", "check_first", "remark_zh"]
    assert stored[told].head(2).to_numpy().tolist() == alone[told].head(2).to_numpy().tolist()
    assert stored["diagnosis"].head(2).tolist() == ["slow wear", "silent"]
    assert stored.at[0, "limit_date"] == alone.at[0, "limit_date"] > latest_time(store)
    plan = week_plan(stored, alarms, latest_time(store))
    assert plan[["turnout", "job"]].to_numpy().tolist() == [["P1", "alarm"], ["P0", "silence"]]
    assert plan.at[0, "days"] < 7
    assert any("P0" in english and "P0" in chinese for english, chinese in store.setting("notes"))

    with store.writing():  # after the station's latest throw
        journal.log_visit(store, "P0", "disused", latest_time(store) + pd.Timedelta(days=1), None, journal.Signed())
    catch_up(store)
    assert week_plan(read_turnouts(store, alarms), alarms, latest_time(store))["turnout"].tolist() == ["P1"]
    assert not store.setting("notes")


def test_a_station_s_alarm_is_told_once_and_ends_with_a_new_reference(store, feed):
    curves = station(lambda _, throw: {"gain": 1 - 0.4 * (throw >= 60), "step": 200 - 80 * (throw >= 60)}, 4, 90)
    curves.meta["station"] = "东站"
    feed(store, throws(curves, 0, 69), throws(curves, 70, 89))
    (alarm,) = read_alarms(store).itertuples()
    (news,) = notify._news(store)
    assert "东站 全站道岔：电源异常" in news.title.zh
    assert not views.overview(store, None)["events"]["cause"]["values"]  # it isn't shown as explained too

    accepted = Finding(alarm=alarm.alarm_id, name="新基准", time=alarm.opened, close=True)
    with store.writing():
        writes.finding(store, accepted)
    catch_up(store)
    assert read_alarms(store)[["state", "throws"]].to_numpy().tolist() == [["closed", 0]]
