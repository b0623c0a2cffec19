"""Spells within a day in which turnout after turnout departs in the same way: one cause, not many faults."""

import numpy as np
import pandas as pd

from turnout_lib.station.detect.columns import COLUMN, EFFORT, LEVEL, SIGNALS, of_kind, with_supply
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


def shared_changes(throws: pd.DataFrame, compared: Compared, telling: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What each throw's spell allows its measures to fall and to rise by. Only ``telling`` throws make or break a spell."""
    telling = telling & throws["time"].notna().to_numpy()
    falls = np.zeros((len(throws), len(EFFORT)))
    rises = falls.copy()
    for place, (column, most) in enumerate(zip(EFFORT, MOST, strict=True)):
        change, least = compared.change[:, place], MOVED * compared.spread[:, column]
        plausible = telling & (np.abs(change) < SENSITIVITY * MOST_FALL)
        falls[:, place] = np.minimum(_spells(throws, -change, -change > least, plausible, LONGEST_GAP), MOST_FALL)
        rises[:, place] = np.minimum(_spells(throws, change, change > least, plausible, LONGEST_GAP), most)
    may_fall = SENSITIVITY * with_supply(falls)
    may_rise = SENSITIVITY * with_supply(rises)
    for signal in SIGNALS:
        dip = COLUMN[f"{signal} dip"]
        depth = compared.outside[:, dip]
        dipped = (depth > MOVED * compared.spread[:, dip]) & (depth < DEEPEST_DIP)
        allowed = SENSITIVITY * _spells(throws, depth, dipped, telling, DIP_GAP)[:, None]
        may_fall[:, of_kind("profile", signal=signal)] += allowed
        may_fall[:, [LEVEL[signal]]] += allowed / 4
        may_rise[:, of_kind("dip", "spike", "profile", signal=signal)] += allowed
        may_rise[:, of_kind("ripple", "waves", signal=signal)] += np.where(allowed > 0, np.inf, 0)
    return may_fall, may_rise


def _spells(
    throws: pd.DataFrame, sizes: np.ndarray, moved: np.ndarray, telling: np.ndarray, gap: pd.Timedelta
) -> np.ndarray:
    """For each throw that takes part in a spell, the median of that spell's ``sizes``; 0 for the others."""
    shared = np.zeros(len(throws))
    if (moved & telling).sum() < FEWEST_TURNOUTS:
        return shared
    table = throws.loc[telling, ["supply", "day", "time", "turnout_group"]].assign(size=sizes[telling])
    table["turn"] = table.groupby("supply").cumcount()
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
    shared[table.index] = spells["size"].transform("median").where(common, 0)
    return shared
