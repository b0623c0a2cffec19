"""scikit-learn's own checks, over every estimator with tiny settings."""

from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from turnout_lib import (
    PSOSVC,
    CostSensitiveRBFClassifier,
    CurveClassifier,
    DBNELMClassifier,
    LabeledLDA,
    LSTMForecaster,
    MaskedAutoencoderClassifier,
    SOMHealthIndex,
)
from turnout_lib.methods.autoencoder.cnn_gru import CNNGRUClassifier
from turnout_lib.methods.cnn import CNNClassifier
from turnout_lib.methods.costs import LeastCostClassifier
from turnout_lib.methods.dbn.elm import ELMClassifier
from turnout_lib.methods.features import CurveWindow, StageFeatures
from turnout_lib.methods.field_rivals import GreyRelationalClassifier, RegimeDiscriminant
from turnout_lib.methods.health.forecast import BPForecaster, RNNForecaster
from turnout_lib.methods.health.series import MovingAverageForecaster
from turnout_lib.methods.lda.features import PlainLDA, SelectedTerms, TfidfFeatures
from turnout_lib.methods.lda.two_level import TwoLevelClassifier
from turnout_lib.methods.rbf.network import RBFClassifier

NETWORK = {"length": 4, "segments": 2, "batch_size": 32, "iterations": 30, "learning_rate": 0.02, "masking": False}
ESTIMATORS = [
    MaskedAutoencoderClassifier(**NETWORK),
    CNNGRUClassifier(**NETWORK),
    DBNELMClassifier(particles=2, generations=1, pretrain_steps=2, tune_steps=10),
    CNNClassifier(iterations=30, learning_rate=0.03),
    RegimeDiscriminant(2),
    GreyRelationalClassifier(1.0),
    ELMClassifier(),
    CostSensitiveRBFClassifier(units=10, generations=2, subpopulations=2, size=3),
    RBFClassifier(units=10),
    LeastCostClassifier(LogisticRegression()),
    CurveClassifier(),
    PSOSVC(particles=3, generations=2),
    SOMHealthIndex(side=3, iterations=20),
    CurveWindow(),
    StageFeatures(),
    LSTMForecaster(epochs=3),
    RNNForecaster(epochs=3),
    BPForecaster(epochs=3),
    MovingAverageForecaster(),
    LabeledLDA(sweeps=4, inference_sweeps=4),
    SelectedTerms(),
    TfidfFeatures(),
    PlainLDA(passes=1),
    TwoLevelClassifier(LabeledLDA(sweeps=4, inference_sweeps=4, random_state=0), SVC()),
]


def exemptions(estimator):
    if isinstance(estimator, LSTMForecaster | RNNForecaster | BPForecaster):
        return {"check_regressors_train": "its columns are unrelated variables; a forecaster reads them as one series"}
    return {}


@parametrize_with_checks(ESTIMATORS, expected_failed_checks=exemptions)
def test_estimator_passes(estimator, check):
    check(estimator)
