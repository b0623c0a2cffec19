"""Turnouts followed over time: wear, weather, maintenance and incidents."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.curves.container import Curves
from turnout_lib.simulate import effects
from turnout_lib.simulate.fleet import START, as_curves, faults_of, inflict
from turnout_lib.simulate.machines import DIRECTIONS, Machine

THROWS_A_DAY = 6
_INCIDENTS = {"ZYJ7": "hard unlocking", "S700K": "hard locking", "ZD6": "high locking resistance"}


def simulate_history(
    kind: str = "S700K", throws: int = 600, machines: int = 1, incidents: int = 1, seed: int = 0
) -> Curves:
    """Simulate each machine's successive throws, about six a day.

    Slide chairs dry out over weeks, and oiling takes most of that friction away. Daily and yearly temperature, shared by
    the station, changes the time of a throw. Track work now and then leaves one blade tighter. An incident is a run of
    four to eight throws with a fault; incidents fall in the last 30% of the history, so that the start is a healthy
    baseline. ``meta`` adds the true ``wear`` (share of the level) and ``maintained`` (oiled just before this throw).
    """
    rng = np.random.default_rng([seed, 1, *kind.upper().encode()])
    fault, days = faults_of(kind)[_INCIDENTS[kind.upper()]], throws / THROWS_A_DAY
    spells = effects.texture(rng, int(days) + 60, 3)
    values, rows = [], list[dict[str, Any]]()
    for number in range(1, machines + 1):
        machine = Machine(kind, rng)
        day = (np.arange(throws) + rng.uniform(0.05, 0.95, throws)) / THROWS_A_DAY
        warmth = -np.cos(2 * np.pi * (day + 45) / 365) - 0.3 * np.cos(2 * np.pi * day) + 0.25 * spells[day.astype(int)]
        wear, maintained = _wear(day, rng)
        tight = rng.uniform(0, 1.2) * machine.type.load * (day > rng.uniform(0, 2 * days))
        severity = np.full(throws, np.nan)
        for first in rng.integers(int(0.7 * throws), max(int(0.7 * throws) + 1, throws - 8), incidents):
            run = severity[first : first + rng.integers(4, 9)]
            run[:] = np.clip(rng.uniform(0.2, 0.9) + 0.1 * rng.normal(size=len(run)), 0, 1)
        for i in range(throws):
            cold = -warmth[i] * (0.06 if kind.upper() == "ZYJ7" else 0.005)
            shown = wear[i] * machine.type.load / 0.1
            throw = machine.throw(i % 2, rng, friction=shown, slowness=cold + 0.12 * wear[i])
            start, end = (0.05, 0.22) if i % 2 else (0.85, 1)
            effects.load(throw, rng, start, end, by=tight[i], edge=0.5)
            throw.changed.clear()
            facts = inflict(throw, None if np.isnan(severity[i]) else fault, severity[i], rng)
            values.append(machine.record(throw, rng))
            time = START + pd.Timedelta(seconds=round(day[i] * 86400))
            facts |= {"time": time, "direction": DIRECTIONS[i % 2], "wear": wear[i], "maintained": maintained[i]}
            rows.append({"turnout": f"sim{seed}-{number:02}", **facts})
    return as_curves(kind, values, rows, f"simulated {kind.upper()} history")


def _wear(day: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Friction that climbs by 10-40% between oilings, which come every 5 to 12 weeks."""
    wear, maintained = np.zeros(len(day)), np.zeros(len(day), dtype=bool)
    oiled = -rng.uniform(0, 20)
    while oiled < day[-1]:
        period = rng.uniform(35, 85)
        spell = np.flatnonzero((day >= oiled) & (day < oiled + period))
        wear[spell] = rng.uniform(0, 0.02) + rng.uniform(0.1, 0.4) * ((day[spell] - oiled) / period) ** rng.uniform(
            1, 2
        )
        maintained[spell[:1]] = oiled > 0
        oiled += period
    return wear, maintained
