"""A whole station into one file, and back. Both work while the page is served and files are being added."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime
from itertools import count
from pathlib import Path

from filelock import FileLock

from turnout_lib.errors import InputError
from turnout_lib.files import replacing
from turnout_lib.station.register import schema
from turnout_lib.station.register.store import (
    FILE_NAME,
    LOCK_NAME,
    LOG_NAME,
    PRIVATE_FILE,
    PRIVATE_FOLDER,
    DamagedStoreError,
    Store,
    is_station,
    open_store,
    open_to_read,
)

#: Where an SQLite file's header says which program it belongs to.
_APPLICATION_ID_AT = slice(68, 72)


def back_up(station: Path, file: Path) -> int:
    """Write the store as it is at one instant, and return its number of throws. Only an earlier backup is written over."""
    if file.name.lower() == FILE_NAME:
        raise InputError(f"{FILE_NAME} is the name of a station's own store. Give the backup another name.")
    if file.is_file() and file.stat().st_size and not _is_ours(file):
        raise InputError(f"{file} exists and isn't a backup of a station. Choose another name.")
    with open_to_read(station) as store:
        _check_whole(store)  # a damaged store must not take the place of the last good backup
        _write_copy(store, file)
        return store.value("SELECT count(*) FROM throws")


def restore(file: Path, station: Path) -> tuple[int, Path | None]:
    """Make ``station`` what the backup holds. Returns its number of throws, and where the store that was there is kept."""
    if not file.is_file():
        raise InputError(f"{file}: no such file. The order is 'turnout restore FILE DIR'.")
    if not _is_ours(file):
        raise InputError(f"{file} isn't a backup of a station. Nothing was changed.")
    if station.is_file():
        raise InputError(f"{station} is a file. A station is a folder.")
    with tempfile.TemporaryDirectory() as scratch:
        for ending in ("", "-wal"):  # a store that was copied by hand has its latest commits in its log
            if (part := Path(f"{file}{ending}")).exists():
                shutil.copyfile(part, Path(scratch) / f"{FILE_NAME}{ending}")
        try:
            with open_store(Path(scratch)) as backup:
                _check_whole(backup)
                return backup.value("SELECT count(*) FROM throws"), _put_in_place(backup, station)
        except DamagedStoreError:
            raise InputError(f"{file} is damaged. Nothing was changed.") from None


def _put_in_place(backup: Store, station: Path) -> Path | None:
    station.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    kept = _unused_name(station) if is_station(station) else None
    if kept:
        try:
            with open_store(station) as store, store.lock():
                _check_whole(store)
                _write_copy(store, kept)
                backup.keep("revision", store.setting("revision", 0) + 1)  # so that an open page draws itself again
                backup.connection.backup(store.connection)  # one transaction, which others wait for like any other
            return kept
        except DamagedStoreError:
            pass
    with FileLock(station / LOCK_NAME):
        if kept:
            shutil.copyfile(station / FILE_NAME, kept)
            kept.chmod(PRIVATE_FILE)
            if (station / LOG_NAME).exists():
                (station / LOG_NAME).replace(f"{kept}-wal")
        for name in (LOG_NAME, f"{FILE_NAME}-shm"):  # SQLite would play the old store's log into the new one
            (station / name).unlink(missing_ok=True)
        _write_copy(backup, station / FILE_NAME)
    return kept


def _unused_name(station: Path) -> Path:
    day = f"before-restore-{datetime.now():%Y-%m-%d}"
    names = (station / f"{day}-{number}.sqlite" for number in count(1))
    return next(name for name in names if not name.exists())


def _write_copy(store: Store, file: Path) -> None:
    with replacing(file) as scratch:
        scratch.touch(PRIVATE_FILE)
        with closing(sqlite3.connect(scratch)) as copy:
            store.connection.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # a single file, which needs no log beside it


def _check_whole(store: Store) -> None:
    if (fault := store.value("PRAGMA quick_check(1)")) != "ok":
        raise sqlite3.DatabaseError(" ".join(fault.split()))


def _is_ours(file: Path) -> bool:
    with file.open("rb") as content:
        return int.from_bytes(content.read(100)[_APPLICATION_ID_AT]) == schema.APPLICATION_ID
