"""Train a method on labelled logs, and score it on held-out trains first."""

from typing import Any

import numpy as np

from turnout_lib.evaluation.outcome import LEAK_FREE, Outcome
from turnout_lib.evaluation.splits import units, with_units
from turnout_lib.logs import Logs
from turnout_lib.methods.partition import folds, thin
from turnout_lib.methods.table import Request, find_method
from turnout_lib.station.model.scoring import FOLDS, MOST_RECORDS, check_labels, held_out_facts
from turnout_lib.station.model.trained import Model


def train_on_logs(logs: Logs, method: str, costs: dict[str, float], seed: int) -> Model:
    """Fit ``method`` on the labelled logs, at the finest level that they all have."""
    level = logs.level
    known = logs[logs.labels != ""]
    labels = known.meta[level].to_numpy(dtype=str)
    check_labels(labels, costs, logs.source)
    model = Model("logs", method, None, logs.source, logs.simulated)
    if level == "label2":
        model.hierarchy = known.meta.groupby("label2")["label"].agg(lambda names: names.mode().iloc[0]).to_dict()
    kept = thin(labels, MOST_RECORDS, np.random.default_rng(seed))
    known = with_units(known[kept])
    labels = labels[kept]
    request = Request(seed, hierarchy=model.hierarchy or None, descriptions=logs.descriptions or None)
    outcome = Outcome(seed)

    def fitted_on(part: Logs) -> Any:
        return outcome.fit(LEAK_FREE, method, find_method(method, "logs").build(request), part, level)

    groups, unit = units(known)
    splits = folds(labels, groups, FOLDS, np.random.default_rng(seed))
    for training, held in splits:
        outcome.test(LEAK_FREE, method, fitted_on(known[training]), known[held], level)
    model.scores = held_out_facts(outcome, method, labels, unit, len(splits), costs)
    model.classifier = fitted_on(known)
    return model
