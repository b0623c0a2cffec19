"""From a paper's claim and our scores to one of four verdicts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from turnout_lib.evaluation.evidence import Evidence, Interval, interval
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED

HOLDS, FAILS, UNCLEAR, NOT_TESTABLE = "holds on this data", "fails on this data", "no clear difference", "not testable"
VERDICTS = (HOLDS, FAILS, UNCLEAR, NOT_TESTABLE)
#: Times vary from run to run, so one must be this many times another to count as different.
CLEARLY_FASTER = 1.25


@dataclass(frozen=True)
class Claim:
    """A row of a chapter's last table."""

    claim: str
    reported: str
    as_published: str = ""
    leak_free: str = ""
    verdict: str = NOT_TESTABLE


def verdict(found: Interval, above: float = -np.inf, below: float = np.inf, slack: float = 1) -> str:
    """Whether the whole interval lies between the bounds, wholly outside them, or neither. ``slack`` widens a ratio's."""
    low, high = found.low / slack, found.high * slack
    if np.isnan(found.value):
        return NOT_TESTABLE
    if low > above and high < below:
        return HOLDS
    return FAILS if high < above or low > below else UNCLEAR


def judge(
    claim: str,
    reported: str,
    draws: Callable[[str], np.ndarray],
    spec: str,
    above: float = -np.inf,
    below: float = np.inf,
    slack: float = 1,
) -> Claim:
    """Judge a claim that a quantity lies within bounds. ``draws`` gives it for either protocol; the leak-free one decides."""
    published, clean = interval(draws(PUBLISHED)), interval(draws(LEAK_FREE))
    return Claim(claim, reported, format(published, spec), format(clean, spec), verdict(clean, above, below, slack))


def lead(evidence: Evidence, method: str, rival: str, score: str = "accuracy") -> Callable[[str], np.ndarray]:
    """The paired difference between two methods, as ``judge`` wants it."""
    return lambda setting: evidence.draws(setting, method, score) - evidence.draws(setting, rival, score)
