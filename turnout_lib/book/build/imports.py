"""Spare each process of a build an import that it has no use for."""

import sys
from importlib import import_module

#: jsonschema imports this package if it is there, and JupyterLab installs it. It takes most of a second to compile a
#: grammar for checking web addresses, which a build never does.
_ADDRESS_GRAMMAR = "rfc3987_syntax"


def import_jsonschema() -> None:
    """Load jsonschema, as nbformat and Jupyter Book soon will, without its optional grammar of web addresses."""
    if _ADDRESS_GRAMMAR in sys.modules:
        return
    sys.modules[_ADDRESS_GRAMMAR] = None  # type: ignore[assignment]  # makes importing it fail
    try:
        import_module("jsonschema")
    finally:
        del sys.modules[_ADDRESS_GRAMMAR]
