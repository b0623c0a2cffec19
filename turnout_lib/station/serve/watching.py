"""``--watch``: find the exports that have arrived in a folder, and say why the other files there aren't taken."""

import os
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from turnout_lib.curves.container import Curves
from turnout_lib.files import MARKER
from turnout_lib.notes import Note, Wording
from turnout_lib.readers.curves import read_curves
from turnout_lib.readers.folders import stations_from_folders
from turnout_lib.readers.formats import OTHER_FORMATS
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks
from turnout_lib.station.languages import in_both_languages
from turnout_lib.station.register.store import is_station

#: How long a file must stay unchanged before it is taken for whole, or left alone before it is tried again.
SETTLED_S = 2.0
#: The page lists at most this many of the files that wait, and of those that are passed over.
MOST_LISTED = 50
#: What editors and downloads leave in a folder while they work.
_SCRATCH = re.compile(r"(~\$|\.).*|.*\.(tmp|part|crdownload)|thumbs\.db|desktop\.ini", re.IGNORECASE)
_CHANGING = Note("It is new, or is still being written.", "文件刚出现，或仍在写入。")
_EMPTY = Note("It is empty.", "文件为空。")
_LOCKED = Wording(
    "It can't be opened just now ({error}), and will be tried again.", "暂时无法打开（{error}），稍后会重试。"
)
_TEMPORARY = Note("It is hidden, or is a program's temporary file.", "这是隐藏文件或程序的临时文件。")
_NO_TABLE = Note("It isn't a table.", "这不是表格文件。")
_OURS = Note("It holds a station's store, or results of turnout.", "这是车站数据库或 turnout 的输出目录。")
_UNLISTED = Wording("It can't be read: {error}.", "无法读取：{error}。")
_GONE = Wording(
    "The watched folder {folder} can't be read ({error}). No files come in until it is back.",
    "无法读取监视的文件夹 {folder}（{error}）。在它恢复之前不会收到新文件。",
)


class Arrival(NamedTuple):
    """A file, by its ``name`` below the watched folder. Its ``stamp`` changes when it does."""

    name: str
    stamp: str


def undated(stamp: str) -> str:
    """A stamp's name and size, without the time at which the file last changed."""
    return stamp.rpartition(" ")[0]


class Watch:
    """A folder and its subfolders. Nothing in them is ever moved or changed."""

    def __init__(self, folder: Path, say: Callable[[str], Any]) -> None:
        self.folder = folder
        self.failure: Note | None = None
        self.waiting: dict[str, Note] = {}
        self.passed_over: dict[str, Note] = {}
        self._say = say
        self._since: dict[Arrival, float] = {}
        self._locked: dict[Arrival, Note] = {}

    def settled(self, taken: set[str]) -> list[Arrival]:
        """The files whose stamps aren't ``taken``, and that nothing is writing any more."""
        passed_over: dict[str, Note] = {}
        try:
            sizes = {file: size for file, size in self._files("", passed_over) if file.stamp not in taken}
            self.failure = None
        except OSError as error:
            if not self.failure:
                self.failure = _GONE(folder=self.folder, error=error.strerror)
                self._say(self.failure)
            sizes = {}
        for name in sorted(passed_over.keys() - self.passed_over.keys())[:MOST_LISTED]:
            self._say(f"Passing over {name}. {passed_over[name]}")
        now = time.monotonic()
        self._since = {file: self._since.get(file, now) for file in sizes}
        self._locked = {file: reason for file, reason in self._locked.items() if file in sizes}
        ready = {file for file, since in self._since.items() if sizes[file] and now - since >= SETTLED_S}
        self.passed_over = passed_over
        self.waiting = {
            file.name: self._locked.get(file) or (_CHANGING if size else _EMPTY)
            for file, size in sizes.items()
            if file not in ready or file in self._locked
        }
        return sorted(ready, key=lambda file: file.name)

    def read(self, file: Arrival, options: ReadOptions) -> Curves:
        """A file's curves. As in ``diagnose``, a subfolder names their station unless it is called after a date or the like."""
        curves = replace(read_curves(self.folder / file.name, None, options), source=file.name)
        if "/" not in file.name:
            return curves
        remarks = Remarks(list(curves.notes))
        stations = stations_from_folders(curves.meta.assign(file=file.name, channel=""), options, remarks)
        return replace(curves, meta=curves.meta.assign(station=stations), notes=remarks.notes)

    def try_later(self, file: Arrival, error: OSError) -> None:
        """Note that a file couldn't be opened, as while the monitor or a virus scanner holds it."""
        reason = _LOCKED(error=error.strerror or error)
        if file not in self._locked:
            self._say(f"Waiting for {file.name}. {reason}")
        self._locked[file] = reason
        self._since[file] = time.monotonic()
        self.waiting = self.waiting | {file.name: reason}

    def _files(self, below: str, passed_over: dict[str, Note]) -> Iterator[tuple[Arrival, int]]:
        """The files in one folder and below it, with their sizes."""
        with os.scandir(self.folder / below) as listing:
            entries = list(listing)
        for entry in entries:
            name = below + entry.name
            try:
                if _SCRATCH.fullmatch(entry.name):
                    passed_over[name] = _TEMPORARY
                elif entry.is_dir(follow_symlinks=False):
                    if is_station(Path(entry)) or Path(entry, MARKER).exists():
                        passed_over[name] = _OURS
                    else:
                        yield from self._files(f"{name}/", passed_over)
                elif not entry.is_file() or name.lower().endswith(OTHER_FORMATS):
                    passed_over[name] = _NO_TABLE
                else:
                    facts = entry.stat()
                    yield Arrival(name, f"{name!a} {facts.st_size} {facts.st_mtime_ns}"), facts.st_size
            except OSError as error:
                passed_over[name] = _UNLISTED(error=error.strerror)


def status_of(watch: Watch | None) -> dict[str, Any]:
    """What the page shows of a watch, or of none."""
    status: dict[str, Any] = {
        "watching": str(watch.folder) if watch else "",
        "watch_failure": in_both_languages(watch.failure) if watch and watch.failure else None,
    }
    for key, files in (
        ("waiting", watch.waiting if watch else {}),
        ("passed_over", watch.passed_over if watch else {}),
    ):
        status[key] = [{"name": name, "reason": in_both_languages(files[name])} for name in sorted(files)[:MOST_LISTED]]
        status[f"{key}_count"] = len(files)
    return status
