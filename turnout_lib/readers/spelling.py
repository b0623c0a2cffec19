"""Text without the differences that don't change its meaning."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

import pandas as pd

_NUMBER = re.compile(r"\s*[-+]?(\d+[.,]?\d*|[.,]\d+|\d{1,3},\d{3}\.\d+|\d{1,3}\.\d{3},\d+)([eE][-+]?\d+)?\s*")
#: A small whole number as spreadsheets and the UCR archive write it: ``1.0`` or ``1.00E+00``.
_DRESSED_NUMBER = re.compile(r"-?\d([.,]\d*)?[eE][-+]\d\d|-?\d{1,5}[.,]0+")


def fold(text: str) -> str:
    """Text without differences of case, width or surrounding space."""
    return unicodedata.normalize("NFKC", text).replace("\u200b", "").replace("\ufeff", "").strip().casefold()


def squash(text: str) -> str:
    """Folded text with only its letters and digits."""
    return re.sub(r"[\W_]+", "", fold(text))


def tidy(text: str) -> str:
    """Text with single, ordinary spaces, and with each accented letter as one character (macOS stores it as two)."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def is_number(text: str) -> bool:
    """Whether a cell holds one number, with a decimal point or comma."""
    return _NUMBER.fullmatch(text) is not None


def plain_number(text: str) -> str:
    """``1`` for ``1.0`` or ``1.00E+00``; other text as it is."""
    return f"{float(text.replace(',', '.')):g}" if _DRESSED_NUMBER.fullmatch(text) else text


def each(column: pd.Series, function: Callable[[str], Any]) -> pd.Series:
    """Apply ``function`` once to each different cell."""
    codes, different = column.factorize()
    return pd.Series([function(cell) for cell in different.tolist()]).take(codes).set_axis(column.index)


def commonest_spellings(column: pd.Series, key: Callable[[str], str]) -> dict[str, str]:
    """For each text in ``column``, the commonest of those that share its ``key``. A tie goes to the shortest, then the first."""
    counts = column.value_counts(sort=False).to_dict()
    best: dict[str, str] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], len(text))):
        best.setdefault(key(text), text)
    return {text: best[key(text)] for text in counts}
