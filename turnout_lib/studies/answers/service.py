"""How classifiers would do in service: with few examples, other sensors and rare faults, and at what price."""

from collections.abc import Sequence

import pandas as pd

from turnout_lib.datasets.simulated import FLEETS
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.studies.answers.rankings import estimates
from turnout_lib.studies.comparisons.curves import SERVICE, UNCHANGED
from turnout_lib.studies.comparisons.few_shot import SHOTS
from turnout_lib.studies.comparisons.health import STAGES, WEAR
from turnout_lib.studies.comparisons.trial import CONFIDENCE_BINS
from turnout_lib.studies.standings import pooled

#: Two columns of ``alarms``.
FALSE_ALARMS = "false alarms per 1,000 operations"
MISSED = "faults missed (%)"


def by_examples(few_shot: Evidence, kind: str) -> pd.DataFrame:
    """Each method's (columns) balanced error by the number of examples of each fault."""
    errors = {n: estimates(pooled(few_shot, f"{kind}: {n}", "balanced error")) for n in SHOTS}
    return pd.DataFrame(errors).T.rename_axis("examples of each fault")


def by_condition(curves: Evidence, sets: Sequence[str]) -> pd.DataFrame:
    """Each method's (rows) balanced accuracy after each change to the test curves, as a mean over ``sets``."""
    changes = [
        s.partition(": ")[2] for s in curves.settings if s.startswith(f"{sets[0]}: ") and not s.endswith(SERVICE)
    ]
    found = {c: estimates(pooled(curves, [f"{name}: {c}" for name in sets], "balanced accuracy")) for c in changes}
    return pd.DataFrame(found).sort_values(changes[0], ascending=False)


def losses(conditions: pd.DataFrame) -> pd.Series:
    """What each change of ``by_condition`` costs the average method."""
    return conditions.drop(columns=UNCHANGED).rsub(conditions[UNCHANGED], axis=0).mean()


def by_stage(health: Evidence) -> pd.DataFrame:
    """Each health index (columns) at each stage of the actuator's wear, as a multiple of its healthy median."""
    stages = {stage: estimates(pooled(health, WEAR, f"stage {stage}")) for stage in STAGES}
    return pd.DataFrame(stages).T.rename_axis("stage of spalling")


def alarms(curves: Evidence, fault_rate: float) -> pd.DataFrame:
    """What each classifier would do on the simulated fleets if that share of throws were faults."""
    false = (1 - fault_rate) * estimates(pooled(curves, [f"{kind}: {SERVICE}" for kind in FLEETS], "false alarm rate"))
    missed = estimates(pooled(curves, list(FLEETS), "miss rate"))
    true = fault_rate * (1 - missed)
    return pd.DataFrame(
        {
            FALSE_ALARMS: 1000 * false,
            MISSED: 100 * missed,
            "alarms that are faults (%)": 100 * true / (true + false),
        }
    ).sort_values(FALSE_ALARMS)


def reliability(evidence: Evidence, setting: str) -> pd.DataFrame:
    """For each method with probabilities (columns), how often it is right at each level of confidence."""
    points: dict[str, dict[float, float]] = {method: {} for method in evidence.methods(setting, "Brier score")}
    for number in range(len(CONFIDENCE_BINS) - 1):
        for method in evidence.methods(setting, f"right {number}"):
            confidence = evidence.draws(setting, method, f"confidence {number}").estimate
            points[method][confidence] = evidence.draws(setting, method, f"right {number}").estimate
    return pd.DataFrame({"perfect": {0.2: 0.2, 1.0: 1.0}} | points).sort_index().rename_axis("confidence")


def price(evidence: Evidence, sets: Sequence[str]) -> pd.DataFrame:
    """Each method's macro-F1 beside its times on one core and its size in memory, as means over ``sets``."""
    scores = ("macro-F1", "fit seconds", "ms a prediction", "model MB")
    table = pd.DataFrame({score: estimates(pooled(evidence, sets, score)) for score in scores})
    return table.assign(**{"macro-F1": 100 * table["macro-F1"]}).rename(columns={"macro-F1": "macro-F1 (%)"})
