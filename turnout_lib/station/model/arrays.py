"""``Stored`` parts in a zip: a JSON tree, whose arrays are ``.npy`` files named by their place in it."""

import io
from collections.abc import Mapping
from typing import Any
from zipfile import ZipFile

import numpy as np
from scipy import sparse

from turnout_lib.methods.storing import Stored

_SPARSE_ARRAYS = ("data", "indices", "indptr")


def write_tree(value: Any, archive: ZipFile, place: str) -> Any:
    """Write the arrays within ``value`` below ``place``, and return the JSON that describes it."""

    def below(item: Any, name: object) -> Any:
        return write_tree(item, archive, f"{place}/{name}")

    if isinstance(value, Stored):
        settings = {name: below(item, f"settings/{name}") for name, item in value.settings.items()}
        return {"part": value.part, "settings": settings, "fitted": {k: below(v, k) for k, v in value.fitted.items()}}
    if isinstance(value, np.ndarray):
        with archive.open(f"{place}.npy", "w", force_zip64=True) as file:
            np.save(file, np.array(value.tolist()) if value.dtype == object else value, allow_pickle=False)
        return {"array": f"{place}.npy"}
    if sparse.issparse(value):
        rows = value.tocsr()
        return {"sparse": [below(getattr(rows, name), name) for name in _SPARSE_ARRAYS], "shape": rows.shape}
    if isinstance(value, Mapping):
        return {"mapping": [[below(key, "key"), below(item, n)] for n, (key, item) in enumerate(value.items())]}
    if isinstance(value, list | tuple | range):
        items = [below(item, n) for n, item in enumerate(value)]
        return items if isinstance(value, list) else {"tuple": items}
    return value.item() if isinstance(value, np.generic) else value


def read_tree(tree: Any, archive: ZipFile) -> Any:
    """The reverse of ``write_tree``."""

    def read(item: Any) -> Any:
        return read_tree(item, archive)

    match tree:
        case {"part": part, "settings": settings, "fitted": fitted}:
            return Stored(part, *({name: read(item) for name, item in each.items()} for each in (settings, fitted)))
        case {"array": name}:
            return read_array(archive, name)
        case {"sparse": arrays, "shape": shape}:
            return checked_sparse(sparse.csr_matrix(tuple(read(arrays)), tuple(shape)))
        case {"mapping": pairs}:
            return dict(read(pairs))
        case {"tuple": items}:
            return tuple(read(items))
        case list():
            return [read(item) for item in tree]
    return tree


def read_array(archive: ZipFile, name: str) -> np.ndarray:
    """An ``.npy`` file of the archive. One that holds a pickle is refused."""
    return np.load(io.BytesIO(archive.read(name)), allow_pickle=False)


def checked_sparse(matrix: Any) -> Any:
    """The matrix, if its indices lie within it. SciPy's products take that on trust."""
    matrix.check_format(full_check=True)
    return matrix
