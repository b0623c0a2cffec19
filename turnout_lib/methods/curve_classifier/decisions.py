"""From class probabilities to answers: what today's curve classifier shares with those of earlier releases."""

import warnings
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin

from turnout_lib.curves.band import densest
from turnout_lib.curves.container import UNKNOWN, Curves
from turnout_lib.methods.base import CurveEstimator
from turnout_lib.methods.conformal import Calibration, close_calls, members, named_sets
from turnout_lib.methods.curve_classifier.familiarity import mostly
from turnout_lib.threads import in_threads

#: Curves are measured so many at a time, which bounds the memory and keeps their features in the processor's cache.
CHUNK = 256


class UnfamiliarCurvesWarning(UserWarning):
    """Most of the curves are unlike any that the classifier was trained on."""


class CurveDiagnoser(ClassifierMixin, CurveEstimator):
    """The public methods. A subclass measures curves, and from that gives probabilities, novelty and evidence."""

    classes_: np.ndarray
    costs_: np.ndarray | None
    normal_: int
    #: None in a model of an earlier release.
    calibration_: Calibration | None = None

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
        return np.vstack(self._in_chunks(X, lambda _, features: self._probabilities(features)))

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

    def predict_set(self, X: Any, level: float = 0.9) -> list[list]:
        """For each curve, the classes that can't be ruled out.

        The sets are conformal: the probability under which a class is ruled out comes from machines that were held out
        in training, for health and for faults separately. It takes nine such curves at a level of 0.9. With fewer, or in a
        model of an earlier release, classes join a set until their probabilities add up to ``level``.

        Parameters
        ----------
        X : Curves, array-like or list of arrays
            In any form that ``fit`` takes.
        level : float, default=0.9
            The share of the sets that should hold the true class, on curves like those of training.

        Returns
        -------
        list of lists
            Likeliest first. A set always holds the answer of ``predict``, so it is never empty, and the share is higher
            than ``level`` wherever the accuracy is.
        """
        probabilities = self.predict_proba(X)
        return named_sets(self.classes_, probabilities, self._in_set(probabilities, level))

    def unfamiliar(self, X: Any) -> bool:
        """Whether these curves, as a group, come from a load or a kind of machine that training never saw.

        Every method that answers for curves makes the same check, and gives an ``UnfamiliarCurvesWarning``.

        Parameters
        ----------
        X : Curves, array-like or list of arrays
            In any form that ``fit`` takes. Fewer than ten curves are never called unfamiliar: see ``novelty`` for those.

        Returns
        -------
        bool
            True if three quarters of them lie further from every class than 95% of held-out curves did.
        """
        return mostly(self._each_beyond(X))

    def unfamiliar_groups(self, X: Any, groups: Any) -> list:
        """The machines, of several, whose curves are ``unfamiliar``.

        Parameters
        ----------
        X : Curves, array-like or list of arrays
            In any form that ``fit`` takes.
        groups : array-like of shape (curves,)
            Each curve's machine.

        Returns
        -------
        list
            Some of ``groups``, sorted.
        """
        by_group = pd.Series(self._each_beyond(X)).groupby(np.asarray(groups))
        return [name for name, beyond in by_group if mostly(beyond.to_numpy())]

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
        parts = self._in_chunks(X, lambda _, features: self._novelty(features, self._probabilities(features)))
        return np.concatenate(parts)

    def diagnose(self, X: Any, alternatives: bool = False) -> pd.DataFrame:
        """Name each curve's class, or call it unknown, and say where on the curve the evidence lies.

        Parameters
        ----------
        X : Curves, array-like or list of arrays
            In any form that ``fit`` takes.
        alternatives : bool, default=False
            Add the column ``alternatives``: the classes of ``predict_set``, and any other with a quarter of the highest
            probability, likeliest first.

        Returns
        -------
        DataFrame
            A row for each curve: ``diagnosis`` (a class, or ``unknown``), ``confidence``, ``novelty``, and the stretch
            ``from_s`` to ``to_s`` that speaks most for its class and against health. A healthy curve has no stretch.
        """
        return pd.concat(self._in_chunks(X, partial(self._diagnose, alternatives=alternatives)), ignore_index=True)

    def _diagnose(self, curves: Curves, features: Any, alternatives: bool) -> pd.DataFrame:
        probabilities = self._probabilities(features)
        chosen = self._decide(probabilities)
        novelty = self._novelty(features, probabilities)
        unknown = novelty > 1
        from_s, to_s = np.full((2, len(curves)), np.nan)
        for row in np.flatnonzero(unknown | (chosen != self.normal_)).tolist():
            evidence = self._evidence(curves[row], features, row, None if unknown[row] else chosen[row])
            from_s[row], to_s[row] = np.multiply(densest(evidence), self.interval_s_)
        table = pd.DataFrame(
            {
                "diagnosis": np.where(unknown, UNKNOWN, self.classes_[chosen].astype(object)),
                "confidence": np.where(unknown, np.nan, probabilities[np.arange(len(chosen)), chosen]),
                "novelty": novelty,
                "from_s": from_s,
                "to_s": to_s,
            }
        )
        if alternatives:
            possible = self._in_set(probabilities) | close_calls(probabilities)
            table["alternatives"] = named_sets(self.classes_, probabilities, possible)
        return table

    def _in_set(self, probabilities: np.ndarray, level: float = 0.9) -> np.ndarray:
        inside = members(probabilities, level, self.calibration_)
        inside[np.arange(len(inside)), self._decide(probabilities)] = True
        return inside

    def _in_chunks(self, X: Any, answer: Callable[[Curves, Any], Any]) -> list:
        """The ``answer`` to each chunk of curves and their features, with a warning if the curves are unfamiliar."""

        def of_chunk(curves: Curves) -> tuple[Any, np.ndarray]:
            features = self._measure(curves)
            return answer(curves, features), self._beyond(curves, features)

        answers, beyond = zip(*in_threads(of_chunk, self._chunks(X)), strict=True)
        if mostly(np.concatenate(beyond)):
            warnings.warn(
                "Most of these curves are unlike any that the model was trained on, so its answers can't be trusted. If they "
                "come from another load or machine, use model.recentred(healthy curves of that machine), or train on it.",
                UnfamiliarCurvesWarning,
                stacklevel=3,
            )
        return list(answers)

    def _each_beyond(self, X: Any) -> np.ndarray:
        return np.concatenate(in_threads(lambda curves: self._beyond(curves, self._measure(curves)), self._chunks(X)))

    def _chunks(self, X: Any) -> list[Curves]:
        curves = self._curves(X)
        return [curves[first : first + CHUNK] for first in range(0, len(curves), CHUNK)]

    def _decide(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities.argmax(axis=1) if self.costs_ is None else (probabilities @ self.costs_).argmin(axis=1)

    def _measure(self, curves: Curves) -> Any:
        raise NotImplementedError

    def _beyond(self, curves: Curves, features: Any) -> np.ndarray:
        """Whether each curve is far from every class. A model of an earlier release can't tell, and says nothing."""
        return np.zeros(len(curves), dtype=bool)

    def _probabilities(self, features: Any) -> np.ndarray:
        raise NotImplementedError

    def _novelty(self, features: Any, probabilities: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _evidence(self, curve: np.ndarray, features: Any, row: int, code: int | None) -> np.ndarray:
        """How much each sample speaks for class ``code`` against health; with no class, how far it is from health."""
        raise NotImplementedError
