"""Labeled-LDA and PSO-SVM: training features that know their labels, and then features that don't."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED, Outcome
from turnout_lib.evaluation.splits import split
from turnout_lib.logs import Logs
from turnout_lib.methods.lda.features import PlainLDA, SelectedTerms, TfidfFeatures
from turnout_lib.methods.lda.labeled_lda import LabeledLDA
from turnout_lib.methods.lda.two_level import TwoLevelClassifier
from turnout_lib.methods.pso_svc import PSOSVC
from turnout_lib.methods.rivals import effort
from turnout_lib.simulate.logs import simulate_logs
from turnout_lib.studies.experiment import Experiment

FEATURES, CLASSIFIERS = ("WF", "CHI", "LLDA"), ("PSO-SVM", "SVM", "KNN")
BASELINE, SECOND = "TF-IDF + linear SVM", "level 2: "


def simulate(seed: int, quick: bool) -> Logs:
    """The paper's data set, simulated."""
    return simulate_logs(seed=seed)


def run(
    data: Logs, seed: int, quick: bool, *, sweeps: int = 200, generations: int = 100, lexicon: Sequence[str] = ()
) -> Outcome:
    """Both protocols at both levels. An empty ``lexicon`` is built from the training logs."""
    outcome, two_levels = Outcome(seed), (data.meta["label2"] != "").all() and data.meta["label2"].nunique() > 1
    words = list(lexicon) or "auto"
    classifiers = {"PSO-SVM": PSOSVC(generations=effort(generations, quick), random_state=seed), "SVM": SVC()}
    for setting in (PUBLISHED, LEAK_FREE):
        leaky = setting == PUBLISHED
        train, test = split(data, 0.3, seed, leak_free=not leaky, by="label2" if two_levels else "label")
        classifiers["KNN"] = KNeighborsClassifier(min(5, len(train) // 2))
        topics = LabeledLDA(sweeps=effort(sweeps, quick), lexicon=words, labelled_features=leaky, random_state=seed)
        features = {
            "WF": SelectedTerms("frequency", lexicon=words),
            "CHI": SelectedTerms("chi-square", lexicon=words),
            "LLDA": topics,
        }
        models: dict[str, Any] = {f"{name} + SVM": make_pipeline(step, SVC()) for name, step in features.items()}
        models |= {f"LLDA + {name}": make_pipeline(topics, last) for name, last in classifiers.items()}
        variants = {f"{name}, no lexicon": clone(step).set_params(lexicon=None) for name, step in features.items()}
        variants["LLDA, term presence"] = clone(topics).set_params(features="terms")
        variants["LLDA, no chi-square"] = clone(topics).set_params(chi_square=False)
        variants["plain LDA"] = PlainLDA(effort(10, quick), words, seed)
        models |= {f"{name} + SVM": make_pipeline(step, SVC()) for name, step in variants.items()}
        models[BASELINE] = make_pipeline(TfidfFeatures(), LinearSVC(class_weight="balanced", random_state=seed))
        for name, model in models.items():
            fitted = outcome.fit(setting, name, clone(model), train)
            outcome.exhibits["predictions", setting, name] = (test.labels, outcome.test(setting, name, fitted, test))
            if name == "LLDA + SVM":
                outcome.exhibits["topics", setting] = dict(zip(fitted.classes_, fitted[0].topic_terms_, strict=True))
        if two_levels:
            second = {f"LLDA + {name}": models[f"LLDA + {name}"] for name in CLASSIFIERS} | {BASELINE: models[BASELINE]}
            second |= {
                f"FLLDA + {name}": TwoLevelClassifier(topics, last, not leaky, seed)
                for name, last in classifiers.items()
            }
            for name, model in second.items():
                extra = {"coarse": np.asarray(train.labels)} if isinstance(model, TwoLevelClassifier) else {}
                fitted = outcome.fit(setting, SECOND + name, clone(model), train, "label2", **extra)
                outcome.test(setting, SECOND + name, fitted, test, "label2")
    return outcome


EXPERIMENT = Experiment(
    "lda",
    simulate,
    {"whole protocol": run},
    {"sweeps": 200, "generations": 100, "lexicon": ()},
    lambda: simulate_logs(60),
    {"sweeps": 16, "generations": 16},
)
