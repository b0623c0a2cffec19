"""The features of a document: its runs of letters and its pairs of nearby words.

Each different word is looked at once. Everything else is worked out on arrays, for all documents together.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse

from turnout_lib.methods.storing import storable
from turnout_lib.methods.tokens import is_chinese, lines_of, words

# Saved models depend on these values: a change needs new names for the stored parts.
#: The length of a run of letters. Adding runs of three and five gained nothing on validation years.
RUN = 4
#: A word's stem is its first so many letters, so that "derailed" and "derailment" are one.
STEM = 5
#: Two words make a pair if they are on one line, and at most this far apart.
REACH = 3
#: Words that announce a cause. What stands within ``CLAUSE`` words from one counts twice.
CUES = (
    *("due", "cause", "caused", "causes", "because", "account", "result"),
    *("determined", "found", "revealed", "discovered"),
    *("由于", "因为", "原因", "发现", "经查", "查明", "判断", "判定"),
)
CLAUSE = 10
#: So does this share of a document's last lines, rounded down: a log ends with the fault that stopped the train.
ENDING = 1 / 4


@dataclass
class Tokens:
    """Every word of some documents, in order. The arrays other than ``spellings`` have an entry for each."""

    documents: int
    spellings: list[str]
    spelling: np.ndarray
    document: np.ndarray
    line: np.ndarray
    in_ending: np.ndarray

    @classmethod
    def of(cls, texts: list[str]) -> "Tokens":
        """Split ``texts`` into lines and words."""
        documents = [[words(line) for line in lines_of(text)] for text in texts]
        lines = list(chain.from_iterable(documents))
        spelling, spellings = pd.factorize(np.fromiter(chain.from_iterable(lines), object))
        line = _owners(lines)
        lengths = np.fromiter(map(len, documents), int)
        ending_starts = np.cumsum(lengths) - (ENDING * lengths).astype(int)
        document = _owners(documents)[line]
        return cls(len(texts), spellings.tolist(), spelling, document, line, line >= ending_starts[document])

    def in_cause_clause(self) -> np.ndarray:
        """Whether each word is a cue, or follows one closely on its line."""
        position = np.arange(len(self.line))
        is_cue = np.array([word in CUES for word in self.spellings], bool)[self.spelling]
        last_cue = np.maximum.accumulate(np.where(is_cue, position, 0))
        return is_cue[last_cue] & (self.line[last_cue] == self.line) & (position - last_cue <= CLAUSE)

    def neighbours(self) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the first and of the second word of every pair."""
        gaps = range(1, REACH + 1)
        firsts = [np.flatnonzero(self.line[:-gap] == self.line[gap:]) for gap in gaps]
        seconds = [first + gap for first, gap in zip(firsts, gaps, strict=True)]
        return np.concatenate(firsts), np.concatenate(seconds)


@dataclass
class Counts:
    """A row for each document: 1 for a feature that it has, or 2 if it has it in a cause clause or its ending.

    ``vectors`` are an encoder's, and have no columns without one.
    """

    runs: sparse.csr_matrix
    stems: sparse.csr_matrix
    pairs: sparse.csr_matrix
    vectors: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Counts":
        return Counts(self.runs[rows], self.stems[rows], self.pairs[rows], self.vectors[rows])

    def __len__(self) -> int:
        return len(self.vectors)

    def followed_by(self, other: "Counts") -> "Counts":
        """These documents, and then the ``other`` ones."""
        return Counts(
            sparse.vstack([self.runs, other.runs]),
            sparse.vstack([self.stems, other.stems]),
            sparse.vstack([self.pairs, other.pairs]),
            np.vstack([self.vectors, other.vectors]),
        )


@storable("text vocabulary 2")
@dataclass
class Vocabulary:
    """The features of the training documents. A pair is one number, made from the places of its two stems."""

    runs: list[str]
    stems: list[str]
    pairs: np.ndarray

    @classmethod
    def learn(cls, tokens: Tokens, least: int) -> "Vocabulary":
        """All runs and stems of ``tokens``, and the pairs that occur at ``least`` so many times."""
        runs = sorted({run for word in tokens.spellings for run in _runs(word)})
        stems = sorted({word[:STEM] for word in tokens.spellings})
        stem = _stem_columns(tokens, stems)
        first, second = tokens.neighbours()
        pairs, times = np.unique(_pair_numbers(stem[first], stem[second], len(stems)), return_counts=True)
        return cls(runs, stems, pairs[times >= least])

    def stems_of_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The places in ``stems`` of each pair's two words."""
        return np.divmod(self.pairs, len(self.stems))

    def count(self, tokens: Tokens) -> Counts:
        """Which of these features each document has."""
        runs = [_runs(word) for word in tokens.spellings]
        run = _columns(list(chain.from_iterable(runs)), self.runs)
        runs_of_word = _present(_owners(runs), run, (len(runs), len(self.runs)))
        stem = _stem_columns(tokens, self.stems)
        first, second = tokens.neighbours()
        pair = _columns(_pair_numbers(stem[first], stem[second], len(self.stems)), self.pairs)

        stressed = tokens.in_cause_clause() | tokens.in_ending
        # The document of each word, and the same with -1 for each word that isn't stressed.
        owners = (tokens.document, np.where(stressed, tokens.document, -1))
        has_word = [_present(rows, tokens.spelling, (tokens.documents, len(runs))) for rows in owners]
        return Counts(
            _added(*(table @ runs_of_word for table in has_word)),
            _added(*(_present(rows, stem, (tokens.documents, len(self.stems))) for rows in owners)),
            _added(*(_present(rows[first], pair, (tokens.documents, len(self.pairs))) for rows in owners)),
            np.empty((tokens.documents, 0), np.float32),
        )


def _runs(word: str) -> list[str]:
    """The runs of a word with a space at each end. A pair of Chinese characters gives itself, and each character."""
    padded = f" {word} "
    runs = [padded[start : start + RUN] for start in range(len(padded) - RUN + 1)]
    return [*runs, *word] if is_chinese(word) else runs


def _owners(groups: list) -> np.ndarray:
    """For each item of each of ``groups``, the place of its group."""
    return np.repeat(np.arange(len(groups)), np.fromiter(map(len, groups), int))


def _columns(features: list[str] | np.ndarray, known: list[str] | np.ndarray) -> np.ndarray:
    """The place of each feature among those ``known``, or -1."""
    return pd.Index(known).get_indexer(pd.Index(features))


def _stem_columns(tokens: Tokens, stems: list[str]) -> np.ndarray:
    return _columns([word[:STEM] for word in tokens.spellings], stems)[tokens.spelling].astype(np.int64)


def _pair_numbers(one: np.ndarray, other: np.ndarray, stems: int) -> np.ndarray:
    """The same number in either order of the stems; a negative one if either is unknown."""
    return np.minimum(one, other) * stems + np.maximum(one, other)


def _added(anywhere: sparse.csr_matrix, stressed: sparse.csr_matrix) -> sparse.csr_matrix:
    return anywhere.astype(np.float32) + stressed


def _present(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_matrix:
    """True at each (row, column) in which neither is -1."""
    kept = (rows >= 0) & (columns >= 0)
    places = (rows[kept].astype(np.int32), columns[kept].astype(np.int32))
    return sparse.csr_matrix((np.ones(kept.sum(), bool), places), shape)
