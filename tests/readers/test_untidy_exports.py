"""Each kind of untidiness, alone and composed at random, on a table whose content is known."""

import gzip
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from turnout_lib import InputError, ReadOptions, read_curves
from turnout_lib.notes import Note

THROWS = 8
SAMPLES = 24
FACTS = pd.DataFrame(
    {
        "turnout": ["P01", "P01", "W2", "W2"] * 2,
        "time": pd.date_range("2024-03-11 08:00:17", periods=THROWS, freq="13h"),
        "direction": ["N-R", "R-N"] * 4,
        "label": ["normal", "hard locking"] * 2 + ["normal", "normal", "hard locking", "normal"],
    }
)
#: Samples 8 to 12 are level, so a bridged gap there gives back the very curve.
CURVES = np.random.default_rng(0).uniform(2, 2.4, (THROWS, 3, SAMPLES)).round(2)
CURVES[:, :, [0, -1]] = 0
CURVES[:, :, 1] = 5.5
CURVES[:, :, 8:13] = CURVES[:, :, 8:9]


@dataclass
class Export:
    """The clean table, a row for each throw and channel, and the way in which it will be saved."""

    rows: pd.DataFrame = field(
        default_factory=lambda: (
            FACTS.loc[FACTS.index.repeat(3)]
            .assign(channel=list("ABC") * THROWS, values=list(CURVES.reshape(-1, SAMPLES).copy()))
            .rename_axis("throw")
            .reset_index()
        )
    )
    layout: str = "packed"
    time_format: str = "%Y-%m-%d %H:%M:%S"
    headers: dict = field(default_factory=dict)
    encoding: str = "utf-8"
    separator: str = ","
    title: str = ""
    overlap: bool = False
    restart_ids: bool = False
    empty_day: bool = False
    packing: str = ""

    def text(self, rows, time_format):
        rows = rows.assign(time=rows["time"].dt.strftime(time_format))
        if self.restart_ids:
            rows["operation_id"] = rows["throw"] - rows["throw"].min() + 1
        rows = rows.drop(columns="throw").reset_index(drop=True)
        if self.layout == "packed":
            rows["values"] = [",".join(f"{sample:g}" for sample in curve) for curve in rows["values"]]
        elif self.layout == "columns":
            rows = rows.join(pd.DataFrame(rows.pop("values").tolist()).add_prefix("s"))
        else:
            rows = rows.assign(sample=[range(SAMPLES)] * len(rows)).explode(["values", "sample"])
        return self.title + rows.rename(columns=self.headers).to_csv(index=False, sep=self.separator)

    def save(self, folder):
        files = {"monday.csv": self.text(self.rows, self.time_format)}
        if self.overlap:  # the later export went through Excel, and begins with throws that the earlier has
            files["tuesday.csv"] = self.text(self.rows[self.rows["throw"] >= 5], "%Y/%m/%d %H:%M")
        if self.empty_day:
            files["sunday.csv"] = files["monday.csv"].removeprefix(self.title).splitlines()[0]
        path = folder / "export"
        path.mkdir()
        for name, text in files.items():
            content = text.encode(self.encoding)
            if self.packing == "gz":
                (path / f"{name}.gz").write_bytes(gzip.compress(content))
            else:
                (path / name).write_bytes(content)
        if self.packing != "zip":
            return path if len(files) > 1 else next(path.iterdir())
        with zipfile.ZipFile(folder / "export.zip", "w") as archive:
            for file in path.iterdir():
                archive.write(file, f"export/{file.name}")
        return folder / "export.zip"


def saved_with(**how):
    return lambda export, rng: vars(export).update(how)


def with_columns(**columns):
    def change(export, rng):
        export.rows = pd.concat([pd.DataFrame(columns, export.rows.index), export.rows], axis=1)

    return change


def respelt(column, spellings):
    def change(export, rng):
        for usual, others in spellings.items():
            rows = export.rows.index[export.rows[column] == usual]
            for other, row in zip(others, rng.permutation(rows), strict=False):
                export.rows.loc[row, column] = other

    return change


def late_channel(export, rng):
    export.rows.loc[export.rows["channel"] == rng.choice(list("ABC")), "time"] += pd.Timedelta(
        seconds=rng.integers(1, 3)
    )


def spoilt_direction(export, rng):
    export.rows.loc[rng.choice(export.rows.index), "direction"] = rng.choice(["", "#REF!", "N-"])


def overflow(export, rng):
    export.rows["values"][rng.choice(export.rows.index)][10] = rng.choice([655.35, -9999, 32.767, 1e12, np.inf])


def negative_one_way(export, rng):
    for curve in export.rows["values"][export.rows["throw"] % 2 == 1]:
        curve *= -1


def shuffled(export, rng):
    export.rows = export.rows.sample(frac=1, random_state=rng)


def duplicated_rows(export, rng):
    export.rows = export.rows.loc[[*export.rows.index, *export.rows.index[:3]]].reset_index(drop=True)


CHANGES = {
    "numbered extras": with_columns(temp1=11, temp2=12.5, temp3=13, temp4=14),
    "a device column first": with_columns(device="CSM-2"),
    "a depot under 单位": with_columns(单位="北京电务段"),
    "one station": with_columns(station="East"),
    "spellings of a turnout": respelt("turnout", {"P01": ["p01", "Ｐ01", "P 01"]}),
    "spellings of a label": respelt(
        "label", {"hard locking": ["hard_locking", "锁闭困难"], "normal": ["good", "正常"]}
    ),
    "a late channel": late_channel,
    "a spoilt direction": spoilt_direction,
    "an overflow": overflow,
    "negative one way": negative_one_way,
    "shuffled": shuffled,
    "duplicated rows": duplicated_rows,
    "a column for each sample": saved_with(layout="columns"),
    "a row for each sample": saved_with(layout="rows"),
    "an offset": saved_with(time_format="%Y-%m-%dT%H:%M:%S+08:00"),
    "days first": saved_with(time_format="%d/%m/%Y %H:%M:%S"),
    "Chinese headers": saved_with(headers={"turnout": "道岔名称", "time": "动作时间", "values": "曲线数值"}),
    "GB18030": saved_with(encoding="gb18030"),
    "UTF-16": saved_with(encoding="utf-16"),
    "semicolons": saved_with(separator=";"),
    "a title": saved_with(title="Curves for March\n\n"),
    "overlapping exports": saved_with(overlap=True),
    "ids that restart": saved_with(overlap=True, restart_ids=True),
    "a day without throws": saved_with(empty_day=True),
    "gzipped": saved_with(packing="gz"),
    "zipped": saved_with(packing="zip"),
}


def assert_clean_after(names, folder, rng):
    export = Export()
    for name in names:
        CHANGES[name](export, rng)
    curves = read_curves(export.save(folder))
    assert curves.meta[list(FACTS)].to_dict("list") == FACTS.to_dict("list"), names
    assert curves.channels == ("A", "B", "C")
    assert np.allclose(curves.values, CURVES), names
    remarks = [*curves.notes, *curves.skipped["reason"]]
    assert all(isinstance(remark, Note) and not remark.zh.isascii() for remark in remarks)


@pytest.mark.parametrize("name", CHANGES)
def test_each_change_alone(name, tmp_path):
    assert_clean_after([name], tmp_path, np.random.default_rng(0))


@pytest.mark.parametrize("seed", range(40))
def test_changes_composed_at_random(seed, tmp_path):
    rng = np.random.default_rng(seed)
    assert_clean_after([name for name in CHANGES if rng.random() < 0.3], tmp_path, rng)


SPOILERS = {
    "differ in label": lambda rows: rows.assign(label=rows["label"].mask(rows["channel"] == "B", "oil leak")),
    "current_unit": lambda rows: rows.assign(values=rows["values"] * 1000),
    "the unit 'kA'": lambda rows: rows.assign(unit="kA"),
}


@pytest.mark.parametrize("seed", range(10))
def test_what_no_reader_can_settle_is_named_among_any_other_changes(seed, tmp_path):
    rng = np.random.default_rng(seed)
    export = Export()
    for name in CHANGES:
        if rng.random() < 0.3:
            CHANGES[name](export, rng)
    cause = list(SPOILERS)[seed % len(SPOILERS)]
    export.rows = SPOILERS[cause](export.rows)
    with pytest.raises(InputError, match=cause):
        read_curves(export.save(tmp_path))


@pytest.fixture
def read(tmp_path):
    """Read one text as a file, or a dictionary of them as a folder."""

    def read_files(content, labels=None, **options):
        files = content if isinstance(content, dict) else {"x.csv": content}
        for name, text in files.items():
            (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "in" / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        if labels:
            (tmp_path / "labels.csv").write_text(labels, encoding="utf-8")
        path = tmp_path / "in" / ("" if isinstance(content, dict) else "x.csv")
        return read_curves(path, labels and tmp_path / "labels.csv", ReadOptions(**options))

    return read_files


def said(curves, words):
    return any(words in note for note in curves.notes)


def throw(turnout, hour=8):
    return f'turnout,time,values\n{turnout},2024-03-01 {hour:02}:00:05,"0,{hour},2,0"\n'


def test_a_name_at_two_stations_is_two_turnouts(read):
    curves = read(
        'station,turnout,time,values\nEast,1#,2024-03-01,"1,2,3"\nWest,1#,2024-03-01,"1,2,3"\nwest,1#,2024-03-02,"1,2,0"'
    )
    assert curves.meta["turnout"].tolist() == ["East/1#", "West/1#", "West/1#"]


@pytest.mark.parametrize(
    ("folders", "turnouts"),
    [
        (["East/2024-03", "West/2024-03"], ["East/P1", "West/P1"]),
        (["2024年3月/北京南", "2024年3月/天津"], ["北京南/P1", "天津/P1"]),
        (["station1", "station2"], ["station1/P1", "station2/P1"]),
        (["East March", "East April"], ["P1", "P1"]),
        (["2024/03", "2024/04"], ["P1", "P1"]),
        (["week 1", "old"], ["P1", "P1"]),
        (["normal", "jam"], ["P1", "P1"]),
    ],
)
def test_subfolders_are_stations_unless_they_are_dates_batches_or_classes(read, folders, turnouts):
    files = {f"{folder}/x.csv": throw("P1", hour) for hour, folder in enumerate(folders, 1)}
    assert read(files).meta["turnout"].tolist() == turnouts
    assert read(files, station_folders=False).meta["turnout"].tolist() == ["P1", "P1"]


def test_two_machines_of_one_turnout_stay_apart(read):
    curves = read('道岔,转辙机,时间,曲线\n1#,J1,2024-03-01 08:00:00,"1,2,3"\n1#,J2,2024-03-01 08:00:01,"2,3,4"')
    assert curves.meta["turnout"].tolist() == ["1# J1", "1# J2"]


def test_merged_cells(read):
    curves = read(
        'turnout,time,channel,values\nP1,2024-03-01,A,"1,2,0"\n,,B,"2,3,0"\nP2,2024-03-02,A,"3,4,0"\n,,B,"4,5,0"'
    )
    assert np.array(curves.values).tolist() == [[[1, 2, 0], [2, 3, 0]], [[3, 4, 0], [4, 5, 0]]]


def test_a_quick_throw_back_is_not_joined_to_a_throw_that_lacks_its_channel(read):
    curves = read('time,direction,channel,values\n2024-03-01 08:00:00,N-R,A,"1,2,0"\n2024-03-01 08:00:02,R-N,B,"2,3,0"')
    assert len(curves) == 2


def test_order_holds_across_a_change_of_the_clocks(read):
    times = ["02:50:00+02:00", "02:10:00+01:00", "02:10:00+02:00"]
    content = "time,values\n" + "".join(f'2025-10-26T{time},"{n},1,0"\n' for n, time in enumerate(times))
    curves = read(content, labels="time,label\n2025-10-26T01:10:00Z,jam")
    assert [curve[0, 0] for curve in curves] == [2, 0, 1]
    assert curves.meta["time"].diff().dt.total_seconds().tolist()[1:] == [2400, 1200]
    assert curves.labels.tolist() == ["", "", "jam"]


def test_a_cell_cut_by_excel_is_no_curve(read):
    long = ",".join(["2.25"] * 7000)
    curves = read(f'turnout,values\nP1,"{long[:32_767]}"\nP2,"1,2,3"')
    assert curves.meta["turnout"].tolist() == ["P2"]
    assert "32,767" in curves.skipped["reason"][0]
    assert len(read(f'turnout,values\nP1,"{long[:32_767]}"\nP2,"{long}"')) == 2


def test_a_file_that_ends_in_mid_curve(read):
    curves = read('turnout,values\nP1,"0,5,2,2,0"\nP2,"0,5,2')
    assert curves.meta["turnout"].tolist() == ["P1"]
    assert curves.skipped.to_numpy().tolist() == [["x.csv", 3, "the file ends in the middle of this row"]]


def test_samples_stamped_to_the_second_are_one_throw_until_a_pause(read):
    rows = [f"P1,2024-03-01 0{hour}:00:0{n // 5},{n}" for hour in (1, 2) for n in range(15)]
    assert [curve[0].tolist() for curve in read("turnout,time,current\n" + "\n".join(rows))] == [list(range(15))] * 2


def test_an_overflow_is_named_and_a_true_spike_is_kept(read):
    curves = read(
        'channel,values\ncurrent,"0,9,2,655.35,2,2,0"\ncurrent,"0,9,2,28,2,2,0"\ncurrent,"0,9,-99.99,-99.99,-99.99,2,0"'
    )
    assert [curve[0, 3] for curve in curves[:2]] == [2, 28]
    assert curves.complete[:, 0].tolist() == [True, True, False]
    assert said(curves, "655.35, sample 4 of x.csv, row 2")


def test_other_channels_are_kept_and_said_to_be_unjudged(read):
    curves = read('channel,values\nA,"0,2,0"\nA相电压,"0,380,0"\nforce,"0,3,0"')
    assert curves.channels == ("A", "voltage_A", "force")
    assert said(curves, "Other channels (force)")
    assert said(read('current,voltage\n"0,2,0","0,380,0"'), "'voltage' is not a current or a power")


@pytest.mark.parametrize(
    ("header", "cells"), [("temperature", ["-5", "20℃"]), ("Temp (°F)", ["23", "68"]), ("气温", ["−5", "20.0"])]
)
def test_temperatures_are_in_celsius(read, header, cells):
    curves = read(f"{header},values\n" + "".join(f'{cell},"1,2,0"\n' for cell in [*cells, "-9999", ""]))
    assert curves.meta["temperature"].tolist() == pytest.approx([-5, 20, np.nan, np.nan], nan_ok=True)
    assert said(curves, "'-9999'")


@pytest.mark.parametrize(
    ("header", "axis", "column", "names"),
    [
        ("t,throw1,throw2", ["0.01,", "0.02,", "0.03,", "0.04,", "0.05,"], "operation_id", ["throw1", "throw2"]),
        ("time (ms),P1,P2,P3,P4", ["0,", "10,", "20,", "30,", "40,"], "turnout", ["P1", "P2", "P3", "P4"]),
        ("curve 1,curve 2", [""] * 5, "operation_id", ["curve 1", "curve 2"]),
        ("turnout,W1,W2\ndirection,N-R,R-N", ["0,", "0.01,", "0.02,", "0.03,", "0.04,"], "direction", ["N-R", "R-N"]),
    ],
)
def test_a_column_for_each_throw(read, header, axis, column, names):
    expected = np.array([0, 9, 2, 2, 0]) + np.arange(len(names))[:, None] / 10
    curves = read(
        "\n".join([header, *(at + ",".join(map(str, row)) for at, row in zip(axis, expected.T, strict=True))])
    )
    assert np.allclose(np.array(curves.values)[:, 0], expected)
    assert curves.meta[column].tolist() == names
    assert curves.intervals[0] == (0.01 if axis[0] else 0.04)


@pytest.mark.parametrize("inrush", ["2,000", "2.000", "2\xa0000", "2.000,0"])
def test_thousands_in_any_style(read, inrush):
    assert read(f"turnout;s0;s1;s2;s3\nP1;0;{inrush};640;0")[0].tolist() == [[0, 2000, 640, 0]]


def test_a_count_of_the_rows_does_not_turn_a_table_on_its_side(read):
    curves = read("index,p1,p2,p3,p4,p5\n" + "".join(f"{n},0,9.{n},2,2,0\n" for n in range(6)))
    assert curves.lengths.tolist() == [5] * 6


def test_runs_of_columns_for_each_phase(read):
    curves = read("turnout,A1,A2,A3,A4,B1,B2,B3,B4\nP1,0,1,2,0,0,3,4,0")
    assert (curves.channels, curves[0].tolist()) == (("A", "B"), [[0, 1, 2, 0], [0, 3, 4, 0]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("operation_id,label,current\n1,jam,0\n1,jam,2\n1,normal,1", "row 4: rows of one operation differ in label"),
        ('unit,values\nkA,"1,2,3"', "the unit 'kA' isn't known"),
        ('Kurve,turnout,temp1,temp2,temp3,temp4\n"0,5,2,0",P1,1,2,3,4', "no column of samples"),
        ({"x.mat": b"MATLAB 5.0"}, "CSV, TSV, xlsx"),
        (b"\x93NUMPY\x01\x00v\x00\x02\x03\x04", "not a format that is read. CSV, TSV, xlsx"),
        ({"x.csv.gz": b"\x1f\x8b\x08 cut short"}, "can't be unpacked"),
        (
            {
                "a.csv": 'time,label,values\n2024-03-01 08:00:05,jam,"1,2,0"',
                "b.csv": 'time,label,values\n2024-03-01 08:00,normal,"1,2,0"',
            },
            "same operation another label",
        ),
    ],
)
def test_a_refusal_names_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("name", ["x.mat", "x.npy", "x.json"])
def test_other_formats_are_told_which_are_read(tmp_path, name):
    (tmp_path / name).write_text('[{"values": [1, 2, 3]}]')
    with pytest.raises(InputError, match=rf"\{Path(name).suffix} is not a format that is read. CSV, TSV, xlsx"):
        read_curves(tmp_path / name)


def test_a_corrected_operations_table_is_matched_by_id_whatever_excel_did_to_its_dates(read):
    name = read(throw("P1")).meta["operation_id"][0]
    curves = read(throw("P1"), labels=f"operation_id,turnout,time,diagnosis\n{name},P1,01/03/2024 08:00,锁闭困难")
    assert curves.labels.tolist() == ["锁闭困难"]


def test_labels_follow_a_respelt_turnout_and_a_time_without_seconds(read):
    assert read(throw("007"), labels="turnout,time,label\n7,2024/3/1 8:00,jam").labels.tolist() == ["jam"]


KEPT_IDS = {
    'station,turnout,time,values\nEast,p 01,2024-03-01 08:00:05,"1,2,0"\nWest,P01,2024-03-02 08:00:05,"1,2,0"': [
        "op-04fd11dbd3b8",
        "op-7317398a02d3",
    ],
    'turnout,time,values\nP1,2025-10-26T02:10:00+02:00,"1,2,0"\nP1,2025-10-26T02:10:00+01:00,"1,3,0"': [
        "op-38fff8de918c",
        "op-38fff8de918c_2",
    ],
    'channel,values\nA,"0,-5,-2,-2,0"\nA,"0,5,655.35,2,0"\nA,"0,5,,2,0"': [
        "op-f0ee04bccfa4",
        "op-ab8639ea9eec",
        "op-52adcc54ef1e",
    ],
}


@pytest.mark.parametrize("content", KEPT_IDS)
def test_ids_are_those_that_the_first_release_gave(read, content):
    assert read(content).meta["operation_id"].tolist() == KEPT_IDS[content]
