"""The four-wire and the five-wire control circuit, line by line as they are drawn.

They are simplified for teaching, and the values of the parts are typical, not verified. Site drawings govern real work.
"""

from dataclasses import dataclass

from turnout_lib.railway.parts import Part, Point, back, front, line, switch

#: How far across the drawing each core leaves the cable rack indoors, and reaches the cable box at the turnout.
RACK_X, BOX_X = 12, 14

#: 2DQJ latches. It counts as up when it lies reverse, and has a coil for each way.
TO_NORMAL, TO_REVERSE = "2DQJ to normal", "2DQJ to reverse"
_LIES_NORMAL = Part("contact", "2DQJ N", relay="2DQJ", front=False)
_LIES_REVERSE = Part("contact", "2DQJ R", relay="2DQJ")


@dataclass(frozen=True)
class Circuit:
    """A control circuit, with the typical figures of the machine that it drives."""

    name: str
    #: The 24 V circuits that work the starting relays.
    control: tuple[Part, ...]
    #: The supplies, the cable and the machine.
    lines: tuple[Part, ...]
    #: The parts whose current the monitor records.
    monitored: tuple[str, ...]
    throw_s: float
    #: The motor's current while the blades move, and while they are held and the clutch slips.
    running_amps: float
    slipping_amps: float

    def terminal(self, core: str, outdoors: bool = False) -> Point:
        """Where a meter reaches a core: at the rack, or in the cable box."""
        part = next(part for part in self.lines if part.name == core)
        return part.end if outdoors else part.start


def _coil(name: str, relay: str = "") -> Part:
    return Part("coil", name, ohms=1000, relay=relay or name, pick_up_amps=0.014)


def _indication_coil(relay: str) -> Part:
    """The inductance was chosen so that the rack's voltages come near those usually quoted."""
    return Part("coil", relay, ohms=1000, henries=60, relay=relay, pick_up_amps=0.014)


def _core(name: str, y: float, ohms: float) -> tuple[Point, Part, Point]:
    return (RACK_X, y), Part("core", name, ohms=ohms), (BOX_X, y)


_TRANSFORMER = Part("supply", "BB", volts=110, degrees=0)
_DIODE = Part("diode", "Z")

# fmt: off


def _starting_relays(repeater: str) -> list[Part]:
    """1DQJ picks up only if the order differs from where 2DQJ lies. Then ``repeater`` lets the order turn 2DQJ."""
    return [
        *line((11.6, 1), (11.6, -0.4), (9, -0.4), Part("supply", "24 V", volts=24), (7, -0.4), (0.4, -0.4), (0.4, 1),
              (0.4, 2.9), (0.4, 4.8)),
        *line((0.4, 1), front(repeater), (3.6, 1), _coil("2DQJ → R", TO_REVERSE), (6.2, 1), (9, 1), front("FCJ"),
              (11.6, 1), (11.6, 4.8)),
        *line((0.4, 2.9), front("SJ"), (2, 2.9), front("DGJ"), (3.6, 2.9), _coil("1DQJ 3-4", "1DQJ"), (6.2, 2.9)),
        *line((6.2, 2.9), (6.2, 2.3), _LIES_NORMAL, (9, 2.3), (9, 1)),
        *line((6.2, 2.9), (6.2, 3.6), _LIES_REVERSE, (9, 3.6), (9, 4.8)),
        *line((0.4, 4.8), front(repeater), (3.6, 4.8), _coil("2DQJ → N", TO_NORMAL), (6.2, 4.8), (9, 4.8), front("DCJ"),
              (11.6, 4.8)),
    ]


def _four_wire() -> Circuit:
    hold_coil = Part("coil", "1DQJ 1-2", ohms=0.44, relay="1DQJ", pick_up_amps=0.4)
    motor = [
        *line((0.6, 5.8), (0.6, 4.5), Part("supply", "220 V", volts=220), (0.6, 1.3), Part("fuse", "RD3"), (2.4, 1.3),
              hold_coil, (4.6, 1.3), front("1DQJ"), (6.7, 1.3), (7.8, 1.3)),
        *line((7.8, 1.3), _LIES_NORMAL, (10.4, 1.3), *_core("X1", 1.3, 10), (14.6, 1.3), (15.6, 1.3), switch("41-42"),
              (17.6, 1.3), Part("winding", "field N", ohms=5), (21, 1.3), (21, 3)),
        *line((7.8, 1.3), (7.8, 3), _LIES_REVERSE, (10.4, 3), *_core("X2", 3, 10), (15.2, 3), (15.6, 3), switch("11-12"),
              (17.6, 3), Part("winding", "field R", ohms=5), (21, 3)),
        *line((21, 3), (23, 3), Part("motor", "armature", ohms=5), (23, 5.8), (21, 5.8), Part("contact", "05-06"),
              (17.6, 5.8), (BOX_X, 5.8)),
        *line((0.6, 5.8), (1.6, 5.8), Part("fuse", "RD2"), (3.4, 5.8), _LIES_REVERSE, (5.6, 5.8), (7.8, 5.8),
              front("1DQJ"), (10.4, 5.8), *_core("X4", 5.8, 10)),
        *line((1.6, 5.8), (1.6, 4.5), Part("fuse", "RD1"), (3.4, 4.5), _LIES_NORMAL, (5.6, 4.5), (5.6, 5.8)),
    ]
    trailing = {name: Part("contact", name, relay="trailed", front=False) for name in ("01-02", "03-04")}
    indication = [
        *line((6.7, 1.3), (6.7, 6.1), back("1DQJ"), (6.7, 7.7), (6.7, 9.1), (6.7, 10.5)),
        # Each indication relay answers one direction of current only, so the two are connected opposite ways round.
        *line((6.7, 7.7), _LIES_NORMAL, (3.8, 7.7), _indication_coil("DBJ"), (0.6, 7.7)),
        *line((0.6, 9.1), _indication_coil("FBJ"), (3.8, 9.1), _LIES_REVERSE, (6.7, 9.1)),
        *line((0.6, 10.5), Part("capacitor", "C", farads=4e-6), (6.7, 10.5)),
        *line((0.6, 7.7), (0.6, 9.1), (0.6, 10.5), (0.6, 12), _TRANSFORMER, (3.8, 12), Part("resistor", "R", ohms=750),
              (6.7, 12), *_core("X3", 12, 10), (23.6, 12), (23.6, 10.3), (23.6, 7.7)),
        *line((15.2, 3), (15.2, 7.7), switch("21-22"), (17.6, 7.7), switch("33-34"), (19.8, 7.7), switch("13-14"),
              (21.6, 7.7), trailing["03-04"], (23.6, 7.7)),
        *line((14.6, 1.3), (14.6, 10.3), (15.2, 10.3), switch("31-32"), (17.6, 10.3), switch("23-24"), (19.8, 10.3),
              trailing["01-02"], (21.6, 10.3), switch("43-44"), (23.6, 10.3)),
        *line((17.6, 7.7), _DIODE, (17.6, 10.3)),
    ]
    return Circuit("four-wire", tuple(_starting_relays("1DQJ")), (*motor, *indication), monitored=("RD3",),
                   throw_s=3.2, running_amps=1.0, slipping_amps=2.6)


def _five_wire() -> Circuit:
    def phase(name: str, degrees: float, fuse: str, relay: str, y: float) -> list[Part]:
        return line((0.8, y), Part("supply", name, volts=220, degrees=degrees), (2.3, y), Part("fuse", fuse), (3.6, y),
                    Part("sensor", "DBQ"), (5, y), front(relay), (6.5, y))

    def winding(name: str, y: float) -> tuple[Point, Part, Point]:
        return (21.2, y), Part("winding", name, ohms=24), (23.6, y)

    control = [
        *_starting_relays("1DQJF"),
        *line((0.4, 4.8), (0.4, 6.2), back("TJ"), (2, 6.2), front("BHJ"), (3.6, 6.2), front("1DQJ"), (6.2, 6.2),
              _coil("1DQJ 1-2", "1DQJ"), (9, 6.2), (11.6, 6.2), (11.6, 4.8)),
        *line((0.4, 6.2), (0.4, 7.6), front("1DQJ"), (3.6, 7.6), _coil("1DQJF"), (6.2, 7.6), (11.6, 7.6), (11.6, 6.2)),
        *line((3.6, 7.6), (3.6, 8.9), (6.2, 8.9), _coil("TJ"), (9, 8.9), (11.6, 8.9), (11.6, 7.6)),
    ]
    motor = [
        *phase("A", 0, "RD1", "1DQJ", 1.3),
        *phase("B", -120, "RD2", "1DQJF", 3),
        *phase("C", 120, "RD3", "1DQJF", 5.8),
        *line((0.8, 1.3), (0.8, 3), (0.8, 5.8)),
        *line((6.5, 1.3), (6.7, 1.3), *_core("X1", 1.3, 25), *winding("W", 1.3), (23.6, 4.4), (23.6, 5.8)),
        *line((6.5, 3), (6.7, 3), (8, 3), _LIES_NORMAL, (10, 3), *_core("X2", 3, 25), (14.6, 3), (15.6, 3), switch("43-44"),
              (17.6, 3), (19, 3), (19, 5.8)),
        *line((8, 3), (8, 4.4), _LIES_REVERSE, (10, 4.4), (10.4, 4.4), *_core("X4", 4.4, 25), (15.6, 4.4),
              switch("11-12"), (17.6, 4.4), (18.2, 4.4), *winding("V", 4.4)),
        *line((6.5, 5.8), (7.4, 5.8), (8, 5.8), _LIES_REVERSE, (10, 5.8), *_core("X3", 5.8, 25), (15.2, 5.8), (15.6, 5.8),
              switch("13-14"), (17.6, 5.8), (19, 5.8), Part("contact", "K"), *winding("U", 5.8)),
        *line((8, 5.8), (8, 7.2), _LIES_NORMAL, (10, 7.2), (11, 7.2), *_core("X5", 7.2, 25), (15.6, 7.2), switch("41-42"),
              (17.6, 7.2), (18.2, 7.2), (18.2, 4.4)),
    ]
    indication = [
        *line((6.7, 1.3), (6.7, 0), back("1DQJ"), (5, 0), (0.2, 0), (0.2, 10.4), _TRANSFORMER, (1.7, 10.4),
              Part("resistor", "R1", ohms=1000), (3.3, 10.4), back("1DQJ"), (4.9, 10.4)),
        *line((4.9, 10.4), _LIES_NORMAL, (6.7, 10.4), (8, 10.4)),
        *line((10.4, 4.4), (10.4, 10.4), _indication_coil("DBJ"), (8, 10.4)),
        *line((6.7, 10.4), (6.7, 9.3), back("1DQJF"), (6.7, 7.7), (6.7, 3)),
        *line((4.9, 10.4), (4.9, 12), _LIES_REVERSE, (6.7, 12), (7.4, 12), (8, 12), _indication_coil("FBJ"), (10.4, 12),
              (11, 12), (11, 7.2)),
        *line((7.4, 12), (7.4, 9.3), back("1DQJF"), (7.4, 7.7), (7.4, 5.8)),
        *line((15.2, 5.8), (15.2, 8.7), switch("23-24"), (17, 8.7), switch("45-46"), (18.9, 8.7), switch("35-36"),
              (21.2, 8.7), (21.2, 5.8)),
        *line((14.6, 3), (14.6, 12), (15.2, 12), switch("33-34"), (17, 12), switch("15-16"), (18.9, 12), switch("25-26"),
              (21.2, 12), (21.2, 8.7)),
        *line((18.9, 12), (18.9, 11.6), Part("resistor", "R2", ohms=300), (18.9, 10.1), _DIODE, (18.9, 8.7)),
    ]
    return Circuit("five-wire", tuple(control), (*motor, *indication), monitored=("A", "B", "C"),
                   throw_s=4.8, running_amps=2.0, slipping_amps=2.4)


# fmt: on

FOUR_WIRE = _four_wire()
FIVE_WIRE = _five_wire()
CIRCUITS = {circuit.name: circuit for circuit in (FOUR_WIRE, FIVE_WIRE)}
NAMES = {"four-wire": ("four-wire (DC)", "四线制（直流）"), "five-wire": ("five-wire (AC)", "五线制（交流）")}
