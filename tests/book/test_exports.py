"""Tables as plain numbers, and as LaTeX that compiles."""

import io
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnout_lib.book.build.downloads import write_downloads
from turnout_lib.book.pages.exports import table_files
from turnout_lib.evaluation.intervals import Interval

AWKWARD = [
    "50% of a_b & {c} #1 $x$",
    r"\input{/etc/passwd} ~^",
    "[first]",
    "*star",
    "a\n\nb",
    "≤ 3 × 10 <b> | −1",
    "café",
]


def read_back(frame, index=False, **options):
    return pd.read_csv(io.StringIO(table_files(frame, "", index)[".csv"]), float_precision="round_trip", **options)


@given(st.lists(st.floats(-1e6, 1e6), min_size=3, max_size=3), st.sampled_from([".1%", "+.1%", ",.2f", ".3g", ".0f"]))
def test_an_interval_gives_its_numbers_in_full_and_its_bare_text_gives_them_as_shown(numbers, spec):
    low, value, high = sorted(numbers)
    high += 1 + abs(high)
    cell = format(Interval(value, low, high), spec)
    assert read_back(pd.DataFrame({"x": [cell]}, dtype=object)).iloc[0].tolist() == [value, low, high]
    rounded = read_back(pd.DataFrame({"x": ["".join(cell)]})).iloc[0]
    assert format(rounded["x high"], spec) == format(high, spec)


def test_formatted_cells_become_numbers_and_names_stay_names():
    frame = pd.DataFrame(
        {
            "share": ["93.1%", "n/a", "100%"],
            "gain": ["+1.5 (-0.8 to 3.5)", "best: 97% (95% to 99%)", "0.2 (0.1 to 0.3) from 300 logs"],
            "count": ["1,200", "-3", ""],
            "chosen": ["75% of runs", "0% of runs", ""],
            "turnout": ["007", "1.10", "12"],
            "note": ["=1+1", "5", "道岔"],
            "float": [1 / 3, np.nan, -2.0],
        }
    )
    expected = pd.DataFrame(
        {
            "share": [0.931, np.nan, 1],
            "gain": [1.5, np.nan, 0.2],
            "gain low": [-0.8, np.nan, 0.1],
            "gain high": [3.5, np.nan, 0.3],
            "gain text": [np.nan, "best: 97% (95% to 99%)", "0.2 (0.1 to 0.3) from 300 logs"],
            "count": [1200, -3, np.nan],
            "chosen of runs": [0.75, 0, np.nan],
            "turnout": ["007", "1.10", "12"],
            "note": ["'=1+1", "5", "道岔"],
            "float": [1 / 3, np.nan, -2.0],
        }
    )
    pd.testing.assert_frame_equal(read_back(frame, dtype={"turnout": str}), expected, check_exact=True)


def test_nested_and_repeated_headings_become_one_row():
    rows = pd.MultiIndex.from_tuples([("leak-free", "ours")])
    columns = pd.MultiIndex.from_tuples([("ZD6", "F1"), ("ZD6", "F1"), ("name", "")])
    found = read_back(pd.DataFrame([[1, 2, 3]], rows, columns), index=True)
    assert found.to_dict("records") == [{"group": "leak-free", "name": "ours", "ZD6, F1": 1, "ZD6, F1'": 2, "name'": 3}]


@pytest.mark.parametrize(("engine", "texts"), [("pdflatex", AWKWARD), ("xelatex", [*AWKWARD, "道岔卡阻，1#（定位）"])])
def test_latex_compiles_with_the_packages_that_it_names_and_fits_the_page(tmp_path, engine, texts):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not on the PATH")
    frames = [
        pd.DataFrame({text: [text] for text in texts[-2:]}),
        pd.DataFrame({"text": texts, "long": ["a sentence of some length, " * 6] * len(texts)}, texts),
        pd.DataFrame("93.1% (90.0% to 95.2%)", ["a method"], list("abcdefg")),
        pd.DataFrame({"n": range(2000), "none": None, "when": pd.Timestamp("2024-01-01"), "list": [[1, 2]] * 2000}),
        pd.DataFrame({"empty": []}),
    ]
    tables = [table_files(frame, " ".join(texts), True)[".tex"] for frame in frames]
    assert all(("ctex" in table) == (engine == "xelatex") for table in tables)
    assert r"a method & 93.1\% (90.0, 95.2) &" in tables[2]
    assert "first 500 of 2,000 rows" in tables[3]
    preamble = r"\documentclass{article}\usepackage{array,booktabs,longtable}" + r"\usepackage[scheme=plain]{ctex}" * (
        engine == "xelatex"
    )
    (tmp_path / "paper.tex").write_text("\n".join([preamble, r"\begin{document}", *tables, r"\end{document}"]), "utf-8")
    done = subprocess.run([engine, "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True, input=b"")
    log = (tmp_path / "paper.log").read_text("utf-8", errors="replace")
    assert done.returncode == 0, log
    assert "Overfull \\hbox" not in log
    assert "Missing character" not in log


def test_files_are_named_safely_and_a_given_name_comes_first(tmp_path):
    exhibits = [
        ("", "The scores, of every method."),
        ("scores", "Anything"),
        ("../../Scores", ""),
        ("", "CON"),
        ("", "?!"),
        ("", "道岔的电流，按日期"),
        ("", "The share of faults that is named correctly in each third"),
    ]
    outputs = [{"metadata": {"name": name, "caption": caption, "files": {".csv": ""}}} for name, caption in exhibits]
    (tmp_path / "tables").mkdir()
    write_downloads({"cells": [{"outputs": outputs}]}, "one", tmp_path)
    names = [
        "scores-3",
        "scores",
        "scores-2",
        "con-2",
        "table",
        "道岔的电流",
        "share-of-faults-that-is-named-correctly",
    ]
    assert [output["metadata"]["name"] for output in outputs] == names
    assert {path.stem for path in tmp_path.glob("tables/one/*")} == set(names)
