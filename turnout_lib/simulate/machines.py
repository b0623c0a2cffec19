"""Healthy point machines. Variation is greatest between machines, less between directions, and least between throws."""

import numpy as np
from numpy.random import Generator

from turnout_lib.curves.container import INTERVAL_S, PHASES
from turnout_lib.errors import InputError
from turnout_lib.machines.catalogue import plain, profiles
from turnout_lib.machines.effects import Throw, bump, texture
from turnout_lib.machines.profile import Simulated

DIRECTIONS = ("N-R", "R-N")
#: A machine's load profile is kept at this many points, and stretched to each throw's run.
_PROFILE_POINTS = 100
#: The recorded inrush is never lower than this multiple of the level.
_LOWEST_PEAK = 1.4
#: On a machine whose ``Simulated.load`` is this, a wear of 0.1 raises the level by 10%. Other machines rise in proportion.
REFERENCE_LOAD = 0.1
#: The share that a throw's time grows by, for each unit of wear.
_WEAR_SLOWING = 0.12
#: The friction that the deepest cold adds, as a share of the level.
_COLD_FRICTION = 0.06
#: The types that can be simulated.
TYPES = {name: profile.simulated for name, profile in profiles().items() if profile.simulated}


def type_name(kind: str) -> str:
    """A type's name as the catalogue spells it."""
    names = {plain(name): name for name in TYPES}
    if plain(kind) not in names:
        raise InputError(f"No machine type {kind!r}. Choose from {', '.join(TYPES)}.")
    return names[plain(kind)]


def machine_type(kind: str) -> Simulated:
    """The ranges of the type of this name, in any letter case."""
    return TYPES[type_name(kind)]


def _spread_out(ranges: Simulated, spread: float) -> Simulated:
    """``ranges`` with the differences between machines multiplied by ``spread``."""
    scaled = {}
    for name in ("level", "run_s", "peak", "step", "step_s"):
        low, high = getattr(ranges, name)
        widening = (spread - 1) * (high - low) / 2
        scaled[name] = (low - widening, high + widening)
    return ranges.model_copy(update=scaled)


class Machine:
    """One simulated machine with its own levels, timing, load profile and sensor.

    On a crossover it is the first machine, and ``later`` holds those that run after it.
    """

    def __init__(self, kind: str, rng: Generator, spread: float = 1, alone: bool = False) -> None:
        self.type = ranges = _spread_out(machine_type(kind), spread)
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
        self.later = [] if alone else [Machine(kind, rng, spread, alone=True) for _ in range(ranges.in_turn - 1)]

    def throw(self, direction: int, rng: Generator, friction: float = 0, slowness: float = 0) -> Throw:
        """A healthy throw before the sensor. ``friction`` and ``slowness`` are shares added to its level and time.

        On a crossover, the landmarks are those of one machine drawn at random, so a fault strikes that one.
        """
        throws = [machine._own_throw(direction, rng, friction, slowness) for machine in (self, *self.later)]
        if not self.later:
            return throws[0]
        parts = [throw.values[:, : throw.end] for throw in throws[:-1]] + [throws[-1].values]
        number = rng.integers(len(throws))
        before = sum(part.shape[1] for part in parts[:number])
        struck = throws[number]
        return Throw(np.hstack(parts), before + struck.start, before + struck.stop, before + struck.end, INTERVAL_S)

    def aged(
        self, direction: int, rng: Generator, wear: float, cold: float, slowed_by_cold: float, rain: float = 0
    ) -> Throw:
        """A throw with the friction of ``wear`` and ``rain``, at this ``weather.coldness``.

        The deepest cold lengthens this machine's throws by the share ``slowed_by_cold``.
        """
        friction = (wear + _COLD_FRICTION * cold + rain) * self.type.load / REFERENCE_LOAD
        return self.throw(direction, rng, friction, slowed_by_cold * cold + _WEAR_SLOWING * wear)

    def _own_throw(self, direction: int, rng: Generator, friction: float, slowness: float) -> Throw:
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
    """How one direction's load varies along the run, in units of ``Simulated.load``."""
    progress = np.linspace(0, 1, _PROFILE_POINTS)

    def hump(height: float, centre: float, width: float) -> np.ndarray:
        return height * np.exp(-(((progress - centre) / width) ** 2))

    unevenness = 0.35 * texture(rng, _PROFILE_POINTS, width=5)
    tilt = rng.normal(0, 1.2) * (progress - 0.5)
    unlocking = hump(height=rng.gamma(2, 0.5), centre=rng.uniform(0.1, 0.16), width=0.06)
    locking = hump(height=rng.gamma(2, 0.6), centre=rng.uniform(0.9, 0.97), width=0.05)
    return unevenness + tilt + unlocking + locking
