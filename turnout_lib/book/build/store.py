"""The executed chapters of earlier builds."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from turnout_lib.errors import InputError
from turnout_lib.files import replacing


@dataclass
class Store:
    """A cache of executed notebooks. A key is a digest of all the inputs that are known before a chapter runs.

    Which of the user's modules it imports is known only afterwards, so they are listed beside the notebook.
    """

    folder: Path

    def version(self, key: str) -> str:
        """A digest of all that the stored notebook was made from. Empty if there is none, or a module has changed."""
        listing = self.folder / f"{key}.json"
        if not listing.exists():
            return ""
        modules = json.loads(listing.read_bytes())
        current = all(Path(path).is_file() and digest([Path(path)]) == known for path, known in modules.items())
        return digest([], key, modules) if current else ""

    def read(self, key: str) -> dict[str, Any]:
        """The stored notebook."""
        return json.loads((self.folder / f"{key}.ipynb").read_bytes())

    def write(self, key: str, notebook: Mapping[str, Any], modules: Mapping[str, str]) -> None:
        """Keep a notebook, and the digest of each module. The digests are written last, so an interrupted write is ignored."""
        (self.folder / f"{key}.json").unlink(missing_ok=True)
        for ending, content in ((".ipynb", notebook), (".json", modules)):
            with replacing(self.folder / f"{key}{ending}") as scratch:
                scratch.write_text(json.dumps(content), encoding="ascii")


def digest(paths: Iterable[Path], *facts: Any) -> str:
    """A short name for these ``facts``, and for the names and contents of the files at or below ``paths``."""
    whole = hashlib.sha256(repr(facts).encode())
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder.")
        files = sorted(entry for entry in path.rglob("*") if entry.is_file()) if path.is_dir() else [path]
        for file in files:
            with file.open("rb") as content:
                whole.update(
                    os.fsencode(file.relative_to(path.parent)) + hashlib.file_digest(content, "sha256").digest()
                )
    return whole.hexdigest()[:20]
