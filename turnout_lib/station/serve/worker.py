"""The slow work, beside the page and one job at a time: adding files, judging and retraining."""

import logging
import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from glob import glob
from pathlib import Path
from typing import Any

from turnout_lib.errors import InputError
from turnout_lib.files import MARKER
from turnout_lib.readers.curves import read_curves
from turnout_lib.readers.options import ReadOptions
from turnout_lib.station.languages import error_in_both_languages
from turnout_lib.station.register.adding import add_curves, record_refusal
from turnout_lib.station.register.journal import Signed
from turnout_lib.station.register.judging import catch_up, is_behind
from turnout_lib.station.register.store import Store, open_store

#: How often to look for work, and how long a watched file must stay unchanged before it is taken for whole.
POLL_S = 1.0
SETTLED_S = 2.0
#: How long to wait after a failure, such as a full disk, before trying again.
RETRY_S = 15.0
#: What editors and downloads leave in a folder while they work.
_SCRATCH = ("~$*", ".*", "*.tmp", "*.part", "*.crdownload", "Thumbs.db", "desktop.ini")


class Worker(threading.Thread):
    """Takes uploads from ``incoming``, where they outlive a kill, and files from ``watched``."""

    def __init__(self, folder: Path, watched: Path | None, read: ReadOptions) -> None:
        super().__init__(daemon=True)
        self.folder = folder
        self.incoming = folder / MARKER / "uploads"  # what is here gets deleted, so it must be no folder of the user's
        self.watched = watched
        self.read = read
        self.wake = threading.Event()
        self._job: dict[str, Any] | None = None
        self._failure: list[str] | None = None
        self._retraining: Signed | None = None
        self._retrain_failure: list[str] | None = None
        self._first_seen: dict[str, float] = {}
        #: Watched files that couldn't be read. They are tried again when they change, and at the next start.
        self._refused: set[str] = set()
        for unfinished in set(self.incoming.glob("*")) - {file.parent for file in self._uploads()}:
            shutil.rmtree(unfinished)

    def status(self, store: Store) -> dict[str, Any]:
        """What is being done, and whether anything is still to do."""
        waiting = bool(self._retraining or self._uploads() or is_behind(store))
        return {
            "job": self._job,
            "busy": waiting or self._job is not None,
            "failure": self._failure,
            "retraining": self._retraining is not None,
            "retrain_failure": self._retrain_failure,
            "watching": str(self.watched or ""),
            "revision": store.setting("revision", 0),
        }

    def ask_to_retrain(self, by: Signed) -> None:
        """Retrain once the files and findings so far have been judged."""
        self._retrain_failure = None
        self._retraining = by
        self.wake.set()

    def run(self) -> None:
        """Work until the process ends. Every job can be cut off at any point."""
        while True:
            self.wake.clear()
            try:
                with open_store(self.folder) as store:
                    self._work(store)
                self._failure = None
            except Exception as error:  # the page must say so, and go on taking what people write
                logging.exception("turnout serve: a job failed")
                self._failure = error_in_both_languages(error)
            self.wake.wait(RETRY_S if self._failure else POLL_S)

    def _work(self, store: Store) -> None:
        for file in self._uploads():
            self._add(store, file, "")
            shutil.rmtree(file.parent, ignore_errors=True)  # the upload may still be clearing up its scratch
        self._judge(store)
        for file, stamp in self._settled(store):
            self._add(store, file, stamp)
        self._judge(store)
        if self._retraining:
            self._retrain(store, self._retraining)

    @contextmanager
    def _doing(self, step: str, subject: str = "") -> Iterator[None]:
        self._job = {"step": step, "subject": subject, "share": None}
        try:
            yield
        finally:
            self._job = None

    def _progress(self, step: str, share: float) -> None:
        self._job = {"subject": ""} | (self._job or {}) | {"step": step, "share": share}

    def _judge(self, store: Store) -> None:
        if is_behind(store):
            with self._doing("judging"):
                catch_up(store, self._progress)

    def _add(self, store: Store, file: Path, stamp: str) -> None:
        with self._doing("reading", file.name):
            try:
                add_curves(store, read_curves(file, None, self.read), stamp, self._progress)
            except sqlite3.Error:  # the store is at fault, so the file waits
                raise
            except Exception as error:  # one bad file must not hold up those behind it
                record_refusal(store, file.name, error_in_both_languages(error))
                self._refused.add(stamp)

    def _retrain(self, store: Store, by: Signed) -> None:
        try:
            with self._doing("testing"):
                from turnout_lib.station.register.learning import retrain  # slow to import

                retrain(store, by, self._progress)
        except InputError as error:
            self._retrain_failure = error_in_both_languages(error)
        finally:
            self._retraining = None
            self.wake.set()

    def _uploads(self) -> list[Path]:
        """The uploads that are whole, oldest first. This ``glob`` passes over scratch, and over folders that vanish."""
        return [self.incoming / name for name in sorted(glob("*/*", root_dir=self.incoming))]  # noqa: PTH207

    def _settled(self, store: Store) -> list[tuple[Path, str]]:
        """The watched files that are new or have changed, and that nothing is writing any more."""
        if not self.watched:
            return []
        taken = {*store.values("SELECT stamp FROM imports"), *self._refused}
        files = {}
        for entry in os.scandir(self.watched):
            if entry.is_file() and not any(Path(entry.name).match(pattern) for pattern in _SCRATCH):
                files[f"{entry.name!a} {entry.stat().st_size} {entry.stat().st_mtime_ns}"] = Path(entry)
        now = time.monotonic()
        self._first_seen = {stamp: self._first_seen.get(stamp, now) for stamp in files.keys() - taken}
        return sorted((files[stamp], stamp) for stamp, seen in self._first_seen.items() if now - seen >= SETTLED_S)
