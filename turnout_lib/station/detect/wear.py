"""One turnout's wear: what will reach its limit first, and when."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.notes import Note, Wording
from turnout_lib.station.detect.columns import EFFORT
from turnout_lib.station.detect.trends import GREASED_BY, MIN_HISTORY, Forecast, Greasings
from turnout_lib.station.options import StationOptions

#: What the columns of ``RISES`` are called in the list of turnouts.
MEASURES = ("running level", "running power", "throw time", "lock peak", "unlock peak")
#: Wear is the median of so many of the latest throws.
LATEST = 10
#: A trend is drawn with at most so many points.
MOST_POINTS = 240
#: So many flagged throws, going on to the latest, are a step and not an incident.
PERSISTENT = 5
#: The lock's peaks rise with the level, so they are followed only where they have outgrown it by this much.
OUTGROWN = 0.04
#: Dates assume the pace of so many of the latest throws.
PACE_THROWS = 200

NO_BASELINE = Note("it has no baseline of its own yet", "尚无本道岔的基准")
TOO_SHORT = Wording(
    "needs {throws:more throw|more throws} since its baseline was set", "自确定基准以来还需 {throws} 次动作"
)
JUST_CHANGED = Note("it has just changed, so its trend no longer describes it", "刚刚发生变化，原有趋势已不适用")
NO_TREND = Note(
    "at its present trend it won't reach the limit in the foreseeable future", "按目前趋势，可预见的时间内不会达到限值"
)
OUT_OF_USE = Note("it is out of use", "已停用")
FAILING = Note("it has a fault now, which a forecast of wear doesn't measure", "当前已有故障，劣化预测不能衡量该故障")


@dataclass(frozen=True)
class History:
    """A turnout's throws in order of time. ``rises`` has a column for each of ``MEASURES``."""

    time: np.ndarray
    rises: np.ndarray
    sudden: np.ndarray
    alarmed: np.ndarray
    #: Whether it is flagged for anything but a gradual rise in what ``rises`` follow.
    unmeasured: np.ndarray
    completed: np.ndarray
    baseline_number: np.ndarray


def assess(throws: History, options: StationOptions) -> tuple[dict[str, Any], dict[str, Any]]:
    """The turnout's cells in the maintenance list, and its trend as points to draw."""
    row: dict[str, Any] = {}
    counts = ~throws.sudden
    if (step := _lasting_step(throws)) is not None:  # it is the turnout's new state, and the trend must show it
        row["step_since"] = throws.time[step]
        counts[step:] |= (throws.alarmed & throws.completed)[step:]
    renewed = np.flatnonzero(np.diff(throws.baseline_number)) + 1
    counted = np.where(counts[:, None], throws.rises, np.nan)[renewed.max(initial=0) :].T
    latest = np.array([_typical(rises) for rises in counted])
    if np.isnan(latest).all():
        return row | {"throws_needed": max(MIN_HISTORY - counted.shape[1], 1), "no_forecast": NO_BASELINE}, {}

    peaks = latest[len(EFFORT) :]
    peaks[peaks < np.nanmax(latest[:2]) + OUTGROWN] = np.nan
    followed = np.flatnonzero((latest > GREASED_BY) | (latest == np.nanmax(latest)))
    outlooks = {int(measure): _outlook(counted[measure], latest[measure], options.fault_limit) for measure in followed}
    worst = min(outlooks, key=lambda measure: (np.nan_to_num(outlooks[measure][1][0], nan=np.inf), -latest[measure]))
    forecast, left = outlooks[worst]
    row |= {"measure": MEASURES[worst], "wear": latest[worst]}
    shown = np.linspace(0, len(counts) - 1, min(MOST_POINTS, len(counts))).round().astype(int)
    points = {
        "x": shown,
        "y": throws.rises[shown, worst],
        "time": throws.time[shown],
        "renewed": renewed,
    }

    if throws.unmeasured[-2:].any() or (throws.alarmed & ~throws.completed)[-LATEST:].any():
        if left[0] != 0:
            return row | {"no_forecast": FAILING}, points
    elif forecast:
        ahead = np.linspace(0, np.fmax(options.horizon, left[0]), 20)
        band = forecast.at(np.append(ahead, options.horizon))
        points |= {"ahead": len(counts) - 1 + ahead, "band": band[:, :-1]}
        row |= zip(("forecast", "forecast_low", "forecast_high"), band[:, -1], strict=True)
    if forecast or left[0] == 0:
        return row | _dates(left, throws.time) | {"no_forecast": NO_TREND if np.isnan(left[0]) else Note("")}, points
    needed = MIN_HISTORY - int(np.isfinite(counted[worst]).sum())
    if needed > 0:
        return row | {"throws_needed": needed, "no_forecast": TOO_SHORT(throws=needed)}, points
    return row | {"no_forecast": JUST_CHANGED}, points


def _typical(rises: np.ndarray) -> float:
    latest = np.sort(rises[np.isfinite(rises)][-LATEST:])
    return float(latest[(len(latest) - 1) // 2] + latest[len(latest) // 2]) / 2 if len(latest) else np.nan


def _lasting_step(throws: History) -> int | None:
    """Where the flagged throws began with which the turnout ends. They may be in one direction only, or have gaps."""
    departed = throws.unmeasured
    if not departed[-3:].any():
        return None
    # Going back, each flagged throw scores 2 and each other one loses 1. The step began where the score is highest.
    began = len(departed) - 1 - int(np.cumsum(3 * departed[::-1] - 1).argmax())
    return began if departed[began:].sum() >= PERSISTENT else None


def _outlook(rises: np.ndarray, wear: float, limit: float) -> tuple[Forecast | None, np.ndarray]:
    """One measure's forecast, and its operations left: the likeliest, the soonest and the latest."""
    greasings = Greasings.of(rises)
    forecast = Forecast.of(greasings.ungreased(rises))
    # A forecast that is far from the latest throws has been overtaken by a step.
    if forecast and abs(np.median(forecast.level) - wear) > max(2.5 * forecast.scatter, GREASED_BY) + _lag(forecast):
        forecast = None
    if wear >= limit:
        return forecast, np.zeros(3)
    if not forecast:
        return None, np.full(3, np.nan)
    return forecast, greasings.outlasted(forecast.operations_left(limit), len(rises), limit)


def _lag(forecast: Forecast) -> float:
    """How far the median of the latest throws lies behind a rising trend."""
    return float(np.median(forecast.by * forecast.power / forecast.age)) * LATEST / 2


def _dates(left: np.ndarray, times: np.ndarray) -> dict[str, Any]:
    recent = times[~np.isnat(times)][-PACE_THROWS:]
    days = np.ptp(recent) / np.timedelta64(1, "D") if len(recent) else 0
    days_left = np.where(left == 0, 0, left * (days / (len(recent) - 1) if days else np.nan))
    last = pd.Timestamp(recent[-1]) if len(recent) else pd.NaT
    # No plan reaches past a century, and nor do pandas' dates.
    dates = [(last + pd.Timedelta(days=ahead)).floor("D") if ahead < 36_500 else pd.NaT for ahead in days_left[:2]]
    cells = zip(("operations_left", "operations_left_low", "operations_left_high"), left, strict=True)
    return dict(cells) | {"days_left": round(days_left[0], 1), "limit_date": dates[0], "limit_date_soonest": dates[1]}
