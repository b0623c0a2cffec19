"""Any table file, as a header and columns of text."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from turnout_lib.errors import InputError
from turnout_lib.readers import refusals, wordings
from turnout_lib.readers.formats import HEADER_ROWS, TABLES, Grid, read_grids
from turnout_lib.readers.headers import roles_in
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.sources import Source, is_collection, list_sources

TEXT = pd.StringDtype("pyarrow", na_value=np.nan)
#: A row whose first cell is one of these sums up the others.
_SUMMARY = r"^\s*(total|sum|average|合计|总计|平均)[:：]?\s*$"
#: What a column holds is judged from this many of its first cells.
_CELLS_JUDGED = 200


@dataclass
class Table:
    """One sheet or file.

    Attributes
    ----------
    name : str
    header : list of str
        Empty if no row names a known column.
    columns : list of ChunkedArray
        The cells below the header, as they stand.
    index : Index
        Each row's number, as a spreadsheet shows it.
    not_data : list of int
        The numbers of titles, totals and repeated headers.
    origin : ndarray, optional
        In a stack of several tables, the number of the one that each row came from.
    """

    name: str
    header: list[str]
    columns: list[pa.ChunkedArray]
    index: pd.Index
    not_data: list[int] = field(default_factory=list)
    origin: np.ndarray | None = None

    @property
    def files(self) -> pd.Series:
        """A number for each row, which is the same for the rows of one file or sheet."""
        return pd.Series(0 if self.origin is None else self.origin, self.index)

    def column(self, at: int) -> pd.Series:
        """One column, trimmed, indexed by row number."""
        return pd.Series(pd.array(compute.utf8_trim_whitespace(self.columns[at]), TEXT), self.index)

    def first_cells(self, at: int) -> list[str]:
        """The first cells of a column that aren't empty."""
        return [cell.strip() for cell in self.columns[at][:_CELLS_JUDGED].to_pylist() if cell.strip()]

    @cached_property
    def nbytes(self) -> int:
        """The memory that the cells take."""
        return sum(column.get_total_buffer_size() for column in self.columns)

    @cached_property
    def first_rows(self) -> list[list[str]]:
        """The first rows, trimmed."""
        return _rows(self.columns, np.arange(min(HEADER_ROWS, len(self.index))))

    @property
    def all_rows(self) -> list[int]:
        """The number of every row but the header."""
        return [*self.not_data, *self.index]


def read_tables(
    path: Path, options: ReadOptions, remarks: Remarks | None = None, leave_out: Path | None = None
) -> list[Table]:
    """The tables that have rows of data, in a file, a folder or an archive. ``remarks`` is told of other files."""
    remarks = remarks or Remarks()
    tables = []
    one_of_many = is_collection(path)
    for source in list_sources(path, leave_out):
        if one_of_many and source.path.suffix not in TABLES:
            remarks.note(wordings.NOT_A_TABLE(file=source.name))
        elif found := tables_of(source, options, remarks):
            tables += found
        elif one_of_many:
            remarks.note(wordings.EMPTY_FILE(file=source.name))
        else:
            raise InputError(refusals.NO_ROWS(file=path.name))
    return tables


def tables_of(source: Source, options: ReadOptions, remarks: Remarks) -> list[Table]:
    """The tables of one file that have rows of data."""
    tables = []
    for grid in read_grids(source, options):
        if not grid.columns:
            continue
        if not options.encoding and not grid.encoding.startswith("utf"):
            remarks.note(wordings.ENCODING_ASSUMED(encoding=grid.encoding.upper()))
        if grid.cut_short:
            remarks.skip(grid.name, [len(grid.columns[0])], wordings.CUT_SHORT)
            grid = replace(grid, columns=[column[:-1] for column in grid.columns])
        tables.append(_find_header(grid, options))
    return [table for table in tables if len(table.index)]


def _find_header(grid: Grid, options: ReadOptions) -> Table:
    """The header is the first of the rows that name the most known columns."""
    every_row = np.ones(len(grid.columns[0]), dtype=bool)
    is_filled = ~_rows_equal(grid.columns, [""] * len(grid.columns), every_row)
    is_summary = compute.match_substring_regex(_starts(grid.columns[0]), _SUMMARY, ignore_case=True).to_numpy()
    is_data = is_filled & ~is_summary
    candidates = np.flatnonzero(is_filled)[:HEADER_ROWS]
    rows = _rows(grid.columns, candidates)
    known = [len(roles_in(row, options)) for row in rows]
    header = []
    if any(known):
        best = int(np.argmax(known))
        header = rows[best]
        is_filled[candidates[best]] = False
        is_data[: candidates[best] + 1] = False
        is_data &= ~_rows_equal(grid.columns, header, is_data)
    kept = np.flatnonzero(is_data)
    if len(kept) and kept[-1] - kept[0] + 1 == len(kept):
        columns = [column.slice(kept[0], len(kept)) for column in grid.columns]  # a slice copies nothing
        index = pd.RangeIndex(kept[0] + 1, kept[-1] + 2)
    else:
        index = pd.Index(kept + 1)
        columns = [column.filter(is_data) for column in grid.columns]
    not_data = np.flatnonzero(is_filled & ~is_data) + 1
    return Table(grid.name, header, columns, index, not_data.tolist())


def _starts(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return compute.utf8_slice_codeunits(column, 0, 20)


def _rows(columns: list[pa.ChunkedArray], positions: np.ndarray) -> list[list[str]]:
    """The rows at some ascending positions near the top, trimmed."""
    if not len(positions):
        return []
    tops = [column[: positions[-1] + 1].to_pylist() for column in columns]
    return [[top[at].strip() for top in tops] for at in positions]


def _rows_equal(columns: list[pa.ChunkedArray], cells: list[str], among: np.ndarray) -> np.ndarray:
    """Which of the rows ``among`` hold exactly ``cells``. Each column is compared only on the rows that still match."""
    equal = among.copy()
    for column, cell in zip(columns, cells, strict=True):
        if not equal.any():
            break
        equal[equal] = compute.equal(compute.utf8_trim_whitespace(column.filter(equal)), cell).to_numpy()
    return equal
