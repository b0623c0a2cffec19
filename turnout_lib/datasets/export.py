"""A real station's monitoring export. It states no licence, so it is never downloaded: it must be in ``TURNOUT_DATA``."""

import os
from functools import cache
from pathlib import Path

from turnout_lib.curves.container import Curves
from turnout_lib.errors import InputError
from turnout_lib.readers.curves import read_curves

#: The SHA-256 of the file that the recorded results were computed on.
EXPORT_HASH = "b8a84f259491bdd6baeeb7ea3491720dc83a7a720c210188994a2406fd109aa3"
_FILE = "station-export/turnoutActionCurve.xlsx"


@cache
def real_export() -> Curves:
    """Its 206 throws, which have no labels and are presumed healthy."""
    path = Path(os.environ.get("TURNOUT_DATA", ""), _FILE)
    if not path.is_file():
        raise InputError(f"This needs {_FILE} in the folder TURNOUT_DATA. See docs/data.md.")
    return read_curves(path)
