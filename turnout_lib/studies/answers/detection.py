"""How the unlabelled station tool did in its trials."""

import numpy as np
import pandas as pd

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
from turnout_lib.notes import Note, Wording
from turnout_lib.studies.answers.findings import borne_out
from turnout_lib.studies.answers.rankings import estimates
from turnout_lib.studies.comparisons.detector.data import REDRAWN, TYPES
from turnout_lib.studies.comparisons.detector.fleets import FLEETS, SEVERITIES
from turnout_lib.studies.comparisons.detector.lives import SHAPES
from turnout_lib.studies.comparisons.detector.rivals import OURS
from turnout_lib.studies.comparisons.detector.seasons import EXPORT, YEARS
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
    for setting in sorted(
        set(seasons.settings) - set(YEARS.values()), key=lambda name: (name == EXPORT, name in REDRAWN, name)
    ):
        origin = "real curves" if setting in (*REDRAWN, EXPORT) else "simulated"
        rows[f"{origin}: {setting}"] = _row(seasons, setting, _OF_SEASONS)
    return pd.DataFrame(rows).T


def through_years(seasons: Evidence) -> pd.DataFrame:
    """How the tool does through a year in which nobody keeps a log."""
    headings = {"moderate and gross": "clear faults flagged", "harmless alarms": "alarms that open on a harmless throw"}
    return pd.DataFrame({setting: _row(seasons, setting, headings) for setting in YEARS.values()}).T


def of_limits(trials: Evidence) -> pd.DataFrame:
    """How often the forecast of the limit comes near the truth, for each shape of wear."""
    headings = {"within twice": "within a factor of two", "limit covered": "within the 90% interval"}
    rows = {
        shape: {heading: f"{interval(trials.draws(shape, OURS, name)).value:.0%}" for name, heading in headings.items()}
        for shape in SHAPES
    }
    return pd.DataFrame(rows).T


_AGAINST_RIVAL = Wording(
    "the tool misses {ours:.1%} of faults, and the best rival, the {rival}, {theirs:.1%}",
    "本工具漏检 {ours:.1%} 的故障，最好的对照方法（{rival}）漏检 {theirs:.1%}",
)
_ON_FLEETS = Wording(
    "With {many} throws a machine, {on_many}. With {few}, {on_few}. On simulated histories, the 90% interval for a throw 50 "
    "operations ahead covers {covered:.0%} of those that came.",
    "每台转辙机有 {many} 次动作时，{on_many}。只有 {few} 次时，{on_few}。"
    "在仿真历史上，对 50 次之后那次动作的 90% 区间覆盖了 {covered:.0%} 的实际值。",
)
_ON_SEASONS = Wording(
    "At 2 false alarms in 1,000, on simulated machines {simulated}. On real curves {real}. Of the real export as it is, which is "
    "presumed healthy, the tool flags {untouched:.1%}; the last row's false alarms are mostly those same throws.",
    "在每 1,000 次误报 2 次的条件下，仿真转辙机上{simulated}。真实曲线上{real}。"
    "未经改动的真实导出文件被假定为正常，本工具标出其中的 "
    "{untouched:.1%}；表中最后一行的误报大多就是这些动作。",
)


def _against_best_rival(trials: Evidence, settings: list[str]) -> Note:
    missed = estimates(pooled(trials, settings, "missed"))
    rivals = missed.drop(OURS)
    return _AGAINST_RIVAL(ours=missed[OURS], rival=rivals.idxmin(), theirs=rivals.min())


def on_fleets(trials: Evidence) -> Note:
    """The tool beside its best rival for each size of fleet, and how its forecasts cover."""
    many, few = (size.split()[0] for size in FLEETS)
    on_many, on_few = (
        _against_best_rival(trials, [name for name in fleets_of(trials) if name.endswith(size)]) for size in FLEETS
    )
    covered = interval(pooled(trials, list(TYPES), "covered")[OURS]).value
    return _ON_FLEETS(many=many, few=few, on_many=on_many, on_few=on_few, covered=covered)


def on_seasons(seasons: Evidence) -> Note:
    """The tool beside its best rival on each generator, and what it says of the untouched export."""
    return _ON_SEASONS(
        simulated=_against_best_rival(seasons, [name for name in fleets_of(seasons) if name not in REDRAWN]),
        real=_against_best_rival(seasons, [name for name in fleets_of(seasons) if name in REDRAWN]),
        untouched=interval(seasons.draws(EXPORT, OURS, "flagged untouched")).value,
    )


_ON_YEARS = Wording(
    "Through a year the tool flags {caught:.2%} of the clearly faulty throws, and {false:.2%} of the harmless ones. Most alarms "
    "are worth a visit: {harmless:.0%} open on a harmless throw.",
    "在一年中，本工具标出了 {caught:.2%} 的明显故障动作和 {false:.2%} 的无害动作。"
    "大多数报警值得上道检查：由无害动作引起的占 {harmless:.0%}。",
)
_ON_LIMITS = Wording(
    "For every shape of wear, most forecasts come within a factor of two of the truth; the hardest is the {shape}, with "
    "{near:.0%}. The 90% interval holds the truth in {least:.0%} to {most:.0%} of lives.",
    "对每一种劣化形态，多数预测与真实值相差不到两倍；最难的是 {shape}，为 {near:.0%}。"
    "90% 区间包含真实值的比例为 {least:.0%} 至 {most:.0%}。",
)


def year_shares(seasons: Evidence) -> dict[str, float]:
    """Over all the years: the shares of clear faults ``caught``, of ``false`` flags, and of alarms that are ``harmless``."""
    measures = {"caught": "moderate and gross", "false": "false alarms", "harmless": "harmless alarms"}
    return {key: interval(pooled(seasons, list(YEARS.values()), name)[OURS]).value for key, name in measures.items()}


def on_years(seasons: Evidence) -> Note:
    """What the tool catches in a year, and how often it cries wolf."""
    shares = year_shares(seasons)
    return borne_out(_ON_YEARS(**shares), shares["harmless"] < 0.5)


def on_limits(trials: Evidence) -> Note:
    """How near the forecast of the limit comes, and how its interval covers."""
    near, covered = (
        pd.Series({shape: interval(trials.draws(shape, OURS, name)).value for shape in SHAPES})
        for name in ("within twice", "limit covered")
    )
    told = _ON_LIMITS(shape=near.idxmin(), near=near.min(), least=covered.min(), most=covered.max())
    return borne_out(told, near > 0.5)
