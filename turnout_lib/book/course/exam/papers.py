"""Write a class's papers, and their keys."""

import secrets
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from turnout_lib.book.course.exam.questions import PAPERS, Question, Setter
from turnout_lib.book.course.roll import handout_name
from turnout_lib.book.pages.railway.chart import chart
from turnout_lib.book.pages.railway.widget import CHINESE, ENGLISH, render
from turnout_lib.errors import InputError
from turnout_lib.files import publishing
from turnout_lib.railway.parts import Words
from turnout_lib.writers import write_table

FULL_MARKS = 100
#: The other questions share the rest equally.
ESSAY_MARKS = 10
KEY_FILE = "key.json"


class Answer(BaseModel):
    """What one question needs: a letter, a number within ``tolerance``, or, if it is empty, a person to mark it."""

    right: str | float
    tolerance: float
    marks: float


class Key(BaseModel):
    """One student's key. The ``code`` is printed on their paper, and comes back in their answers."""

    student: str
    code: str
    answers: list[Answer]


class Keys(BaseModel):
    """A class's keys, by the name of each student's folder."""

    paper: str
    seed: int
    keys: dict[str, Key]


def set_papers(students: Sequence[str], folder: Path, paper: str = "exam", seed: int | None = None) -> int:
    """Write ``students/`` and ``keys/`` into ``folder``, and return the seed, which by default is secret."""
    if paper not in PAPERS:
        raise InputError(f"No paper {paper!r}. Choose from {', '.join(PAPERS)}.")
    if not students:
        raise InputError("Give the number of --students, or a file of --names with one on each line.")
    if (folder / "keys").exists():
        raise InputError(f"{folder} already holds keys, which would be lost. Choose another --out.")
    seed = secrets.randbits(30) if seed is None else seed
    title, questions_by = PAPERS[paper]
    keys = {}
    with publishing(folder, ["students", "keys"]) as new:
        for number, student in enumerate(students, 1):
            name = handout_name(number, student)
            setter = Setter(seed, number)
            questions = questions_by(setter)
            keys[name] = Key(
                student=student, code=f"{paper}-{setter.rng.integers(10**6):06}", answers=answers_to(questions)
            )
            write_paper(new / "students" / name, title, questions, name, keys[name].code)
            write_key(new / "keys", title, questions, name, keys[name].code)
        (new / "keys" / KEY_FILE).write_text(Keys(paper=paper, seed=seed, keys=keys).model_dump_json(indent=1), "utf-8")
    return seed


def answers_to(questions: Sequence[Question], full_marks: float = FULL_MARKS) -> list[Answer]:
    """The key to these questions, whose marks add up to ``full_marks``."""
    essays = sum(question.answer == "" for question in questions)
    each = (full_marks - ESSAY_MARKS * essays) / (len(questions) - essays)
    return [
        Answer(
            right=question.answer, tolerance=question.tolerance, marks=ESSAY_MARKS if question.answer == "" else each
        )
        for question in questions
    ]


def write_paper(
    folder: Path, title: Words, questions: Sequence[Question], name: str, code: str, full_marks: float = FULL_MARKS
) -> None:
    """Write ``paper.html`` and ``paper-zh.html``, which hold no answers, and an empty answer sheet."""
    _write_pages(folder / "paper", title, questions, name, code, full_marks, is_key=False)
    sheet = pd.DataFrame({"question": range(1, len(questions) + 1), "answer": "", "paper": code})
    write_table(sheet, folder / sheet_name(name))


def write_key(
    folder: Path, title: Words, questions: Sequence[Question], name: str, code: str, full_marks: float = FULL_MARKS
) -> None:
    """Write the same paper with its answers and their reasons, as ``NAME.html`` and ``NAME-zh.html``."""
    _write_pages(folder / name, title, questions, name, code, full_marks, is_key=True)


def sheet_name(name: str) -> str:
    """The file that a student hands in. Its name says whose it is."""
    return f"{name}-sheet.csv"


def _write_pages(
    stem: Path, title: Words, questions: Sequence[Question], name: str, code: str, full_marks: float, is_key: bool
) -> None:
    stem.parent.mkdir(parents=True, exist_ok=True)
    marks = [answer.marks for answer in answers_to(questions, full_marks)]
    for language, ending in ((ENGLISH, ".html"), (CHINESE, "-zh.html")):
        charts = [
            question.exhibit
            and chart(question.exhibit.curve, question.exhibit.healthy, language, question.exhibit.quantity, grid=True)
            for question in questions
        ]
        items = zip(questions, charts, marks, strict=True)
        page = render(
            "paper.html",
            language,
            title=title,
            items=items,
            name=name,
            code=code,
            sheet=sheet_name(name),
            is_key=is_key,
        )
        stem.with_name(stem.name + ending).write_text(page, encoding="utf-8")
