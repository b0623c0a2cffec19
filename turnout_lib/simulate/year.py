"""A station through a whole year of weather and uneven use, where nobody keeps a log."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.curves.container import Curves
from turnout_lib.machines import effects
from turnout_lib.simulate.fleet import SECONDS_A_DAY, as_curves, faults_of, inflict
from turnout_lib.simulate.machines import DIRECTIONS, REFERENCE_LOAD, Machine, type_name
from turnout_lib.simulate.wear import wear
from turnout_lib.simulate.weather import DAYS_A_YEAR, coldness, daily_swing, spells, yearly_mean

NEW_YEAR = pd.Timestamp("2023-01-01")
#: The throws a day of each turnout. The first two are neglected, and the last two are mostly idle.
THROWS_A_DAY = (4, 3, 6, 5, 4, 3, 0.5, 0.2)
NEGLECTED = 2
#: The range of the friction that builds up between greasings, as a share of the level.
USUAL_WEAR = (0.03, 0.11)
GREASED_EVERY_DAYS = (25, 50)
#: The range of a neglected turnout's friction after a year.
NEGLECT = (0.35, 0.5)
RAINY_SHARE = 0.12
#: Rain may lubricate the slide chairs or wash their grease off, so it changes friction by a share in this range.
RAIN_FRICTION = (-0.08, 0.12)
#: Above this temperature, in degrees Celsius, the rails lengthen and bind the lock.
HOT = 26.0
#: The load that this adds to locking for each degree, as a share of the level.
BINDING = 0.015
#: The share of throws at which an incident of one to three throws begins.
INCIDENT_SHARE = 0.004


def simulate_year(kind: str = "S700K", seed: int = 0, days: int = DAYS_A_YEAR) -> Curves:
    """Simulate eight turnouts from a day drawn at random, through cold, heat, rain and unlogged greasing.

    ``meta`` adds the truth: a fault's ``severity``, and the ``wear`` since the first throw, as a share of the level.
    """
    rng = np.random.default_rng([seed, 3, *type_name(kind).encode()])
    faults = list(faults_of(kind).values())
    first_day = rng.integers(DAYS_A_YEAR)
    unusual_warmth = spells(days, rng)
    rain = rng.uniform(*RAIN_FRICTION, days) * (rng.random(days) < RAINY_SHARE)
    values = []
    rows: list[dict[str, Any]] = []
    for number, rate in enumerate(THROWS_A_DAY):
        machine = Machine(kind, rng)
        day = np.sort(rng.uniform(0, days, round(rate * days)))
        temperature = yearly_mean(first_day + day) + unusual_warmth[day.astype(int)] + daily_swing(day)
        cold = coldness(temperature)
        slowed_by_cold = rng.uniform(*machine.type.slowed_by_cold)
        wet = rng.uniform(0.7, 1.3) * rain[day.astype(int)]
        bound = rng.uniform(0.7, 1.3) * BINDING * np.maximum(temperature - HOT, 0) * machine.type.load / REFERENCE_LOAD
        worn = _wear(day, number < NEGLECTED, rng)
        fault, severity, left = None, np.nan, 0
        for i in range(len(day)):
            if not left and rng.random() < INCIDENT_SHARE:
                fault, severity, left = faults[rng.integers(len(faults))], rng.random(), int(rng.integers(1, 4))
            throw = machine.aged(i % 2, rng, worn[i], cold[i], slowed_by_cold, wet[i])
            effects.load(throw, rng, 0.84, 1, by=bound[i], edge=0.5)
            throw.changed.clear()  # heat is no fault, so it has no part in where a fault lies
            facts = inflict(throw, fault if left else None, severity, rng)
            left = max(left - 1, 0)
            values.append(machine.record(throw, rng))
            time = NEW_YEAR + pd.Timedelta(seconds=round((first_day + day[i]) * SECONDS_A_DAY))
            facts |= {"time": time, "direction": DIRECTIONS[i % 2], "temperature": round(temperature[i], 1)}
            rows.append({"turnout": f"sim{seed}-{number + 1:02}", "wear": worn[i], **facts})
    return as_curves(kind, values, rows, f"simulated {type_name(kind)} year")


def _wear(day: np.ndarray, neglected: bool, rng: Generator) -> np.ndarray:
    if neglected:
        return wear(day, [0], rng.uniform(*NEGLECT), DAYS_A_YEAR, exponent=rng.uniform(1, 2))
    period = rng.uniform(*GREASED_EVERY_DAYS)
    return wear(day, np.arange(0, day.max(initial=1), period), rng.uniform(*USUAL_WEAR), period)
