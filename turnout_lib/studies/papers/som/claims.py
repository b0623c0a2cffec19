"""The claims of the SOM-LSTM paper, and its three forecast metrics."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from turnout_lib.evaluation.crossvalidation import FEWEST_UNITS
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Draws, interval
from turnout_lib.evaluation.outcome import ASSUMED, LEAK_FREE, PUBLISHED, SAME_MACHINES
from turnout_lib.evaluation.verdicts import (
    INCONCLUSIVE,
    NOT_TESTABLE,
    Claim,
    Headline,
    component,
    judge,
    lead,
    together,
)
from turnout_lib.studies.papers.som.forecasts import CENTRED, HORIZONS, NAIVE, UNGATED
from turnout_lib.studies.papers.som.incidents import INDEX, ONE_STAGE, ONE_UNIT, REPAIRED_INDEX, REPAIRED_ONE_UNIT
from turnout_lib.studies.papers.table import ASSERTED

FORMATS = {"MRE": ".1%", "RMSE": ".3f", "R²": ".2f"}
#: The paper's margins of the LSTM over each rival.
_REPORTED = {"BP": "MRE -0.598%; RMSE -0.774%; R² +0.089", "RNN": "MRE -0.110%; RMSE -0.583%; R² +0.116"}


def forecast_score(evidence: Evidence, method: str, metric: str, steps: int = 1) -> Draws:
    """Draws of a forecaster's mean relative error, root-mean-square error or R²."""
    if metric == "MRE":
        return evidence.draws(LEAK_FREE, method, metric)
    squared = evidence.draws(LEAK_FREE, method, f"squared error {steps}")
    if metric == "RMSE":
        return np.sqrt(squared).view(Draws)
    # The divisor isn't resampled: on a few blocks, a replicate of it may be zero.
    variance = evidence.draws(LEAK_FREE, INDEX, "squared deviation")
    return ((variance - squared) / (variance.estimate or np.nan)).view(Draws)


def alarm_confusion(evidence: Evidence) -> pd.DataFrame | None:
    """Counts of labelled test throws by truth and by the leak-free index's answer; None if there are no labels."""
    scores = evidence.scores[(evidence.scores["setting"] == LEAK_FREE) & (evidence.scores["method"] == INDEX)]
    counts = {}
    for truth, measure in {"normal": "normal flagged", "faulty": "faults flagged"}.items():
        if len(rows := scores[scores["measure"] == measure]):
            flagged = round(rows["n"] @ rows["value"])
            counts[truth] = {"passed": int(rows["n"].sum()) - flagged, "flagged": flagged}
    return pd.DataFrame(counts).T if counts else None


def forecast_table(evidence: Evidence, methods: Sequence[str]) -> pd.DataFrame:
    """The paper's table of metrics, and the RMSE if the throws of incidents count too."""
    columns = {
        metric: [format(interval(forecast_score(evidence, method, metric)), spec) for method in methods]
        for metric, spec in FORMATS.items()
    }
    squared = [evidence.draws(LEAK_FREE, method, "squared error, incidents too") for method in methods]
    columns["RMSE, incidents too"] = [format(np.sqrt(draws.estimate), FORMATS["RMSE"]) for draws in squared]
    return pd.DataFrame(columns, list(methods), dtype=object)


def horizon_table(evidence: Evidence, methods: Sequence[str]) -> pd.DataFrame:
    """Each method's RMSE by how many operations ahead it forecasts."""
    errors = {
        method: [forecast_score(evidence, method, "RMSE", steps).estimate for steps in HORIZONS] for method in methods
    }
    return pd.DataFrame(errors, pd.Index(HORIZONS, name="operations ahead"))


def balanced_accuracy(evidence: Evidence, method: str, setting: str = LEAK_FREE) -> np.ndarray:
    """The mean of the shares of faults flagged and of normal throws passed. An alarm that is always on scores a half."""
    caught, false_alarms = (evidence.draws(setting, method, name) for name in ("faults flagged", "normal flagged"))
    return (caught + 1 - false_alarms) / 2


def claims(evidence: Evidence) -> list[Claim]:
    """The claims about the index and the forecasts, with our own comparisons with naive forecasts, and our repairs."""
    return [*_index_claims(evidence), *_forecast_claims(evidence)]


def _resting_on(evidence: Evidence, method: str, measure: str, claims: list[Claim]) -> list[Claim]:
    """The claims, undecided if the ``measure`` that they rest on comes from too few units for its interval to hold."""
    if evidence.units(LEAK_FREE, method, measure) >= FEWEST_UNITS:
        return claims
    return [claim if claim.verdict == NOT_TESTABLE else replace(claim, verdict=INCONCLUSIVE) for claim in claims]


def _index_claims(evidence: Evidence) -> list[Claim]:
    def measured(name: str) -> Callable[[str], np.ndarray]:
        return lambda setting: evidence.draws(setting, INDEX, name)

    def beyond_false_alarms(setting: str) -> np.ndarray:
        return measured("faults flagged")(setting) - measured("normal flagged")(setting)

    of_faults = [
        judge(
            "The index flags an incident: over 50 points more of its throws than of normal ones",
            "6 of 6, and no normal one",
            beyond_false_alarms,
            ".0%",
            above=0.5,
        ),
        component(
            "three stages, over the whole curve",
            "Three stages show faults better than the whole curve (AUROC)",
            ASSERTED,
            lead(evidence, INDEX, ONE_STAGE, "AUROC"),
        ),
        component(
            "the map, over one prototype",
            "The map shows faults better than one prototype (AUROC)",
            "not tried",
            lead(evidence, INDEX, ONE_UNIT, "AUROC"),
        ),
        judge(
            "Repaired, it flags under 5 points fewer of an incident's throws",
            "our repair",
            lead(evidence, REPAIRED_INDEX, INDEX, "faults flagged"),
            "+.1%",
            above=-0.05,
        ),
    ]
    of_health = [
        judge("It flags under 5% of normal throws", "none", measured("normal flagged"), ".1%", below=0.05),
        judge(
            "Repaired, it flags fewer normal throws",
            "our repair",
            lead(evidence, REPAIRED_INDEX, INDEX, "normal flagged"),
            "+.1%",
            below=0,
        ),
    ]
    return [
        *_resting_on(evidence, INDEX, "faults flagged", of_faults),
        *_resting_on(evidence, INDEX, "normal flagged", of_health),
        judge("It rises with wear (rank correlation)", ASSERTED, measured("wear correlation"), "+.2f", above=0),
        Claim("The threshold, and the operations flagged", "0.31135; 92 to 97, on private data"),
    ]


def _forecast_claims(evidence: Evidence) -> list[Claim]:
    """The paper states no leak in its forecast, so one run stands for both protocols."""

    def beats(subject: str, method: str, rival: str, metric: str, reported: str) -> Claim:
        margin = forecast_score(evidence, method, metric) - forecast_score(evidence, rival, metric)
        low, high = (0, np.inf) if metric == "R²" else (-np.inf, 0)
        claim = f"{subject} beats the {rival} on {metric}"
        return judge(claim, reported, lambda _: margin, f"+{FORMATS[metric]}", low, high)

    def saved_by_gates(_: str) -> np.ndarray:
        without = forecast_score(evidence, UNGATED, "RMSE")
        return (without - forecast_score(evidence, "LSTM", "RMSE")) / (without.estimate or np.nan)

    margins = [
        together(
            f"The LSTM forecasts better than the {rival}",
            {metric: beats("", "LSTM", rival, metric, reported) for metric in FORMATS},
        )
        for rival, reported in _REPORTED.items()
    ]
    found = [
        *margins,
        component("gates in the LSTM", "The gates lower the RMSE (share saved)", ASSERTED, saved_by_gates),
        *(beats("The LSTM", "LSTM", rival, "RMSE", "not tried") for rival in NAIVE),
        *(beats("Centred, it", CENTRED, rival, "RMSE", "our variant") for rival in ("RNN", "moving average")),
    ]
    return _resting_on(evidence, "LSTM", "squared error 1", found)


def headline(evidence: Evidence) -> Headline:
    """The health index. The paper gives it no rival, so that is the simplest index of the same features."""
    protocols = {setting: balanced_accuracy(evidence, INDEX, setting) for setting in (ASSUMED, PUBLISHED, LEAK_FREE)}
    return Headline(
        method="SOM health index",
        score="balanced accuracy",
        protocols=protocols | {SAME_MACHINES: protocols[LEAK_FREE]},  # the paper follows one turnout
        rival=ONE_UNIT,
        rival_score=balanced_accuracy(evidence, ONE_UNIT),
        repair="the index measured from its recent level",
        repaired_score=balanced_accuracy(evidence, REPAIRED_INDEX),
        repaired_rival=REPAIRED_ONE_UNIT,
        repaired_rival_score=balanced_accuracy(evidence, REPAIRED_ONE_UNIT),
    )
