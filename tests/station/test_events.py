"""Events that no catalogue lists, each on a turnout of its own, among healthy ones. One diagnosis serves a whole table."""

import numpy as np
import pytest

from tests.station.drawing import dc_run, dc_station, flagged, names, rows_of, station, three_phases
from turnout_lib import diagnose

BEGINS, THROWS = 44, 90
LATE = range(THROWS - 6, THROWS)


def creeping(throw):
    return min((throw - BEGINS) / 34, 1)


def scaled(part, times):
    """An edit that multiplies some samples of a curve."""

    def edit(curve):
        curve[:, part] *= times
        return curve

    return edit


def leaking(curve):
    return np.hstack([curve[:, :-6], np.full((1, 100), 0.25)])


def paused(curve):
    middle = np.flatnonzero(curve[0, 20:] == 0)[0] + 20
    return np.insert(curve, [middle] * 40, 0, axis=1)


#: For each event: how many machines its turnout has, what it does to a throw, and the diagnoses that are right.
DC_EVENTS = {
    "one way heavier": (1, lambda n: {"runs": [{"gain": 1 + 0.22 * creeping(n) * (n % 2)}]}, {"slow wear", "normal"}),
    "a closure goes slack": (1, lambda _: {"runs": [{"lock": 0.62}]}, {"loose closure"}),
    "a clipped sensor": (1, lambda _: {"edit": lambda curve: curve.clip(max=1.1)}, {"suspect sensor"}),
    "the inrush fades": (1, lambda n: {"runs": [{"inrush": 1 - 0.25 * creeping(n)}]}, {"low supply voltage"}),
    "the current never stops": (1, lambda _: {"edit": leaking}, {"sticky cut-off contacts"}),
    "held, and back in the usual time": (
        1,
        lambda _: {"runs": [{"held": (0.6, 1.9, 1.24)}, {"times": 0.6}], "direction": "N-N"},
        {"obstruction"},
    ),
    "the motor hunts": (1, lambda _: {"runs": [{}, *[{"share": 0.2}] * 4], "direction": ""}, {"poor relay contact"}),
    "it never goes over": (1, lambda _: {"direction": "N-N"}, {"indication open"}),
    "its position is lost at rest": (1, lambda n: {"direction": ("X-R", "X-N")[n % 2]}, {"indication open"}),
    "short, from nowhere": (
        1,
        lambda n: {"runs": [{"times": 0.6}], "direction": ("X-R", "X-N")[n % 2]},
        {"early stop"},
    ),
    "the second end is late": (2, lambda _: {"edit": paused}, {"slow starting relay"}),
    "a tight unlock": (1, lambda n: {"edit": scaled(slice(9, 24), 1 + 0.22 * creeping(n))}, {"slow unlocking"}),
    "there and back, too slowly": (
        1,
        lambda n: {"runs": [{"times": 1.5}, {"times": 1.5}], "direction": "N-N"} if n == THROWS - 2 else None,
        {"normal", "poor relay contact"},
    ),
    "seized, and soon cut off": (1, lambda _: {"runs": [{"held": (0.02, 4.5, 4)}]}, {"seized machine"}),
    "a slower recorder": (
        1,
        lambda n: {"edit": lambda curve: curve[:, n % 4 // 2 :: 2], "interval_s": 0.08},
        {"normal"},
    ),
    "cranked by hand, once": (1, lambda n: {"direction": "X-R"} if n == THROWS - 2 else None, {"normal"}),
}


@pytest.fixture(scope="module")
def dc():
    events = list(DC_EVENTS.values())

    def change(turnout, throw):
        return events[turnout][1](throw) if turnout < len(events) and throw >= BEGINS else None

    return diagnose(dc_station(change, [machines for machines, *_ in events] + [1] * 8, THROWS))


def in_the_step(times):
    return scaled(slice(-12, -3), times)


AC_EVENTS = {
    "every stroke is short": (lambda _: {"times": 0.7}, {"short stroke"}),
    "a rod is off": (lambda _: {"gain": 0.65, "times": 0.86, "step": 0}, {"loose linkage"}),
    "the step sags": (lambda _: {"edit": in_the_step(0.7)}, {"poor indication contact"}),
    "the step grows longer": (
        lambda n: {"edit": lambda curve: np.insert(curve, [-8] * round(4 * creeping(n)), 200, axis=1)},
        {"relay release time"},
    ),
    "the power channel goes": (lambda _: None, {"not checked"}),
}


@pytest.fixture(scope="module")
def ac():
    events = list(AC_EVENTS.values())

    def change(turnout, throw):
        return events[turnout][0](throw) if turnout < len(events) and throw >= BEGINS else None

    curves = three_phases(station(change, len(events) + 5, THROWS))
    for row in np.flatnonzero(rows_of(curves, list(AC_EVENTS).index("the power channel goes"), LATE)):
        curves[row][3] = np.nan
    return diagnose(curves)


@pytest.mark.parametrize("event", [*DC_EVENTS, *AC_EVENTS])
def test_an_event_is_told_as_what_it_is(request, event):
    events, found = (DC_EVENTS, "dc") if event in DC_EVENTS else (AC_EVENTS, "ac")
    found = request.getfixturevalue(found)
    turnout = list(events).index(event)
    assert names(found, rows_of(found.curves, turnout, LATE)) == events[event][-1]
    assert not flagged(found)[rows_of(found.curves, turnout, range(BEGINS))].any()


def test_the_other_turnouts_are_quiet(ac, dc):
    for found, events in ((ac, AC_EVENTS), (dc, DC_EVENTS)):
        assert not flagged(found)[found.curves.meta["turnout"].str[1:].astype(int) >= len(events)].any()


def test_an_export_may_leave_a_channel_out():
    curves = three_phases(station(turnouts=3, throws=48))
    assert not flagged(diagnose(curves[126:].select(("A", "B", "C")), history=curves[:126])).any()


def test_machines_of_another_stated_type_are_not_held_against_the_rest():
    def light_lock(_):
        run = dc_run(np.random.default_rng(0), amps=8, seconds=15, humps=0)
        return np.pad(run * np.where(np.arange(len(run)) > 280, 0.6, 1), 3)[None]

    others = {
        5: {"runs": [{"amps": 6}], "machine_type": "clamp lock"},
        6: {"runs": [{"seconds": 6.5}], "machine_type": "ZD6-E"},
        7: {"edit": light_lock, "machine_type": "M23"},
        8: {"runs": [{"seconds": 15}], "machine_type": "a slow one"},
    }
    found = diagnose(dc_station(lambda turnout, _: others.get(turnout, {"machine_type": "ZD6-D"}), (1,) * 9, 20))
    assert set(found.operations["status"]) == {"normal"}
    assert not found.operations["step_checked"].any()


def test_frost_moves_the_inrush_out_of_the_first_parts():
    frost = {"runs": [{"gain": 1.1, "times": 1.2, "inrush": 1.5}]}
    curves = dc_station(lambda _, throw: frost if throw > 43 else {"runs": [{"inrush": 1.5}]}, (1,) * 4)
    assert set(diagnose(curves).operations["diagnosis"]) == {"normal", "weather"}


def test_a_throw_that_has_become_too_easy_is_told_against_its_commissioning_curve():
    curves = station(lambda _, throw: {"level": 600, "gain": 0.92 ** max(throw // 20 - 1, 0)}, 1, 100)
    reason = diagnose(curves).operations["reason"].iloc[-1]
    assert float(reason.split("usually ")[1].split()[0]) == pytest.approx(600, abs=10)
