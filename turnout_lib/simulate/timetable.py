"""What happens at a station from autumn into winter, before any curve is drawn: throws, weather, wear, visits and faults."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.simulate.wear import wear
from turnout_lib.simulate.weather import COLD, WARM, coldness, daily_swing

AUTUMN = pd.Timestamp("2024-09-15")
THROWS_A_DAY = 6
#: The routine events, as ``event`` names them.
EVENTS = TEST, REPLACED, REVERSED, SUPPLY_DIP, IDLE, FASTER_SAMPLING = (
    "obstruction test", "new machine", "reversed throw", "supply dip", "idle time", "faster sampling",
)  # fmt: skip

# The figures below are this project's own choices. None was measured at a station.
#: In this many days, the mean temperature falls from ``weather.WARM`` to ``weather.COLD``.
SEASON_DAYS = 120
#: No fault begins in this many first days.
QUIET_DAYS = 4
#: The incidents of one turnout in a season. An incident is a run of throws with one fault.
INCIDENTS = 10
#: The share of incidents that last for days. The others last one to three throws.
LASTING = 0.12
GREASED_EVERY_DAYS = 30
TESTED_EVERY_DAYS = 30
#: The range of the friction that builds up between greasings, as a share of the level.
USUAL_WEAR = (0.02, 0.08)
#: The friction that builds up in a season on the one turnout that nobody greases.
NEGLECT = 0.3
#: The share of throws that the operator reverses on the way.
REVERSED_SHARE = 0.004
#: The share of throws that are recorded with idle time around them.
IDLE_SHARE = 0.02


@dataclass(frozen=True)
class Timetable:
    """A row for each throw, and one for each logged visit.

    A throw has its ``turnout``, ``time``, ``heading`` (0 towards reverse, 1 towards normal), ``machine`` (a number that
    changes with a replacement), ``temperature``, ``cold`` (from 0 to about 1), ``wear``, ``supply`` (1 is the usual voltage)
    and ``event``. A faulty one has the number of its ``incident``, else -1, and a ``severity`` from 0 to 1.
    """

    throws: pd.DataFrame
    visits: pd.DataFrame


def timetable(days: int, turnouts: int, rng: Generator, prefix: str) -> Timetable:
    """A season of this many ``days``. The turnouts' names begin with ``prefix``."""
    parts = []
    visits = []
    for number in range(turnouts):
        throws, own_visits = _of_turnout(days, number, turnouts, rng)
        name = f"{prefix}-{number + 1:02}"
        parts.append(throws.assign(turnout=name))
        visits += [(name, *visit) for visit in own_visits]
    throws = pd.concat(parts).sort_values("day", ignore_index=True)
    day = throws["day"]
    spells = np.interp(day, np.arange(0, days + 4, 4), rng.normal(0, 2.5, len(np.arange(0, days + 4, 4))))
    throws["temperature"] = WARM + (COLD - WARM) * day / SEASON_DAYS + spells + daily_swing(day)
    throws["cold"] = coldness(throws["temperature"].to_numpy())
    throws["supply"] = 1.0
    for first in rng.integers(QUIET_DAYS, max(days, QUIET_DAYS + 1), max(days // 40, 1)) + rng.uniform(0.1, 0.6):
        during = day.between(first, first + rng.uniform(0.15, 0.3))
        throws.loc[during, "supply"] = rng.uniform(0.8, 0.92)
        throws.loc[during & (throws["event"] == ""), "event"] = SUPPLY_DIP
    throws["time"] = _clock(day)
    logged = pd.DataFrame(visits, columns=["turnout", "time", "kind", "until"])
    return Timetable(
        throws.drop(columns="day"), logged.assign(time=_clock(logged["time"]), until=_clock(logged["until"]))
    )


def _clock(days: pd.Series) -> pd.Series:
    return AUTUMN + pd.to_timedelta((days.astype(float) * 86400).round(), unit="s")


def _of_turnout(days: int, number: int, turnouts: int, rng: Generator) -> tuple[pd.DataFrame, list[tuple]]:
    """The first turnout is never greased, the second is replaced, and the third gets a faster recorder."""
    day = (np.arange(days * THROWS_A_DAY) + rng.uniform(0.05, 0.95, days * THROWS_A_DAY)) / THROWS_A_DAY
    tests = np.arange(rng.integers(QUIET_DAYS, TESTED_EVERY_DAYS), days, TESTED_EVERY_DAYS) + 1 / 24
    gauged = (tests[:, None] + np.array([5, 10, 15]) / 1440).ravel()
    throws = pd.DataFrame({"day": [*day, *gauged], "event": [""] * len(day) + [TEST] * len(gauged)})
    throws = throws.sort_values("day", ignore_index=True)
    day = throws["day"].to_numpy()
    visits: list[tuple] = [(begin, "tested", begin + 1 / 24) for begin in tests]

    if number == 0:
        throws["wear"] = wear(day, [0], NEGLECT, SEASON_DAYS, exponent=1.5)
    else:
        greasings = np.arange(rng.integers(-GREASED_EVERY_DAYS, 0), days, GREASED_EVERY_DAYS) + 0.4
        throws["wear"] = wear(day, greasings, rng.uniform(*USUAL_WEAR), GREASED_EVERY_DAYS)
        # The log has only the date of a greasing, and lacks one in five.
        visits += [(np.floor(at), "greased", np.nan) for at in greasings if at > 0 and rng.random() > 0.2]
    throws["machine"] = number
    changed_at = np.floor(rng.uniform(0.4, 0.6) * days) + 0.45
    later = (day > changed_at) & (throws["event"] == "")
    if number == 1:
        throws.loc[day > changed_at, "machine"] = turnouts
        throws.loc[later, "event"] = REPLACED
        visits.append((np.floor(changed_at), "replaced", np.nan))
    if number == 2:
        throws.loc[later, "event"] = FASTER_SAMPLING
    chance = np.where(throws["event"] == "", rng.random(len(day)), 1)
    throws.loc[chance < REVERSED_SHARE + IDLE_SHARE, "event"] = IDLE
    throws.loc[chance < REVERSED_SHARE, "event"] = REVERSED

    arrives = ~throws["event"].isin([TEST, REVERSED])
    throws["heading"] = (arrives.cumsum() - arrives + number) % 2
    return throws.assign(**_incidents(day, arrives.to_numpy(), days, number, rng)), visits


def _incidents(day: np.ndarray, possible: np.ndarray, days: int, number: int, rng: Generator) -> dict[str, np.ndarray]:
    incident = np.full(len(day), -1)
    severity = np.full(len(day), np.nan)
    rows = np.flatnonzero(possible & (day > QUIET_DAYS))
    count = round(INCIDENTS * days / SEASON_DAYS) if len(rows) else 0
    for each, first in enumerate(rng.integers(max(len(rows), 1), size=count)):
        length = rng.integers(12, 30) if rng.random() < LASTING else rng.integers(1, 4)
        struck = rows[first : first + length]
        incident[struck] = number * count + each
        severity[struck] = np.clip(rng.random() + rng.normal(0, 0.04, len(struck)), 0, 1)
    return {"incident": incident, "severity": severity}
