"""Files as text, within the size limit."""

import re
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from turnout_lib.errors import InputError

MAX_FILE_BYTES = 1024**3
#: A file without a byte-order mark is in the first of these that fits all of it.
ENCODINGS = ["utf-8", "gb18030", "cp1252"]
#: Fixed-width exports pad with NUL, and terminal captures leave colour codes.
_PADDING = re.compile(r"\x00|\x1b\[[0-9;]*m")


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


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Bytes as text."""
    if not data:
        return Decoded("", "utf-8")
    decoded = UnicodeDammit(data, [encoding] if encoding else [], user_encodings=ENCODINGS)
    text = (decoded.unicode_markup or "").lstrip("\ufeff")
    if "\x00" in text or "\x1b" in text:
        text = _PADDING.sub("", text)
    return Decoded(text, decoded.original_encoding or "utf-8")


def read_text(path: Path, encoding: str | None = None) -> str:
    """The text of a file."""
    check_file(path)
    return decode(path.read_bytes(), encoding).text
