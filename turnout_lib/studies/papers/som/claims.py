"""The claims of the SOM-LSTM paper, and its three forecast metrics."""

from functools import partial

import numpy as np
import pandas as pd

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
from turnout_lib.evaluation.outcome import LEAK_FREE
from turnout_lib.evaluation.verdicts import Claim, judge
from turnout_lib.studies.papers.som.protocol import HORIZONS, INDEX, NAIVE

FORMATS = {"MRE": ".1%", "RMSE": ".3f", "R²": ".2f"}
_REPORTED = {"BP": ("-0.598%", "-0.774%", "+0.089"), "RNN": ("-0.110%", "-0.583%", "+0.116")}


def forecast_score(evidence: Evidence, setting: str, method: str, metric: str, steps: int = 1) -> np.ndarray:
    """Draws of a forecaster's mean relative error, root-mean-square error or R²."""
    if metric == "MRE":
        return evidence.draws(setting, method, metric)
    squared = evidence.draws(setting, method, f"squared error {steps}")
    return np.sqrt(squared) if metric == "RMSE" else 1 - squared / evidence.draws(setting, INDEX, "squared deviation")


def forecast_table(evidence: Evidence, setting: str) -> pd.DataFrame:
    """The paper's table of metrics, with the baselines that it lacks."""
    methods = evidence.methods(setting, "MRE")
    cells = {
        k: [format(interval(forecast_score(evidence, setting, m, k)), spec) for m in methods]
        for k, spec in FORMATS.items()
    }
    return pd.DataFrame(cells, methods)


def claims(evidence: Evidence) -> list[Claim]:
    """Each of the six reported margins, and the comparison with doing nothing clever."""

    def margin(rival: str, metric: str, setting: str) -> np.ndarray:
        return forecast_score(evidence, setting, "LSTM", metric) - forecast_score(evidence, setting, rival, metric)

    found = [
        judge(
            "The index flags most throws of an incident",
            "6 of 6",
            lambda p: evidence.draws(p, INDEX, "faults flagged"),
            ".0%",
            0.5,
        ),
        judge(
            "It flags under 5% of normal throws",
            "none",
            lambda p: evidence.draws(p, INDEX, "normal flagged"),
            ".1%",
            below=0.05,
        ),
    ]
    for rival, figures in _REPORTED.items():
        for (metric, spec), figure in zip(FORMATS.items(), figures, strict=True):
            bounds = (0, np.inf) if metric == "R²" else (-np.inf, 0)
            found.append(
                judge(
                    f"The LSTM beats the {rival} on {metric}",
                    figure,
                    partial(margin, rival, metric),
                    f"+{spec}",
                    *bounds,
                )
            )
    found += [
        judge(f"The LSTM beats the {rival} on RMSE", "not tried", partial(margin, rival, "RMSE"), "+.3f", below=0)
        for rival in NAIVE
    ]
    return [*found, Claim("The threshold, and the operations flagged", "0.31135; 92 to 97, on private data")]


def horizon_table(evidence: Evidence, methods: list[str], setting: str = LEAK_FREE) -> pd.DataFrame:
    """Each method's RMSE by how many operations ahead it forecasts."""
    errors = {m: [forecast_score(evidence, setting, m, "RMSE", steps)[0] for steps in HORIZONS] for m in methods}
    return pd.DataFrame(errors, pd.Index(HORIZONS, name="operations ahead"))
