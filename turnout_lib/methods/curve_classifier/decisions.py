"""From class probabilities to answers: what every edition of the curve classifier does alike."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin

from turnout_lib.curves.band import densest
from turnout_lib.curves.container import UNKNOWN, Curves
from turnout_lib.methods.base import CurveEstimator
from turnout_lib.threads import in_threads

#: Curves are measured so many at a time, which bounds the memory and keeps their features in the processor's cache.
CHUNK = 256


class CurveDiagnoser(ClassifierMixin, CurveEstimator):
    """A subclass measures curves, and from that gives probabilities, novelty and each sample's evidence."""

    classes_: np.ndarray
    costs_: np.ndarray | None
    normal_: int

    def __init__(self, costs: Any = None, priors: Mapping[Any, float] | None = None, random_state: Any = None) -> None:
        self.costs = costs
        self.priors = priors
        self.random_state = random_state

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class.

        Parameters
        ----------
        X : Curves, array-like or list of arrays
            In any form that ``fit`` takes.

        Returns
        -------
        ndarray of shape (curves, classes)
            In the order of ``classes_``.
        """
        return np.vstack(in_threads(lambda curves: self._probabilities(self._measure(curves)), self._chunks(X)))

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class or, with ``costs``, the one of least expected cost.

        Parameters
        ----------
        X : Curves, array-like or list of arrays
            In any form that ``fit`` takes.

        Returns
        -------
        ndarray of shape (curves,)
            Always one of ``classes_``; ``diagnose`` can also say that a curve is unknown.
        """
        chosen = self._decide(self.predict_proba(X))
        return self.classes_[chosen]

    def novelty(self, X: Any) -> np.ndarray:
        """How unlike its likeliest class each curve is.

        Parameters
        ----------
        X : Curves, array-like or list of arrays
            In any form that ``fit`` takes.

        Returns
        -------
        ndarray of shape (curves,)
            Above 1 for a curve that is unknown, and for up to about 2 familiar curves in 100.
        """

        def of_chunk(curves: Curves) -> np.ndarray:
            features = self._measure(curves)
            return self._novelty(features, self._probabilities(features))

        return np.concatenate(in_threads(of_chunk, self._chunks(X)))

    def diagnose(self, X: Any) -> pd.DataFrame:
        """Name each curve's class, or call it unknown, and say where on the curve the evidence lies.

        Parameters
        ----------
        X : Curves, array-like or list of arrays
            In any form that ``fit`` takes.

        Returns
        -------
        DataFrame
            A row for each curve: ``diagnosis`` (a class, or ``unknown``), ``confidence``, ``novelty``, and the stretch
            ``from_s`` to ``to_s`` that speaks most for its class and against health. A healthy curve has no stretch.
        """
        return pd.concat(in_threads(self._diagnose, self._chunks(X)), ignore_index=True)

    def _diagnose(self, curves: Curves) -> pd.DataFrame:
        features = self._measure(curves)
        probabilities = self._probabilities(features)
        chosen = self._decide(probabilities)
        novelty = self._novelty(features, probabilities)
        unknown = novelty > 1
        from_s, to_s = np.full((2, len(curves)), np.nan)
        for row in np.flatnonzero(unknown | (chosen != self.normal_)).tolist():
            evidence = self._evidence(curves[row], features, row, None if unknown[row] else chosen[row])
            from_s[row], to_s[row] = np.multiply(densest(evidence), self.interval_s_)
        return pd.DataFrame(
            {
                "diagnosis": np.where(unknown, UNKNOWN, self.classes_[chosen].astype(object)),
                "confidence": np.where(unknown, np.nan, probabilities[np.arange(len(chosen)), chosen]),
                "novelty": novelty,
                "from_s": from_s,
                "to_s": to_s,
            }
        )

    def _chunks(self, X: Any) -> Iterator[Curves]:
        curves = self._curves(X)
        return (curves[first : first + CHUNK] for first in range(0, len(curves), CHUNK))

    def _decide(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities.argmax(axis=1) if self.costs_ is None else (probabilities @ self.costs_).argmin(axis=1)

    def _measure(self, curves: Curves) -> Any:
        raise NotImplementedError

    def _probabilities(self, features: Any) -> np.ndarray:
        raise NotImplementedError

    def _novelty(self, features: Any, probabilities: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _evidence(self, curve: np.ndarray, features: Any, row: int, code: int | None) -> np.ndarray:
        """How much each sample speaks for class ``code`` against health; with no class, how far it is from health."""
        raise NotImplementedError
