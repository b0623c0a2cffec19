"""Weigh each feature by how unevenly the classes use it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.utils.sparsefuncs_fast import inplace_csr_row_normalize_l2

from turnout_lib.methods.storing import storable
from turnout_lib.methods.text_classifier.vocabulary import Counts, Vocabulary

#: Each class's rate of a feature is smoothed with so many documents at the overall rate.
SMOOTHING = 5
#: The least unevenness, so that no feature of the training documents is lost.
FLOOR = 1e-3


@storable("text feature weights 2")
@dataclass
class FeatureWeights:
    """A weight for each run and each pair of a ``Vocabulary``."""

    runs: np.ndarray
    pairs: np.ndarray

    @classmethod
    def learn(cls, vocabulary: Vocabulary, counts: Counts, codes: np.ndarray) -> "FeatureWeights":
        """Most pairs are seen only once, so a pair also takes the geometric mean of its two stems' weights."""
        stems = weigh(counts.stems, codes)
        one, other = vocabulary.stems_of_pairs()
        return cls(weigh(counts.runs, codes), weigh(counts.pairs, codes) * np.sqrt(stems[one] * stems[other]))

    def table(self, counts: Counts) -> sparse.csr_matrix:
        """The weighted runs beside the weighted pairs. Each makes up half of a row's squared length."""
        halves = [_unit_rows(counts.runs, self.runs), _unit_rows(counts.pairs, self.pairs)]
        return sparse.hstack(halves, format="csr") * np.float32(np.sqrt(0.5))


def weigh(counts: sparse.csr_matrix, codes: np.ndarray) -> np.ndarray:
    """The root of one less the scaled entropy of each feature's rates in the classes; zero where it never occurs."""
    _, codes, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    membership = np.eye(len(sizes), dtype=np.float32)[codes]
    in_class = counts.sign().T @ membership
    overall = in_class.sum(axis=1, keepdims=True) / len(codes)
    seen = overall[:, 0] > 0
    rates = (in_class[seen] + SMOOTHING * overall[seen]) / (sizes + SMOOTHING).astype(np.float32)
    shares = rates / rates.sum(axis=1, keepdims=True)
    entropy = -(shares * np.log(shares)).sum(axis=1)
    weights = np.zeros(counts.shape[1], np.float32)
    weights[seen] = np.sqrt(np.maximum(1 - entropy / np.log(len(sizes)), FLOOR))
    return weights


def _unit_rows(counts: sparse.csr_matrix, weights: np.ndarray) -> sparse.csr_matrix:
    weighted = sparse.csr_matrix((counts.data * weights[counts.indices], counts.indices, counts.indptr), counts.shape)
    inplace_csr_row_normalize_l2(weighted)
    return weighted
