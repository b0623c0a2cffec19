"""Seasons and single exports made by editing recorded curves, with sketched faults."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from turnout_lib.curves.container import NORMAL, PHASES, Curves
from turnout_lib.curves.stages import landmarks
from turnout_lib.simulate.season import Drawn, Season, play
from turnout_lib.simulate.sketches import IN_CURRENT, SKETCHES, Record
from turnout_lib.simulate.timetable import TEST, timetable

# How one machine's throws differ from each other. Each is a standard deviation, as a share of the usual value.
SUPPLY = 0.008
LOAD = 0.015
TIME = 0.007
#: The inrush is briefer than a sample, so its recorded height varies most.
INRUSH = 0.15
#: From one sample to the next.
NOISE = 0.002
#: The deepest cold lengthens a machine's throws by a share in this range.
SLOWED_BY_COLD = (0.1, 0.25)
#: The share that the deepest cold adds to the load.
COLD_LOAD = 0.12


def records_of(curves: Curves) -> list[Record]:
    """Each curve, cut where its motor starts and stops."""
    shows_load = np.where(np.isin(curves.channels, PHASES), IN_CURRENT, 1.0)
    return [
        Record(curve[:, :start], curve[:, start:stop], curve[:, stop:], shows_load)
        for curve, (start, stop, _) in zip(curves, landmarks(curves), strict=True)
    ]


def _possible(record: Record, channels: tuple[str, ...]) -> list[str]:
    """The sketches that this record can show in these channels."""
    has = {"": True, "phases": set(PHASES) <= set(channels), "step": (record.after.max(axis=0) > 0).sum() > 5}
    return [name for name, sketch in SKETCHES.items() if has[sketch.needs]]


def _in_channels(record: Record, curves: Curves, channels: tuple[str, ...]) -> Record:
    rows = [curves.channels.index(name) for name in channels]
    return Record(*(piece[rows] for piece in (record.before, record.run, record.after, record.shows_load)))


def as_recorded(record: Record) -> np.ndarray:
    """The curve as a monitor rounds it: currents to a hundredth of an ampere, and power to a watt."""
    return np.where(record.shows_load[:, None] < 1, record.values.round(2), record.values.round()).clip(0)


def _another_throw(record: Record, load: float, times: float, rng: Generator) -> Record:
    """The same machine on another occasion."""
    knots = np.linspace(0.05, 1, 8)
    record = record.loaded([0, *knots], [0, *(load + rng.normal(0, LOAD) + rng.normal(0, LOAD / 2, len(knots)))])
    record = record.slowed(0, 1, times + rng.normal(0, TIME))
    supply = rng.normal(1, SUPPLY)
    run = record.run * supply * rng.normal(1, NOISE, record.run.shape)
    run[:, :1] *= np.exp(rng.normal(0, INRUSH))
    return replace(record, run=run, after=record.after * supply)


def redrawn_season(
    recorded: Curves,
    channels: tuple[str, ...],
    stated_type: str = "",
    days: int = 120,
    machines: int = 8,
    seed: int = 0,
) -> Season:
    """A season in which each machine, in each direction, repeats one of the ``recorded`` healthy throws with variations."""
    rng = np.random.default_rng([seed, 3])
    records = records_of(recorded)
    chosen = rng.choice(len(records), (machines + 1, 2), replace=2 * machines + 2 > len(records))
    fleet = [[_in_channels(records[row], recorded, channels) for row in pair] for pair in chosen]
    slowed = rng.uniform(*SLOWED_BY_COLD, len(fleet))
    names = _possible(fleet[0][0], channels)

    def draw(plan: Any) -> Drawn:
        load = plan.wear + COLD_LOAD * plan.cold
        record = _another_throw(fleet[plan.machine][plan.heading], load, 1 + slowed[plan.machine] * plan.cold, rng)
        facts = {"machine_type": stated_type}
        if plan.event == TEST:
            record = record.blocked(rng.uniform(0.85, 0.97), 0.9, rng)
        if plan.incident >= 0:
            facts["label"] = names[plan.incident % len(names)]
            record = SKETCHES[facts["label"]].draw(record, plan.severity, rng)
        start = record.before.shape[1]
        return Drawn(as_recorded(record), start, start + record.run.shape[1], facts)

    plans = timetable(days, machines, rng, f"redrawn{seed}")
    return play(plans, draw, channels, f"a simulated season on curves of {recorded.source}", rng)


def with_sketches(recorded: Curves, share: float, seed: int = 0) -> Curves:
    """The ``recorded`` throws as they are, except that this ``share`` of them gets a fault."""
    rng = np.random.default_rng([seed, 4])
    records = records_of(recorded)
    values = list(recorded.values)
    meta = recorded.meta.assign(label=NORMAL, severity=np.nan)
    for row in rng.choice(len(records), round(share * len(records)), replace=False):
        name = rng.choice(_possible(records[row], recorded.channels))
        severity = rng.random()
        values[row] = as_recorded(SKETCHES[name].draw(records[row], severity, rng))
        meta.loc[row, ["label", "severity"]] = str(name), severity
    return replace(recorded, values=values, meta=meta, simulated=True, source=f"simulated faults on {recorded.source}")
