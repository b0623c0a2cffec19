"""Tables in which no row names a known column."""

from dataclasses import replace

from turnout_lib.errors import InputError
from turnout_lib.readers import refusals
from turnout_lib.readers.samples import QUOTED
from turnout_lib.readers.spelling import is_number
from turnout_lib.readers.tables import Table

MIN_SAMPLE_COLUMNS = 4


class NoCurvesError(InputError):
    """A table holds no samples: an error if it is the only one, but passed over among others, as a cover sheet is."""


def supply_header(table: Table) -> Table:
    """Take the first row as the header if it only numbers or names the columns; otherwise make one up.

    A header is made up for rows that hold only samples or, as in the UCR archive, a label and then samples.
    """
    first, *others = table.first_rows
    names = [cell for cell in first if cell]
    counts_up = len(names) > MIN_SAMPLE_COLUMNS and any(
        names[1:] == [str(number) for number in range(start, start + len(names) - 1)] for start in (0, 1, 2)
    )
    last_names = [cell for cell in first[-MIN_SAMPLE_COLUMNS:] if cell] or names
    is_words = len(last_names) > 1 and not any(map(is_number, last_names))
    if others and (counts_up or is_words) and sum(map(is_number, others[0])) > 1:
        return replace(table, header=first, columns=[column[1:] for column in table.columns], index=table.index[1:])

    rows = [row for row in table.first_rows if sum(map(is_number, row)) >= MIN_SAMPLE_COLUMNS]
    if not rows:
        raise NoCurvesError(
            refusals.NO_HEADER(file=table.name, row=table.index[0], cells=[cell[:QUOTED] for cell in first[:8]])
        )
    header = ["label"] if _begins_with_label(table, rows) else []
    return replace(table, header=header + [f"s{number}" for number in range(len(table.columns) - len(header))])


def _begins_with_label(table: Table, rows: list[list[str]]) -> bool:
    """Whether the first cell of each row is a word, or a class number among samples that aren't whole numbers."""
    has_samples = table.column(MIN_SAMPLE_COLUMNS - 1) != ""
    firsts = table.column(0)[has_samples].unique().tolist()
    if not all(map(is_number, firsts)):
        return True
    if any(map(_has_fraction, firsts)) or not any(map(_value, firsts)):
        return False
    return ".tsv" in table.name.lower() or any(_has_fraction(cell) for row in rows for cell in row)


def _value(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return 0.0


def _has_fraction(cell: str) -> bool:
    return is_number(cell) and not _value(cell).is_integer()
