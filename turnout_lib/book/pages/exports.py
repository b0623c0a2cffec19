"""A page's table in forms that can be taken away: plain numbers for a program, and LaTeX for a paper."""

import math
import re
import unicodedata
from decimal import Decimal
from typing import Any

import pandas as pd

from turnout_lib.writers import csv_bytes

_NUMBER = r"[-+−]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[-+]\d+)?%?"
#: An estimate and its interval, as the book writes them: "93.1% (90.0% to 95.2%)".
_INTERVAL = re.compile(rf"({_NUMBER}) \(({_NUMBER}) to ({_NUMBER})\)")
_BLANKS = ("", "n/a", "nan", "-", "–", "—")
_NO_NUMBERS = (math.nan, math.nan, math.nan)

#: How many characters of small type fit across a page, and how many of them the gap between two columns takes.
_LINE_LENGTH = 76
_COLUMN_GAP = 2
#: A taller table can't float, since it has to break across pages.
_LINES_A_PAGE = 30
#: Nobody prints the predictions for every throw. The CSV file has all the rows.
_MOST_LATEX_ROWS = 500
_LATEX = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': "''", "\xa0": "~"}
    | {"[": "{[}", "*": "{*}"}  # at the start of a row, either would be read as part of the line break before it
    | {"<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$", "≤": r"$\leq$", "≥": r"$\geq$", "≈": r"$\approx$"}
    | {"→": r"$\rightarrow$", "α": r"$\alpha$", "β": r"$\beta$", "λ": r"$\lambda$", "σ": r"$\sigma$"}
)
_MINUS = re.compile(r"(?<![^\s(])-(?=\d)")
#: What pdfLaTeX can't set without further packages.
_BEYOND_LATIN = re.compile("[^\x20-\xff\n–—‘’“”…]")


def table_files(frame: pd.DataFrame, caption: str, index: bool, number_format: str = ".3g") -> dict[str, str]:
    """The text of the table's CSV and LaTeX files, by their endings."""
    plain = _plain(frame, index)
    return {".csv": csv_bytes(as_numbers(plain)).decode(), ".tex": as_latex(plain, caption, number_format)}


def _plain(frame: pd.DataFrame, index: bool) -> pd.DataFrame:
    """The table with its row names as ordinary columns, under one row of headings that all differ."""
    headings = [", ".join(filter(None, map(str, n))) if isinstance(n, tuple) else str(n) for n in frame.columns]
    columns = [column.reset_index(drop=True) for _, column in frame.items()]
    if index:
        levels = frame.index.to_frame(index=False)
        unnamed = ["group"] * (frame.index.nlevels - 1) + ["name"]
        headings[:0] = [str(name or default) for name, default in zip(frame.index.names, unnamed, strict=True)]
        columns[:0] = [column for _, column in levels.items()]
    plain: dict[str, pd.Series] = {}
    for heading, column in zip(headings, columns, strict=True):
        _add(plain, heading, column)
    return pd.DataFrame(plain)


def _add(columns: dict[str, pd.Series], heading: str, column: pd.Series) -> None:
    while heading in columns:
        heading += "'"
    columns[heading] = column


def as_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """The table with numbers in the place of formatted cells. A share runs from 0 to 1.

    A column of intervals gains the columns ``NAME low`` and ``NAME high``. If some of its cells also hold words, those
    cells are kept whole in ``NAME text``.
    """
    columns: dict[str, pd.Series] = {}
    for heading, column in frame.items():
        for suffix, part in _split(column).items():
            _add(columns, f"{heading}{suffix}", part)
    return pd.DataFrame(columns)


def _split(column: pd.Series) -> dict[str, pd.Series]:
    """Split a column into its parts, keyed by the suffix of each part's heading. A column of names or of prose stays as it is."""
    if column.dtype.kind != "O":
        return {"": column}
    text = column.astype(object).fillna("").astype(str)
    different = [cell for cell in text.unique() if cell not in _BLANKS]
    units = {found[1] if (found := re.fullmatch(rf"{_NUMBER}( [a-z ]+)", cell)) else "" for cell in different}
    if len(units) == 1 and (unit := units.pop()):  # as in "75% of runs": the words go into the heading
        return {unit + suffix: part for suffix, part in _split(text.str.removesuffix(unit)).items()}
    wordy = {cell for cell in different if not (re.fullmatch(_NUMBER, cell) or _INTERVAL.fullmatch(cell))}
    has_intervals = any(_INTERVAL.search(cell) for cell in different)
    # Bare digits are numbers in a CSV file already. Left alone, the turnouts 007 and 1.10 keep their names.
    bare = all(re.fullmatch(r"[\d.]+", cell) for cell in different)
    if not has_intervals and (wordy or (bare and not any(hasattr(cell, "interval") for cell in column))):
        return {"": text}
    numbers = pd.DataFrame(map(_numbers, column), column.index, ["", " low", " high"])
    # Among cells that begin with their number, one such as "best: 97%" holds another quantity.
    leading = text.str.match(_NUMBER)
    numbers = numbers.where(leading, axis=0) if leading.any() else numbers
    parts = dict(numbers.items()) if has_intervals else {"": numbers[""]}
    return parts | ({" text": text.where(text.isin(wordy), "")} if wordy else {})


def _numbers(cell: Any) -> tuple[float, ...]:
    """A cell's estimate, low and high: in full if it remembers the interval that it shows, and otherwise as shown."""
    if exact := getattr(cell, "interval", None):
        return exact.value, exact.low, exact.high
    if len(intervals := _INTERVAL.findall(str(cell))) == 1:
        return tuple(map(_number, intervals[0]))
    if re.fullmatch(_NUMBER, str(cell)):
        return _number(str(cell)), math.nan, math.nan
    return _NO_NUMBERS


def _number(text: str) -> float:
    digits = Decimal(text.replace(",", "").replace("−", "-").removesuffix("%"))  # as floats, 93.1 / 100 isn't 0.931
    return float(digits / 100 if text.endswith("%") else digits)


def as_latex(frame: pd.DataFrame, caption: str, number_format: str) -> str:
    """The table as the page shows it, for ``\\input``. Its first line says which packages it needs."""
    if len(frame) > _MOST_LATEX_ROWS:
        caption += f" (The first {_MOST_LATEX_ROWS} of {len(frame):,} rows.)"
    shown = frame.head(_MOST_LATEX_ROWS).astype(object).itertuples(index=False)
    rows = [list(frame.columns), *([_text(cell, number_format) for cell in row] for row in shown)]
    numeric = [column.dtype.kind in "iuf" for _, column in frame.items()]
    size = r"\footnotesize"
    if sum(_longest_words(rows)) + _COLUMN_GAP * len(numeric) > _LINE_LENGTH:  # set it smaller, and let intervals break
        size = r"\scriptsize"
        rows = [[cell.replace("\xa0", " ") for cell in row] for row in rows]
    columns, height = _layout(rows, numeric)
    heading, *body = (" & ".join(map(_escaped, row)) + r" \\" for row in rows)
    if height > len(rows):  # rows of several lines would run together
        body[:-1] = [row + r" \addlinespace" for row in body[:-1]]
    head = [r"\toprule", heading, r"\midrule"]
    title = rf"\caption{{{_escaped(caption)}}}"
    small = size + r"\setlength{\tabcolsep}{3pt}"
    if height > _LINES_A_PAGE:
        packages = "array,booktabs,longtable"
        lines = [r"\begingroup" + small, rf"\begin{{longtable}}{{{columns}}}", title + r" \\", *head, r"\endfirsthead"]
        lines += [*head, r"\endhead", *body, r"\bottomrule", r"\end{longtable}", r"\endgroup"]
    else:
        packages = "array,booktabs"
        lines = [r"\begin{table}[htbp]", r"\centering", title, small, rf"\begin{{tabular}}{{{columns}}}", *head]
        lines += [*body, r"\bottomrule", r"\end{tabular}", r"\end{table}"]
    table = "\n".join(lines)
    chinese = (
        r", and for its Chinese \usepackage[scheme=plain]{ctex} and XeLaTeX" if _BEYOND_LATIN.search(table) else ""
    )
    return f"% Needs \\usepackage{{{packages}}}{chinese}\n{table}\n"


def _text(cell: Any, number_format: str) -> str:
    if pd.isna(cell) is True:
        return ""
    return format(cell, number_format) if isinstance(cell, float) else _INTERVAL.sub(_compact, str(cell))


def _compact(interval: re.Match[str]) -> str:
    """An interval as a paper writes it, with both ends on one line: "93.1% (90.0, 95.2)"."""
    return f"{interval[1]} ({interval[2].removesuffix('%')},\N{NO-BREAK SPACE}{interval[3].removesuffix('%')})"


def _escaped(text: str) -> str:
    printable = "".join(" " if unicodedata.category(character) == "Cc" else character for character in text)
    return _MINUS.sub("−", printable).translate(_LATEX)


def _layout(rows: list[list[str]], numeric: list[bool]) -> tuple[str, int]:
    """LaTeX's description of the columns, and about how many lines the table takes. One that is too wide wraps its text."""
    columns = list(zip(*rows, strict=True))
    whole = [max(map(_length, column)) or 1 for column in columns]
    room = _LINE_LENGTH - _COLUMN_GAP * len(columns)
    if sum(whole) <= room:
        return "".join("r" if is_number else "l" for is_number in numeric), len(rows)
    # Each column gets room for its longest word, and what is left over goes to those with most text.
    words = _longest_words(rows)
    spare = max(room - sum(words), 0) / sum(whole)
    widths = [word + spare * length for word, length in zip(words, whole, strict=True)]
    height = sum(max(math.ceil(_length(cell) / width) for cell, width in zip(row, widths, strict=True)) for row in rows)
    shares = ((width + _COLUMN_GAP) / (sum(widths) + _COLUMN_GAP * len(widths)) for width in widths)
    column = r">{\raggedright\arraybackslash}p{\dimexpr%.3f\linewidth-2\tabcolsep}"
    return "".join("\n  " + column % (share - 0.001) for share in shares), height


def _longest_words(rows: list[list[str]]) -> list[int]:
    """For each column, the room that its longest word needs. Chinese may break anywhere."""
    return [max(map(len, re.split("[ \u2e80-\uffef]", " ".join(column)))) + 1 for column in zip(*rows, strict=True)]


def _length(text: str) -> int:
    """The width of a text in letters. A Chinese character is as wide as two, and takes two bytes in this encoding."""
    return len(text.replace("\xa0", " ").encode("gb18030", "replace"))
