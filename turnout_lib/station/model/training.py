"""Train any method on a station's labels, and first score the whole tool with it, as ``diagnose`` would run it."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.curves.selection import commonest_kind
from turnout_lib.evaluation.crossvalidation import BY_MACHINE, BY_TIME, CrossValidation, Fold
from turnout_lib.evaluation.outcome import LEAK_FREE, Outcome
from turnout_lib.evaluation.splits import machines, with_units
from turnout_lib.logs import Logs
from turnout_lib.methods.partition import thin
from turnout_lib.methods.table import RECOMMENDED, Request, find_method
from turnout_lib.readers.companions import fit_together
from turnout_lib.station.detect import terms
from turnout_lib.station.detect.judge import judge
from turnout_lib.station.detect.measures import measure
from turnout_lib.station.detect.naming import is_fault_name
from turnout_lib.station.diagnosis import judge_after
from turnout_lib.station.model.advice import SIGNATURE, predictions, with_model
from turnout_lib.station.model.log_training import train_on_logs
from turnout_lib.station.model.scoring import FOLDS, MOST_RECORDS, check_labels, held_out_facts
from turnout_lib.station.model.summary import describe
from turnout_lib.station.model.trained import Model, examples_of, typical_peaks
from turnout_lib.station.options import StationOptions

__all__ = ["describe", "train"]

#: The share of held-out healthy throws that a classifier may flag where the reference sees only a near miss.
FALSE_ALARMS = 0.001
#: It needs at least this confidence for that; and, so that a few faults labelled normal can't silence it, at most that.
LEAST_CONFIDENCE, ENOUGH_CONFIDENCE = 0.9, 0.995
#: A class shows a stage and symptom if at least this share of its flagged examples did.
TYPICAL_OF_CLASS = 0.1
#: The reference, which takes all the throws, says what is healthy. The classifier names faults, and needs only so many others.
MOST_HEALTHY = 500


def train(
    data: Curves | Logs,
    method: str = RECOMMENDED,
    options: StationOptions | None = None,
    seed: int = 0,
    maintenance: pd.DataFrame | None = None,
    split: str = BY_MACHINE,
) -> Model:
    """Fit a method on a station's labelled curves or logs, and score it on held-out machines.

    Parameters
    ----------
    data : Curves or Logs
        Some or all may have labels. Curves without any labelled fault give a model that is only a reference.
    method : str, default="recommended"
        A name that ``turnout train --method`` takes.
    options : StationOptions, optional
        Its ``costs`` weigh the classes. Its limits should be those that ``diagnose`` will be given.
    seed : int, default=0
        Fixes the folds and the fit.
    maintenance : DataFrame, optional
        The visits during these throws, as ``diagnose`` takes them.
    split : {"machine", "time"}, default="machine"
        Whether the scores are those of new machines, or of later throws. See ``compare``.

    Returns
    -------
    Model
        Its ``scores`` come from three-fold cross-validation, over the classes that it can test. For curves they are those
        of ``diagnose`` with the model, the reference included.

    Raises
    ------
    InputError
        If there are not two classes to learn from.

    Examples
    --------
    >>> from turnout_lib import train
    >>> from turnout_lib.simulate.fleet import simulate_fleet
    >>> model = train(simulate_fleet("ZD6", {"normal": 60, "obstruction": 6}, machines=4), "nearest-neighbour")
    >>> model.scores["classes"]
    {'normal': 60, 'obstruction': 6}
    """
    options = options or StationOptions()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        if isinstance(data, Logs):
            return train_on_logs(data, method, options.costs, seed, split)
        visits = fit_together(data, None, maintenance).maintenance
        return _Training(data, method, options, seed, visits).run(split)


class _Training:
    """One station's curves, measured once, and the models that parts of them give."""

    def __init__(
        self, curves: Curves, method: str, options: StationOptions, seed: int, visits: pd.DataFrame | None
    ) -> None:
        find_method(method, "curves")
        self.curves = replace(curves, meta=curves.meta.assign(row=np.arange(len(curves))))
        self.method = method
        self.options = options
        self.seed = seed
        self.visits = visits
        self.throws = measure(curves)
        self.labels = curves.labels
        #: Without a healthy class, one of the classes may be health under another name. The model then only names faults.
        self.names_only = not np.isin(self.labels, [NORMAL, ""]).any()
        self.is_fault = np.isin(self.labels, [name for name in np.unique(self.labels) if is_fault_name(name)])
        #: The curves that one classifier can take: those with the commonest channels.
        self.usable = commonest_kind(self.curves)

    def run(self, split: str) -> Model:
        if not self.is_fault.any() and self.method == RECOMMENDED:
            return self._reference()
        self.truth = self._truth()
        check_labels(self.truth[self.truth != ""], self.options.costs, self.curves.source)
        facts = self._cross_validate(CrossValidation(self._with_truth(self.curves), FOLDS, split, self.seed))
        model = self._fit(self._reference(), np.ones(len(self.curves), dtype=bool))
        if model.classifier is not None:
            throws = self.throws.assign(label="") if self.names_only else self.throws
            judged = judge(throws, self.visits, self.options).operations
            model.scores["signatures"] = _signatures(judged.assign(label=self.throws["label"].array))
        taught = self.usable.meta["row"]
        left_out = self.throws[self.truth != ""].drop(taught, errors="ignore")
        model.scores |= facts | {
            "without classifier": left_out.groupby("kind").size().to_dict(),
            "not faults": pd.Series(self.labels[(self.truth == "") & (self.labels != "")]).value_counts().to_dict(),
            "names only": self.names_only,
            "taken as healthy": int(((self.labels == "") & (self.truth == NORMAL)).sum()),
        }
        return model

    def _truth(self) -> np.ndarray:
        """The labels that are classes. If none says healthy, the unlabelled throws that the reference passes stand in."""
        truth = np.where(self.is_fault | (self.labels == NORMAL), self.labels, "").astype(object)
        if NORMAL not in truth and not self.names_only:
            passed = judge(self.throws, self.visits, self.options).operations["status"] == NORMAL
            truth[passed.to_numpy() & (self.labels == "")] = NORMAL
        return truth.astype(str)

    def _with_truth(self, curves: Curves) -> Curves:
        return replace(curves, meta=curves.meta.assign(label=self.truth[curves.meta["row"]]))

    def _reference(self) -> Model:
        healthy = self.throws[np.isin(self.labels, ["", NORMAL]) & (self.throws["problem"] == "")]
        examples = self.curves[examples_of(healthy).index.to_numpy()]
        return Model(
            kind="curves",
            method=self.method,
            classifier=None,
            source=self.curves.source,
            simulated=self.curves.simulated,
            channels=self.usable.channels,
            interval_s=float(self.usable.intervals[0]),
            peaks=typical_peaks(self.usable),
            throws=self.throws,
            examples=Curves(examples.values, examples.channels, examples.meta[["operation_id", "interval_s"]]),
        )

    def _fit(self, reference: Model, rows: np.ndarray) -> Model:
        """A model of the throws in the mask ``rows``. It has no classifier if those that one could take are of one class."""
        throws = self.throws[rows]
        known = self._with_truth(self.usable)
        known = known[rows[known.meta["row"]] & (known.labels != "")]
        if len(set(known.labels)) < 2:
            return replace(reference, throws=throws, scores={})
        rng = np.random.default_rng(self.seed)
        most = min(MOST_RECORDS, MOST_HEALTHY + int((known.labels != NORMAL).sum()))
        known = with_units(known[thin(known.labels, most, rng)])
        costs = {name: cost for name, cost in self.options.costs.items() if name in set(known.labels)}
        estimator = find_method(self.method, "curves").build(Request(self.seed, costs=costs or None))
        classifier = Outcome(self.seed).fit(LEAK_FREE, self.method, estimator, known)
        scores = {"classes": pd.Series(known.labels).value_counts().to_dict()}
        return replace(
            reference, classifier=classifier, throws=throws[:0] if self.names_only else throws, scores=scores
        )

    def _cross_validate(self, plan: CrossValidation) -> dict[str, Any]:
        reference = self._reference()
        tried = [self._try(reference, plan, fold) for fold in plan.folds if fold.scored.any()]
        least = 0.0 if self.options.costs else _least_confidence(tried)
        outcome = Outcome(self.seed)
        for model, test, operations in tried:
            model.scores["least confidence"] = least
            operations = with_model(operations, test, model, self.options)
            said = operations["diagnosis"].where(operations["status"].isin(terms.FLAGGED), NORMAL)
            if self.names_only and model.classifier is not None:
                said = predictions(model, test, np.ones(len(test), dtype=bool))["diagnosis"].fillna(terms.UNKNOWN)
            outcome.tally(LEAK_FREE, self.method, test, said.to_numpy(dtype=str))
        return held_out_facts(outcome, self.method, plan, self.options.costs) | {"least confidence": least}

    def _try(self, reference: Model, plan: CrossValidation, fold: Fold) -> tuple[Model, Curves, pd.DataFrame]:
        """Fit on a fold's training side, and judge its test side. Return the model, and the scored throws with their verdicts."""
        known, held = self._sides(plan, fold)
        model = self._fit(reference, known)
        _, operations, earlier = judge_after(self.throws[held], model.throws, self.visits, self.options)
        model.scores["signatures"] = _signatures(earlier)
        test = plan.data[fold.test[fold.scored]]
        return model, test, operations.set_axis(np.flatnonzero(held)).loc[test.meta["row"]].reset_index(drop=True)

    def _sides(self, plan: CrossValidation, fold: Fold) -> tuple[np.ndarray, np.ndarray]:
        """Masks of the training and the test throws. One without a class goes with its turnout, or with its time."""
        rows = np.arange(len(self.curves))
        planned = plan.data.meta["row"].to_numpy()
        held = np.isin(rows, planned[fold.test])
        may_teach = ~np.isin(rows, planned)
        if plan.split == BY_TIME:
            when = self.curves.meta["time"]
            may_teach &= (when < when[held].min()).to_numpy()
            held = when.between(when[held].min(), when[held].max()).to_numpy()
        elif plan.split == BY_MACHINE:
            turnouts = machines(self.curves).of_rows
            held = np.isin(turnouts, turnouts[held]) & ~np.isin(rows, planned[fold.train])
        return np.isin(rows, planned[fold.train]) | (may_teach & ~held), held


def _signatures(operations: pd.DataFrame) -> dict[str, list[list[str]]]:
    """For each class, how its flagged examples typically looked, and what the catalogue called them."""
    columns = [*SIGNATURE, "suggested"]
    flagged = operations[operations["status"].isin(terms.FLAGGED) & ~operations["label"].isin(["", NORMAL])]
    shares = flagged.groupby("label")[columns].value_counts(normalize=True)
    typical = shares[shares >= TYPICAL_OF_CLASS].reset_index()
    return {str(name): rows[columns].to_numpy().tolist() for name, rows in typical.groupby("label")}


def _least_confidence(tried: list[tuple[Model, Curves, pd.DataFrame]]) -> float:
    """The confidence that the classifiers' mistakes on held-out healthy near misses seldom reached."""
    mistaken = [0.0]
    for model, test, operations in tried:
        healthy = test.labels == NORMAL
        if model.classifier is not None:
            said = predictions(model, test, healthy & (operations["near_reason"] != "").to_numpy())[healthy]
            mistaken += said["confidence"].where(~said["diagnosis"].isin([NORMAL, terms.UNKNOWN])).fillna(0).tolist()
    return float(np.clip(np.quantile(mistaken, 1 - FALSE_ALARMS, method="higher"), LEAST_CONFIDENCE, ENOUGH_CONFIDENCE))
