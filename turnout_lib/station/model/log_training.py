"""Train a method on labelled logs, and score it on held-out trains first."""

from typing import Any

import numpy as np

from turnout_lib.evaluation.crossvalidation import CrossValidation
from turnout_lib.evaluation.outcome import LEAK_FREE, Outcome
from turnout_lib.evaluation.splits import with_units
from turnout_lib.logs import Logs
from turnout_lib.methods.partition import thin
from turnout_lib.methods.table import Request, find_method
from turnout_lib.station.model.scoring import FOLDS, MOST_RECORDS, check_labels, held_out_facts
from turnout_lib.station.model.trained import Model


def train_on_logs(logs: Logs, method: str, costs: dict[str, float], seed: int, split: str) -> Model:
    """Fit ``method`` on the labelled logs, at the finest level that they all have."""
    level = logs.level
    known = logs[logs.labels != ""]
    labels = known.meta[level].to_numpy(dtype=str)
    check_labels(labels, costs, logs.source)
    model = Model("logs", method, None, logs.source, logs.simulated)
    if level == "label2":
        model.hierarchy = known.meta.groupby("label2")["label"].agg(lambda names: names.mode().iloc[0]).to_dict()
    request = Request(seed, hierarchy=model.hierarchy or None, descriptions=logs.descriptions or None)
    outcome = Outcome(seed)

    def fitted_on(part: Logs) -> Any:
        return outcome.fit(LEAK_FREE, method, find_method(method, "logs").build(request), part, level)

    plan = CrossValidation(known, FOLDS, split, seed, MOST_RECORDS, level)
    for fold in plan.folds:
        if fold.scored.any():
            outcome.test(LEAK_FREE, method, fitted_on(plan.data[fold.train]), plan.data[fold.test[fold.scored]], level)
    model.scores = held_out_facts(outcome, method, plan, costs)
    model.classifier = fitted_on(with_units(known[thin(labels, MOST_RECORDS, np.random.default_rng(seed))]))
    return model
