"""The extreme learning machine."""

from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from turnout_lib.methods.base import LargestOutputMixin, encode_labels, generator
from turnout_lib.methods.storing import storable


@storable("extreme learning machine", "hidden_", "output_")
class ELMClassifier(LargestOutputMixin, ClassifierMixin, BaseEstimator):
    """One layer of ``units`` random sigmoid units, with output weights by least squares.

    Parameters
    ----------
    units : int, default=13
        Hidden units.
    random_state : int, RandomState or None, default=None
        Seeds the hidden layer.
    """

    def __init__(self, units: int = 13, random_state: Any = None) -> None:
        self.units = units
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Draw the hidden layer, and solve for the output layer."""
        X = validate_data(self, X, dtype=float)
        codes = encode_labels(self, X, y)
        self.hidden_ = generator(self.random_state).uniform(-1, 1, (self.units, X.shape[1] + 1)).T
        self.output_ = np.linalg.lstsq(self._activate(X), np.eye(len(self.classes_))[codes])[0]
        return self

    def _outputs(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self._activate(validate_data(self, X, reset=False)) @ self.output_

    def _activate(self, X: np.ndarray) -> np.ndarray:
        return expit(X @ self.hidden_[1:] + self.hidden_[0])
