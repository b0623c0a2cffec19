"""The cost-sensitive RBF network: curves split at random, with and without a leak, and then whole machines held out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.simulated import ZD6_COSTS, zd6
from turnout_lib.evaluation.outcome import ASSUMED, LEAK_FREE, PUBLISHED, Outcome
from turnout_lib.evaluation.readings import choose, out_of_fold
from turnout_lib.evaluation.severity import measure_by_severity
from turnout_lib.evaluation.splits import split, units
from turnout_lib.methods.costs import LeastCostClassifier, class_costs
from turnout_lib.methods.features import StageFeatures
from turnout_lib.methods.partition import folds
from turnout_lib.methods.rbf.genetic import CostSensitiveRBFClassifier
from turnout_lib.methods.rbf.network import RBFClassifier
from turnout_lib.methods.rbf.stretching import stretched
from turnout_lib.methods.rivals import effort, on_samples, rbf_rivals
from turnout_lib.studies.experiment import Experiment
from turnout_lib.studies.papers.rbf.costs import costs_for, training_costs

MODEL = "cost-sensitive RBF"
PLAIN = "plain RBF"
OTHERS = ("BP network", "ELM", "SVM")
NO_SEARCH = "0 generations"
EQUAL_COSTS = "equal costs in the fitness"
FROM_CURVES = "started from training curves"
WEIGHTED = "SVM, class weights"
LEAST_COST = "SVM, least expected cost"
REPAIRED = "cost-sensitive RBF on statistics"
PLAIN_ON_STATISTICS = "plain RBF on statistics"
SVM_ON_STATISTICS = "SVM on statistics"
BP_ON_STATISTICS = "BP network on statistics"
RIVALS_ON_STATISTICS = (PLAIN_ON_STATISTICS, SVM_ON_STATISTICS, BP_ON_STATISTICS)
LEAST_COST_ON_STATISTICS = "SVM on statistics, least expected cost"
EVOLVED_FOR_SERVICE = "RBF on statistics, evolved for the maintainer"
LEAST_COST_IN_SERVICE = "SVM on statistics, least expected cost for the maintainer"

TEST_SHARE = 0.3
#: The paper splits the data again until the result is satisfactory. Here, the best of this many splits is kept.
RESPLITS = 3
FOLDS = 3
#: The paper gives its widths no range. These are multiples of the diagonal of the cube that the scaled curves fill.
WIDTH_RANGES = {"wide": (0.1, 1.0), "narrow": (0.1, 0.3)}
#: Nor does it give its rivals' settings. Each tries two values of its main one.
RIVAL_SETTINGS = {
    PLAIN: ("spread", (1.0, 0.5)),
    "BP network": ("alpha", (0.0001, 0.1)),
    "ELM": ("units", (52, 150)),
    "SVM": ("C", (1, 30)),
}
#: The SVM on statistics isn't tuned: it takes the larger of those two.
SVM_C = 30


def simulate(seed: int, quick: bool) -> Curves:
    """The paper's data set, simulated; a third of it for a quick build."""
    curves = zd6(seed)
    return curves[::3] if quick else curves


def split_machines(data: Curves, seed: int) -> tuple[Curves, Curves]:
    """Training and test machines, in the paper's shares."""
    return split(data, TEST_SHARE, seed)


@dataclass
class _Trial:
    """What all models of one run share."""

    outcome: Outcome
    quick: bool
    price: dict[str, float]
    missed: Mapping[str, float] | None
    network: CostSensitiveRBFClassifier

    @classmethod
    def of(
        cls,
        data: Curves,
        seed: int,
        quick: bool,
        hidden_units: int,
        generations: int,
        alpha: float,
        costs: Mapping[str, float] | None,
        missed: Mapping[str, float] | None,
    ) -> "_Trial":
        network = CostSensitiveRBFClassifier(
            units=hidden_units, alpha=alpha, generations=effort(generations, quick), random_state=seed
        )
        known = {name: cost for name, cost in (costs or {}).items() if name in data.labels}  # a fold may lack a class
        return cls(Outcome(seed), quick, costs_for(data, known), missed, network)

    def evolved(self, train: Curves, **changes: Any) -> CostSensitiveRBFClassifier:
        """The paper's network, unfitted, with the costs of the classes in ``train``."""
        known = {name: self.price[name] for name in sorted(set(train.labels))}
        return clone(self.network).set_params(**{"costs": known} | changes)

    def cost(self, curves: Curves, predicted: np.ndarray) -> float:
        """The mean cost of the mistakes, at the paper's kind of prices."""
        return float(np.mean((predicted != curves.labels) * class_costs(curves.labels, self.price)))

    def validate(self, model: Any, train: Curves) -> np.ndarray:
        return out_of_fold(model, train, 2 if self.quick else FOLDS, self.outcome.seed)

    def score(self, setting: str, models: Mapping[str, Any], train: Curves, test: Curves) -> None:
        for name, model in models.items():
            self.test(setting, name, self.outcome.fit(setting, name, clone(model), train), test)

    def test(self, setting: str, name: str, fitted: Any, test: Curves) -> None:
        right = self.outcome.test(setting, name, fitted, test) == test.labels
        measure_by_severity(self.outcome, setting, name, test, right)
        if isinstance(fitted, CostSensitiveRBFClassifier):
            fitness = fitted.history_["mean"]
            at_first = fitness.iloc[0] or np.nan  # with no mistakes to begin with, there is nothing to lower
            self.outcome.measure(setting, name, "fall in mean fitness", 1 - fitness.iloc[-1] / at_first)


def run_paper(data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """The paper at its best on new machines, with its rivals, its ablations and two simpler ways to heed costs."""
    trial = _Trial.of(data, seed, quick, **settings)
    train, test = split_machines(data, seed)
    form = _choose_reading(trial, train)
    train, test = form(train), form(test)
    rivals = _choose_rivals(trial, train)
    model = trial.evolved(train)
    svm = rivals["SVM"][-1]
    models = {
        MODEL: model,
        **rivals,
        NO_SEARCH: trial.evolved(train, generations=0),
        EQUAL_COSTS: trial.evolved(train, costs=dict.fromkeys(set(train.labels), 1)),
        FROM_CURVES: trial.evolved(train, start="curves"),
        WEIGHTED: on_samples(clone(svm).set_params(class_weight=model.costs)),
    }
    if calibrated := _calibrated(svm, train, seed):
        models[LEAST_COST] = on_samples(LeastCostClassifier(calibrated, model.costs))
    trial.score(LEAK_FREE, models, train, test)
    return trial.outcome


def run_as_published(data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """One random split, whose test set is kept for the end, as section 3.3.2 says. Then the leaks that its text also allows.

    Those are the test set inside the fitness, and splitting again until the result is satisfactory.
    """
    trial = _Trial.of(data, seed, quick, **settings)
    train, test = split(data, TEST_SHARE, seed, leak_free=False)
    form = _choose_reading(trial, train)
    rivals = _choose_rivals(trial, form(train))
    trial.outcome = Outcome(seed)  # the chapter's table of readings is that of the leak-free run
    trial.score(PUBLISHED, {MODEL: trial.evolved(train), **rivals}, form(train), form(test))
    attempts = []
    for attempt in range(RESPLITS):
        train, test = split(form(data), TEST_SHARE, RESPLITS * seed + attempt, leak_free=False)
        model = trial.outcome.fit(ASSUMED, MODEL, trial.evolved(train), train, validation=(test, test.labels))
        attempts.append((trial.cost(test, model.predict(test)), model, test))
    _, model, test = min(attempts, key=lambda attempt: attempt[0])
    trial.test(ASSUMED, MODEL, model, test)
    return trial.outcome


def run_repair(data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """Stage statistics in place of samples, for the network and its rivals alike; and the maintainer's costs."""
    trial = _Trial.of(data, seed, quick, **settings)
    train, test = split_machines(data, seed)
    svm = SVC(C=SVM_C)
    models = {
        REPAIRED: trial.evolved(train, length=None),
        PLAIN_ON_STATISTICS: RBFClassifier(trial.network.units, random_state=seed),
        SVM_ON_STATISTICS: svm,
        BP_ON_STATISTICS: rbf_rivals(seed, quick, trial.network.units)["BP network"][-1],
    }
    if calibrated := _calibrated(svm, train, seed):
        models[LEAST_COST_ON_STATISTICS] = LeastCostClassifier(calibrated, trial.evolved(train).costs)
    if NORMAL in train.labels:
        models[EVOLVED_FOR_SERVICE] = trial.evolved(train, length=None, costs=training_costs(train, trial.missed))
        if calibrated:
            models[LEAST_COST_IN_SERVICE] = LeastCostClassifier(calibrated, training_costs(train, trial.missed))
    trial.score(LEAK_FREE, {name: on_statistics(model) for name, model in models.items()}, train, test)
    return trial.outcome


def on_statistics(model: Any) -> Pipeline:
    """``model`` on ten min-max scaled statistics of each of four stages."""
    return make_pipeline(StageFeatures(4, 10), MinMaxScaler(clip=True), model)


def _choose_reading(trial: _Trial, train: Curves) -> Callable[[Curves], Curves]:
    """Choose the units' widths, and whether curves are padded or stretched, by their cost on validation folds.

    The widths are set on ``trial.network``. The function that prepares the curves is returned.
    """
    forms: dict[str, Callable[[Curves], Curves]] = {"padded": lambda curves: curves, "stretched": stretched}
    readings = {f"{form}, {widths} units": (form, widths) for form, widths in product(forms, WIDTH_RANGES)}
    scores = {}
    for reading, (form, widths) in readings.items():
        make = partial(trial.evolved, width_range=WIDTH_RANGES[widths])
        scores[reading] = trial.cost(train, trial.validate(make, forms[form](train)))
    form, widths = readings[choose(trial.outcome, MODEL, scores, min)]
    trial.network.set_params(width_range=WIDTH_RANGES[widths])
    return forms[form]


def _choose_rivals(trial: _Trial, train: Curves) -> dict[str, Pipeline]:
    """Each rival with the more accurate of its two settings on validation folds. The rivals know nothing of costs."""
    chosen = {}
    for name, default in rbf_rivals(trial.outcome.seed, trial.quick, trial.network.units).items():
        key, values = RIVAL_SETTINGS[name]
        readings = {f"{key} {value}": on_samples(clone(default[-1]).set_params(**{key: value})) for value in values}
        scores = {reading: np.mean(trial.validate(model, train) == train.labels) for reading, model in readings.items()}
        chosen[name] = readings[choose(trial.outcome, name, scores)]
    return chosen


def _calibrated(svm: SVC, train: Curves, seed: int) -> CalibratedClassifierCV | None:
    """``svm`` calibrated on held-out machines, if every class can be on the training side of every fold."""
    splits = folds(train.labels, units(train).of_rows, FOLDS, np.random.default_rng(seed))
    whole = len(splits) == FOLDS and all(set(train.labels[rows]) == set(train.labels) for rows, _ in splits)
    return CalibratedClassifierCV(svm, cv=splits, ensemble=False) if whole else None


EXPERIMENT = Experiment(
    "rbf",
    simulate,
    {PUBLISHED: run_as_published, "paper": run_paper, "repair": run_repair},
    {"hidden_units": 52, "generations": 100, "alpha": 0.5, "costs": None, "missed": None},
    lambda: zd6(0)[::8],
    {"hidden_units": 8, "generations": 16},
    split_machines,
    costs=ZD6_COSTS,
    # Wide units make the least squares nearly singular, and a few flipped predictions move a validation score by 5%.
    tolerances={PUBLISHED: 0.03, "paper": 0.08, "repair": 0.03},
)
