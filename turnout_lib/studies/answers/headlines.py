"""The front page's findings, written in English and Chinese. Each stands beside the check that the records bear it out.

A link is written ``[words](chapter)``, and code between backticks.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from turnout_lib.datasets.rigs import ACTUATOR
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED
from turnout_lib.evaluation.verdicts import ASSUMED_LEAKS, NEW_MACHINES, STATED_LEAK, Headline
from turnout_lib.methods.table import OURS
from turnout_lib.studies.answers.advice import NOTHING, Situation
from turnout_lib.studies.answers.effects import side
from turnout_lib.studies.answers.findings import borne_out
from turnout_lib.studies.comparisons import text
from turnout_lib.studies.comparisons.detector.rivals import OURS as TOOL
from turnout_lib.studies.papers.rbf import protocol as rbf
from turnout_lib.studies.papers.som.claims import forecast_score
from turnout_lib.studies.papers.table import PAPERS, Paper
from turnout_lib.studies.standings import leaders

#: English, then Chinese.
Sentence = tuple[str, str]
#: The SOM paper's index replicates if it sorts throws at least this well, by balanced accuracy.
_WORKING_INDEX = 0.9
#: A classifier doesn't work if its balanced error is above this.
_USELESS_ERROR = 0.5


def summary(
    studies: Mapping[str, Evidence], papers: Mapping[str, Headline], situations: Mapping[str, Situation]
) -> dict[str, Any]:
    """What the front page shows, ready for JSON."""
    found = {
        "autoencoder": _autoencoder(papers["autoencoder"]),
        "dbn": _dbn(papers["dbn"]),
        "som": _som(papers["som"], studies["som"]),
        "rbf": _rbf(papers["rbf"], studies["rbf"]),
        "lda": _lda(papers["lda"]),
    }
    return {
        "lead": [_finding(papers), _use(situations)],
        "papers": [[_link(PAPERS[name]), *_scores(papers[name]), sentence] for name, sentence in found.items()],
        "ours": [
            _tool(studies["alarms"], situations["no labels"]),
            _curves(situations["whole set"]),
            _unsolved(situations),
            _reports(studies["text"]),
        ],
    }


def two_leaks_matter(papers: Mapping[str, Headline]) -> bool:
    """Whether the autoencoder and the DBN clearly gain from a leak that they state, and no other paper does."""
    gainers = {
        name for name, paper in papers.items() if STATED_LEAK in paper.gaps and side(paper.gaps[STATED_LEAK]) > 0
    }
    return gainers == {"autoencoder", "dbn"}


def only_the_som_wins(papers: Mapping[str, Headline]) -> bool:
    """Whether, of the repaired methods, the SOM's index alone is clearly ahead of the best rival that has the same input."""
    winners = {name for name, paper in papers.items() if side(paper.repaired_score - paper.repaired_rival_score) > 0}
    return winners == {"som"}


def least_error_from_few(situations: Mapping[str, Situation]) -> float:
    """The lowest error that any method reaches on the real actuator from one or two examples of each class."""
    return min(each.standing.value.value for each in situations["one or two"].contests if each.data == ACTUATOR)


def nothing_works(situations: Mapping[str, Situation]) -> bool:
    """Whether every method fails on the real actuator, both from one or two examples and from labels at another load."""
    return least_error_from_few(situations) > _USELESS_ERROR and situations["other load"].use == NOTHING


def _link(paper: Paper) -> Sentence:
    english, chinese = paper.title
    return f"[{english}]({paper.chapter})", f"[{chinese}]({paper.chapter})"


def _checked(english: str, chinese: str, holds: Iterable[bool]) -> Sentence:
    return borne_out(english, holds), chinese


def _value(draws: np.ndarray) -> float:
    return interval(draws).value


def _points(draws: np.ndarray) -> str:
    return f"{100 * _value(draws):.1f}"


def _scores(paper: Headline) -> list[Sentence]:
    scores = (paper.protocols[PUBLISHED], paper.leak_free, paper.rival_score)
    return [(f"{_value(draws):.0%}",) * 2 for draws in scores]


def _finding(papers: Mapping[str, Headline]) -> Sentence:
    large, small = (_points(papers[name].gaps[STATED_LEAK]) for name in ("autoencoder", "dbn"))
    return _checked(
        f"We rebuilt five published methods and tested them on simulated data, where two owe {large} and {small} points "
        "of accuracy to test data that helped to make the model. Even after our repairs, only the SOM clearly beats "
        "the best rival that is given the same input.",
        "我们复现了五种已发表的方法，并在仿真数据上检验："
        f"其中两种的准确率分别有 {large} 和 {small} 个百分点来自参与了建模的测试数据。"
        "即使经过我们的改进，也只有 SOM 明显胜过输入相同的最佳对比方法。",
        [two_leaks_matter(papers), only_the_som_wins(papers)],
    )


def _use(situations: Mapping[str, Situation]) -> Sentence:
    advised = {"no labels": TOOL, "five to twenty": OURS, "whole set": OURS, "text": text.OURS}
    return _checked(
        "Without labels, use [`turnout diagnose`](your-station); with labelled curves, "
        "[`CurveClassifier`](curve-classifier); with labelled logs, [`TextClassifier`](text-classifier).",
        "没有标签，用 [`turnout diagnose`](your-station)；有带标签的曲线，用 [`CurveClassifier`](curve-classifier)；"
        "有带标签的日志，用 [`TextClassifier`](text-classifier)。",
        [situations[name].use == method for name, method in advised.items()],
    )


def _autoencoder(paper: Headline) -> Sentence:
    leak = paper.gaps[STATED_LEAK]
    machines = paper.gaps[NEW_MACHINES]
    return _checked(
        f"It is tested on copies of its training curves. Without that leak it loses {_points(leak)} points, and on new "
        f"machines {_points(machines)} more.",
        f"测试用的是训练曲线的副本。论文写明的这一泄露值 {_points(leak)} 个百分点，换到新转辙机再降 {_points(machines)} 个。",
        [side(leak) > 0, _value(machines) > 0],
    )


def _dbn(paper: Headline) -> Sentence:
    stated, machines, assumed = (paper.gaps[cause] for cause in (STATED_LEAK, NEW_MACHINES, ASSUMED_LEAKS))
    return _checked(
        f"Leak-free, plain statistics beat it. Without the leak that it states it loses {_points(stated)} points, and on new "
        f"machines {_points(machines)} more. A further leak, which its text allows, would add {_points(assumed)}.",
        f"无泄露时不如普通的统计特征。论文写明的泄露值 {_points(stated)} 个百分点，换到新转辙机再降 {_points(machines)} 个；"
        f"仅属我们推测的泄露还会抬高 {_points(assumed)} 个。",
        [side(paper.leak_free - paper.rival_score) < 0, min(map(_value, (stated, machines, assumed))) > 0],
    )


def _som(paper: Headline, evidence: Evidence) -> Sentence:
    lstm, average = (forecast_score(evidence, method, "RMSE", 1) for method in ("LSTM", "moving average"))
    return _checked(
        "Its health index works, and the scores here are the index's. Its forecast is no better than a moving average.",
        "健康指数得到复现，表中即为其得分。其预测并不比滑动平均更好。",
        [interval(paper.leak_free).low > _WORKING_INDEX, _value(lstm - average) > 0],
    )


def _rbf(paper: Headline, evidence: Evidence) -> Sentence:
    saved = evidence.draws(LEAK_FREE, rbf.PLAIN, "cost") - evidence.draws(LEAK_FREE, rbf.MODEL, "cost")
    assumed = paper.gaps[ASSUMED_LEAKS]
    return _checked(
        "It claims that its mistakes cost less than a plain RBF network's, and we don't find that. It states no leak; one "
        f"that its text allows would add {_points(assumed)} points.",
        "其主要论断是误判代价低于普通 RBF 网络，我们没有观察到。"
        f"论文未写明任何泄露；仅属我们推测的泄露会抬高 {_points(assumed)} 个百分点。",
        [side(saved) <= 0, _value(assumed) > 0, STATED_LEAK not in paper.gaps],
    )


def _lda(paper: Headline) -> Sentence:
    return _checked(
        "It has no leak and narrowly beats its own rival, but not plain TF-IDF.",
        "没有泄露，略胜论文自己的对比方法，但未胜过普通的 TF-IDF。",
        [
            STATED_LEAK not in paper.gaps,
            side(paper.leak_free - paper.rival_score) > 0,
            paper.repaired_rival.startswith("TF-IDF"),
            _value(paper.leak_free - paper.repaired_rival_score) < 0,
        ],
    )


def _tool(alarms: Evidence, situation: Situation) -> Sentence:
    missed = leaders(alarms, [each.data for each in situation.contests], "missed").estimates
    ours = missed.pop(TOOL)
    rival = min(missed.values())
    return _checked(
        f"Given each machine's history, `turnout diagnose` misses {ours:.1%} of simulated faults. With as many false "
        f"alarms, the best simple rule misses {rival:.1%}.",
        f"有了每台转辙机的历史，`turnout diagnose` 漏检 {ours:.1%} 的仿真故障；误报率相同时，最好的简单规则漏检 {rival:.1%}。",
        [ours < rival],
    )


def _curves(situation: Situation) -> Sentence:
    found = {each.data: each.standing for each in situation.contests}
    actuator = found[ACTUATOR]
    pump = found["hydraulic pump"]
    ours, rival = (f"{actuator.estimates[method]:.1%}" for method in actuator.order[:2])
    behind, ahead = (f"{pump.estimates[method]:.1%}" for method in (OURS, pump.best))
    return _checked(
        f"On a real actuator, which guided its design, `CurveClassifier` has an error of {ours}, against the best rival's "
        f"{rival}. On a real pump it trails logistic regression, {behind} to {ahead}.",
        f"在指导过其设计的真实执行器数据上，`CurveClassifier` 的错误率为 {ours}，最好的对比方法为 {rival}。"
        f"在真实液压泵上，它不如逻辑回归：{behind} 对 {ahead}。",
        [actuator.best == OURS, pump.best == "logistic regression"],
    )


def _reports(reports: Evidence) -> Sentence:
    found = leaders(reports, text.ALL, "macro-F1", [*reports.methods(text.LOGS), text.TRANSFORMER])
    ours, rival = (f"{found.estimates[method]:.1%}" for method in found.order[:2])
    return _checked(
        f"On real accident reports, `TextClassifier` has a macro-F1 of {ours}, and the best rival, a fine-tuned "
        f"transformer, {rival}.",
        f"在真实事故报告上，`TextClassifier` 的宏平均 F1 为 {ours}，最好的对比方法（微调的 Transformer）为 {rival}。",
        [found.order[:2] == [text.OURS, text.TRANSFORMER]],
    )


def _unsolved(situations: Mapping[str, Situation]) -> Sentence:
    return _checked(
        "On that actuator, nothing that we tried works from one or two examples of each fault, or from labels at another "
        "load alone.",
        "在该执行器上，若每类故障只有一两个样本，或只有其他负载下的标签，我们试过的方法都不管用。",
        [nothing_works(situations)],
    )
