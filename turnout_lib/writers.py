"""Tables out, in a form that a spreadsheet opens as it was written and that the readers take back."""

import codecs
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from turnout_lib.curves.container import META_DEFAULTS, Curves
from turnout_lib.errors import InputError
from turnout_lib.files import publishing, replacing
from turnout_lib.logs import Logs
from turnout_lib.readers.cells import FORMULA_STARTS
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.samples import EXCEL_CELL_LIMIT
from turnout_lib.readers.tables import TEXT, read_tables

FORMATS = (".csv", ".tsv", ".xlsx", ".parquet")


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """Write CSV, TSV, xlsx or Parquet, by the ending of ``path``. No text can be taken for a formula."""
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise InputError(f"{path.name}: the name must end in one of {', '.join(FORMATS)}.")
    with replacing(path) as scratch:
        if suffix == ".parquet":
            frame.to_parquet(scratch, index=False)
        elif suffix == ".xlsx":
            if any(frame[name].astype(str).str.len().max() > EXCEL_CELL_LIMIT for name in _text_columns(frame)):
                raise InputError(
                    f"{path.name}: Excel would cut a cell at {EXCEL_CELL_LIMIT:,} characters. Write CSV or Parquet."
                )
            _without_formulas(frame).to_excel(scratch, index=False)
        else:
            scratch.write_bytes(csv_bytes(frame, separator="\t" if suffix == ".tsv" else ","))


def csv_bytes(frame: pd.DataFrame, header: bool = True, separator: str = ",") -> bytes:
    """A CSV file or, without the ``header``, more rows for one.

    The cells are those of pandas' ``to_csv``, which takes three times as long. Arrow's own writer would quote every text.
    """
    columns = [_csv_cells(column, separator) for _, column in frame.items()]
    lines = compute.binary_join_element_wise(*columns, _text(separator))
    lines = compute.if_else(compute.equal(lines, ""), _text('""'), lines)  # a blank line would be no row at all
    lines = pa.concat_arrays([lines, pa.array([_text("")])])  # so that the last one is ended too
    rows = compute.binary_join(pa.LargeListArray.from_arrays([0, len(lines)], lines), _text("\n"))[0].as_buffer()
    if not header:
        return rows.to_pybytes()
    names = csv_bytes(pd.DataFrame([frame.columns.astype(str)]), header=False, separator=separator)
    return b"".join([codecs.BOM_UTF8, names, rows])  # without the byte-order mark, Excel misreads Chinese


def _text(text: str) -> pa.Scalar:
    return pa.scalar(text, pa.large_string())


def _csv_cells(column: pd.Series, separator: str) -> pa.Array:
    """A column as text, quoted where it must be. Each different value is worked on once."""
    is_text = column.dtype.kind == "O"
    codes, values = pd.factorize(column.astype(TEXT) if is_text else column, use_na_sentinel=False)
    if column.dtype.kind == "f":
        values = values + 0  # -0.0 and 0.0 are one value, which is written 0.0
    cells = pd.Series(values).astype(TEXT).fillna("")
    if is_text:
        cells = _as_text(cells)
        needs_quotes = cells.str.contains(f'[{separator}"\r\n]')
        if needs_quotes.any():
            cells = cells.mask(needs_quotes, '"' + cells.str.replace('"', '""') + '"')
    return pa.table({"cells": cells})["cells"].cast(pa.large_string()).combine_chunks().take(codes)


def _text_columns(frame: pd.DataFrame) -> list[str]:
    return [name for name in frame if frame[name].dtype.kind == "O"]


def _without_formulas(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(**{name: _as_text(frame[name].astype(TEXT).fillna("")) for name in _text_columns(frame)})


def _as_text(cells: pd.Series) -> pd.Series:
    """An apostrophe before a cell keeps a spreadsheet from running it as a formula."""
    is_formula = cells.str.lstrip(" ").str.startswith(FORMULA_STARTS)
    return cells.mask(is_formula, "'" + cells) if is_formula.any() else cells


def curve_table(curves: Curves) -> pd.DataFrame:
    """The plain layout: a row for each operation and channel, with the samples packed in ``values``."""
    meta = curves.meta[list(META_DEFAULTS)].dropna(axis=1, how="all")
    if (meta["station"] == "").all():
        meta = meta.drop(columns="station")
    table = meta.loc[meta.index.repeat(len(curves.channels))].assign(channel=curves.channels * len(curves))
    if curves.simulated:
        table["simulated"] = "yes"
    rows = [row for curve in curves for row in curve]
    table["values"] = [",".join(f"{sample:.7g}" for sample in row.tolist()) for row in rows]
    return table[[not np.isnan(row).all() for row in rows]]


def write_curves(curves: Curves, path: Path) -> None:
    """Write the plain layout."""
    write_table(curve_table(curves), path)


def write_logs(logs: Logs, path: Path) -> None:
    """Write a table of text and labels or, if ``path`` has no ending, a folder with a file a log and ``labels.csv``."""
    table = logs.meta.rename(columns={"turnout": "train"})
    if logs.simulated:
        table["simulated"] = "yes"
    if path.suffix:
        write_table(table.assign(text=logs.texts), path)
        return
    with publishing(path, ["logs", "labels.csv"]) as new:
        (new / "logs").mkdir()
        for name, text in zip(table["file"], logs.texts, strict=True):
            (new / "logs" / name).write_text(text + "\n", encoding="utf-8")
        write_table(table.assign(file="logs/" + table["file"]), new / "labels.csv")


def write_simulated(data: Curves | Logs, path: Path) -> None:
    """Write simulated data, but never over a file that holds anything else."""
    if path.is_file() and path.stat().st_size and "simulated" not in read_tables(path, ReadOptions())[0].header:
        raise InputError(f"{path} exists and doesn't hold simulated data. Choose another --out, or delete it first.")
    if isinstance(data, Logs):
        write_logs(data, path)
    else:
        write_curves(data, path)
