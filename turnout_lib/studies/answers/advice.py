"""From the data that a railway has to a method. Each data set is judged by itself: nothing is pooled."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from turnout_lib.datasets.simulated import FLEETS
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.methods.table import OURS
from turnout_lib.studies.answers.detection import fleets_of
from turnout_lib.studies.comparisons import actuator, curves, health, hydraulic, text
from turnout_lib.studies.papers.som.claims import forecast_score
from turnout_lib.studies.papers.som.forecasts import NAIVE, NETWORKS
from turnout_lib.studies.standings import Standing, pooled, standing

#: The training examples of a typical fault in each full data set.
EXAMPLES = {"ZYJ7": 5, "S700K": 18, "ZD6": 49, "actuator": 75, "hydraulic valve": 180, "hydraulic pump": 240}
THROWS_AHEAD = 20


@dataclass(frozen=True)
class Contest:
    """The methods' standing on one data set, with the false alarms of those that raise any, as shares of healthy throws."""

    data: str
    real: bool
    examples: str
    standing: Standing
    false_alarms: Mapping[str, float]

    @property
    def name(self) -> str:
        """The data, saying whether it is real."""
        return f"{'real' if self.real else 'simulated'} {self.data}"


@dataclass(frozen=True)
class Situation:
    """What a railway may have, in English and Chinese; the contests that resemble it; and our entrant in those, if any."""

    words: tuple[str, str]
    contests: list[Contest]
    ours: str = ""

    @property
    def choice(self) -> str:
        """Of the methods in every contest, that which is clearly behind least often, and then has the best mean place."""
        places = pd.DataFrame([{m: n for n, m in enumerate(each.standing.order)} for each in self.contests]).dropna(
            axis=1
        )
        return min(places, key=lambda method: (len(self.lost_by(method)), places[method].mean()))

    def lost_by(self, method: str) -> list[Contest]:
        """The contests in which a method is clearly behind the leader, or didn't take part."""
        return [each for each in self.contests if method not in (each.standing.best, *each.standing.level_with)]

    def won_by(self, method: str) -> list[Contest]:
        """The contests in which a method has the best score, or shares it."""
        return [each for each in self.contests if method == each.standing.best or not each.standing.gaps[method].value]


def forecasters(som: Evidence, steps: int) -> Standing:
    """Who best forecasts the health index so many operations ahead."""
    return standing({m: forecast_score(som, m, "RMSE", steps) for m in (*NAIVE, *NETWORKS)}, "RMSE")


def _leaders(study: Evidence, setting: str, score: str, methods: list[str] | None = None) -> Standing:
    """With plain intervals. A correction would hide real losses of the method that is being recommended."""
    return standing(pooled(study, setting, score, methods), score)


def _classifying(study: Evidence, setting: str, data: str, examples: object) -> Contest:
    found = _leaders(study, setting, "balanced error")
    alarms = {method: study.draws(setting, method, "false alarm rate").estimate for method in found.order}
    return Contest(data, data not in FLEETS, str(examples), found, alarms)


def _few(studies: Mapping[str, Evidence], *counts: int | str) -> list[Contest]:
    """A setting of the few-shot studies reads ``ZD6: 5``."""
    return [
        _classifying(study, setting, data, count)
        for study in (studies["few_shot"], studies["real_few_shot"])
        for setting in study.settings
        for data, _, count in [setting.rpartition(": ")]
        if count in map(str, counts)
    ]


def _full(studies: Mapping[str, Evidence]) -> list[Contest]:
    homes = dict.fromkeys([*FLEETS, curves.ACTUATOR], "curves") | dict.fromkeys(hydraulic.SETTINGS, "hydraulic")
    return [_classifying(studies[study], data, data, EXAMPLES[data]) for data, study in homes.items()]


def _reports(study: Evidence, *settings: str) -> list[Contest]:
    """Only the methods that are given labels alone, so that all have the same inputs."""
    names = {text.LOGS: "logs", text.FEW: text.FEW, text.ALL: text.ALL}
    methods = study.methods(text.LOGS)
    return [Contest(names[s], s != text.LOGS, "", _leaders(study, s, "macro-F1", methods), {}) for s in settings]


def situations(studies: Mapping[str, Evidence]) -> list[Situation]:
    """Every situation that a study speaks to."""
    alarms, unknown = studies["alarms"], studies["unknown"]
    unlabelled = [Contest(name, False, "0", _leaders(alarms, name, "missed"), {}) for name in fleets_of(alarms)]
    wear = Contest(health.WEAR, True, "0", _leaders(studies["health"], health.WEAR, "rank correlation"), {})
    forecast = Contest("histories", False, "0", forecasters(studies["som"], THROWS_AHEAD), {})
    other_load = _classifying(studies["actuator"], actuator.UNSEEN_LOAD, "actuator, unseen load", 50)
    untaught = [
        Contest(name, name not in FLEETS, str(EXAMPLES[name]), _leaders(unknown, name, "AUROC"), {})
        for name in unknown.settings
    ]
    tool = alarms.methods(fleets_of(alarms)[0], "missed")[0]
    return [
        Situation(("An export without labels", "只有无标签的导出文件"), unlabelled, tool),
        Situation(("One or two examples of each fault", "每类故障只有一两个样本"), _few(studies, 1, 2), OURS),
        Situation(("Five to twenty of each", "每类故障有五到二十个样本"), _few(studies, 5, 20), OURS),
        Situation(("A whole labelled data set", "有完整的带标签数据集"), _full(studies) + _few(studies, "all"), OURS),
        Situation(("Labels from another load only", "只有其他负载下的标签"), [other_load], OURS),
        Situation(("Labels that lack some kinds of fault", "标签中缺少某些故障类型"), untaught, OURS),
        Situation(("Healthy curves, and wear to grade", "只有正常曲线，需评估磨耗"), [wear]),
        Situation(
            (f"A health index to forecast {THROWS_AHEAD} throws ahead", f"需提前 {THROWS_AHEAD} 次动作预测健康指数"),
            [forecast],
        ),
        Situation(
            ("Labelled logs or reports", "有带标签的日志或报告"),
            _reports(studies["text"], text.LOGS, text.FEW, text.ALL),
            text.OURS,
        ),
    ]


def advice(situations: list[Situation]) -> pd.DataFrame:
    """A row for each situation: the method to use, how it did on simulated and on real data, and its equals."""
    rows = []
    for situation in situations:
        method = situation.choice
        contests = situation.contests
        equals = [other for other in contests[0].standing.order if other != method and not situation.lost_by(other)]
        rows.append(
            {
                "You have": situation.words[0],
                "Use": method,
                "On real data": score_range(method, [each for each in contests if each.real]),
                "On simulated data": score_range(method, [each for each in contests if not each.real]),
                "Its false alarms in 1,000": _false_alarms(method, contests),
                "Clearly beaten on": "; ".join(map(_with_examples, situation.lost_by(method))) or "none",
                "Never clearly beaten either": "; ".join(equals) or "none",
            }
        )
    return pd.DataFrame(rows)


def details(situations: list[Situation]) -> pd.DataFrame:
    """A row for each contest behind ``advice``."""
    return pd.DataFrame(
        {
            "You have": situation.words[0],
            "Data": each.name,
            "Examples of each fault": each.examples,
            "Leader": each.standing.best,
            "It scored": f"{each.standing.score} {each.standing.figure}",
            "Its false alarms in 1,000": _false_alarms(each.standing.best, [each]),
            "No clear difference from": "; ".join(each.standing.level_with) or "none",
        }
        for situation in situations
        for each in situation.contests
    )


def _with_examples(contest: Contest) -> str:
    return f"{contest.name} ({contest.examples} of each)" if contest.examples not in ("", "0") else contest.name


def score_range(method: str, contests: list[Contest]) -> str:
    """The lowest and the highest of a method's scores."""
    if not contests:
        return "not measured"
    first = contests[0].standing
    return f"{first.score} {_range([each.standing.estimates[method] for each in contests], first.spec)}"


def _false_alarms(method: str, contests: list[Contest]) -> str:
    rates = [1000 * each.false_alarms.get(method, np.nan) for each in contests]
    return _range([rate for rate in rates if np.isfinite(rate)], ".0f")


def _range(values: list[float], spec: str) -> str:
    return " to ".join(dict.fromkeys(format(end(values), spec) for end in (min, max))) if values else ""
