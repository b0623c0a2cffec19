"""The files that a station has been given, and what has become of each."""

import json
from typing import Any

from turnout_lib.errors import InputError
from turnout_lib.notes import Wording, counted
from turnout_lib.station.register.store import Store, now

ADDED = "added"
HELD = "held"
WITHDRAWN = "withdrawn"
REFUSED = "refused"
#: In a query on ``imports``: the file's state. The latest journal entry on the file decides it.
STATE = f"""CASE WHEN error != 'null' THEN '{REFUSED}' ELSE
    CASE (SELECT action FROM standing WHERE file = imports.id AND action != 'undo' ORDER BY id DESC LIMIT 1)
    WHEN 'withdraw' THEN '{WITHDRAWN}' WHEN 'accept' THEN '{ADDED}' ELSE iif(reasons = '[]', '{ADDED}', '{HELD}') END END"""
IS_HELD = f"reasons != '[]' AND {STATE} = '{HELD}'"
#: The number of the last file that brought a new throw.
LAST_FILE = "(SELECT id FROM imports WHERE new > 0 ORDER BY id DESC LIMIT 1)"
_NO_FILE = Wording(
    "{station} has no file {name!r}. Give its name or its number in imports.csv, which 'turnout export' writes.",
    "{station} 中没有文件 {name!r}。请给出它在 imports.csv 中的文件名或编号。",
)
_SEVERAL = Wording(
    "{count} different files were called {name}. Give the number of one. The latest are: {latest}.",
    "有 {count} 个不同的文件名为 {name}，请给出其中一个的编号。最近的是：{latest}。",
)
#: Of files that share a name, an error message lists this many.
_MOST_LISTED = 5


def read_imports(store: Store, most: int = -1) -> list[dict[str, Any]]:
    """The latest files, and all that are held, latest first."""
    rows = store.records(
        f"SELECT id, added, source, throws, new, visits, {STATE} AS state, reasons, error, reading FROM imports WHERE id IN "
        f"(SELECT id FROM imports WHERE {IS_HELD} UNION SELECT * FROM (SELECT id FROM imports ORDER BY id DESC LIMIT ?)) "
        "ORDER BY id DESC",
        most,
    )
    return [row | {name: json.loads(row[name]) for name in ("reasons", "error", "reading")} for row in rows]


def state_of(store: Store, number: int) -> str | None:
    """A file's state, or None if there is no such file."""
    return store.value(f"SELECT {STATE} FROM imports WHERE id = ?", number)


def out_of_step(store: Store) -> list[int]:
    """The files that have been withdrawn or accepted in the journal, but not yet among the throws."""
    return store.values(
        f"SELECT id FROM imports WHERE id IN (SELECT file FROM entries WHERE file IS NOT NULL) AND included != ({STATE} = ?)",
        ADDED,
    )


def _content_of(store: Store, number: int) -> tuple[tuple[int, int], ...]:
    """What two imports share if they gave just the same throws. It is empty for a file of visits."""
    return tuple(store.run("SELECT first, last FROM copy_runs WHERE import = ? ORDER BY first", number))


def find_files(store: Store, name: str, states: tuple[str, ...]) -> list[int]:
    """The imports that a person means by a number, a name or a path.

    A file that was added twice is two imports, and its name means both. Among namesakes, those in ``states`` are preferred.
    """
    files = store.records(f"SELECT id, source, added, throws, {STATE} AS state FROM imports ORDER BY id DESC")
    if numbered := [file["id"] for file in files if str(file["id"]) == name]:
        return numbered
    path = name.replace("\\", "/").rstrip("/")
    named = [file for file in files if f"/{path}".endswith(f"/{file['source']}") or file["source"].endswith(f"/{path}")]
    if not named:
        raise InputError(_NO_FILE(station=store.name, name=name))
    named = [file for file in named if file["state"] in states] or named[:1]
    if (count := len({_content_of(store, file["id"]) for file in named} - {()})) > 1:
        latest = (
            f"{file['id']} ({file['added'][:16]}, {counted(file['throws'], 'throw')})" for file in named[:_MOST_LISTED]
        )
        raise InputError(_SEVERAL(count=count, name=name, latest="; ".join(latest)))
    return [file["id"] for file in named]


def record_refusal(store: Store, source: str, error: list[str]) -> None:
    """Record why an uploaded or watched file couldn't be added, in both languages, for the page to show."""
    with store.writing():
        store.run("DELETE FROM imports WHERE source = ? AND error != 'null'", source)
        store.insert("imports", added=now(), source=source, error=json.dumps(error))
