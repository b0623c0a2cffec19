"""Whether a throw's position can be checked. X means that the interlocking saw neither the normal nor the reverse position."""

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL
from turnout_lib.station.detect.chart import CONFIRMATIONS

ENDS_IN_X = ("N-X", "R-X", "X-X")
#: A turnout usually reports its position if it did in all of its first throws, or in this share of its early ones.
FIRST_THROWS, EARLY_THROWS, USUALLY, FEWEST_REPORTS = 6, 40, 0.8, 4


def positions(throws: pd.DataFrame) -> pd.DataFrame:
    """Whether each throw ``ends_in_x``, whether its position can be ``checked``, and whether it is ``needed`` to say so."""
    known = throws["direction"].isin([f"{start}-{end}" for start in "NRX" for end in "NRX"])
    ends_in_x = throws["direction"].isin(ENDS_IN_X)
    telling = known & ~throws["in_test"] & ~throws["evident"] & (throws["turnout"] != "") & throws["ends_record"]
    turn = telling.groupby(throws["turnout"]).cumsum()

    def reports(among: int) -> tuple[pd.Series, pd.Series]:
        seen = telling & (turn <= among)
        return (seen & ~ends_in_x).groupby(throws["turnout"]).transform("sum"), seen.groupby(
            throws["turnout"]
        ).transform("sum")

    reported, of = reports(EARLY_THROWS)
    usually = (reports(FIRST_THROWS)[0] == FIRST_THROWS) | (reported >= np.maximum(USUALLY * of, FEWEST_REPORTS))
    confirmed = telling & ends_in_x & (throws["label"] == NORMAL)
    confirmations = confirmed.groupby(throws["turnout"]).cumsum()
    checked = known & ((usually & (confirmations < CONFIRMATIONS)) | ~ends_in_x)
    needed = (telling & (turn <= EARLY_THROWS)) | (confirmed & (confirmations <= CONFIRMATIONS))
    return pd.DataFrame({"ends_in_x": ends_in_x, "checked": checked, "needed": needed})
