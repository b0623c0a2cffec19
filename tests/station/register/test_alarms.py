"""Alarms stay until a person closes them, and what a person wrote stays for good."""

import sqlite3

import pandas as pd
import pytest

from turnout_lib import InputError
from turnout_lib.station.alarms import gather
from turnout_lib.station.register import journal
from turnout_lib.station.register.judging import catch_up
from turnout_lib.station.register.reading import read_throws, read_turnouts
from turnout_lib.station.register.worklist import read_alarms

ME = journal.Signed("me")
SIGNS = {
    ".": ("normal", "normal", "", ""),
    "j": ("fault", "jam mid-throw", "throwing", "long"),
    "l": ("fault", "fails to lock", "locking", "long"),
    "?": ("warning", "unknown", "throwing", "high"),
    "d": ("fault", "shorted diode", "indication", "high"),
    "w": ("warning", "slow wear", "whole", "high"),
    "t": ("explained", "obstruction test", "throwing", "long"),
}


def write(store, action, *arguments):
    with store.writing():
        entry = action(store, *arguments, ME)
    catch_up(store)
    return entry


def jams(store):
    return read_alarms(store).query("turnout == '10#' and status == 'fault'").set_index("alarm_id").sort_index()


@pytest.mark.parametrize(
    ("throws", "alarms"),
    [
        (".jj...j.", "01100010"),  # however long between
        ("??jl.j", "111101"),  # a problem worsens, and its name wavers
        ("ddjdd", "11211"),  # a second problem is never hidden in the first
        ("wwjww", "11211"),
        ("j...l", "10002"),
        (".tt.", "0000"),
    ],
)
def test_the_throws_of_one_problem_are_one_alarm(throws, alarms):
    table = pd.DataFrame([SIGNS[sign] for sign in throws], columns=["status", "diagnosis", "stage", "symptom"])
    numbers, _ = gather(table.assign(turnout="1#", moment=table.index, alarm=0))
    assert "".join(map(str, numbers)) == alarms


def test_a_jam_ranks_first_until_it_is_closed_and_its_return_says_so(jammed, season, feed):
    feed(jammed, season.days(15))
    (first,) = jams(jammed).index
    assert read_turnouts(jammed, read_alarms(jammed)).loc[0, ["turnout", "status", "last_status"]].tolist() == [
        "10#", "fault", "normal",
    ]  # fmt: skip
    write(jammed, journal.close, first)
    assert "fault" not in read_turnouts(jammed, read_alarms(jammed))["status"].tolist()

    feed(jammed, season.days(14, 19))
    alarms = jams(jammed)
    assert alarms[["state", "throws"]].to_numpy().tolist() == [["closed", 3], ["open", 2]]
    assert alarms["recurrence_of"].iloc[1] == first


def test_a_throw_with_a_mistyped_year_hides_no_recurrence(jammed, season, feed):
    stray = season.days(15)
    stray.meta["time"] += pd.DateOffset(years=200)
    feed(jammed, stray)
    write(jammed, journal.close, int(jams(jammed).index[0]))
    feed(jammed, season.days(18))
    assert jams(jammed)["state"].tolist() == ["closed", "open"]


def test_a_late_file_adds_to_a_closed_alarm_and_changes_nothing_that_was_written(store, season, feed):
    feed(store, season.curves[season.day != 14])
    (alarm,) = jams(store).index
    write(store, journal.record_finding, alarm, "stone")
    write(store, journal.close, alarm)
    written = journal.entries(store)
    feed(store, season.days(14))
    assert jams(store)[["state", "throws", "finding"]].to_numpy().tolist() == [["closed", 5, "stone"]]
    pd.testing.assert_frame_equal(journal.entries(store), written)


def test_a_second_opinion_and_an_undo_overwrite_nothing(jammed):
    (alarm,) = jams(jammed).index
    write(jammed, journal.record_finding, alarm, "stone")
    second = write(jammed, journal.record_finding, alarm, "normal")
    members = jammed.values("SELECT throw FROM members WHERE alarm = ?", alarm)
    assert set(read_throws(jammed, members)["finding"]) == {"normal"}
    assert jams(jammed)["state"].tolist() == ["open"]
    write(jammed, journal.undo, second)
    assert set(read_throws(jammed, members)["finding"]) == {"stone"}
    assert journal.entries(jammed)["name"].tolist() == ["", "normal", "stone"]
    with pytest.raises(InputError, match="undone already"):
        write(jammed, journal.undo, second)
    with pytest.raises(sqlite3.IntegrityError, match="entries are kept"):
        jammed.run("UPDATE entries SET name = 'ice'")


def test_an_acknowledged_warning_opens_again_as_a_fault(jammed, season, feed):
    (alarm,) = jams(jammed).index
    jammed.run("UPDATE alarms SET status = 'warning'")
    write(jammed, journal.acknowledge, alarm)
    assert read_alarms(jammed).set_index("alarm_id").at[alarm, "state"] == "acknowledged"
    feed(jammed, season.days(15, 19))
    assert jams(jammed)["state"].tolist() == ["open"]


def test_a_test_window_logged_late_withdraws_its_alarm_until_it_is_undone(jammed, season):
    before = jams(jammed)
    window = write(jammed, journal.log_visit, "10#", "tested", season.time(14, 1), season.time(14, 22))
    assert jams(jammed).empty
    write(jammed, journal.undo, window)
    pd.testing.assert_frame_equal(jams(jammed), before)


def test_a_chosen_reference_ends_the_flags_but_only_a_person_ends_the_alarm(store, season, feed):
    curves = season.days(0, 19)
    renewed = ((curves.meta["turnout"] == "2#-J1") & (curves.meta["time"] >= season.time(12))).to_numpy()
    curves.values = [1.6 * curve if new else curve for curve, new in zip(curves, renewed, strict=True)]
    ids = feed(store, curves).ids[renewed]
    assert set(read_throws(store, ids)["status"]) == {"fault"}
    write(store, journal.log_visit, "2#-J1", journal.REFERENCE, season.time(12), None)
    assert not {"fault", "warning"} & set(read_throws(store, ids)["status"])
    left = read_alarms(store).query("turnout == '2#-J1'")
    assert left.empty or left[["state", "throws"]].to_numpy().tolist() == [["open", 0]]
