"""The catalogue's faults, put onto recorded healthy curves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.curves.container import Curves
from turnout_lib.curves.stages import landmarks
from turnout_lib.machines.effects import Throw
from turnout_lib.machines.fault import Fault
from turnout_lib.simulate.fleet import inflict

#: A run of fewer samples has no room for a fault's effects.
_SHORTEST_RUN = 10


def graft(
    healthy: Curves, faults: Sequence[Fault], each: int, rng: Generator, severity: tuple[float, float] = (0, 1)
) -> Curves:
    """Simulate ``each`` examples of every fault that these curves can show. A fault of the step needs a curve with one."""
    marks = landmarks(healthy)
    starts, stops, ends = marks.T
    long_enough = stops - starts >= _SHORTEST_RUN
    has_step = ends > stops
    values = []
    rows = []
    sources = []
    for fault in faults:
        effects = {effect["do"] for effect in fault.effects}
        suitable = long_enough & has_step if "step" in effects else long_enough
        if not suitable.any() or ("lose_phase" in effects and len(healthy.channels) < 2):
            continue
        for source in rng.choice(np.flatnonzero(suitable), each):
            curve = healthy[source]
            start, stop, end = marks[source].tolist()
            throw = Throw(curve.copy(), start, stop, end, healthy.meta["interval_s"][source])
            rows.append(inflict(throw, fault, rng.uniform(*severity), rng))
            if effects & {"stall", "slow"}:  # new and stretched samples lack this sensor's noise
                noise = np.median(np.abs(np.diff(curve[:, start:stop])), axis=1, keepdims=True)
                made = throw.values[:, min(throw.changed) : max(throw.changed)]
                made += noise * rng.normal(size=made.shape) * (made > 0)
            values.append(throw.values)
            sources.append(source)
    meta = healthy.meta.iloc[sources].reset_index(drop=True).assign(**pd.DataFrame(rows))
    return replace(healthy, values=values, meta=meta, simulated=True, source=f"simulated faults on {healthy.source}")
