"""The claims of the SOM-LSTM paper, and its three forecast metrics."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Draws, interval
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED
from turnout_lib.evaluation.verdicts import FAILS, HOLDS, Claim, Headline, component, judge, lead, verdict
from turnout_lib.studies.papers.som.alarms import INDEX, ONE_STAGE, ONE_UNIT, REPAIRED_INDEX
from turnout_lib.studies.papers.som.forecasts import HORIZONS, NAIVE, REPAIRED_LSTM, UNGATED

FORMATS = {"MRE": ".1%", "RMSE": ".3f", "R²": ".2f"}
#: The paper's margins of the LSTM over each rival, in the order of ``FORMATS``.
_REPORTED = {"BP": ("-0.598%", "-0.774%", "+0.089"), "RNN": ("-0.110%", "-0.583%", "+0.116")}
_ASSERTED = "asserted, not measured"


def forecast_score(evidence: Evidence, setting: str, method: str, metric: str, steps: int = 1) -> Draws:
    """Draws of a forecaster's mean relative error, root-mean-square error or R²."""
    if metric == "MRE":
        return evidence.draws(setting, method, metric)
    squared = evidence.draws(setting, method, f"squared error {steps}")
    if metric == "RMSE":
        return np.sqrt(squared).view(Draws)
    # The divisor isn't resampled: on a few blocks, a replicate of it may be zero.
    variance = evidence.draws(setting, INDEX, "squared deviation")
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


def forecast_table(evidence: Evidence, setting: str, methods: Sequence[str]) -> pd.DataFrame:
    """The paper's table of metrics, and the RMSE if the throws of incidents count too."""
    columns = {
        metric: [format(interval(forecast_score(evidence, setting, method, metric)), spec) for method in methods]
        for metric, spec in FORMATS.items()
    }
    squared = [evidence.draws(setting, method, "squared error, incidents too") for method in methods]
    columns["RMSE, incidents too"] = [format(np.sqrt(draws.estimate), FORMATS["RMSE"]) for draws in squared]
    return pd.DataFrame(columns, list(methods))


def horizon_table(evidence: Evidence, methods: Sequence[str], setting: str = LEAK_FREE) -> pd.DataFrame:
    """Each method's RMSE by how many operations ahead it forecasts."""
    errors = {
        method: [forecast_score(evidence, setting, method, "RMSE", steps).estimate for steps in HORIZONS]
        for method in methods
    }
    return pd.DataFrame(errors, pd.Index(HORIZONS, name="operations ahead"))


def repair_finding(evidence: Evidence) -> str:
    """Whether centring makes the LSTM worth having, by the paper's first metric."""

    def compared(method: str, rival: str) -> str:
        margin = interval(
            forecast_score(evidence, LEAK_FREE, method, "MRE") - forecast_score(evidence, LEAK_FREE, rival, "MRE")
        )
        words = {HOLDS: "clearly better than", FAILS: "clearly worse than"}
        return f"{words.get(verdict(margin, below=0), 'not clearly different from')} the {rival}"

    return (
        f"On MRE, the centred LSTM is {compared(REPAIRED_LSTM, 'RNN')}, and {compared(REPAIRED_LSTM, 'moving average')}. "
        f"The moving average, which needs no training, is {compared('moving average', 'RNN')}."
    )


def claims(evidence: Evidence) -> list[Claim]:
    """The index, each of the six reported margins, the comparison with doing nothing clever, and our repairs."""
    return [*_index_claims(evidence), *_forecast_claims(evidence)]


def _index_claims(evidence: Evidence) -> list[Claim]:
    def measured(name: str) -> Callable[[str], np.ndarray]:
        return lambda setting: evidence.draws(setting, INDEX, name)

    return [
        judge("The index flags most throws of an incident", "6 of 6", measured("faults flagged"), ".0%", above=0.5),
        judge("It flags under 5% of normal throws", "none", measured("normal flagged"), ".1%", below=0.05),
        judge("It rises with wear (rank correlation)", _ASSERTED, measured("wear correlation"), "+.2f", above=0),
        component(
            "three stages",
            "Three stages show faults better than the whole curve (AUROC)",
            _ASSERTED,
            lead(evidence, INDEX, ONE_STAGE, "AUROC"),
        ),
        component(
            "self-organising map",
            "The map shows faults better than one prototype (AUROC)",
            "not tried",
            lead(evidence, INDEX, ONE_UNIT, "AUROC"),
        ),
        judge(
            "Repaired, the index flags fewer normal throws",
            "our repair",
            lead(evidence, REPAIRED_INDEX, INDEX, "normal flagged"),
            "+.1%",
            below=0,
        ),
        judge(
            "Repaired, it flags under 5 points fewer of an incident's throws",
            "our repair",
            lead(evidence, REPAIRED_INDEX, INDEX, "faults flagged"),
            "+.1%",
            above=-0.05,
        ),
        Claim("The threshold, and the operations flagged", "0.31135; 92 to 97, on private data"),
    ]


def _forecast_claims(evidence: Evidence) -> list[Claim]:
    def beats(subject: str, method: str, rival: str, metric: str, reported: str) -> Claim:
        def margin(setting: str) -> np.ndarray:
            return forecast_score(evidence, setting, method, metric) - forecast_score(evidence, setting, rival, metric)

        low, high = (0, np.inf) if metric == "R²" else (-np.inf, 0)
        return judge(f"{subject} beats the {rival} on {metric}", reported, margin, f"+{FORMATS[metric]}", low, high)

    def saved_by_gates(setting: str) -> np.ndarray:
        without = forecast_score(evidence, setting, UNGATED, "RMSE")
        return (without - forecast_score(evidence, setting, "LSTM", "RMSE")) / without.estimate

    return [
        *(
            beats("The LSTM", "LSTM", rival, metric, figure)
            for rival, figures in _REPORTED.items()
            for metric, figure in zip(FORMATS, figures, strict=True)
        ),
        component("LSTM gates", "The gates lower the RMSE (share saved)", _ASSERTED, saved_by_gates),
        *(beats("The LSTM", "LSTM", rival, "RMSE", "not tried") for rival in NAIVE),
        *(
            beats("Centred, it", REPAIRED_LSTM, rival, metric, "our repair")
            for rival in ("RNN", "moving average")
            for metric in ("MRE", "RMSE")
        ),
        *(
            beats("A moving average in its place", "moving average", "RNN", metric, "our repair")
            for metric in ("MRE", "RMSE")
        ),
    ]


def headline(evidence: Evidence) -> Headline:
    """The forecast, since that is where the paper names rivals."""

    def accuracy(method: str, setting: str = LEAK_FREE) -> np.ndarray:
        return 1 - forecast_score(evidence, setting, method, "MRE")

    rival = min(_REPORTED, key=lambda name: forecast_score(evidence, LEAK_FREE, name, "MRE").estimate)
    return Headline(
        method=("SOM-LSTM", "SOM-LSTM"),
        score=("forecast accuracy (1 - MRE)", "预测准确率（1 - MRE）"),
        reported=np.nan,
        as_published=accuracy("LSTM", PUBLISHED),
        leak_free=accuracy("LSTM"),
        rival=(f"{rival} network", f"{rival} 网络"),
        rival_score=accuracy(rival),
        repair=("a moving average in place of the LSTM", "以移动平均代替 LSTM"),
        repaired_score=accuracy("moving average"),
    )
