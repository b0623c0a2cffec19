"""From a log or report to its lines and terms."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

_START = re.compile(r"initiali[sz]ed and started", re.IGNORECASE)
_CLOCK = re.compile(r"\b\d\d:\d\d:\d\d\b")
#: The Chinese characters, as a range within a regular expression's brackets.
HAN = r"\u3400-\u9fff"
_HAN = re.compile(f"[{HAN}]+")
#: What numbers and dates are made of.
_NUMERALS = "0123456789-/"
#: Letters and digits, which hyphens and slashes may join, as in "STU-V/GCD".
_TERM = re.compile(r"[^\W_]+(?:[-/][^\W_]+)*")


def lines_of(text: str) -> list[str]:
    """The lines of a document in the order in which they happened.

    A 300T log has its newest line first. It is read upward from the lowest "Initialised and Started": what lies below
    that is the tail of an earlier run. Any other text is kept as it is.
    """
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    starts = [i for i, line in enumerate(lines) if _START.search(line)]
    if not starts or starts[-1] == 0:
        return lines
    lowest_start = starts[-1]
    clocks = [match[0] for line in lines if (match := _CLOCK.search(line))]
    falls = sum(above > below for above, below in pairwise(clocks))
    rises = sum(above < below for above, below in pairwise(clocks))
    newest_first = falls > rises or (falls == rises and lowest_start == len(lines) - 1)
    return lines[lowest_start::-1] if newest_first else lines


def words(line: str) -> list[str]:
    """Lower-case words without numbers and single letters. Chinese, which has no spaces, gives overlapping pairs."""
    paired = _HAN.sub(_pairs, unicodedata.normalize("NFKC", line).casefold())
    return [term for term in _TERM.findall(paired) if (term.strip(_NUMERALS) if len(term) > 1 else is_chinese(term))]


def is_chinese(word: str) -> bool:
    """Whether ``word`` is made of Chinese characters only."""
    return _HAN.fullmatch(word) is not None


def _pairs(run: re.Match[str]) -> str:
    return "".join(f" {run[0][i : i + 2]} " for i in range(max(1, len(run[0]) - 1)))


@lru_cache(maxsize=4096)
def terms(text: str) -> tuple[str, ...]:
    """All the words of a document."""
    return tuple(words("\n".join(lines_of(text))))


def as_texts(X: Any) -> list[str] | None:
    """``X`` as a list of documents, or None if it is a table of numbers."""
    if isinstance(X, str):
        raise ValueError("Give a list of documents, not one string.")
    X = getattr(X, "texts", X)
    if isinstance(X, Iterable) and getattr(X, "ndim", 1) == 1 and any(isinstance(item, str) for item in X):
        if strays := [i for i, item in enumerate(X) if not isinstance(item, str | np.str_)]:
            raise ValueError(f"Document {strays[0]} is not text. Drop missing documents, or make them empty strings.")
        return [str(item) for item in X]
    return None
