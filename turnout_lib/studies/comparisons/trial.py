"""One method on one training set: choose among its candidates, fit, and score on each test set."""

import pickle
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import f1_score

from turnout_lib.evaluation.outcome import Outcome, inputs
from turnout_lib.evaluation.splits import split, units
from turnout_lib.methods.tuning import VALIDATION_SHARE

#: The edges of the reliability diagram's bins. They narrow towards 1, where most predictions lie.
CONFIDENCE_BINS = (0.0, 0.5, 0.7, 0.85, 0.95, 1.0)
#: Added before a logarithm is taken, since a forest gives probabilities of exactly zero.
_LEAST_PROBABILITY = 1e-12


def trial(
    seed: int,
    method: str,
    candidates: Sequence[Any],
    train: Any,
    tests: Mapping[str, Any],
    by: str = "label",
    **extra: Any,
) -> pd.DataFrame:
    """The scores, with each of ``tests`` as a setting. Time, size and calibration are recorded for the first.

    Of several ``candidates``, that with the best macro-F1 on a quarter of the training units is taken.
    """
    outcome = Outcome(seed)
    first = next(iter(tests))
    with warnings.catch_warnings(action="ignore"):
        best = _best_candidate(candidates, train, first, seed, by)
        model = outcome.fit(first, method, clone(best), train, by, **extra)
        model.predict(inputs(tests[first][:2]))  # compile and warm up before the clock runs
        for setting, test in tests.items():
            outcome.test(setting, method, model, test, by)
        if by == "label":
            outcome.measure(first, method, "model MB", len(pickle.dumps(model)) / 1e6)
        if hasattr(model, "predict_proba") and not getattr(model, "encoder", None):
            _calibration(outcome, first, method, model, tests[first], by)
    return outcome.scores


def _best_candidate(candidates: Sequence[Any], train: Any, setting: str, seed: int, by: str) -> Any:
    if len(candidates) == 1:
        return candidates[0]
    fitting, validation = split(train, VALIDATION_SHARE, seed, by=by)

    def macro_f1(candidate: Any) -> float:
        model = Outcome(seed).fit(setting, "candidate", clone(candidate), fitting, by)
        return f1_score(validation.meta[by], model.predict(inputs(validation)), average="macro")

    return max(candidates, key=macro_f1)


def _calibration(outcome: Outcome, setting: str, method: str, model: Any, test: Any, by: str) -> None:
    """Keep the Brier score, the expected calibration error, and each bin's confidence and accuracy."""
    probabilities = model.predict_proba(inputs(test))
    one_hot = test.meta[by].to_numpy(dtype=str)[:, None] == model.classes_
    brier = np.square(probabilities - one_hot).sum(axis=1)
    outcome.measure(setting, method, "Brier score", brier, units(test).of_rows)

    confidence = probabilities.max(axis=1)
    right = one_hot[np.arange(len(one_hot)), probabilities.argmax(axis=1)]
    bins = np.digitize(confidence, CONFIDENCE_BINS[1:-1])
    overconfidence = np.bincount(bins, weights=confidence - right)
    outcome.measure(setting, method, "calibration error", np.abs(overconfidence).sum() / len(bins))
    for number in np.unique(bins):
        outcome.measure(setting, method, f"confidence {number}", confidence[bins == number])
        outcome.measure(setting, method, f"right {number}", right[bins == number])


def class_scores(model: Any, data: Any) -> np.ndarray | None:
    """A score for each class on a logarithmic scale, of shape (rows, classes); None for a model that only names a class."""
    if hasattr(model, "decision_function"):
        scores = model.decision_function(data)
        return scores if scores.ndim == 2 else np.column_stack([np.zeros_like(scores), scores])
    return np.log(model.predict_proba(data) + _LEAST_PROBABILITY) if hasattr(model, "predict_proba") else None
