"""Every classifier on the real hydraulic rig's two tasks, with equal tuning."""

from functools import partial

from turnout_lib.datasets.downloads import published_hashes
from turnout_lib.datasets.hydraulic import TASKS, TRAINING_PRESSURES
from turnout_lib.datasets.rigs import HYDRAULIC, split_rig
from turnout_lib.methods.table import CURVE_METHODS, candidates
from turnout_lib.studies.comparisons.probes import probe_trial, small_fleets
from turnout_lib.studies.comparisons.trial import trial
from turnout_lib.studies.study import Study

SEED = 0


def jobs(method: str) -> list[partial]:
    """A run for each task. The test cycles have other accumulator pressures than the training ones."""
    found = []
    for setting in HYDRAULIC:
        train, test = split_rig(setting)
        found.append(partial(trial, SEED, method, candidates(method, SEED), train, {setting: test}))
    return found


STUDY = Study(
    "hydraulic",
    {method: candidates(method, SEED) for method in CURVE_METHODS},
    jobs,
    probe=lambda method: probe_trial(method, candidates(method, SEED)[:1], *small_fleets()),
    data=lambda: [published_hashes("hydraulic"), TASKS, TRAINING_PRESSURES],
)
