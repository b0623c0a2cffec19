"""Scores of confusion matrices of shape (..., true class, predicted class)."""

from collections.abc import Callable

import numpy as np

from turnout_lib.curves.container import NORMAL

Metric = Callable[[np.ndarray, list[str]], np.ndarray]


def _ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """NaN where the denominator is 0."""
    return np.divide(numerator, denominator, out=np.full(np.shape(numerator), np.nan), where=denominator > 0)


def _mean(values: np.ndarray) -> np.ndarray:
    """The mean over the last axis, without its NaNs."""
    return _ratio(np.nansum(values, axis=-1), np.isfinite(values).sum(axis=-1))


def _hits(confusion: np.ndarray) -> np.ndarray:
    return np.diagonal(confusion, axis1=-2, axis2=-1)


def _is_normal(classes: list[str]) -> np.ndarray:
    return np.array(classes) == NORMAL


def recall(confusion: np.ndarray) -> np.ndarray:
    """The share of each class that is found; NaN for a class that isn't there."""
    return _ratio(_hits(confusion), confusion.sum(axis=-1))


def precision(confusion: np.ndarray) -> np.ndarray:
    """The share of each prediction that is right; NaN for a class that is never named."""
    return _ratio(_hits(confusion), confusion.sum(axis=-2))


def f_measure(confusion: np.ndarray) -> np.ndarray:
    """Each class's harmonic mean of precision and recall."""
    return _ratio(2 * _hits(confusion), confusion.sum(axis=-1) + confusion.sum(axis=-2))


def accuracy(confusion: np.ndarray, classes: list[str]) -> np.ndarray:
    """The share that is right."""
    return _ratio(_hits(confusion).sum(axis=-1), confusion.sum(axis=(-2, -1)))


def balanced_accuracy(confusion: np.ndarray, classes: list[str]) -> np.ndarray:
    """The mean recall of the classes."""
    return _mean(recall(confusion))


def even_mix_accuracy(confusion: np.ndarray, classes: list[str]) -> np.ndarray:
    """Accuracy if half of the curves were normal, and half were faults of every class alike."""
    normal = _is_normal(classes)
    recalls = recall(confusion)
    return _mean(np.stack([_mean(recalls[..., normal]), _mean(recalls[..., ~normal])], axis=-1))


def macro_f1(confusion: np.ndarray, classes: list[str]) -> np.ndarray:
    """The mean F-measure of the classes that were tested. An answer outside them is a mistake, but not a class of its own."""
    return _mean(np.where(confusion.sum(axis=-1) > 0, f_measure(confusion), np.nan))


def miss_rate(confusion: np.ndarray, classes: list[str]) -> np.ndarray:
    """Faults called normal, as a share of faults; NaN where there is no normal class."""
    normal = _is_normal(classes)
    faults = confusion[..., ~normal, :]
    return _ratio(faults[..., normal].sum(axis=(-2, -1)), faults.sum(axis=(-2, -1)) * normal.any())


def false_alarm_rate(confusion: np.ndarray, classes: list[str]) -> np.ndarray:
    """Normal operations called faults, as a share of normal ones."""
    return 1 - _mean(recall(confusion)[..., _is_normal(classes)])


def mean_cost(confusion: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The cost of mistakes for each operation, given the cost of getting each class wrong."""
    return _ratio((confusion.sum(axis=-1) - _hits(confusion)) @ costs, confusion.sum(axis=(-2, -1)))


METRICS: dict[str, Metric] = {
    "accuracy": accuracy,
    "balanced accuracy": balanced_accuracy,
    "balanced error": lambda confusion, classes: 1 - balanced_accuracy(confusion, classes),
    "even-mix accuracy": even_mix_accuracy,
    "macro-F1": macro_f1,
    "miss rate": miss_rate,
    "false alarm rate": false_alarm_rate,
}
