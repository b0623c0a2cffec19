import numpy as np
import pytest

from turnout_lib.curves.container import PHASES
from turnout_lib.machines.catalogue import catalogue
from turnout_lib.machines.signs import sign_of
from turnout_lib.simulate.fleet import faults_of, simulate_fleet
from turnout_lib.simulate.redrawn import redrawn_season, with_sketches
from turnout_lib.simulate.season import simulate_season
from turnout_lib.simulate.sketches import SKETCHES
from turnout_lib.simulate.timetable import EVENTS, TEST


@pytest.fixture(scope="module")
def recorded():
    return simulate_fleet("ZYJ7", {"normal": 40}, 20)


@pytest.mark.parametrize("generator", ["simulated", "redrawn"])
def test_a_season_has_every_routine_event_and_logs_its_tests(generator, recorded):
    season = simulate_season("ZD6", 40, 4) if generator == "simulated" else redrawn_season(recorded, PHASES, "", 40, 4)
    meta = season.curves.meta
    assert set(meta["event"]) == {"", *EVENTS}
    assert season.curves.simulated
    assert meta["time"].is_monotonic_increasing
    tests = meta[meta["event"] == TEST].merge(
        season.visits.query("kind == 'tested'"), on="turnout", suffixes=("", "_from")
    )
    assert tests["time"].between(tests["time_from"], tests["until"]).groupby(tests["operation_id"]).any().all()
    assert (season.curves.lengths * season.curves.intervals)[meta["event"] == TEST].min() > 12.9


def test_sketches_change_only_the_throws_that_they_label(recorded):
    sketched = with_sketches(recorded, 0.5)
    same = [np.array_equal(before, after) for before, after in zip(recorded, sketched, strict=True)]
    assert same == (sketched.labels == "normal").tolist()
    assert set(SKETCHES) <= {fault.name for fault in catalogue()["S700K"]}


def test_faults_that_are_only_named_stay_out_of_the_fleets():
    assert [len(faults_of(kind)) for kind in ("ZYJ7", "S700K", "ZD6")] == [9, 8, 11]


@pytest.mark.parametrize("kind", ["ZYJ7", "S700K", "ZD6"])
def test_the_signs_of_a_faults_effects_overlap_those_that_it_lists(kind):
    for fault in faults_of(kind).values():
        assert any(
            set(derived.stage) & set(listed.stage)
            and set(derived.symptom) & set(listed.symptom)
            and set(derived.ending) & set(listed.ending)
            for derived in map(sign_of, fault.effects)
            for listed in fault.shows
        ), fault.name
