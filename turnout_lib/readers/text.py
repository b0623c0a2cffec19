"""Files as text, within the size limit."""

import re
from pathlib import Path

import chardet

from turnout_lib.errors import InputError

MAX_FILE_BYTES = 1024**3
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]


def check_file(path: Path) -> None:
    """Refuse a file that is missing or too large, before any of it is read."""
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path.name}: over the limit of {MAX_FILE_BYTES // 1024**2} MB a file. Split it by month.")


def read_text(path: Path, encoding: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16, GB18030 or Western encoding."""
    check_file(path)
    data = path.read_bytes()
    # An export is digits and a few words, each many times over, which misleads the detector: it gets each word once.
    words = data if b"\x00" in data[:100] else b" ".join(dict.fromkeys(re.findall(rb"[\x80-\xff][0-\xff]*", data)))
    encoding = encoding or chardet.detect(words, include_encodings=_ENCODINGS)["encoding"]
    try:
        text = data.decode(encoding or "utf-8").lstrip("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(f"{path.name}: not readable as text ({error}). If it is text, set read.encoding.") from None
    # Fixed-width exports pad with NUL, and terminal captures leave colour codes.
    return re.sub(r"\x00|\x1b\[[0-9;]*m", "", text) if "\x00" in text or "\x1b" in text else text
