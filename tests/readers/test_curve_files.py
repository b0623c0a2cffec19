"""Files as people save them give the clean file's result, or a message that names the cause."""

import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from turnout_lib import Curves, InputError, ReadOptions, read_curves
from turnout_lib.files import SHIPPED
from turnout_lib.readers import sources, text
from turnout_lib.readers.samples import unpack
from turnout_lib.writers import write_curves

SAMPLES = SHIPPED / "data" / "samples"
FACTS = ["operation_id", "turnout", "time", "direction", "label", "interval_s"]
CLEAN = read_curves(SAMPLES / "plain.csv")
TABLE = pd.read_csv(SAMPLES / "plain.csv", dtype=str, keep_default_na=False)


def assert_clean(curves):
    assert curves.channels == CLEAN.channels
    assert curves.meta[FACTS].to_dict("list") == CLEAN.meta[FACTS].to_dict("list")
    assert all(np.allclose(a, b, rtol=1e-9) for a, b in zip(curves, CLEAN, strict=True))


@pytest.fixture
def read(tmp_path):
    def read_text(content, name="站 场.csv", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return read_curves(tmp_path / name, options=ReadOptions(**options))

    return read_text


def rescaled(factor):
    return TABLE["values"].map(lambda cell: ",".join(f"{float(v) * factor:g}" for v in cell.split(",")))


def test_the_clean_file():
    assert (len(CLEAN), set(CLEAN.meta["turnout"]), CLEAN.simulated) == (6, {"007", "1/3", "NA"}, True)
    assert CLEAN[0][1].tolist() == [float(v) for v in TABLE["values"][1].split(",")]


@pytest.mark.parametrize(
    "name", ["plain.xlsx", "plain.parquet", "column-per-sample.csv", "row-per-sample.csv", "by-month"]
)
def test_layouts(name):
    assert_clean(read_curves(SAMPLES / name))


def test_the_packed_export_with_labels_apart():
    assert_clean(read_curves(SAMPLES / "packed-export.csv", SAMPLES / "labels.csv"))


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_ucr(read, separator):
    curves = read(
        (SAMPLES / "simulated-ucr.tsv").read_text().replace("\t", separator), "x.tsv" if separator == "\t" else "x.csv"
    )
    assert curves.labels.tolist() == ["1" if label == "normal" else "2" for label in CLEAN.labels]
    assert all(np.allclose(a[0], b[0]) for a, b in zip(curves, CLEAN, strict=True))


def test_a_column_for_each_throw():
    curves = read_curves(SAMPLES / "column-per-throw.csv")
    assert (curves.channels, curves.simulated, curves.intervals[0]) == (("current",), True, 0.04)
    assert [curve[0].tolist() for curve in curves] == [curve[0].tolist() for curve in CLEAN]


def test_the_old_excel_format(tmp_path):
    sheet = (book := xlwt.Workbook()).add_sheet("曲线")
    for row, line in enumerate([list(TABLE), *TABLE.to_numpy().tolist()]):
        for column, cell in enumerate(line):
            sheet.write(row, column, cell)
    book.save(tmp_path / "old.xls")
    assert_clean(read_curves(tmp_path / "old.xls"))


def test_one_class_has_one_spelling(read):
    rows = "".join(f'{label},"0,{n},2,0"\n' for n, label in enumerate(["jam", "jam.", "ｊａｍ", "卡阻。", "卡阻"]))
    assert read(f"label,values\n{rows}").labels.tolist() == ["jam"] * 3 + ["卡阻"] * 2


def test_samples_alone(read):
    assert read("0\t1.5\t2\t1\t0\n0\t1.6\t2\t1\t0\n", "x.tsv")[1].tolist() == [[0, 1.6, 2, 1, 0]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_encodings(read, encoding):
    chinese = TABLE.replace({"normal": "正常", "N-R": "定位→反位", "R-N": "反到定", "A": "A相", "B": "B相电流"})
    chinese.columns = ["道岔名称", "动作时间", "方向", "通道", "故障类型", "simulated", "曲线数值"]
    assert_clean(read(chinese.to_csv(index=False), encoding=encoding))


@pytest.mark.parametrize("word", ["卡阻", "东1", "1号", "=夹异物"])
def test_one_chinese_word_after_many_numbers(read, word):
    content = "turnout,values\n" + 'W1,"1.2,3.4,5"\n' * 20_000 * (word == "卡阻") + f'{word},"1.2,3.4,5"\n'
    curves = read(content, encoding="gb18030")
    assert curves.meta["turnout"].iloc[-1] == word
    assert any("GB18030" in note for note in curves.notes)


@pytest.mark.parametrize(("word", "encoding"), [("Süd", "cp1252"), ("道岔", "utf-16-le")])
def test_an_encoding_may_be_stated_but_need_not_be(tmp_path, word, encoding):
    (tmp_path / "x.csv").write_bytes(f'turnout,values\n{word},"1.2,3.4,5"\n'.encode(encoding))
    assert read_curves(tmp_path / "x.csv", options=ReadOptions(encoding=encoding)).meta["turnout"][0] == word
    assert read_curves(tmp_path / "x.csv").meta["turnout"][0] == word


SAVED_AS = {
    "decimal commas": lambda: TABLE.assign(values=TABLE["values"].str.replace(",", ";").str.replace(".", ",")).to_csv(
        index=False, sep=";"
    ),
    "titles, blanks, a total": lambda: (
        "Export of station\n\n" + TABLE.to_csv(index=False).replace("\n", ",,\r\n\r\n") + "Total,18\n"
    ),
    "case and spaces": lambda: (
        TABLE.rename(columns=lambda name: f" {name.upper()} ")
        .replace({"A": " a", "normal": "None"})
        .to_csv(index=False)
    ),
    "shuffled": lambda: TABLE.sample(frac=1, random_state=0).to_csv(index=False),
    "milliamperes": lambda: TABLE.drop(columns="values").assign(**{"values (mA)": rescaled(1000)}).to_csv(index=False),
    "a unit column": lambda: TABLE.assign(values=rescaled(1000), unit="mA").to_csv(index=False),
    "no quotes": lambda: TABLE.to_csv(index=False).replace('"', ""),
    "NUL padding": lambda: TABLE.replace({"007": "007\0\0"}).to_csv(index=False, escapechar="\\"),
    "a column for each phase": lambda: TABLE.pivot(
        index=["turnout", "time", "direction", "label"], columns="channel", values="values"
    ).to_csv(),
    **{
        spelling: lambda spelling=spelling: TABLE.assign(
            time=pd.to_datetime(TABLE["time"]).dt.strftime(spelling)
        ).to_csv(index=False)
        for spelling in (
            "%d.%m.%Y %H:%M:%S",
            "%m/%d/%Y %I:%M:%S %p",
            "%Y年%m月%d日 %H:%M:%S",
            "%Y-%m-%dT%H:%M:%S+08:00",
            "%Y%m%d%H%M%S",
        )
    },
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_ways_of_saving(read, way):
    assert_clean(read(SAVED_AS[way]()))


def test_data_on_a_later_sheet(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"notes": ["cover"]}).to_excel(book, sheet_name="cover")
        TABLE.assign(time=pd.to_datetime(TABLE["time"])).to_excel(book, sheet_name="data", startrow=2, index=False)
    assert_clean(read_curves(tmp_path / "book.xlsx"))


def test_samples_with_their_own_clock_times_or_seconds(read):
    rows = [f"P1,2024-03-01 0{hour}:00:00.{20 * i:03},{i + hour}" for hour in (1, 2) for i in range(6)]
    curves = read("turnout,time,current\n" + "\n".join(rows))
    assert (curves.lengths.tolist(), curves.intervals.tolist()) == ([6, 6], [0.02, 0.02])
    curves = read("time (ms),power (kW)\n" + "\n".join(f"{10 * i},0.{i}" for i in range(5)))
    assert (curves[0].tolist(), curves.intervals.tolist()) == ([[0, 100, 200, 300, 400]], [0.01])


@pytest.mark.parametrize(
    ("content", "message", "setting"),
    [
        ('time,values\n01/02/2024,"1,2,3"', r"row 2.*day_first", {"day_first": True}),
        ('channel,values\nA,"0,400,210"', r"row 2.*current_unit", {"current_unit": "0.01A"}),
        ('channel,values\npower,"0,2.4,0.6"', r"row 2.*power_unit", {"power_unit": "kW"}),
        ('turnout,Kurve\nW1,"1,2,3"', r"read\.columns", {"columns": {"kurve": "values"}}),
        ('interval,values\n40,"1,2,3"', r"row 2.*interval_s", {"interval_s": 0.04}),
    ],
)
def test_ambiguity_names_the_setting_that_settles_it(read, content, message, setting):
    with pytest.raises(InputError, match=message):
        read(content)
    assert len(read(content, **setting)) == 1


def test_every_row_is_used_or_listed(read):
    rows = ['A,3,"1,2,3"', 'A,3,"1,2,3"', 'B,3,"1,2"', "C,3,1.23E+45", 'C,3,"1,x,3"', "C,3,", 'power,3,"0,0,0"']
    curves = read("time,channel,count,values\n" + "".join(f"2024-03-01,{row}\n" for row in rows) + 'soon,A,2,"1,2"')
    assert curves.channels == ("A", "power")
    causes = ["duplicate", "count says 3", "Excel", "'x' is not a number", "no samples", "'soon' is not a date"]
    assert curves.skipped["row"].tolist() == [3, 4, 5, 6, 7, 9]
    assert not any(reason.zh.isascii() for reason in curves.skipped["reason"])
    assert all(cause in reason for cause, reason in zip(causes, curves.skipped["reason"], strict=True))


def test_gaps_and_missing_phases_are_never_zeros(read):
    curves = read('turnout,channel,values\n1,A,"1,,3,4,5"\n1,B,"1,,,,5"\n2,A,"0,0,0"\n')
    assert curves[0][0].tolist() == [1, 2, 3, 4, 5]
    assert curves.complete.tolist() == [[True, False], [True, False]]
    assert all(any(word in note for note in curves.notes) for word in ("bridged", "long gaps", "lack", "open circuit"))


def test_limits(read, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="limit is 50000"):
        read('values\n"' + "1," * 50_001 + '"')
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 5000)
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 4000)
    with pytest.raises(InputError, match="unpacks"):
        read_curves(tmp_path / "big.xlsx")
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 100)
    with pytest.raises(InputError, match="over the limit"):
        read_curves(SAMPLES / "plain.csv")


names = st.text(st.sampled_from('=+-@07/AN道岔<$",;'), min_size=1, max_size=6)


@given(
    st.lists(st.tuples(names, st.lists(st.integers(0, 999), min_size=3, max_size=9)), min_size=1, max_size=5),
    st.sampled_from(["csv", "tsv", "xlsx", "parquet"]),
)
def test_what_is_written_reads_back(tmp_path_factory, rows, suffix):
    meta = pd.DataFrame(
        {"turnout": [f"{name}." for name, _ in rows], "time": pd.date_range("2024-03-01", periods=len(rows))}
    )
    curves, path = (
        Curves([np.array([samples]) / 100 for _, samples in rows], ("current",), meta),
        tmp_path_factory.mktemp("w") / f"x.{suffix}",
    )
    write_curves(curves, path)
    again = read_curves(path)
    assert again.meta["turnout"].tolist() == meta["turnout"].tolist()
    assert all(np.array_equal(a, b) for a, b in zip(again, curves, strict=True))


HEADERS = [
    "turnout",
    "time",
    "date",
    "channel",
    "label",
    "values",
    "count",
    "sample",
    "unit",
    "interval",
    "A",
    "power",
    "id",
    "s0",
    "s1",
    "s2",
    "s3",
    "s4",
]
CELLS = [
    "",
    "1",
    "2",
    "0.5",
    "-3",
    "1e400",
    "nan",
    "A",
    "mA",
    "x",
    '"1,2,3"',
    '"1;;2"',
    '"',
    "2024-03-01",
    "13/01/2024 9:00",
    "99/99/99",
    "正常",
    "\0",
]


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(HEADERS), max_size=7, unique=True),
    st.lists(st.lists(st.sampled_from(CELLS), max_size=8), max_size=6),
)
def test_fuzzed_tables_give_curves_or_a_clear_error(tmp_path_factory, header, rows):
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    path.write_text("\n".join(",".join(row) for row in [header, *rows]), encoding="utf-8")
    try:
        curves = read_curves(path)
    except InputError as error:
        assert "fuzz.csv" in str(error)
    else:
        assert len(curves) == curves.meta["operation_id"].nunique() > 0
        assert not any(np.isinf(curve).any() or np.isnan(curve).all() for curve in curves)


PACKINGS = [
    lambda texts: ",".join(texts),
    lambda texts: "[" + ", ".join(texts) + "]",
    lambda texts: "，".join(texts) + "，",
    lambda texts: " ".join(texts).replace(".", ","),
    lambda texts: ";".join(texts).replace(".", ","),
    lambda texts: " | ".join(texts),
]


@given(
    st.lists(st.tuples(st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=4), st.sampled_from(PACKINGS)), min_size=1)
)
def test_packed_cells_give_back_their_numbers_in_any_company(curves):
    cells = pa.chunked_array([[pack(list(map(repr, numbers))) for numbers, pack in curves]])
    assert [found.tolist() for found in unpack(cells)["samples"]] == [numbers for numbers, _ in curves]


def test_the_real_export(export):
    curves = read_curves(export)
    assert (len(curves), curves.meta["turnout"].nunique(), len(curves.skipped)) == (206, 132, 80)
    levels = np.median([np.median(curve, axis=1) for curve in curves], axis=0)
    assert levels == pytest.approx([2.2, 2.2, 2.2, 335], rel=0.06)
