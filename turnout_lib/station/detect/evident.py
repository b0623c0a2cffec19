"""What no healthy machine does, and so needs no reference."""

import numpy as np
import pandas as pd

from turnout_lib.station.detect.columns import SIGNALS
from turnout_lib.station.detect.measures import TINY, unit_of
from turnout_lib.station.options import StationOptions

#: A motor that never draws this much hasn't started.
LEAST_PEAK = {"A": 0.15, "W": 25.0}
#: No machine throws a turnout faster.
SHORTEST_THROW_S = 1.0
#: Phases that differ by this share of their mean: one of them carries nothing.
LOST_PHASE = 0.9
#: A stall is a run with no step that rises, and is then held for this long.
HELD_FOR_S = 3.0
#: For a run of so many seconds, the least rise that is a stall.
STALL_RISES = {7.0: 0.3, 11.0: 0.035}
#: AC machines are cut off at 13 s or 30 s. A run this long with no step is a stall even without a rise.
CUT_OFF_S = 12.3


def evident_faults(throws: pd.DataFrame, options: StationOptions) -> pd.DataFrame:
    """For each throw: whether it is ``dead``, ``brief``, has a ``lost_phase`` or ``stalled``; and ``any`` of these."""
    least = throws["kind"].map({kind: LEAST_PEAK.get(unit_of(kind), 2 * TINY) for kind in throws["kind"].unique()})
    run_s = np.exp(throws["run"])
    dead = np.exp(throws["drive peak"]) < least
    stalled = run_s >= max(CUT_OFF_S, options.max_throw_s or 0)
    for signal in SIGNALS:
        held = throws["start_s"] + run_s - throws[f"{signal} rise_s"] >= HELD_FOR_S
        for seconds, rise in STALL_RISES.items():
            stalled |= held & (run_s >= max(seconds, options.max_throw_s or 0)) & (throws[f"{signal} rise"] >= rise)
    found = {
        "dead": dead,
        "brief": ~dead & (run_s < SHORTEST_THROW_S),
        "lost_phase": ~dead & (throws["late imbalance"] > LOST_PHASE),
        "stalled": ~dead & stalled & (throws["step time"] == 0),
    }
    return pd.DataFrame(found).assign(any=lambda table: table.any(axis=1))
