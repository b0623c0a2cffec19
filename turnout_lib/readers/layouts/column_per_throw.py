"""A column for each throw, which is turned on its side to be read like any other table."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from turnout_lib.readers import wordings
from turnout_lib.readers.columns import Columns, as_numbers
from turnout_lib.readers.formats import columns_of
from turnout_lib.readers.headers import CHANNELS, SCALES, SECOND, Unit, roles_in
from turnout_lib.readers.layouts.headless import MIN_SAMPLE_COLUMNS
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.spelling import fold, is_number
from turnout_lib.readers.tables import Table

#: What stands before the number in the header of a sample's column.
SAMPLE_STEMS = ("s", "t", "x", "v", "pt", "sample", "point", "value", "点", "采样", "采样点", "数据", "值")
_THROW = re.compile(
    r"(throw|curve|op|operation|move|movement|run|cycle|trace|record|动作|曲线)([ _#-]*\d+|[ _-][a-z])|第?\d+次"
)
_DATE = re.compile(r"\d+[-/.年]\d+[-/.月]\d+")
_CHANNEL_NUMBER = re.compile(r"(i|u|l|ch|channel|phase|通道)[ _]?\d(\W.*)?")
_BRACKETS = re.compile(r"\s*[(\[].*")
#: The layout is judged from at most this many columns.
_COLUMNS_JUDGED = 200
#: Rounding makes the steps of an axis differ by up to this share.
_STEP_TOLERANCE = 0.1


class Axis(NamedTuple):
    """The column that numbers or times the samples: its position ``at`` and, if it holds times, the ``seconds`` between them."""

    at: int
    seconds: float | None


def may_have_column_per_throw(table: Table, options: ReadOptions) -> bool:
    """Whether a table has enough rows to be samples, at most one known column, and some unknown ones."""
    if len(table.index) < MIN_SAMPLE_COLUMNS or table.origin is not None:  # such tables are never stacked
        return False
    known = roles_in(table.header, options) - {"simulated"}
    return len(known) <= 1 and len(table.header) > len(known)


def one_row_a_throw(columns: Columns, remarks: Remarks) -> Table | None:
    """The table turned on its side, or None unless it has a column for each throw.

    One column may count the samples or give their times. The first may also name rows, such as ``turnout`` and ``time``.
    """
    table = columns.table
    if not may_have_column_per_throw(table, columns.options):
        return None
    roles = set(columns.at) - {"simulated"}
    if len(table.columns) > 1 and _names_its_rows(columns):
        leading = {at: [name] for at, name in enumerate(table.header) if at}
        return _turn(table, [table.header[0], *table.column(0)], leading)

    axis = _axis(columns)
    names = {at: _BRACKETS.sub("", name) for at, name in enumerate(table.header) if _may_name_a_throw(name)}
    names = {at: name for at, name in names.items() if not columns.headers[at].role and _holds_numbers(table, at)}
    if not names or (roles and axis is None) or not (role := _role_of_names(columns, names, axis)):
        return None

    is_sample = (
        pd.concat([as_numbers(table.column(at)) for at in list(names)[:_COLUMNS_JUDGED]], axis=1).notna().any(axis=1)
    )
    is_sample = is_sample.cummax() & is_sample[::-1].cummax()  # not a row of units above, nor a remark below
    remarks.skip(table.name, table.index[~is_sample], wordings.NOT_DATA)
    table = replace(table, columns=[column.filter(is_sample.to_numpy()) for column in table.columns])
    interval = f"{axis.seconds:.6g}" if axis and axis.seconds else ""
    simulated = str(columns.simulated.any())
    unit_names: dict[Unit | None, str] = {unit: name for name, unit in SCALES.items()}
    leading = {
        at: [name, unit_names.get(columns.headers[at].unit, ""), interval, simulated] for at, name in names.items()
    }
    return _turn(
        table, [role, "unit", "interval_s", "simulated", *(f"s{number}" for number in range(is_sample.sum()))], leading
    )


def _names_its_rows(columns: Columns) -> bool:
    """Whether the first column reads as a header would: known names, and then numbered samples."""
    side = [columns.table.header[0], *columns.table.first_cells(0)]
    words = [cell for cell in side[:MIN_SAMPLE_COLUMNS] if fold(cell) not in CHANNELS]
    is_numbered = all(re.search(r"\d", cell) for cell in side[-MIN_SAMPLE_COLUMNS:])
    return is_numbered and len(roles_in(words, columns.options)) > 1


def _may_name_a_throw(header: str) -> bool:
    return bool(re.search(r"\d", header) or _THROW.match(fold(header)))


def _holds_numbers(table: Table, at: int) -> bool:
    cells = table.columns[at][: 2 * MIN_SAMPLE_COLUMNS].to_pylist()
    return sum(map(is_number, cells)) > len(cells) / 2 or not any(cells)


def _axis(columns: Columns) -> Axis | None:
    """The column of the samples' number or time, if it rises in even steps."""
    unnamed_first = None if columns.table.header[0] else 0
    at = next((columns.at[role] for role in ("sample", "time", "serial") if role in columns.at), unnamed_first)
    if at is None or not _holds_numbers(columns.table, at):
        return None
    positions = as_numbers(columns.table.column(at))
    steps = positions.diff().dropna()
    if not (steps.median() > 0 and np.allclose(steps, steps.median(), rtol=_STEP_TOLERANCE)):
        return None
    unit = columns.headers[at].unit or (SECOND if (positions.dropna() % 1 != 0).any() else None)
    return Axis(at, steps.median() * unit.size if unit else None)


def _role_of_names(columns: Columns, names: dict[int, str], axis: Axis | None) -> str | None:
    """What the columns' headers are: ``operation_id``, ``time`` or ``turnout``. None if the columns aren't throws."""
    folded = [fold(name) for name in names.values()]
    if all(map(_THROW.fullmatch, folded)):
        return "operation_id"
    if all(map(_DATE.match, folded)):
        return "time"
    if axis is None or any(map(_CHANNEL_NUMBER.fullmatch, folded)):
        return None
    if any(columns.headers[at].stem in SAMPLE_STEMS for at in names):
        return None
    if len(names) >= MIN_SAMPLE_COLUMNS and axis.seconds is None:
        # A column of 1, 2, 3... may count throws as well as samples. Throws resemble each other, so if the rows are
        # samples, their means vary more than the columns' means do.
        values = pd.DataFrame({at: as_numbers(columns.table.column(at)) for at in list(names)[:_COLUMNS_JUDGED]})
        if not values.mean(axis=1).var() > values.mean(axis=0).var():
            return None
    return "operation_id" if all(map(is_number, folded)) else "turnout"


def _turn(table: Table, header: list[str], leading: dict[int, list[str]]) -> Table:
    """Transpose the columns whose positions are the keys of ``leading``.

    Each new row begins with that column's ``leading`` cells, and takes the column's number as its row number.
    """
    rows = ([*cells, *table.columns[at].to_pylist()] for at, cells in leading.items())
    return Table(f"{table.name} [columns as rows]", header, columns_of(table.name, rows), pd.Index(list(leading)) + 1)
