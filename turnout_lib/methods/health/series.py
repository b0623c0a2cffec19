"""Forecasting a series from its own past, and the baselines that any forecaster must beat."""

from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data


def lagged(series: Any, window: int) -> tuple[np.ndarray, np.ndarray]:
    """Every run of ``window`` values, oldest first, and the value that follows it."""
    series = np.asarray(series, dtype=float)
    if len(series) <= window:
        raise ValueError(f"A window of {window} needs at least {window + 1} values; got {len(series)}.")
    return sliding_window_view(series[:-1], window), series[window:]


class Forecaster(RegressorMixin, BaseEstimator):
    """Predicts the next value from the last ``window``. Fit it on a series, or on a table of runs and what followed."""

    window: int

    def _learn(self, X: np.ndarray, y: np.ndarray) -> None:
        raise NotImplementedError

    def _next(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn to predict the next value.

        Parameters
        ----------
        X : array-like of shape (values,) or (runs, past values)
            One series in order of time, or a table of runs, each with its oldest value first.
        y : array-like of shape (runs,), optional
            The value that followed each run. Leave it out for a series.

        Returns
        -------
        self
            The fitted model.
        """
        if y is None and np.ndim(X) == 1:
            X, y = lagged(X, self.window)
        X, y = validate_data(self, X, y, dtype=float, y_numeric=True)
        self._learn(X[:, -self.window :], y.astype(float))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Predict one step ahead.

        Parameters
        ----------
        X : array-like of shape (runs, past values)
            Runs as long as those of ``fit``: ``window`` values, if it was given a series.

        Returns
        -------
        ndarray of shape (runs,)
            The value after each run.
        """
        check_is_fitted(self)
        return self._next(validate_data(self, X, reset=False, dtype=float)[:, -self.window :])

    def forecast(self, past: Any, steps: int) -> np.ndarray:
        """Predict several steps ahead, feeding each prediction back to make the next.

        Parameters
        ----------
        past : array-like of shape (values,) or (runs, past values)
            One series, or a table of runs, with at least ``window`` values each.
        steps : int
            How many values to predict.

        Returns
        -------
        ndarray of shape (steps,) or (runs, steps)
            The values that follow.
        """
        check_is_fitted(self)
        runs = np.atleast_2d(np.asarray(past, dtype=float))[:, -self.n_features_in_ :]
        for _ in range(steps):
            runs = np.column_stack([runs, self.predict(runs[:, -self.n_features_in_ :])])
        return runs[0, -steps:] if np.ndim(past) == 1 else runs[:, -steps:]


class MovingAverageForecaster(Forecaster):
    """The mean of the last ``window`` values, however far ahead. With a window of 1, the last value."""

    def __init__(self, window: int = 10) -> None:
        self.window = window

    def forecast(self, past: Any, steps: int) -> np.ndarray:
        """The same mean for every step."""
        return super().forecast(past, 1).repeat(steps, axis=-1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # it learns nothing
        return tags

    def _learn(self, X: np.ndarray, y: np.ndarray) -> None:
        pass

    def _next(self, X: np.ndarray) -> np.ndarray:
        return X.mean(axis=1)
