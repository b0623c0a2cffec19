"""Turnouts followed over time: wear, weather, maintenance and incidents."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.curves.container import Curves
from turnout_lib.machines import effects
from turnout_lib.simulate.fleet import SECONDS_A_DAY, START, as_curves, faults_of, inflict
from turnout_lib.simulate.machines import DIRECTIONS, Machine, machine_type, type_name
from turnout_lib.simulate.wear import wear
from turnout_lib.simulate.weather import coldness, daily_swing, spells, yearly_mean

THROWS_A_DAY = 6
#: Incidents begin after this share of the history, and last between the two numbers of throws below.
_HEALTHY_SHARE = 0.7
_SHORTEST_INCIDENT = 4
_LONGEST_INCIDENT = 8
#: The ranges of the time between oilings, and of the friction that builds up in it, as a share of the level.
_OILED_EVERY_DAYS = (35, 85)
_CLIMB = (0.1, 0.4)
#: A history begins at most this long after an oiling.
_LAST_OILED_DAYS = 20
#: The shares of the run between which a tight blade drags, for each direction: as it locks, and as it unlocks.
_TIGHT_STRETCHES = ((0.85, 1), (0.05, 0.22))


def simulate_history(
    kind: str = "S700K", throws: int = 600, machines: int = 1, incidents: int = 1, seed: int = 0
) -> Curves:
    """Simulate each machine's successive throws, about six a day.

    Slide chairs dry out over weeks, and oiling takes that friction away. The history begins in March, when the cold still
    slows and stiffens the throws. Track work now and then leaves one blade tighter. An incident is a run of four to eight
    throws with a fault; incidents fall in the last 30% of the history, so that the start is a healthy baseline. ``meta``
    adds the true ``wear`` (share of the level) and ``maintained`` (oiled just before this throw).
    """
    rng = np.random.default_rng([seed, 1, *kind.upper().encode()])
    fault = faults_of(kind)[machine_type(kind).incident]
    days = throws / THROWS_A_DAY
    unusual_warmth = spells(int(days) + 1, rng)
    values = []
    rows: list[dict[str, Any]] = []
    for number in range(1, machines + 1):
        machine = Machine(kind, rng)
        day = (np.arange(throws) + rng.uniform(0.05, 0.95, throws)) / THROWS_A_DAY
        cold = coldness(yearly_mean(START.dayofyear + day) + unusual_warmth[day.astype(int)] + daily_swing(day))
        slowed_by_cold = rng.uniform(*machine.type.slowed_by_cold)
        worn, maintained = _wear(day, rng)
        tightening = rng.uniform(0, 1.2) * machine.type.load
        track_work_day = rng.uniform(0, 2 * days)  # so half of the machines see none
        tightness = tightening * (day > track_work_day)
        severity = _incident_severities(throws, incidents, rng)
        for i in range(throws):
            direction = i % 2
            throw = machine.aged(direction, rng, worn[i], cold[i], slowed_by_cold)
            start, end = _TIGHT_STRETCHES[direction]
            effects.load(throw, rng, start, end, by=tightness[i], edge=0.5)
            throw.changed.clear()  # a tight blade is no fault, so it has no part in where the fault lies
            facts = inflict(throw, None if np.isnan(severity[i]) else fault, severity[i], rng)
            values.append(machine.record(throw, rng))
            time = START + pd.Timedelta(seconds=round(day[i] * SECONDS_A_DAY))
            facts |= {"time": time, "direction": DIRECTIONS[direction], "wear": worn[i], "maintained": maintained[i]}
            rows.append({"turnout": f"sim{seed}-{number:02}", **facts})
    return as_curves(kind, values, rows, f"simulated {type_name(kind)} history")


def _incident_severities(throws: int, incidents: int, rng: Generator) -> np.ndarray:
    """The fault's severity at each throw, and NaN outside the incidents."""
    severity = np.full(throws, np.nan)
    earliest = int(_HEALTHY_SHARE * throws)
    latest = max(earliest + 1, throws - _LONGEST_INCIDENT)
    for first in rng.integers(earliest, latest, incidents):
        incident = severity[first : first + rng.integers(_SHORTEST_INCIDENT, _LONGEST_INCIDENT + 1)]
        typical = rng.uniform(0.2, 0.9)
        incident[:] = np.clip(typical + 0.1 * rng.normal(size=len(incident)), 0, 1)
    return severity


def _wear(day: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """The wear at each throw, and whether the turnout was oiled since the throw before."""
    count = int(day[-1] / min(_OILED_EVERY_DAYS)) + 2
    periods = rng.uniform(*_OILED_EVERY_DAYS, count)
    oilings = np.cumsum(periods) - periods - rng.uniform(0, _LAST_OILED_DAYS)
    worn = wear(day, oilings, rng.uniform(*_CLIMB, count), periods, exponent=rng.uniform(1, 2, count))
    return worn, np.diff(np.searchsorted(oilings, day), prepend=1) > 0
