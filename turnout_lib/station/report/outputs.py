"""Write a diagnosis: two tables for a spreadsheet, and the report."""

from pathlib import Path
from typing import Any

import pandas as pd

from turnout_lib.files import publishing
from turnout_lib.logs import Logs
from turnout_lib.station.diagnosis import Diagnosis
from turnout_lib.station.model.trained import Model
from turnout_lib.station.report.page import curve_report, log_report
from turnout_lib.writers import write_table

OUTPUTS = ("report.html", "operations.csv", "turnouts.csv", "skipped.csv")
_COLUMNS = [
    "operation_id",
    "turnout",
    "time",
    "direction",
    "status",
    "diagnosis",
    "confidence",
    "from_s",
    "to_s",
    "reason",
    "basis",
    "likely_cause",
    "check_first",
    "score",
    "reference",
    "step_checked",
    "stage",
    "symptom",
    "position_checked",
    "turnout_group",
    "event_id",
]


def operations_table(diagnosis: Diagnosis, language: str) -> pd.DataFrame:
    """The rows of ``operations.csv``, with reasons and advice in ``language``."""
    table = diagnosis.operations
    told = ("reason", "likely_cause", "check_first") if language == "zh" else ()
    return table.assign(**{name: table[f"{name}_zh"] for name in told})[_COLUMNS]


def write_diagnosis(diagnosis: Diagnosis, folder: str | Path) -> Path:
    """Write ``OUTPUTS`` into ``folder``, all or none, and return the report's path."""
    tables = {language: operations_table(diagnosis, language) for language in ("en", "zh")}
    report = curve_report(diagnosis, tables)
    return _write(Path(folder), report, tables[diagnosis.options.language], diagnosis.turnouts, diagnosis.curves)


def write_log_diagnosis(
    logs: Logs, model: Model, operations: pd.DataFrame, trains: pd.DataFrame, folder: str | Path, language: str = "en"
) -> Path:
    """The same for logs."""
    return _write(Path(folder), log_report(logs, model, operations, trains, language), operations, trains, logs)


def _write(folder: Path, report: str, operations: pd.DataFrame, turnouts: pd.DataFrame, data: Any) -> Path:
    mark = {"simulated": "yes"} if data.simulated else {}
    with publishing(folder, OUTPUTS) as new:
        (new / OUTPUTS[0]).write_text(report, encoding="utf-8")
        for name, table in zip(
            OUTPUTS[1:], (operations.assign(**mark), turnouts.assign(**mark), data.skipped), strict=True
        ):
            write_table(table.round(dict.fromkeys(table.select_dtypes("float"), 4)), new / name)
    return folder / OUTPUTS[0]
