import pandas as pd
import pytest
from typer.testing import CliRunner

from turnout_lib import InputError, diagnose_logs, load_model, read_logs, train
from turnout_lib.cli import app
from turnout_lib.readers.classes import attach_classes
from turnout_lib.readers.options import ReadOptions
from turnout_lib.station.model.summary import describe

NOTES = {"Radar": "radar signal lost", "Tacho": "wheel sensor stuck", "Radio": "session dropped"}
PLACES = ["north", "south", "east", "west"]


@pytest.fixture
def notes(tmp_path):
    rows = [(f"{text} {place}", label) for label, text in NOTES.items() for place in PLACES]
    pd.DataFrame(rows, columns=["text", "label"]).to_csv(tmp_path / "notes.csv", index=False)
    return tmp_path / "notes.csv"


def with_classes(notes, table):
    (path := notes.with_name("classes.csv")).write_text(table, "utf-8")
    return attach_classes(read_logs(notes), path, ReadOptions())


def test_the_command_takes_descriptions_and_the_hierarchy_from_a_file(notes, tmp_path):
    table = "一级类别,二级类别,描述\n测速,radar,多普勒雷达被积雪遮挡\n,TACHO,车轮空转\n无线,Radio,电台注册失败\n无线,Modem,无\n"
    (tmp_path / "classes.csv").write_text(table, "utf-8-sig")
    result = CliRunner().invoke(
        app, ["train", str(notes), "--classes", str(tmp_path / "classes.csv"), "--out", str(tmp_path / "m")]
    )
    assert "describes 3 classes, and gives 3 a first level" in result.output
    assert "left out: Modem" in result.output
    (tmp_path / "new.csv").write_text("text\n雷达积雪\n雨天车轮空转\n电台注册不上\n", "utf-8")
    found = diagnose_logs(read_logs(tmp_path / "new.csv"), load_model(tmp_path / "m"))[0]
    assert found["diagnosis"].tolist() == ["Radar", "Tacho", "Radio"]
    assert found["level1"].tolist() == ["测速", "测速", "无线"]


def test_a_first_level_description_holds_for_each_class_under_it(notes):
    logs = with_classes(notes, "label,label2,description\nspeed,Radar,snow\nspeed,Tacho,\n")
    assert logs.descriptions == {"Radar": ["snow"]}
    logs.meta.assign(text=logs.texts).to_csv(notes, index=False)
    assert with_classes(notes, "label,description\nSpeed,odometry\n").descriptions == {
        "Radar": ["odometry"],
        "Tacho": ["odometry"],
    }


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("label,colour\nRadar,red\n", "at least two of"),
        ("label,description\nBrake,air\n", "none of its classes"),
        ("label,label2\nspeed,Radar\nradio,radar\n", "row 3: an earlier row"),
    ],
)
def test_a_wrong_table_of_classes_is_refused(notes, table, message):
    with pytest.raises(InputError, match=message):
        with_classes(notes, table)


def test_the_score_stands_beside_that_of_guessing_the_largest_class(notes):
    said = describe(train(read_logs(notes)[:10]))
    assert "Always guessing the largest class, Radar, has an accuracy of 40.0%." in said
    assert "not clearly above" not in said
    noise = read_logs(notes)
    noise.meta["label"] = ["a", "a", "a", "b", "a", "a", "b", "a", "a", "b", "a", "a"]
    assert "a, has an accuracy of 75.0%.\nThe model's accuracy is not clearly above" in describe(train(noise))
