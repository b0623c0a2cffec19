"""Real seeded faults on a linear actuator: Ruiz-Carcel and Starr, Cranfield University, doi:10.17862/cranfield.rd.5097649."""

from pathlib import Path

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.datasets.downloads import fetch, hashes

#: The loads that the rig was run under, as the files give them.
LOADS = (20, 40, -40)
#: Each test was run ten times. Models train on the runs up to this one.
_LAST_TRAINING_RUN = 5


def load_actuator() -> Curves:
    """The motor current of 1,945 cycles in 13 classes.

    ``meta`` adds ``run``, ``load`` and ``profile``, for splitting only. Each class was recorded in one sitting, so a
    model can learn the sitting: test on an unseen load too.
    """
    names = [name for name in hashes() if name.startswith("actuator/")]
    values = []
    rows = []
    for name in names:
        table = pd.read_csv(fetch(name), usecols=["current", "profile", "load", "run", "time"])
        starts = np.flatnonzero(table["time"] == 0)
        values += np.split(table["current"].to_numpy()[None], starts[1:], axis=1)
        rows.append(table.iloc[starts][["profile", "load", "run"]].assign(label=Path(name).stem))
    meta = pd.concat(rows)
    meta["unit"] = (
        meta["label"] + " " + meta["profile"] + " " + meta["load"].astype(str) + " run " + meta["run"].astype(str)
    )
    meta.attrs["unit"] = "run"
    return Curves(values, ("current",), meta, "real actuator faults (Cranfield)")


def split_by_run(curves: Curves, unseen_load: int | None = None) -> tuple[Curves, Curves]:
    """Runs 1-5 to train and 6-10 to test. With ``unseen_load``, that load is tested on, and only the others train."""
    early = (curves.meta["run"] <= _LAST_TRAINING_RUN).to_numpy()
    if unseen_load is None:
        return curves[early], curves[~early]
    unseen = (curves.meta["load"] == unseen_load).to_numpy()
    return curves[early & ~unseen], curves[~early & unseen]
