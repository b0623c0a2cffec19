"""Five views of a document, hashed so that no vocabulary needs to be stored.

Each different word is hashed once; pairs of words are then worked out as numbers, for all documents together.
"""

import re
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import murmurhash3_32

from turnout_lib.methods.text_classifier.vocabulary import Tokens

#: A word's stem is its first so many letters.
STEM = 5
#: Words up to so many places apart form a pair.
REACH = 4
#: A document's ending is its last so many words.
ENDING = 15
#: The weights of words and phrases, runs of letters, nearby stems, stems, and the last stems.
#: The ending has a view of its own, since reports and logs tend to finish with the cause.
SHARES = (1.0, 1.0, 1.0, 0.5, 0.4)
_DIGITS = re.compile(r"\d+")


@dataclass
class View:
    """Which features each document has. The columns of ``present`` stand for ``hashes``, which are sorted."""

    present: sparse.csr_matrix
    hashes: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, hashes: np.ndarray, count: int) -> "View":
        """From each feature's row, of ``count``, and its hash."""
        columns, different = pd.factorize(hashes, sort=True)
        by_feature = sparse.csc_matrix((np.ones(len(rows), bool), (rows, columns)), (count, len(different)))
        return cls(by_feature.tocsr(), different)

    def among(self, known: np.ndarray) -> sparse.csr_matrix:
        """Ones, with a column for each of the sorted hashes ``known``, and a spare one so that there is always a column."""
        places = np.searchsorted(known, self.hashes)
        found = np.flatnonzero(np.searchsorted(known, self.hashes, side="right") > places)
        kept = self.present[:, found]
        columns = places[found].astype(np.int32)[kept.indices]
        return sparse.csr_matrix((np.ones(kept.nnz), columns, kept.indptr), (kept.shape[0], len(known) + 1))


def views(texts: list[str]) -> list[View]:
    """The views of ``texts``, in the order of ``SHARES``."""
    tokens = Tokens.of(texts)
    count = len(texts)
    line, row, number = tokens.line, tokens.document, tokens.spelling
    # A short word keeps its digits, since it may be a code such as 1DQJ.
    vocabulary = [_DIGITS.sub("0", word) if len(word) > 8 else word for word in tokens.spellings]
    word = _hash(vocabulary)[number]
    stem = _hash([term[:STEM] for term in vocabulary])[number]

    def apart(gap: int) -> tuple[np.ndarray, np.ndarray]:
        first = np.flatnonzero(line[:-gap] == line[gap:])
        return first, first + gap

    first, second = apart(1)
    phrases = View.of(np.append(row, row[first]), np.append(word, _pair(word[first], word[second])), count)
    first, second = map(np.concatenate, zip(*map(apart, range(1, REACH + 1)), strict=True))
    nearby = _pair(np.minimum(stem[first], stem[second]), np.maximum(stem[first], stem[second]))
    last = np.searchsorted(row, row, side="right") - np.arange(len(row)) <= ENDING
    used = sparse.csr_matrix((np.ones(len(row), bool), (row, number)), (count, len(vocabulary)))
    letters = _letters(vocabulary)
    return [
        phrases,
        View(used @ letters.present, letters.hashes),
        View.of(row[first], nearby, count),
        View.of(row, stem, count),
        View.of(row[last], stem[last], count),
    ]


def _hash(pieces: list[str]) -> np.ndarray:
    return np.array([murmurhash3_32(piece, positive=True) for piece in pieces], dtype=np.uint64)


def _pair(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first << np.uint64(32) | second


def _letters(vocabulary: list[str]) -> View:
    """Each word's runs of three to five letters and, unless it is ASCII, its single characters."""
    runs = [
        [padded[i : i + n] for n in (3, 4, 5) for i in range(len(padded) - n + 1)] + ([] if word.isascii() else [*word])
        for word in vocabulary
        for padded in [f" {word} "]
    ]
    number, different = pd.factorize(np.fromiter(chain.from_iterable(runs), object))
    rows = np.repeat(np.arange(len(runs)), np.array([len(run) for run in runs], int))
    return View.of(rows, _hash(different.tolist())[number], len(runs))
