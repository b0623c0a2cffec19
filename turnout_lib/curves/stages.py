"""Find where the motor starts and stops, and where the indication step ends."""

import numpy as np

from turnout_lib.compiled import compiled
from turnout_lib.curves.container import PHASES, Curves

UNLOCK_SHARE, LOCK_SHARE = 0.2, 0.15


def drive_rows(channels: tuple[str, ...]) -> np.ndarray:
    """The rows whose mean shows the stages best: the phase currents, else the current, else power, else all."""
    for names in (PHASES, ("current",), ("power",)):
        if rows := [i for i, name in enumerate(channels) if name in names]:
            return np.array(rows)
    return np.arange(len(channels))


def landmarks(curves: Curves) -> np.ndarray:
    """Sample numbers of the motor's start, its stop and the step's end, of shape (operations, 3).

    Without a step the last two are equal. Where the motor never runs, all three are 0.
    """
    samples, offsets = curves.flat()
    return find_landmarks(np.abs(samples[drive_rows(curves.channels)]).mean(axis=0), offsets, curves.intervals)


def stage_edges(curves: Curves, stages: int) -> np.ndarray:
    """Edges of unlocking, throwing, locking and, with 4 stages, indication, of shape (operations, stages + 1).

    The curve shows no edge between the first three, so they are fixed shares of the motor's run. With 3 stages,
    locking lasts to the end of the record.
    """
    start, stop, _ = landmarks(curves).T
    run = stop - start
    edges = [0 * start, start + np.ceil(UNLOCK_SHARE * run), stop - np.floor(LOCK_SHARE * run), stop][:stages]
    return np.column_stack([*edges, curves.lengths]).astype(np.int64)


@compiled()
def find_landmarks(signal: np.ndarray, offsets: np.ndarray, intervals: np.ndarray) -> np.ndarray:
    """``landmarks`` of one non-negative signal, whose curves lie end to end and begin at ``offsets``."""
    out = np.zeros((len(intervals), 3), dtype=np.int64)
    for i in range(len(intervals)):
        s = signal[offsets[i] : offsets[i + 1]]
        active = np.flatnonzero(s > 0.02 * s.max())
        if len(active) == 0:
            continue
        first, end = active[0], active[-1] + 1
        level = np.median(s[first + (end - first) // 5 : first + max(1, (end - first) * 7 // 10)])
        while end - 1 > first and s[end - 1] < 0.05 * level:
            end -= 1
        start = first
        while start < end - 1 and s[start] < 0.8 * level:
            start += 1
        stop, span = end, max(3, round(0.2 / intervals[i]))
        tail = np.median(s[max(first, end - span) : end])
        if tail < 0.85 * level:
            above = end - 1
            while above > start and min(s[above], s[above - 1]) < (tail + level) / 2:
                above -= 1
            # The load may ease before the contacts open: the stop is the sharpest fall just after the crossing.
            stop, sharpest = above + 1, 0.0
            for j in range(above + 1, min(above + 2 * span, end - span // 2)):
                if s[j - 1] - s[j] > sharpest:
                    stop, sharpest = j, s[j - 1] - s[j]
            # A step is long enough to see, and begins with a fall; a load that merely eases off is not one.
            fall = s[max(stop - 2, 0)] - s[min(stop + 1, end - 1)]
            if end - stop < span or fall < 0.2 * level:
                stop = end
        out[i, 0], out[i, 1], out[i, 2] = start, stop, end
    return out
