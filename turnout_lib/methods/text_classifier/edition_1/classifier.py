"""The first edition of ``TextClassifier``: a linear SVM on five hashed views."""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from scipy import sparse
from sklearn.utils.sparsefuncs_fast import inplace_csr_row_normalize_l2

from turnout_lib.methods.storing import storable
from turnout_lib.methods.text_classifier.base import BaseTextClassifier
from turnout_lib.methods.text_classifier.edition_1.views import SHARES, views

#: The weight of the likeness to a class's closest description.
DESCRIPTION = 0.7
#: Scales the views so that together they have a squared length of two.
_SIZE = np.sqrt(2 / sum(share**2 for share in SHARES))


@storable("text features 1")
@dataclass
class Features:
    """For each view, the hashes seen in training and their weights."""

    known: list[np.ndarray]
    weights: list[np.ndarray]

    def table(self, texts: list[str]) -> sparse.csr_matrix:
        """The weighted features, each view of fixed length."""
        parts = []
        for view, known, weights, share in zip(views(texts), self.known, self.weights, SHARES, strict=True):
            present = view.among(known)
            present.data = weights[present.indices]
            inplace_csr_row_normalize_l2(present)
            present.data *= share * _SIZE
            parts.append(present)
        return sparse.hstack(parts, format="csr")


@storable("text scorer 1")
@dataclass
class Scorer:
    """A linear score for each class, plus the likeness to its closest description.

    ``centre`` is empty, since a model with an encoder couldn't be loaded.
    """

    features: Features
    weights: np.ndarray
    biases: np.ndarray
    centre: np.ndarray
    described: sparse.csr_matrix
    described_codes: np.ndarray

    def scores(self, texts: list[str]) -> np.ndarray:
        """Of shape (documents, classes)."""
        table = self.features.table(texts)
        likeness = np.zeros((len(self.biases), len(texts)))
        np.maximum.at(likeness, self.described_codes, (table @ self.described.T).toarray().T)
        return table.astype(np.float32) @ self.weights + self.biases + DESCRIPTION * likeness.T


@storable("text classifier 1", "parents_", "scorer_", "sharpness_")
class TextClassifier1(BaseTextClassifier):
    """A loaded model of the first edition."""

    scorer_: Scorer

    def fit(self, X: Any, y: Any) -> NoReturn:
        """Refuse, since this edition only predicts."""
        raise TypeError("This model is from an earlier release, and only predicts. Fit a new TextClassifier.")

    def _scores(self, texts: list[str]) -> np.ndarray:
        return self.scorer_.scores(texts)

    def _has_familiar_word(self, texts: list[str]) -> np.ndarray:
        return views(texts)[0].among(self.scorer_.features.known[0]).getnnz(axis=1) > 0
