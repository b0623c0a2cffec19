"""Traits of a curve: its durations, levels, shape and texture, measured from its own landmarks."""

from itertools import pairwise

import numpy as np
from numba import njit

#: Edges, as shares of the motor's run, of the stretches whose levels are measured.
SHARES = np.array([0.0, 0.04, 0.09, 0.15, 0.22, 0.3, 0.4, 0.5, 0.6, 0.7, 0.78, 0.85, 0.9, 0.95, 1.0])
SECTIONS = np.array([0.08, 0.25, 0.55, 0.8, 0.98])
_BINS, _PARTS, _SCALES = len(SHARES) - 1, len(SECTIONS) - 1, 4
#: Each family of traits, and how many it has for one signal.
FAMILIES = {"level": 3, "shape": _BINS, "course": _BINS, "ending": 3, "texture": _SCALES + 2 * _PARTS, "events": 4}
SIZE = sum(FAMILIES.values())


@njit(cache=True, fastmath=True)
def _mean(area: np.ndarray, left: float, right: float) -> float:
    """The mean between two fractional sample numbers, from the running sum; past the end the signal is 0."""
    last = len(area) - 1
    total = 0.0
    for edge, sign in ((float(right), 1.0), (float(left), -1.0)):
        at = min(max(edge, 0.0), last)
        whole = min(int(at), last - 1)
        total += sign * (area[whole] + (at - whole) * (area[whole + 1] - area[whole]))
    return total / max(right - left, 1e-9)


@njit(cache=True, fastmath=True)
def _roughness(area: np.ndarray, left: int, right: int, width: int) -> float:
    """The mean size of a second difference of block means: ripple at this width, blind to level and slope."""
    total, count = 0.0, 0
    for i in range(left, right - 3 * width + 1):
        total += abs(area[i + 3 * width] - 3 * area[i + 2 * width] + 3 * area[i + width] - area[i]) / width
        count += 1
    return total / count if count else 0.0


@njit(cache=True, fastmath=True)
def measure(
    signal: np.ndarray, offsets: np.ndarray, marks: np.ndarray, usual_run: float, usual_level: float
) -> np.ndarray:
    """The traits of one signal of every curve, of shape (curves, SIZE), in the order of ``FAMILIES``."""
    out, tiny = np.zeros((len(marks), SIZE)), 0.02 * usual_level
    for i in range(len(marks)):
        s, (start, stop, end), row = signal[offsets[i] : offsets[i + 1]], marks[i], out[i]
        area = np.zeros(len(s) + 1)
        area[1:] = np.cumsum(s)
        run = max(stop - start, 1)
        body = s[start + run // 10 : start + run]
        level = max(abs(np.median(body)), tiny)
        early = max(abs(_mean(area, start + 0.1 * min(run, usual_run), start + 0.3 * min(run, usual_run))), tiny)
        row[0], row[1], row[2] = np.log(level), np.log(early), np.log(max(np.abs(s).max(), tiny))
        at = 3
        for j in range(_BINS):
            row[at + j] = _mean(area, start + SHARES[j] * run, start + SHARES[j + 1] * run) / level
            # The same stretches at the usual pace, and held at the last level: where a throw left its usual course.
            left, right = SHARES[j] * usual_run, SHARES[j + 1] * usual_run
            left, right = min(left, max(run - (right - left), 0)), min(right, run)
            row[at + _BINS + j] = _mean(area, start + left, start + right) / level
        at += 2 * _BINS
        row[at] = np.median(s[stop:end]) / usual_level if end > stop else 0.0
        row[at + 1] = _mean(area, max(end - 0.08 * usual_run, 0), max(end, 1)) / usual_level
        row[at + 2] = _mean(area, max(stop - 0.06 * usual_run, 0), max(stop, 1)) / usual_level
        at += 3
        for j in range(_SCALES):
            row[at + j] = np.log(_roughness(area, start + run // 8, stop, 2**j) / level + 2e-3)
        for j in range(_PARTS):
            left, right = start + int(SECTIONS[j] * run), start + int(SECTIONS[j + 1] * run)
            row[at + _SCALES + j] = np.log(_roughness(area, left, right, 1) / level + 2e-3)
            row[at + _SCALES + _PARTS + j] = np.log((s[left:right].std() if right > left else 0.0) / level + 2e-3)
        at += _SCALES + 2 * _PARTS
        dip = spike = 0.0
        for j in range(5, len(body) - 1):
            before, after = body[j - 5], body[min(j + 5, len(body) - 1)]
            dip, spike = max(dip, min(before, after) - body[j]), max(spike, body[j] - max(before, after))
        row[at], row[at + 1], row[at + 2], row[at + 3] = (
            dip / level,
            spike / level,
            body.min() / level,
            body.max() / level,
        )
    return out


def spans(marks: np.ndarray, usual_run: float) -> np.ndarray:
    """The samples that each of a signal's traits is measured on, of shape (SIZE, 2), for one curve's ``marks``."""
    start, stop, end = marks
    run = max(stop - start, 1)

    def parts(edges: np.ndarray) -> list[tuple[float, float]]:
        return list(pairwise(start + edges))

    whole, sections = (start, stop), parts(SECTIONS * run)
    level = [whole, (start + 0.1 * min(run, usual_run), start + 0.3 * min(run, usual_run)), (start, start + 0.04 * run)]
    course = [(min(left, stop - (right - left)), min(right, stop)) for left, right in parts(SHARES * usual_run)]
    ending = [(stop, max(end, stop + 0.15 * usual_run)), (end - 0.08 * usual_run, end), (stop - 0.06 * usual_run, stop)]
    return np.array([*level, *parts(SHARES * run), *course, *ending, *[whole] * _SCALES, *sections * 2, *[whole] * 4])
