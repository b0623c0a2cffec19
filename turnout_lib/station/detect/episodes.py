"""Spells within a day in which turnout after turnout departs in the same way: one cause, not many faults."""

import numpy as np
import pandas as pd

from turnout_lib.station.detect.columns import EFFORT, EFFORTS, LEVEL, SIGNALS, STEP_TIME, of_kind, with_supply
from turnout_lib.station.detect.tracking import SENSITIVITY, Compared
from turnout_lib.station.detect.weather import FEWEST_TURNOUTS, MOST, MOST_FALL

#: A throw takes part in a spell if it has moved by this many standard deviations.
MOVED = 2.5
#: A spell ends after this long without such a throw, or after this many other throws in a row.
LONGEST_GAP = pd.Timedelta(hours=6)
OTHERS_IN_A_ROW = 2
#: At least this share of the throws within a spell take part.
MOST_THROWS = 0.7
#: A brief dip is the supply's only if it is shallow, and the throws are this close together.
DEEPEST_DIP, DIP_GAP = 0.5, pd.Timedelta(minutes=10)

#: A brief dip moves the running level by at most this share of its depth.
DIP_IN_LEVEL = 0.25
#: The sizes of a throw's spells: each effort's fall and rise, and each signal's dip.
SPELLS = [f"spell {name} {way}" for way in ("fall", "rise") for name in EFFORTS] + [
    f"spell {signal} dip" for signal in SIGNALS
]


def spell_sizes(throws: pd.DataFrame, compared: Compared, telling: np.ndarray) -> np.ndarray:
    """``SPELLS`` for each throw, 0 outside a spell. Only ``telling`` throws make or break one."""
    table = throws[["day", "time", "turnout_group"]].assign(supply=throws.groupby(["station", "kind"]).ngroup())
    telling = telling & throws["time"].notna().to_numpy()
    sizes = []
    for sign in (-1, 1):
        for change, column in zip(sign * compared.change.T, EFFORT, strict=True):
            plausible = telling & (np.abs(change) < SENSITIVITY * MOST_FALL)
            sizes.append(_spells(table, change, change > MOVED * compared.spread[:, column], plausible, LONGEST_GAP))
    for column in of_kind("dip"):
        depth = compared.outside[:, column]
        dipped = (depth > MOVED * compared.spread[:, column]) & (depth < DEEPEST_DIP)
        sizes.append(_spells(table, depth, dipped, telling, DIP_GAP))
    return np.column_stack(sizes)


def spell_rises(sizes: np.ndarray) -> np.ndarray:
    """What each throw's spells added to its efforts."""
    return np.minimum(sizes[:, len(EFFORT) : 2 * len(EFFORT)], MOST)


def beyond_spells(outside: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """What is left of each throw's distance ``outside`` its range, once its spells are allowed for."""
    rows = np.flatnonzero(sizes.any(axis=1))
    falls, _, dips = np.split(sizes[rows], [len(EFFORT), 2 * len(EFFORT)], axis=1)
    falls = SENSITIVITY * np.minimum(falls, MOST_FALL)
    rises = SENSITIVITY * spell_rises(sizes[rows])
    may_fall = with_supply(falls)
    may_rise = with_supply(rises)
    # A low supply lowers the peak and the step, even where it shows only as more current or a longer throw.
    may_fall[:, of_kind("peak", "step")] = SENSITIVITY * np.maximum(falls, rises).max(axis=1, keepdims=True)
    may_rise[:, STEP_TIME] = rises[:, -1]
    for signal, depth in zip(SIGNALS, SENSITIVITY * dips.T[:, :, None], strict=True):
        may_fall[:, of_kind("profile", signal=signal)] += depth
        may_fall[:, [LEVEL[signal]]] += depth * DIP_IN_LEVEL
        may_rise[:, of_kind("dip", "spike", "profile", signal=signal)] += depth
        may_rise[:, of_kind("ripple", "waves", signal=signal)] += np.where(depth > 0, np.inf, 0)
    left = outside.copy()
    left[rows] = np.maximum(outside[rows] - may_rise, 0) + np.minimum(outside[rows] + may_fall, 0)
    return left


def _spells(
    throws: pd.DataFrame, sizes: np.ndarray, moved: np.ndarray, telling: np.ndarray, gap: pd.Timedelta
) -> np.ndarray:
    """For each throw in a spell, the median of that spell's ``sizes``; 0 for the others."""
    shared = np.zeros(len(throws))
    if (moved & telling).sum() < FEWEST_TURNOUTS:
        return shared
    table = throws.loc[telling, ["supply", "day", "time", "turnout_group"]].assign(size=sizes[telling])
    table["turn"] = table.groupby("supply").cumcount()
    everyone = table[["supply", "day", "turn"]]
    table = table[moved[telling]].sort_values(["supply", "turn"])
    begins = (
        table[["supply", "day"]].ne(table[["supply", "day"]].shift()).any(axis=1)
        | (table["turn"].diff() > OTHERS_IN_A_ROW + 1)
        | (table["time"].diff() > gap)
    )
    spells = table.groupby(begins.cumsum())
    length = spells["turn"].transform("max") - spells["turn"].transform("min") + 1
    common = (spells["turnout_group"].transform("nunique") >= FEWEST_TURNOUTS) & (
        spells["turn"].transform("size") >= MOST_THROWS * length
    )
    taking_part = table.assign(size=spells["size"].transform("median"))[common]
    # Its edges are blurred: a throw just beside one that takes part may have moved less clearly.
    beside = pd.concat([taking_part.assign(turn=taking_part["turn"] + by) for by in (0, -1, 1)])
    sizes_by_turn = beside.groupby(list(everyone))["size"].first()
    shared[everyone.index] = everyone.join(sizes_by_turn, on=list(everyone))["size"].fillna(0)
    return shared
