"""The front page's findings, as plain sentences in English and Chinese. Each names its data."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from turnout_lib.evaluation.intervals import interval
from turnout_lib.evaluation.verdicts import FAILS, HOLDS, Claim, Headline
from turnout_lib.studies.answers.advice import Contest, Situation, score_range

_CHAPTERS = {
    "autoencoder": "masked-autoencoder",
    "dbn": "dbn-elm",
    "som": "som-lstm",
    "rbf": "cost-sensitive-rbf",
    "lda": "labeled-lda",
}
_AHEAD, _BEHIND, _LEVEL = (
    ("clearly ahead of", "明显优于"),
    ("clearly behind", "明显不如"),
    ("not clearly different from", "不能明显区别于"),
)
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


def _against(ours: np.ndarray, rival: np.ndarray) -> tuple[str, str]:
    lead = interval(ours - rival)
    return _AHEAD if lead.low > 0 else _BEHIND if lead.high < 0 else _LEVEL


def _paper(paper: Headline, claims: list[Claim]) -> dict[str, Any]:
    published, clean, rival = (
        f"{interval(x).value:.0%}" for x in (paper.as_published, paper.leak_free, paper.rival_score)
    )
    place = _against(paper.leak_free, paper.rival_score)
    english = [
        f"Its {paper.score[0]} is {published} under the paper's protocol and {clean} under a clean one, "
        f"which is {place[0]} its rival, {paper.rival[0]} ({rival})."
    ]
    chinese = [
        f"按论文的评估方式，其{paper.score[1]}为 {published}；按严格的评估方式为 {clean}，"
        f"{place[1]}对比方法 {paper.rival[1]}（{rival}）。"
    ]
    if np.isfinite(paper.reported):
        english.append(f"The paper reports {paper.reported:.0%} on its own data.")
        chinese.append(f"论文在其自有数据上报告 {paper.reported:.0%}。")
    if paper.repaired_score is None:
        english.append("We found no repair.")
        chinese.append("我们没有找到有效的改进。")
    else:
        repaired = f"{interval(paper.repaired_score).value:.0%}"
        place = _against(paper.repaired_score, paper.rival_score)
        english.append(f"Repaired with {paper.repair[0]}, it reaches {repaired}, {place[0]} that rival.")
        chinese.append(f"改进（{paper.repair[1]}）后达到 {repaired}，{place[1]}该对比方法。")
    claims = [claim for claim in claims if claim.by_paper]
    held, failed = (sum(claim.verdict == verdict for claim in claims) for verdict in (HOLDS, FAILS))
    english.append(f"Claims that hold: {held}; that fail: {failed}; left open: {len(claims) - held - failed}.")
    chinese.append(f"论断中 {held} 条成立，{failed} 条不成立，{len(claims) - held - failed} 条无法判定。")
    return {"title": paper.method, "text": (" ".join(english), "".join(chinese))}


def _figure(headlines: Mapping[str, Headline]) -> list[dict[str, Any]]:
    fields = {
        "as published": "as_published",
        "leak-free": "leak_free",
        "its rival": "rival_score",
        "repaired": "repaired_score",
    }
    return [
        {"series": series, "paper": paper.method[0], "interval": asdict(interval(draws))}
        for series, field in fields.items()
        for paper in headlines.values()
        if (draws := getattr(paper, field)) is not None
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
