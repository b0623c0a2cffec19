"""What no healthy machine does, and so needs no reference."""

import numpy as np
import pandas as pd

from turnout_lib.machines.catalogue import Profiles, stated_type
from turnout_lib.machines.profile import Profile
from turnout_lib.station.detect.columns import SIGNALS
from turnout_lib.station.detect.measures import TINY, unit_of
from turnout_lib.station.options import StationOptions

#: A motor that never draws this much hasn't started.
LEAST_PEAK = {"A": 0.15, "W": 25.0}
#: Phases that differ by this share of their mean: one of them carries nothing.
LOST_PHASE = 0.9
#: A run is a stall if it has no step, and its load rose and was then held for this long.
HELD_FOR_S = 3.0
#: The least such rise, as a logarithm, for a run of at least so many seconds. The longer the run, the less proof is needed.
STALL_RISES = {7.0: 0.3, 11.0: 0.035}
#: The shortest and longest run of a stated type that the catalogue lacks: it may be a hump machine, or a slow low-voltage one.
ANY_TYPE_S = (0.4, 25.0)


def evident_faults(throws: pd.DataFrame, types: Profiles, options: StationOptions) -> pd.DataFrame:
    """For each throw: whether it is ``dead``, ``brief``, has a ``lost_phase`` or ``stalled``, and so is ``evident``.

    ``shortest_s`` and ``cut_off_s`` are its type's limits.
    """
    limits = _time_limits(throws, types, options.machine_type)
    least = throws["kind"].map({kind: LEAST_PEAK.get(unit_of(kind), 2 * TINY) for kind in throws["kind"].unique()})
    run_s = np.exp(throws["run"])
    dead = np.exp(throws["drive peak"]) < least
    stalled = run_s >= limits["cut_off_s"].clip(lower=options.max_throw_s)
    for signal in SIGNALS:
        held = throws["start_s"] + run_s - throws[f"{signal} rise_s"] >= HELD_FOR_S
        held &= ~throws["restarted"]  # what follows a pause has risen from nothing
        for seconds, rise in STALL_RISES.items():
            stalled |= held & (run_s >= max(seconds, options.max_throw_s or 0)) & (throws[f"{signal} rise"] >= rise)
    found = {
        "dead": dead,
        "brief": ~dead & (run_s < limits["shortest_s"]),
        "lost_phase": ~dead & (throws["late imbalance"] > LOST_PHASE),
        "stalled": ~dead & stalled & (throws["step time"] == 0),
    }
    return pd.DataFrame(found).assign(evident=lambda table: table.any(axis=1), **limits)


def _time_limits(throws: pd.DataFrame, types: Profiles, default_type: str) -> pd.DataFrame:
    """Those of the stated type or, where none is stated, of the DC type that such a run is known by."""
    names = {stated: stated_type(types, stated or default_type) for stated in throws["machine_type"].unique()}
    name = throws["machine_type"].map(names)
    unstated_dc = (name == "") & (throws["kind"] == "current")
    run_s, amps = np.exp(throws["run"]), np.exp(throws["drive level"])
    limits = pd.DataFrame(Profile().model_dump(include={"shortest_s", "cut_off_s"}), throws.index)
    limits.loc[(name == "") & (throws["machine_type"] + default_type != ""), ["shortest_s", "cut_off_s"]] = ANY_TYPE_S
    for type_name, profile in types.items():
        members = name == type_name
        if known_by := profile.known_by:
            members |= unstated_dc & run_s.between(*known_by.run_s) & amps.between(*known_by.amps)
        limits.loc[members, ["shortest_s", "cut_off_s"]] = profile.shortest_s, profile.cut_off_s
    return limits
