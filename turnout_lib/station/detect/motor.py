"""Find the motor's run and the indication step in many records at once, whatever idle time lies around them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

#: A record is active above this share of its peak. Once its running level is known, that share of the level is used.
ACTIVE_OF_PEAK, ACTIVE_OF_LEVEL = 0.03, 0.06
#: A record that begins and ends under this share of its running level begins and ends idle.
IDLE_OF_LEVEL = 0.15
#: The inrush comes within this time of the first activity, and the motor starts at this share of it.
INRUSH_WITHIN_S, START_OF_INRUSH = 1.2, 0.6
#: A step lasts at least this long.
SHORTEST_STEP_S = 0.28
#: A step begins with a fall of at least the first share of the running level, and lies under the second share of it.
#: Phase currents fall far, and power may hardly fall at all. A lone current is mostly a DC motor's, whose load may halve
#: with no step.
CURRENT_STEP = (0.15, 0.72)
STEP_IN = {"power": (0.08, 0.93), "current": (0.15, 0.45)}
#: A tail that is hardly under the level is a step only up to this length.
LONGEST_FAINT_STEP_S = 1.3
#: Up to so many last samples are no part of the run, if they are under this share of the one before them.
DYING_SAMPLES, DYING = 3, 0.72
#: A tail under this share of the running level is a step however long it is.
SURELY_STEP = 0.35
#: A step may begin this many times as high as it ends.
NEAR_TAIL = 1.35
#: A fall isn't the motor's stop if the signal later recovers this share of it.
RECOVERS = 0.75
#: A fall that comes sooner than this is the end of the inrush.
SHORTEST_RUN_S = 0.4
#: A further inrush reaches this share of the first, and is this many times what comes just before it and soon after.
NEXT_INRUSH, INRUSH_STANDS_OUT = 0.4, (2.0, 1.3)


class Records:
    """One signal of many records, of shape (records, samples), padded with zeros."""

    def __init__(self, samples: np.ndarray) -> None:
        self.samples = np.ascontiguousarray(samples)
        self.position = np.arange(samples.shape[1], dtype=np.int32)

    def at(self, positions: np.ndarray) -> np.ndarray:
        """Each record's samples at its own ``positions``, of shape (records, any)."""
        inside = np.clip(positions, 0, self.samples.shape[1] - 1).astype(np.intp)
        return self.samples.take(inside + self.samples.shape[1] * np.arange(len(inside))[:, None])

    def typical(self, left: np.ndarray, right: np.ndarray, points: int = 15) -> np.ndarray:
        """The median of an odd number of evenly spaced samples from ``left`` up to ``right``."""
        shares = (np.arange(points) + 0.5) / points
        return np.sort(self.at(left[:, None] + shares * (right - left)[:, None]), axis=1)[:, points // 2]

    @cached_property
    def _area(self) -> "Records":
        return Records(np.cumsum(self.samples, axis=1))

    def means(self, edges: np.ndarray) -> np.ndarray:
        """The mean between each record's successive ``edges``, which may fall between samples."""
        edges = np.clip(edges, 0, self.samples.shape[1] - 1e-3)
        whole = np.floor(edges)
        area_to_edge = self._area.at(whole) - (whole + 1 - edges) * self.at(whole)
        return np.diff(area_to_edge, axis=1) / np.maximum(np.diff(edges, axis=1), 1e-3)

    def shifted(self, by: int) -> np.ndarray:
        """The samples that lie ``by`` later, or earlier if it is negative. The ends are repeated."""
        moved = np.empty_like(self.samples)
        if by > 0:
            moved[:, :-by] = self.samples[:, by:]
            moved[:, -by:] = self.samples[:, -1:]
        else:
            moved[:, -by:] = self.samples[:, :by]
            moved[:, :-by] = self.samples[:, :1]
        return moved

    def moving_mean(self, width: int) -> "Records":
        """The mean of each sample and of those that follow it, ``width`` in all."""
        return Records(sum((self.shifted(by) for by in range(1, width)), self.samples) / width)

    def between(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """A mask of the samples from ``left`` up to ``right``."""
        return (self.position >= left.astype(np.int32)[:, None]) & (self.position < right.astype(np.int32)[:, None])


def first_true(mask: np.ndarray) -> np.ndarray:
    """The first marked column of each row; 0 if there is none."""
    return mask.argmax(axis=1)


def last_true(mask: np.ndarray) -> np.ndarray:
    """The last marked column of each row; 0 if there is none."""
    return np.where(mask.any(axis=1), mask.shape[1] - 1 - mask[:, ::-1].argmax(axis=1), 0)


@dataclass(frozen=True)
class Landmarks:
    """Sample numbers: the ``first`` activity, the motor's ``start`` and ``stop``, and the step's ``end``."""

    first: np.ndarray
    start: np.ndarray
    stop: np.ndarray
    end: np.ndarray

    def through(self, share: float) -> np.ndarray:
        """The position that lies this share of the way through the motor's run."""
        return self.start + share * (self.stop - self.start)


def find_landmarks(drive: np.ndarray, lengths: np.ndarray, interval_s: float, kind: str) -> Landmarks:
    """The landmarks of ``drive``, of shape (channels, records, samples). Without a step, ``stop`` is ``end``."""
    mean = Records(drive.mean(axis=0))
    highest = Records(drive.max(axis=0))
    # A first look gives the running level, as the median of a stretch between the inrush and the step.
    active = highest.samples > ACTIVE_OF_PEAK * highest.samples.max(axis=1, keepdims=True)
    first = first_true(active)
    span = last_true(active) + 1 - first
    level = mean.typical(first + 0.15 * span, first + 0.55 * span)
    level = np.where(level > 0, level, highest.samples.max(axis=1) / 4)

    # With it, activity can be told from a sensor's offset at rest.
    idle = np.minimum(highest.samples[:, 0], highest.at(lengths[:, None] - 1)[:, 0])
    idle = np.where(idle < IDLE_OF_LEVEL * level, np.maximum(idle, 0), 0)
    active = highest.samples > (idle + ACTIVE_OF_LEVEL * level)[:, None]
    lasting = active & np.roll(active, -1, axis=1)  # one sample of sensor noise is no activity
    first = first_true(lasting)
    end = last_true(lasting) + 2

    inrush = (mean.samples * mean.between(first, first + INRUSH_WITHIN_S / interval_s + 1)).max(axis=1)
    running = mean.samples >= np.minimum(level, START_OF_INRUSH * inrush)[:, None]
    start = np.minimum(first_true(running & mean.between(first, end)), end - 1)
    least_fall, step_below = STEP_IN.get(kind, CURRENT_STEP)
    fall = _fall_to_tail(mean, start, end, level, least_fall, interval_s)
    late_level = mean.typical(start + 0.55 * (end - start), start + 0.8 * (end - start))
    tail = mean.typical(fall, end, 7)
    below = np.where((end - fall) * interval_s <= LONGEST_FAINT_STEP_S, step_below, min(step_below, CURRENT_STEP[1]))
    is_step = (fall < end) & (tail < np.maximum(below * late_level, SURELY_STEP * level))

    # Without a step, the last samples may catch the current as it dies away.
    last = mean.at(end[:, None] + np.arange(-DYING_SAMPLES - 1, 0))
    stop = np.maximum(end - (last[:, 1:] < DYING * last[:, :1]).sum(axis=1), start + 1)
    return Landmarks(first, start, np.where(is_step, fall, stop), np.where(is_step, end, stop))


def find_restarts(drive: np.ndarray, marks: Landmarks, interval_s: float) -> np.ndarray:
    """A mask of the samples at which a further inrush begins: a crossover's next machine, or a motor that turns round."""
    signal = Records(drive.mean(axis=0))
    settling = max(2, round(SHORTEST_RUN_S / interval_s))
    first_inrush = signal.at(marks.start[:, None] + np.arange(3)).max(axis=1, keepdims=True)
    inrush = signal.samples > np.maximum(NEXT_INRUSH * first_inrush, INRUSH_STANDS_OUT[0] * signal.shifted(-2))
    inrush &= signal.between(marks.start + settling, marks.end - settling)
    rows = np.flatnonzero(inrush.any(axis=1))
    some = Records(signal.samples[rows])
    after = some.shifted(settling)
    found = inrush[rows] & (some.samples > INRUSH_STANDS_OUT[1] * after) & (after > 0)
    so_far = Records(found.cumsum(axis=1))
    inrush[rows] = found & (so_far.samples - so_far.shifted(-settling) == 1)  # an inrush lasts for several samples
    return inrush


def _fall_to_tail(
    signal: Records, start: np.ndarray, end: np.ndarray, level: np.ndarray, least_fall: float, interval_s: float
) -> np.ndarray:
    """The largest sharp fall that brings the signal near its final level for good, or else the ``end``."""
    smooth = signal.moving_mean(2)
    after = smooth.shifted(1)
    fall = smooth.shifted(-3) - after
    highest_later = np.maximum.accumulate(after[:, ::-1], axis=1)[:, ::-1]
    shortest = max(2, round(SHORTEST_STEP_S / interval_s))
    tail = signal.typical(end - shortest - 2, end, 7)[:, None]
    near_tail = np.maximum(NEAR_TAIL * tail, SURELY_STEP * level[:, None])
    falls = (fall > least_fall * level[:, None]) & (highest_later < np.minimum(near_tail, after + RECOVERS * fall))
    falls &= signal.between(start + SHORTEST_RUN_S / interval_s, end - shortest + 1)
    lands_on_tail = fall - np.maximum(after - tail, 0)
    # The motor stops at the steepest sample of that fall.
    near = np.where(falls, lands_on_tail, -np.inf).argmax(axis=1)[:, None] + np.arange(-2, 3)
    stop = near[:, 0] + (signal.at(near - 1) - signal.at(near)).argmax(axis=1)
    return np.where(falls.any(axis=1) & (end - stop >= shortest), np.maximum(stop, start + 1), end)
