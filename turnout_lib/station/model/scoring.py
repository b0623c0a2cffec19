"""What training on curves and on logs share: the check of the labels, and the held-out scores."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.evaluation import support
from turnout_lib.evaluation.crossvalidation import BY_MACHINE, CrossValidation
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
from turnout_lib.evaluation.outcome import LEAK_FREE, Outcome

FOLDS = 3
#: Beyond this many labelled records, the largest classes are thinned.
MOST_RECORDS = 10_000
_SCORES = ("accuracy", "balanced accuracy", "macro-F1", "miss rate", "false alarm rate", "cost")


def check_labels(labels: np.ndarray, costs: Mapping[str, float], source: str) -> None:
    """Refuse labels of fewer than two classes, and costs of classes that aren't among them."""
    classes = set(labels.tolist())
    if len(classes) < 2:
        raise InputError(
            f"{source}: training needs labels of two classes or more. Add a 'label' column, or give --labels."
        )
    if strange := set(costs) - classes:
        raise InputError(f"station.costs names {strange.pop()!r}, which is not among the labels {sorted(classes)}.")


def held_out_facts(outcome: Outcome, method: str, plan: CrossValidation, costs: Mapping[str, float]) -> dict[str, Any]:
    """A model's ``scores``, from the predictions that ``outcome`` tallied over the folds of ``plan``."""
    lacking = support.class_support(plan).query("needs != ''")
    facts: dict[str, Any] = {
        "classes": pd.Series(plan.labels).value_counts().to_dict(),
        "held out": "machine" if plan.split == BY_MACHINE else plan.units.kind,
        "folds": len(plan.folds),
        "protocol": " ".join(support.protocol(plan)),
        "never held out": lacking.index[lacking["tested"] == support.NO].tolist(),
        "needs": {name: str(needs) for name, needs in lacking["needs"].items()},
    }
    if not plan.can_score:
        return facts
    evidence = Evidence(outcome.scores, costs)
    found = {name: interval(evidence.draws(LEAK_FREE, method, name)) for name in _SCORES}
    facts["scores"] = {name: asdict(value) for name, value in found.items() if np.isfinite(value.value)}
    tested = evidence.confusion(LEAK_FREE, method).sum(axis=1)
    facts["largest class"] = {"name": tested.idxmax(), "accuracy": float(tested.max() / tested.sum())}
    return facts
