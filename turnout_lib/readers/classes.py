"""A table that says what the classes of some logs mean, and which first-level class each belongs to."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.logs import Logs
from turnout_lib.notes import counted
from turnout_lib.readers.class_names import spell_labels
from turnout_lib.readers.columns import Columns
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.tables import read_tables


def attach_classes(logs: Logs, path: Path, options: ReadOptions) -> Logs:
    """Give ``logs`` the descriptions and the hierarchy in a table of ``label``, ``label2`` and ``description``.

    A row with both labels makes ``label`` the first-level class of ``label2``, whatever the logs say. A description
    belongs to the row's finest label; that of a first-level class holds for every class under it.
    """
    listed = _read(path, options)
    classes = logs.meta[logs.level]
    names = [name for name in pd.concat([classes, logs.meta["label"]]).unique() if name]
    listed["class"] = _spelled_like(names, listed["class"], options)
    listed["parent"] = _spelled_like(names, listed["parent"], options)
    used = listed["class"].isin(names)
    if not used.any():
        raise InputError(f"{path.name}: none of its classes is a label in {logs.source}.")

    placed = listed[listed["class"].isin(classes) & (listed["parent"] != "")].drop_duplicates(["class", "parent"])
    if (clash := placed["class"].duplicated()).any():
        raise InputError(f"{path.name}, row {clash.idxmax()}: an earlier row puts the same class under another label.")
    meta = logs.meta
    if len(placed):
        parents = classes.map(placed.set_index("class")["parent"]).fillna(meta["label"])
        meta = meta.assign(label=parents, label2=classes)

    described = listed[listed["description"] != ""]
    descriptions = {}
    for name, parents in meta["label"].groupby(classes):
        own = described.loc[described["class"].isin([name, *parents]), "description"]
        if name and len(own):
            descriptions[name] = own.tolist()

    classes_described = counted(len(descriptions), "class|classes")
    notes = [
        *logs.notes,
        f"{path.name} describes {classes_described}, and gives {len(placed)} a first level.",
    ]
    if not used.all():
        unused = ", ".join(listed.loc[~used, "class"].unique())
        notes.append(f"No log is labelled with these classes of {path.name}, so they are left out: {unused}.")
    return replace(logs, meta=meta, descriptions=descriptions, notes=notes)


def _read(path: Path, options: ReadOptions) -> pd.DataFrame:
    """The ``class``, ``parent`` and ``description`` of each row that names a class."""
    for table in read_tables(path, options):
        columns = Columns(table, options)
        if len({"label", "label2", "text"} & set(columns.at)) < 2:
            continue
        coarse = columns.text("label")
        fine = columns.text("label2")
        if "label2" in columns.at:  # a spreadsheet's merged cells give the first level only on its first row
            coarse = coarse.mask(coarse == "").ffill().fillna("")
        rows = pd.DataFrame(
            {
                "class": fine.where(fine != "", coarse),
                "parent": coarse.where(fine != "", ""),
                "description": columns.text("text"),
            }
        )
        return rows[rows["class"] != ""]
    raise InputError(f"{path.name}: a table of classes needs at least two of 'label', 'label2' and 'description'.")


def _spelled_like(names: list[str], column: pd.Series, options: ReadOptions) -> pd.Series:
    """``column``, with each label that is one of ``names`` in another case or width spelled as it is there."""
    spelled = spell_labels(pd.Series([*names, *column], dtype=object), options).tolist()
    as_in_logs = dict(zip(spelled[: len(names)], names, strict=True))
    return pd.Series([as_in_logs.get(label, label) for label in spelled[len(names) :]], column.index, object)
