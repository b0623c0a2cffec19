"""The parts of a circuit. Each has its place on the drawing, and parts that share a point are connected.

So the drawing *is* the circuit: what a student sees and what is solved cannot differ.
"""

from dataclasses import dataclass, replace

#: A place on a drawing: across, and down.
Point = tuple[float, float]
#: The same words in English and in Chinese.
Words = tuple[str, str]

#: Of a wire, a closed contact or a conducting diode.
CONDUCTOR_OHMS = 0.1


@dataclass(frozen=True)
class Part:
    """One two-terminal part. Current counts as positive from ``start`` to ``end``."""

    #: What it is and how it is drawn: wire, core, contact, fuse, resistor, capacitor, diode, coil, winding, motor,
    #: sensor or supply.
    kind: str = "wire"
    name: str = ""
    start: Point = (0, 0)
    end: Point = (0, 0)
    ohms: float = CONDUCTOR_OHMS
    henries: float = 0
    farads: float = 0
    #: A supply's voltage (r.m.s., if it alternates), and its phase angle: None for direct current.
    volts: float = 0
    degrees: float | None = None
    #: The relay, or row of the auto switch, that works this contact or that this coil works.
    relay: str = ""
    #: A front contact is closed while its relay is up, and a back contact while it is down.
    front: bool = True
    #: The mean current at which a coil lifts its relay. Current the other way round doesn't.
    pick_up_amps: float = 0
    broken: bool = False

    def conducts(self, up: frozenset[str]) -> bool:
        """Whether there is a way through, while the relays named in ``up`` are up."""
        is_open = self.kind == "contact" and self.relay and (self.relay in up) != self.front
        return not (self.broken or is_open)


def line(*steps: Point | Part) -> list[Part]:
    """One line of a drawing. A part lies between the points on either side of it, and plain wire joins the others."""
    parts = []
    start = None
    part = Part()
    for step in steps:
        if isinstance(step, Part):
            part = step
            continue
        if start:
            parts.append(replace(part, start=start, end=step))
        start = step
        part = Part()
    return parts


def front(relay: str) -> Part:
    """A contact that is closed while its relay is up."""
    return Part("contact", f"{relay}↑", relay=relay)


def back(relay: str) -> Part:
    """A contact that is closed while its relay is down."""
    return Part("contact", f"{relay}↓", relay=relay, front=False)


def switch(terminals: str) -> Part:
    """A contact of the auto switch, such as ``11-12``. Its first digit is its row."""
    return Part("contact", terminals, relay=f"row {terminals[0]}")
