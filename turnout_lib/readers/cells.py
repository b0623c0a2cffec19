"""What cells say: samples, times, directions, channels and labels, as people spell them."""

import re
import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from turnout_lib.curves.container import NORMAL
from turnout_lib.errors import InputError
from turnout_lib.readers.headers import CHANNELS, SCALES, fold, parse_header, squash
from turnout_lib.readers.options import ReadOptions

MAX_SAMPLES, MAX_VALUE = 50_000, 1e9
DIRECTIONS = ("N-R", "R-N", "N-N", "R-R", "N-X", "R-X", "X-N", "X-R", "X-X")
_DIRECTION_CODES = dict(zip("012345678", DIRECTIONS, strict=True))
_CHANNEL_CODES = dict(
    zip("01234567", ("current", "A", "B", "C", "power", "voltage_A", "voltage_B", "voltage_C"), strict=True)
)
_HEALTHY = {"normal", "healthy", "ok", "nofault", "none", "正常", "无故障", "正常曲线"}
_GAPS = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-", "--", "?"}
_SLASHED = re.compile(r"^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{2})\b")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def each(column: pd.Series, function: Callable[[str], Any]) -> pd.Series:
    """Apply ``function`` once to each different cell."""
    return column.map({cell: function(cell) for cell in column.unique().tolist()})


def name(cell: str) -> str:
    """A name as typed, less the guards that keep a spreadsheet from reading it as a formula or a number."""
    if len(cell) > 2 and cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return (cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell).strip("\u200b\ufeff ")


def numbers(cells: list[str]) -> np.ndarray:
    """Cells as numbers. A gap is NaN; anything else that isn't a number raises ``ValueError``."""
    try:
        values = np.array(cells, dtype=float)
    except ValueError:
        values = np.array([_number(cell) for cell in cells])
    if np.abs(values[~np.isnan(values)]).max(initial=0) > MAX_VALUE:
        raise ValueError("a sample is too large to be a measurement")
    return values


def _number(cell: str) -> float:
    text = fold(cell).replace("−", "-").replace(" ", "").lstrip("'")
    if text in _GAPS:
        return np.nan
    if "," in text and "." in text:
        text = text.replace("," if text.index(",") < text.index(".") else ".", "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise ValueError(f"{cell[:20]!r} is not a number") from None


def unpack(cell: str) -> np.ndarray:
    """The samples in a packed cell. They may be parted by commas, semicolons, bars or spaces."""
    text = cell.strip("[]{}()\"' ").replace("，", ",").replace("；", ";")
    spaced = " " in text and ", " not in text and " ," not in text and "\n" not in text
    separator = ";" if ";" in text else "|" if "|" in text else None if spaced or "," not in text else ","
    parts = text.rstrip(separator).split(separator)
    if len(parts) == 1:
        raise ValueError(f"{cell[:20]!r} is one value, not a curve; Excel does this unless the column is set to Text")
    return numbers(parts)


def unpack_together(packed: list[str]) -> list[np.ndarray] | None:
    """What ``unpack`` gives for each cell, several times faster; None unless all are plain numbers parted by commas."""
    parts = compute.split_pattern(pa.array(packed, pa.large_string()), ",")
    try:
        values = parts.values.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    ends = parts.offsets.to_numpy()
    if np.diff(ends).min() < 2 or not np.abs(values).max() <= MAX_VALUE:
        return None
    return [values[start:end] for start, end in pairwise(ends.tolist())]


def _plain_number(text: str) -> str:
    """``1`` for ``1.0`` or ``1.00E+00``, as spreadsheets and the UCR archive write it; other text as it is."""
    return (
        f"{float(text.replace(',', '.')):g}"
        if re.fullmatch(r"-?\d([.,]\d*)?[eE][-+]\d\d|-?\d{1,5}[.,]0+", text)
        else text
    )


def direction(cell: str) -> str:
    """``N-R`` for normal to reverse and so on, from a monitoring code, English or Chinese. Others stay as typed."""
    text = fold(cell)
    if (code := _plain_number(text)) in _DIRECTION_CODES:
        return _DIRECTION_CODES[code]
    for words, letter in (
        ("normal|定位?", "n"),
        ("reverse|反位?", "r"),
        ("故障位?|四开", "x"),
        ("to|到|至|向|扳|2", ""),
    ):
        text = re.sub(words, letter, text)
    code = "-".join(squash(text).upper())
    return code if code in DIRECTIONS else name(cell)


def channel(cell: str) -> tuple[str, tuple[str, float] | None]:
    """A channel's standard name and the unit that its cell states. Unfamiliar channels keep their own names."""
    if (code := _plain_number(fold(cell))) in _CHANNEL_CODES:
        return _CHANNEL_CODES[code], None
    header = parse_header(cell, ReadOptions())
    return (header.role, header.unit) if header.role and header.role in CHANNELS.values() else (cell, None)


def unit(cell: str) -> tuple[str, float] | None:
    """What a unit measures and its size, or None for an empty cell."""
    if cell and (text := fold(cell).replace(" ", "")) not in SCALES:
        raise InputError(f"the unit {cell!r} isn't known; use A, mA, 0.01A, W, kW or V")
    return SCALES[text] if cell else None


def labels(column: pd.Series, options: ReadOptions) -> pd.Series:
    """Labels with one spelling for each class, and ``normal`` for the healthy one."""
    healthy = {squash(options.normal_label)} if options.normal_label else _HEALTHY
    column = each(column, lambda cell: _plain_number(" ".join(name(cell).split())))
    rarest_first = column.value_counts().sort_index(ascending=False).sort_values(kind="stable").index
    spelling = {_class_key(label): label for label in rarest_first}
    return each(column, lambda label: NORMAL if label and squash(label) in healthy else spelling[_class_key(label)])


def _class_key(label: str) -> str:
    return fold(label).rstrip(".。") or label


def times(column: pd.Series, where: str, options: ReadOptions) -> pd.Series:
    """Clock times, as written, whatever zone they name. A cell that isn't a time gives NaT."""
    cells = pd.Series(column.unique(), dtype=object)
    try:
        parsed = pd.to_datetime(cells, format="%Y-%m-%d %H:%M:%S")
    except ValueError:
        parsed = _spelt_times(cells, column, where, options)
    return pd.Series(parsed.to_numpy("datetime64[us]")[pd.Index(cells).get_indexer(column)], column.index)


def _spelt_times(cells: pd.Series, column: pd.Series, where: str, options: ReadOptions) -> pd.Series:
    text = cells.map(_tidy_time)
    parts = text.str.extract(_SLASHED).dropna().astype(int)
    day_first = options.day_first
    if day_first is None and len(parts):
        first, second = (parts[0] > 12).any(), (parts[1] > 12).any()
        if first == second and (doubt := parts.index[parts[0] != parts[1]]).size:
            cell = cells[doubt[0]]
            raise InputError(
                f"{where}, row {(column == cell).idxmax()}: {cell!r} could be day/month or month/day. "
                "Set read.day_first to true or false."
            )
        day_first = bool(first)

    def year_first(match: re.Match[str]) -> str:
        day, month = (match[1], match[2]) if day_first else (match[2], match[1])
        return f"{match[3] if len(match[3]) == 4 else '20' + match[3]}-{month}-{day}"

    text = text.str.replace(_SLASHED, year_first, regex=True)
    number = pd.to_numeric(text, errors="coerce")
    dated = text.str.contains(r"\d{4}|[a-z]{3}") & (number.isna() | text.str.fullmatch(r"(19|20)\d{6}(\d{6})?"))
    with warnings.catch_warnings(action="ignore"):
        parsed = pd.to_datetime(text.where(dated), format="mixed", errors="coerce", utc=True).dt.tz_localize(None)
    parsed = parsed.astype("datetime64[us]")
    for low, high, size, origin in ((2e4, 8e4, "D", "1899-12-30"), (5e8, 5e9, "s", "unix"), (5e11, 5e12, "ms", "unix")):
        if (counted := number.between(low, high)).any():  # Excel's day numbers, and Unix times
            parsed[counted] = pd.to_datetime(number[counted], unit=size, origin=origin).dt.round("s")
    return parsed


def _tidy_time(cell: str) -> str:
    text = re.sub(r"(?<=\d)t(?=\d)", " ", fold(name(cell)))
    text = re.sub(r"(?<=:\d\d)(\.\d+)?\s*(z|utc|[+-]\d\d:?\d\d)$", r"\1", text)
    text = re.sub(r"(上午|下午)\s*([\d:]+)", lambda m: f"{m[2]} {'am' if m[1] == '上午' else 'pm'}", text)
    return text.translate(str.maketrans("年月日时分秒", "-- :: ")).strip(" :")
