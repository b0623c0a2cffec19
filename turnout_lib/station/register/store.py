"""The store's file: opening, upgrading, transactions, and tables in and out."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from filelock import FileLock

from turnout_lib.errors import InputError
from turnout_lib.station.register import schema

FILE_NAME = "station.sqlite"
#: How long a writer waits for another. No transaction of ours takes more than a few seconds.
WAIT_S = 120
#: Throws are stored so many to a transaction, so that nobody waits long to write.
PART = 10_000
#: Moments before and after any throw's.
BEGINNING = -(2**62)
END = 2**62
SECOND = 10**6
DAY = 86_400 * SECOND
#: Columns that hold moments, and are read as times.
_TIMES = ("time", "until", "opened", "latest", "start", "end")
#: For ``IN``: a parameter that holds a list of any length, made by ``listed``.
LIST = "(SELECT value FROM json_each(?))"


def listed(values: Iterable[Any]) -> str:
    """The parameter of a ``LIST``."""
    return json.dumps(np.asarray(list(values)).tolist())


def moments(times: pd.Series) -> pd.Series:
    """Times as moments, with gaps where there is no time."""
    return times.astype("datetime64[us]").astype("int64").astype("Int64").mask(times.isna())


def moment_of(time: datetime) -> int:
    """One time as a moment."""
    return (time - datetime(1970, 1, 1)) // timedelta(microseconds=1)


def times(moments: pd.Series) -> pd.Series:
    """Moments as times."""
    return pd.to_datetime(moments.astype("Int64"), unit="us").astype("datetime64[us]")


def now() -> str:
    """This computer's time, with its zone, for the record of when something was written."""
    return datetime.now().astimezone().isoformat(" ", "seconds")


def is_station(path: Path) -> bool:
    """Whether ``path`` is a station's folder."""
    return (path / FILE_NAME).is_file()


class Store:
    """An open store. Get one from ``open_store``; one thread at a time may use it."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self.name = folder.resolve().name
        self._connection = connection

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of the block's writes, or none. Readers see the store as it was until the block ends."""
        with self._transaction("BEGIN IMMEDIATE"):
            yield
            self.keep("revision", self.setting("revision", 0) + 1)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """The store as it is at one instant, whatever is written meanwhile."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        self.run(begin)
        with self._connection:
            yield

    def turn(self) -> FileLock:
        """Held while throws are added or judged, which takes several transactions. A kill releases it."""
        return FileLock(self.folder / "station.lock")

    def run(self, sql: str, *parameters: Any) -> sqlite3.Cursor:
        """Run one statement."""
        return self._connection.execute(sql, parameters)

    def value(self, sql: str, *parameters: Any) -> Any:
        """The first column of the first row, or None."""
        return (self.run(sql, *parameters).fetchone() or [None])[0]

    def values(self, sql: str, *parameters: Any) -> list[Any]:
        """The first column."""
        return [row[0] for row in self.run(sql, *parameters)]

    def table(self, sql: str, *parameters: Any) -> pd.DataFrame:
        """The rows of a query."""
        cursor = self.run(sql, *parameters)
        table = pd.DataFrame.from_records(cursor.fetchall(), columns=[column[0] for column in cursor.description])
        return table.assign(**{name: times(table[name]) for name in _TIMES if name in table})

    def columns(self, table: str) -> list[str]:
        """The names of a table's columns."""
        return self.values("SELECT name FROM pragma_table_info(?)", table)

    def insert(self, table: str, **row: Any) -> int:
        """Add one row, and return its number."""
        cursor = self.run(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", *row.values())
        return cursor.lastrowid or 0

    def put(self, table: str, rows: pd.DataFrame) -> None:
        """Add ``rows``. Where a key is taken, that row gets these columns and keeps its others."""
        columns = [moments(column) if column.dtype.kind == "M" else column for _, column in rows.items()]
        updates = ", ".join(f"{name} = excluded.{name}" for name in rows)
        self._connection.executemany(
            f"INSERT INTO {table} ({', '.join(rows)}) VALUES ({', '.join('?' * len(columns))}) ON CONFLICT DO UPDATE SET {updates}",
            zip(*(column.to_numpy(dtype=object, na_value=None).tolist() for column in columns), strict=True),
        )

    def setting(self, name: str, default: Any = None) -> Any:
        """What ``keep`` kept."""
        kept = self.value("SELECT value FROM settings WHERE name = ?", name)
        return default if kept is None else json.loads(kept)

    def keep(self, name: str, value: Any) -> None:
        """Keep a small value under a name."""
        self.run("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def judge_again_from(self, moment: int) -> None:
        """Note that verdicts from ``moment`` on are out of date. Written with the change itself, it outlives a kill."""
        self.insert("changes", moment=moment)


@contextmanager
def open_store(folder: Path, create: bool = False) -> Iterator[Store]:
    """The store in ``folder``, brought up to this release's schema."""
    path = folder / FILE_NAME
    if folder.is_file():
        raise InputError(f"{folder} is a file. A station is a folder.")
    if not (create or path.is_file()):
        raise InputError(f"{folder} holds no station. Make one with 'turnout diagnose FILE --station {folder}'.")
    folder.mkdir(parents=True, exist_ok=True)
    connection = None
    try:
        connection = sqlite3.connect(path, timeout=WAIT_S, isolation_level=None, check_same_thread=False)
        store = Store(folder, connection)
        if _version(store) < len(schema.STEPS):
            _upgrade(store, connection)
        store.run("PRAGMA synchronous = FULL")  # a commit outlives a power cut
        yield store
    except sqlite3.OperationalError as error:
        raise OSError(f"{path}: {error}. What was stored before is whole.") from error
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:
            raise
        raise InputError(f"{path} is damaged, or isn't a station's store: {error}.") from None
    finally:
        if connection:
            connection.close()


def _version(store: Store) -> int:
    with store.reading():
        is_ours = store.value("PRAGMA application_id") == schema.APPLICATION_ID
        is_empty = not store.value("SELECT count(*) FROM sqlite_master")
        version = store.value("PRAGMA user_version")
    if not (is_ours or is_empty):
        raise InputError(f"{store.folder / FILE_NAME} isn't a station's store. Choose another folder.")
    if version > len(schema.STEPS):
        raise InputError(f"{store.folder} was written by a later release (schema {version}). Upgrade turnout-lib.")
    return version


def _upgrade(store: Store, connection: sqlite3.Connection) -> None:
    """Take the steps that the store lacks. Each is one transaction, so a kill leaves it at some whole version."""
    with store.turn():
        store.run("PRAGMA journal_mode = WAL")
        for version in range(_version(store), len(schema.STEPS)):
            connection.executescript(
                f"BEGIN IMMEDIATE; {schema.STEPS[version]}; PRAGMA application_id = {schema.APPLICATION_ID};"
                f"PRAGMA user_version = {version + 1}; COMMIT;"
            )
