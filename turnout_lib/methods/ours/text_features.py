"""Five views of a document, hashed so that no vocabulary needs to be stored."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.special import xlogy
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize

from turnout_lib.methods.text.tokens import lines_of, words

Document = list[list[str]]
STEM, REACH, ENDING = 5, 4, 15
_HASHER = FeatureHasher(2**31 - 1, input_type="string", alternate_sign=False)
_DIGITS = re.compile(r"\d+")


def parse(text: str) -> Document:
    """The words of each line, oldest line first. A short word keeps its digits, since it may be a code such as 1DQJ."""
    return [[_DIGITS.sub("0", word) if len(word) > 8 else word for word in words(line)] for line in lines_of(text)]


def _phrases(document: Document) -> Iterator[str]:
    for line in document:
        yield from line
        yield from map(" ".join, pairwise(line))


def _stems(document: Document) -> list[str]:
    return [word[:STEM] for line in document for word in line]


def _neighbours(document: Document) -> Iterator[str]:
    for stems in ([word[:STEM] for word in line] for line in document):
        for gap in range(1, REACH + 1):
            yield from (f"{a} {b}" if a < b else f"{b} {a}" for a, b in zip(stems, stems[gap:], strict=False))


def _letters(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[i : i + n] for n in (3, 4, 5) for i in range(len(padded) - n + 1)] + (
        [] if word.isascii() else list(word)
    )


def _by_word(documents: list[Document]) -> sparse.csr_matrix:
    """Runs of letters, worked out once for each different word."""
    numbers: dict[str, int] = {}
    found = [[numbers.setdefault(word, len(numbers)) for line in document for word in line] for document in documents]
    ends = np.cumsum([0, *map(len, found)])
    present = sparse.csr_matrix(
        (np.ones(ends[-1]), np.concatenate(found).astype(int), ends), (len(found), len(numbers) + 1)
    )
    letters = _HASHER.transform([*map(_letters, numbers), []])
    hashes, places = np.unique(letters.indices, return_inverse=True)
    product = present @ sparse.csr_matrix((letters.data, places, letters.indptr), (letters.shape[0], len(hashes) + 1))
    return sparse.csr_matrix((product.data, hashes[product.indices], product.indptr), (len(found), letters.shape[1]))


def _hashed(view: Callable[[Document], Iterable[str]]) -> Callable[[list[Document]], sparse.csr_matrix]:
    return lambda documents: _HASHER.transform(map(view, documents))


#: Each view and its weight. The ending has its own, since reports and logs tend to finish with the cause.
_VIEWS = (
    (_hashed(_phrases), 1.0),
    (_by_word, 1.0),
    (_hashed(_neighbours), 1.0),
    (_hashed(_stems), 0.5),
    (_hashed(lambda document: _stems(document)[-ENDING:]), 0.4),
)
_SIZE = np.sqrt(2 / sum(weight**2 for _, weight in _VIEWS))


def views(texts: list[str]) -> list[sparse.csr_matrix]:
    """For each view, which hashed features each document has."""
    documents = [parse(text) for text in texts]
    return [view(documents) for view, _ in _VIEWS]


def _presence(hashed: sparse.csr_matrix, known: np.ndarray) -> sparse.csr_matrix:
    places = np.searchsorted(known, hashed.indices)
    found = np.append(known, -1)[places] == hashed.indices
    ends = np.append(0, np.cumsum(found))[hashed.indptr]
    return sparse.csr_matrix((np.ones(ends[-1]), places[found], ends), (hashed.shape[0], len(known) + 1))


@dataclass
class TextFeatures:
    """The features seen in training, each weighted by its rarity and by how unevenly the classes use it."""

    known: list[np.ndarray]
    weights: list[np.ndarray]

    @classmethod
    def learn(cls, hashed: list[sparse.csr_matrix], codes: np.ndarray) -> "TextFeatures":
        """Fit on the ``views`` of labelled documents."""
        features, total = cls([], []), len(codes)
        members = sparse.csr_matrix((np.ones(total), (np.arange(total), np.unique(codes, return_inverse=True)[1])))
        for view in hashed:
            hashes, seen = np.unique(view.indices, return_counts=True)
            features.known.append(known := hashes[seen > (total > 2000)])
            counts = (_presence(view, known).T @ members).toarray()
            seen = counts.sum(axis=1, keepdims=True)
            rates = normalize((counts + 2 * seen / total) / (np.asarray(members.sum(axis=0)) + 2), "l1")
            unevenness = np.maximum(1 + xlogy(rates, rates).sum(axis=1) / np.log(max(members.shape[1], 2)), 0) + 1e-3
            features.weights.append((np.log((1 + total) / (1 + seen[:, 0])) + 1) * np.sqrt(unevenness))
        return features

    def table(self, hashed: list[sparse.csr_matrix]) -> sparse.csr_matrix:
        """The weighted features of ``views``, each view of fixed length."""
        parts = []
        for view, known, weights, (_, share) in zip(hashed, self.known, self.weights, _VIEWS, strict=True):
            present = _presence(view, known)
            present.data = weights[present.indices]
            parts.append(normalize(present, copy=False) * (share * _SIZE))
        return sparse.hstack(parts, format="csr")
