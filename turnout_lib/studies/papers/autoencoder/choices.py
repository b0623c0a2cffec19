"""What the autoencoder paper leaves open, and its repair, tried on a development fleet. ``design`` holds the winners."""

from itertools import combinations, product
from typing import Any

from sklearn.pipeline import make_pipeline

from turnout_lib.curves.container import Curves
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.methods.autoencoder.departures import HealthyDepartures
from turnout_lib.studies.papers.autoencoder.design import autoencoder, cnn_gru, split_machines, training
from turnout_lib.studies.papers.trials import fit_and_test

READING, RIVAL_READING, REPAIR, LENGTH = (
    "choice of reading",
    "choice for the rival",
    "choice of repair",
    "longer training",
)
_MASKS = {"throw": "masks in the throw", "anywhere": "masks anywhere"}
_TARGETS = {"whole": "rebuild the whole curve", "hidden": "rebuild what is hidden"}
_STEPS = {"own_level": "own level", "align_end": "ends aligned", "standardise": "standardised"}

READINGS = {
    f"{_MASKS[span]}; {_TARGETS[target]}; rate {rate}": {
        "fault_masks": span,
        "reconstruction": target,
        "learning_rate": rate,
    }
    for span, target, rate in product(_MASKS, _TARGETS, (0.003, 0.01))
}
RIVAL_READINGS = {f"rate {rate}": {"learning_rate": rate} for rate in (0.01, 0.03, 0.1)}
REPAIRS = {
    " + ".join(_STEPS[step] for step in steps): {step: step in steps for step in _STEPS}
    for count in (1, 2, 3)
    for steps in combinations(_STEPS, count)
}
#: "300 iterations" could mean more than 300 batches, so one run goes on for this many times as long.
LONGER = 3


def readings(data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """Every combination of where faults are masked, what is rebuilt, and the learning rate."""
    shared = training(seed, quick, **settings)
    candidates = {name: autoencoder(shared, **reading) for name, reading in READINGS.items()}
    return fit_and_test(READING, candidates, *split_machines(data, seed), seed)


def rival_readings(data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """The CNN-GRU's learning rate."""
    shared = training(seed, quick, **settings)
    candidates = {name: cnn_gru(shared, **reading) for name, reading in RIVAL_READINGS.items()}
    return fit_and_test(RIVAL_READING, candidates, *split_machines(data, seed), seed)


def repairs(data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """Every combination of the repair's three steps."""
    shared = training(seed, quick, **settings)
    candidates = {
        name: make_pipeline(HealthyDepartures(**steps), autoencoder(shared)) for name, steps in REPAIRS.items()
    }
    return fit_and_test(REPAIR, candidates, *split_machines(data, seed), seed)


def longer(data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """The best reading, trained ``LONGER`` times as long."""
    shared = training(seed, quick, **settings)
    candidates = {LENGTH: autoencoder(shared, iterations=LONGER * shared["iterations"])}
    return fit_and_test(LENGTH, candidates, *split_machines(data, seed), seed)
