"""Each layout of a curve table, turned into traces: one run of samples of one channel, with what the row says of it."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.readers import cells
from turnout_lib.readers.columns import Columns
from turnout_lib.readers.headers import CHANNELS, Header
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.tables import Table, is_number

MIN_SAMPLE_COLUMNS = 4
#: Packed cells are parsed so many at a time; an unusual one slows only its own batch.
BATCH = 100
Skip = Callable[[str, Iterable[int], str], None]


class NoCurvesError(InputError):
    """A table holds no samples: a fault in a lone file, but not in a workbook's cover sheet."""


def read_traces(table: Table, options: ReadOptions, skip: Skip) -> pd.DataFrame:
    """The traces of a table. ``rows`` lists the rows behind each, and rows that give none are passed to ``skip``."""
    if not table.header:
        table = _name_columns(table)
    columns = Columns(table, options)
    sources = {role: at for role, at in columns.at.items() if role == "values" or role in CHANNELS.values()}
    numbered = [at for at, header in enumerate(columns.headers) if header.position is not None]
    if len(numbered) >= MIN_SAMPLE_COLUMNS:
        traces = _column_per_sample(columns, numbered)
    elif not sources:
        raise NoCurvesError(
            f"{table.name}: no column of samples among {[cell[:20] for cell in table.header[:12]]}. Call it 'values', "
            "or name it in the settings: read.columns: {YOUR HEADER: values}."
        )
    elif _spills(table, max(sources.values())):
        at = max(sources.values())
        traces = _traces(columns, "values", columns.headers[at], [_trimmed(row[at:]) for row in table.rows])
    elif _holds_single_numbers(table, sources.values()) and "count" not in columns.at:
        traces = _row_per_sample(columns, sources)
    else:
        traces = pd.concat([_traces(columns, r, columns.headers[at], table.column(at)) for r, at in sources.items()])
    for row, problem in traces.loc[traces["problem"] != "", ["rows", "problem"]].to_numpy():
        skip(table.name, row, problem)
    return traces[traces["problem"] == ""].assign(file=table.name)


def _name_columns(table: Table) -> Table:
    """Supply the header of a table that has none: samples alone or, as in the UCR archive, after a label."""
    rows = [row for row in table.rows if sum(map(is_number, row)) >= MIN_SAMPLE_COLUMNS]
    if not rows:
        raise NoCurvesError(
            f"{table.name}: no known header and no rows of samples. Row {table.numbers[0]} begins "
            f"{[cell[:20] for cell in table.rows[0][:8]]}. Name the columns in the settings: read.columns."
        )
    first = table.rows[0]
    tail = [cell for cell in first[-MIN_SAMPLE_COLUMNS:] if cell]
    counting = len(first) > MIN_SAMPLE_COLUMNS and first[1:] in [
        [str(i + start) for i in range(len(first) - 1)] for start in (0, 1, 2)
    ]
    if counting or (len(tail) == MIN_SAMPLE_COLUMNS and not any(map(is_number, tail))):
        return Table(table.name, first, table.rows[1:], table.numbers[1:], table.above)
    labelled = _begins_with_label(table.name, rows)
    header = ["label"] * labelled + [str(i) for i in range(max(map(len, rows)) - labelled)]
    return Table(table.name, header, table.rows, table.numbers, table.above)


def _begins_with_label(name: str, rows: list[list[str]]) -> bool:
    """Whether the first cell of each row is a word, or a class number among samples that aren't whole numbers."""

    def whole(cell: str) -> bool:
        return not is_number(cell) or float(cell.replace(",", ".")).is_integer()

    firsts = {row[0].strip() for row in rows}
    if not all(map(is_number, firsts)):
        return True
    numbered = all(map(whole, firsts)) and any(cells.numbers(list(firsts)))
    return numbered and (name.lower().endswith(".tsv") or not all(whole(cell) for row in rows[:20] for cell in row))


def _trimmed(row: list[str]) -> list[str]:
    end = len(row)
    while end and row[end - 1].strip().casefold() in ("", "nan"):  # the UCR archive and pandas pad with NaN
        end -= 1
    return row[:end]


def _spills(table: Table, at: int) -> bool:
    """Whether the last column's samples were written without quotes, and so run on into further cells."""
    return at == len(_trimmed(table.header)) - 1 and any(
        len(_trimmed(row)) >= at + MIN_SAMPLE_COLUMNS for row in table.rows[:50]
    )


def _holds_single_numbers(table: Table, sources: Iterable[int]) -> bool:
    found = [row[at] for row in table.rows[:200] for at in sources if at < len(row) and row[at].strip()]
    return sum(map(is_number, found)) > 0.9 * len(found)


def _traces(columns: Columns, role: str, header: Header, samples: Iterable[Any]) -> pd.DataFrame:
    """A trace for each row, from its packed cell or its list of cells."""
    traces = columns.describe(role, header)
    found: list[tuple[np.ndarray, str]] = []
    waiting = iter(samples)
    while batch := list(islice(waiting, BATCH)):
        plain = cells.unpack_together(batch) if isinstance(batch[0], str) else None
        found += [(values, "") for values in plain] if plain else map(_samples, batch)
    problem = traces["problem"].where(traces["problem"] != "", [problem for _, problem in found])
    parsed = pd.Series([values for values, _ in found], traces.index, object)
    return traces.assign(samples=parsed, problem=problem, rows=[[n] for n in traces.index])


def _samples(cell: str | list[str]) -> tuple[np.ndarray, str]:
    """The samples, or the reason why there are none."""
    try:
        if not len(cell):
            raise ValueError("no samples")
        return cells.unpack(cell) if isinstance(cell, str) else cells.numbers(cell), ""
    except ValueError as error:
        return np.empty(0), str(error)


def _column_per_sample(columns: Columns, numbered: list[int]) -> pd.DataFrame:
    numbered = sorted(numbered, key=lambda at: columns.headers[at].position or 0)
    positions = [columns.headers[at].position or 0 for at in numbered]
    if len(set(positions)) < len(positions):
        raise InputError(
            f"{columns.table.name}: two sample columns have the same number. Give each channel its own row."
        )
    header = columns.headers[numbered[1]]
    if header.unit and header.unit[0] == "s":
        header = Header(interval_s=float(np.median(np.diff(positions))) * header.unit[1])
    last = len(_trimmed(columns.table.header))
    rows = (
        _trimmed([row[at] for at in numbered if at < len(row)] + (row[last:] if numbered[-1] == last - 1 else []))
        for row in columns.table.rows
    )
    return _traces(columns, "values", header, rows)


def _row_per_sample(columns: Columns, sources: dict[str, int]) -> pd.DataFrame:
    table, parts = columns.table, []
    for role, at in sources.items():
        rows = columns.describe(role, columns.headers[at]).assign(cell=table.column(at))
        rows["at"], seconds = _sample_positions(columns, rows)
        rows = _number_runs(rows, "sample" in columns.at or "elapsed" in rows, table.name)
        for _, run in rows.groupby("run", sort=False):
            parts.append(_join_samples(run, seconds))
    return pd.DataFrame(parts).drop(columns=["cell", "at", "run", "elapsed"], errors="ignore")


def _sample_positions(columns: Columns, rows: pd.DataFrame) -> tuple[pd.Series, float | None]:
    """Where each sample lies in its curve, and the seconds in one unit of that, if it is a time."""
    if "elapsed" in rows:
        return rows["elapsed"], (columns.headers[columns.at["time"]].unit or ("s", 1.0))[1]
    if "sample" in columns.at:
        at = columns.number("sample")
        unit = columns.headers[columns.at["sample"]].unit
        return at, unit[1] if unit else 1.0 if (at.dropna() % 1 != 0).any() else None
    clock = (rows["time"] - rows["time"].min()).dt.total_seconds()
    if (clock.dropna() % 1 != 0).any():
        return clock, 1.0
    if rows["time"].isna().all() and (rows["operation_id"] == "").all() and rows["turnout"].nunique() > 1:
        raise InputError(f"{columns.table.name}: one value a row needs a 'time', 'operation_id' or 'sample' column.")
    return pd.Series(np.arange(len(rows), dtype=float), rows.index), 0.0


def _number_runs(rows: pd.DataFrame, counted: bool, name: str) -> pd.DataFrame:
    """Add ``run``: the same number for the samples of one trace."""
    keys = ["operation_id", "turnout", "direction", "channel", "problem"]
    ticking = (
        rows["time"].nunique() > 0.5 * rows.groupby([*keys, "at"], dropna=False).ngroups / rows["channel"].nunique()
    )
    if ticking and rows["time"].nunique() > 1:  # every sample has its own clock time: a pause ends an operation
        rows = rows.sort_values([*keys, "time"], kind="stable")
        ends = rows["time"].diff().dt.total_seconds().abs() > 1
        if not counted and ends.mean() > 0.5:
            raise InputError(f"{name}: each row has one value and its own time, so these are not curves.")
        return rows.assign(run=(ends | (rows.groupby(keys).ngroup().diff() != 0)).cumsum())
    keys.append("time")
    if rows["time"].isna().all() and (rows["operation_id"] == "").all():  # a curve ends where the count starts again
        rows = rows.assign(run=(rows.groupby(keys, dropna=False)["at"].diff() < 0))
        rows["run"] = rows.groupby(keys, dropna=False)["run"].cumsum()
        keys.append("run")
    return rows.assign(run=rows.groupby(keys, dropna=False, sort=False).ngroup())


def _join_samples(run: pd.DataFrame, seconds: float | None) -> dict[str, Any]:
    trace = run.iloc[0].to_dict() | {"rows": run.index.tolist(), "samples": np.empty(0)}
    at, texts = run["at"].to_numpy(), run["cell"].tolist()
    try:
        if not any(texts):
            raise ValueError("no samples")
        if len(texts) == 1:
            raise ValueError("one sample is not a curve")
        if np.isnan(at).any():
            raise ValueError("a sample has no number or time")
        values = cells.numbers(texts)
        steps = np.diff(np.unique(at))
        step = float(np.median(steps)) if seconds and len(steps) else 1.0
        slots = np.rint((at - at.min()) / step).astype(int) if seconds != 0 else np.arange(len(at))
        if slots.max() >= cells.MAX_SAMPLES:
            raise ValueError(f"over the limit of {cells.MAX_SAMPLES} samples a curve")
        samples = np.full(slots.max() + 1, np.nan)
        samples[slots] = values
        if not np.array_equal(samples[slots], values, equal_nan=True):
            raise ValueError("two different values for one sample of this curve")
        trace["samples"] = samples
        if seconds and len(steps):
            trace["interval_s"] = round(step * seconds, 6)
    except ValueError as error:
        trace["problem"] = trace["problem"] or str(error)
    return trace
