"""How well the unlabelled tool does on simulated fleets beside three simple alarms, and how well its forecasts cover.

The seeds here were not used while the tool was designed.
"""

from functools import partial

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.simulate.history import simulate_history
from turnout_lib.station.detect.columns import RISES
from turnout_lib.station.detect.terms import FLAGGED
from turnout_lib.station.detect.wear import MEASURES
from turnout_lib.station.diagnosis import diagnose
from turnout_lib.station.options import StationOptions
from turnout_lib.studies.comparisons.detector.data import NEW_KINDS, THROWS, TYPES, fleet_with_faults
from turnout_lib.studies.comparisons.detector.lives import SHAPES, forecasts_of
from turnout_lib.studies.comparisons.detector.rivals import FALSE_ALARMS, OURS, missed, our_scores, rivals_missed
from turnout_lib.studies.study import Study

SEEDS = (4020, 4021, 4022)
#: The machines in each kind of fleet. With 200 throws a machine has a reference of its own; with 3 it relies on the fleet's.
FLEETS = {"200 throws a machine": 30, "3 throws a machine": 2000}
SEVERITIES = {"mild": (0, 1 / 3), "moderate": (1 / 3, 2 / 3), "gross": (2 / 3, 1.01)}
#: The bootstrap resamples groups of a fleet's machines. There are this many groups.
UNITS = 30
#: The limit is forecast on this many simulated lives of each shape of wear.
LIVES = 300


def jobs(method: str) -> list[partial]:
    """Detection on each kind of fleet, and forecasts on histories."""
    found = [partial(detection, kind, fleet, seed) for kind in TYPES for fleet in FLEETS for seed in SEEDS]
    found += [partial(forecasts, kind, seed) for kind, seed in zip(TYPES, SEEDS, strict=True)]
    return [*found, partial(limit_dates, SEEDS[0])]


def detection(kind: str, fleet: str, seed: int, throws: int = THROWS) -> pd.DataFrame:
    """What the tool flags as it stands, and each method's misses when its threshold gives 2 false alarms in 1,000."""
    curves = fleet_with_faults(kind, FLEETS[fleet], seed, throws)
    meta = curves.meta
    found = diagnose(curves).operations
    flagged = found["status"].isin(FLAGGED).to_numpy()
    healthy = curves.labels == NORMAL
    new = meta["label"].isin(list(NEW_KINDS))
    clear = meta["severity"] >= SEVERITIES["moderate"][0]
    unit = np.char.mod(f"{seed}-%d", pd.factorize(meta["turnout"])[0] % UNITS)

    outcome = Outcome(seed)
    setting = f"{kind}: {fleet}"
    subsets = {"false alarms": healthy, "moderate and gross": clear, "new kinds": new & clear}
    subsets |= {name: meta["severity"].between(*ends, "left") for name, ends in SEVERITIES.items()}
    for name, rows in subsets.items():
        outcome.measure(setting, OURS, name, flagged[rows], unit[rows])
    named = flagged & ~healthy & ~new
    outcome.measure(setting, OURS, "named", (found["diagnosis"] == meta["label"])[named], unit[named])
    misses = {OURS: missed(our_scores(found), healthy, ~healthy)}
    misses |= rivals_missed(curves, FLEETS[fleet] <= UNITS, healthy, ~healthy, seed)
    for method, was_missed in misses.items():
        outcome.measure(setting, method, "missed", was_missed, unit[~healthy])
    return outcome.scores


def forecasts(kind: str, seed: int) -> pd.DataFrame:
    """Cut histories short, and count how often the later throw lies in its forecast interval.

    A forecast is skipped if the turnout was maintained before that throw.
    """
    curves = simulate_history(kind, 600, 12, 0, seed)
    visits = curves.meta.loc[curves.meta["maintained"], ["turnout", "time"]]
    rises = diagnose(curves, maintenance=visits).operations[list(RISES)].to_numpy()
    throws = curves.meta.groupby("turnout")
    outcome = Outcome(seed)
    for cut in range(100, 550, 100):
        listed = diagnose(curves[(throws.cumcount() < cut).to_numpy()], maintenance=visits).turnouts
        for row in listed.dropna(subset="forecast").itertuples():
            ahead = throws.indices[row.turnout][cut : cut + StationOptions().horizon]
            if not curves.meta["maintained"].iloc[ahead].any():
                came = rises[ahead[-1], MEASURES.index(row.measure)]
                outcome.measure(kind, OURS, "covered", row.forecast_low <= came <= row.forecast_high, row.turnout)
                outcome.measure(kind, OURS, "interval width", row.forecast_high - row.forecast_low, row.turnout)
    return outcome.scores


def limit_dates(seed: int) -> pd.DataFrame:
    """How near the forecast of the limit comes to the truth, for each shape of wear."""
    outcome = Outcome(seed)
    for shape in SHAPES:
        found = forecasts_of(shape, LIVES, seed)
        lives = np.char.mod("life %d", np.arange(LIVES) % UNITS)
        outcome.measure(shape, OURS, "within twice", (found["times"] <= 2).to_numpy(), lives)
        outcome.measure(shape, OURS, "limit covered", found["covered"].to_numpy(), lives)
    return outcome.scores


STUDY = Study(
    "alarms",
    {"the tool and its rivals": [StationOptions().sigmas, FALSE_ALARMS]},
    jobs,
    probe=lambda method: detection("S700K", "200 throws a machine", SEEDS[0], 600),
    data=lambda: [SEEDS, THROWS, FLEETS, [fleet_with_faults(kind, 30, SEEDS[0], 600) for kind in TYPES]],
)
