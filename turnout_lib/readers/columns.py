"""A table's columns, by what they hold."""

from functools import cached_property

import numpy as np
import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.readers import cells
from turnout_lib.readers.headers import Header, fold, parse_header
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.tables import Table, is_number

_NOT_CLASSES = ("unknown", "not checked", "slow wear", "未知")


class Columns:
    """Gives each known column of ``table`` in standard form, indexed by row number."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table, self.options = table, options
        self.headers = [parse_header(cell, options) for cell in table.header]
        self.at: dict[str, int] = {}
        self._texts: dict[str, pd.Series] = {}
        for at, header in enumerate(self.headers):
            if header.role in self.at and not table.column(at).equals(table.column(self.at[header.role])):
                first, second = table.header[self.at[header.role]], table.header[at]
                raise InputError(
                    f"{table.name}: both {first!r} and {second!r} look like the {header.role} column. "
                    f"Set one aside in the settings: read.columns: {{{second}: ignore}}."
                )
            if header.role and header.role != "ignore":
                self.at[header.role] = at

    def text(self, role: str) -> pd.Series:
        """A column as text; empty where the table has no such column."""
        if role not in self.at:
            return pd.Series("", self.table.index, object)
        if role not in self._texts:
            self._texts[role] = cells.each(self.table.column(self.at[role]), cells.name)
        return self._texts[role]

    def number(self, role: str) -> pd.Series:
        """A column as numbers; NaN where a cell isn't one."""
        return cells.each(self.text(role), lambda c: float(c.replace(",", ".")) if is_number(c) else np.nan).astype(
            float
        )

    @property
    def labels(self) -> pd.Series:
        """Each row's label or, failing that, its diagnosis: a corrected ``operations.csv`` is a table of labels."""
        diagnosis = self.text("diagnosis")
        diagnosis = diagnosis.mask(cells.each(diagnosis, fold).isin(_NOT_CLASSES), "")
        return self.text("label").where(self.text("label") != "", diagnosis)

    @property
    def simulated(self) -> pd.Series:
        """Whether each row is marked as simulated."""
        return cells.each(self.text("simulated"), lambda cell: fold(cell) in ("true", "yes", "1"))

    @cached_property
    def clock(self) -> pd.Series:
        """The date and time of each row, as written."""
        date, time = self.text("date"), self.text("time")
        if "date" not in self.at or "time" not in self.at:
            return date + time
        return time.where(time.str.len() > 15, (date.str.removesuffix(" 00:00:00") + " " + time).str.strip())

    @cached_property
    def facts(self) -> pd.DataFrame:
        """What each row says of its operation. ``problem`` is the reason why a row can't be used, if there is one."""
        frame = pd.DataFrame({role: self.text(role) for role in ("operation_id", "turnout", "station", "machine_type")})
        frame["temperature"] = self.number("temperature")
        frame["label"] = self.labels
        frame["direction"] = cells.each(self.text("direction"), cells.direction)
        frame["simulated"] = self.simulated
        frame["problem"] = ""
        elapsed = self.number("time")
        if elapsed.notna().mean() > 0.9 and elapsed.max() < 2e4:
            frame["elapsed"], frame["time"] = elapsed, pd.Series(pd.NaT, frame.index, "datetime64[us]")
        else:
            frame["time"] = cells.times(self.clock, self.table.name, self.options)
            unread = frame["time"].isna() & (self.clock != "")
            frame.loc[unread, "problem"] = [f"{cell[:30]!r} is not a date and time" for cell in self.clock[unread]]
        if "serial" in self.at and "operation_id" not in self.at and frame["time"].isna().all():
            serial = self.text("serial")
            if "channel" not in self.at or serial.duplicated().any():
                frame["operation_id"] = serial
        # An id that begins with a letter is one that Excel leaves alone.
        frame["operation_id"] = cells.each(
            frame["operation_id"], lambda name: name if not name or name[0].isalpha() else f"op-{name}"
        )
        return frame.assign(from_s=self.number("from_s"), to_s=self.number("to_s"), count=self.number("count"))

    def describe(self, role: str, header: Header) -> pd.DataFrame:
        """``facts``, with the channel, unit and interval of the samples that stand under ``header``."""
        named = cells.each(self.text("channel"), cells.channel if role == "values" else lambda _: (role, None))
        try:
            listed = cells.each(self.text("unit"), cells.unit)
        except InputError as error:
            raise InputError(f"{self.table.name}: {error}.") from None
        units = [
            next((unit for unit in found if isinstance(unit, tuple)), ("", np.nan))
            for found in zip(listed, (unit for _, unit in named), [header.unit] * len(named), strict=True)
        ]
        return self.facts.assign(
            channel=[channel for channel, _ in named],
            measures=[measures for measures, _ in units],
            scale=[scale for _, scale in units],
            interval_s=self._intervals(header),
        )

    def _intervals(self, header: Header) -> pd.Series:
        stated = next((h.interval_s for h in (header, *self.headers) if h.interval_s), np.nan)
        unit = self.headers[self.at["interval_s"]].unit if "interval_s" in self.at else None
        intervals = self.number("interval_s") * (unit[1] if unit else 1)
        wrong = ~intervals.between(1e-4, 1) & (self.text("interval_s") != "")
        if wrong.any() and not self.options.interval_s:
            raise InputError(
                f"{self.table.name}, row {wrong.idxmax()}: an interval of {self.text('interval_s')[wrong.idxmax()]!r} "
                "seconds isn't plausible. Head the column 'interval (ms)', or set read.interval_s."
            )
        return intervals.fillna(stated)
