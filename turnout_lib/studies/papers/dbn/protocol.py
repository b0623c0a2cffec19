"""PSO-DBN-ELM: sizes chosen on the test set, and then on held-out training data."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.neural_network import MLPClassifier

from turnout_lib.curves.container import Curves
from turnout_lib.datasets.simulated import s700k, zd6
from turnout_lib.evaluation.outcome import (
    ASSUMED,
    LEAK_FREE,
    PUBLISHED,
    SAME_MACHINES,
    SPLIT_AT_RANDOM,
    Outcome,
    stopwatch,
)
from turnout_lib.evaluation.splits import split, units
from turnout_lib.methods.dbn.classifier import DBNELMClassifier
from turnout_lib.methods.features import CurveWindow
from turnout_lib.methods.partition import thin
from turnout_lib.methods.rivals import effort, statistics_svm
from turnout_lib.studies.experiment import SEEDS, Experiment
from turnout_lib.studies.papers.dbn import choices, exhibits
from turnout_lib.studies.papers.dbn.design import (
    ELM_SIZES,
    REPAIR,
    TEST_SHARE,
    dbn,
    simulate,
    split_machines,
    unsearched,
    with_copies,
)
from turnout_lib.studies.papers.trials import DEVELOPMENT_SEEDS, assess, fit_and_test

MODEL, WIDER, RIVAL = "PSO-DBN-ELM", "PSO-DBN-ELM, wider search", "statistics + PSO-SVM"
UNTRAINED, BLIND = "no RBM pre-training", "random search"
SAMPLES_SVM, FEATURES_SVM, FEATURES_BP = "raw samples + PSO-SVM", "DBN features + PSO-SVM", "DBN features + BP network"
OTHER_TYPE = "on ZD6 machines"
OFF_GRID = "statistics + PSO-SVM, no grid"
REPAIRED, RIVAL_REPAIRED = "repaired DBN", "statistics + PSO-SVM, on the copies"
#: The paper's second search reaches 25 units a layer, and its first 15.
WIDER_BY = 10
#: The rival's swarm reuses the score of a point on its grid. With a step this small it reuses none, like the paper's.
NO_GRID = 1e-9
#: On the copies, the rival's swarm is scored on this many of them; the SVM that it picks is then fitted to all.
RIVAL_SEARCH_ROWS = 500
#: The last classifier takes milliseconds, so it is timed this many times, and the median is kept.
_TIMINGS = 5
#: Passes of back-propagation for the classifier that stands in for the ELM: enough for it to converge.
_BP_EPOCHS = 1000


def network(setting: str, name: str, data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """The paper's model, or that model with the one change that ``name`` stands for.

    The paper states that the test set sizes its ELM. That the test set also steers its swarm is only assumed.
    """
    outcome = Outcome(seed)
    train, test = split(data, TEST_SHARE, seed, leak_free=setting == LEAK_FREE)
    changes: dict[str, dict[str, Any]] = {
        MODEL: {},
        WIDER: {"max_width": settings["max_width"] + WIDER_BY},
        UNTRAINED: {"pretrain_steps": 0},
        BLIND: {"blind": True},
    }
    model = dbn(seed, quick, **settings).set_params(**changes[name])
    outcome.fit(setting, name, model, train, validation=(test, test.labels) if setting == ASSUMED else None)
    if setting == PUBLISHED:
        assess(outcome, SAME_MACHINES, name, model, test)
        best_size = exhibits.elm_sweep(model, train, test)["test accuracy"].idxmax()
        model.elm_.set_params(units=best_size).fit(
            model.transform(train), np.searchsorted(model.classes_, train.labels)
        )
    assess(outcome, setting, name, model, test)
    for layer, width in enumerate(model.widths_, 1):
        outcome.measure(setting, name, f"layer {layer}", width)
    outcome.measure(setting, name, "ELM units", model.elm_.units)
    outcome.measure(setting, name, "candidates", model.search_.evaluations if model.search_ else 1)
    if name == MODEL:
        _time_classifier(outcome, setting, name, model.elm_, model.transform(train), train.labels)
    if (setting, name) == (LEAK_FREE, MODEL):
        _swap_halves(outcome, model, train, test, quick)
    return outcome


def rival(setting: str, name: str, data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """Stage statistics and a PSO-SVM, whose swarm is scored by cross-validation on the training set in every protocol."""
    outcome = Outcome(seed)
    train, test = split(data, TEST_SHARE, seed, leak_free=setting == LEAK_FREE)
    model = statistics_svm(seed, quick)
    if name == OFF_GRID:
        model.set_params(psosvc__step=NO_GRID)
    outcome.fit(setting, name, model, train)
    for alike in SPLIT_AT_RANDOM if setting == PUBLISHED else [setting]:
        assess(outcome, alike, name, model, test)
    outcome.measure(setting, name, "candidates", model[-1].search_.evaluations)
    _time_classifier(outcome, setting, name, model[-1].svc_, model[:-1].transform(train), train.labels)
    return outcome


def repair(name: str, data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """The repaired model, or the rival on the same rescaled copies."""
    outcome = Outcome(seed)
    train, test = split_machines(data, seed)
    if name == REPAIRED:
        model = unsearched(dbn(seed, quick, **settings), **REPAIR)
    else:
        model = statistics_svm(seed, quick).set_params(psosvc__max_search_samples=effort(RIVAL_SEARCH_ROWS, quick))
    outcome.fit(LEAK_FREE, name, model, with_copies(train, seed))
    assess(outcome, LEAK_FREE, name, model, test)
    return outcome


def on_another_type(data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """The model and its rival on a simulated fleet of DC machines, since the paper says that it suits other types.

    They train on as many curves as ``data`` has.
    """
    train, test = split_machines(zd6(seed), seed)
    train = train[thin(train.labels, len(data), np.random.default_rng(seed))]
    models = {MODEL: dbn(seed, quick, **settings), RIVAL: statistics_svm(seed, quick)}
    return fit_and_test(OTHER_TYPE, models, train, test, seed)


def _swap_halves(outcome: Outcome, model: DBNELMClassifier, train: Curves, test: Curves, quick: bool) -> None:
    """The model's features under other classifiers than the ELM; and the rival's classifier on the model's own input."""
    window = CurveWindow(model.length).fit(train)
    samples, test_samples = (model.scaler_.transform(window.transform(curves)) for curves in (train, test))
    features, test_features = (model.transform(curves) for curves in (train, test))
    for name, seen, unseen in ((SAMPLES_SVM, samples, test_samples), (FEATURES_SVM, features, test_features)):
        svm = statistics_svm(outcome.seed, quick)[-1].fit(seen, train.labels, groups=units(train).of_rows)
        outcome.tally(LEAK_FREE, name, test, svm.predict(unseen))
    bp = MLPClassifier(
        (max(ELM_SIZES),), learning_rate_init=0.01, max_iter=effort(_BP_EPOCHS, quick), random_state=outcome.seed
    )
    outcome.tally(LEAK_FREE, FEATURES_BP, test, bp.fit(features, train.labels).predict(test_features))


def _time_classifier(
    outcome: Outcome, setting: str, name: str, classifier: Any, features: np.ndarray, labels: np.ndarray
) -> None:
    seconds = []
    for _ in range(_TIMINGS):
        elapsed = stopwatch()
        clone(classifier).fit(features, labels).predict(features)
        seconds.append(elapsed())
    outcome.measure(setting, name, "classifier seconds", np.median(seconds))


def _probe_data() -> Curves:
    return s700k(0)[::5]


_CHOICES = {choices.READING: choices.readings, choices.SELECTION: choices.selections, choices.REPAIR: choices.repairs}
_AS_PUBLISHED = {f"{name}, {PUBLISHED}": partial(network, PUBLISHED, name) for name in (MODEL, WIDER)}
_AT_RANDOM = _AS_PUBLISHED | {f"{MODEL}, {ASSUMED}": partial(network, ASSUMED, MODEL)}
_NETWORKS = (*_AT_RANDOM, MODEL, WIDER, UNTRAINED, BLIND, REPAIRED, OTHER_TYPE, *_CHOICES)
EXPERIMENT = Experiment(
    "dbn",
    simulate,
    parts={
        **_AT_RANDOM,
        f"{RIVAL}, {PUBLISHED}": partial(rival, PUBLISHED, RIVAL),
        **{name: partial(network, LEAK_FREE, name) for name in (MODEL, WIDER, UNTRAINED, BLIND)},
        **{name: partial(rival, LEAK_FREE, name) for name in (RIVAL, OFF_GRID)},
        **{name: partial(repair, name) for name in (REPAIRED, RIVAL_REPAIRED)},
        OTHER_TYPE: on_another_type,
        **_CHOICES,
    },
    settings={"max_width": 15, "particles": 10, "generations": 10},
    probe_data=_probe_data,
    probe_settings={"particles": 2},
    split=split_machines,
    seeds=dict.fromkeys(_CHOICES, DEVELOPMENT_SEEDS[:3]) | {choices.READING: DEVELOPMENT_SEEDS, OTHER_TYPE: SEEDS},
    # An ELM on a few rows is nearly singular, and the readings' highest learning rate is chaotic. As published, rounding can
    # change which ELM size wins; the leak-free parts still hold the same code to the tighter tolerance.
    tolerances=dict.fromkeys(_NETWORKS, 0.03) | {choices.READING: 0.2} | dict.fromkeys(_AS_PUBLISHED, 0.5),
)
