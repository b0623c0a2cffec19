"""Routine is not an alarm, and a real fault during it is still a fault."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.station.drawing import START, both, dc_station, flagged, on, rows_of, station, three_phases, visit
from turnout_lib import diagnose
from turnout_lib.curves.container import stretch
from turnout_lib.readers.turnouts import turnout_group


def test_stalls_in_a_logged_test_are_explained_and_nothing_else_is():
    curves = station(both(on(0, [30, 31, 40], stall=0.93), on(0, [32], step=400), on(1, [30], stall=0.93)))
    found = diagnose(curves, maintenance=visit("P0", 5, "tested", 5.5)).operations
    assert set(found["diagnosis"][rows_of(curves, 0, [30, 31])]) == {"obstruction test"}
    assert sorted(found["operation_id"][found["status"] == "fault"]) == ["0-32", "0-40", "1-30"]


@pytest.mark.parametrize("day", [5, 5.45])
def test_a_logged_replacement_starts_a_new_reference(day):
    new = on(0, range(33, 90), gain=1.25, times=1.2, step=230, hump=(0.1, 0.2, 0.1))
    curves = station(both(new, on(0, [70], hump=(0.85, 1, 0.3))), throws=90)
    assert flagged(diagnose(curves))[rows_of(curves, 0, range(33, 90))].all()
    found = diagnose(curves, maintenance=visit("P0", day, "replaced"))
    assert (flagged(found) == rows_of(curves, 0, [70])).all()
    assert found.turnouts["new_baselines"].sum() == 1


@pytest.mark.parametrize("kind", ["replaced", "adjusted", "greased"])
def test_a_visit_that_leaves_a_fault_hides_nothing(kind):
    curves = station(on(0, range(30, 60), hump=(0.85, 1, 0.5)))
    assert (flagged(diagnose(curves, maintenance=visit("P0", 5, kind))) == rows_of(curves, 0, range(30, 60))).all()


def test_a_person_can_choose_a_new_reference():
    curves = station(on(0, range(30, 60), hump=(0.85, 1, 0.5)))
    assert not flagged(diagnose(curves, maintenance=visit("P0", 4.99, "reference"))).any()


def there_and_back(curve):
    return np.hstack([curve[:, :50], curve[:, 3:8], curve[:, -60:]])


def test_a_reversed_throw_is_explained_unless_it_was_blocked():
    reversed_ = on(0, [30], direction="N-N", edit=there_and_back)
    blocked = on(1, [30], direction="N-N", stall=0.5, edit=lambda curve: curve[:, :220])
    stopped = on(2, [30], direction="N-X", edit=lambda curve: curve[:, :60])
    soon = START + pd.Timedelta(days=5, minutes=24, seconds=4)
    returned = on(2, [31], direction="X-N", times=0.45, time=soon)
    found = diagnose(station(both(reversed_, blocked, stopped, returned))).operations
    assert sorted(found["operation_id"][found["diagnosis"] == "reversed throw"]) == ["0-30", "2-30", "2-31"]
    assert found["operation_id"][found["status"] == "fault"].tolist() == ["1-30"]


@pytest.mark.parametrize("throws", [[32], range(30, 36)])
@pytest.mark.parametrize(
    "dip", [{"gain": 0.8, "step": 160}, {"gain": 0.88, "step": 150, "times": 1.15}, {"hump": (0.4, 0.44, -0.3)}]
)
def test_a_supply_dip_is_one_finding(throws, dip):
    curves = station(both(lambda _, throw: dip if throw in throws else None, on(3, [32], step=400)), 8)
    found = diagnose(curves)
    assert (flagged(found) == rows_of(curves, 3, [32])).all()
    assert found.events[["cause", "turnouts"]].to_numpy().tolist() == [["supply change", 7 + (len(throws) > 1)]]
    assert len(found.notes) == 1


def test_the_drives_of_one_turnout_are_no_common_cause():
    curves = station(lambda turnout, throw: {"turnout": f"12#-J{turnout}", "gain": 1 + 0.2 * (throw == 40)}, 3)
    found = diagnose(curves)
    assert flagged(found).sum() == 3
    assert set(found.turnouts["turnout_group"]) == {"12#"}
    names = pd.Series(["DC049-J1", "5X2", "D0106-B", "3号尖1", "East/7#-X1", "X1", "P01", "DC103", "1/3"])
    assert turnout_group(names).tolist() == ["DC049", "5", "D0106", "3号", "East/7#", "X1", "P01", "DC103", "1/3"]


@pytest.mark.parametrize(("turnouts", "has_temperature"), [(8, False), (8, True), (1, True)])
def test_winter_is_not_wear_and_does_not_hide_it(turnouts, has_temperature):
    def winter(turnout, throw):
        degrees = 20 - throw / 10 + 4 * np.sin(throw) - 8 * (throw > 200)
        cold = (20 - degrees) / 38
        worn = 0.35 * throw / 300 * (turnout == 5)
        temperature = degrees if has_temperature else np.nan
        return {
            "times": 1 + (0.2 + 0.01 * turnout) * cold,
            "gain": (1 + 0.1 * cold) * (1 + worn),
            "temperature": temperature,
        }

    curves = station(winter, turnouts, 300)
    found = diagnose(curves)
    worn = (curves.meta["turnout"] == "P5").to_numpy()
    assert flagged(found)[~worn].mean() < 0.003
    assert found.events["cause"].tolist() == ["weather"]
    if worn.any():
        assert found.turnouts[["turnout", "diagnosis"]].iloc[0].tolist() == ["P5", "slow wear"]
        assert found.turnouts["wear"][0] == pytest.approx(0.32, abs=0.05)


def test_a_station_that_wears_at_a_steady_temperature_is_worn():
    found = diagnose(station(lambda _, throw: {"gain": 1 + throw / 600, "temperature": 15.0}, 4, 180))
    assert set(found.turnouts["diagnosis"]) == {"slow wear"}


RECORDERS = {
    "idle time": lambda rng: {"idle": rng.integers(80), "tail": rng.integers(80)},
    "an offset at rest": lambda rng: {
        "idle": 40,
        "edit": lambda curve: curve + (curve == 0) * rng.integers(5, 15, curve.shape),
    },
    "coarse steps": lambda rng: {"edit": lambda curve: (curve / 35).round() * 35},
    "faster": lambda rng: {"interval_s": 0.02, "edit": lambda curve: curve.repeat(2, axis=1)},
    "slower": lambda rng: {"interval_s": 0.1, "edit": lambda curve: stretch(curve, round(curve.shape[1] * 0.4))},
}


@pytest.mark.parametrize("name", RECORDERS)
@pytest.mark.parametrize("throws", [range(30), range(30, 60), range(60)])
def test_the_recorder_raises_no_alarm_and_hides_no_fault(name, throws):
    rng = np.random.default_rng(0)
    curves = station(
        both(lambda _, throw: RECORDERS[name](rng) if throw in throws else None, on(1, [25, 45], hump=(0.85, 1, 0.4))),
        4,
    )
    assert (flagged(diagnose(curves)) == rows_of(curves, 1, [25, 45])).all()


@pytest.mark.parametrize("coarse", [range(50), range(50, 100)])
def test_another_rate_smears_a_dc_motors_inrush_and_still_shows_a_hard_lock(coarse):
    slower = {"interval_s": 0.1, "edit": lambda curve: stretch(curve, round(curve.shape[1] * 0.4))}
    curves = dc_station(both(on(0, coarse, **slower), on(0, [90], runs=[{"lock": 1.3}])), (1,), 100)
    assert np.flatnonzero(flagged(diagnose(curves))).tolist() == [90]


def test_a_flat_current_in_tenths_of_an_ampere():
    curves = station(lambda *_: {"level": 600, "noise": 0.003, "edit": lambda curve: (curve / 330).round(1)}, 1)
    assert not flagged(diagnose(replace(curves, channels=("A",)))).any()


def test_greasing_that_nobody_logged():
    curves = station(lambda _, throw: {"gain": 1 + 0.1 * min(throw, 60) / 60 if throw < 70 else 0.93}, 1, 120)
    assert not flagged(diagnose(curves)).any()


def test_a_logged_test_excuses_only_what_a_gauge_does():
    """An AC machine's gauge stops it late. A stall in mid-throw, or a doubled step beside a hard lock, is a fault."""
    changes = both(on(0, [31], stall=0.4), on(0, [32], hump=(0.85, 1, 0.5)), on(0, [33], hump=(0.8, 1, 1.5), step=320))
    found = diagnose(three_phases(station(changes, 3, 36)), maintenance=visit("P0", 5.01, "tested", 5.9))
    assert found.operations["operation_id"][flagged(found)].tolist() == ["0-31", "0-33"]


def test_a_reversal_without_a_pause_is_known_by_its_spike():
    def turning(curve):
        return np.hstack([curve[:, :40], np.full((1, 2), 1050.0), curve[:, -62:]])

    found = diagnose(station(on(0, [30], edit=turning, direction=""), 3, 32))
    assert set(found.operations["diagnosis"]) == {"normal", "reversed throw"}


@pytest.mark.parametrize("fault", [{"gain": 1.6}, {"step": 245}])
def test_a_reversal_excuses_no_heavy_run_and_no_doubled_step(fault):
    curves = three_phases(station(on(0, [30], direction="N-N", edit=there_and_back, **fault), 3, 32))
    if "step" in fault:
        curves[90][:, -23:] *= 1.6
    assert (flagged(diagnose(curves)) == rows_of(curves, 0, [30])).all()
