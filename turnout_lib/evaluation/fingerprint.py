"""Digests of code, settings and data, so that a stored result is never taken for a current one."""

import hashlib
import inspect
import json
from collections.abc import Mapping
from functools import cache
from typing import Any

import joblib
import numpy as np

from turnout_lib.curves.container import Curves
from turnout_lib.files import PACKAGE, SHIPPED
from turnout_lib.logs import Logs

#: Samples are rounded to this many decimals before they are digested, since processors differ in the last digits.
DECIMALS = 4
#: A probe is a tiny run that shows whether a recorded result is still current. It lowers these slow settings to these values.
PROBE_EFFORT = {
    "iterations": 3, "batch_size": 32, "generations": 2, "particles": 3, "pretrain_steps": 3, "tune_steps": 10,
    "max_iter": 20, "sweeps": 6, "n_estimators": 10, "encoder": None,
}  # fmt: skip


def settings_digest(value: Any) -> str:
    """A digest of settings and data that is the same on every machine, and whatever classes and parameters are called."""
    return _short_hash(json.dumps(_plain(value)).encode())


def _plain(value: Any) -> Any:
    if isinstance(value, Curves | Logs):
        content = value.texts if isinstance(value, Logs) else [*value.flat(), value.intervals]
        return _plain([content, value.meta["label"].tolist(), value.meta["turnout"].tolist()])
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiub":
        return _short_hash(np.rint(value * 10.0**DECIMALS).astype("<i8").tobytes())
    if hasattr(value, "steps"):
        return [_plain(step) for _, step in value.steps]
    if hasattr(value, "get_params"):
        return sorted(json.dumps(_plain(setting)) for setting in _own_settings(value))
    if isinstance(value, Mapping):
        return sorted([str(key), _plain(item)] for key, item in value.items())
    if isinstance(value, list | tuple | range | np.ndarray):
        return [_plain(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _own_settings(estimator: Any) -> list[Any]:
    """The settings that a digest covers: those that differ from their defaults, and those that a probe lowers.

    Other defaults can be left out, since a change to one that matters changes the probe's answers.
    """
    declared = inspect.signature(type(estimator)).parameters
    return [
        value
        for name, value in estimator.get_params(deep=False).items()
        if repr(value) != repr(declared[name].default) or (name in PROBE_EFFORT and value is not None)
    ]


def job_digest(value: Any) -> str:
    """A digest of everything that a job's result could depend on: its arguments, and all of the library's source."""
    return joblib.hash([_library_digest(), _content(value)])


def _content(value: Any) -> Any:
    """Containers by their content, since equal tables may be laid out differently in memory."""
    if isinstance(value, Curves | Logs):
        content = value.texts if isinstance(value, Logs) else [value.channels, *value.flat()]
        return joblib.hash([content, value.meta.to_csv(), value.source, value.simulated])
    if isinstance(value, dict):
        return [(repr(key), _content(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [_content(item) for item in value]
    return joblib.hash(value)


@cache
def _library_digest() -> str:
    files = [*sorted(PACKAGE.rglob("*.py")), SHIPPED / "data" / "catalogue.yml"]
    return _short_hash(b"".join(path.read_bytes() for path in files))


def _short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
