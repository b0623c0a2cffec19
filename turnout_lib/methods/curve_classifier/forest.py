"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), with classes weighted equally.

The classifier grows eight forests in a fit. scikit-learn's take several times as long as all the rest of it, mostly in
overhead for each tree and in reading one feature at a time; ``python -m benchmarks`` races the two.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from turnout_lib.compiled import compiled
from turnout_lib.methods.storing import storable

#: A split is the best of at most so many features. More gained nothing.
MOST_CANDIDATES = 256
#: It is judged on at most so many rows. More gained nothing here either.
MOST_JUDGED = 128
#: How often a node draws new features when all that it drew are constant.
_ATTEMPTS = 5
#: The fields of a node. ``_LEFT`` is 0 in a leaf, and the right child follows the left.
_FEATURE, _LEFT, _CLASS = range(3)


@storable("forest 2")
@dataclass
class Forest:
    """The nodes of all trees in one array, beginning with the roots."""

    trees: int
    classes: int
    nodes: np.ndarray
    thresholds: np.ndarray

    @classmethod
    def learn(cls, X: np.ndarray, codes: np.ndarray, trees: int, share: float, rng: Generator) -> Self:
        """Grow each tree until its leaves are pure, choosing each split from that ``share`` of the features."""
        candidates = int(np.clip(share * X.shape[1], 1, MOST_CANDIDATES))
        # With the columns shuffled once, any run of neighbours is a random draw, and can be read in one sweep.
        columns = np.resize(rng.permutation(X.shape[1]), X.shape[1] + candidates - 1)
        shuffled = X.astype(np.float32, copy=False).take(columns, axis=1)
        class_weights = (1 / np.bincount(codes)).astype(np.float32)
        by_class = np.argsort(codes, kind="stable")
        seed = int(rng.integers(2**31))
        nodes, thresholds = _grow(shuffled, codes, by_class, class_weights, trees, candidates, seed)
        nodes[:, _FEATURE] = columns[nodes[:, _FEATURE]]
        return cls(trees, len(class_weights), nodes, thresholds)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The share of the trees that vote for each class."""
        rows = np.ascontiguousarray(X, dtype=np.float32)
        return _votes(rows, self.nodes, self.thresholds, self.trees, self.classes) / self.trees


@compiled(boundscheck=True)  # the arrays may come from a file
def _votes(X: np.ndarray, nodes: np.ndarray, thresholds: np.ndarray, trees: int, classes: int) -> np.ndarray:
    """A row goes down all trees in step, so that the processor needn't wait for one lookup before starting the next."""
    votes = np.zeros((len(X), classes))
    for i in range(len(X)):
        at = np.arange(trees)
        moving = trees
        while moving:
            still_moving = 0
            for node in at[:moving]:
                if nodes[node, _LEFT] > node:
                    at[still_moving] = nodes[node, _LEFT] + (X[i, nodes[node, _FEATURE]] > thresholds[node])
                    still_moving += 1
                else:
                    votes[i, nodes[node, _CLASS]] += 1
            moving = still_moving
    return votes


@compiled()
def _grow(
    X: np.ndarray,
    codes: np.ndarray,
    by_class: np.ndarray,
    class_weights: np.ndarray,
    trees: int,
    candidates: int,
    seed: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The nodes and their thresholds. ``by_class`` is all rows, sorted by class; splitting keeps that order."""
    np.random.seed(seed)  # noqa: NPY002 (numba's generator, which each thread has to itself)
    nodes = np.zeros((2 * len(X) * trees, 3), dtype=np.int32)
    thresholds = np.zeros(len(nodes), dtype=np.float32)
    waiting = [(root, by_class) for root in range(trees)]
    used = trees
    while waiting:
        node, rows = waiting.pop()
        feature = -1
        threshold = np.float32(0)
        if codes[rows[0]] != codes[rows[-1]]:
            feature, threshold = _find_split(X, codes, class_weights, rows, candidates)
        if feature < 0:
            nodes[node, _CLASS] = codes[rows[int(_uniform() * len(rows))]]
            continue
        nodes[node, _FEATURE] = feature
        nodes[node, _LEFT] = used
        thresholds[node] = threshold
        goes_left = X[:, feature][rows] <= threshold
        waiting.append((used, rows[goes_left]))
        waiting.append((used + 1, rows[~goes_left]))
        used += 2
    return nodes[:used].copy(), thresholds[:used].copy()


@compiled()
def _uniform() -> float:
    return np.random.random()  # noqa: NPY002


@compiled()
def _find_split(
    X: np.ndarray, codes: np.ndarray, class_weights: np.ndarray, rows: np.ndarray, candidates: int
) -> tuple[int, np.float32]:
    """The purest of some random cuts, one for each candidate feature. The feature is -1 if no cut parts the rows."""
    judged = rows
    if len(rows) > MOST_JUDGED:
        judged = rows[((np.arange(MOST_JUDGED) + _uniform()) * len(rows) / MOST_JUDGED).astype(np.int64)]
    for _ in range(_ATTEMPTS):
        first = int(_uniform() * (X.shape[1] - candidates + 1))
        cuts, highs = _random_cuts(X, judged, first, candidates)
        purity = _purity(X, codes, class_weights, judged, first, cuts) * (cuts < highs)
        best = purity.argmax()
        if purity[best] > 0:
            return first + best, cuts[best]
        judged = rows
    return -1, np.float32(0)


@compiled(fastmath={"nnan", "nsz"})
def _random_cuts(X: np.ndarray, rows: np.ndarray, first: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For ``count`` features from the ``first``, a random value within the rows' range, and the top of that range."""
    lows = X[rows[0], first : first + count].copy()
    highs = lows.copy()
    for row in rows:
        values = X[row, first : first + count]
        for j in range(count):
            lows[j] = min(lows[j], values[j])
            highs[j] = max(highs[j], values[j])
    for j in range(count):
        lows[j] += (highs[j] - lows[j]) * _uniform()
    return lows, highs


@compiled(error_model="numpy")
def _purity(
    X: np.ndarray, codes: np.ndarray, class_weights: np.ndarray, rows: np.ndarray, first: int, cuts: np.ndarray
) -> np.ndarray:
    """For each cut, the sum over its two sides of (sum of squared class weights) / weight: the higher, the less Gini impurity.

    ``rows`` are sorted by class, so one class is counted at a time, and the cost doesn't grow with their number.
    """
    sums = np.zeros((5, len(cuts)), dtype=np.float32)
    counts = sums[0]
    left = sums[1]
    right = sums[2]
    left_squares = sums[3]
    right_squares = sums[4]
    in_class = np.float32(0)
    for i, row in enumerate(rows):
        values = X[row, first : first + len(cuts)]
        in_class += np.float32(1)
        for j in range(len(cuts)):
            counts[j] += np.float32(values[j] <= cuts[j])
        if i + 1 < len(rows) and codes[rows[i + 1]] == codes[row]:
            continue
        weight = class_weights[codes[row]]
        for j in range(len(cuts)):
            on_left = weight * counts[j]
            on_right = weight * (in_class - counts[j])
            left[j] += on_left
            right[j] += on_right
            left_squares[j] += on_left * on_left
            right_squares[j] += on_right * on_right
        counts[:] = 0
        in_class = np.float32(0)
    return left_squares / left + right_squares / np.maximum(right, np.float32(1e-9))
