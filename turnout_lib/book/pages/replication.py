"""What a replication chapter says of its choices and comparisons."""

from collections.abc import Sequence

import numpy as np

from turnout_lib.book.pages import show
from turnout_lib.errors import InputError
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
from turnout_lib.studies.papers.trials import choice_table
from turnout_lib.studies.records.store import evidence_of, read_records


def development(study: str, questions: Sequence[str]) -> Evidence:
    """The recorded validation scores for ``questions``. They come from simulated fleets, whatever data the page runs on."""
    records = read_records(study)
    if set(questions) - set(records):
        raise InputError(f"The study {study} lacks some of its records. Run: turnout record {study}")
    return evidence_of(records[question] for question in questions)


def show_choice(evidence: Evidence, question: str, score: str, caption: str, folded: bool = False) -> None:
    """A table of the candidates for one ``question``, which says where its scores come from."""
    fleets = evidence.scores.loc[evidence.scores["setting"] == question, "seed"].nunique()
    origin = f"Recorded on the validation machines of {fleets} simulated development fleet{'s' * (fleets > 1)}."
    show.table(choice_table(evidence, question, score), f"{caption} {origin}", folded=folded)


def standing(difference: np.ndarray, other: str, no_verdict: str = "") -> str:
    """How a method stands against ``other``, from their paired ``difference``. With ``no_verdict``, only the number."""
    found = interval(difference)
    if no_verdict:
        return f"differs from {other} by {found:+.1%}"
    words = "is ahead of" if found.low > 0 else "is behind" if found.high < 0 else "can't be told apart from"
    return f"{words} {other}, with a difference of {found:+.1%}"
