"""How the control charts follow a turnout, and what its station's other turnouts say of the weather."""

import numpy as np
import pandas as pd
import pytest

from tests.station.drawing import dc_station, flagged, names, on, rows_of, station, visit
from turnout_lib import diagnose

BEGINS, THROWS = 48, 240
NOISE = np.random.default_rng(0).normal(size=THROWS)


def ramp(throw):
    return (throw - BEGINS) / (THROWS - BEGINS)


#: What happens to turnouts that each stand alone, and the visit that is logged as it begins.
ALONE = {
    "a small step": (lambda _: {"gain": 1.08}, None),
    "ever more erratic": (lambda throw: {"gain": 1 + 0.12 * ramp(throw) * NOISE[throw]}, None),
    "greased, and quicker": (lambda _: {"times": 0.89}, "greased"),
    "greased, but for the lock": (lambda _: {"gain": 0.88, "hump": (0.8, 1, 0.136)}, "greased"),
    "greased, unlogged": (lambda _: {"gain": 0.9}, None),
    "wears evenly": (lambda throw: {"gain": 1 + 0.27 * ramp(throw)}, None),
    "creeps fast": (lambda throw: {"gain": 1 + min(0.004 * (throw - BEGINS), 0.175)}, None),
    "replaced by a larger model": (lambda _: {"level": 1300}, "replaced"),
}


@pytest.fixture(scope="module")
def alone():
    """Each of those turnouts' verdicts since its change began, and its row of the list."""
    changes = [change for change, _ in ALONE.values()]
    curves = station(lambda turnout, throw: changes[turnout](throw) if throw >= BEGINS else None, len(ALONE), THROWS)
    curves.meta["station"] = curves.meta["turnout"]
    visits = [visit(f"P{number}", BEGINS / 6 - 0.01, kind) for number, (_, kind) in enumerate(ALONE.values()) if kind]
    found = diagnose(curves, maintenance=pd.concat(visits))
    operations = found.operations.assign(flagged=flagged(found))
    listed = found.turnouts.set_index("turnout")
    return {
        name: (operations[rows_of(curves, number, range(BEGINS, THROWS))], listed.loc[f"P{number}"])
        for number, name in enumerate(ALONE)
    }


def test_a_step_at_the_threshold_is_not_learnt_from_the_throws_that_slip_under_it(alone):
    assert alone["a small step"][0]["flagged"][-60:].mean() > 0.5


def test_an_erratic_machine_cannot_widen_its_own_range(alone):
    assert alone["ever more erratic"][0]["flagged"][-80:].mean() > 0.15


@pytest.mark.parametrize("name", ["greased, and quicker", "greased, but for the lock", "replaced by a larger model"])
def test_what_a_logged_visit_does_is_normal(alone, name):
    assert set(alone[name][0]["status"]) == {"normal"}


def test_an_unlogged_greasing_is_explained_and_then_becomes_the_baseline(alone):
    throws, row = alone["greased, unlogged"]
    assert throws["diagnosis"].iloc[0] == "after maintenance"
    assert set(throws["status"][10:]) == {"normal"}
    assert row["new_baselines"] == 1
    assert throws["rise_level"][10:].mean() == pytest.approx(0, abs=0.02)


def test_a_creep_is_told_soon_after_it_passes_its_bound(alone):
    throws, _ = alone["creeps fast"]
    assert throws["flagged"][50:].all()  # it passes 15% at its 38th throw


def test_even_wear_is_told_of_the_level_and_of_no_part(alone):
    throws, row = alone["wears evenly"]
    assert set(throws["diagnosis"]) == {"normal", "slow wear"}
    assert row["measure"] == "running level"


def winter(_, throw):
    return {"times": 1 + 0.22 * np.clip(throw - 40, 0, 60) / 60}


def test_two_greased_turnouts_show_that_the_wear_of_eight_is_no_weather():
    found = diagnose(station(lambda turnout, throw: {"gain": 1 + throw / 450 * (turnout > 1)}, 10, 120))
    assert set(found.operations["diagnosis"]) == {"normal", "slow wear"}
    assert found.events.empty


def test_turnouts_that_are_thrown_on_different_days_share_their_weather():
    curves = station(winter, 6, 120, a_day=1 / 3)
    curves.meta["time"] += pd.to_timedelta(curves.meta["turnout"].str[1].astype(int) // 2, "D")
    assert not flagged(diagnose(curves[: 6 * 110])).any()


def test_a_lone_machine_of_another_type_shares_its_stations_weather():
    curves = station(winter, 6, 120)
    curves.meta["machine_type"] = np.where(curves.meta["turnout"] == "P0", "ZDJ9", "S700K")
    assert not flagged(diagnose(curves)).any()


def test_a_common_change_that_the_temperature_does_not_bear_out_is_soon_an_alarm():
    found = diagnose(station(lambda _, throw: {"times": 1 + 0.22 * (throw > 40), "temperature": 15.0}, 3, 120, a_day=2))
    assert names(found) == {"slow wear"}


@pytest.mark.parametrize(
    ("days", "warmer_by", "told"), [(0.1, np.nan, {"supply fault"}), (25, np.nan, set()), (0.1, 18, set())]
)
def test_a_station_gets_quicker_only_as_a_thaw_could_make_it(days, warmer_by, told):
    def quicker(_, throw):
        share = np.clip((throw - 45) / 2 / days, 0, 1)
        return {"times": 1 - 0.22 * share, "temperature": warmer_by * share}

    found = diagnose(station(quicker, 4, 120, a_day=2))
    assert names(found) == told
    assert flagged(found)[-8:].all() == bool(told)


def test_a_change_since_a_short_history_is_not_learnt():
    curves = station(on(0, range(4, 40), gain=1.35), 8, 40)
    later = curves[32:]
    assert flagged(diagnose(later, history=curves[:32]))[rows_of(later, 0, range(40))].all()


def test_the_inrush_fills_more_of_a_quicker_run_and_is_no_hump():
    def quicker(_, throw):
        return {"runs": [{"times": 1 - 0.12 * np.clip(throw - 40, 0, 60) / 60, "inrush": 2}]}

    assert not flagged(diagnose(dc_station(quicker, (1,), 120))).any()


def test_a_dip_may_begin_just_as_a_motor_stops():
    def dip(turnout, throw):
        return {"step": 160, "gain": 0.8 if turnout else 1} if throw == 32 else None

    assert not flagged(diagnose(station(dip, 6, 34))).any()


def test_a_turnout_with_two_throws_each_way_is_compared_with_itself():
    assert set(diagnose(station(turnouts=6, throws=4)).operations["reference"]) == {"own turnout"}


def test_one_machine_on_another_recorder_need_not_show_the_step():
    assert not flagged(diagnose(station(on(0, range(12), idle=10, step=0), 10, 12))).any()


def test_a_part_that_stays_as_it_was_is_not_blamed_when_the_rest_rises():
    found = diagnose(station(on(0, [44], gain=1.05, hump=(0.35, 0.55, -0.048)), 3, 46))
    assert found.operations["stage"][flagged(found)].tolist() == ["whole"]


def test_in_power_alone_the_edge_of_the_step_may_move_by_a_few_samples():
    def late_edge(curve):
        return np.hstack([curve[:, :-23], curve[:, -26:-23], curve[:, -20:]])

    assert not flagged(diagnose(station(on(0, range(44, 100), edit=late_edge, times=0.98), 1, 100))).any()
