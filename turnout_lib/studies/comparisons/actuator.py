"""Our classifier beside the three peers at their defaults, on real faults, with the two checks for a learned sensor."""

from functools import partial

from turnout_lib.datasets.actuator import LOADS, load_actuator, split_by_run
from turnout_lib.evaluation.perturb import JITTER, perturb
from turnout_lib.methods.peers import AEON
from turnout_lib.methods.table import OURS, entrants
from turnout_lib.studies.comparisons.trial import trial

LATER_RUNS, UNSEEN_LOAD = "runs 6-10", "unseen load"


def jobs() -> list[partial]:
    """Each load is held out in turn, and the three results are pooled."""
    curves = load_actuator()
    train, test = split_by_run(curves)
    splits = [(train, {LATER_RUNS: test, JITTER: perturb(test, JITTER)})]
    splits += [(seen, {UNSEEN_LOAD: unseen}) for seen, unseen in (split_by_run(curves, load) for load in LOADS)]
    return [partial(trial, 0, name, [entrants(0)[name]], *parts) for name in (OURS, *AEON) for parts in splits]
