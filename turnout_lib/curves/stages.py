"""Find where the motor starts and stops, and where the indication step ends."""

import numpy as np

from turnout_lib.compiled import compiled
from turnout_lib.curves.container import PHASES, Curves

#: The shares of the motor's run that count as unlocking and as locking. They are a convention: no curve shows these edges.
UNLOCK_SHARE = 0.2
LOCK_SHARE = 0.15

# The thresholds below are this project's rules of thumb. A curve's "level" is its median while the blades move.
#: Samples below this share of the peak are the rest before and after the operation.
_REST_OF_PEAK = 0.02
#: At the end of a record, samples below this share of the level are rest too. This matters where the inrush is low.
_REST_OF_LEVEL = 0.05
#: The level is read between these percentages of the active samples: after the inrush, and before the step.
_LEVEL_FROM_PCT = 20
_LEVEL_TO_PCT = 70
#: The motor has started once the signal reaches this share of the level. The indication current before it is far lower.
_RUNNING_OF_LEVEL = 0.8
#: A curve that ends below this share of the level may have a step. Healthy steps are a third of it or less.
_HIGHEST_STEP_OF_LEVEL = 0.85
#: A step begins with a fall of at least this share of the level, within three samples.
_SMALLEST_FALL_OF_LEVEL = 0.2
#: The shortest step that counts, in seconds and in samples. Healthy steps last 0.7 to 1 s.
_SHORTEST_STEP_S = 0.2
_SHORTEST_STEP_SAMPLES = 3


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
    unlocked = start + np.ceil(UNLOCK_SHARE * run)
    locking = stop - np.floor(LOCK_SHARE * run)
    beginnings = [np.zeros_like(start), unlocked, locking, stop]
    return np.column_stack([*beginnings[:stages], curves.lengths]).astype(np.int64)


@compiled(fastmath=False)
def median(values: np.ndarray) -> float:
    """``np.median`` for compiled loops. They would otherwise compile it afresh for each set of options."""
    return np.median(values)


@compiled()
def find_landmarks(signal: np.ndarray, offsets: np.ndarray, intervals: np.ndarray) -> np.ndarray:
    """``landmarks`` of one non-negative signal, whose curves lie end to end and begin at ``offsets``."""
    marks = np.zeros((len(intervals), 3), dtype=np.int64)
    for i in range(len(intervals)):
        # Assigned one by one, since a whole row takes seconds longer to compile.
        marks[i, 0], marks[i, 1], marks[i, 2] = _landmarks_of_curve(signal[offsets[i] : offsets[i + 1]], intervals[i])
    return marks


@compiled()
def _landmarks_of_curve(curve: np.ndarray, interval_s: float) -> tuple[int, int, int]:
    active = np.flatnonzero(curve > _REST_OF_PEAK * curve.max())
    if len(active) == 0:
        return 0, 0, 0
    first = active[0]
    end = active[-1] + 1
    level_from = first + (end - first) * _LEVEL_FROM_PCT // 100
    level_to = first + max(1, (end - first) * _LEVEL_TO_PCT // 100)
    level = median(curve[level_from:level_to])

    while end - 1 > first and curve[end - 1] < _REST_OF_LEVEL * level:
        end -= 1
    start = first
    while start < end - 1 and curve[start] < _RUNNING_OF_LEVEL * level:
        start += 1

    shortest_step = max(_SHORTEST_STEP_SAMPLES, round(_SHORTEST_STEP_S / interval_s))
    tail = median(curve[max(first, end - shortest_step) : end])
    if tail < _HIGHEST_STEP_OF_LEVEL * level:
        stop = _fall_to_tail(curve, start, end, (tail + level) / 2, shortest_step)
        fall = curve[max(stop - 2, 0)] - curve[min(stop + 1, end - 1)]
        # A step is long enough to see, and begins with a fall; a load that merely eases off is not one.
        if end - stop >= shortest_step and fall >= _SMALLEST_FALL_OF_LEVEL * level:
            return start, stop, end
    return start, end, end


@compiled()
def _fall_to_tail(curve: np.ndarray, start: int, end: int, halfway: float, shortest_step: int) -> int:
    """The sharpest fall soon after the curve last drops below ``halfway``, since the load may ease before the contacts open."""
    last_above = end - 1
    while last_above > start and min(curve[last_above], curve[last_above - 1]) < halfway:
        last_above -= 1
    stop = last_above + 1
    sharpest = 0.0
    for sample in range(last_above + 1, min(last_above + 2 * shortest_step, end - shortest_step // 2)):
        fall = curve[sample - 1] - curve[sample]
        if fall > sharpest:
            stop = sample
            sharpest = fall
    return stop
