from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from turnout_lib import InputError, StationOptions, diagnose, diagnose_logs, load_model, read_curves, save_model, train
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.simulate.kinds import simulate
from turnout_lib.simulate.logs import simulate_logs
from turnout_lib.station.detect.measures import MEASURED
from turnout_lib.writers import write_curves

COUNTS = {"normal": 120, "obstruction": 10, "poor relay contact": 10}


@pytest.fixture(scope="module")
def fleet():
    return simulate_fleet("ZD6", COUNTS, 6, 810, (0.5, 1))


@pytest.fixture(scope="module")
def model(fleet):
    return train(fleet[:100])


def test_the_score_is_held_out(fleet):
    nonsense = replace(fleet, meta=fleet.meta.assign(label=np.random.default_rng(0).choice(["a", "b"], len(fleet))))
    scores = train(nonsense, "nearest-neighbour").scores
    assert scores["held out"] == "machine"
    assert scores["scores"]["accuracy"]["value"] < 0.65


def test_a_new_day_is_diagnosed_from_the_file_alone(model, fleet, tmp_path):
    save_model(model, tmp_path / "模型.turnout")
    found = diagnose(fleet[100:], model=load_model(tmp_path / "模型.turnout")).operations
    assert (found["diagnosis"] == fleet.labels[100:]).mean() > 0.9
    assert diagnose(fleet[[139]], model=model).operations["reference"].item() != "none"
    assert (
        diagnose(replace(fleet[[139]], values=[np.ones((1, 90))]), model=model).operations["status"].item() != "normal"
    )


def test_a_model_opens_whose_faults_all_lie_on_a_rarer_kind_of_machine(tmp_path):
    common = simulate_fleet("ZD6", {"normal": 40}, 1, 813)
    rare = simulate_fleet("S700K", {"normal": 24, "early stop": 6}, 3, 814)
    (export := tmp_path / "export").mkdir()
    write_curves(replace(common, meta=common.meta.assign(turnout="common")), export / "common.csv")
    write_curves(rare, export / "rare.csv")
    save_model(train(read_curves(export)), tmp_path / "m")
    found = diagnose(rare, model=load_model(tmp_path / "m")).operations
    assert (found["diagnosis"][rare.labels == "early stop"] == "early stop").all()


@pytest.mark.filterwarnings("error::pandas.errors.PerformanceWarning")
def test_a_reference_that_lacks_a_later_measure_is_measured_again(model, fleet):
    older = replace(model, throws=model.throws.drop(columns=MEASURED[-1]).assign(starts=2.0, runs=b"another layout"))
    found = diagnose(fleet[100:], model=older).operations
    assert (found["diagnosis"] == fleet.labels[100:]).mean() > 0.9


def test_data_that_does_not_match_is_refused(model, fleet):
    others = {
        "needs the channels": simulate_fleet("S700K", {"normal": 3}),
        "Check the unit": replace(fleet, values=[curve / 100 for curve in fleet]),
    }
    for message, curves in others.items():
        with pytest.raises(InputError, match=message):
            diagnose(curves, model=model)
    with pytest.raises(InputError, match="trained on curves"):
        diagnose_logs(simulate_logs(3), model)
    with pytest.raises(InputError, match="not among the labels"):
        train(fleet, options=StationOptions(costs={"obstruktion": 9}))


@pytest.mark.parametrize("method", ["recommended", "labeled-lda"])
def test_logs(method, tmp_path):
    save_model(train(simulate_logs(150, seed=811), method), tmp_path / "m")
    logs = simulate_logs(60, seed=812)
    operations, trains = diagnose_logs(logs, load_model(tmp_path / "m"))
    assert (operations["level1"] == logs.labels).mean() > 0.6
    assert trains["operations"].sum() == 60


def test_the_correction_loop_from_the_command_line(turnout, fleet, tmp_path):
    export, out = tmp_path / "三月 export.csv", tmp_path / "out"
    write_curves(replace(fleet, meta=fleet.meta.assign(label="", operation_id="")), export)
    turnout("diagnose", export, "--out", out)
    table = pd.read_csv(out / "operations.csv", dtype=str, keep_default_na=False)
    assert table["operation_id"].tolist() == read_curves(export).meta["operation_id"].tolist()
    table["diagnosis"] = np.where(fleet.labels == "obstruction", "=夹异物", fleet.labels)
    table.sample(frac=1, random_state=0).to_csv(out / "operations.csv", index=False, encoding="gb18030")
    assert "has been edited" in turnout("diagnose", export, "--out", out, status=2).stderr
    said = turnout(
        "train", export, "--labels", out / "operations.csv", "--set", "station.costs.normal=2", "--out", tmp_path / "m"
    ).stdout
    assert "=夹异物 (10)" in said
    turnout("diagnose", export, "--model", tmp_path / "m", "--out", tmp_path / "again")
    assert (tmp_path / "again" / "operations.csv").read_text(encoding="utf-8-sig").count(",'=夹异物,") == 10
    assert "is an input" in turnout("train", export, "--out", export, status=2).stderr


@pytest.mark.parametrize(("count", "fault_share"), [(200, 0.6), (1500, 0.05)])
def test_a_model_is_quiet_on_healthy_machines_that_it_never_saw(count, fault_share):
    later = simulate("S700K", 1000, 20, 0.1, 841)
    found = diagnose(later, model=train(simulate("S700K", count, 20, fault_share, 840))).operations
    flagged, healthy = found["status"] != "normal", later.labels == "normal"
    assert flagged[healthy].mean() < 0.08  # a few of the 20 machines lock as hard as a mild fault does
    assert flagged[~healthy].mean() > 0.8
    assert set(found["diagnosis"][~flagged]) == {"normal"}
