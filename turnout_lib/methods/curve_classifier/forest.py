"""A fitted scikit-learn forest as plain arrays, which predict one row without a millisecond's overhead for each tree."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from turnout_lib.compiled import compiled
from turnout_lib.methods.storing import storable


@storable("forest 1")
@dataclass
class Forest:
    """The nodes of all trees, end to end."""

    roots: np.ndarray
    children: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    shares: np.ndarray

    @classmethod
    def of(cls, forest: Any) -> "Forest":
        """Copy a fitted forest classifier."""
        trees = [estimator.tree_ for estimator in forest.estimators_]
        return cls(
            np.cumsum([0, *(tree.node_count for tree in trees[:-1])]),
            np.concatenate([np.column_stack([tree.children_left, tree.children_right]) for tree in trees]),
            np.concatenate([tree.feature for tree in trees]),
            np.concatenate([tree.threshold for tree in trees]),
            np.concatenate([tree.value[:, 0] for tree in trees]).astype(np.float32),
        )

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The mean of the trees' class shares."""
        return _descend(X.astype(np.float32), self.roots, self.children, self.feature, self.threshold, self.shares)


@compiled(boundscheck=True)  # the arrays may come from a file
def _descend(
    X: np.ndarray,
    roots: np.ndarray,
    children: np.ndarray,
    feature: np.ndarray,
    threshold: np.ndarray,
    shares: np.ndarray,
) -> np.ndarray:
    out = np.zeros((len(X), shares.shape[1]))
    for root in roots:
        for i in range(len(X)):
            node = root
            while root + children[node, 0] > node:
                node = max(root + children[node, int(X[i, feature[node]] > threshold[node])], node + 1)
            for k in range(shares.shape[1]):
                out[i, k] += shares[node, k]
    return out / len(roots)
