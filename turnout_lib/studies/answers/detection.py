"""How the unlabelled station tool did in its trials."""

import numpy as np
import pandas as pd

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
from turnout_lib.studies.answers.rankings import estimates
from turnout_lib.studies.comparisons.alarm_data import REDRAWN
from turnout_lib.studies.comparisons.alarm_rivals import OURS
from turnout_lib.studies.comparisons.alarms import FLEETS, SEVERITIES
from turnout_lib.studies.comparisons.seasons import EXPORT
from turnout_lib.studies.standings import pooled

#: The headings of a season's measures.
_OF_SEASONS = {
    "moderate and gross": "clear faults flagged",
    "routine flags": "flags that are no fault",
    "stage and symptom": "right stage and symptom",
    "named": "right name",
    "misdirected": "wrong name and stage",
}


def fleets_of(trials: Evidence) -> list[str]:
    """The settings in which the tool met its rivals."""
    return [setting for setting in trials.settings if trials.methods(setting, "missed")]


def misses(trials: Evidence) -> dict[str, dict[str, np.ndarray]]:
    """Each method's share of faults missed in each setting, at equal false alarms."""
    settings = fleets_of(trials)
    methods = trials.methods(settings[0], "missed")
    return {method: {setting: trials.draws(setting, method, "missed") for setting in settings} for method in methods}


def _row(trials: Evidence, setting: str, headings: dict[str, str]) -> dict[str, str]:
    shares = {heading: f"{interval(trials.draws(setting, OURS, name)).value:.1%}" for name, heading in headings.items()}
    return {"false alarms per 1,000": f"{interval(1000 * trials.draws(setting, OURS, 'false alarms')):.1f}"} | shares


def as_it_stands(trials: Evidence) -> pd.DataFrame:
    """The tool's false alarms, catches by severity and right names on each fleet."""
    headings = {name: f"{name} flagged" for name in (*SEVERITIES, "new kinds")} | {"named": "right name"}
    return pd.DataFrame({fleet: _row(trials, fleet, headings) for fleet in fleets_of(trials)}).T


def through_seasons(seasons: Evidence) -> pd.DataFrame:
    """How right the tool's verdicts are at each kind of station."""
    rows = {}
    for setting in sorted(seasons.settings, key=lambda name: (name == EXPORT, name in REDRAWN)):
        origin = "real curves" if setting in (*REDRAWN, EXPORT) else "simulated"
        rows[f"{origin}: {setting}"] = _row(seasons, setting, _OF_SEASONS)
    return pd.DataFrame(rows).T


def _against_best_rival(trials: Evidence, settings: list[str]) -> str:
    missed = estimates(pooled(trials, settings, "missed"))
    rivals = missed.drop(OURS)
    return (
        f"the tool misses {missed[OURS]:.1%} of faults, and the best rival, the {rivals.idxmin()}, {rivals.min():.1%}"
    )


def on_fleets(trials: Evidence) -> str:
    """The tool beside its best rival for each size of fleet, and how its forecasts cover."""
    fleets = fleets_of(trials)
    told = [
        f"With {size}, {_against_best_rival(trials, [name for name in fleets if name.endswith(size)])}."
        for size in FLEETS
    ]
    covered = pooled(trials, [name for name in trials.settings if name not in fleets], "covered")[OURS]
    return " ".join(
        [
            *told,
            f"On simulated histories, the 90% forecast intervals cover {interval(covered):.0%} of the throws that came.",
        ]
    )


def on_seasons(seasons: Evidence) -> str:
    """The tool beside its best rival on each generator, and what it says of the untouched export."""
    real = [name for name in fleets_of(seasons) if name in REDRAWN]
    simulated = [name for name in fleets_of(seasons) if name not in REDRAWN]
    untouched = interval(seasons.draws(EXPORT, OURS, "flagged untouched")).value
    return (
        f"At 2 false alarms in 1,000, on simulated machines {_against_best_rival(seasons, simulated)}. On real curves "
        f"{_against_best_rival(seasons, real)}. Of the real export as it is, which is presumed healthy, the tool flags "
        f"{untouched:.1%}; the last row's false alarms are mostly those same throws."
    )
