"""Two price lists for mistakes: the paper's, and one that a maintainer could work with."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.simulated import ZD6_COSTS
from turnout_lib.errors import InputError
from turnout_lib.machines.catalogue import catalogue
from turnout_lib.methods.costs import class_costs

#: A maintainer's costs are counted in visits to the turnout. They are this project's assumptions, not a depot's figures.
#: A false alarm wastes one visit, and so does a fault under the wrong name: someone goes, with the wrong parts.
VISIT = 1.0
#: The cost of calling a fault normal, by grade: wear that will show again; a fault that may fail the next throw; and one
#: that has failed this throw.
MISSED_WEAR = 10.0
MISSED_WARNING = 30.0
MISSED_FAILURE = 100.0
#: The catalogue's faults of each grade. Any other fault counts as a warning.
_WEAR = (
    "slow unlocking", "hard unlocking", "high locking resistance", "hard locking", "poor brushes",
    "high running resistance", "slow throw", "oil leak",
)  # fmt: skip
_FAILURES = (
    "open starting circuit", "shorted outside wiring", "seized machine", "obstruction", "low friction current",
    "jam mid-throw", "fails to lock", "fails to unlock", "phase loss", "early stop", "indication open", "shorted diode",
)  # fmt: skip
#: The share of throws that are faulty in service. In a labelled set, faults are far commoner.
FAULT_RATE = 0.01
PER_THROWS = 1000
UNGRADED = "not in the catalogue, so taken as a warning"


def costs_for(data: Curves, chosen: Mapping[str, float] | None = None) -> dict[str, float]:
    """The cost of misclassifying each class: as ``chosen``, else the paper's for the ZD6 classes, else 1 and 4."""
    classes = sorted(set(data.labels))
    if strange := set(chosen or ()) - set(classes):
        raise InputError(f"costs names {strange.pop()!r}, which is not among the classes {classes}.")
    paper = ZD6_COSTS if set(classes) == set(ZD6_COSTS) else {}
    return dict(zip(map(str, classes), class_costs(classes, paper | dict(chosen or {})).tolist(), strict=True))


def missed_costs(classes: Sequence[str], chosen: Mapping[str, float] | None = None) -> pd.DataFrame:
    """For each fault, the ``visits`` that it costs to call it normal, and ``why``: as ``chosen``, or else by its grade."""
    english = {fault.zh: fault.name for faults in catalogue().values() for fault in faults}
    rows = {}
    for label in (name for name in classes if name != NORMAL):
        name = english.get(label, label.lower())
        if chosen and label in chosen:
            rows[label] = (chosen[label], "your setting")
        elif name in _WEAR:
            rows[label] = (MISSED_WEAR, "wear that will show again")
        elif name in _FAILURES:
            rows[label] = (MISSED_FAILURE, "this throw failed")
        else:
            rows[label] = (MISSED_WARNING, "the next throw may fail" if name in english.values() else UNGRADED)
    return pd.DataFrame.from_dict(rows, orient="index", columns=["visits", "why"])


def maintainer_costs(classes: Sequence[str], missed: Mapping[str, float] | None = None) -> pd.DataFrame:
    """The visits that it costs to call the row's class the column's."""
    table = pd.DataFrame(VISIT * (1 - np.eye(len(classes))), list(classes), list(classes))
    if NORMAL in table:
        table[NORMAL] = missed_costs(classes, missed)["visits"].reindex(classes, fill_value=0.0)
    return table


def service_shares(classes: Sequence[str]) -> np.ndarray:
    """Each class's share of the throws in service. The faults share ``FAULT_RATE`` equally."""
    normal = np.array(classes) == NORMAL
    return np.where(normal, 1 - FAULT_RATE, FAULT_RATE / (~normal).sum())


def training_costs(train: Curves, missed: Mapping[str, float] | None = None) -> pd.DataFrame:
    """The maintainer's costs, with each row weighted by how much commoner its class is in service than in ``train``."""
    shares = train.meta["label"].value_counts(normalize=True).sort_index()
    classes = shares.index.tolist()
    return maintainer_costs(classes, missed).mul(service_shares(classes) / shares, axis=0)


def service_cost(confusion: np.ndarray, classes: list[str], missed: Mapping[str, float] | None = None) -> np.ndarray:
    """The maintainer's cost of ``PER_THROWS`` throws in service, from confusion matrices of shape (..., true, predicted).

    The faults in service are those that were tested.
    """
    counts = confusion.sum(axis=-1, keepdims=True)
    tested = counts.reshape(-1, len(classes)).any(axis=0)
    rates = np.divide(confusion, counts, out=np.zeros(confusion.shape), where=counts > 0)
    by_class = (rates * maintainer_costs(classes, missed).to_numpy()).sum(axis=-1)
    return PER_THROWS * by_class[..., tested] @ service_shares(np.array(classes)[tested].tolist())
