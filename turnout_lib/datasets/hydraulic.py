"""Real seeded faults on a hydraulic test rig: Helwig, Pignanelli and Schütze, ZeMA, doi:10.1109/I2MTC.2015.7151267."""

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.downloads import fetch

#: For each task, the class of each recorded condition. The valve's is a percentage of proper switching.
TASKS = {
    "valve": {100: NORMAL, 90: "small lag", 80: "severe lag", 73: "near failure"},
    "pump": {0: NORMAL, 1: "weak leakage", 2: "severe leakage"},
}
_CONDITIONS = ["cooler", "valve", "pump", "accumulator"]
#: The accumulator's pressures, in bar, that models train on. They are tested on the other two.
TRAINING_PRESSURES = (130, 100)


def load_hydraulic(task: str) -> Curves:
    """The motor power of the 1,449 stable cycles, a sample a second, labelled for ``"valve"`` or ``"pump"``.

    Successive cycles under one set of conditions are near copies, so each such spell is one ``unit``.
    """
    power = np.loadtxt(fetch("hydraulic/EPS1_normalized.csv"))
    meta = pd.read_csv(fetch("hydraulic/profile.csv"), sep="\t", names=[*_CONDITIONS, "unstable"])
    meta["unit"] = meta[_CONDITIONS].astype(str).agg("-".join, axis=1)
    meta = meta.assign(label=meta[task].map(TASKS[task]), interval_s=1.0)
    meta.attrs["unit"] = "spell of cycles"
    cycles = Curves(list(power[:, None]), ("power",), meta, f"real hydraulic {task} faults (ZeMA)")
    return cycles[(meta["unstable"] == 0).to_numpy()]


def split_by_pressure(cycles: Curves) -> tuple[Curves, Curves]:
    """Two of the accumulator's pressures to train on, and the other two to test on."""
    training = cycles.meta["accumulator"].isin(TRAINING_PRESSURES).to_numpy()
    return cycles[training], cycles[~training]
