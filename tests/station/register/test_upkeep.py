"""Settings, labels, backups, and stores that are damaged, read-only or private."""

import os
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from turnout_lib import InputError, ReadOptions, StationOptions, diagnose
from turnout_lib.station.commands import Files, Flags, diagnose_file
from turnout_lib.station.export import export_station
from turnout_lib.station.register import journal
from turnout_lib.station.register import store as store_module
from turnout_lib.station.register.adding import add_curves
from turnout_lib.station.register.backup import back_up, restore
from turnout_lib.station.register.imports import read_imports
from turnout_lib.station.register.judging import catch_up
from turnout_lib.station.register.learning import labelled_curves
from turnout_lib.station.register.reading import read_throws
from turnout_lib.station.register.settings import options_of, remember_options
from turnout_lib.station.register.store import FILE_NAME, LOG_NAME, open_store
from turnout_lib.station.register.worklist import read_alarms
from turnout_lib.writers import write_curves

ME = journal.Signed()
CATALOGUE = """S700K:
  - name: 冰块
    shows: [{ending: stalled}]
"""
posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")


def throws_in(folder):
    with open_store(folder) as store:
        return store.value("SELECT count(*) FROM throws")


def test_a_setting_is_journalled_and_can_be_unset_or_undone_with_its_alarms(jammed):
    before = read_alarms(jammed)
    remember_options(jammed, StationOptions(max_throw_s=1, costs={"ice": 2, "stone": 8}))
    catch_up(jammed)
    assert read_alarms(jammed).query("status == 'fault'")["turnout"].nunique() == 4
    remember_options(jammed, StationOptions(), ["max_throw_s", "costs.ice"])
    catch_up(jammed)
    assert options_of(jammed) == StationOptions(costs={"stone": 8})
    told = ["turnout", "status", "diagnosis", "throws"]
    pd.testing.assert_frame_equal(read_alarms(jammed)[told], before[told])
    entries = journal.entries(jammed)
    assert entries.query("name == 'max_throw_s'")["value"].tolist() == ["", "1.0"]
    with jammed.writing():
        journal.undo(jammed, int(entries.query("name == 'max_throw_s'")["entry"].iloc[0]), ME)
    assert options_of(jammed).max_throw_s == 1
    with pytest.raises(InputError, match="max_throw: no such setting"):
        remember_options(jammed, StationOptions(), ["max_throw"])


def test_a_command_that_is_refused_saves_no_setting_and_a_yes_takes_the_held_file(jammed, season, tmp_path, turnout):
    day = season.days(15)
    write_curves(replace(day, meta=day.meta.assign(station="West")), file := tmp_path / "west.csv")
    files = Files(file, station=jammed.folder)
    flags = Flags(StationOptions(sigmas=6))
    with pytest.raises(InputError, match=r"(?s)is held.*West.*--yes"):
        diagnose_file(files, tmp_path / "out", ReadOptions(), flags)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "turnouts.csv").write_text("mine")
    with pytest.raises(InputError, match="wasn't written by turnout"):
        diagnose_file(files, tmp_path / "mine", ReadOptions(), replace(flags, yes=True))
    assert (options_of(jammed), throws_in(jammed.folder)) == (StationOptions(), len(season.days(0, 14)))

    remember_options(jammed, StationOptions(max_throw_s=30))
    arguments = ["--station", jammed.folder, "--out", tmp_path / "out", "--set", "station.max_throw_s=None"]
    assert f"{len(day)} throws are new" in turnout("diagnose", file, *arguments, "--yes").stdout
    assert options_of(jammed) == StationOptions()
    assert [file["state"] for file in read_imports(jammed)] == ["added", "added"]


def test_a_backup_has_the_catalogue_and_needs_no_other_file(jammed, season, feed, tmp_path):
    (catalogue := tmp_path / "ours.yml").write_text(CATALOGUE, encoding="utf-8")
    remember_options(jammed, StationOptions(catalogue=catalogue))
    catalogue.unlink()
    back_up(jammed.folder, tmp_path / "backup")
    restore(tmp_path / "backup", tmp_path / "elsewhere")
    with open_store(tmp_path / "elsewhere") as store:
        feed(store, season.days(15, 16))
        assert read_alarms(store).query("status == 'fault'")["diagnosis"].tolist() == ["冰块"] * 2


def test_labels_count_as_they_do_without_a_store_and_a_corrected_one_is_taken(store, season):
    def labelled(curves, name):
        return replace(curves, meta=curves.meta.assign(label=np.where(curves.lengths > 250, name, "")))

    today = labelled(season.days(16, 17), "normal")
    for name in ("stone", "ice"):
        history = labelled(season.days(0, 15), name)
        add_curves(store, history, is_history=True)
        ids = add_curves(store, today).ids
        catch_up(store)
        names = read_throws(store, ids).set_index("id").loc[ids, "diagnosis"]
        assert names.tolist() == diagnose(today, history).operations["diagnosis"].tolist()
        assert set(names[today.lengths > 250]) == {name}
    assert "stone" not in labelled_curves(store).labels


@pytest.mark.parametrize("outcome", ["no fault found", "未见异常", "No Fault Found", "reversed throw"])
def test_an_outcome_is_no_class_and_makes_no_jam_healthy(jammed, season, feed, outcome):
    alarm = read_alarms(jammed).iloc[0]
    with jammed.writing():
        journal.record_finding(jammed, int(alarm["alarm_id"]), outcome, ME)
        journal.close(jammed, int(alarm["alarm_id"]), ME)
    feed(jammed, season.days(18))
    again = read_alarms(jammed).iloc[0]
    assert (again["recurrence_of"], again["diagnosis"]) == (alarm["alarm_id"], alarm["diagnosis"])
    curves = labelled_curves(jammed)
    assert set(curves.labels[curves.lengths > 250]) == {""}


def test_a_backup_and_a_restore_work_beside_a_writer_and_a_reader(jammed, season, feed, tmp_path):
    with jammed.writing():
        journal.acknowledge(jammed, int(read_alarms(jammed).at[0, "alarm_id"]), ME)
        assert back_up(jammed.folder, tmp_path / "backup") == len(season.days(0, 14))
    feed(jammed, season.days(15))
    revision = jammed.setting("revision")
    throws, kept = restore(tmp_path / "backup", jammed.folder)
    assert throws == jammed.value("SELECT count(*) FROM throws") == len(season.days(0, 14))
    assert journal.entries(jammed).empty
    assert jammed.setting("revision") > revision
    assert restore(kept, jammed.folder)[0] == len(season.days(0, 15))


@pytest.mark.parametrize("harm", ["crashed", "emptied", "cut short", "overwritten"])
def test_a_restore_brings_back_a_store_whatever_has_become_of_it(jammed, season, feed, tmp_path, harm):
    back_up(jammed.folder, backup := tmp_path / "backup")
    feed(jammed, season.days(15))
    # What a kill leaves: the latest commits are only in the log.
    folder = shutil.copytree(jammed.folder, tmp_path / "harmed", ignore=shutil.ignore_patterns("*-shm", "*.lock"))
    assert (folder / LOG_NAME).stat().st_size
    if harm != "crashed":
        (folder / LOG_NAME).unlink()
        whole = (folder / FILE_NAME).read_bytes()
        (folder / FILE_NAME).write_bytes(
            {"emptied": b"", "cut short": whole[:50_000], "overwritten": whole[::-1]}[harm]
        )
        said = "has been emptied" if harm == "emptied" else "is damaged"
        with pytest.raises(InputError, match=f"{said}.*turnout restore"), open_store(folder, create=True):
            pass
        with pytest.raises(InputError, match=said):
            back_up(folder, backup)
    assert restore(backup, folder)[0] == throws_in(folder) == len(season.days(0, 14))
    with open_store(folder) as store:
        assert store.value("PRAGMA integrity_check") == "ok"


def test_only_a_backup_is_written_over_and_only_a_whole_one_is_restored(jammed, season, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    (another := tmp_path / "west").mkdir()  # with no lock file, as on Windows
    shutil.copy(jammed.folder / FILE_NAME, another)
    for file in (notes, jammed.folder / FILE_NAME, another / FILE_NAME):
        with pytest.raises(InputError, match="another name"):
            back_up(jammed.folder, file)
    back_up(jammed.folder, cut := tmp_path / "cut")
    cut.write_bytes(cut.read_bytes()[:200_000])
    for file in (notes, cut):
        with pytest.raises(InputError, match="Nothing was changed"):
            restore(file, jammed.folder)
    assert (notes.read_text(), throws_in(jammed.folder)) == ("mine", len(season.days(0, 14)))


def test_a_read_only_store_exports_and_is_left_as_it_was(fortnight, season, tmp_path, monkeypatch):
    folder = shutil.copytree(fortnight, tmp_path / "station")
    with open_store(folder) as store:
        add_curves(store, season.days(15))  # and not judged
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    monkeypatch.setattr(store_module, "is_writable", lambda _: False)  # no mode would stop root
    export_station(folder, tmp_path / "tables")
    assert len(pd.read_csv(tmp_path / "tables" / "operations.csv")) == back_up(folder, tmp_path / "backup")
    with pytest.raises(InputError, match="read-only"), open_store(folder):
        pass
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before


@posix_only
def test_only_its_owner_can_read_a_store_or_its_backup(store, season, tmp_path):
    add_curves(store, season.days(0))
    back_up(store.folder, tmp_path / "backup")
    restore(tmp_path / "backup", tmp_path / "copy")
    private = [store.folder, *store.folder.glob(f"{FILE_NAME}*"), tmp_path / "backup", tmp_path / "copy" / FILE_NAME]
    assert [path.stat().st_mode & 0o077 for path in private] == [0] * 6
