"""Many small files, archives, and tables in the guise of another format."""

import gzip
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest

from turnout_lib import InputError, ReadOptions, read_curves
from turnout_lib.readers import formats, sources, stacks, text

#: Ways to write throw number ``n``, whose samples begin 0, n.
WAYS = {
    "packed": lambda n: f'turnout,time,values\nP{n % 3},2024-03-01 08:{n:02}:05,"0,{n},2,0"\n',
    "under a title": lambda n: f'Export {n}\n\nturnout,time,values\nP1,2024-03-01 09:{n:02}:05,"0,{n},2,0"\nTotal,1\n',
    "with a spoilt row": lambda n: f'turnout,time,values\nP1,2024-03-01 10:{n:02}:05,"0,{n},2,0"\nP1,soon,"1,2,3"\n',
    "a column for each channel": lambda n: f'A,B\n"0,{n},2,0","0,{n},3,0"\n',
    "rows that are counted": lambda n: f'序号,channel,values\n1,A,"0,{n},2,0"\n2,B,"0,{n},3,0"\n',
    "merged cells": lambda n: f'turnout,channel,values\n{f"P{n}" * (n % 2)},A,"0,{n},2,0"\n,B,"0,{n},3,0"\n'.replace(
        "\n,A", "\n,C"
    ),
    "a row for each sample": lambda n: f"turnout,current\nP{n % 3},0\nP{n % 3},{n}\nP{n % 3},2\nP{n % 3},0\n",
    "samples with seconds": lambda n: "time,current\n" + "".join(f"{i / 50},{v}\n" for i, v in enumerate([0, n, 2, 0])),
    "one column": lambda n: f"current\n0\n{n}\n2\n0\n",
    "a column for each sample": lambda n: f"turnout,s0,s1,s2,s3\nP1,0,{n},2,0\n",
    "a column for each throw": lambda n: f"t,throw{n % 2}\n0.01,0\n0.02,{n}\n0.03,2\n0.04,0\n",
    "no header": lambda n: f"0,{n},2,2,0\n",
    "no samples": lambda n: f"turnout,label\nP{n},jam\n",
}


def save(folder, texts):
    for number, content in enumerate(texts):
        (folder / f"{number:03}.csv").write_text(content, encoding="utf-8")
    return folder


@pytest.mark.parametrize(("module", "limit"), [(stacks, "MOST_BYTES_STACKED"), (formats, "ARROW_FROM_BYTES")])
def test_small_files_give_the_same_when_read_as_large_ones_are(tmp_path, monkeypatch, module, limit):
    ways = np.random.default_rng(0).permutation([*WAYS] * 4)
    save(tmp_path, [WAYS[way](number) for number, way in enumerate(ways, 3)])
    stacked = read_curves(tmp_path)
    monkeypatch.setattr(module, limit, 0)
    apart = read_curves(tmp_path)
    assert len(apart) == 4 * (len(WAYS) - 1)
    pd.testing.assert_frame_equal(stacked.meta, apart.meta)
    pd.testing.assert_frame_equal(stacked.skipped, apart.skipped)
    assert all(np.array_equal(a, b, equal_nan=True) for a, b in zip(stacked, apart, strict=True))
    assert sorted(stacked.notes) == sorted(apart.notes)


def test_a_refusal_names_the_one_file_and_its_own_row(tmp_path):
    save(tmp_path, [f'unit,values\nA,"0,1,0"\n{"kA" if n == 5 else "A"},"0,{n},0"\n' for n in range(9)])
    with pytest.raises(InputError, match=r"005\.csv, row 3: the unit 'kA'") as refusal:
        read_curves(tmp_path)
    assert "005.csv 第 3 行" in refusal.value.args[0].zh


def test_one_file_settles_day_and_month_for_its_like(tmp_path):
    save(tmp_path, [f'time,values\n{day}/03/2024 08:00,"0,{day},0"\n' for day in (1, 2, 13)])
    assert read_curves(tmp_path).meta["time"].dt.month.tolist() == [3, 3, 3]


@pytest.mark.parametrize(
    ("name", "encoding"), [("太原", "gbk"), ("北京南", "gbk"), ("太原", "utf-8"), ("Köln", "utf-8")]
)
@pytest.mark.parametrize("slash", ["/", "\\"])
def test_names_in_an_archive_that_does_not_state_their_encoding(tmp_path, name, encoding, slash):
    stand_in = "X" * len(name.encode(encoding))  # zipfile would mark any other name as UTF-8
    with zipfile.ZipFile(path := tmp_path / "x.zip", "w") as archive:
        archive.writestr(f"{stand_in}/1.csv", WAYS["packed"](1))
    path.write_bytes(path.read_bytes().replace(f"{stand_in}/".encode(), (name + slash).encode(encoding)))
    assert read_curves(path).meta["station"].tolist() == [name]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"a.csv": 30}, "a.csv: over the limit"),
        ({"a.csv.gz": 30}, "a.csv.gz: over the limit"),
        ({"a.csv.gz": 15, "b.csv.gz": 15, "c.csv": 15}, "x.zip: unpacks to over"),
    ],
)
def test_an_archive_is_refused_before_it_fills_the_memory(tmp_path, monkeypatch, members, message):
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 20_000_000)
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 40_000_000)
    with zipfile.ZipFile(tmp_path / "x.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, megabytes in members.items():
            content = b"0" * megabytes * 1_000_000
            archive.writestr(name, gzip.compress(content, 1) if name.endswith(".gz") else content)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            read_curves(tmp_path / "x.zip")
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_workbooks_count_towards_the_limit_of_their_archive(tmp_path, monkeypatch):
    pd.DataFrame({"values": ["0,1,0"], "remark": ["x" * 30_000]}).to_excel(book := tmp_path / "b.xlsx", index=False)
    with zipfile.ZipFile(tmp_path / "x.zip", "w") as archive:
        for number in range(3):
            archive.write(book, f"{number}.xlsx")
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 100_000)
    assert len(read_curves(book)) == 1
    with pytest.raises(InputError, match=r"x\.zip: unpacks"):
        read_curves(tmp_path / "x.zip")


WEB_PAGE = """<html xmlns:x="urn:schemas-microsoft-com:office:excel"><meta charset="gb2312"><style>td {color: red}</style>
<TABLE><TR><TD colspan=3>三月&nbsp;曲线</TABLE>
<table><thead><tr><th>道岔名称<br>turnout<th>曲线类型<th>曲线数值</thead>
<tr><td rowspan="2"><b>007</b>&amp;东<td>A相<td>0,5,2,0</tr>
<tr><td>B相</td><td>
  0,6,2,0
</td></tr></table>"""
FRAGMENT = "<h2>道岔</h2>" + WEB_PAGE.partition("\n")[2]
XML_WORKBOOK = """<?xml version="1.0" encoding="GB2312"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Worksheet ss:Name="cover"><Table><Row><Cell><Data>三月曲线</Data></Cell></Row></Table></Worksheet>
<Worksheet ss:Name="曲线"><Table>
<Row ss:Index="2"><Cell ss:MergeAcross="1"><Data>道岔名称</Data></Cell>
<Cell><Data>A相</Data></Cell><Cell><Data>B相</Data></Cell></Row>
<Row><Cell><Data>007&amp;东</Data><Comment><Data>checked</Data></Comment></Cell>
<Cell ss:Index="3"><Data>0,5,2,0</Data></Cell><Cell><Data>0,6,2,0</Data></Cell></Row>
</Table></Worksheet></Workbook>"""


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("content", [WEB_PAGE, FRAGMENT, XML_WORKBOOK], ids=["HTML", "fragment", "XML"])
def test_a_web_page_or_xml_called_xls(tmp_path, content, encoding):
    (path := tmp_path / "x.xls").write_bytes(content.encode(encoding))
    curves = read_curves(path, options=ReadOptions(sheet="曲线"))
    assert curves.meta[["turnout", "row"]].to_numpy().tolist() == [["007&东", 3]]
    assert curves[0].tolist() == [[0, 5, 2, 0], [0, 6, 2, 0]]


def test_a_sheet_that_is_not_there_is_refused_with_those_that_are(tmp_path):
    (tmp_path / "x.xls").write_text(XML_WORKBOOK, encoding="gbk")
    pd.DataFrame({"values": ["0,1,0"]}).to_excel(tmp_path / "x.xlsx", sheet_name="曲线", index=False)
    for name in ("x.xls", "x.xlsx"):
        with pytest.raises(InputError, match=r"no sheet 'March'.*曲线"):
            read_curves(tmp_path / name, options=ReadOptions(sheet="March"))


def test_a_web_page_that_ends_in_mid_curve(tmp_path):
    (path := tmp_path / "x.xls").write_text(WEB_PAGE[: WEB_PAGE.index("6,2") + 3], encoding="utf-8")
    assert "the file ends in the middle of this row" in read_curves(path).skipped["reason"].tolist()


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("<html><frameset><frame src='x.files/sheet001.htm'></frameset></html>", "HTML"),
        ("<?xml version='1.0'?><curves><curve>0,5,2,0</curve></curves>", "XML"),
        ("<NewDataSet><Table><values>0,5,2,0</values></Table></NewDataSet>", "XML"),
        ("MIME-Version: 1.0\nContent-Type: multipart/related", "MHTML"),
    ],
)
def test_markup_without_a_table_is_named(tmp_path, content, kind):
    (tmp_path / "x.xls").write_text(content)
    with pytest.raises(InputError, match=f"this is {kind}, .* save it"):
        read_curves(tmp_path / "x.xls")
