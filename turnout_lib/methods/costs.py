"""Costs of misclassification, and the decision that minimises them."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from turnout_lib.curves.container import NORMAL

#: The commonest cost of a fault in the cost-sensitive paper, and its cost of a false alarm.
FAULT_COST = 4.0
FALSE_ALARM_COST = 1.0


def class_costs(classes: Any, costs: Mapping[Any, float] | None) -> np.ndarray:
    """The cost of getting each class wrong. Classes that ``costs`` leaves out cost 1 if normal and 4 otherwise."""
    defaults = [(name, FALSE_ALARM_COST if name == NORMAL else FAULT_COST) for name in np.asarray(classes).tolist()]
    given = costs or {}
    found = np.array([given.get(name, default) for name, default in defaults], dtype=float)
    if not (np.isfinite(found) & (found >= 0)).all():
        raise ValueError("Costs must be finite and not negative.")
    return found


def cost_matrix(classes: np.ndarray, costs: Any) -> np.ndarray:
    """The cost of calling the row's class the column's, from a square array, a labelled table, or a cost for each class."""
    if hasattr(costs, "loc"):
        costs = costs.loc[classes, classes]
    if costs is None or isinstance(costs, Mapping):
        if unknown := set(costs or ()) - set(classes.tolist()):
            raise ValueError(f"costs names {unknown.pop()!r}, which is not among the classes {classes.tolist()}.")
        return class_costs(classes, costs)[:, None] * (1 - np.eye(len(classes)))
    if np.shape(costs) != (len(classes),) * 2:
        raise ValueError(f"A cost matrix needs a row and a column for each of {classes.tolist()}.")
    return np.asarray(costs, dtype=float)


class LeastCostClassifier(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):
    """Picks the class of least expected cost under the probabilities of ``estimator``."""

    def __init__(self, estimator: Any, costs: Any = None) -> None:
        self.estimator = estimator
        self.costs = costs

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the inner estimator."""
        self.estimator_ = clone(self.estimator).fit(X, y)
        self.classes_ = self.estimator_.classes_
        self.costs_ = cost_matrix(self.classes_, self.costs)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags

    @property
    def n_features_in_(self) -> int:
        """As the inner estimator saw."""
        return self.estimator_.n_features_in_

    def predict(self, X: Any) -> np.ndarray:
        """The cheapest class to name."""
        check_is_fitted(self)
        expected_costs = self.estimator_.predict_proba(X) @ self.costs_
        return self.classes_[expected_costs.argmin(axis=1)]
