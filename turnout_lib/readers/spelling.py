"""Text without the differences that don't change its meaning."""

import re
import unicodedata
from collections.abc import Callable

import pandas as pd


def fold(text: str) -> str:
    """Text without differences of case, width or surrounding space."""
    return unicodedata.normalize("NFKC", text).replace("\u200b", "").replace("\ufeff", "").strip().casefold()


def squash(text: str) -> str:
    """Folded text with only its letters and digits."""
    return re.sub(r"[\W_]+", "", fold(text))


def commonest_spellings(column: pd.Series, key: Callable[[str], str]) -> dict[str, str]:
    """For each text in ``column``, the commonest of those that share its ``key``; of equals, the shortest."""
    counts = column.value_counts().to_dict()
    best: dict[str, str] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], len(text), text)):
        best.setdefault(key(text), text)
    return {text: best[key(text)] for text in counts}
