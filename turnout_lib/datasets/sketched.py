"""Faults sketched onto the real export's healthy throws, as a station's labelled set. The faults are simulated."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from turnout_lib.curves.container import NORMAL, PHASES, Curves
from turnout_lib.datasets.export import real_export
from turnout_lib.simulate.redrawn import as_recorded, records_of
from turnout_lib.simulate.sketches import SKETCHES

#: The sketches that every throw of the export can show: most of its records end before the indication step.
FAULTS = [name for name, sketch in SKETCHES.items() if sketch.needs != "step"]
#: The examples of each fault in a test set.
TESTED = 15


def load_sketched(examples: int, seed: int) -> tuple[Curves, Curves]:
    """Training and test sets, each of half the export's machines. The training set has ``examples`` of each fault.

    Each half has about a hundred healthy throws. The seed draws the faults; the halves are always the same.
    """
    export = real_export().select((*PHASES, "power"))
    trains = export.meta["turnout"].isin(np.sort(export.meta["turnout"].unique())[::2]).to_numpy()
    train = sketched(export[trains], examples, np.random.default_rng([seed, examples]))
    return train, sketched(export[~trains], TESTED, np.random.default_rng(seed))


def sketched(recorded: Curves, examples: int, rng: Generator) -> Curves:
    """The ``recorded`` throws as they are, followed by ``examples`` of each fault, drawn on throws picked at random."""
    rows = rng.integers(len(recorded), size=examples * len(FAULTS))
    names = FAULTS * examples
    values = list(recorded.values)
    for name, record in zip(names, records_of(recorded[rows]), strict=True):
        values.append(as_recorded(SKETCHES[name].draw(record, rng.random(), rng)))
    meta = recorded.meta.iloc[[*range(len(recorded)), *rows]].assign(label=[NORMAL] * len(recorded) + names)
    return replace(recorded, values=values, meta=meta, simulated=True, source=f"simulated faults on {recorded.source}")
