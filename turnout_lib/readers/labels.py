"""Labels that come in a table of their own."""

from dataclasses import replace
from pathlib import Path, PurePosixPath

import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.errors import InputError
from turnout_lib.readers import wordings
from turnout_lib.readers.class_names import class_key, spell_labels
from turnout_lib.readers.columns import Columns
from turnout_lib.readers.facts import row_facts
from turnout_lib.readers.formats import TABLES
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.spelling import each, fold
from turnout_lib.readers.tables import Table, read_tables
from turnout_lib.readers.times import on_same_clock
from turnout_lib.readers.turnouts import match_turnouts


def label_columns(path: Path, options: ReadOptions) -> Columns:
    """The first table in ``path`` that has a label column."""
    return first_with_labels(read_tables(path, options), path.name, options)


def first_with_labels(tables: list[Table], name: str, options: ReadOptions) -> Columns:
    """The first of the tables of the file ``name`` that has a label column."""
    for table in tables:
        columns = Columns(table, options)
        if "label" in columns.at or "diagnosis" in columns.at:
            return columns
    raise InputError(f"{name}: no 'label' column. Rename it, or set read.columns: {{YOUR HEADER: label}}.")


def file_key(name: str) -> str:
    """A file's name as a label table may give it: in any case, with either slash, with or without its ending."""
    path = PurePosixPath(fold(name).replace("\\", "/").removesuffix(".gz"))
    return str(path.with_suffix("") if path.suffix in (*TABLES, ".log") else path)


def look_up(wanted: pd.DataFrame, keys: pd.DataFrame, found: pd.DataFrame, name: str, remarks: Remarks) -> pd.DataFrame:
    """The row of ``found`` whose ``keys`` equal each row of ``wanted``; missing where there is none."""
    listed = pd.concat([keys, found], axis=1).assign(_class=each(found["label"], class_key))
    listed = listed[found["label"] != ""].drop_duplicates([*keys, "_class"])
    if listed.empty:
        raise InputError(f"{name}: no row has a label.")
    if (clash := listed.duplicated(list(keys))).any():
        raise InputError(f"{name}, row {clash.idxmax()}: an earlier row gives the same item another label.")
    matched = wanted.merge(listed.assign(_row=listed.index), how="left", on=list(keys))
    unused = listed.index.difference(matched["_row"].dropna())
    if len(unused) == len(listed):
        raise InputError(f"{name}: no label matches the data by {' and '.join(keys)}.")
    if len(unused):
        remarks.note(wordings.LABELS_UNMATCHED(count=len(unused), file=name, row=unused[0]))
    return matched[list(found)].set_axis(wanted.index)


def attach_labels(curves: Curves, path: Path, options: ReadOptions) -> Curves:
    """Label ``curves`` from a table. Its labels win over any in the curve file."""
    meta = curves.meta
    remarks = Remarks(list(curves.notes))
    columns = label_columns(path, options)
    wanted, keys = _keys(meta, columns, remarks)
    listed = pd.DataFrame({"label": columns.labels, "from_s": columns.number("from_s"), "to_s": columns.number("to_s")})
    found = look_up(wanted, keys, listed, path.name, remarks).fillna(meta[list(listed)])
    columns.note_unused(remarks)
    found["label"] = spell_labels(found["label"], options)
    return replace(curves, meta=meta.assign(**found), notes=remarks.notes)


def _keys(meta: pd.DataFrame, columns: Columns, remarks: Remarks) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The keys of the operations, and those of the rows of labels: ids, or else turnouts and times, or else files.

    Dates aren't parsed if there are ids, so it doesn't matter what Excel has done to them.
    """
    ids = columns.operation_ids
    # Ids that start again in each day's file don't identify a throw: the same id then stands beside several times.
    ids_restart = (columns.clock().groupby(ids).nunique().drop("", errors="ignore") > 1).any()
    if (ids != "").any() and not ids_restart:
        return meta[["operation_id"]], ids.to_frame("operation_id")
    facts = row_facts(columns, remarks)
    if facts["time"].notna().any():
        return _keys_by_time(meta, facts, columns, remarks)
    if (facts["operation_id"] != "").any():  # from a column such as "id"
        return meta[["operation_id"]], facts[["operation_id"]]
    if "file" in columns.at:
        return each(meta["file"], file_key).to_frame("file"), each(columns.text("file"), file_key).to_frame("file")
    raise InputError(
        f"{columns.table.name}: labels need an 'operation_id', a 'turnout' and 'time', or a 'file' column."
    )


def _keys_by_time(
    meta: pd.DataFrame, facts: pd.DataFrame, columns: Columns, remarks: Remarks
) -> tuple[pd.DataFrame, pd.DataFrame]:
    name = columns.table.name
    roles = [role for role in ("turnout", "time", "direction") if role in columns.at or role == "time"]
    keys = on_same_clock(match_turnouts(facts, meta, remarks.notes), meta)[roles]
    wanted = meta[roles]
    if "typed_time" in meta and facts["utc_offset_h"].isna().all():
        wanted = wanted.assign(time=meta["typed_time"])
    if not _has_seconds(keys["time"]) and _has_seconds(wanted["time"]):
        remarks.note(wordings.LABELS_BY_MINUTE(file=name))
        wanted = wanted.assign(time=wanted["time"].dt.floor("min"))
    _check_shared_keys(meta, wanted, keys, columns, remarks)
    return wanted, keys


def _check_shared_keys(
    meta: pd.DataFrame, wanted: pd.DataFrame, keys: pd.DataFrame, columns: Columns, remarks: Remarks
) -> None:
    """Where several operations have the same key, refuse the table unless its label plainly holds for them all.

    The label holds if the table's rows for those operations agree, and either there is a row for each operation, or the
    table names the turnout and gives the time to the second.
    """
    roles = list(keys)
    sharing = wanted.assign(operation=wanted.index)[wanted.duplicated(keep=False)]
    rows = keys.assign(
        row=keys.index, label=spell_labels(columns.labels, columns.options), channel=columns.text("channel")
    )
    names_one_throw = "turnout" in roles and _has_seconds(keys["time"])
    count = 0
    for _, pairs in sharing.merge(rows[rows["label"] != ""], on=roles).groupby(roles, dropna=False):
        operations = meta.loc[pairs["operation"].unique()]
        has_a_row_for_each = pairs.groupby("channel")["row"].nunique().max() >= len(operations)
        is_exact = names_one_throw and pairs["time"].notna().all()
        if pairs["label"].nunique() > 1 or not (has_a_row_for_each or is_exact):
            raise InputError(
                f"{columns.table.name}, row {pairs['row'].min()}: {len(operations)} operations, such as "
                f"{operations['operation_id'].iloc[0]}, have this {' and '.join(roles)}, so it isn't clear which has "
                f"which label. {_how_to_tell_apart(operations)}."
            )
        count += len(operations)
    if count:
        remarks.note(wordings.LABELS_SHARED(count=count, file=columns.table.name))


def _how_to_tell_apart(operations: pd.DataFrame) -> str:
    advice = {
        "turnout": "Add a 'turnout' column",
        "direction": "Add a 'direction' column",
        "time": "Give the times their seconds",
    }
    by_id = "Add an 'operation_id' column, with the ids of operations.csv"
    return next((advice[role] for role in advice if operations[role].is_unique), by_id)


def _has_seconds(times: pd.Series) -> bool:
    return bool((times.dt.second > 0).any())
