"""Particle swarm search with inertia, for the DBN's widths and the SVM's C and gamma."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from turnout_lib.methods.storing import storable

Objective = Callable[[np.ndarray], Sequence[float] | np.ndarray]
#: A particle moves at most this share of each range in a generation, the usual velocity clamp.
SPEED_LIMIT = 0.2
#: The inertia weight falls linearly from the first of these to the second, as is usual.
INERTIA = (0.9, 0.4)


@storable("swarm search")
@dataclass
class Search:
    """The best point, its cost, the best cost after each generation, and how many different points were evaluated."""

    best: np.ndarray
    cost: float
    history: np.ndarray
    evaluations: int


def particle_swarm(
    objective: Objective,
    bounds: Sequence[tuple[float, float]],
    rng: Generator,
    *,
    particles: int,
    generations: int,
    step: float,
    c1: float = 1.5,
    c2: float = 1.7,
    blind: bool = False,
) -> Search:
    """Minimise ``objective``, which maps (points, dimensions) to a cost for each point.

    Particles fly freely but are scored at the nearest multiple of ``step``, so that a point already visited is looked
    up and not evaluated again. ``c1`` weighs the pull towards a particle's own best point, and ``c2`` that towards the
    swarm's. With ``blind``, every generation is drawn afresh at random: the control that shows whether steering helps.
    """
    low, high = np.array(bounds, dtype=float).T
    known: dict[tuple[float, ...], float] = {}

    def snap(points: np.ndarray) -> np.ndarray:
        return np.clip(np.rint(points / step) * step, low, high)

    def score(points: np.ndarray) -> np.ndarray:
        keys = [tuple(point) for point in snap(points).tolist()]
        if new := [key for key in dict.fromkeys(keys) if key not in known]:
            known.update(zip(new, objective(np.array(new)), strict=True))
        return np.array([known[key] for key in keys])

    shape = (particles, len(low))
    limit = SPEED_LIMIT * (high - low)
    position = rng.uniform(low, high, shape)
    velocity = rng.uniform(-limit, limit, shape)
    own_best = position.copy()
    own_cost = np.full(particles, np.inf)
    history = []
    leader = 0
    for weight in np.linspace(*INERTIA, generations):
        cost = score(position)
        better = cost < own_cost
        own_best[better] = position[better]
        own_cost[better] = cost[better]
        if own_cost.min() < own_cost[leader]:
            leader = int(own_cost.argmin())
        history.append(own_cost[leader])
        cognitive = c1 * rng.random(shape) * (own_best - position)
        social = c2 * rng.random(shape) * (own_best[leader] - position)
        velocity = np.clip(weight * velocity + (cognitive + social), -limit, limit)
        position = rng.uniform(low, high, shape) if blind else np.clip(position + velocity, low, high)
    return Search(snap(own_best[leader]), float(own_cost[leader]), np.array(history), len(known))
