"""What the reported positions say of a throw. X means that the interlocking saw neither the normal nor the reverse position.

Monitors fill these in unevenly, so a position counts only on a turnout whose first throws show that it can be trusted.
"""

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL
from turnout_lib.station.detect.baselines import EARLY
from turnout_lib.station.detect.chart import CONFIRMATIONS

ENDS_IN_X, STARTS_IN_X = ("N-X", "R-X", "X-X"), ("X-N", "X-R")
#: The directions of a throw that went over, and of one that ended where it began.
GOES_OVER, RETURNS = ("N-R", "R-N"), ("N-N", "R-R")
#: A turnout has a habit if it kept to it in all of so many first throws ...
FIRST_THROWS = 6
#: ... or in this share of its early ones, and so many at least.
USUAL_SHARE, FEWEST_REPORTS = 0.8, 4
#: Operators seldom change their minds, or crank points by hand. More than this, among so many throws, has another cause.
MOST_LATELY, AMONG_THROWS = 2, 30


def lately(happened: pd.Series, turnout: pd.Series) -> pd.Series:
    """How often something ``happened`` in the latest ``AMONG_THROWS`` of each throw's turnout."""
    so_far = happened.groupby(turnout).cumsum()
    return so_far - so_far.groupby(turnout).shift(AMONG_THROWS, fill_value=0)


def positions(throws: pd.DataFrame) -> pd.DataFrame:
    """What the reported positions say of each throw.

    ``position_checked``: its turnout usually reports a position, so that an X would mean something.
    ``position_lost``: it is checked, and ends in X.
    ``position_strays``: again and again, its turnout ends where it began, or loses its indication while at rest.
    ``shows_position``: the turnout's habits are learnt from this throw, so a memory must keep it.
    """
    direction = throws["direction"]
    turnout = pd.Series(pd.factorize(throws["turnout"])[0], throws.index)
    known = direction.isin([*GOES_OVER, *RETURNS, *STARTS_IN_X, *ENDS_IN_X])
    ends_in_x = direction.isin(ENDS_IN_X)
    usable = known & ~throws["in_test"] & ~throws["evident"] & (throws["turnout"] != "") & throws["ends_record"]
    turn = usable.groupby(turnout).cumsum()
    early = usable & (turn <= EARLY)

    def count(which: pd.Series) -> pd.Series:
        return which.groupby(turnout).transform("sum")

    def is_habit(kept: pd.Series) -> pd.Series:
        from_the_first = count(kept & usable & (turn <= FIRST_THROWS)) == FIRST_THROWS
        return from_the_first | (count(kept & early) >= np.maximum(USUAL_SHARE * count(early), FEWEST_REPORTS))

    confirmed = usable & ends_in_x & (throws["label"] == NORMAL)
    confirmations = confirmed.groupby(turnout).cumsum()
    checked = known & (~ends_in_x | (is_habit(~ends_in_x) & (confirmations < CONFIRMATIONS)))

    last_of_record = throws["ends_record"]
    was_lost = ends_in_x[last_of_record].groupby(turnout).shift(fill_value=True).reindex(throws.index, fill_value=True)
    odd = usable & (direction.isin(RETURNS) | (direction.isin(STARTS_IN_X) & ~was_lost))
    odd &= is_habit(direction.isin(GOES_OVER))
    often = lately(odd[last_of_record], turnout[last_of_record]).reindex(throws.index) > MOST_LATELY
    found = {
        "position_checked": checked,
        "position_lost": checked & ends_in_x & last_of_record,
        "position_strays": odd & often,
        "shows_position": early | (confirmed & (confirmations <= CONFIRMATIONS)),
    }
    return pd.DataFrame(found)
