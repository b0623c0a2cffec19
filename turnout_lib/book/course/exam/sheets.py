"""Read students' answer sheets, and mark them against their keys."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from turnout_lib.book.course.exam.papers import KEY_FILE, Answer, Key, Keys
from turnout_lib.book.course.gradebook import HELD, MARKED, MISSING, write_gradebook
from turnout_lib.book.course.hand_ins import HandIn, sort_by_student
from turnout_lib.errors import InputError
from turnout_lib.readers.formats import read_grids
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.sources import Source
from turnout_lib.readers.spelling import fold, plain_number, squash

_SHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_HEADERS = {
    "question": "question",
    "题号": "question",
    "answer": "answer",
    "答案": "answer",
    "paper": "paper",
    "试卷": "paper",
}
#: One number, perhaps with a word before it, such as "about", and a unit after it.
_NUMBER = re.compile(r"[^\d.,-]*(-?\d*[.,]?\d+)[^\d]*")


class Sheet(NamedTuple):
    """What a student wrote for each question that they answered, and the codes of the papers that the sheet names."""

    answers: dict[int, str]
    codes: set[str]


def read_sheet(source: Source, options: ReadOptions) -> Sheet | None:
    """The file's answers, or None if it is no answer sheet: it has no columns headed "question" and "answer"."""
    for grid in read_grids(source, options) if source.path.suffix in _SHEETS else ():
        rows = zip(*(column.to_pylist() for column in grid.columns), strict=True)
        for header in rows:
            names = [_HEADERS.get(squash(cell)) for cell in header]
            if {"question", "answer"} <= set(names):
                return _sheet([dict(zip(names, row, strict=True)) for row in rows], source.name)
    return None


def _sheet(rows: list[dict[str | None, str]], name: str) -> Sheet:
    answers: dict[int, str] = {}
    for row in rows:
        number = squash(plain_number(fold(row["question"])))
        answer = row["answer"].strip()
        if not answer or number in _HEADERS:
            continue
        if not number.isdecimal():
            raise InputError(f"{name}: the answer {answer!r} has no question number.")
        if answers.setdefault(int(number), answer) != answer:
            raise InputError(f"{name} answers question {number} twice.")
    return Sheet(answers, {fold(row.get("paper", "")) for row in rows} - {"", *_HEADERS})


def answers_in(files: Collection[Source], code: str, owners: Mapping[str, str], options: ReadOptions) -> dict[int, str]:
    """The answers on the one filled-in sheet among a student's files. It must be for the paper with this ``code``.

    ``owners`` gives the handout of each code in the class, so that a copied sheet is traced.
    """
    sheets = {file.name: sheet for file in files if (sheet := read_sheet(file, options)) and sheet.answers}
    if not sheets:
        found = ", ".join(file.path.name for file in islice(files, 5))
        raise InputError(f"There is no filled-in answer sheet, with the columns 'question' and 'answer', in: {found}.")
    name, sheet = next(iter(sheets.items()))
    if any(other != sheet for other in sheets.values()):
        raise InputError(f"These answer sheets differ: {', '.join(sheets)}. Keep one.")
    if other_papers := sheet.codes - {code}:
        other = min(other_papers)
        if other in owners:
            raise InputError(f"{name} answers the questions of {owners[other]}, not this student's.")
        raise InputError(f"{name} is for paper {other}, and this student's is {code}.")
    return sheet.answers


def marks_for(given: dict[int, str], answers: Sequence[Answer]) -> list[float | None]:
    """Each question's marks, or None for an essay. An answer that can't be read is an error, and not a wrong answer."""
    if extra := set(given) - set(range(1, len(answers) + 1)):
        raise InputError(f"The paper has no question {min(extra)}.")
    return [
        None if answer.right == "" else answer.marks * _is_right(given.get(number, ""), answer, number)
        for number, answer in enumerate(answers, 1)
    ]


def _is_right(written: str, answer: Answer, number: int) -> bool:
    if not written:
        return False
    if isinstance(answer.right, str):
        if not re.fullmatch("[a-z]", squash(written)):
            raise InputError(f"Question {number} needs one letter, and has {written!r}.")
        return squash(written) == answer.right.lower()
    if not (found := _NUMBER.fullmatch(fold(written))):
        raise InputError(f"Question {number} needs one number, and has {written!r}.")
    return round(abs(float(found[1].replace(",", ".")) - answer.right), 6) <= answer.tolerance


def mark_papers(folder: Path, handed_in: Path, gradebook: Path, options: ReadOptions) -> str:
    """Write a row for each student of the papers in ``folder``, and return a summary."""
    keys = _read_keys(folder)
    work, strays = sort_by_student(handed_in, {name: key.student for name, key in keys.items()})
    owners = {key.code: name for name, key in keys.items()}
    rows = [
        {"student": key.student, "folder": name} | _marked(key, work[name], owners, options)
        for name, key in keys.items()
    ]
    return write_gradebook(rows, strays, gradebook)


def _read_keys(folder: Path) -> dict[str, Key]:
    path = (folder / "keys" if (folder / "keys").is_dir() else folder) / KEY_FILE
    try:
        return Keys.model_validate_json(path.read_bytes()).keys
    except (OSError, ValidationError):
        raise InputError(
            f"{folder} holds no keys of a test or exam. Give the folder that 'turnout exam' wrote."
        ) from None


def _marked(key: Key, work: HandIn, owners: Mapping[str, str], options: ReadOptions) -> dict[str, Any]:
    """The rest of a student's row."""
    total = f"marks (of {sum(answer.marks for answer in key.answers if answer.right != ''):g})"
    row: dict[str, Any] = {"status": MARKED, total: None, "remarks": ""}
    if work.held:
        return row | {"status": HELD, "remarks": " ".join(work.held)}
    if not work.files:
        return row | {"status": MISSING}
    try:
        given = answers_in(work.files, key.code, owners, options)
        marks = marks_for(given, key.answers)
    except InputError as error:
        return row | {"status": HELD, "remarks": str(error)}
    row[total] = round(sum(filter(None, marks)), 1)
    for number, (mark, answer) in enumerate(zip(marks, key.answers, strict=True), 1):
        if mark is None:
            row |= {"essay": given.get(number, ""), f"essay (of {answer.marks:g})": ""}
        else:
            row[f"Q{number}"] = mark
    return row
