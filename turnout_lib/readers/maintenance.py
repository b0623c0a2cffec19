"""Maintenance visits: where, when, and what was done."""

import re
from pathlib import Path

import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.readers import wordings
from turnout_lib.readers.columns import Columns
from turnout_lib.readers.headers import Certainty
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks, count_reasons
from turnout_lib.readers.samples import QUOTED
from turnout_lib.readers.spelling import each, fold
from turnout_lib.readers.tables import read_tables
from turnout_lib.readers.times import TIME, at_one_offset, parse_times
from turnout_lib.readers.turnouts import name_turnouts

#: Each kind of work, and the words that name it.
KINDS = {
    # A new reference can hide a fault, so a passing word, as in "acceptance test", must not set one.
    "reference": r"^(reference|baseline|accept(ed)?|基准|参考曲线|接受)$|\b(new|reset|as) (reference|baseline)|re-?baseline"
    r"|\b(re)?commissioned|(新|重[设置建]|设为|作为)(基准|参考曲线)",
    "greased": r"greas|lubric|\blube|\boil(ed|ing)|^oil$|[涂注加给上打抹]油|润滑|油润|涂脂",
    "adjusted": r"adjust|\b(re)?align|调整|调节|整治|调校",
    "replaced": r"replac|renew|swap|exchang|更换|换新|替换|轮换|换机",
    "tested": r"\btest|试验|测试|实验|试扳|扳动|试机",
    # This hides a turnout's silence, so it must fill the cell: any job may mention that the turnout was out of use meanwhile.
    "disused": r"^(disused|(taken )?out of use|decommissioned|(长期|永久)?(停用|封存))$",
}
#: Work that wasn't done, up to the end of its clause.
_NOT_DONE = re.compile(r"(\b(not|no|needs?|to be)\b|未|待|无需|不需|建议)[^,;.。]*")
_TIME_OF_DAY = r"\d{1,2}[:：]\d\d([:：]\d\d)?( ?[AaPp][Mm])?"
_DAY = pd.Timedelta(days=1)
#: Faults in a test window raise no alarm, so a longer one, as from a mistyped year, is refused.
LONGEST_TEST = pd.Timedelta(hours=48)


def read_maintenance(path: str | Path, options: ReadOptions | None = None) -> pd.DataFrame:
    """Read a table of maintenance visits, for ``diagnose``.

    Parameters
    ----------
    path : str or Path
        A table with a ``date``, which may hold a time, and optionally ``turnout``, ``station``, ``kind`` and ``until``.
        A visit may have several rows.
    options : ReadOptions, optional
        Settles what the file leaves open.

    Returns
    -------
    DataFrame
        A row for each visit and kind of work. ``turnout`` is empty for a visit to all. ``time`` is when it began.
        ``kind`` is ``greased``, ``adjusted``, ``replaced``, ``tested``, ``disused``, empty, or ``reference`` where
        a person accepted the present curves as normal. ``until`` ends a test window, or is NaT.
        ``station`` and ``utc_offset_h`` follow if the file states them. ``attrs["notes"]`` and ``attrs["skipped"]`` say
        what was assumed and passed over, and ``diagnose`` reports them.

    Raises
    ------
    InputError
        If no row has a date, dates could be day/month or month/day, or a test window is longer than 48 hours.

    Examples
    --------
    >>> from turnout_lib import read_maintenance
    >>> from turnout_lib.files import SHIPPED
    >>> read_maintenance(SHIPPED / "data" / "samples" / "maintenance.csv")
      turnout       time      kind until
    0     007 2024-03-20   greased   NaT
    1     1/3 2024-04-02  adjusted   NaT
    """
    path = Path(path)
    options = options or ReadOptions()
    remarks = Remarks()
    parts = []
    for table in read_tables(path, options, remarks):
        columns = Columns(table, options)
        if {"date", "time", "since"} & set(columns.at):
            remarks.skip(table.name, table.not_data, wordings.NOT_DATA)
            parts.append(_visits(columns, remarks))
            columns.note_unused(remarks)
        else:
            remarks.skip(table.name, table.all_rows, wordings.TABLE_WITHOUT_DATES)
    if not parts:
        raise InputError(f"{path.name}: needs a 'date' column, and usually a 'turnout' column.")
    visits = pd.concat(parts, ignore_index=True)
    if visits.empty:
        file, row, reason = remarks.skipped[-1]
        raise InputError(f"{file}, row {row}: {reason}. No row holds a usable visit.")

    if to_all := int((visits["turnout"] == "").sum()):
        remarks.note(wordings.VISITS_TO_ALL(count=to_all))
    visits = at_one_offset(name_turnouts(visits, remarks), remarks)
    visits = _one_kind_a_row(visits, remarks).drop_duplicates(ignore_index=True)
    stated = {"station": (visits["station"] != "").any(), "utc_offset_h": visits["utc_offset_h"].notna().any()}
    visits = visits[["turnout", "time", "kind", "until", *filter(stated.get, stated)]]
    visits.attrs["notes"] = count_reasons(remarks.skipped, wordings.ROWS) + remarks.notes
    visits.attrs["skipped"] = sorted(remarks.skipped)
    return visits


def _visits(columns: Columns, remarks: Remarks) -> pd.DataFrame:
    """The rows whose times can be read. Their ``kind`` is still as typed."""
    name = columns.table.name
    began = columns.clock(_start_role(columns))
    ended = columns.text("until")
    is_time_of_day = ended.str.fullmatch(_TIME_OF_DAY)
    # Both columns are read together, since a date in either may settle whether days come first.
    dated = pd.concat([began, ended.mask(is_time_of_day, "1970-01-01 " + ended)])
    times = parse_times(dated, name, columns.options)
    visits = times[: len(began)].assign(until=_ends(times[: len(began)], times[len(began) :], is_time_of_day))

    is_undated = visits["time"].isna()
    for row, cell in began[is_undated].items():
        remarks.skip(name, [row], wordings.NOT_A_TIME(cell=cell[:QUOTED]) if cell else wordings.NO_DATE)
    is_unended = (ended != "") & ~(visits["until"] >= visits["time"]) & ~is_undated
    for row, cell in ended[is_unended].items():
        remarks.note(wordings.UNTIL_UNREAD(cell=cell[:QUOTED], file=name, row=row))
    work = next((role for role in ("kind", "label", "text") if role in columns.at), "kind")
    visits = visits.assign(
        until=visits["until"].mask(is_unended),
        turnout=columns.text("turnout"),
        station=columns.text("station"),
        kind=columns.text(work),
    )[~is_undated]
    _check_test_windows(visits, name)
    return visits


def _check_test_windows(visits: pd.DataFrame, name: str) -> None:
    """A visit with an end is a test window if it is a test, or of no known kind."""
    for row, visit in visits[visits["until"] - visits["time"] > LONGEST_TEST].iterrows():
        if "tested" in (_kinds(visit["kind"]) or "tested"):
            raise InputError(
                f"{name}, row {row}: a test from {visit['time']} until {visit['until']} would hide every fault in that "
                f"time. The limit is {LONGEST_TEST / pd.Timedelta(hours=1):g} hours: correct the dates, or give each day a row."
            )


def _start_role(columns: Columns) -> str:
    """The role of the column that says when the work began. A guessed time column, such as 故障时间, is the last choice."""
    is_doubtful = columns.header("time").certainty == Certainty.GUESSED and {"date", "since"} & set(columns.at)
    return "time" if "time" in columns.at and not is_doubtful else "since"


def _ends(began: pd.DataFrame, ended: pd.DataFrame, is_time_of_day: pd.Series) -> pd.Series:
    """When each visit ended. A bare time of day means its next occurrence, and a bare date means the end of that day."""
    until = ended["time"]
    time_of_day = until - until.dt.normalize()
    same_day = began["time"].dt.normalize() + time_of_day
    next_occurrence = same_day.mask(same_day < began["time"], same_day + _DAY)
    until = until.mask(time_of_day == pd.Timedelta(0), until + _DAY - pd.Timedelta(seconds=1))
    until += pd.to_timedelta((began["utc_offset_h"] - ended["utc_offset_h"]).fillna(0), unit="h")
    return until.mask(is_time_of_day, next_occurrence).astype(TIME)


def _one_kind_a_row(visits: pd.DataFrame, remarks: Remarks) -> pd.DataFrame:
    kinds = each(visits["kind"], _kinds)
    if (unknown := visits["kind"][(kinds == "") & (visits["kind"] != "")]).size:
        remarks.note(wordings.KIND_UNKNOWN(count=len(unknown), cell=unknown.iloc[0][:QUOTED]))
    return visits.assign(kind=kinds.str.split(" ")).explode("kind").astype({"kind": str})


def _kinds(cell: str) -> str:
    """The kinds of work that a cell names, with spaces between."""
    done = _NOT_DONE.sub("", fold(cell))
    return " ".join(kind for kind, words in KINDS.items() if re.search(words, done))
