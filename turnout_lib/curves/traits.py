"""Traits of a curve: its levels, shape and texture, measured from its own landmarks.

Stored models read these columns. Add a new trait at the end, and never change what an existing one measures.
"""

from itertools import pairwise

import numpy as np

from turnout_lib.compiled import compiled
from turnout_lib.curves.stages import median

#: Edges, as shares of the motor's run, of the stretches whose levels are measured. They are closest at the two ends,
#: where unlocking and locking are brief.
SHARES = np.array([0.0, 0.04, 0.09, 0.15, 0.22, 0.3, 0.4, 0.5, 0.6, 0.7, 0.78, 0.85, 0.9, 0.95, 1.0])
#: Edges of the longer sections in which texture is measured. The inrush and the final fall are left out.
SECTIONS = np.array([0.08, 0.25, 0.55, 0.8, 0.98])
#: The widths, in samples, at which roughness is measured. The narrowest is called ripple, and the widest waves.
WIDTHS = (1, 2, 4, 8)
#: The part of the run that gives the early level: after the inrush, and before most faults begin.
EARLY_FROM = 0.1
EARLY_TO = 0.3
#: The share of a usual run that counts as the end of the record.
RECORD_END_SHARE = 0.08
#: The share that counts as the end of the run.
RUN_END_SHARE = 0.06
#: Where a missing indication step is looked for, as a share of a usual run.
STEP_SHARE = 0.15
#: A dip or a spike stands out from the samples this far before and after it.
EVENT_REACH = 5
#: A floor that keeps the logarithm of a level finite, as a share of the usual level.
LEAST_LEVEL = 0.02
#: The same for roughness, as a share of the level.
LEAST_ROUGHNESS = 2e-3
#: The mean size of the second difference of white noise whose standard deviation is 1.
_NOISE_ROUGHNESS = np.sqrt(6 * 2 / np.pi)


def _named(stem: str, edges: np.ndarray) -> list[str]:
    return [f"{stem} {left:.0%}-{right:.0%}" for left, right in pairwise(edges)]


#: The traits of one signal, by family. Levels and textures are logarithms; the rest are shares of a level.
FAMILIES = {
    "level": ["level", "early level", "peak"],
    "shape": _named("shape", SHARES),
    "course": _named("course", SHARES),
    "ending": ["step", "end of record", "end of run"],
    "texture": [*(f"roughness {width}" for width in WIDTHS), *_named("ripple", SECTIONS), *_named("sway", SECTIONS)],
    "events": ["dip", "spike", "lowest", "highest"],
}
NAMES = [name for names in FAMILIES.values() for name in names]
SIZE = len(NAMES)


def _columns(names: list[str]) -> np.ndarray:
    return np.array([NAMES.index(name) for name in names])


LEVEL, EARLY_LEVEL, PEAK = _columns(FAMILIES["level"]).tolist()
SHAPE = _columns(FAMILIES["shape"])
COURSE = _columns(FAMILIES["course"])
STEP, RECORD_END, RUN_END = _columns(FAMILIES["ending"]).tolist()
ROUGHNESS = _columns([f"roughness {width}" for width in WIDTHS])
SECTION_RIPPLE = _columns(_named("ripple", SECTIONS))
SECTION_SWAY = _columns(_named("sway", SECTIONS))
DIP, SPIKE, LOWEST, HIGHEST = _columns(FAMILIES["events"]).tolist()


@compiled(fastmath=True)
def measure(
    signal: np.ndarray, offsets: np.ndarray, marks: np.ndarray, usual_run: float, usual_level: float
) -> np.ndarray:
    """The traits of one signal of every curve, of shape (curves, SIZE), in the order of ``NAMES``.

    The curves lie end to end in ``signal`` and begin at ``offsets``; ``marks`` are their landmarks. ``usual_run``, in
    samples, and ``usual_level`` are those of a healthy curve.
    """
    table = np.zeros((len(marks), SIZE))
    least = LEAST_LEVEL * usual_level
    for i in range(len(marks)):
        curve = signal[offsets[i] : offsets[i + 1]]
        start, stop, end = marks[i]
        run = max(stop - start, 1)
        area = np.zeros(len(curve) + 1)
        for t, sample in enumerate(curve):
            area[t + 1] = area[t] + sample
        body = curve[start + run // 10 : start + run]  # the run without its inrush
        level = max(abs(median(body)), least)
        early = _mean(area, start + EARLY_FROM * min(run, usual_run), start + EARLY_TO * min(run, usual_run))

        row = table[i]
        row[LEVEL] = np.log(level)
        row[EARLY_LEVEL] = np.log(max(abs(early), least))
        row[PEAK] = np.log(max(np.abs(curve).max(), least))
        row[STEP] = median(curve[stop:end]) / usual_level if end > stop else 0.0
        row[RECORD_END] = _mean(area, max(end - RECORD_END_SHARE * usual_run, 0), max(end, 1.0)) / usual_level
        row[RUN_END] = _mean(area, max(stop - RUN_END_SHARE * usual_run, 0), max(stop, 1.0)) / usual_level
        _measure_shape(row, area, start, run, usual_run, level)
        _measure_texture(row, curve, area, start, stop, level)
        _measure_events(row, body, level)
    return table


def ripple_share(roughness: np.ndarray) -> np.ndarray:
    """Convert a ``ROUGHNESS`` trait to the standard deviation of equally rough white noise, as a share of the level."""
    return np.maximum(np.exp(roughness) - LEAST_ROUGHNESS, 0) / _NOISE_ROUGHNESS


def spans(marks: np.ndarray, usual_run: float) -> np.ndarray:
    """The samples that each of a signal's traits is measured on, of shape (SIZE, 2), for one curve's ``marks``."""
    start, stop, end = marks
    run = max(stop - start, 1)
    found = np.tile([float(start), float(stop)], (SIZE, 1))
    found[EARLY_LEVEL] = start + np.array([EARLY_FROM, EARLY_TO]) * min(run, usual_run)
    found[PEAK] = start + SHARES[:2] * run
    found[SHAPE] = list(pairwise(start + SHARES * run))
    found[COURSE] = [_held(left, right, stop) for left, right in pairwise(start + SHARES * usual_run)]
    found[STEP] = stop, max(end, stop + STEP_SHARE * usual_run)
    found[RECORD_END] = end - RECORD_END_SHARE * usual_run, end
    found[RUN_END] = stop - RUN_END_SHARE * usual_run, stop
    found[SECTION_RIPPLE] = found[SECTION_SWAY] = list(pairwise(start + SECTIONS * run))
    return found


@compiled(fastmath=True)
def _held(left: float, right: float, stop: float) -> tuple[float, float]:
    """A stretch, moved back if need be so that it ends by ``stop``."""
    return min(left, stop - (right - left)), min(right, stop)


@compiled(fastmath=True)
def _measure_shape(row: np.ndarray, area: np.ndarray, start: int, run: int, usual_run: float, level: float) -> None:
    """``SHAPE`` is the mean level in fixed shares of this run. ``COURSE`` is the same in shares of a usual run.

    So ``COURSE`` keeps to the clock, and shows the moment at which a long throw began to differ from a healthy one.
    """
    for j in range(len(SHAPE)):
        row[SHAPE[j]] = _mean(area, start + SHARES[j] * run, start + SHARES[j + 1] * run) / level
        left, right = _held(SHARES[j] * usual_run, SHARES[j + 1] * usual_run, run)
        row[COURSE[j]] = _mean(area, start + max(left, 0), start + right) / level


@compiled(fastmath=True)
def _measure_texture(row: np.ndarray, curve: np.ndarray, area: np.ndarray, start: int, stop: int, level: float) -> None:
    run = max(stop - start, 1)
    settled = start + run // 8
    for j, width in enumerate(WIDTHS):
        row[ROUGHNESS[j]] = np.log(_roughness(area, settled, stop, width) / level + LEAST_ROUGHNESS)
    for j in range(len(SECTION_RIPPLE)):
        left = start + int(SECTIONS[j] * run)
        right = start + int(SECTIONS[j + 1] * run)
        sway = curve[left:right].std() if right > left else 0.0
        row[SECTION_RIPPLE[j]] = np.log(_roughness(area, left, right, 1) / level + LEAST_ROUGHNESS)
        row[SECTION_SWAY[j]] = np.log(sway / level + LEAST_ROUGHNESS)


@compiled(fastmath=True)
def _measure_events(row: np.ndarray, body: np.ndarray, level: float) -> None:
    dip = spike = 0.0
    for j in range(EVENT_REACH, len(body) - 1):
        before = body[j - EVENT_REACH]
        after = body[min(j + EVENT_REACH, len(body) - 1)]
        dip = max(dip, min(before, after) - body[j])
        spike = max(spike, body[j] - max(before, after))
    row[DIP] = dip / level
    row[SPIKE] = spike / level
    row[LOWEST] = body.min() / level
    row[HIGHEST] = body.max() / level


@compiled(fastmath=True)
def _mean(area: np.ndarray, left: float, right: float) -> float:
    """The mean between two fractional sample numbers, from the running sum; past the end the signal is 0."""
    return (_area_to(area, right) - _area_to(area, left)) / max(right - left, 1e-9)


@compiled(fastmath=True)
def _area_to(area: np.ndarray, edge: float) -> float:
    last = len(area) - 1
    at = min(max(edge, 0.0), last)
    whole = min(int(at), last - 1)
    return area[whole] + (at - whole) * (area[whole + 1] - area[whole])


@compiled(fastmath=True)
def _roughness(area: np.ndarray, left: int, right: int, width: int) -> float:
    """The mean size of a second difference of block means: ripple at this width, blind to level and slope."""
    starts = range(left, right - 3 * width + 1)
    total = 0.0
    for i in starts:
        total += abs(area[i + 3 * width] - 3 * area[i + 2 * width] + 3 * area[i + width] - area[i]) / width
    return total / max(len(starts), 1)
