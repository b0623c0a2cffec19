"""Any table file, as rows of text."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.readers.headers import parse_header
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.text import MAX_FILE_BYTES, check_file, read_text

MAX_UNPACKED_BYTES = 2 * 1024**3
HEADER_ROWS = 30
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".txt", ".parquet", *WORKBOOKS)
_SUMMARIES = {"total", "sum", "average", "合计", "总计", "平均"}
_NUMBER = re.compile(r"\s*[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*")

csv.field_size_limit(MAX_FILE_BYTES)


@dataclass
class Table:
    """One sheet or file. Rows keep the numbers that a spreadsheet shows."""

    name: str
    header: list[str]
    rows: list[list[str]]
    numbers: list[int]
    #: The numbers of the rows that are neither data nor the header.
    above: list[int]

    @cached_property
    def index(self) -> pd.Index:
        """``numbers``, to be shared by every column."""
        return pd.Index(self.numbers)

    def column(self, index: int) -> pd.Series:
        """One column, trimmed, indexed by row number."""
        return pd.Series([row[index].strip() if index < len(row) else "" for row in self.rows], self.index, object)


def is_number(text: str) -> bool:
    """Whether a cell holds one number, with a decimal point or comma."""
    return _NUMBER.fullmatch(text) is not None


def read_tables(path: Path, options: ReadOptions) -> list[Table]:
    """The non-empty tables of a CSV, TSV, Parquet or workbook file."""
    check_file(path)
    suffix = path.suffix.lower()
    try:
        if suffix in WORKBOOKS:
            tables = _sheets(path, options)
        elif suffix == ".parquet":
            tables = [_parquet(path)]
        else:
            tables = [_delimited(path, options)]
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each format's library has its own family of errors
        raise InputError(f"{path.name}: damaged, or not a {suffix or 'table'} file ({error}).") from None
    if not (tables := [table for table in tables if table.rows]):
        raise InputError(f"{path.name}: has no rows of data.")
    return tables


def list_files(folder: Path) -> list[Path]:
    """The files below a folder, less hidden ones and Excel's lock files."""
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [path for path in files if not any(p.startswith((".", "~$")) for p in path.relative_to(folder).parts)]


def _check_unpacked(path: Path, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"{path.name}: unpacks to over the limit of {MAX_UNPACKED_BYTES // 1024**2} MB. Split it.")


def _sheets(path: Path, options: ReadOptions) -> list[Table]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            _check_unpacked(path, sum(entry.file_size for entry in archive.infolist()))
    sheets = pd.read_excel(path, options.sheet, engine="calamine", header=None, dtype=str, keep_default_na=False)
    sheets = {options.sheet: sheets} if options.sheet else sheets
    return [
        _find_header(path.name if len(sheets) == 1 else f"{path.name} [{name}]", frame.to_numpy().tolist(), options)
        for name, frame in sheets.items()
    ]


def _parquet(path: Path) -> Table:
    from pyarrow import parquet

    facts = parquet.read_metadata(path)
    _check_unpacked(path, sum(facts.row_group(i).total_byte_size for i in range(facts.num_row_groups)))
    columns = parquet.read_table(path).to_pydict()
    columns = {name: cells for name, cells in columns.items() if not name.startswith("__index_level")}

    def text(cell: object) -> str:
        return ",".join(map(text, cell)) if isinstance(cell, list) else "" if cell is None else str(cell)

    rows = [[text(cell) for cell in row] for row in zip(*columns.values(), strict=True)]
    return Table(path.name, list(columns), rows, list(range(2, len(rows) + 2)), [])


def _delimited(path: Path, options: ReadOptions) -> Table:
    text = read_text(path, options.encoding)

    def merit(delimiter: str) -> tuple[int, int]:
        rows = list(csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=delimiter))[:HEADER_ROWS]
        known = max((_known(row, options) for row in rows), default=0)
        return known, sum(is_number(cell) for row in rows for cell in row)

    delimiter = max(",;\t|", key=merit)
    lines = io.TextIOWrapper(
        io.BytesIO(text.encode()), "utf-8", newline=""
    )  # StringIO would take four bytes a character
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return _find_header(path.name, list(reader), options)


def _known(row: list[str], options: ReadOptions) -> int:
    """How many different columns this row would name if it were the header."""
    return len({parse_header(cell, options).role for cell in row if len(cell) < 400} - {None, "ignore"})


def _find_header(name: str, rows: list[list[str]], options: ReadOptions) -> Table:
    filled = [i for i, row in enumerate(rows) if any(cell and not cell.isspace() for cell in row)]
    known = [_known(rows[i], options) for i in filled[:HEADER_ROWS]]
    at = known.index(max(known)) if any(known) else -1
    header = rows[filled[at]] if at >= 0 else []
    body = [i for i in filled[at + 1 :] if rows[i] != header and rows[i][0].strip().casefold() not in _SUMMARIES]
    outside = sorted(set(filled) - set(body) - {filled[at] if at >= 0 else -1})
    return Table(name, header, [rows[i] for i in body], [i + 1 for i in body], [i + 1 for i in outside])
