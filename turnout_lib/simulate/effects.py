"""What a fault can do to a healthy curve. The catalogue composes every fault from these effects."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from turnout_lib.curves.container import stretch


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
        self.values = np.hstack([self.values[:, :at], last, np.zeros((len(last), self.samples(0.3)))])
        self.stop = self.end = at + last.shape[1]
        self.changed += [at, self.values.shape[1]]


def texture(rng: Generator, length: int, width: float) -> np.ndarray:
    """Smooth noise of unit spread, whose features are about ``width`` samples wide."""
    from scipy.ndimage import gaussian_filter1d  # diagnosing reads the catalogue, and mustn't wait for SciPy

    return gaussian_filter1d(rng.normal(size=length), width, mode="wrap") * np.sqrt(2 * np.sqrt(np.pi) * width)


def bump(length: int, edge: float) -> np.ndarray:
    """Rises from 0 to 1 and falls again, each over the share ``edge`` of its length."""
    u = (np.arange(length) + 0.5) / max(length, 1)
    return np.sin(np.pi / 2 * np.minimum(1, np.minimum(u, 1 - u) / edge)) ** 2


def load(t: Throw, rng: Generator, start: float, end: float, by: float, edge: float = 0.2) -> None:
    """More or less effort over part of the run."""
    a, b = t.at(start), t.at(end)
    t.values[:, a:b] += by * t.level * bump(b - a, edge) * (1 + 0.08 * texture(rng, b - a, 3))
    t.changed += [a, b]


def waves(t: Throw, rng: Generator, start: float, end: float, by: float, hz: float) -> None:
    """Effort that comes and goes, as when a blade sticks and slips."""
    a, b = t.at(start), t.at(end)
    phase = np.cumsum(2 * np.pi * hz * t.interval_s * (1 + 0.3 * texture(rng, b - a, 6))) + rng.uniform(0, 2 * np.pi)
    t.values[:, a:b] += by * t.level * bump(b - a, 0.1) * (1 + np.sin(phase)) / 2
    t.changed += [a, b]


def slow(t: Throw, rng: Generator, start: float, end: float, seconds: float) -> None:
    """Part of the run takes longer."""
    a, extra = t.at(start), t.samples(seconds)
    b = max(t.at(end), a + 1)
    t.values = np.hstack([t.values[:, :a], stretch(t.values[:, a:b], b - a + extra), t.values[:, b:]])
    t.changed = [i + extra if i >= b else i for i in t.changed] + [a, b + extra]
    t.stop, t.end = t.stop + extra, t.end + extra


def stall(
    t: Throw,
    rng: Generator,
    start: float,
    times: float = 1,
    value: float | None = None,
    seconds: float = 0,
    until: float = 0,
) -> None:
    """The motor is held at one level, for ``seconds`` or ``until`` a cut-off, and no step follows."""
    a = t.at(start)
    length = max(t.samples(seconds), t.samples(until) - a)
    target = times * t.level if value is None else np.full_like(t.level, value)
    before = t.values[:, a - 1 : a] if a > t.start else target
    settle = np.exp(-(np.arange(length) + 1) * t.interval_s / rng.uniform(0.04, 0.16))
    t.finish(a, target * (1 + 0.008 * texture(rng, length, 4)) + (before - target) * settle)


def cut(t: Throw, rng: Generator, after: float) -> None:
    """The supply is lost ``after`` so many seconds."""
    t.finish(min(t.start + t.samples(after), t.stop - 1), np.zeros((len(t.values), 0)))


def lose_phase(t: Throw, rng: Generator) -> None:
    """One phase carries nothing."""
    t.values[rng.integers(len(t.values))] = 0
    t.changed += [t.start, t.stop]


def step(t: Throw, rng: Generator, times: float) -> None:
    """The indication step is higher, lower or gone."""
    t.values[:, t.stop : t.end] *= times
    t.changed += [t.stop, t.end]


def dips(t: Throw, rng: Generator, count: float, depth: float, seconds: float) -> None:
    """One channel drops out several times, each for up to ``seconds``."""
    row = rng.integers(len(t.values))
    for share in rng.uniform(0.1, 0.93, round(count)):
        a = t.at(share)
        b = min(a + int(rng.integers(1, t.samples(seconds) + 1)), t.stop)
        t.values[row, a:b] *= 1 - depth * rng.uniform(0.8, 1)
        t.changed += [a, b]


def ripple(t: Throw, rng: Generator, by: float) -> None:
    """Fast fluctuation of about ``by``, peak to peak, throughout the run."""
    a, b = t.at(0.05), t.stop
    t.values[:, a:b] += by * t.level * rng.uniform(-0.5, 0.5, b - a)
    t.changed += [a, b]


EFFECTS: dict[str, Callable[..., None]] = {
    effect.__name__: effect for effect in (load, waves, slow, stall, cut, lose_phase, step, dips, ripple)
}
