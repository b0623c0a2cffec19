"""The table of a class's marks, for the assignment and for an exam."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from turnout_lib.files import publishing
from turnout_lib.notes import counted
from turnout_lib.writers import write_table

#: The status of a student's row. Work that can't be marked is held for the lecturer to look at, and is never scored 0.
MARKED, HELD, MISSING = "marked", "held", "missing"


def write_gradebook(rows: Sequence[dict[str, Any]], strays: Collection[str], path: Path) -> str:
    """Write a row for each student, and return a summary. ``strays`` are the files whose names fit no one student.

    A gradebook that has been edited since it was written is never replaced.
    """
    why_missing = "No file bears their name, but some fit nobody." if strays else "Nothing was handed in."
    rows = [row | {"remarks": why_missing} if row["status"] == MISSING else row for row in rows]
    with publishing(path.parent, [path.name]) as new:
        write_table(pd.DataFrame(rows), new / path.name)
    statuses = [row["status"] for row in rows]
    lines = [f"Wrote {path}: {statuses.count(MARKED)} of {counted(len(rows), 'student')} marked."]
    if HELD in statuses:
        lines.append(f"Held for you to look at, with no total: {statuses.count(HELD)}.")
    lines += [f"{row['folder']} ({row['status']}): {row['remarks']}" for row in rows if row["remarks"]]
    if strays:
        lines.append(f"Not marked, since their names fit no one student: {', '.join(strays)}.")
    return "\n".join(lines)
