"""Score a population of RBF networks, recomputing only the hidden units that differ from each one's parent."""

import numpy as np

from turnout_lib.methods.rbf.network import activations, output_weights
from turnout_lib.methods.tuning import Rows


def centres_and_widths(units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Views of the two parts of a chromosome of shape (units, inputs + 1)."""
    return units[:, :-1], units[:, -1]


class Population:
    """Chromosomes of shape (individuals, units, inputs + 1), each unit a centre and its width, and their fitness.

    Fitness is ``alpha`` times the mean cost on ``fitting``, where output weights are fitted, plus the rest times the
    mean cost on ``validating``. ``costs`` has a row for each true class and a column for each predicted one.

    Each individual has a slot in three tables: its units' responses to all rows (``hidden``), and the two sides of its
    normal equations (``gram`` and ``moments``).
    """

    def __init__(self, genes: np.ndarray, fitting: Rows, validating: Rows, costs: np.ndarray, alpha: float) -> None:
        self.X = np.vstack([fitting.X, validating.X])
        self.n_fitting = len(fitting.X)
        self.targets = np.eye(len(costs))[fitting.codes]
        row_weights = np.full(len(self.X), (1 - alpha) / len(validating.X))
        row_weights[: self.n_fitting] = alpha / self.n_fitting
        self.penalties = row_weights[:, None] * costs[np.append(fitting.codes, validating.codes)]
        self._row_starts = np.arange(len(self.X)) * len(costs)
        self._ones = np.ones(len(self.X))
        self.genes = genes
        self.slots = np.arange(len(genes))
        self.hidden = np.ones((len(genes), genes.shape[1] + 1, len(self.X)))
        self.hidden[:, :-1] = self._activate(genes.reshape(-1, genes.shape[2])).reshape(*genes.shape[:2], -1)
        responses = self.hidden[..., : self.n_fitting]
        self.gram = responses @ responses.mT
        self.moments = responses @ self.targets
        self.fitness = self._score()

    def replace(self, parents: np.ndarray, genes: np.ndarray) -> None:
        """Become ``genes``, each of which differs in only a few units from the individual numbered in ``parents``."""
        changed = (genes != self.genes[parents]).any(axis=2)
        new_responses = np.split(self._activate(genes[changed]), np.cumsum(changed.sum(axis=1))[:-1])
        self.genes = genes
        self.slots = self._inherit(self.slots[parents])
        for slot, is_changed, responses in zip(self.slots, changed, new_responses, strict=True):
            units = np.flatnonzero(is_changed)
            self.hidden[slot, units] = responses
            gram = self.gram[slot]
            gram[units] = responses[:, : self.n_fitting] @ self.hidden[slot, :, : self.n_fitting].T
            gram[:, units] = gram[units].T
            self.moments[slot, units] = responses[:, : self.n_fitting] @ self.targets
        self.fitness = self._score()

    def cost(self, predicted: np.ndarray) -> float:
        """The fitness of a network that gives the rows these classes."""
        return self.penalties.take(self._row_starts + predicted) @ self._ones

    def _inherit(self, slots: np.ndarray) -> np.ndarray:
        """A parent's first child takes over its slot in the tables. Only further children need a copy, in a free slot."""
        further = np.setdiff1d(np.arange(len(slots)), np.unique(slots, return_index=True)[1])
        for child, free in zip(further, np.setdiff1d(self.slots, slots), strict=True):
            for table in (self.hidden, self.gram, self.moments):
                table[free] = table[slots[child]]
            slots[child] = free
        return slots

    def _activate(self, units: np.ndarray) -> np.ndarray:
        return activations(self.X, *centres_and_widths(units))

    def _score(self) -> np.ndarray:
        weights = output_weights(self.gram, self.moments)
        # One network at a time stays in the processor's cache.
        costs = [self.cost((hidden.T @ w).argmax(axis=1)) for w, hidden in zip(weights, self.hidden, strict=True)]
        return np.array(costs)[self.slots]
