"""Diagnosis in two levels, where the first level's answer becomes a feature of the second."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from turnout_lib.methods.base import generator
from turnout_lib.methods.lda.labeled_lda import LabeledLDA
from turnout_lib.methods.partition import folds
from turnout_lib.methods.pso_svc import PSOSVC

#: The folds that give the first level's answers for the second to train on.
CODE_FOLDS = 5


def binary_code(numbers: np.ndarray, classes: int) -> np.ndarray:
    """Classes counted from 1, in binary: the seventh of seven is [1, 1, 1]."""
    return ((numbers[:, None] + 1) >> np.arange(classes.bit_length())[::-1]) & 1


def fit_grouped(model: Any, X: Any, y: Any, groups: Any) -> Any:
    """Fit a copy of ``model``, telling it the groups if it tunes itself."""
    return clone(model).fit(X, y, **({"groups": groups} if has_fit_parameter(model, "groups") else {}))


class TwoLevelClassifier(ClassifierMixin, BaseEstimator):
    """The paper's FLLDA: the first-level class, as a binary code, is appended to the second level's features.

    Parameters
    ----------
    features : transformer, optional
        Copied for each level. By default ``LabeledLDA``.
    classifier : classifier, optional
        Copied for each level. By default ``PSOSVC``.
    out_of_fold : bool, default=True
        Train the second level on first-level answers for logs that the first level's classifier has not seen. If False,
        on its answers for its own training logs, as the paper does. Those are better than they will be in use.
    random_state : int, RandomState or None, default=None
        Seeds the folds, and the default ``features`` and ``classifier``.
    """

    def __init__(
        self, features: Any = None, classifier: Any = None, out_of_fold: bool = True, random_state: Any = None
    ) -> None:
        self.features = features
        self.classifier = classifier
        self.out_of_fold = out_of_fold
        self.random_state = random_state

    def fit(self, X: Any, y: Any, coarse: Any = None, groups: Any = None) -> Self:
        """Fit on second-level classes ``y`` and first-level classes ``coarse`` (by default, the same)."""
        features = LabeledLDA(random_state=self.random_state) if self.features is None else self.features
        classifier = PSOSVC(random_state=self.random_state) if self.classifier is None else self.classifier
        self.fine_features_ = clone(features)
        fine_table = self.fine_features_.fit_transform(X, y)
        y = np.asarray(y).ravel()
        self.coarse_classes_, codes = np.unique(y if coarse is None else coarse, return_inverse=True)
        self.coarse_features_ = clone(features)
        coarse_table = self.coarse_features_.fit_transform(X, codes)
        self.coarse_ = fit_grouped(classifier, coarse_table, codes, groups)
        answers = self.coarse_.predict(coarse_table)
        if self.out_of_fold:
            tuned = getattr(self.coarse_, "svc_", self.coarse_)  # a swarm need not search again in each fold
            for train, test in folds(codes, groups, CODE_FOLDS, generator(self.random_state)):
                answers[test] = clone(tuned).fit(coarse_table[train], codes[train]).predict(coarse_table[test])
        self.fine_ = fit_grouped(classifier, self._fuse(fine_table, answers), y, groups)
        self.classes_ = self.fine_.classes_
        return self

    @property
    def n_features_in_(self) -> int:
        """The number of terms, where the model was fitted on a matrix of counts."""
        return self.fine_features_.n_features_in_

    def predict_levels(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """The first-level and the second-level class of each document."""
        check_is_fitted(self)
        codes = self.coarse_.predict(self.coarse_features_.transform(X))
        return self.coarse_classes_[codes], self.fine_.predict(self._fuse(self.fine_features_.transform(X), codes))

    def predict(self, X: Any) -> np.ndarray:
        """The second-level class."""
        return self.predict_levels(X)[1]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = LabeledLDA().__sklearn_tags__().input_tags
        tags.classifier_tags.poor_score = True
        return tags

    def _fuse(self, table: np.ndarray, codes: np.ndarray) -> np.ndarray:
        return np.hstack([table, binary_code(codes, len(self.coarse_classes_))])
