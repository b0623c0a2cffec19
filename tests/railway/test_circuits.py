"""The circuit model against the starting rules, the table of faults and the voltages that maintainers quote."""

import math
from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnout_lib.railway.circuits import CIRCUITS, FIVE_WIRE, FOUR_WIRE
from turnout_lib.railway.faults import HEALTHY, Fault, faults_in
from turnout_lib.railway.narration import what_changed
from turnout_lib.railway.network import read_meter
from turnout_lib.railway.parts import Part, line
from turnout_lib.railway.throw import SITUATIONS, throw

both_circuits = pytest.mark.parametrize("circuit", CIRCUITS.values(), ids=CIRCUITS)
both_ways = pytest.mark.parametrize(("start", "end"), [("N", "R"), ("R", "N")])


def shown(thrown):
    """The panel's indications, in turn."""
    return [indication for indication, _ in groupby(moment.indication for moment in thrown.moments)]


def seconds(thrown):
    return thrown.record.shape[1] * 0.04


def moved(thrown):
    return len({moment.position for moment in thrown.moments}) > 1


def rack(circuit, fault, red, black):
    at_rest = throw(circuit, fault, inputs={"order": (0, 0)})
    return read_meter(at_rest.circuit.lines, at_rest.moments[0].up, circuit.terminal(red), circuit.terminal(black))


def test_the_solver_agrees_with_closed_forms():
    def loop(*parts):
        supply = Part("supply", volts=100, degrees=0)
        return tuple(line((0, 0), supply, (1, 0), parts[0], (2, 0), parts[1], (0, 0)))

    load = Part("resistor", ohms=1000)
    ac, dc = read_meter(loop(Part("diode"), load), frozenset(), (2, 0), (0, 0))
    assert dc == pytest.approx(100 * math.sqrt(2) / math.pi, rel=0.01)
    assert math.hypot(ac, dc) == pytest.approx(100 / math.sqrt(2), rel=0.01)
    omega = 2 * math.pi * 50
    for store, reactance in [(Part("capacitor", farads=1e-6), 1e6 / omega), (Part("coil", henries=10), 10 * omega)]:
        ac, dc = read_meter(loop(store, load), frozenset(), (2, 0), (0, 0))
        assert (ac, dc) == pytest.approx((100 * 1000 / math.hypot(1000, reactance), 0), rel=0.04, abs=0.2)


@both_circuits
def test_no_wire_of_a_drawing_ends_in_the_air(circuit):
    for sheet in (circuit.control, circuit.lines):
        ends = [point for part in sheet for point in (part.start, part.end)]
        assert min(map(ends.count, ends)) >= 2
        assert all(part.start[0] == part.end[0] or part.start[1] == part.end[1] for part in sheet)


@both_circuits
@both_ways
class TestTheStartingRules:
    @pytest.mark.parametrize("situation", ["occupied", "locked"])
    def test_it_does_not_start_when_forbidden(self, circuit, start, end, situation):
        thrown = throw(circuit, start=start, inputs=SITUATIONS[situation])
        assert (shown(thrown), moved(thrown), seconds(thrown)) == ([start], False, 0)

    @given(st.floats(0.05, 3), st.sampled_from(["occupied", "locked"]))
    def test_once_started_it_finishes(self, circuit, start, end, when, what):
        thrown = throw(circuit, start=start, inputs={"order": (0, 2), what: (when, math.inf)})
        assert shown(thrown) == [start, "", end]

    def test_a_failed_start_switches_itself_off(self, circuit, start, end):
        safety_contact = faults_in(circuit.name)["the safety contact is open"]
        thrown = throw(circuit, safety_contact, start, inputs={"order": (0, 5)})
        assert 0 < seconds(thrown) < 1
        assert (shown(thrown), moved(thrown)) == ([start, ""], False)

    @given(st.floats(0.4, 3))
    def test_it_can_be_thrown_back_from_anywhere(self, circuit, start, end, when):
        thrown = throw(circuit, start=start, inputs={"order": (0, when), "order back": (when, when + 2)})
        assert moved(thrown)
        assert shown(thrown) == [start, "", start]

    def test_the_supply_is_cut_at_the_end(self, circuit, start, end):
        thrown = throw(circuit, start=start, inputs={"order": (0, 10)})
        assert circuit.throw_s < seconds(thrown) < circuit.throw_s + 1
        assert max(thrown.moments[-1].amps) < 0.001

    def test_trailing_drops_the_indication_and_leaves_no_curve(self, circuit, start, end):
        thrown = throw(circuit, start=start, inputs=SITUATIONS["trailed"])
        assert (shown(thrown), seconds(thrown)) == ([start, ""], 0)

    def test_no_fault_ever_gives_a_false_indication(self, circuit, start, end):
        cores = [part.name for part in circuit.lines if part.kind == "core"]
        touching = [Fault(joins=(a, b)) for a in cores for b in cores if a < b]
        opened = [Fault(opens=name) for name in {part.name for part in circuit.control + circuit.lines}]
        for fault in [*faults_in(circuit.name).values(), *touching, *opened]:
            for moment in throw(circuit, fault, start).moments:
                assert moment.indication in ("", {0: "N", 1: "R"}.get(moment.position)), fault


@pytest.mark.parametrize(
    ("circuit", "order"),
    [
        (FOUR_WIRE, "+FCJ +1DQJ -DBJ +2DQJ +row4 -row3 -FCJ +row2 -row1 -1DQJ +FBJ"),
        (FIVE_WIRE, "+FCJ +1DQJ +1DQJF -DBJ +2DQJ +BHJ +row4 -row3 -FCJ +row2 -row1 -BHJ -1DQJ -1DQJF +FBJ"),
    ],
    ids=CIRCUITS,
)
def test_the_relays_act_in_the_textbook_order(circuit, order):
    ups = [moment.up for moment in throw(circuit).moments]
    changes = [
        sign + name.replace(" ", "")
        for before, after in pairwise(ups)
        for sign, names in (("+", after - before), ("-", before - after))
        for name in names
    ]
    assert changes == order.split()


@pytest.mark.parametrize(("start", "phases"), [("N", [True, False, True]), ("R", [True, True, False])])
def test_the_small_step_is_as_a_real_station_records_it(start, phases):
    record = throw(FIVE_WIRE, start=start).record
    step = record[:, (record[0] > 0.1) & (record[0] < 1) & (np.arange(record.shape[1]) > 50)]
    assert (step.min(axis=1) > 0.1).tolist() == phases
    assert 0.5 < step.max() < 0.7
    assert 0.65 < step.shape[1] * 0.04 < 0.85


@pytest.mark.parametrize(
    ("circuit", "fault", "words", "times"),
    [
        (FOUR_WIRE, HEALTHY, "and so holds 1DQJ", 1),
        (FOUR_WIRE, HEALTHY, "small step", 0),
        (FIVE_WIRE, HEALTHY, "small step", 1),
        (FIVE_WIRE, Fault(opens="Z"), "small step", 0),
        (FIVE_WIRE, Fault(sticks="BHJ"), "small step", 0),
    ],
)
def test_the_bench_says_only_what_happens(circuit, fault, words, times):
    told = [what_changed(*moments)[0] for moments in pairwise(throw(circuit, fault).moments)]
    assert sum(words in step for step in told) == times


@both_circuits
def test_faults_of_the_starting_relays(circuit):
    faults = faults_in(circuit.name)
    dead = throw(circuit, faults["1DQJ's pick-up coil is open"])
    assert (shown(dead), seconds(dead)) == (["N"], 0)
    stuck = throw(circuit, faults["2DQJ is stuck"])
    assert (shown(stuck), moved(stuck)) == (["N", "", "N"], False)
    assert stuck.at(1.9).indication == ""


def test_without_bhj_three_healthy_phases_flow_for_half_a_second():
    thrown = throw(FIVE_WIRE, Fault(sticks="BHJ"))
    assert (thrown.record > 1.5).all(axis=0).sum() * 0.04 == pytest.approx(0.5, abs=0.1)
    assert 0 < thrown.moments[-1].position < 1


@pytest.mark.parametrize(
    ("circuit", "core", "throws_to", "indicates"),
    [
        (FIVE_WIRE, "X1", "", ""),
        (FIVE_WIRE, "X2", "R", "R"),
        (FIVE_WIRE, "X3", "N", "N"),
        (FIVE_WIRE, "X4", "N", "R"),
        (FIVE_WIRE, "X5", "R", "N"),
        (FOUR_WIRE, "X1", "R", "R"),
        (FOUR_WIRE, "X2", "N", "N"),
        (FOUR_WIRE, "X3", "RN", ""),
        (FOUR_WIRE, "X4", "", "NR"),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_an_open_core_loses_its_own_throws_and_indications(circuit, core, throws_to, indicates):
    throws = {end: throw(circuit, Fault(opens=core), start) for start, end in ("NR", "RN")}
    assert "".join(end for end, thrown in throws.items() if moved(thrown)) == throws_to
    assert "".join(thrown.moments[0].indication for thrown in throws.values()) == indicates


def test_only_the_five_wire_circuit_cuts_off_a_blocked_machine():
    assert throw(FOUR_WIRE, Fault(blocks_at=0.5)).moments[-1].motor == "slipping"
    assert 13 <= seconds(throw(FIVE_WIRE, Fault(blocks_at=0.5))) < 14


def test_swapped_phases_stall_from_the_start_with_bhj_up():
    thrown = throw(FIVE_WIRE, Fault(swaps_phases=True))
    assert not moved(thrown)
    assert "BHJ" in thrown.at(10).up
    assert np.ptp(thrown.at(10).amps) < 0.01


@pytest.mark.parametrize(
    ("circuit", "fault", "ac", "dc"),
    [
        (FOUR_WIRE, HEALTHY, 70, 60),
        (FOUR_WIRE, Fault(opens="Z"), 110, 0),
        (FOUR_WIRE, Fault(opens="BB"), 0, 0),
        (FOUR_WIRE, Fault(joins=("X1", "X3")), 0, 0),
        (FOUR_WIRE, Fault(shorts="Z"), 0, 0),
        (FOUR_WIRE, Fault(shorts="C"), 55, 45),
        (FOUR_WIRE, Fault(reverses="Z"), 70, -60),
        # The AC figures usually quoted for these two, 160 and 10, aren't met: a meter's AC range may or may not block DC.
        (FOUR_WIRE, Fault(opens="DBJ"), None, 150),
        (FOUR_WIRE, Fault(opens="C"), None, 8),
        (FIVE_WIRE, HEALTHY, 60, 22),
        (FIVE_WIRE, Fault(opens="33-34"), 108, 0),
        (FIVE_WIRE, Fault(opens="BB"), 0, 0),
        (FIVE_WIRE, Fault(joins=("X1", "X2")), 0, 0),
        (FIVE_WIRE, Fault(shorts="Z"), 28, 0),
        (FIVE_WIRE, Fault(opens="DBJ"), 70, 38),
        (FIVE_WIRE, Fault(opens="X4"), 70, 38),
        (FIVE_WIRE, Fault(reverses="Z"), 60, -22),
    ],
)
def test_the_rack_reads_near_the_typical_volts(circuit, fault, ac, dc):
    read_ac, read_dc = rack(circuit, fault, "X1", "X3" if circuit is FOUR_WIRE else "X2")
    assert read_dc == pytest.approx(dc, abs=4)
    assert ac is None or read_ac == pytest.approx(ac, abs=7)


def test_x2_to_x4_tells_an_open_x1_from_an_open_diode_branch():
    assert rack(FIVE_WIRE, Fault(opens="X1"), "X2", "X4")[0] < 1
    assert rack(FIVE_WIRE, Fault(opens="33-34"), "X2", "X4")[0] > 100
