"""Where a paper's text allows several readings: try each on validation folds, and keep the choice on record."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from turnout_lib.curves.container import Curves
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.outcome import Outcome, inputs
from turnout_lib.evaluation.splits import units
from turnout_lib.logs import Logs
from turnout_lib.methods.partition import folds

#: The setting under which validation scores are kept. They come from training data, and are never a result.
VALIDATION = "validation"
_CHOSEN = "chosen"


def out_of_fold(make: Callable[[Any], Any] | Any, train: Curves | Logs, count: int, seed: int) -> np.ndarray:
    """Each training row's class, as predicted by a model fitted on the other folds' machines; "" if none could be.

    ``make`` is an estimator, or a function that builds one for a fold's training data.
    """
    predicted = np.full(len(train), "", dtype=object)
    for fitting, held_out in folds(train.labels, units(train).of_rows, count, np.random.default_rng(seed)):
        part = train[fitting]
        model = make(part) if callable(make) else clone(make)
        predicted[held_out] = model.fit(inputs(part), part.labels).predict(inputs(train[held_out]))
    return predicted


def choose(outcome: Outcome, question: str, scores: Mapping[str, float], best: Callable = max) -> str:
    """The reading with the ``best`` validation score, or the first of several. ``outcome`` keeps all the scores."""
    chosen = best(scores, key=scores.get)
    for reading, score in scores.items():
        outcome.measure(VALIDATION, reading, question, score)
        outcome.measure(VALIDATION, reading, f"{question}, {_CHOSEN}", reading == chosen)
    return chosen


def reading_table(evidence: Evidence, question: str, score: str, spec: str) -> pd.DataFrame:
    """Each reading's mean validation ``score``, in the format ``spec``, and how often it was chosen."""
    rows = evidence.scores[evidence.scores["setting"] == VALIDATION]

    def mean(measure: str) -> pd.Series:
        return rows[rows["measure"] == measure].groupby("method", sort=False, observed=True)["value"].mean()

    table = {
        score: mean(question).map(lambda value: format(value, spec)),
        _CHOSEN: mean(f"{question}, {_CHOSEN}").map("{:.0%} of runs".format),
    }
    return pd.DataFrame(table).rename_axis(None)
