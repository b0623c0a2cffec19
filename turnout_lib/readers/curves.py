"""The one way in for curve files."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from turnout_lib.curves.container import SKIPPED_COLUMNS, Curves
from turnout_lib.errors import InputError
from turnout_lib.readers import cells, operations, units
from turnout_lib.readers.labels import attach_labels
from turnout_lib.readers.layouts import NoCurvesError, Skip, read_traces
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.tables import TABLES, list_files, read_tables
from turnout_lib.readers.turnouts import name_turnouts


def read_curves(path: str | Path, labels: str | Path | None = None, options: ReadOptions | None = None) -> Curves:
    """Read a table of curves, or a folder of such tables.

    Parameters
    ----------
    path : path
        CSV, TSV, xlsx, xls or Parquet, with a packed cell, a column or a row for each sample.
    labels : path, optional
        A separate table of labels, matched by ``operation_id``, by turnout and time, or by file name.
    options : ReadOptions, optional
        Settles what the file leaves open.

    Returns
    -------
    Curves
        Every input row is either part of an operation or listed in ``skipped``.

    Raises
    ------
    InputError
        If the file is unreadable or ambiguous. The message names the cause, and the setting that settles it.
    """
    path, options = Path(path), options or ReadOptions()
    skipped: list[tuple[str, int, str]] = []
    notes: list[str] = []

    def skip(file: str, rows: Iterable[int], reason: str) -> None:
        skipped.extend((file, row, reason) for row in rows)

    traces = _read_all(path, Path(labels) if labels else None, options, skip, notes)
    traces = operations.drop_unusable(traces.assign(label=cells.labels(traces["label"], options)), skip)
    if traces.empty:
        file, row, reason = skipped[-1]
        raise InputError(f"{file}, row {row}: {reason}. No row holds a usable curve.")
    traces = name_turnouts(traces.assign(typed_turnout=traces["turnout"]), Remarks(notes))
    values, channels, meta = operations.gather(units.convert(traces, options, notes), options, notes)
    used = {(file, row) for file, rows in zip(traces["file"], traces["rows"], strict=True) for row in rows}
    # A row with a column for each channel may give some channels and not others.
    notes += _count_reasons(
        [s for s in skipped if s[:2] in used and s[2] != "no samples"], "channel cells were left out"
    )
    skipped = sorted({s[:2]: s for s in skipped if s[:2] not in used}.values())
    curves = Curves(
        values,
        channels,
        meta,
        path.name,
        bool(traces["simulated"].any()),
        _count_reasons(skipped, "rows were skipped") + notes,
        pd.DataFrame(skipped, columns=SKIPPED_COLUMNS),
    )
    if dead := sum(not np.nansum(np.abs(curve)) for curve in values):
        curves.notes.append(f"{dead} operations are zero throughout, as in an open circuit; they are kept.")
    return attach_labels(curves, Path(labels), options) if labels else curves


def _read_all(path: Path, labels: Path | None, options: ReadOptions, skip: Skip, notes: list[str]) -> pd.DataFrame:
    files = list_files(path) if path.is_dir() else [path]
    parts, refusals = [], []
    for file in files:
        if labels and file.resolve() == labels.resolve() and path.is_dir():
            continue
        if path.is_dir() and file.suffix.lower() not in TABLES:
            notes.append(f"{file.name} is not a table and was not read.")
            continue
        for table in read_tables(file, options):
            if path.is_dir():
                table.name = (file.relative_to(path).parent / table.name).as_posix()
            try:
                parts.append(read_traces(table, options, skip))
                skip(table.name, table.above, "a title, a total or a repeated header")
            except NoCurvesError as error:
                refusals.append(error)
                skip(table.name, table.above + table.numbers, "in a table that has no samples")
    if not parts:
        raise refusals[0] if refusals else NoCurvesError(f"{path}: holds no table ({', '.join(TABLES)}).")
    return pd.concat(parts, ignore_index=True)


def _count_reasons(skipped: list[tuple[str, int, str]], what: str) -> list[str]:
    duplicates = sum(reason == operations.DUPLICATE for _, _, reason in skipped)
    others = [entry for entry in skipped if entry[2] != operations.DUPLICATE]
    notes = [f"{duplicates} duplicate {what}."] if duplicates else []
    first = {reason: (file, row) for file, row, reason in reversed(others)}
    common = Counter(reason for _, _, reason in others).most_common(5)
    notes += [f"{n} {what}: {reason} (first: {first[reason][0]}, row {first[reason][1]})." for reason, n in common]
    if rest := len(others) - sum(n for _, n in common):
        notes.append(f"{rest} more {what} for other reasons.")
    return notes
