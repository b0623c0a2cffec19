"""Labeled-LDA with a fault lexicon and chi-square weights."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassifierMixin

from turnout_lib.methods.base import generator
from turnout_lib.methods.lda import gibbs
from turnout_lib.methods.lda.counts import Lexicon, TermEstimator, chi_square


class LabeledLDA(ClassifierMixin, TermEstimator):
    """A topic for each class, and one background topic that every document may use.

    As a transformer it gives features for another classifier; as a classifier it names the largest topic.

    Parameters
    ----------
    alpha, beta : float
        Dirichlet priors on a document's topics and a topic's terms.
    sweeps, inference_sweeps : int
        Gibbs sweeps in training, and for each new document.
    lexicon : "auto", list of str or None
    chi_square : bool
        Weight the sampler by each term's chi-square with each class, normalised over classes.
    features : {"topics", "terms"}
        Topic proportions, or the presence of each topic's ``top_terms``. The paper describes both.
    top_terms : int
    labelled_features : bool
        Make ``fit_transform`` return the proportions sampled with each document's label known. This leaks the label;
        it is here to reproduce the paper.
    random_state : int, RandomState or None

    Attributes
    ----------
    classes_, terms_ : ndarray
    components_ : ndarray of shape (classes + 1, terms)
        Each topic's distribution over terms; the background is last.
    topic_terms_ : ndarray of shape (classes, top_terms)
    """

    def __init__(
        self,
        alpha: float = 0.5,
        beta: float = 0.01,
        sweeps: int = 200,
        inference_sweeps: int = 50,
        lexicon: Lexicon = "auto",
        chi_square: bool = True,
        features: str = "topics",
        top_terms: int = 10,
        labelled_features: bool = False,
        random_state: Any = None,
    ) -> None:
        self.alpha = alpha
        self.beta = beta
        self.sweeps = sweeps
        self.inference_sweeps = inference_sweeps
        self.lexicon = lexicon
        self.chi_square = chi_square
        self.features = features
        self.top_terms = top_terms
        self.labelled_features = labelled_features
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Sample the topics of documents ``X``, each limited to its own class and the background."""
        self._sample(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None, **_: Any) -> np.ndarray:
        """Fit, then give the training documents' features, inferred without their labels unless ``labelled_features``."""
        labelled = self._sample(X, y)
        return labelled if self.labelled_features and self.features == "topics" else self.transform(X)

    def transform(self, X: Any) -> np.ndarray:
        """Features of shape (documents, classes + 1), or (documents, chosen terms)."""
        if self.features == "terms":
            return (self._counts(X)[:, np.isin(self.terms_, self.topic_terms_)] > 0).toarray().astype(float)
        return self._proportions(X)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Topic proportions without the background. They rank the classes, but are not calibrated."""
        shares = self._proportions(X)[:, :-1]
        return shares / shares.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        """The class of the largest topic."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = (
            True  # like multinomial naive Bayes, on the checks' data, which are not counts
        )
        return tags

    def _sample(self, X: Any, y: Any) -> np.ndarray:
        if self.features not in ("topics", "terms") or min(self.sweeps, self.inference_sweeps) < 1:
            raise ValueError("features must be 'topics' or 'terms', and sweeps at least 1.")
        (counts, codes), rng = self._learn_terms(X, y), generator(self.random_state)
        classes = len(self.classes_)
        self.weights_ = np.full((len(self.terms_), classes + 1), 1 / classes)
        if self.chi_square:
            strength = chi_square(counts, codes).T + 0.1
            self.weights_[:, :-1] = strength / strength.sum(axis=1, keepdims=True)
        by_term, by_document = gibbs.train(
            *_tokens(counts), codes, self.weights_, float(self.alpha), float(self.beta), self.sweeps, rng
        )
        self.components_ = ((by_term + self.beta) / (by_term + self.beta).sum(axis=0)).T
        ranked = np.argsort(-(self.components_ * self.weights_.T)[:-1], axis=1, kind="stable")
        self.topic_terms_, self.seed_ = self.terms_[ranked[:, : self.top_terms]], int(rng.integers(2**31))
        labelled = np.zeros((len(codes), classes + 1))
        labelled[np.arange(len(codes)), codes] = by_document + self.alpha
        labelled[:, -1] = counts.sum(axis=1) - by_document + self.alpha
        return labelled / labelled.sum(axis=1, keepdims=True)

    def _proportions(self, X: Any) -> np.ndarray:
        tokens, offsets = _tokens(self._counts(X))
        phi = np.ascontiguousarray(self.components_.T * self.weights_)
        counts = (
            gibbs.infer(tokens, offsets, phi, float(self.alpha), self.inference_sweeps, gibbs.coins(self.seed_))
            + self.alpha
        )
        return counts / counts.sum(axis=1, keepdims=True)


def _tokens(counts: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    counts = counts.sorted_indices()
    repeats = counts.data.astype(np.int64)
    return counts.indices.astype(np.int64).repeat(repeats), np.append(0, np.cumsum(repeats))[counts.indptr]
