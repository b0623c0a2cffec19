"""The cost-sensitive RBF network: the test set inside the fitness, and then kept out of it."""

from collections.abc import Mapping

import numpy as np
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.svm import SVC

from turnout_lib.curves.container import Curves
from turnout_lib.datasets.simulated import ZD6_COSTS, zd6
from turnout_lib.errors import InputError
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED, Outcome
from turnout_lib.evaluation.splits import split, units
from turnout_lib.methods.costs import LeastCostClassifier, class_costs
from turnout_lib.methods.partition import folds
from turnout_lib.methods.rbf.genetic import CostSensitiveRBFClassifier
from turnout_lib.methods.rivals import effort, on_samples, rbf_rivals
from turnout_lib.studies.experiment import Experiment

MODEL, PLAIN, FROM_CURVES = "cost-sensitive RBF", "plain RBF", "cost-sensitive RBF, started from curves"
WEIGHTED, LEAST_COST = "SVM, class weights", "SVM, least expected cost"
#: The paper splits again until it is pleased. Here it is pleased by the best of so many.
RESPLITS = 3


def simulate(seed: int, quick: bool) -> Curves:
    """The paper's data set, simulated."""
    return zd6(seed)


def costs_for(data: Curves, chosen: Mapping[str, float] | None = None) -> dict[str, float]:
    """The cost of misclassifying each class: as ``chosen``, else the paper's for the ZD6 classes, else 1 and 4."""
    classes = sorted(set(data.labels))
    if strange := set(chosen or ()) - set(classes):
        raise InputError(f"costs names {strange.pop()!r}, which is not among the classes {classes}.")
    paper = ZD6_COSTS if set(classes) == set(ZD6_COSTS) else {}
    return dict(zip(map(str, classes), class_costs(classes, paper | dict(chosen or {})).tolist(), strict=True))


def run(
    data: Curves,
    seed: int,
    quick: bool,
    *,
    hidden_units: int = 52,
    generations: int = 100,
    alpha: float = 0.5,
    costs: Mapping[str, float] | None = None,
) -> Outcome:
    """Both protocols, the four rivals, and the two simpler ways to heed costs."""
    outcome, price = Outcome(seed), costs_for(data, costs)

    def evolved(train: Curves, **changes: str) -> CostSensitiveRBFClassifier:
        known = {name: price[name] for name in set(train.labels)}
        model = CostSensitiveRBFClassifier(
            known, units=hidden_units, alpha=alpha, generations=effort(generations, quick), random_state=seed
        )
        return model.set_params(**changes)

    attempts = []
    for attempt in range(RESPLITS):
        train, test = split(data, 0.3, RESPLITS * seed + attempt, leak_free=False)
        model = outcome.fit(PUBLISHED, MODEL, evolved(train), train, validation=(test, test.labels))
        cost = np.mean((model.predict(test) != test.labels) * class_costs(test.labels, price))
        attempts.append((cost, model, train, test))
    runs = {PUBLISHED: min(attempts, key=lambda attempt: attempt[0])[1:]}
    train, test = split(data, 0.3, seed)
    runs[LEAK_FREE] = (outcome.fit(LEAK_FREE, MODEL, evolved(train), train), train, test)
    for setting, (model, train, test) in runs.items():
        outcome.test(setting, MODEL, model, test)
        outcome.exhibits["history", setting] = model.history_
        outcome.measure(
            setting,
            MODEL,
            "fall in mean fitness",
            1 - model.history_["mean"].iloc[-1] / (model.history_["mean"].iloc[0] or 1),
        )
        rivals = dict(rbf_rivals(seed, quick, hidden_units))
        if setting == LEAK_FREE:
            rivals[FROM_CURVES] = evolved(train, start="curves")
            rivals[WEIGHTED] = on_samples(SVC(class_weight=model.costs))
            rivals["BP network, least expected cost"] = on_samples(
                LeastCostClassifier(rivals["BP network"][-1], model.costs)
            )
            if calibrated := _calibrated_svm(train, seed):
                rivals[LEAST_COST] = on_samples(LeastCostClassifier(calibrated, model.costs))
        for name, rival in rivals.items():
            outcome.test(setting, name, outcome.fit(setting, name, clone(rival), train), test)
    return outcome


def _calibrated_svm(train: Curves, seed: int) -> CalibratedClassifierCV | None:
    """An SVM calibrated on held-out machines, if every class can be on the training side of every fold."""
    splits = folds(train.labels, units(train)[0], 3, np.random.default_rng(seed))
    whole = len(splits) == 3 and all(set(train.labels[rows]) == set(train.labels) for rows, _ in splits)
    return CalibratedClassifierCV(SVC(), cv=splits, ensemble=False) if whole else None


EXPERIMENT = Experiment(
    "rbf",
    simulate,
    {"whole protocol": run},
    {"hidden_units": 52, "generations": 100, "alpha": 0.5, "costs": None},
    lambda: zd6(0)[::6],
    {"hidden_units": 12, "generations": 16},
    costs=ZD6_COSTS,
)
