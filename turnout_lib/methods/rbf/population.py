"""Score a population of RBF networks, recomputing only the hidden units that differ from each one's parent."""

import numpy as np

from turnout_lib.methods.rbf.network import activations, output_weights
from turnout_lib.methods.tuning import Rows


class Population:
    """Chromosomes of shape (individuals, units, inputs + 1), each unit a centre and its width, and their fitness.

    Fitness is ``alpha`` times the mean cost on ``inner``, where output weights are fitted, plus the rest on ``outer``.
    """

    def __init__(self, genes: np.ndarray, inner: Rows, outer: Rows, costs: np.ndarray, alpha: float) -> None:
        self.X, self.codes, self.fitted = (
            np.vstack([inner.X, outer.X]),
            np.append(inner.codes, outer.codes),
            len(inner.X),
        )
        shares = np.repeat([alpha / len(inner.X), (1 - alpha) / len(outer.X)], [len(inner.X), len(outer.X)])
        self.penalties, self.targets = shares * costs[self.codes], np.eye(len(costs))[inner.codes]
        self.genes, self.slots = genes, np.arange(len(genes))
        self.hidden = np.ones((len(genes), genes.shape[1] + 1, len(self.X)))
        self.hidden[:, :-1] = self._activate(genes.reshape(-1, genes.shape[2])).reshape(*genes.shape[:2], -1)
        fitted = self.hidden[..., : self.fitted]
        self.gram, self.moments = fitted @ fitted.mT, fitted @ self.targets
        self.fitness = self._score()

    def replace(self, parents: np.ndarray, genes: np.ndarray) -> None:
        """Become ``genes``, each of which differs in only a few units from the individual numbered in ``parents``."""
        changed = (genes != self.genes[parents]).any(axis=2)
        fresh = np.split(self._activate(genes[changed]), np.cumsum(changed.sum(axis=1))[:-1])
        self.genes, self.slots = genes, self._inherit(self.slots[parents])
        for slot, units, rows in zip(self.slots, changed, fresh, strict=True):
            hidden, gram, at = self.hidden[slot], self.gram[slot], np.flatnonzero(units)
            hidden[at] = rows
            gram[at] = rows[:, : self.fitted] @ hidden[:, : self.fitted].T
            gram[:, at] = gram[at].T
            self.moments[slot, at] = rows[:, : self.fitted] @ self.targets
        self.fitness = self._score()

    def _inherit(self, slots: np.ndarray) -> np.ndarray:
        """A parent's first child takes over its slot in the tables. Only further children need a copy, in a free slot."""
        further = np.setdiff1d(np.arange(len(slots)), np.unique(slots, return_index=True)[1])
        for child, free in zip(further, np.setdiff1d(self.slots, slots), strict=True):
            for table in (self.hidden, self.gram, self.moments):
                table[free] = table[slots[child]]
            slots[child] = free
        return slots

    def _activate(self, units: np.ndarray) -> np.ndarray:
        return activations(self.X, units[:, :-1], units[:, -1])

    def _score(self) -> np.ndarray:
        own, costs = self.codes * len(self.codes) + np.arange(len(self.codes)), []
        for weights, hidden in zip(output_weights(self.gram, self.moments), self.hidden, strict=True):
            outputs = weights.T @ hidden  # one network at a time stays in the processor's cache
            costs.append((outputs.take(own) < outputs.max(axis=0)) @ self.penalties)
        return np.array(costs)[self.slots]
