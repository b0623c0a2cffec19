"""The papers' methods beside a peer, or beside our own plain version, at the paper's size and at a larger one."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.base import clone
from sklearn.preprocessing import minmax_scale

from benchmarks import plain
from benchmarks.race import PLAIN, SEED, Row, fleet, timed
from turnout_lib.curves.statistics import stage_statistics
from turnout_lib.methods.autoencoder.classifier import MaskedAutoencoderClassifier
from turnout_lib.methods.dbn.classifier import DBNELMClassifier
from turnout_lib.methods.features import StageFeatures
from turnout_lib.methods.lda.labeled_lda import LabeledLDA
from turnout_lib.methods.peers import TomotopyLLDA
from turnout_lib.methods.pso_svc import PSOSVC
from turnout_lib.methods.rbf.genetic import CostSensitiveRBFClassifier
from turnout_lib.methods.swarm import particle_swarm
from turnout_lib.methods.tokens import terms
from turnout_lib.simulate.logs import simulate_logs


def _accuracies(truth: np.ndarray, ours: np.ndarray, other: np.ndarray) -> str:
    return f"accuracy {np.mean(ours == truth):.1%} and {np.mean(other == truth):.1%}"


def labeled_lda() -> Iterator[Row]:
    """With every term and no chi-square weights, so that both sample the same model. Neither pays for finding the words."""
    for size in (386, 2000):
        train = simulate_logs(size, seed=SEED)
        test = simulate_logs(size, seed=SEED + 1)
        for text in (*train.texts, *test.texts):
            terms(text)
        model = LabeledLDA(lexicon=None, chi_square=False, random_state=0)
        peer = TomotopyLLDA()
        our_fit, _ = timed(partial(model.fit, train.texts, train.meta["label2"]))
        ours, our_classes = timed(partial(model.predict, test.texts))
        peer_fit, _ = timed(partial(peer.fit, train.texts, train.meta["label2"]))
        other, peer_classes = timed(partial(peer.predict, test.texts))
        remark = _accuracies(test.meta["label2"].to_numpy(dtype=str), our_classes, peer_classes)
        yield Row("Labeled-LDA, fit", f"{size:,} logs", our_fit, "tomotopy", peer_fit)
        yield Row("Labeled-LDA, infer", f"{size:,} logs", ours, "tomotopy", other, remark)


def pso_svm() -> Iterator[Row]:
    """On stage statistics, as in the DBN paper."""
    for size in (200, 1000):
        curves = fleet("S700K", 2 * size)
        X = minmax_scale(StageFeatures(stages=4, statistics=10).fit_transform(curves))
        y = curves.labels
        model = PSOSVC(random_state=0)
        ours, _ = timed(partial(model.fit, X[::2], y[::2]))
        other, peer = timed(partial(plain.pso_svm, model, X[::2], y[::2]))
        remark = _accuracies(y[1::2], model.predict(X[1::2]), peer.predict(X[1::2]))
        yield Row("PSO-SVM", f"{size:,} curves", ours, f"{PLAIN}, over `cross_val_score`", other, remark)
        other, _ = timed(partial(plain.pso_svm, model, X[::2], y[::2], particle_swarm))
        yield Row("PSO-SVM", f"{size:,} curves", ours, "the same, but it too looks up points already visited", other)


def searches() -> Iterator[Row]:
    """The genetic RBF network and the swarm over the DBN's widths."""
    for work, model, kind, sizes in (
        ("Genetic RBF", CostSensitiveRBFClassifier(random_state=0), "ZD6", (735, 2500)),
        ("PSO over DBN widths", DBNELMClassifier(random_state=0), "S700K", (200, 1000)),
    ):
        for size in sizes:
            train = fleet(kind, size)
            test = fleet(kind, 500, SEED + 1)
            ours, fitted = timed(partial(clone(model).fit, train, train.labels))
            with plain.one_individual_at_a_time():
                other, peer = timed(partial(clone(model).fit, train, train.labels))
            remark = _accuracies(test.labels, fitted.predict(test), peer.predict(test))
            yield Row(work, f"{size:,} curves", ours, f"{PLAIN}, one at a time", other, remark)


def autoencoder() -> Iterator[Row]:
    """Beside the network as it is usually written, and beside ours with only the projections looped."""
    train = fleet("ZYJ7", 2000)
    model = MaskedAutoencoderClassifier(device="cpu", random_state=0)
    tests = {f"{size:,} curves": fleet("ZYJ7", size, SEED + 1) for size in (100, 10_000)}
    fit, fitted = timed(partial(clone(model).fit, train, train.labels))
    our_runs = {size: timed(partial(fitted.predict, test)) for size, test in tests.items()}
    for textbook, how in ((True, "a loop and torch's usual layers"), (False, "only the loop")):
        with plain.looped_projections(textbook):
            other, peer = timed(partial(clone(model).fit, train, train.labels))
        yield Row("Masked autoencoder, fit", "2,000 curves", fit, f"{PLAIN}: {how}", other)
        for size, test in tests.items():
            ours, our_classes = our_runs[size]
            other, peer_classes = timed(partial(peer.predict, test))
            remark = f"{_accuracies(test.labels, our_classes, peer_classes)}; {len(test) / ours:,.0f} curves/s"
            yield Row("Masked autoencoder, predict", size, ours, f"{PLAIN}: {how}", other, remark)


def stage_features() -> Iterator[Row]:
    """Ten statistics of four stages."""
    for size in (250, 2500):
        curves = fleet("S700K", size)
        compiled = partial(stage_statistics, curves, stages=4, statistics=10)
        compiled()  # compile before the clock runs
        ours, _ = timed(compiled)
        other, _ = timed(partial(plain.stage_statistics, curves))
        yield Row("Stage features", f"{size:,} curves", ours, f"{PLAIN}, over scipy.stats", other)
