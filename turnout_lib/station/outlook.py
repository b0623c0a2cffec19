"""A turnout's forecast by date, as a store keeps it and a report draws it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

#: A forecast's dates assume the pace of so many of the trend's latest points.
PACE_POINTS = 40
_CLOCK = "%Y-%m-%d %H:%M:%S"


def forecast_line(trend: Mapping[str, Any] | None) -> dict[str, list] | None:
    """A turnout's forecast, if it has one: by the ``throws`` after its latest and, where it has dates, by ``time``."""
    if not trend or "ahead" not in trend:
        return None
    numbers = np.asarray(trend["x"])[-PACE_POINTS:]
    ahead = np.asarray(trend["ahead"]) - numbers[-1]
    value, low, high = np.round(trend["band"], 4).tolist()
    line = {"throws": ahead.round(1).tolist(), "value": value, "low": low, "high": high}
    dates = pd.DatetimeIndex(trend["time"]).as_unit("s")[-PACE_POINTS:]
    if not dates.hasnans:
        pace = (dates[-1] - dates[0]) / max(numbers[-1] - numbers[0], 1)
        line["time"] = (dates[-1] + pd.TimedeltaIndex(pace * ahead)).strftime(_CLOCK).tolist()
    return line
