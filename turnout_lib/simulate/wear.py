"""The friction that builds up on a turnout's slide chairs between greasings."""

import numpy as np
from numpy.typing import ArrayLike


def wear(
    day: np.ndarray, greasings: ArrayLike, climb: ArrayLike, days: ArrayLike, exponent: ArrayLike = 1
) -> np.ndarray:
    """The friction on each ``day``, as a share of the level.

    It is 0 after each of the ``greasings``, the first of which precedes every day, and reaches ``climb`` so many ``days``
    later. With an ``exponent`` over 1 it accelerates. Each of these three is one number, or one for each greasing.
    """
    latest = np.searchsorted(greasings, day, side="right") - 1
    greased, climb, days, exponent = (each[latest] for each in np.broadcast_arrays(greasings, climb, days, exponent))
    return climb * ((day - greased) / days) ** exponent
