"""The list of a class's students, and the name of each one's handout."""

import re
from pathlib import Path

from turnout_lib.errors import InputError
from turnout_lib.readers.text import read_text

_LONGEST_FOLDER_NAME = 60


def read_roll(path: Path) -> list[str]:
    """The students' names, from a file with one on each line."""
    names = [line.strip() for line in read_text(path).splitlines() if line.strip()]
    if not names:
        raise InputError(f"{path} holds no names. Write a student's name on each line.")
    return names


def handout_name(number: int, student: str) -> str:
    """The name of a student's folder and key, such as ``01-Ada``."""
    return re.sub(r"\W+", "-", f"{number:02} {student}")[:_LONGEST_FOLDER_NAME].strip("-")
