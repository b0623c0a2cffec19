"""Settings and catalogue files."""

from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError

from turnout_lib.errors import InputError
from turnout_lib.files import SHIPPED
from turnout_lib.readers.text import read_text

T = TypeVar("T")

BUILT_IN_CATALOGUE = SHIPPED / "data" / "catalogue.yml"


def parse_yaml(text: str, where: str) -> Any:
    """YAML with every scalar kept as text, so that ``007`` and ``no`` stay what was typed until a model reads them."""
    text = text.replace("\xa0", " ").expandtabs(2)  # as pasted from a page, or typed in Notepad
    try:
        if "*" in text and any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
            raise InputError(f"{where}: YAML aliases (*name) aren't supported. Write the value out.")
        return yaml.load(text, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{where}: not valid YAML: {' '.join(str(error).split())}") from None


def read_yaml(path: Path) -> Any:
    """The content of a YAML or JSON file. An empty one gives an empty mapping."""
    return parse_yaml(read_text(path), path.name) or {}


@cache
def built_in_catalogue() -> Any:
    """The content of the catalogue that comes with the library. Every caller gets the same object, so none may change it."""
    return parse_yaml(BUILT_IN_CATALOGUE.read_text("utf-8"), BUILT_IN_CATALOGUE.name)


def validated(model: type[T], content: Any, where: str) -> T:
    """``content`` as ``model``, or an error that names each wrong key."""
    try:
        return TypeAdapter(model).validate_python(content)
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, e['loc'])) or 'the file'}: "
            + ("no such setting" if e["type"] == "extra_forbidden" else e["msg"].removeprefix("Value error, "))
            for e in error.errors()[:5]
        )
        raise InputError(f"{where}: {'; '.join(faults)}.") from None
