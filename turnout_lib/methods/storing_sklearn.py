"""How scikit-learn's estimators are stored: as the arrays that define them, so that its version doesn't matter."""

from itertools import combinations
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from turnout_lib.methods.storing import Stored, register, storable, take_apart


@storable("support vector machine", "vectors_", "counts_", "coefficients_", "intercepts_", "kernel_gamma_")
class SupportVectorMachine(ClassifierMixin, BaseEstimator):
    """An RBF ``SVC`` that predicts from its arrays. scikit-learn has no public way to set those on an ``SVC``."""

    def __init__(self, C: float = 1.0, gamma: float | str = "scale") -> None:
        self.C = C
        self.gamma = gamma

    def fit(self, X: Any, y: Any) -> Self:
        """Fit an ``SVC``, and keep its arrays."""
        return self.copy_from(SVC(C=self.C, gamma=self.gamma).fit(X, y))

    def copy_from(self, svc: SVC) -> Self:
        """Take over a fitted ``SVC``'s arrays."""
        self.classes_ = svc.classes_
        self.vectors_ = svc.support_vectors_
        self.counts_ = svc.n_support_
        self.coefficients_ = svc.dual_coef_
        self.intercepts_ = svc.intercept_
        self.kernel_gamma_ = svc._gamma
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """As an ``SVC``'s: each class's votes, plus less than a third of a vote for its margins."""
        if len(self.classes_) == 2:
            return self._kernel(X) @ self.coefficients_[0] + self.intercepts_[0]
        votes, margins = self._contests(X)
        return votes + margins / (3 * (np.abs(margins) + 1))

    def predict(self, X: Any) -> np.ndarray:
        """The class with the most one-against-one votes."""
        if len(self.classes_) == 2:
            return self.classes_[(self.decision_function(X) > 0).astype(int)]
        return self.classes_[self._contests(X)[0].argmax(axis=1)]

    def _kernel(self, X: Any) -> np.ndarray:
        return rbf_kernel(X, self.vectors_, gamma=self.kernel_gamma_)

    def _contests(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        kernel = self._kernel(X)
        classes = len(self.classes_)
        own = np.split(np.arange(len(self.vectors_)), np.cumsum(self.counts_)[:-1])
        votes, margins = np.zeros((2, len(kernel), classes))
        for (i, j), intercept in zip(combinations(range(classes), 2), self.intercepts_, strict=True):
            lead = kernel[:, own[i]] @ self.coefficients_[j - 1, own[i]] + intercept
            lead += kernel[:, own[j]] @ self.coefficients_[i, own[j]]
            votes[:, i] += lead > 0
            votes[:, j] += lead <= 0
            margins[:, i] += lead
            margins[:, j] -= lead
        return votes, margins


def _scaler(settings: dict[str, Any], fitted: dict[str, Any]) -> MinMaxScaler:
    return MinMaxScaler(**settings).fit([fitted["lowest"], fitted["highest"]])


def _neighbours(settings: dict[str, Any], fitted: dict[str, Any]) -> KNeighborsClassifier:
    return KNeighborsClassifier(**settings).fit(fitted["rows"], fitted["labels"])


def _perceptron(settings: dict[str, Any], fitted: dict[str, Any]) -> MLPClassifier:
    weights, classes = fitted["weights"], fitted["classes"]
    network = MLPClassifier([layer.shape[1] for layer in weights[:-1]], **settings)
    network.partial_fit(
        np.zeros((1, len(weights[0]))), classes[:1], classes=classes
    )  # one step, only to give it its shape
    network.coefs_, network.intercepts_ = weights, fitted["biases"]
    return network


register(SVC, lambda svc: take_apart(SupportVectorMachine(svc.C, svc.gamma).copy_from(svc)))
register(
    Pipeline,
    lambda pipeline: Stored("pipeline", {}, pipeline.named_steps),
    {"pipeline": lambda _, steps: Pipeline(list(steps.items()))},
)
register(
    MinMaxScaler,
    lambda scaler: Stored(
        "min-max scaler", {"clip": scaler.clip}, {"lowest": scaler.data_min_, "highest": scaler.data_max_}
    ),
    {"min-max scaler": _scaler},
)
register(
    KNeighborsClassifier,
    lambda knn: Stored(
        "nearest neighbours", {"n_neighbors": knn.n_neighbors}, {"rows": knn._fit_X, "labels": knn.classes_[knn._y]}
    ),
    {"nearest neighbours": _neighbours},
)
register(
    MLPClassifier,
    lambda mlp: Stored(
        "multilayer perceptron",
        {"activation": mlp.activation},
        {"classes": mlp.classes_, "weights": mlp.coefs_, "biases": mlp.intercepts_},
    ),
    {"multilayer perceptron": _perceptron},
)
