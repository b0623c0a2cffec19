"""The papers, their keys and their marking."""

import json
import re
import zipfile
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from turnout_lib import InputError, ReadOptions
from turnout_lib.book.course.exam.papers import set_papers
from turnout_lib.book.course.exam.questions import PAPERS, Setter
from turnout_lib.book.course.exam.sheets import mark_papers

STUDENTS = ["Ada", "李明", "<b>Bob"]


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    set_papers(STUDENTS, folder, "exam", seed=3)
    return folder


@pytest.fixture
def handed_in(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


def key_of(exam, name="01-Ada"):
    return json.loads((exam / "keys/key.json").read_text("utf-8"))["keys"][name]


def right_sheet(exam, name="01-Ada"):
    key = key_of(exam, name)
    answers = [str(answer["right"]) for answer in key["answers"]]
    return pd.DataFrame({"question": range(1, len(answers) + 1), "answer": answers, "paper": key["code"]})


def marked(exam, handed_in):
    mark_papers(exam, handed_in, handed_in.parent / "marks.csv", ReadOptions())
    return pd.read_csv(handed_in.parent / "marks.csv").set_index("folder")


def chosen(question):
    return question.options["ABCD".index(question.answer)][0]


@pytest.mark.parametrize("paper", PAPERS)
def test_papers_differ_and_no_habit_of_guessing_pays(paper):
    papers = [PAPERS[paper][1](Setter(0, student)) for student in range(25)]
    assert len({tuple(question.answer for question in questions) for questions in papers}) == len(papers)
    choices = [question for questions in papers for question in questions if question.options]
    assert all(len({english for english, _ in q.options}) == len({zh for _, zh in q.options}) == 4 for q in choices)
    assert max(Counter(question.answer for question in choices).values()) < 0.36 * len(choices)
    longest = [chosen(q) == max((english for english, _ in q.options), key=len) for q in choices]
    assert np.mean(longest) < 0.4


def test_answers_agree_with_what_the_question_itself_shows():
    for student in range(15):
        setter = Setter(1, student)
        step = setter.read_the_step()
        on_c = ((step.exhibit.curve[2] > 0.3) & (step.exhibit.curve[1] == 0)).sum() > 10
        assert chosen(step) == ("it locked reverse" if on_c else "it locked normal")

        core = setter.name_the_core()
        cores = ("X1", "X4", "X3") if "lay normal" in core.text[0] else ("X1", "X2", "X5")
        assert cores[core.exhibit.curve[:, -1].argmin()] in chosen(core)

        alarms = setter.count_true_alarms()
        healthy, faulty, caught, _, _, one_in, _ = map(int, re.findall(r"\d+", alarms.text[0].replace(",", "")))
        assert alarms.answer == pytest.approx(100 / (1 + healthy / one_in / (faulty * caught / 10)), abs=0.06)


def test_a_students_folder_holds_no_answer_and_names_stay_text(exam):
    assert sorted(path.name for path in (exam / "students").iterdir()) == ["01-Ada", "02-李明", "03-b-Bob"]
    for path in (exam / "students").rglob("*.html"):
        assert 'class="key"' not in path.read_text("utf-8")
    assert (exam / "keys/01-Ada.html").read_text("utf-8").count('class="key"') == 19
    with pytest.raises(InputError, match="would be lost"):
        set_papers(STUDENTS, exam)


def test_a_paper_answered_in_a_browser_is_marked(exam, handed_in, visit):
    page = visit(exam / "students/02-李明/paper-zh.html", width=375)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    essay = '=1+1, "不能"\n封连'
    for number, answer in enumerate(key_of(exam, "02-李明")["answers"], 1):
        if answer["right"] in list("ABCD"):
            wrong = "B" if answer["right"] == "A" else "A"
            page.check(f"[name=q{number}][value={wrong if number == 1 else answer['right']}]")
        else:
            page.fill(f"[name=q{number}]", str(answer["right"]) or essay)
    with page.expect_download() as download:
        page.click("[name=save]")
    download.value.save_as(handed_in / download.value.suggested_filename)
    book = marked(exam, handed_in)
    assert book.loc["02-李明", ["marks (of 90)", "Q1", "Q2", "essay"]].tolist() == [85, 0, 5, f"'{essay}"]
    assert book.loc["01-Ada", "status"] == "missing"
    assert np.isnan(book.loc["01-Ada", "marks (of 90)"])


def test_a_sheet_as_people_type_it_earns_the_same(exam, handed_in):
    sheet = right_sheet(exam)
    dress = {"A": " a ", "B": "Ｂ", "C": "(c)", "D": "D.", "": ""}
    sheet["answer"] = [dress.get(answer, f"约 {answer.replace('.', ',')} mm") for answer in sheet["answer"]]
    with zipfile.ZipFile(handed_in / "Ada.zip", "w") as archive:
        archive.write(exam / "students/01-Ada/01-Ada-sheet.csv", "blank.csv")
        text = sheet[["answer", "question"]][::-1].to_csv(index=False, sep=";", header=["答案", "题号"])
        archive.writestr("mine.csv", text.encode("gb18030"))
    right_sheet(exam, "02-李明").to_excel(handed_in / "李明.xlsx", index=False, startrow=2)
    assert marked(exam, handed_in)["marks (of 90)"].tolist()[:2] == [90, 90]


@pytest.mark.parametrize(("off_by", "marks"), [(5, 5), (-5, 5), (5.5, 0)])
def test_a_number_is_right_within_its_tolerance(exam, handed_in, off_by, marks):
    sheet = right_sheet(exam)
    sheet.loc[16, "answer"] = str(float(sheet.loc[16, "answer"]) + off_by)
    sheet.to_csv(handed_in / "Ada.csv", index=False)
    assert marked(exam, handed_in).loc["01-Ada", "Q17"] == marks


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda sheet: sheet.assign(paper="exam-000000"), "is for paper exam-000000"),
        (lambda sheet: sheet.assign(answer="A or B"), "needs one letter"),
        (lambda sheet: sheet.assign(answer="A"), "needs one number"),
        (lambda sheet: sheet.assign(answer=""), "no filled-in answer sheet"),
        (lambda sheet: sheet.assign(question=1), "answers question 1 twice"),
        (lambda sheet: sheet.assign(question=sheet["question"] - 1), "no question 0"),
    ],
)
def test_what_cannot_be_marked_is_held_and_stops_nobody_else(exam, handed_in, spoil, reason):
    spoil(right_sheet(exam)).to_csv(handed_in / "Ada.csv", index=False)
    right_sheet(exam, "02-李明").to_csv(handed_in / "李明.csv", index=False)
    (handed_in / "03-b-Bob.rar").write_bytes(b"Rar!")
    book = marked(exam, handed_in)
    assert book["status"].tolist() == ["held", "marked", "held"]
    assert book["marks (of 90)"].isna().tolist() == [True, False, True]
    assert reason in book.loc["01-Ada", "remarks"]


def test_a_copied_sheet_is_held_and_its_owner_named(exam, handed_in):
    right_sheet(exam, "02-李明").to_csv(handed_in / "Ada.csv", index=False)
    ada = marked(exam, handed_in).loc["01-Ada"]
    assert ada["status"] == "held" and "the questions of 02-李明" in ada["remarks"]


def test_the_commands_set_and_mark_the_curve_reading_test(turnout, tmp_path, handed_in):
    (tmp_path / "class.txt").write_text("Ada\n", "utf-8")
    turnout("exam", "--names", tmp_path / "class.txt", "--paper", "curves", "--out", tmp_path / "test")
    right_sheet(tmp_path / "test")[1:].to_csv(handed_in / "01-Ada-sheet.csv", index=False)
    turnout("mark-exam", tmp_path / "test", handed_in, "--out", tmp_path / "marks.xlsx")
    assert pd.read_excel(tmp_path / "marks.xlsx")["marks (of 100)"].tolist() == [90]
