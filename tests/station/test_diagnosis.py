from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from turnout_lib import InputError, StationOptions, diagnose, read_curves
from turnout_lib.curves.container import PHASES
from turnout_lib.simulate.fleet import faults_of, simulate_fleet
from turnout_lib.simulate.graft import graft
from turnout_lib.simulate.history import simulate_history
from turnout_lib.studies.comparisons.detector.data import fleet_with_faults


def changed(curves, change, rows):
    return replace(curves, values=[change(curve.copy()) if i in rows else curve for i, curve in enumerate(curves)])


@pytest.fixture(scope="module")
def healthy():
    return simulate_fleet("ZYJ7", {"normal": 400}, 8, 800)


@pytest.mark.parametrize("kind", ["ZYJ7", "S700K", "ZD6"])
def test_clear_faults_are_flagged_and_labels_play_no_part(kind):
    curves = fleet_with_faults(kind, 10, 801, 1500)
    found = diagnose(curves).operations
    flagged, normal = found["status"] != "normal", curves.labels == "normal"
    assert flagged[curves.meta["severity"] > 1 / 3].mean() > 0.95
    assert flagged[normal].mean() < 0.005
    assert (found["diagnosis"] == curves.labels)[flagged & np.isin(curves.labels, list(faults_of(kind)))].mean() > 0.8
    assert (found["reason"][flagged] != "").all()
    assert (found["from_s"] < found["to_s"])[flagged].all()
    assert (
        diagnose(replace(curves, meta=curves.meta.assign(label=""))).operations["diagnosis"].equals(found["diagnosis"])
    )


def test_the_reason_is_in_physical_units(healthy):
    slow = changed(healthy, lambda c: np.hstack([c[:, :60], c[:, 20:60], c[:, 60:]]), [399])
    took, usually = (
        float(part.split()[-2]) for part in diagnose(slow).operations["reason"][399].split(";")[0].split(",")
    )
    assert took - usually == pytest.approx(1.6, abs=0.15)


def test_the_unreadable_and_the_unfamiliar_are_never_normal(healthy):
    rng = np.random.default_rng(0)
    changes = [
        lambda c: 0 * c,
        lambda c: c * [[1], [np.nan], [1]],
        lambda c: c[:, :2],
        lambda c: 2 * rng.random(c.shape),
        lambda c: -c,
        lambda c: c[:, ::-1],
    ]
    for row, change in enumerate(changes):
        healthy = changed(healthy, change, [row])
    found = diagnose(healthy).operations
    assert "normal" not in found["status"][: len(changes)].tolist()
    assert (found["status"][0], found["diagnosis"][1], found["diagnosis"][3]) == ("fault", "not checked", "unknown")
    assert set(diagnose(healthy[10:13]).operations["diagnosis"]) == {"not checked"}


def test_a_step_is_missed_only_against_a_reference_that_has_one(healthy):
    def stepless(curve):
        return curve[:, :-22] * (curve[:, :-22] > 1)

    found = diagnose(changed(healthy, stepless, [399])).operations
    assert "no indication step" in found["reason"][399]
    found = diagnose(changed(healthy, stepless, range(400))).operations
    assert not found["step_checked"].any()
    assert not found["reason"].str.contains("indication step").any()


def test_a_history_judges_a_day_that_is_all_faults(healthy):
    day = changed(healthy[360:], lambda c: 1.2 * c, range(40))
    assert (diagnose(day, history=healthy[:360]).operations["status"] != "normal").all()
    assert (diagnose(healthy[360:].resample(0.02), history=healthy[:360]).operations["status"] == "normal").all()
    assert (diagnose(healthy, history=healthy).operations["status"] == "normal").mean() > 0.99


def test_a_turnout_that_was_always_wrong_stands_out_from_its_like():
    fleet = simulate_fleet("ZD6", {"normal": 600}, 15, 802)
    rows = np.flatnonzero(fleet.meta["turnout"] == "sim802-01")
    found = diagnose(changed(fleet, lambda c: 4 * c, rows)).operations
    assert found["reason"][rows].str.startswith("unlike the other machines").all()


@pytest.fixture(scope="module")
def one_turnout():
    return simulate_fleet("S700K", {"normal": 400}, 1, 803)


def scaled(curves, gains):
    return replace(curves, values=[np.where(c > 300, c * gain, c) for c, gain in zip(curves, gains, strict=True)])


def test_slow_wear_is_never_absorbed_and_is_forecast(one_turnout):
    found = diagnose(scaled(one_turnout, np.linspace(1, 1.24, 400)))
    row = found.turnouts.iloc[0]
    assert found.operations["diagnosis"].tail(20).mode().item() == "slow wear"
    assert row["wear"] == pytest.approx(0.22, abs=0.03)
    truly_left = (1.3 * 1.012 - 1.24) / 0.0006  # the baseline is the median of the first 40 throws
    assert row["operations_left_low"] < truly_left == pytest.approx(row["operations_left"], rel=0.3)
    assert row["days_left"] == pytest.approx(row["operations_left"] * 91 / 400, rel=0.3)


@pytest.mark.parametrize(("gain", "renewed"), [(0.88, True), (0.78, False), (1.2, False)])
def test_maintenance_renews_the_baseline_only_if_it_helps(one_turnout, gain, renewed):
    visit = pd.DataFrame({"turnout": [""], "time": [one_turnout.meta["time"][300]]})
    found = diagnose(scaled(one_turnout, [1] * 300 + [gain] * 100), maintenance=visit)
    assert (found.operations["status"][300:] == "normal").mean() == pytest.approx(float(renewed), abs=0.05)
    assert (found.turnouts["new_baselines"].item(), pd.isna(found.turnouts["step_since"].item())) == (renewed, renewed)


def test_machines_are_never_joined_into_one_series():
    listed = diagnose(simulate_history(throws=20, machines=6, incidents=0)).turnouts
    assert listed["forecast"].isna().all()
    assert (listed["throws_needed"] >= 20).all()


def test_a_station_can_bring_its_own_catalogue(healthy, tmp_path):
    path = tmp_path / "目录.yml"
    path.write_text(
        "ours:\n  - name: 电压低\n    effects: [{do: load, start: 0, end: 1, by: [-0.1, -0.4], edge: 0.02}]\n",
        encoding="utf-8",
    )
    low = changed(healthy, lambda c: np.where((c > 1) & (c < 2.6), 0.75 * c, c), [399])
    assert diagnose(low, options=StationOptions(catalogue=path)).operations["diagnosis"][399] == "电压低"
    path.write_text("ours:\n  - name: x\n    effects: [{do: load, by: 1}]\n")
    with pytest.raises(InputError, match=r"load: missing"):
        diagnose(low, options=StationOptions(catalogue=path))


def test_the_real_export_is_quiet_but_faults_on_its_curves_are_not(export):
    curves = read_curves(export)
    found = diagnose(curves).operations
    assert not (found["status"] == "fault").any()
    assert (found["status"] != "normal").mean() <= 0.02
    assert (~found["step_checked"]).sum() == 162
    currents = curves.select(PHASES)
    faulty = graft(currents, list(faults_of("ZYJ7").values()), 10, np.random.default_rng(0), (0.34, 1))
    faulty.meta["operation_id"] = faulty.meta.index.astype(str)
    assert (diagnose(faulty, history=currents).operations["status"] != "normal").mean() > 0.95
