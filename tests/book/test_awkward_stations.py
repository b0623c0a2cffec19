"""What a chapter says is true of the station that it ran on. ``awkward.py`` has more stations than there is time for here."""

import re

import pytest

from tests.book.awkward import page_text

#: A chapter, a station, what the page must say of it, and what it must not.
CASES = [
    ("som-lstm", "ends in faults", "Histories that can be used: 1 of 2", "holds on this data"),
    ("som-lstm", "no times or names", "no history here can be used", "NaT"),
    ("cost-sensitive-rbf", "no healthy class", "needs a normal class that can be tested", "over a healthy one"),
    ("cost-sensitive-rbf", "Chinese names", "The 10 turnouts", "18 turnouts"),
    ("dbn-elm", "a fault for each machine", "count neither as found nor as missed", "accuracy for seed"),
    ("dbn-elm", "one machine", "cut into 3 periods of time", "other turnouts"),
    ("comparison", "rare classes", "can't be tested.*early stop", "equal tuning"),
    ("labeled-lda", "no trains", "divided at random", "trains set aside|other trains"),
]


@pytest.mark.parametrize(("chapter", "station", "said", "unsaid"), CASES, ids=[f"{c[0]}, {c[1]}" for c in CASES])
def test_a_page_is_true_of_its_station(chapter, station, said, unsaid, tmp_path):
    text = page_text(chapter, station, tmp_path)
    assert re.search(said, text)
    assert not re.search(unsaid, text)
    assert not re.search(r"\b(nan|None|inf)\b", text)
