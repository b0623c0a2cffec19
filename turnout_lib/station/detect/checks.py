"""What is checked on every throw, and how each check is measured."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from turnout_lib.curves import traits
from turnout_lib.curves.container import PHASES, Curves
from turnout_lib.curves.stages import drive_rows, landmarks

_AT = dict(zip(traits.FAMILIES, np.cumsum([0, *map(len, traits.FAMILIES.values())]).tolist(), strict=False))
_CHUNK = 4096


@dataclass(frozen=True)
class Check:
    """One measured quantity.

    Values are logarithms or shares, so differences are relative. No spread is taken to be under ``floor``, which keeps
    changes too small to matter from counting, and a departure of ``gross`` or more is a fault and not a warning.
    ``span`` is its part of the motor's run. If ``rises``, only a rise counts.
    """

    kind: str
    floor: float
    gross: float
    signal: str = "drive"
    span: tuple[float, float] = (0.0, 1.0)
    rises: bool = False

    @property
    def name(self) -> str:
        """A column name."""
        return f"{self.signal} {self.kind}" + (f" {self.span[0]:g}" if self.kind == "shape" else "")


def _signal_checks(signal: str) -> list[Check]:
    return [
        Check("level", 0.006, 0.26, signal),
        Check("peak", 0.06, 0.7, signal, (0, 0.06)),
        Check("step", 0.008, 0.13, signal),
        Check("ripple", 0.09, 1.2, signal, rises=True),
        Check("waves", 0.09, 1.2, signal, rises=True),
        Check("dip", 0.008, 0.4, signal, rises=True),
        Check("spike", 0.008, 0.4, signal, rises=True),
        *(Check("shape", 0.005, 0.3, signal, span) for span in pairwise(traits.SHARES[1:].tolist())),
    ]


CHECKS = [
    Check("run", 0.006, 0.26),
    Check("delay", 0.04, 1.0),
    Check("step time", 0.04, 0.5),
    Check("rest", 0.06, 2.0, rises=True),
    Check("imbalance", 0.004, 0.2, rises=True),
    Check("step phases", 0.1, 0.9),
    *_signal_checks("drive"),
    *_signal_checks("power"),
]
NAMES = [check.name for check in CHECKS]
COLUMN = {name: i for i, name in enumerate(NAMES)}
SHAPE = np.array([check.kind == "shape" for check in CHECKS])
#: For each check, the column of its own signal's level.
LEVEL_OF = np.array([COLUMN[f"{check.signal} level"] for check in CHECKS])


def survey(curves: Curves) -> pd.DataFrame:
    """A row for each throw: its meta, its ``kind`` of record, any ``problem`` with it, its ``start_s``, and ``NAMES``.

    The drive is the three phases, else the DC current, else power. Power is checked as well where there are currents.
    """
    complete, names = curves.complete, np.array(curves.channels)
    recorded = np.array([~np.isnan(curve).all(axis=1) for curve in curves]) if not complete.all() else complete
    values, kinds, problems = (
        np.full((len(curves), len(NAMES) + 1), np.nan),
        np.empty(len(curves), object),
        np.full(len(curves), "", object),
    )
    patterns, which = np.unique(np.hstack([recorded, complete]), axis=0, return_inverse=True)
    for number, (has, whole) in enumerate(patterns.reshape(len(patterns), 2, -1)):
        rows, drive = np.flatnonzero(which == number), names[has][drive_rows(tuple(names[has]))].tolist()
        expected = [name for name in curves.channels if name in PHASES] if drive[0] in PHASES else drive
        kinds[rows] = " ".join(expected)
        if lacking := [name for name in expected if name not in names[whole]]:
            problems[rows] = ", ".join(lacking)
            continue
        used = drive + ["power"] * ("power" in names[whole] and "power" not in drive)
        for at in range(0, len(rows), _CHUNK):
            part = rows[at : at + _CHUNK]
            values[part] = _measure(curves[part].select(used), len(drive))
    meta = curves.meta[["operation_id", "turnout", "time", "direction", "label", "machine_type", "interval_s"]]
    return pd.concat(
        [meta.assign(kind=kinds, problem=problems), pd.DataFrame(values, columns=[*NAMES, "start_s"])], axis=1
    )


def drive_of(kind: str, curves: Curves) -> list[str]:
    """The channels that a ``kind`` of record names."""
    return [name for name in curves.channels if f" {name} " in f" {kind} "]


def _measure(curves: Curves, drives: int) -> np.ndarray:
    (samples, offsets), marks, dt = curves.flat(), landmarks(curves), curves.intervals
    (start, stop, end), phases = marks.T, samples[:drives]

    def mean(signal: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        area = np.append(0, np.cumsum(signal))
        return (area[offsets[:-1] + right] - area[offsets[:-1] + left]) / np.maximum(right - left, 1)

    settled = start + (stop - start) // 10
    levels, steps = (np.array([mean(phase, *edges) for phase in phases]) for edges in ((settled, stop), (stop, end)))
    columns = [
        np.log(np.maximum(stop - start, 0.5) * dt),
        start * dt,
        (end - stop) * dt,
        (np.diff(offsets) - end) * dt,
        np.ptp(levels, axis=0) / np.maximum(np.abs(levels).mean(axis=0), 1e-9),
        (steps > 0.4 * steps.max(axis=0)).sum(axis=0),
        *_signal(phases, offsets, marks),
    ]
    power = (
        _signal(samples[drives:], offsets, marks)
        if len(samples) > drives
        else np.full((len(NAMES) - len(columns), len(dt)), np.nan)
    )
    return np.column_stack([*columns, *power, start * dt])


def _signal(rows: np.ndarray, offsets: np.ndarray, marks: np.ndarray) -> list[np.ndarray]:
    """The values of ``_signal_checks``. Of several phases, the highest is measured, and the lowest for dips and ripple."""
    high = traits.measure(rows.max(axis=0), offsets, marks, 1.0, 1.0)
    early = np.maximum(marks - [0, 2, 0], marks[:, :1])  # the phases' contacts open a sample or two apart
    low = traits.measure(rows.min(axis=0), offsets, early, 1.0, 1.0) if len(rows) > 1 else high
    texture, events = np.maximum(high, low)[:, _AT["texture"] :], _AT["events"]
    return [
        high[:, 0],
        high[:, 2],
        high[:, _AT["ending"]] / np.exp(high[:, 0]),
        texture[:, 0],
        texture[:, 3],
        low[:, events],
        high[:, events + 1],
        *high[:, _AT["shape"] + 1 : _AT["course"]].T,
    ]
