"""What a row holds beside its samples: the turnout, time and label of the throw, and the channel, unit and interval."""

import re

import numpy as np
import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.readers import cells, refusals, wordings
from turnout_lib.readers.columns import Columns, as_numbers, guard_ids
from turnout_lib.readers.headers import SCALES, Header, Unit
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.samples import QUOTED
from turnout_lib.readers.spelling import each, fold, is_number
from turnout_lib.readers.times import EXCEL_DAYS, TIME, parse_times

PLAUSIBLE_CELSIUS = (-70, 100)
PLAUSIBLE_INTERVAL_S = (1e-4, 1)
#: A column is one of numbers if more than this share of its cells are.
MOSTLY = 0.9
#: Where cells are merged, these columns are filled only on the first row of an operation.
_OF_THE_OPERATION = ["operation_id", "turnout", "station", "machine_type", "direction", "clock"]
_LOOKS_LIKE_A_UNIT = re.compile(
    r"[\d.x×*/]*[mcdkuμ]?([awvn]|va|hp)|(milli|centi|kilo)\w+|[\d.]*[毫千微]?[安瓦伏][培特]?"
)
_DEGREES = re.compile(r"\s*(°|deg\w*|摄氏度|度)?\s*[cf]?$")
_FAHRENHEIT = re.compile(r"(\b|_|deg)f\W*$|fahrenheit")
_MINUTE_CHARACTERS = len("2024-03-01 12:00")


def row_facts(columns: Columns, remarks: Remarks) -> pd.DataFrame:
    """Each row's turnout, time, label and so on. ``problem`` is the reason why a row can't be used, if there is one."""
    facts = pd.DataFrame({role: columns.text(role) for role in ("turnout", "station", "machine_type")})
    facts["operation_id"] = columns.operation_ids
    facts["direction"] = each(columns.text("direction"), cells.direction)
    facts["clock"] = columns.blank if counts_seconds(columns) else columns.clock()
    facts = _fill_merged_cells(facts, columns, remarks)
    facts["turnout"] = _with_machines(facts, columns, remarks)

    clock = facts.pop("clock")
    facts[["time", "utc_offset_h"]] = parse_times(clock, columns.table.name, columns.options)
    unread = facts["time"].isna() & (clock != "")
    problems = np.full(len(facts), "", dtype=object)
    problems[unread] = [wordings.NOT_A_TIME(cell=cell[:QUOTED]) for cell in clock[unread]]

    # Without times or ids, a column such as "No." may say which rows are one throw.
    if "serial" in columns.at and "operation_id" not in columns.at and facts["time"].isna().all():
        serial = columns.text("serial")
        repeats = pd.concat([columns.table.files, serial], axis=1).duplicated()
        if "channel" not in columns.at or repeats.any():  # otherwise it only counts the rows
            facts["operation_id"] = guard_ids(serial)
    return facts.assign(
        time=facts["time"].astype(TIME),
        problem=pd.Series(problems, facts.index, object),
        label=columns.labels,
        simulated=columns.simulated,
        temperature=_temperatures(columns, remarks),
        **{role: columns.number(role) for role in ("from_s", "to_s", "count")},
    )


def sample_facts(columns: Columns, role: str, header: Header, remarks: Remarks) -> pd.DataFrame:
    """The ``channel``, unit (``measures``, ``scale``) and ``interval_s`` of each row's samples under ``header``.

    The unit comes from a ``unit`` column or, failing that, from the channel's cell or, failing that, from the header.
    """
    named = columns.text("channel") if role == "values" else columns.blank
    listed = _listed_units(columns, remarks)
    cases = pd.DataFrame({"named": named, "listed": listed}).groupby(["named", "listed"], sort=False)
    described = [
        (
            cells.channel(name) if role == "values" else role,
            *(SCALES.get(unit) or cells.channel_unit(name) or header.unit or Unit("", np.nan)),
        )
        for name, unit in cases.size().index
    ]
    facts = pd.DataFrame(described, columns=["channel", "measures", "scale"]).take(cases.ngroup().to_numpy())
    return facts.set_axis(named.index).assign(interval_s=_intervals(columns, header))


def first_problem(earlier: pd.Series, later: np.ndarray) -> pd.Series:
    """Each row's earlier problem or, if it has none, its later one. The dtype is ``object``, so notes keep their Chinese."""
    problems = earlier.to_numpy()
    return pd.Series(np.where(problems != "", problems, later), earlier.index, object)


def counts_seconds(columns: Columns) -> bool:
    """Whether the ``time`` column holds the time since a throw began, and not the time of day."""
    if "time" not in columns.at:
        return False
    first = columns.table.first_cells(columns.at["time"])
    return sum(map(is_number, first)) > MOSTLY * len(first) and columns.number("time").max() < EXCEL_DAYS.low


def _fill_merged_cells(facts: pd.DataFrame, columns: Columns, remarks: Remarks) -> pd.DataFrame:
    """A row that names a new channel, but no turnout, time or id, belongs to the operation above it."""
    files = columns.table.files
    is_named = (facts[["operation_id", "turnout", "clock"]] != "").any(axis=1)
    operation = is_named.cumsum()
    continues = ~is_named & is_named.groupby(files).cummax() & (columns.text("channel") != "")
    if not continues.any():
        return facts
    continues &= ~pd.DataFrame({"operation": operation, "channel": columns.text("channel")}).duplicated()
    above = facts[_OF_THE_OPERATION].groupby(operation).transform("first")
    if continues.any():
        remarks.note(wordings.MERGED_CELLS)
    return facts.assign(**{name: facts[name].mask(continues, above[name]) for name in _OF_THE_OPERATION})


def _with_machines(facts: pd.DataFrame, columns: Columns, remarks: Remarks) -> pd.Series:
    """Each row's turnout, followed by its machine if the table has several for one turnout, as in ``1# J1``.

    A second column such as ``device`` names machines only if it differs between records of one turnout in one minute.
    Otherwise it may as well name the recorder.
    """
    for at in columns.runners_up.get("turnout", []):
        machines = columns.table.column(at)
        minute = facts["clock"].str[:_MINUTE_CHARACTERS]
        throw = [facts["station"], facts["turnout"], minute, facts["direction"], columns.text("channel")]
        if (machines[minute != ""].groupby(throw).nunique() > 1).any():
            remarks.note(wordings.SEVERAL_MACHINES(header=columns.table.header[at]))
            return (facts["turnout"] + " " + machines).str.strip()
    return facts["turnout"]


def _temperatures(columns: Columns, remarks: Remarks) -> pd.Series:
    if "temperature" not in columns.at:
        return columns.number("temperature")
    text = each(columns.text("temperature"), fold)
    degrees = as_numbers(each(text, lambda cell: _DEGREES.sub("", cell)))
    in_fahrenheit = text.str.endswith("f") | bool(
        _FAHRENHEIT.search(fold(columns.table.header[columns.at["temperature"]]))
    )
    degrees = degrees.mask(in_fahrenheit, (degrees - 32) / 1.8)
    plausible = degrees.between(*PLAUSIBLE_CELSIUS)
    if (wrong := text[~plausible & (text != "")]).size:
        remarks.note(wordings.TEMPERATURE_UNREAD(count=len(wrong), cell=wrong.iloc[0][:QUOTED]))
    return degrees.where(plausible)


def _listed_units(columns: Columns, remarks: Remarks) -> pd.Series:
    """The ``unit`` column, as keys of ``SCALES``. In Chinese the same header, 单位, may name a depot."""
    listed = each(columns.text("unit"), lambda cell: fold(cell).replace(" ", ""))
    different = [unit for unit in listed.unique() if unit]
    unknown = [unit for unit in different if unit not in SCALES]
    if not unknown:
        return listed
    if any(unit in SCALES or _LOOKS_LIKE_A_UNIT.fullmatch(unit) for unit in different):
        row = (listed == unknown[0]).idxmax()
        raise InputError(refusals.UNKNOWN_UNIT(file=columns.table.name, row=row, cell=columns.text("unit")[row]))
    remarks.note(wordings.NOT_UNITS(header=columns.table.header[columns.at["unit"]]))
    return columns.blank


def _intervals(columns: Columns, header: Header) -> pd.Series:
    unit = columns.header("interval_s").unit
    intervals = columns.number("interval_s") * (unit.size if unit else 1)
    wrong = ~intervals.between(*PLAUSIBLE_INTERVAL_S) & (columns.text("interval_s") != "")
    if wrong.any() and not columns.options.interval_s:
        row = wrong.idxmax()
        raise InputError(
            f"{columns.table.name}, row {row}: an interval of {columns.text('interval_s')[row]!r} seconds isn't "
            "plausible. Head the column 'interval (ms)', or set read.interval_s."
        )
    in_a_header = next((other.interval_s for other in (header, *columns.headers) if other.interval_s), np.nan)
    return intervals.fillna(in_a_header)
