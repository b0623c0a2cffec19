"""The strongest simple rival of ``TextClassifier``, which can be given whatever that is given."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

from turnout_lib.methods.text_classifier.encoder import embed


class TextSVM(ClassifierMixin, BaseEstimator):
    """TF-IDF of runs of three to five characters within words, and a class-balanced linear SVM.

    The SVM keeps scikit-learn's C of 1: on validation years of the accident reports, 0.3 and 3 were no better.

    Parameters
    ----------
    descriptions : mapping, optional
        Sentences on each class, which become training documents.
    encoder : str, optional
        A sentence-transformers model, whose vectors the SVM then reads.
    keep_tfidf : bool, default=True
        Whether TF-IDF stays beside an encoder's vectors.
    random_state : int, RandomState or None
    """

    def __init__(
        self,
        descriptions: Mapping[Any, str | Sequence[str]] | None = None,
        encoder: str | None = None,
        keep_tfidf: bool = True,
        random_state: Any = None,
    ) -> None:
        self.descriptions = descriptions
        self.encoder = encoder
        self.keep_tfidf = keep_tfidf
        self.random_state = random_state

    def fit(self, X: Sequence[str], y: Any) -> Self:
        """Learn from documents ``X`` of classes ``y``, and from the descriptions of those classes."""
        texts = list(X)
        labels = list(y)
        self.classes_ = np.unique(labels)
        for name in self.classes_:
            sentences = np.atleast_1d((self.descriptions or {}).get(name, [])).tolist()
            texts += sentences
            labels += [name] * len(sentences)
        features = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
        if self.encoder:
            vectors = FunctionTransformer(partial(embed, self.encoder))
            features = make_union(features, vectors) if self.keep_tfidf else vectors
        svm = LinearSVC(class_weight="balanced", random_state=self.random_state)
        self.pipeline_ = make_pipeline(features, svm).fit(texts, labels)
        return self

    def predict(self, X: Sequence[str]) -> np.ndarray:
        """The class of each document."""
        return self.pipeline_.predict(list(X))
