"""Each file format as a grid: columns of text, with nothing yet taken for a header."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest

import pandas as pd
import pyarrow as pa
from pyarrow import compute
from pyarrow import csv as arrow_csv

from turnout_lib.errors import InputError
from turnout_lib.readers import markup, refusals
from turnout_lib.readers.headers import roles_in
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.sources import Source
from turnout_lib.readers.spelling import is_number
from turnout_lib.readers.text import MAX_FILE_BYTES, Decoded, NotTextError, decode

TABLES = (".csv", ".tsv", ".txt", ".parquet", ".xlsx", ".xlsm", ".xls", ".ods")
OTHER_FORMATS = (
    ".mat", ".npy", ".npz", ".json", ".jsonl", ".h5", ".hdf5", ".tdms", ".pkl", ".feather", ".db",
    ".sqlite", ".mdb", ".pdf", ".doc", ".docx", ".png", ".jpg", ".7z", ".rar", ".tar", ".tgz", ".bz2", ".xz",
)  # fmt: skip
#: The header must be within this many rows of the top.
HEADER_ROWS = 30
#: The limit on a table's rows times the cells of its widest row.
MAX_CELLS = 500_000_000
#: The delimiter and the kind of a text file are judged from this many bytes at its start.
_HEAD_BYTES = 100_000
#: Arrow takes half a millisecond to start. Python parses a file of fewer bytes than this in less.
ARROW_FROM_BYTES = 4000
_ROWS_AT_A_TIME = 2000
_BYTES_AT_A_TIME = 4 * 1024**2
_CONTROL_CHARACTER = re.compile(r"[\x01-\x08\x0e-\x19]")
#: A file that begins with a greater share of control characters than this isn't text.
_MOST_CONTROL = 0.01

csv.field_size_limit(MAX_FILE_BYTES)


@dataclass(frozen=True)
class Grid:
    """A sheet or a file, as columns of equal length. It is ``cut_short`` if it ends inside a quoted cell."""

    name: str
    columns: list[pa.ChunkedArray]
    encoding: str = "utf-8"
    cut_short: bool = False


def read_grids(source: Source, options: ReadOptions) -> list[Grid]:
    """The sheets of a workbook, or the one grid of another file. Content decides, since many an ``.xls`` is text."""
    if source.path.suffix in OTHER_FORMATS:
        raise InputError(refusals.OTHER_FORMAT(file=source.name, ending=source.path.suffix))
    data = source.read()
    binary = b"\x00" in data[:_HEAD_BYTES]
    try:
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return _sheets(source, data, options)
        if data.startswith(b"PAR1"):
            return [_parquet(source, data)]
        decoded = decode(source.name, data, options.encoding)
        del data  # a large file would otherwise be in memory once more
        return _text_grids(source.name, decoded, options)
    except NotTextError:
        if binary:  # no encoding would help
            raise InputError(refusals.UNKNOWN_FORMAT(file=source.name)) from None
        raise
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each format's library has its own family of errors
        raise InputError(refusals.DAMAGED(file=source.name, error=error)) from None


def columns_of(name: str, rows: Iterable[Sequence[str]]) -> list[pa.ChunkedArray]:
    """Rows of any lengths as columns, with empty cells where a row is short."""
    waiting = iter(rows)
    blocks = []
    height = width = 0
    while block := list(islice(waiting, _ROWS_AT_A_TIME)):
        height += len(block)
        width = max(width, *map(len, block))
        if height * width > MAX_CELLS:
            raise InputError(f"{name}: {height:,} rows of up to {width:,} cells; the limit is {MAX_CELLS:,} cells.")
        filled = [pa.array(column, pa.string()) for column in zip_longest(*block, fillvalue="")]
        blocks.append((filled, pa.repeat("", len(block))))
    return [
        pa.chunked_array([filled[at] if at < len(filled) else empty for filled, empty in blocks]) for at in range(width)
    ]


def _sheets(source: Source, data: bytes, options: ReadOptions) -> list[Grid]:
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            source.check_unpacked(sum(entry.file_size for entry in archive.infolist()))
    with pd.ExcelFile(io.BytesIO(data), engine="calamine") as workbook:
        titles = _wanted_sheets(source.name, workbook.sheet_names, options)
        sheets = workbook.parse(titles, header=None, dtype=str, keep_default_na=False)
    return _sheet_grids(source.name, {title: sheet.to_numpy().tolist() for title, sheet in sheets.items()})


def _wanted_sheets(name: str, titles: list[str], options: ReadOptions) -> list[str]:
    """The sheet that the settings name, or else all."""
    if options.sheet and options.sheet not in titles:
        raise InputError(refusals.NO_SUCH_SHEET(file=name, sheet=options.sheet, sheets=", ".join(titles)))
    return [options.sheet] if options.sheet else titles


def _sheet_grids(name: str, sheets: Mapping[str, Iterable[Sequence[str]]], encoding: str = "utf-8") -> list[Grid]:
    return [
        Grid(name if len(sheets) == 1 else f"{name} [{title}]", columns_of(name, rows), encoding)
        for title, rows in sheets.items()
    ]


def _parquet(source: Source, data: bytes) -> Grid:
    from pyarrow import parquet

    file = parquet.ParquetFile(_arrow_file(data))
    source.check_unpacked(sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)))
    table = file.read()
    columns = [
        pa.chunked_array([[header], *_as_text(column).chunks], pa.string())
        for header, column in zip(table.column_names, table.columns, strict=True)
        if not header.startswith("__index_level")
    ]
    return Grid(source.name, columns)


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if hasattr(column.type, "value_field"):  # a list of samples
        lists = column.cast(pa.list_(pa.string())).chunks
        filled = [pa.ListArray.from_arrays(part.offsets, part.values.fill_null("")) for part in lists]
        return compute.binary_join(pa.chunked_array(filled, pa.list_(pa.string())), ",")
    if pa.types.is_nested(column.type):
        return pa.chunked_array([pa.repeat("", len(column))])
    return column.cast(pa.string()).fill_null("")


def _text_grids(name: str, decoded: Decoded, options: ReadOptions) -> list[Grid]:
    utf8, encoding = decoded
    head = utf8[:_HEAD_BYTES].decode("utf-8-sig", "ignore")  # the cut may fall inside a character
    if len(_CONTROL_CHARACTER.findall(head)) > _MOST_CONTROL * len(head):
        raise InputError(refusals.UNKNOWN_FORMAT(file=name))
    kind = markup.kind_of_markup(head)
    if kind is None:
        return [_delimited(name, decoded, head, options)]
    if kind == "Excel XML":
        sheets = dict(markup.xml_sheets(utf8))
        titles = _wanted_sheets(name, list(sheets), options)
        return _sheet_grids(name, {title: sheets[title] for title in titles}, encoding)
    if kind == "HTML" and (columns := columns_of(name, markup.html_rows(utf8))):
        return [Grid(name, columns, encoding, markup.html_is_cut_short(utf8))]
    raise InputError(refusals.MARKUP_WITHOUT_TABLE(file=name, kind=kind))


def _delimited(name: str, decoded: Decoded, head: str, options: ReadOptions) -> Grid:
    utf8, encoding = decoded

    def first_rows(delimiter: str) -> list[list[str]]:
        return list(islice(csv.reader(io.StringIO(head, newline=""), delimiter=delimiter), HEADER_ROWS))

    def score(delimiter: str) -> tuple[int, int]:
        """The right delimiter gives the most known headers or, failing that, the most numbers."""
        rows = first_rows(delimiter)
        known = max((len(roles_in(row, options)) for row in rows), default=0)
        return known, sum(is_number(cell) for row in rows for cell in row)

    present = [delimiter for delimiter in ",;\t|" if delimiter == "," or delimiter in head]
    delimiter = max(present, key=score) if len(present) > 1 else ","
    width = max(map(len, first_rows(delimiter)), default=0)
    cut_short = _ends_in_quotes(utf8, delimiter)
    # Arrow is several times faster, but takes neither rows of unequal length nor a space before a quote.
    if len(utf8) >= ARROW_FROM_BYTES and width and f'{delimiter} "' not in head:
        with suppress(pa.ArrowInvalid):
            return Grid(name, _equal_rows(utf8, delimiter, width), encoding, cut_short)
    lines = io.TextIOWrapper(io.BytesIO(utf8), "utf-8-sig", newline="")
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return Grid(name, columns_of(name, rows), encoding, cut_short)


def _ends_in_quotes(utf8: bytes, delimiter: str) -> bool:
    """Whether the last cell opens a quote that never closes, as when a copy was interrupted."""
    at = utf8.rfind(b'"')
    opens_last_cell = at > utf8.rfind(b"\n") and utf8[at - 1 : at] in (delimiter.encode(), b"\n")
    return opens_last_cell and utf8.count(b'"') % 2 == 1


def _arrow_file(content: bytes) -> pa.BufferReader:
    """A copy in Arrow's own memory. If one of its threads still held a Python object at exit, the process would abort."""
    copy = pa.allocate_buffer(len(content))
    pa.FixedSizeBufferWriter(copy).write(content)
    return pa.BufferReader(copy)


def _equal_rows(utf8: bytes, delimiter: str, width: int) -> list[pa.ChunkedArray]:
    names = [str(at) for at in range(width)]
    return arrow_csv.read_csv(
        _arrow_file(utf8),
        arrow_csv.ReadOptions(
            column_names=names, block_size=_BYTES_AT_A_TIME, use_threads=len(utf8) > _BYTES_AT_A_TIME
        ),
        arrow_csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    ).columns
