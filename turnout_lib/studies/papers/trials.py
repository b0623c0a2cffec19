"""Fitting and scoring named models, and choosing among them, for several papers' protocols."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.evaluation.severity import measure_by_severity
from turnout_lib.evaluation.splits import Data

#: Fleets on which readings and repairs are chosen. No result is measured on them. A slow choice uses the first few.
DEVELOPMENT_SEEDS = tuple(range(100, 108))
#: A costlier candidate must gain more than this on validation machines to be chosen.
NEGLIGIBLE = 0.01


def assess(outcome: Outcome, setting: str, method: str, model: Any, test: Curves, **extra: Any) -> None:
    """Score a fitted model, in all and by the faults' severity."""
    predicted = outcome.test(setting, method, model, test, **extra)
    measure_by_severity(outcome, setting, method, test, predicted == test.labels)


def fit_and_test(setting: str, models: Mapping[str, Any], train: Data, test: Data, seed: int) -> Outcome:
    """Fit each of the named ``models`` and score it. Where ``test`` is for validation, ``setting`` names the choice."""
    outcome = Outcome(seed)
    for name, model in models.items():
        outcome.test(setting, name, outcome.fit(setting, name, model, train), test)
    return outcome


def chosen(evidence: Evidence, question: str, score: str) -> str:
    """The first candidate that is as good as the best, to within ``NEGLIGIBLE``. They are tried simplest first."""
    scores = {name: evidence.draws(question, name, score).estimate for name in evidence.methods(question)}
    return next(name for name, value in scores.items() if value >= max(scores.values()) - NEGLIGIBLE)


def choice_table(evidence: Evidence, question: str, score: str) -> pd.DataFrame:
    """Each candidate's validation score, with the chosen one marked."""
    table = evidence.table(question, {score: ".1%"})
    winner = chosen(evidence, question, score)
    table[""] = ["chosen" if name == winner else "" for name in table.index]
    return table
