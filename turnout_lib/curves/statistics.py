"""Statistics of the stages of a curve."""

import numpy as np
import pandas as pd

from turnout_lib.compiled import compiled
from turnout_lib.curves import traits
from turnout_lib.curves.container import Curves
from turnout_lib.curves.stages import drive_rows, landmarks, stage_edges

STATISTICS = (
    "standard deviation", "kurtosis", "peak-to-peak", "skewness", "RMS", "crest factor", "mean", "variance",
    "impulse factor", "shape factor",
)  # fmt: skip
STAGES = ("unlocking", "throwing", "locking", "indication")
_STD, _KURTOSIS, _PEAK_TO_PEAK, _SKEWNESS, _RMS, _CREST, _MEAN, _VARIANCE, _IMPULSE, _SHAPE = range(len(STATISTICS))
VITAL_SIGNS = (
    "record_s", "delay_s", "run_s", "peak", "level", "ripple_pct", "sway_pct", "imbalance_pct", "step", "step_s",
)  # fmt: skip


def stage_statistics(curves: Curves, stages: int, statistics: int) -> np.ndarray:
    """The first ``statistics`` of ``STATISTICS``, of shape (operations, channels, stages, statistics).

    Moments are the population's, and kurtosis is 3 for a Gaussian. What is undefined on an empty or flat stage is 0.
    """
    samples, offsets = curves.flat()
    return segment_statistics(samples, stage_edges(curves, stages) + offsets[:-1, None])[..., :statistics]


@compiled(fastmath=True)
def segment_statistics(samples: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """All ``STATISTICS`` of (channels, total) samples between each row's successive ``edges``."""
    out = np.zeros((len(edges), len(samples), edges.shape[1] - 1, len(STATISTICS)))
    for i, channel, stage in np.ndindex(*out.shape[:3]):
        x = samples[channel, edges[i, stage] : edges[i, stage + 1]]
        if len(x):
            _describe(x, out[i, channel, stage])
    return out


@compiled(fastmath=True)
def _describe(x: np.ndarray, row: np.ndarray) -> None:
    """Write the ``STATISTICS`` of ``x`` into ``row``. ``m2``, ``m3`` and ``m4`` are its central moments."""
    mean = x.mean()
    low = high = x[0]
    m2 = m3 = m4 = mean_size = 0.0
    for value in x:
        d = value - mean
        m2 += d * d
        m3 += d * d * d
        m4 += d * d * d * d
        mean_size += abs(value)
        low = min(low, value)
        high = max(high, value)
    m2 /= len(x)
    m3 /= len(x)
    m4 /= len(x)
    mean_size /= len(x)
    rms = np.sqrt(m2 + mean * mean)
    peak = max(high, -low)

    row[_PEAK_TO_PEAK] = high - low
    row[_RMS] = rms
    row[_MEAN] = mean
    if high > low and m2 * m2 > 0:
        row[_STD] = np.sqrt(m2)
        row[_KURTOSIS] = m4 / (m2 * m2)
        row[_SKEWNESS] = m3 / m2**1.5
        row[_VARIANCE] = m2
    if rms > 0:
        row[_CREST] = peak / rms
        row[_IMPULSE] = peak / mean_size
        row[_SHAPE] = rms / mean_size


def vital_signs(curves: Curves) -> pd.DataFrame:
    """What a maintainer reads off a curve, a row per operation, measured on the currents where there are any."""
    drive = drive_rows(curves.channels)
    marks = landmarks(curves)
    edges = stage_edges(curves, len(STAGES))
    ripples = _ripple(curves, marks)
    intervals = curves.intervals
    rows = []
    for i, all_channels in enumerate(curves):
        curve = all_channels[drive]
        dt = intervals[i]
        start, stop, end = marks[i]
        _, unlocked, locking, *_ = edges[i]
        throw = curve[:, unlocked:locking]
        row = {"record_s": curve.shape[1] * dt, "delay_s": start * dt, "run_s": (stop - start) * dt}
        if throw.shape[1] > 1 and (level := throw.mean()) > 0:
            row |= {
                "peak": curve.max(),
                "level": level,
                "ripple_pct": 100 * ripples[i],
                "sway_pct": 100 * throw.mean(axis=0).std() / level,
                "imbalance_pct": 100 * np.ptp(throw.mean(axis=1)) / level if len(drive) > 1 else np.nan,
            }
        if end > stop:
            row |= {"step": np.median(curve[:, stop:end], axis=1).max(), "step_s": (end - stop) * dt}
        rows.append(row)
    return pd.DataFrame(rows, columns=list(VITAL_SIGNS))


def _ripple(curves: Curves, marks: np.ndarray) -> np.ndarray:
    """The ripple in the middle of each run, as a share of the level and a mean over the drive's channels."""
    samples, offsets = curves.flat()
    tables = [traits.measure(samples[row], offsets, marks, 1.0, 1.0) for row in drive_rows(curves.channels)]
    return np.mean([traits.ripple_share(table[:, traits.SECTION_RIPPLE[1:-1]]) for table in tables], axis=(0, 2))
