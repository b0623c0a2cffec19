"""Scores that were computed earlier and ship in ``data/recorded``, each with where it came from."""

import json
import os
import platform
import shutil
import subprocess
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from turnout_lib.evaluation.runner import versions
from turnout_lib.files import SHIPPED, replacing

RECORDED = SHIPPED / "data" / "recorded"


@dataclass
class Record:
    """Scores for each seed and test unit, and their provenance: commit, code and data digests, versions and hardware."""

    scores: pd.DataFrame
    provenance: dict[str, Any]

    @property
    def origin(self) -> str:
        """The provenance in a few words."""
        facts = self.provenance
        return f"recorded on {facts['date']} at commit {facts['commit']}, on {facts['hardware']}"


def environment() -> dict[str, Any]:
    """When, from which commit, with what and on what a result is being computed."""
    git = shutil.which("git")
    described = (
        git
        and subprocess.run([git, "rev-parse", "--short", "HEAD"], cwd=SHIPPED, capture_output=True, text=True).stdout
    )
    return {
        "date": date.today().isoformat(),
        "commit": (described or "unknown").strip(),
        "hardware": f"{os.cpu_count()} {platform.machine()} cores, {platform.system()}",
        "versions": {"python": platform.python_version(), **versions()},
    }


def write_record(name: str, scores: pd.DataFrame, facts: dict[str, Any], folder: Path = RECORDED) -> None:
    """Store ``scores`` as one Parquet file that carries its own provenance."""
    scores = scores.reset_index(drop=True)
    scores.attrs = json.loads(json.dumps(environment() | facts))
    with replacing(folder / f"{name}.parquet") as scratch:
        scores.to_parquet(scratch, compression="zstd")


def read_record(name: str, folder: Path = RECORDED) -> Record | None:
    """The record of this name, if there is one."""
    if not (path := folder / f"{name}.parquet").exists():
        return None
    scores = pd.read_parquet(path)
    provenance, scores.attrs = dict(scores.attrs), {}
    return Record(scores, provenance)
