"""Files as text, within the size limit."""

import re
from pathlib import Path
from typing import NamedTuple

import chardet

from turnout_lib.errors import InputError

MAX_FILE_BYTES = 1024**3
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
_NON_ASCII_WORD = re.compile(rb"[\x80-\xff][0-\xff]*")
#: Fixed-width exports pad with NUL, and terminal captures leave colour codes.
_PADDING = re.compile(r"\x00|\x1b\[[0-9;]*m")


class NotTextError(InputError):
    """Bytes that fit no encoding."""


class Decoded(NamedTuple):
    """Text, and the encoding that it was in."""

    text: str
    encoding: str


def check_size(name: str, size: int) -> None:
    """Refuse a file of ``size`` bytes if that is too large."""
    if size > MAX_FILE_BYTES:
        raise InputError(f"{name}: over the limit of {MAX_FILE_BYTES // 1024**2} MB a file. Split it by month.")


def check_file(path: Path) -> None:
    """Refuse a file that is missing or too large, before any of it is read."""
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    check_size(path.name, path.stat().st_size)


def decode(name: str, data: bytes, encoding: str | None = None) -> Decoded:
    """The bytes of the file ``name`` as text."""
    encoding = encoding or chardet.detect(_words(data), include_encodings=ENCODINGS)["encoding"] or "utf-8"
    try:
        text = data.decode(encoding).lstrip("\ufeff")
    except UnicodeError as error:
        raise NotTextError(f"{name}: not readable as text ({error}). If it is text, set read.encoding.") from None
    if "\x00" in text or "\x1b" in text:
        text = _PADDING.sub("", text)
    return Decoded(text, encoding.lower())


def _words(data: bytes) -> bytes:
    """Each different word once. An export repeats a few words among digits, and whole it would pass for Western text."""
    if b"\x00" in data[:100]:  # UTF-16, where every byte counts
        return data
    return b"" if data.isascii() else b" ".join(dict.fromkeys(_NON_ASCII_WORD.findall(data)))


def read_text(path: Path, encoding: str | None = None) -> str:
    """The text of a file."""
    check_file(path)
    return decode(path.name, path.read_bytes(), encoding).text
