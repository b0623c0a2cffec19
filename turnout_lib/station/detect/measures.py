"""Measure each throw. A throw's row depends on its own curve alone, and is all that a verdict needs."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from turnout_lib.curves.container import INTERVAL_S, PHASES, UNITS, Curves
from turnout_lib.station.detect.columns import DRIVE, EDGES, NAMES, POWER, RIPPLE_SPANS, SIGNALS
from turnout_lib.station.detect.motor import Landmarks, Records, find_landmarks, find_restarts, first_true, last_true
from turnout_lib.threads import in_threads

#: Rows that were stored under another version must be measured again.
VERSION = 6
META = ["operation_id", "turnout", "station", "time", "direction", "machine_type", "temperature", "interval_s", "label"]
#: Facts that are never compared with a reference. They say where things happened, and how finely they were recorded.
_SIGNAL_FACTS = ("resolution", "rise", "rise_s", "dip_from_s", "dip_to_s", "spike_from_s", "spike_to_s")
FACTS = ["start_s", "record_s", "late imbalance", "stepless phase"]
FACTS += [f"{signal} {fact}" for signal in SIGNALS for fact in _SIGNAL_FACTS]
MEASURED = [*NAMES, *FACTS]
_PLACE = {name: place for place, name in enumerate(MEASURED)}
_MOMENTS = [_PLACE[name] for name in FACTS if name.endswith("_s")]
#: No record holds more machines than a four-ended crossover's.
MOST_MACHINES = 4
_VOLTAGE = "voltage"

#: How many samples are measured at once: few enough to stay in the processor's cache.
_BATCH_SAMPLES = 150_000
#: Stands for zero under a logarithm.
TINY = 1e-4
#: Other machines that start in the same second disturb the supply, so dips and spikes count only after this
#: time and this share of the run.
SETTLED_S, SETTLED_SHARE = 0.5, 0.11
#: They disturb it again as they stop, so dips and spikes count only up to this share.
STOPPING_SHARE = 0.95
#: A dip or a spike is measured against the samples this long before and after it.
DIP_REACH_S, SPIKE_REACH_S = 0.28, 0.16
#: Waves are measured as the ripple of moving means over the first time. A lasting rise compares means over the second.
WAVE_BLOCK_S, RISE_BLOCK_S = 0.16, 0.32
#: Ripple under this share of the level is of no interest.
LEAST_RIPPLE = 0.002
#: For Gaussian noise, the squared mean root of a second difference is this many standard deviations.
_ROOT_MEAN_TO_SIGMA = 1.656
#: No sensor is taken to be coarser than this share of the running level.
COARSEST = 0.15
#: A phase carries the step if it has this share of the highest one's current.
_CARRIES_STEP = 0.4
#: The phases' contacts open up to this far apart, so the profile ends this long, or one sample, before the motor stops.
CONTACTS_OPEN_S = 0.08
#: A relay that releases slowly lets the step die away over this time.
FADES_S = 0.24
#: A step that stays within this share of one level for this long has sagged to it, and isn't dying away. No shorter time
#: will do, since some monitors repeat each reading three times.
LEVEL_WITHIN, LEVEL_FOR_S = 0.15, 0.16

Columns = dict[str, np.ndarray]


class _Batch(NamedTuple):
    """Throws of one interval and of like length, and their rows."""

    rows: np.ndarray
    curves: list[np.ndarray]
    lengths: np.ndarray
    interval_s: float

    def padded(self) -> np.ndarray:
        """The samples, followed by zeros, of shape (channels, throws, samples)."""
        samples = np.zeros((len(self.curves[0]), len(self.curves), self.lengths.max() + 2), dtype=np.float32)
        recorded = np.arange(samples.shape[2]) < self.lengths[:, None]
        for channel, joined in zip(samples, np.concatenate(self.curves, axis=1), strict=True):
            channel[recorded] = joined
        return samples


def measure(curves: Curves) -> pd.DataFrame:
    """A row for each throw: its ``META``, its ``kind`` of record, any ``problem`` with it, and all that is ``MEASURED``.

    ``kind`` names the drive's channels. ``problem`` names those that have gaps, and then nothing is measured.
    ``starts`` counts the motor's starts. Where there are several, ``runs`` holds the measures of each, for ``each_run``.
    """
    values = np.full((len(curves), len(MEASURED)), np.nan, dtype=np.float32)
    kinds = np.full(len(curves), "", dtype=object)
    problems = np.full(len(curves), "", dtype=object)
    runs = np.full(len(curves), b"", dtype=object)
    starts = np.ones(len(curves), dtype=np.float32)

    def fill_in(batch: _Batch) -> None:
        rows, _, lengths, interval_s = batch
        samples = batch.padded()
        gaps = np.isnan(samples).sum(axis=2)
        states = (gaps < lengths).astype(int) + (gaps == 0)  # 0 absent, 1 with gaps, 2 whole
        patterns = 3 ** np.arange(len(states)) @ states
        for pattern in np.unique(patterns):
            members = np.flatnonzero(patterns == pattern)
            state = dict(zip(curves.channels, states[:, members[0]], strict=True))
            drive = drive_channels(curves.channels, [name for name in state if state[name]])
            kinds[rows[members]] = kind = " ".join(drive)
            if lacking := [name for name in drive if state[name] < 2]:
                problems[rows[members]] = ", ".join(lacking)
                continue
            others = [name for name in state if state[name] == 2 and name not in drive]
            signals = {DRIVE: drive, POWER: [name for name in others if name == "power"]}
            signals[_VOLTAGE] = [name for name in others if UNITS.get(name) == "V"]
            recorded = {
                signal: samples[[curves.channels.index(name) for name in names]].take(members, axis=1)
                for signal, names in signals.items()
                if names
            }
            values[rows[members]], marks = _measure_batch(recorded, lengths[members], interval_s, kind)
            restarts = find_restarts(recorded[DRIVE], marks, interval_s)
            for member, each in _measure_runs(recorded, restarts, lengths[members], interval_s, kind).items():
                starts[rows[members[member]]] = len(each)
                runs[rows[members[member]]] = each.tobytes()

    in_threads(fill_in, _batches(curves))
    facts = curves.meta[META].assign(
        kind=pd.array(kinds, dtype=str), problem=pd.array(problems, dtype=str), starts=starts, runs=runs
    )
    facts["time"] = pd.to_datetime(facts["time"]).dt.tz_localize(None)
    return pd.concat([facts, pd.DataFrame(values, columns=MEASURED, copy=False)], axis=1)


def each_run(runs: pd.Series) -> np.ndarray:
    """What was ``MEASURED`` of every run in these records, one record after another."""
    return np.frombuffer(b"".join(runs), dtype=np.float32).reshape(-1, len(MEASURED))


def drive_channels(channels: tuple[str, ...], recorded: list[str]) -> list[str]:
    """The channels that show a throw's stages best. If it has one phase, it should have all that the file has."""
    for names in (PHASES, ("current",), ("power",)):
        if set(names) & set(recorded):
            return [name for name in channels if name in names]
    return recorded or list(channels)


def unit_of(kind: str) -> str:
    """The unit of the drive in this kind of record; empty if it isn't known."""
    return UNITS.get(kind.partition(" ")[0], "")


def _batches(curves: Curves) -> Iterator[_Batch]:
    intervals = curves.intervals.round(6)
    for interval_s in np.unique(intervals):
        rows = np.flatnonzero(intervals == interval_s)
        part = curves if len(rows) == len(curves) else curves[rows]
        if interval_s < INTERVAL_S:  # finer records are averaged, so that their ripple and peaks compare
            part = part.resample(INTERVAL_S)
        lengths = part.lengths
        order = np.argsort(lengths, kind="stable")
        batch_of = np.cumsum(lengths[order]) // _BATCH_SAMPLES + 1e6 * np.ceil(np.log2(lengths[order] + 1))
        for batch in np.split(order, np.flatnonzero(np.diff(batch_of)) + 1):
            values = [part.values[row] for row in batch.tolist()]
            yield _Batch(rows[batch], values, lengths[batch], max(float(interval_s), INTERVAL_S))


def _measure_batch(
    signals: dict[str, np.ndarray], lengths: np.ndarray, interval_s: float, kind: str
) -> tuple[np.ndarray, Landmarks]:
    marks = find_landmarks(signals[DRIVE], lengths, interval_s, kind)
    found = {
        "run": np.log((marks.stop - marks.start) * interval_s),
        "lead-in": np.maximum(marks.start - marks.first, 0) * interval_s,
        "step time": (marks.end - marks.stop) * interval_s,
        "start_s": marks.start * interval_s,
        "record_s": lengths * interval_s,
        **_across_phases(signals[DRIVE], marks, interval_s),
    }
    for signal, channels in signals.items():
        if signal == _VOLTAGE:
            found |= _of_voltage([Records(channel) for channel in channels], marks)
        else:
            found |= {f"{signal} {name}": value for name, value in _of_signal(channels, marks, interval_s).items()}
    values = np.full((len(lengths), len(MEASURED)), np.nan, dtype=np.float32)
    values[:, [_PLACE[name] for name in found]] = np.column_stack(list(found.values()))
    return values, marks


def _measure_runs(
    signals: dict[str, np.ndarray], restarts: np.ndarray, lengths: np.ndarray, interval_s: float, kind: str
) -> dict[int, np.ndarray]:
    """For each record with ``restarts``, the measures of each of its runs, with times from the record's beginning."""
    records = np.flatnonzero(restarts.any(axis=1))
    if not len(records):
        return {}
    edges = [[0, *np.flatnonzero(restarts[record])[: MOST_MACHINES - 1], lengths[record]] for record in records]
    counts = [len(own) - 1 for own in edges]
    begins, ends = np.concatenate([list(pairwise(own)) for own in edges]).T
    along = np.arange((ends - begins).max() + 2)
    taken = np.where(along < (ends - begins)[:, None], begins[:, None] + along, -1)  # the last sample is padding
    cut_out = {name: channels[:, records.repeat(counts)[:, None], taken] for name, channels in signals.items()}
    values, _ = _measure_batch(cut_out, ends - begins, interval_s, kind)
    values[:, _MOMENTS] += begins[:, None] * interval_s
    start_s = values[:, _PLACE["start_s"]]
    stop_s = start_s + np.exp(values[:, _PLACE["run"]])
    values[:, _PLACE["pause"]] = np.where(begins > 0, start_s - np.roll(stop_s, 1), np.nan)
    return dict(zip(records.tolist(), np.split(values, np.cumsum(counts)[:-1]), strict=True))


def _levels(phases: list[Records], marks: Landmarks, left: float, right: float) -> np.ndarray:
    return np.array([phase.typical(marks.through(left), marks.through(right)) for phase in phases])


def _parts(phases: list[Records], marks: Landmarks) -> np.ndarray:
    """Each phase's mean in the parts of the run that are clear of the inrush and the contacts: (phases, records, parts)."""
    edges = marks.start[:, None] + EDGES[1:-1] * (marks.stop - marks.start)[:, None]
    return np.array([phase.means(edges) for phase in phases])


def _of_voltage(phases: list[Records], marks: Landmarks) -> Columns:
    volts = _levels(phases, marks, 0.1, 0.95)
    level = np.maximum(volts.mean(axis=0), TINY)
    swing = np.ptp(_parts(phases, marks), axis=2).max(axis=0) / level
    return {"voltage": np.log(level), "voltage gap": _gap(volts), "voltage swing": swing}


def _gap(phases: np.ndarray) -> np.ndarray:
    """From the lowest phase to the highest, as a share of their mean."""
    return np.ptp(phases, axis=0) / np.maximum(phases.mean(axis=0), TINY)


def _across_phases(drive: np.ndarray, marks: Landmarks, interval_s: float) -> Columns:
    """How far the phases differ while the motor runs, and how they carry the step."""
    phases = [Records(phase) for phase in drive]
    steps = np.array([phase.typical(marks.stop, marks.end, 7) for phase in phases])
    height = np.where(marks.end > marks.stop, np.maximum(steps.max(axis=0), TINY), np.nan)
    carrying = steps > _CARRIES_STEP * height
    found = {
        "imbalance": np.zeros(len(height)),
        "late imbalance": np.zeros(len(height)),
        "step phases": np.where(np.isnan(height), np.nan, carrying.sum(axis=0)),
        "step dip": _step_dip(Records(drive.max(axis=0)), marks, height, interval_s),
    }
    if len(phases) == 1:
        return found
    return found | {
        "imbalance": _gap(_levels(phases, marks, 0.1, 0.95)),
        "late imbalance": _gap(_levels(phases, marks, 0.8, 1)),
        "phase gap": _gap(_parts(phases, marks)).max(axis=1),
        "step gap": 1 - np.where(carrying, steps, np.inf).min(axis=0).clip(max=height) / height,
        "stepless phase": np.where((~carrying).sum(axis=0) == 1, steps.argmin(axis=0), np.nan),
    }


def _step_dip(signal: Records, marks: Landmarks, height: np.ndarray, interval_s: float) -> np.ndarray:
    """The step's deepest fall, as a share of its ``height``. One that only dies away at its end has none."""
    along = marks.stop[:, None] + 2 + np.arange((marks.end - marks.stop).max() + 1)
    step = signal.at(along) * (along < marks.end[:, None])
    at_first = signal.typical(marks.stop + 1, marks.stop + 6, 5)

    highest_later = np.minimum(np.maximum.accumulate(step[:, ::-1], axis=1)[:, ::-1], height[:, None])
    recovered_from = (highest_later - step).max(axis=1)
    before_fading = np.maximum(marks.end - FADES_S / interval_s - 1, marks.stop + 2)
    sunk_by = at_first - signal.at(before_fading[:, None])[:, 0]

    ending = signal.at(marks.end[:, None] - 1 - np.arange(max(2, round(LEVEL_FOR_S / interval_s)) + 1))
    sagged_by = np.zeros_like(at_first)
    for stretch in (ending[:, :-1], ending[:, 1:]):  # the last sample may have caught the final fall
        is_level = np.ptp(stretch, axis=1) < LEVEL_WITHIN * stretch.max(axis=1)
        sagged_by = np.maximum(sagged_by, is_level * (at_first - stretch.max(axis=1)))
    return np.max([recovered_from, sunk_by, sagged_by], axis=0) / height


def _of_signal(channels: np.ndarray, marks: Landmarks, interval_s: float) -> Columns:
    """One signal's measures. Levels are the mean of its phases; a peak, step, dip or spike is the most extreme phase's."""
    mean = Records(channels.mean(axis=0))
    highest = Records(channels.max(axis=0))
    last = np.maximum(marks.stop - max(CONTACTS_OPEN_S / interval_s, 1), marks.start + 1)
    parts = mean.means(marks.start[:, None] + EDGES * (last - marks.start)[:, None])
    quarter = parts.shape[1] // 4
    level = np.maximum(np.sort(parts, axis=1)[:, quarter:-quarter].mean(axis=1), TINY)
    profile = np.log(np.maximum(parts / level[:, None], 0.01))
    step = np.where(marks.end > marks.stop, highest.typical(marks.stop, marks.end, 7), np.nan)
    inrush = highest.between(marks.first, marks.start + SETTLED_S / interval_s)
    resolution = _resolution(channels[0], level)
    return {
        "level": np.log(level),
        "peak": np.log(np.maximum((highest.samples * inrush).max(axis=1), TINY)),
        "step": np.log(np.maximum(step, TINY)),
        "resolution": resolution,
        **{f"profile {part}": column for part, column in enumerate(profile.T)},
        **_texture(channels, mean, marks, interval_s, level, LEAST_RIPPLE + resolution / level),
        **_excursion("dip", Records(-channels.min(axis=0)), marks, DIP_REACH_S, interval_s, level),
        **_excursion("spike", highest, marks, SPIKE_REACH_S, interval_s, level),
        **_lasting_rise(mean, marks, interval_s),
    }


def _resolution(samples: np.ndarray, level: np.ndarray) -> np.ndarray:
    """One step of the sensor: the least change between samples or, in a flat record, what divides every sample."""
    changes = np.abs(np.diff(samples, axis=1))
    least = np.where(changes > TINY * level[:, None], changes, np.inf).min(axis=1)
    flat = np.flatnonzero(least > COARSEST * level)
    least[flat] = np.gcd.reduce(np.rint(np.clip(samples[flat], 0, 1e9) * 1000).astype(np.int64), axis=1) / 1000
    return np.where(least > COARSEST * level, 0, least)


def _root_second_difference(signal: Records, apart: int) -> np.ndarray:
    return np.sqrt(np.abs(signal.samples - 2 * signal.shifted(apart) + signal.shifted(2 * apart)))


def _texture(
    channels: np.ndarray, mean: Records, marks: Landmarks, interval_s: float, level: np.ndarray, least: np.ndarray
) -> Columns:
    """Ripple and waves, as the standard deviation that second differences imply.

    Their square roots are averaged, so that a few sharp edges count for little.
    """

    def size(roots: Records, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        mean_root = roots.means(np.column_stack([left, np.maximum(right, left + 1)]))[:, 0]
        return np.log(mean_root**2 / _ROOT_MEAN_TO_SIGMA / level + least)

    fast = Records(np.mean([_root_second_difference(Records(channel), 1) for channel in channels], axis=0))
    found = {
        f"ripple {stage}": size(fast, marks.through(left), np.minimum(marks.through(right), marks.stop - 4))
        for stage, (left, right) in RIPPLE_SPANS.items()
    }
    width = max(1, round(WAVE_BLOCK_S / interval_s))
    slow = Records(_root_second_difference(mean.moving_mean(width), width))
    left, right = RIPPLE_SPANS["throwing"]
    return found | {"waves": size(slow, marks.through(left), marks.through(right) - 3 * width)}


def _excursion(
    name: str, signal: Records, marks: Landmarks, reach_s: float, interval_s: float, level: np.ndarray
) -> Columns:
    """The highest brief rise over the samples both before and after it, and the seconds between which it is over half as high."""
    reach = max(1, round(reach_s / interval_s))
    last = marks.stop - 2
    later = np.where(signal.position + reach < last[:, None], signal.shifted(reach), signal.at(last[:, None]))
    height = signal.samples - np.maximum(signal.shifted(-reach), later)
    settled = np.maximum(marks.start + SETTLED_S / interval_s, marks.through(SETTLED_SHARE))
    height *= signal.between(settled, np.minimum(marks.through(STOPPING_SHARE), last))
    largest = height.max(axis=1)
    hits = height > largest[:, None] / 2
    return {
        name: largest / level,
        f"{name}_from_s": first_true(hits) * interval_s,
        f"{name}_to_s": (last_true(hits) + 1) * interval_s,
    }


def _lasting_rise(signal: Records, marks: Landmarks, interval_s: float) -> Columns:
    """The largest rise that lasts until the motor stops, as a logarithm, and when it comes: where a stall begins."""
    width = max(1, round(RISE_BLOCK_S / interval_s))
    after = signal.moving_mean(width)
    before = after.shifted(-width)
    final = signal.typical(marks.stop - width, marks.stop - 1, 7)[:, None]
    rest = signal.samples * signal.between(marks.start, marks.stop)
    remaining = np.maximum(marks.stop.astype(np.float32)[:, None] - signal.position.astype(np.float32), 1)
    mean_of_rest = np.cumsum(rest[:, ::-1], axis=1)[:, ::-1] / remaining
    reached = np.minimum(np.minimum(after.samples, mean_of_rest), final)
    rises = (reached - before) * signal.between(marks.start + width, marks.stop - 2)
    at = rises.argmax(axis=1)[:, None]
    ratio = np.maximum(final, TINY) / np.maximum(Records(before).at(at), TINY)
    return {"rise": np.where(at > 0, np.log(ratio), 0)[:, 0], "rise_s": at[:, 0] * interval_s}
