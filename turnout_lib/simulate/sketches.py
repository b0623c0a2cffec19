"""Faults sketched onto recorded curves: a second opinion on how faults look, which uses nothing of the catalogue's.

The catalogue adds smooth bumps to a simulated machine's own level. These multiply a real record by straight-sided shapes,
give power and current their own sizes, and end records in several ways. Each lists the stages and symptoms that a
right diagnosis of it may name.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

#: Load shows in an AC motor's current at about this share of its size in power.
IN_CURRENT = 0.25
#: Samples a second.
RATE = 25


@dataclass(frozen=True)
class Record:
    """A curve in three pieces of shape (channels, samples), and how strongly each channel shows load."""

    before: np.ndarray
    run: np.ndarray
    after: np.ndarray
    shows_load: np.ndarray

    @property
    def values(self) -> np.ndarray:
        """The whole curve."""
        return np.hstack([self.before, self.run, self.after])

    def loaded(self, shares: list[float], extra: list[float]) -> "Record":
        """With ``extra`` load at these ``shares`` of the run, joined by straight lines."""
        return self.loaded_by(np.interp(np.linspace(0, 1, self.run.shape[1]), shares, extra))

    def loaded_by(self, extra: np.ndarray) -> "Record":
        """With ``extra`` load on each sample of the run."""
        return replace(self, run=self.run * (1 + self.shows_load[:, None] * extra))

    def slowed(self, left: float, right: float, times: float) -> "Record":
        """With this part of the run taking ``times`` times as long, by repeating or dropping samples."""
        count = self.run.shape[1]
        first = max(round(left * count), 12)
        last = min(round(right * count), count - 4)
        middle = np.linspace(first, last - 1, max(round((last - first) * times), 1)).round().astype(int)
        return replace(self, run=self.run[:, [*range(first), *middle, *range(last, count)]])

    def ending(self, rng: Generator) -> "Record":
        """Without its indication step. The record ends as the motor stops, two samples later, or after the step's usual time."""
        return replace(self, after=np.zeros((len(self.run), rng.choice([0, 2, self.after.shape[1]]))))

    def blocked(self, share: float, extra: float, rng: Generator) -> "Record":
        """With the blades held, under ``extra`` load, from this ``share`` of the run until a cut-off at 13 or 30 seconds."""
        free = self.run[:, : round(share * self.run.shape[1])]
        count = rng.choice([13, 30]) * RATE - free.shape[1]
        climb = np.minimum(np.arange(1, count + 1) / rng.integers(2, 10), 1) * extra + rng.normal(0, 0.008, count)
        held = np.median(free[:, -5:], axis=1, keepdims=True) * (1 + self.shows_load[:, None] * climb)
        return replace(self, run=np.hstack([free, held])).ending(rng)


@dataclass(frozen=True)
class Sketch:
    """How to draw a fault at a severity from 0 to 1, the ``stages`` and ``symptoms`` that are right, and what it ``needs``."""

    draw: Callable[[Record, float, Generator], Record]
    stages: tuple[str, ...]
    symptoms: tuple[str, ...]
    needs: str = ""


def _hard_unlocking(record: Record, severity: float, rng: Generator) -> Record:
    end = rng.uniform(0.17, 0.3)
    record = record.loaded([0.03, rng.uniform(0.07, 0.14), end], [0, 0.15 + severity, 0])
    return record.slowed(0.08, end, 1 + severity * rng.choice([0, 1]))


def _hard_locking(record: Record, severity: float, rng: Generator) -> Record:
    height = 0.15 + 0.8 * severity
    return record.loaded(
        [rng.uniform(0.76, 0.88), rng.uniform(0.9, 0.95), 1], [0, height, height * rng.choice([0, 0.5, 1])]
    )


def _uneven(record: Record, severity: float, rng: Generator) -> Record:
    knots = np.linspace(0.22, 0.82, 2 * rng.integers(3, 7) + 1)
    heights = (np.arange(len(knots)) % 2) * (0.12 + 0.5 * severity) * rng.uniform(0.6, 1.1, len(knots))
    return record.loaded(knots.tolist(), heights.tolist())


def _drop_outs(record: Record, severity: float, rng: Generator) -> Record:
    run = record.run.copy()
    channel = rng.integers(min(len(run), 3))
    for first in rng.integers(run.shape[1] // 4, run.shape[1] * 3 // 4, rng.integers(1, 5)):
        depth = 0.25 + 0.75 * severity
        span = slice(first, first + rng.integers(1, 5))
        run[channel, span] *= 1 - depth
        run[3:, span] *= 1 - depth / 3
    return replace(record, run=run)


def _lost_phase(record: Record, severity: float, rng: Generator) -> Record:
    run = record.run[:, : rng.integers(8, 25)] * 1.7
    run[rng.integers(3)] = 0
    return replace(record, run=run).ending(rng)


def _uneven_phases(record: Record, severity: float, rng: Generator) -> Record:
    run = record.run.copy()
    run[rng.integers(3)] *= 1 + rng.choice([-1, 1]) * (0.08 + 0.25 * severity)
    return replace(record, run=run)


def _knock(record: Record, severity: float, rng: Generator) -> Record:
    extra = np.zeros(record.run.shape[1])
    first = round(rng.uniform(0.3, 0.75) * len(extra))
    extra[first : first + rng.integers(1, 4)] = 0.3 + severity
    return record.loaded_by(extra)


def _stopped(record: Record, severity: float, rng: Generator) -> Record:
    return replace(record, run=record.run[:, : round(rng.uniform(0.25, 0.7) * record.run.shape[1])]).ending(rng)


def _step_times(mild: float, gross: float) -> Callable[[Record, float, Generator], Record]:
    return lambda record, severity, rng: replace(record, after=record.after * (mild + severity * (gross - mild)))


def _blocked_between(first: float, last: float) -> Callable[[Record, float, Generator], Record]:
    return lambda record, severity, rng: record.blocked(rng.uniform(first, last), 0.3 + 0.9 * severity, rng)


_HELD = ("high", "long")
#: Each sketch, under the name that a right diagnosis gives it.
SKETCHES = {
    "hard unlocking": Sketch(_hard_unlocking, ("unlocking",), _HELD),
    "hard locking": Sketch(_hard_locking, ("locking",), ("high",)),
    "uneven resistance": Sketch(_uneven, ("throwing",), ("rough", "high")),
    "fails to unlock": Sketch(_blocked_between(0.1, 0.17), ("unlocking",), _HELD),
    "jam mid-throw": Sketch(_blocked_between(0.3, 0.75), ("throwing",), _HELD),
    "fails to lock": Sketch(_blocked_between(0.86, 0.98), ("locking",), _HELD),
    "early stop": Sketch(_stopped, ("throwing",), ("short",)),
    "poor contact": Sketch(_drop_outs, ("throwing",), ("dip",)),
    "brief obstruction": Sketch(_knock, ("throwing",), ("spike",)),
    "phase loss": Sketch(_lost_phase, ("start", "whole"), ("missing",), "phases"),
    "phase imbalance": Sketch(_uneven_phases, ("whole",), ("high", "low"), "phases"),
    "indication open": Sketch(lambda record, severity, rng: record.ending(rng), ("indication",), ("missing",), "step"),
    "shorted diode": Sketch(_step_times(1.3, 2.1), ("indication",), ("high",), "step"),
    "weak indication": Sketch(_step_times(0.8, 0.4), ("indication",), ("low",), "step"),
    "slow throw": Sketch(
        lambda record, severity, rng: record.slowed(0, 1, 1.12 + 0.7 * severity), ("whole",), ("long",)
    ),
    "high running resistance": Sketch(
        lambda record, severity, rng: record.loaded([0.02, 0.06], [0, 0.15 + 0.6 * severity]), ("whole",), ("high",)
    ),
    "open starting circuit": Sketch(
        lambda record, severity, rng: replace(
            record, before=0 * record.before, run=0 * record.run[:, :10], after=0 * record.after
        ),
        ("start",),
        ("missing",),
    ),
}
