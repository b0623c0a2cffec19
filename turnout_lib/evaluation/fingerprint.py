"""Digests of code and data, so that a stored result is never taken for a current one."""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from turnout_lib.curves.container import Curves
from turnout_lib.files import PACKAGE, SHIPPED
from turnout_lib.logs import Logs

#: These only bring data in, and data has a digest of its own.
_PLUMBING = tuple(f"{PACKAGE.name}.{name}" for name in ("errors", "files", "readers"))


def code_digest(modules: Iterable[str]) -> str:
    """A digest of these modules and all of ours that they import. Comments, docstrings and layout don't count."""
    found: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        path = PACKAGE.parent.joinpath(*name.split(".")).with_suffix(".py")
        if (
            name not in found
            and name.startswith(f"{PACKAGE.name}.")
            and not name.startswith(_PLUMBING)
            and path.is_file()
        ):
            found[name], imports = _read(path, path.stat().st_mtime_ns)
            waiting += imports
    if f"{PACKAGE.name}.simulate.catalogue" in found:
        found["catalogue"] = (SHIPPED / "data" / "catalogue.yml").read_text(encoding="utf-8")
    return hashlib.sha256(repr(sorted(found.items())).encode()).hexdigest()[:16]


@cache
def _read(path: Path, _changed: int) -> tuple[str, list[str]]:
    tree, imports = ast.parse(path.read_text(encoding="utf-8")), []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            imports += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            node.body[0] = ast.Pass()
    # Node types and constants, not ast.dump, whose text differs between versions of Python.
    fields = ("id", "attr", "name", "arg", "module")
    parts = [
        (
            type(node).__name__,
            repr(node.value) if isinstance(node, ast.Constant) else [getattr(node, f, "") for f in fields],
            len(list(ast.iter_child_nodes(node))),
        )
        for node in ast.walk(tree)
    ]
    return repr(parts), imports


def digest(value: Any) -> str:
    """A digest of data and settings. An estimator's includes the code of our classes within it."""
    if isinstance(value, Curves | Logs):
        content = value.texts if isinstance(value, Logs) else [value.channels, *value.flat()]
        return joblib.hash([content, value.meta.to_csv(), value.source, value.simulated])
    if hasattr(value, "get_params"):
        kind = type(value)
        return joblib.hash(
            [kind.__module__, kind.__name__, code_digest([kind.__module__]), digest(value.get_params(deep=False))]
        )
    if isinstance(value, dict):
        return joblib.hash([(repr(key), digest(item)) for key, item in value.items()])
    if isinstance(value, list | tuple):
        return joblib.hash([digest(item) for item in value])
    return joblib.hash(value if isinstance(value, np.ndarray) or not np.isscalar(value) else repr(value))
