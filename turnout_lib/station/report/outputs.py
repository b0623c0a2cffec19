"""Write a diagnosis: tables for a spreadsheet, and the report."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.files import publishing
from turnout_lib.logs import Logs
from turnout_lib.notes import in_language
from turnout_lib.station.alarms import ACKNOWLEDGED, CLOSED, OPEN
from turnout_lib.station.detect.terms import CHINESE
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
    "turnout_group", "event_id", "machine", "second_diagnosis",
]  # fmt: skip
ALARM_COLUMNS = [
    "alarm_id", "turnout", "state", "opened", "diagnosis", "throws", "status", "latest", "normal_since", "recurrence_of", "basis",
    "stage", "symptom", "reason", "likely_cause", "check_first", "finding", "closed", "group", "returned", "fresh", "raised",
    "acknowledged", "machine", "second_diagnosis", "came_back",
]  # fmt: skip
#: Programs and label files match the words in these columns, so they stay English. A Chinese table adds their Chinese.
_TERMS = ("status", "state", "diagnosis")
_STATES = {OPEN: "未确认", ACKNOWLEDGED: "已确认", CLOSED: "已关闭"}


def worded(table: pd.DataFrame, language: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
    """Those of the ``columns`` that ``table`` has (by default, all), with its sentences in one language."""
    shown = table.filter(columns or [name for name in table if not name.endswith("_zh")])
    if language != "zh":
        return shown
    sentences = {name: table[f"{name}_zh"] for name in shown if f"{name}_zh" in table and name not in _TERMS}
    terms = {f"{name}_zh": table[name].map(CHINESE | _STATES) for name in _TERMS if name in shown}
    if "diagnosis_zh" in table:
        terms["diagnosis_zh"] = (
            table["diagnosis_zh"].replace("", None).fillna(terms["diagnosis_zh"]).fillna(table["diagnosis"])
        )
    return shown.assign(**sentences, **terms)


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
    tables = {
        "operations.csv": worded(review.operations, language, OPERATION_COLUMNS),
        "turnouts.csv": worded(review.turnouts, language),
    }
    if with_alarms:
        tables["alarms.csv"] = worded(review.alarms, language, ALARM_COLUMNS)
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
