"""The migration from format 1, whose classifier is a skops file: a JSON tree of Python objects, named by class path.

The tree is read as data and renamed into format 2's parts. No class that it names is imported.
"""

import io
import json
from typing import Any
from zipfile import ZipFile

from scipy import sparse

from turnout_lib.methods.storing import Stored
from turnout_lib.station.model.arrays import checked_sparse, read_array

_ESTIMATORS = {
    "CNNGRUClassifier": "CNN-GRU",
    "CostSensitiveRBFClassifier": "cost-sensitive RBF network",
    "CurveClassifier": "curve classifier 1",
    "CurveWindow": "curve window",
    "DBNELMClassifier": "DBN-ELM",
    "ELMClassifier": "extreme learning machine",
    "LabeledLDA": "Labeled-LDA",
    "MaskedAutoencoderClassifier": "masked autoencoder",
    "PSOSVC": "PSO-SVM",
    "RBFClassifier": "RBF network",
    "StageFeatures": "stage features",
    "TextClassifier": "text classifier 1",
}
_DATACLASSES = {
    "ExemplarExpert": "exemplar expert 1",
    "Forest": "forest 1",
    "Search": "swarm search",
    "Templates": "templates 1",
    "TextFeatures": "text features 1",
    "TraitTable": "trait table 1",
    "_Scorer": "text scorer 1",
}
#: For scikit-learn's classes: the part, the settings that are kept, and each fitted value's old name.
_SKLEARN = {
    "MinMaxScaler": ("min-max scaler", ["clip"], {"lowest": "data_min_", "highest": "data_max_"}),
    "MLPClassifier": (
        "multilayer perceptron",
        ["activation"],
        {"classes": "classes_", "weights": "coefs_", "biases": "intercepts_"},
    ),
    "SVC": (
        "support vector machine",
        ["C", "gamma"],
        {
            "classes": "classes_",
            "vectors": "support_vectors_",
            "counts": "_n_support",
            "coefficients": "dual_coef_",
            "intercepts": "intercept_",
            "kernel_gamma": "_gamma",
        },
    ),
}


def read_classifier(skops: ZipFile) -> Stored:
    """The classifier of a format-1 model, as format 2 would hold it."""
    return _read(json.loads(skops.read("schema.json")), skops)


def _read(node: dict[str, Any], skops: ZipFile) -> Any:
    match node["__loader__"], node.get("type"):
        case "JsonNode", _:
            return json.loads(node["content"])
        case "NdArrayNode", "numpy":
            array = read_array(skops, node["file"])
            return array if node["__class__"] == "ndarray" else array.item()
        case "SparseMatrixNode", _:
            return checked_sparse(sparse.load_npz(io.BytesIO(skops.read(node["file"]))).tocsr())
        case "ListNode", _:
            return [_read(item, skops) for item in node["content"]]
        case "TupleNode", _:
            return tuple(_read(item, skops) for item in node["content"])
        case "DictNode", _:
            return {key: _read(item, skops) for key, item in node["content"].items()}
        case "ObjectNode", _:
            return _part(node["__class__"], _Attributes(node["content"]["content"], skops))
    raise ValueError(f"it holds a {node['__class__']}")


class _Attributes:
    """An object's attributes, read when asked for: those that don't affect its answers may be of any kind."""

    def __init__(self, nodes: dict[str, Any], skops: ZipFile) -> None:
        self.nodes = nodes
        self.skops = skops

    def __getitem__(self, name: str) -> Any:
        return _read(self.nodes[name], self.skops)


def _part(kind: str, old: _Attributes) -> Any:
    if kind in _ESTIMATORS:
        settings = {name: old[name] for name in old.nodes if not name.endswith("_")}
        return Stored(_ESTIMATORS[kind], settings, {name[:-1]: old[name] for name in old.nodes if name.endswith("_")})
    if kind in _DATACLASSES:
        return Stored(_DATACLASSES[kind], {}, {name: old[name] for name in old.nodes})
    if kind in _SKLEARN:
        part, kept, renamed = _SKLEARN[kind]
        return Stored(part, {name: old[name] for name in kept}, {new: old[name] for new, name in renamed.items()})
    if kind == "KNeighborsClassifier":
        fitted = {"rows": old["_fit_X"], "labels": old["classes_"][old["_y"]]}
        return Stored("nearest neighbours", {"n_neighbors": old["n_neighbors"]}, fitted)
    if kind == "Pipeline":
        return Stored("pipeline", {}, dict(old["steps"]))
    if kind == "Dictionary":
        numbers = old["token2id"]
        return sorted(numbers, key=numbers.get)
    raise ValueError(f"it holds a {kind}")
