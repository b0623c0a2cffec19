"""A column for each throw, which is turned on its side to be read like any other table."""

import re

import numpy as np
import pandas as pd

from turnout_lib.readers.columns import Columns, as_numbers
from turnout_lib.readers.formats import columns_of
from turnout_lib.readers.headers import CHANNELS, SCALES, count_roles
from turnout_lib.readers.layouts.headless import MIN_SAMPLE_COLUMNS
from turnout_lib.readers.spelling import fold, is_number
from turnout_lib.readers.tables import Table

#: What stands before the number in the header of a sample's column.
SAMPLE_STEMS = ("s", "t", "x", "v", "pt", "sample", "point", "value", "点", "采样", "采样点", "数据", "值")
_THROW = re.compile(r"(throw|curve|op|operation|move|movement|run|cycle|trace|record|动作|曲线)[ _#-]*\d+|第?\d+次")
_DATE = re.compile(r"\d+[-/.年]\d+[-/.月]\d+")
_CHANNEL_NUMBER = re.compile(r"(i|u|l|ch|channel|phase|通道)[ _]?\d(\W.*)?")
_BRACKETS = re.compile(r"\s*[(\[].*")
#: The layout is judged by so many columns.
_COLUMNS_JUDGED = 200


def one_row_a_throw(columns: Columns) -> Table | None:
    """The table turned on its side, or None unless it has a column for each throw.

    The first column may count the samples, give their times, or first name rows such as ``turnout`` and ``time``.
    """
    table = columns.table
    filled = [at for at, name in enumerate(table.header) if name]
    if len(table.index) < MIN_SAMPLE_COLUMNS or not filled:
        return None
    if _names_its_rows(columns):
        return _turn(table, [table.header[0], *table.column(0)], list(range(1, len(table.columns))))

    axis = _axis(columns)
    throws = [at for at in filled if at or axis is None]
    names = [_BRACKETS.sub("", fold(table.header[at])) for at in throws]
    if not throws or any(columns.headers[at].role for at in throws):
        return None
    if not all(is_number(cell) for at in throws[:_COLUMNS_JUDGED] for cell in table.first_cells(at)[:1]):
        return None
    if all(map(_THROW.fullmatch, names)):
        role = "operation_id"
    elif all(map(_DATE.match, names)):
        role = "time"
    elif axis is not None and _are_turnouts(columns, throws, names, axis):
        role = "operation_id" if all(map(is_number, names)) else "turnout"
    else:
        return None

    turned = _turn(table, [role, *(f"s{number}" for number in range(len(table.index)))], throws)
    units = {unit: name for name, unit in SCALES.items()}
    extras = {
        "unit": [units[unit] if (unit := columns.headers[at].unit) else "" for at in throws],
        "interval_s": [_interval(columns, axis)] * len(throws),
    }
    labels = [_BRACKETS.sub("", table.header[at]) for at in throws]
    leading = columns_of(table.name, zip(*extras.values(), labels, strict=True))
    return Table(turned.name, [*extras, *turned.header], [*leading, *turned.columns[1:]], turned.index)


def _names_its_rows(columns: Columns) -> bool:
    """Whether the first column reads as a header would: known names, and then numbered samples."""
    side = [columns.table.header[0], *columns.table.first_cells(0)]
    words = [cell for cell in side if fold(cell) not in CHANNELS]
    is_numbered = all(re.search(r"\d", cell) for cell in side[-MIN_SAMPLE_COLUMNS:])
    return len(columns.at) == 1 and is_numbered and count_roles(words[:MIN_SAMPLE_COLUMNS], columns.options) > 1


def _axis(columns: Columns) -> pd.Series | None:
    """The first column, if it is the samples' number or time and rises in even steps."""
    if columns.headers[0].role not in ("sample", "time", "serial") and columns.table.header[0]:
        return None
    if not all(map(is_number, columns.table.first_cells(0))):
        return None
    axis = as_numbers(columns.table.column(0))
    steps = np.diff(axis)
    return axis if steps[0] > 0 and np.allclose(steps, steps[0], rtol=0.1) else None


def _are_turnouts(columns: Columns, throws: list[int], names: list[str], axis: pd.Series) -> bool:
    """Whether columns such as ``P1``, ``P2``... are throws, and not samples beside a count of the rows."""
    if not all(re.search(r"\d", name) for name in names) or any(map(_CHANNEL_NUMBER.fullmatch, names)):
        return False
    if any(columns.headers[at].stem in SAMPLE_STEMS for at in throws):
        return False
    if len(throws) < MIN_SAMPLE_COLUMNS or (axis % 1 != 0).any():
        return True
    # Throws are alike, and each rises and falls: so values differ more from sample to sample than from throw to throw.
    values = pd.DataFrame({at: as_numbers(columns.table.column(at)) for at in throws[:_COLUMNS_JUDGED]})
    return bool(values.mean(axis=1).var() > values.mean(axis=0).var())


def _interval(columns: Columns, axis: pd.Series | None) -> str:
    """The seconds between samples, if the axis is a time."""
    unit = columns.headers[0].unit
    if axis is None or not (unit or (axis % 1 != 0).any()):
        return ""
    return f"{np.median(np.diff(axis)) * (unit.size if unit else 1):.6g}"


def _turn(table: Table, header: list[str], throws: list[int]) -> Table:
    """The columns ``throws`` as rows, numbered as the columns were."""
    rows = ([table.header[at], *table.columns[at].to_pylist()] for at in throws)
    return Table(f"{table.name} [columns as rows]", header, columns_of(table.name, rows), pd.Index(throws) + 1)
