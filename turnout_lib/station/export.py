"""Everything in a store, as tables. The large ones come in parts, so that a store of any size can be exported."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import pandas as pd

from turnout_lib.files import publishing
from turnout_lib.station.languages import LANGUAGES
from turnout_lib.station.register import journal, reading
from turnout_lib.station.register.curves import is_simulated, load_curves
from turnout_lib.station.register.imports import read_imports
from turnout_lib.station.register.judging import catch_up
from turnout_lib.station.register.settings import options_of, read_settings
from turnout_lib.station.register.store import LIST, Store, listed, open_to_read
from turnout_lib.station.register.worklist import read_alarms
from turnout_lib.station.report.outputs import ALARM_COLUMNS, OPERATION_COLUMNS, for_spreadsheet, worded
from turnout_lib.writers import csv_bytes, curve_table

#: The throws in one part.
PART = 5000
_CURVE_COLUMNS = [
    "operation_id", "station", "turnout", "time", "direction", "machine_type", "temperature", "interval_s", "label", "channel",
    "values",
]  # fmt: skip


def _parts(store: Store, condition: str = "TRUE") -> Iterator[list[int]]:
    """The throws' numbers in order of time. There is always one part, so that an empty table has its header."""
    cursor = store.run(f"SELECT id FROM throws WHERE {condition} ORDER BY moment, id")
    yield [throw for (throw,) in cursor.fetchmany(PART)]
    while rows := cursor.fetchmany(PART):
        yield [throw for (throw,) in rows]


def _operations(store: Store, language: str, condition: str = "TRUE") -> Iterator[pd.DataFrame]:
    for ids in _parts(store, condition):
        yield worded(reading.read_throws(store, ids), language, [*OPERATION_COLUMNS, "alarm", "finding"])


def _findings(store: Store, language: str) -> Iterator[pd.DataFrame]:
    for throws in _operations(
        store, language, f"id IN (SELECT throw FROM entry_throws) AND {journal.FINDING} IS NOT NULL"
    ):
        yield throws[["operation_id", "turnout", "time", "direction", "alarm"]].assign(label=throws["finding"])


def _labels_of(store: Store, ids: list[int]) -> pd.Series:
    """What people say of each throw: a finding, or else the label that its file gave it, or else nothing."""
    rows = store.run(f"SELECT id, {journal.LABEL} FROM throws WHERE id IN {LIST}", listed(ids))
    return pd.Series(ids).map(dict(rows.fetchall())).astype(str)


def _curves(store: Store, language: str) -> Iterator[pd.DataFrame]:
    for ids in _parts(store):
        curves = load_curves(store, ids)
        curves.meta["label"] = _labels_of(store, ids)
        yield (curve_table(curves) if ids else pd.DataFrame()).reindex(columns=_CURVE_COLUMNS)


def _imports(store: Store, language: str) -> list[pd.DataFrame]:
    files = read_imports(store)[::-1]
    side = LANGUAGES.index(language)
    rows = [
        file
        | {
            "number": file["id"],
            "error": file["error"][side] if file["error"] else "",
            "reason": " ".join(reason[side] for reason in file["reasons"]),
        }
        for file in files
    ]
    return [
        pd.DataFrame(rows, columns=["number", "added", "source", "throws", "new", "error", "state", "reason", "visits"])
    ]


#: Each table's name, and how to make its parts with their sentences in a language.
TABLES: dict[str, Callable[[Store, str], Iterable[pd.DataFrame]]] = {
    "alarms": lambda store, language: [worded(read_alarms(store), language, ALARM_COLUMNS)],
    "turnouts": lambda store, language: [worded(reading.read_turnouts(store, read_alarms(store)), language)],
    "operations": _operations,
    "findings": _findings,
    "visits": lambda store, _: [journal.visits(store)],
    "journal": lambda store, _: [journal.entries(store).iloc[::-1]],
    "imports": _imports,
    "settings": lambda store, _: [read_settings(store)],
    "curves": _curves,
}


def csv_parts(store: Store, name: str, language: str | None = None) -> Iterator[bytes]:
    """One of ``TABLES`` as CSV, by default in the station's language."""
    simulated = is_simulated(store)
    for number, part in enumerate(TABLES[name](store, language or options_of(store).language)):
        yield csv_bytes(for_spreadsheet(part, simulated), header=not number)


def export_station(station: Path, folder: Path) -> list[str]:
    """Write every table into ``folder`` as the store is at one instant, and return the files' names."""
    names = [f"{name}.csv" for name in TABLES]
    with open_to_read(station) as store:
        catch_up(store)
        with publishing(folder, names) as new, store.reading():
            for name in TABLES:
                with (new / f"{name}.csv").open("wb") as file:
                    file.writelines(csv_parts(store, name))
    return names
