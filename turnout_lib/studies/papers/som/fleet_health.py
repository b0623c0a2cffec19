"""The SOM health index for a station whose machines have too few throws for a map each."""

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.evaluation.splits import units
from turnout_lib.methods.health.som import SOMHealthIndex
from turnout_lib.methods.partition import stratified_parts
from turnout_lib.studies.papers.som.history import MIN_THROWS

#: The machines are split into this many parts, and each is scored on a map of the others.
PARTS = 5


def fleet_index(curves: Curves, seed: int) -> pd.DataFrame:
    """Each operation's index on a map of the other machines' throws, as a multiple of that map's threshold."""
    usable = np.isin(curves.labels, [NORMAL, ""])
    usable |= usable.sum() < MIN_THROWS
    parts = stratified_parts(usable, units(curves).of_rows, [1] * PARTS, np.random.default_rng(seed))
    index = np.zeros(len(curves))
    for part in np.unique(parts):
        som = SOMHealthIndex(random_state=seed).fit(curves[(parts != part) & usable])
        index[parts == part] = som.health_index(curves[parts == part]) / (som.threshold_ or 1)
    return curves.meta[["turnout", "time", "direction", "label"]].assign(index=index)
