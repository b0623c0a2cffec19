"""Scores with intervals that resample whole machines, and seeds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from turnout_lib.curves.container import NORMAL
from turnout_lib.evaluation.metrics import METRICS, mean_cost
from turnout_lib.methods.costs import class_costs

DRAWS = 1000


@dataclass(frozen=True)
class Interval:
    """An estimate and its interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        if np.isnan(self.value):
            return "n/a"
        if self.high - self.low <= 1e-9 * abs(self.value):
            return format(self.value, spec)
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def interval(draws: np.ndarray, level: float = 0.95) -> Interval:
    """The estimate, which is the first of ``draws``, and the central ``level`` of the rest."""
    low, high = np.quantile(draws[1:], [(1 - level) / 2, (1 + level) / 2])
    return Interval(float(draws[0]), float(min(low, draws[0])), float(max(high, draws[0])))


class Evidence:
    """The scores of several seeds.

    Every score comes as an array of draws: first the estimate, then ``DRAWS`` Bayesian-bootstrap replicates that
    reweight test units (machines, runs or trains) and seeds. All scores share those weights, so the difference of two
    arrays is a paired difference. A unit that several seeds test on is one unit, and not fresh evidence each time.
    """

    def __init__(self, scores: pd.DataFrame, costs: Mapping[str, float] | None = None) -> None:
        self.costs, self.seeds = costs, sorted(scores["seed"].unique().tolist())
        self.scores = scores.assign(unit=pd.factorize(scores["unit"], sort=True)[0])
        rng = np.random.default_rng(0)
        self._unit_weights, self._seed_weights = (
            np.vstack([np.ones(size), rng.exponential(size=(DRAWS, size))])
            for size in (self.scores["unit"].max() + 1, len(self.seeds))
        )
        self._rows = dict(iter(self.scores.groupby(["setting", "method", "measure"], sort=False)))

    def methods(self, setting: str, measure: str = "") -> list[str]:
        """The methods that have predictions, or this measure, in this setting."""
        return [key[1] for key in self._rows if key[0] == setting and key[2] == measure]

    @property
    def settings(self) -> list[str]:
        """The settings, in the order in which they ran."""
        return self.scores["setting"].unique().tolist()

    def confusion(self, setting: str, method: str, seed: int | None = None) -> pd.DataFrame:
        """Counts of true (rows) against predicted classes, for one seed or summed over all."""
        rows = self._rows[setting, method, ""]
        classes, rows = _classes(rows), rows if seed is None else rows[rows["seed"] == seed]
        counts = rows.pivot_table("n", "truth", "predicted", "sum", fill_value=0)
        return counts.reindex(index=classes, columns=classes, fill_value=0)

    def draws(
        self, setting: str, method: str, score: str | Callable[[np.ndarray, list[str]], np.ndarray]
    ) -> np.ndarray:
        """Draws of a metric, of ``"cost"``, of a measure or of a function of confusion matrices; NaN if it wasn't run."""
        if isinstance(score, str) and score not in METRICS and score != "cost":
            rows = self._rows.get((setting, method, score))
            return self._over_seeds(rows, self._mean)
        rows = self._rows.get((setting, method, ""))
        classes = [] if rows is None else _classes(rows)

        def of_seed(part: pd.DataFrame) -> np.ndarray:
            size, index = len(classes), pd.Index(classes)
            cells = index.get_indexer(part["truth"]) * size + index.get_indexer(part["predicted"])
            counts = sparse.csr_array((part["n"], (part["unit"], cells)), (self._unit_weights.shape[1], size * size))
            confusion = (self._unit_weights @ counts).reshape(-1, size, size)
            if score == "cost":
                return mean_cost(confusion, class_costs(classes, self.costs))
            return (METRICS[score] if isinstance(score, str) else score)(confusion, classes)

        return self._over_seeds(rows, of_seed)

    def table(self, setting: str, scores: Mapping[str, str], methods: Sequence[str] | None = None) -> pd.DataFrame:
        """A row for each method and a column for each of ``scores``, which maps a score to its number format."""
        methods = methods or self.methods(setting)
        cells = {s: [format(interval(self.draws(setting, m, s)), spec) for m in methods] for s, spec in scores.items()}
        return pd.DataFrame(cells, methods)

    def _mean(self, part: pd.DataFrame) -> np.ndarray:
        weights = self._unit_weights[:, part["unit"]] * part["n"].to_numpy()
        return weights @ part["value"].to_numpy() / weights.sum(axis=1)

    def _over_seeds(self, rows: pd.DataFrame | None, of_seed: Callable[[pd.DataFrame], np.ndarray]) -> np.ndarray:
        if rows is None:
            return np.full(DRAWS + 1, np.nan)
        parts = dict(iter(rows.groupby("seed")))
        values = np.stack([of_seed(part) for part in parts.values()], axis=1)
        weights = self._seed_weights[:, [self.seeds.index(seed) for seed in parts]]
        weights = weights.reshape(weights.shape + (1,) * (values.ndim - 2)) * np.isfinite(values)
        with np.errstate(invalid="ignore"):
            return np.nansum(values * weights, axis=1) / weights.sum(axis=1)


def _classes(rows: pd.DataFrame) -> list[str]:
    return sorted({*rows["truth"].unique(), *rows["predicted"].unique()}, key=lambda name: (name != NORMAL, name))
