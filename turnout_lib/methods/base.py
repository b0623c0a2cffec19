"""What every estimator shares: the accepted forms of curves and labels, and seeding."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.curves.window import window

#: Typical curves may be this much longer than a window before time is shrunk to fit them.
_WINDOW_SLACK = 1.25


def generator(random_state: Any) -> Generator:
    """A NumPy generator from scikit-learn's ``random_state``."""
    return np.random.default_rng(check_random_state(random_state).randint(2**31))


def encode_labels(estimator: Any, X: Any, y: Any) -> np.ndarray:
    """Set ``estimator.classes_`` and return each label's place in it."""
    if y is None:
        raise ValueError(f"{type(estimator).__name__} requires y to be passed, but the target y is None.")
    y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
    check_consistent_length(X, y)
    check_classification_targets(y)
    estimator.classes_, codes = np.unique(y, return_inverse=True)
    if len(estimator.classes_) < 2:
        raise ValueError(f"Training needs two classes or more; got 1 class: {estimator.classes_[0]}.")
    if "" in estimator.classes_.tolist():
        raise ValueError("Some labels are empty. Train on the labelled rows only: data[data.labels != ''].")
    return codes


def normal_class(classes: np.ndarray, codes: np.ndarray) -> int:
    """The place of the healthy class: the one called ``normal``, or else the commonest."""
    names = classes.tolist()
    return names.index(NORMAL) if NORMAL in names else int(np.bincount(codes).argmax())


def machines_of(X: Any, groups: Any) -> np.ndarray | None:
    """What must stay together in an inner split: ``groups`` if given, else the turnouts of a ``Curves``."""
    if groups is None and isinstance(X, Curves):
        groups = X.meta["turnout"]
    return None if groups is None else np.asarray(groups)


class LargestOutputMixin:
    """A classifier with an output for each class, of which the largest wins."""

    classes_: np.ndarray

    def _outputs(self, X: Any) -> np.ndarray:
        raise NotImplementedError

    def decision_function(self, X: Any) -> np.ndarray:
        """The network's outputs.

        Parameters
        ----------
        X : array-like
            In any form that ``fit`` takes.

        Returns
        -------
        ndarray of shape (rows, classes)
            With two classes, of shape (rows,): the second output less the first.
        """
        outputs = self._outputs(X)
        return outputs[:, 1] - outputs[:, 0] if outputs.shape[1] == 2 else outputs

    def predict(self, X: Any) -> np.ndarray:
        """The class with the largest output.

        Parameters
        ----------
        X : array-like
            In any form that ``fit`` takes.

        Returns
        -------
        ndarray of shape (rows,)
            One of ``classes_`` for each row.
        """
        best = self._outputs(X).argmax(axis=1)
        return self.classes_[best]


class CurveEstimator(BaseEstimator):
    """An estimator that takes a 2D array, a 3D array, a list of arrays of unequal length, or ``Curves``.

    ``Curves`` are matched to the training data by channel name and resampled to its interval.
    """

    channels_: tuple[str, ...]
    interval_s_: float

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags

    def _curves(self, X: Any, reset: bool = False) -> Curves:
        if not reset:
            check_is_fitted(self)
        elif hasattr(self, "n_features_in_"):
            del self.n_features_in_
        named = isinstance(X, Curves)
        curves = X if named else self._from_arrays(X, reset)
        if not len(curves):
            raise ValueError("There are no curves.")
        if reset:
            self.channels_ = curves.channels
            self.interval_s_ = float(np.median(curves.intervals))
            self.named_channels_ = named
        elif named and self.named_channels_:
            curves = curves.select(self.channels_)
        elif len(curves.channels) != len(self.channels_):
            raise ValueError(
                f"The model was fitted on {len(self.channels_)} channels; these have {len(curves.channels)}."
            )
        else:
            curves = replace(curves, channels=self.channels_)
        _check_finite(curves)
        if named:
            return curves.resample(self.interval_s_)
        return replace(curves, meta=curves.meta.assign(interval_s=self.interval_s_))

    def _from_arrays(self, X: Any, reset: bool) -> Curves:
        holds_objects = isinstance(X, pd.Series | np.ndarray) and X.ndim == 1 and X.dtype == object
        items = X.tolist() if holds_objects else X
        if _is_list_of_arrays(items) or _ragged(items):
            values = [np.atleast_2d(np.asarray(item, dtype=float)) for item in items]
        elif getattr(X, "ndim", None) == 3:
            values = list(check_array(X, allow_nd=True, dtype=float))
        else:
            values = list(validate_data(self, X, reset=reset, dtype=float)[:, None, :])
        if any(curve.ndim != 2 or not curve.size or len(curve) != len(values[0]) for curve in values):
            raise ValueError("Each curve must be a non-empty (channels, samples) array, all with the same channels.")
        return Curves(values, tuple(str(i) for i in range(len(values[0]))))

    def _window(self, X: Any, length: int | None, reset: bool = False, pad: bool = False) -> np.ndarray:
        """``X`` as (curves, channels, samples), in a window of ``length`` samples, or of the longest training curve.

        Unless ``pad`` is set, the window is never longer than the longest training curve.
        """
        curves = self._curves(X, reset)
        if reset:
            lengths = curves.lengths
            longest = int(lengths.max())
            self.window_ = length if pad and length else min(length or longest, longest)
            typical = float(np.median(lengths)) / self.window_
            self.shrink_ = typical if typical > _WINDOW_SLACK else 1.0
        return window(curves.values, self.window_, self.shrink_)

    def _table(self, X: Any, length: int | None = None, reset: bool = False) -> np.ndarray:
        """``_window`` with the channels side by side: one row for each curve."""
        array = self._window(X, length, reset)
        return array.reshape(len(array), -1)


def _check_finite(curves: Curves) -> None:
    samples, _ = curves.flat()
    if not np.isfinite(samples).all():
        at = next(i for i, curve in enumerate(curves) if not np.isfinite(curve).all())
        raise ValueError(f"Curve {at} has NaN or inf: a gap or a missing channel. Keep curves[curves.complete.all(1)].")


def _is_list_of_arrays(items: Any) -> bool:
    return isinstance(items, list | tuple) and len(items) > 0 and all(isinstance(item, np.ndarray) for item in items)


def _ragged(items: Any) -> bool:
    """Whether ``items`` are nested lists that don't form a table."""
    if not isinstance(items, list | tuple) or not all(isinstance(item, list | tuple) and item for item in items):
        return False
    return len({len(item) for item in items}) > 1 or any(np.ndim(item[0]) for item in items)
