"""Fitted estimators as named settings and arrays, which don't depend on where a class lives or what it is called.

A class says what it stores with ``@storable``. Its part name, and the names that it lists, are in users' model files: if
their meaning changes, give the part a new name and keep the old one's prediction code under the old name.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, TypeVar

T = TypeVar("T", bound=type)
#: What ``CurveEstimator`` and scikit-learn's conventions add to a fitted estimator. Each is stored where it exists.
_COMMON = ("classes_", "n_features_in_", "channels_", "named_channels_", "interval_s_", "window_", "shrink_")


@dataclass
class Stored:
    """A part as plain values: numbers, text, arrays, further ``Stored`` parts, and lists and mappings of these."""

    part: str
    settings: dict[str, Any]
    fitted: dict[str, Any]


@dataclass(frozen=True)
class Codec:
    """For an attribute that is another library's object: how it becomes plain, and how its owner gets it back."""

    to_plain: Callable[[Any], Any]
    from_plain: Callable[[Any, Any], Any]


_WRITERS: dict[type, Callable[[Any], Stored]] = {}
_READERS: dict[str, Callable[[dict[str, Any], dict[str, Any]], Any]] = {}


def register(kind: type, write: Callable[[Any], Stored], read: Mapping[str, Callable[..., Any]] | None = None) -> None:
    """Say how instances of ``kind`` are stored, and how named parts are rebuilt from their settings and fitted values."""
    _WRITERS[kind] = write
    _READERS.update(read or {})


def storable(part: str, *attributes: str, **codecs: Codec) -> Callable[[T], T]:
    """Let a class be saved as ``part``: a dataclass with its fields, an estimator with its parameters and ``attributes``."""

    def decorate(kind: T) -> T:
        if is_dataclass(kind):
            register(kind, lambda item: _from_dataclass(part, item), {part: lambda _, fitted: kind(**fitted)})
        else:
            names = (*_COMMON, *attributes, *codecs)
            register(
                kind,
                lambda estimator: _from_estimator(part, estimator, names, codecs),
                {part: lambda settings, fitted: _restore(kind(**settings), fitted, names, codecs)},
            )
        return kind

    return decorate


def _from_dataclass(part: str, item: Any) -> Stored:
    return Stored(part, {}, {field.name: getattr(item, field.name) for field in fields(item)})


def _from_estimator(part: str, estimator: Any, names: tuple[str, ...], codecs: Mapping[str, Codec]) -> Stored:
    fitted = {name: vars(estimator)[name] for name in names if name in vars(estimator)}
    fitted |= {name: codec.to_plain(fitted[name]) for name, codec in codecs.items()}
    return Stored(part, estimator.get_params(deep=False), {name.rstrip("_"): value for name, value in fitted.items()})


def _restore(estimator: Any, fitted: dict[str, Any], names: tuple[str, ...], codecs: Mapping[str, Codec]) -> Any:
    for name in names:
        if name.rstrip("_") in fitted:
            value = fitted[name.rstrip("_")]
            setattr(estimator, name, codecs[name].from_plain(estimator, value) if name in codecs else value)
    return estimator


def take_apart(value: Any) -> Any:
    """``value`` with every storable object within it as a ``Stored``."""
    if type(value) in _WRITERS:
        stored = _WRITERS[type(value)](value)
        return Stored(stored.part, take_apart(stored.settings), take_apart(stored.fitted))
    return _within(value, take_apart)


def put_together(value: Any) -> Any:
    """The reverse of ``take_apart``. The modules that declare the parts must have been imported."""
    if not isinstance(value, Stored):
        return _within(value, put_together)
    if value.part not in _READERS:
        raise ValueError(f"it holds a part called {value.part!r}, which this release doesn't know")
    if value.settings.get("encoder"):
        raise ValueError("it asks for a sentence encoder to be loaded")
    return _READERS[value.part](put_together(value.settings), put_together(value.fitted))


def _within(value: Any, convert: Callable[[Any], Any]) -> Any:
    if isinstance(value, Mapping):
        return {key: convert(item) for key, item in value.items()}
    return type(value)(map(convert, value)) if type(value) in (list, tuple) else value
