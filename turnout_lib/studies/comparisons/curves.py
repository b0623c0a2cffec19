"""Every classifier on the three fleets and the real actuator, with equal tuning, and under changed conditions."""

from functools import cache, partial

import numpy as np

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.downloads import published_hashes
from turnout_lib.datasets.rigs import ACTUATOR, split_rig
from turnout_lib.datasets.simulated import FLEETS, ZD6_COSTS
from turnout_lib.evaluation.perturb import CHANGES, HALF_RATE, NEW_STATION, perturb
from turnout_lib.methods.partition import thin
from turnout_lib.methods.table import CURVE_METHODS, candidates
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.studies.comparisons.fleet_split import common_split
from turnout_lib.studies.comparisons.probes import probe_trial, small_fleets
from turnout_lib.studies.comparisons.trial import trial
from turnout_lib.studies.study import Study

UNCHANGED = "unchanged"
#: The setting that counts false alarms: healthy throws of machines that no model has seen.
SERVICE = "1,000 normal throws"
FLEET_SEEDS = (0, 1, 2)
ACTUATOR_SEEDS = (0, 1, 2)
#: Each changed condition is tested on at most so many curves, to spare the slow peers.
CHANGED_CURVES = 200
#: Added to the seed of the ``SERVICE`` fleet, so that its machines are new ones.
_SERVICE_SEEDS = 5000

#: Curves to train on, and the test curves of each setting.
Task = tuple[Curves, dict[str, Curves]]


def jobs(method: str) -> list[partial]:
    """A setting is a data set's name, or that and a condition: ``ZD6: noise, 3%``."""
    runs = [(ACTUATOR, seed) for seed in ACTUATOR_SEEDS] + [(kind, seed) for kind in FLEETS for seed in FLEET_SEEDS]
    return [job(method, name, seed) for name, seed in runs]


def job(method: str, name: str, seed: int) -> partial:
    """One method's run on one data set."""
    return partial(trial, seed, method, candidates(method, seed), *_task(name, seed))


@cache
def _task(name: str, seed: int) -> Task:
    train, test = split_rig(name) if name == ACTUATOR else common_split(FLEETS[name](seed), seed)
    some = test[thin(test.labels, CHANGED_CURVES, np.random.default_rng(seed))]
    changes = [change for change in (*CHANGES, HALF_RATE) if change != NEW_STATION or name != ACTUATOR]
    tests = {name: test, f"{name}: {UNCHANGED}": some}
    tests |= {f"{name}: {change}": perturb(some, change, seed) for change in changes}
    if name != ACTUATOR:
        tests[f"{name}: {SERVICE}"] = simulate_fleet(name, {NORMAL: 1000}, machines=50, seed=_SERVICE_SEEDS + seed)
    return train, tests


STUDY = Study(
    "curves",
    {method: candidates(method, 0) for method in CURVE_METHODS},
    jobs,
    probe=lambda method: probe_trial(method, candidates(method, 0), *small_fleets()),
    data=lambda: [published_hashes("actuator"), ACTUATOR_SEEDS, FLEET_SEEDS, [_task(kind, 0) for kind in FLEETS]],
    costs=ZD6_COSTS,
)
