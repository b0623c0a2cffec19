"""The papers' methods as one would first write them. They give the same results, so the tests use them as oracles."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from scipy import stats
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC
from torch import Tensor, nn
from torch.nn import functional

from turnout_lib.curves.container import Curves
from turnout_lib.curves.stages import stage_edges
from turnout_lib.methods.autoencoder import modules
from turnout_lib.methods.base import generator
from turnout_lib.methods.partition import folds, thin
from turnout_lib.methods.pso_svc import BOUNDS, PSOSVC
from turnout_lib.methods.rbf.network import fit_outputs, outputs
from turnout_lib.methods.rbf.population import Population, centres_and_widths
from turnout_lib.methods.swarm import SPEED_LIMIT, Objective, Search


def stage_statistics(curves: Curves) -> np.ndarray:
    """Ten statistics of four stages, a curve at a time."""

    def describe(x: np.ndarray) -> list[float]:
        if not len(x) or not np.ptp(x):
            return [np.nan] * 10
        rms = np.sqrt(np.mean(x**2))
        peak = np.abs(x).max()
        size = np.abs(x).mean()
        moments = [x.std(), stats.kurtosis(x, fisher=False), np.ptp(x), stats.skew(x)]
        return [*moments, rms, peak / rms, x.mean(), x.var(), peak / size, rms / size]

    pairs = zip(curves, stage_edges(curves, 4), strict=True)
    return np.array([[[describe(x) for x in np.split(row, edges[1:-1])] for row in curve] for curve, edges in pairs])


def forgetful_swarm(
    objective: Objective, bounds: Any, rng: np.random.Generator, particles: int, generations: int, step: float, **_: Any
) -> Search:
    """The same flight as ``particle_swarm``, but each particle is scored on its own, whether or not its point is new."""
    low, high = np.array(bounds, dtype=float).T
    shape = (particles, len(low))
    limit = SPEED_LIMIT * (high - low)
    position = rng.uniform(low, high, shape)
    velocity = rng.uniform(-limit, limit, shape)
    best = position.copy()
    costs = np.full(particles, np.inf)
    leader = 0
    for inertia in np.linspace(0.9, 0.4, generations):
        for i in range(particles):
            (cost,) = objective(np.rint(position[i : i + 1] / step) * step)
            if cost < costs[i]:
                best[i] = position[i]
                costs[i] = cost
        leader = int(costs.argmin()) if costs.min() < costs[leader] else leader
        cognitive = 1.5 * rng.random(shape) * (best - position)
        social = 1.7 * rng.random(shape) * (best[leader] - position)
        velocity = np.clip(inertia * velocity + (cognitive + social), -limit, limit)
        position = np.clip(position + velocity, low, high)
    return Search(np.rint(best[leader] / step) * step, costs[leader], np.empty(0), particles * generations)


def pso_svm(model: PSOSVC, X: np.ndarray, y: np.ndarray, swarm: Any = forgetful_swarm) -> SVC:
    """The same swarm and folds over ``cross_val_score``."""
    rng = generator(model.random_state)
    _, codes = np.unique(y, return_inverse=True)
    scale = 1 / (X.shape[1] * X.var())  # scikit-learn's gamma="scale"
    rows = thin(codes, model.max_search_samples, rng)
    splits = folds(codes[rows], None, model.cv, rng)
    sizes = np.array([len(test) for _, test in splits])

    def error(c: float, gamma: float) -> float:
        right = cross_val_score(SVC(C=c, gamma=gamma * scale), X[rows], codes[rows], cv=splits)
        return round((1 - right) @ sizes) / len(rows)

    size = {"particles": model.particles, "generations": model.generations, "step": model.step}
    c, gamma = 2 ** swarm(lambda points: [error(*p) for p in 2**points], BOUNDS, rng, **size).best
    return SVC(C=c, gamma=gamma * scale).fit(X, y)


class _OneAtATime(Population):
    def replace(self, parents: np.ndarray, genes: np.ndarray) -> None:
        self.genes = genes
        self.fitness = np.array([self._cost(*centres_and_widths(units)) for units in genes])

    def _cost(self, centres: np.ndarray, widths: np.ndarray) -> float:
        weights = fit_outputs(self.X[: self.n_fitting], self.targets, centres, widths)
        return self.cost(outputs(self.X, centres, widths, weights).argmax(axis=1))


@contextmanager
def one_individual_at_a_time() -> Iterator[None]:
    """Within this, the genetic search and the swarm over widths score each candidate on its own."""
    with (
        patch("turnout_lib.methods.rbf.genetic.Population", _OneAtATime),
        patch("turnout_lib.methods.dbn.classifier.particle_swarm", forgetful_swarm),
    ):
        yield


class _LoopedProjections(modules.SegmentProjections):
    def forward(self, x: Tensor) -> Tensor:
        parts = zip(x.unbind(1), self.weight.unbind(), self.bias.unbind(), strict=True)
        return torch.stack([functional.gelu(torch.addmm(bias, part, weight)) for part, weight, bias in parts], dim=1)


class _TextbookAutoencoder(modules.Autoencoder):
    """Tokens as (batch, segments, width), through torch's own linear layers and attention."""

    def _through(self, block: Any, x: Tensor) -> Tensor:
        def linear(layer: nn.Linear, tokens: Tensor) -> Tensor:
            return functional.linear(tokens, layer.weight, layer.bias)

        query, key, value = linear(block.qkv, x).chunk(3, dim=2)
        x = x + linear(block.out, functional.scaled_dot_product_attention(query, key, value))
        return x + linear(block.mlp[2], linear(block.mlp[0], x).relu())

    def encode(self, x: Tensor) -> Tensor:
        x = self.project(x) + self.code
        for block in self.encoder:
            x = self._through(block, x)
        return x.mT

    def decode(self, latent: Tensor) -> Tensor:
        return self.redraw(self._through(self.decoder, latent.mT))


@contextmanager
def looped_projections(textbook: bool) -> Iterator[None]:
    """Within this, a new autoencoder loops over its projections; if ``textbook``, it also has torch's usual layout."""
    network = _TextbookAutoencoder if textbook else modules.Autoencoder
    with (
        patch.object(modules, "SegmentProjections", _LoopedProjections),
        patch("turnout_lib.methods.autoencoder.classifier.Autoencoder", network),
    ):
        yield
