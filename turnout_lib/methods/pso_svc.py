"""An RBF support vector machine whose C and gamma are found by a particle swarm."""

from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.base import ClassifierMixin
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC

from turnout_lib.methods.base import CurveEstimator, encode_labels, generator, machines_of
from turnout_lib.methods.partition import folds, thin
from turnout_lib.methods.storing import storable
from turnout_lib.methods.swarm import particle_swarm

#: Powers of two for C, and for gamma relative to scikit-learn's "scale", so that the features' units don't matter.
BOUNDS = ((-3.0, 10.0), (-7.0, 5.0))


class _Fold:
    """One fold's squared distances, from which the kernel of any gamma follows."""

    def __init__(self, distances: np.ndarray, codes: np.ndarray, train: np.ndarray, test: np.ndarray) -> None:
        self.train_distances = distances[np.ix_(train, train)]
        self.test_distances = distances[np.ix_(test, train)]
        self.train_codes = codes[train]
        self.test_codes = codes[test]

    def mistakes(self, c: float, gamma: float) -> int:
        model = SVC(C=c, kernel="precomputed").fit(np.exp(-gamma * self.train_distances), self.train_codes)
        return int((model.predict(np.exp(-gamma * self.test_distances)) != self.test_codes).sum())


@storable("PSO-SVM", "C_", "gamma_", "search_", "svc_")
class PSOSVC(ClassifierMixin, CurveEstimator):
    """One-against-one RBF SVM, tuned for cross-validated accuracy by particle swarm search.

    Parameters
    ----------
    particles : int, default=20
        The size of the swarm.
    generations : int, default=100
        How many times the swarm moves.
    c1 : float, default=1.5
        The pull towards each particle's own best point.
    c2 : float, default=1.7
        The pull towards the swarm's best point.
    cv : int, default=3
        Cross-validation folds. They keep ``groups`` whole.
    step : float, default=0.25
        The resolution of the search, in powers of two. A point already visited is not scored again.
    max_search_samples : int, default=2000
        Larger classes are thinned to this total for the search. The final model is fitted on everything.
    blind : bool, default=False
        Search at random, as a control.
    random_state : int, RandomState or None, default=None
        Seeds the swarm and the folds.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        The labels, in order.
    C_ : float
        The chosen penalty for a training row on the wrong side of the margin.
    gamma_ : float
        The chosen coefficient of the kernel.
    search_ : Search
        The best point, and the least cross-validated error after each generation.
    svc_ : SVC
        The final model, whose classes are places in ``classes_``.

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> from turnout_lib import PSOSVC
    >>> X, y = make_moons(100, noise=0.1, random_state=0)
    >>> PSOSVC(particles=5, generations=5, random_state=0).fit(X, y).score(X, y) > 0.95
    True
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
        """Search for C and gamma, then fit on all of ``X``.

        Parameters
        ----------
        X : array-like of shape (rows, features), or curves
            A table of features. Curves are padded to the longest, and their samples are the features.
        y : array-like of shape (rows,)
            The classes.
        groups : array-like of shape (rows,), optional
            What stays together in the folds. By default, the turnouts of a ``Curves``.

        Returns
        -------
        self
            The fitted model.
        """
        table = self._table(X, reset=True)
        codes = encode_labels(self, table, y)
        groups = machines_of(X, groups)
        rng = generator(self.random_state)
        gamma_unit = 1 / (table.shape[1] * (table.var() or 1))
        rows = thin(codes, self.max_search_samples, rng)
        distances = euclidean_distances(table[rows], squared=True) * gamma_unit
        splits = folds(codes[rows], None if groups is None else groups[rows], self.cv, rng)
        prepared = [_Fold(distances, codes[rows], train, test) for train, test in splits]

        def error(c: float, gamma: float) -> float:
            return sum(fold.mistakes(c, gamma) for fold in prepared) / len(rows)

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
        log_c, log_gamma = self.search_.best
        self.C_ = float(2**log_c)
        self.gamma_ = float(2**log_gamma * gamma_unit)
        self.svc_ = SVC(C=self.C_, gamma=self.gamma_).fit(table, codes)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """Score each class.

        Parameters
        ----------
        X : array-like of shape (rows, features), or curves
            In the form that ``fit`` was given.

        Returns
        -------
        ndarray of shape (rows, classes), or (rows,) for two classes
            The SVM's scores. They are not probabilities.
        """
        table = self._table(X)
        return self.svc_.decision_function(table)

    def predict(self, X: Any) -> np.ndarray:
        """Name the class with the most one-against-one votes.

        Parameters
        ----------
        X : array-like of shape (rows, features), or curves
            In the form that ``fit`` was given.

        Returns
        -------
        ndarray of shape (rows,)
            Each row's class.
        """
        table = self._table(X)
        return self.classes_[self.svc_.predict(table)]
