"""The case that a station has: a hundred or more healthy curves, and one to five examples of each fault."""

import warnings
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.downloads import published_hashes
from turnout_lib.datasets.export import EXPORT_HASH
from turnout_lib.datasets.rigs import HYDRAULIC, split_rig
from turnout_lib.datasets.simulated import known_faults
from turnout_lib.datasets.sketched import load_sketched, sketched
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.evaluation.splits import units
from turnout_lib.methods.partition import thin
from turnout_lib.methods.table import CURVE_METHODS, FIELD_RIVALS, FOREST, OURS, Request
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.studies.comparisons.probes import PROBE, cut_down, probe_trial, small_fleets
from turnout_lib.studies.comparisons.trial import class_scores
from turnout_lib.studies.study import Study

SKETCHED = "faults drawn on real curves"
SIMULATED = "simulated ZD6"
SETS = (SKETCHED, SIMULATED, *HYDRAULIC)
SHOTS = (1, 2, 5)
SEEDS = (0, 1, 2)
#: To compare misses fairly, every threshold is also set so that this share of healthy throws raises an alarm.
QUIET = 0.02
#: The share of faults that are missed at that threshold.
MISSED_WHEN_QUIET = "missed when quiet"
#: MultiRocket-Hydra is left out, since it would take longer than all of these together.
METHODS = {name: CURVE_METHODS[name].build(Request()) for name in (OURS, *FIELD_RIVALS, FOREST, "MiniRocket", "QUANT")}


@cache
def _task(name: str, shots: int, seed: int) -> tuple[Curves, Curves]:
    """The test curves come from other machines or, on the rig, from other accumulator pressures."""
    if name == SKETCHED:
        return load_sketched(shots, seed)
    if name == SIMULATED:
        faults = known_faults("ZD6")
        train = simulate_fleet("ZD6", {NORMAL: 300, **dict.fromkeys(faults, shots)}, 30, 4000 + 10 * shots + seed)
        return train, simulate_fleet("ZD6", {NORMAL: 300, **dict.fromkeys(faults, 20)}, 30, 4100 + seed)
    train, test = split_rig(name)
    healthy = train.labels == NORMAL
    faulty = np.flatnonzero(~healthy)
    some = thin(train.labels[faulty], shots * len(set(train.labels[faulty])), np.random.default_rng([seed, shots]))
    return train[np.union1d(np.flatnonzero(healthy), faulty[some])], test


def run(seed: int, setting: str, method: str, model: Any, train: Curves, test: Curves) -> pd.DataFrame:
    """A method's answers as it gives them and, if it has scores, its misses when its threshold is set on the test curves."""
    outcome = Outcome(seed)
    with warnings.catch_warnings(action="ignore"):
        fitted = outcome.fit(setting, method, clone(model), train)
        outcome.test(setting, method, fitted, test)
        scores = class_scores(fitted, test)
    if scores is not None:
        is_fault = fitted.classes_ != NORMAL
        alarm = scores[:, is_fault].max(axis=1) - scores[:, ~is_fault][:, 0]
        healthy = test.labels == NORMAL
        missed = alarm[~healthy] <= np.quantile(alarm[healthy], 1 - QUIET, method="higher")
        outcome.measure(setting, method, MISSED_WHEN_QUIET, missed, units(test).of_rows[~healthy])
    return outcome.scores


def jobs(method: str) -> list[partial]:
    """Each seed draws its own examples. A setting reads ``hydraulic pump: 5``."""
    return [
        partial(run, seed, f"{name}: {n}", method, CURVE_METHODS[method].build(Request(seed)), *_task(name, n, seed))
        for name, n, seed in product(SETS, SHOTS, SEEDS)
    ]


def probe(method: str) -> pd.DataFrame:
    """A small simulated fleet."""
    if CURVE_METHODS[method].needs:
        return probe_trial(method, [METHODS[method]], *small_fleets())
    return run(0, PROBE, method, cut_down(METHODS[method]), *small_fleets())


STUDY = Study(
    "station",
    METHODS,
    jobs,
    probe,
    data=lambda: [
        EXPORT_HASH,
        published_hashes("hydraulic"),
        SHOTS,
        SEEDS,
        _task(SIMULATED, SHOTS[0], SEEDS[0]),
        sketched(small_fleets()[0][:4], 1, np.random.default_rng(0)),
    ],
)
