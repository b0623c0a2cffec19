"""Who leads on a data set, and who can't be told from the leader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Draws, Interval, corrected, interval
from turnout_lib.evaluation.metrics import METRICS
from turnout_lib.notes import Note, Wording, joined

LOWER_IS_BETTER = ("balanced error", "cost", "miss rate", "missed", "RMSE")
_NOT_SHARES = ("RMSE", "AUROC", "rank correlation", "cost")
_BEST = Wording("The best {score} is that of {best}: {figure}.", "{score} 最优的是 {best}：{figure}。")
_LEVEL = Wording("This data can't tell it apart from {others}.", "这些数据无法将它与 {others} 区分开。")
_BEHIND = Wording(
    "{count} others are clearly behind it, the nearest being {nearest}.",
    "另有 {count} 种方法明显落后，其中最接近的是 {nearest}。",
)
_ONE_BEHIND = Wording("{nearest} is clearly behind it.", "{nearest} 明显落后。")
_LUCKY = Wording(
    "With {count} comparisons, some leads look clear by luck. Allowing for that, these are not surely behind: {others}.",
    "比较多达 {count} 次，有些领先会因偶然而显得明显。考虑到这一点，以下方法未必落后：{others}。",
)


@dataclass
class Standing:
    """The best method, its score, and each other method's paired ``gaps`` to it; a negative gap is behind.

    A method is clearly behind if its gap's whole 95% interval is. ``lucky`` lists those whose gap would include zero once
    the interval is widened for the number of comparisons.
    """

    score: str
    best: str
    value: Interval
    gaps: dict[str, Interval]
    estimates: dict[str, float]
    lucky: list[str]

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

    def with_scores(self, methods: Sequence[str]) -> str:
        """The methods' names, each with its score."""
        return "; ".join(f"{method} ({self.estimates[method]:{self.spec}})" for method in methods)

    @property
    def sentence(self) -> Note:
        """The standing in words."""
        told = [_BEST(score=self.score, best=self.best, figure=self.figure)]
        if self.level_with:
            told.append(_LEVEL(others=self.with_scores(self.level_with)))
        if behind := [method for method in self.gaps if method not in self.level_with]:
            wording = _BEHIND if len(behind) > 1 else _ONE_BEHIND
            told.append(wording(count=len(behind), nearest=self.with_scores(behind[:1])))
        if self.lucky:
            told.append(_LUCKY(count=len(self.gaps), others="; ".join(self.lucky)))
        return joined(told)

    def __str__(self) -> str:
        return str(self.sentence)


def pooled(
    evidence: Evidence, settings: str | Sequence[str], score: str, methods: Sequence[str] | None = None
) -> dict[str, np.ndarray]:
    """Each method's draws in one setting, or their mean over several."""
    settings = [settings] if isinstance(settings, str) else settings
    methods = methods or evidence.methods(settings[0], "" if score in (*METRICS, "cost") else score)
    return {m: np.mean([evidence.draws(setting, m, score) for setting in settings], axis=0) for m in methods}


def standing(draws: Mapping[str, np.ndarray], score: str) -> Standing:
    """Rank the methods, and set each against the best."""
    sign = -1 if score in LOWER_IS_BETTER else 1
    estimates = {method: float(each.view(Draws).estimate) for method, each in draws.items()}
    best, *others = sorted(draws, key=lambda method: -sign * estimates[method])
    behind = {method: sign * (draws[method] - draws[best]) for method in others}
    gaps = {method: interval(gap) for method, gap in behind.items()}
    lucky = [method for method in others if gaps[method].high < 0 <= corrected(behind[method], len(others)).high]
    return Standing(score, best, interval(draws[best]), gaps, estimates, lucky)


def leaders(
    evidence: Evidence, settings: str | Sequence[str], score: str, methods: Sequence[str] | None = None
) -> Standing:
    """The standing in one setting, or over several."""
    return standing(pooled(evidence, settings, score, methods), score)
