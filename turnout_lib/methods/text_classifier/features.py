"""The features of a document's views that were seen in training, and their weights."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import xlogy
from sklearn.preprocessing import normalize
from sklearn.utils.sparsefuncs_fast import inplace_csr_row_normalize_l2

from turnout_lib.methods.storing import storable
from turnout_lib.methods.text_classifier.views import SHARES, View

_SIZE = np.sqrt(2 / sum(share**2 for share in SHARES))


@storable("text features 1")
@dataclass
class TextFeatures:
    """The features seen in training, each weighted by its rarity and by how unevenly the classes use it."""

    known: list[np.ndarray]
    weights: list[np.ndarray]

    @classmethod
    def learn(cls, hashed: list[View], codes: np.ndarray) -> "TextFeatures":
        """Fit on the ``views`` of labelled documents."""
        features, total = cls([], []), len(codes)
        members = sparse.csr_matrix((np.ones(total), (np.arange(total), np.unique(codes, return_inverse=True)[1])))
        for view in hashed:
            seen = np.bincount(view.present.indices, minlength=len(view.hashes))
            features.known.append(known := view.hashes[seen > (total > 2000)])
            counts = (view.among(known).T @ members).toarray()
            seen = counts.sum(axis=1, keepdims=True)
            rates = normalize((counts + 2 * seen / total) / (np.asarray(members.sum(axis=0)) + 2), "l1")
            unevenness = np.maximum(1 + xlogy(rates, rates).sum(axis=1) / np.log(max(members.shape[1], 2)), 0) + 1e-3
            features.weights.append((np.log((1 + total) / (1 + seen[:, 0])) + 1) * np.sqrt(unevenness))
        return features

    def table(self, hashed: list[View]) -> sparse.csr_matrix:
        """The weighted features of ``views``, each view of fixed length."""
        parts = []
        for view, known, weights, share in zip(hashed, self.known, self.weights, SHARES, strict=True):
            present = view.among(known)
            present.data = weights[present.indices]
            inplace_csr_row_normalize_l2(present)
            present.data *= share * _SIZE
            parts.append(present)
        return sparse.hstack(parts, format="csr")
