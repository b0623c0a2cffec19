"""Scores with intervals that resample whole machines, and seeds."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from turnout_lib.curves.container import NORMAL
from turnout_lib.evaluation.intervals import Draws, interval, student_factor
from turnout_lib.evaluation.metrics import METRICS, Metric, mean_cost
from turnout_lib.methods.costs import class_costs

#: Bootstrap replicates of each score: the usual number for a 95% interval.
REPLICATES = 1000
#: What a score can be. An interval never leaves this range.
_SHARE = (0.0, 1.0)
_AMOUNT = (0.0, np.inf)
_ANY = (-np.inf, np.inf)
#: Measures whose range is known, and not inferred from their values.
_BOUNDED = {"AUROC": _SHARE, "rank correlation": (-1.0, 1.0)}


class _Key(NamedTuple):
    """What a group of rows holds. ``measure`` is empty for counts of predictions."""

    setting: str
    method: str
    measure: str = ""


class Evidence:
    """The scores of several seeds.

    Every score comes as ``Draws``, whose replicates add two kinds of chance. Test units (machines, runs or trains) are
    reweighted, as in the Bayesian bootstrap; a unit that several seeds test on is one unit, and not fresh evidence each
    time. The mean over seeds moves by its standard error. Both are widened by Student's t, since a few units or seeds
    say little of their own spread. All scores share the same random numbers, so their differences are paired.
    """

    def __init__(self, scores: pd.DataFrame, costs: Mapping[str, float] | None = None) -> None:
        self.costs = costs
        self.seeds = sorted(scores["seed"].unique().tolist())
        self.scores = scores.assign(unit=pd.factorize(scores["unit"], sort=True)[0])
        rng = np.random.default_rng(0)
        units = self.scores["unit"].max() + 1
        self._unit_weights = np.vstack([np.ones(units), rng.exponential(size=(REPLICATES, units))])
        self._seed_noise = rng.normal(size=(REPLICATES, len(self.seeds)))
        groups = self.scores.groupby(list(_Key._fields), sort=False)
        self._rows = {_Key(*key): rows for key, rows in groups}

    def methods(self, setting: str, measure: str = "") -> list[str]:
        """The methods that have predictions, or this measure, in this setting."""
        return [key.method for key in self._rows if key.setting == setting and key.measure == measure]

    @property
    def settings(self) -> list[str]:
        """The settings, in the order in which they ran."""
        return self.scores["setting"].unique().tolist()

    def confusion(self, setting: str, method: str, seed: int | None = None) -> pd.DataFrame:
        """Counts of true (rows) against predicted classes, for one seed or summed over all."""
        rows = self._rows[_Key(setting, method)]
        classes = _classes(rows)
        if seed is not None:
            rows = rows[rows["seed"] == seed]
        counts = rows.pivot_table(values="n", index="truth", columns="predicted", aggfunc="sum", fill_value=0)
        return counts.reindex(index=classes, columns=classes, fill_value=0)

    def draws(self, setting: str, method: str, score: str | Metric) -> Draws:
        """Draws of a metric, of ``"cost"``, of a measure or of a function of confusion matrices; NaN if it wasn't run."""
        is_measure = isinstance(score, str) and score not in METRICS and score != "cost"
        rows = self._rows.get(_Key(setting, method, str(score) if is_measure else ""))
        if rows is None:
            return Draws.of(np.nan, np.full(REPLICATES, np.nan))
        if is_measure:
            return self._over_seeds(rows, self._mean, _BOUNDED.get(str(score)) or _bounds(rows["value"]))
        metric, bounds = self._metric(score)
        classes = _classes(rows)
        return self._over_seeds(rows, lambda part: metric(self._confusions(part, classes), classes), bounds)

    def table(self, setting: str, scores: Mapping[str, str], methods: Sequence[str] | None = None) -> pd.DataFrame:
        """A row for each method and a column for each of ``scores``, which maps a score to its number format."""
        methods = methods or self.methods(setting)
        cells = {
            score: [format(interval(self.draws(setting, method, score)), number_format) for method in methods]
            for score, number_format in scores.items()
        }
        return pd.DataFrame(cells, methods)

    def _metric(self, score: str | Metric) -> tuple[Metric, tuple[float, float]]:
        """The function of confusion matrices that ``score`` stands for, and the range of its values."""
        if not isinstance(score, str):
            return score, _ANY
        if score == "cost":
            return lambda confusion, classes: mean_cost(confusion, class_costs(classes, self.costs)), _AMOUNT
        return METRICS[score], _SHARE

    def _confusions(self, part: pd.DataFrame, classes: list[str]) -> np.ndarray:
        """A confusion matrix for each row of unit weights."""
        size = len(classes)
        index = pd.Index(classes)
        cells = index.get_indexer(part["truth"]) * size + index.get_indexer(part["predicted"])
        _, units = self._unit_weights.shape
        counts = sparse.csr_array((part["n"], (part["unit"], cells)), shape=(units, size * size))
        return (self._unit_weights @ counts).reshape(-1, size, size)

    def _mean(self, part: pd.DataFrame) -> np.ndarray:
        weights = self._unit_weights[:, part["unit"]] * part["n"].to_numpy()
        return weights @ part["value"].to_numpy() / weights.sum(axis=1)

    def _over_seeds(
        self, rows: pd.DataFrame, of_seed: Callable[[pd.DataFrame], np.ndarray], bounds: tuple[float, float]
    ) -> Draws:
        """The mean over seeds. ``of_seed`` gives a seed's score under each row of unit weights, the plain ones first."""
        parts = dict(iter(rows.groupby("seed")))
        values = np.stack([of_seed(part) for part in parts.values()], axis=-1)
        plain = values[0]
        reweighted = values[1:]
        seeds = np.isfinite(plain).sum(axis=-1)
        units = rows["unit"].nunique()
        with np.errstate(invalid="ignore"):
            estimate = np.nansum(plain, axis=-1) / seeds
            by_units = np.nansum(reweighted - plain, axis=-1) / seeds
        # The Bayesian bootstrap's variance is (n - 1) / (n + 1) of the unbiased one.
        by_units *= np.sqrt((units + 1) / max(units - 1, 1)) * student_factor(units)
        noise = self._seed_noise[:, [self.seeds.index(seed) for seed in parts]]
        by_seeds = np.inner(noise, np.nan_to_num(plain - estimate[..., None]))
        by_seeds *= student_factor(seeds) / np.sqrt(np.maximum(seeds * (seeds - 1), 1))
        return Draws.of(estimate, np.clip(estimate + by_units + by_seeds, *bounds))


def _bounds(values: pd.Series) -> tuple[float, float]:
    """A measure that never went below 0 is taken for an amount. If it reached 1 and never passed it, for a share."""
    if values.min() < 0:
        return _ANY
    return _SHARE if values.max() == 1 else _AMOUNT


def _classes(rows: pd.DataFrame) -> list[str]:
    return sorted({*rows["truth"].unique(), *rows["predicted"].unique()}, key=lambda name: (name != NORMAL, name))
