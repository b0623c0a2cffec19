"""Healthy point machines. Machines differ more than the two directions of one, and those more than its throws."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from turnout_lib.curves.container import INTERVAL_S, PHASES
from turnout_lib.errors import InputError
from turnout_lib.simulate.effects import Throw, bump, texture

DIRECTIONS = ("N-R", "R-N")
Range = tuple[float, float]


@dataclass(frozen=True)
class MachineType:
    """The ranges that a fleet's machines are drawn from, in amperes or watts and in seconds."""

    channels: tuple[str, ...]
    level: Range
    run_s: Range
    peak: Range
    decay_s: Range
    step: Range
    step_s: Range
    rest_s: float
    #: How strongly mechanical load shows, as a share of the level: weakly in AC current, clearly in power and DC.
    load: float
    #: Sensor noise, as a share of the level.
    noise: Range
    resolution: float


TYPES = {
    "ZYJ7": MachineType(
        PHASES,
        (1.9, 2.3),
        (4.55, 5.3),
        (3.0, 5.6),
        (0.01, 0.04),
        (0.56, 0.62),
        (0.68, 0.86),
        0.12,
        0.024,
        (0.001, 0.004),
        0.01,
    ),
    "S700K": MachineType(
        ("power",),
        (520, 780),
        (5.0, 5.5),
        (2000, 3500),
        (0.03, 0.07),
        (170, 230),
        (0.85, 1.05),
        0.12,
        0.09,
        (0.005, 0.014),
        1.0,
    ),
    "ZD6": MachineType(
        ("current",),
        (0.75, 1.25),
        (2.6, 3.8),
        (5.0, 10.0),
        (0.05, 0.1),
        (0, 0),
        (0, 0),
        0.4,
        0.11,
        (0.008, 0.025),
        0.01,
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
        self.type = t = machine_type(kind)
        self.level = rng.uniform(*t.level) * (1 + 0.25 * t.load * rng.normal(size=2))
        self.run_s = rng.uniform(*t.run_s) * (1 + 0.008 * rng.normal(size=2))
        self.peak, self.decay_s, self.step, self.step_s, self.noise = (
            rng.uniform(*bounds) for bounds in (t.peak, t.decay_s, t.step, t.step_s, t.noise)
        )
        self.balance = 1 + rng.uniform(0.003, 0.025) * rng.normal(size=(len(t.channels), 1))
        u = np.linspace(0, 1, 100)
        self.profiles = [
            0.35 * texture(rng, 100, 5)
            + rng.normal(0, 1.2) * (u - 0.5)
            + rng.gamma(2, 0.5) * np.exp(-(((u - rng.uniform(0.1, 0.16)) / 0.06) ** 2))
            + rng.gamma(2, 0.6) * np.exp(-(((u - rng.uniform(0.9, 0.97)) / 0.05) ** 2))
            for _ in DIRECTIONS
        ]

    def throw(self, direction: int, rng: Generator, friction: float = 0, slowness: float = 0) -> Throw:
        """A healthy throw before the sensor. ``friction`` and ``slowness`` are shares added to its level and time."""
        t, dt = self.type, INTERVAL_S
        weather = rng.normal()
        level = self.level[direction] * (1 + 0.2 * t.load * weather + 0.008 * rng.normal())
        run = round(self.run_s[direction] * (1 + slowness + 0.04 * t.load * weather + 0.006 * rng.normal()) / dt)
        load = np.interp(np.linspace(0, 99, run), np.arange(100), self.profiles[direction]) + 0.12 * texture(
            rng, run, 3
        )
        running = level * (1 + t.load * load + friction * bump(run, 0.2) * (1 + 0.12 * texture(rng, run, 2)))
        # The inrush is shorter than a sample or two, so its recorded height depends on when the sample falls.
        peak = np.clip(self.peak * (1 + 0.12 * rng.normal(size=(len(t.channels), 1))), 1.4 * level, None)
        motor = running * self.balance + (peak - level) * np.exp(-np.arange(run) * dt / self.decay_s)
        indication = np.full((len(t.channels), 1), self.step * (1 + 0.01 * rng.normal())) * self.balance
        before = indication.copy()
        if t.channels == PHASES:  # the diode closes A and C after a throw to reverse, and A and B after one to normal
            indication[1 + direction], before[2 - direction] = 0, 0
        parts = [
            np.zeros((len(t.channels), rng.integers(2, 4))),
            before.repeat(rng.integers(1, 3) if self.step else 0, axis=1),
            motor,
            indication.repeat(round(self.step_s / dt + rng.uniform(-1, 1)) if self.step else 0, axis=1),
            np.zeros((len(t.channels), round(t.rest_s / dt) + rng.integers(-1, 2))),
        ]
        _, start, stop, end, _ = np.cumsum([part.shape[1] for part in parts]).tolist()
        return Throw(np.hstack(parts), start, stop, end, dt)

    def record(self, throw: Throw, rng: Generator) -> np.ndarray:
        """What the monitor stores: noisy, never negative, and rounded to its resolution."""
        noise = self.noise * self.level.mean() * rng.normal(size=throw.values.shape) * (throw.values > 0)
        steps = round(1 / self.type.resolution)
        return np.rint(np.maximum(throw.values + noise, 0) * steps) / steps
