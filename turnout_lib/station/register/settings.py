"""The ``station`` settings that a store remembers, so that every command judges it alike. Each change is in the journal."""

import json
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.files import replacing
from turnout_lib.machines.catalogue import read_catalogue
from turnout_lib.readers.text import read_text
from turnout_lib.readers.yaml_files import validated
from turnout_lib.station.options import StationOptions
from turnout_lib.station.register.store import BEGINNING, PRIVATE_FOLDER, Store, now

#: Settings that change no verdict.
_HARMLESS = {"language", "costs"}
#: Settings by name, as JSON has them. A catalogue is its file's ``name`` and ``text``, so that the store needs no other file.
Chosen = dict[str, Any]


def options_of(store: Store) -> StationOptions:
    """The station's settings."""
    return _options(store, _chosen(store))


def combined_options(store: Store, given: StationOptions, unset: Iterable[str] = ()) -> StationOptions:
    """The station's settings, with those that were ``given`` now and without the ``unset``. Nothing is kept."""
    return _options(store, _combined(store, given, unset))


def remember_options(store: Store, given: StationOptions, unset: Iterable[str] = ()) -> None:
    """Journal each setting that changes. If verdicts depend on it, all are judged again."""
    before = _chosen(store)
    after = _combined(store, given, unset)
    _options(store, after)
    if changed := sorted(name for name in {*before, *after} if before.get(name) != after.get(name)):
        with store.writing():
            for name in changed:
                value = json.dumps(after.get(name), ensure_ascii=False)
                since = None if name in _HARMLESS else BEGINNING
                store.insert(
                    "entries", written=now(), author="", note="", action="setting", name=name, value=value, time=since
                )
                if since:
                    store.judge_again_from(since)


def read_settings(store: Store) -> pd.DataFrame:
    """Each ``setting``, with its ``value`` and its ``default``, as text."""
    defaults = StationOptions().model_dump(mode="json")
    values = defaults | _chosen(store)
    rows = [(name, shown(name, values[name]), shown(name, default)) for name, default in defaults.items()]
    return pd.DataFrame(rows, columns=["setting", "value", "default"])


def shown(name: str, value: Any) -> str:
    """A setting's value as it could be typed."""
    if value in (None, {}):
        return ""
    if name == "catalogue":
        return value["name"]
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _chosen(store: Store) -> Chosen:
    """The journal's settings, over those of a store that began with schema 1."""
    written = store.run("SELECT name, value FROM standing WHERE action = 'setting' ORDER BY id")
    chosen = store.setting("options", {}) | {name: json.loads(value) for name, value in written}
    return {name: value for name, value in chosen.items() if value is not None}


def _combined(store: Store, given: StationOptions, unset: Iterable[str]) -> Chosen:
    chosen = _chosen(store) | given.model_dump(mode="json", exclude_unset=True)
    if given.catalogue:
        read_catalogue(given.catalogue)  # a store that remembered a bad one could judge nothing
        chosen["catalogue"] = {"name": given.catalogue.name, "text": read_text(given.catalogue)}
    for key in unset:
        name, _, part = key.partition(".")
        if name not in StationOptions.model_fields or (part and name != "costs"):
            raise InputError(f"settings, station: {key}: no such setting.")
        others = {label: cost for label, cost in chosen.get(name, {}).items() if label != part} if part else None
        chosen[name] = others or None
    return {name: value for name, value in chosen.items() if value is not None}


def _options(store: Store, chosen: Chosen) -> StationOptions:
    if kept := chosen.get("catalogue"):
        # Schema 1 kept only the path. If that file was missing at the upgrade, it is still looked for there.
        chosen = chosen | {"catalogue": kept["name"] if kept["text"] is None else _as_file(kept["text"])}
    return validated(StationOptions, chosen, f"settings of {store.name}")


def _as_file(text: str) -> Path:
    """A catalogue's text as the file that the detector reads."""
    path = Path(_scratch_for(text).name) / "catalogue.yml"
    if not path.exists():  # a server runs for months, and the system may clear its temporary files meanwhile
        path.parent.mkdir(PRIVATE_FOLDER, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_text(text, encoding="utf-8")
    return path


@cache
def _scratch_for(text: str) -> tempfile.TemporaryDirectory:
    return tempfile.TemporaryDirectory()
