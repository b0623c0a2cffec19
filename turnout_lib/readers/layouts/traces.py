"""Tell which layout a table has, and read its traces."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from turnout_lib.errors import InputError
from turnout_lib.readers import refusals, samples, wordings
from turnout_lib.readers.columns import Columns
from turnout_lib.readers.facts import MOSTLY, first_problem, row_facts, sample_facts
from turnout_lib.readers.headers import CHANNELS, Header
from turnout_lib.readers.layouts.column_per_throw import SAMPLE_STEMS, one_row_a_throw
from turnout_lib.readers.layouts.headless import MIN_SAMPLE_COLUMNS, NoCurvesError
from turnout_lib.readers.layouts.row_per_sample import join_rows
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.spelling import is_number
from turnout_lib.readers.tables import Table

#: This many numbered columns are a curve, whatever they are called. Fewer may be extras, such as ``temp1`` to ``temp4``.
SURELY_A_CURVE = 20
_VOLTAGE = re.compile("volt|电压", re.IGNORECASE)


class Packed(NamedTuple):
    """A curve in each cell. ``role`` is ``values`` or a channel."""

    role: str
    header: Header
    cells: pa.ChunkedArray


def read_traces(table: Table, options: ReadOptions, remarks: Remarks) -> pd.DataFrame:
    """A row for each trace of a table that has a header.

    Its columns are those of ``row_facts``, ``sample_facts`` and ``describe_samples``, with the ``file``, the ``row`` where
    the trace begins and, if it takes more than one, all its ``rows``.
    """
    columns = Columns(table, options)
    if (turned := one_row_a_throw(columns, remarks)) is not None:
        remarks.note(wordings.COLUMN_PER_THROW)
        columns = Columns(turned, options)
    named = {role: columns.position(role) for role in columns.at if role == "values" or role in CHANNELS.values()}
    packed = _find_packed(columns, named, remarks)
    facts = row_facts(columns, remarks)
    if packed:
        parts = [_unpack(columns, facts, curves, remarks) for curves in packed]
    else:
        parts = [join_rows(columns, facts, role, remarks) for role in named]
    columns.note_unused(remarks)
    return pd.concat(parts, ignore_index=True).assign(file=columns.table.name)


def _find_packed(columns: Columns, named: dict[str, int], remarks: Remarks) -> list[Packed]:
    """The curves of a table that has one in each row; none if the ``named`` columns have a row for each sample."""
    table = columns.table
    runs = _numbered_runs(columns)
    named_cells = [cell for at in named.values() for cell in table.first_cells(at)]
    one_number_a_cell = sum(map(is_number, named_cells)) > MOSTLY * len(named_cells)
    if runs and not any(map(_is_packed, named_cells)):
        stem, longest = next(iter(runs.items()))
        has_other_curves = named_cells or any(map(_is_packed, table.first_rows[0]))
        if len(longest) >= SURELY_A_CURVE or stem in SAMPLE_STEMS or not has_other_curves:
            return _column_per_sample(columns, runs)
    if not named:
        headers = [cell[: samples.QUOTED] for cell in table.header[:12]]
        raise NoCurvesError(refusals.NO_SAMPLE_COLUMN(file=table.name, headers=headers))
    last = max(named.values())
    for run in runs.values():
        remarks.note(
            wordings.COLUMNS_UNUSED(used=table.header[last], first=table.header[run[0]], last=table.header[run[-1]])
        )
    if _runs_past_header(table, last):
        return [
            Packed(columns.headers[last].role or "values", columns.headers[last], samples.pack(table.columns[last:]))
        ]
    for at, (name, header, cell) in enumerate(zip(table.header, columns.headers, table.first_rows[0], strict=True)):
        if header.role is None and (_is_packed(cell) or _VOLTAGE.search(name)):
            remarks.note(wordings.SIGNAL_UNUSED(header=name))
            columns.used.add(at)  # one note is enough
    if one_number_a_cell and "count" not in columns.at:
        return []
    return [Packed(role, columns.headers[at], table.columns[at]) for role, at in named.items()]


def _is_packed(cell: str) -> bool:
    pieces = cell.translate(str.maketrans("，；;| ", ",,,,,")).split(",", 2 * MIN_SAMPLE_COLUMNS)
    return not is_number(cell) and sum(map(is_number, pieces)) >= MIN_SAMPLE_COLUMNS - 1


def _numbered_runs(columns: Columns) -> dict[str, list[int]]:
    """The numbered columns that share a stem, in the order of their numbers; the longest run first."""
    runs = defaultdict(list)
    numbered = [(header.position, at) for at, header in enumerate(columns.headers) if header.position is not None]
    for _, at in sorted(numbered):
        runs[columns.headers[at].stem].append(at)
    longest_first = sorted(runs.items(), key=lambda item: -len(item[1]))
    return {stem: run for stem, run in longest_first if len(run) >= MIN_SAMPLE_COLUMNS}


def _runs_past_header(table: Table, at: int) -> bool:
    """Whether the last column's samples were written without quotes, and so run on into further cells."""
    beyond = at + MIN_SAMPLE_COLUMNS - 1
    return not any(table.header[at + 1 :]) and any(any(row[beyond:]) for row in table.first_rows)


def _column_per_sample(columns: Columns, runs: dict[str, list[int]]) -> list[Packed]:
    """The longest run of columns is the curve, unless the runs are channels, as ``A1``... and ``B1``... are."""
    table = columns.table
    curves = {CHANNELS[stem]: run for stem, run in runs.items() if stem in CHANNELS}
    longest, *others = runs.values()
    if len(curves) < 2 or longest not in curves.values():
        curves = {"values": longest}
    for run in others:
        if len(run) >= min(len(longest), SURELY_A_CURVE) and run not in curves.values():
            raise InputError(
                f"{table.name}: both {table.header[longest[0]]!r} and {table.header[run[0]]!r} begin a run of numbered "
                "columns. Give each channel its own row."
            )
    return [_pack_run(columns, role, run) for role, run in curves.items()]


def _pack_run(columns: Columns, role: str, run: list[int]) -> Packed:
    table = columns.table
    steps = np.diff([columns.headers[at].position or 0 for at in run])
    if not steps.all():
        raise InputError(f"{table.name}: two sample columns have the same number. Give each channel its own row.")
    header = columns.headers[run[1]]  # the first, "0", may not show that the numbers are seconds
    if header.unit and header.unit.measures == "s":
        header = replace(header, unit=None, interval_s=round(float(np.median(steps)) * header.unit.size, 9))
    if not any(table.header[run[-1] + 1 :]):  # a row may be longer than the header
        run = [*run, *range(run[-1] + 1, len(table.columns))]
    return Packed(role, header, samples.pack([table.columns[at] for at in run]))


def _unpack(columns: Columns, facts: pd.DataFrame, packed: Packed, remarks: Remarks) -> pd.DataFrame:
    parsed = samples.unpack(packed.cells).set_axis(facts.index)
    problems = parsed.pop("problem").to_numpy(copy=True)
    is_cut = samples.cut_by_excel(packed.cells, columns.table.files) & (facts["count"] != parsed["length"])
    for at in np.flatnonzero(is_cut):
        problems[at] = wordings.CUT_BY_EXCEL
    traces = pd.concat([facts, sample_facts(columns, packed.role, packed.header, remarks), parsed], axis=1)
    traces["problem"] = first_problem(facts["problem"], problems)
    return traces.assign(row=traces.index, rows=None)
