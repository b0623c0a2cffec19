"""Finding a fault: the checks that a maintainer can make, what each would show, and the shortest way to an answer.

The reported problem is always the same: a turnout that lay normal was ordered to reverse, and reverse doesn't show.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import inf

from turnout_lib.railway.circuits import CIRCUITS, FOUR_WIRE, Circuit
from turnout_lib.railway.faults import HEALTHY, Fault, faults_in
from turnout_lib.railway.narration import curve_of, joined, panel_of
from turnout_lib.railway.network import read_meter
from turnout_lib.railway.parts import Point, Words
from turnout_lib.railway.throw import Throw, throw

#: What a check costs, in steps. Asking and looking are free; a check outdoors means a walk along an open railway.
STEPS = {"desk": 0, "indoors": 1, "outdoors": 3}
#: A reading "during a throw" is taken so long after the order: 2DQJ has turned, and 1DQJ hasn't yet given up.
_DURING_S = 0.4
#: Cables and meters vary, so two readings closer than this tell a maintainer the same thing.
_SAME_VOLTS = 8


@dataclass(frozen=True)
class Check:
    """One thing to look at or to measure. Any but those at the desk needs the turnout booked out of use."""

    name: Words
    place: str
    #: Gives words, or a meter's AC and DC volts.
    observe: Callable[[Fault, Throw], Words | tuple[float, float]]
    is_curve: bool = False


def _meter(name: Words, place: str, probes: tuple[Point, Point], during: bool = False, lifted: str = "") -> Check:
    """A voltmeter on two points, after the part named ``lifted`` has been disconnected."""

    def observe(fault: Fault, thrown: Throw) -> tuple[float, float]:
        moment = thrown.at(_DURING_S) if during else thrown.moments[-1]
        if moment.motor == "slipping" and not during:  # nobody measures the indication circuit with the motor running
            moment = moment._replace(up=moment.up - {"1DQJ"})
        return read_meter(Fault(opens=lifted).damage(thrown.circuit).lines, moment.up, *probes)

    when = (", during a throw", "（操纵时）") if during else (", at rest", "（静止时）")
    return Check((name[0] + when[0], name[1] + when[1]), place, observe)


def _relays(fault: Fault, thrown: Throw) -> Words:
    moved = frozenset().union(*(moment.up for moment in thrown.moments))
    if "1DQJ" not in moved:
        return "1DQJ doesn't pick up.", "1DQJ 不吸起。"
    if "2DQJ" not in moved:
        return "1DQJ picks up, but 2DQJ doesn't turn.", "1DQJ 吸起，但 2DQJ 不转极。"
    sentences = [("1DQJ picks up and 2DQJ turns.", "1DQJ 吸起，2DQJ 转极。")]
    if any(part.kind == "sensor" for part in thrown.circuit.lines):
        sentences.append(("BHJ picks up.", "BHJ 吸起。") if "BHJ" in moved else ("BHJ stays down.", "BHJ 不吸起。"))
    return joined(sentences)


def _blades(fault: Fault, thrown: Throw) -> Words:
    position = thrown.moments[-1].position
    if position == 0:
        return "Still locked normal.", "仍锁闭在定位。"
    if position < 1:
        return f"The drive has made {position:.0%} of its stroke.", f"转辙机只走完了动程的 {position:.0%}。"
    if fault.shuts_gap:
        return "Locked reverse, but the checking piece is not in its notch.", "已锁闭在反位，但检查柱没有落入缺口。"
    return "Locked reverse, with the checking piece in its notch.", "已锁闭在反位，检查柱已落入缺口。"


def checks_of(circuit: Circuit) -> list[Check]:
    """Everything that may be done to find a fault in this circuit."""

    def rack(red: str, black: str, during: bool = False) -> Check:
        name = (f"Rack: {red}–{black}", f"分线盘 {red}–{black}")
        return _meter(name, "indoors", (circuit.terminal(red), circuit.terminal(black)), during)

    def box(red: str, black: str, during: bool = False) -> Check:
        name = (f"Cable box: {red}–{black}", f"电缆盒 {red}–{black}")
        return _meter(name, "outdoors", (circuit.terminal(red, True), circuit.terminal(black, True)), during)

    def across(part_name: str, words: Words | None = None, during: bool = False) -> Check:
        part = next(part for part in circuit.lines if part.name == part_name)
        english, chinese = words or (f"contact {part_name}", f"{part_name} 接点")
        return _meter((f"Across {english}", f"{chinese}两端"), "outdoors", (part.start, part.end), during)

    safety = ("the safety contact", "安全接点")
    if circuit is FOUR_WIRE:
        pair = (circuit.terminal("X2"), circuit.terminal("X3"))
        own = [
            rack("X2", "X4", during=True),
            rack("X2", "X3"),
            _meter(("Rack: X2–X3 with core X3 lifted", "甩开 X3 外线，测分线盘 X2–X3"), "indoors", pair, lifted="X3"),
            box("X2", "X3"),
            box("X2", "X4", during=True),
            _meter(("Rack: X2–X3 with the diode out", "拆下二极管，测分线盘 X2–X3"), "outdoors", pair, lifted="Z"),
            across("05-06", safety, during=True),
            across("armature", ("the brushes", "碳刷"), during=True),
        ]
    else:
        own = [
            rack("X1", "X3", during=True),
            rack("X1", "X4", during=True),
            rack("X1", "X3"),
            rack("X3", "X5"),
            box("X1", "X3"),
            box("X3", "X5"),
            box("X1", "X4", during=True),
            across("K", safety, during=True),
            across("41-42"),
        ]
    return [
        Check(("Ask what the panel showed", "询问控制台现象"), "desk", lambda fault, thrown: panel_of(thrown)),
        Check(("Read the curve", "调看动作曲线"), "desk", lambda fault, thrown: curve_of(thrown), is_curve=True),
        Check(("Watch the relays, during a throw", "观察继电器（操纵时）"), "indoors", _relays),
        *own,
        across("11-12", during=True),
        across("23-24"),
        across("Z", ("the diode", "二极管")),
        Check(("Look at the blades and the detection gap", "查看尖轨和表示缺口"), "outdoors", _blades),
    ]


class Casebook:
    """Every fault of a circuit that would keep reverse from showing, and each check's answer to each.

    Faults and checks are known by their places in ``faults`` and ``checks``.
    """

    def __init__(self, circuit: Circuit) -> None:
        throws = {fault: throw(circuit, fault) for fault in faults_in(circuit.name).values()}
        self.throws = {fault: thrown for fault, thrown in throws.items() if thrown.moments[-1].indication != "R"}
        self.faults = list(self.throws)
        self.checks = checks_of(circuit)
        self.healthy_throw = throw(circuit)
        columns = [_answers(check, {HEALTHY: self.healthy_throw} | self.throws) for check in self.checks]
        #: What each check shows on a healthy turnout, and ``answers[check][fault]``.
        self.healthy = [column[0] for column in columns]
        self.answers = [column[1:] for column in columns]
        self._best = cache(self._search)

    def route(self, fault: int) -> list[int]:
        """The checks that prove this fault, by the plan that takes the fewest steps on average over all faults."""
        suspects = frozenset(range(len(self.faults)))
        checks = []
        while len(suspects) > 1:
            _, check = self._best(suspects)
            checks.append(check)
            suspects = next(group for group in self._split(suspects, check) if fault in group)
        return checks

    def _split(self, suspects: frozenset[int], check: int) -> list[frozenset[int]]:
        groups: dict[Words, set[int]] = {}
        for fault in suspects:
            groups.setdefault(self.answers[check][fault], set()).add(fault)
        return [frozenset(group) for group in groups.values()]

    def _search(self, suspects: frozenset[int]) -> tuple[float, int]:
        """The fewest steps that tell these faults apart, summed over them, and the check to begin with."""
        if len(suspects) == 1:
            return 0, -1
        options = [(inf, -1)]
        for number, check in enumerate(self.checks):
            if len(groups := self._split(suspects, number)) > 1:
                steps = STEPS[check.place] * len(suspects) + sum(self._best(group)[0] for group in groups)
                options.append((steps, number))
        return min(options)


@cache
def casebook(circuit: str) -> Casebook:
    """The casebook of the circuit of this name."""
    return Casebook(CIRCUITS[circuit])


def _answers(check: Check, throws: dict[Fault, Throw]) -> list[Words]:
    """The check's answer to each fault. Readings that a maintainer couldn't tell apart get the very same words."""
    distinct: list[tuple[float, float]] = [(0, 0)]
    answers = []
    for fault, thrown in throws.items():
        first, second = check.observe(fault, thrown)
        if isinstance(first, str) or isinstance(second, str):
            answers.append((str(first), str(second)))
            continue
        distinct.append((first, second))
        ac, dc = next(seen for seen in distinct if max(abs(seen[0] - first), abs(seen[1] - second)) < _SAME_VOLTS)
        answers.append((f"AC {round(ac)} V, DC {round(dc)} V", f"交流 {round(ac)} V，直流 {round(dc)} V"))
    return answers
