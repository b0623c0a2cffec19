"""The circuit bench: throw a turnout, step through its relays, and break something."""

from itertools import pairwise
from typing import Any

from turnout_lib.book.pages.railway.chart import chart
from turnout_lib.book.pages.railway.schematic import schematic
from turnout_lib.book.pages.railway.widget import display, render
from turnout_lib.railway.circuits import CIRCUITS, Circuit
from turnout_lib.railway.faults import HEALTHY, PLACES, Fault, faults_in
from turnout_lib.railway.narration import POSITIONS, joined, state_of, what_changed
from turnout_lib.railway.network import network
from turnout_lib.railway.throw import DELAYS_S, SITUATIONS, Moment, Throw, throw

_SITUATIONS = {
    "throw": ("an ordinary throw", "正常转换"),
    "occupied": ("a train is on the turnout", "道岔区段有车"),
    "locked": ("a route has locked it", "进路已锁闭道岔"),
    "train arrives": ("a train arrives in mid-throw", "转换途中有车驶入"),
    "thrown back": ("it is ordered back in mid-throw", "转换途中往回操纵"),
    "trailed": ("a train trails it", "挤岔"),
}
#: A part is drawn as live above this current, which is less than any relay's coil takes.
_LIVE_AMPS = 0.002
#: Above this one it is drawn as carrying the motor's supply.
_POWER_AMPS = 0.3


def bench(name: str) -> None:
    """Show the circuit of this name, with every throw that a student can ask of it."""
    circuit = CIRCUITS[name]
    cases = [
        (("The starting rules", "启动条件"), words, HEALTHY, SITUATIONS[key]) for key, words in _SITUATIONS.items()
    ]
    cases += [(PLACES[fault.place], fault.name, fault, SITUATIONS["throw"]) for fault in faults_in(name).values()]
    throws = [[throw(circuit, fault, start, inputs) for start in POSITIONS] for _, _, fault, inputs in cases]
    steps = [[_steps(thrown) for thrown in pair] for pair in throws]
    fitted = {part.relay for part in circuit.control + circuit.lines}

    def markup(language: int) -> str:
        runs = [
            [
                {
                    "chart": chart(thrown.record, healthy.record, language),
                    "broken": _broken(circuit, fault),
                    "steps": [step | {"text": step["text"][language]} for step in its_steps],
                }
                for thrown, healthy, its_steps in zip(pair, throws[0], pair_steps, strict=True)
            ]
            for (_, _, fault, _), pair, pair_steps in zip(cases, throws, steps, strict=True)
        ]
        first = len(circuit.control)
        return render(
            "bench.html",
            language,
            name=name,
            cases=[{"group": group[language], "name": words[language]} for group, words, _, _ in cases],
            relays=[relay for relay in ("SJ", "DGJ", *DELAYS_S) if relay in fitted],
            control=schematic(circuit.control, language),
            control_depth=max(part.start[1] for part in circuit.control),
            indoors=schematic(circuit.lines, language, first, indoors=True),
            outdoors=schematic(circuit.lines, language, first, indoors=False),
            runs=runs,
        )

    display(markup)


def _broken(circuit: Circuit, fault: Fault) -> list[int]:
    """The numbers of the parts that a fault lies in."""
    named = {fault.opens, fault.shorts, fault.reverses, *fault.joins} - {""}
    return [number for number, part in enumerate(circuit.control + circuit.lines) if part.name in named]


def _steps(thrown: Throw) -> list[dict[str, Any]]:
    """The moments at which something happens, between one that says how things begin and one that says how they end."""
    first, last = thrown.moments[0], thrown.moments[-1]
    told = [(first, joined([("At rest.", "静止状态。"), state_of(first)]))]
    told += [(after, text) for before, after in pairwise(thrown.moments) if (text := what_changed(before, after))[0]]
    told.append((last, joined([("The result.", "结果："), state_of(last)])))
    return [
        {
            "time": max(moment.time_s, 0),
            "text": text,
            "parts": _states(thrown.circuit, moment),
            "up": " ".join(sorted(relay for relay in moment.up if not relay.startswith("row"))),
            "position": 0.5 if "trailed" in moment.up else round(moment.position, 2),
            "turning": moment.motor == "turning",
        }
        for moment, text in told
    ]


def _states(circuit: Circuit, moment: Moment) -> str:
    """A letter for each part: open, dead, live or powered."""
    letters = []
    for parts in (circuit.control, circuit.lines):
        amps = network(parts).currents(moment.up).rms.tolist()
        letters += [
            "o" if not part.conducts(moment.up) else "p" if rms > _POWER_AMPS else "l" if rms > _LIVE_AMPS else "d"
            for part, rms in zip(parts, amps, strict=True)
        ]
    return "".join(letters)
