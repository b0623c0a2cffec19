"""An RBF network whose centres and widths are evolved towards the least cost of mistakes."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.methods.base import LargestOutputMixin, generator
from turnout_lib.methods.costs import cost_matrix
from turnout_lib.methods.rbf.network import fit_outputs, outputs
from turnout_lib.methods.rbf.operators import cross, migrate, mutate, select
from turnout_lib.methods.rbf.population import Population, centres_and_widths
from turnout_lib.methods.storing import storable
from turnout_lib.methods.tuning import ValidatedClassifier


@storable("cost-sensitive RBF network", "scaler_", "centres_", "widths_", "weights_")
class CostSensitiveRBFClassifier(LargestOutputMixin, ValidatedClassifier):
    """RBF network found by a genetic search with elitism, three-point crossover and mutation, and migration.

    The search moves the centres and widths of the Gaussian units. Each candidate's output weights are fitted by least
    squares, and its fitness is the mean cost of its mistakes. This is the method of Ma and Cui.

    Parameters
    ----------
    costs : mapping or DataFrame, optional
        The cost of misclassifying each class, or a table of the cost of calling the row's class the column's. By
        default ``normal`` costs 1 and every other class 4.
    length : int or None, default=100
        Samples of each channel. Shorter curves are padded with zeros, and a longer one has its tail squeezed. None
        takes the longest training curve.
    units : int, default=52
        Gaussian hidden units.
    alpha : float, default=0.5
        The weight of the training cost in the fitness. The validation cost has the rest.
    generations : int, default=100
        Rounds of breeding. With 0, the model is the best of the first, random population.
    subpopulations : int, default=6
        Groups that breed apart, and exchange members only by migration.
    size : int, default=10
        Networks in each sub-population.
    crossover : float, default=1.0
        The probability that a pair of parents blends three genes.
    mutation : float, default=1.0
        The probability that a child has three genes drawn afresh.
    pressure : float, default=2.0
        How many times the average number of children the fittest parent has, from 1 to 2.
    migration : float, default=0.2
        The share of a sub-population that migrates.
    migrate_every : int, default=20
        Generations between migrations.
    start : {"uniform", "curves"}, default="uniform"
        The first centres are uniform within their bounds, as in the paper, or are training curves.
    random_state : int, RandomState or None, default=None
        Seeds the search and the choice of validation machines.
    width_range : tuple of float, default=(0.1, 1.0)
        The bounds of a width, as multiples of the diagonal of the unit cube that the scaled curves fill.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        The labels, in order.
    centres_ : ndarray of shape (units, inputs)
        Each unit's centre, on the min-max scale.
    widths_ : ndarray of shape (units,)
        Each unit's width.
    weights_ : ndarray of shape (units + 1, classes)
        The output weights. The last row is the bias.
    history_ : DataFrame of shape (generations + 1, 2)
        The ``best`` and ``mean`` fitness of each generation.

    Examples
    --------
    >>> from turnout_lib import CostSensitiveRBFClassifier
    >>> from turnout_lib.simulate.fleet import simulate_fleet
    >>> curves = simulate_fleet("ZD6", {"normal": 30, "obstruction": 30}, 6, seed=0)
    >>> model = CostSensitiveRBFClassifier({"obstruction": 8}, units=8, generations=5, random_state=0)
    >>> model.fit(curves, curves.labels).score(curves, curves.labels) > 0.9
    True
    """

    def __init__(
        self,
        costs: Mapping[Any, float] | pd.DataFrame | None = None,
        length: int | None = 100,
        units: int = 52,
        alpha: float = 0.5,
        generations: int = 100,
        subpopulations: int = 6,
        size: int = 10,
        crossover: float = 1.0,
        mutation: float = 1.0,
        pressure: float = 2.0,
        migration: float = 0.2,
        migrate_every: int = 20,
        start: str = "uniform",
        random_state: Any = None,
        width_range: tuple[float, float] = (0.1, 1.0),
    ) -> None:
        self.costs = costs
        self.length = length
        self.units = units
        self.alpha = alpha
        self.generations = generations
        self.subpopulations = subpopulations
        self.size = size
        self.crossover = crossover
        self.mutation = mutation
        self.pressure = pressure
        self.migration = migration
        self.migrate_every = migrate_every
        self.start = start
        self.random_state = random_state
        self.width_range = width_range

    def fit(self, X: Any, y: Any, groups: Any = None, validation: tuple[Any, Any] | None = None) -> Self:
        """Evolve the centres and widths, then fit the output weights on all of ``X``.

        Parameters
        ----------
        X : Curves, list of arrays, or array of shape (curves, samples) or (curves, channels, samples)
            The training curves, or a table of their features.
        y : array-like of shape (curves,)
            Their classes.
        groups : array-like of shape (curves,), optional
            What stays together when a quarter is held out for the fitness. By default, the turnouts of a ``Curves``.
        validation : tuple of (X, y), optional
            Curves for the fitness, in place of that quarter. The model has then seen them, so they can't test it.

        Returns
        -------
        self
            The fitted model.
        """
        self._check_settings()
        rng = generator(self.random_state)
        whole, fitting, validating = self._prepare(X, y, groups, validation, rng)
        low, high = self._bounds(inputs=whole.X.shape[1])
        genes = rng.uniform(low, high, (self.subpopulations * self.size, *low.shape))
        if self.start == "curves":
            genes[..., :-1] = fitting.X[rng.integers(len(fitting.X), size=genes.shape[:2])]
        population = Population(genes, fitting, validating, cost_matrix(self.classes_, self.costs), self.alpha)
        history = [(population.fitness.min(), population.fitness.mean())]
        for generation in range(1, self.generations + 1):
            self._breed(population, generation, low.ravel(), high.ravel(), rng)
            history.append((population.fitness.min(), population.fitness.mean()))
        centres, widths = centres_and_widths(population.genes[population.fitness.argmin()])
        self.centres_ = centres.copy()
        self.widths_ = widths.copy()
        targets = np.eye(len(self.classes_))[whole.codes]
        self.weights_ = fit_outputs(whole.X, targets, self.centres_, self.widths_)
        self.history_ = pd.DataFrame(history, columns=["best", "mean"]).rename_axis("generation")
        return self

    def _outputs(self, X: Any) -> np.ndarray:
        return outputs(self._scaled(X), self.centres_, self.widths_, self.weights_)

    def _check_settings(self) -> None:
        if self.start not in ("uniform", "curves") or not 1 <= self.pressure <= 2 or self.size < 2:
            raise ValueError("start must be 'uniform' or 'curves', pressure between 1 and 2, and size at least 2.")
        if not 0 < self.width_range[0] <= self.width_range[1]:
            raise ValueError("width_range must be two positive numbers, the smaller first.")

    def _bounds(self, inputs: int) -> tuple[np.ndarray, np.ndarray]:
        """The least and the greatest value of each gene, of shape (units, inputs + 1): a centre, then its width."""
        low = np.zeros((self.units, inputs + 1))
        high = np.ones_like(low)
        for bound, width in zip((low, high), self.width_range, strict=True):
            _, widths = centres_and_widths(bound)
            widths[:] = width * np.sqrt(inputs)
        return low, high

    def _breed(
        self, population: Population, generation: int, low: np.ndarray, high: np.ndarray, rng: Generator
    ) -> None:
        """One generation. The best of each sub-population passes on unchanged, in its first place."""
        shape = (self.subpopulations, self.size)
        migration = 0 if generation % self.migrate_every else self.migration
        parents = migrate(population.fitness.reshape(shape), migration).reshape(shape)
        for members in parents:
            fitness = population.fitness[members]
            members[:] = members[np.append(fitness.argmin(), select(fitness, self.size - 1, self.pressure, rng))]
        genes = population.genes[parents.ravel()]
        for children in genes.reshape(*shape, -1)[:, 1:]:
            cross(children, self.crossover, rng)
            mutate(children, low, high, self.mutation, rng)
        population.replace(parents.ravel(), genes)
