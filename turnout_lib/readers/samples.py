"""Text as numbers: a column of single numbers, or of cells that each hold a curve. Arrow does the parsing."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from turnout_lib.readers import wordings
from turnout_lib.readers.spelling import fold
from turnout_lib.threads import in_threads

MAX_SAMPLES = 50_000
#: The most characters that Excel keeps in a cell.
EXCEL_CELL_LIMIT = 32_767
#: A message quotes at most this many characters of a cell.
QUOTED = 30
#: Cells are parsed in batches of this size, so that an untidy cell sends only its own batch down the slower path.
_BATCH = 4000
_GAPS = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-", "--", "?"}


class Numbers(NamedTuple):
    """Parsed cells. A gap is NaN; so is a cell that isn't a number, which ``unreadable`` marks."""

    values: np.ndarray
    unreadable: np.ndarray


def parse_numbers(cells: pa.Array) -> Numbers:
    """Cells that each hold one number, with a decimal point or comma."""
    encoded = cells.dictionary_encode()
    different = compute.utf8_trim_whitespace(encoded.dictionary)
    for mark, other_mark in (",.", ".,"):
        if _groups_thousands(different, mark, other_mark):
            different = compute.replace_substring(different, mark, "")
            break
    try:
        values, unreadable = _plain_numbers(different)
    except pa.ArrowInvalid:
        parsed = [_number(cell) for cell in different.to_pylist()]
        values = np.array(parsed, dtype=float)
        unreadable = np.array([value is None for value in parsed], dtype=bool)
    codes = encoded.indices.to_numpy()
    return Numbers(values[codes], unreadable[codes])


def unpack(cells: pa.ChunkedArray) -> pd.DataFrame:
    """Parse cells that each hold a curve, with commas, semicolons, bars or spaces between its samples.

    The result has the columns of ``describe_samples``, and a ``problem`` that is empty unless the cell is unusable.
    """
    batches = [batch.column(0) for batch in pa.table({"cells": cells}).to_batches(_BATCH) if len(batch)]
    return pd.concat(in_threads(_unpack_batch, batches), ignore_index=True)


def pack(columns: list[pa.ChunkedArray]) -> pa.ChunkedArray:
    """Columns that each hold one sample, as cells for ``unpack``. Short rows may be padded with nothing or with NaN."""
    joined = compute.binary_join_element_wise(*columns, ";")
    return compute.replace_substring_regex(joined, r"(?i)(;\s*(nan)?\s*)+$", ";", max_replacements=1)


def cut_by_excel(cells: pa.ChunkedArray, files: pd.Series) -> np.ndarray:
    """Which cells Excel has probably cut: those of exactly its greatest length, in a file where none is longer."""
    if compute.max(compute.binary_length(cells)).as_py() < EXCEL_CELL_LIMIT:
        return np.zeros(len(cells), dtype=bool)
    lengths = pd.Series(compute.utf8_length(cells).to_numpy(), files.index)
    longest = lengths.groupby(files).transform("max")
    return ((lengths == EXCEL_CELL_LIMIT) & (longest == EXCEL_CELL_LIMIT)).to_numpy()


def describe_samples(values: np.ndarray, offsets: np.ndarray) -> pd.DataFrame:
    """Cut ``values`` into traces at ``offsets``, each with its ``samples``, ``length``, ``low``, ``high`` and ``has_gaps``."""
    starts = offsets[:-1]
    runs = (values[start:end] for start, end in pairwise(offsets.tolist()))
    return pd.DataFrame(
        {
            "samples": np.fromiter(runs, dtype=object, count=len(starts)),
            "length": np.diff(offsets).astype(int),
            "low": np.fmin.reduceat(values, starts),
            "high": np.fmax.reduceat(values, starts),
            "has_gaps": np.logical_or.reduceat(np.isnan(values), starts),
        }
    )


def describe_runs(runs: list[np.ndarray]) -> pd.DataFrame:
    """``describe_samples`` for separate arrays."""
    return describe_samples(np.concatenate(runs), np.cumsum([0, *map(len, runs)]))


def _plain_numbers(cells: pa.Array) -> Numbers:
    return Numbers(
        cells.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True), np.zeros(len(cells), dtype=bool)
    )


def _groups_thousands(cells: pa.Array, mark: str, other_mark: str) -> bool:
    """Whether ``mark`` separates thousands, as in 2,000, and isn't a decimal mark.

    It must always come before three digits. Since 2,000 could still be 2.0, the cells must also use ``other_mark`` as their
    decimal mark, or hold whole numbers in the hundreds.
    """
    marked = cells.filter(compute.match_substring(cells, mark))
    grouped = compute.match_substring_regex(marked, rf"^-?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{other_mark}]\d+)?$")
    if not compute.all(grouped).as_py():
        return False
    return compute.any(compute.match_substring_regex(cells, rf"[{other_mark}]|^[1-8]\d\d$")).as_py()


def _number(cell: str) -> float | None:
    text = fold(cell).replace("−", "-").replace(" ", "").lstrip("'")
    if text in _GAPS:
        return np.nan
    if "," in text and "." in text:
        text = text.replace("," if text.index(",") < text.index(".") else ".", "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def _unpack_batch(cells: pa.Array) -> pd.DataFrame:
    try:
        pieces = compute.split_pattern(cells, ",")
        numbers = _plain_numbers(pieces.values)
    except pa.ArrowInvalid:
        pieces = compute.split_pattern(_parted_by_semicolons(cells), ";")
        numbers = parse_numbers(pieces.values)
    offsets = pieces.offsets.to_numpy()
    traces = describe_samples(numbers.values, offsets)

    problems = np.full(len(cells), "", dtype=object)
    for at in np.flatnonzero(traces["length"] == 1):
        problems[at] = wordings.ONE_VALUE(cell=cells[at].as_py().strip(" ;")[:QUOTED])
    for at in np.flatnonzero(traces["high"].isna()):
        problems[at] = wordings.NO_SAMPLES
    unreadable = np.flatnonzero(numbers.unreadable)
    spoilt, first = np.unique(np.searchsorted(offsets, unreadable, side="right") - 1, return_index=True)
    for at, piece in zip(spoilt, unreadable[first], strict=True):
        problems[at] = wordings.NOT_A_NUMBER(cell=pieces.values[piece].as_py()[:QUOTED])
    return traces.assign(problem=pd.Series(problems, dtype=object))


def _parted_by_semicolons(cells: pa.Array) -> pa.Array:
    """Packed cells with semicolons between their samples, so that any comma left is a decimal one."""
    text = compute.utf8_trim(cells, "[]{}()\"' \t\r\n\xa0\u3000\u200b\ufeff")
    for other, usual in (("，", ","), ("；", ";"), ("|", ";")):
        text = compute.replace_substring(text, other, usual)

    def has(pattern: str) -> np.ndarray:
        return compute.match_substring_regex(text, pattern).to_numpy(zero_copy_only=False)

    unparted = ~has(";")
    by_commas = unparted & has(",") & (~has(" ") | has(", | ,|\n"))
    for chosen, separator in ((by_commas, ","), (unparted & ~by_commas, r"[\s\p{Z}]+")):
        if chosen.any():
            text = compute.if_else(chosen, compute.replace_substring_regex(text, separator, ";"), text)
    return compute.utf8_rtrim(text, ";")
