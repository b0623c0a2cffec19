"""The maintenance list: a row for each turnout, worst first."""

from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL
from turnout_lib.station.detect.findings import FAULT, STATUSES, WARNING, rises
from turnout_lib.station.detect.reference import Comparison
from turnout_lib.station.detect.trends import MIN_HISTORY, Forecast
from turnout_lib.station.options import StationOptions

MEASURES = ("running level", "running power", "throw time")
LATEST, MOST_POINTS = 10, 240
#: So many flagged throws in a row, up to the latest, are a step and not an incident.
PERSISTENT = 5
COLUMNS = [
    "rank",
    "turnout",
    "status",
    "operations",
    "warnings",
    "faults",
    "last_time",
    "last_status",
    "diagnosis",
    "step_since",
    "new_baselines",
    "measure",
    "wear",
    "forecast",
    "forecast_low",
    "forecast_high",
    "operations_left",
    "operations_left_low",
    "operations_left_high",
    "days_left",
    "throws_needed",
]


def maintenance_list(
    operations: pd.DataFrame, throws: pd.DataFrame, found: Comparison, options: StationOptions
) -> tuple[pd.DataFrame, dict[str, dict[str, Any]]]:
    """The list, and each turnout's trend as points to draw. Trends take in the history as well as the file."""
    shares, sudden = rises(throws, found), (np.abs(found.z) > options.sigmas).any(axis=1) & ~found.odd
    table, places = _tally(operations), throws.groupby("turnout").indices
    directions, rows, trends = throws["direction"].to_numpy(), [], {}
    for name in table["turnout"]:
        at = places[name]
        row, trends[str(name)] = _trend(
            throws["time"].iloc[at], shares[at], sudden[at], found.epoch[at], directions[at], options
        )
        rows.append(row | {"new_baselines": int(found.epoch[at].max())})
    table = table.join(pd.DataFrame(rows)).reindex(columns=[*COLUMNS, "lately", "score"])
    order = table.assign(
        last=table["last_status"].map(STATUSES.index), ever=table["status"].map(STATUSES.index)
    ).sort_values(
        ["last", "lately", "ever", "operations_left", "wear", "score"],
        ascending=[False, False, False, True, False, False],
    )
    return order.assign(rank=np.arange(1, len(order) + 1))[COLUMNS].reset_index(drop=True), trends


def _tally(operations: pd.DataFrame) -> pd.DataFrame:
    """Each turnout's counts, its gravest and latest status, and the commonest of its latest diagnoses."""
    ordered = operations.sort_values("time", kind="stable").assign(
        gravity=lambda table: table["status"].map(STATUSES.index),
        warned=lambda table: table["status"] == WARNING,
        failed=lambda table: table["status"] == FAULT,
    )
    own = ordered.groupby("turnout")
    named = (
        ordered[ordered["status"] != NORMAL].groupby("turnout").tail(LATEST).groupby(["turnout", "diagnosis"]).size()
    )
    commonest = named.sort_values(ascending=False, kind="stable").reset_index("diagnosis").groupby("turnout").first()
    columns = {
        "status": own["gravity"].max().map(STATUSES.__getitem__),
        "operations": own.size(),
        "warnings": own["warned"].sum(),
        "faults": own["failed"].sum(),
        "last_time": own["time"].last(skipna=False),
        "last_status": own["status"].last(),
        "diagnosis": commonest["diagnosis"].reindex(own.size().index, fill_value=NORMAL),
        "lately": own.tail(LATEST).groupby("turnout")["gravity"].max(),
        "score": own["score"].max(),
    }
    return pd.DataFrame(columns).reset_index()


def _trend(
    times: pd.Series,
    shares: np.ndarray,
    sudden: np.ndarray,
    epoch: np.ndarray,
    directions: np.ndarray,
    options: StationOptions,
) -> tuple[dict[str, Any], dict[str, Any]]:
    if np.isnan(shares).all():
        return {"throws_needed": max(MIN_HISTORY - len(shares), 1)}, {}
    row: dict[str, Any] = {}
    stuck = max((_trailing(sudden, directions == way) for way in set(directions)), key=len)
    if len(stuck) >= PERSISTENT:  # a step that stays is the turnout's new state, and the trend must show it
        row["step_since"], sudden = times.iloc[stuck[0]], sudden & (np.arange(len(sudden)) < stuck[0])
    counted = pd.DataFrame(np.where(sudden[:, None], np.nan, shares))
    renewed = np.flatnonzero(np.diff(np.maximum.accumulate(epoch))) + 1
    since = counted.iloc[renewed[-1] if len(renewed) else 0 :]
    lately = since.dropna(how="all").tail(LATEST).median().fillna(-np.inf)
    worst = int(lately.idxmax())
    series = since[worst].to_numpy()
    if np.isfinite(lately[worst]):
        row |= {"measure": MEASURES[worst], "wear": lately[worst]}
    shown = np.unique(np.linspace(0, len(shares) - 1, MOST_POINTS).astype(int))
    points = {"x": shown, "y": shares[shown, worst], "renewed": renewed}
    if (forecast := Forecast.of(series)) is None:
        return row | {"throws_needed": MIN_HISTORY - int(np.isfinite(series).sum())}, points
    if forecast.level - lately[worst] > max(
        2.5 * forecast.scatter, 0.03
    ):  # it has just got better: the old line is void
        return row | {"throws_needed": MIN_HISTORY}, points
    left, recent = forecast.operations_left(options.fault_limit), times.dropna().tail(forecast.throws)
    days = (recent.max() - recent.min()) / pd.Timedelta(days=1) / (len(recent) - 1) if len(recent) > 1 else np.nan
    row |= dict(
        zip(("forecast", "forecast_low", "forecast_high"), map(float, forecast.at(options.horizon)), strict=True)
    )
    row |= dict(zip(("operations_left", "operations_left_low", "operations_left_high"), left, strict=True))
    ahead = np.linspace(0, options.horizon, 6)
    return row | {"days_left": round(left[0] * days, 1)}, points | {
        "ahead": len(shares) - 1 + ahead,
        "band": np.array(forecast.at(ahead)),
    }


def _trailing(sudden: np.ndarray, members: np.ndarray) -> np.ndarray:
    """The run of flagged throws at the end of one direction's series."""
    at = np.flatnonzero(members)
    return at[np.flatnonzero(~sudden[at]).max(initial=-1) + 1 :]
