"""A history and a maintenance file are read, and fitted to the main file, without anything going unsaid."""

import pickle

import pandas as pd
import pytest

from turnout_lib import InputError, read_curves, read_logs, read_maintenance
from turnout_lib.notes import in_language
from turnout_lib.readers.companions import fit_together
from turnout_lib.readers.turnouts import match_turnouts


@pytest.fixture
def save(tmp_path):
    def save_text(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save_text


@pytest.mark.parametrize(
    ("given", "known", "names"),
    [
        ([("", "p 01"), ("", "Ｐ01"), ("", "P02")], [("", "P01")], ["P01", "P01", "P02"]),
        ([("", "7"), ("", "3号道岔"), ("", "1 3")], [("", "007"), ("", "3#"), ("", "13")], ["007", "3#", "1 3"]),
        ([("", "1"), ("", "01")], [("", "01")], ["1", "01"]),
        ([("east", "P1")], [("East", "East/P1"), ("West", "West/P1")], ["East/P1"]),
        ([("East", "East/P1"), ("West", "West/P1")], [("East", "P1")], ["P1", "West/P1"]),
        ([("West", "P1")], [("East", "P1")], ["West/P1"]),
        ([("West", "P1")], [("East", "P1"), ("West", "West/P1")], ["West/P1"]),
        ([("East", "P1")], [("", "P1")], ["P1"]),
        ([("", "East/P1"), ("", "")], [("East", "P1")], ["P1", ""]),
    ],
)
def test_turnouts_get_the_names_that_they_are_known_by(given, known, names):
    given, known = (pd.DataFrame(pairs, columns=["station", "turnout"]) for pairs in (given, known))
    assert match_turnouts(given, known)["turnout"].tolist() == names


def test_a_name_that_fits_two_stations_is_matched_to_neither():
    both = pd.DataFrame({"station": ["East", "West"], "turnout": ["East/P1", "West/P1"]})
    plain = pd.DataFrame({"turnout": ["P1"]})
    for given, known in ((plain, both), (both, plain)):
        notes = []
        assert match_turnouts(given, known, notes).equals(given)
        assert "belong to several stations" in notes[0]


def test_kinds_of_work_and_test_windows(save):
    visits = read_maintenance(
        save(
            "visits.csv",
            "道岔,日期,作业内容,结束时间\n"
            "P1,2024-03-13,涂油、调整密贴,\n"
            "p1,2024-03-13 23:30,扳动试验,00:30\n"
            "P2,2024-03-14,Tested,2024-03-15\n"
            "P2,2024-03-16,oil leak; needs replacing,2024-03-01\n"
            "P2,2024-03-17,Replaced,\n"
            "P3,soon,greased,\n",
        )
    )
    assert list(visits) == ["turnout", "time", "kind", "until"]
    assert visits["turnout"].tolist() == ["P1"] * 3 + ["P2"] * 3
    assert visits["kind"].tolist() == ["greased", "adjusted", "tested", "tested", "", "replaced"]
    assert visits["until"].dropna().astype(str).tolist() == ["2024-03-14 00:30:00", "2024-03-15 23:59:59"]
    assert visits.attrs["skipped"] == [("visits.csv", 7, "'soon' is not a date and time")]
    assert all(any(words in note for note in visits.attrs["notes"]) for words in ("oil leak", "row 5: '2024-03-01'"))


def test_maintenance_without_any_date_is_refused(save):
    with pytest.raises(InputError, match="row 2: 'soon' is not a date"):
        read_maintenance(save("visits.csv", "turnout,date\nP1,soon"))


def test_history_and_maintenance_take_the_files_names_and_clock_and_add_to_its_remarks(save):
    header = "station,turnout,time,values\n"
    curves = read_curves(
        save("now.csv", header + 'East,P01,2024-07-01T09:00+02:00,"1,2,0"\nWest,P01,2024-07-01T10:00+02:00,"1,2,0"')
    )
    history = read_curves(
        save("past.csv", header + 'East,p 01,2024-01-01T09:00+01:00,"1,2,0"\nEast,p 01,2024-01-02,"1,x"')
    )
    visits = read_maintenance(
        save("visits.csv", "station,turnout,date\nWest,,2024-05-01\nEast,P9,2024-05-02\nEast,P01,")
    )
    inputs = fit_together(curves, history, visits)

    assert inputs.history.meta[["turnout", "time"]].to_numpy().tolist() == [
        ["East/P01", pd.Timestamp("2024-01-01 10:00")]
    ]
    assert sorted(inputs.maintenance["turnout"]) == ["East/P9", "West/P01"]
    reasons = pickle.loads(pickle.dumps(inputs.curves.skipped))["reason"]
    assert reasons.tolist() == ["History: 'x' is not a number", "Maintenance: no date"]
    assert [in_language(reason, "zh") for reason in reasons] == ["历史数据：“x”不是数字", "维修记录：没有日期"]
    assert any(note.startswith("History: 1 row was skipped") for note in inputs.curves.notes)
    assert any("no throws, such as East/P9" in note for note in inputs.curves.notes)


def test_a_message_from_another_train_or_time_is_no_duplicate(save):
    rows = ["T1,2025-01-01 08:00", "T2,2025-01-01 08:00", "T1,2025-01-02 08:00", "t1,2025-01-01 08:00"]
    logs = read_logs(save("logs.csv", "train,time,text\n" + "".join(f"{row},No radio message\n" for row in rows)))
    assert logs.meta["turnout"].tolist() == ["T1", "T2", "T1"]
    assert logs.skipped["row"].tolist() == [5]
