"""PSO-DBN-ELM: sizes chosen on the test set, and then on held-out training machines."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.manifold import LocallyLinearEmbedding
from sklearn.preprocessing import minmax_scale

from turnout_lib.curves.container import Curves
from turnout_lib.datasets.simulated import s700k
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED, Outcome, stopwatch
from turnout_lib.evaluation.splits import split
from turnout_lib.methods.dbn.classifier import DBNELMClassifier
from turnout_lib.methods.dbn.elm import ELMClassifier
from turnout_lib.methods.features import CurveWindow
from turnout_lib.methods.rivals import effort, statistics_svm
from turnout_lib.studies.experiment import Experiment

MODEL, WIDER, RIVAL = "PSO-DBN-ELM", "PSO-DBN-ELM, wider search", "statistics + PSO-SVM"
UNTRAINED, BLIND = "no RBM pre-training", "random search"
ELM_SIZES = range(1, 31)


def simulate(seed: int, quick: bool) -> Curves:
    """The paper's data set, simulated."""
    return s700k(seed)


def run(
    data: Curves, seed: int, quick: bool, *, max_width: int = 15, particles: int = 10, generations: int = 10
) -> Outcome:
    """Both protocols, both width ranges, the rival and two ablations."""
    outcome, searches = Outcome(seed), {}
    base = DBNELMClassifier(
        max_width=max_width,
        elm_units=ELM_SIZES,
        particles=particles,
        generations=effort(generations, quick),
        random_state=seed,
    )
    for setting in (PUBLISHED, LEAK_FREE):
        train, test = split(data, 0.2, seed, leak_free=setting == LEAK_FREE)
        peek: dict[str, Any] = {"validation": (test, test.labels)} if setting == PUBLISHED else {}
        models = {MODEL: clone(base), WIDER: clone(base).set_params(max_width=max_width + 10)}
        for name, model in models.items():
            outcome.test(setting, name, outcome.fit(setting, name, model, train, **peek), test)
            searches[setting, f"1 to {model.max_width}"] = {
                **{f"layer {i}": width for i, width in enumerate(model.widths_, 1)},
                "ELM units": model.elm_.units,
                "train accuracy": f"{model.score(train, train.labels):.1%}",
                "test accuracy": f"{model.score(test, test.labels):.1%}",
            }
        rival = outcome.fit(setting, RIVAL, statistics_svm(seed, quick), train)
        outcome.test(setting, RIVAL, rival, test)
        outcome.exhibits["SVM", setting] = {"C": rival[-1].C_, "gamma": rival[-1].gamma_}
        best = models[MODEL]
        for name, last, table in (
            (MODEL, best.elm_, best.transform(train)),
            (RIVAL, rival[-1].svc_, rival[:-1].transform(train)),
        ):
            elapsed = stopwatch()
            clone(last).fit(table, train.labels).predict(table)
            outcome.measure(setting, name, "classifier seconds", elapsed())
        if setting == PUBLISHED:
            outcome.exhibits |= _exhibits(best, data, train, test)
            continue
        for name, change in ((UNTRAINED, {"pretrain_steps": 0}), (BLIND, {"blind": True})):
            outcome.test(setting, name, outcome.fit(setting, name, clone(base).set_params(**change), train), test)
    outcome.exhibits["searches"] = pd.DataFrame(searches).T.rename_axis(["protocol", "widths searched"])
    return outcome


def _exhibits(model: DBNELMClassifier, data: Curves, train: Curves, test: Curves) -> dict[str, object]:
    features, raw = model.transform(data), minmax_scale(CurveWindow(model.length).fit_transform(data))
    embeddings = {}
    for name, table in (("raw samples", raw), ("DBN features", features)):
        padded = np.pad(table, ((0, 0), (0, max(0, 3 - table.shape[1]))))
        for size in (2, 3):
            lle = LocallyLinearEmbedding(n_neighbors=min(30, len(data) - 1), n_components=size, eigen_solver="dense")
            embeddings[name, size] = minmax_scale(lle.fit_transform(padded))
    fitted, tested = model.transform(train), model.transform(test)
    elms = (ELMClassifier(size, model.elm_.random_state).fit(fitted, train.labels) for size in ELM_SIZES)
    return {
        "features": pd.DataFrame(features, data.labels, range(1, features.shape[1] + 1))
        .groupby(level=0)
        .head(1)
        .sort_index(),
        "LLE": (embeddings, data.labels),
        "ELM sweep": pd.Series([elm.score(tested, test.labels) for elm in elms], ELM_SIZES, name="test accuracy"),
        "predictions": {side: (part.labels, model.predict(part)) for side, part in (("train", train), ("test", test))},
    }


EXPERIMENT = Experiment(
    "dbn",
    simulate,
    {"whole protocol": run},
    {"max_width": 15, "particles": 10, "generations": 10},
    lambda: s700k(0)[::3],
    {"particles": 2},
)
