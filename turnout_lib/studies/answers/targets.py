"""What our own models set out to do, and whether they did."""

import pandas as pd

from turnout_lib.datasets.simulated import FLEETS
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
from turnout_lib.evaluation.perturb import JITTER
from turnout_lib.methods.peers import AEON
from turnout_lib.methods.table import OURS
from turnout_lib.studies.answers.rankings import estimates
from turnout_lib.studies.comparisons.actuator import LATER_RUNS, UNSEEN_LOAD
from turnout_lib.studies.standings import pooled

COLUMNS = ["aim", "ours", "beside", "ratio", "outcome"]


def _outcome(met: bool) -> str:
    return "met" if met else "missed"


def curve_targets(actuator: Evidence, few_shot: Evidence, unknown: Evidence) -> pd.DataFrame:
    """Each aim of ``CurveClassifier``, beside the best of aeon's three classifiers. The estimate decides."""

    def error(aim: str, evidence: Evidence, setting: str, most: float) -> list[str]:
        draws = pooled(evidence, setting, "balanced error", [OURS, *AEON])
        peer = min(AEON, key=lambda name: draws[name][0])
        ratio = interval(draws[OURS] / draws[peer])
        return [
            aim,
            f"{draws[OURS][0]:.1%}",
            f"{peer}, {draws[peer][0]:.1%}",
            f"{ratio:.2f}",
            _outcome(ratio.value <= most),
        ]

    def speed(aim: str, measure: str, chosen_by: str, least: float) -> list[str]:
        times = estimates(pooled(actuator, LATER_RUNS, measure))
        peer = estimates(pooled(actuator, LATER_RUNS, chosen_by, list(AEON))).idxmin()
        ratio, unit = times[peer] / times[OURS], "s" if measure == "fit seconds" else "ms"
        return [
            aim,
            f"{times[OURS]:.2g} {unit}",
            f"{peer}, {times[peer]:.2g} {unit}",
            f"{ratio:.0f}×",
            _outcome(ratio >= least),
        ]

    rows = [
        error("Real actuator, later runs: a third of the error", actuator, LATER_RUNS, 1 / 3),
        error("... with a random gain and offset: no worse", actuator, JITTER, 1),
        error("... on an unseen load: no worse", actuator, UNSEEN_LOAD, 1),
        *(
            error(f"Simulated {kind}, {n} of each fault: half the error", few_shot, f"{kind}: {n}", 0.5)
            for kind in FLEETS
            for n in (1, 2, 5)
        ),
        speed("Fit 10 times as fast as the most accurate peer", "fit seconds", "balanced error", 10),
        speed("Predict 10 times as fast as it", "ms a prediction", "balanced error", 10),
        speed("Predict twice as fast as the fastest", "ms a prediction", "ms a prediction", 2),
    ]
    for setting in unknown.settings:
        areas = estimates(pooled(unknown, setting, "AUROC"))
        name, rival = f"simulated {setting}" if setting in FLEETS else f"real {setting}", areas.drop(OURS).idxmax()
        aim = f"Unknown faults, {name}: AUROC 0.95"
        rows.append([aim, f"{areas[OURS]:.3f}", f"{rival}, {areas[rival]:.3f}", "", _outcome(areas[OURS] >= 0.95)])
    return pd.DataFrame(rows, columns=COLUMNS)
