"""From a paper's claim and our scores to a verdict."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Interval, interval
from turnout_lib.evaluation.outcome import ASSUMED, LEAK_FREE, PUBLISHED, SAME_MACHINES

HOLDS, FAILS, NOT_TESTABLE = "holds on this data", "fails on this data", "not testable"
#: An interval that straddles the claim: ``UNCLEAR`` if it compares two things, ``INCONCLUSIVE`` if it names a threshold.
UNCLEAR, INCONCLUSIVE = "no clear difference", "inconclusive"
VERDICTS = (HOLDS, FAILS, UNCLEAR, INCONCLUSIVE, NOT_TESTABLE)
#: A claim whose ``reported`` is one of these is a question of our own, and not the paper's.
OUR_QUESTIONS = ("not tried", "our repair", "our variant")
ASSUMED_LEAKS, STATED_LEAK, NEW_MACHINES = "leaks that we assume", "the leak that it states", "meeting new machines"
#: The causes of the gap between the most flattering protocol and the leak-free one, each with the protocols on either side.
STEPS = {
    ASSUMED_LEAKS: (ASSUMED, PUBLISHED),
    STATED_LEAK: (PUBLISHED, SAME_MACHINES),
    NEW_MACHINES: (SAME_MACHINES, LEAK_FREE),
}
#: Times vary from run to run, so two count as different only if their ratio is at least this.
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
    method, score : str
    protocols : mapping
        The method's draws under each protocol. ``ASSUMED`` is there only if the paper's text allows a leak that it doesn't state.
    rival, rival_score
        What the paper compares itself with, or the strongest of several, and its leak-free draws.
    repair, repaired_score
        The smallest change that we found to help, and the method's leak-free draws with it.
    repaired_rival, repaired_rival_score
        The strongest rival that was given the same input as the repaired method, and its draws.
    """

    method: str
    score: str
    protocols: Mapping[str, np.ndarray]
    rival: str
    rival_score: np.ndarray
    repair: str
    repaired_score: np.ndarray
    repaired_rival: str
    repaired_rival_score: np.ndarray

    @property
    def leak_free(self) -> np.ndarray:
        """The method's leak-free draws."""
        return self.protocols[LEAK_FREE]

    @property
    def gaps(self) -> dict[str, np.ndarray]:
        """What each step towards the leak-free protocol costs. A step that changes nothing for this paper is left out."""
        return {
            name: self.protocols[before] - self.protocols[after]
            for name, (before, after) in STEPS.items()
            if before in self.protocols and self.protocols[before] is not self.protocols[after]
        }


def strongest(evidence: Evidence, rivals: Sequence[str], score: str = "accuracy") -> str:
    """The rival with the highest leak-free score."""
    return max(rivals, key=lambda name: np.nan_to_num(evidence.draws(LEAK_FREE, name, score).estimate))


def verdict(found: Interval, above: float = -np.inf, below: float = np.inf, slack: float = 1) -> str:
    """A claim holds if the whole interval lies between the bounds, fails if it lies outside them, and is otherwise open.

    For a ratio, ``slack`` first widens the interval by that factor at each end.
    """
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


def together(claim: str, parts: Mapping[str, Claim]) -> Claim:
    """One claim that is measured in several ways. It holds if every part does, and fails if any does."""
    verdicts = {part.verdict for part in parts.values()} - {NOT_TESTABLE}
    found = FAILS if FAILS in verdicts else UNCLEAR if len(verdicts) > 1 else next(iter(verdicts), NOT_TESTABLE)
    published = "; ".join(f"{name} {part.as_published}" for name, part in parts.items())
    clean = "; ".join(f"{name} {part.leak_free}" for name, part in parts.items())
    return Claim(claim, next(iter(parts.values())).reported, published, clean, found)


def component(name: str, claim: str, reported: str, gain: Callable[[str], np.ndarray], spec: str = "+.1%") -> Claim:
    """Judge a claim that the part ``name`` helps. ``gain`` is a share, positive where it does, with one thing changed."""
    return replace(judge(claim, reported, gain, spec, above=0), component=name, gain=gain(LEAK_FREE))


def lead(evidence: Evidence, method: str, rival: str, score: str = "accuracy") -> Callable[[str], np.ndarray]:
    """The paired difference between two methods, as ``judge`` wants it."""
    return lambda setting: evidence.draws(setting, method, score) - evidence.draws(setting, rival, score)
