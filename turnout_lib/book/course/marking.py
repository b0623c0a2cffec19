"""Mark one table of answers, or a whole class into a gradebook. What can't be marked is held, and never scored 0."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from pydantic import ValidationError

from turnout_lib.book.course import rubric, submissions
from turnout_lib.book.course.exam import papers
from turnout_lib.book.course.exam.sheets import answers_in, marks_for
from turnout_lib.book.course.gradebook import HELD, MARKED, MISSING, write_gradebook
from turnout_lib.book.course.hand_ins import HandIn, sort_by_student
from turnout_lib.book.course.rubric import BALANCED_ACCURACY, EXPECTED, Key
from turnout_lib.errors import InputError
from turnout_lib.notes import counted
from turnout_lib.readers.class_names import class_key
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.sources import Source
from turnout_lib.readers.tables import read_tables, tables_of

_SUBTOTAL = f"subtotal (of {sum(part.points for part in rubric.PARTS)})"
#: Answers that score this much better on another student's key than on the student's own were made for that other data.
_BETTER_FIT = 0.3

Content = TypeVar("Content")


def mark(key: Path, answers: Path, options: ReadOptions) -> str:
    """Score a table of answers against its key. An operation without an answer counts as wrong."""
    truth = _read_labels(key, options)
    scores, remarks = _score_labels(truth, _read_labels(answers, options), answers.name, key.name)
    return "\n".join([*(f"{name}: {value:.1%}" for name, value in scores.items()), *remarks])


def mark_class(assignment: Path, handed_in: Path, gradebook: Path, options: ReadOptions) -> str:
    """Write a row of points for each student of ``assignment``, and return a summary."""
    folder = assignment / "keys" if (assignment / "keys").is_dir() else assignment
    keys = _read_keys(folder)
    truths = {handout: _read_labels(folder / f"{handout}.csv", options).map(class_key) for handout in keys}
    work, strays = sort_by_student(handed_in, {handout: key.student for handout, key in keys.items()})
    rows = [_Marker(handout, keys, truths, work[handout], options).row() for handout in keys]
    return write_gradebook(rows, strays, gradebook)


def _read_keys(folder: Path) -> dict[str, Key]:
    keys = {}
    for path in sorted(folder.glob("[0-9]*.json"), key=lambda path: (len(path.stem.partition("-")[0]), path.stem)):
        try:
            keys[path.stem] = Key.model_validate_json(path.read_bytes())
        except ValidationError:
            raise InputError(f"{path} is not a key as 'turnout assign' writes it.") from None
    if not keys:
        raise InputError(
            f"{folder} holds no keys for a whole class. Give the folder that 'turnout assign' wrote, or mark one student "
            "with 'turnout mark KEY.csv ANSWERS.csv'."
        )
    return keys


class _Marker:
    """Marks one student's ``work``. ``keys`` and ``truths``, the test labels, are the whole class's, by handout."""

    def __init__(
        self, handout: str, keys: Mapping[str, Key], truths: Mapping[str, pd.Series], work: HandIn, options: ReadOptions
    ) -> None:
        self.handout = handout
        self.keys = keys
        self.key = keys[handout]
        self.truths = truths
        self.work = work
        self.options = options
        self.remarks = [" ".join(work.held)] if work.held else []
        self.scores: dict[str, float] = {}
        self.stated: dict[str, float] = {}

    def row(self) -> dict[str, Any]:
        """The student's row of the gradebook. A part that is held has no points, and then there is no subtotal."""
        handed_in = bool(self.work.files or self.work.held)
        results = self._results() if handed_in else {}
        points = {
            f"{part.name} (of {part.points})": round(part.points_for(results.get(part.name, np.nan)), 1)
            for part in self.key.parts
        }
        subtotal = round(sum(points.values()), 1)
        return {
            "student": self.key.student,
            "folder": self.handout,
            "status": MISSING if not handed_in else HELD if np.isnan(subtotal) else MARKED,
            **points,
            _SUBTOTAL: subtotal,
            f"report (of {rubric.REPORT_POINTS})": "",
            **{name: round(self.scores.get(name, np.nan), 3) for name in (BALANCED_ACCURACY, "macro-F1")},
            EXPECTED: round(self.stated.get(EXPECTED, np.nan), 3),
            "remarks": " ".join(dict.fromkeys(self.remarks)),
        }

    def _results(self) -> dict[str, float]:
        """The result that each part is marked by, for the parts whose tables could be read."""
        achieved = self._read(submissions.ANSWERS, self._achieved, left_out=0.0)
        claimed = self._read(submissions.COPIES, self._claimed, left_out=dict[str, str]())
        stated = self._read(submissions.SCORES, self._stated, left_out=dict[str, float]())
        paper = self.key.railway
        share_right = self._read(submissions.SHEET, partial(self._share_right, paper), left_out=0.0) if paper else None
        results = {}
        if claimed is not None:
            results[rubric.COPIES.name] = rubric.copies_f1(self.key, claimed)
        if stated is not None:
            results[rubric.LEAK.name] = rubric.leak_error(self.key, stated)
        if achieved is not None:
            results[rubric.LABELS.name] = rubric.climb(self.key, achieved)
        if stated is not None and achieved is not None:
            results[rubric.ESTIMATE.name] = rubric.estimate_error(self.key, stated, achieved)
        if share_right is not None:
            results[rubric.RAILWAY.name] = share_right
        return results

    def _read(self, part: str, reader: Callable[[Source], Content], left_out: Content) -> Content | None:
        """What the table of this ``part`` says; ``left_out`` if the student didn't do it; None if it must be held."""
        try:
            if file := submissions.file_for(part, self.work, self.options):
                return reader(file)
        except (InputError, OSError) as error:
            self.remarks.append(str(error))
            return None
        self.remarks.append(f"No {part}.csv was filled in.")
        return left_out

    def _achieved(self, file: Source) -> float:
        name = file.name
        answers = submissions.labels_in(tables_of(file, self.options, Remarks()), name, self.options)
        self._refuse_anothers(name, answers.index)
        scores, remarks = _score_labels(self.truths[self.handout], answers, name, f"{self.handout}.csv")
        if other := self._better_fitted(answers, scores[BALANCED_ACCURACY]):
            raise InputError(f"{name} has this student's ids, but its labels fit the data of {other} far better.")
        self.scores = scores
        self.remarks += remarks
        return scores[BALANCED_ACCURACY]

    def _claimed(self, file: Source) -> dict[str, str]:
        claimed = submissions.copies_in(submissions.rows_of(file, self.options))
        self._refuse_anothers(file.name, claimed)
        if not claimed.keys() & self.key.originals.keys():
            self.remarks.append("copies.csv names none of this student's copies.")
        return claimed

    def _stated(self, file: Source) -> dict[str, float]:
        names = [*self.key.leak_scores, EXPECTED]
        self.stated = submissions.scores_in(submissions.rows_of(file, self.options), names)
        if missing := [name for name in names if name not in self.stated]:
            self.remarks.append(f"scores.csv has no number for: {', '.join(missing)}.")
        return self.stated

    def _share_right(self, paper: papers.Key, file: Source) -> float:
        owners = {key.railway.code: handout for handout, key in self.keys.items() if key.railway}
        marks = marks_for(answers_in([file], paper.code, owners, self.options), paper.answers)
        return sum(filter(None, marks)) / rubric.RAILWAY.points

    def _refuse_anothers(self, name: str, ids: Iterable[str]) -> None:
        """Refuse a table that answers another student's data. An id such as test-07-0123 holds its student's number."""
        numbers = {identifier.split("-")[1] for identifier in ids if identifier.count("-") == 2}
        owners = [handout for handout in self.truths if handout.partition("-")[0] in numbers]
        if owners and self.handout not in owners:
            raise InputError(f"{name} answers the data of {', '.join(owners)}, not this student's.")

    def _better_fitted(self, answers: pd.Series, achieved: float) -> str:
        """Whose test set the labels fit far better, row for row. Changing the ids doesn't hide that."""
        in_order = answers.reindex(self.truths[self.handout].index, fill_value="").map(class_key).to_numpy()
        for handout, truth in self.truths.items():
            right = pd.Series(np.resize(in_order, len(truth)) == truth.to_numpy())
            if right.groupby(truth.to_numpy()).mean().mean() > achieved + _BETTER_FIT:
                return handout
        return ""


def _read_labels(path: Path, options: ReadOptions) -> pd.Series:
    return submissions.labels_in(read_tables(path, options), path.name, options)


def _score_labels(truth: pd.Series, answers: pd.Series, name: str, key_name: str) -> tuple[dict[str, float], list[str]]:
    """The scores of the file ``name``, and remarks on it. A class may be in any spelling, or have its Chinese name."""
    if not answers.index.isin(truth.index).any():
        raise InputError(f"{name}: no operation_id matches {key_name}.")
    answers = answers.reindex(truth.index, fill_value="")
    true_classes = truth.map(class_key)
    answered_classes = answers.map(class_key)
    remarks = []
    if blank := int((answers == "").sum()):
        remarks.append(f"Of {len(truth)} operations, {counted(blank, 'has|have')} no answer, which counts as wrong.")
    if strange := sorted(set(answers[~answered_classes.isin(true_classes)]) - {""}):
        remarks.append(f"These answers are not classes of the key, and count as wrong: {', '.join(strange)}.")
    return rubric.label_scores(true_classes.to_numpy(str), answered_classes.to_numpy(str)), remarks
