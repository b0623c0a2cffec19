"""The paper's genetic operators. A population is an array of shape (individuals, genes); lower fitness is better."""

import numpy as np
from numpy.random import Generator

#: The genes that one crossover or one mutation touches.
POINTS = 3


def select(fitness: np.ndarray, count: int, pressure: float, rng: Generator) -> np.ndarray:
    """Parents by linear ranking and stochastic universal sampling: the best gets ``pressure`` times the mean share."""
    shares = np.linspace(pressure, 2 - pressure, len(fitness))
    pointers = (rng.random() + np.arange(count)) / count * shares.sum()
    ranks = np.minimum(np.searchsorted(np.cumsum(shares), pointers), len(fitness) - 1)
    return rng.permutation(np.argsort(fitness, kind="stable")[ranks])


def _points(population: np.ndarray, rate: float, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """The individuals that an operator strikes, as a column, and ``POINTS`` different genes of each."""
    rows = np.flatnonzero(rng.random(len(population)) < rate)
    count = min(POINTS, population.shape[1])
    at = np.sort(rng.integers(population.shape[1] - count + 1, size=(len(rows), count)))
    return rows[:, None], at + np.arange(count)


def cross(population: np.ndarray, rate: float, rng: Generator) -> None:
    """Three-point arithmetic crossover of neighbours, in place: at three genes, each moves part-way to the other."""
    first = population[::2]
    second = population[1::2]
    rows, at = _points(second, rate, rng)
    shift = rng.random(rows.shape) * (second[rows, at] - first[rows, at])
    first[rows, at] += shift
    second[rows, at] -= shift


def mutate(population: np.ndarray, low: np.ndarray, high: np.ndarray, rate: float, rng: Generator) -> None:
    """Three-point mutation, in place: three genes are replaced by random values within their bounds."""
    rows, at = _points(population, rate, rng)
    population[rows, at] = rng.uniform(low[at], high[at])


def migrate(fitness: np.ndarray, rate: float) -> np.ndarray:
    """Who stands in each place after the best of each sub-population replace the worst of the next, in a ring.

    ``fitness`` has shape (sub-populations, size). The result numbers individuals as in the flattened population.
    """
    places = np.arange(fitness.size).reshape(fitness.shape)
    ranked = np.take_along_axis(places, np.argsort(fitness, axis=1, kind="stable"), axis=1)
    after = places.ravel().copy()
    if count := min(round(rate * fitness.shape[1]), fitness.shape[1] - 1):
        after[ranked[:, -count:]] = np.roll(ranked[:, :count], 1, axis=0)
    return after
