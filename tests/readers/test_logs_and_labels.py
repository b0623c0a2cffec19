import shutil

import pytest

from turnout_lib import InputError, read_curves, read_logs, read_maintenance
from turnout_lib.files import SHIPPED

SAMPLES = SHIPPED / "data" / "samples"


def test_a_folder_and_a_table_give_the_same_logs(tmp_path):
    table, folder = read_logs(SAMPLES / "logs.csv"), shutil.copytree(SAMPLES / "log-folder", tmp_path / "日志")
    first = folder / "logs" / "log0001.txt"
    first.write_bytes(first.read_text().replace("\n", "\r\n").encode("utf-16"))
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
    assert any("1 labels match nothing" in note for note in curves.notes)


def test_maintenance():
    assert read_maintenance(SAMPLES / "maintenance.csv")[["turnout", "time"]].astype(str).to_numpy().tolist() == [
        ["007", "2024-03-20"],
        ["1/3", "2024-04-02"],
    ]
