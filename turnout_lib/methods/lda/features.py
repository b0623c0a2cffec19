"""The text features that Labeled-LDA is compared with."""

from typing import Any, Self

import numpy as np
from gensim.matutils import Sparse2Corpus, corpus2csc
from gensim.models import LdaModel, TfidfModel
from scipy import sparse

from turnout_lib.methods.base import generator
from turnout_lib.methods.lda.counts import Lexicon, TermEstimator, chi_square


class SelectedTerms(TermEstimator):
    """Counts of the ``count`` best terms of the lexicon, ranked ``by`` ``"frequency"`` (WF) or ``"chi-square"`` (CHI)."""

    def __init__(self, by: str = "frequency", count: int = 100, lexicon: Lexicon = "auto") -> None:
        self.by = by
        self.count = count
        self.lexicon = lexicon

    def fit(self, X: Any, y: Any) -> Self:
        """Rank the terms."""
        if self.by not in ("frequency", "chi-square"):
            raise ValueError("by must be 'frequency' or 'chi-square'.")
        counts, codes = self._learn_terms(X, y)
        merit = counts.sum(axis=0) if self.by == "frequency" else chi_square(counts, codes).max(axis=0)
        best = np.argsort(-merit, kind="stable")[: self.count]
        self.kept_ = self.kept_[best]
        self.terms_ = self.terms_[best]
        return self

    def transform(self, X: Any) -> np.ndarray:
        """An array of shape (documents, terms)."""
        return self._counts(X).toarray()


class TfidfFeatures(TermEstimator):
    """TF-IDF of every term, with logarithmic counts and unit length: the baseline that the paper lacks."""

    def __init__(self, lexicon: Lexicon = None) -> None:
        self.lexicon = lexicon

    def fit(self, X: Any, y: Any) -> Self:
        """Count in how many documents each term occurs."""
        self.model_ = TfidfModel(Sparse2Corpus(self._learn_terms(X, y)[0], documents_columns=False), smartirs="ltc")
        return self

    def transform(self, X: Any) -> sparse.csr_matrix:
        """A sparse matrix of shape (documents, terms)."""
        counts = self._counts(X)
        bags: list[Any] = [self.model_[bag] if bag else [] for bag in Sparse2Corpus(counts, documents_columns=False)]
        return sparse.csr_matrix(corpus2csc(bags, counts.shape[1], num_docs=len(bags)).T)


class PlainLDA(TermEstimator):
    """Topic proportions from LDA without labels, with as many topics as classes, fitted in ``passes`` over the data."""

    def __init__(self, passes: int = 10, lexicon: Lexicon = "auto", random_state: Any = None) -> None:
        self.passes = passes
        self.lexicon = lexicon
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the topics. Labels set only their number and the lexicon."""
        corpus = list(Sparse2Corpus(self._learn_terms(X, y)[0], documents_columns=False))
        self.seed_ = int(generator(self.random_state).integers(2**31))
        names = dict(enumerate(self.terms_))
        self.model_ = LdaModel(
            corpus,
            len(self.classes_),
            names,
            passes=self.passes,
            eval_every=None,
            random_state=self.seed_,
            dtype=np.float64,
        )
        return self

    def transform(self, X: Any) -> np.ndarray:
        """An array of shape (documents, topics). A document's result doesn't depend on the others."""
        rows = []
        for bag in Sparse2Corpus(self._counts(X), documents_columns=False):
            self.model_.random_state.seed(self.seed_)
            rows.append(self.model_.inference([bag])[0][0])
        return np.array(rows) / np.sum(rows, axis=1, keepdims=True)
