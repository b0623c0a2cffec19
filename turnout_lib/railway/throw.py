"""A throw, sample by sample. Relays follow the currents in their coils, and currents follow the relays' contacts.

No starting rule is written here. That a turnout won't start under a train, or finishes once started, comes out of the
wiring in ``circuits``.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from turnout_lib.curves.container import INTERVAL_S
from turnout_lib.railway.circuits import TO_NORMAL, TO_REVERSE, Circuit
from turnout_lib.railway.faults import HEALTHY, Fault
from turnout_lib.railway.network import Currents, network

#: How long each relay takes to pick up, and to drop, in seconds. All are typical values.
DELAYS_S = {
    "1DQJ": (0.04, 0.52),  # its slow release bridges the moment at which 2DQJ turns
    "1DQJF": (0.04, 0.04),
    "2DQJ": (0.16, 0.16),
    "BHJ": (0.08, 0.2),
    "TJ": (13, 0.04),
    "DBJ": (0.12, 0.04),
    "FBJ": (0.12, 0.04),
}
#: How long the interlocking holds an order.
ORDER_S = 2.0
#: A blocked four-wire machine never stops by itself, so the model does.
LONGEST_S = 15.0
#: The share of the throw within which, at either end, the indication row is still closed.
_AT_THE_END = 0.04
#: Less than this doesn't turn the motor, or satisfy the phase protector.
_WORKING_AMPS = 0.3
_INRUSH_DECAY_S = 0.07
#: Samples before time zero, in which the indication relay picks up.
_SETTLING = 5

#: When each input holds, in seconds from and to. The inputs are "order", "order back", "occupied", "locked", "trailed".
Inputs = Mapping[str, tuple[float, float]]
_ORDER = {"order": (0, ORDER_S)}
SITUATIONS: dict[str, Inputs] = {
    "throw": _ORDER,
    "occupied": _ORDER | {"occupied": (-math.inf, math.inf)},
    "locked": _ORDER | {"locked": (-math.inf, math.inf)},
    "train arrives": _ORDER | {"occupied": (1.2, math.inf)},
    "thrown back": _ORDER | {"order back": (2.2, 2.2 + ORDER_S)},
    "trailed": {"trailed": (1.0, math.inf)},
}


class Moment(NamedTuple):
    """The state of everything at one sample."""

    time_s: float
    #: The relays that are up, and the rows of the auto switch that are closed.
    up: frozenset[str]
    #: The relays whose coils carry enough current to lift them. A slow relay stays up for a while without.
    energised: frozenset[str]
    #: Where the drive is, from 0 (locked normal) to 1 (locked reverse).
    position: float
    #: "still", "turning", or "slipping" against something that holds the blades.
    motor: str
    #: The current in each channel of the monitor.
    amps: tuple[float, ...]

    @property
    def indication(self) -> str:
        """What the panel shows: "N", "R" or nothing."""
        return "N" * ("DBJ" in self.up) + "R" * ("FBJ" in self.up)


@dataclass(frozen=True)
class Throw:
    """What happened. The first of the ``moments`` is the turnout at rest, before any order."""

    circuit: Circuit
    moments: list[Moment]

    @property
    def record(self) -> np.ndarray:
        """The monitor's curve, of shape (channels, samples). It runs while 1DQJ is up."""
        samples = [moment.amps for moment in self.moments if "1DQJ" in moment.up]
        return np.reshape(samples, (len(samples), len(self.circuit.monitored))).T

    def at(self, time_s: float) -> Moment:
        """The latest moment up to this time."""
        return [moment for moment in self.moments if moment.time_s <= time_s][-1]


def throw(circuit: Circuit, fault: Fault = HEALTHY, start: str = "N", inputs: Inputs = _ORDER) -> Throw:
    """Run a turnout that lies ``start``, "N" or "R", until nothing more can happen."""
    circuit = fault.damage(circuit)
    wiring = _Wiring(circuit)
    relays = _Relays({"2DQJ"} if start == "R" else set(), fault.sticks)
    machine = _Machine(circuit, fault, start)
    last_input_s = max(time for span in inputs.values() for time in span if time < math.inf)
    moments = []
    for sample in range(-_SETTLING, round(LONGEST_S / INTERVAL_S)):
        time_s = round(sample * INTERVAL_S, 2)
        now = {name for name, (begins, ends) in inputs.items() if begins <= time_s < ends}
        up = frozenset(relays.up | _interlocking(now, start) | machine.contacts("trailed" in now))
        energised, direction, standstill_amps = wiring.effects(up)
        position = machine.position
        motor, amps = machine.step(direction, standstill_amps)
        moments.append(Moment(time_s, up, energised, position, motor, amps))
        changing = relays.step(energised)
        if time_s > last_input_s and not changing and not direction:
            break
    return Throw(circuit, moments[_SETTLING - 1 :])


def _interlocking(inputs: set[str], start: str) -> set[str]:
    """The interlocking's relays that are up. SJ and DGJ are up when all is well, so that a broken wire is safe."""
    away, home = ("FCJ", "DCJ") if start == "N" else ("DCJ", "FCJ")
    states = {away: "order" in inputs, home: "order back" in inputs}
    states |= {"SJ": "locked" not in inputs, "DGJ": not inputs & {"occupied", "trailed"}}
    return {relay for relay, is_up in states.items() if is_up}


class _Wiring:
    """What the currents do to the coils and the motor."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self.control = network(circuit.control)
        self.lines = network(circuit.lines)
        self.index = {part.name: i for i, part in enumerate(circuit.lines) if part.kind != "capacitor"}
        self.sensors = [i for i, part in enumerate(circuit.lines) if part.kind == "sensor"]
        self.effects = cache(self._effects)

    def _effects(self, up: frozenset[str]) -> tuple[frozenset[str], int, tuple[float, ...]]:
        """The relays whose coils are fed, the way that the motor is driven, and the current if it stands still."""
        energised = {
            part.relay
            for sheet in (self.control, self.lines)
            for part, amps in zip(sheet.parts, sheet.currents(up).mean.tolist(), strict=True)
            if part.kind == "coil" and amps >= part.pick_up_amps
        }
        currents = self.lines.currents(up)
        if self.sensors and (currents.rms[self.sensors] > _WORKING_AMPS).all():
            energised.add("BHJ")
        monitored = currents.rms[[self.index[name] for name in self.circuit.monitored]]
        return frozenset(energised), self._direction(currents), tuple(monitored.tolist())

    def _direction(self, currents: Currents) -> int:
        """1 towards reverse, -1 towards normal, or 0."""
        if "armature" in self.index:
            drive = currents.mean[self.index["field R"]] - currents.mean[self.index["field N"]]
        else:
            # The field turns from the winding whose current peaks first to the next. With a phase missing, the two
            # currents peak together, and it doesn't turn at all.
            w, v = (currents.cycle[:, self.index[winding]] for winding in "WV")
            quarter = len(w) // 4
            drive = np.mean(np.roll(w, quarter) * v)
        return int(np.sign(drive)) if abs(drive) > _WORKING_AMPS else 0


class _Relays:
    """Each relay moves once its coil has asked it to for long enough."""

    def __init__(self, up: set[str], stuck: str) -> None:
        self.up = up
        self.waited = {relay: 0 for relay in DELAYS_S if relay != stuck}

    def step(self, energised: frozenset[str]) -> bool:
        """Let one sample pass, and say whether any relay is on the move."""
        lies_reverse = TO_REVERSE in energised or ("2DQJ" in self.up and TO_NORMAL not in energised)
        wanted = energised | {"2DQJ"} if lies_reverse else energised
        moving = (wanted ^ self.up) & self.waited.keys()
        self.waited = {relay: samples + 1 if relay in moving else 0 for relay, samples in self.waited.items()}
        for relay in moving:
            if self.waited[relay] >= round(DELAYS_S[relay][relay in self.up] / INTERVAL_S):
                self.up ^= {relay}
                self.waited[relay] = 0
        return bool(moving)


class _Machine:
    """The drive and the auto switch. Its travel is counted in samples, so that it reaches either end exactly."""

    def __init__(self, circuit: Circuit, fault: Fault, start: str) -> None:
        self.circuit = circuit
        self.stroke = round(circuit.throw_s / INTERVAL_S)
        free = round(fault.blocks_at * self.stroke)
        self.limits = (0, free) if start == "N" else (self.stroke - free, self.stroke)
        self.travel = 0 if start == "N" else self.stroke
        self.gap_shut = {"N": "row 2", "R": "row 3"}[start] if fault.shuts_gap else ""
        self.direction = 0
        self.amps: tuple[float, ...] = ()

    @property
    def position(self) -> float:
        return self.travel / self.stroke

    def contacts(self, trailed: bool) -> set[str]:
        """The closed rows. A motor row opens only at the very end, so a throw can be reversed anywhere."""
        if trailed:
            return {"row 1", "row 4", "trailed"}
        leaving_normal = self.position < _AT_THE_END and (self.direction > 0 or self.travel == 0)
        leaving_reverse = self.position > 1 - _AT_THE_END and (self.direction < 0 or self.travel == self.stroke)
        return {"row 2" if leaving_reverse else "row 1", "row 3" if leaving_normal else "row 4"} - {self.gap_shut}

    def step(self, direction: int, standstill_amps: tuple[float, ...]) -> tuple[str, tuple[float, ...]]:
        """Let one sample pass, and say what the motor does and draws."""
        moves = self.limits[0] <= self.travel + direction <= self.limits[1]
        if direction and direction == self.direction:
            # A turning motor generates a voltage against its supply, so its current falls from the standstill value.
            level = self.circuit.running_amps if moves else self.circuit.slipping_amps
            self.amps = tuple(level + (amps - level) * math.exp(-INTERVAL_S / _INRUSH_DECAY_S) for amps in self.amps)
        else:
            self.amps = standstill_amps
        self.direction = direction
        self.travel += direction * moves
        return "still" if not direction else "turning" if moves else "slipping", self.amps
