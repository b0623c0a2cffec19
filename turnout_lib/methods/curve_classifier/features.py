"""Curves as the three experts read them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.random import Generator

from turnout_lib.curves.container import Curves, stretch
from turnout_lib.curves.window import window
from turnout_lib.methods.curve_classifier.convolutions import TAPS, Convolutions
from turnout_lib.methods.curve_classifier.quantiles import interval_quantiles
from turnout_lib.methods.curve_classifier.trait_table import TraitTable
from turnout_lib.methods.storing import storable

#: The window holds a curve up to this much longer than the median one. The tail of a longer one is squeezed.
WINDOW_SLACK = 1.25
#: The most samples of a window, over all channels. Longer curves are averaged down.
MOST_SAMPLES = 6000
#: The same for a template.
MOST_TEMPLATE_SAMPLES = 400
#: Samples are capped at so many times their channel's usual size, which keeps their squares within single precision.
_LARGEST = 1e6
#: A template needs so many samples to have a second difference.
_SHORTEST_TEMPLATE = 3


@storable("curve window 2")
@dataclass
class ScaledWindow:
    """Puts curves into a window of one ``length``, with time shrunk by ``shrink`` and each channel over its ``level``."""

    length: int
    shrink: float
    levels: np.ndarray

    @classmethod
    def learn(cls, curves: Curves) -> Self:
        """Choose a window that holds most of these curves."""
        span = min(curves.lengths.max(), WINDOW_SLACK * np.median(curves.lengths))
        shrink = float(np.ceil(span * len(curves.channels) / MOST_SAMPLES))
        levels = np.abs(curves.flat()[0]).mean(axis=1, keepdims=True)
        return cls(max(round(span / shrink), TAPS), shrink, np.where(levels > 0, levels, 1))

    def __call__(self, curves: Curves) -> np.ndarray:
        """An array of shape (curves, channels, length)."""
        scaled = window(curves.values, self.length, self.shrink) / self.levels
        return scaled.clip(-_LARGEST, _LARGEST).astype(np.float32)


@storable("curve features 2")
@dataclass
class FeatureExtractor:
    """All that is learnt before the experts. It sees no label but which curves are healthy."""

    trait_table: TraitTable
    window: ScaledWindow
    of_samples: Convolutions
    of_slopes: Convolutions

    @classmethod
    def learn(cls, curves: Curves, healthy: Curves, rng: Generator) -> Self:
        """Learn the traits' units from the ``healthy`` curves, and the window and kernels from all."""
        scaled = ScaledWindow.learn(curves)
        windows = scaled(curves)
        kernels = (Convolutions.learn(series, rng) for series in (windows, np.diff(windows)))
        return cls(TraitTable.learn(healthy), scaled, *kernels)

    def convolutions(self, windows: np.ndarray) -> np.ndarray:
        """The kernels' features of these windows and of their slopes."""
        return np.hstack([self.of_samples.measure(windows), self.of_slopes.measure(np.diff(windows))])


@dataclass
class Features:
    """What the models read of some curves. ``windows`` has the shape (curves, channels, samples).

    The costly features are measured when first read, so a model without a vote costs nothing. ``functools.cached_property``
    won't do for that: before Python 3.12, it lets only one thread measure at a time.
    """

    extractor: FeatureExtractor
    windows: np.ndarray
    landmarks: np.ndarray
    traits: np.ndarray
    _measured: dict[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def of(cls, curves: Curves, extractor: FeatureExtractor) -> Self:
        """The features of ``curves``."""
        landmarks = extractor.trait_table.landmarks(curves)
        return cls(extractor, extractor.window(curves), landmarks, extractor.trait_table.measure(curves, landmarks))

    @property
    def coarse(self) -> np.ndarray:
        """The windows at the resolution of the templates and the discriminant."""
        return self._once("coarse", _coarse)

    @property
    def quantiles(self) -> np.ndarray:
        return self._once("quantiles", interval_quantiles)

    @property
    def convolutions(self) -> np.ndarray:
        return self._once("convolutions", self.extractor.convolutions)

    def _once(self, name: str, measure: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        if name not in self._measured:
            self._measured[name] = measure(self.windows)
        return self._measured[name]

    def __getitem__(self, rows: np.ndarray) -> "Features":
        """Some of the curves. Everything is measured first, once for all the subsets that cross-validation takes."""
        measured = {name: getattr(self, name)[rows] for name in ("coarse", "quantiles", "convolutions")}
        return Features(self.extractor, self.windows[rows], self.landmarks[rows], self.traits[rows], measured)


def _coarse(windows: np.ndarray) -> np.ndarray:
    count, channels, length = windows.shape
    shrink = np.ceil(channels * length / MOST_TEMPLATE_SAMPLES)
    rows = windows.reshape(-1, length).astype(float)
    return stretch(rows, max(int(length / shrink), _SHORTEST_TEMPLATE)).reshape(count, channels, -1)
