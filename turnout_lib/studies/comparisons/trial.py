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

CONFIDENCE_BINS = (0.0, 0.5, 0.7, 0.85, 0.95, 1.0)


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
    outcome, first = Outcome(seed), next(iter(tests))
    with warnings.catch_warnings(action="ignore"):
        best = candidates[0]
        if len(candidates) > 1:
            inner, held = split(train, 0.25, seed, by=by)
            said = (Outcome(seed).fit(first, method, clone(c), inner, by).predict(inputs(held)) for c in candidates)
            best = candidates[int(np.argmax([f1_score(held.meta[by], each, average="macro") for each in said]))]
        model = outcome.fit(first, method, clone(best), train, by, **extra)
        model.predict(inputs(tests[first][:2]))  # compile and warm up before the clock runs
        for setting, test in tests.items():
            outcome.test(setting, method, model, test, by)
        if by == "label":
            outcome.measure(first, method, "model MB", len(pickle.dumps(model)) / 1e6)
        if hasattr(model, "predict_proba") and not getattr(model, "encoder", None):
            _calibration(outcome, first, method, model, tests[first], by)
    return outcome.scores


def _calibration(outcome: Outcome, setting: str, method: str, model: Any, test: Any, by: str) -> None:
    probabilities, truth = (
        model.predict_proba(inputs(test)),
        test.meta[by].to_numpy(dtype=str)[:, None] == model.classes_,
    )
    confidence, right = probabilities.max(axis=1), truth[np.arange(len(truth)), probabilities.argmax(axis=1)]
    outcome.measure(setting, method, "Brier score", np.square(probabilities - truth).sum(axis=1), units(test)[0])
    bins = np.digitize(confidence, CONFIDENCE_BINS[1:-1])
    outcome.measure(
        setting, method, "calibration error", np.abs(np.bincount(bins, confidence - right)).sum() / len(bins)
    )
    for k in np.unique(bins):
        outcome.measure(setting, method, f"confidence {k}", confidence[bins == k])
        outcome.measure(setting, method, f"right {k}", right[bins == k])
