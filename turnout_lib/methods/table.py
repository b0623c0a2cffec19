"""The one table of methods. ``turnout train``, the comparisons and the model files all read it.

A method's code is imported only when the method is built, since torch and gensim take seconds to load.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal

from sklearn.pipeline import make_pipeline

from turnout_lib.errors import InputError
from turnout_lib.methods import readings, rivals
from turnout_lib.methods.rbf.stretching import Stretched

OURS = "CurveClassifier"
FOREST = "statistics + random forest"
TRANSFORMER = "fine-tuned transformer"
#: What ``turnout train`` calls this project's own model, for curves and for logs.
RECOMMENDED = "recommended"
_EXTRAS = {"aeon": "peers", "transformers": "encoder"}


@dataclass(frozen=True)
class Request:
    """What a caller may ask of any method. Each takes what it has a use for."""

    seed: int = 0
    quick: bool = False
    costs: Mapping[str, float] | None = None
    hierarchy: Mapping[str, str] | None = None
    descriptions: Mapping[str, list[str]] | None = None


@dataclass(frozen=True)
class Method:
    """A row of the table.

    Attributes
    ----------
    name : str
        As the book's tables show it.
    build : callable
        Makes the unfitted estimator from a ``Request``.
    command : str
        Its name in ``turnout train --method`` and in model files; empty if it only takes part in comparisons.
    alternative : dict
        The one other setting that it may try when comparisons tune every method equally.
    reads : {"curves", "logs"}
    stored_parts : str
        The module of ``methods`` that a saved model may need besides the method's own: the one that rebuilds scikit-learn's
        estimators, or the one that runs what release 0.1.0 saved.
    needs : str
        The optional package without which it can't be fitted.
    by_default : bool
        Whether ``compare`` runs it without being asked to.
    """

    name: str
    build: Callable[[Request], Any]
    command: str = ""
    alternative: dict[str, Any] = field(default_factory=dict)
    reads: Literal["curves", "logs"] = "curves"
    stored_parts: str = "storing_sklearn"
    needs: str = ""
    by_default: bool = True

    @property
    def available(self) -> bool:
        """Whether what it ``needs`` is installed."""
        return not self.needs or find_spec(self.needs) is not None

    @property
    def extra(self) -> str:
        """The extra of turnout-lib that installs what it ``needs``."""
        return _EXTRAS[self.needs]


def _new(path: str, request: Request, **settings: Any) -> Any:
    """The estimator at ``path`` within ``methods``, seeded."""
    module, _, name = path.rpartition(".")
    estimator = getattr(import_module(f"{__package__}.{module}"), name)
    return estimator(random_state=request.seed, **settings)


def _network(path: str, iterations: int, reading: Mapping[str, Any]) -> Callable[[Request], Any]:
    return lambda request: _new(path, request, iterations=rivals.effort(iterations, request.quick), **reading)


def _dbn(request: Request) -> Any:
    return _new(
        "dbn.classifier.DBNELMClassifier", request, generations=rivals.effort(10, request.quick), **readings.DBN
    )


def _genetic_rbf(request: Request) -> Any:
    generations = rivals.effort(100, request.quick)
    network = _new("rbf.genetic.CostSensitiveRBFClassifier", request, costs=request.costs, generations=generations)
    return make_pipeline(Stretched(), network)  # its chapter chose stretched curves over padded ones in every run


def _rbf_rival(name: str, command: str, alternative: dict[str, Any]) -> Method:
    return Method(name, lambda request: rivals.rbf_rivals(request.seed, request.quick)[name], command, alternative)


def _peer(name: str) -> Method:
    return Method(
        name,
        lambda request: _new("peers.AeonClassifier", request, name=name),
        "",
        {"class_weight": "balanced"},
        needs="aeon",
    )


def _text_classifier(request: Request) -> Any:
    known = {"hierarchy": request.hierarchy, "descriptions": request.descriptions}
    return _new("text_classifier.classifier.TextClassifier", request, **known)


def _labeled_lda(request: Request) -> Any:
    topics = _new("lda.labeled_lda.LabeledLDA", request, **readings.LABELED_LDA)
    return make_pipeline(topics, _new("pso_svc.PSOSVC", request, **readings.LDA_SWARM))


#: What the literature on point machines would try first. Their two settings were chosen on validation folds, as ours were.
_FIELD = (
    Method(
        "logistic regression",
        lambda request: rivals.logistic_regression(request.quick),
        alternative={"logisticregression__C": 1},
    ),
    Method(
        "shrinkage discriminant",
        lambda request: rivals.discriminant(1, 0.01, request.seed),
        alternative={"regimediscriminant__shrinkage": None},
    ),
    Method(
        "k-means + discriminant",
        lambda request: rivals.discriminant(6, None, request.seed),
        alternative={"regimediscriminant__shrinkage": 0.5},
    ),
    Method(
        "DTW nearest neighbour",
        lambda request: _new("elastic.DTWNeighbour", request),
        alternative={"band": 0.1},
        needs="aeon",
    ),
    Method(
        "grey relational matching",
        lambda request: rivals.grey_relational(),
        alternative={"greyrelationalclassifier__kept": 1.0},
    ),
    Method("1-D CNN", _network("cnn.CNNClassifier", 400, {}), alternative={"centred": False}),
)
FIELD_RIVALS = tuple(method.name for method in _FIELD)


METHODS = (
    Method(
        "masked autoencoder",
        _network("autoencoder.classifier.MaskedAutoencoderClassifier", 300, readings.AUTOENCODER),
        "masked-autoencoder",
        {"noise": 0.02},
    ),
    Method(
        "CNN-GRU", _network("autoencoder.cnn_gru.CNNGRUClassifier", 300, readings.CNN_GRU), "cnn-gru", {"noise": 0.02}
    ),
    Method("PSO-DBN-ELM", _dbn, "pso-dbn-elm", {"elm_units": 40}),
    Method(
        "statistics + PSO-SVM",
        lambda request: rivals.statistics_svm(request.seed, request.quick),
        "statistics-pso-svm",
        {"psosvc__cv": 5},
    ),
    Method("cost-sensitive RBF", _genetic_rbf, "cost-sensitive-rbf", {"costsensitiverbfclassifier__start": "curves"}),
    _rbf_rival("plain RBF", "plain-rbf", {"rbfclassifier__units": 150}),
    _rbf_rival("BP network", "bp-network", {"mlpclassifier__alpha": 0.1}),
    _rbf_rival("ELM", "elm", {"elmclassifier__units": 150}),
    _rbf_rival("SVM", "svm", {"svc__C": 30}),
    Method(
        "nearest neighbour",
        lambda request: rivals.nearest_neighbour(),
        "nearest-neighbour",
        {"kneighborsclassifier__n_neighbors": 3},
    ),
    Method(
        OURS,
        lambda request: _new("curve_classifier.classifier.CurveClassifier", request, costs=request.costs),
        RECOMMENDED,
        stored_parts="curve_classifier.edition_1",
    ),
    Method(
        FOREST,
        lambda request: rivals.statistics_forest(request.seed),
        alternative={"randomforestclassifier__max_features": 0.4},
    ),
    _peer("MiniRocket"),
    _peer("QUANT"),
    _peer("MultiRocket-Hydra"),
    *_FIELD,
    Method(
        "TextClassifier",
        _text_classifier,
        RECOMMENDED,
        reads="logs",
        stored_parts="text_classifier.edition_1.classifier",
    ),
    Method("LLDA + PSO-SVM", _labeled_lda, "labeled-lda", reads="logs"),
    Method(
        TRANSFORMER,
        lambda request: _new("transformer.FineTunedTransformer", request),
        reads="logs",
        needs="transformers",
        by_default=False,  # it downloads its weights, and takes minutes for each fold
    ),
)
CURVE_METHODS = {method.name: method for method in METHODS if method.reads == "curves"}


def find_method(command: str, reads: str) -> Method:
    """The method of ``turnout train --method``, in any letter case and with any punctuation."""
    offered = [method for method in METHODS if method.command and method.reads == reads]
    for method in offered:
        if _spelling(command) in (_spelling(method.command), _spelling(method.name)):
            return method
    choices = sorted((method.command for method in offered), key=lambda name: name != RECOMMENDED)
    raise InputError(f"No method {command!r} for {reads}. Choose from: {', '.join(choices)}.")


def _spelling(name: str) -> str:
    """``PSO-DBN-ELM``, ``dbn_elm`` and ``DBNELMClassifier`` are one name."""
    return re.sub(r"[\W_]+", "", name.lower()).removeprefix("pso").removesuffix("classifier")


def entrants(seed: int) -> dict[str, Any]:
    """Every curve classifier at its defaults, the peers included."""
    return {name: method.build(Request(seed)) for name, method in CURVE_METHODS.items()}


def candidates(name: str, seed: int) -> list[Any]:
    """What a curve classifier may choose from when it is tuned: its defaults, and its alternative if it has one."""
    method = CURVE_METHODS[name]
    changes = [{}, method.alternative] if method.alternative else [{}]
    return [method.build(Request(seed)).set_params(**change) for change in changes]
