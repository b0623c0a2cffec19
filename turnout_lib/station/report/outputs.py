"""Write a diagnosis: tables for a spreadsheet, and the report."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.files import publishing
from turnout_lib.logs import Logs
from turnout_lib.notes import in_language
from turnout_lib.station.diagnosis import Diagnosis
from turnout_lib.station.report.page import curve_report, log_report
from turnout_lib.station.report.review import Review, review_of
from turnout_lib.writers import write_table

if TYPE_CHECKING:
    from turnout_lib.station.model.trained import Model

REPORT = "report.html"
OUTPUTS = (REPORT, "operations.csv", "turnouts.csv", "skipped.csv", "alarms.csv")
OPERATION_COLUMNS = [
    "operation_id", "turnout", "time", "direction", "status", "diagnosis", "confidence", "from_s", "to_s", "reason", "basis",
    "likely_cause", "check_first", "score", "reference", "step_checked", "stage", "symptom", "position_checked",
    "turnout_group", "event_id",
]  # fmt: skip
ALARM_COLUMNS = [
    "alarm_id", "turnout", "state", "opened", "diagnosis", "throws", "status", "latest", "normal_since", "recurrence_of", "basis",
    "stage", "symptom", "reason", "likely_cause", "check_first", "finding", "closed",
]  # fmt: skip


def worded(table: pd.DataFrame, language: str) -> pd.DataFrame:
    """``table`` with its sentences in one language. Names stay English, since programs and label files match them."""
    translated = [name.removesuffix("_zh") for name in table if name.endswith("_zh")]
    chinese = {name: table[f"{name}_zh"] for name in translated if language == "zh" and name != "diagnosis"}
    return table.assign(**chinese).drop(columns=[f"{name}_zh" for name in translated])


def operations_table(diagnosis: Diagnosis | Review, language: str) -> pd.DataFrame:
    """The rows of ``operations.csv``, with reasons and advice in ``language``."""
    return worded(diagnosis.operations, language)[OPERATION_COLUMNS]


def for_spreadsheet(table: pd.DataFrame, simulated: bool) -> pd.DataFrame:
    """``table`` with its numbers rounded, and marked if it is simulated."""
    rounded = {name: column.astype(float).round(4) for name, column in table.select_dtypes("float").items()}
    rounded.pop("interval_s", None)  # it is data, and no estimate
    return table.assign(**rounded, **({"simulated": "yes"} if simulated else {}))


def write_diagnosis(diagnosis: Diagnosis, folder: str | Path) -> Path:
    """Write the report and the tables of a diagnosis, all or none.

    Parameters
    ----------
    diagnosis : Diagnosis
        What ``diagnose`` returned. Its ``options.language`` is that of the tables, and the one that the report opens in.
    folder : str or Path
        Gets ``report.html``, ``operations.csv``, ``turnouts.csv`` and ``skipped.csv``. It is made if need be.

    Returns
    -------
    Path
        The report.

    Raises
    ------
    InputError
        If one of those files is there already, and was written by something else or has been edited.

    Examples
    --------
    >>> import tempfile
    >>> from turnout_lib import diagnose, write_diagnosis
    >>> from turnout_lib.simulate.history import simulate_history
    >>> diagnosis = diagnose(simulate_history("ZD6", 40))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_diagnosis(diagnosis, folder).name
    'report.html'
    """
    return write_review(review_of(diagnosis), Path(folder))


def write_review(review: Review, folder: Path, with_alarms: bool = False) -> Path:
    """The same for a review. Only a store knows an alarm's state, so only its review is written ``with_alarms``."""
    language = review.options.language
    tables = {"operations.csv": operations_table(review, language), "turnouts.csv": worded(review.turnouts, language)}
    if with_alarms:
        tables["alarms.csv"] = worded(review.alarms, language)[ALARM_COLUMNS]
    return _write(folder, curve_report(review), tables, review.read, language)


def write_log_diagnosis(
    logs: Logs, model: "Model", operations: pd.DataFrame, trains: pd.DataFrame, folder: str | Path, language: str = "en"
) -> Path:
    """The same for logs."""
    report = log_report(logs, model, operations, trains, language)
    return _write(Path(folder), report, {"operations.csv": operations, "turnouts.csv": trains}, logs, language)


def _write(folder: Path, report: str, tables: Mapping[str, pd.DataFrame], read: Curves | Logs, language: str) -> Path:
    reasons = [in_language(reason, language) for reason in read.skipped["reason"]]
    with publishing(folder, [REPORT, *tables, "skipped.csv"]) as new:
        (new / REPORT).write_text(report, encoding="utf-8")
        write_table(read.skipped.assign(reason=reasons), new / "skipped.csv")
        for name, table in tables.items():
            write_table(for_spreadsheet(table, read.simulated), new / name)
    return folder / REPORT
