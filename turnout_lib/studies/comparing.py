"""Any methods on a user's own labels, under the one protocol."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from turnout_lib.curves.container import Curves
from turnout_lib.curves.selection import commonest_kind
from turnout_lib.errors import InputError
from turnout_lib.evaluation import support
from turnout_lib.evaluation.crossvalidation import CrossValidation
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
from turnout_lib.evaluation.outcome import LEAK_FREE, Outcome
from turnout_lib.evaluation.runner import on_cluster, run_jobs
from turnout_lib.evaluation.splits import times
from turnout_lib.logs import Logs
from turnout_lib.methods.table import Request
from turnout_lib.notes import Note, Wording
from turnout_lib.studies import entrants
from turnout_lib.studies.standings import leaders

HEADLINE = "macro-F1"
MEASURES = (HEADLINE, "accuracy", "balanced accuracy", "miss rate", "false alarm rate")
#: The slowest methods take about a minute on a training set of this size, and gain little from more.
MOST_CURVES, MOST_LOGS = 2000, 10_000
#: With fewer records than this, starting other processes takes longer than the work.
_WORTH_SHARING = 1000
_ABSENT = Wording(
    "These did not run, since they need the 'peers' extra: {names}.", "未安装 peers 扩展，以下方法未运行：{names}。"
)
_NO_SCORES = Wording("No method can be scored, because {reason}.", "无法为任何方法评分，因为{reason}。")
_NO_WINNER = Wording("No method is called best, because {reason}.", "不评出最优方法，因为{reason}。")


@dataclass
class Comparison:
    """What ``compare`` found. Printing it gives the protocol, the scores and the verdict.

    Attributes
    ----------
    predictions : DataFrame
        A row for each method and test record: ``method``, ``operation_id``, ``turnout``, ``time``, ``fold`` (from 1),
        ``truth``, ``predicted``, and whether it was ``scored``. It wasn't if its fold had no example of its class to train
        on. A split by time has no rows for its first period, which only trains.
    scores : DataFrame
        ``method``, ``measure``, ``estimate``, and the ``low`` and ``high`` ends of a 95% interval, over the scored
        predictions of all folds. The measures are shares from 0 to 1: ``macro-F1``, ``accuracy``, ``balanced accuracy``
        and, with a healthy class, ``miss rate`` and ``false alarm rate``. It is empty unless two classes can be tested.
    classes : DataFrame
        For each class: its records and machines, whether it was ``tested``, and what more it ``needs``.
    notes : list of str
        How the data was split, and what was left out.
    no_verdict : str
        Why no method can be called best; empty if the data is enough.
    absent : list of str
        A note on the methods that couldn't run by default, for want of an extra; empty if all did.
    """

    predictions: pd.DataFrame
    scores: pd.DataFrame
    classes: pd.DataFrame
    notes: list[str]
    no_verdict: str
    absent: list[str]
    evidence: Evidence | None = field(default=None, repr=False)

    def table(self) -> pd.DataFrame:
        """The scores as a paper would print them.

        Returns
        -------
        DataFrame
            A row for each method, the best first, and a column for each measure, with cells such as
            ``93.1% (90.0% to 95.2%)``.
        """
        if self.evidence is None:
            return pd.DataFrame(columns=[HEADLINE])
        order = leaders(self.evidence, LEAK_FREE, HEADLINE).order
        return self.evidence.table(LEAK_FREE, dict.fromkeys(self.scores["measure"], ".1%"), order)

    @property
    def verdict(self) -> Note:
        """Which method is best and which can't be told from it, or why that can't be said."""
        if self.evidence is None:
            return _NO_SCORES(reason=self.no_verdict)
        if self.no_verdict:
            return _NO_WINNER(reason=self.no_verdict)
        return leaders(self.evidence, LEAK_FREE, HEADLINE).sentence

    def __str__(self) -> str:
        scores = [] if self.evidence is None else [self.table().to_string()]
        return "\n\n".join([" ".join([*self.notes, *self.absent]), self.classes.to_string(), *scores, self.verdict])


def compare(
    data: Curves | Logs,
    methods: Mapping[str, Any] | Iterable[str] | None = None,
    *,
    folds: int = 5,
    split: str = "machine",
    seed: int = 0,
    most_training: int | None = None,
    cache: str | PathLike | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: bool = True,
) -> Comparison:
    """Cross-validate several methods on the same folds of labelled data, and score their pooled predictions.

    Parameters
    ----------
    data : Curves or Logs
        Records without a label are left out, and so are curves that lack the commonest set of channels.
    methods : mapping or list of str, optional
        Maps a name to one of our methods' names, such as ``"recommended"``, to ``"package.module:Class"``, or to an
        unfitted estimator. A scikit-learn estimator gets curves as rows of a 2-D array, one of aeon's gets a 3-D array,
        and all get logs as a list of texts. By default, all of our methods run but the fine-tuned transformer.
    folds : int, default=5
        There are fewer where the machines are fewer.
    split : {"machine", "time"}, default="machine"
        Test each turnout or train on a model of the others, with the drives of one turnout together; or test each period
        on a model of those before it. Data of one machine is split by time or, without times, at random.
    seed : int, default=0
        Fixes the folds, and any ``random_state`` that an estimator leaves open.
    most_training : int, optional
        Each training set's largest classes are thinned to so many records in all: by default 2,000 curves or 10,000 logs.
        Test sets are never thinned.
    cache : path, optional
        A folder for finished folds. A run that was stopped resumes from it.
    jobs : int, optional
        Folds at a time. By default one for each core, or one in all for under 1,000 records.
    cluster : str, optional
        The address of a Dask scheduler to run on. Its workers need this package and the estimators'.
    progress : bool, default=True
        Whether to show a progress bar.

    Returns
    -------
    Comparison
        With the ``predictions``, the ``scores``, and which ``classes`` could be tested.

    Raises
    ------
    InputError
        If there are not two labelled classes, or a method can't be found or fails.

    Examples
    --------
    >>> from sklearn.linear_model import RidgeClassifier
    >>> from turnout_lib import compare
    >>> from turnout_lib.simulate.fleet import simulate_fleet
    >>> curves = simulate_fleet("ZD6", {"normal": 60, "obstruction": 20}, machines=10)
    >>> found = compare(curves, {"theirs": "nearest-neighbour", "mine": RidgeClassifier()}, progress=False)
    >>> len(found.predictions)
    160
    >>> list(found.scores.columns)
    ['method', 'measure', 'estimate', 'low', 'high']
    """
    plan = plan_for(data, folds, split, seed, most_training)
    if cluster or (jobs is None and len(plan.data) >= _WORTH_SHARING):
        jobs = jobs or -1
    with on_cluster(cluster):
        return run_plan(plan, methods, Request(seed), Path(cache) if cache else None, jobs, progress)


def plan_for(
    data: Curves | Logs, folds: int, split: str, seed: int, most_training: int | None = None
) -> CrossValidation:
    """The folds of the labelled records that one classifier can take. Logs are classed at their finest level."""
    if isinstance(data, Logs):
        return CrossValidation(data, folds, split, seed, most_training or MOST_LOGS, data.level)
    labelled = data[data.labels != ""]
    usable = commonest_kind(labelled) if len(labelled) else labelled
    return CrossValidation(usable, folds, split, seed, most_training or MOST_CURVES)


def run_plan(
    plan: CrossValidation,
    methods: Mapping[str, Any] | Iterable[str] | None,
    request: Request,
    cache: Path | None = None,
    workers: int | None = None,
    progress: bool = False,
) -> Comparison:
    """``compare``, on folds that are already made."""
    reads = "logs" if isinstance(plan.data, Logs) else "curves"
    chosen = entrants.entrants(methods, reads)
    sets = [(plan.data[fold.train], plan.data[fold.test]) for fold in plan.folds]
    jobs = []
    keys = []
    for name, entrant in chosen.items():
        code = entrants.code_digest(entrant) if cache else ""
        jobs += [partial(_answer, name, entrant, train, test, plan.by, request) for train, test in sets]
        keys += [[code, train, test, plan.by, request] for train, test in sets]
    with tqdm(total=len(jobs), desc="Comparing", unit="fit", disable=not progress) as bar:
        found = iter(run_jobs(jobs, cache, workers, bar.update, keys))
    answers = {name: [next(found) for _ in plan.folds] for name in chosen}

    missing = entrants.absent(reads) if methods is None else []
    evidence = _evidence(plan, answers, request) if plan.can_score else None
    return Comparison(
        predictions=_predictions(plan, answers),
        scores=_scores(evidence),
        classes=support.class_support(plan),
        notes=[*plan.data.notes, *support.protocol(plan)],
        no_verdict=support.shortfall(plan),
        absent=[_ABSENT(names=", ".join(missing))] if missing else [],
        evidence=evidence,
    )


def _answer(name: str, *arguments: Any) -> entrants.Answers:
    try:
        return entrants.answer(*arguments)
    except Exception as error:
        raise InputError(f"The method {name} failed: {type(error).__name__}: {error}") from error


def _predictions(plan: CrossValidation, answers: Mapping[str, list[entrants.Answers]]) -> pd.DataFrame:
    meta = plan.data.meta
    records = pd.DataFrame(
        {
            "operation_id": meta["file" if isinstance(plan.data, Logs) else "operation_id"],
            "turnout": meta["turnout"],
            "time": times(plan.data),
        }
    )
    tables = []
    for name, by_fold in answers.items():
        parts = [
            records.iloc[fold.test].assign(
                fold=number, truth=plan.labels[fold.test], predicted=found.predicted, scored=fold.scored
            )
            for number, (fold, found) in enumerate(zip(plan.folds, by_fold, strict=True), 1)
        ]
        tables.append(pd.concat(parts).sort_index().assign(method=name))
    table = pd.concat(tables, ignore_index=True)
    return table[["method", *table.columns[:-1]]]


def _evidence(plan: CrossValidation, answers: Mapping[str, list[entrants.Answers]], request: Request) -> Evidence:
    outcome = Outcome(request.seed)
    for number, fold in enumerate(plan.folds):
        test = plan.data[fold.test[fold.scored]]
        for name, by_fold in answers.items() if len(test) else ():
            found = by_fold[number]
            outcome.tally(LEAK_FREE, name, test, found.predicted[fold.scored], plan.by)
            outcome.measure(LEAK_FREE, name, "fit seconds", found.fit_seconds)
            outcome.measure(LEAK_FREE, name, "ms a prediction", 1000 * found.predict_seconds / len(fold.test))
    return Evidence(outcome.scores, request.costs)


def _scores(evidence: Evidence | None) -> pd.DataFrame:
    rows = [
        (method, measure, found.value, found.low, found.high)
        for method in (evidence.methods(LEAK_FREE) if evidence else ())
        for measure in MEASURES
        if evidence and np.isfinite((found := interval(evidence.draws(LEAK_FREE, method, measure))).value)
    ]
    return pd.DataFrame(rows, columns=["method", "measure", "estimate", "low", "high"])
