"""The traits of whole curves, whatever their channels."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from turnout_lib.curves import traits
from turnout_lib.curves.container import Curves
from turnout_lib.curves.stages import find_landmarks
from turnout_lib.methods.storing import storable

_FAMILY = np.repeat(np.arange(len(traits.FAMILIES)), [len(names) for names in traits.FAMILIES.values()])
_BALANCE = np.isin(_FAMILY, [list(traits.FAMILIES).index(name) for name in ("level", "events")])
_TIMES = 5


def like_channels(curves: Curves) -> list[list[int]]:
    """Groups of channels that move together at one level, as a motor's three phases do; the largest group first."""
    samples = curves.flat()[0]
    size = np.abs(samples).mean(axis=1)
    apart = np.array([np.abs(samples - row).mean(axis=1) for row in samples])
    labels = connected_components(apart <= 0.2 * np.minimum.outer(size, size))[1]
    return sorted((np.flatnonzero(labels == label).tolist() for label in np.unique(labels)), key=len, reverse=True)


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
    def learn(cls, healthy: Curves) -> "TraitTable":
        """Find the channel groups, and the usual run and levels."""
        table, samples = cls(like_channels(healthy), 1.0, []), np.abs(healthy.flat()[0])
        marks = table.landmarks(healthy)
        table.usual_run = max(float(np.median(marks[:, 1] - marks[:, 0])), 1.0)
        table.usual_levels = [
            float(np.median(s[s > 0])) if (s := samples[group]).any() else 1.0 for group in table.groups
        ]
        return table

    @property
    def families(self) -> np.ndarray:
        """A number for each column; columns that share one tend to change together."""
        parts = [np.zeros(_TIMES, dtype=int)]
        for group in self.groups:
            parts += [_FAMILY + 1, np.full(_BALANCE.sum() * (len(group) > 1), len(traits.FAMILIES) + 1)]
        return np.concatenate(parts)

    def landmarks(self, curves: Curves) -> np.ndarray:
        """The start, stop and step of each curve, from the first group."""
        samples, offsets = curves.flat()
        return find_landmarks(np.abs(samples[self.groups[0]]).mean(axis=0), offsets, curves.intervals)

    def measure(self, curves: Curves) -> np.ndarray:
        """An array of shape (curves, traits)."""
        (samples, offsets), marks = curves.flat(), self.landmarks(curves)
        (start, stop, end), lengths = marks.T, np.diff(offsets)
        columns = [np.log(np.column_stack([1 + stop - start, 1 + end - stop, lengths, 4 + start, 3 + lengths - end]))]
        for group, level in zip(self.groups, self.usual_levels, strict=True):
            rows = samples[group]
            columns.append(high := traits.measure(rows.max(axis=0), offsets, marks, self.usual_run, level))
            if len(group) > 1:
                columns.append(
                    (traits.measure(rows.min(axis=0), offsets, marks, self.usual_run, level) - high)[:, _BALANCE]
                )
        return np.hstack(columns)

    def spans(self, marks: np.ndarray, length: int) -> np.ndarray:
        """The samples behind each column of one curve, of shape (traits, 2)."""
        (start, stop, end), signal = marks, traits.spans(marks, self.usual_run)
        overrun = sorted([start + self.usual_run, stop])
        parts = [np.array([overrun, (stop, length), (overrun[0], length), (0, start), (end, length)])]
        for group in self.groups:
            parts += [signal, signal[_BALANCE & (len(group) > 1)]]
        left, right = np.concatenate(parts).T
        left = np.clip(left, 0, length - 1).astype(int)
        return np.column_stack([left, np.clip(np.ceil(right), left + 1, length)]).astype(int)
