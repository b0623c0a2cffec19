"""A row for each sample."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.readers import wordings
from turnout_lib.readers.class_names import spell_labels
from turnout_lib.readers.columns import Columns
from turnout_lib.readers.facts import counts_seconds, first_problem, sample_facts
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.samples import MAX_SAMPLES, QUOTED, describe_runs, parse_numbers
from turnout_lib.readers.spelling import each
from turnout_lib.readers.tables import Table
from turnout_lib.readers.turnouts import turnout_key

#: Where each sample has its own clock time, a pause of more seconds than this ends an operation.
PAUSE_S = 1


class Axis(NamedTuple):
    """Where each sample lies in its curve.

    Attributes
    ----------
    positions : Series
        From a column of sample numbers or elapsed times; failing that, from clock times with fractions of a second;
        failing that, from the order of the rows.
    seconds : float or None
        How long one unit of ``positions`` lasts, if they are times.
    stated : bool
        Whether the table has a column of sample numbers or elapsed times.
    """

    positions: pd.Series
    seconds: float | None
    stated: bool

    @property
    def is_file_order(self) -> bool:
        """Whether nothing but their order places the samples."""
        return not self.stated and self.seconds is None


class Joined(NamedTuple):
    """One trace, or the ``problem`` that leaves it without samples."""

    samples: np.ndarray = np.array([np.nan])
    interval_s: float = np.nan
    problem: str = ""


def join_rows(columns: Columns, facts: pd.DataFrame, role: str, remarks: Remarks) -> pd.DataFrame:
    """The traces in the column of ``role``."""
    table = columns.table
    cells = table.columns[columns.at[role]].combine_chunks()
    numbers = parse_numbers(cells)
    axis = _axis(columns, facts)
    rows = pd.concat([facts, sample_facts(columns, role, columns.header(role), remarks)], axis=1)
    rows["run"] = _number_runs(rows, axis, table)
    _check_labels(rows, columns)

    order = np.lexsort((rows["time"], rows["run"]))
    bounds = np.flatnonzero(np.diff(rows["run"].to_numpy()[order], prepend=-1, append=-1))
    members = [order[start:end] for start, end in pairwise(bounds)]
    positions = axis.positions.to_numpy()
    joined = []
    for run in members:
        if (unreadable := run[numbers.unreadable[run]]).size:
            joined.append(Joined(problem=wordings.NOT_A_NUMBER(cell=cells[unreadable[0]].as_py()[:QUOTED])))
        else:
            joined.append(_join(numbers.values[run], positions[run], axis))

    traces = rows.iloc[order[bounds[:-1]]].rename_axis("row").reset_index()
    stated = rows[["label", "temperature", "from_s", "to_s"]].replace({"label": {"": np.nan}})
    traces[list(stated)] = stated.groupby(rows["run"]).first().fillna({"label": ""}).reset_index(drop=True)
    traces["problem"] = first_problem(traces["problem"], np.array([trace.problem for trace in joined], dtype=object))
    traces["interval_s"] = pd.Series([trace.interval_s for trace in joined]).fillna(traces["interval_s"])
    traces["rows"] = pd.Series([table.index.to_numpy()[run] for run in members], dtype=object)
    return pd.concat([traces.drop(columns="run"), describe_runs([trace.samples for trace in joined])], axis=1)


def _axis(columns: Columns, facts: pd.DataFrame) -> Axis:
    if counts_seconds(columns):
        unit = columns.header("time").unit
        return Axis(columns.number("time"), unit.size if unit else 1.0, stated=True)
    if "sample" in columns.at:
        positions = columns.number("sample")
        unit = columns.header("sample").unit
        return Axis(positions, unit.size if unit else 1.0 if _has_fractions(positions) else None, stated=True)
    clock = (facts["time"] - facts["time"].min()).dt.total_seconds()
    if _has_fractions(clock):
        return Axis(clock, 1.0, stated=False)
    if _is_anonymous(facts) and (facts["turnout"].groupby(columns.table.files).nunique() > 1).any():
        raise InputError(f"{columns.table.name}: one value a row needs a 'time', 'operation_id' or 'sample' column.")
    return Axis(pd.Series(np.arange(len(facts), dtype=float), facts.index), None, stated=False)


def _has_fractions(numbers: pd.Series) -> bool:
    return bool((numbers.dropna() % 1 != 0).any())


def _is_anonymous(rows: pd.DataFrame) -> bool:
    return bool(rows["time"].isna().all() and (rows["operation_id"] == "").all())


def _number_runs(rows: pd.DataFrame, axis: Axis, table: Table) -> pd.Series:
    """The same number for the samples of one trace."""
    names = [each(rows[role], turnout_key) for role in ("station", "turnout")]
    series = rows.groupby([table.files, "operation_id", *names, "direction", "channel", "problem"]).ngroup()
    if _clock_runs_on(rows, series, axis):
        ordered = pd.DataFrame({"series": series, "time": rows["time"]}).sort_values(["series", "time"], kind="stable")
        after_pause = ordered["time"].diff().dt.total_seconds().abs() > PAUSE_S
        if not axis.stated and after_pause.mean() > 0.5:
            raise InputError(f"{table.name}: each row has one value and its own time, so these are not curves.")
        return (after_pause | (ordered["series"].diff() != 0)).cumsum()
    keys = [series, rows["time"], rows["utc_offset_h"]]
    if _is_anonymous(rows):  # a curve ends where the count starts again
        keys.append((axis.positions.groupby(series).diff() < 0).groupby(series).cumsum())
    return rows.groupby(keys, dropna=False, sort=False).ngroup()


def _clock_runs_on(rows: pd.DataFrame, series: pd.Series, axis: Axis) -> bool:
    """Whether the time advances from sample to sample, perhaps in whole seconds, or is one stamp for the whole throw.

    It advances if there are nearly as many different times as samples, or if it mostly moves by a second within a curve.
    """
    places = rows.groupby([series, axis.positions], dropna=False).ngroups / rows["channel"].nunique()
    if rows["time"].nunique() > max(1, places / 2):
        return True
    steps = rows["time"].groupby(series).diff().dt.total_seconds()
    ticks = (steps > 0) & (steps <= PAUSE_S) & (axis.positions.groupby(series).diff() > 0)
    return bool(ticks.sum() > (steps.abs() > 0).sum() / 2)


def _check_labels(rows: pd.DataFrame, columns: Columns) -> None:
    labelled = rows.loc[rows["label"] != "", ["run", "label"]].drop_duplicates()
    if labelled["run"].is_unique:
        return
    labelled = labelled.assign(label=spell_labels(labelled["label"], columns.options)).drop_duplicates()
    if (clash := labelled["run"].duplicated()).any():
        raise InputError(f"{columns.table.name}, row {clash.idxmax()}: rows of one operation differ in label.")


def _join(values: np.ndarray, positions: np.ndarray, axis: Axis) -> Joined:
    """Put each value in its place, leaving gaps where rows are missing."""
    if np.isnan(values).all():
        return Joined(problem=wordings.NO_SAMPLES)
    if len(values) == 1:
        return Joined(problem=wordings.ONE_SAMPLE)
    if np.isnan(positions).any():
        return Joined(problem=wordings.SAMPLE_UNPLACED)
    if axis.is_file_order:
        return Joined(values)
    steps = np.diff(np.unique(positions))
    is_timed = axis.seconds is not None and len(steps) > 0
    step = float(np.median(steps)) if is_timed else 1.0
    if np.ptp(positions) / step >= MAX_SAMPLES:
        return Joined(problem=wordings.TOO_LONG(limit=MAX_SAMPLES))
    slots = np.rint((positions - positions.min()) / step).astype(int)
    samples = np.full(slots.max() + 1, np.nan)
    samples[slots] = values
    if not np.array_equal(samples[slots], values, equal_nan=True):
        return Joined(problem=wordings.SAMPLE_CLASH)
    return Joined(samples, round(step * axis.seconds, 6) if is_timed and axis.seconds else np.nan)
