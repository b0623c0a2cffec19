"""What students hand in: whose each file is, and what its tables say."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from pathlib import Path

import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.methods.tokens import HAN
from turnout_lib.readers.class_names import spell_labels
from turnout_lib.readers.formats import TABLES
from turnout_lib.readers.labels import first_with_labels
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.sources import Source, list_sources
from turnout_lib.readers.spelling import fold, is_number, squash
from turnout_lib.readers.tables import Table, tables_of

ANSWERS = "answers"
COPIES = "copies"
SCORES = "scores"
#: Files of the handout, which often come back with the answers.
_HANDED_OUT = ("train", "test", "task", "starter")
#: Formats that the readers take, but that in a submission are prose.
_PROSE = (".txt", ".html", ".htm")
#: A run of digits or of letters, or one Chinese character, since Chinese has no spaces to end a name.
_WORD = re.compile(rf"\d+|[{HAN}]|[^\W\d_{HAN}]+")


def sort_by_student(folder: Path, students: Mapping[str, str]) -> tuple[dict[str, list[Source]], list[str]]:
    """The tables in a folder or archive, by the student whom their path names, and the names of those that fit nobody.

    ``students`` gives the name of the student with each handout, such as ``{"01-Ada": "Ada"}``.
    """
    owned: dict[str, list[Source]] = {handout: [] for handout in students}
    strays = []
    for source in list_sources(folder):
        if source.path.suffix not in TABLES or source.path.suffix in _PROSE or source.path.stem in _HANDED_OUT:
            continue
        if owner := _owner(source.name, students):
            owned[owner].append(source)
        else:
            strays.append(source.name)
    return owned, strays


def _owner(path: str, students: Mapping[str, str]) -> str:
    """The handout whose own name, or whose student's, is the longest in ``path``; empty if none or several are."""
    words = _words(path)
    lengths = {
        handout: max(
            (len(name) for name in map(_words, (handout, student)) if name.strip() and name in words), default=0
        )
        for handout, student in students.items()
    }
    longest = max(lengths.values())
    best = [handout for handout, length in lengths.items() if length == longest]
    return best[0] if longest and len(best) == 1 else ""


def _words(text: str) -> str:
    """The words, each between spaces, so that Ada is found in ``2024Ada_v2`` but not in ``Adam``."""
    return " " + " ".join(_WORD.findall(fold(text))) + " "


def tables_for(part: str, sources: Collection[Source], options: ReadOptions) -> list[Table]:
    """The tables of the one file that is named after ``part``. The answers may also have any other name."""
    named = [source for source in sources if part in source.path.stem]
    if part == ANSWERS and not named:
        named = [source for source in sources if COPIES not in source.path.stem and SCORES not in source.path.stem]
    if not named:
        raise InputError(f"No {part}.csv.")
    if len(named) > 1:
        raise InputError(f"Several files could be {part}.csv: {', '.join(source.name for source in named)}. Keep one.")
    return tables_of(named[0], options, Remarks())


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


def copies_in(tables: list[Table]) -> dict[str, str]:
    """For each claimed copy, its original. Of the two ids in a row, the copy has the later one."""
    pairs = ([fold(cell) for cell in row if fold(cell).startswith("train-")] for row in _rows(tables))
    return {max(pair): min(pair) for pair in pairs if len(set(pair)) == 2}


def scores_in(tables: list[Table], names: Collection[str]) -> dict[str, float]:
    """The share that follows each of the ``names`` in a row. It may be written as 0.85, 85 or 85%."""
    known = {squash(name): name for name in names}
    scores = {}
    for row in _rows(tables):
        for name, cell in pairwise(row):
            number = fold(cell).removesuffix("%")
            if squash(name) in known and is_number(number) and not ("," in number and "." in number):
                value = float(number.replace(",", "."))
                scores[known[squash(name)]] = value / 100 if value > 1 or "%" in fold(cell) else value
    return scores


def _rows(tables: list[Table]) -> Iterator[tuple[str, ...]]:
    for table in tables:
        yield from zip(*(table.column(at) for at in range(len(table.columns))), strict=True)
