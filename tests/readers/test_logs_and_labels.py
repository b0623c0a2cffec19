import shutil

import pytest

from turnout_lib import InputError, read_curves, read_logs, read_maintenance
from turnout_lib.files import SHIPPED

SAMPLES = SHIPPED / "data" / "samples"


def test_a_folder_and_a_table_give_the_same_logs(tmp_path):
    table, folder = read_logs(SAMPLES / "logs.csv"), shutil.copytree(SAMPLES / "log-folder", tmp_path / "日志")
    first = folder / "logs" / "log0001.txt"
    first.write_bytes(first.read_text("utf-8").replace("\n", "\r\n").encode("utf-16"))
    (folder / "logs" / "empty.txt").touch()
    logs = read_logs(folder)
    assert logs.texts == table.texts
    assert logs.meta[["label", "label2", "turnout"]].equals(table.meta[["label", "label2", "turnout"]])
    assert (logs.simulated, logs.skipped["file"].tolist()) == (True, ["logs/empty.txt"])


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("turnout,time,label\nNA,2024-03-28 15:20:42,a\nNA,2024-03-28 15:20:42,b", "row 3: an earlier row"),
        ("operation_id,label\nnowhere,a", "no label matches"),
        ("operation_id,label\nnowhere,", "no row has a label"),
        ("turnout,label\nNA,a", "need an 'operation_id'"),
    ],
)
def test_labels_that_cannot_be_matched_are_refused(tmp_path, labels, message):
    (tmp_path / "labels.csv").write_text(labels)
    with pytest.raises(InputError, match=message):
        read_curves(SAMPLES / "plain.csv", tmp_path / "labels.csv")


def test_ids_that_excel_would_change_are_guarded_and_still_match(tmp_path):
    (tmp_path / "curves.csv").write_text('operation_id,values\n007,"1,2,3"\n1-3,"1,3,2"\n')
    (tmp_path / "labels.csv").write_text("operation_id,label\nop-007,Jam\n1-3,jam\n8,jam")
    curves = read_curves(tmp_path / "curves.csv", tmp_path / "labels.csv")
    assert curves.meta["operation_id"].tolist() == ["op-007", "op-1-3"]
    assert len(set(curves.labels)) == 1
    assert any("1 label matches nothing" in note for note in curves.notes)


def test_maintenance():
    assert read_maintenance(SAMPLES / "maintenance.csv")[["turnout", "time"]].astype(str).to_numpy().tolist() == [
        ["007", "2024-03-20"],
        ["1/3", "2024-04-02"],
    ]


def labelled(folder, throws, labels):
    rows = "".join(f'{throw},"0,{number},2,0"\n' for number, throw in enumerate(throws, 1))
    (folder / "curves.csv").write_text(f"turnout,time,direction,values\n{rows}")
    (folder / "labels.csv").write_text(labels)
    return read_curves(folder / "curves.csv", folder / "labels.csv")


AT = "2024-03-01 08:00"
THERE_AND_BACK = [f"P1,{AT}:05,N-R", f"P1,{AT}:40,R-N"]
TWICE = [f"P1,{AT}:05,N-R"] * 2


@pytest.mark.parametrize(
    ("throws", "labels"),
    [
        (TWICE, f"turnout,time,label\nP1,{AT}:05,jam\nP1,{AT}:05,Jam"),
        (TWICE, f"turnout,time,label\nP1,{AT}:05,jam"),
        (THERE_AND_BACK, f"turnout,time,label\nP1,{AT},jam\nP1,{AT},jam"),
        ([f"P1,{AT}:05,N-R", f"P2,{AT}:05,N-R"], f"time,label\n{AT}:05,jam\n{AT}:05,jam"),
    ],
)
def test_throws_that_share_a_key_get_the_label_that_their_rows_agree_on(tmp_path, throws, labels):
    curves = labelled(tmp_path, throws, labels)
    assert curves.labels.tolist() == ["jam", "jam"]
    assert any("all are labelled" in note for note in curves.notes)


@pytest.mark.parametrize(
    ("throws", "labels", "advice"),
    [
        (TWICE, f"turnout,time,label\nP1,{AT}:05,jam\nP1,{AT}:05,normal", "'operation_id'"),
        (THERE_AND_BACK, f"turnout,time,label\nP1,{AT},jam", "'direction'"),
        (THERE_AND_BACK, f"turnout,time,channel,label\nP1,{AT},A,jam\nP1,{AT},B,jam", "'direction'"),
        ([f"P1,{AT}:05,N-R", f"P1,{AT}:40,N-R"], f"turnout,time,label\nP1,{AT},jam", "seconds"),
        ([f"P1,{AT}:05,N-R", f"P2,{AT}:05,N-R"], f"time,label\n{AT}:05,jam", "'turnout'"),
    ],
)
def test_a_label_that_may_be_either_throws_is_refused_with_what_would_settle_it(tmp_path, throws, labels, advice):
    with pytest.raises(InputError, match=f"row 2: 2 operations.*{advice}"):
        labelled(tmp_path, throws, labels)


@pytest.mark.parametrize("header", ["故障大类,故障子类,发生时间", "Failure mode,Fault subtype,Event time"])
def test_headers_made_of_familiar_words_are_understood(tmp_path, header):
    (path := tmp_path / "logs.csv").write_text(f"{header},text\nradio,timeout,{AT},no answer", encoding="utf-8")
    logs = read_logs(path)
    assert logs.meta[["label", "label2", "time"]].to_numpy().tolist() == [["radio", "timeout", AT]]
    assert not logs.notes


def test_the_time_of_a_fault_is_not_the_time_of_the_visit(tmp_path):
    (path := tmp_path / "visits.csv").write_text(f"道岔,故障时间,维修日期\nP1,{AT},2024-03-09", encoding="utf-8")
    assert str(read_maintenance(path)["time"][0].date()) == "2024-03-09"


def test_every_reader_names_the_columns_that_it_does_not_use(tmp_path):
    path = tmp_path / "x.csv"

    def saved(header, row):
        path.write_text(f"{header},班组,empty\n{row},night,", encoding="utf-8")
        return path

    for notes in (
        read_logs(saved("text", "no answer")).notes,
        read_curves(saved("values", '"1,2,0"')).notes,
        read_curves(SAMPLES / "plain.csv", saved("turnout,time,label", "NA,2024-03-28 15:20:42,jam")).notes,
        read_maintenance(saved("date", AT)).attrs["notes"],
    ):
        assert any("are not used: '班组'." in note for note in notes)
    assert "'故障子类', '班组'" in read_curves(saved("故障子类,values", 'dry,"1,2,0"')).notes[0]


def test_a_test_window_with_a_mistyped_year_is_refused(tmp_path):
    (path := tmp_path / "visits.csv").write_text(
        "date,kind,until\n2024-03-01,replaced,2025-03-01\n2024-03-05,,2025-03-05"
    )
    with pytest.raises(InputError, match=r"row 3: .*48 hours"):
        read_maintenance(path)


def test_only_plain_words_set_a_new_reference_or_end_a_turnout_s_use(tmp_path):
    work = [
        "Reference",
        "accepted as new reference",
        "重设基准",
        "acceptance test",
        "see reference 12",
        "decommissioned",
        "停用后更换",
    ]
    rows = "".join(f"2024-03-0{day},{cell}\n" for day, cell in enumerate(work, 1))
    (path := tmp_path / "visits.csv").write_text(f"date,kind\n{rows}", encoding="utf-8")
    assert read_maintenance(path)["kind"].tolist() == ["reference"] * 3 + ["tested", "", "disused", "replaced"]
