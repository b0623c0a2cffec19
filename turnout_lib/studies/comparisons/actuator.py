"""Our classifier and its rivals at their defaults, on real faults, with the two checks for a learned sensor."""

import warnings
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.actuator import LOADS, load_actuator, split_by_run
from turnout_lib.datasets.downloads import published_hashes
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.evaluation.perturb import JITTER, perturb
from turnout_lib.evaluation.splits import units
from turnout_lib.methods.curve_classifier.familiarity import Recentring, regime_means
from turnout_lib.methods.peers import AEON
from turnout_lib.methods.table import CURVE_METHODS, FIELD_RIVALS, OURS, Request
from turnout_lib.studies.comparisons.probes import probe_trial, small_fleets
from turnout_lib.studies.comparisons.trial import trial
from turnout_lib.studies.study import Study

LATER_RUNS = "runs 6-10"
UNSEEN_LOAD = "unseen load"
RECENTRED = "unseen load, re-centred"
METHODS = {name: CURVE_METHODS[name].build(Request()) for name in (OURS, *AEON, *FIELD_RIVALS)}


def jobs(method: str) -> list[partial]:
    """Each load is held out in turn, and the three results are pooled."""
    curves = load_actuator()
    train, test = split_by_run(curves)
    splits = [(train, {LATER_RUNS: test, JITTER: perturb(test, JITTER)})]
    for load in LOADS:
        seen, unseen = split_by_run(curves, unseen_load=load)
        splits.append((seen, {UNSEEN_LOAD: unseen}))
    found = [partial(trial, 0, method, [METHODS[method]], *parts) for parts in splits]
    if method in AEON:  # each load would cost these slow ones another fit
        return found
    for load in LOADS:
        healthy = train[(train.meta["load"] == load).to_numpy() & (train.labels == NORMAL)]
        found.append(partial(recentre, method, METHODS[method], *split_by_run(curves, unseen_load=load), healthy))
    return found


def recentre(method: str, model: Any, train: Curves, test: Curves, healthy: Curves) -> pd.DataFrame:
    """A method is also given the ``healthy`` early runs at the ``test`` load. A rival's curves are moved as ours moves them."""
    outcome = Outcome(0)
    with warnings.catch_warnings(action="ignore"):
        fitted = clone(model).fit(train, train.labels, **({"groups": units(train).of_rows} if method == OURS else {}))
        if method == OURS:
            outcome.measure(UNSEEN_LOAD, method, "called unfamiliar", fitted.unfamiliar(test))
            outcome.measure(UNSEEN_LOAD, method, "called unknown", fitted.novelty(test) > 1, units(test).of_rows)
            predicted = fitted.recentred(healthy).predict(test)
        else:
            known = regime_means(np.array(train[train.labels == NORMAL].values))
            moved = Recentring.learn(np.array(healthy.values), known)(np.array(test.values))
            predicted = fitted.predict(replace(test, values=list(moved)))
    outcome.tally(RECENTRED, method, test, predicted)
    return outcome.scores


STUDY = Study(
    "actuator",
    METHODS,
    jobs,
    probe=lambda method: probe_trial(method, [METHODS[method]], *small_fleets()),
    data=lambda: [published_hashes("actuator"), perturb(small_fleets()[1], JITTER)],
)
