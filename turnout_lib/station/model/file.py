"""Model files: a zip of JSON, NumPy arrays and Parquet tables. Nothing in one is a pickle, names a class, or is run."""

import io
import json
import zipfile
from dataclasses import fields
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.errors import InputError
from turnout_lib.files import replacing
from turnout_lib.methods.storing import Stored, put_together, take_apart
from turnout_lib.readers.sources import MAX_UNPACKED_BYTES
from turnout_lib.readers.text import check_file
from turnout_lib.station.model import format_1
from turnout_lib.station.model.arrays import read_tree, write_tree
from turnout_lib.station.model.probes import make_probes, still_agrees
from turnout_lib.station.model.trained import Model

FORMAT, VERSION = "turnout model", 2
_LIBRARIES = ("turnout-lib", "numpy", "scikit-learn")
#: The fields of a ``Model`` that stand in its manifest. The other three have files of their own.
_FACTS = [field.name for field in fields(Model) if field.name not in ("classifier", "throws", "examples")]


def save_model(model: Model, path: str | Path) -> None:
    """Write a model, whole or not at all.

    Parameters
    ----------
    model : Model
        As ``train`` or ``load_model`` returns it.
    path : path
        A file that is already there is replaced only if it is a model too.

    Raises
    ------
    InputError
        If ``path`` is a folder, or a file of another kind.

    Examples
    --------
    >>> from turnout_lib import save_model, train
    >>> from turnout_lib.simulate.fleet import simulate_fleet
    >>> save_model(train(simulate_fleet("ZD6", {"normal": 30})), "reference.model")
    """
    path = Path(path)
    if path.is_file() and path.stat().st_size and not _is_model(path):
        raise InputError(f"{path} exists and is not a model. Choose another --out.")
    manifest = {"format": FORMAT, "version": VERSION, "saved with": {name: version(name) for name in _LIBRARIES}}
    manifest |= {name: getattr(model, name) for name in _FACTS} | {"units": model.units}
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        if model.classifier is not None:
            _import_parts(model)
            for name, content in (("classifier", take_apart(model.classifier)), ("probes", make_probes(model))):
                archive.writestr(f"{name}.json", json.dumps(write_tree(content, archive, name), ensure_ascii=False))
        if model.throws is not None and model.examples is not None:
            manifest["example_channels"] = model.examples.channels
            examples = model.examples.meta.assign(values=[curve.ravel() for curve in model.examples])
            archive.writestr("throws.parquet", model.throws.to_parquet())
            archive.writestr("examples.parquet", examples.to_parquet())
        archive.writestr("manifest.json", json.dumps(manifest, ensure_ascii=False, indent=1))


def load_model(path: str | Path) -> Model:
    """Read a model of this release or of any earlier one.

    Parameters
    ----------
    path : path
        A file written by ``save_model`` or ``turnout train``.

    Returns
    -------
    Model
        For ``diagnose`` or ``diagnose_logs``. Its ``classifier`` is a fitted estimator, or None for a reference alone.

    Raises
    ------
    InputError
        If the file is damaged, foreign or from a later release, or no longer gives the answers that were saved with it.

    Examples
    --------
    >>> from turnout_lib import load_model, save_model, train
    >>> from turnout_lib.simulate.fleet import simulate_fleet
    >>> save_model(train(simulate_fleet("ZD6", {"normal": 30})), "reference.model")
    >>> load_model("reference.model").channels
    ('current',)
    """
    check_file(path := Path(path))
    try:
        with _opened(path) as archive:
            return _read_model(archive, path.name)
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail in any of the libraries that read its parts
        raise InputError(f"{path.name} is damaged, or is not a turnout model ({str(error)[:200]}).") from None


def _is_model(path: Path) -> bool:
    """Whether the file's manifest says so. Many other kinds of zip have a ``manifest.json`` too."""
    try:
        with _opened(path) as archive:
            return json.loads(archive.read("manifest.json"))["format"] == FORMAT
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError):
        return False


def _opened(file: Path | io.BytesIO) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(file)
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
        archive.close()
        raise ValueError("it unpacks to too much")
    return archive


def _read_model(archive: zipfile.ZipFile, name: str) -> Model:
    manifest = json.loads(archive.read("manifest.json"))
    if manifest["format"] != FORMAT:
        raise ValueError("it is in another format")
    if manifest["version"] > VERSION:
        raise InputError(f"{name} has format version {manifest['version']}; this release reads {VERSION}. Upgrade.")
    model = Model(classifier=None, **{fact: manifest[fact] for fact in _FACTS if fact in manifest})
    model.channels = tuple(model.channels)
    if {"classifier.json", "classifier.skops"} & set(archive.namelist()):  # as formats 2 and 1 name it
        _import_parts(model)
        model.classifier = put_together(_stored_classifier(archive, manifest["version"]))
        if manifest["version"] > 1 and not still_agrees(model.classifier, _read_json(archive, "probes")):
            libraries = ", ".join(f"{library} {number}" for library, number in manifest["saved with"].items())
            raise InputError(
                f"{name} no longer gives the answers that were saved with it, so it can't be trusted. "
                f"Train it again, or use it with the versions that saved it: {libraries}."
            )
    if "example_channels" in manifest:
        model.throws = pd.read_parquet(io.BytesIO(archive.read("throws.parquet")))
        model.examples = _read_examples(archive, manifest["example_channels"])
    return model


def _read_json(archive: zipfile.ZipFile, name: str) -> Any:
    return read_tree(json.loads(archive.read(f"{name}.json")), archive)


def _stored_classifier(archive: zipfile.ZipFile, format_version: int) -> Stored:
    if format_version > 1:
        return _read_json(archive, "classifier")
    with _opened(io.BytesIO(archive.read("classifier.skops"))) as skops:
        return format_1.read_classifier(skops)


def _read_examples(archive: zipfile.ZipFile, channels: list[str]) -> Curves:
    meta = pd.read_parquet(io.BytesIO(archive.read("examples.parquet")))
    return Curves([np.reshape(values, (len(channels), -1)) for values in meta.pop("values")], tuple(channels), meta)


def _import_parts(model: Model) -> None:
    """Import the modules that declare this method's parts. A model that is only a reference needs none of them."""
    from turnout_lib.methods.table import Request, find_method

    method = find_method(model.method, model.kind)
    method.build(Request())
    import_module(f"turnout_lib.methods.{method.stored_parts}")
