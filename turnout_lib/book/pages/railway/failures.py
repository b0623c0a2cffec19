"""What the last railway lesson computes: which failures are safe, and how often an alarm is true."""

from itertools import product

import pandas as pd

from turnout_lib.book.pages import show
from turnout_lib.book.pages.railway.widget import CHINESE, ENGLISH
from turnout_lib.railway.circuits import CIRCUITS, FOUR_WIRE
from turnout_lib.railway.faults import HEALTHY, Fault, faults_in
from turnout_lib.railway.narration import POSITIONS, curve_of, state_of
from turnout_lib.railway.throw import Throw, throw

_OPEN_WIRE = Fault(name=("a wire is disconnected", "断开一根线"), opens="X1")
FAKED = Fault(
    name=("the same, with a diode where none belongs", "断开同一根线，并私接二极管"),
    opens="X1",
    stray_diode=("X3", "X1"),
)


def lies(thrown: Throw) -> bool:
    """Whether the panel ends by showing a position in which the blades are not locked."""
    last = thrown.moments[-1]
    return bool(last.indication) and last.position != (last.indication == "R")


def fail_safe() -> None:
    """Throw every fault both ways and count the false indications; then show how one comes about."""
    throws = [
        throw(circuit, fault, start)
        for circuit in CIRCUITS.values()
        for fault, start in product(faults_in(circuit.name).values(), POSITIONS)
    ]
    lost = sum(not thrown.moments[-1].indication for thrown in throws)
    false = sum(map(lies, throws))
    show.say(
        f"We threw each fault of both circuits in both directions: {len(throws)} simulated throws. Of these, {lost} ended "
        f"with no indication, and {false} with a false one.",
        zh=f"我们对两种电路的每种故障各做了两个方向的仿真转换，共 {len(throws)} 次。"
        f"其中 {lost} 次以无表示告终，{false} 次给出了错误表示。",
    )
    cases = {fault: throw(FOUR_WIRE, fault, "R") for fault in (HEALTHY, _OPEN_WIRE, FAKED)}
    headings = (("Afterwards", "The curve"), ("结果", "曲线"))
    english, chinese = (
        pd.DataFrame(
            [[state_of(thrown.moments[-1])[language], curve_of(thrown)[language]] for thrown in cases.values()],
            index=[fault.name[language] for fault in cases],
            columns=headings[language],
        )
        for language in (ENGLISH, CHINESE)
    )
    show.table(
        english,
        "A four-wire turnout that lies reverse is ordered to normal (simulated).",
        zh=(chinese, "四线制道岔原在反位，向定位操纵（仿真）。"),
        name="false-indication",
    )


def alarm_arithmetic() -> None:
    """Show how the share of alarms that are true depends on the false-alarm rate, in a made-up example."""
    throws, faulty, caught = 100_000, 20, 0.9
    true = round(faulty * caught)
    false = {rate: round((throws - faulty) * rate) for rate in (0.01, 0.001, 0.0001)}
    rows = [[f"{100 * rate:g}%", true, count, f"{true / (true + count):.0%}"] for rate, count in false.items()]
    show.table(
        pd.DataFrame(rows, columns=["healthy throws flagged", "true alarms", "false alarms", "alarms that are true"]),
        f"A made-up example: {throws:,} throws, of which {faulty} are faulty, and a monitor that catches {caught:.0%} of those.",
        index=False,
        zh=(
            pd.DataFrame(rows, columns=["正常动作的误报率", "真报警", "误报警", "真报警所占比例"]),
            f"假设的例子：{throws:,} 次动作中有 {faulty} 次故障，监测系统能发现其中的 {caught:.0%}。",
        ),
        name="alarm-arithmetic",
    )
