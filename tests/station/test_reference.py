"""A fault never becomes the reference."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.station.drawing import flagged, on, rows_of, station, three_phases, visit
from turnout_lib import StationOptions, diagnose
from turnout_lib.simulate.season import simulate_season
from turnout_lib.station.detect.judge import Memory, judge
from turnout_lib.station.detect.measures import measure

FAULTS = {
    "shorted diode": {"step": 400},
    "indication open": {"step": 0},
    "hard locking": {"hump": (0.85, 1, 0.35)},
    "fails to lock": {"stall": 0.92},
}


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.parametrize(("turnouts", "throws"), [(1, range(8, 50)), (6, range(20, 50)), (6, range(12)), (1, range(5))])
def test_a_lasting_fault_is_flagged_and_the_healthy_throws_are_not(name, turnouts, throws):
    curves = station(on(0, throws, **FAULTS[name]), turnouts, 50)
    found = diagnose(curves)
    assert (flagged(found) == rows_of(curves, 0, throws)).all()
    assert set(found.operations["diagnosis"][flagged(found)]) == {name}


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.parametrize("throws", [6, 60])
def test_more_throws_never_hide_a_machine_that_was_always_faulty(name, throws):
    curves = station(on(2, range(throws), **FAULTS[name]), 5, throws)
    found = diagnose(curves)
    assert (flagged(found) == rows_of(curves, 2, range(throws))).all()
    assert found.turnouts[["turnout", "diagnosis"]].iloc[0].tolist() == ["P2", name]


def test_what_no_healthy_machine_does_needs_no_reference():
    found = diagnose(station(lambda *_: {"stall": 0.5}, 3, 10)).operations
    assert set(found["status"] + " " + found["diagnosis"]) == {"fault jam mid-throw"}
    one = station(turnouts=1, throws=1)
    lost = replace(one, values=[one[0] / 300 * np.array([[1], [0], [1]])], channels=("A", "B", "C"))
    assert diagnose(lost).operations[["status", "diagnosis"]].iloc[0].tolist() == ["fault", "phase loss"]


def test_absolute_limits():
    curves = station(on(1, range(20), seconds=5.75), throws=20)
    assert not flagged(diagnose(curves)).any()
    found = diagnose(curves, options=StationOptions(max_throw_s=5.5))
    assert (flagged(found) == rows_of(curves, 1, range(20))).all()
    assert found.turnouts["reason"][0].endswith("over the limit of 5.5 s")


@pytest.mark.parametrize(
    ("limits", "name"),
    [((2.0, 2.9), "obstruction test"), ("2.6-3.2", "low friction current"), ("1.8-2.1", "high friction current")],
)
def test_a_test_checks_the_friction_current(limits, name):
    curves = station(lambda _, throw: {"level": 1300, "step": 0, "stall": 0.9 * (throw == 20)}, 1, 30)
    curves = replace(curves, values=[curve / 1000 for curve in curves], channels=("current",))
    found = diagnose(
        curves, maintenance=visit("P0", 3.3, "tested", 3.4), options=StationOptions(friction_current_a=limits)
    )
    assert found.operations["diagnosis"][20] == name


def test_a_visit_restores_only_what_it_brought_back():
    curves = station(lambda _, throw: {"times": 1 + throw / 600, "gain": 1 + throw % 60 / 600}, 1, 240)
    greased = diagnose(curves, maintenance=pd.concat([visit("P0", day, "greased") for day in (10, 20, 30)]))
    row = greased.turnouts.iloc[0]
    assert (row["measure"], row["last_status"], row["days_left"]) == ("throw time", "fault", 0)
    assert row["wear"] == pytest.approx(1.39 / 1.025 - 1, abs=0.025)


def test_a_step_past_the_limit_leaves_no_days():
    row = diagnose(station(on(0, range(88, 100), gain=1.41), 1, 100)).turnouts.iloc[0]
    assert row["wear"] == pytest.approx(0.41, abs=0.02)
    assert row["operations_left"] == row["days_left"] == 0


@pytest.mark.parametrize(
    "creep", [lambda share: {"step": 200 * (1 + share)}, lambda share: {"hump": (0.85, 1, share / 2)}]
)
def test_no_measure_can_creep_away_unseen(creep):
    assert flagged(diagnose(station(lambda _, throw: creep(throw / 400), 1, 400)))[-150:].all()


def test_a_lost_position_is_a_fault_only_where_one_is_usually_reported():
    curves = station(
        lambda turnout, throw: {"direction": "X-X"} if turnout == 1 or (turnout == 0 and throw >= 10) else None
    )
    found = diagnose(curves)
    assert (flagged(found) == rows_of(curves, 0, range(10, 60))).all()
    assert found.turnouts[["stage", "symptom", "status"]].iloc[0].tolist() == ["indication", "missing", "fault"]
    assert [note.split(",")[0] for note in found.notes] == ["60 throws of 1 turnout ended in X"]


def test_a_turnout_confirmed_healthy_stops_alarming():
    for oddity in ({"direction": "X-X"}, {"step": 0}, {"hump": (0.85, 1, 0.4)}):
        curves = station(on(0, range(10 * ("direction" in oddity), 40), **oddity), throws=40)
        assert flagged(diagnose(curves[180:], history=curves[:180])).sum() == 10
        curves.meta.loc[rows_of(curves, 0, range(27, 30)), "label"] = "normal"
        assert not flagged(diagnose(curves[180:], history=curves[:180])).any()


def test_a_fault_that_loses_the_position_starts_no_reference_of_its_own():
    curves = station(on(0, range(10, 60), direction="X-X", hump=(0.85, 1, 0.3)), 1)
    assert set(diagnose(curves).operations["diagnosis"][10:]) == {"hard locking"}


def test_day_by_day_gives_the_verdicts_of_all_at_once():
    season = simulate_season("ZYJ7", days=24, machines=5, seed=830)
    throws = measure(season.curves).assign(label="")
    columns = ["status", "stage", "symptom", "diagnosis", "reason", "reference_id"]
    at_once = judge(throws, season.visits).operations.set_index("operation_id")[columns]
    day = (throws["time"] - throws["time"].min().normalize()) / pd.Timedelta(days=1)
    memory, parts = None, []
    for _, part in throws.groupby(np.digitize(day, [9, 10.5, 13, 18, 19, 22.3])):
        verdicts = judge(part, season.visits, memory=memory)
        memory = Memory.from_bytes(verdicts.memory.to_bytes())
        parts.append(verdicts.operations)
    resumed = pd.concat(parts).drop_duplicates("operation_id", keep="last").set_index("operation_id")
    pd.testing.assert_frame_equal(resumed.loc[at_once.index, columns], at_once)
    assert len(memory.throws) < len(throws)


def test_a_memory_keeps_a_turnouts_wiring_and_a_stations_jump():
    curves = three_phases(station(lambda _, throw: {"times": 0.78} if throw > 90 else None, 4, 140, a_day=4))
    crossed = rows_of(curves, 0, range(136, 140))
    for row in np.flatnonzero(crossed):
        curves[row][[1, 2]] = curves[row][[2, 1]]
    throws = measure(curves)
    resumed = judge(throws[-16:], memory=judge(throws[:-16]).memory).operations[-16:]
    assert resumed["diagnosis"].tolist() == np.where(crossed[-16:], "indication wiring fault", "supply fault").tolist()


@pytest.mark.parametrize("limit", [{"max_power_w": 800}, {"max_current_a": 2.3}])
def test_a_level_over_the_stations_limit_is_a_fault_though_it_is_the_machines_own(limit):
    curves = three_phases(station(on(1, range(8), level=870), 2, 8))
    assert (flagged(diagnose(curves, options=StationOptions(**limit))) == rows_of(curves, 1, range(8))).all()


def test_no_label_makes_a_throw_healthy_that_did_not_run_its_course():
    curves = station(on(0, [30, 32, 50], step=0, label="normal"), 1)
    assert flagged(diagnose(curves[40:], history=curves[:40])).sum() == 1
