"""Compare a throw with a reference that was sampled at another rate, as after a change of monitor.

The same throw measures differently then. A peak may fall between samples, ripple is smoothed, and an edge is smeared into
the next part of the run. As much of each difference as the rate can cause is taken off before the throw is charted.
"""

import numpy as np

from turnout_lib.curves.container import INTERVAL_S
from turnout_lib.station.detect.baselines import Baselines
from turnout_lib.station.detect.columns import COLUMN, LEVEL, PROFILE, STEP_TIME, by_kind, of_kind

#: Sampling intervals that agree within this share are the same rate.
SAME_RATE_WITHIN = 0.1
#: How far another rate alone may move each measure. These were set on simulated and real curves, resampled at 10 to 100 ms.
_BY_RATE = by_kind({"peak": 0.7, "ripple": 1.1, "waves": 1.1, "dip": 0.1, "spike": 0.1, "lead-in": 0.2})
_BY_RATE[[parts[-1] for parts in PROFILE.values()]] = 0.1  # the last part borders on the final fall


def at_reference_rate(
    values: np.ndarray, intervals: np.ndarray, series: np.ndarray, baselines: Baselines
) -> np.ndarray:
    """The throws' measures, without what a change of rate since their ``series``' baseline accounts for."""
    usual_intervals = baselines.interval_s[series]
    rows = np.flatnonzero(np.abs(intervals / usual_intervals - 1) > SAME_RATE_WITHIN)
    if not len(rows):
        return values
    references = baselines.centre[series[rows]]
    low, high = references - _BY_RATE, references + _BY_RATE
    for signal, parts in PROFILE.items():  # a part may take the value of either neighbour; the first's is the inrush
        high[:, parts[0]] = references[:, COLUMN[f"{signal} peak"]] - references[:, LEVEL[signal]]
        for own, neighbours in ((parts[1:], parts[:-1]), (parts[:-1], parts[1:])):
            low[:, own] = np.fmin(low[:, own], references[:, neighbours])
            high[:, own] = np.fmax(high[:, own], references[:, neighbours])
    coarser_s = np.maximum(intervals, usual_intervals)[rows]
    low[:, STEP_TIME] -= 2 * coarser_s  # each of the step's two edges may move by a sample
    high[:, STEP_TIME] += 2 * coarser_s
    may_miss_peak = np.ix_(coarser_s > INTERVAL_S, of_kind("peak"))
    low[may_miss_peak], high[may_miss_peak] = -np.inf, np.inf
    values = values.copy()
    values[rows] -= np.nan_to_num(np.clip(values[rows], low, high) - references)
    return values
