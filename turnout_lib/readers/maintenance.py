"""The dates of maintenance visits."""

from pathlib import Path

import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.readers.columns import Columns
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.tables import read_tables


def read_maintenance(path: str | Path, options: ReadOptions | None = None) -> pd.DataFrame:
    """The ``turnout`` and ``time`` of each visit. A row without a turnout is a visit to all of them."""
    options = options or ReadOptions()
    for table in read_tables(Path(path), options):
        columns = Columns(table, options)
        if {"time", "date"} & set(columns.at):
            if (undated := columns.facts["time"].isna()).any():
                raise InputError(
                    f"{table.name}, row {undated.idxmax()}: {columns.clock[undated.idxmax()]!r} is not a date."
                )
            return columns.facts[["turnout", "time"]].reset_index(drop=True)
    raise InputError(f"{Path(path).name}: needs a 'date' column, and usually a 'turnout' column.")
