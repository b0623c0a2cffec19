"""Alarms stay until a person closes them, and what a person wrote stays for good."""

import sqlite3
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from turnout_lib import InputError
from turnout_lib.station.alarms import gather
from turnout_lib.station.register import journal
from turnout_lib.station.register.adding import add_curves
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
    numbers, _ = gather(table.assign(turnout="1#", alarm=0))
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


@pytest.mark.parametrize("is_stored_already", [False, True])
def test_closing_covers_only_the_throws_that_could_be_seen(store, season, feed, is_stored_already):
    feed(store, season.curves[season.day != 14])
    (alarm,) = jams(store).index
    if is_stored_already:  # but not yet judged
        add_curves(store, season.days(14))
    with store.writing():
        journal.record_finding(store, alarm, "stone", ME)
        journal.close(store, alarm, ME)
    written = journal.entries(store)
    feed(store, season.days(14))
    assert jams(store)[["state", "throws"]].to_numpy().tolist() == [["closed", 2], ["open", 3]]
    assert jams(store)["recurrence_of"].iloc[1] == alarm
    pd.testing.assert_frame_equal(journal.entries(store), written)


def test_an_acknowledged_jam_stays_so_while_it_lasts_and_is_first_when_it_returns(store, season, feed):
    first_jam = np.flatnonzero(season.curves.lengths > 250)[0]
    feed(store, season.curves[: first_jam + 1])
    (alarm,) = jams(store).index
    write(store, journal.acknowledge, alarm)
    with pytest.raises(InputError, match="gained 2 throws"):
        feed(store, season.days(14, 17))
        journal.check_seen(store, alarm, 1)
    assert jams(store)[["state", "throws", "returned", "fresh"]].to_numpy().tolist() == [
        ["acknowledged", 3, False, True]
    ]
    feed(store, season.days(18))
    alarms = read_alarms(store)
    assert alarms.loc[0, ["alarm_id", "state", "returned"]].tolist() == [alarm, "open", True]
    assert alarms.query("fresh and status == 'fault'")["alarm_id"].tolist() == [alarm]
    write(store, journal.acknowledge, alarm)
    feed(store, season.days(19))
    assert jams(store)[["state", "fresh"]].to_numpy().tolist() == [["acknowledged", False]]


@pytest.mark.parametrize("is_written_on", [False, True])
def test_the_fault_of_a_half_copied_file_goes_with_the_whole_one_unless_somebody_wrote_on_it(
    jammed, season, feed, is_written_on
):
    before = read_alarms(jammed)["alarm_id"].tolist()
    day = season.days(15)
    feed(jammed, replace(day, values=[*day.values[:-1], day.values[-1][:, :60]]))
    (alarm,) = set(read_alarms(jammed).query("status == 'fault'")["alarm_id"]) - set(before)
    if is_written_on:
        write(jammed, journal.acknowledge, alarm)
    feed(jammed, day)
    assert read_alarms(jammed).query("alarm_id == @alarm")["throws"].tolist() == [0] * is_written_on


def test_closing_a_half_copied_throw_does_not_close_the_jam_that_it_turns_out_to_be(jammed, season, feed):
    before = read_alarms(jammed)["alarm_id"].tolist()
    whole = season.days(15, 16)
    whole = whole[: np.flatnonzero(whole.lengths > 250)[0] + 1]
    feed(jammed, replace(whole, values=[*whole.values[:-1], whole.values[-1][:, :60]]))
    (alarm,) = set(read_alarms(jammed).query("status == 'fault'")["alarm_id"]) - set(before)
    write(jammed, journal.close, alarm)
    feed(jammed, whole)
    assert read_alarms(jammed).loc[0, ["turnout", "state", "status"]].tolist() == ["<b>岔&3</b>", "open", "fault"]


@pytest.mark.parametrize(
    ("begins", "ends", "said"), [({}, {"years": 1}, "limit is 48"), ({"years": 70}, {"years": 70}, "Check the year")]
)
def test_a_test_window_with_a_mistyped_year_is_refused(jammed, season, begins, ends, said):
    window = season.time(14, 1) + pd.DateOffset(days=0, **begins), season.time(14, 22) + pd.DateOffset(days=0, **ends)
    with pytest.raises(InputError, match=said) as refusal:
        write(jammed, journal.log_visit, "10#", "tested", *window)
    assert "年份" in refusal.value.args[0].zh
    assert jams(jammed)["throws"].tolist() == [3]


def test_an_alarm_closed_while_its_throws_were_excused_does_not_cover_them(jammed, season):
    (alarm,) = jams(jammed).index
    write(jammed, journal.acknowledge, alarm)
    window = write(jammed, journal.log_visit, "10#", "tested", season.time(14, 1), season.time(14, 22))
    write(jammed, journal.close, alarm)
    write(jammed, journal.undo, window)
    assert jams(jammed)[["state", "throws"]].to_numpy().tolist() == [["closed", 0], ["open", 3]]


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
    jammed.judge_again_from(0)
    catch_up(jammed)
    assert jams(jammed)["state"].tolist() == ["open"]


def test_a_test_window_logged_late_withdraws_its_alarm_until_it_is_undone(jammed, season):
    before = jams(jammed)
    window = write(jammed, journal.log_visit, "10#", "tested", season.time(14, 1), season.time(14, 22))
    assert jams(jammed).empty
    write(jammed, journal.undo, window)
    pd.testing.assert_frame_equal(jams(jammed), before)


def test_a_chosen_reference_ends_the_flags_and_their_alarm(store, season, feed):
    curves = season.days(0, 19)
    renewed = ((curves.meta["turnout"] == "2#-J1") & (curves.meta["time"] >= season.time(12))).to_numpy()
    curves.values = [1.6 * curve if new else curve for curve, new in zip(curves, renewed, strict=True)]
    ids = feed(store, curves).ids[renewed]
    assert set(read_throws(store, ids)["status"]) == {"fault"}
    write(store, journal.log_visit, "2#-J1", journal.REFERENCE, season.time(12), None)
    assert not {"fault", "warning"} & set(read_throws(store, ids)["status"])
    assert read_alarms(store).query("turnout == '2#-J1'").empty
