"""One turnout's wear: what has risen most, since when, and its forecast."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from turnout_lib.notes import Note, Wording
from turnout_lib.station.detect.trends import MIN_HISTORY, Forecast
from turnout_lib.station.options import StationOptions

#: What the columns of ``EFFORTS`` are called in the list of turnouts.
MEASURES = ("running level", "running power", "throw time")
#: Wear is the median of so many of the latest throws. A trend is drawn with at most that many points.
LATEST, MOST_POINTS = 10, 240
#: So many flagged throws in a row, up to the latest, are a step and not an incident.
PERSISTENT = 5
#: A fall of this share is maintenance, and voids the trend before it.
IMPROVED = 0.03

NO_BASELINE = Note("it has no baseline of its own yet", "尚无本道岔的基准")
TOO_SHORT = Wording("needs {throws} more throws since it was last improved", "自上次改善以来还需 {throws} 次动作")
NO_TREND = Note("its trend doesn't reach the limit within sight", "按目前趋势，可预见的时间内不会达到限值")


@dataclass(frozen=True)
class History:
    """A turnout's throws in order of time. ``rises`` has a column for each of ``MEASURES``."""

    time: np.ndarray
    operation_id: np.ndarray
    rises: np.ndarray
    sudden: np.ndarray
    alarmed: np.ndarray
    completed: np.ndarray
    reference: np.ndarray
    baseline_number: np.ndarray


def assess(throws: History, options: StationOptions) -> tuple[dict[str, Any], dict[str, Any]]:
    """The turnout's cells in the maintenance list, and its trend as points to draw."""
    row: dict[str, Any] = {}
    counts = ~throws.sudden
    if (step := _lasting_step(throws)) is not None:  # it is the turnout's new state, and the trend must show it
        row["step_since"] = throws.time[step]
        counts[step:] |= (throws.alarmed & throws.completed)[step:]
    counted = np.where(counts[:, None], throws.rises, np.nan)
    if np.isnan(counted).all():
        return row | {"throws_needed": max(MIN_HISTORY - len(counted), 1), "no_forecast": NO_BASELINE}, {}

    renewed = np.flatnonzero(np.diff(throws.baseline_number)) + 1
    spells = [_since_improved(column, renewed) for column in counted.T]
    latest = [_typical(spell[np.isfinite(spell)][-LATEST:]) for spell in spells]
    worst = int(np.nanargmax(latest))
    wear = latest[worst]
    row |= {"measure": MEASURES[worst], "wear": wear}
    shown = np.linspace(0, len(counted) - 1, min(MOST_POINTS, len(counted))).round().astype(int)
    points = {
        "x": shown,
        "y": throws.rises[shown, worst],
        "time": throws.time[shown],
        "operation_id": throws.operation_id[shown],
        "renewed": renewed,
    }

    forecast = Forecast.of(spells[worst])
    if forecast and abs(forecast.level - wear) > max(2.5 * forecast.scatter, IMPROVED):
        forecast = None  # it has just changed, so the line no longer describes it
        row["throws_needed"] = MIN_HISTORY
    if forecast:
        row |= _ahead(forecast, throws.time, options)
        ahead = np.linspace(0, options.horizon, 6)
        points |= {"ahead": len(counted) - 1 + ahead, "band": np.array(forecast.at(ahead))}
    else:
        row.setdefault("throws_needed", MIN_HISTORY - int(np.isfinite(spells[worst]).sum()))
        row["no_forecast"] = TOO_SHORT(throws=row["throws_needed"])
    if wear >= options.fault_limit:
        row |= dict.fromkeys(("operations_left", "operations_left_low", "operations_left_high", "days_left"), 0.0)
        row["no_forecast"] = Note("")
    return row, points


def _typical(values: np.ndarray) -> float:
    ordered = np.sort(values[np.isfinite(values)])
    return float(ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2 if len(ordered) else np.nan


def _lasting_step(throws: History) -> int | None:
    """Where the run of flagged throws began with which the turnout, or one of its directions, ends."""
    departed = throws.sudden & throws.alarmed
    if departed.sum() < PERSISTENT:
        return None
    in_use = np.unique(throws.reference[-LATEST:])
    runs = []
    for members in (np.arange(len(departed)), *(np.flatnonzero(throws.reference == name) for name in in_use)):
        runs.append(members[np.flatnonzero(~departed[members]).max(initial=-1) + 1 :])
    longest = max(runs, key=len)
    return int(longest[0]) if len(longest) >= PERSISTENT else None


def _since_improved(rises: np.ndarray, renewed: np.ndarray) -> np.ndarray:
    """The rises since the last new baseline that brought this measure down."""
    for at in renewed[::-1]:
        before, after = rises[max(at - 2 * LATEST, 0) : max(at - LATEST, 1)], rises[at : at + LATEST]
        if _typical(before) - _typical(after) > IMPROVED:
            return rises[at:]
    return rises


def _ahead(forecast: Forecast, times: np.ndarray, options: StationOptions) -> dict[str, Any]:
    value, low, high = map(float, forecast.at(options.horizon))
    likeliest, soonest, latest = forecast.operations_left(options.fault_limit)
    recent = times[~np.isnat(times)][-forecast.throws :]
    days_a_throw = np.ptp(recent) / np.timedelta64(1, "D") / (len(recent) - 1) if len(recent) > 1 else np.nan
    return {
        "forecast": value,
        "forecast_low": low,
        "forecast_high": high,
        "operations_left": likeliest,
        "operations_left_low": soonest,
        "operations_left_high": latest,
        "days_left": round(likeliest * days_a_throw, 1),
        "no_forecast": NO_TREND if np.isnan(likeliest) else Note(""),
    }
