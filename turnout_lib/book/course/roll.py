"""The list of a class's students, and the name of each one's handout."""

import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from turnout_lib.errors import InputError
from turnout_lib.readers.formats import read_grids
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.sources import Source
from turnout_lib.readers.spelling import plain_number, squash
from turnout_lib.readers.text import read_text

_LONGEST_FOLDER_NAME = 60
_TABLES = (".csv", ".xlsx", ".xls", ".ods")
_NAME_HEADINGS = ("name", "student", "姓名", "学生姓名")
_NUMBER_HEADINGS = ("number", "id", "studentnumber", "studentid", "学号")


def read_roll(path: Path) -> list[str]:
    """The students' names, from a text with one on each line, or from a table."""
    lines = _lines_of_table(path) if path.suffix.lower() in _TABLES else read_text(path).splitlines()
    names = [line.strip() for line in lines if line.strip()]
    if not names:
        raise InputError(f"{path} holds no names. Write a student's name on each line.")
    return names


def _lines_of_table(path: Path) -> list[str]:
    """Each student's number and name, from the first sheet. If no column is headed as the names, each whole row."""
    sheets = read_grids(Source(path.name, path.read_bytes), ReadOptions())
    rows = [row for sheet in sheets[:1] for row in zip(*(column.to_pylist() for column in sheet.columns), strict=True)]
    for at, row in enumerate(rows):
        headings = [squash(cell) for cell in row]
        if set(headings) & set(_NAME_HEADINGS):
            wanted = [column for column, heading in enumerate(headings) if heading in _NUMBER_HEADINGS + _NAME_HEADINGS]
            rows = [tuple(student[column] for column in wanted) for student in rows[at + 1 :]]
            break
    return [" ".join(plain_number(cell.strip()) for cell in row) for row in rows]


def seed_for_class(students: Sequence[str], folder: Path, seed: int | None) -> int:
    """The seed for handing out work into ``folder``: the one given, or else a secret one. Existing keys are never replaced."""
    if not students:
        raise InputError("Give the number of --students, or a file of --names with one on each line.")
    if (folder / "keys").exists():
        raise InputError(f"{folder} already holds keys, which would be lost. Choose another --out.")
    return secrets.randbits(30) if seed is None else seed


def handout_name(number: int, student: str) -> str:
    """The name of a student's folder and key, such as ``01-Ada``."""
    return re.sub(r"\W+", "-", f"{number:02} {student}")[:_LONGEST_FOLDER_NAME].strip("-")
