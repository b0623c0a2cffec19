"""From the data that a railway has to a method. Each data set is judged by itself: nothing is pooled."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from turnout_lib.datasets.rigs import ACTUATOR, HYDRAULIC, RIGS
from turnout_lib.datasets.simulated import FLEETS
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.studies.answers.detection import fleets_of
from turnout_lib.studies.comparisons import actuator, health, text
from turnout_lib.studies.comparisons.detector.fleets import FLEETS as HISTORIES
from turnout_lib.studies.papers.som.claims import forecast_score
from turnout_lib.studies.papers.som.forecasts import NAIVE, NETWORKS
from turnout_lib.studies.standings import Standing, leaders, standing

#: The training examples of a typical fault in each full data set.
EXAMPLES = {"ZYJ7": 5, "S700K": 18, "ZD6": 49, "actuator": 75, "hydraulic valve": 180, "hydraulic pump": 240}
_EXAMPLES_AT_TWO_LOADS = 50
THROWS_AHEAD = 20
#: A method that flags more than this share of healthy throws is no advice, however its rivals do.
UNUSABLE_FALSE_ALARMS = 0.5
NOTHING = "nothing that we tried"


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
    """What a railway may have, and the contests that resemble it."""

    words: str
    contests: list[Contest]

    @cached_property
    def choice(self) -> str:
        """Of the methods in every contest, that which is clearly behind least often, and then has the best mean place."""
        places = pd.DataFrame([{method: n for n, method in enumerate(each.standing.order)} for each in self.contests])
        places = places.dropna(axis=1)
        return min(places, key=lambda method: (len(self.lost_by(method)), places[method].mean()))

    @property
    def use(self) -> str:
        """The choice, unless it is too noisy on every data set."""
        false_alarms = [each.false_alarms.get(self.choice, 0) for each in self.contests]
        return NOTHING if min(false_alarms) > UNUSABLE_FALSE_ALARMS else self.choice

    def lost_by(self, method: str) -> list[Contest]:
        """The contests in which a method is clearly behind the leader, or didn't take part."""
        return [each for each in self.contests if method not in (each.standing.best, *each.standing.level_with)]

    def won_by(self, method: str) -> list[Contest]:
        """The contests in which a method has the best score, or shares it."""
        return [each for each in self.contests if method == each.standing.best or not each.standing.gaps[method].value]


def forecasters(som: Evidence, steps: int) -> Standing:
    """Who best forecasts the health index so many operations ahead."""
    return standing({m: forecast_score(som, m, "RMSE", steps) for m in (*NAIVE, *NETWORKS)}, "RMSE")


def _classifying(study: Evidence, setting: str, data: str, examples: object) -> Contest:
    found = leaders(study, setting, "balanced error")
    alarms = {method: study.draws(setting, method, "false alarm rate").estimate for method in found.order}
    return Contest(data, data not in FLEETS, str(examples), found, alarms)


def _few(studies: Mapping[str, Evidence], *counts: int) -> list[Contest]:
    """A setting of the few-shot studies reads ``ZD6: 5``. Sets that aren't of machines, such as speech, are left out."""
    return [
        _classifying(study, setting, data, count)
        for study in (studies["few_shot"], studies["real_few_shot"])
        for setting in study.settings
        for data, _, count in [setting.rpartition(": ")]
        if count in map(str, counts) and data in (*FLEETS, *RIGS)
    ]


def _full(studies: Mapping[str, Evidence]) -> list[Contest]:
    homes = {data: ("curves", data) for data in FLEETS}
    homes[ACTUATOR] = ("actuator", actuator.LATER_RUNS)
    homes |= {data: ("hydraulic", data) for data in HYDRAULIC}
    return [_classifying(studies[study], setting, data, EXAMPLES[data]) for data, (study, setting) in homes.items()]


def _reports(study: Evidence, *settings: str) -> list[Contest]:
    """Only the methods that are given labels alone, so that all have the same inputs."""
    names = {text.LOGS: "logs", text.FEW: text.FEW, text.ALL: text.ALL}
    methods = study.methods(text.LOGS)
    return [Contest(names[s], s != text.LOGS, "", leaders(study, s, "macro-F1", methods), {}) for s in settings]


def situations(studies: Mapping[str, Evidence]) -> dict[str, Situation]:
    """Every situation that a study speaks to, by a short name."""
    alarms = studies["alarms"]
    unknown = studies["unknown"]
    unlabelled = [Contest(name, False, "0", leaders(alarms, name, "missed"), {}) for name in fleets_of(alarms)]
    long_history, short_history = ([each for each in unlabelled if each.data.endswith(size)] for size in HISTORIES)
    wear = Contest(health.WEAR, True, "0", leaders(studies["health"], health.WEAR, "rank correlation"), {})
    forecast = Contest("histories", False, "0", forecasters(studies["som"], THROWS_AHEAD), {})
    other_load, recentred = (
        _classifying(studies["actuator"], setting, f"actuator, {setting}", _EXAMPLES_AT_TWO_LOADS)
        for setting in (actuator.UNSEEN_LOAD, actuator.RECENTRED)
    )
    untaught = [
        Contest(name, name not in FLEETS, str(EXAMPLES[name]), leaders(unknown, name, "AUROC"), {})
        for name in unknown.settings
    ]
    return {
        "no labels": Situation("An export without labels", long_history),
        "short history": Situation("The same, with only a few throws of each machine", short_history),
        "one or two": Situation("One or two examples of each fault", _few(studies, 1, 2)),
        "five to twenty": Situation("Five to twenty of each", _few(studies, 5, 20)),
        "whole set": Situation("A whole labelled data set", _full(studies)),
        "other load": Situation("Labels from another load only", [other_load]),
        "re-centred": Situation("The same, and healthy curves at your own load", [recentred]),
        "untaught": Situation("Labels that lack some kinds of fault", untaught),
        "wear": Situation("Healthy curves, and wear to grade", [wear]),
        "forecast": Situation(f"A health index to forecast {THROWS_AHEAD} throws ahead", [forecast]),
        "text": Situation("Labelled logs or reports", _reports(studies["text"], text.LOGS, text.FEW, text.ALL)),
    }


def advice(situations: Iterable[Situation]) -> pd.DataFrame:
    """A row for each situation: the method to use, how it did on real and on simulated data, and who clearly beat it."""
    rows = []
    for situation in situations:
        method = situation.choice
        contests = situation.contests
        rows.append(
            {
                "You have": situation.words,
                "Use": situation.use if situation.use == method else f"{NOTHING}; the least bad is {method}",
                "On real data": _record(situation, real=True),
                "On simulated data": _record(situation, real=False),
                "Its false alarms in 1,000": _false_alarms(method, contests),
                "Clearly beaten on": "; ".join(_loss(method, each) for each in situation.lost_by(method)) or "none",
            }
        )
    return pd.DataFrame(rows)


def details(situations: Iterable[Situation]) -> pd.DataFrame:
    """A row for each contest behind ``advice``."""
    return pd.DataFrame(
        {
            "You have": situation.words,
            "Data": each.name,
            "Examples of each fault": each.examples,
            "Leader": each.standing.best,
            "It scored": f"{each.standing.score} {each.standing.figure}",
            "Its false alarms in 1,000": _false_alarms(each.standing.best, [each]),
            "Not clearly behind it": each.standing.with_scores(each.standing.level_with) or "none",
        }
        for situation in situations
        for each in situation.contests
    )


def _loss(method: str, contest: Contest) -> str:
    found = contest.standing
    examples = f", {contest.examples} of each" if contest.examples not in ("", "0") else ""
    return f"{contest.name}{examples}: {found.estimates[method]:{found.spec}}, to {found.with_scores([found.best])}"


def _record(situation: Situation, real: bool) -> str:
    """The range of the chosen method's scores in the real or the simulated contests, and how many of those it leads."""
    contests = [each for each in situation.contests if each.real == real]
    if not contests:
        return "not measured"
    first = contests[0].standing
    scores = _range([each.standing.estimates[situation.choice] for each in contests], first.spec)
    won = [each for each in situation.won_by(situation.choice) if each.real == real]
    return f"{first.score} {scores}" + f"; best in {len(won)} of {len(contests)}" * (len(contests) > 1)


def _false_alarms(method: str, contests: list[Contest]) -> str:
    rates = [1000 * each.false_alarms.get(method, np.nan) for each in contests]
    return _range([rate for rate in rates if np.isfinite(rate)], ".0f")


def _range(values: list[float], spec: str) -> str:
    return " to ".join(dict.fromkeys(format(end(values), spec) for end in (min, max))) if values else ""
