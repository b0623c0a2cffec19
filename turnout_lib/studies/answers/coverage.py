"""How often our 95% intervals hold the truth, in a made-up study where the truth is known."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
from turnout_lib.evaluation.outcome import COLUMNS

#: A method's true accuracy, and the test throws of each machine.
ACCURACY, THROWS = 0.85, 10
#: How closely a training run keeps to the true accuracy, and a machine to its run's: the sums of beta parameters. They
#: give standard deviations of about 5 and 10 points, and a long tail of bad runs, as the papers' methods show.
RUN_STEADINESS, MACHINE_STEADINESS = 50, 12


def coverage(seeds: int, machines: int, repeats: int, rng: Generator) -> float:
    """The share of ``repeats`` studies whose interval holds the true accuracy. Each seed tests on new machines."""
    found = (interval(_study(seeds, machines, rng).draws("", "", "right")) for _ in range(repeats))
    return float(np.mean([each.low <= ACCURACY <= each.high for each in found]))


def _study(seeds: int, machines: int, rng: Generator) -> Evidence:
    """With one seed, an interval speaks of that one trained model, so its run is taken to have the true accuracy."""
    runs = _around(np.full(seeds, ACCURACY), RUN_STEADINESS, rng) if seeds > 1 else np.array([ACCURACY])
    right = rng.binomial(THROWS, _around(runs.repeat(machines), MACHINE_STEADINESS, rng)) / THROWS
    scores = {"seed": np.arange(seeds).repeat(machines), "unit": np.arange(len(right)), "value": right, "n": THROWS}
    return Evidence(pd.DataFrame(dict.fromkeys(COLUMNS, "") | scores | {"measure": "right"}))


def _around(means: np.ndarray, steadiness: float, rng: Generator) -> np.ndarray:
    return rng.beta(means * steadiness, (1 - means) * steadiness)
