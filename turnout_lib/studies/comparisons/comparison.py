"""Every curve classifier at its defaults on the same leak-free splits: the comparison that runs on a user's data."""

from dataclasses import replace
from importlib.util import find_spec

import numpy as np

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.simulated import FLEETS, zyj7
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.evaluation.splits import TEST_SHARE, split
from turnout_lib.methods.peers import AEON
from turnout_lib.methods.table import CURVE_METHODS, OURS, Request
from turnout_lib.station.detect.terms import FLAGGED
from turnout_lib.station.diagnosis import diagnose
from turnout_lib.studies.experiment import Experiment
from turnout_lib.studies.papers.rbf.costs import costs_for

#: Thousands of normal curves would swamp the methods that weigh all curves alike, so all train on at most this many.
MOST_NORMAL = 300
NO_LABELS = "turnout diagnose, with no labels"


def simulate(seed: int, quick: bool) -> dict[str, Curves]:
    """The three fleets of the papers' chapters."""
    return {kind: zyj7(seed, 600, 10) if quick and kind == "ZYJ7" else make(seed) for kind, make in FLEETS.items()}


def common_split(curves: Curves, seed: int) -> tuple[Curves, Curves]:
    """30% of the machines for testing, with any reserve machines, and the rest for training. Unknown faults are left out."""
    if "held_out" in curves.meta:
        curves = curves[~curves.meta["held_out"].to_numpy()]
    train, test = split(curves, TEST_SHARE, seed)
    return _fewer_normal(train, seed), _fewer_normal(test, seed)


def _fewer_normal(curves: Curves, seed: int) -> Curves:
    normal = np.random.default_rng(seed).permutation(np.flatnonzero(curves.labels == NORMAL))
    return curves[np.setdiff1d(np.arange(len(curves)), normal[MOST_NORMAL:])]


def run(data: dict[str, Curves], seed: int, quick: bool, *, costs: dict[str, float] | None = None) -> Outcome:
    """Each data set is a setting. The peers take part if they are installed, unless the build is quick."""
    outcome = Outcome(seed)
    with_peers = not quick and find_spec("aeon") is not None
    for name, curves in data.items():
        train, test = common_split(curves, seed)
        known_costs = {label: cost for label, cost in costs_for(curves, costs).items() if label in train.labels}
        for method in CURVE_METHODS.values():
            if with_peers or method.name not in AEON:
                model = method.build(Request(seed, quick, None if method.name == OURS else known_costs))
                outcome.test(name, method.name, outcome.fit(name, method.name, model, train), test)
    return outcome


def without_labels(setting: str, export: Curves, test: Curves, seed: int) -> Outcome:
    """What the station tool says of the ``test`` throws, given the whole ``export`` and none of its labels."""
    operations = diagnose(replace(export, meta=export.meta.assign(label=""))).operations
    said = operations["diagnosis"].where(operations["status"].isin(FLAGGED), NORMAL)
    outcome = Outcome(seed)
    by_id = dict(zip(operations["operation_id"], said, strict=True))
    outcome.tally(setting, NO_LABELS, test, test.meta["operation_id"].map(by_id).to_numpy())
    return outcome


EXPERIMENT = Experiment("comparison", simulate, {"all methods": run}, {"costs": None})
