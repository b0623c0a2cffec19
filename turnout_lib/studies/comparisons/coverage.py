"""How often our 95% intervals hold the truth, in a made-up study where the truth is known."""

from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
from turnout_lib.evaluation.outcome import COLUMNS, Outcome
from turnout_lib.studies.study import Study

#: A method's true accuracy, and the test throws of each machine.
ACCURACY, THROWS = 0.85, 10
#: A training run's accuracy is drawn from a beta distribution around the true one, and a machine's around its run's.
#: These are the distributions' concentrations, alpha plus beta. They give standard deviations of about 5 and 10 points,
#: and a long tail of bad runs, as the papers' methods show.
RUN_STEADINESS, MACHINE_STEADINESS = 50, 12
#: The seeds, and the test machines of each, of the book's kinds of study.
DESIGNS = {
    "8 seeds, 5 test machines each (the papers)": (8, 5),
    "3 seeds, 9 test machines each (the fleets)": (3, 9),
    "1 seed, 10 test machines (your data)": (1, 10),
}
REPEATS, HELD = 3000, "held the truth"


def coverage(design: str, repeats: int) -> pd.DataFrame:
    """Whether the interval holds the true accuracy, and its width, over so many studies. Each seed tests on new machines."""
    rng = np.random.default_rng(0)
    found = [interval(_study(*DESIGNS[design], rng).draws("", "", "right")) for _ in range(repeats)]
    outcome = Outcome(0)
    outcome.measure("", design, HELD, [each.low <= ACCURACY <= each.high for each in found])
    outcome.measure("", design, "width", [each.high - each.low for each in found])
    return outcome.scores


def _study(seeds: int, machines: int, rng: Generator) -> Evidence:
    """With one seed, an interval speaks of that one trained model, so its run is taken to have the true accuracy."""
    runs = _around(np.full(seeds, ACCURACY), RUN_STEADINESS, rng) if seeds > 1 else np.array([ACCURACY])
    right = rng.binomial(THROWS, _around(runs.repeat(machines), MACHINE_STEADINESS, rng)) / THROWS
    scores = {"seed": np.arange(seeds).repeat(machines), "unit": np.arange(len(right)), "value": right, "n": THROWS}
    return Evidence(pd.DataFrame(dict.fromkeys(COLUMNS, "") | scores | {"measure": "right"}))


def _around(means: np.ndarray, steadiness: float, rng: Generator) -> np.ndarray:
    return rng.beta(means * steadiness, (1 - means) * steadiness)


STUDY = Study(
    "coverage",
    DESIGNS,
    jobs=lambda design: [partial(coverage, design, REPEATS)],
    probe=lambda design: coverage(design, 5),
    data=lambda: REPEATS,
)
