"""Train any method on a station's labels, and first score the whole tool with it, as ``diagnose`` would run it."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import call
from typing import Any, NamedTuple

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
from turnout_lib.station.model.trained import Model, examples_of, typical_peaks
from turnout_lib.station.options import StationOptions
from turnout_lib.threads import in_threads

#: A classifier may turn a near miss into a warning. Its confidence must then be one that its mistakes reached on only this
#: share of the held-out healthy throws.
FALSE_ALARMS = 0.001
#: The bounds of that confidence. Without the upper one, a few faults that were labelled normal would silence the classifier.
LEAST_CONFIDENCE, ENOUGH_CONFIDENCE = 0.9, 0.995
#: A class shows a stage and symptom if at least this share of its flagged examples did.
TYPICAL_OF_CLASS = 0.1
#: The classifier is fitted on at most so many healthy throws. Its job is to name faults: what is healthy is for the
#: reference to say, which takes them all.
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
        # pandas hides this itself, but by changing filters that all threads share, so another thread can undo that.
        warnings.filterwarnings("ignore", "All-NaN slice", RuntimeWarning)
        warnings.simplefilter("ignore", ConvergenceWarning)
        if isinstance(data, Logs):
            return train_on_logs(data, method, options.costs, seed, split)
        visits = fit_together(data, None, maintenance).maintenance
        return _Training(data, method, options, seed, visits).run(split)


class _Trial(NamedTuple):
    """A fold's model, its scored test throws, and the verdicts on those before the classifier is asked."""

    model: Model
    test: Curves
    operations: pd.DataFrame


class _Training:
    """One station's curves, measured once, and the models that parts of them give."""

    def __init__(
        self, curves: Curves, method: str, options: StationOptions, seed: int, visits: pd.DataFrame | None
    ) -> None:
        self.curves = replace(curves, meta=curves.meta.assign(row=np.arange(len(curves))))
        self.method = find_method(method, "curves")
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
        if self.method.command == RECOMMENDED and not self.is_fault.any():
            return self._reference()
        self.truth = self._truth()
        check_labels(self.truth[self.truth != ""], self.options.costs, self.curves.source)
        plan = CrossValidation(self._with_truth(self.curves), FOLDS, split, self.seed)
        model, trials = self._fit_and_judge(plan)
        left_out = self.throws[self.truth != ""].drop(self.usable.meta["row"], errors="ignore")
        model.scores |= self._score(plan, trials) | {
            "without classifier": left_out.groupby("kind").size().to_dict(),
            "not faults": pd.Series(self.labels[(self.truth == "") & (self.labels != "")]).value_counts().to_dict(),
            "names only": self.names_only,
            "taken as healthy": int(((self.labels == "") & (self.truth == NORMAL)).sum()),
        }
        return model

    def _fit_and_judge(self, plan: CrossValidation) -> tuple[Model, list[_Trial]]:
        """The model of all throws, and a trial on each fold that has throws to score."""
        folds = [fold for fold in plan.folds if fold.scored.any()]
        sides = [self._sides(plan, fold) for fold in folds]
        masks = [np.ones(len(self.curves), dtype=bool), *(known for known, _ in sides)]
        examples = [self._examples(rows) for rows in masks]
        histories = list(map(self._history, masks, examples))
        reference = self._reference()
        # pandas isn't safe on a table that threads share, so one job does all the judging, and each fit has its own curves.
        jobs: list[Callable] = [partial(self._judge, histories[1:], [held for _, held in sides])]
        jobs += [partial(self._fit, reference, *own) for own in zip(examples, histories, strict=True)]
        # The other methods have threads of their own, or change global settings, so they are fitted in turn.
        side_by_side = self.method.command == RECOMMENDED
        (signatures, verdicts), *models = in_threads(call, jobs) if side_by_side else map(call, jobs)
        for model, found in zip(models, signatures, strict=True):
            model.scores["signatures"] = found
        return models[0], list(map(partial(_trial, plan), folds, models[1:], verdicts))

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
            method=self.method.command,
            classifier=None,
            source=self.curves.source,
            simulated=self.curves.simulated,
            channels=self.usable.channels,
            interval_s=float(self.usable.intervals[0]),
            peaks=typical_peaks(self.usable),
            throws=self.throws,
            examples=Curves(examples.values, examples.channels, examples.meta[["operation_id", "interval_s"]]),
        )

    def _examples(self, rows: np.ndarray) -> Curves:
        """The curves in the mask ``rows`` that a classifier is fitted on."""
        known = self._with_truth(self.usable)
        known = known[rows[known.meta["row"]] & (known.labels != "")]
        most = min(MOST_RECORDS, MOST_HEALTHY + int((known.labels != NORMAL).sum()))
        return with_units(known[thin(known.labels, most, np.random.default_rng(self.seed))])

    def _history(self, rows: np.ndarray, examples: Curves) -> pd.DataFrame:
        """The throws that a model keeps as its reference: none, if it has a classifier that only names faults."""
        return self.throws[:0] if self.names_only and len(set(examples.labels)) > 1 else self.throws[rows]

    def _fit(self, reference: Model, examples: Curves, history: pd.DataFrame) -> Model:
        """``reference`` with this ``history``, and with a classifier if the ``examples`` are of two classes or more."""
        classes = pd.Series(examples.labels).value_counts().to_dict()
        if len(classes) < 2:
            return replace(reference, throws=history, scores={})
        costs = {name: cost for name, cost in self.options.costs.items() if name in classes}
        estimator = self.method.build(Request(self.seed, costs=costs or None))
        classifier = Outcome(self.seed).fit(LEAK_FREE, self.method.command, estimator, examples)
        return replace(reference, classifier=classifier, throws=history, scores={"classes": classes})

    def _judge(self, histories: list[pd.DataFrame], tests: list[np.ndarray]) -> tuple[list[dict], list[pd.DataFrame]]:
        """The signatures of all throws and of each fold's training side; and each test side's verdicts, by row."""
        throws = self.throws.assign(label="") if self.names_only else self.throws
        judged = judge(throws, self.visits, self.options).operations
        signatures = [_signatures(judged.assign(label=self.throws["label"].array))]
        verdicts = []
        for history, held in zip(histories, tests, strict=True):
            _, operations, earlier = judge_after(self.throws[held], history, self.visits, self.options)
            signatures.append(_signatures(earlier))
            verdicts.append(operations.set_axis(np.flatnonzero(held)))
        return signatures, verdicts

    def _score(self, plan: CrossValidation, trials: list[_Trial]) -> dict[str, Any]:
        """The scores of the reference and the classifier together, pooled over the folds."""
        least = 0.0 if self.options.costs else _least_confidence(trials)
        outcome = Outcome(self.seed)
        for model, test, operations in trials:
            model.scores["least confidence"] = least
            if self.names_only and model.classifier is not None:
                said = predictions(model, test, np.ones(len(test), dtype=bool))["diagnosis"].fillna(terms.UNKNOWN)
            else:
                operations = with_model(operations, test, model, self.options)
                said = operations["diagnosis"].where(operations["status"].isin(terms.FLAGGED), NORMAL)
            outcome.tally(LEAK_FREE, self.method.command, test, said.to_numpy(dtype=str))
        return held_out_facts(outcome, self.method.command, plan, self.options.costs) | {"least confidence": least}

    def _sides(self, plan: CrossValidation, fold: Fold) -> tuple[np.ndarray, np.ndarray]:
        """Masks of the training and the test throws. The plan has only labelled ones: others follow their turnout or time."""
        rows = np.arange(len(self.curves))
        planned = plan.data.meta["row"].to_numpy()
        held = np.isin(rows, planned[fold.test])
        may_train = ~np.isin(rows, planned)
        if plan.split == BY_TIME:
            when = self.curves.meta["time"]
            may_train &= (when < when[held].min()).to_numpy()
            held = when.between(when[held].min(), when[held].max()).to_numpy()
        elif plan.split == BY_MACHINE:
            turnouts = machines(self.curves).of_rows
            held = np.isin(turnouts, turnouts[held]) & ~np.isin(rows, planned[fold.train])
        return np.isin(rows, planned[fold.train]) | (may_train & ~held), held


def _trial(plan: CrossValidation, fold: Fold, model: Model, verdicts: pd.DataFrame) -> _Trial:
    test = plan.data[fold.test[fold.scored]]
    return _Trial(model, test, verdicts.loc[test.meta["row"]].reset_index(drop=True))


def _signatures(operations: pd.DataFrame) -> dict[str, list[list[str]]]:
    """For each class, how its flagged examples typically looked, and what the catalogue called them."""
    columns = [*SIGNATURE, "suggested"]
    flagged = operations[operations["status"].isin(terms.FLAGGED) & ~operations["label"].isin(["", NORMAL])]
    shares = flagged.groupby("label")[columns].value_counts(normalize=True)
    typical = shares[shares >= TYPICAL_OF_CLASS].reset_index()
    return {str(name): rows[columns].to_numpy().tolist() for name, rows in typical.groupby("label")}


def _least_confidence(trials: list[_Trial]) -> float:
    """How sure a classifier must be to flag a near miss: see ``FALSE_ALARMS``."""
    mistaken = [0.0]
    for model, test, operations in trials:
        healthy = test.labels == NORMAL
        if model.classifier is not None:
            said = predictions(model, test, healthy & (operations["near_reason"] != "").to_numpy())[healthy]
            mistaken += said["confidence"].where(~said["diagnosis"].isin([NORMAL, terms.UNKNOWN])).fillna(0).tolist()
    return float(np.clip(np.quantile(mistaken, 1 - FALSE_ALARMS, method="higher"), LEAST_CONFIDENCE, ENOUGH_CONFIDENCE))
