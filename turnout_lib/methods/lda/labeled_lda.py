"""Labeled-LDA with a fault lexicon and chi-square weights."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.preprocessing import normalize

from turnout_lib.methods.base import generator
from turnout_lib.methods.lda import gibbs
from turnout_lib.methods.lda.counts import VOCABULARY, Lexicon, TermEstimator, chi_square
from turnout_lib.methods.storing import storable

#: Added to every chi-square before normalising, so that no topic is ruled out for any term.
CHI_SQUARE_FLOOR = 0.1


@storable("Labeled-LDA", "kept_", "terms_", "weights_", "components_", "topic_terms_", "seed_", dictionary_=VOCABULARY)
class LabeledLDA(ClassifierMixin, TermEstimator):
    """A topic model with a topic for each class, whose training documents may use only their own class's topic.

    As a transformer it gives features for another classifier; as a classifier it names the largest topic. The lexicon
    and the chi-square weights are the additions of Shangguan, Yuan, Wang and Hu.

    Parameters
    ----------
    alpha : float, default=0.5
        The Dirichlet prior on a document's topics.
    beta : float, default=0.01
        The Dirichlet prior on a topic's terms.
    sweeps : int, default=200
        Gibbs sweeps in training. The second half is averaged.
    inference_sweeps : int, default=50
        Gibbs sweeps for each new document.
    lexicon : "auto", list of str or None, default="auto"
        The terms to keep: those that some class uses more than the others do, the words of a list, or all.
    chi_square : bool, default=True
        Weight the sampler by each term's chi-square with each class, normalised over classes.
    features : {"topics", "terms", "both"}, default="topics"
        What ``transform`` gives: topic shares, or the 0/1 presence of each topic's ``top_terms``, both of which the
        paper describes; or the presence, scaled to unit length, followed by the shares.
    top_terms : int, default=10
        How many of its heaviest terms stand for a topic.
    labelled_features : bool, default=False
        Make ``fit_transform`` return the topic shares that were sampled with each document's label known. They give
        the label away, so use this only to study that leak.
    random_state : int, RandomState or None, default=None
        Seeds the sampler.
    background : bool, default=True
        Add a topic that every document may use, for routine words. The paper has none. Without it, every word of a
        training document belongs to its class, and training is counting.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        The labels, in order.
    terms_ : ndarray of shape (terms,)
        The terms that the lexicon kept.
    components_ : ndarray of shape (topics, terms)
        Each topic's distribution over terms. The background, if any, follows the classes.
    topic_terms_ : ndarray of shape (classes, top_terms)
        Each class's heaviest terms.

    Examples
    --------
    >>> from turnout_lib import LabeledLDA
    >>> logs = ["radio connection lost", "radio timeout", "relay feedback wrong", "relay stuck"]
    >>> model = LabeledLDA(lexicon=None, random_state=0).fit(logs, ["radio", "radio", "relay", "relay"])
    >>> model.predict(["no feedback from the relay"]).tolist()
    ['relay']
    """

    def __init__(
        self,
        alpha: float = 0.5,
        beta: float = 0.01,
        sweeps: int = 200,
        inference_sweeps: int = 50,
        lexicon: Lexicon = "auto",
        chi_square: bool = True,
        features: str = "topics",
        top_terms: int = 10,
        labelled_features: bool = False,
        random_state: Any = None,
        background: bool = True,
    ) -> None:
        self.alpha = alpha
        self.beta = beta
        self.sweeps = sweeps
        self.inference_sweeps = inference_sweeps
        self.lexicon = lexicon
        self.chi_square = chi_square
        self.features = features
        self.top_terms = top_terms
        self.labelled_features = labelled_features
        self.random_state = random_state
        self.background = background

    def fit(self, X: Any, y: Any) -> Self:
        """Sample the topics, with each document limited to its own class and the background.

        Parameters
        ----------
        X : list of str, or matrix of shape (documents, terms)
            Documents, or their term counts.
        y : array-like of shape (documents,)
            Their classes.

        Returns
        -------
        self
            The fitted model.
        """
        self._sample(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None, **_: Any) -> np.ndarray:
        """Fit, then give the training documents' features, inferred without their labels unless ``labelled_features``.

        Parameters
        ----------
        X : list of str, or matrix of shape (documents, terms)
            Documents, or their term counts.
        y : array-like of shape (documents,)
            Their classes.
        **_
            Ignored.

        Returns
        -------
        ndarray of shape (documents, features)
            As from ``transform``.
        """
        labelled_shares = self._sample(X, y)
        return labelled_shares if self.labelled_features and self.features == "topics" else self.transform(X)

    def transform(self, X: Any) -> np.ndarray:
        """Turn documents into the chosen ``features``.

        Parameters
        ----------
        X : list of str, or matrix of shape (documents, terms)
            Documents, or their term counts.

        Returns
        -------
        ndarray of shape (documents, features)
            A column for each topic, for each of the topics' heaviest terms, or for both.
        """
        counts = self._counts(X)
        if self.features == "topics":
            return self._shares(counts)
        presence = (counts[:, np.isin(self.terms_, self.topic_terms_)] > 0).toarray().astype(float)
        return presence if self.features == "terms" else np.hstack([normalize(presence), self._shares(counts)])

    def predict_proba(self, X: Any) -> np.ndarray:
        """Give each class's topic share, leaving out the background.

        Parameters
        ----------
        X : list of str, or matrix of shape (documents, terms)
            Documents, or their term counts.

        Returns
        -------
        ndarray of shape (documents, classes)
            Rows that sum to 1. They rank the classes, but are not calibrated.
        """
        shares = self._shares(self._counts(X))
        return _to_shares(shares[:, : len(self.classes_)])

    def predict(self, X: Any) -> np.ndarray:
        """Name the class of the largest topic.

        Parameters
        ----------
        X : list of str, or matrix of shape (documents, terms)
            Documents, or their term counts.

        Returns
        -------
        ndarray of shape (documents,)
            Each document's class.
        """
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # Like multinomial naive Bayes, it scores poorly on the checks' data, which are not counts.
        tags.classifier_tags.poor_score = True
        return tags

    def _sample(self, X: Any, y: Any) -> np.ndarray:
        """Fit, and return the topic shares of the training documents as the sampler left them."""
        if self.features not in ("topics", "terms", "both") or min(self.sweeps, self.inference_sweeps) < 1:
            raise ValueError("features must be 'topics', 'terms' or 'both', and sweeps at least 1.")
        counts, codes = self._learn_terms(X, y)
        rng = generator(self.random_state)
        n_classes = len(self.classes_)
        membership = np.eye(n_classes)[codes]
        lengths = counts.sum(axis=1)
        self.weights_ = np.full((len(self.terms_), n_classes + bool(self.background)), 1 / n_classes)
        if self.chi_square:
            self.weights_[:, :n_classes] = _to_shares(chi_square(counts, codes).T + CHI_SQUARE_FLOOR)
        if self.background:
            term_topics, in_class = gibbs.train(
                *_tokens(counts), codes, self.weights_, float(self.alpha), float(self.beta), self.sweeps, rng
            )
            document_topics = np.column_stack([membership * in_class[:, None], lengths - in_class])
            allowed = np.column_stack([membership, np.ones(len(codes))])
        else:
            term_topics = counts.T @ membership
            document_topics = membership * lengths[:, None]
            allowed = membership
        self.components_ = _to_shares(term_topics.T + self.beta)
        heaviest = np.argsort(-(self.components_ * self.weights_.T)[:n_classes], axis=1, kind="stable")
        self.topic_terms_ = self.terms_[heaviest[:, : self.top_terms]]
        self.seed_ = int(rng.integers(2**31))
        return _to_shares(document_topics + self.alpha * allowed)

    def _shares(self, counts: sparse.csr_array) -> np.ndarray:
        """Each document's topic shares, with every topic allowed."""
        phi = np.ascontiguousarray(self.components_.T * self.weights_)
        topics = gibbs.infer(
            *_tokens(counts), phi, float(self.alpha), self.inference_sweeps, gibbs.uniform_pool(self.seed_)
        )
        return _to_shares(topics + self.alpha)


def _to_shares(rows: np.ndarray) -> np.ndarray:
    return rows / rows.sum(axis=1, keepdims=True)


def _tokens(counts: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """All documents' term numbers end to end, sorted within each, and the offset at which each document begins."""
    counts = counts.sorted_indices()
    repeats = counts.data.astype(np.int64)
    return counts.indices.astype(np.int64).repeat(repeats), np.append(0, np.cumsum(repeats))[counts.indptr]
