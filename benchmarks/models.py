"""Our own models beside the peers, on the same splits."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import balanced_accuracy_score, f1_score

from benchmarks.race import SEED, Row, fleet, timed
from turnout_lib.datasets.actuator import load_actuator, split_by_run
from turnout_lib.datasets.fra import load_fra, split_by_year
from turnout_lib.methods.curve_classifier.classifier import CurveClassifier
from turnout_lib.methods.curve_classifier.features import ScaledWindow
from turnout_lib.methods.curve_classifier.forest import MOST_CANDIDATES, Forest
from turnout_lib.methods.curve_classifier.general_expert import FEATURE_SHARE, TREES
from turnout_lib.methods.curve_classifier.quantiles import interval_quantiles
from turnout_lib.methods.peers import AEON, AeonClassifier, TomotopyLLDA
from turnout_lib.methods.text_classifier.classifier import TextClassifier
from turnout_lib.methods.text_rivals import TextSVM
from turnout_lib.methods.tokens import terms


def curve_classifier() -> Iterator[Row]:
    """Beside the most accurate of aeon's three, and the fastest. Each is run once first, so that none waits to compile."""
    sets = {
        "real actuator": split_by_run(load_actuator()),
        "simulated ZYJ7": (fleet("ZYJ7", 100), fleet("ZYJ7", 300, SEED + 1)),
    }
    models = {"ours": CurveClassifier(random_state=0)} | {name: AeonClassifier(name, random_state=0) for name in AEON}
    for data, (train, test) in sets.items():
        fit, predict, error = {}, {}, {}
        for name, model in models.items():
            clone(model).fit(train[::5], train.labels[::5]).predict(test[:5])
            fit[name] = timed(partial(model.fit, train, train.labels))[0]
            predict[name], said = timed(partial(model.predict, test))
            error[name] = 1 - balanced_accuracy_score(test.labels, said)
        best, fastest = (min(AEON, key=measure.__getitem__) for measure in (error, predict))
        remark, rival = f"balanced error {error['ours']:.1%} and {error[best]:.1%}", f"{best}, the most accurate"
        fitted_on, size = (f"{data}, {len(part)} curves" for part in (train, test))
        yield Row("CurveClassifier, fit", fitted_on, fit["ours"], rival, fit[best], remark)
        yield Row("CurveClassifier, predict", size, predict["ours"], rival, predict[best])
        yield Row("CurveClassifier, predict", size, predict["ours"], f"{fastest}, the fastest", predict[fastest])


def forest() -> Iterator[Row]:
    """The curve classifier's forest beside scikit-learn's, with the same settings, on the quantiles that it reads."""
    parts = (fleet("ZYJ7", 100), fleet("ZYJ7", 300, SEED + 1))
    window = ScaledWindow.learn(parts[0])
    train, test = (interval_quantiles(window(part)) for part in parts)
    codes, truth = (np.unique(part.labels, return_inverse=True)[1] for part in parts)
    peer = ExtraTreesClassifier(TREES, max_features=MOST_CANDIDATES, class_weight="balanced", random_state=0)
    ours, voted = timed(
        lambda: Forest.learn(train, codes, TREES, FEATURE_SHARE, np.random.default_rng(0)).predict_proba(test)
    )
    theirs, peer_voted = timed(lambda: peer.fit(train, codes).predict_proba(test))
    errors = (f"{1 - balanced_accuracy_score(truth, votes.argmax(axis=1)):.1%}" for votes in (voted, peer_voted))
    remark = f"balanced error {' and '.join(errors)}"
    yield Row(
        "Forest, fit and predict",
        "simulated ZYJ7, 100 curves",
        ours,
        "scikit-learn's extra trees",
        theirs,
        remark=remark,
    )


def text_classifier() -> Iterator[Row]:
    """Fit, and predict the later years, from raw text."""
    reports, later = split_by_year(load_fra())
    peers = {
        "character TF-IDF + linear SVM": TextSVM(random_state=0),
        "tomotopy": TomotopyLLDA(),
    }

    def run(model: Any, train: Any) -> float:
        terms.cache_clear()
        said = model.fit(train.texts, train.meta["label2"]).predict(later.texts)
        return f1_score(later.meta["label2"], said, average="macro")

    for train in (reports[:: len(reports) // 386][:386], reports):
        ours, score = timed(partial(run, TextClassifier(random_state=0), train))
        for name, peer in peers.items():
            other, theirs = timed(partial(run, peer, train))
            remark = f"macro-F1 {score:.2f} and {theirs:.2f}"
            yield Row("TextClassifier, fit and predict", f"{len(train):,} real reports", ours, name, other, remark)
