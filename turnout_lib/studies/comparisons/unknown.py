"""Faults that training never saw: each fault class is left out in turn."""

from functools import cache, partial
from typing import Any

import pandas as pd
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.downloads import published_hashes
from turnout_lib.datasets.rigs import ACTUATOR, split_rig
from turnout_lib.datasets.simulated import FLEETS
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.methods.table import CURVE_METHODS, OURS, Request
from turnout_lib.studies.comparisons.fleet_split import common_split
from turnout_lib.studies.comparisons.probes import PROBE, cut_down, small_fleets
from turnout_lib.studies.study import Study

METHODS = {method: CURVE_METHODS[method].build(Request()) for method in (OURS, "masked autoencoder")}


@cache
def _fleets() -> dict[str, tuple[Curves, Curves]]:
    return {kind: common_split(make(0), 0) for kind, make in FLEETS.items()}


def jobs(method: str) -> list[partial]:
    """Our novelty score beside the autoencoder's rule. A unit here is the class that was left out."""
    splits = _fleets() | {ACTUATOR: split_rig(ACTUATOR)}
    return [
        partial(leave_out, name, method, METHODS[method], train, test, fault)
        for name, (train, test) in splits.items()
        for fault in sorted(set(test.labels.tolist()) - {NORMAL})
    ]


def leave_out(setting: str, method: str, model: Any, train: Curves, test: Curves, fault: str) -> pd.DataFrame:
    """How well the novelty score of a model trained without ``fault`` tells it from the other classes."""
    known = train[train.labels != fault]
    unknown = test.labels == fault
    novelty = clone(model).fit(known, known.labels).novelty(test)
    rejected = novelty > 1  # both methods scale novelty so that 1 is their threshold
    found = {
        "AUROC": roc_auc_score(unknown, novelty),
        "unknown rejected": rejected[unknown].mean(),
        "known rejected": rejected[~unknown].mean(),
    }
    outcome = Outcome(0)
    for measure, value in found.items():
        outcome.measure(setting, method, measure, value, f"{setting} {fault}")
    return outcome.scores


STUDY = Study(
    "unknown",
    METHODS,
    jobs,
    probe=lambda method: leave_out(PROBE, method, cut_down(METHODS[method]), *small_fleets(), "shorted diode"),
    data=lambda: [published_hashes("actuator"), _fleets()],
)
