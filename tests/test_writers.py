"""Tables are written as pandas would write them, and text stays text."""

import csv
import io

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from turnout_lib.writers import csv_bytes

CELLS = {
    "string": st.none() | st.text('a中 ,";\n', max_size=4),
    "float64": st.floats().map(lambda number: number + 0),
    "float32": st.floats(0, 10, width=32),
    "Int64": st.none() | st.integers(-9, 9),
    "bool": st.booleans(),
    "datetime64[ms]": st.sampled_from(
        [None, "2025-01-01 00:00:00.0", "2025-01-01 08:00:01.0", "2025-01-02 08:00:01.5"]
    ),
}


@given(st.data(), st.lists(st.sampled_from(list(CELLS)), min_size=1, unique=True), st.integers(0, 4))
@settings(max_examples=60, deadline=None, derandomize=True)
def test_a_table_is_what_pandas_would_write(data, kinds, rows):
    table = pd.DataFrame({kind: pd.Series([data.draw(CELLS[kind]) for _ in range(rows)], dtype=kind) for kind in kinds})
    assert csv_bytes(table) == table.to_csv(index=False, lineterminator="\n").encode("utf-8-sig")


def test_no_text_becomes_a_formula_or_a_row_of_its_own():
    table = pd.DataFrame({"=name": ["=1+1", " @a", "a\r=1+1", "-"], "number": [-1, -2, -3, -4]})
    rows = list(csv.reader(io.StringIO(csv_bytes(table).decode("utf-8-sig"), newline="")))
    assert rows == [["'=name", "number"], ["'=1+1", "-1"], ["' @a", "-2"], ["a\r=1+1", "-3"], ["'-", "-4"]]
