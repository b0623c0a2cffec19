"""What the DBN paper leaves open, and its repair, tried on development fleets. ``design`` holds the winners."""

from itertools import product
from typing import Any

from sklearn.base import clone

from turnout_lib.curves.container import Curves
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.methods.dbn.classifier import PAPER_ELM_UNITS
from turnout_lib.methods.rivals import effort
from turnout_lib.studies.papers.dbn.design import ELM_SIZES, dbn, split_machines, unsearched, with_copies
from turnout_lib.studies.papers.trials import fit_and_test

READING, SELECTION, REPAIR = "choice of reading", "choice of ELM size", "choice of repair"
#: Readings are compared at fixed widths, which saves a search for each. The paper's last layer has 14 units.
FIXED_WIDTHS = (15, 15, 14)
WITH_COPIES = "; rescaled copies"
_SCALINGS = {"each sample": "a range for each sample", "all samples": "one range for all"}

READINGS: dict[str, dict[str, Any]] = {
    f"{_SCALINGS[scaling]}; {steps} RBM batches; rate {rate}": {
        "scaling": scaling,
        "pretrain_steps": steps,
        "learning_rate": rate,
    }
    for scaling, steps, rate in product(_SCALINGS, (100, 1000), (0.01, 0.03, 0.1))
}
SELECTIONS = {
    f"{size}; {kept}": {"elm_units": units, "refit": refit}
    for (size, units), (kept, refit) in product(
        (("13 units", PAPER_ELM_UNITS), ("size by validation", ELM_SIZES)),
        (("winner kept", False), ("tuned further on all", True)),
    )
}
REPAIRS = {
    "1 network": {"networks": 1, "longer": 1},
    "1 network, tuned 4 times as long": {"networks": 1, "longer": 4},
    "4 networks, tuned 4 times as long": {"networks": 4, "longer": 4},
}


def readings(data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """Every combination of scaling, length of pre-training and learning rate."""
    fixed = dbn(seed, quick, **settings).set_params(widths=FIXED_WIDTHS, elm_units=PAPER_ELM_UNITS)
    candidates = {
        name: clone(fixed).set_params(**reading | {"pretrain_steps": effort(reading["pretrain_steps"], quick)})
        for name, reading in READINGS.items()
    }
    return fit_and_test(READING, candidates, *split_machines(data, seed), seed)


def selections(data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """What follows the swarm's search: how the ELM is sized, and whether the network is tuned further."""
    candidates = {name: dbn(seed, quick, **settings).set_params(**choice) for name, choice in SELECTIONS.items()}
    return fit_and_test(SELECTION, candidates, *split_machines(data, seed), seed)


def repairs(data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """Other uses of the swarm's time, without and with rescaled copies of the training curves."""
    train, validation = split_machines(data, seed)
    model = dbn(seed, quick, **settings)
    outcome = Outcome(seed)
    for suffix, curves in (("", train), (WITH_COPIES, with_copies(train, seed))):
        candidates = {name + suffix: unsearched(model, **repair) for name, repair in REPAIRS.items()}
        outcome.add(fit_and_test(REPAIR, candidates, curves, validation, seed))
    return outcome
