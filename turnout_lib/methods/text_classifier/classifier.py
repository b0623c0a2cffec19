"""The text classifier that this project recommends."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import softmax

from turnout_lib.methods.base import encode_labels, generator
from turnout_lib.methods.conformal import Calibration
from turnout_lib.methods.partition import folds
from turnout_lib.methods.storing import storable
from turnout_lib.methods.text_classifier.base import BaseTextClassifier, documents
from turnout_lib.methods.text_classifier.decision import choose_exponent, choose_sharpness, class_boosts
from turnout_lib.methods.text_classifier.encoder import embed
from turnout_lib.methods.text_classifier.scorer import Scorer
from turnout_lib.methods.text_classifier.vocabulary import CUES, Counts, Tokens, Vocabulary
from turnout_lib.methods.tokens import words

FOLDS = 5
#: Cross-validation stops once it has scored this many documents, which is plenty for choosing two numbers.
ENOUGH_HELD_OUT = 1000
#: From more documents than this, pairs that occur only once are dropped: most of the model's size, and no accuracy.
MANY_DOCUMENTS = 2000
#: Of the unlabelled documents that are put in each class, the surest share is trained on.
SELF_LABELLED_SHARE = 0.4
#: Rare classes are favoured in that labelling, or the large ones would only grow.
SELF_LABELLING_EXPONENT = 0.3


@dataclass
class _Examples:
    """Training documents and descriptions, with their classes as places in ``classes_``."""

    counts: Counts
    codes: np.ndarray
    is_description: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "_Examples":
        return _Examples(self.counts[rows], self.codes[rows], self.is_description[rows])

    def with_self_labelled(self, unlabelled: Counts, scorer: Scorer) -> "_Examples":
        """These, and the ``unlabelled`` documents that ``scorer`` is surest of, with the rare classes favoured."""
        sizes = np.bincount(self.codes[~self.is_description], minlength=len(scorer.intercepts))
        scores = scorer.scores(unlabelled) * class_boosts(sizes, SELF_LABELLING_EXPONENT)
        guesses = scores.argmax(axis=1)
        runner_up, best = np.sort(scores)[:, -2:].T
        rank_in_class = pd.Series(best - runner_up).groupby(guesses).rank(pct=True).to_numpy()
        sure = np.flatnonzero(rank_in_class > 1 - SELF_LABELLED_SHARE)
        return _Examples(
            self.counts.followed_by(unlabelled[sure]),
            np.append(self.codes, guesses[sure]),
            np.append(self.is_description, np.zeros(len(sure), bool)),
        )


@storable(
    "text classifier 2", "parents_", "vocabulary_", "scorer_", "exponent_", "boosts_", "sharpness_", "calibration_"
)
class TextClassifier(BaseTextClassifier):
    """Fault diagnosis from logs or reports in English, Chinese or both, with nothing to tune.

    Ridge regression reads a document's runs of letters and its pairs of nearby words. Each is weighted by how unevenly
    the classes use it, and counts twice where a cause is likely to be stated: after words such as "due" or "由于", and
    at the end of a log. Rare classes are then favoured, as far as cross-validation shows that accuracy allows.

    Parameters
    ----------
    hierarchy : mapping, optional
        Each class's first-level class, which ``predict_levels`` and ``diagnose`` then give too.
    descriptions : mapping, optional
        For any class, a sentence or a list of sentences on what it means. They help most where a class has few
        documents. A class's own name always counts as a description.
    encoder : str, optional
        A sentence-transformers model or folder, whose vectors join the features. On real reports it gave no clear
        gain, even from a few hundred documents with ``descriptions``. It needs the extra ``encoder``. Take
        ``"sentence-transformers/all-MiniLM-L6-v2"`` for English, and
        ``"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"`` for Chinese.
    random_state : int, RandomState or None, default=None
        Seeds the folds of the cross-validation.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    parents_ : ndarray of shape (n_classes,)
        Each class's first-level class.
    exponent_ : float
        How much rare classes are favoured, from -1 to 0.5. At zero, all classes are treated alike.
    boosts_ : ndarray of shape (n_classes,)
        What each class's score is multiplied by, as follows from ``exponent_``.
    sharpness_ : float
        The inverse temperature that turns scores into calibrated probabilities.

    Examples
    --------
    >>> from turnout_lib import TextClassifier
    >>> notes = ["Doppler signal lost", "Doppler speed jumps", "RBC session dropped", "与 RBC 的通信中断"]
    >>> model = TextClassifier(random_state=0).fit(notes, ["radar", "radar", "radio", "radio"])
    >>> model.predict(["no Doppler signal", "通信中断"]).tolist()
    ['radar', 'radio']
    >>> model.explain("The session ended early")[0][0]
    'session'
    """

    _not_evidence = CUES

    def fit(self, X: Any, y: Any, unlabelled: Sequence[str] = ()) -> Self:
        """Learn the classes of some documents.

        Parameters
        ----------
        X : list of str or Logs
            The documents.
        y : array-like of shape (n_documents,)
            Their classes, at the finest level.
        unlabelled : list of str, optional
            More documents. The model labels them itself, and learns from those that it is surest of.

        Returns
        -------
        self : TextClassifier
            The fitted model.
        """
        texts = documents(X)
        codes = encode_labels(self, texts, y)
        if not any(map(words, texts)):
            raise ValueError("The training documents hold no words.")
        self.parents_ = self._parents()
        descriptions, described = self._descriptions()
        everything = [*texts, *descriptions, *unlabelled]
        tokens = Tokens.of(everything)
        self.vocabulary_ = Vocabulary.learn(tokens, least=2 if len(everything) > MANY_DOCUMENTS else 1)
        counts = self._count(everything, tokens)

        labelled = np.arange(len(texts) + len(descriptions))
        examples = _Examples(counts[labelled], np.append(codes, described), labelled >= len(texts))
        spare = counts[np.arange(len(labelled), len(everything))]
        self._calibrate(examples, spare)
        self.scorer_ = self._learn(examples, spare)
        return self

    def _scores(self, texts: list[str]) -> np.ndarray:
        return self.scorer_.scores(self._count(texts, Tokens.of(texts))) * self.boosts_

    def _has_familiar_word(self, texts: list[str]) -> np.ndarray:
        return self.vocabulary_.count(Tokens.of(texts)).stems.getnnz(axis=1) > 0

    def _parents(self) -> np.ndarray:
        if self.hierarchy is None:
            return self.classes_
        names = self.classes_.tolist()
        if orphans := [name for name in names if name not in self.hierarchy]:
            raise ValueError(f"hierarchy has no first-level class for {orphans[0]!r}.")
        return np.array([self.hierarchy[name] for name in names])

    def _descriptions(self) -> tuple[list[str], np.ndarray]:
        """Every description that holds a word, the classes' own names included, and the class of each."""
        sentences: list[str] = []
        codes: list[int] = []
        for code, name in enumerate(self.classes_.tolist()):
            given = np.atleast_1d((self.descriptions or {}).get(name, [])).tolist()
            own = [sentence for sentence in map(str, [name, *given]) if words(sentence)]
            sentences += own
            codes += [code] * len(own)
        return sentences, np.array(codes, int)

    def _count(self, texts: list[str], tokens: Tokens) -> Counts:
        counts = self.vocabulary_.count(tokens)
        return replace(counts, vectors=embed(self.encoder, texts)) if self.encoder else counts

    def _learn(self, examples: _Examples, unlabelled: Counts) -> Scorer:
        def fitted_on(chosen: _Examples) -> Scorer:
            return Scorer.learn(
                self.vocabulary_, chosen.counts, chosen.codes, chosen.is_description, len(self.classes_)
            )

        scorer = fitted_on(examples)
        return fitted_on(examples.with_self_labelled(unlabelled, scorer)) if len(unlabelled) else scorer

    def _calibrate(self, examples: _Examples, unlabelled: Counts) -> None:
        """Choose the boosts, the sharpness and the sets' thresholds by cross-validation. Descriptions are never held out."""
        codes = examples.codes[~examples.is_description]
        scores = np.empty((0, len(self.classes_)))
        truth = np.empty(0, int)
        every_row = np.arange(len(examples.codes))
        for _, held in folds(codes, None, FOLDS, generator(self.random_state)):
            scorer = self._learn(examples[np.delete(every_row, held)], unlabelled)
            scores = np.vstack([scores, scorer.scores(examples.counts[held])])
            truth = np.append(truth, codes[held])
            if len(truth) >= ENOUGH_HELD_OUT:
                break
        sizes = np.bincount(codes)
        self.exponent_ = choose_exponent(scores, truth, sizes)
        self.boosts_ = class_boosts(sizes, self.exponent_)
        self.sharpness_ = choose_sharpness(scores * self.boosts_, truth)
        held_probabilities = softmax(self.sharpness_ * scores * self.boosts_, axis=1)
        self.calibration_ = Calibration.learn(held_probabilities, truth)
