"""``CurveClassifier`` beside its rivals: aeon's three general classifiers, and the methods of this field."""

from collections.abc import Mapping, Sequence

import pandas as pd

from turnout_lib.datasets.rigs import ACTUATOR
from turnout_lib.datasets.simulated import FLEETS
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Draws, Interval, interval
from turnout_lib.methods.peers import AEON
from turnout_lib.methods.table import FIELD_RIVALS, OURS
from turnout_lib.studies.answers.rankings import estimates
from turnout_lib.studies.comparisons import sets, station
from turnout_lib.studies.comparisons.actuator import LATER_RUNS, RECENTRED, UNSEEN_LOAD
from turnout_lib.studies.comparisons.real_few_shot import ALL, SETS, SHOTS
from turnout_lib.studies.standings import pooled

METHODS = [OURS, *AEON]
AHEAD = "ahead"
LEVEL = "no clear difference"
BEHIND = "behind"
OUR_ERROR, THEIR_ERROR = "ours (%)", "its error (%)"
#: Each method's balanced error, for each data set and number of examples of each class.
Errors = dict[tuple[str, int | str], Mapping[str, Draws]]


def _errors(evidence: Evidence, setting: str) -> dict[str, Draws]:
    return {method: evidence.draws(setting, method, "balanced error") for method in evidence.methods(setting)}


def _verdict(gap: Interval) -> str:
    """Where we stand, given the interval of our error minus a rival's."""
    return AHEAD if gap.high < 0 else BEHIND if gap.low > 0 else LEVEL


def real_errors(studies: Mapping[str, Evidence]) -> Errors:
    """The few-shot study, with the two rigs at full size from their own studies. Every method that ran there is a rival."""
    few = studies["real_few_shot"]
    whole = {ACTUATOR: (studies["actuator"], LATER_RUNS)}
    whole |= {setting: (studies["hydraulic"], setting) for setting in studies["hydraulic"].settings}
    errors: Errors = {}
    for name in SETS:
        errors |= {(name, n): _errors(few, f"{name}: {n}") for n in SHOTS if f"{name}: {n}" in few.settings}
        errors[name, ALL] = _errors(*whole.get(name, (few, f"{name}: {ALL}")))
    return errors


def by_examples(errors: Errors, names: Sequence[str]) -> dict[str, pd.DataFrame]:
    """For each of these data sets, our error by the number of examples, and the lowest in each group of rivals."""
    table = pd.DataFrame({(name, str(n)): estimates(draws) for (name, n), draws in errors.items()}).T
    groups = {OURS: [OURS], "best general peer": list(AEON), "best of the field's rivals": list(FIELD_RIVALS)}
    best = pd.DataFrame({group: table[methods].min(axis=1) for group, methods in groups.items()})
    return {name: best.loc[name].dropna(axis=1).rename_axis("examples of each class") for name in names}


def beside_best(errors: Errors) -> pd.DataFrame:
    """Our error and the best rival's. That rival is picked on the test curves themselves, which favours the rivals."""
    rows = []
    for (name, examples), draws in errors.items():
        rival = estimates(draws).drop(OURS).idxmin()
        gap = interval(100 * (draws[OURS] - draws[rival]))
        rows.append(
            {
                "data": name,
                "examples": examples,
                OUR_ERROR: 100 * draws[OURS].estimate,
                "best rival": rival,
                THEIR_ERROR: 100 * draws[rival].estimate,
                "difference": f"{gap:+.1f}",
                "ours is": _verdict(gap),
            }
        )
    return pd.DataFrame(rows)


def summary(table: pd.DataFrame) -> str:
    """Some rows of ``beside_best``, in words."""
    ours, theirs = table[[OUR_ERROR, THEIR_ERROR]].mean()
    ahead = (table["ours is"] == AHEAD).sum()
    behind = table[table["ours is"] == BEHIND]
    places = "; ".join(f"{row.data} with {row.examples}" for row in behind.itertuples())
    return (
        f"our mean error is {ours:.1f}%, and that of the best rival in each case {theirs:.1f}%. Of {len(table)} cases, "
        f"ours is clearly ahead in {ahead or 'none'} and clearly behind in {f'{len(behind)} ({places})' if places else 'none'}."
    )


def mean_errors(errors: Errors, names: Sequence[str]) -> pd.Series:
    """The mean error over these data sets and all numbers of examples, of each method that ran in all; the lowest first."""
    cases = [estimates(draws) for (name, _), draws in errors.items() if name in names]
    return pd.DataFrame(cases).dropna(axis=1).mean().sort_values()


def few_faults(study: Evidence) -> pd.DataFrame:
    """The station's case, in per cent: our answers as they come, and then all methods held to the same false alarms."""
    rows = {}
    for setting in study.settings:
        draws = _errors(study, setting)
        errors = 100 * estimates(draws)
        rival = errors.drop(OURS).idxmin()
        missed = 100 * estimates(pooled(study, setting, station.MISSED_WHEN_QUIET))
        name, _, examples = setting.rpartition(": ")
        rows[name, int(examples)] = {
            "our error": errors[OURS],
            "best rival's error": errors[rival],
            "ours is": _verdict(interval(draws[OURS] - draws[rival])),
            "our false alarms": 100 * study.draws(setting, OURS, "false alarm rate").estimate,
            "our misses": 100 * study.draws(setting, OURS, "miss rate").estimate,
            "our misses, held quiet": missed[OURS],
            "best rival's, held quiet": missed.drop(OURS).min(),
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["data", "examples"])


def on_unseen_load(actuator: Evidence) -> pd.DataFrame:
    """Each method's error, false alarms and misses in per cent, without and with the new load's healthy curves."""
    methods = actuator.methods(RECENTRED)
    scores = {"error": "balanced error", "false alarms": "false alarm rate", "misses": "miss rate"}
    columns = {
        f"{name}{when}": 100 * estimates(pooled(actuator, setting, score, methods))
        for when, setting in {"": UNSEEN_LOAD, ", re-centred": RECENTRED}.items()
        for name, score in scores.items()
    }
    return pd.DataFrame(columns)


def set_sizes(study: Evidence, settings: Sequence[str]) -> pd.DataFrame:
    """Each method's (rows) mean number of classes in a set, and how often the true one is among them."""
    return pd.DataFrame(
        {
            setting: {
                method: f"{size:.2f} ({study.draws(setting, method, sets.COVERED).estimate:.0%})"
                for method, size in estimates(pooled(study, setting, sets.SIZE)).items()
            }
            for setting in settings
        }
    )


def mean_set_sizes(study: Evidence) -> pd.Series:
    """Each method's classes in a set under the common calibration, as a mean over the sets of curves; the fewest first."""
    return estimates(pooled(study, sets.SETS, sets.SIZE)).drop(sets.BUILT_IN).sort_values()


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
    return pd.DataFrame({measure: estimates(pooled(actuator, LATER_RUNS, measure)) for measure in measures})
