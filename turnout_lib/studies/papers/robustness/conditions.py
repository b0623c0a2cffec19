"""The data that each headline is tried on: simulated under other assumptions, drawn on real curves, and real."""

from functools import cache
from typing import Any

import numpy as np

from turnout_lib.curves.container import NORMAL, PHASES, Curves
from turnout_lib.datasets.export import real_export
from turnout_lib.datasets.rigs import RIGS, split_rig
from turnout_lib.datasets.simulated import FLEETS, RESERVE_SEEDS
from turnout_lib.evaluation.splits import TEST_SHARE, split, with_units
from turnout_lib.logs import Logs
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.simulate.logs import simulate_logs
from turnout_lib.simulate.redrawn import with_sketches

MILDER, GROSSER = "simulated: milder faults", "simulated: grosser faults"
ALIKE, UNALIKE = "simulated: machines more alike", "simulated: machines less alike"
SKETCHED = "faults sketched on real curves"
REAL_RIGS = {f"real {name}": name for name in RIGS}
#: What each condition asks of the simulators. A fault's severity runs from 0 to 1, and the chapters draw on all of it.
OF_CURVES: dict[str, dict[str, Any]] = {
    MILDER: {"severity": (0, 1 / 3)},
    GROSSER: {"severity": (2 / 3, 1)},
    ALIKE: {"spread": 0.5},
    UNALIKE: {"spread": 1.5},
}
OF_LOGS: dict[str, dict[str, Any]] = {
    MILDER: {"clarity": 0.6},
    GROSSER: {"clarity": 1.25},
    ALIKE: {"complaints": 0},
    UNALIKE: {"complaints": 6},
}
ON_REAL_CURVES = (SKETCHED, *REAL_RIGS)

#: A simulated test fleet has this many throws of each fault, and as many normal ones in all.
_TEST_THROWS = 20
_MACHINES = 25
#: Each real curve is used this many times, and this share of the uses gets a fault.
_USES, _FAULTY_SHARE = 4, 0.6
#: One turnout's throws, as the SOM paper has them: 420 to train on and 180 to test.
_HISTORY, _TRAINING_THROWS = {NORMAL: 570, "hard locking": 30}, 420


def curves(condition: str, kind: str, seed: int) -> tuple[Curves, Curves]:
    """Training and test curves for a paper on machines of this ``kind``."""
    if condition == SKETCHED:
        return _sketched(("power",) if kind == "S700K" else PHASES, seed)
    if condition in REAL_RIGS:
        return split_rig(REAL_RIGS[condition])
    counts = _papers_counts(kind)
    faults = dict.fromkeys(counts.keys() - {NORMAL}, _TEST_THROWS)
    test_counts = dict(sorted(faults.items())) | {NORMAL: sum(faults.values())}
    train = simulate_fleet(kind, counts, _MACHINES, seed, **OF_CURVES[condition])
    return train, simulate_fleet(kind, test_counts, _MACHINES, seed + RESERVE_SEEDS, **OF_CURVES[condition])


def one_turnout(condition: str, seed: int) -> tuple[Curves, Curves]:
    """The earlier and the later throws of one simulated turnout."""
    throws = with_units(simulate_fleet("S700K", _HISTORY, 1, seed, **OF_CURVES[condition]))
    throws.meta["unit"] = f"{seed} " + throws.meta["unit"]
    return throws[:_TRAINING_THROWS], throws[_TRAINING_THROWS:]


def logs(condition: str, seed: int) -> tuple[Logs, Logs]:
    """The logs of training and of test trains."""
    return split(simulate_logs(seed=seed, **OF_LOGS[condition]), TEST_SHARE, seed)


@cache
def _papers_counts(kind: str) -> dict[str, int]:
    fleet = FLEETS[kind](0).meta
    own = fleet[~fleet["reserve"]] if "reserve" in fleet else fleet
    return own["label"].value_counts().sort_index().to_dict()


def _sketched(channels: tuple[str, ...], seed: int) -> tuple[Curves, Curves]:
    """Every use of a real curve stays with its turnout, and so on one side of the split."""
    export = real_export().select(channels)
    drawn = with_units(with_sketches(export[np.tile(np.arange(len(export)), _USES)], _FAULTY_SHARE, seed))
    drawn.meta["unit"] = np.unique(drawn.meta["unit"], return_inverse=True)[1].astype(str)  # no real name is recorded
    return split(drawn, TEST_SHARE, seed)
