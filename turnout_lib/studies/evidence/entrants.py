"""The curve classifiers of the long studies, and the tuning that each is allowed."""

from typing import Any

from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline

from turnout_lib.methods.features import StageFeatures
from turnout_lib.methods.peers import AEON, AeonClassifier
from turnout_lib.studies.classifiers import OURS, curve_classifiers

FOREST = "statistics + random forest"
#: The budget is two candidates: the defaults, and these changes. Ours has one set of defaults, and leaves it unspent.
ALTERNATIVES: dict[str, dict[str, Any]] = {
    "masked autoencoder": {"noise": 0.02},
    "CNN-GRU": {"noise": 0.02},
    "PSO-DBN-ELM": {"elm_units": 40},
    "statistics + PSO-SVM": {"psosvc__cv": 5},
    "cost-sensitive RBF": {"start": "curves"},
    "plain RBF": {"rbfclassifier__units": 150},
    "BP network": {"mlpclassifier__alpha": 0.1},
    "ELM": {"elmclassifier__units": 150},
    "SVM": {"svc__C": 30},
    "nearest neighbour": {"kneighborsclassifier__n_neighbors": 3},
    FOREST: {"randomforestclassifier__max_features": 0.4},
    **{name: {"class_weight": "balanced"} for name in AEON},
}


def entrants(seed: int) -> dict[str, Any]:
    """Every classifier at its defaults."""
    forest = make_pipeline(StageFeatures(4, 10), RandomForestClassifier(class_weight="balanced", random_state=seed))
    return curve_classifiers(seed) | {FOREST: forest} | {name: AeonClassifier(name, random_state=seed) for name in AEON}


def candidates(seed: int) -> dict[str, list[Any]]:
    """Every classifier's candidates."""
    return {
        name: [model] if name == OURS else [model, clone(model).set_params(**ALTERNATIVES[name])]
        for name, model in entrants(seed).items()
    }
