"""A different simulated data set and answer key for each student, and the marking of their answers."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score, recall_score

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.simulated import known_faults
from turnout_lib.errors import InputError
from turnout_lib.files import publishing
from turnout_lib.methods.curve_classifier.classifier import CurveClassifier
from turnout_lib.methods.rivals import nearest_neighbour
from turnout_lib.readers.class_names import spell_labels
from turnout_lib.readers.labels import label_columns
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.spelling import fold
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.writers import write_curves, write_table

#: Healthy curves, curves of each fault, and machines.
SIZES = {"train": (200, 8, 12), "test": (60, 10, 20)}
_TASK = """These curves are simulated throws of {kind} point machines, with a sample every 40 ms.
Read them with turnout_lib.read_curves.

train.csv has labels. test.csv is from other machines, and has none.
Hand in a CSV file with the columns operation_id and label, and a row for each operation in test.csv.
It is scored by balanced accuracy and macro-F1. Say what scores you expect, and how you estimated them.
"""


def assign(students: Sequence[str], folder: Path, kind: str = "ZD6", seed: int | None = None) -> int:
    """Write ``students/`` and ``keys/`` into ``folder``, and return the seed, which by default is secret."""
    if not students:
        raise InputError("Give the number of --students, or a file of --names with one on each line.")
    if (folder / "keys").exists():
        raise InputError(f"{folder} already holds an assignment, whose keys would be lost. Choose another --out.")
    seed, rows = secrets.randbits(30) if seed is None else seed, []
    with publishing(folder, ["students", "keys"]) as new:
        for number, student in enumerate(students, 1):
            name, rng = (
                re.sub(r"\W+", "-", f"{number:02} {student}")[:60].strip("-"),
                np.random.default_rng([seed, number]),
            )
            train, test = (_fleet(kind, part, rng) for part in SIZES)
            write_curves(train, new / "students" / name / "train.csv")
            write_curves(replace(test, meta=test.meta.drop(columns="label")), new / "students" / name / "test.csv")
            (new / "students" / name / "task.txt").write_text(_TASK.format(kind=kind.upper()), encoding="utf-8")
            write_table(test.meta[["operation_id", "label"]], new / "keys" / f"{name}.csv")
            rivals = {"nearest neighbour": nearest_neighbour(), "CurveClassifier": CurveClassifier(random_state=0)}
            marks = {
                f"{rival}, {score}": round(value, 3)
                for rival, model in rivals.items()
                for score, value in _scores(test.labels, model.fit(train, train.labels).predict(test)).items()
            }
            rows.append({"student": student, "folder": name, "seed": seed} | marks)
        write_table(pd.DataFrame(rows), new / "keys" / "overview.csv")
    return seed


def _fleet(kind: str, part: str, rng: np.random.Generator) -> Curves:
    """The simulator's own names and ids give its seed away, and fault positions the answer, so neither is kept."""
    healthy, each, machines = SIZES[part]
    counts = {NORMAL: healthy, **dict.fromkeys(known_faults(kind), each)}
    curves = simulate_fleet(kind, counts, machines, int(rng.integers(2**62)))
    meta = curves.meta[["time", "direction", "label", "machine_type"]].assign(
        turnout=f"{part}-machine-" + curves.meta["turnout"].str.rpartition("-")[2],
        operation_id=[f"{part}-{n + 1:04}" for n in range(len(curves))],
    )
    return replace(curves, meta=meta)


def _scores(truth: np.ndarray, said: np.ndarray) -> dict[str, float]:
    options = {"labels": np.unique(truth), "average": "macro", "zero_division": 0}
    return {"balanced accuracy": recall_score(truth, said, **options), "macro-F1": f1_score(truth, said, **options)}


def mark(key: Path, answers: Path, options: ReadOptions) -> str:
    """Score a table of answers against its key. An operation without an answer counts as wrong."""
    truth, said = (_labels(path, options) for path in (key, answers))
    if not said.index.isin(truth.index).any():
        raise InputError(f"{answers.name}: no operation_id matches {key.name}.")
    said = said.reindex(truth.index, fill_value="")
    lines = [f"{name}: {value:.1%}" for name, value in _scores(truth.to_numpy(str), said.to_numpy(str)).items()]
    if blank := int((said == "").sum()):
        lines.append(f"{blank} of {len(truth)} operations have no answer, and count as wrong.")
    if strange := sorted(set(said) - set(truth) - {""}):
        lines.append(f"These answers are not classes of the key, and count as wrong: {', '.join(strange)}.")
    return "\n".join(lines)


def _labels(path: Path, options: ReadOptions) -> pd.Series:
    columns = label_columns(path, options)
    table = pd.DataFrame({"operation_id": columns.operation_ids, "label": spell_labels(columns.labels, options)})
    table = table.map(fold).drop_duplicates()
    if (table["operation_id"] == "").all():
        raise InputError(f"{path.name}: no 'operation_id' column.")
    if (twice := table["operation_id"].duplicated()).any():
        raise InputError(f"{path.name}, row {twice.idxmax()}: an earlier row gives this operation another label.")
    return table.set_index("operation_id")["label"]
