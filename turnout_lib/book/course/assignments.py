"""Hand out the assignment: a folder for each student, and the keys for the lecturer."""

import re
import secrets
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from turnout_lib.book.course.rubric import BALANCED_ACCURACY, Key, label_scores
from turnout_lib.book.course.tasks import Task, make_task
from turnout_lib.errors import InputError
from turnout_lib.files import publishing
from turnout_lib.methods.curve_classifier.classifier import CurveClassifier
from turnout_lib.methods.rivals import nearest_neighbour, statistics_forest
from turnout_lib.readers.text import read_text
from turnout_lib.writers import write_curves, write_table

_ASSETS = Path(__file__).with_name("assets")
_LONGEST_FOLDER_NAME = 60
_TOOL = "CurveClassifier"
_REPAIRED = "random forest after both repairs"


def read_roll(path: Path) -> list[str]:
    """The students' names, from a file with one on each line."""
    return [line.strip() for line in read_text(path).splitlines() if line.strip()]


def handout_name(number: int, student: str) -> str:
    """The name of a student's folder and key, such as ``01-Ada``."""
    return re.sub(r"\W+", "-", f"{number:02} {student}")[:_LONGEST_FOLDER_NAME].strip("-")


def assign(students: Sequence[str], folder: Path, kind: str = "ZD6", seed: int | None = None) -> int:
    """Write ``students/`` and ``keys/`` into ``folder``, and return the seed, which by default is secret."""
    if not students:
        raise InputError("Give the number of --students, or a file of --names with one on each line.")
    if (folder / "keys").exists():
        raise InputError(f"{folder} already holds an assignment, whose keys would be lost. Choose another --out.")
    if seed is None:
        seed = secrets.randbits(30)
    overview = []
    with publishing(folder, ["students", "keys"]) as new:
        for number, student in enumerate(students, 1):
            name = handout_name(number, student)
            task = make_task(kind, seed, number)
            _write_handout(task, kind, new / "students" / name)
            facts = _write_key(task, student, new / "keys" / f"{name}.csv")
            overview.append({"student": student, "folder": name, "seed": seed} | facts)
        write_table(pd.DataFrame(overview).round(3), new / "keys" / "overview.csv")
    return seed


def _write_handout(task: Task, kind: str, folder: Path) -> None:
    write_curves(task.train, folder / "train.csv")
    write_curves(replace(task.test, meta=task.test.meta.drop(columns="label")), folder / "test.csv")
    text = (_ASSETS / "task.txt").read_text(encoding="utf-8").format(kind=kind.upper())
    (folder / "task.txt").write_text(text, encoding="utf-8")
    shutil.copyfile(_ASSETS / "starter.py.txt", folder / "starter.py")


def _write_key(task: Task, student: str, path: Path) -> dict[str, Any]:
    """Write the labels to ``path`` and the rest of the key beside it. Returns the student's part of the overview."""
    benchmarks = _benchmarks(task)
    key = Key(
        student=student,
        originals=task.originals,
        leak_scores=task.leak_scores(),
        floor=benchmarks[_TOOL][BALANCED_ACCURACY],
        target=benchmarks[_REPAIRED][BALANCED_ACCURACY],
    )
    write_table(task.test.meta[["operation_id", "label"]], path)
    path.with_suffix(".json").write_text(key.model_dump_json(indent=1), encoding="utf-8")
    scores = {f"{model}, {score}": value for model, found in benchmarks.items() for score, value in found.items()}
    return scores | key.leak_scores | {"monitor's gains": " ".join(f"{gain:.2f}" for gain in task.gains)}


def _benchmarks(task: Task) -> dict[str, dict[str, float]]:
    """What three models score on this student's test set, so that a hard fleet costs no marks."""
    runs = {
        "nearest neighbour": (nearest_neighbour(), task.train, task.test),
        _TOOL: (CurveClassifier(random_state=0), task.train, task.test),
        _REPAIRED: (statistics_forest(seed=0), task.honest_train, task.sound_test),
    }
    return {
        name: label_scores(test.labels, model.fit(train, train.labels).predict(test))
        for name, (model, train, test) in runs.items()
    }
