"""From a paper's claim and our scores to a verdict."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Interval, interval
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED

HOLDS, FAILS, NOT_TESTABLE = "holds on this data", "fails on this data", "not testable"
#: An interval that straddles the claim: ``UNCLEAR`` if it compares two things, ``INCONCLUSIVE`` if it names a threshold.
UNCLEAR, INCONCLUSIVE = "no clear difference", "inconclusive"
VERDICTS = (HOLDS, FAILS, UNCLEAR, INCONCLUSIVE, NOT_TESTABLE)
#: What stands as ``reported`` in a row that is not the paper's.
OUR_QUESTIONS = ("not tried", "our repair", "our variant")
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
    #: If the claim is that a part of the method helps: that part, and the draws of what it gains leak-free.
    component: str = ""
    gain: np.ndarray | None = field(default=None, compare=False, repr=False)

    @property
    def by_paper(self) -> bool:
        """Whether the paper says this. The other rows are questions of our own."""
        return self.reported not in OUR_QUESTIONS

    @property
    def row(self) -> dict[str, str]:
        """What a table shows."""
        return {name: getattr(self, name) for name in ("claim", "reported", "as_published", "leak_free", "verdict")}


@dataclass(frozen=True)
class Headline:
    """What became of a paper, on one score that is a share and is better when higher.

    Attributes
    ----------
    method, score : (English, Chinese)
    reported : float
        The paper's own figure; NaN if that is lost.
    as_published, leak_free : Draws
    rival : (English, Chinese)
        What the paper compares itself with; if several, the strongest.
    repair : (English, Chinese)
        The smallest change that makes the method competitive, to follow the word "with". Empty if none was found.
    rival_score, repaired_score : Draws
        Leak-free, and paired with ``leak_free``.
    """

    method: tuple[str, str]
    score: tuple[str, str]
    reported: float
    as_published: np.ndarray
    leak_free: np.ndarray
    rival: tuple[str, str]
    rival_score: np.ndarray
    repair: tuple[str, str] = ("", "")
    repaired_score: np.ndarray | None = None


def verdict(found: Interval, above: float = -np.inf, below: float = np.inf, slack: float = 1) -> str:
    """Whether the whole interval lies between the bounds, wholly outside them, or neither. ``slack`` widens a ratio's."""
    low = found.low / slack
    high = found.high * slack
    if np.isnan(found.value):
        return NOT_TESTABLE
    if low > above and high < below:
        return HOLDS
    if high < above or low > below:
        return FAILS
    compares = (above, below) in ((0, np.inf), (-np.inf, 0)) or slack != 1
    return UNCLEAR if compares else INCONCLUSIVE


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
    published = interval(draws(PUBLISHED))
    clean = interval(draws(LEAK_FREE))
    return Claim(claim, reported, format(published, spec), format(clean, spec), verdict(clean, above, below, slack))


def component(name: str, claim: str, reported: str, gain: Callable[[str], np.ndarray], spec: str = "+.1%") -> Claim:
    """Judge a claim that the part ``name`` helps. ``gain`` is a share, positive where it does, with one thing changed."""
    return replace(judge(claim, reported, gain, spec, above=0), component=name, gain=gain(LEAK_FREE))


def lead(evidence: Evidence, method: str, rival: str, score: str = "accuracy") -> Callable[[str], np.ndarray]:
    """The paired difference between two methods, as ``judge`` wants it."""
    return lambda setting: evidence.draws(setting, method, score) - evidence.draws(setting, rival, score)
