"""Maintenance visits: where, when, and what was done."""

import re
from pathlib import Path

import pandas as pd

from turnout_lib.errors import InputError
from turnout_lib.readers import cells, wordings
from turnout_lib.readers.columns import Columns
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks, count_reasons
from turnout_lib.readers.spelling import fold
from turnout_lib.readers.tables import read_tables
from turnout_lib.readers.turnouts import name_turnouts

#: Each kind of work, and the words that name it.
KINDS = {
    "greased": r"greas|lubric|\blube|\boil(ed|ing)?$|\boil(ed|ing)|[涂注加给上打抹]油|润滑|油润|涂脂",
    "adjusted": r"adjust|\b(re)?align|调整|调节|整治|调校",
    "replaced": r"replac|renew|swap|exchang|更换|换新|替换|轮换|换机",
    "tested": r"\btest|试验|测试|实验|试扳|扳动|试机",
}


def read_maintenance(path: str | Path, options: ReadOptions | None = None) -> pd.DataFrame:
    """The ``turnout``, ``time``, ``kind`` and ``until`` of each visit."""
    options = options or ReadOptions()
    remarks = Remarks()
    for table in read_tables(Path(path), options):
        columns = Columns(table, options)
        if {"time", "date"} & set(columns.at):
            if (undated := columns.facts["time"].isna()).any():
                raise InputError(
                    f"{table.name}, row {undated.idxmax()}: {columns.clock[undated.idxmax()]!r} is not a date."
                )
            kinds = [
                [kind for kind, words in KINDS.items() if re.search(words, fold(cell))] or [""]
                for cell in columns.text("kind")
            ]
            until = cells.times(columns.text("until"), table.name, options)
            visits = name_turnouts(columns.facts, remarks).assign(kind=kinds, until=until).explode("kind")
            visits = visits[["turnout", "time", "kind", "until", *["station"] * ("station" in columns.at)]]
            visits = visits.reset_index(drop=True)
            notes = count_reasons(remarks.skipped, wordings.ROWS()) + remarks.notes
            visits.attrs = {"notes": notes, "skipped": remarks.skipped}
            return visits
    raise InputError(f"{Path(path).name}: needs a 'date' column, and usually a 'turnout' column.")
