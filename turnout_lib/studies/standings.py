"""Who leads on a data set, and who can't be told from the leader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Draws, Interval, corrected, interval
from turnout_lib.evaluation.metrics import METRICS

LOWER_IS_BETTER = ("balanced error", "cost", "miss rate", "missed", "RMSE")
_NOT_SHARES = ("RMSE", "AUROC", "rank correlation", "cost")


@dataclass
class Standing:
    """The best method, its score, and each other method's paired ``gaps`` to it; a negative gap is behind."""

    score: str
    best: str
    value: Interval
    gaps: dict[str, Interval]
    estimates: dict[str, float]

    @property
    def order(self) -> list[str]:
        """The methods, best first."""
        return [self.best, *self.gaps]

    @property
    def level_with(self) -> list[str]:
        """The methods that are not clearly behind."""
        return [method for method, gap in self.gaps.items() if gap.high >= 0]

    @property
    def spec(self) -> str:
        """The score's number format."""
        return ".3f" if self.score in _NOT_SHARES else ".1%"

    @property
    def figure(self) -> str:
        """The leader's score with its interval."""
        return format(self.value, self.spec)

    def __str__(self) -> str:
        rest = f"It is clearly ahead of the other {len(self.gaps)}"
        if self.level_with:
            rest = f"There is no clear difference from {'; '.join(self.level_with)}"
        return f"The best {self.score} is that of {self.best}: {self.figure}. {rest}."


def pooled(
    evidence: Evidence, settings: str | Sequence[str], score: str, methods: Sequence[str] | None = None
) -> dict[str, np.ndarray]:
    """Each method's draws in one setting, or their mean over several."""
    settings = [settings] if isinstance(settings, str) else settings
    methods = methods or evidence.methods(settings[0], "" if score in (*METRICS, "cost") else score)
    return {m: np.mean([evidence.draws(setting, m, score) for setting in settings], axis=0) for m in methods}


def standing(draws: Mapping[str, np.ndarray], score: str, correct: bool = True) -> Standing:
    """The true best must not be called behind any of the others, so gaps are corrected for that many comparisons.

    Without ``correct`` they are plain 95% intervals, which call a method behind more readily.
    """
    sign = -1 if score in LOWER_IS_BETTER else 1
    estimates = {method: float(each.view(Draws).estimate) for method, each in draws.items()}
    best, *others = sorted(draws, key=lambda method: -sign * estimates[method])
    behind = {method: sign * (draws[method] - draws[best]) for method in others}
    gaps = {method: corrected(gap, len(others)) if correct else interval(gap) for method, gap in behind.items()}
    return Standing(score, best, interval(draws[best]), gaps, estimates)


def leaders(
    evidence: Evidence, settings: str | Sequence[str], score: str, methods: Sequence[str] | None = None
) -> Standing:
    """The standing in one setting, or over several."""
    return standing(pooled(evidence, settings, score, methods), score)
