"""The store from the command line, and learning from its findings."""

from pathlib import Path

import pandas as pd
import pytest

from turnout_lib import InputError, ReadOptions, StationOptions, load_model, read_curves
from turnout_lib.station.commands import Files, Flags, curves_for_book, diagnose_file, train_file
from turnout_lib.station.register import journal, learning
from turnout_lib.station.register.models import current_model_id
from turnout_lib.station.register.worklist import read_alarms
from turnout_lib.writers import write_curves

ME = journal.Signed()


def test_monday_s_jam_is_still_an_alarm_on_tuesday(turnout, season, tmp_path):
    write_curves(season.days(0, 14), monday := tmp_path / "monday.csv")
    write_curves(season.days(15), tuesday := tmp_path / "tuesday.csv")
    (visits := tmp_path / "visits.csv").write_text(f"turnout,date,kind\n2#-j1,{season.time(9):%Y-%m-%d},greased\n")
    for file in (monday, tuesday):
        files = Files(file, maintenance=visits, station=tmp_path / "station")
        diagnose_file(files, tmp_path / "out", ReadOptions(), Flags())
    first = {name: (tmp_path / "out" / name).read_bytes() for name in ("alarms.csv", "operations.csv", "turnouts.csv")}
    said = turnout("diagnose", tuesday, "--station", tmp_path / "station", "--out", tmp_path / "out").stdout
    assert "0 throws are new" in said
    assert first == {name: (tmp_path / "out" / name).read_bytes() for name in first}

    alarms, operations, turnouts = (pd.read_csv(tmp_path / "out" / name) for name in first)
    assert alarms.loc[0, ["turnout", "state", "throws", "simulated"]].tolist() == ["10#", "open", 3, "yes"]
    assert pd.Timestamp(alarms.at[0, "opened"]).normalize() == season.time(14)
    assert turnouts.at[0, "turnout"] == "10#"
    assert (len(operations), "fault" in set(operations["status"])) == (len(season.days(15)), False)
    turnout("export", tmp_path / "station", "--out", tmp_path / "all")
    assert pd.read_csv(tmp_path / "all" / "visits.csv")[["turnout", "kind"]].to_numpy().tolist() == [
        ["2#-J1", "greased"]
    ]


def test_a_slip_that_is_no_reason_to_refuse_is_pointed_out(season, tmp_path):
    def add(curves, **more):
        write_curves(curves, file := tmp_path / "export.csv")
        return diagnose_file(Files(file, station=tmp_path / "eats", **more), tmp_path / "out", ReadOptions(), Flags())

    assert "Made a new store" in add(season.days(0))
    renamed = season.days(1)
    renamed.meta["turnout"] = renamed.meta["turnout"].replace("10#", "100#")
    (visits := tmp_path / "visits.csv").write_text("turnout,date,kind\n10#,2204-03-01,replaced\n")
    said = add(renamed, maintenance=visits)
    assert "didn't have before: 1, such as 100#" in said
    assert "visit on 2204-03-01" in said
    assert "Made" not in said


def test_a_bad_file_makes_no_station_and_a_mistyped_station_is_not_served(turnout, tmp_path):
    (bad := tmp_path / "bad.csv").write_text("a,b\nx,y\n")
    with pytest.raises(InputError, match=r"bad\.csv"):
        diagnose_file(Files(bad, station=tmp_path / "station"), tmp_path / "out", ReadOptions(), Flags())
    assert "holds no station" in turnout("serve", tmp_path / "station", status=2).stderr
    assert list(tmp_path.iterdir()) == [bad]


def confirm(store, turnout, name):
    alarm = read_alarms(store).query("turnout == @turnout and status == 'fault'")["alarm_id"].iloc[0]
    with store.writing():
        journal.record_finding(store, int(alarm), name, ME)


def test_only_findings_teach_a_model_or_the_book(store, season, feed, tmp_path):
    feed(store, season.curves)
    confirm(store, "10#", "stone")
    curves = read_curves(curves_for_book(store.folder))
    assert curves.meta.query("label == 'stone'")["turnout"].tolist() == ["10#"] * 5
    assert set(curves.labels) == {"stone", "normal", ""}
    assert not (curves.labels[curves.lengths > 250] == "normal").any()
    assert curves_for_book(Path("a file.csv")) == Path("a file.csv")

    said = train_file(store.folder, tmp_path / "m", None, "nearest-neighbour", 0, ReadOptions(), StationOptions())
    assert "stone (5)" in said
    assert load_model(tmp_path / "m").simulated


def test_a_model_that_does_worse_on_held_out_findings_is_not_used(store, season, feed, monkeypatch):
    feed(store, season.curves)
    confirm(store, "10#", "stone")
    with pytest.raises(InputError, match="two separate cases"):
        learning.retrain(store, ME)
    confirm(store, "<b>岔&3</b>", "stone")
    train = learning.train

    def train_on_wrong_names(curves, **options):
        wrong = curves[:]
        wrong.meta["label"] = wrong.meta["label"].replace("stone", "ice")
        return train(wrong, "nearest-neighbour", **options)

    monkeypatch.setattr(learning, "train", train_on_wrong_names)
    facts = learning.retrain(store, ME)
    assert (facts["current"]["faults"], facts["current"]["right"], facts["new"]["right"]) == (2, 2, 0)
    assert not facts["kept"]
    assert current_model_id(store) is None
