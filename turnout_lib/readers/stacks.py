"""The traces of many tables. Alike tables are stacked and read as one.

Reading a table takes about 10 ms however small it is, and some monitors write a file for each throw.
"""

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from turnout_lib.errors import InputError
from turnout_lib.readers import wordings
from turnout_lib.readers.layouts.column_per_throw import may_have_column_per_throw
from turnout_lib.readers.layouts.headless import NoCurvesError, supply_header
from turnout_lib.readers.layouts.traces import read_traces
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.spelling import is_number
from turnout_lib.readers.tables import Table

#: A larger stack would take more memory, and save no more time.
MOST_BYTES_STACKED = 32 * 1024**2
#: This many cells of a table's first row are compared with those of another.
_CELLS_COMPARED = 20


def traces_of(tables: list[Table], options: ReadOptions, remarks: Remarks) -> pd.DataFrame:
    """The traces of every table that has samples, in the order of the tables."""
    refusals: dict[str, NoCurvesError] = {}
    alike = defaultdict(list)
    for table in tables:
        try:
            headed = table if table.header else supply_header(table)
        except NoCurvesError as error:
            refusals[table.name] = error
        else:
            alike[_likeness(headed, options)].append(headed)
    parts = [part for group in alike.values() for part in _read_alike(group, options, remarks, refusals)]

    for table in tables:
        if table.name in refusals:
            remarks.skip(table.name, table.all_rows, wordings.TABLE_WITHOUT_SAMPLES)
        else:
            remarks.skip(table.name, table.not_data, wordings.NOT_DATA)
    if not parts:
        raise refusals[tables[0].name]
    traces = pd.concat(parts, ignore_index=True)
    place = {table.name: number for number, table in enumerate(tables)}
    order = traces.pop("table").map(place)
    return traces if order.is_monotonic_increasing else traces.take(order.argsort(kind="stable")).reset_index(drop=True)


def _likeness(table: Table, options: ReadOptions) -> Hashable:
    """What tables must share to be stacked: the header, and which columns hold single numbers."""
    if may_have_column_per_throw(table, options):
        return table.name
    return tuple(table.header), tuple(is_number(column[0].as_py()) for column in table.columns[:_CELLS_COMPARED])


def _read_alike(
    tables: list[Table], options: ReadOptions, remarks: Remarks, refusals: dict[str, NoCurvesError]
) -> list[pd.DataFrame]:
    """The traces of alike tables. A stack is halved if it is too large, or if it is refused: a message must name one file."""
    if len(tables) == 1:
        try:
            return [read_traces(tables[0], options, remarks).assign(table=tables[0].name)]
        except NoCurvesError as error:
            refusals[tables[0].name] = error
            return []
    if sum(table.nbytes for table in tables) <= MOST_BYTES_STACKED:
        with suppress(InputError):
            return [_read_stack(tables, options, remarks)]
    halves = tables[: len(tables) // 2], tables[len(tables) // 2 :]
    return [traces for half in halves for traces in _read_alike(half, options, remarks, refusals)]


def _read_stack(tables: list[Table], options: ReadOptions, remarks: Remarks) -> pd.DataFrame:
    """The traces of several tables, each with the file and the row numbers that it has in its own."""
    rows = np.concatenate([table.index for table in tables])
    origin = np.repeat(np.arange(len(tables)), [len(table.index) for table in tables])
    columns = [
        pa.chunked_array([pa.concat_arrays([chunk for column in same for chunk in column.chunks])])
        for same in zip(*(table.columns for table in tables), strict=True)
    ]
    stack = Table(tables[0].name, tables[0].header, columns, pd.RangeIndex(len(rows)), origin=origin)
    on_stack = Remarks()  # kept only if the stack is read
    traces = read_traces(stack, options, on_stack)
    for note in on_stack.notes:
        remarks.note(note)
    names = pd.array([table.name for table in tables], dtype=str).take(origin[traces["row"]])
    own_rows = [None if places is None else rows[places] for places in traces["rows"]]
    return traces.assign(file=names, table=names, row=rows[traces["row"]], rows=pd.Series(own_rows, dtype=object))
