"""Records on disk: in ``data/recorded``, a folder for each study and a Parquet file for each method."""

import json
import os
import platform
import re
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.runner import versions
from turnout_lib.files import SHIPPED, replacing

RECORDED = SHIPPED / "data" / "recorded"


@dataclass
class Record:
    """One method's scores in one study, and where they came from.

    ``provenance`` holds the ``date``, ``commit``, ``hardware`` and library ``versions``; the ``method``, its ``place`` in
    the study and the study's ``costs``; digests of the ``settings`` and ``data``; and the ``probe``.
    """

    scores: pd.DataFrame
    provenance: dict[str, Any]


def environment() -> dict[str, Any]:
    """When, from which commit, with what and on what a result is being computed."""
    commit = ""
    if git := shutil.which("git"):
        commit = subprocess.run(
            [git, "rev-parse", "--short", "HEAD"], cwd=SHIPPED, capture_output=True, text=True
        ).stdout
    return {
        "date": date.today().isoformat(),
        "commit": commit.strip() or "unknown",
        "hardware": f"{os.cpu_count()} {platform.machine()} cores, {platform.system()}",
        "versions": {"python": platform.python_version(), **versions()},
    }


def record_path(study: str, method: str, folder: Path = RECORDED) -> Path:
    """Where a method's record is kept."""
    return folder / study / f"{'-'.join(re.findall('[a-z0-9]+', method.lower()))}.parquet"


def write_record(study: str, record: Record, folder: Path = RECORDED) -> None:
    """Store a record as one file that carries its own provenance."""
    scores = record.scores.reset_index(drop=True)
    scores.attrs = json.loads(json.dumps(record.provenance))
    with replacing(record_path(study, record.provenance["method"], folder)) as scratch:
        scores.to_parquet(scratch, compression="zstd")


def read_records(study: str, folder: Path = RECORDED) -> dict[str, Record]:
    """A study's records by method, in the study's order."""
    records = []
    for path in sorted((folder / study).glob("*.parquet")):
        scores = pd.read_parquet(path)
        records.append(Record(scores, dict(scores.attrs)))
        scores.attrs = {}
    records.sort(key=lambda record: record.provenance["place"])
    return {record.provenance["method"]: record for record in records}


def all_scores(records: Iterable[Record]) -> pd.DataFrame:
    """The scores of several records, as one table."""
    return pd.concat([record.scores for record in records], ignore_index=True)


def evidence_of(records: Iterable[Record]) -> Evidence:
    """The evidence in a study's records."""
    records = list(records)
    return Evidence(all_scores(records), records[0].provenance["costs"])


def facts_of(records: Iterable[Record], fact: str) -> str:
    """The different values of one fact of provenance, such as ``date``, in words."""
    return ", ".join(sorted({record.provenance[fact] for record in records}))
