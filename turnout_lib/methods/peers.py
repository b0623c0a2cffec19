"""Other projects' classifiers, behind our interface. They need the ``peers`` extra."""

from importlib import import_module
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if

from turnout_lib.methods.base import CurveEstimator
from turnout_lib.methods.tokens import terms

#: Each peer's module within ``aeon.classification``, and its class.
AEON = {
    "MiniRocket": ("convolution_based", "MiniRocketClassifier"),
    "QUANT": ("interval_based", "QUANTClassifier"),
    "MultiRocket-Hydra": ("convolution_based", "MultiRocketHydraClassifier"),
}


class AeonClassifier(ClassifierMixin, CurveEstimator):
    """One of ``AEON``, with aeon's defaults but for ``class_weight``, on curves padded to the longest in training."""

    def __init__(self, name: str = "MiniRocket", class_weight: str | None = None, random_state: Any = None) -> None:
        self.name = name
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the peer."""
        module, kind = AEON[self.name]
        peer = getattr(import_module(f"aeon.classification.{module}"), kind)
        self.peer_ = peer(class_weight=self.class_weight, random_state=self.random_state)
        self.peer_.fit(self.handed_over(X), np.asarray(y))
        self.classes_ = self.peer_.classes_
        return self

    def handed_over(self, X: Any) -> np.ndarray:
        """The training curves as the peer gets them."""
        return self._window(X, None, reset=True)

    def predict(self, X: Any) -> np.ndarray:
        """The peer's classes."""
        return self.peer_.predict(self._window(X, None))

    @available_if(lambda self: self.name == "QUANT")  # the other two give only zeros and ones
    def predict_proba(self, X: Any) -> np.ndarray:
        """The peer's probabilities."""
        return self.peer_.predict_proba(self._window(X, None))


class TomotopyLLDA(ClassifierMixin, BaseEstimator):
    """tomotopy's labelled LDA with one background topic, which names the largest topic as ``LabeledLDA`` does."""

    def __init__(
        self, alpha: float = 0.5, sweeps: int = 200, inference_sweeps: int = 50, random_state: int = 0
    ) -> None:
        self.alpha = alpha
        self.sweeps = sweeps
        self.inference_sweeps = inference_sweeps
        self.random_state = random_state

    def fit(self, X: list[str], y: Any) -> Self:
        """Sample the topics, on one thread."""
        self.peer_ = import_module("tomotopy").PLDAModel(
            latent_topics=1, alpha=self.alpha, eta=0.01, seed=self.random_state
        )
        self.peer_.optim_interval = 0
        for text, label in zip(X, y, strict=True):
            self.peer_.add_doc(list(terms(text)), [str(label)], ignore_empty_words=True)
        self.peer_.train(self.sweeps, workers=1)
        self.classes_ = np.array(list(self.peer_.topic_label_dict))
        return self

    def handed_over(self, X: list[str]) -> np.ndarray:
        """A number for each term that the peer gets."""
        _, numbers = np.unique([term for text in X for term in terms(text)], return_inverse=True)
        return numbers

    def predict(self, X: list[str]) -> np.ndarray:
        """The class of the largest topic, with every topic allowed."""
        documents = [self.peer_.make_doc(list(terms(text)) or ["-"], self.classes_.tolist()) for text in X]
        shares, _ = self.peer_.infer(documents, iterations=self.inference_sweeps, workers=1)
        without_background = np.array(shares)[:, : len(self.classes_)]
        return self.classes_[without_background.argmax(axis=1)]
