"""Conformal sets on real curves and reports: how often they hold the true class, and how many classes they need for it."""

import warnings
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.base import clone

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.downloads import published_hashes
from turnout_lib.datasets.export import EXPORT_HASH
from turnout_lib.datasets.fra import load_fra, split_by_year
from turnout_lib.datasets.rigs import RIGS, split_rig
from turnout_lib.datasets.sketched import load_sketched
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.evaluation.splits import split, units
from turnout_lib.logs import Logs
from turnout_lib.methods.conformal import Calibration, members
from turnout_lib.methods.stacking import stack
from turnout_lib.methods.table import CURVE_METHODS, FIELD_RIVALS, OURS, Request
from turnout_lib.methods.text_classifier.classifier import TextClassifier
from turnout_lib.simulate.logs import simulate_logs
from turnout_lib.studies.comparisons import text
from turnout_lib.studies.comparisons.probes import PROBE, cut_down, probe_trial, small_fleets
from turnout_lib.studies.comparisons.station import SKETCHED
from turnout_lib.studies.comparisons.trial import class_scores
from turnout_lib.studies.study import Study

SETS = (*RIGS, SKETCHED)
SEEDS = (0, 1, 2)
LEVEL = 0.9
#: Under the common calibration, this share of the training machines or runs is kept from the fit.
CALIBRATION_SHARE = 1 / 3
#: The examples of each fault that are drawn on real curves.
SKETCHES = 10
COVERED, SIZE = "covered", "set size"
#: Ours as a user calls it, which learns from all training curves and calibrates by cross-validation.
BUILT_IN = "predict_set"
#: Those of our rivals that score every class.
METHODS = {
    name: CURVE_METHODS[name].build(Request())
    for name in (OURS, *FIELD_RIVALS, "QUANT")
    if name != "DTW nearest neighbour"
}


@cache
def _task(name: str, seed: int) -> tuple[Curves, Curves]:
    return load_sketched(SKETCHES, seed) if name == SKETCHED else split_rig(name)


def _common_sets(model: Any, calibration: Curves, test: Curves) -> np.ndarray:
    """Sets made the same way for every method: temperature scaling of its scores, then split conformal calibration."""
    held, scores = (np.asarray(class_scores(model, part)) for part in (calibration, test))
    codes = np.searchsorted(model.classes_, calibration.labels)
    spread = np.median(held.std(axis=1)) or 1
    sharpness = max(stack(held[None] / spread, codes, np.ones(1), np.ones(len(codes)), 1e-3)[0], 1e-3) / spread
    cuts = Calibration.learn(softmax(sharpness * held, axis=1), codes, (model.classes_ != NORMAL).astype(int))
    return members(softmax(sharpness * scores, axis=1), LEVEL, cuts)


def run(seed: int, setting: str, method: str, model: Any, train: Curves, test: Curves) -> pd.DataFrame:
    """The sets of one method under the common calibration and, if it has them, its own."""
    outcome = Outcome(seed)
    fitting, calibration = split(train, CALIBRATION_SHARE, seed)
    with warnings.catch_warnings(action="ignore"):
        fitted = outcome.fit(setting, method, clone(model), fitting)
        sets = {method: [fitted.classes_[row].tolist() for row in _common_sets(fitted, calibration, test)]}
        if hasattr(model, "predict_set"):
            sets[BUILT_IN] = outcome.fit(setting, BUILT_IN, clone(model), train).predict_set(test, LEVEL)
    for name, found in sets.items():
        _measure(outcome, setting, name, found, test, "label")
    return outcome.scores


def on_reports(seed: int, setting: str, train: Logs, test: Logs) -> pd.DataFrame:
    """The text classifier's own sets of second-level classes."""
    outcome = Outcome(seed)
    model = TextClassifier(random_state=seed).fit(train.texts, train.meta["label2"])
    _measure(outcome, setting, BUILT_IN, model.predict_set(test.texts, LEVEL), test, "label2")
    return outcome.scores


def _measure(outcome: Outcome, setting: str, method: str, sets: list[list], test: Curves | Logs, by: str) -> None:
    covered = [truth in classes for truth, classes in zip(test.meta[by], sets, strict=True)]
    outcome.measure(setting, method, COVERED, covered, units(test).of_rows)
    outcome.measure(setting, method, SIZE, list(map(len, sets)), units(test).of_rows)


def jobs(method: str) -> list[partial]:
    """Each seed keeps other machines or runs for the calibration, or draws other reports."""
    if method == text.OURS:
        reports, later = split_by_year(load_fra())
        few = [partial(on_reports, seed, text.FEW, text.few_of(reports, seed)[0], later) for seed in SEEDS]
        return [*few, partial(on_reports, SEEDS[0], text.ALL, reports, later)]
    return [
        partial(run, seed, name, method, CURVE_METHODS[method].build(Request(seed)), *_task(name, seed))
        for name, seed in product(SETS, SEEDS)
    ]


def probe(method: str) -> pd.DataFrame:
    """A small simulated fleet, or a few simulated logs."""
    if method == text.OURS:
        return on_reports(0, PROBE, *split(simulate_logs(90, seed=9000), 0.4, 0, by="label2"))
    if CURVE_METHODS[method].needs:
        return probe_trial(method, [METHODS[method]], *small_fleets())
    return run(0, PROBE, method, cut_down(METHODS[method]), *small_fleets())


STUDY = Study(
    "sets",
    METHODS | {text.OURS: published_hashes("fra")},
    jobs,
    probe,
    data=lambda: [EXPORT_HASH, published_hashes("actuator"), published_hashes("hydraulic"), SEEDS, LEVEL, SKETCHES],
    # A set that gains or loses one class moves the probe's means by a fortieth.
    tolerances=dict.fromkeys([*METHODS, text.OURS], 0.06),
)
