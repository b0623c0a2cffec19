"""An RBF network whose centres and widths are evolved towards the least cost of mistakes."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.methods.base import generator
from turnout_lib.methods.costs import cost_matrix
from turnout_lib.methods.rbf.network import activations, fit_outputs, with_bias
from turnout_lib.methods.rbf.operators import cross, migrate, mutate, select
from turnout_lib.methods.rbf.population import Population
from turnout_lib.methods.tuning import ValidatedClassifier

#: Widths lie between these multiples of the diagonal of the unit cube that the scaled curves fill.
WIDTHS = (0.1, 1.0)


class CostSensitiveRBFClassifier(ValidatedClassifier):
    """RBF network found by a genetic search with elitism, three-point crossover and mutation, and migration.

    Parameters
    ----------
    costs : mapping, optional
        The cost of misclassifying each class. By default ``normal`` costs 1 and every other class 4.
    length, units : int
        Samples of each channel, and hidden units.
    alpha : float
        The weight of the training cost in the fitness; the validation cost has the rest.
    generations, subpopulations, size : int
    crossover, mutation, pressure, migration : float
        Two probabilities, the selective pressure, and the share of a sub-population that migrates.
    migrate_every : int
        Generations between migrations.
    start : {"uniform", "curves"}
        The first centres are uniform within their bounds, as in the paper, or are training curves.
    random_state : int, RandomState or None

    Attributes
    ----------
    centres_, widths_, weights_ : ndarray
    history_ : DataFrame
        The best and mean fitness of each generation.
    """

    def __init__(
        self,
        costs: Mapping[Any, float] | None = None,
        length: int = 100,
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

    def fit(self, X: Any, y: Any, groups: Any = None, validation: tuple[Any, Any] | None = None) -> Self:
        """Evolve against held-out ``groups`` (by default, turnouts) or ``validation=(X, y)``; then fit outputs on ``X``."""
        if self.start not in ("uniform", "curves") or not 1 <= self.pressure <= 2 or self.size < 2:
            raise ValueError("start must be 'uniform' or 'curves', pressure between 1 and 2, and size at least 2.")
        rng = generator(self.random_state)
        whole, inner, outer = self._prepare(X, y, groups, validation, rng)
        inputs, costs = whole.X.shape[1], cost_matrix(self.classes_, self.costs).max(axis=1)
        low, high = (
            np.append(np.full(inputs, edge), w * np.sqrt(inputs)) for edge, w in zip((0, 1), WIDTHS, strict=True)
        )
        genes = rng.uniform(low, high, (self.subpopulations * self.size, self.units, inputs + 1))
        if self.start == "curves":
            genes[..., :-1] = inner.X[rng.integers(len(inner.X), size=genes.shape[:2])]
        population = Population(genes, inner, outer, costs, self.alpha)
        history = [(population.fitness.min(), population.fitness.mean())]
        for generation in range(1, self.generations + 1):
            self._breed(population, generation, np.tile(low, self.units), np.tile(high, self.units), rng)
            history.append((population.fitness.min(), population.fitness.mean()))
        best = population.genes[population.fitness.argmin()]
        self.centres_, self.widths_ = best[:, :-1].copy(), best[:, -1].copy()
        self.weights_ = fit_outputs(whole.X, np.eye(len(costs))[whole.codes], self.centres_, self.widths_)
        self.history_ = pd.DataFrame(history, columns=["best", "mean"]).rename_axis("generation")
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The class with the largest output."""
        hidden = with_bias(activations(self._scaled(X), self.centres_, self.widths_))
        return self.classes_[(hidden.T @ self.weights_).argmax(axis=1)]

    def _breed(
        self, population: Population, generation: int, low: np.ndarray, high: np.ndarray, rng: Generator
    ) -> None:
        """One generation. The best of each sub-population passes on unchanged, in its first place."""
        shape = (self.subpopulations, self.size)
        rate = 0 if generation % self.migrate_every else self.migration
        parents = migrate(population.fitness.reshape(shape), rate).reshape(shape)
        for members in parents:
            fitness = population.fitness[members]
            members[:] = members[np.append(fitness.argmin(), select(fitness, self.size - 1, self.pressure, rng))]
        genes = population.genes[parents.ravel()]
        for children in genes.reshape(*shape, -1)[:, 1:]:
            cross(children, self.crossover, rng)
            mutate(children, low, high, self.mutation, rng)
        population.replace(parents.ravel(), genes)
