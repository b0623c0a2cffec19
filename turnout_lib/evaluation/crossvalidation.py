"""The one protocol for a station's own labels, which every chapter, ``train`` and ``compare`` follow.

A single split can't test a rare fault: its few machines fall on one side. So every part of the data takes a turn as the
test set, and the predictions of all folds are pooled before anything is scored. A record is scored only if its fold had
examples of its class to learn from. Otherwise its class is reported as untested, and not as missed.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold

from turnout_lib.curves.container import NORMAL
from turnout_lib.errors import InputError
from turnout_lib.evaluation import splits
from turnout_lib.evaluation.splits import Data, Units
from turnout_lib.methods.partition import stratified_parts, thin

BY_MACHINE, BY_TIME, AT_RANDOM = "machine", "time", "random"
#: With fewer test units than this, a 95% interval covers the true value less than 93% of the time.
FEWEST_UNITS = 8
#: scikit-learn's folds may put all the machines of a rare fault in one fold. Up to this many shuffles try to avoid that.
_SHUFFLES = 20
#: Successive throws with one fault are a single episode of it, unless they lie further apart than this.
_EPISODE_GAP = pd.Timedelta(days=1)


@dataclass(frozen=True)
class Fold:
    """Row numbers to train on and to test on, and for each test row whether it can be ``scored``."""

    train: np.ndarray
    test: np.ndarray
    scored: np.ndarray


class CrossValidation(Generic[Data]):
    """Folds of labelled data.

    Parameters
    ----------
    data : Curves or Logs
        Records without a label are left out.
    folds : int
        There are fewer where the machines or the times are fewer.
    split : {"machine", "time"}
        ``"machine"`` tests each turnout, or train, on a model of the others. ``"time"`` cuts the records into ``folds + 1``
        periods, and tests each but the first on a model of those before it. Data of one machine is split by time, and
        if it has no times either, at random.
    seed : int
    most_training : int, optional
        Each training set's largest classes are thinned to this many records in all. Test sets are never thinned.
    by : str
        The column of ``meta`` that holds the classes.

    Attributes
    ----------
    data : Curves or Logs
        The records that take part, with their ``unit``. A fold's row numbers refer to these.
    split : {"machine", "time", "random"}
        The split that was made.
    folds : list of Fold
    undated : int
        How many labelled records a split by time had to leave out.
    """

    def __init__(
        self,
        data: Data,
        folds: int = 5,
        split: str = BY_MACHINE,
        seed: int = 0,
        most_training: int | None = None,
        by: str = "label",
    ) -> None:
        if split not in (BY_MACHINE, BY_TIME):
            raise InputError(f"split is {BY_MACHINE!r} or {BY_TIME!r}, and not {split!r}.")
        if folds < 2:
            raise InputError(f"Cross-validation needs 2 folds or more, and not {folds}.")
        labelled = data[(data.meta[by] != "").to_numpy()]
        if labelled.meta[by].nunique() < 2:
            raise InputError(
                f"{data.source or 'The data'} needs labels of two classes or more. Add a 'label' column, or give --labels."
            )
        self.asked_for = split
        self.most_training = most_training
        self.by = by
        self.split = _possible_split(labelled, split)
        usable = labelled[splits.times(labelled).notna().to_numpy()] if self.split == BY_TIME else labelled
        self.undated = len(labelled) - len(usable)
        self.data: Data = splits.with_units(usable, _units(usable, self.split))
        self.labels = self.data.meta[by].to_numpy(dtype=str)
        rng = np.random.default_rng(seed)
        pairs = self._forward_in_time(folds) if self.split == BY_TIME else self._each_part_in_turn(folds, rng)
        self.folds = [self._fold(train, test, rng) for train, test in pairs]

    @property
    def units(self) -> Units:
        """What an interval counts as one piece of evidence."""
        return splits.units(self.data)

    @property
    def scored(self) -> np.ndarray:
        """The rows that some fold scores."""
        return np.sort(np.concatenate([fold.test[fold.scored] for fold in self.folds]))

    @property
    def tested_classes(self) -> list[str]:
        """The classes that have a scored record."""
        return sorted(set(self.labels[self.scored].tolist()))

    @property
    def can_score(self) -> bool:
        """Whether two classes can be tested. A score on one class alone would say nothing of a classifier."""
        return len(self.tested_classes) > 1

    def fixed_splits(self) -> list[Data]:
        """Each fold that has records to score, in the form that a paper's protocol takes."""
        usable = [fold for fold in self.folds if fold.scored.any()]
        return [splits.fixed_split(self.data, fold.train, fold.test[fold.scored]) for fold in usable]

    def _fold(self, train: np.ndarray, test: np.ndarray, rng: np.random.Generator) -> Fold:
        train = train[thin(self.labels[train], self.most_training or len(train), rng)]
        trained_on = np.unique(self.labels[train])
        return Fold(train, test, np.isin(self.labels[test], trained_on) & (len(trained_on) > 1))

    def _each_part_in_turn(self, count: int, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        count = min(count, self.units.number)
        if self.split == AT_RANDOM:
            parts = stratified_parts(self.labels, None, [1] * count, rng)
        else:
            parts = _grouped_parts(self.labels, self.units.of_rows, count, rng)
        for part in np.unique(parts):
            yield np.flatnonzero(parts != part), np.flatnonzero(parts == part)

    def _forward_in_time(self, count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """An episode of a fault that continues into the test period is kept out of training, or it would leak."""
        when = splits.times(self.data)
        periods = splits.spells(when, count + 1)
        episodes = _episodes(self.data.meta, self.labels, when)
        for period in np.unique(periods)[1:]:
            test = periods == period
            runs_on = np.isin(episodes, episodes[test]) & (self.labels != NORMAL)
            yield np.flatnonzero((periods < period) & ~runs_on), np.flatnonzero(test)


def _possible_split(data: Data, wanted: str) -> str:
    if wanted == BY_MACHINE and _given_units(data).number > 1:
        return BY_MACHINE
    when = splits.times(data).dropna()
    if len(when) and splits.spells(when, 2).any():
        return BY_TIME
    if wanted == BY_TIME:
        raise InputError(f"A split by time needs each record's time, and {data.source or 'this data'} has too few.")
    return AT_RANDOM


def _given_units(data: Data) -> Units:
    """A test rig names its own units, such as runs. A station's are its machines."""
    return splits.units(data) if "unit" in data.meta else splits.machines(data)


def _units(data: Data, split: str) -> Units:
    given = _given_units(data)
    if split == AT_RANDOM:
        return Units(np.arange(len(data)).astype(str), splits.RECORD)
    if split == BY_TIME and given.number < FEWEST_UNITS:
        return Units(splits.spells(splits.times(data), splits.PERIODS).astype(str), splits.SPELL)
    return given


def _grouped_parts(labels: np.ndarray, groups: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Each row's fold. A group stays in one fold, and a class is spread over several. No score affects the choice."""
    spread_out = pd.Series(groups).groupby(labels).nunique() > 1
    count = min(count, max(2, pd.Series(labels).value_counts().max()))
    attempts = []
    for _ in range(_SHUFFLES):
        parts = _shuffled_parts(labels, groups, count, rng)
        confined = pd.Series(parts).groupby(labels).nunique() == 1
        attempts.append(((confined & spread_out).sum(), parts))
        if attempts[-1][0] == 0:
            break
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _shuffled_parts(labels: np.ndarray, groups: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    if count == len(set(groups)) or len(set(labels)) == len(labels):  # nothing is left to stratify
        return pd.factorize(groups)[0] % count
    parts = np.empty(len(labels), dtype=int)
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=int(rng.integers(2**31)))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # it warns of rare classes, which faults are
        for part, (_, test) in enumerate(splitter.split(labels, labels, groups)):
            parts[test] = part
    return parts


def _episodes(meta: pd.DataFrame, labels: np.ndarray, when: pd.Series) -> np.ndarray:
    """A number for each unbroken run of one class on one machine, in one direction."""
    rows = meta.reindex(columns=["turnout", "direction"], fill_value="").assign(label=labels, time=when)
    rows = rows.sort_values(["turnout", "direction", "time"])
    series = rows.drop(columns="time")
    begins = (series != series.shift()).any(axis=1) | (rows["time"].diff() > _EPISODE_GAP)
    return begins.cumsum().sort_index().to_numpy()
