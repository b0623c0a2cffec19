"""From the data that a railway has to a method."""

from collections.abc import Mapping

import pandas as pd

from turnout_lib.datasets.simulated import FLEETS
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.outcome import LEAK_FREE
from turnout_lib.studies.answers.detection import fleets_of
from turnout_lib.studies.comparisons import actuator, curves, health, text
from turnout_lib.studies.papers.som.claims import forecast_score
from turnout_lib.studies.papers.som.forecasts import NAIVE, NETWORKS
from turnout_lib.studies.standings import Standing, leaders, standing


def forecasters(som: Evidence, steps: int) -> Standing:
    """Who best forecasts the health index so many operations ahead."""
    return standing({m: forecast_score(som, LEAK_FREE, m, "RMSE", steps) for m in (*NAIVE, *NETWORKS)}, "RMSE")


def advice(studies: Mapping[str, Evidence]) -> pd.DataFrame:
    """The leader of the study that is closest to each situation, and the methods that can't be told from it."""

    def few(*counts: int) -> Standing:
        return leaders(studies["few_shot"], [f"{kind}: {n}" for kind in FLEETS for n in counts], "balanced error")

    def reports(setting: str) -> Standing:
        return leaders(studies["text"], setting, "macro-F1")

    alarms, unknown, fleets, real = studies["alarms"], studies["unknown"], "simulated fleets", "real actuator"
    cases = [
        ("An export without labels", leaders(alarms, fleets_of(alarms), "missed"), fleets),
        ("Healthy curves, and wear to grade", leaders(studies["health"], health.WEAR, "rank correlation"), real),
        ("A health index to forecast 20 throws ahead", forecasters(studies["som"], 20), "simulated histories"),
        ("One or two examples of each fault", few(1, 2), fleets),
        ("Five to twenty", few(5, 20), fleets),
        ("Dozens, on machines like those in service", leaders(studies["curves"], curves.ACTUATOR, "macro-F1"), real),
        ("Dozens, but under another load", leaders(studies["actuator"], actuator.UNSEEN_LOAD, "balanced error"), real),
        ("Labels that lack some kinds of fault", leaders(unknown, unknown.settings, "AUROC"), f"{fleets}; {real}"),
        ("A few hundred labelled logs", reports(text.LOGS), text.LOGS),
        ("A few hundred labelled reports", reports(text.FEW), "real FRA reports"),
        ("Thousands of labelled reports", reports(text.ALL), "real FRA reports"),
    ]
    rows = [
        [have, found.best, f"{found.score} {found.figure}", "; ".join(found.level_with) or "none", data]
        for have, found, data in cases
    ]
    return pd.DataFrame(rows, columns=["You have", "Leader", "It scored", "No clear difference from", "Measured on"])
