"""Anything that went in can come out, and what doesn't fit waits for a yes."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from turnout_lib import InputError
from turnout_lib.station.register import journal, judging
from turnout_lib.station.register.adding import add_curves, add_maintenance, hold_curves
from turnout_lib.station.register.curves import META, load_curves
from turnout_lib.station.register.fit import misfits
from turnout_lib.station.register.imports import read_imports
from turnout_lib.station.register.judging import catch_up
from turnout_lib.station.register.reading import read_throws, read_turnouts
from turnout_lib.station.register.store import open_store
from turnout_lib.station.register.worklist import read_alarms
from turnout_lib.station.upkeep import accept_file, withdraw_file

ME = journal.Signed("me", "a remark")


def moved(curves, **offset):
    return with_meta(curves, time=curves.meta["time"] + pd.DateOffset(**offset))


def with_meta(curves, **columns):
    return replace(curves, meta=curves.meta.assign(**columns))


def with_values(curves, change):
    return replace(curves, values=[change(curve) for curve in curves])


#: The ways in which a file can differ from a plain export of its days.
KINDS = {
    "plain": lambda file: file,
    "rounded": lambda file: with_values(file, lambda curve: curve.round(-1)),
    "rescaled": lambda file: with_values(file, lambda curve: 10 * curve),
    "cut": lambda file: replace(file, values=[*file.values[:-1], file.values[-1][:, :60]]),
    "respelt": lambda file: with_meta(file, turnout=file.meta["turnout"].str.lower()),
    "renumbered": lambda file: with_meta(file, operation_id=file.meta.index.astype(str)),
    "no seconds": lambda file: with_meta(file, time=file.meta["time"].dt.floor("min")),
    "future": lambda file: with_meta(file, time=file.meta["time"] + pd.DateOffset(years=75)),
    "east": lambda file: with_meta(file, station="East"),
    "west": lambda file: with_meta(file, station="West", time=file.meta["time"] + pd.Timedelta(minutes=7)),
    "stone": lambda file: with_meta(file, label=np.where(file.lengths > 250, "stone", "")),
    "ice": lambda file: with_meta(file, label=np.where(file.lengths > 250, "ice", "")),
    "in China": lambda file: with_meta(file, utc_offset_h=8.0),
    "in UTC": lambda file: with_meta(file, utc_offset_h=0.0, time=file.meta["time"] - pd.Timedelta(hours=8)),
}


def contents(store):
    """All that a person can see of a station, but for the numbers of throws, alarms and files."""

    def rows(table):
        numbers = ["id", "alarm", "alarm_id", "lead", "raised", "recurrence_of", "reference_id", "rank"]
        table = table.drop(columns=numbers, errors="ignore")
        return sorted(table.assign(**table.select_dtypes("float").round(5)).astype(str).fillna("").to_numpy().tolist())

    ids = store.values("SELECT id FROM throws")
    curves = load_curves(store, ids)
    alarms = read_alarms(store)
    return {
        "curves": rows(curves.meta[META].assign(samples=[curve.sum() for curve in curves])),
        "verdicts": rows(read_throws(store, ids)),
        "alarms": rows(alarms.drop(columns="fresh")),
        "turnouts": rows(read_turnouts(store, alarms)),
        "events": rows(store.table("SELECT * FROM events")),
        "new throws of each file": [file["new"] for file in read_imports(store) if file["state"] == "added"],
    }


def write(store, action, *arguments):
    with store.writing():
        entry = action(store, *arguments, ME)
    catch_up(store)
    return entry


@settings(max_examples=4)
@given(
    files=st.lists(
        st.tuples(st.integers(9, 18), st.integers(0, 5), st.sampled_from(list(KINDS))), min_size=2, max_size=4
    ),
    place=st.integers(0, 3),
)
@example(files=[(9, 4, "plain"), (13, 2, "west"), (13, 5, "east")], place=1)
@example(files=[(9, 5, "respelt"), (12, 4, "rounded"), (16, 2, "cut")], place=0)
@example(files=[(9, 5, "stone"), (12, 4, "rescaled"), (14, 0, "ice")], place=1)
@example(files=[(9, 5, "in UTC"), (12, 4, "in China")], place=0)
def test_a_store_without_a_withdrawn_file_is_one_that_never_had_it(season, files, place):
    files = [(KINDS[kind](season.days(first, first + more)), kind in ("stone", "ice")) for first, more, kind in files]
    place %= len(files)
    with (
        tempfile.TemporaryDirectory() as folder,
        open_store(Path(folder, "had"), create=True) as store,
        open_store(Path(folder, "never"), create=True) as never,
    ):
        for number, (file, is_history) in enumerate(files):
            for given_to in (store,) if number == place else (store, never):
                add_curves(given_to, file, is_history=is_history)
        catch_up(store)
        catch_up(never)
        before = contents(store)
        withdrawal = write(store, journal.withdraw, place + 1)
        assert contents(store) == contents(never)
        write(store, journal.undo, withdrawal)
        assert contents(store) == before


def test_withdrawing_the_latest_file_of_a_large_store_brings_back_the_day_before(store, season, feed, monkeypatch):
    monkeypatch.setattr(judging, "CHECKPOINTS_FROM", 0)
    feed(store, season.days(0, 15))
    before = contents(store)
    feed(store, season.days(16, 18))
    write(store, journal.withdraw, 2)
    assert contents(store) == before
    write(store, journal.withdraw, 1)
    assert not any(contents(store).values())


def test_what_people_wrote_outlives_a_withdrawal_and_finds_its_throws_again(jammed, season, feed):
    days = replace(season.days(15, 16), source="week 3.csv")
    feed(jammed, days)
    alarm = int(read_alarms(jammed).query("status == 'fault' and turnout != '10#'")["alarm_id"].iloc[0])
    write(jammed, journal.record_finding, alarm, "stone")
    write(jammed, journal.close, alarm)
    before = contents(jammed)

    assert f"{len(days)} throws fewer" in withdraw_file(jammed.folder, "exports/week 3.csv")
    kept = read_alarms(jammed).set_index("alarm_id").loc[alarm]
    assert kept[["state", "throws", "finding"]].tolist() == ["closed", 0, "stone"]
    assert journal.entries(jammed)["action"].tolist() == ["withdraw", "close", "finding"]
    with pytest.raises(InputError, match="isn't in the station"):
        withdraw_file(jammed.folder, "2")
    accept_file(jammed.folder, "week 3.csv")
    assert contents(jammed) == before
    withdraw_file(jammed.folder, "2")
    feed(jammed, days)
    assert contents(jammed) == before


def test_a_file_of_visits_comes_out_but_for_those_that_another_file_or_a_person_gave(jammed, season):
    def give(source, *visits):
        table = pd.DataFrame([("10#", *visit) for visit in visits], columns=["turnout", "kind", "time", "until"])
        add_maintenance(jammed, season.days(0), table.astype({"until": "datetime64[us]"}), source)
        catch_up(jammed)

    def faults():
        return len(read_alarms(jammed).query("status == 'fault'"))

    test = ("tested", season.time(14, 1), season.time(14, 22))
    by_hand, twice = ("greased", season.time(3), None), ("adjusted", season.time(5), None)
    write(jammed, journal.log_visit, "10#", *by_hand)
    give("wrong.csv", by_hand, twice, test)
    give("right.csv", twice)
    assert faults() == 0
    assert "1 visit fewer" in withdraw_file(jammed.folder, "wrong.csv")
    assert (faults(), journal.visits(jammed)["kind"].tolist()) == (1, ["greased", "adjusted"])
    assert journal.entries(jammed).dropna(subset="undone_by")["name"].tolist() == ["tested"]
    give("right after all.csv", test)
    assert faults() == 0


def test_a_name_means_every_import_of_one_file_and_no_other(store, season):
    for day in (0, 0, 1):
        add_curves(store, replace(season.days(day), source="export.csv"))
    with pytest.raises(InputError, match=r"2 different files were called export\.csv"):
        withdraw_file(store.folder, "export.csv")
    with pytest.raises(InputError, match="has no file"):
        withdraw_file(store.folder, "port.csv")
    withdraw_file(store.folder, "3")
    withdraw_file(store.folder, "export.csv")
    assert store.value("SELECT count(*) FROM throws") == 0


@pytest.mark.parametrize(
    ("days", "change", "said"),
    [
        ((15,), KINDS["future"], "dated in the future"),
        ((15,), lambda file: moved(file, years=-1), "Check the year"),
        ((15,), lambda file: moved(file, years=2), "Check the year"),
        ((13,), lambda file: moved(file, hours=-8), "24 of its curves are stored already"),
        ((13,), lambda file: with_meta(file, time=file.meta["time"].mask(pd.notna)), "stored already"),
        ((15,), KINDS["west"], "names the station West"),
        ((15,), KINDS["rescaled"], "times the station's"),
        ((15,), lambda file: with_values(file, lambda curve: curve / 1000)[:1], "times the station's"),
        ((13,), lambda file: with_values(file, lambda curve: 1.2 * curve), "replace 24 stored curves"),
        ((15,), lambda file: with_meta(file, interval_s=0.02)[:1], "20 ms apart"),
        ((15,), lambda file: with_meta(file.resample(0.02), interval_s=0.04), "take 2 times as long"),
    ],
)
def test_a_file_that_does_not_fit_changes_nothing_until_it_is_accepted(jammed, season, days, change, said):
    file = change(season.days(*days))
    before = contents(jammed)
    (reason,) = misfits(jammed, file)
    assert said in reason
    assert reason.zh != reason
    for _ in range(2):
        number = hold_curves(jammed, file, [reason])
    catch_up(jammed)
    assert [file["state"] for file in read_imports(jammed)] == ["held", "added"]
    assert contents(jammed) == before
    acceptance = write(jammed, journal.accept, number)
    assert contents(jammed)["curves"] != before["curves"]
    assert not misfits(jammed, file)
    write(jammed, journal.undo, acceptance)
    assert contents(jammed) == before


def test_no_fault_is_held_up_as_a_wrong_file(jammed, season):
    day = season.days(15)
    noise = np.random.default_rng(0)
    faults = [season.jammed, np.zeros_like, lambda curve: noise.normal(0, 2, curve.shape), lambda curve: 0.7 * curve]
    faults.append(lambda curve: np.full_like(curve, 3))
    assert [misfits(jammed, with_values(day, fault)) for fault in faults] == [[]] * len(faults)
    assert not any(misfits(jammed, day.resample(interval_s)) for interval_s in (0.02, 0.1))
    one_turnout = day[(day.meta["turnout"] == "10#").to_numpy()]
    assert not misfits(jammed, with_values(one_turnout, lambda curve: 2.5 * curve))


def test_last_year_is_taken_as_a_history_or_where_it_fills_a_gap_but_not_among_its_own_throws(jammed, season, feed):
    assert not misfits(jammed, moved(season.days(15), years=-1), is_history=True)
    assert not misfits(jammed, moved(season.days(15), months=-11))
    feed(jammed, moved(season.days(14), years=-1))
    assert not misfits(jammed, moved(season.days(15), years=-1))
    assert "Check the year" in misfits(jammed, moved(season.days(15), years=-1, days=-1))[0]
