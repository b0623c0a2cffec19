"""The expert for few examples: a fault is a direction away from health, at any severity and on any machine."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression

from turnout_lib.methods.curve_classifier.forest import Forest
from turnout_lib.methods.storing import storable

VARIANTS, TREES = 80, 60
#: A trait within so many healthy standard deviations is taken for the machine's own habit and not for the fault.
HABIT = 1.5
#: A curve is as far from a class as its few most unusual traits are, so that the many usual ones can't outvote them.
ODDEST = 6


def squash(z: np.ndarray) -> np.ndarray:
    """Linear near health and logarithmic far from it, so that one gross trait doesn't drown the rest."""
    return np.arcsinh(z / 3)


def variants(z: np.ndarray, healthy: np.ndarray, families: np.ndarray, rng: Generator) -> np.ndarray:
    """Examples ``z`` of one fault, milder and grosser, on other machines. The more examples, the less they are varied."""
    departure = z * np.clip(1 - HABIT**2 / np.maximum(z**2, 1e-9), 0, 1)
    rows = rng.integers(len(z), size=VARIANTS)
    reach = 1.7 * rng.random((VARIANTS, 1)) * len(z) ** -0.3
    change = rng.normal(size=(VARIANTS, 1)) + 0.4 * rng.normal(size=(VARIANTS, families.max() + 1))[:, families]
    fault = departure[rows] * np.exp(reach * change)
    return fault + 0.3 * (z - departure)[rows] + _habits(healthy, rng)


def _habits(healthy: np.ndarray, rng: Generator) -> np.ndarray:
    first, second = healthy[rng.integers(len(healthy), size=(2, VARIANTS))]
    return (first - second) / np.sqrt(2)


@storable("exemplar expert 1")
@dataclass
class ExemplarExpert:
    """A forest and a linear model on the traits of the examples and of their variants."""

    forest: Forest
    weights: np.ndarray
    biases: np.ndarray
    seen: np.ndarray
    points: np.ndarray
    point_codes: np.ndarray
    #: How much each trait varies within each class that was seen.
    scales: np.ndarray

    @classmethod
    def learn(
        cls, z: np.ndarray, codes: np.ndarray, normal: int, families: np.ndarray, rng: Generator
    ) -> "ExemplarExpert":
        """Fit on traits ``z``, in healthy standard deviations from the healthy median."""
        seen, healthy = np.unique(codes), z[codes == normal] if normal in codes else np.zeros((1, z.shape[1]))
        more = [
            1.2 * _habits(healthy, rng) + 0.3 * rng.normal(size=(VARIANTS, z.shape[1]))
            if code == normal
            else variants(z[codes == code], healthy, families, rng)
            for code in seen
        ]
        X, y = squash(np.vstack([z, *more])), np.append(codes, seen.repeat(VARIANTS))
        forest = ExtraTreesClassifier(
            TREES, max_features=0.3, class_weight="balanced", random_state=int(rng.integers(2**31))
        )
        linear = LogisticRegression(class_weight="balanced", tol=1e-3, max_iter=500).fit(X, y)
        weights, biases = linear.coef_, linear.intercept_
        if len(seen) == 2:
            weights, biases = np.vstack([-weights, weights]) / 2, np.append(-biases, biases) / 2
        # With one or two examples, the variants say how a class varies; with more, the examples themselves do.
        variances = [
            squash(z[codes == code]).var(axis=0) + X[y == code].var(axis=0) / np.sum(codes == code) ** 2
            for code in seen
        ]
        scales = np.sqrt(np.array(variances) + squash(healthy).var(axis=0) / 4 + 0.02**2).astype(np.float32)
        return cls(Forest.of(forest.fit(X, y)), weights, biases, seen, X.astype(np.float32), y, scales)

    def opinions(self, z: np.ndarray, classes: int) -> np.ndarray:
        """The forest's and the linear model's log-probabilities, each with a floor, of shape (2, curves, classes)."""
        X, shares = squash(z), np.zeros((2, len(z), classes))
        scores = X @ self.weights.T + self.biases
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        shares[0][:, self.seen], shares[1][:, self.seen] = (
            self.forest.predict_proba(X),
            odds / odds.sum(axis=1, keepdims=True),
        )
        return np.log(shares + np.array([0.01, 0.002])[:, None, None])

    def distances(self, z: np.ndarray, code: int) -> np.ndarray:
        """How far each curve is from the nearest example or variant of one class, in that class's own spreads."""
        scale = self.scales[np.searchsorted(self.seen, code)]
        X, points = squash(z).astype(np.float32) / scale, self.points[self.point_codes == code] / scale
        nearest = (np.square(points).sum(axis=1) - 2 * X @ points.T).argmin(axis=1)
        return np.linalg.norm(np.sort(np.abs(X - points[nearest]))[:, -ODDEST:], axis=1).astype(float)
