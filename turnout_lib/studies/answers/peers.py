"""``CurveClassifier`` beside the best of aeon's three classifiers."""

from collections.abc import Mapping

import pandas as pd

from turnout_lib.datasets.simulated import FLEETS
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Draws, interval
from turnout_lib.methods.peers import AEON
from turnout_lib.methods.table import OURS
from turnout_lib.studies.answers.rankings import estimates
from turnout_lib.studies.comparisons.actuator import LATER_RUNS
from turnout_lib.studies.comparisons.real_few_shot import ACTUATOR, ALL, SETS, SHOTS
from turnout_lib.studies.standings import pooled

METHODS = [OURS, *AEON]
AHEAD = "ahead"
LEVEL = "no clear difference"
BEHIND = "behind"
#: Each method's balanced error, for each data set and number of examples of each class.
Errors = dict[tuple[str, int | str], dict[str, Draws]]


def real_errors(studies: Mapping[str, Evidence]) -> Errors:
    """The few-shot study, with the two rigs at full size from their own studies."""
    few = studies["real_few_shot"]
    whole = {ACTUATOR: (studies["actuator"], LATER_RUNS)}
    whole |= {setting: (studies["hydraulic"], setting) for setting in studies["hydraulic"].settings}
    places: dict[tuple[str, int | str], tuple[Evidence, str]] = {}
    for name in SETS:
        places |= {(name, n): (few, f"{name}: {n}") for n in SHOTS if f"{name}: {n}" in few.settings}
        places[name, ALL] = whole.get(name, (few, f"{name}: {ALL}"))
    return {
        cell: {method: evidence.draws(setting, method, "balanced error") for method in METHODS}
        for cell, (evidence, setting) in places.items()
    }


def by_examples(errors: Errors) -> dict[str, pd.DataFrame]:
    """For each data set, each method's (columns) error by the number of examples."""
    table = pd.DataFrame({(name, str(n)): estimates(draws) for (name, n), draws in errors.items()}).T
    return {
        name: rows.droplevel(0).rename_axis("examples of each class")
        for name, rows in table.groupby(level=0, sort=False)
    }


def beside_best(errors: Errors) -> pd.DataFrame:
    """Our error and the best peer's. That peer is picked on the test curves themselves, which favours the peers."""
    rows = []
    for (name, examples), draws in errors.items():
        peer = min(AEON, key=lambda method: draws[method].estimate)
        gap = interval(100 * (draws[OURS] - draws[peer]))
        rows.append(
            {
                "data": name,
                "examples": examples,
                "ours (%)": 100 * draws[OURS].estimate,
                "best peer": peer,
                "its error (%)": 100 * draws[peer].estimate,
                "difference": f"{gap:+.1f}",
                "ours is": AHEAD if gap.high < 0 else BEHIND if gap.low > 0 else LEVEL,
            }
        )
    return pd.DataFrame(rows)


def summary(table: pd.DataFrame) -> str:
    """Some rows of ``beside_best``, in words."""
    ours, theirs = table[["ours (%)", "its error (%)"]].mean()
    ahead = (table["ours is"] == AHEAD).sum()
    behind = table[table["ours is"] == BEHIND]
    places = "; ".join(f"{row.data} with {row.examples}" for row in behind.itertuples())
    return (
        f"our mean error is {ours:.1f}%, and that of the best peer in each case {theirs:.1f}%. Of {len(table)} cases, "
        f"ours is clearly ahead in {ahead} and clearly behind in {f'{len(behind)} ({places})' if places else 'none'}."
    )


def unknown_faults(unknown: Evidence) -> pd.DataFrame:
    """How well each method's novelty tells a class that was left out from the familiar ones."""
    measures = {"AUROC": ".2f", "unknown rejected": ".0%", "known rejected": ".1%"}
    rows = {
        (f"{'simulated' if setting in FLEETS else 'real'} {setting}", method): {
            measure: format(interval(unknown.draws(setting, method, measure)), spec)
            for measure, spec in measures.items()
        }
        for setting in unknown.settings
        for method in unknown.methods(setting, "AUROC")
    }
    return pd.DataFrame(rows).T.rename_axis(["data", "method"]).reset_index()


def times(actuator: Evidence) -> pd.DataFrame:
    """Each method's times on one core, on the actuator."""
    measures = ("fit seconds", "ms a prediction")
    return pd.DataFrame({measure: estimates(pooled(actuator, LATER_RUNS, measure, METHODS)) for measure in measures})
