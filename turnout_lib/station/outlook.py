"""A turnout's forecast by date, as a store keeps it and a report draws it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

#: A forecast's dates assume the pace of so many of the trend's latest points.
PACE_POINTS = 40


def forecast_line(trend: Mapping[str, Any] | None) -> dict[str, list] | None:
    """A turnout's forecast, if it has one: by the ``throws`` after its latest and, where it has dates, by ``time``."""
    if not trend or "ahead" not in trend:
        return None
    numbers = np.asarray(trend["x"])[-PACE_POINTS:]
    ahead = np.asarray(trend["ahead"]) - numbers[-1]
    value, low, high = np.round(trend["band"], 4).tolist()
    line = {"throws": ahead.round(1).tolist(), "value": value, "low": low, "high": high}
    dates = np.asarray(trend["time"], dtype="datetime64[s]")[-PACE_POINTS:]
    if not np.isnat(dates).any():
        pace = (dates[-1] - dates[0]) / max(numbers[-1] - numbers[0], 1)
        line["time"] = [time.replace("T", " ") for time in np.datetime_as_string(dates[-1] + pace * ahead).tolist()]
    return line
