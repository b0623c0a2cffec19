"""The currents in a circuit whose contacts stand still, by nodal analysis.

Time is stepped through cycles of the 50 Hz supply until they repeat. Over one step (backward Euler), every part is a
conductance in series with a voltage: a supply's own, or what a coil or a capacitor remembers of the step before.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from turnout_lib.railway.parts import Part, Point

STEPS_A_CYCLE = 32
_STEP_S = 0.02 / STEPS_A_CYCLE
#: The slowest circuit here, a relay's coil, settles in a few cycles.
_MOST_CYCLES = 30
_SETTLED = 0.003
#: Every point leaks this much to earth, so that a wire which is connected to nothing still has a voltage.
_LEAK_SIEMENS = 1e-10
_METER_OHMS = 1e6


@dataclass(frozen=True, eq=False)
class Currents:
    """The amperes in each part: through one cycle, of shape (steps, parts), and their mean and r.m.s."""

    cycle: np.ndarray
    mean: np.ndarray
    rms: np.ndarray


class Network:
    """A circuit's parts, of which one at most is a diode."""

    def __init__(self, parts: tuple[Part, ...]) -> None:
        self.parts = parts
        points: dict[Point, int] = {}
        ends = [[points.setdefault(point, len(points)) for point in (part.start, part.end)] for part in parts]
        self._starts, self._ends = np.transpose(ends)
        self._incidence = np.eye(len(points))[self._starts] - np.eye(len(points))[self._ends]
        self._siemens = np.array([part.farads / _STEP_S or 1 / (part.ohms + part.henries / _STEP_S) for part in parts])
        self._diodes = [i for i, part in enumerate(parts) if part.kind == "diode"]
        self._supplies = [i for i, part in enumerate(parts) if part.kind == "supply"]
        self._stores = [i for i, part in enumerate(parts) if part.henries or part.farads]
        self._supply_volts = np.transpose([_waveform(parts[i]) for i in self._supplies])
        self._worked_by = frozenset(part.relay for part in parts if part.kind == "contact")
        self._solved: dict[frozenset[str], Currents] = {}

    def currents(self, up: frozenset[str]) -> Currents:
        """The steady currents while the relays named in ``up`` are up."""
        up &= self._worked_by
        if up not in self._solved:
            cycle = self._steady_cycle(self._siemens * [part.conducts(up) for part in self.parts])
            self._solved[up] = Currents(cycle, cycle.mean(axis=0), np.sqrt((cycle**2).mean(axis=0)))
        return self._solved[up]

    def _steady_cycle(self, siemens: np.ndarray) -> np.ndarray:
        blocking = siemens.copy()
        blocking[self._diodes] = 0
        amps, memory = zip(*(self._response(each) for each in (blocking, siemens)), strict=True)
        # The diode conducts at just those steps at which, if it did, its current would flow forwards.
        forwards = amps[True][self._diodes].sum(axis=0)
        remembered = slice(len(self._supplies), None)
        volts = np.zeros((STEPS_A_CYCLE + 1, len(self._supplies) + len(self._stores)))
        volts[:-1, : len(self._supplies)] = self._supply_volts
        conducting = [False] * STEPS_A_CYCLE
        for _ in range(_MOST_CYCLES):
            volts[0, remembered] = volts[-1, remembered]
            for step in range(STEPS_A_CYCLE):
                conducting[step] = bool(forwards.dot(volts[step]) > 0)
                volts[step + 1, remembered] = memory[conducting[step]].dot(volts[step])
            change = np.abs(volts[-1, remembered] - volts[0, remembered])
            if (change <= _SETTLED * (1 + np.abs(volts[0, remembered]))).all():
                break
        return np.where(np.c_[conducting], volts[:-1] @ amps[True].T, volts[:-1] @ amps[False].T)

    def _response(self, siemens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For one volt in each supply and store in turn: every part's current, and what each store remembers next."""
        driven = np.eye(len(self.parts))[:, self._supplies + self._stores]
        weighted = self._incidence.T * siemens
        conductance = weighted @ self._incidence + _LEAK_SIEMENS * np.eye(len(weighted))
        potentials = np.linalg.solve(conductance, -weighted @ driven)
        across = potentials[self._starts] - potentials[self._ends]
        amps = siemens[:, None] * (across + driven)
        # A coil keeps its current flowing, and a capacitor keeps its voltage.
        memory = [
            amps[i] * self.parts[i].henries / _STEP_S if self.parts[i].henries else -across[i] * (siemens[i] > 0)
            for i in self._stores
        ]
        return amps, np.reshape(memory, (len(self._stores), driven.shape[1]))


def _waveform(supply: Part) -> np.ndarray:
    if supply.degrees is None:
        return np.full(STEPS_A_CYCLE, supply.volts)
    angles = 2 * np.pi * np.arange(STEPS_A_CYCLE) / STEPS_A_CYCLE + np.radians(supply.degrees)
    return np.sqrt(2) * supply.volts * np.sin(angles)


@cache
def network(parts: tuple[Part, ...]) -> Network:
    """The one network of these parts, which keeps what it has solved."""
    return Network(parts)


def read_meter(parts: tuple[Part, ...], up: frozenset[str], red: Point, black: Point) -> tuple[float, float]:
    """What a voltmeter shows on its AC range (r.m.s., with the DC part blocked) and on its DC range."""
    meter = Part("resistor", start=red, end=black, ohms=_METER_OHMS)
    volts = Network((*parts, meter)).currents(up).cycle[:, -1] * _METER_OHMS
    return float(volts.std()), float(volts.mean())
