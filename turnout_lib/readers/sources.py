"""The files behind a path: the file itself, or those in a folder or a zip archive, any of them gzipped."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath

from turnout_lib.errors import InputError
from turnout_lib.readers import text

MAX_UNPACKED_BYTES = 2 * 1024**3
#: The bit of a zip entry's flags that says that its name is in UTF-8.
_UTF8_NAME = 0x800


@dataclass(frozen=True)
class Source:
    """One file. Its ``name`` is its path below the folder or archive that was given."""

    name: str
    load: Callable[[], bytes]

    @property
    def path(self) -> PurePosixPath:
        """The name in lower case, less ``.gz``."""
        return PurePosixPath(self.name.lower().removesuffix(".gz"))

    def read(self) -> bytes:
        """The content, unpacked."""
        with _unpacking(self.name):
            data = self.load()
            if self.name.lower().endswith(".gz"):
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(text.MAX_FILE_BYTES + 1)
        text.check_size(self.name, len(data))
        return data


def is_collection(path: Path) -> bool:
    """Whether ``path`` is a folder or an archive, which may hold other things beside the data."""
    return path.is_dir() or path.suffix.lower() == ".zip"


def list_sources(path: Path, leave_out: Path | None = None) -> list[Source]:
    """The files at or below ``path``, less hidden ones, Excel's lock files and ``leave_out``."""
    if not path.is_dir():
        return _members(path, "") if is_collection(path) else [Source(path.name, partial(_load, path))]
    sources = []
    for file in sorted(path.rglob("*")):
        name = file.relative_to(path)
        if not file.is_file() or _is_hidden(name) or (leave_out and file.resolve() == leave_out.resolve()):
            continue
        if is_collection(file):
            sources += _members(file, f"{name.as_posix()}/")
        else:
            sources.append(Source(name.as_posix(), partial(_load, file)))
    return sources


def check_unpacked(name: str, size: int) -> None:
    """Refuse a compressed file that unpacks to ``size`` bytes if that is too large."""
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"{name}: unpacks to over the limit of {MAX_UNPACKED_BYTES // 1024**2} MB. Split it.")


def _load(file: Path) -> bytes:
    text.check_file(file)
    return file.read_bytes()


def _is_hidden(name: PurePath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in name.parts)


def _members(path: Path, prefix: str) -> list[Source]:
    text.check_file(path)
    with _unpacking(path.name), zipfile.ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    check_unpacked(path.name, sum(entry.file_size for entry in entries))
    sources = []
    for entry in entries:
        name = (
            entry.filename
            if entry.flag_bits & _UTF8_NAME
            else text.decode(entry.filename, entry.filename.encode("cp437")).text
        )
        name = name.removeprefix(f"{path.stem}/")  # the folder that was zipped
        if not _is_hidden(PurePosixPath(name)):
            sources.append(Source(prefix + name, partial(_extract, path, entry)))
    return sorted(sources, key=lambda source: PurePosixPath(source.name))


def _extract(path: Path, entry: zipfile.ZipInfo) -> bytes:
    with zipfile.ZipFile(path) as archive:
        return archive.read(entry)


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{name}: can't be unpacked; it is damaged or has a password ({error}).") from None
