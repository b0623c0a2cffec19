"""What a fault can do to a healthy curve. The catalogue composes every fault from these effects."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from turnout_lib.curves.container import stretch

#: How long the monitor goes on recording after a run that a fault ended.
_REST_S = 0.3


@dataclass
class Throw:
    """A (channels, samples) curve, the samples where its motor starts and stops and its step ends, and what was changed."""

    values: np.ndarray
    start: int
    stop: int
    end: int
    interval_s: float
    changed: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.level = np.median(self.values[:, self.start : self.stop], axis=1, keepdims=True)

    def at(self, share: float) -> int:
        """The sample that lies this share of the way through the motor's run."""
        return self.start + round(share * (self.stop - self.start))

    def samples(self, seconds: float) -> int:
        """A duration in samples, at least one."""
        return max(1, round(seconds / self.interval_s))

    def finish(self, at: int, last: np.ndarray) -> None:
        """Replace the rest of the run and the step with ``last``, followed by a short rest."""
        self.values = np.hstack([self.values[:, :at], last, np.zeros((len(last), self.samples(_REST_S)))])
        self.stop = self.end = at + last.shape[1]
        self.changed += [at, self.values.shape[1]]


def texture(rng: Generator, length: int, width: float) -> np.ndarray:
    """Smooth noise of unit spread, whose features are about ``width`` samples wide."""
    from scipy.ndimage import gaussian_filter1d  # diagnosing reads the catalogue, and mustn't wait for SciPy

    return gaussian_filter1d(rng.normal(size=length), width, mode="wrap") * np.sqrt(2 * np.sqrt(np.pi) * width)


def bump(length: int, edge: float) -> np.ndarray:
    """Rises from 0 to 1 and falls again, each over the share ``edge`` of its length."""
    progress = (np.arange(length) + 0.5) / max(length, 1)
    return np.sin(np.pi / 2 * np.minimum(1, np.minimum(progress, 1 - progress) / edge)) ** 2


def load(throw: Throw, rng: Generator, start: float, end: float, by: float, edge: float = 0.2) -> None:
    """More or less effort over part of the run. Here and below, ``start`` and ``end`` are shares of the run."""
    first = throw.at(start)
    last = throw.at(end)
    unevenness = 1 + 0.08 * texture(rng, last - first, width=3)
    throw.values[:, first:last] += by * throw.level * bump(last - first, edge) * unevenness
    throw.changed += [first, last]


def waves(throw: Throw, rng: Generator, start: float, end: float, by: float, hz: float) -> None:
    """Effort that comes and goes, as when a blade sticks and slips."""
    first = throw.at(start)
    last = throw.at(end)
    radians_a_sample = 2 * np.pi * hz * throw.interval_s * (1 + 0.3 * texture(rng, last - first, width=6))
    phase = np.cumsum(radians_a_sample) + rng.uniform(0, 2 * np.pi)
    throw.values[:, first:last] += by * throw.level * bump(last - first, edge=0.1) * (1 + np.sin(phase)) / 2
    throw.changed += [first, last]


def slow(throw: Throw, rng: Generator, start: float, end: float, seconds: float) -> None:
    """Part of the run takes longer."""
    first = throw.at(start)
    last = max(throw.at(end), first + 1)
    extra = throw.samples(seconds)
    slowed = stretch(throw.values[:, first:last], last - first + extra)
    throw.values = np.hstack([throw.values[:, :first], slowed, throw.values[:, last:]])
    throw.changed = [sample + extra if sample >= last else sample for sample in throw.changed]
    throw.changed += [first, last + extra]
    throw.stop += extra
    throw.end += extra


def stall(
    throw: Throw,
    rng: Generator,
    start: float,
    times: float = 1,
    value: float | None = None,
    seconds: float = 0,
    until: float = 0,
) -> None:
    """The motor is held at one level, for ``seconds`` or ``until`` a cut-off, and no step follows."""
    first = throw.at(start)
    length = max(throw.samples(seconds), throw.samples(until) - first)
    target = times * throw.level if value is None else np.full_like(throw.level, value)
    before = throw.values[:, first - 1 : first] if first > throw.start else target
    settling_s = rng.uniform(0.04, 0.16)
    unsettled = np.exp(-(np.arange(length) + 1) * throw.interval_s / settling_s)
    held = target * (1 + 0.008 * texture(rng, length, width=4))
    throw.finish(first, held + (before - target) * unsettled)


def cut(throw: Throw, rng: Generator, after: float) -> None:
    """The supply is lost ``after`` so many seconds."""
    lost_at = min(throw.start + throw.samples(after), throw.stop - 1)
    throw.finish(lost_at, np.zeros((len(throw.values), 0)))


def lose_phase(throw: Throw, rng: Generator) -> None:
    """One phase carries nothing."""
    throw.values[rng.integers(len(throw.values))] = 0
    throw.changed += [throw.start, throw.stop]


def step(throw: Throw, rng: Generator, times: float) -> None:
    """The indication step is higher, lower or gone."""
    throw.values[:, throw.stop : throw.end] *= times
    throw.changed += [throw.stop, throw.end]


def dips(throw: Throw, rng: Generator, count: float, depth: float, seconds: float) -> None:
    """One channel drops out several times, each for up to ``seconds``."""
    channel = rng.integers(len(throw.values))
    for share in rng.uniform(0.1, 0.93, round(count)):
        first = throw.at(share)
        length = int(rng.integers(1, throw.samples(seconds) + 1))
        last = min(first + length, throw.stop)
        throw.values[channel, first:last] *= 1 - depth * rng.uniform(0.8, 1)
        throw.changed += [first, last]


def ripple(throw: Throw, rng: Generator, by: float) -> None:
    """Fast fluctuation of about ``by``, peak to peak, throughout the run."""
    first = throw.at(0.05)  # after the inrush
    throw.values[:, first : throw.stop] += by * throw.level * rng.uniform(-0.5, 0.5, throw.stop - first)
    throw.changed += [first, throw.stop]


EFFECTS: dict[str, Callable[..., None]] = {
    effect.__name__: effect for effect in (load, waves, slow, stall, cut, lose_phase, step, dips, ripple)
}
