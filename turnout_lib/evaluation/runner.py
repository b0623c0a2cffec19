"""The one experiment runner: parallel through joblib, and cached by code, settings and data."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import joblib
from threadpoolctl import threadpool_limits

from turnout_lib.errors import InputError
from turnout_lib.evaluation.fingerprint import job_digest
from turnout_lib.files import replacing

_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "torch", "numba", "gensim", "minisom", "aeon", "tomotopy")


@cache
def versions() -> dict[str, str]:
    """The installed versions of the libraries that results depend on."""
    found = {}
    for name in _LIBRARIES:
        try:
            found[name] = version(name)
        except PackageNotFoundError:
            continue
    return found


def run_jobs(
    jobs: Iterable[partial],
    cache_dir: Path | None = None,
    workers: int | None = None,
    done: Callable[[], Any] = lambda: None,
    keys: Iterable[Any] | None = None,
) -> list[Any]:
    """Call each job on one thread, and return the results in order.

    Each result is stored in ``cache_dir`` as soon as it exists, so a run that was killed resumes where it stopped. Inside
    ``joblib.parallel_config(backend="dask")`` the jobs go to that cluster; the cache stays on this machine. A job is
    known there by its arguments, or by its entry in ``keys``.
    """
    jobs = list(jobs)
    known_by = zip(jobs, keys or ([job.args, job.keywords] for job in jobs), strict=True)
    paths = [cache_dir / f"{_key(job, arguments)}.joblib" if cache_dir else None for job, arguments in known_by]
    results = {i: joblib.load(path) for i, path in enumerate(paths) if path and path.exists()}
    for _ in results:
        done()
    waiting = [joblib.delayed(_call)(i, job) for i, job in enumerate(jobs) if i not in results]
    for i, result in joblib.Parallel(workers, return_as="generator_unordered", batch_size=1)(waiting):
        results[i] = result
        if path := paths[i]:
            with replacing(path) as scratch:
                joblib.dump(result, scratch)
        done()
    return [results[i] for i in range(len(jobs))]


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Send the runner's jobs to a Dask scheduler, if an address is given."""
    if address is None:
        yield
        return
    if not find_spec("distributed"):
        raise InputError("A Dask cluster needs the 'cluster' extra, which isn't installed.")
    from distributed import Client

    with Client(address), joblib.parallel_config(backend="dask"):
        yield


def _key(job: partial, arguments: Any) -> str:
    return job_digest([job.func.__module__, job.func.__name__, arguments, versions()])


def _call(number: int, job: partial) -> tuple[int, Any]:
    with threadpool_limits(1):
        return number, job()
