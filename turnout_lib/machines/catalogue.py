"""The catalogue: every machine type's profile, read from YAML."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from turnout_lib.errors import InputError
from turnout_lib.machines.fault import Fault
from turnout_lib.machines.profile import Profile
from turnout_lib.readers.yaml_files import BUILT_IN_CATALOGUE, built_in_catalogue, read_yaml, validated

Profiles = Mapping[str, Profile]
Entry = dict[str, Any]

#: An entry whose name begins so holds what several types share, and is no type itself.
_SHARED = "any "


@cache
def _built_in_entries() -> dict[str, Entry]:
    return _resolved(built_in_catalogue(), {}, BUILT_IN_CATALOGUE.name)


def _resolved(content: Any, built_in: dict[str, Entry], where: str) -> dict[str, Entry]:
    """Each entry with all that it takes from the one that it is ``like``: an earlier one, or a built-in one."""
    entries: dict[str, Entry] = {}
    for name, given in validated(dict[str, Entry | list[Entry]], content, where).items():
        if isinstance(given, list):  # these faults alone, on the built-in type of this name if there is one
            same = next((entry for other, entry in built_in.items() if plain(other) == plain(name)), {})
            entries[name] = same | {"faults": given}
            continue
        known = built_in | entries
        like = str(given.pop("like", ""))
        if like and like not in known:
            raise InputError(f"{where}: {name} is like {like!r}, which isn't above it. Choose from {', '.join(known)}.")
        parent = known.get(like, {})
        own_faults = validated(list[Entry], given.get("faults", []), f"{where}: {name}.faults")
        entry: Entry = (
            parent | {"aliases": []} | given | {"faults": _with_inherited(own_faults, parent.get("faults", []))}
        )
        if "simulated" in parent and isinstance(given.get("simulated"), dict):
            entry["simulated"] = parent["simulated"] | given["simulated"]
        entries[name] = entry
    return entries


def _with_inherited(own: list[Entry], inherited: list[Entry]) -> list[Entry]:
    """A type's own faults, each filled in from the inherited one of its name; then the other inherited ones."""
    by_name = {str(fault.get("name")): fault for fault in inherited}
    covered = {str(fault.get(key)) for fault in own for key in ("name", "instead_of")}
    filled_in = [by_name.get(str(fault.get("name")), {}) | fault for fault in own]
    return filled_in + [fault for name, fault in by_name.items() if name not in covered]


def _profiles(entries: dict[str, Entry], where: str) -> dict[str, Profile]:
    types = {name: entry for name, entry in entries.items() if not name.startswith(_SHARED)}
    return validated(dict[str, Profile], types, where)


def read_profiles(path: Path) -> dict[str, Profile]:
    """The machine types in a station's own catalogue."""
    return _profiles(_resolved(read_yaml(path), _built_in_entries(), path.name), path.name)


@cache
def profiles() -> dict[str, Profile]:
    """The built-in machine types."""
    return _profiles(_built_in_entries(), BUILT_IN_CATALOGUE.name)


def read_catalogue(path: Path) -> dict[str, list[Fault]]:
    """The faults of each machine type in a station's own catalogue."""
    return {name: profile.faults for name, profile in read_profiles(path).items()}


def catalogue() -> dict[str, list[Fault]]:
    """The faults of each built-in machine type."""
    return {name: profile.faults for name, profile in profiles().items()}


@cache
def plain(name: str) -> str:
    """A type's name without its letter case and punctuation, so that ``zyj-7`` is ``ZYJ7``."""
    return re.sub(r"[\W_]", "", name).upper()


def stated_type(types: Profiles, stated: str) -> str:
    """The type that an export means, or an empty string. ``ZD6-D`` is a ZD6."""
    spellings = {plain(spelling): name for name, profile in types.items() for spelling in (*profile.aliases, name)}
    return spellings.get(max((key for key in spellings if plain(stated).startswith(key)), key=len, default=""), "")


def possible_types(types: Profiles, stated: str, motor: str, run_s: float, amps: float) -> list[str]:
    """The stated type or, if none is stated, each that a machine which runs like this could be.

    An unknown type gets no other type's faults: only those that a station's own catalogue lists for no motor in particular.
    """
    if stated:
        name = stated_type(types, stated)
        return [name] if name else [name for name, profile in types.items() if not profile.motor]
    possible = {name: profile for name, profile in types.items() if not motor or profile.motor in ("", motor)}
    known = [name for name, profile in possible.items() if profile.known_by and profile.known_by.fits(run_s, amps)]
    return known or [name for name, profile in possible.items() if not profile.known_by] or list(possible)
