"""The store: each throw once, the same verdicts however they arrive, and nothing lost."""

import multiprocessing
import os
import shutil
import sqlite3
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from turnout_lib import InputError, StationOptions, diagnose, read_curves
from turnout_lib.station.detect import measures
from turnout_lib.station.export import export_station
from turnout_lib.station.register import journal, judging, schema
from turnout_lib.station.register.adding import add_curves
from turnout_lib.station.register.curves import load_curves
from turnout_lib.station.register.fit import misfits
from turnout_lib.station.register.reading import read_throws
from turnout_lib.station.register.settings import options_of, remember_options
from turnout_lib.station.register.store import Store, open_store
from turnout_lib.station.register.worklist import read_alarms

VERDICT = ["turnout", "time", "status", "diagnosis", "stage", "symptom", "reason"]


def verdicts(table):
    return table[VERDICT].astype(str).sort_values(["time", "turnout"]).to_numpy().tolist()


def stored(store):
    return verdicts(read_throws(store, store.values("SELECT id FROM throws")))


def changed(curves, **columns):
    return replace(curves, meta=curves.meta.assign(**columns))


@pytest.fixture(scope="module")
def at_once(season):
    return verdicts(diagnose(season.curves).operations)


@pytest.mark.parametrize(
    ("files", "checkpoints"),
    [
        ([(0, 13), (14, 14), (15, 17), (18, 19)], True),
        ([(0, 13), (16, 19), (13, 16)], True),
        ([(9, 19), (0, 9)], False),
    ],
    ids=["in order", "late", "small and late"],
)
def test_verdicts_are_those_of_all_the_files_at_once(store, season, feed, at_once, monkeypatch, files, checkpoints):
    monkeypatch.setattr(judging, "CHECKPOINTS_FROM", 0 if checkpoints else 1000)
    if checkpoints:
        monkeypatch.setattr(judging, "BATCH", 250)
    feed(store, *(season.days(*days) for days in files))
    assert bool(store.value("SELECT count(*) FROM checkpoints")) == checkpoints
    assert stored(store) == at_once
    faults = read_alarms(store).query("status == 'fault'")
    assert dict(zip(faults["turnout"], faults["throws"], strict=True)) == {"10#": 5, "<b>岔&3</b>": 2}


def test_a_new_day_is_judged_without_the_days_before(store, season, feed, monkeypatch):
    feed(store, season.days(0, 18))
    given = []
    judge = judging.judge
    monkeypatch.setattr(judging, "judge", lambda throws, *more: given.append(len(throws)) or judge(throws, *more))
    feed(store, season.days(17, 19))
    assert given == [len(season.days(19))]


def test_another_export_of_the_same_throws_adds_nothing(jammed, season, feed):
    day = season.days(0, 1)
    before = stored(jammed)
    copies = [
        day,
        changed(day, time=day.meta["time"].dt.floor("min"), operation_id=day.meta.index.astype(str)),
        changed(day, turnout=day.meta["turnout"].str.lower()),
        replace(day, values=[curve.astype(np.float32) * 1.0001 for curve in day]),
        replace(day, values=[curve.round(-1) for curve in day]),
        replace(day, values=[np.floor(curve / 100) * 100 for curve in day]),
        replace(day, values=[curve[:, :50] for curve in day]),
    ]
    for copy in copies:
        assert not misfits(jammed, copy)
        added = add_curves(jammed, copy)
        assert (added.new, judging.is_behind(jammed)) == (0, False)
        np.testing.assert_array_equal(load_curves(jammed, added.ids).flat()[0], day.flat()[0])
    assert stored(jammed) == before


def test_an_exact_copy_takes_the_place_of_a_rounded_one_and_a_growing_file_is_stored_once(store, season):
    day = season.days(0)
    add_curves(store, replace(day, values=[curve.round(-1) for curve in day]))
    for length in range(1, len(day) + 1, 5):
        ids = add_curves(store, day[:length]).ids
    np.testing.assert_array_equal(load_curves(store, ids).flat()[0], day[:length].flat()[0])
    assert store.value("SELECT count(*) FROM copies") == len(day) + length


def test_equal_ids_and_equal_curves_at_other_times_are_other_throws(jammed, season, feed):
    day = season.days(0)
    assert feed(jammed, changed(day, time=day.meta["time"] + pd.Timedelta(seconds=61))).new == len(day)


def test_a_throw_that_was_cut_off_is_completed_by_the_next_export(store, season, feed):
    whole = season.days(0, 12)
    cut = replace(whole, values=[*whole.values[:-1], whole.values[-1][:, :40]])
    added = feed(store, cut, whole)
    assert added.new == 0
    np.testing.assert_array_equal(load_curves(store, added.ids)[len(whole) - 1], whole.values[-1])
    assert stored(store) == verdicts(diagnose(whole).operations)


def test_throws_without_times_keep_their_order_of_arrival(store, season, feed):
    undated = changed(season.days(0, 14), time=pd.NaT)
    assert feed(store, undated[:200], undated).new == len(undated) - 200
    statuses = read_throws(store, range(1, len(undated) + 1))["status"]
    assert statuses.tolist() == diagnose(undated).operations["status"].tolist()


def test_other_measures_and_other_settings_judge_everything_again(jammed, season, monkeypatch):
    curves = season.days(0, 14)
    jammed.run("UPDATE measures SET parquet = 'of another release'")
    monkeypatch.setattr(measures, "VERSION", measures.VERSION + 1)
    remember_options(jammed, strict := StationOptions(sigmas=2))
    remember_options(jammed, StationOptions(language="zh"))
    judging.catch_up(jammed)
    assert options_of(jammed).sigmas == 2
    assert stored(jammed) == verdicts(diagnose(curves, options=strict).operations)


def add_and_die(folder, curves, feed, commits):
    """Add ``curves``, and be killed inside the transaction after so many."""
    keep = Store.keep
    left = iter(range(commits))

    def keep_or_die(store, name, value):
        keep(store, name, value)
        if name == "revision" and next(left, None) is None:
            os.kill(os.getpid(), 9)

    Store.keep = keep_or_die
    with open_store(folder) as store:
        feed(store, curves)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("commits", range(3))
def test_a_kill_in_any_transaction_loses_nothing(fortnight, tmp_path, season, feed, at_once, commits):
    shutil.copytree(fortnight, tmp_path, dirs_exist_ok=True)
    with open_store(tmp_path) as store:
        alarm = int(read_alarms(store)["alarm_id"][0])
        with store.writing():
            journal.acknowledge(store, alarm, journal.Signed("王", "going at noon"))
    doomed = multiprocessing.get_context("fork").Process(
        target=add_and_die, args=(tmp_path, season.days(15, 19), feed, commits)
    )
    doomed.start()
    doomed.join()
    assert doomed.exitcode == -9
    with open_store(tmp_path) as store:
        assert store.value("PRAGMA integrity_check") == "ok"
        feed(store, season.days(15, 19))
        assert stored(store) == at_once
        assert read_alarms(store).set_index("alarm_id").at[alarm, "returned"]


def test_a_reader_sees_one_instant_while_a_writer_works(jammed, season, feed):
    before = stored(jammed)
    with open_store(jammed.folder) as reader:
        with reader.reading():
            assert stored(reader) == before
            feed(jammed, season.days(15))
            assert stored(reader) == before
        with jammed.writing():
            assert len(stored(reader)) == len(season.days(0, 15))


def test_the_export_reads_back_as_the_same_curves_and_findings(store, season, feed, tmp_path):
    curves = season.days(12, 14)
    added = feed(store, curves)
    with store.writing():
        journal.label_throws(store, added.ids[:2].tolist(), "异物", journal.Signed(note="=1+1"))
    export_station(store.folder, tmp_path / "out")
    back = read_curves(tmp_path / "out" / "curves.csv")
    rows = pd.Index(back.meta["operation_id"]).get_indexer(curves.meta["operation_id"])
    np.testing.assert_allclose(back[rows].flat()[0], curves.flat()[0], rtol=1e-6)
    assert back.simulated
    assert back[rows].labels.tolist() == ["异物"] * 2 + [""] * (len(curves) - 2)
    assert pd.read_csv(tmp_path / "out" / "findings.csv")["label"].tolist() == ["异物"] * 2
    assert pd.read_csv(tmp_path / "out" / "journal.csv")["note"].tolist() == ["'=1+1"]


def test_an_upgrade_is_whole_or_not_at_all(jammed, season, monkeypatch):
    released = list(schema.STEPS)
    monkeypatch.setattr(schema, "STEPS", [*released, "CREATE TABLE extra (a); DROP TABLE no_such_table"])
    with pytest.raises(OSError, match="no_such_table"), open_store(jammed.folder):
        pass
    monkeypatch.setattr(schema, "STEPS", [*released, "CREATE TABLE extra (a)"])
    with open_store(jammed.folder) as upgraded:
        assert len(stored(upgraded)) == len(season.days(0, 14))
    monkeypatch.setattr(schema, "STEPS", released)
    with pytest.raises(InputError, match="later release"), open_store(jammed.folder):
        pass


@pytest.mark.parametrize("content", ["text", "another database"])
def test_a_file_that_is_not_ours_is_left_alone(tmp_path, content):
    path = tmp_path / "station.sqlite"
    if content == "text":
        path.write_text("not a database " * 20)
    else:
        sqlite3.connect(path).execute("CREATE TABLE mine (a)").connection.close()
    before = path.read_bytes()
    with pytest.raises(InputError, match="isn't a station's store"), open_store(tmp_path, create=True):
        pass
    assert path.read_bytes() == before
