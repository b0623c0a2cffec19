"""A table's columns, by what they hold."""

from collections import defaultdict
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from turnout_lib.errors import InputError
from turnout_lib.readers import cells, refusals, wordings
from turnout_lib.readers.headers import Certainty, Header, parse_header
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.samples import QUOTED, parse_numbers
from turnout_lib.readers.spelling import each, fold
from turnout_lib.readers.tables import TEXT, Table

#: What ``operations.csv`` gives as a diagnosis when it names no class.
_NOT_CLASSES = ("unknown", "not checked", "slow wear", "未知")
#: If two columns fit one of these roles, the first is taken. The roles are optional, so it isn't worth refusing the file.
_FIRST_WILL_DO = ("temperature", "kind", "since", "until")
#: Roles that get no note when unused: they count the rows, or repeat what another file says.
_OFTEN_UNUSED = ("ignore", "serial", "simulated", "file", "station", "turnout", "direction")
_UNUSED_NAMED = 10
#: A cell that holds a date as well as a time of day.
_HAS_DATE = r"\d[-/.年]\d+[-/.月]\d|\d{8}|[A-Za-z]{3}.*\d{4}"


class Columns:
    """Gives each known column of a table in standard form, indexed by row number.

    Attributes
    ----------
    headers : list of Header
    at : dict
        For each role that the table has, the position of its column.
    runners_up : dict
        For each role, the positions of any other columns that could have held it.
    used : set of int
        The positions of the columns that have been asked for.
    """

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table = table
        self.options = options
        self.headers = [parse_header(cell, options) for cell in table.header]
        candidates = defaultdict(list)
        for at, header in sorted(enumerate(self.headers), key=lambda column: -column[1].certainty):
            if header.role and header.role != "ignore":
                candidates[header.role].append(at)
        self.at = {role: found[0] for role, found in sorted(candidates.items(), key=lambda item: item[1][0])}
        self.runners_up = {role: found[1:] for role, found in candidates.items()}
        self.used: set[int] = set()
        self._texts: dict[str, pd.Series] = {}

    def position(self, role: str) -> int:
        """Where a role's column is. The table is refused if a different column's header fits the role equally well."""
        at = self.at[role]
        self.used.add(at)
        if role in _FIRST_WILL_DO or self.headers[at].certainty == Certainty.GUESSED:
            return at
        for rival in self.runners_up[role]:
            as_certain = self.headers[rival].certainty == self.headers[at].certainty
            if as_certain and not self.table.column(rival).equals(self.table.column(at)):
                one, other = self.table.header[at], self.table.header[rival]
                raise InputError(refusals.RIVAL_COLUMNS(file=self.table.name, one=one, other=other, role=role))
        return at

    def note_unused(self, remarks: Remarks) -> None:
        """Name the columns that hold something and were never asked for. Call this once the table has been read."""
        if "diagnosis" in self.at:  # our own operations.csv, of which only the labels matter
            return
        unused = [
            repr(" ".join(name.split())[:QUOTED])
            for at, (name, header) in enumerate(zip(self.table.header, self.headers, strict=True))
            if name and at not in self.used and header.position is None and header.role not in _OFTEN_UNUSED
            if self.table.first_cells(at)
        ]
        if unused:
            more = ["…"] if len(unused) > _UNUSED_NAMED else []
            remarks.note(wordings.HEADERS_UNUSED(headers=", ".join(unused[:_UNUSED_NAMED] + more)))

    def header(self, role: str) -> Header:
        """A role's header, or an empty one if the table has no such column."""
        return self.headers[self.at[role]] if role in self.at else Header()

    def text(self, role: str) -> pd.Series:
        """A column as text; empty where the table has no such column."""
        if role not in self.at:
            return self.blank
        if role not in self._texts:
            self._texts[role] = cells.names(self.table.column(self.position(role)))
        return self._texts[role]

    def number(self, role: str) -> pd.Series:
        """A column as numbers; NaN where a cell isn't one."""
        return as_numbers(self.text(role)) if role in self.at else pd.Series(np.nan, self.table.index)

    def clock(self, role: str = "time") -> pd.Series:
        """The date and time of each row, as written. A time of day takes its date from the ``date`` column."""
        if "date" not in self.at:
            return self.text(role)
        if role not in self.at:
            return self.text("date")
        time = self.text(role)
        day = self.text("date").str.replace(r"[ T]0?0:00(:00(\.0+)?)?$", "", regex=True)
        return time.where(time.str.contains(_HAS_DATE), (day + " " + time).str.strip())

    @property
    def operation_ids(self) -> pd.Series:
        """Each row's own id, if it has one."""
        return guard_ids(self.text("operation_id"))

    @property
    def labels(self) -> pd.Series:
        """Each row's label or, failing that, its diagnosis: a corrected ``operations.csv`` is a table of labels."""
        if "diagnosis" not in self.at:
            return self.text("label")
        diagnosis = each(self.text("diagnosis"), lambda cell: "" if fold(cell) in _NOT_CLASSES else cell)
        return self.text("label").where(self.text("label") != "", diagnosis)

    @property
    def simulated(self) -> pd.Series:
        """Whether each row is marked as simulated."""
        return each(self.text("simulated"), lambda cell: fold(cell) in ("true", "yes", "1"))

    @cached_property
    def blank(self) -> pd.Series:
        """A column of empty text."""
        return pd.Series(pd.array(pa.repeat("", len(self.table.index)), TEXT), self.table.index)


def as_numbers(column: pd.Series) -> pd.Series:
    """Text as numbers; NaN where a cell isn't a finite one."""
    codes, different = column.factorize()
    values = parse_numbers(pa.array(different.tolist(), pa.string())).values
    return pd.Series(np.where(np.isinf(values), np.nan, values)[codes], column.index)


def guard_ids(ids: pd.Series) -> pd.Series:
    """Put ``op-`` before ids that don't begin with a letter, since Excel would turn ``007`` or ``1-3`` into a number or date."""
    if not ids.str.contains("^[^A-Za-z]").any():
        return ids
    return each(ids, lambda name: name if not name or name[0].isalpha() else f"op-{name}")
