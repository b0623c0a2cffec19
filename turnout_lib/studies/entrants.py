"""What takes part in a comparison: our methods by name, and anyone's estimator in the form of input that it expects."""

import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

import cloudpickle
import joblib
import numpy as np
from sklearn.base import clone

from turnout_lib.curves.container import Curves
from turnout_lib.errors import InputError
from turnout_lib.evaluation.outcome import group_argument, inputs, stopwatch
from turnout_lib.evaluation.splits import Data, units
from turnout_lib.logs import Logs
from turnout_lib.methods.base import CurveEstimator
from turnout_lib.methods.features import CurveWindow
from turnout_lib.methods.table import METHODS, OURS, Method, Request, find_method

#: A test record is handed over without what would give its class away.
_UNANSWERED = {"label": "", "from_s": np.nan, "to_s": np.nan, "severity": np.nan}


@dataclass(frozen=True)
class Answers:
    """One method's classes for one fold's test records, and the seconds of one core that they took."""

    predicted: np.ndarray
    fit_seconds: float = np.nan
    predict_seconds: float = np.nan


def absent(reads: str) -> list[str]:
    """The methods that would run by default, but need an extra which isn't installed."""
    return [method.name for method in _defaults(reads) if not method.available]


def _defaults(reads: str) -> list[Method]:
    return [method for method in METHODS if method.reads == reads and method.by_default]


def entrants(methods: Mapping[str, Any] | Iterable[str] | str | None, reads: str) -> dict[str, Any]:
    """Each entrant by the name that it is shown under: an unfitted estimator, or the name of one of our methods."""
    if methods is None:
        return {method.name: method.name for method in _defaults(reads) if method.available}
    if isinstance(methods, str):
        methods = [name.strip() for name in methods.split(",")]
    if not isinstance(methods, Mapping):
        methods = {each if isinstance(each, str) else type(each).__name__: each for each in methods}
    if not methods:
        raise InputError("There are no methods to compare.")
    return {str(name): _checked(entrant, reads) for name, entrant in methods.items()}


def _checked(entrant: Any, reads: str) -> Any:
    if isinstance(entrant, str) and ":" not in entrant:
        method = _ours(entrant, reads)
        if not method.available:
            raise InputError(f"{method.name} needs the '{method.extra}' extra, which isn't installed.")
        return method.name
    found = _imported(entrant) if isinstance(entrant, str) else entrant
    if not hasattr(found, "fit") or not hasattr(found, "predict"):
        raise InputError(f"{entrant!r} is not an estimator: it needs the methods fit and predict.")
    try:
        return found() if isinstance(found, type) else found
    except TypeError as error:
        raise InputError(f"{entrant} can't be made without arguments ({error}). Name a ready-made estimator.") from None


def _ours(name: str, reads: str) -> Method:
    offered = {method.name.lower(): method for method in METHODS if method.reads == reads}
    try:
        return offered.get(name.lower()) or find_method(name, reads)
    except InputError:
        choices = "; ".join(method.command or method.name for method in offered.values())
        raise InputError(f"No method {name!r} for {reads}. Give package.module:Class, or one of: {choices}.") from None


def _imported(path: str) -> Any:
    module, _, name = path.partition(":")
    try:
        return getattr(import_module(module), name)
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise InputError(f"{path} can't be imported ({error}). Install its package beside turnout-lib.") from None


def code_digest(entrant: Any) -> str:
    """A digest of an estimator's settings and of its packages' source, so that an edit is never answered from a cache."""
    if isinstance(entrant, str):
        return entrant  # the runner's own digest covers this library
    packages = {kind.__module__.partition(".")[0] for part in _parts(entrant) for kind in type(part).__mro__}
    homes = [Path(file) for name in sorted(packages) if (file := getattr(sys.modules.get(name), "__file__", None))]
    files = [file for home in homes for file in (home.parent.rglob("*.py") if home.stem == "__init__" else [home])]
    return joblib.hash([cloudpickle.dumps(entrant), [file.read_bytes() for file in sorted(files) if file.is_file()]])


def _parts(estimator: Any) -> list[Any]:
    """An estimator and those inside it."""
    settings = estimator.get_params() if hasattr(estimator, "get_params") else {}
    return [estimator, *(value for value in settings.values() if hasattr(value, "fit"))]


def answer(entrant: Any, train: Data, test: Data, by: str, request: Request) -> Answers:
    """Fit an entrant afresh, and name the class of each test record."""
    labels = train.meta[by].to_numpy(dtype=str)
    if len(set(labels)) < 2:
        return Answers(np.full(len(test), labels[0] if len(labels) else ""))
    reads = "logs" if isinstance(train, Logs) else "curves"
    model = _built(entrant, reads, labels, request) if isinstance(entrant, str) else _seeded(entrant, request.seed)
    as_input = _input_form(model, train)
    unseen = replace(test, meta=test.meta.assign(**_UNANSWERED))
    with warnings.catch_warnings(action="ignore" if isinstance(entrant, str) else None):
        elapsed = stopwatch()
        model.fit(as_input(train), labels, **group_argument(model, units(train).of_rows))
        fit_seconds = elapsed()
        elapsed = stopwatch()
        predicted = np.asarray(model.predict(as_input(unseen)), dtype=str).reshape(len(test))
    return Answers(predicted, fit_seconds, elapsed())


def _built(name: str, reads: str, labels: np.ndarray, request: Request) -> Any:
    """Costs go to the cost-sensitive paper's method alone, and only those of classes that it is taught."""
    costs = {label: cost for label, cost in (request.costs or {}).items() if label in labels and name != OURS}
    return _ours(name, reads).build(replace(request, costs=costs or None))


def _seeded(estimator: Any, seed: int) -> Any:
    """An unfitted copy, with ``seed`` wherever a ``random_state`` was left open."""
    model = clone(estimator, safe=False)
    for part in _parts(model):
        if getattr(part, "random_state", 0) is None:
            part.random_state = seed
    return model


def _input_form(model: Any, train: Curves | Logs) -> Callable[[Any], Any]:
    """Ours take ``Curves``, and all take logs as texts. Otherwise curves are padded to the longest in training."""
    first = model
    while hasattr(first, "steps") or (hasattr(first, "estimator") and not _is_aeons(first)):
        first = first.steps[0][1] if hasattr(first, "steps") else first.estimator
    if isinstance(train, Logs) or isinstance(first, CurveEstimator):
        return inputs
    window = CurveWindow().fit(train)
    shape = (len(train.channels), -1) if _is_aeons(first) else (-1,)
    return lambda curves: window.transform(curves).reshape(len(curves), *shape)


def _is_aeons(estimator: Any) -> bool:
    return any(kind.__module__.startswith("aeon.") for kind in type(estimator).__mro__)
