"""From scores to answers: what today's text classifier shares with those of earlier releases."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from turnout_lib.curves.container import UNKNOWN
from turnout_lib.methods.conformal import Calibration, close_calls, members, named_sets
from turnout_lib.methods.text_classifier.explanations import evidence
from turnout_lib.methods.tokens import as_texts

#: How many lines or words ``diagnose`` gives as evidence.
EVIDENCE = 3


def documents(X: Any) -> list[str]:
    """``X`` as a list of strings, or an error."""
    if (texts := as_texts(X)) is None:
        raise ValueError("X must be a non-empty list of strings.")
    return texts


class BaseTextClassifier(ClassifierMixin, BaseEstimator):
    """A subclass gives ``_scores`` and ``_has_familiar_word``, and sets the three fitted attributes."""

    classes_: np.ndarray
    parents_: np.ndarray
    sharpness_: float
    #: None in a model of an earlier release.
    calibration_: Calibration | None = None
    #: Words that are never given as evidence by themselves.
    _not_evidence: tuple[str, ...] = ()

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

    def predict_proba(self, X: Any) -> np.ndarray:
        """Estimate the probability of each class.

        Parameters
        ----------
        X : list of str or Logs
            The documents.

        Returns
        -------
        ndarray of shape (n_documents, n_classes)
            The columns are in the order of ``classes_``.
        """
        check_is_fitted(self, "sharpness_")
        return softmax(self.sharpness_ * self._scores(documents(X)), axis=1)

    def predict(self, X: Any) -> np.ndarray:
        """Name the likeliest class.

        Parameters
        ----------
        X : list of str or Logs
            The documents.

        Returns
        -------
        ndarray of shape (n_documents,)
            One of ``classes_`` for each document, even for one with no familiar word.
        """
        return self.predict_levels(X)[1]

    def predict_set(self, X: Any, level: float = 0.9) -> list[list]:
        """For each document, the classes that can't be ruled out.

        The sets are conformal: the probability under which a class is ruled out comes from documents that were held out
        in training. It takes nine of them at a level of 0.9. With fewer, or in a model of an earlier release, classes join
        a set until their probabilities add up to ``level``.

        Parameters
        ----------
        X : list of str or Logs
            The documents.
        level : float, default=0.9
            The share of the sets that should hold the true class, on documents like those of training.

        Returns
        -------
        list of lists
            Likeliest first, and never empty. A document with no familiar word rules nothing out.
        """
        texts = documents(X)
        probabilities = self.predict_proba(texts)
        inside = self._in_set(probabilities, self._has_familiar_word(texts), level)
        return named_sets(self.classes_, probabilities, inside)

    def predict_levels(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Name the class at both levels of the hierarchy.

        Parameters
        ----------
        X : list of str or Logs
            The documents.

        Returns
        -------
        first_level : ndarray of shape (n_documents,)
            Always the parent of the second level. Without a hierarchy, each class is its own parent.
        second_level : ndarray of shape (n_documents,)
            As from ``predict``.
        """
        best = self.predict_proba(X).argmax(axis=1)
        return self.parents_[best], self.classes_[best]

    def explain(self, text: str, top: int = EVIDENCE) -> list[tuple[str, float]]:
        """Find the lines of a log, or the words of a one-line report, that speak most for its class.

        Parameters
        ----------
        text : str
            One document.
        top : int, default=3
            The most to return.

        Returns
        -------
        list of (str, float)
            Each line or word, and how much its removal lowers the class's lead over the mean score. Largest first.
        """
        return next(self._explanations([text], top))

    def diagnose(self, X: Any, alternatives: bool = False) -> pd.DataFrame:
        """Give each document's class, with the confidence and the evidence.

        Parameters
        ----------
        X : list of str or Logs
            The documents.
        alternatives : bool, default=False
            Add the column ``alternatives``: the classes of ``predict_set``, and any other with a quarter of the highest
            probability, likeliest first.

        Returns
        -------
        DataFrame
            A row for each document: ``level1``, ``diagnosis``, ``confidence`` and ``evidence``. A document with no
            familiar word is ``unknown``, and has no confidence.
        """
        texts = documents(X)
        probabilities = self.predict_proba(texts)
        best = probabilities.argmax(axis=1)
        familiar = self._has_familiar_word(texts)
        table = pd.DataFrame(
            {
                "level1": np.where(familiar, self.parents_[best].astype(object), UNKNOWN),
                "diagnosis": np.where(familiar, self.classes_[best].astype(object), UNKNOWN),
                "confidence": np.where(familiar, probabilities.max(axis=1), np.nan),
                "evidence": [" | ".join(piece for piece, _ in found) for found in self._explanations(texts, EVIDENCE)],
            }
        )
        if alternatives:
            possible = self._in_set(probabilities, familiar) | close_calls(probabilities)
            table["alternatives"] = named_sets(self.classes_, probabilities, possible)
        return table

    def _in_set(self, probabilities: np.ndarray, familiar: np.ndarray, level: float = 0.9) -> np.ndarray:
        return members(probabilities, level, self.calibration_) | ~familiar[:, None]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def _explanations(self, texts: list[str], top: int) -> Iterator[list[tuple[str, float]]]:
        check_is_fitted(self, "sharpness_")
        return evidence(texts, self._scores, top, self._not_evidence)

    def _scores(self, texts: list[str]) -> np.ndarray:
        """Of shape (documents, classes)."""
        raise NotImplementedError

    def _has_familiar_word(self, texts: list[str]) -> np.ndarray:
        raise NotImplementedError
