"""Mark one table of answers, or a whole class into a gradebook."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from turnout_lib.book.course import rubric, submissions
from turnout_lib.book.course.rubric import Key
from turnout_lib.errors import InputError
from turnout_lib.files import publishing
from turnout_lib.readers.class_names import class_key
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.sources import Source, is_collection
from turnout_lib.readers.tables import read_tables
from turnout_lib.writers import write_table

_SUBTOTAL = f"subtotal (of {sum(part.points for part in rubric.PARTS)})"


def mark(key: Path, answers: Path, options: ReadOptions) -> str:
    """Score a table of answers against its key. An operation without an answer counts as wrong."""
    truth = _read_labels(key, options)
    scores, remarks = _score_labels(truth, _read_labels(answers, options), answers.name, key.name)
    return "\n".join([*(f"{name}: {value:.1%}" for name, value in scores.items()), *remarks])


def mark_class(assignment: Path, handed_in: Path, gradebook: Path, options: ReadOptions) -> str:
    """Write a row of points for each student of ``assignment``, and return a summary.

    A file that can't be read costs only its own part, and the student's row says why. A gradebook that has been edited
    since it was written is never replaced.
    """
    folder = assignment / "keys" if (assignment / "keys").is_dir() else assignment
    keys = _read_keys(folder)
    if not handed_in.exists() or not is_collection(handed_in):
        raise InputError(f"{handed_in} is not a folder or a zip archive of the class's work.")
    work, strays = submissions.sort_by_student(handed_in, {handout: key.student for handout, key in keys.items()})
    rows = [_mark_student(key, folder / f"{handout}.csv", work[handout], options) for handout, key in keys.items()]
    with publishing(gradebook.parent, [gradebook.name]) as new:
        write_table(pd.DataFrame(rows), new / gradebook.name)
    lines = [f"Wrote {gradebook}: {sum(map(bool, work.values()))} of {len(keys)} students handed in."]
    lines += [f"{row['folder']}: {row['remarks']}" for row in rows if row["remarks"]]
    if strays:
        lines.append(f"Not marked, since their names fit no one student: {', '.join(strays)}.")
    return "\n".join(lines)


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


def _mark_student(key: Key, labels: Path, work: Collection[Source], options: ReadOptions) -> dict[str, Any]:
    """One row of the gradebook."""
    truth = _read_labels(labels, options)
    scores: dict[str, float] = {}
    claimed: dict[str, str] = {}
    stated: dict[str, float] = {}
    remarks: list[str] = []
    with _noting_errors(remarks):
        tables = submissions.tables_for(submissions.ANSWERS, work, options)
        name = tables[0].name if tables else "answers.csv"
        scores, found = _score_labels(truth, submissions.labels_in(tables, name, options), name, labels.name)
        remarks += found
    with _noting_errors(remarks):
        claimed = submissions.copies_in(submissions.tables_for(submissions.COPIES, work, options))
        if not claimed.keys() & key.originals.keys():
            remarks.append("copies.csv names none of this student's copies.")
    with _noting_errors(remarks):
        names = [*key.leak_scores, rubric.EXPECTED]
        stated = submissions.scores_in(submissions.tables_for(submissions.SCORES, work, options), names)
        if missing := [name for name in names if name not in stated]:
            remarks.append(f"scores.csv has no number for: {', '.join(missing)}.")
    points = rubric.points(key, claimed, stated, scores.get(rubric.BALANCED_ACCURACY, 0))
    shown = {f"{part.name} (of {part.points})": round(points[part.name], 1) for part in rubric.PARTS}
    return {
        "student": key.student,
        "folder": labels.stem,
        **shown,
        _SUBTOTAL: round(sum(shown.values()), 1),
        f"report (of {rubric.REPORT_POINTS})": "",
        **{name: round(scores.get(name, float("nan")), 3) for name in (rubric.BALANCED_ACCURACY, "macro-F1")},
        rubric.EXPECTED: stated.get(rubric.EXPECTED, float("nan")),
        "remarks": " ".join(remarks) if work else "Nothing was handed in.",
    }


@contextmanager
def _noting_errors(remarks: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        remarks.append(str(error))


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
        remarks.append(f"{blank} of {len(truth)} operations have no answer, and count as wrong.")
    if strange := sorted(set(answers[~answered_classes.isin(true_classes)]) - {""}):
        remarks.append(f"These answers are not classes of the key, and count as wrong: {', '.join(strange)}.")
    return rubric.label_scores(true_classes.to_numpy(str), answered_classes.to_numpy(str)), remarks
