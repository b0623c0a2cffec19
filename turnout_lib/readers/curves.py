"""The one way in for curve files."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from turnout_lib.curves.container import INTERVAL_S, Curves
from turnout_lib.errors import InputError
from turnout_lib.readers import duplicates, operations, refusals, repairs, units, wordings
from turnout_lib.readers.class_names import spell_labels
from turnout_lib.readers.folders import stations_from_folders
from turnout_lib.readers.labels import attach_labels
from turnout_lib.readers.layouts.headless import NoCurvesError
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks, count_reasons, skipped_table
from turnout_lib.readers.samples import MAX_SAMPLES
from turnout_lib.readers.stacks import traces_of
from turnout_lib.readers.tables import read_tables
from turnout_lib.readers.throws import number_throws
from turnout_lib.readers.times import at_one_offset
from turnout_lib.readers.turnouts import name_turnouts


def read_curves(path: str | Path, labels: str | Path | None = None, options: ReadOptions | None = None) -> Curves:
    """Read a table of curves, or a folder or zip archive of such tables.

    Parameters
    ----------
    path : str or Path
        CSV, TSV, xlsx, xls, ods or Parquet, gzipped or not. Samples may be packed in a cell, or have a column or a row
        each; or each throw may have a column.
    labels : str or Path, optional
        A separate table of labels, matched by ``operation_id``, by turnout and time, or by file name. A corrected
        ``operations.csv`` will do.
    options : ReadOptions, optional
        Settles what the file leaves open.

    Returns
    -------
    Curves
        The operations, in order of time where they have one, in amperes, watts and volts. Every input row is either
        part of an operation or listed in ``skipped``, and every assumption is in ``notes``.

    Raises
    ------
    InputError
        If the file is unreadable or ambiguous. The message names the cause, and the setting that settles it.

    Examples
    --------
    >>> from turnout_lib import read_curves
    >>> from turnout_lib.files import SHIPPED
    >>> curves = read_curves(SHIPPED / "data" / "samples" / "plain.csv")
    >>> curves
    Curves(6 operations, channels ('A', 'B', 'C'), 'plain.csv')
    >>> sorted(set(curves.meta["turnout"]))
    ['007', '1/3', 'NA']
    """
    path = Path(path)
    labels = Path(labels) if labels else None
    options = options or ReadOptions()
    remarks = Remarks()

    traces = _read_all(path, labels, options, remarks)
    pa.default_memory_pool().release_unused()  # frees the files' text before the curves are built
    traces = _drop_unusable(traces, remarks)
    traces = _standardise(traces, options, remarks)
    traces = _drop(traces, duplicates.repeated_traces(traces), wordings.DUPLICATE, remarks)
    traces = _repair(units.convert(traces, options, remarks), remarks)
    traces = number_throws(traces, remarks)

    channels = operations.channels_of(traces)
    values = operations.stack(traces, channels, remarks)
    meta = operations.describe_throws(traces)
    as_recorded = _unrepaired(traces, channels) if meta["time"].hasnans else values
    meta["operation_id"] = operations.identify(meta, as_recorded)

    copies = duplicates.find_copies(meta, values)
    traces = _drop(traces, traces["throw"].isin(copies), wordings.DUPLICATE, remarks)
    meta = duplicates.merge_labels(meta, copies).drop(index=list(copies))
    if meta["time"].notna().any():
        meta = meta.sort_values(["time", "turnout", "direction", "operation_id"])
    if all_zero := int((units.peaks_of(traces).groupby(traces["throw"]).max() == 0).sum()):
        remarks.note(wordings.ALL_ZERO(count=all_zero))
    _account_for_rows(traces, remarks)

    if meta["utc_offset_h"].isna().all():
        meta = meta.drop(columns=["utc_offset_h", "typed_time"])
    curves = Curves(
        values=[values[at] for at in meta.index.tolist()],
        channels=channels,
        meta=meta.drop(columns="typed_turnout"),
        source=path.name,
        simulated=bool(traces["simulated"].any()),
        notes=remarks.notes,
        skipped=skipped_table(remarks.skipped),
    )
    return attach_labels(curves, labels, options) if labels else curves


def _read_all(path: Path, labels: Path | None, options: ReadOptions, remarks: Remarks) -> pd.DataFrame:
    """The traces of every table that has samples."""
    if not (tables := read_tables(path, options, remarks, leave_out=labels)):
        raise NoCurvesError(refusals.NO_TABLES(file=path))
    return traces_of(tables, options, remarks)


def _drop_unusable(traces: pd.DataFrame, remarks: Remarks) -> pd.DataFrame:
    """Pass over traces that couldn't be read, or that contradict their own count."""
    if (too_long := traces["length"] > MAX_SAMPLES).any():
        trace = traces[too_long].iloc[0]
        raise InputError(
            f"{trace['file']}, row {trace['row']}: {trace['length']} samples; the limit is {MAX_SAMPLES} a curve."
        )
    problems = traces["problem"].to_numpy(copy=True)
    for at in np.flatnonzero((problems == "") & traces["count"].notna() & (traces["count"] != traces["length"])):
        problems[at] = wordings.WRONG_COUNT(stated=traces["count"].iloc[at], found=traces["length"].iloc[at])
    unusable = problems != ""
    return _drop(traces.drop(columns=["problem", "count"]), unusable, problems[unusable].tolist(), remarks)


def _standardise(traces: pd.DataFrame, options: ReadOptions, remarks: Remarks) -> pd.DataFrame:
    """One spelling for each class and turnout, one clock, and an interval for every trace."""
    if options.interval_s:
        traces["interval_s"] = options.interval_s
    elif traces["interval_s"].hasnans:
        remarks.note(wordings.INTERVAL_ASSUMED(ms=1000 * INTERVAL_S))
    traces = traces.assign(
        typed_turnout=traces["turnout"],
        typed_time=traces["time"],
        interval_s=traces["interval_s"].fillna(INTERVAL_S),
        label=spell_labels(traces["label"], options),
        station=stations_from_folders(traces, options, remarks),
    )
    return at_one_offset(name_turnouts(traces, remarks), remarks)


def _repair(traces: pd.DataFrame, remarks: Remarks) -> pd.DataFrame:
    traces = repairs.blank_implausible(traces.assign(unrepaired=traces["samples"]), remarks)
    traces = _drop(traces, traces["high"].isna(), wordings.NO_MEASUREMENTS, remarks)
    units.check_plausible(traces)
    return repairs.make_positive(traces, remarks)


def _unrepaired(traces: pd.DataFrame, channels: tuple[str, ...]) -> list[np.ndarray]:
    """The curves before any repair. An undated throw's id is a hash of these, so that a change to the repairs keeps its id."""
    with np.errstate(all="ignore"):
        return operations.stack(traces.assign(samples=traces["unrepaired"]), channels, Remarks())


def _rows_of(traces: pd.DataFrame) -> list[tuple[str, list[int]]]:
    """The file and the row numbers of each trace."""
    places = zip(*(traces[name].tolist() for name in ("file", "row", "rows")), strict=True)
    return [(file, [row] if rows is None else rows.tolist()) for file, row, rows in places]


def _drop(
    traces: pd.DataFrame, unwanted: pd.Series | np.ndarray, reason: str | list[str], remarks: Remarks
) -> pd.DataFrame:
    """Remove the ``unwanted`` traces, and list their rows as skipped. Give one ``reason`` for all, or one for each."""
    if not unwanted.any():
        return traces
    reasons = [reason] * int(unwanted.sum()) if isinstance(reason, str) else reason
    for (file, rows), why in zip(_rows_of(traces[unwanted]), reasons, strict=True):
        remarks.skip(file, rows, why)
    if unwanted.all():
        file, row, why = remarks.skipped[-1]
        raise InputError(refusals.NO_USABLE_CURVE(file=file, row=row, reason=why))
    return traces[~unwanted].reset_index(drop=True)


def _account_for_rows(traces: pd.DataFrame, remarks: Remarks) -> None:
    """List each unused row once, and add notes that count the reasons.

    A row with a column for each channel may have lost only some of them. It isn't listed, but its lost cells are counted.
    """
    if not remarks.skipped:
        return
    used = {(file, row) for file, rows in _rows_of(traces) for row in rows}
    unused = {(entry.file, entry.row): entry for entry in remarks.skipped if (entry.file, entry.row) not in used}
    in_used_rows = [entry for entry in remarks.skipped if (entry.file, entry.row) in used]
    cells_left_out = [entry for entry in in_used_rows if entry.reason != wordings.NO_SAMPLES]
    remarks.skipped = sorted(unused.values())
    counts = count_reasons(remarks.skipped, wordings.ROWS) + count_reasons(cells_left_out, wordings.CHANNEL_CELLS)
    remarks.notes = counts + remarks.notes
