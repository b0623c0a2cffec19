"""Every classifier on the three fleets and the real actuator, with equal tuning, and under changed conditions."""

from functools import partial

import numpy as np

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.actuator import load_actuator, split_by_run
from turnout_lib.datasets.simulated import FLEETS
from turnout_lib.evaluation.perturb import CHANGES, HALF_RATE, NEW_STATION, perturb
from turnout_lib.methods.partition import thin
from turnout_lib.methods.table import CURVE_METHODS, candidates
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.studies.comparisons.comparison import common_split
from turnout_lib.studies.comparisons.trial import trial

ACTUATOR, UNCHANGED, SERVICE = "actuator", "unchanged", "1,000 normal throws"
FLEET_SEEDS, ACTUATOR_SEEDS = (0, 1, 2), (0, 1)
CHANGED_CURVES = 200


def jobs() -> list[partial]:
    """A setting is a data set's name, or that and a condition: ``ZD6: noise, 3%``."""
    return [job for seed in ACTUATOR_SEEDS for job in _jobs(ACTUATOR, seed, *split_by_run(load_actuator()))] + [
        job for kind in FLEETS for seed in FLEET_SEEDS for job in fleet_jobs(kind, seed)
    ]


def fleet_jobs(kind: str, seed: int) -> list[partial]:
    """The runs on one simulated fleet."""
    return _jobs(kind, seed, *common_split(FLEETS[kind](seed), seed))


def _jobs(name: str, seed: int, train: Curves, test: Curves) -> list[partial]:
    some = test[thin(test.labels, CHANGED_CURVES, np.random.default_rng(seed))]
    changes = [change for change in (*CHANGES, HALF_RATE) if change != NEW_STATION or name != ACTUATOR]
    tests = {name: test, f"{name}: {UNCHANGED}": some} | {
        f"{name}: {change}": perturb(some, change, seed) for change in changes
    }
    if name != ACTUATOR:
        tests[f"{name}: {SERVICE}"] = simulate_fleet(name, {NORMAL: 1000}, 50, 5000 + seed)
    return [partial(trial, seed, method, candidates(method, seed), train, tests) for method in CURVE_METHODS]
