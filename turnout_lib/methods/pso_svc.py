"""An RBF support vector machine whose C and gamma are found by a particle swarm."""

from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.base import ClassifierMixin
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC

from turnout_lib.methods.base import CurveEstimator, encode_labels, generator, machines_of
from turnout_lib.methods.partition import folds, thin
from turnout_lib.methods.swarm import particle_swarm

#: Powers of two for C, and for gamma relative to scikit-learn's "scale", so that the features' units don't matter.
BOUNDS = ((-3.0, 10.0), (-7.0, 5.0))


class PSOSVC(ClassifierMixin, CurveEstimator):
    """One-against-one RBF SVM, tuned for cross-validated accuracy by particle swarm search.

    Parameters
    ----------
    particles, generations, c1, c2 : the swarm, as in the DBN paper.
    cv : int
        Folds. They keep ``groups`` whole.
    step : float
        The resolution of the search, in powers of two.
    max_search_samples : int
        Larger classes are thinned to this total for the search. The final model is fitted on everything.
    blind : bool
        Search at random, as a control.
    random_state : int, RandomState or None

    Attributes
    ----------
    C_, gamma_ : float
    search_ : Search
    svc_ : SVC
    """

    def __init__(
        self,
        particles: int = 20,
        generations: int = 100,
        c1: float = 1.5,
        c2: float = 1.7,
        cv: int = 3,
        step: float = 0.25,
        max_search_samples: int = 2000,
        blind: bool = False,
        random_state: Any = None,
    ) -> None:
        self.particles = particles
        self.generations = generations
        self.c1 = c1
        self.c2 = c2
        self.cv = cv
        self.step = step
        self.max_search_samples = max_search_samples
        self.blind = blind
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Search, then fit on all of ``X``: a table of features, or curves."""
        table, rng, groups = self._table(X, reset=True), generator(self.random_state), machines_of(X, groups)
        codes = encode_labels(self, table, y)
        scale = 1 / (table.shape[1] * (table.var() or 1))
        rows = thin(codes, self.max_search_samples, rng)
        distances, known = euclidean_distances(table[rows], squared=True) * scale, codes[rows]
        splits = [
            (distances[np.ix_(train, train)], known[train], distances[np.ix_(test, train)], known[test])
            for train, test in folds(known, None if groups is None else groups[rows], self.cv, rng)
        ]

        def error(c: float, gamma: float) -> float:
            model = SVC(C=c, kernel="precomputed")
            wrong = (model.fit(np.exp(-gamma * a), ya).predict(np.exp(-gamma * b)) != yb for a, ya, b, yb in splits)
            return sum(mistakes.sum() for mistakes in wrong) / len(rows)

        with config_context(assume_finite=True, skip_parameter_validation=True):
            self.search_ = particle_swarm(
                lambda points: [error(*point) for point in 2**points],
                BOUNDS,
                rng,
                particles=self.particles,
                generations=self.generations,
                step=self.step,
                c1=self.c1,
                c2=self.c2,
                blind=self.blind,
            )
        self.C_, self.gamma_ = float(2 ** self.search_.best[0]), float(2 ** self.search_.best[1] * scale)
        self.svc_ = SVC(C=self.C_, gamma=self.gamma_).fit(table, codes)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """The SVM's scores, of shape (rows, classes), or (rows,) for two classes."""
        table = self._table(X)
        return self.svc_.decision_function(table)

    def predict(self, X: Any) -> np.ndarray:
        """The class with the most one-against-one votes."""
        table = self._table(X)
        return self.classes_[self.svc_.predict(table)]
