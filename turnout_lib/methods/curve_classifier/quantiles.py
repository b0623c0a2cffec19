"""Quantiles of a curve's intervals, after QUANT (Dempster, Schmidt and Webb, 2024)."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import rfft
from scipy.ndimage import uniform_filter1d

#: The curve is read whole, then in halves, quarters and so on, to this many levels. Neighbours overlap by half.
LEVELS = 6
#: An interval gives one quantile for every so many samples, up to a limit.
SAMPLES_PER_QUANTILE = 4
MOST_QUANTILES = 32
_SLOPE_SMOOTHING = 5


def interval_quantiles(windows: np.ndarray) -> np.ndarray:
    """Quantiles of the samples, their slope, their curvature and their spectrum, of shape (curves, features).

    Every second quantile has its interval's mean taken off, so that it shows the spread whatever the level.
    """
    slope = np.diff(windows)
    smooth_slope = uniform_filter1d(slope, _SLOPE_SMOOTHING, mode="nearest")
    features = []
    for series in (windows, smooth_slope, np.diff(slope), np.abs(rfft(windows))):
        for width, starts, ranks in _intervals(series.shape[-1]):
            ordered = sliding_window_view(series, width, axis=-1)[:, :, starts]
            ordered.sort()
            quantiles = ordered[..., ranks]
            if len(ranks) > 1:
                quantiles[..., 1::2] -= ordered.mean(axis=-1, keepdims=True)
            features.append(quantiles.reshape(len(windows), series.shape[1] * len(starts) * len(ranks)))
    return np.hstack(features)


@cache
def _intervals(length: int) -> list[tuple[int, np.ndarray, np.ndarray]]:
    """For each level: the width of its intervals, where they start, and the ranks that are kept of each."""
    levels = []
    for level in range(min(LEVELS, length.bit_length())):
        width = int(np.ceil(length / 2**level))
        count = min(int(np.ceil(width / SAMPLES_PER_QUANTILE)), MOST_QUANTILES)
        ranks = _spaced(width - 1, count) if count > 1 else np.array([width // 2])
        levels.append((width, _spaced(length - width, 2 ** (level + 1) - 1), ranks))
    return levels


def _spaced(last: int, count: int) -> np.ndarray:
    return np.unique(np.linspace(0, last, count).round().astype(int))
