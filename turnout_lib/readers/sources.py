"""The files behind a path: the file itself, or those in a folder or a zip archive, any of them gzipped."""

import gzip
import io
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath, PurePosixPath

from turnout_lib.errors import InputError
from turnout_lib.readers import refusals, text

MAX_UNPACKED_BYTES = 2 * 1024**3
#: The bit of a zip entry's flags that says that its name is in UTF-8.
_UTF8_NAME = 0x800
_BYTES_AT_A_TIME = 1024**2


@dataclass
class Unpacked:
    """How many bytes have come out of the archive ``name``, counting those out of compressed files inside it."""

    name: str
    size: int = 0

    def add(self, size: int) -> None:
        """Count ``size`` bytes before they are unpacked, and refuse the archive if they take it over the limit."""
        self.size += size
        if self.size > MAX_UNPACKED_BYTES:
            raise InputError(refusals.TOO_LARGE_UNPACKED(file=self.name, mb=MAX_UNPACKED_BYTES // 1024**2))


@dataclass(frozen=True)
class Source:
    """One file. Its ``name`` is its path below the folder or archive that was given."""

    name: str
    load: Callable[[], bytes]
    archive: Unpacked | None = None

    @cached_property
    def path(self) -> PurePosixPath:
        """The name in lower case, less ``.gz``."""
        return PurePosixPath(self.name.lower().removesuffix(".gz"))

    def read(self) -> bytes:
        """The content, unpacked."""
        with _unpacking(self.name):
            data = self.load()
            if _is_gzipped(self.name):
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(text.MAX_FILE_BYTES + 1)
        text.check_size(self.name, len(data))
        return data

    def check_unpacked(self, size: int) -> None:
        """Refuse a workbook or Parquet file that unpacks to ``size`` bytes, if that is too much for it or its archive."""
        (self.archive or Unpacked(self.name)).add(size)


def is_collection(path: Path) -> bool:
    """Whether ``path`` is a folder or an archive, which may hold other things beside the data."""
    return path.is_dir() or _is_archive(path)


def list_sources(path: Path, leave_out: Path | None = None) -> list[Source]:
    """The files at or below ``path``, less hidden ones, Excel's lock files and ``leave_out``."""
    if not path.is_dir():
        return _members(path, "") if _is_archive(path) else [Source(path.name, partial(_load, path))]
    sources = []
    for file in sorted(path.rglob("*")):
        name = file.relative_to(path)
        if not file.is_file() or _is_hidden(name) or (leave_out and leave_out.exists() and file.samefile(leave_out)):
            continue
        if _is_archive(file):
            sources += _members(file, f"{name.as_posix()}/")
        else:
            sources.append(Source(name.as_posix(), partial(_load, file)))
    return sources


def _load(file: Path) -> bytes:
    text.check_file(file)
    return file.read_bytes()


def _is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _is_gzipped(name: str) -> bool:
    return name.lower().endswith(".gz")


def _is_hidden(name: PurePath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in name.parts)


def _members(path: Path, prefix: str) -> list[Source]:
    """The files in a zip archive. All their sizes are checked before any is read."""
    content = io.BytesIO(_load(path))  # an archive in memory needs no closing, and locks no file
    with _unpacking(path.name):
        archive = zipfile.ZipFile(content, metadata_encoding=_encoding_of_names(zipfile.ZipFile(content)))
    unpacked = Unpacked(path.name)
    sources = []
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")  # Windows PowerShell writes backslashes
        if name.endswith("/") or _is_hidden(PurePosixPath(name)):
            continue
        name = name.removeprefix(f"{path.stem}/")  # the folder that was zipped
        text.check_size(prefix + name, entry.file_size)
        if _is_gzipped(name):
            _measure_gzipped(prefix + name, archive, entry, unpacked)
        else:
            unpacked.add(entry.file_size)
        sources.append(Source(prefix + name, partial(_extract, archive, entry), unpacked))
    return sorted(sources, key=lambda source: PurePosixPath(source.name))


def _encoding_of_names(archive: zipfile.ZipFile) -> str:
    """The encoding of the names that aren't marked as UTF-8: macOS writes them in UTF-8, and Chinese Windows in GBK.

    Some names in GBK, such as 太原, are also valid UTF-8, but decode to letters of neither Chinese nor a Western language.
    So UTF-8 is preferred only if the names then fit one of those two alphabets.
    """
    unmarked = [entry.orig_filename for entry in archive.infolist() if not entry.flag_bits & _UTF8_NAME]
    names = "/".join(unmarked).encode("cp437")
    for encoding, alphabet in (("utf-8", "gbk"), ("utf-8", "cp1252"), ("gbk", "gbk"), ("utf-8", "utf-8")):
        with suppress(UnicodeError):
            unicodedata.normalize("NFC", names.decode(encoding)).encode(alphabet)
            return encoding
    return "cp437"


def _measure_gzipped(name: str, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, unpacked: Unpacked) -> None:
    """A ``.gz`` file doesn't reliably state its size, so it is unpacked piece by piece, and each piece thrown away."""
    with _unpacking(name), archive.open(entry) as member, gzip.open(member) as content:
        while piece := content.read(_BYTES_AT_A_TIME):
            text.check_size(name, content.tell())
            unpacked.add(len(piece))


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(entry) as member:
        return member.read(entry.file_size)  # no more than was checked, even if the entry understates its size


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(refusals.NOT_UNPACKED(file=name, error=error)) from None
