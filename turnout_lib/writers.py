"""Tables out, in a form that a spreadsheet opens as it was written and that the readers take back."""

from pathlib import Path

import numpy as np
import pandas as pd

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
    """A CSV file or, without the ``header``, more rows for one."""
    text = _without_formulas(frame).to_csv(sep=separator, header=header, index=False, lineterminator="\n")
    return text.encode("utf-8-sig" if header else "utf-8")  # without the byte-order mark, Excel misreads Chinese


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
