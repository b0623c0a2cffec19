"""A station through a season, with the routine events that a real one has between its faults."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.curves.container import INTERVAL_S, NORMAL, Curves, stretch
from turnout_lib.machines import effects
from turnout_lib.simulate import timetable as events
from turnout_lib.simulate.fleet import faults_of, inflict, operation_ids
from turnout_lib.simulate.machines import DIRECTIONS, Machine, machine_type, type_name


@dataclass(frozen=True)
class Season:
    """A station's ``curves``, and its log of ``visits``.

    The curves' ``meta`` adds the truth: ``severity``, ``wear`` as a share of the level, and any routine ``event``.
    """

    curves: Curves
    visits: pd.DataFrame


class Drawn(NamedTuple):
    """A throw's (channels, samples) curve, the samples where its motor starts and stops, and facts for its meta."""

    values: np.ndarray
    start: int
    stop: int
    facts: dict[str, Any]


def simulate_season(kind: str = "S700K", days: int = 120, machines: int = 8, seed: int = 0) -> Season:
    """Simulate a station from autumn into winter, with about six throws a day of each turnout.

    Beside faults from the catalogue, it has cold, greasings, one neglected turnout, obstruction tests, a replacement,
    reversed throws, supply dips, idle time around throws and a change of sampling rate.
    """
    kind = type_name(kind)
    rng = np.random.default_rng([seed, 2, *kind.encode()])
    faults = list(faults_of(kind).values())
    fleet = [Machine(kind, rng) for _ in range(machines + 1)]
    slowed = rng.uniform(*machine_type(kind).slowed_by_cold, len(fleet))

    def draw(plan: Any) -> Drawn:
        machine = fleet[plan.machine]
        throw = machine.aged(plan.heading, rng, plan.wear, plan.cold, slowed[plan.machine])
        if plan.event == events.TEST:
            effects.stall(throw, rng, rng.uniform(0.88, 0.98), machine.type.against_gauge, until=13)
        fault = faults[plan.incident % len(faults)] if plan.incident >= 0 else None
        facts = inflict(throw, fault, plan.severity, rng) | {"machine_type": kind}
        return Drawn(machine.record(throw, rng), throw.start, throw.stop, facts)

    plans = events.timetable(days, machines, rng, f"sim{seed}")
    return play(plans, draw, machine_type(kind).channels, f"simulated {kind} season", rng)


def play(
    plans: events.Timetable, draw: Callable[[Any], Drawn], channels: tuple[str, ...], source: str, rng: Generator
) -> Season:
    """Have ``draw`` make each planned throw, and then add its routine events: reversals, supply dips and recorder quirks."""
    values = []
    rows = []
    for plan in plans.throws.itertuples():
        drawn = draw(plan)
        curve = drawn.values
        facts: dict[str, Any] = {
            "direction": DIRECTIONS[plan.heading],
            "interval_s": INTERVAL_S,
            "label": NORMAL,
        } | drawn.facts
        if plan.event == events.TEST:
            facts["direction"] = facts["direction"][:2] + "X"
        if plan.event == events.REVERSED:
            curve = _reversed(drawn, rng)
            facts["direction"] = ("N-N", "R-R")[plan.heading]
        if plan.supply != 1:
            curve = np.round(curve * plan.supply, 2)
        if plan.event == events.IDLE:
            before, after = rng.integers(0, 75, 2)
            curve = np.pad(curve, ((0, 0), (before, after)))
            facts |= {edge: facts[edge] + before * INTERVAL_S for edge in ("from_s", "to_s") if edge in facts}
        if plan.event == events.FASTER_SAMPLING:
            curve = stretch(curve, 2 * curve.shape[1]).round(2)
            facts["interval_s"] = INTERVAL_S / 2
        values.append(curve)
        rows.append(facts)
    meta = plans.throws[["turnout", "time", "temperature", "wear", "event", "severity"]].assign(**pd.DataFrame(rows))
    meta["temperature"] = meta["temperature"].round(1)
    meta["operation_id"] = operation_ids(meta)
    return Season(Curves(values, channels, meta, source, simulated=True), plans.visits)


def _reversed(drawn: Drawn, rng: Generator) -> np.ndarray:
    """Part of the way there, a pause, a second inrush, and as far back."""
    gone = round(rng.uniform(0.25, 0.7) * (drawn.stop - drawn.start))
    inrush = 8
    there = drawn.values[:, : drawn.start + gone]
    pause = np.zeros((len(there), rng.integers(0, 4)))
    back = [drawn.values[:, drawn.start : drawn.start + inrush], drawn.values[:, drawn.stop - gone + inrush :]]
    return np.hstack([there, pause, *back])
