"""Every curve classifier on every curve data set, on the same leak-free splits."""

import numpy as np

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.simulated import FLEETS, zyj7
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.evaluation.splits import split
from turnout_lib.methods.table import curve_classifiers
from turnout_lib.studies.experiment import Experiment
from turnout_lib.studies.papers.rbf.protocol import costs_for

#: Thousands of normal curves would swamp the methods that weigh all curves alike, so all train on at most this many.
MOST_NORMAL = 300


def simulate(seed: int, quick: bool) -> dict[str, Curves]:
    """The three fleets of the papers' chapters."""
    return {kind: zyj7(seed, 600, 10) if quick and kind == "ZYJ7" else make(seed) for kind, make in FLEETS.items()}


def common_split(curves: Curves, seed: int) -> tuple[Curves, Curves]:
    """30% of the machines for testing, with any reserve machines, and the rest for training. Unknown faults are left out."""
    if "held_out" in curves.meta:
        curves = curves[~curves.meta["held_out"].to_numpy()]
    train, test = split(curves, 0.3, seed)
    return _fewer_normal(train, seed), _fewer_normal(test, seed)


def _fewer_normal(curves: Curves, seed: int) -> Curves:
    normal = np.random.default_rng(seed).permutation(np.flatnonzero(curves.labels == NORMAL))
    return curves[np.setdiff1d(np.arange(len(curves)), normal[MOST_NORMAL:])]


def run(data: dict[str, Curves], seed: int, quick: bool, *, costs: dict[str, float] | None = None) -> Outcome:
    """Each data set is a setting of the outcome."""
    outcome = Outcome(seed)
    for name, curves in data.items():
        train, test = common_split(curves, seed)
        price = costs_for(curves, costs)
        outcome.exhibits[name] = {
            "costs": price,
            "train": len(train),
            "test": len(test),
            "classes": len({*train.labels, *test.labels}),
        }
        for method, model in curve_classifiers(seed, quick, {c: price[c] for c in set(train.labels)}).items():
            outcome.test(name, method, outcome.fit(name, method, model, train), test)
    return outcome


EXPERIMENT = Experiment("comparison", simulate, {"all methods": run}, {"costs": None}, dict)
