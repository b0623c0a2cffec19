"""What can be broken in a circuit. ``faults.yml`` says only what is damaged; the model works out what follows."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict

from turnout_lib.railway.circuits import Circuit
from turnout_lib.railway.parts import Part, Words

#: Where a fault can lie.
PLACES = {
    "indoors": ("In the relay room", "室内"),
    "cable": ("In the cable", "电缆"),
    "machine": ("In the machine", "转辙机内"),
    "track": ("On the track", "道岔机械部分"),
}


class Fault(BaseModel):
    """One fault. With no field given, it is a healthy turnout."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: Words = ("nothing is broken", "无故障")
    place: Literal["", "indoors", "cable", "machine", "track"] = ""
    #: The circuit that it belongs to, if not to both.
    only: str = ""
    #: The name of a part that is open, shorted, or fitted the wrong way round.
    opens: str = ""
    shorts: str = ""
    reverses: str = ""
    #: Two cores that touch at the turnout.
    joins: tuple[str, ...] = ()
    #: Two cores at whose rack terminals the indication finds a diode, in place of the one behind the auto switch.
    stray_diode: tuple[str, ...] = ()
    #: Whether phases B and C of the supply are exchanged.
    swaps_phases: bool = False
    #: A relay that never moves.
    sticks: str = ""
    #: The share of the throw after which the blades can go no further.
    blocks_at: float = 1
    #: Whether the detection gap is shut at the far end, so that the indication row can't close there.
    shuts_gap: bool = False

    def damage(self, circuit: Circuit) -> Circuit:
        """The circuit with this fault in it. Its parts keep their order."""
        lines = tuple(map(self._damaged, circuit.lines))
        if self.joins:
            start, end = (circuit.terminal(core, outdoors=True) for core in self.joins)
            lines += (Part(start=start, end=end),)
        if self.stray_diode:
            start, end = map(circuit.terminal, self.stray_diode)
            lines = tuple(replace(part, start=start, end=end) if part.kind == "diode" else part for part in lines)
        return replace(circuit, control=tuple(map(self._damaged, circuit.control)), lines=lines)

    def _damaged(self, part: Part) -> Part:
        if not part.name:
            return part
        if part.name == self.opens:
            return replace(part, broken=True)
        if part.name == self.shorts:
            return Part(name=part.name, start=part.start, end=part.end)
        if part.name == self.reverses:
            return replace(part, start=part.end, end=part.start)
        if self.swaps_phases and part.degrees:
            return replace(part, degrees=-part.degrees)
        return part


HEALTHY = Fault()


@cache
def faults_in(circuit: str) -> dict[str, Fault]:
    """The faults of the circuit of this name, by their English names."""
    entries = yaml.safe_load(Path(__file__).with_name("faults.yml").read_text(encoding="utf-8"))
    return {fault.name[0]: fault for fault in map(Fault.model_validate, entries) if fault.only in ("", circuit)}
