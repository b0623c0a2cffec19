"""Dates and times, as people and programs write them."""

import re
import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.readers import refusals, wordings
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.spelling import fold

TIME = "datetime64[us]"
_YEAR_LAST = re.compile(r"^(?P<first>\d{1,2})[-/.](?P<second>\d{1,2})[-/.](?P<year>\d{4}|\d{2})\b")
_OFFSET = re.compile(
    r"(?P<clock>:\d\d(?:\.\d+)?)\s*(?:z|(?:utc|gmt)?(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?|utc|gmt)$"
)
_CHINESE_HALF_DAY = re.compile(r"(上午|下午)\s*([\d:]+)")
_CHINESE_MARKS = str.maketrans("年月日时分秒", "-- :: ")
_MONTHS = 12


class _Count(NamedTuple):
    """A way to write a time as a number: one between ``low`` and ``high`` counts ``unit`` since ``origin``."""

    low: float
    high: float
    unit: str
    origin: str


EXCEL_DAYS = _Count(2e4, 8e4, "D", "1899-12-30")
_COUNTS = (EXCEL_DAYS, _Count(5e8, 5e9, "s", "unix"), _Count(5e11, 5e12, "ms", "unix"))


def parse_times(column: pd.Series, where: str, options: ReadOptions) -> pd.DataFrame:
    """Each cell's clock ``time`` as written, or NaT, and the ``utc_offset_h`` that it states, or NaN."""
    codes, different = column.factorize()
    cells = pd.Series(different)
    time = pd.to_datetime(cells, format="%Y-%m-%d %H:%M:%S", errors="coerce").astype(TIME)
    parsed = pd.DataFrame({"time": time, "utc_offset_h": np.nan})
    if (unusual := time.isna() & (cells != "")).any():
        first_rows = column.index[np.unique(codes, return_index=True)[1]]
        times = _unusual_times(cells.set_axis(first_rows)[unusual.to_numpy()], where, options)
        parsed.loc[unusual] = times.set_axis(parsed.index[unusual])
    return parsed.take(codes).set_axis(column.index)


def at_one_offset(table: pd.DataFrame, remarks: Remarks) -> pd.DataFrame:
    """``table`` with every ``time`` at its commonest UTC offset, so that order holds across a change of the clocks."""
    offsets = table["utc_offset_h"]
    if offsets.nunique() < 2:
        return table
    commonest = float(offsets.mode().iloc[-1])
    remarks.note(wordings.SEVERAL_OFFSETS(hours=commonest))
    return _at_offset(table, commonest)


def on_same_clock(table: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """``table`` with its times at the UTC offset of ``known``, if both have a ``utc_offset_h``."""
    if "utc_offset_h" not in table or "utc_offset_h" not in known or known["utc_offset_h"].isna().all():
        return table
    return _at_offset(table, known["utc_offset_h"].dropna().iloc[0])


def _at_offset(table: pd.DataFrame, hours: float) -> pd.DataFrame:
    shift = pd.to_timedelta((hours - table["utc_offset_h"]).fillna(0), unit="h")
    shifted = {name: (table[name] + shift).astype(TIME) for name in ("time", "until") if name in table}
    return table.assign(utc_offset_h=hours, **shifted)


def _unusual_times(cells: pd.Series, where: str, options: ReadOptions) -> pd.DataFrame:
    """``parse_times`` for cells in any form but the usual one, which is far quicker to parse."""
    text = cells.astype(object).map(_tidy).astype(object)
    zone = text.str.extract(_OFFSET)
    hours = zone["hours"].astype(float).fillna(0) + zone["minutes"].astype(float).fillna(0) / 60
    offsets = hours.mask(zone["sign"] == "-", -hours).where(zone["clock"].notna())
    text = _year_first(text.str.replace(_OFFSET, r"\g<clock>", regex=True), cells, where, options)

    number = pd.to_numeric(text, errors="coerce")
    has_year = text.str.contains(r"\d{4}|[a-z]{3}")
    is_dated = has_year & (number.isna() | text.str.fullmatch(r"(?:19|20)\d{6}(?:\d{6})?"))
    with warnings.catch_warnings(action="ignore"):  # pandas warns that it ignores a zone's name, such as CST
        time = pd.to_datetime(text.where(is_dated), format="mixed", errors="coerce", utc=True)
    time = time.dt.tz_localize(None).astype(TIME)
    for count in _COUNTS:
        if (counted := number.between(count.low, count.high)).any():
            time[counted] = pd.to_datetime(number[counted], unit=count.unit, origin=count.origin).dt.round("s")
    return pd.DataFrame({"time": time, "utc_offset_h": offsets})


def _tidy(cell: str) -> str:
    text = re.sub(r"(?<=\d)t(?=\d)", " ", fold(cell))
    text = _CHINESE_HALF_DAY.sub(lambda match: f"{match[2]} {'am' if match[1] == '上午' else 'pm'}", text)
    return text.translate(_CHINESE_MARKS).strip(" :")


def _year_first(text: pd.Series, cells: pd.Series, where: str, options: ReadOptions) -> pd.Series:
    """Put the year first in dates such as 01/02/2024. A date such as 13/01/2024 shows the order for the whole column."""
    parts = text.str.extract(_YEAR_LAST).dropna().astype(int)
    day_first = options.day_first
    if day_first is None:
        day_first = bool((parts["first"] > _MONTHS).any())
        month_first = bool((parts["second"] > _MONTHS).any())
        doubtful = parts.index[parts["first"] != parts["second"]]
        if day_first == month_first and len(doubtful):
            raise InputError(refusals.DAY_OR_MONTH(file=where, row=doubtful[0], cell=cells[doubtful[0]]))

    def rewrite(date: re.Match[str]) -> str:
        year = date["year"] if len(date["year"]) == 4 else f"20{date['year']}"
        return f"{year}-{date['second']}-{date['first']}" if day_first else f"{year}-{date['first']}-{date['second']}"

    return text.str.replace(_YEAR_LAST, rewrite, regex=True)
