"""Our classifier and its rivals at their defaults, on real faults, with the two checks for a learned sensor."""

from functools import partial

from turnout_lib.datasets.actuator import LOADS, load_actuator, split_by_run
from turnout_lib.datasets.downloads import published_hashes
from turnout_lib.evaluation.perturb import JITTER, perturb
from turnout_lib.methods.peers import AEON
from turnout_lib.methods.table import CURVE_METHODS, FIELD_RIVALS, OURS, Request
from turnout_lib.studies.comparisons.probes import probe_trial, small_fleets
from turnout_lib.studies.comparisons.trial import trial
from turnout_lib.studies.study import Study

LATER_RUNS = "runs 6-10"
UNSEEN_LOAD = "unseen load"
METHODS = {name: CURVE_METHODS[name].build(Request()) for name in (OURS, *AEON, *FIELD_RIVALS)}


def jobs(method: str) -> list[partial]:
    """Each load is held out in turn, and the three results are pooled."""
    curves = load_actuator()
    train, test = split_by_run(curves)
    splits = [(train, {LATER_RUNS: test, JITTER: perturb(test, JITTER)})]
    for load in LOADS:
        seen, unseen = split_by_run(curves, unseen_load=load)
        splits.append((seen, {UNSEEN_LOAD: unseen}))
    return [partial(trial, 0, method, [METHODS[method]], *parts) for parts in splits]


STUDY = Study(
    "actuator",
    METHODS,
    jobs,
    probe=lambda method: probe_trial(method, [METHODS[method]], *small_fleets()),
    data=lambda: [published_hashes("actuator"), perturb(small_fleets()[1], JITTER)],
)
