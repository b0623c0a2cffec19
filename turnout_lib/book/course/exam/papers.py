"""Write a class's papers, and their keys."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from turnout_lib.book.course.exam.questions import PAPERS, Question, Setter
from turnout_lib.book.course.roll import handout_name, seed_for_class
from turnout_lib.book.pages.railway.chart import chart
from turnout_lib.book.pages.railway.widget import CHINESE, ENGLISH, render
from turnout_lib.errors import InputError
from turnout_lib.files import publishing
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


class Paper:
    """The paper of one ``kind`` for the student with this ``number`` on the roll. The same ``seed`` gives the same paper."""

    def __init__(self, kind: str, seed: int, number: int, student: str, full_marks: float = FULL_MARKS) -> None:
        setter = Setter(seed, number)
        self.title, questions_by = PAPERS[kind]
        self.questions = questions_by(setter)
        self.handout = handout_name(number, student)
        #: The file that the student hands in. Its name says whose it is.
        self.sheet = f"{self.handout}-sheet.csv"
        code = f"{kind}-{setter.rng.integers(10**6):06}"
        self.key = Key(student=student, code=code, answers=_answers_to(self.questions, full_marks))

    def write(self, students: Path, keys: Path) -> None:
        """Write the paper and an empty answer sheet into the student's folder, and the paper with its answers into ``keys``."""
        self._write_pages(students / self.handout / "paper", is_key=False)
        self._write_pages(keys / self.handout, is_key=True)
        sheet = pd.DataFrame({"question": range(1, len(self.questions) + 1), "answer": "", "paper": self.key.code})
        write_table(sheet, students / self.handout / self.sheet)

    def _write_pages(self, stem: Path, is_key: bool) -> None:
        stem.parent.mkdir(parents=True, exist_ok=True)
        exhibits = [question.exhibit for question in self.questions]
        marks = [answer.marks for answer in self.key.answers]
        for language, ending in ((ENGLISH, ".html"), (CHINESE, "-zh.html")):
            charts = [each and chart(each.curve, each.healthy, language, each.quantity, grid=True) for each in exhibits]
            page = render(
                "paper.html",
                language,
                title=self.title,
                items=zip(self.questions, charts, marks, strict=True),
                name=self.handout,
                code=self.key.code,
                sheet=self.sheet,
                is_key=is_key,
            )
            stem.with_name(stem.name + ending).write_text(page, encoding="utf-8")


def set_papers(students: Sequence[str], folder: Path, paper: str = "exam", seed: int | None = None) -> int:
    """Write ``students/`` and ``keys/`` into ``folder``, and return the seed, which by default is secret."""
    if paper not in PAPERS:
        raise InputError(f"No paper {paper!r}. Choose from {', '.join(PAPERS)}.")
    seed = seed_for_class(students, folder, seed)
    keys = {}
    with publishing(folder, ["students", "keys"]) as new:
        for number, student in enumerate(students, 1):
            theirs = Paper(paper, seed, number, student)
            theirs.write(new / "students", new / "keys")
            keys[theirs.handout] = theirs.key
        (new / "keys" / KEY_FILE).write_text(Keys(paper=paper, seed=seed, keys=keys).model_dump_json(indent=1), "utf-8")
    return seed


def _answers_to(questions: Sequence[Question], full_marks: float) -> list[Answer]:
    """The key to these questions, whose marks add up to ``full_marks``."""
    essays = sum(question.answer == "" for question in questions)
    each = (full_marks - ESSAY_MARKS * essays) / (len(questions) - essays)
    return [
        Answer(
            right=question.answer, tolerance=question.tolerance, marks=ESSAY_MARKS if question.answer == "" else each
        )
        for question in questions
    ]
