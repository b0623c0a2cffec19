"""Find the records that no longer describe today's code, and make them again."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.evaluation.fingerprint import settings_digest
from turnout_lib.evaluation.runner import run_jobs
from turnout_lib.studies.records.probe import TOLERANCE, Probe
from turnout_lib.studies.records.registry import STUDIES, study
from turnout_lib.studies.records.store import RECORDED, Record, environment, read_records, record_path, write_record
from turnout_lib.studies.study import Study

Report = Callable[[str], Any]


def stale_methods(study: Study, folder: Path = RECORDED) -> dict[str, str]:
    """The methods whose records are missing, out of date or left over, each with the reason."""
    records = read_records(study.name, folder)
    data = settings_digest(study.data())
    stale = dict.fromkeys(records.keys() - study.methods.keys(), "it is no longer in the study")
    for method, settings in study.methods.items():
        if method not in records:
            stale[method] = "it has no record"
            continue
        facts = records[method].provenance
        if facts["data"] != data:
            stale[method] = "the data has changed"
        elif facts["settings"] != settings_digest(settings) or facts["costs"] != study.costs:
            stale[method] = "its settings have changed"
        elif not Probe.of(study, method).agrees_with(Probe(**facts["probe"]), study.tolerances.get(method, TOLERANCE)):
            stale[method] = "its probe gives other answers"
    return stale


def identity(study: Study, method: str) -> dict[str, Any]:
    """The facts that a record made now would store, by which it is later judged current or stale."""
    return {
        "method": method,
        "place": list(study.methods).index(method),
        "costs": study.costs,
        "settings": settings_digest(study.methods[method]),
        "data": settings_digest(study.data()),
        "probe": asdict(Probe.of(study, method)),
    }


def record_method(study: Study, method: str, folder: Path = RECORDED, **runner: Any) -> None:
    """Run one method's jobs and store their scores. Finished jobs come from the runner's cache."""
    provenance = environment() | identity(study, method)
    scores = pd.concat(run_jobs(study.jobs(method), **runner))
    write_record(study.name, Record(scores, provenance), folder)


def check_records(names: Sequence[str], folder: Path = RECORDED) -> list[str]:
    """A line for each stale record of the studies ``names``, or of all."""
    return [
        f"{name}, {method}: {reason}."
        for name in names or STUDIES
        for method, reason in stale_methods(study(name), folder).items()
    ]


def record_studies(
    names: Sequence[str], methods: Collection[str], afresh: bool, folder: Path, report: Report, **runner: Any
) -> None:
    """Record the ``methods`` named; or else every method if ``afresh``; or else the stale ones."""
    studies = [study(name) for name in names or STUDIES]
    known = {method for each in studies for method in each.methods}
    if strange := set(methods) - known:
        raise InputError(f"No method {strange.pop()!r} in these studies. Choose from: {'; '.join(sorted(known))}.")
    for each in studies:
        for left_over in read_records(each.name, folder).keys() - each.methods.keys():
            record_path(each.name, left_over, folder).unlink()
        wanted = methods or (each.methods if afresh else stale_methods(each, folder))
        if not wanted:
            report(f"{each.name}: current")
        for method in (method for method in each.methods if method in wanted):
            began = time.monotonic()
            record_method(each, method, folder, **runner)
            report(f"{each.name}, {method}: recorded in {time.monotonic() - began:.0f} s")
