"""Counting terms, the fault lexicon and chi-square: what all of the paper's text features start from."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np
from gensim.corpora import Dictionary
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from turnout_lib.methods.base import encode_labels
from turnout_lib.methods.storing import Codec
from turnout_lib.methods.tokens import as_texts, terms, words

Lexicon = str | Sequence[str] | None
#: A term joins the automatic lexicon if some class uses it more than the others do, at the 1% level.
LEXICON_CHI_SQUARE = 6.63


def _dictionary_of(_: Any, vocabulary: list[str]) -> Dictionary:
    return Dictionary([term] for term in vocabulary)


#: A model file keeps a dictionary as its terms, in the order of their numbers.
VOCABULARY = Codec(lambda dictionary: [dictionary[number] for number in range(len(dictionary))], _dictionary_of)


def chi_square(counts: sparse.csr_array, codes: np.ndarray) -> np.ndarray:
    """The chi-square of each class against each term's presence, of shape (classes, terms); 0 where a class avoids it."""
    n = len(codes)
    membership = np.eye(codes.max() + 1)[codes]
    both = ((counts > 0).astype(float).T @ membership).T
    with_term = both.sum(axis=0)
    in_class = membership.sum(axis=0)[:, None]
    excess = np.maximum(n * both - with_term * in_class, 0)
    return n * excess**2 / np.maximum(with_term * (n - with_term) * in_class * (n - in_class), 1)


def count_terms(documents: Sequence[Sequence[str]], numbers: Mapping[str, int]) -> sparse.csr_array:
    """How often each document has each of the terms that ``numbers`` knows, of shape (documents, terms)."""
    unknown = len(numbers)
    offsets = np.cumsum([0, *map(len, documents)])
    columns = np.fromiter(map(numbers.get, chain.from_iterable(documents), repeat(unknown)), np.int32, offsets[-1])
    counts = sparse.csr_array((np.ones(len(columns)), columns, offsets), (len(documents), unknown + 1))
    counts.sum_duplicates()
    return counts[:, :unknown]


class TermEstimator(TransformerMixin, BaseEstimator):
    """Takes a list of documents, or a matrix of term counts, and keeps the terms of a lexicon.

    ``lexicon`` is ``"auto"`` to build it from the training documents, a list of words or phrases, or None for all terms.
    """

    lexicon: Lexicon
    classes_: np.ndarray

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.positive_only = tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags

    def _learn_terms(self, X: Any, y: Any) -> tuple[sparse.csr_array, np.ndarray]:
        """Set ``classes_`` and ``terms_``; return the counts of those terms, and each document's class."""
        texts = as_texts(X)
        self.dictionary_ = None if texts is None else Dictionary([terms(text) for text in texts])
        counts = self._count_all(X, reset=True)
        codes = encode_labels(self, counts, y)
        names = np.array(
            [self.dictionary_[i] if self.dictionary_ else str(i) for i in range(counts.shape[1])], dtype=str
        )
        keep = np.ones(len(names), dtype=bool)
        if isinstance(self.lexicon, str):
            if self.lexicon != "auto":
                raise ValueError("lexicon must be 'auto', None or a list of words.")
            distinctive = (chi_square(counts, codes).max(axis=0) > LEXICON_CHI_SQUARE) & ((counts > 0).sum(axis=0) > 1)
            keep = distinctive if distinctive.any() else keep
        elif self.lexicon is not None:
            keep = np.isin(names, [word for entry in self.lexicon for word in words(entry)])
        if not keep.any():
            raise ValueError("The training documents hold no term" + (" of the lexicon." if len(names) else "s."))
        self.kept_ = np.flatnonzero(keep)
        self.terms_ = names[keep]
        return counts[:, self.kept_], codes

    def _counts(self, X: Any) -> sparse.csr_array:
        check_is_fitted(self)
        return self._count_all(X)[:, self.kept_]

    def _count_all(self, X: Any, reset: bool = False) -> sparse.csr_array:
        texts = as_texts(X)
        if (texts is None) != (self.dictionary_ is None):
            raise ValueError("The model was fitted on " + ("documents." if texts is None else "a matrix of counts."))
        if texts is not None and self.dictionary_ is not None:
            return count_terms([terms(text) for text in texts], self.dictionary_.token2id)
        matrix = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=float)
        check_non_negative(matrix, type(self).__name__)
        return sparse.csr_array(matrix).ceil()
