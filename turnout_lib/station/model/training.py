"""Train any method on a station's labels, and score it honestly first."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.curves.selection import commonest_kind
from turnout_lib.evaluation.intervals import Interval
from turnout_lib.evaluation.outcome import LEAK_FREE, Outcome
from turnout_lib.evaluation.splits import units, with_units
from turnout_lib.logs import Logs
from turnout_lib.methods.partition import folds, thin
from turnout_lib.methods.table import RECOMMENDED, Request, find_method
from turnout_lib.station.detect.checks import survey
from turnout_lib.station.model.log_training import train_on_logs
from turnout_lib.station.model.scoring import FOLDS, MOST_RECORDS, check_labels, describe_baseline, held_out_facts
from turnout_lib.station.model.trained import Model, examples_of, typical_peaks
from turnout_lib.station.options import StationOptions

#: The share of held-out healthy throws that a model may flag where the reference sees nothing.
FALSE_ALARMS = 0.005
#: A few faults labelled normal must not silence the model, so this confidence is always enough.
ENOUGH = 0.99


def train(
    data: Curves | Logs, method: str = RECOMMENDED, options: StationOptions | None = None, seed: int = 0
) -> Model:
    """Fit ``method`` on the labelled part of ``data``.

    Its ``scores`` come from three-fold cross-validation that holds out whole machines (or trains, or spells of time).
    Curves without any labels give a model that is only a reference of what is healthy.
    """
    costs = (options or StationOptions()).costs
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        if isinstance(data, Logs):
            return train_on_logs(data, method, costs, seed)
        return _train_on_curves(data, method, costs, seed)


def _train_on_curves(curves: Curves, method: str, costs: dict[str, float], seed: int) -> Model:
    model, usable = _reference(curves, method)
    known = usable[usable.labels != ""]
    if set(known.labels) <= {NORMAL} and method == RECOMMENDED:
        return model
    check_labels(known.labels, costs, curves.source)
    known = with_units(known[thin(known.labels, MOST_RECORDS, np.random.default_rng(seed))])
    model.scores = _cross_validate(model, known, costs, seed)
    model.classifier = _fit(model, known, costs, seed)
    return model


def _reference(curves: Curves, method: str) -> tuple[Model, Curves]:
    usable, throws = commonest_kind(curves), survey(curves)
    throws = throws[throws["label"].isin(["", NORMAL]) & (throws["problem"] == "")]
    examples = curves[examples_of(throws, ["turnout", "direction"]).index.to_numpy()]
    examples = replace(
        examples, meta=examples.meta[["operation_id", "interval_s"]], notes=[], skipped=examples.skipped[:0]
    )
    facts = (
        usable.channels,
        float(usable.intervals[0]),
        typical_peaks(usable),
        throws.reset_index(drop=True),
        examples,
    )
    return Model("curves", method, None, curves.source, curves.simulated, {}, *facts), usable


def _fit(model: Model, data: Curves, costs: dict[str, float], seed: int) -> Any:
    present = {name: cost for name, cost in costs.items() if name in set(data.labels)}
    estimator = find_method(model.method, model.kind).build(Request(seed, costs=present or None))
    return Outcome(seed).fit(LEAK_FREE, model.method, estimator, data)


def _cross_validate(model: Model, data: Curves, costs: dict[str, float], seed: int) -> dict[str, Any]:
    outcome, (groups, unit) = Outcome(seed), units(data)
    splits = folds(data.labels, groups, FOLDS, np.random.default_rng(seed))
    mistaken = [0.0]
    for fitted_on, held in splits:
        fitted = replace(model, classifier=_fit(model, data[fitted_on], costs, seed))
        outcome.test(LEAK_FREE, model.method, fitted.classifier, test := data[held])
        if not costs and (test.labels == NORMAL).any():
            said = fitted.diagnose(test[test.labels == NORMAL])
            mistaken += said["confidence"].where(said["diagnosis"] != NORMAL).fillna(0).tolist()
    facts = held_out_facts(outcome, model.method, data.labels, unit, len(splits), costs)
    facts["least confidence"] = min(float(np.quantile(mistaken, 1 - FALSE_ALARMS, method="higher")), ENOUGH)
    return facts


def describe(model: Model) -> str:
    """What was trained, and how well it did on data that it hadn't seen."""
    origin = f"{model.source}{' (simulated)' if model.simulated else ''}"
    if model.classifier is None:
        return f"{origin} has no labelled faults, so the model is a reference of what is healthy; it has no score."
    facts = model.scores
    lines = [
        f"Trained {model.method} on {origin}: " + ", ".join(f"{name} ({n})" for name, n in facts["classes"].items())
    ]
    if "scores" not in facts:
        return "\n".join([*lines, "There are too few labelled records to hold any out, so the model has no score."])
    lines.append(
        f"Held-out scores over {facts['folds']} folds, keeping each {facts['held out']} whole, with 95% intervals:"
    )
    lines += [
        f"  {name}: {Interval(**found):{'.2f' if name == 'cost' else '.1%'}}" for name, found in facts["scores"].items()
    ]
    lines += describe_baseline(facts)
    if least := facts.get("least confidence"):
        lines.append(
            "It called some held-out healthy throws faults. So where the reference sees nothing, it will flag a throw "
            f"only with over {least:.0%} confidence."
        )
    if lone := [name for name, n in facts["classes"].items() if n == 1]:
        lines.append(f"A class with one example is always missed when that is held out: {', '.join(lone)}.")
    return "\n".join(lines)
