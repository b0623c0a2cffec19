"""What a reader skipped and assumed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from turnout_lib.curves.container import SKIPPED_COLUMNS
from turnout_lib.notes import Wording
from turnout_lib.readers import wordings

#: This many of the commonest reasons for skipping get a note each. The rest share one.
REASONS_NAMED = 5


class Skipped(NamedTuple):
    """A row that wasn't used."""

    file: str
    row: int
    reason: str


@dataclass
class Remarks:
    """The notes and skipped rows of one reading."""

    notes: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def note(self, note: str) -> None:
        """Add a note, unless it has been made already, as for another file of the folder."""
        if note not in self.notes:
            self.notes.append(note)

    def skip(self, file: str, rows: Iterable[int], reason: str) -> None:
        """List rows as skipped."""
        self.skipped.extend(Skipped(file, int(row), reason) for row in rows)

    def include(self, other: "Remarks", heading: Wording) -> None:
        """Add the remarks on another file, each under a heading that says which."""
        self.notes.extend(heading(remark=note) for note in other.notes)
        self.skipped.extend(entry._replace(reason=heading(remark=entry.reason)) for entry in other.skipped)


def skipped_table(skipped: Sequence[Skipped]) -> pd.DataFrame:
    """Skipped rows as a table whose reasons keep their Chinese."""
    return pd.DataFrame(skipped, columns=SKIPPED_COLUMNS, dtype=object).astype({"file": str, "row": int})


def skipped_rows(table: pd.DataFrame) -> list[Skipped]:
    """The reverse of ``skipped_table``."""
    return [Skipped(*row) for row in table[SKIPPED_COLUMNS].itertuples(index=False)]


def count_reasons(skipped: Sequence[Skipped], what: Wording) -> list[str]:
    """Notes on how many rows were skipped for each reason, and where the first is."""
    counts = Counter(entry.reason for entry in skipped)
    first = {entry.reason: entry for entry in reversed(skipped)}
    notes: list[str] = []
    if duplicates := counts.pop(wordings.DUPLICATE, 0):
        notes.append(wordings.DUPLICATES(what=what(count=duplicates)))
    for reason, count in counts.most_common(REASONS_NAMED):
        notes.append(wordings.FOR_ONE_REASON(what=what(count=count), **first[reason]._asdict()))
        del counts[reason]
    if counts:
        notes.append(wordings.FOR_OTHER_REASONS(what=what(count=counts.total())))
    return notes
