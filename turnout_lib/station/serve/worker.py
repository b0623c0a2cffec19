"""The slow work, beside the page and one job at a time: adding files, judging, notifying and retraining."""

import itertools
import logging
import secrets
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Any

from turnout_lib.curves.container import Curves
from turnout_lib.errors import InputError
from turnout_lib.files import MARKER
from turnout_lib.notes import Note
from turnout_lib.readers.curves import read_curves
from turnout_lib.readers.options import ReadOptions
from turnout_lib.station.languages import error_in_both_languages
from turnout_lib.station.register.adding import add_curves, hold_curves
from turnout_lib.station.register.fit import misfits
from turnout_lib.station.register.imports import IS_HELD, STATE, WITHDRAWN, record_refusal
from turnout_lib.station.register.journal import Signed
from turnout_lib.station.register.judging import catch_up, is_behind
from turnout_lib.station.register.store import PRIVATE_FOLDER, Store, open_store
from turnout_lib.station.serve.watching import Arrival, Watch, status_of, undated

if TYPE_CHECKING:
    from turnout_lib.station.notify import Notifier

#: How often to look for work.
POLL_S = 1.0
#: How long to wait after a failure, such as a full disk or a mail server that is down, before trying again.
RETRY_S = 15.0
#: In a backlog, files are added for this long and then judged, so that verdicts come while the rest wait.
ADDING_S = 3.0
#: A failure to notify is shown for a week after the last try, so that it goes if nobody uses --notify any more.
UNSENT_SHOWN_S = 7 * 86_400
_WAS_WITHDRAWN = Note("A file of this name and size was withdrawn.", "同名且大小相同的文件此前已被撤回。")


def _returning(store: Store, name: str, stamp: str) -> list[Note]:
    """A withdrawn file stays in the watched folder, and must not slip back in when a program copies it there again."""
    withdrawn = store.values(f"SELECT stamp FROM imports WHERE source = ? AND {STATE} = ?", name, WITHDRAWN)
    return [_WAS_WITHDRAWN] if undated(stamp) in map(undated, withdrawn) else []


class Worker(threading.Thread):
    """Takes uploads from ``incoming``, where they survive a crash, and files from the ``watched`` folder."""

    def __init__(
        self,
        folder: Path,
        watched: Path | None,
        read: ReadOptions,
        notifier: "Notifier | None" = None,
        say: Callable[[str], Any] = logging.info,
    ) -> None:
        super().__init__(daemon=True)
        self.folder = folder
        self.incoming = folder / MARKER / "uploads"  # what is here gets deleted, so it must be no folder of the user's
        self.watch = Watch(watched, say) if watched else None
        self.read = read
        self.wake = threading.Event()
        self._say = say
        self._job: dict[str, Any] | None = None
        self._failure: list[str] | None = None
        self._has_backlog = False
        self._retraining: Signed | None = None
        self._retrain_failure: list[str] | None = None
        self._notifier = notifier
        self._notified_revision = -1
        self._notify_not_before = 0.0
        self._upload_numbers = itertools.count(time.time_ns())
        #: Watched files that couldn't be read. They are tried again when they change, and at the next start.
        self._refused: set[str] = set()
        for unfinished in set(self.incoming.glob("*")) - {file.parent for file in self._uploads()}:
            shutil.rmtree(unfinished)

    def status(self, store: Store) -> dict[str, Any]:
        """What is being done, and whether anything is still to do."""
        waiting = bool(self._retraining or self._has_backlog or self._uploads() or is_behind(store))
        unsent = store.setting("notify_failure")
        return status_of(self.watch) | {
            "job": self._job,
            "busy": waiting or self._job is not None,
            "failure": self._failure,
            "retraining": self._retraining is not None,
            "retrain_failure": self._retrain_failure,
            "notify_failure": unsent["said"] if unsent and time.time() - unsent["at"] < UNSENT_SHOWN_S else None,
            "held": store.value(f"SELECT count(*) FROM imports WHERE {IS_HELD}"),
            "revision": store.setting("revision", 0),
        }

    def place_for_upload(self, name: str) -> Path:
        """A path in a new folder of its own. The folders sort in order of arrival, however coarse the computer's clock."""
        self.incoming.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        return self.incoming / f"{next(self._upload_numbers)}-{secrets.token_hex(2)}" / name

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
                self.work()
                self._failure = None
            except Exception as error:  # the page must say so, and go on taking what people write
                failure = error_in_both_languages(error)
                if failure != self._failure:
                    logging.error("turnout serve: %s", error, exc_info=not isinstance(error, InputError | OSError))
                self._failure = failure
            self.wake.wait(RETRY_S if self._failure else 0 if self._has_backlog else POLL_S)

    def work(self) -> None:
        """One round of whatever there is to do."""
        with open_store(self.folder) as store:
            self._judge(store)
            self._add_files(store)
            self._judge(store)
            self._notify(store)
            if self._retraining and not self._has_backlog:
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

    def _add_files(self, store: Store) -> None:
        jobs = [partial(self._add_upload, store, file) for file in self._uploads()]
        if self.watch:
            taken = {*store.values("SELECT stamp FROM imports"), *self._refused}
            jobs += [partial(self._add_watched, store, self.watch, file) for file in self.watch.settled(taken)]
        self._has_backlog = bool(jobs)
        deadline = time.monotonic() + ADDING_S
        for job in jobs:
            job()
            if time.monotonic() > deadline:
                return
        self._has_backlog = False

    def _add_upload(self, store: Store, file: Path) -> None:
        self._add(store, file.name, "", partial(read_curves, file, None, self.read))
        shutil.rmtree(file.parent, ignore_errors=True)  # the upload may still be clearing up its scratch

    def _add_watched(self, store: Store, watch: Watch, file: Arrival) -> None:
        try:
            self._add(store, file.name, file.stamp, partial(watch.read, file, self.read))
        except OSError as error:
            watch.try_later(file, error)

    def _add(self, store: Store, name: str, stamp: str, read: Callable[[], Curves]) -> None:
        """Add, hold or refuse a file. If the disk or the store is at fault, the error is raised and the file waits."""
        with self._doing("reading", name):
            try:
                curves = read()
                if reasons := misfits(store, curves) + (_returning(store, name, stamp) if stamp else []):
                    hold_curves(store, curves, reasons, stamp)
                    self._say(f"{name} is held until it is accepted on the page. {' '.join(reasons)}")
                else:
                    add_curves(store, curves, stamp)
            except Exception as error:  # one bad file must not hold up those behind it
                # Readers raise OSError for some damaged files too, but only the system's own has a number.
                if isinstance(error, sqlite3.Error | PermissionError) or getattr(error, "errno", None):
                    raise
                record_refusal(store, name, error_in_both_languages(error))
                self._refused.add(stamp)
                self._say(f"{name} is refused. {error}")

    def _notify(self, store: Store) -> None:
        revision = store.setting("revision", 0)
        if self._notifier and revision != self._notified_revision and time.monotonic() >= self._notify_not_before:
            had_failed = store.setting("notify_failure")
            _, failure = self._notifier.send(store)
            if not failure:
                self._notified_revision = revision
                return
            self._notify_not_before = time.monotonic() + RETRY_S
            if not had_failed:
                self._say(failure)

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
