"""Who leads on a data set, and who can't be told from the leader."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import norm

from turnout_lib.evaluation.evidence import Evidence, Interval, interval

LOWER_IS_BETTER = ("balanced error", "cost", "miss rate")


@dataclass
class Standing:
    """The best method, its score, and the methods that are not clearly behind it."""

    score: str
    best: str
    value: Interval
    level_with: list[str]

    def __str__(self) -> str:
        rest = (
            f"There is no clear difference from {', '.join(self.level_with)}"
            if self.level_with
            else "It is clearly ahead of all others"
        )
        return f"The best {self.score} is that of {self.best}: {self.value:.1%}. {rest}."


def corrected(difference: np.ndarray, comparisons: int) -> Interval:
    """A paired difference with a Bonferroni interval: ``comparisons`` of them all hold together, 95 times in 100.

    The draws are too few for such far quantiles, so the interval is normal, with their spread.
    """
    half = norm.ppf(1 - 0.025 / comparisons) * difference[1:].std()
    return Interval(float(difference[0]), float(difference[0] - half), float(difference[0] + half))


def leaders(evidence: Evidence, setting: str, score: str, methods: Sequence[str] | None = None) -> Standing:
    """The standing in one setting. The leader is picked after the fact, so the correction is for all pairs."""
    sign = -1 if score in LOWER_IS_BETTER else 1
    draws = {method: sign * evidence.draws(setting, method, score) for method in methods or evidence.methods(setting)}
    best, *others = sorted(draws, key=lambda method: -draws[method][0])
    pairs = max(1, len(draws) * len(others) // 2)
    return Standing(
        score,
        best,
        interval(sign * draws[best]),
        [m for m in others if corrected(draws[best] - draws[m], pairs).low <= 0],
    )
