"""Faults sketched onto the real export's healthy throws, as a station's labelled set. The faults are simulated."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from turnout_lib.curves.container import NORMAL, PHASES, Curves
from turnout_lib.curves.stages import landmarks
from turnout_lib.simulate.sketches import IN_CURRENT, SKETCHES, Record

#: The sketches that every throw of the export can show: most of its records end before the indication step.
FAULTS = [name for name, sketch in SKETCHES.items() if sketch.needs != "step"]


def sketched(recorded: Curves, examples: int, rng: Generator) -> Curves:
    """The ``recorded`` throws as they are, and then so many ``examples`` of each fault, drawn on throws picked at random."""
    rows = rng.integers(len(recorded), size=examples * len(FAULTS))
    names = FAULTS * examples
    is_current = np.isin(recorded.channels, PHASES)
    values = list(recorded.values)
    for name, curve, (start, stop, _) in zip(names, recorded[rows], landmarks(recorded[rows]), strict=True):
        record = Record(*np.split(curve, [start, stop], axis=1), np.where(is_current, IN_CURRENT, 1.0))
        drawn = SKETCHES[name].draw(record, rng.random(), rng).values.clip(0)
        values.append(np.where(is_current[:, None], drawn.round(2), drawn.round()))  # as the monitor rounds them
    meta = recorded.meta.iloc[[*range(len(recorded)), *rows]].assign(label=[NORMAL] * len(recorded) + names)
    return replace(recorded, values=values, meta=meta, simulated=True, source=f"simulated faults on {recorded.source}")
