"""Turnouts followed over time: wear, weather, maintenance and incidents."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.curves.container import Curves
from turnout_lib.machines import effects
from turnout_lib.simulate.fleet import SECONDS_A_DAY, START, as_curves, faults_of, inflict
from turnout_lib.simulate.machines import DIRECTIONS, Machine, machine_type, type_name

THROWS_A_DAY = 6
#: Incidents begin after this share of the history, and last between the two numbers of throws below.
_HEALTHY_SHARE = 0.7
_SHORTEST_INCIDENT = 4
_LONGEST_INCIDENT = 8
#: ``START`` lies this many days after the coldest day of the year.
_DAYS_AFTER_MIDWINTER = 45
#: The shares of the run between which a tight blade drags, for each direction: as it locks, and as it unlocks.
_TIGHT_STRETCHES = ((0.85, 1), (0.05, 0.22))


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
    fault = faults_of(kind)[machine_type(kind).incident]
    days = throws / THROWS_A_DAY
    weather = effects.texture(rng, int(days) + 60, width=3)
    values = []
    rows: list[dict[str, Any]] = []
    for number in range(1, machines + 1):
        machine = Machine(kind, rng)
        day = (np.arange(throws) + rng.uniform(0.05, 0.95, throws)) / THROWS_A_DAY
        cold = _cold(day, weather)
        wear, maintained = _wear(day, rng)
        tightening = rng.uniform(0, 1.2) * machine.type.load
        track_work_day = rng.uniform(0, 2 * days)  # so half of the machines see none
        tightness = tightening * (day > track_work_day)
        severity = _incident_severities(throws, incidents, rng)
        for i in range(throws):
            direction = i % 2
            throw = machine.aged(direction, rng, wear[i], cold[i] * machine.type.slowed_in_history)
            start, end = _TIGHT_STRETCHES[direction]
            effects.load(throw, rng, start, end, by=tightness[i], edge=0.5)
            throw.changed.clear()  # a tight blade is no fault, so it has no part in where the fault lies
            facts = inflict(throw, None if np.isnan(severity[i]) else fault, severity[i], rng)
            values.append(machine.record(throw, rng))
            time = START + pd.Timedelta(seconds=round(day[i] * SECONDS_A_DAY))
            facts |= {"time": time, "direction": DIRECTIONS[direction], "wear": wear[i], "maintained": maintained[i]}
            rows.append({"turnout": f"sim{seed}-{number:02}", **facts})
    return as_curves(kind, values, rows, f"simulated {type_name(kind)} history")


def _cold(day: np.ndarray, weather: np.ndarray) -> np.ndarray:
    """How cold each throw is, from about -1 in midsummer to 1 in midwinter. ``weather`` is each day's unusual warmth."""
    season = np.cos(2 * np.pi * (day + _DAYS_AFTER_MIDWINTER) / 365)
    night = 0.3 * np.cos(2 * np.pi * day)
    return season + night - 0.25 * weather[day.astype(int)]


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
    """Friction that climbs by 10-40% between oilings, which come every 5 to 12 weeks; and the first throw after each."""
    wear = np.zeros(len(day))
    maintained = np.zeros(len(day), dtype=bool)
    oiled = -rng.uniform(0, 20)
    while oiled < day[-1]:
        period = rng.uniform(35, 85)
        left_after_oiling = rng.uniform(0, 0.02)
        climb = rng.uniform(0.1, 0.4)
        exponent = rng.uniform(1, 2)
        spell = np.flatnonzero((day >= oiled) & (day < oiled + period))
        wear[spell] = left_after_oiling + climb * ((day[spell] - oiled) / period) ** exponent
        maintained[spell[:1]] = oiled > 0
        oiled += period
    return wear, maintained
