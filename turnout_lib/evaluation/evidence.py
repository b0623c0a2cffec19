"""Scores with intervals that resample whole machines, and seeds."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from turnout_lib.curves.container import NORMAL
from turnout_lib.evaluation.intervals import Draws, interval, student_factor
from turnout_lib.evaluation.metrics import METRICS, mean_cost
from turnout_lib.methods.costs import class_costs

REPLICATES = 1000
#: What a score can be. An interval never leaves this range.
_SHARE, _AMOUNT, _ANY = (0.0, 1.0), (0.0, np.inf), (-np.inf, np.inf)
_BOUNDED = {"AUROC": _SHARE, "rank correlation": (-1.0, 1.0)}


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
        rng, units = np.random.default_rng(0), self.scores["unit"].max() + 1
        self._unit_weights = np.vstack([np.ones(units), rng.exponential(size=(REPLICATES, units))])
        self._seed_noise = rng.normal(size=(REPLICATES, len(self.seeds)))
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

    def draws(self, setting: str, method: str, score: str | Callable[[np.ndarray, list[str]], np.ndarray]) -> Draws:
        """Draws of a metric, of ``"cost"``, of a measure or of a function of confusion matrices; NaN if it wasn't run."""
        if isinstance(score, str) and score not in METRICS and score != "cost":
            rows = self._rows.get((setting, method, score))
            return self._over_seeds(
                rows, self._mean, _ANY if rows is None else _BOUNDED.get(score) or _bounds(rows["value"])
            )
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

        return self._over_seeds(rows, of_seed, _SHARE if score in METRICS else _AMOUNT if score == "cost" else _ANY)

    def table(self, setting: str, scores: Mapping[str, str], methods: Sequence[str] | None = None) -> pd.DataFrame:
        """A row for each method and a column for each of ``scores``, which maps a score to its number format."""
        methods = methods or self.methods(setting)
        cells = {s: [format(interval(self.draws(setting, m, s)), spec) for m in methods] for s, spec in scores.items()}
        return pd.DataFrame(cells, methods)

    def _mean(self, part: pd.DataFrame) -> np.ndarray:
        weights = self._unit_weights[:, part["unit"]] * part["n"].to_numpy()
        return weights @ part["value"].to_numpy() / weights.sum(axis=1)

    def _over_seeds(
        self, rows: pd.DataFrame | None, of_seed: Callable[[pd.DataFrame], np.ndarray], bounds: tuple[float, float]
    ) -> Draws:
        """The mean over seeds. ``of_seed`` gives a seed's score under each row of unit weights, the plain ones first."""
        if rows is None:
            return Draws.of(np.nan, np.full(REPLICATES, np.nan))
        parts = dict(iter(rows.groupby("seed")))
        values = np.stack([of_seed(part) for part in parts.values()], axis=-1)
        plain, reweighted = values[0], values[1:]
        seeds, units = np.isfinite(plain).sum(axis=-1), rows["unit"].nunique()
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
