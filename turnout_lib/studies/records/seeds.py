"""Run a chapter's experiment for several seeds, live or from the record."""

import inspect
import warnings
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from turnout_lib.evaluation.fingerprint import code_digest, digest
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.evaluation.runner import run_jobs
from turnout_lib.studies.records.store import RECORDED, Record, read_record, write_record

PROTOCOLS = ("autoencoder", "dbn", "som", "rbf", "lda", "comparison")
RECORDED_SEEDS = (1, 2, 3, 4)


def protocol(name: str) -> ModuleType:
    """The module of an experiment."""
    return import_module(
        "turnout_lib.studies." + ("comparisons.comparison" if name == "comparison" else f"papers.{name}.protocol")
    )


def _run_seed(name: str, code: str, data: Any, seed: int, quick: bool, settings: dict[str, Any]) -> Outcome:
    """``code`` is the experiment's digest: unused here, but part of the cache's key."""
    module = protocol(name)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # training lengths are the papers', or cut short on purpose
        warnings.filterwarnings("ignore", "The number of unique classes")
        return module.run(module.simulate(seed, quick) if data is None else data, seed, quick, **settings)


def protocol_code(name: str) -> str:
    """The digest of an experiment's code as it is now."""
    return code_digest([protocol(name).__name__])


def run_seeds(
    name: str,
    seeds: Sequence[int],
    data: Any = None,
    quick: bool = False,
    settings: dict[str, Any] | None = None,
    **runner: Any,
) -> list[Outcome]:
    """One outcome for each seed. Without ``data``, each seed simulates a fleet of its own."""
    return run_jobs(
        [partial(_run_seed, name, protocol_code(name), data, seed, quick, settings or {}) for seed in seeds], **runner
    )


def record_seeds(name: str, folder: Path = RECORDED, **runner: Any) -> None:
    """Run the further seeds at the paper's settings on simulated data, and store their scores."""
    scores = pd.concat([outcome.scores for outcome in run_seeds(name, RECORDED_SEEDS, **runner)])
    data = digest([protocol(name).simulate(seed, False) for seed in RECORDED_SEEDS])
    write_record(name, scores, {"code": protocol_code(name), "data": data, "seeds": RECORDED_SEEDS}, folder)


def recorded_seeds(name: str, settings: dict[str, Any]) -> Record | None:
    """The stored seeds, if they were run with today's code and these settings."""
    defaults = inspect.signature(protocol(name).run).parameters
    record = read_record(name)
    unchanged = all(
        value == defaults[key].default or not (value or defaults[key].default) for key, value in settings.items()
    )
    return record if record and unchanged and record.provenance["code"] == protocol_code(name) else None
