"""Model files: a zip of a JSON manifest, Parquet tables and a skops estimator. Nothing in one is a pickle or is run."""

import copy
import io
import json
import zipfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import skops.io

from turnout_lib.curves.container import Curves
from turnout_lib.errors import InputError
from turnout_lib.files import replacing
from turnout_lib.readers.tables import MAX_UNPACKED_BYTES
from turnout_lib.readers.text import check_file
from turnout_lib.station.model.trained import Model

FORMAT, VERSION = "turnout model", 1
_FACTS = ("kind", "method", "source", "simulated", "scores", "channels", "interval_s", "peaks", "hierarchy")
_OURS = """
autoencoder.classifier.MaskedAutoencoderClassifier autoencoder.cnn_gru.CNNGRUClassifier dbn.classifier.DBNELMClassifier
dbn.elm.ELMClassifier features.CurveWindow features.StageFeatures pso_svc.PSOSVC swarm.Search rbf.network.RBFClassifier
rbf.genetic.CostSensitiveRBFClassifier text.labeled_lda.LabeledLDA ours.curve_classifier.CurveClassifier
ours.exemplars.ExemplarExpert ours.forest.Forest ours.templates.Templates ours.trait_table.TraitTable
ours.text_classifier.TextClassifier ours.text_classifier._Scorer ours.text_features.TextFeatures
"""
#: Beyond scikit-learn's own estimators, the only classes that a model file may hold.
TRUSTED = [
    *(f"turnout_lib.methods.{name}" for name in _OURS.split()),
    "gensim.corpora.dictionary.Dictionary",
    "numpy.dtype",
    "scipy.sparse._csr.csr_matrix",
]


def save_model(model: Model, path: str | Path) -> None:
    """Write ``model``. A file that is already there is replaced only if it is a model too."""
    path = Path(path)
    if (
        path.is_file()
        and path.stat().st_size
        and not (zipfile.is_zipfile(path) and zipfile.Path(path, "manifest.json").exists())
    ):
        raise InputError(f"{path} exists and is not a model. Choose another --out.")
    manifest = {"format": FORMAT, "version": VERSION, "units": model.units, "scikit-learn": version("scikit-learn")}
    manifest |= {name: getattr(model, name) for name in _FACTS}
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        if model.classifier is not None:
            archive.writestr("classifier.skops", skops.io.dumps(_plain(model.classifier)))
        if model.throws is not None and model.examples is not None:
            manifest["example_channels"] = model.examples.channels
            examples = model.examples.meta[["operation_id", "interval_s"]].assign(
                values=[c.ravel() for c in model.examples]
            )
            archive.writestr("throws.parquet", model.throws.to_parquet())
            archive.writestr("examples.parquet", examples.to_parquet())
        archive.writestr("manifest.json", json.dumps(manifest, ensure_ascii=False, indent=1))


def load_model(path: str | Path) -> Model:
    """Read a model, or refuse a file that is damaged, foreign or from a later release."""
    check_file(path := Path(path))
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError("it unpacks to too much")
            manifest = json.loads(archive.read("manifest.json"))
            if manifest["format"] != FORMAT:
                raise ValueError("it is in another format")
            if manifest["version"] != VERSION:
                raise InputError(
                    f"{path.name} has format version {manifest['version']}; this release reads {VERSION}. Upgrade."
                )
            model = Model(classifier=None, **{name: manifest[name] for name in _FACTS})
            model.channels = tuple(model.channels)
            if manifest["scores"]:
                model.classifier = _revived(skops.io.loads(archive.read("classifier.skops"), trusted=TRUSTED))
            if model.kind == "curves":
                model.throws, examples = (
                    pd.read_parquet(io.BytesIO(archive.read(f"{n}.parquet"))) for n in ("throws", "examples")
                )
                channels = manifest["example_channels"]
                model.examples = Curves(
                    [np.reshape(v, (len(channels), -1)) for v in examples.pop("values")], channels, examples
                )
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail in any of the libraries that read its parts
        raise InputError(f"{path.name} is damaged, or is not a turnout model ({str(error)[:200]}).") from None
    return model


def _plain(estimator: Any) -> Any:
    """A copy without training logs or optimiser state, and with a torch network's weights as arrays."""
    estimator = copy.deepcopy(estimator)
    for step in estimator if hasattr(estimator, "steps") else [estimator]:
        for name in ("history_", "_optimizer"):
            vars(step).pop(name, None)
        if hasattr(step, "network_"):
            step.network_ = {name: tensor.numpy() for name, tensor in step.network_.state_dict().items()}
    return estimator


def _revived(estimator: Any) -> Any:
    if getattr(estimator, "encoder", None):
        raise ValueError("it asks for a sentence encoder to be loaded")
    if hasattr(estimator, "network_"):
        import torch

        weights = {name: torch.tensor(array) for name, array in estimator.network_.items()}
        estimator.network_ = estimator._network(len(estimator.channels_) * estimator.length // estimator.segments)
        estimator.network_.load_state_dict(weights)
    return estimator
