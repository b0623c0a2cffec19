"""On-board logs and fault reports: a table of text, or a folder of files with a table of labels."""

from pathlib import Path

import numpy as np
import pandas as pd

from turnout_lib.curves.container import SKIPPED_COLUMNS, UNKNOWN
from turnout_lib.errors import InputError
from turnout_lib.logs import Logs
from turnout_lib.readers import cells
from turnout_lib.readers.columns import Columns
from turnout_lib.readers.labels import file_key, label_columns, look_up
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.tables import TABLES, list_files, read_tables
from turnout_lib.readers.text import read_text

LOG_FILES = (".txt", ".log")


class NoLogsError(InputError):
    """A file or folder holds nothing that could be a log."""


def read_logs(path: str | Path, labels: str | Path | None = None, options: ReadOptions | None = None) -> Logs:
    """Read a table with a ``text`` column, a folder of ``.txt`` or ``.log`` files, or one such file.

    ``labels`` is a table with ``file``, ``label`` and optionally ``label2``. In a folder, a table called ``labels``
    is found without being named.
    """
    path, options = Path(path), options or ReadOptions()
    notes: list[str] = []
    if path.is_dir() or path.suffix.lower() in LOG_FILES:
        files = list_files(path) if path.is_dir() else [path]
        labels = labels or next((f for f in files if f.stem.lower() in ("labels", "标签") and f.suffix in TABLES), None)
        frame = _from_files(
            path, [f for f in files if not labels or f.resolve() != Path(labels).resolve()], options, notes
        )
    else:
        frame = _from_table(path, options)
    if labels:
        columns = label_columns(Path(labels), options)
        if "file" not in columns.at:
            raise InputError(f"{columns.table.name}: needs a 'file' column that names each log.")
        keys = columns.text("file").map(file_key).to_frame("file")
        found = look_up(frame["file"].map(file_key).to_frame(), keys, _facts(columns), columns.table.name, notes)
        frame = frame.assign(**found.fillna(frame[list(found)]))
    frame["text"] = ["\n".join(text.splitlines()).strip() for text in frame["text"]]
    frame["reason"] = np.where(frame["text"] == "", "no text", "")
    frame.loc[frame.duplicated(["text", "label", "label2"]) & (frame["reason"] == ""), "reason"] = "duplicate text"
    skipped = frame.loc[frame["reason"] != "", SKIPPED_COLUMNS].reset_index(drop=True)
    notes += [f"{n} logs were skipped: {reason}." for reason, n in skipped["reason"].value_counts().items()]
    frame = frame[frame["reason"] == ""].reset_index(drop=True)
    if frame.empty:
        raise InputError(f"{path.name}: holds no text.")
    meta = frame[["file", "turnout"]].assign(
        **{name: cells.labels(frame[name], options) for name in ("label", "label2")}
    )
    return Logs(frame["text"].tolist(), meta, path.name, bool(frame["simulated"].any()), notes, skipped)


def _facts(columns: Columns) -> pd.DataFrame:
    facts = {name: columns.text(name) for name in ("label", "label2", "turnout")}
    if (
        "diagnosis" in columns.at
    ):  # a corrected operations.csv: its level1 is the label, and its diagnosis the finer one
        named = columns.text("diagnosis").mask(columns.text("diagnosis") == UNKNOWN, "")
        facts |= {"label": columns.labels.where(named != "", ""), "label2": named}
    return pd.DataFrame(facts).assign(simulated=columns.simulated)


def _from_table(path: Path, options: ReadOptions) -> pd.DataFrame:
    parts = []
    for table in read_tables(path, options):
        if "text" in (columns := Columns(table, options)).at:
            names = columns.text("file").where(
                lambda names: names != "", [f"{table.name} row {n}" for n in table.numbers]
            )
            parts.append(_facts(columns).assign(text=columns.text("text"), file=names, row=table.numbers))
    if not parts:
        raise NoLogsError(f"{path.name}: no 'text' column. Rename it, or set read.columns: {{YOUR HEADER: text}}.")
    return pd.concat(parts, ignore_index=True)


def _from_files(path: Path, files: list[Path], options: ReadOptions, notes: list[str]) -> pd.DataFrame:
    logs = [file for file in files if file.suffix.lower() in LOG_FILES]
    if not logs:
        raise NoLogsError(f"{path}: holds no {' or '.join(LOG_FILES)} files.")
    notes += [f"{file.name} is not a log and was not read." for file in sorted(set(files) - set(logs))]
    names = [file.relative_to(path).as_posix() if path.is_dir() else file.name for file in logs]
    frame = pd.DataFrame({"file": names, "text": [read_text(file, options.encoding) for file in logs]})
    return frame.assign(row=1, label="", label2="", turnout="", simulated=False)


def read_lexicon(path: str | Path) -> list[str]:
    """A fault lexicon: a word or phrase on each line."""
    if not (entries := [line.strip() for line in read_text(Path(path)).splitlines() if line.strip()]):
        raise InputError(f"{Path(path).name}: the lexicon is empty.")
    return entries
