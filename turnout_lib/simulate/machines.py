"""Healthy point machines. Machines differ more than the two directions of one, and those more than its throws."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from turnout_lib.curves.container import INTERVAL_S, PHASES
from turnout_lib.errors import InputError
from turnout_lib.simulate.effects import Throw, bump, texture

DIRECTIONS = ("N-R", "R-N")
Range = tuple[float, float]
#: A machine's load profile is kept at so many points, and stretched to each throw's run.
_PROFILE_POINTS = 100
#: The recorded inrush is never lower than this multiple of the level.
_LOWEST_PEAK = 1.4


@dataclass(frozen=True)
class MachineType:
    """The ranges that a fleet's machines are drawn from, in amperes or watts and in seconds."""

    channels: tuple[str, ...]
    #: The current or power while the blades move.
    level: Range
    #: How long the motor runs.
    run_s: Range
    #: The height of the inrush, and the time constant of its decay.
    peak: Range
    decay_s: Range
    #: The height and length of the indication step; 0 for a type that has none.
    step: Range
    step_s: Range
    #: How long the monitor goes on recording after the operation.
    rest_s: float
    #: How strongly mechanical load shows, as a share of the level: weakly in AC current, clearly in power and DC.
    load: float
    #: Sensor noise, as a share of the level.
    noise: Range
    #: The smallest change that the monitor records.
    resolution: float


#: ZYJ7 is matched to a real station's percentiles (see ``calibration``). The other two have no such check.
TYPES = {
    "ZYJ7": MachineType(
        channels=PHASES,
        level=(1.9, 2.3),
        run_s=(4.55, 5.3),
        peak=(3.0, 5.6),
        decay_s=(0.01, 0.04),
        step=(0.56, 0.62),
        step_s=(0.68, 0.86),
        rest_s=0.12,
        load=0.024,
        noise=(0.001, 0.004),
        resolution=0.01,
    ),
    "S700K": MachineType(
        channels=("power",),
        level=(520, 780),
        run_s=(5.0, 5.5),
        peak=(2000, 3500),
        decay_s=(0.03, 0.07),
        step=(170, 230),
        step_s=(0.85, 1.05),
        rest_s=0.12,
        load=0.09,
        noise=(0.005, 0.014),
        resolution=1.0,
    ),
    "ZD6": MachineType(
        channels=("current",),
        level=(0.75, 1.25),
        run_s=(2.6, 3.8),
        peak=(5.0, 10.0),
        decay_s=(0.05, 0.1),
        step=(0, 0),
        step_s=(0, 0),
        rest_s=0.4,
        load=0.11,
        noise=(0.008, 0.025),
        resolution=0.01,
    ),
}


def machine_type(kind: str) -> MachineType:
    """The type of this name, in any letter case."""
    if kind.upper() not in TYPES:
        raise InputError(f"No machine type {kind!r}. Choose from {', '.join(TYPES)}.")
    return TYPES[kind.upper()]


class Machine:
    """One simulated machine with its own levels, timing, load profile and sensor."""

    def __init__(self, kind: str, rng: Generator) -> None:
        self.type = ranges = machine_type(kind)
        # The level and the time of a run differ a little between the two directions.
        self.level = rng.uniform(*ranges.level) * (1 + 0.25 * ranges.load * rng.normal(size=len(DIRECTIONS)))
        self.run_s = rng.uniform(*ranges.run_s) * (1 + 0.008 * rng.normal(size=len(DIRECTIONS)))
        self.peak = rng.uniform(*ranges.peak)
        self.decay_s = rng.uniform(*ranges.decay_s)
        self.step = rng.uniform(*ranges.step)
        self.step_s = rng.uniform(*ranges.step_s)
        self.noise = rng.uniform(*ranges.noise)
        imbalance = rng.uniform(0.003, 0.025)
        self.balance = 1 + imbalance * rng.normal(size=(len(ranges.channels), 1))
        self.profiles = [_load_profile(rng) for _ in DIRECTIONS]

    def throw(self, direction: int, rng: Generator, friction: float = 0, slowness: float = 0) -> Throw:
        """A healthy throw before the sensor. ``friction`` and ``slowness`` are shares added to its level and time."""
        channels = len(self.type.channels)
        motor = self._motor(direction, rng, friction, slowness)
        old_indication, new_indication = self._indications(direction, rng)
        parts = [
            np.zeros((channels, rng.integers(2, 4))),
            old_indication.repeat(rng.integers(1, 3) if self.step else 0, axis=1),
            motor,
            new_indication.repeat(round(self.step_s / INTERVAL_S + rng.uniform(-1, 1)) if self.step else 0, axis=1),
            np.zeros((channels, round(self.type.rest_s / INTERVAL_S) + rng.integers(-1, 2))),
        ]
        _, start, stop, end, _ = np.cumsum([part.shape[1] for part in parts]).tolist()
        return Throw(np.hstack(parts), start, stop, end, INTERVAL_S)

    def _motor(self, direction: int, rng: Generator, friction: float, slowness: float) -> np.ndarray:
        """The motor's run, inrush included, of shape (channels, samples)."""
        sensitivity = self.type.load
        weather = rng.normal()  # one draw moves both the level and the time
        level = self.level[direction] * (1 + 0.2 * sensitivity * weather + 0.008 * rng.normal())
        run_s = self.run_s[direction] * (1 + slowness + 0.04 * sensitivity * weather + 0.006 * rng.normal())
        samples = round(run_s / INTERVAL_S)

        places = np.linspace(0, _PROFILE_POINTS - 1, samples)
        profile = np.interp(places, np.arange(_PROFILE_POINTS), self.profiles[direction])
        load = profile + 0.12 * texture(rng, samples, width=3)
        drag = friction * bump(samples, edge=0.2) * (1 + 0.12 * texture(rng, samples, width=2))
        running = level * (1 + sensitivity * load + drag)

        # The inrush is shorter than a sample or two, so its recorded height depends on when the sample falls.
        peak = self.peak * (1 + 0.12 * rng.normal(size=(len(self.type.channels), 1)))
        peak = np.maximum(peak, _LOWEST_PEAK * level)
        inrush = (peak - level) * np.exp(-np.arange(samples) * INTERVAL_S / self.decay_s)
        return running * self.balance + inrush

    def _indications(self, direction: int, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
        """The indication circuit's draw before the throw and after it, each of shape (channels, 1)."""
        after = self.step * (1 + 0.01 * rng.normal()) * self.balance
        before = after.copy()
        if self.type.channels == PHASES:
            # The diode closes A and C after a throw to reverse, and A and B after one to normal.
            _, phase_b, phase_c = range(len(PHASES))
            to_reverse = DIRECTIONS[direction] == "N-R"
            before[phase_c if to_reverse else phase_b] = 0
            after[phase_b if to_reverse else phase_c] = 0
        return before, after

    def record(self, throw: Throw, rng: Generator) -> np.ndarray:
        """What the monitor stores: noisy, never negative, and rounded to its resolution."""
        noise = self.noise * self.level.mean() * rng.normal(size=throw.values.shape) * (throw.values > 0)
        steps = round(1 / self.type.resolution)
        return np.rint(np.maximum(throw.values + noise, 0) * steps) / steps


def _load_profile(rng: Generator) -> np.ndarray:
    """How one direction's load varies along the run, in units of ``MachineType.load``."""
    progress = np.linspace(0, 1, _PROFILE_POINTS)

    def hump(height: float, centre: float, width: float) -> np.ndarray:
        return height * np.exp(-(((progress - centre) / width) ** 2))

    unevenness = 0.35 * texture(rng, _PROFILE_POINTS, width=5)
    tilt = rng.normal(0, 1.2) * (progress - 0.5)
    unlocking = hump(height=rng.gamma(2, 0.5), centre=rng.uniform(0.1, 0.16), width=0.06)
    locking = hump(height=rng.gamma(2, 0.6), centre=rng.uniform(0.9, 0.97), width=0.05)
    return unevenness + tilt + unlocking + locking
