"""A linear score for each class, from a document's weighted features."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from turnout_lib.methods.storing import storable
from turnout_lib.methods.text_classifier.ridge import ridge
from turnout_lib.methods.text_classifier.vocabulary import Counts, Vocabulary
from turnout_lib.methods.text_classifier.weighting import FeatureWeights

# Chosen on the accident reports of 2010-2013, with whole years held out. The last two are part of stored models' answers.
#: The ridge penalty, for rows of unit length.
PENALTY = 0.5
#: The weight of the likeness to a class's closest description.
LIKENESS = 0.5
#: The length of an encoder's vector, beside the features' length of one.
VECTOR_LENGTH = 0.55


@storable("text scorer 2")
@dataclass
class Scorer:
    """Ridge regression on each class's 0/1 indicator, so that a score is a rough probability.

    Attributes
    ----------
    weights : FeatureWeights
    mean_vector : ndarray of shape (n_dimensions,)
        Of the encoder's vectors in training; empty without an encoder.
    coefficients : ndarray of shape (n_features, n_classes)
    intercepts : ndarray of shape (n_classes,)
    descriptions : sparse matrix of shape (n_descriptions, n_runs + n_pairs)
    described : ndarray of shape (n_descriptions,)
        The class of each description.
    """

    weights: FeatureWeights
    mean_vector: np.ndarray
    coefficients: np.ndarray
    intercepts: np.ndarray
    descriptions: sparse.csr_matrix
    described: np.ndarray

    @classmethod
    def learn(
        cls, vocabulary: Vocabulary, counts: Counts, codes: np.ndarray, is_description: np.ndarray, classes: int
    ) -> "Scorer":
        """Fit on documents and descriptions alike. ``codes`` are their classes, numbered from 0 to ``classes`` - 1."""
        weights = FeatureWeights.learn(vocabulary, counts, codes)
        table = weights.table(counts)
        mean_vector = counts.vectors.mean(axis=0)
        indicators = np.eye(classes, dtype=np.float32)[codes]
        coefficients, intercepts = ridge(_beside(table, counts.vectors - mean_vector), indicators, PENALTY)
        scorer = cls(weights, mean_vector, coefficients, intercepts, table[is_description], codes[is_description])
        # Otherwise a class with many descriptions would gain on every document.
        scorer.intercepts -= LIKENESS * scorer._likeness(table[~is_description]).mean(axis=0)
        return scorer

    def scores(self, counts: Counts) -> np.ndarray:
        """Of shape (documents, classes)."""
        table = self.weights.table(counts)
        linear = _beside(table, counts.vectors - self.mean_vector) @ self.coefficients + self.intercepts
        return linear + LIKENESS * self._likeness(table)

    def _likeness(self, table: sparse.csr_matrix) -> np.ndarray:
        """Each document's cosine with the closest description of each class; zero for a class that has none."""
        cosines = (table @ self.descriptions.T).toarray()
        classes = range(len(self.intercepts))
        return np.column_stack([cosines[:, self.described == code].max(axis=1, initial=0) for code in classes])


def _beside(table: sparse.csr_matrix, vectors: np.ndarray) -> sparse.csr_matrix:
    if not vectors.size:
        return table
    return sparse.hstack([table, sparse.csr_matrix(VECTOR_LENGTH * normalize(vectors))], format="csr")
