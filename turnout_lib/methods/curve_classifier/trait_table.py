"""The traits of whole curves, whatever their channels."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse.csgraph import connected_components

from turnout_lib.curves import traits
from turnout_lib.curves.container import Curves
from turnout_lib.curves.stages import find_landmarks
from turnout_lib.methods.storing import storable

#: The table's first columns are the logarithms of these durations, in samples. Each has this many samples added first, so
#: that one sample more or less in a very short duration doesn't look like a large change.
DURATIONS = {"run": 1, "step": 1, "record": 0, "delay": 4, "rest": 3}
#: The columns that hold the shape of the first group of channels.
SHAPE_COLUMNS = len(DURATIONS) + traits.SHAPE
#: Two channels are alike if they differ on average by less than this share of the smaller one.
ALIKE = 0.2
#: A motor is at rest below this share of its usual level.
AT_REST = 0.5
_FAMILY = np.array([family for family, names in traits.FAMILIES.items() for _ in names])
#: The traits in which the lowest of like channels is compared with the highest.
_BALANCE = np.isin(_FAMILY, ["level", "events"])


def like_channels(curves: Curves) -> list[list[int]]:
    """Groups of channels that move together at one level, as a motor's three phases do; the largest group first."""
    samples, _ = curves.flat()
    size = np.abs(samples).mean(axis=1)
    apart = np.array([np.abs(samples - row).mean(axis=1) for row in samples])
    count, labels = connected_components(apart <= ALIKE * np.minimum.outer(size, size))
    return sorted((np.flatnonzero(labels == label).tolist() for label in range(count)), key=len, reverse=True)


@storable("trait table 1")
@dataclass
class TraitTable:
    """Measures curves against what is usual in healthy ones.

    Like channels are read as their highest and their lowest, so a fault looks the same on whichever phase it falls.
    """

    groups: list[list[int]]
    usual_run: float
    usual_levels: list[float]

    @classmethod
    def learn(cls, healthy: Curves) -> Self:
        """Find the channel groups, and the usual run and levels."""
        groups = like_channels(healthy)
        start, stop, _ = _landmarks(healthy, groups[0]).T
        sizes = np.abs(healthy.flat()[0])
        running = [sizes[group][sizes[group] > 0] for group in groups]
        levels = [float(np.median(samples)) if len(samples) else 1.0 for samples in running]
        return cls(groups, max(float(np.median(stop - start)), 1.0), levels)

    @property
    def families(self) -> np.ndarray:
        """A number for each column; columns that share one tend to change together."""
        names = ["duration"] * len(DURATIONS)
        for group in self.groups:
            names += [*_FAMILY, *["balance"] * (_BALANCE.sum() if len(group) > 1 else 0)]
        return np.unique(names, return_inverse=True)[1]

    def landmarks(self, curves: Curves) -> np.ndarray:
        """The start, stop and step of each curve, from the first group."""
        return _landmarks(curves, self.groups[0])

    def come_to_rest(self, curves: Curves) -> bool:
        """Whether most of these curves begin or end with the motor at rest, as the record of a throw does."""
        ends = np.abs([curve[:, [0, -1]][self.groups[0]] for curve in curves]).mean(axis=1)
        return bool(np.median(ends.min(axis=1)) < AT_REST * self.usual_levels[0])

    def measure(self, curves: Curves, marks: np.ndarray) -> np.ndarray:
        """The ``DURATIONS`` and then each group's traits, of shape (curves, traits), from the landmarks ``marks``."""
        samples, offsets = curves.flat()
        start, stop, end = marks.T
        lengths = np.diff(offsets)
        durations = np.column_stack([stop - start, end - stop, lengths, start, lengths - end])
        columns = [np.log(durations + np.array([*DURATIONS.values()]))]
        for group, level in zip(self.groups, self.usual_levels, strict=True):
            highest = traits.measure(samples[group].max(axis=0), offsets, marks, self.usual_run, level)
            columns.append(highest)
            if len(group) > 1:
                lowest = traits.measure(samples[group].min(axis=0), offsets, marks, self.usual_run, level)
                columns.append((lowest - highest)[:, _BALANCE])
        return np.hstack(columns)

    def evidence(self, contributions: np.ndarray, marks: np.ndarray, length: int) -> np.ndarray:
        """For each sample of one curve, the sum of the ``contributions`` of the traits that are measured on it.

        A trait that is measured on few samples says more about each, so it is divided by a root of their number.
        """
        left, right = self._spans(marks).T
        left = np.clip(left, 0, length - 1).astype(int)
        right = np.clip(np.ceil(right), left + 1, length).astype(int)
        rates = contributions / (right - left) ** 0.25
        return np.cumsum(np.bincount(left, rates, length + 1) - np.bincount(right, rates, length + 1))[:-1]

    def _spans(self, marks: np.ndarray) -> np.ndarray:
        """The samples behind each column of one curve, of shape (traits, 2)."""
        start, stop, end = marks
        sooner, later = sorted([start + self.usual_run, stop])
        of_signal = traits.spans(marks, self.usual_run)
        parts = [np.array([(sooner, later), (stop, np.inf), (sooner, np.inf), (0, start), (end, np.inf)])]
        for group in self.groups:
            parts += [of_signal, of_signal[_BALANCE & (len(group) > 1)]]
        return np.concatenate(parts)


def _landmarks(curves: Curves, channels: list[int]) -> np.ndarray:
    samples, offsets = curves.flat()
    return find_landmarks(np.abs(samples[channels]).mean(axis=0), offsets, curves.intervals)
