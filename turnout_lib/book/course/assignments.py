"""Hand out the assignment: a folder for each student, and the keys for the lecturer."""

import shutil
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Template
from tqdm import tqdm

from turnout_lib.book.course.defects import DEFECTS
from turnout_lib.book.course.exam import papers
from turnout_lib.book.course.roll import handout_name, seed_for_class
from turnout_lib.book.course.rubric import BALANCED_ACCURACY, RAILWAY, Key, label_scores
from turnout_lib.book.course.tasks import Task, make_task
from turnout_lib.errors import InputError
from turnout_lib.files import publishing
from turnout_lib.methods.curve_classifier.classifier import CurveClassifier
from turnout_lib.methods.curve_classifier.decisions import UnfamiliarCurvesWarning
from turnout_lib.methods.rivals import nearest_neighbour, statistics_forest
from turnout_lib.writers import write_curves, write_table

_ASSETS = Path(__file__).with_name("assets")
_TOOL = "CurveClassifier"
_REPAIRED = "random forest after both repairs"
#: On a task where the repairs gain less balanced accuracy than this, a few throws would decide the marks for the labels.
_LEAST_GAIN = 0.1
#: About one draw in 25 gains too little, so this many are ample.
_MOST_DRAWS = 20
#: The scores of each model, by its name and then the score's.
_Benchmarks = dict[str, dict[str, float]]
_HINT = "Part 1: {0}\nPart 3: {2}\n\n第一部分：{1}\n第三部分：{3}\n"
#: Hints for finding the copies, which give away more and more.
_COPY_HINTS = (
    (
        "Draw a histogram of each throw's distance to its nearest earlier throw, on a logarithmic scale.",
        "对每次动作求出它与此前最近的一次动作之间的距离，用对数坐标画出直方图。",
    ),
    (
        "Divide each distance by the size of the throw itself, np.linalg.norm(row), and look at each class apart.",
        "把每个距离除以该次动作自身的大小 np.linalg.norm(row)，并分类别查看。",
    ),
    (
        "Only faults were copied. A copy lies within 2.5% of its original, which is the earliest such throw.",
        "被复制的只有故障。副本与原件的相对距离在 2.5% 以内，原件是这些动作中最早的一次。",
    ),
)


def assign(students: Sequence[str], folder: Path, kind: str | None = None, seed: int | None = None) -> int:
    """Write ``students/`` and ``keys/`` into ``folder``, and return the seed, which by default is secret."""
    seed = seed_for_class(students, folder, seed)
    overview = []
    with publishing(folder, ["students", "keys"]) as new:
        for number, student in enumerate(tqdm(students, unit="student", disable=None), 1):
            name = handout_name(number, student)
            task, benchmarks = _fair_task(seed, number, kind)
            _write_handout(task, new / "students" / name)
            _write_help(task, name, new / "keys")
            railway = papers.Paper("no-circuits", seed, number, student, RAILWAY.points)
            railway.write(new / "students", new / "keys" / "solutions")
            facts = _write_key(task, benchmarks, railway.key, new / "keys" / f"{name}.csv")
            overview.append({"student": student, "folder": name, "seed": seed} | facts)
        write_table(pd.DataFrame(overview).round(3), new / "keys" / "overview.csv")
    return seed


def _fair_task(seed: int, number: int, kind: str | None) -> tuple[Task, _Benchmarks]:
    """The student's first draw on which the repairs clearly pay, and its benchmarks."""
    for draw in range(_MOST_DRAWS):
        task = make_task(seed, number, kind, draw)
        benchmarks = _benchmarks(task)
        if benchmarks[_REPAIRED][BALANCED_ACCURACY] - benchmarks[_TOOL][BALANCED_ACCURACY] >= _LEAST_GAIN:
            return task, benchmarks
    raise InputError(
        f"On a {task.kind}, the defect '{task.defect}' does too little harm to be marked. Choose another kind."
    )


def _write_handout(task: Task, folder: Path) -> None:
    write_curves(task.train, folder / "train.csv")
    write_curves(replace(task.test, meta=task.test.meta.drop(columns="label")), folder / "test.csv")
    text = (_ASSETS / "task.txt").read_text(encoding="utf-8").format(kind=task.kind)
    (folder / "task.txt").write_text(text, encoding="utf-8")
    shutil.copyfile(_ASSETS / "starter.py.txt", folder / "starter.py")


def _write_help(task: Task, name: str, folder: Path) -> None:
    """Write the student's hints, a folder for each stage, and their model solution."""
    defect = DEFECTS[task.defect]
    stages = zip(_COPY_HINTS, (defect.where_to_look, defect.what_it_is, defect.how_to_undo), strict=True)
    files = {
        f"hints-{stage}/{name}.txt": _HINT.format(*copies, *monitor).format(size=task.size)
        for stage, (copies, monitor) in enumerate(stages, 1)
    }
    solution = Template((_ASSETS / "solution.py.jinja").read_text(encoding="utf-8"), trim_blocks=True)
    files[f"solutions/{name}.py"] = solution.render(handout=name, defect=task.defect, size=task.size) + "\n"
    for file, text in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(text, encoding="utf-8")


def _write_key(task: Task, benchmarks: _Benchmarks, railway: papers.Key, path: Path) -> dict[str, Any]:
    """Write the labels to ``path`` and the rest of the key beside it. Returns the student's part of the overview."""
    key = Key(
        student=railway.student,
        railway=railway,
        originals=task.originals,
        leak_scores=task.leak_scores(),
        floor=benchmarks[_TOOL][BALANCED_ACCURACY],
        target=benchmarks[_REPAIRED][BALANCED_ACCURACY],
    )
    write_table(task.test.meta[["operation_id", "label"]], path)
    path.with_suffix(".json").write_text(key.model_dump_json(indent=1), encoding="utf-8")
    scores = {f"{model}, {score}": value for model, found in benchmarks.items() for score, value in found.items()}
    return scores | key.leak_scores | {"machine": task.kind, "defect": task.defect, "its size (samples)": task.size}


def _benchmarks(task: Task) -> _Benchmarks:
    """What three models score on this student's test set, so that a hard fleet costs no marks."""
    runs = {
        "nearest neighbour": (nearest_neighbour(), task.train, task.test),
        _TOOL: (CurveClassifier(random_state=0), task.train, task.test),
        _REPAIRED: (statistics_forest(seed=0), task.honest_train, task.sound_test),
    }
    # Our classifier notices the defective monitor. That is the point of the task, so its warning is not shown.
    with warnings.catch_warnings(action="ignore", category=UnfamiliarCurvesWarning):
        return {
            name: label_scores(test.labels, model.fit(train, train.labels).predict(test))
            for name, (model, train, test) in runs.items()
        }
