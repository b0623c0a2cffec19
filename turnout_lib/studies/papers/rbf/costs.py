"""Two price lists for mistakes: the paper's, and one that a maintainer could work with."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.simulated import ZD6_COSTS
from turnout_lib.errors import InputError
from turnout_lib.methods.costs import class_costs

#: A maintainer's costs are counted in visits to the turnout. They are this project's assumptions, not a depot's figures.
#: A false alarm wastes one visit, and so does a fault under the wrong name: someone goes, with the wrong parts.
VISIT = 1.0
#: Calling a fault normal, if it is wear that will show again, if it may fail the next throw, or if it has failed this one.
MISSED_WEAR = 10.0
MISSED_WARNING = 30.0
MISSED_FAILURE = 100.0
#: A fault that isn't listed counts as a warning.
MISSED = {
    **dict.fromkeys(["slow unlocking", "high locking resistance", "poor brushes"], MISSED_WEAR),
    **dict.fromkeys(
        ["open starting circuit", "shorted outside wiring", "seized machine", "obstruction", "low friction current"],
        MISSED_FAILURE,
    ),
}
#: The share of throws that are faulty in service. In a labelled set, faults are far commoner.
FAULT_RATE = 0.01
PER_THROWS = 1000


def costs_for(data: Curves, chosen: Mapping[str, float] | None = None) -> dict[str, float]:
    """The cost of misclassifying each class: as ``chosen``, else the paper's for the ZD6 classes, else 1 and 4."""
    classes = sorted(set(data.labels))
    if strange := set(chosen or ()) - set(classes):
        raise InputError(f"costs names {strange.pop()!r}, which is not among the classes {classes}.")
    paper = ZD6_COSTS if set(classes) == set(ZD6_COSTS) else {}
    return dict(zip(map(str, classes), class_costs(classes, paper | dict(chosen or {})).tolist(), strict=True))


def maintainer_costs(classes: Sequence[str]) -> pd.DataFrame:
    """The visits that it costs to call the row's class the column's."""
    table = pd.DataFrame(VISIT * (1 - np.eye(len(classes))), list(classes), list(classes))
    if NORMAL in table:
        table[NORMAL] = [0 if name == NORMAL else MISSED.get(name, MISSED_WARNING) for name in classes]
    return table


def service_shares(classes: Sequence[str]) -> np.ndarray:
    """Each class's share of the throws in service. The faults share ``FAULT_RATE`` equally."""
    normal = np.array(classes) == NORMAL
    return np.where(normal, 1 - FAULT_RATE, FAULT_RATE / (~normal).sum())


def training_costs(train: Curves) -> pd.DataFrame:
    """The maintainer's costs, with each row weighted by how much commoner its class is in service than in ``train``."""
    shares = train.meta["label"].value_counts(normalize=True).sort_index()
    classes = shares.index.tolist()
    return maintainer_costs(classes).mul(service_shares(classes) / shares, axis=0)


def service_cost(confusion: np.ndarray, classes: list[str]) -> np.ndarray:
    """The maintainer's cost of ``PER_THROWS`` throws in service, from confusion matrices of shape (..., true, predicted)."""
    tested = confusion.sum(axis=-1, keepdims=True)
    rates = np.divide(confusion, tested, out=np.zeros(confusion.shape), where=tested > 0)
    return PER_THROWS * (rates * maintainer_costs(classes).to_numpy()).sum(axis=-1) @ service_shares(classes)
