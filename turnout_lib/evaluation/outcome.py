"""The scores and timings of one run of an experiment."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from turnout_lib.curves.container import Curves
from turnout_lib.evaluation.splits import units
from turnout_lib.logs import Logs

# The protocols that a paper is run under, from the most flattering to the strictest.
#: With the leaks that its text allows but doesn't state.
ASSUMED = "with assumed leaks"
#: As its text states.
PUBLISHED = "as published"
#: With no leak, but split at random, so that the test machines were also trained on.
SAME_MACHINES = "same machines"
#: With no leak, on machines or days that training never saw.
LEAK_FREE = "leak-free"
SPLIT_AT_RANDOM = (ASSUMED, PUBLISHED, SAME_MACHINES)
#: ``measure`` is empty on a row that counts ``n`` predictions; other rows hold the mean ``value`` of ``n`` measurements.
COLUMNS = ["seed", "setting", "method", "unit", "measure", "truth", "predicted", "n", "value"]
#: A few test rows are enough to show that a model's outputs have moved.
_RAW_OUTPUT_ROWS = 8
#: On Windows the thread's clock ticks only every 16 ms or so, and a shorter span than this is lost in those ticks.
_SHORTEST_THREAD_TIME_S = 0.1 if sys.platform == "win32" else 0


@dataclass
class Outcome:
    """Scores for each test machine, from which any metric and its interval follow, and ``exhibits`` for the figures."""

    seed: int
    parts: list[pd.DataFrame] = field(default_factory=list)
    exhibits: dict[Any, Any] = field(default_factory=dict)

    @property
    def scores(self) -> pd.DataFrame:
        """All rows, with the columns ``COLUMNS``."""
        table = pd.concat(self.parts, ignore_index=True).assign(seed=self.seed).reindex(columns=COLUMNS)
        return table.fillna(dict.fromkeys(["measure", "truth", "predicted"], ""))

    def add(self, other: "Outcome") -> None:
        """Take in the scores and exhibits of another part of the same run."""
        self.parts += other.parts
        self.exhibits |= other.exhibits

    def tally(self, setting: str, method: str, test: Curves | Logs, predicted: Any, by: str = "label") -> None:
        """Count predictions against the truth."""
        truth = test.meta[by].to_numpy(dtype=str)
        rows = pd.DataFrame({"unit": units(test).of_rows, "truth": truth, "predicted": predicted})
        counts = rows.groupby(list(rows)).size().rename("n").reset_index()
        self.parts.append(counts.assign(setting=setting, method=method, measure=""))

    def measure(self, setting: str, method: str, name: str, values: Any, unit: Any = "") -> None:
        """Keep a number, or one for each test item together with that item's ``unit``."""
        rows = pd.DataFrame({"value": np.atleast_1d(values).astype(float), "unit": unit})
        means = rows.dropna().groupby("unit")["value"].agg(value="mean", n="size").reset_index()
        self.parts.append(means.assign(setting=setting, method=method, measure=name))

    def fit(self, setting: str, method: str, model: Any, train: Curves | Logs, by: str = "label", **extra: Any) -> Any:
        """Fit ``model`` and time it. Unless the setting splits at random, a model that tunes itself keeps units whole."""
        extra |= group_argument(model, np.arange(len(train)) if setting in SPLIT_AT_RANDOM else units(train).of_rows)
        elapsed = stopwatch()
        model.fit(inputs(train), train.meta[by].to_numpy(dtype=str), **extra)
        self.measure(setting, method, "fit seconds", elapsed())
        return model

    def test(
        self, setting: str, method: str, model: Any, test: Curves | Logs, by: str = "label", **extra: Any
    ) -> np.ndarray:
        """Predict, time it and tally the result."""
        elapsed = stopwatch()
        predicted = model.predict(inputs(test), **extra)
        self.measure(setting, method, "ms a prediction", 1000 * elapsed() / len(test))
        self.tally(setting, method, test, predicted, by)
        self.measure(setting, method, "raw output", _raw_output(model, test[:_RAW_OUTPUT_ROWS]))
        return predicted


def group_argument(model: Any, groups: np.ndarray) -> dict[str, np.ndarray]:
    """The argument of ``fit`` by which a model that tunes itself keeps ``groups`` whole; empty if it has none."""
    step, classifier = model.steps[-1] if isinstance(model, Pipeline) else ("", model)
    return {f"{step}__groups" if step else "groups": groups} if has_fit_parameter(classifier, "groups") else {}


def _raw_output(model: Any, data: Curves | Logs) -> float:
    """The size of a model's outputs before it picks a class. It shows changes too small to alter any prediction."""
    for name in ("decision_function", "predict_proba", "transform"):
        if hasattr(model, name):
            return float(np.square(getattr(model, name)(inputs(data))).mean())
    return np.nan


def is_resource(measure: str) -> bool:
    """Whether a measure is a time or a size, which depend on the computer. Name times ``... seconds`` or ``ms ...``."""
    return measure.endswith(("seconds", " MB")) or measure.startswith("ms ")


def stopwatch() -> Callable[[], float]:
    """Start a timer of this thread's CPU seconds, which other programs' load doesn't affect. Call the result to read it.

    That clock is coarse on Windows, so there short spans are read from the wall clock.
    """
    work_began = time.thread_time()
    wall_began = time.perf_counter()

    def elapsed() -> float:
        work = time.thread_time() - work_began
        return work if work > _SHORTEST_THREAD_TIME_S else time.perf_counter() - wall_began

    return elapsed


def inputs(data: Curves | Logs) -> Any:
    """What an estimator is given."""
    return data.texts if isinstance(data, Logs) else data
