"""Min-max scaled data for the two papers that choose their model on a validation set."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from sklearn.base import ClassifierMixin
from sklearn.preprocessing import MinMaxScaler

from turnout_lib.methods.base import CurveEstimator, encode_labels, machines_of
from turnout_lib.methods.partition import hold_out

#: The share of the training machines that candidates are judged on, where no validation set is given.
VALIDATION_SHARE = 0.25


@dataclass
class Rows:
    """Scaled rows and the places of their classes."""

    X: np.ndarray
    codes: np.ndarray


class ValidatedClassifier(ClassifierMixin, CurveEstimator):
    """A classifier on min-max scaled samples whose search needs data to judge candidates on."""

    length: int | None
    classes_: np.ndarray

    def _prepare(self, X: Any, y: Any, groups: Any, validation: Any, rng: Generator) -> tuple[Rows, Rows, Rows]:
        """All training rows, the rows that candidates are fitted on, and the rows that they are judged on.

        Without ``validation``, a quarter of the machines is held out. With it, scaling sees that data too, as it does
        in the papers.
        """
        table = self._table(X, self.length, reset=True)
        codes = encode_labels(self, table, y)
        if validation is None:
            self.scaler_ = self._fit_scaler(table)
            whole = Rows(self.scaler_.transform(table), codes)
            fitting, judging = hold_out(codes, machines_of(X, groups), VALIDATION_SHARE, rng)
            return whole, Rows(whole.X[fitting], codes[fitting]), Rows(whole.X[judging], codes[judging])
        validation_curves, validation_labels = validation
        known = np.isin(validation_labels, self.classes_)
        validation_table = self._table(validation_curves)[known]
        validation_codes = np.searchsorted(self.classes_, np.asarray(validation_labels)[known])
        self.scaler_ = self._fit_scaler(np.vstack([table, validation_table]))
        whole = Rows(self.scaler_.transform(table), codes)
        return whole, whole, Rows(self.scaler_.transform(validation_table), validation_codes)

    def _fit_scaler(self, table: np.ndarray) -> MinMaxScaler:
        return MinMaxScaler(clip=True).fit(table)

    def _scaled(self, X: Any) -> np.ndarray:
        table = self._table(X)
        return self.scaler_.transform(table)
