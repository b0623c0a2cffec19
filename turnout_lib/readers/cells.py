"""What cells say: names, directions, channels and units, as people spell them."""

import re

import pandas as pd

from turnout_lib.readers.headers import CHANNELS, Unit, parse_header
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.spelling import each, fold, plain_number, squash

#: Where a throw starts and ends: N is the normal position, R the reverse, and X neither. Monitors code these as 0 to 8.
DIRECTIONS = ("N-R", "R-N", "N-N", "R-R", "N-X", "R-X", "X-N", "X-R", "X-X")
#: A spreadsheet takes a cell that begins with one of these for a formula.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_DIRECTION_CODES = {str(code): direction for code, direction in enumerate(DIRECTIONS)}
_DIRECTION_WORDS = {"normal|定位?": "n", "reverse|反位?": "r", "故障位?|四开": "x", "to|到|至|向|扳|2": ""}
_CHANNEL_CODES = {
    str(code): channel
    for code, channel in enumerate(("current", "A", "B", "C", "power", "voltage_A", "voltage_B", "voltage_C"))
}
_INVISIBLE = "\u200b\ufeff "


def names(column: pd.Series) -> pd.Series:
    """Names without the escapes that protect them in a spreadsheet: ``="007"`` gives ``007``, and ``'=1`` gives ``=1``."""
    column = column.str.strip(_INVISIBLE)
    return each(column, _unescaped) if column.str.startswith(("=", "'")).any() else column


def _unescaped(cell: str) -> str:
    if len(cell) > 2 and cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS):
        return cell[1:]
    return cell


def direction(cell: str) -> str:
    """``N-R`` for normal to reverse and so on, from a monitoring code, English or Chinese. Others stay as typed."""
    text = fold(cell)
    if (code := plain_number(text)) in _DIRECTION_CODES:
        return _DIRECTION_CODES[code]
    for words, letter in _DIRECTION_WORDS.items():
        text = re.sub(words, letter, text)
    code = "-".join(squash(text).upper())
    return code if code in DIRECTIONS else cell


def channel(cell: str) -> str:
    """A channel's standard name. Unfamiliar channels keep their own."""
    if (code := plain_number(fold(cell))) in _CHANNEL_CODES:
        return _CHANNEL_CODES[code]
    role = parse_header(cell, ReadOptions()).role
    return role if role and role in CHANNELS.values() else cell


def channel_unit(cell: str) -> Unit | None:
    """The unit that a channel's cell states, as ``power (kW)`` does."""
    header = parse_header(cell, ReadOptions())
    return header.unit if header.role in CHANNELS.values() else None
