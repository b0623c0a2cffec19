"""The unlabelled tool through a season of routine events, from two generators: simulated machines, and real curves redrawn.

The seeds here were not used while the tool was designed, but both generators were.
"""

from functools import partial

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL, PHASES, UNKNOWN, Curves, concatenate
from turnout_lib.datasets.export import EXPORT_HASH, real_export
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.simulate.redrawn import redrawn_season, with_sketches
from turnout_lib.simulate.season import Season
from turnout_lib.simulate.timetable import REVERSED, SUPPLY_DIP, TEST
from turnout_lib.simulate.year import simulate_year
from turnout_lib.station.alarms import gather
from turnout_lib.station.detect.terms import FLAGGED, WEAR
from turnout_lib.station.diagnosis import diagnose
from turnout_lib.station.options import StationOptions
from turnout_lib.studies.comparisons.detector.data import REDRAWN, RIGHT, TYPES, season
from turnout_lib.studies.comparisons.detector.rivals import FALSE_ALARMS, OURS, missed, our_scores, rivals_missed
from turnout_lib.studies.study import Study

SIMULATED, REAL = "simulated machines", "real curves"
EXPORT = "the export itself, a throw or two a machine"
SEEDS = (4210, 4211, 4212, 4213)
#: A throw without a fault is healthy up to this wear. Beyond it, a flag is neither right nor wrong.
WORN = 0.1
#: The types that go through a whole year, and their settings. Wear hardly shows in a ZYJ7's currents.
YEARS = {kind: f"a year, {kind}" for kind in ("S700K", "ZD6")}
#: In a simulated year, a turnout that is greased stays under this wear.
HARMLESS_WEAR = 0.12
#: Wear above this counts as a clear fault.
CLEAR_WEAR = 0.25
#: The export is small, so it is copied this many times. In each copy, another share of its throws is given faults.
COPIES = 8
FAULTY_SHARE = 0.1


def jobs(generator: str) -> list[partial]:
    """Each kind of station for each seed."""
    if generator == SIMULATED:
        years = [partial(on_year, kind, seed) for kind in YEARS for seed in SEEDS]
        return [partial(on_season, kind, seed) for kind in TYPES for seed in SEEDS] + years
    return [partial(on_season, name, seed) for name in REDRAWN for seed in SEEDS] + [
        partial(on_export, seed) for seed in SEEDS
    ]


def on_season(name: str, seed: int) -> pd.DataFrame:
    """The scores on one station."""
    return _score_season(name, season(name, seed), seed)


def _score_season(name: str, station: Season, seed: int) -> pd.DataFrame:
    curves = station.curves
    found = diagnose(curves, maintenance=station.visits).operations
    healthy = ((curves.labels == NORMAL) & (curves.meta["wear"] < WORN)).to_numpy()
    outcome = _verdicts(name, curves, found, healthy, seed)
    # The rivals can't read a log of visits or a direction, so they aren't charged with the events that those explain.
    plain = healthy & ~curves.meta["event"].isin([TEST, REVERSED, SUPPLY_DIP]).to_numpy()
    faulty = curves.labels != NORMAL
    misses = {OURS: missed(our_scores(found), plain, faulty)} | rivals_missed(curves, True, plain, faulty, seed)
    for method, was_missed in misses.items():
        outcome.measure(name, method, "missed", was_missed, curves.meta["turnout"].to_numpy()[faulty])
    return outcome.scores


def on_year(kind: str, seed: int) -> pd.DataFrame:
    """The scores through a year of rain, heat, idle turnouts and unlogged greasing. Odd seeds have no temperature."""
    curves = simulate_year(kind, seed)
    meta = curves.meta
    if seed % 2:
        meta["temperature"] = np.nan
    found = diagnose(curves).operations
    flagged = found["status"].isin(FLAGGED)
    alarms, _ = gather(found.assign(alarm=0, moment=found.index))
    harmless = (meta["label"] == NORMAL) & (meta["wear"] < HARMLESS_WEAR)
    measures = {
        "moderate and gross": (flagged, (meta["severity"] >= 1 / 3) | (meta["wear"] > CLEAR_WEAR)),
        "false alarms": (flagged, harmless),
        "harmless alarms": (harmless, (alarms > 0) & ~alarms.duplicated()),
    }
    outcome = Outcome(seed)
    for name, (values, rows) in measures.items():
        outcome.measure(YEARS[kind], OURS, name, values[rows].to_numpy(), meta["turnout"][rows].to_numpy())
    return outcome.scores


def on_export(seed: int) -> pd.DataFrame:
    """The real export as it is, and with sketched faults on some of its throws."""
    export = real_export()
    copies = [with_sketches(export, FAULTY_SHARE, seed * COPIES + copy) for copy in range(COPIES)]
    found = pd.concat([diagnose(copy).operations for copy in copies], ignore_index=True)
    curves = concatenate(copies)
    outcome = _verdicts(EXPORT, curves, found, curves.labels == NORMAL, seed)
    untouched = diagnose(export).operations["status"].isin(FLAGGED)
    outcome.measure(EXPORT, OURS, "flagged untouched", untouched, export.meta["turnout"].to_numpy())
    return outcome.scores


def _verdicts(setting: str, curves: Curves, found: pd.DataFrame, healthy: np.ndarray, seed: int) -> Outcome:
    """How right the tool's verdicts are at its defaults."""
    truth = curves.labels
    flagged = found["status"].isin(FLAGGED).to_numpy()
    faulty = truth != NORMAL
    right = [RIGHT.get(name, ((), ())) for name in truth]
    right_stage = np.array([stage in stages for stage, (stages, _) in zip(found["stage"], right, strict=True)])
    right_symptom = np.array(
        [symptom in symptoms for symptom, (_, symptoms) in zip(found["symptom"], right, strict=True)]
    )
    right_name = (found["diagnosis"] == truth).to_numpy()
    has_name = ~found["diagnosis"].isin([UNKNOWN, WEAR]).to_numpy()
    measures = {
        "moderate and gross": (flagged, (curves.meta["severity"] >= 1 / 3).to_numpy()),
        "false alarms": (flagged, healthy),
        "routine flags": (healthy, flagged & (healthy | faulty)),
        "stage and symptom": (right_stage & right_symptom, flagged & faulty),
        "named": (right_name, flagged & faulty),
        "misdirected": (has_name & ~right_name & ~right_stage, flagged & faulty),
    }
    outcome = Outcome(seed)
    for name, (values, rows) in measures.items():
        outcome.measure(setting, OURS, name, values[rows], curves.meta["turnout"].to_numpy()[rows])
    return outcome


def _short_season(generator: str) -> Season:
    if generator == SIMULATED:
        return season("S700K", SEEDS[0], days=12)
    return redrawn_season(simulate_fleet("ZYJ7", {NORMAL: 20}, 10), PHASES, days=12, machines=6)


STUDY = Study(
    "seasons",
    {generator: [StationOptions().sigmas, FALSE_ALARMS, WORN] for generator in (SIMULATED, REAL)},
    jobs,
    probe=lambda generator: _score_season(generator, _short_season(generator), 0),
    data=lambda: [SEEDS, EXPORT_HASH, FAULTY_SHARE, COPIES, [_short_season(name).curves for name in (SIMULATED, REAL)]],
)
