"""The store's file: opening, upgrading, transactions, and tables in and out."""

import json
import os
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from filelock import FileLock

from turnout_lib.errors import InputError
from turnout_lib.files import replacing
from turnout_lib.notes import Wording
from turnout_lib.readers.text import read_text
from turnout_lib.station.register import schema

FILE_NAME = "station.sqlite"
#: SQLite's write-ahead log. After a crash it holds the latest commits.
LOG_NAME = f"{FILE_NAME}-wal"
LOCK_NAME = "station.lock"
#: Only a store's owner may read it.
PRIVATE_FILE = 0o600
PRIVATE_FOLDER = 0o700
#: How long a writer waits for another. No transaction of ours takes more than a few seconds.
WAIT_S = 120
#: Moments before and after any throw's.
BEGINNING = -(2**62)
END = 2**62
SECOND = 10**6
DAY = 86_400 * SECOND
#: Columns that hold moments, and are read as times.
_TIMES = ("time", "until", "opened", "latest", "start", "end")
#: Stands for a list of any length in a query, as in ``id IN {LIST}``. ``listed`` makes its parameter.
LIST = "(SELECT value FROM json_each(?))"
_NO_STATION = Wording(
    "{folder} holds no station. Make one with 'turnout diagnose FILE --station {folder}'.",
    "{folder} 中没有车站数据库。请用 turnout diagnose FILE --station {folder} 新建。",
)
_READ_ONLY = Wording(
    "{folder} is read-only, or another user's. A read-only store can still be exported, backed up and trained on.",
    "{folder} 为只读，或属于其他用户。只读的数据库仍可导出、备份和用于训练。",
)
_EMPTIED = Wording(
    "{path} has been emptied. Bring it back with 'turnout restore BACKUP {folder}', or delete it to start afresh.",
    "{path} 已被清空。请用 turnout restore BACKUP {folder} 从备份恢复，或删除该文件后重新开始。",
)
_DAMAGED = Wording(
    "{path} is damaged, or isn't a station's store: {error}. Bring it back with 'turnout restore BACKUP {folder}'.",
    "{path} 已损坏，或不是车站数据库（{error}）。请用 turnout restore BACKUP {folder} 从备份恢复。",
)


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


def tomorrow() -> int:
    """The moment after which no throw can have happened yet. The day allows for a station in another time zone."""
    return moment_of(datetime.now()) + DAY


def is_station(path: Path) -> bool:
    """Whether ``path`` is a station's folder."""
    return (path / FILE_NAME).is_file()


class Store:
    """An open store. Get one from ``open_store``; one thread at a time may use it."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self.name = folder.resolve().name
        self.connection = connection

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of the block's writes, or none. Readers see the store as it was until the block ends."""
        self.run("BEGIN IMMEDIATE")
        with self.connection:
            yield
            self.keep("revision", self.setting("revision", 0) + 1)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """The store as it is at one instant, whatever is written meanwhile."""
        self.run("BEGIN")
        with self.connection:
            yield

    def lock(self) -> FileLock:
        """A lock to hold while adding or judging throws, which takes several transactions. It ends with its process."""
        return FileLock(self.folder / LOCK_NAME)

    def run(self, sql: str, *parameters: Any) -> sqlite3.Cursor:
        """Run one statement."""
        return self.connection.execute(sql, parameters)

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

    def records(self, sql: str, *parameters: Any) -> list[dict[str, Any]]:
        """The rows of a query, each by its columns' names."""
        cursor = self.run(sql, *parameters)
        return [dict(zip((column[0] for column in cursor.description), row, strict=True)) for row in cursor]

    def columns(self, table: str) -> list[str]:
        """The names of a table's columns."""
        return self.values("SELECT name FROM pragma_table_info(?)", table)

    def insert(self, table: str, **row: Any) -> int:
        """Add one row, and return its number."""
        cursor = self.run(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", *row.values())
        return cursor.lastrowid or 0

    def put(self, table: str, rows: pd.DataFrame) -> None:
        """Add ``rows``. Where a key is taken, that row gets these columns and keeps its others."""
        updates = ", ".join(f"{name} = excluded.{name}" for name in rows)
        places = ", ".join("?" * rows.shape[1])
        self.connection.executemany(
            f"INSERT INTO {table} ({', '.join(rows)}) VALUES ({places}) ON CONFLICT DO UPDATE SET {updates}",
            plain_rows(rows),
        )

    def setting(self, name: str, default: Any = None) -> Any:
        """A value that ``keep`` stored, such as the ``revision``. The user's own settings are in the journal."""
        kept = self.value("SELECT value FROM settings WHERE name = ?", name)
        return default if kept is None else json.loads(kept)

    def keep(self, name: str, value: Any) -> None:
        """Keep a small value under a name."""
        self.run("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def judge_again_from(self, moment: int) -> None:
        """Note that verdicts from ``moment`` on are out of date. Call it in the transaction that made them so."""
        self.insert("changes", moment=moment)


def plain_rows(table: pd.DataFrame) -> list[tuple]:
    """The rows of a table as SQLite takes and gives them: moments for times, and None for gaps."""
    columns = [moments(column) if column.dtype.kind == "M" else column for _, column in table.items()]
    return list(zip(*(column.to_numpy(dtype=object, na_value=None).tolist() for column in columns), strict=True))


class DamagedStoreError(InputError):
    """The store's file has been emptied, cut short or overwritten."""


@contextmanager
def open_store(folder: Path, create: bool = False) -> Iterator[Store]:
    """The store in ``folder``, brought up to this release's schema."""
    path = folder / FILE_NAME
    if folder.is_file():
        raise InputError(f"{folder} is a file. A station is a folder.")
    if not path.is_file():
        if not create:
            raise InputError(_NO_STATION(folder=folder))
        _create(folder)
    if not is_writable(folder):
        raise InputError(_READ_ONLY(folder=folder))
    with _opened(path, folder) as store:
        yield store


@contextmanager
def open_to_read(folder: Path) -> Iterator[Store]:
    """Like ``open_store``, for a command that adds nothing. A read-only store is upgraded and judged in a scratch copy."""
    if is_writable(folder) or not is_station(folder):
        with open_store(folder) as store:
            yield store
        return
    with tempfile.TemporaryDirectory() as scratch:
        (copy := Path(scratch) / (folder.resolve().name or "station")).mkdir()
        for name in (FILE_NAME, LOG_NAME):
            if (folder / name).exists():
                shutil.copyfile(folder / name, copy / name)
        with _opened(copy / FILE_NAME, folder) as store:
            yield store


def is_writable(folder: Path) -> bool:
    """Whether the store can be changed. SQLite keeps its log beside the file, so it needs the folder too."""
    return all(os.access(path, os.W_OK) for path in (folder, folder / FILE_NAME))


@contextmanager
def _opened(path: Path, station: Path) -> Iterator[Store]:
    """The store at ``path``. Errors name the ``station``, of which that may be a copy."""
    if not path.stat().st_size:
        raise DamagedStoreError(_EMPTIED(path=station / FILE_NAME, folder=station))
    try:
        with _connected(path) as store:
            if _version(store, station / FILE_NAME) < len(schema.STEPS):
                with store.lock():
                    _take_steps(store, path)
            if store.value("PRAGMA journal_mode") != "wal":
                store.run("PRAGMA journal_mode = WAL")
            store.run("PRAGMA synchronous = FULL")  # a commit outlives a power cut
            yield store
    except sqlite3.OperationalError as error:
        raise OSError(f"{station / FILE_NAME}: {error}. What was stored before is whole.") from error
    except (sqlite3.DatabaseError, zlib.error) as error:
        if type(error) not in (sqlite3.DatabaseError, zlib.error):
            raise
        raise DamagedStoreError(_DAMAGED(path=station / FILE_NAME, error=error, folder=station)) from None


@contextmanager
def _connected(path: Path) -> Iterator[Store]:
    with closing(sqlite3.connect(path, timeout=WAIT_S, isolation_level=None, check_same_thread=False)) as connection:
        yield Store(path.parent, connection)


def _version(store: Store, path: Path) -> int:
    """The schema's version. Another program's database, and a later release's, are refused."""
    with store.reading():
        is_ours = store.value("PRAGMA application_id") == schema.APPLICATION_ID
        is_empty = not store.value("SELECT count(*) FROM sqlite_master")
        version = store.value("PRAGMA user_version")
    if is_empty:
        raise DamagedStoreError(_EMPTIED(path=path, folder=path.parent))
    if not is_ours:
        raise InputError(f"{path} isn't a station's store.")
    if version > len(schema.STEPS):
        raise InputError(f"{path} was written by a later release (schema {version}). Upgrade turnout-lib.")
    return version


def _create(folder: Path) -> None:
    """Make a store whole before it gets its name, so that an empty file is always one that has lost its content."""
    folder.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    with FileLock(folder / LOCK_NAME):
        if is_station(folder):
            return
        (folder / LOG_NAME).unlink(missing_ok=True)  # a deleted store's, which SQLite would play into this one
        with replacing(folder / FILE_NAME) as scratch, _connected(scratch) as store:
            _take_steps(store, scratch)
            store.run("PRAGMA journal_mode = WAL")


def _take_steps(store: Store, path: Path) -> None:
    """Take the steps that the store lacks. Each is one transaction, so a kill leaves it at some whole version."""
    for file in path.parent.glob(f"{path.name}*"):
        with suppress(PermissionError):  # only its owner may change who reads it
            file.chmod(PRIVATE_FILE)
    store.connection.create_function("text_of_file", 1, _text_of_file)
    for version in range(store.value("PRAGMA user_version"), len(schema.STEPS)):
        store.connection.executescript(
            f"BEGIN IMMEDIATE; {schema.STEPS[version]}; PRAGMA application_id = {schema.APPLICATION_ID};"
            f"PRAGMA user_version = {version + 1}; COMMIT;"
        )


def _text_of_file(path: str) -> str | None:
    with suppress(InputError, OSError):
        return read_text(Path(path))
    return None
