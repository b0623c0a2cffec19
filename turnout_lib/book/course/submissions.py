"""The tables in one student's hand-in: which file is which, and what each says."""

import math
import re
from collections.abc import Collection
from contextlib import suppress
from itertools import pairwise

import pandas as pd

from turnout_lib.book.course.exam.sheets import read_sheet
from turnout_lib.book.course.hand_ins import HandIn
from turnout_lib.errors import InputError
from turnout_lib.readers.class_names import spell_labels
from turnout_lib.readers.formats import TABLES, read_grids
from turnout_lib.readers.labels import first_with_labels
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.sources import Source
from turnout_lib.readers.spelling import fold, is_number, squash
from turnout_lib.readers.tables import Table

Rows = list[tuple[str, ...]]

ANSWERS = "answers"
COPIES = "copies"
SCORES = "scores"
#: The railway questions' answer sheet.
SHEET = "sheet"
#: Files of the handout, which often come back with the answers.
_HANDED_OUT = ("train", "test", "task", "starter", "paper", "paper-zh")
#: Formats that the readers take, but that in a submission are prose unless they are named after a table.
_PROSE = (".txt", ".html", ".htm")
#: A student's code and figures may well be named after the table that they make or show.
_WORKINGS = (".py", ".ipynb", ".r", ".m", ".png", ".jpg", ".svg")


def file_for(part: str, work: HandIn, options: ReadOptions) -> Source | None:
    """The one file that is named after ``part``, or None if the student surely left that part out.

    The answers may also have any other name. Raises ``InputError`` if the part may be there, but can't be read.
    """
    files = [file for file in work.files if not _handed_out(file, options) and file.path.suffix not in _WORKINGS]
    tables = [file for file in files if file.path.suffix in TABLES and file.path.suffix not in _PROSE]
    unnamed = [file for file in tables if not _part_of(file)]
    named = [file for file in tables if _part_of(file) == part] or [file for file in files if _part_of(file) == part]
    if not named and part == ANSWERS:
        named = unnamed
    different = list({file.read(): file for file in named}.values())
    if len(different) > 1:
        raise InputError(f"Several files could be {part}.csv: {', '.join(file.name for file in different)}. Keep one.")
    if different:
        if not different[0].read():
            raise InputError(f"{different[0].name} is empty. Its upload may have failed.")
        return different[0]
    if work.held:
        raise InputError(" ".join(work.held))
    if not tables:
        raise InputError(
            f"No table is among the files handed in: {', '.join(file.path.name for file in work.files[:5])}."
        )
    if len(unnamed) > (0 if any(_part_of(file) == ANSWERS for file in tables) else 1):
        raise InputError(
            f"No {part}.csv, unless it is one of: {', '.join(file.name for file in unnamed)}. Rename it if so."
        )
    return None


def _handed_out(file: Source, options: ReadOptions) -> bool:
    """Whether a file is as the student got it. The paper saves its answers beside the blank sheet, and not in it."""
    if _part_of(file) != SHEET:
        return file.path.stem in _HANDED_OUT
    with suppress(InputError):
        sheet = read_sheet(file, options)
        return sheet is not None and not sheet.answers
    return False


def _part_of(file: Source) -> str:
    """The table that a file is named after."""
    return next((part for part in (COPIES, SCORES, ANSWERS, SHEET) if part in file.path.stem), "")


def labels_in(tables: list[Table], name: str, options: ReadOptions) -> pd.Series:
    """The label of each ``operation_id`` in the tables of the file ``name``."""
    columns = first_with_labels(tables, name, options)
    labels = pd.DataFrame({"operation_id": columns.operation_ids, "label": spell_labels(columns.labels, options)})
    labels = labels.map(fold).drop_duplicates()
    if (labels["operation_id"] == "").all():
        raise InputError(f"{name}: no 'operation_id' column.")
    if (twice := labels["operation_id"].duplicated()).any():
        raise InputError(f"{name}, row {twice.idxmax()}: an earlier row gives this operation another label.")
    return labels.set_index("operation_id")["label"]


def copies_in(rows: Rows) -> dict[str, str]:
    """For each claimed copy, its original. Of the two ids in a row, the copy has the later one."""
    pairs = ([fold(cell) for cell in row if fold(cell).startswith("train-")] for row in rows)
    claimed = {max(pair): min(pair) for pair in pairs if len(set(pair)) == 2}
    if not claimed and len(rows) > 1:
        raise InputError("In copies.csv, no row holds two ids of train.csv.")
    return claimed


def scores_in(rows: Rows, names: Collection[str]) -> dict[str, float]:
    """The score beside each of the ``names``: to its right, or else below it, or else to its left.

    A score may be written as 0.85, 85 or 85%.
    """
    known = {squash(name): name for name in names}
    beside = [pair for row in rows for pair in pairwise(row)]
    under = [pair for upper, lower in pairwise(rows) for pair in zip(upper, lower, strict=False)]
    before = [(name, cell) for cell, name in beside if _is_decimal(cell)]
    scores = {}
    for name, cell in before + under + beside:
        number = fold(cell).removesuffix("%").strip()
        if squash(name) in known and is_number(number) and not ("," in number and "." in number):
            value = float(number.replace(",", "."))
            scores[known[squash(name)]] = value / 100 if value > 1 or "%" in fold(cell) else value
    if len(scores) < len(names) and sum(any(map(_is_decimal, row)) for row in rows) > len(scores):
        raise InputError(f"In scores.csv, some scores aren't under the names {', '.join(names)}.")
    return {name: score for name, score in scores.items() if math.isfinite(score)}


def _is_decimal(cell: str) -> bool:
    """Whether a cell holds what may be a score, unlike a row's number."""
    return bool(re.search(r"\d[.,]\d|\d *%", fold(cell)))


def rows_of(file: Source, options: ReadOptions) -> Rows:
    """Every row that isn't blank, the header too: a student's table may have none."""
    grids = read_grids(file, options)
    rows = (row for grid in grids for row in zip(*(column.to_pylist() for column in grid.columns), strict=True))
    return [row for row in rows if "".join(row).strip()]
