"""Labeled-LDA and PSO-SVM at two levels: logs split at random, and then whole trains held out."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import SVC, LinearSVC

from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED, Outcome
from turnout_lib.evaluation.readings import choose, out_of_fold
from turnout_lib.evaluation.splits import split
from turnout_lib.logs import Logs
from turnout_lib.methods.lda.features import PlainLDA, SelectedTerms, TfidfFeatures
from turnout_lib.methods.lda.labeled_lda import LabeledLDA
from turnout_lib.methods.lda.two_level import TwoLevelClassifier
from turnout_lib.methods.pso_svc import PSOSVC
from turnout_lib.methods.rivals import effort
from turnout_lib.simulate.logs import simulate_logs
from turnout_lib.studies.experiment import Experiment

FEATURES = ("WF", "CHI", "LLDA")
#: The paper's plain SVM is LIBSVM's, whose default gamma is 1 / features. "SVM" scales gamma by the features' variance.
CLASSIFIERS = ("PSO-SVM", "LIBSVM defaults", "KNN")
BEST = "LLDA + PSO-SVM"
REPAIRED = "presence and shares + PSO-SVM"
TUNED_RIVAL = "CHI + PSO-SVM"
BASELINE = "TF-IDF + linear SVM"
SECOND = "level 2: "

SHARES = "topic shares"
PRESENCE = "term presence"
WHOLE = "the whole method"
NO_LEXICON = "no lexicon"
NO_CHI_SQUARE = "no chi-square weights"
NO_LABELS = "no labels: plain LDA"
NO_TOPICS = "no topics: the whole lexicon"
BACKGROUND = "a background topic added"

TEST_SHARE = 0.3
FOLDS = 3
NEIGHBOURS = 5
PARTICLES = 20
#: The swarm finds C and gamma to within this power of two. With 18 classes, a finer search takes twice as long.
SWARM_STEP = 0.5
#: The paper doesn't say how many terms a topic has in its 0/1 vector.
TOP_TERMS = (10, 20, 40)
_PLAIN_LDA_PASSES = 10


def simulate(seed: int, quick: bool) -> Logs:
    """The paper's data set, simulated; a third of it for a quick build."""
    logs = simulate_logs(seed=seed)
    return logs[::3] if quick else logs


def variant(features: str, change: str) -> str:
    """The name of an ablation: one kind of features, with one thing changed, under the same SVM."""
    return f"{features}, {change} + SVM"


def run_first_level(
    setting: str, data: Logs, seed: int, quick: bool, *, sweeps: int, generations: int, lexicon: Sequence[str]
) -> Outcome:
    """Section 3.3's features and section 4.3's classifiers; leak-free, also the ablations and the repair."""
    outcome = Outcome(seed)
    shares = _topic_model(seed, quick, sweeps, lexicon)
    train, test = _split(data, seed, setting)
    readings = {
        f"{SHARES}, inferred without the label": shares,
        f"{SHARES}, sampled with the label": clone(shares).set_params(labelled_features=True),
        **_presence_readings(shares),
    }
    scores = _validate(readings, train, seed, quick)
    best = readings[choose(_choices(outcome, setting), "features", scores)]
    presence = readings[max(_presence_readings(shares), key=lambda name: scores[name])]
    selected = {
        "WF": SelectedTerms("frequency", lexicon=shares.lexicon),
        "CHI": SelectedTerms("chi-square", lexicon=shares.lexicon),
    }
    classifiers = _classifiers(seed, quick, generations, len(train))
    models = {f"{name} + SVM": make_pipeline(step, SVC()) for name, step in (selected | {"LLDA": best}).items()}
    models |= {f"LLDA + {name}": make_pipeline(presence, last) for name, last in classifiers.items()}
    models[BASELINE] = _baseline(seed)
    if setting == PUBLISHED:
        _score(outcome, PUBLISHED, models, train, test)
        return outcome

    ablations = _ablations(shares, presence, quick)
    ablations |= {variant(name, NO_LEXICON): clone(step).set_params(lexicon=None) for name, step in selected.items()}
    models |= {name: make_pipeline(step, SVC()) for name, step in ablations.items()}
    models[REPAIRED] = make_pipeline(clone(presence).set_params(features="both"), classifiers["PSO-SVM"])
    models[TUNED_RIVAL] = make_pipeline(selected["CHI"], classifiers["PSO-SVM"])
    _score(outcome, LEAK_FREE, models, train, test)
    return outcome


def run_second_level(
    setting: str, data: Logs, seed: int, quick: bool, *, sweeps: int, generations: int, lexicon: Sequence[str]
) -> Outcome:
    """Section 4.3's three classifiers on term presence, with and without the first level's code."""
    outcome = Outcome(seed)
    train, test = _split(data, seed, setting)
    test = test[test.meta["label2"].isin(train.meta["label2"]).to_numpy()]  # an untaught class is untested, not missed
    if not (has_two_levels(data) and has_two_levels(train) and len(test)):
        return outcome
    readings = _presence_readings(_topic_model(seed, quick, sweeps, lexicon))
    finely_labelled = replace(train, meta=train.meta.assign(label=train.meta["label2"]))
    scores = _validate(readings, finely_labelled, seed, quick)
    presence = readings[choose(_choices(outcome, setting), f"{SECOND}features", scores)]
    classifiers = _classifiers(seed, quick, generations, len(train))
    plain = {f"{SECOND}LLDA + {name}": make_pipeline(presence, last) for name, last in classifiers.items()}
    _score(outcome, setting, plain | {SECOND + BASELINE: _baseline(seed)}, train, test, "label2")
    fused = {
        f"{SECOND}FLLDA + {name}": TwoLevelClassifier(presence, last, setting == LEAK_FREE, seed)
        for name, last in classifiers.items()
    }
    _score(outcome, setting, fused, train, test, "label2", coarse=train.labels)
    return outcome


def has_two_levels(data: Logs) -> bool:
    """Whether every log has a second-level class, and they are not all the same."""
    return data.level == "label2" and data.meta["label2"].nunique() > 1


def _split(data: Logs, seed: int, setting: str) -> tuple[Logs, Logs]:
    by = "label2" if has_two_levels(data) else "label"
    return split(data, TEST_SHARE, seed, leak_free=setting == LEAK_FREE, by=by)


def _choices(outcome: Outcome, setting: str) -> Outcome:
    """Where validation scores are kept. The chapter shows those of the leak-free run alone."""
    return outcome if setting == LEAK_FREE else Outcome(outcome.seed)


def _topic_model(seed: int, quick: bool, sweeps: int, lexicon: Sequence[str]) -> LabeledLDA:
    """As the paper has it: a topic for each class and no other. An empty ``lexicon`` is built from the training logs."""
    return LabeledLDA(
        sweeps=effort(sweeps, quick), lexicon=list(lexicon) or "auto", background=False, random_state=seed
    )


def _presence_readings(topics: LabeledLDA) -> dict[str, LabeledLDA]:
    return {
        f"{PRESENCE}, {count} terms a topic": clone(topics).set_params(features="terms", top_terms=count)
        for count in TOP_TERMS
    }


def _validate(readings: Mapping[str, LabeledLDA], train: Logs, seed: int, quick: bool) -> dict[str, float]:
    """Each reading's cross-validated accuracy on the training logs, with the same SVM. A fold holds whole trains."""
    count = 2 if quick else FOLDS
    return {
        name: np.mean(out_of_fold(make_pipeline(step, SVC()), train, count, seed) == train.labels)
        for name, step in readings.items()
    }


def _classifiers(seed: int, quick: bool, generations: int, training_logs: int) -> dict[str, Any]:
    swarm = PSOSVC(effort(PARTICLES, quick), effort(generations, quick), step=SWARM_STEP, random_state=seed)
    neighbours = KNeighborsClassifier(min(NEIGHBOURS, training_logs // 2))
    return dict(zip(CLASSIFIERS, (swarm, SVC(gamma="auto"), neighbours), strict=True))


def _baseline(seed: int) -> Pipeline:
    return make_pipeline(TfidfFeatures(), LinearSVC(class_weight="balanced", random_state=seed))


def _ablations(shares: LabeledLDA, presence: LabeledLDA, quick: bool) -> dict[str, Any]:
    """Both kinds of features, whole and with one thing changed."""
    changes: dict[str, dict[str, Any]] = {
        WHOLE: {},
        NO_LEXICON: {"lexicon": None},
        NO_CHI_SQUARE: {"chi_square": False},
        BACKGROUND: {"background": True},
    }
    steps = {
        variant(features, name): clone(step).set_params(**change)
        for features, step in {SHARES: shares, PRESENCE: presence}.items()
        for name, change in changes.items()
    }
    steps[variant(SHARES, NO_LABELS)] = PlainLDA(effort(_PLAIN_LDA_PASSES, quick), shares.lexicon, shares.random_state)
    steps[variant(PRESENCE, NO_TOPICS)] = clone(presence).set_params(top_terms=sys.maxsize)
    return steps


def _score(
    outcome: Outcome, setting: str, models: Mapping[str, Any], train: Logs, test: Logs, by: str = "label", **extra: Any
) -> None:
    for name, model in models.items():
        outcome.test(setting, name, outcome.fit(setting, name, clone(model), train, by, **extra), test, by)


EXPERIMENT = Experiment(
    "lda",
    simulate,
    {
        "first level": partial(run_first_level, LEAK_FREE),
        "second level": partial(run_second_level, LEAK_FREE),
        f"first level, {PUBLISHED}": partial(run_first_level, PUBLISHED),
        f"second level, {PUBLISHED}": partial(run_second_level, PUBLISHED),
    },
    {"sweeps": 200, "generations": 100, "lexicon": ()},
    lambda: simulate_logs(40),
    {"sweeps": 16, "generations": 16},
    partial(_split, setting=LEAK_FREE),
)
