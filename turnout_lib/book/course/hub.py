"""A folder from which JupyterHub serves the students' notebooks to a whole class."""

import csv
import secrets
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from turnout_lib.book.course.handouts import write_handouts
from turnout_lib.files import replacing
from turnout_lib.writers import csv_bytes

CONFIG = "jupyterhub_config.py"
PASSWORDS = "passwords.csv"
#: No two of these look alike on paper.
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_PASSWORD_LENGTH = 12


def write_hub(book: Path, students: Sequence[str], folder: Path) -> int:
    """Write the notebooks, a login for each student and JupyterHub's settings, and return how many logins are new.

    Logins and settings that ``folder`` already has are kept, so a student can join late.
    """
    write_handouts(book, folder / "notebooks")
    if not (folder / CONFIG).exists():
        shutil.copyfile(Path(__file__).with_name("assets") / f"{CONFIG}.txt", folder / CONFIG)
    logins = read_logins(folder) if (folder / PASSWORDS).exists() else []
    # A login is also an account of the server. Its random start keeps it apart from those of other classes.
    prefix = logins[0]["login"].partition("-")[0] if logins else f"s{_random_letters(3)}"
    joining = Counter(students) - Counter(row["student"].removeprefix("'") for row in logins)
    last = max((int(row["login"].rpartition("-")[2]) for row in logins), default=0)
    for number, student in enumerate(joining.elements(), last + 1):
        logins.append(
            {"student": student, "login": f"{prefix}-{number:02}", "password": _random_letters(_PASSWORD_LENGTH)}
        )
    with replacing(folder / PASSWORDS) as scratch:
        scratch.touch(mode=0o600)
        scratch.write_bytes(csv_bytes(pd.DataFrame(logins)))
    return joining.total()


def read_logins(folder: Path) -> list[dict[str, str]]:
    """Each ``student``, with their ``login`` and ``password``."""
    with (folder / PASSWORDS).open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


def _random_letters(count: int) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(count))
