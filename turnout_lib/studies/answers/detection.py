"""How the unlabelled station tool did in its trials."""

import numpy as np
import pandas as pd

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
from turnout_lib.studies.answers.rankings import estimates
from turnout_lib.studies.standings import pooled

_CAUGHT = ("mild", "moderate", "gross", "moderate and gross", "new kinds")


def fleets_of(trials: Evidence) -> list[str]:
    """The settings in which faults were sought."""
    return [setting for setting in trials.settings if trials.methods(setting, "missed")]


def _tool(trials: Evidence) -> str:
    return trials.methods(fleets_of(trials)[0], "false alarms")[0]


def misses(trials: Evidence) -> dict[str, dict[str, np.ndarray]]:
    """Each method's share of faults missed on each fleet, at equal false alarms."""
    fleets = fleets_of(trials)
    return {
        m: {fleet: trials.draws(fleet, m, "missed") for fleet in fleets} for m in trials.methods(fleets[0], "missed")
    }


def as_it_stands(trials: Evidence) -> pd.DataFrame:
    """The tool's false alarms, catches by severity and right names on each fleet."""
    tool, rows = _tool(trials), {}
    for fleet in fleets_of(trials):
        rows[fleet] = {
            "false alarms per 1,000": f"{interval(1000 * trials.draws(fleet, tool, 'false alarms')):.1f}",
            **{f"{name} caught": f"{trials.draws(fleet, tool, name)[0]:.1%}" for name in _CAUGHT},
            "named right": f"{trials.draws(fleet, tool, 'named')[0]:.1%}",
        }
    return pd.DataFrame(rows).T


def verdict(trials: Evidence) -> str:
    """Where the tool meets its aims, and how its forecasts cover."""
    tool, fleets = _tool(trials), fleets_of(trials)
    missed = {fleet: estimates(pooled(trials, fleet, "missed")) for fleet in fleets}
    aims = {
        "half the misses of the better rival": [m[tool] <= m.drop(tool).min() / 2 for m in missed.values()],
        "98% of moderate and gross faults at no more than 2 false alarms in 1,000": [
            trials.draws(fleet, tool, "moderate and gross")[0] >= 0.98
            and trials.draws(fleet, tool, "false alarms")[0] <= 0.002
            for fleet in fleets
        ],
    }
    told = [
        f"The aim of {aim} is met on {sum(met)} of {len(met)} fleets"
        + (
            "."
            if all(met)
            else f"; it is missed on {'; '.join(np.array(fleets)[~np.array(met)]).replace(': ', ' with ')}."
        )
        for aim, met in aims.items()
    ]
    covered = pooled(trials, [name for name in trials.settings if name not in fleets], "covered")[tool]
    return " ".join([*told, f"The 90% forecast intervals cover {interval(covered):.0%} of the throws that came."])
