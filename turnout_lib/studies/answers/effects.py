"""What each paper's leak is worth, and what each of its components adds. Both come from the papers' own chapters."""

from collections.abc import Mapping
from importlib import import_module
from types import ModuleType

import numpy as np
import pandas as pd

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
from turnout_lib.evaluation.verdicts import NOT_TESTABLE, STEPS, Claim, Headline
from turnout_lib.studies.papers.table import PAPERS

Papers = Mapping[str, Evidence]


def _judge_of(paper: str) -> ModuleType:
    return import_module(f"turnout_lib.studies.papers.{paper}.claims")


def claims(papers: Papers) -> dict[str, list[Claim]]:
    """Every claim of each paper, as its chapter judges it."""
    return {paper: _judge_of(paper).claims(papers[paper]) for paper in PAPERS}


def headlines(papers: Papers) -> dict[str, Headline]:
    """What became of each paper."""
    return {paper: _judge_of(paper).headline(papers[paper]) for paper in PAPERS}


def gaps(headlines: Mapping[str, Headline]) -> dict[str, dict[str, np.ndarray]]:
    """For each cause of a gap between protocols, the draws of what it is worth in each paper that has it."""
    return {
        cause: {paper.method: paper.gaps[cause] for paper in headlines.values() if cause in paper.gaps}
        for cause in STEPS
    }


def repairs(headlines: Mapping[str, Headline]) -> pd.DataFrame:
    """What each repair gains, and how the repaired method stands against the best rival that has the same input."""
    rows = {
        paper.method: {
            "before": f"{interval(paper.leak_free).value:.1%}",
            "after": f"{interval(paper.repaired_score).value:.1%}",
            "gain": f"{interval(paper.repaired_score - paper.leak_free):+.1%}",
            "best rival": f"{interval(paper.repaired_rival_score).value:.1%}",
            "lead over it": f"{interval(paper.repaired_score - paper.repaired_rival_score):+.1%}",
        }
        for paper in headlines.values()
    }
    return pd.DataFrame(rows, dtype=object).T


def side(draws: np.ndarray) -> int:
    """1 if a quantity's whole interval lies above zero, -1 if below, and otherwise 0."""
    found = interval(draws)
    return int(found.low > 0) - int(found.high < 0)


def components(claims: Mapping[str, list[Claim]]) -> dict[str, np.ndarray]:
    """The draws of what each part gains, for every claim that a part of a method helps."""
    return {
        f"{PAPERS[paper].title[0]}: {claim.component}": claim.gain
        for paper, own in claims.items()
        for claim in own
        if claim.gain is not None and claim.verdict != NOT_TESTABLE
    }
