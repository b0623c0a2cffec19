"""Each type of machine is judged as what it is, and each machine of a crossover by itself."""

from dataclasses import replace

import numpy as np
import pytest

from tests.station.drawing import both, dc_station, flagged, names, on, rows_of, station, three_phases, visit
from turnout_lib import InputError, StationOptions, diagnose, train
from turnout_lib.machines.catalogue import read_profiles
from turnout_lib.simulate.fleet import faults_of, simulate_fleet
from turnout_lib.station.detect.naming import is_fault_name


@pytest.mark.parametrize("gap", [0, 4])
def test_healthy_crossovers_among_single_machines_are_normal(gap):
    found = diagnose(dc_station(machines=(1, 1, 1, 1, 2, 3, 4), throws=24, gap=gap)).operations
    assert set(found["status"]) == {"normal"}
    assert found["machine"].isna().all()


FAULTS = [
    ([{"lock": 1.6}, {}, {}], 1, "high locking resistance"),
    ([{}, {"gain": 1.45, "times": 1.15}, {}], 2, "high running resistance"),
    ([{}, {"held": (0.5, 2.6, 7)}], 2, "obstruction"),
    ([{}], 2, "open starting circuit"),
    ([{}, {}], 3, "open starting circuit"),
    ([{"share": 0.5}], 1, "early stop"),
]


@pytest.mark.parametrize(("runs", "machine", "name"), FAULTS)
def test_a_fault_is_placed_at_its_machine(runs, machine, name):
    curves = dc_station(on(1, [44], runs=runs), (1, 3, 2), gap=2)
    found = diagnose(curves)
    (row,) = found.operations[flagged(found)].itertuples()
    assert (row.operation_id, row.machine, row.diagnosis) == ("1-44", machine, name)
    assert row.reason.startswith(f"machine {machine}: ")
    if "starting" not in name:
        assert 3.1 * (machine - 1) <= row.from_s < 3.3 * machine


def test_a_dead_second_end_is_no_reversal():
    curves = dc_station(on(0, range(44, 50), runs=[{}], direction="N-N"), (2, 2, 2))
    found = diagnose(curves).operations[rows_of(curves, 0, range(44, 50))]
    assert set(zip(found["status"], found["machine"], strict=True)) == {("fault", 2)}


def test_a_crossover_may_be_reversed():
    found = diagnose(dc_station(on(0, [44], runs=[{"share": 0.4}, {"times": 0.4}], direction="N-N"), (3, 2, 2)))
    assert set(found.operations["diagnosis"]) == {"normal", "reversed throw"}


def test_each_machine_of_a_crossover_wears_by_itself():
    found = diagnose(
        dc_station(lambda turnout, throw: {"runs": [{}, {"gain": 1 + throw / 600 * (turnout == 0)}]}, (2, 2), 150)
    )
    assert set(found.operations["machine"][flagged(found)]) == {2}
    assert found.turnouts["wear"][0] == pytest.approx(0.2, abs=0.03)
    assert found.turnouts["days_left"].notna()[0]


def test_two_faults_are_both_named():
    two_ends = diagnose(dc_station(on(0, [44], runs=[{"lock": 1.3}, {"held": (0.5, 2.6, 7)}]), (2, 2, 2)))
    two_circuits = diagnose(station(on(0, [44], hump=(0.83, 0.96, 0.3), step=400), 3, 46))
    for found, expected in (
        (two_ends, ["obstruction", "high locking resistance"]),
        (two_circuits, ["shorted diode", "hard locking"]),
    ):
        (row,) = found.operations[flagged(found)].itertuples()
        assert [row.diagnosis, row.second_diagnosis] == expected
        assert f"and for {expected[1]}" in row.check_first


@pytest.mark.parametrize("kind", ["ZDJ9", "ZD7", "ZD6 crossover", "DC machine", "clamp lock"])
def test_every_new_type_is_quiet_and_its_faults_are_named(kind):
    curves = simulate_fleet(kind, {"normal": 500, **dict.fromkeys(faults_of(kind), 4)}, 6, 860, (0.4, 1))
    found = diagnose(curves)
    faulty = curves.labels != "normal"
    assert flagged(found)[~faulty].mean() < 0.01
    assert flagged(found)[faulty].mean() > 0.95
    assert (found.operations["diagnosis"] == curves.labels)[faulty].mean() > 0.8


def test_hump_machines_are_known_by_their_run():
    fast = {"runs": [{"amps": 4.5, "seconds": 0.8}]}
    found = diagnose(dc_station(lambda turnout, _: fast if turnout > 5 else None, (1,) * 8, 24))
    assert set(found.operations["status"]) == {"normal"}


@pytest.mark.parametrize(
    ("stated", "name"), [("", "jam mid-throw"), ("HW2000", "jam mid-throw"), ("EBI Switch", "unknown")]
)
def test_no_machine_gets_another_types_diagnosis(stated, name):
    """On a ZD6, 7 A would be a seized machine."""
    curves = dc_station(
        lambda *key: {"runs": [{"amps": 4, "held": (0.26, 7, 6) if key == (0, 20) else None}]}, throws=22
    )
    found = diagnose(replace(curves, meta=curves.meta.assign(machine_type=stated)))
    assert found.operations[["stage", "symptom", "diagnosis"]][flagged(found)].to_numpy().tolist() == [
        ["throwing", "long", name]
    ]
    assert any("no machine type 'EBI Switch'" in note for note in found.notes) == (name == "unknown")


def test_a_new_type_is_one_entry(tmp_path):
    path = tmp_path / "types.yml"
    path.write_text(
        "Slow One:\n  like: any DC machine\n  cut_off_s: 25\n  faults: [{name: jam mid-throw, check: [gears, 齿轮]}]\n",
        "utf-8",
    )
    curves = dc_station(
        lambda *key: {"runs": [{"seconds": 15, "held": (0.5, 2.6, 20) if key == (0, 20) else None}]}, throws=22
    )
    found = diagnose(curves, options=StationOptions(catalogue=path, machine_type="slow-one"))
    assert found.operations[["diagnosis", "check_first"]][flagged(found)].to_numpy().tolist() == [
        ["jam mid-throw", "gears"]
    ]
    for wrong, message in (
        ("like: ZD99", "isn't above it"),
        ("faults: 3", "faults"),
        ("shortest: 1", "no such setting"),
    ):
        path.write_text(f"ours:\n  {wrong}\n", encoding="utf-8")
        with pytest.raises(InputError, match=message):
            read_profiles(path)


def test_a_label_keeps_to_its_kind_of_machine_and_keeps_the_catalogues_advice():
    stall = {"held": (0.5, 2.6, 7)}
    taught = both(
        lambda *_: {"label": "normal"},
        *(on(end, [24, 27], runs=[{}, stall], label="second end iced") for end in (2, 3)),
    )
    curves = dc_station(both(taught, on(0, [44], runs=[stall]), on(3, [45], runs=[{}, stall])), (1, 1, 2, 2))
    past, today = curves[:160], curves[160:]
    for found in (diagnose(today, history=past), diagnose(today, model=train(past, "nearest-neighbour"))):
        rows = found.operations[flagged(found)]
        assert rows["diagnosis"].tolist() == ["obstruction", "second end iced"]
        assert rows["check_first"].nunique() == 1
        assert (rows["check_first"] != "").all()


def test_a_label_is_a_circumstance_only_as_a_whole():
    faults = [
        "Diode reversed",
        "二极管击穿已更换",
        "motor fault",
        "contacts replaced",
        "failed 4 mm test",
        "protest banner",
        "电机故障",
    ]
    circumstances = [
        "night test",
        "4mm试验",
        "reversed by operator",
        "Machine replaced",
        "更换转辙机",
        "中途回操",
        "No fault found",
        "未见异常",
    ]
    assert [label for label in faults + circumstances if is_fault_name(label)] == faults


@pytest.mark.parametrize(
    ("run", "name"), [({"gain": 1.45, "times": 1.15}, "high running resistance"), ({"gain": 1.8}, "winding short")]
)
def test_friction_slows_a_dc_motor_and_a_short_does_not(run, name):
    assert names(diagnose(dc_station(on(0, [44], runs=[run])))) == {name}


def test_a_step_that_fades_has_not_broken_up():
    def fading(curve):
        return np.hstack([curve[:, :-5], np.linspace(200, 0, 7)[None], curve[:, -3:]])

    assert not flagged(diagnose(station(on(0, [40], edit=fading), 3, 42))).any()


def test_a_step_that_sags_at_its_very_end_has_not_faded():
    def sagging(curve):
        curve[:, -7:-3] *= 0.7
        return curve

    assert names(diagnose(station(on(0, [40], edit=sagging), 3, 42))) == {"poor indication contact"}


@pytest.mark.parametrize(
    ("directions", "kind", "is_told"),
    [(True, "greased", True), (True, "replaced", True), (True, "reference", False), (False, "greased", False)],
)
def test_crossed_cores_put_the_step_on_the_other_pair_of_phases(directions, kind, is_told):
    curves = three_phases(station(None if directions else lambda *_: {"direction": ""}, 3, 60))
    crossed = rows_of(curves, 0, range(42, 60))
    for row in np.flatnonzero((curves.meta["number"] % 2 == 1) ^ crossed):
        curves[row][[1, 2]] = curves[row][[2, 1]]
    found = diagnose(curves, maintenance=visit("P0", 7, kind))
    assert ((found.operations["status"] == "fault") == (crossed & is_told)).all()
    assert names(found) == ({"indication wiring fault"} if is_told else set())


def test_too_little_current_to_turn_the_motor_does_not_blame_the_lock():
    found = diagnose(station(on(0, [40], edit=lambda _: np.pad(np.full((1, 320), 150.0), ((0, 0), (3, 3)))), 3, 42))
    (row,) = found.operations[flagged(found)].itertuples()
    assert (row.symptom, row.diagnosis) == ("low", "open starting circuit")
    assert row.reason.startswith("running power 150 W")
