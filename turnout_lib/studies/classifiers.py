"""All curve classifiers under one set of names."""

from collections.abc import Mapping
from typing import Any

from turnout_lib.methods.autoencoder.classifier import MaskedAutoencoderClassifier
from turnout_lib.methods.autoencoder.cnn_gru import CNNGRUClassifier
from turnout_lib.methods.dbn.classifier import DBNELMClassifier
from turnout_lib.methods.ours.curve_classifier import CurveClassifier
from turnout_lib.methods.rbf.genetic import CostSensitiveRBFClassifier
from turnout_lib.studies.roster import effort, nearest_neighbour, rbf_rivals, statistics_svm

OURS = "CurveClassifier"


def curve_classifiers(seed: int = 0, quick: bool = False, costs: Mapping[str, float] | None = None) -> dict[str, Any]:
    """The papers' curve classifiers and their rivals, at the papers' settings, a nearest-neighbour rule, and our own."""
    return {
        "masked autoencoder": MaskedAutoencoderClassifier(iterations=effort(300, quick), random_state=seed),
        "CNN-GRU": CNNGRUClassifier(iterations=effort(300, quick), random_state=seed),
        "PSO-DBN-ELM": DBNELMClassifier(generations=effort(10, quick), random_state=seed),
        "statistics + PSO-SVM": statistics_svm(seed, quick),
        "cost-sensitive RBF": CostSensitiveRBFClassifier(costs, generations=effort(100, quick), random_state=seed),
        **rbf_rivals(seed, quick),
        "nearest neighbour": nearest_neighbour(),
        OURS: CurveClassifier(random_state=seed),
    }
