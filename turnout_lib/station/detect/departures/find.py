"""All departures of some throws, as one table."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from turnout_lib.station.detect.columns import SIGNALS
from turnout_lib.station.detect.departures import indication, run
from turnout_lib.station.detect.departures.course import Course
from turnout_lib.station.detect.departures.departure import Departure
from turnout_lib.station.detect.departures.hump import Hump
from turnout_lib.station.detect.departures.signal import Signal


def find_departures(course: Course, more: Iterable[Departure] = ()) -> pd.DataFrame:
    """A row for each departure, with the ``row`` of its throw; those of one throw are together, the leading one first."""
    with np.errstate(invalid="ignore", divide="ignore"):  # a throw without a reference, or without a step, has gaps
        humps = [Hump(course, signal) for signal in SIGNALS]
        found = [*run.departures(course, humps), *indication.departures(course), *more]
        for hump in humps:
            found += Signal(course, hump).departures()
    parts = [departure.columns() for departure in found]
    table = pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
    return table.sort_values(["row", "companion", "size"], ascending=[True, True, False], ignore_index=True)
