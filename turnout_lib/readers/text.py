"""Files as text, within the size limit."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import chardet

from turnout_lib.errors import InputError
from turnout_lib.readers import refusals

MAX_FILE_BYTES = 1024**3
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
#: An encoding is judged from at most this many bytes, which is chardet's own default.
_BYTES_JUDGED = 200_000
_NON_ASCII_WORD = re.compile(rb"[\x80-\xff][0-\xff]*")
#: Fixed-width exports pad with NUL, terminal captures leave colour codes, and some tools add a second byte-order mark.
_PADDING = re.compile(rb"\x00|\x1b\[[0-9;]*m|^(?:\xef\xbb\xbf)+")


class NotTextError(InputError):
    """Bytes that fit no encoding."""


class Decoded(NamedTuple):
    """Text as UTF-8, which may begin with a byte-order mark, and the encoding that it was in."""

    utf8: bytes
    encoding: str

    @property
    def text(self) -> str:
        """The characters."""
        return self.utf8.decode("utf-8-sig")


def check_size(name: str, size: int) -> None:
    """Refuse a file of ``size`` bytes if that is too large."""
    if size > MAX_FILE_BYTES:
        raise InputError(refusals.TOO_LARGE(file=name, mb=MAX_FILE_BYTES // 1024**2))


def check_file(path: Path) -> None:
    """Refuse a file that is missing or too large, before any of it is read."""
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    check_size(path.name, path.stat().st_size)


def decode(name: str, data: bytes, encoding: str | None = None) -> Decoded:
    """The bytes of the file ``name`` as text."""
    if not encoding and data.startswith(codecs.BOM_UTF8):  # chardet would say so too, but takes 50 ms to load
        encoding = "utf-8-sig"
    encoding = encoding or _encoding_of(_words(data)[:_BYTES_JUDGED])
    try:
        utf8 = _as_utf8(data, encoding)
    except UnicodeError:
        raise NotTextError(refusals.NOT_TEXT(file=name, encoding=encoding)) from None
    if b"\x00" in utf8 or b"\x1b" in utf8 or utf8.startswith(2 * codecs.BOM_UTF8):
        utf8 = _PADDING.sub(b"", utf8)
    return Decoded(utf8, encoding.lower())


@lru_cache(maxsize=64)  # the files of a folder mostly have the same words
def _encoding_of(words: bytes) -> str:
    return chardet.detect(words, include_encodings=ENCODINGS)["encoding"] or "utf-8"


def _as_utf8(data: bytes, encoding: str) -> bytes:
    """UTF-8 is only checked, since copying a large file takes longer than parsing it."""
    if not codecs.lookup(encoding).name.startswith("utf-8"):
        return data.decode(encoding).encode()
    for line in _non_ascii_lines(data):
        line.decode()
    return data


def _non_ascii_lines(data: bytes) -> Iterator[bytes]:
    return (line for line in io.BytesIO(data) if not line.isascii())


def _words(data: bytes) -> bytes:
    """Each non-ASCII word once, to judge the encoding by. A whole export is nearly all digits, and would pass for Western."""
    if b"\x00" in data[:100]:  # UTF-16, where every byte counts
        return data
    return b" ".join(dict.fromkeys(word for line in _non_ascii_lines(data) for word in _NON_ASCII_WORD.findall(line)))


def read_text(path: Path, encoding: str | None = None) -> str:
    """The text of a file."""
    check_file(path)
    return decode(path.name, path.read_bytes(), encoding).text
