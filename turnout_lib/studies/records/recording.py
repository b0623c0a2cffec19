"""One command's worth of recording."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import joblib

from turnout_lib.errors import InputError
from turnout_lib.studies.records.registry import STUDIES, record_study, study_code
from turnout_lib.studies.records.seeds import PROTOCOLS, protocol_code, record_seeds
from turnout_lib.studies.records.store import RECORDED

RECORDERS: dict[str, Callable[..., None]] = {name: partial(record_seeds, name) for name in PROTOCOLS}
RECORDERS |= {name: partial(record_study, name) for name in STUDIES}


def current_code(name: str) -> str:
    """The code digest that a record made today would have."""
    return study_code(name) if name in STUDIES else protocol_code(name)


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Send the runner's jobs to a Dask scheduler, if an address is given."""
    if address is None:
        yield
        return
    from distributed import Client

    with Client(address), joblib.parallel_config(backend="dask"):
        yield


def record_all(
    names: Sequence[str],
    folder: Path | None,
    cache_dir: Path,
    workers: int,
    cluster: str | None,
    report: Callable[[str], Any],
) -> None:
    """Recompute the records ``names``, or all of them."""
    if strange := set(names) - set(RECORDERS):
        raise InputError(f"No study {strange.pop()!r}. Choose from: {', '.join(RECORDERS)}.")
    with on_cluster(cluster):
        for name in names or RECORDERS:
            began = time.monotonic()
            report(f"{name}: running")
            RECORDERS[name](folder or RECORDED, cache_dir=cache_dir, workers=workers)
            report(f"{name}: recorded in {time.monotonic() - began:.0f} s")
