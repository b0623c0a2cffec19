"""Scores with intervals that resample whole machines, and seeds."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from turnout_lib.curves.container import NORMAL
from turnout_lib.evaluation.intervals import Draws, interval, student_factor
from turnout_lib.evaluation.metrics import METRICS, Metric, mean_cost
from turnout_lib.methods.costs import class_costs

REPLICATES = 1000
#: The ranges that a score can have. Its interval is clipped to its range.
_SHARE, _AMOUNT, _ANY = (0.0, 1.0), (0.0, np.inf), (-np.inf, np.inf)
#: The range of a measure whose name ends in one of these words.
_BOUNDED = {"AUROC": _SHARE, "flagged": _SHARE, "rejected": _SHARE, "correlation": (-1.0, 1.0)}


class Evidence:
    """The scores of several seeds.

    Every score comes as ``Draws``, whose replicates add up two sources of uncertainty:

    - Which units (machines, runs or trains) were tested. They are reweighted, as in the Bayesian bootstrap. A unit that
      several seeds test on counts once.
    - Which seeds were run. The mean over seeds is given normal noise the size of its standard error.

    Both are widened by Student's t, since a spread estimated from a few units or seeds is itself uncertain. All scores
    share the same random numbers, so their differences are paired.
    """

    def __init__(self, scores: pd.DataFrame, costs: Mapping[str, float] | None = None) -> None:
        self.costs = costs
        self.seeds = sorted(scores["seed"].unique().tolist())
        self.scores = scores.assign(unit=pd.factorize(scores["unit"], sort=True)[0])
        rng = np.random.default_rng(0)
        units = self.scores["unit"].max() + 1
        weights = np.vstack([np.ones(units), rng.exponential(size=(REPLICATES, units))])
        #: A row for each unit: a weight of 1, and then its weight in each replicate.
        self._unit_weights = np.ascontiguousarray(weights.T)
        self._seed_noise = rng.normal(size=(REPLICATES, len(self.seeds)))
        places = self.scores.groupby(["setting", "method", "measure"]).indices
        self._places = dict(sorted(places.items(), key=lambda item: item[1][0]))
        self._columns = {
            name: self.scores[name].to_numpy() for name in ("seed", "unit", "truth", "predicted", "n", "value")
        }

    def methods(self, setting: str, measure: str = "") -> list[str]:
        """The methods that have predictions, or this measure, in this setting."""
        return [method for where, method, what in self._places if (where, what) == (setting, measure)]

    def units(self, setting: str, method: str, measure: str = "") -> int:
        """How many test units have predictions, or this measure."""
        return len(set(self._columns["unit"][self._places.get((setting, method, measure), [])]))

    @property
    def settings(self) -> list[str]:
        """The settings, in the order in which they ran."""
        return self.scores["setting"].unique().tolist()

    def confusion(self, setting: str, method: str) -> pd.DataFrame:
        """Counts of true (rows) against predicted classes, summed over the seeds."""
        places = self._places[setting, method, ""]
        classes = self._classes(places)
        counts = self.scores.iloc[places].pivot_table("n", "truth", "predicted", "sum", fill_value=0)
        return counts.reindex(index=classes, columns=classes, fill_value=0)

    def draws(self, setting: str, method: str, score: str | Metric) -> Draws:
        """Draws of a metric, of ``"cost"``, of a measure or of a function of confusion matrices; NaN if it wasn't run."""
        measure = score if isinstance(score, str) and score not in (*METRICS, "cost") else ""
        places = self._places.get((setting, method, measure))
        if places is None:
            return Draws.of(np.nan, np.full(REPLICATES, np.nan))
        if measure:
            return self._over_seeds(
                places, self._mean, _BOUNDED.get(measure.split()[-1]) or _bounds(self._columns["value"][places])
            )
        classes = self._classes(places)
        metric, bounds = self._metric(score)
        return self._over_seeds(places, lambda own: metric(self._confusions(own, classes), classes), bounds)

    def table(self, setting: str, scores: Mapping[str, str], methods: Sequence[str] | None = None) -> pd.DataFrame:
        """A row for each method and a column for each of ``scores``, which maps a score to its number format."""
        methods = methods or self.methods(setting)
        cells = {s: [format(interval(self.draws(setting, m, s)), spec) for m in methods] for s, spec in scores.items()}
        return pd.DataFrame(cells, methods, dtype=object)

    def _metric(self, score: str | Metric) -> tuple[Metric, tuple[float, float]]:
        if score == "cost":
            return lambda confusion, classes: mean_cost(confusion, class_costs(classes, self.costs)), _AMOUNT
        return (METRICS[score], _SHARE) if isinstance(score, str) else (score, _ANY)

    def _classes(self, places: np.ndarray) -> list[str]:
        names = {*self._columns["truth"][places], *self._columns["predicted"][places]}
        return sorted(names, key=lambda name: (name != NORMAL, name))

    def _confusions(self, places: np.ndarray, classes: list[str]) -> np.ndarray:
        """The confusion matrix under each set of unit weights, of shape (1 + replicates, classes, classes)."""
        number = {name: place for place, name in enumerate(classes)}
        truth, predicted = ([number[name] for name in self._columns[side][places]] for side in ("truth", "predicted"))
        cells = np.ravel_multi_index((truth, predicted), (len(classes),) * 2)
        shape = (len(classes) ** 2, len(self._unit_weights))
        counts = sparse.csr_array((self._columns["n"][places], (cells, self._columns["unit"][places])), shape)
        return (counts @ self._unit_weights).T.reshape(-1, len(classes), len(classes))

    def _mean(self, places: np.ndarray) -> np.ndarray:
        weights = self._unit_weights[self._columns["unit"][places]]
        counts = self._columns["n"][places].astype(float)
        return (counts * self._columns["value"][places]) @ weights / (counts @ weights)

    def _over_seeds(
        self, places: np.ndarray, of_seed: Callable[[np.ndarray], np.ndarray], bounds: tuple[float, float]
    ) -> Draws:
        """The mean over seeds. ``of_seed`` gives a seed's score under each set of unit weights, the plain ones first."""
        seed_of = self._columns["seed"][places]
        present = np.unique(seed_of)
        values = np.stack([of_seed(places[seed_of == seed]) for seed in present], axis=-1)
        plain, reweighted = values[0], values[1:]
        seeds = np.isfinite(plain).sum(axis=-1)
        units = len(np.unique(self._columns["unit"][places]))
        with np.errstate(invalid="ignore"):
            estimate = np.nansum(plain, axis=-1) / seeds
            by_units = np.nansum(reweighted - plain, axis=-1) / seeds
        # The Bayesian bootstrap's variance is (n - 1) / (n + 1) of the unbiased one.
        by_units *= np.sqrt((units + 1) / max(units - 1, 1)) * student_factor(units)
        noise = self._seed_noise[:, np.searchsorted(self.seeds, present)]
        by_seeds = np.inner(noise, np.nan_to_num(plain - estimate[..., None]))
        by_seeds *= student_factor(seeds) / np.sqrt(np.maximum(seeds * (seeds - 1), 1))
        return Draws.of(estimate, np.clip(estimate + by_units + by_seeds, *bounds))


def _bounds(values: np.ndarray) -> tuple[float, float]:
    """Guess a measure's range from its values: a share if the greatest is exactly 1, an amount if none is negative."""
    if values.min() < 0:
        return _ANY
    return _SHARE if values.max() == 1 else _AMOUNT
