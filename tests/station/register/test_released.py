"""Stores of every released schema open whole. Never make such a file again: it stands for the ones that users have.

``schema-1.sqlite`` holds days 7 to 18 of two simulated machines, with an entry of every kind, a model and a checkpoint.
Its measurements are marked as another detector's. ``schema-2.sqlite`` holds days 6 to 16 of one machine: a file that is
in, one withdrawn and one held, with a finding, a setting and a checkpoint.
"""

import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from turnout_lib.station.register import journal
from turnout_lib.station.register.curves import Trace, load_curves
from turnout_lib.station.register.imports import read_imports
from turnout_lib.station.register.judging import catch_up
from turnout_lib.station.register.models import current_model
from turnout_lib.station.register.settings import options_of
from turnout_lib.station.register.store import FILE_NAME, open_store
from turnout_lib.station.register.worklist import read_alarms
from turnout_lib.station.upkeep import accept_file, withdraw_file


def test_a_store_of_schema_1_keeps_everything_and_takes_another_day(tmp_path, feed):
    shutil.copy(Path(__file__).with_name("schema-1.sqlite"), tmp_path / FILE_NAME)
    with open_store(tmp_path) as store:
        curves = load_curves(store, range(1, 145))
        assert curves.flat()[0].sum() == 18_432_928
        later = replace(curves, meta=curves.meta.assign(time=curves.meta["time"] + pd.Timedelta(days=12)))
        assert feed(store, later[:12]).new == 12

        assert store.value("SELECT count(*) FROM verdicts") == 156
        alarms = read_alarms(store).set_index("alarm_id").loc[[1, 3, 4]]
        assert alarms[["state", "throws"]].to_numpy().tolist() == [["closed", 3], ["acknowledged", 2], ["open", 2]]
        assert (alarms.at[1, "finding"], alarms.at[4, "recurrence_of"], alarms.at[4, "diagnosis"]) == (
            "stone",
            1,
            "stone",
        )
        entries = journal.entries(store)
        assert entries["action"].tolist() == ["model", "visit", "undo", "close", "acknowledge", "close", "finding"]
        assert entries[["author", "note"]].iloc[-1].tolist() == ["王", "尖轨与基本轨间有道砟"]
        assert current_model(store).method == "nearest-neighbour"
        assert (tmp_path / FILE_NAME).stat().st_mode & 0o077 == 0 or os.name == "nt"
        assert (options_of(store).language, options_of(store).fault_limit) == ("zh", 0.35)


def test_what_schema_1_left_wrong_can_be_put_right(tmp_path):
    """That release let a file replace good curves, kept a catalogue's path, and listed faults that had no throws left."""
    shutil.copy(Path(__file__).with_name("schema-1.sqlite"), tmp_path / FILE_NAME)
    (catalogue := tmp_path / "ours.yml").write_text("S700K:\n  - name: ice\n", encoding="utf-8")
    wrong = Trace(("power",), np.full((1, 100), 9000.0))
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as old, old:
        number = old.execute("INSERT INTO imports (added, source, throws) VALUES ('', 'wrong.csv', 1)").lastrowid
        curve = old.execute("INSERT INTO curves VALUES (NULL, ?, ?, ?)", (number, *wrong.pack())).lastrowid
        old.execute("UPDATE throws SET curve = ?, digest = ? WHERE id = 7", (curve, wrong.digest()))
        old.execute(
            "UPDATE settings SET value = json_set(value, '$.catalogue', ?) WHERE name = 'options'", [str(catalogue)]
        )
        old.execute(
            "INSERT INTO alarms (alarm_id, turnout, signs, throws, status) VALUES (99, '10#', '[]', 0, 'fault')"
        )
    withdraw_file(tmp_path, "wrong.csv")
    catalogue.unlink()
    with open_store(tmp_path) as store:
        assert load_curves(store, range(1, 145)).flat()[0].sum() == 18_432_928
        assert "name: ice" in options_of(store).catalogue.read_text(encoding="utf-8")
        assert 99 not in read_alarms(store)["alarm_id"].tolist()


def test_faults_that_schema_1_hid_in_a_closed_or_an_acknowledged_alarm_come_out(tmp_path):
    shutil.copy(Path(__file__).with_name("schema-1.sqlite"), tmp_path / FILE_NAME)
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as old, old:
        old.execute("UPDATE imports SET added = '2200-01-01 08:00:00+08:00'")  # after all that people wrote
    with open_store(tmp_path) as store:
        catch_up(store)
        alarms = read_alarms(store).set_index("alarm_id").loc[[1, 3, 4]]
    assert alarms[["state", "throws"]].to_numpy().tolist() == [["closed", 0], ["open", 2], ["open", 5]]


def test_a_store_of_schema_2_keeps_everything_and_takes_another_day(tmp_path, feed):
    shutil.copy(Path(__file__).with_name("schema-2.sqlite"), tmp_path / FILE_NAME)
    with open_store(tmp_path) as store:
        curves = load_curves(store, range(1, 55))
        assert curves.flat()[0].sum() == 7_288_047
        assert [file["state"] for file in read_imports(store)] == ["held", "withdrawn", "added"]
        later = replace(curves, meta=curves.meta.assign(time=curves.meta["time"] + pd.Timedelta(days=12)))
        feed(store, later[:6])
        accept_file(tmp_path, "b.csv")
        assert store.value("SELECT count(*) FROM verdicts") == 66
        assert read_alarms(store)[["state", "throws", "finding"]].to_numpy().tolist() == [["closed", 3, "stone"]]
        assert options_of(store).language == "zh"
