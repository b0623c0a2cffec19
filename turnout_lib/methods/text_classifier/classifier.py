"""The text classifier that this project recommends."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted

from turnout_lib.curves.container import UNKNOWN
from turnout_lib.methods.base import encode_labels, generator
from turnout_lib.methods.partition import deal
from turnout_lib.methods.stacking import stack
from turnout_lib.methods.storing import storable
from turnout_lib.methods.text_classifier.encoder import embed
from turnout_lib.methods.text_classifier.explanations import evidence
from turnout_lib.methods.text_classifier.features import TextFeatures
from turnout_lib.methods.text_classifier.views import View, views
from turnout_lib.methods.tokens import as_texts

#: The say of the first level, of the nearest class description, and of the encoder's vectors.
PARENT, DESCRIPTION, MEANING = 0.25, 0.7, 0.5
#: Of the unlabelled documents put in each class, the surest share that is trained on.
SURE = 0.4


@dataclass
class _Documents:
    """The hashed views of documents, and their vectors if there is an encoder."""

    hashed: list[View]
    vectors: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "_Documents":
        return _Documents([view[rows] for view in self.hashed], self.vectors[rows])


@storable("text scorer 1")
@dataclass
class _Scorer:
    """A linear score for each class, plus the likeness to its closest description."""

    features: TextFeatures
    weights: np.ndarray
    biases: np.ndarray
    centre: np.ndarray
    described: sparse.csr_matrix
    described_codes: np.ndarray

    def table(self, documents: _Documents) -> sparse.csr_matrix:
        table = self.features.table(documents.hashed)
        return (
            sparse.hstack([table, MEANING * normalize(documents.vectors - self.centre)], "csr")
            if self.centre.size
            else table
        )

    def scores(self, table: sparse.csr_matrix) -> np.ndarray:
        return table.astype(np.float32) @ self.weights + self.biases + self.likeness(table)

    def likeness(self, table: sparse.csr_matrix) -> np.ndarray:
        best = np.zeros((len(self.biases), table.shape[0]))
        np.maximum.at(best, self.described_codes, (table @ self.described.T).toarray().T)
        return DESCRIPTION * best.T


@storable("text classifier 1", "parents_", "scorer_", "sharpness_")
class TextClassifier(ClassifierMixin, BaseEstimator):
    """Fault diagnosis from logs or reports in English, Chinese or both, with nothing to tune.

    A linear SVM reads words, runs of letters and nearby pairs, weighted by how unevenly the classes use them.

    Parameters
    ----------
    hierarchy : mapping, optional
        Each class's first-level class. The first level then has a say in the second, and ``predict_levels`` gives both.
    descriptions : mapping, optional
        A sentence, or several, that describes a class. They help most where a class has few documents.
    encoder : str, optional
        A sentence-transformers model or folder, such as ``"sentence-transformers/all-MiniLM-L6-v2"``.
    random_state : int, RandomState or None

    Attributes
    ----------
    classes_ : ndarray
    sharpness_ : float
        Turns scores into calibrated probabilities. It is fitted on a quarter of the documents, held out.
    """

    def __init__(
        self,
        hierarchy: Mapping[Any, Any] | None = None,
        descriptions: Mapping[Any, str | Sequence[str]] | None = None,
        encoder: str | None = None,
        random_state: Any = None,
    ) -> None:
        self.hierarchy = hierarchy
        self.descriptions = descriptions
        self.encoder = encoder
        self.random_state = random_state

    def fit(self, X: Any, y: Any, unlabelled: Sequence[str] = ()) -> Self:
        """Learn from documents ``X`` and classes ``y``. Any ``unlabelled`` documents are labelled and learned from too."""
        texts, rng = _texts(X), generator(self.random_state)
        codes = encode_labels(self, texts, y)
        names = self.classes_.tolist()
        if self.hierarchy is not None and (orphans := [name for name in names if name not in self.hierarchy]):
            raise ValueError(f"hierarchy has no first-level class for {orphans[0]!r}.")
        self.parents_ = np.array([self.hierarchy[name] for name in names]) if self.hierarchy else self.classes_
        notes = [
            (k, str(text))
            for k, name in enumerate(names)
            for text in np.atleast_1d((self.descriptions or {}).get(name, []))
        ]
        documents = self._read([*texts, *(text for _, text in notes), *unlabelled])
        if not documents.hashed[0].present.nnz:
            raise ValueError("The training documents hold no words.")
        rows, described, spare = np.split(np.arange(len(documents.vectors)), [len(texts), len(texts) + len(notes)])
        labels, seed = np.concatenate([codes, [k for k, _ in notes], 0 * spare]).astype(int), int(rng.integers(2**31))
        held, self.sharpness_ = deal(codes, None, [3, 1], rng) == 1, 4.0
        if held.any():
            scorer = self._learn(documents, labels, rows[~held], described, seed)
            scores = scorer.scores(scorer.table(documents[rows[held]]))
            self.sharpness_ = max(
                float(stack(scores[None], codes[held], np.array([4.0]), np.ones(held.sum()), pull=0.2)[0]), 0.1
            )
        self.scorer_ = self._learn(documents, labels, rows, described, seed)
        if len(spare):
            scores = self.scorer_.scores(self.scorer_.table(documents[spare]))
            labels[spare], margins = scores.argmax(axis=1), pd.Series(np.diff(np.sort(scores)[:, -2:])[:, 0])
            sure = margins.groupby(labels[spare]).rank(pct=True).to_numpy() > 1 - SURE
            self.scorer_ = self._learn(documents, labels, np.append(rows, spare[sure]), described, seed)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Class probabilities, of shape (documents, classes)."""
        table = self._table(_texts(X))
        return softmax(self.sharpness_ * self.scorer_.scores(table), axis=1)

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_levels(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """The first-level and the second-level class. The first is always the parent of the second."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.parents_[best], self.classes_[best]

    def explain(self, text: str, top: int = 3) -> list[tuple[str, float]]:
        """The lines of a log, or the words of a one-line report, whose removal most lowers its class's lead."""
        return next(self._explanations([text], top))

    def diagnose(self, X: Any) -> pd.DataFrame:
        """``level1``, ``diagnosis``, ``confidence`` and ``evidence``. A document with no familiar word is ``unknown``."""
        texts = _texts(X)
        table = self._table(texts)
        probabilities = softmax(self.sharpness_ * self.scorer_.scores(table), axis=1)
        best, blank = probabilities.argmax(axis=1), table[:, : len(self.scorer_.features.known[0])].getnnz(axis=1) == 0
        return pd.DataFrame(
            {
                "level1": np.where(blank, UNKNOWN, self.parents_[best].astype(object)),
                "diagnosis": np.where(blank, UNKNOWN, self.classes_[best].astype(object)),
                "confidence": np.where(blank, np.nan, probabilities.max(axis=1)),
                "evidence": [" | ".join(piece for piece, _ in found) for found in self._explanations(texts, 3)],
            }
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _explanations(self, texts: list[str], top: int) -> Iterator[list[tuple[str, float]]]:
        check_is_fitted(self)
        return evidence(texts, lambda versions: self.scorer_.scores(self._table(versions)), top)

    def _read(self, texts: list[str]) -> _Documents:
        return _Documents(views(texts), embed(self.encoder, texts) if self.encoder else np.zeros((len(texts), 0)))

    def _table(self, texts: list[str]) -> sparse.csr_matrix:
        check_is_fitted(self)
        return self.scorer_.table(self._read(texts))

    def _learn(
        self, documents: _Documents, labels: np.ndarray, rows: np.ndarray, described: np.ndarray, seed: int
    ) -> _Scorer:
        known, codes = documents[np.append(rows, described)], labels[np.append(rows, described)]
        features, biases = TextFeatures.learn(known.hashed, codes), np.zeros(len(self.classes_))
        scorer = _Scorer(
            features, biases, biases, known.vectors.mean(axis=0), sparse.csr_matrix((0, 0)), labels[described]
        )
        table = scorer.table(known)
        scorer.described = table[len(rows) :]
        scorer.weights, biases = _separate(table, codes, len(self.classes_), 0.5, seed)
        parents = np.unique(self.parents_, return_inverse=True)[1]
        if 1 < parents.max() + 1 < len(parents):
            weights, offsets = _separate(table, parents[codes], parents.max() + 1, 1, seed)
            scorer.weights += PARENT * weights[:, parents]
            biases += PARENT * offsets[parents]
        scorer.biases = biases - scorer.likeness(table[: len(rows)]).mean(axis=0)
        return scorer


def _separate(
    table: sparse.csr_matrix, codes: np.ndarray, classes: int, balance: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """One-against-rest SVM weights of shape (features, classes), and biases. Rare classes gain weight by ``balance``."""
    weights, biases = np.zeros((table.shape[1], classes), dtype=np.float32), np.full(classes, -2.0)
    emphasis = (len(codes) / classes / np.bincount(codes)[codes]) ** balance
    svm = LinearSVC(C=0.6, tol=0.01, dual=True, random_state=seed).fit(table, codes, emphasis)
    signs = np.array([-1, 1]) if len(svm.classes_) == 2 else 1
    weights[:, svm.classes_], biases[svm.classes_] = svm.coef_.T * signs, svm.intercept_ * signs
    return weights, biases


def _texts(X: Any) -> list[str]:
    if (texts := as_texts(X)) is None:
        raise ValueError("X must be a non-empty list of strings.")
    return texts
