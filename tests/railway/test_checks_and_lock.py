"""The plan for finding a fault, and the lock's movements."""

from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnout_lib.railway.checks import STEPS, casebook
from turnout_lib.railway.circuits import CIRCUITS
from turnout_lib.railway.locking import pose


@pytest.mark.parametrize("circuit", CIRCUITS)
def test_each_route_leaves_one_suspect_and_looks_indoors_first(circuit):
    book = casebook(circuit)
    faults = range(len(book.faults))
    for fault in faults:
        route = book.route(fault)
        fitting = [other for other in faults if all(book.answers[c][other] == book.answers[c][fault] for c in route)]
        assert fitting == [fault]
        if book.faults[fault].place == "indoors":
            assert "outdoors" not in {book.checks[check].place for check in route}


@pytest.mark.parametrize("circuit", CIRCUITS)
def test_no_plan_takes_fewer_steps(circuit):
    book = casebook(circuit)
    cost = [STEPS[check.place] for check in book.checks]

    @cache
    def within(faults, budget):
        """Whether some plan tells these faults apart in so many steps in all: a search by budget, not by minimum."""
        if len(faults) == 1 or budget < 0:
            return len(faults) == 1
        for answers, steps in zip(book.answers, cost, strict=True):
            groups = {tuple(f for f in faults if answers[f] == answers[one]) for one in faults}
            left = budget - steps * len(faults)
            for group in groups if len(groups) > 1 else ():
                left -= next((spend for spend in range(left + 1) if within(group, spend)), budget + 1)
            if len(groups) > 1 and left >= 0:
                return True
        return False

    faults = tuple(range(len(book.faults)))
    total = sum(cost[check] for fault in faults for check in book.route(fault))
    assert within(faults, total)
    assert not within(faults, total - 1)


@pytest.mark.parametrize(
    ("stroke", "opening", "closing", "stage"),
    [
        (0, 0, 160, "unlocking"),
        (40, 0, 120, "unlocking"),
        (110, 50, 50, "throwing"),
        (200, 140, 0, "locking"),
        (220, 160, 0, "locked"),
    ],
)
def test_with_hook_locks_the_open_blade_moves_first(stroke, opening, closing, stage):
    found = pose(stroke, external=True)
    assert (found.opening_mm, found.closing_mm, found.stage) == (opening, closing, stage)


@given(st.floats(0, 240))
def test_joined_blades_move_together_and_never_while_locked(driven):
    found = pose(driven, external=False)
    assert found.opening_mm + found.closing_mm == pytest.approx(160)
    assert found.stage == "throwing" or 0 in (found.opening_mm, found.closing_mm)


@pytest.mark.parametrize("external", [False, True])
def test_it_locks_on_2_mm_with_more_effort_and_never_on_4(external):
    assert [pose(240, external, gauge).stage for gauge in (0, 2, 4, 40)] == ["locked", "locked", "held", "held"]
    assert pose(205, external, 2).load > pose(205, external, 0).load
    assert pose(240, external, 4).new_lock == 0
