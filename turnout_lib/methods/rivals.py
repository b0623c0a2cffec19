"""The papers' rivals and the usual baselines, as pipelines that take curves.

Each imports its own parts, since loading any saved model imports this module, and most need none of them.
"""

from collections.abc import Mapping
from typing import Any

from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from turnout_lib.methods.features import CurveWindow, StageFeatures

#: A quick build trains for an eighth of the iterations.
QUICK_SHARE = 8
#: The linear rivals read at most so many samples of a channel.
LINEAR_SAMPLES = 330


def effort(full: int, quick: bool) -> int:
    """A count of iterations or generations, cut down in a quick build."""
    return max(2, full // QUICK_SHARE) if quick else full


def on_samples(model: Any, length: int | None = 100) -> Pipeline:
    """``model`` on min-max scaled samples."""
    return make_pipeline(CurveWindow(length), MinMaxScaler(clip=True), model)


def statistics_svm(seed: int, quick: bool = False) -> Pipeline:
    """The DBN paper's rival: 4 stages by 10 statistics, then PSO-SVM."""
    from turnout_lib.methods.pso_svc import PSOSVC

    return make_pipeline(
        StageFeatures(4, 10), MinMaxScaler(), PSOSVC(generations=effort(100, quick), random_state=seed)
    )


def statistics_forest(seed: int) -> Pipeline:
    """A random forest on the same statistics: what a practitioner would try first."""
    from sklearn.ensemble import RandomForestClassifier

    return make_pipeline(StageFeatures(4, 10), RandomForestClassifier(class_weight="balanced", random_state=seed))


def rbf_rivals(seed: int, quick: bool = False, units: int = 52) -> Mapping[str, Pipeline]:
    """The cost-sensitive paper's four rivals. The networks have as many hidden units as its own."""
    from sklearn.neural_network import MLPClassifier
    from sklearn.svm import SVC

    from turnout_lib.methods.dbn.elm import ELMClassifier
    from turnout_lib.methods.rbf.network import RBFClassifier

    models = {
        "plain RBF": RBFClassifier(units, random_state=seed),
        "BP network": MLPClassifier((units,), learning_rate_init=0.01, max_iter=effort(1000, quick), random_state=seed),
        "ELM": ELMClassifier(units, random_state=seed),
        "SVM": SVC(),
    }
    return {name: on_samples(model) for name, model in models.items()}


def nearest_neighbour() -> Pipeline:
    """The class of the closest training curve, in physical units: the floor that any method should clear."""
    from sklearn.neighbors import KNeighborsClassifier

    return make_pipeline(CurveWindow(), KNeighborsClassifier(1))


def logistic_regression(quick: bool = False) -> Pipeline:
    """A lightly regularised linear model on standardised samples."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=100, class_weight="balanced", max_iter=effort(300, quick))
    return make_pipeline(CurveWindow(LINEAR_SAMPLES), StandardScaler(), model)


def discriminant(regimes: int, shrinkage: float | None, seed: int) -> Pipeline:
    """Shrinkage discriminant analysis on the samples, in each of so many ``regimes``."""
    from turnout_lib.methods.field_rivals import RegimeDiscriminant

    return make_pipeline(CurveWindow(LINEAR_SAMPLES), RegimeDiscriminant(regimes, shrinkage, seed))


def grey_relational() -> Pipeline:
    """Grey relational matching on the statistics of four stages."""
    from turnout_lib.methods.field_rivals import GreyRelationalClassifier

    return make_pipeline(StageFeatures(4, 10), MinMaxScaler(clip=True), GreyRelationalClassifier())
