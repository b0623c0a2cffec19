"""Whose each file is, however a class's work arrives."""

import gzip
import io
import zipfile

import pandas as pd
import pytest

from turnout_lib import InputError
from turnout_lib.book.course.hand_ins import sort_by_student
from turnout_lib.book.course.roll import read_roll

CLASS = {"01-张三": "张三", "02-张三": "张三", "03-Ada": "Ada", "04-Ada-King": "Ada King", "05-Bob": "Bob"}


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packing:
        for name, content in files.items():
            packing.writestr(name, content)
    return archive.getvalue()


@pytest.fixture(params=["folder", "zip"])
def sort(request, tmp_path):
    """Hand in these files, and return each student's contents, the reasons for holding, and the strays."""

    def hand_in(files, students=CLASS):
        (path := tmp_path / "all.zip").write_bytes(zipped(files))
        if request.param == "folder":
            zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(path := tmp_path / "all")
        work, strays = sort_by_student(path, students)
        contents = {name: [file.read().decode() for file in own.files] for name, own in work.items() if own.files}
        return contents, {name: " ".join(own.held) for name, own in work.items() if own.held}, strays

    return hand_in


def test_zips_within_zips_are_opened(sort):
    files = {
        "2027Ada_v2.zip": zipped({"work/tables.zip": zipped({"answers.csv": "a"}), "__MACOSX/._x": "litter"}),
        "Ada King_1234_assignsubmission_file_/x.ZIP": zipped({"answers.csv": "k"}),
        "Adam.csv": "nobody's",
    }
    assert sort(files) == ({"03-Ada": ["a"], "04-Ada-King": ["k"]}, {}, ["Adam.csv"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Bob.rar", b"Rar!"),
        ("Bob/w.7z", b"7z"),
        ("Bob.tar.gz", gzip.compress(b"x")),
        ("Bob.zip", zipped({"a.csv": "a"})[:40]),
        ("Bob.zip", b""),
    ],
    ids=["rar", "7z", "tar.gz", "cut short", "empty"],  # an archive's bytes hold the time
)
def test_an_archive_that_cannot_be_opened_holds_only_its_owner(sort, name, content):
    contents, held, strays = sort({name: content, "Ada.csv": "a"})
    assert (contents, list(held), strays) == ({"03-Ada": ["a"]}, ["05-Bob"], [])
    assert held["05-Bob"].startswith(name)


def test_namesakes_are_held_until_the_folder_is_renamed(sort):
    contents, held, strays = sort({"张三/answers.csv": "?", "Bob.csv": "b"})
    assert (contents, list(held), strays) == ({"05-Bob": ["b"]}, ["01-张三", "02-张三"], ["张三"])
    assert "Rename it after one of: 01-张三, 02-张三" in held["01-张三"]


def test_the_outermost_name_decides_and_inner_ones_part_namesakes(sort):
    files = {"张三.zip": zipped({"02-张三/answers.csv": "z"}), "Bob/04-Ada-King/answers.csv": "b"}
    assert sort(files) == ({"02-张三": ["z"], "05-Bob": ["b"]}, {}, [])


def test_a_class_list_may_be_the_registrys_table(tmp_path):
    table = pd.DataFrame(
        {"序号": [1, 2], "学号": [2021001, 2021002], "姓名": ["张三", "Ada King"], "班级": "信号 1 班"}
    )
    table.to_excel(tmp_path / "class.xlsx", index=False, startrow=2)
    table.to_csv(tmp_path / "class.csv", index=False, encoding="gb18030")
    for file in ("class.xlsx", "class.csv"):
        assert read_roll(tmp_path / file) == ["2021001 张三", "2021002 Ada King"]
    (tmp_path / "names.csv").write_text("张三\n\nAda King\n", encoding="utf-8")
    assert read_roll(tmp_path / "names.csv") == ["张三", "Ada King"]


def test_a_list_with_student_numbers_finds_either_the_name_or_the_number(sort):
    students = {
        "01-2021001-张三": "2021001 张三",
        "02-2021002-张三": "2021002,张三",
        "03-李四-2021003": "李四\t2021003",
    }
    files = {"张三2021002.csv": "2", "2021001.csv": "1", "李四.csv": "3"}
    assert sort(files, students) == (dict(zip(students, (["1"], ["2"], ["3"]), strict=True)), {}, [])


def test_the_folder_of_the_whole_class_is_no_students(sort):
    files = {"homework-01/01/answers.csv": "1", "homework-01/02/answers.csv": "2"}
    assert sort(files, {"01": "", "02": ""}) == ({"01": ["1"], "02": ["2"]}, {}, [])


def test_a_class_in_a_rar_is_refused(tmp_path):
    (tmp_path / "all.rar").write_bytes(b"Rar!")
    with pytest.raises(InputError, match="Unpack"):
        sort_by_student(tmp_path / "all.rar", CLASS)
