"""What a store and a report add to a turnout's row of the maintenance list: the basis of its name, and its forecast by date."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

#: A forecast's dates assume the pace of so many of the trend's latest points.
PACE_POINTS = 40
_CLOCK = "%Y-%m-%d %H:%M:%S"


def with_basis(turnouts: pd.DataFrame, operations: pd.DataFrame) -> pd.DataFrame:
    """``turnouts`` with the ``basis`` of each one's diagnosis, so that a suggestion is marked as one there too."""
    keys = ["turnout", "diagnosis"]
    return turnouts.assign(
        **turnouts[keys].merge(operations.drop_duplicates(keys, keep="last")[[*keys, "basis"]], how="left")
    )


def forecast_line(trend: Mapping[str, Any] | None) -> dict[str, list] | None:
    """A turnout's forecast by date, or None if it has no forecast or no dates."""
    if not trend or "ahead" not in trend or pd.isna(trend["time"]).any():
        return None
    numbers = np.asarray(trend["x"])[-PACE_POINTS:]
    dates = pd.DatetimeIndex(trend["time"]).as_unit("s")[-PACE_POINTS:]
    pace = (dates[-1] - dates[0]) / max(numbers[-1] - numbers[0], 1)
    value, low, high = np.round(trend["band"], 4).tolist()
    ahead = [(dates[-1] + pace * (number - numbers[-1])).strftime(_CLOCK) for number in trend["ahead"]]
    return {"time": ahead, "value": value, "low": low, "high": high}
