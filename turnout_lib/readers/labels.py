"""Labels that come in a table of their own."""

from dataclasses import replace
from pathlib import Path, PurePosixPath

import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.errors import InputError
from turnout_lib.readers import cells
from turnout_lib.readers.columns import Columns
from turnout_lib.readers.headers import fold
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.tables import read_tables
from turnout_lib.readers.turnouts import match_turnouts


def label_columns(path: Path, options: ReadOptions) -> Columns:
    """The first table in ``path`` that has a label column."""
    for table in read_tables(path, options):
        if {"label", "diagnosis"} & set((columns := Columns(table, options)).at):
            return columns
    raise InputError(f"{path.name}: no 'label' column. Rename it, or set read.columns: {{YOUR HEADER: label}}.")


def file_key(name: str) -> str:
    """A file's name as a label table may give it: in any case, with either slash, with or without its ending."""
    path = PurePosixPath(fold(name).replace("\\", "/"))
    return str(
        path.with_suffix("") if path.suffix[1:] in ("txt", "log", "csv", "tsv", "xlsx", "xls", "parquet") else path
    )


def look_up(wanted: pd.DataFrame, keys: pd.DataFrame, found: pd.DataFrame, name: str, notes: list[str]) -> pd.DataFrame:
    """The row of ``found`` whose ``keys`` equal each row of ``wanted``; missing where there is none."""
    listed = pd.concat([keys, found], axis=1)[found["label"] != ""].drop_duplicates([*keys, "label"])
    if (clash := listed.duplicated(list(keys))).any():
        raise InputError(f"{name}, row {clash.idxmax()}: an earlier row gives the same item another label.")
    matched = wanted.merge(listed.assign(_row=listed.index), how="left", on=list(keys))
    unused = listed.index.difference(matched["_row"].dropna())
    if len(unused) == len(listed):
        raise InputError(f"{name}: no label matches the data by {' and '.join(keys)}.")
    if len(unused):
        notes.append(f"{len(unused)} labels match nothing in the data (first: {name}, row {unused[0]}).")
    return matched[list(found)]


def attach_labels(curves: Curves, path: Path, options: ReadOptions) -> Curves:
    """Label ``curves`` from a table. Its labels win over any in the curve file."""
    columns = label_columns(path, options)
    facts, meta, notes = columns.facts, curves.meta, list(curves.notes)
    facts = match_turnouts(facts, meta, notes)
    if (facts["operation_id"] != "").any():
        names = ["operation_id"]
    elif facts["time"].notna().any():
        names = [name for name in ("turnout", "time", "direction") if name in columns.at or name == "time"]
    elif "file" in columns.at:
        names = ["file"]
        facts, meta = (
            facts.assign(file=columns.text("file").map(file_key)),
            meta.assign(file=meta["file"].map(file_key)),
        )
    else:
        raise InputError(f"{path.name}: labels need an 'operation_id', a 'turnout' and 'time', or a 'file' column.")
    if names != ["file"] and (vague := meta.duplicated(names) & meta[names[-1]].isin(facts[names[-1]])).any():
        raise InputError(
            f"{path.name}: {' and '.join(names)} fit several operations, such as {meta['operation_id'][vague.idxmax()]}. "
            "Add a 'turnout' or 'operation_id' column."
        )
    found = look_up(meta[names], facts[names], facts[["label", "from_s", "to_s"]], path.name, notes)
    merged = found.fillna(meta[list(found)])
    labelled = curves.meta.assign(**merged.assign(label=cells.labels(merged["label"], options)))
    return replace(curves, meta=labelled, notes=notes)
