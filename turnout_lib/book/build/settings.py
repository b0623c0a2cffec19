"""Settings from ``--config`` and ``--set``, checked against what each chapter declares."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from turnout_lib.book.build.sources import Chapter, chapters_of
from turnout_lib.errors import InputError
from turnout_lib.files import SHIPPED
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.yaml_files import parse_yaml, read_yaml, validated
from turnout_lib.station.options import StationOptions

#: Parameters that the command line's own options fill in.
RESERVED = ("quick", "curves", "logs", "labels", "read", "results")
#: Sections of the settings that don't belong to the chapters.
SECTIONS = ("read", "station")
_AMOUNT = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_TYPES: dict[type, Any] = {
    int: Annotated[int, Field(ge=1)],
    float: _AMOUNT,
    str: str,
    bool: bool,
    dict: dict[str, _AMOUNT],
}
_SEED = Annotated[int, Field(ge=0, lt=2**30)]


def load_settings(config: Path | None, assignments: Sequence[str] = ()) -> dict[str, Any]:
    """The settings file, overridden by ``KEY=VALUE`` pairs. A dot in a key enters a section."""
    settings = validated(dict[str, Any], read_yaml(config), config.name) if config else {}
    for assignment in assignments:
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise InputError(f"--set {assignment}: write it as KEY=VALUE.")
        *sections, last = key.split(".", 2)
        target = settings
        for section in sections:
            target = target.setdefault(section, {})
            if not isinstance(target, dict):
                raise InputError(f"--set {assignment}: {section} is not a section.")
        target[last] = parse_yaml(value, f"--set {key}") if value.startswith("{") else value
    return settings


def read_options(settings: Mapping[str, Any]) -> ReadOptions:
    """The ``read`` section."""
    return validated(ReadOptions, settings.get("read") or {}, "settings, read")


def station_options(settings: Mapping[str, Any]) -> StationOptions:
    """The ``station`` section."""
    return validated(StationOptions, settings.get("station") or {}, "settings, station")


def chapter_settings(settings: Mapping[str, Any], chapters: Mapping[str, Chapter]) -> dict[str, dict[str, Any]]:
    """Each chapter's changed settings. A bare key applies to every chapter that has it; one in a section, to that chapter."""
    chosen: dict[str, dict[str, Any]] = {name: {} for name in chapters}
    bare = [(key, value, list(chapters)) for key, value in settings.items() if key not in (*chapters, *SECTIONS)]
    scoped = [
        (key, value, [name])
        for name in chapters
        for key, value in validated(dict[str, Any], settings.get(name) or {}, f"settings, {name}").items()
    ]
    for key, value, names in bare + scoped:
        known = sorted({setting for name in names for setting in chapters[name].defaults} - set(RESERVED))
        if key not in known:
            close = get_close_matches(key, [*known, *chapters, *SECTIONS], 1)
            hint = f"Did you mean {close[0]!r}?" if close else f"The settings are: {', '.join(known)}."
            raise InputError(f"Unknown setting {key!r}{f' for {names[0]}' if len(names) == 1 else ''}. {hint}")
        for name in (name for name in names if key in chapters[name].defaults):
            kind = _SEED if key == "seed" else _type_like(chapters[name].defaults[key])
            chosen[name][key] = validated(dict[str, kind], {key: value}, "settings")[key]  # type: ignore[valid-type]
    return chosen


def _type_like(default: Any) -> Any:
    """The type of a setting, from its ``default``.

    A list's items have the type of its first, or are text if it is empty. A list may be written as "a, b".
    """
    if isinstance(default, list):
        item = type(default[0]) if default else str
        return Annotated[list[item], BeforeValidator(_split_commas)]  # type: ignore[valid-type]
    return _TYPES.get(type(default), Any)


def _split_commas(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    items = (item.strip(" '\"") for item in re.split("[,，]", value.removeprefix("[").removesuffix("]")))
    return [item for item in items if item]


def checked_settings(config: Path | None, assignments: Sequence[str] = ()) -> dict[str, Any]:
    """``load_settings`` for commands other than ``build``. One file serves them all, so all of it is checked."""
    settings = load_settings(config, assignments)
    if settings:
        chapter_settings(settings, chapters_of(SHIPPED))
        read_options(settings)
        station_options(settings)
    return settings
