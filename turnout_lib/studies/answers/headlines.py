"""The front page's findings, as plain sentences in English and Chinese. Each names its data."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from turnout_lib.evaluation.intervals import interval
from turnout_lib.evaluation.verdicts import Claim, Headline
from turnout_lib.studies.answers.advice import Contest, Situation, score_range

_CHAPTERS = {
    "autoencoder": "masked-autoencoder",
    "dbn": "dbn-elm",
    "som": "som-lstm",
    "rbf": "cost-sensitive-rbf",
    "lda": "labeled-lda",
}
_ADVICE_TABLE = {"link": "evidence", "anchor": "from-your-data-to-a-method"}
#: Words in the names of data sets and scores, for the Chinese sentences.
_CHINESE = {
    "real ": "真实", "simulated ": "仿真 ", "actuator, unseen load": "执行器（未见过的负载）", "actuator": "执行器",
    "hydraulic ": "液压", "valve": "阀", "pump": "泵", "throws a machine": "次动作/台", "logs": "日志",
    "balanced error": "平衡错误率", "missed": "漏报率", "rank correlation": "秩相关系数", " to ": " 至 ",
    "FRA, all reports": " FRA 全部报告", "FRA, 386 reports": " FRA 386 份报告",
}  # fmt: skip


def summary(
    headlines: Mapping[str, Headline], claims: Mapping[str, list[Claim]], situations: list[Situation]
) -> dict[str, Any]:
    """What the front page shows, ready for JSON. A sentence has a ``title``, a ``text`` and the chapter to ``link`` to."""
    return {
        "papers": [_paper(headlines[paper], claims[paper]) | {"link": _CHAPTERS[paper]} for paper in headlines],
        "figure": _figure(headlines),
        "advice": [_choice(situation) for situation in situations],
        "rivals": [found for situation in situations if (found := _rivals(situation))],
    }


def _paper(paper: Headline, claims: list[Claim]) -> dict[str, Any]:
    scores = "; ".join(f"{name}: {interval(draws).value:.0%}" for name, draws in paper.protocols.items())
    return {"title": (paper.method, paper.method), "text": (scores, scores)}


def _figure(headlines: Mapping[str, Headline]) -> list[dict[str, Any]]:
    return [
        {"series": series, "paper": paper.method, "interval": asdict(interval(draws))}
        for paper in headlines.values()
        for series, draws in paper.protocols.items()
    ]


def _choice(situation: Situation) -> dict[str, Any]:
    method = situation.choice
    contests = situation.contests
    real = [contest for contest in contests if contest.real]
    scores = score_range(method, real or contests)
    english = f"{method}. On {'real' if real else 'simulated'} data: {scores}."
    chinese = f"{method}。在{'真实' if real else '仿真'}数据上：{_in_chinese(scores)}。"
    if len(contests) > 1:
        won = len(situation.won_by(method))
        lost = len(situation.lost_by(method))
        english += f" Of {len(contests)} trials it leads {won}, and is clearly behind in {lost}."
        chinese += f"{len(contests)} 项试验中 {won} 项居首，{lost} 项明显落后。"
    elif equals := contests[0].standing.level_with:
        english += f" It is not clearly better than {'; '.join(equals)}."
        chinese += f"与 {'、'.join(equals)} 无明显差异。"
    return {"title": situation.words, "text": (english, chinese), **_ADVICE_TABLE}


def _rivals(situation: Situation) -> dict[str, Any] | None:
    """Where another method scores better than ours: every clear loss, or else the widest one."""
    ours = situation.ours
    behind = [each for each in situation.contests if ours and each not in situation.won_by(ours)]
    if not behind:
        return None
    clear = situation.lost_by(ours)
    named = clear or [min(behind, key=lambda each: each.standing.gaps[ours].value)]
    english, chinese = zip(*(_loss(contest, ours) for contest in named), strict=True)
    count = f"{len(behind)} of {len(situation.contests)}"
    text = (
        f"Another method is ahead of {ours} in {count} trials, {'clearly so here' if clear else 'never clearly. The widest gap'}: "
        f"{'; '.join(english)}.",
        f"{len(situation.contests)} 项试验中有 {len(behind)} 项其他方法领先于 {ours}，"
        f"{'其中差异明显的' if clear else '差异均不明显。差距最大的'}："
        f"{'；'.join(chinese)}。",
    )
    return {"title": situation.words, "text": text, **_ADVICE_TABLE}


def _loss(contest: Contest, ours: str) -> tuple[str, str]:
    found = contest.standing
    counted = contest.examples.isdigit() and int(contest.examples)
    examples = (f" ({counted} of each class)", f"（每类 {counted} 个样本）") if counted else ("", " ")
    theirs, own = (format(found.estimates[method], found.spec) for method in (found.best, ours))
    return (
        f"{found.best} on {contest.name}{examples[0]}, with {found.score} {theirs} to our {own}",
        f"{_in_chinese(contest.name)}{examples[1]}上的 {found.best}（{_in_chinese(found.score)} {theirs}，我们为 {own}）",
    )


def _in_chinese(name: str) -> str:
    for english, chinese in _CHINESE.items():
        name = name.replace(english, chinese)
    return name
