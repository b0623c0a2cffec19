"""Statistics of the stages of a curve."""

import numpy as np
import pandas as pd
from numba import njit

from turnout_lib.curves.container import Curves
from turnout_lib.curves.stages import drive_rows, landmarks, stage_edges

STATISTICS = (
    "standard deviation", "kurtosis", "peak-to-peak", "skewness", "RMS", "crest factor", "mean", "variance",
    "impulse factor", "shape factor",
)  # fmt: skip
STAGES = ("unlocking", "throwing", "locking", "indication")


def stage_statistics(curves: Curves, stages: int, statistics: int) -> np.ndarray:
    """The first ``statistics`` of ``STATISTICS``, of shape (operations, channels, stages, statistics).

    Moments are the population's, and kurtosis is 3 for a Gaussian. What is undefined on an empty or flat stage is 0.
    """
    samples, offsets = curves.flat()
    return segment_statistics(samples, stage_edges(curves, stages) + offsets[:-1, None])[..., :statistics]


@njit(cache=True, fastmath=True)
def segment_statistics(samples: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """All ``STATISTICS`` of (channels, total) samples between each row's successive ``edges``."""
    out = np.zeros((len(edges), len(samples), edges.shape[1] - 1, 10))
    for i, channel, stage in np.ndindex(*out.shape[:3]):
        x = samples[channel, edges[i, stage] : edges[i, stage + 1]]
        if len(x) == 0:
            continue
        mean, low, high = x.mean(), x[0], x[0]
        m2 = m3 = m4 = size = 0.0
        for value in x:
            d = value - mean
            m2, m3, m4, size = m2 + d * d, m3 + d * d * d, m4 + d * d * d * d, size + abs(value)
            low, high = min(low, value), max(high, value)
        m2, m3, m4, size = m2 / len(x), m3 / len(x), m4 / len(x), size / len(x)
        rms, peak, row = np.sqrt(m2 + mean * mean), max(high, -low), out[i, channel, stage]
        row[2], row[4], row[6] = high - low, rms, mean
        if high > low and m2 * m2 > 0:
            row[0], row[1], row[3], row[7] = np.sqrt(m2), m4 / (m2 * m2), m3 / m2**1.5, m2
        if rms > 0:
            row[5], row[8], row[9] = peak / rms, peak / size, rms / size
    return out


def vital_signs(curves: Curves) -> pd.DataFrame:
    """What a maintainer reads off a curve, a row per operation, measured on the currents where there are any."""
    rows, drive = [], drive_rows(curves.channels)
    marks, edges = landmarks(curves), stage_edges(curves, 4)
    for curve, (start, stop, end), edge, dt in zip(curves, marks, edges, curves.intervals, strict=True):
        curve = curve[drive]
        throw = curve[:, edge[1] : edge[2]]
        row = {"record_s": curve.shape[1] * dt, "delay_s": start * dt, "run_s": (stop - start) * dt}
        if throw.shape[1] > 1 and (level := throw.mean()) > 0:
            row |= {
                "peak": curve.max(),
                "level": level,
                "ripple_pct": 100 * np.diff(throw).std() / np.sqrt(2) / level,
                "sway_pct": 100 * throw.mean(axis=0).std() / level,
                "imbalance_pct": 100 * np.ptp(throw.mean(axis=1)) / level if len(drive) > 1 else np.nan,
            }
        if end > stop:
            row |= {"step": np.median(curve[:, stop:end], axis=1).max(), "step_s": (end - stop) * dt}
        rows.append(row)
    names = "record_s delay_s run_s peak level ripple_pct sway_pct imbalance_pct step step_s"
    return pd.DataFrame(rows, columns=names.split())
