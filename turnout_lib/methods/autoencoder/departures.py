"""This project's repair of the masked autoencoder: show it how a curve departs from health, not the raw current."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin

from turnout_lib.curves.container import Curves
from turnout_lib.curves.stages import landmarks
from turnout_lib.curves.window import window
from turnout_lib.methods.base import CurveEstimator, encode_labels, normal_class

#: A throw's own level is read between these times after the motor starts: past the inrush, and before most jams.
LEVEL_FROM_S, LEVEL_TO_S = 0.2, 1.4
#: A channel below this share of the usual level is dead, and has no level of its own to be divided by.
DEAD_SHARE = 0.25
#: The end of a record that is moved to the end of the window: enough for the indication step and the rest after it.
TAIL_S = 1.2
#: Added to the spread of healthy curves, as a share of the level, since they agree exactly where no current flows.
SPREAD_FLOOR = 0.01


class HealthyDepartures(TransformerMixin, CurveEstimator):
    """Remove from curves what differs between healthy machines, in three steps that can each be switched off.

    Parameters
    ----------
    own_level : bool, default=True
        Divide each channel by its own level early in the throw.
    align_end : bool, default=True
        Put the padding before the last 1.2 s and not after it, so that the indication step always lies in one place.
    standardise : bool, default=True
        Give each sample as its distance from the healthy mean, in healthy standard deviations. The inverse hyperbolic sine
        of that is taken, so that a gross fault doesn't drown a slight one.
    length : int, default=500
        Samples of the curves that come out.
    """

    def __init__(
        self, own_level: bool = True, align_end: bool = True, standardise: bool = True, length: int = 500
    ) -> None:
        self.own_level = own_level
        self.align_end = align_end
        self.standardise = standardise
        self.length = length

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the usual level, mean and spread of the healthy curves."""
        codes = encode_labels(self, self._window(X, self.length, reset=True, pad=True), y)
        healthy = self._shrunk(X)[codes == normal_class(self.classes_, codes)]
        level = np.median(_early_levels(healthy), axis=0)
        self.level_ = np.where(level > 0, level, 1)
        samples = self._lined_up(healthy)
        self.mean_ = samples.mean(axis=0)
        self.spread_ = samples.std(axis=0) + SPREAD_FLOOR
        return self

    def transform(self, X: Any) -> Curves:
        """Curves of ``length`` samples, without units. Fault positions move with the samples."""
        curves = self._shrunk(X)
        samples = self._lined_up(curves)
        if self.standardise:
            samples = np.arcsinh((samples - self.mean_) / self.spread_)
        meta = curves.meta.copy()
        if self.align_end:
            record_s = curves.lengths * curves.intervals
            padding_s = self.length * curves.intervals - record_s
            for edge in ("from_s", "to_s"):
                meta[edge] = meta[edge] + padding_s * (meta[edge] > record_s - TAIL_S)
        return replace(curves, values=list(samples), meta=meta)

    def _shrunk(self, X: Any) -> Curves:
        return self._curves(X).resample(self.interval_s_ * self.shrink_)

    def _lined_up(self, curves: Curves) -> np.ndarray:
        if self.align_end:
            tail = int(np.clip(round(TAIL_S / curves.intervals[0]), 1, self.length // 2))
            padded = [np.pad(c, ((0, 0), (0, tail + 1 - c.shape[1]))) if c.shape[1] <= tail else c for c in curves]
            heads = window([curve[:, :-tail] for curve in padded], self.length - tail)
            samples = np.concatenate([heads, [curve[:, -tail:] for curve in padded]], axis=2)
        else:
            samples = window(curves.values, self.length)
        if not self.own_level:
            return samples / self.level_
        levels = _early_levels(curves)
        return samples / np.where(levels > DEAD_SHARE * self.level_, levels, self.level_)


def _early_levels(curves: Curves) -> np.ndarray:
    """Each channel's median early in the motor's run, of shape (curves, channels, 1). Past the record's end, samples count as 0."""
    starts, _, _ = landmarks(curves).T
    first, last = (round(seconds / curves.intervals[0]) for seconds in (LEVEL_FROM_S, LEVEL_TO_S))
    early = np.zeros((len(curves), len(curves.channels), last - first + 1))
    for row, curve, start in zip(early, curves, starts, strict=True):
        part = curve[:, start + first : start + last + 1]
        row[:, : part.shape[1]] = part
    return np.median(np.abs(early), axis=2, keepdims=True)
