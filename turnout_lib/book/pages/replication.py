"""What a replication chapter says of its choices and comparisons."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from turnout_lib.book.pages import show
from turnout_lib.book.pages.page import Page
from turnout_lib.errors import InputError
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
from turnout_lib.evaluation.outcome import ASSUMED, LEAK_FREE, PUBLISHED, SAME_MACHINES
from turnout_lib.evaluation.verdicts import NEW_MACHINES, STEPS, Headline
from turnout_lib.notes import counted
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
    origin = f"Recorded on the validation machines of {counted(fleets, 'simulated development fleet')}."
    show.table(choice_table(evidence, question, score), f"{caption} {origin}", folded=folded)


def standing(difference: np.ndarray, other: str, no_verdict: str = "") -> str:
    """How a method stands against ``other``, from their paired ``difference``. With ``no_verdict``, only the number."""
    found = interval(difference)
    if no_verdict:
        return f"differs from {other} by {found:+.1%}"
    words = "is ahead of" if found.low > 0 else "is behind" if found.high < 0 else "can't be told apart from"
    return f"{words} {other}, with a difference of {found:+.1%}"


def show_protocols(page: Page, headline: Headline) -> None:
    """The method's score under each protocol, and what each step between two of them costs."""
    meanings = {
        ASSUMED: "with the leaks that the paper's text allows, but doesn't state",
        PUBLISHED: "as the paper states it",
        SAME_MACHINES: "no leak, but split at random",
        LEAK_FREE: f"no leak, on {page.unseen}",
    }
    gaps = {STEPS[cause][0]: (cause, format(interval(gap), "+.1%")) for cause, gap in headline.gaps.items()}
    shown = [name for name in meanings if name in (*gaps, PUBLISHED, LEAK_FREE)]
    rows = []
    for name in shown:
        cause, gap = gaps.get(name, ("", ""))
        cause = f"testing on {page.unseen}" if cause == NEW_MACHINES else cause
        rows.append([meanings[name], format(interval(headline.protocols[name]), ".1%"), gap, cause])
    table = pd.DataFrame(rows, shown, ["protocol", headline.score, "above the next row by", "because of"], dtype=object)
    if PUBLISHED not in gaps and SAME_MACHINES in gaps:  # the paper states no leak, so those two rows are one
        table = table.drop(index=PUBLISHED).rename(index={SAME_MACHINES: PUBLISHED})
    show.table(
        table, f"{headline.method} under each protocol. Each row differs from the next in one way.", name="protocols"
    )


def show_repair(page: Page, headline: Headline) -> None:
    """Whether the repair helps, and how the repaired method stands against the best rival that has the same input."""
    repaired = headline.repaired_score
    rival = f"the best rival on the same input, {headline.repaired_rival} ({interval(headline.repaired_rival_score).value:.1%})"
    show.say(
        f"Repaired, its {headline.score} is {interval(repaired):.1%}. It "
        f"{standing(repaired - headline.leak_free, 'the method as it was', page.no_verdict)}. It "
        f"{standing(repaired - headline.repaired_rival_score, rival, page.no_verdict)}."
    )
