"""The long studies by name."""

from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

from turnout_lib.evaluation.fingerprint import code_digest, digest
from turnout_lib.evaluation.runner import run_jobs
from turnout_lib.studies.records.store import RECORDED, write_record

#: Each study's module. The station tool's own trial lives with that tool.
STUDIES = {
    name: f"turnout_lib.studies.comparisons.{name}"
    for name in ("actuator", "few_shot", "curves", "unknown", "health", "text")
}
STUDIES["alarms"] = "turnout_lib.studies.comparisons.alarms"


def study_code(name: str) -> str:
    """The digest of a study's code as it is now."""
    return code_digest([STUDIES[name]])


def record_study(name: str, folder: Path = RECORDED, **runner: Any) -> None:
    """Run a study and store its scores. Finished jobs come from the runner's cache."""
    code, jobs = study_code(name), import_module(STUDIES[name]).jobs()
    data = digest([argument for job in jobs for argument in job.args if hasattr(argument, "meta")])
    write_record(name, pd.concat(run_jobs(jobs, **runner)), {"code": code, "data": data}, folder)
