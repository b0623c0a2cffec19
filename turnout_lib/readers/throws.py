"""Decide which traces are the channels of one throw.

Traces are one throw if they agree in id, station and turnout (together called their *owner*), and also in time and direction
(all five are their *stamp*). Some recorders write each channel's time a little apart; such traces are joined afterwards.
"""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.readers import wordings
from turnout_lib.readers.cells import DIRECTIONS
from turnout_lib.readers.remarks import Remarks

#: A recorder may stamp the channels of a throw this far apart. No turnout throws twice the same way so quickly.
STAMP_SLACK = pd.Timedelta(seconds=3)


def number_throws(traces: pd.DataFrame, remarks: Remarks) -> pd.DataFrame:
    """Add ``throw``, which counts from 0 in file order, and give each throw's traces one ``direction``."""
    scope = traces["file"].where(traces["time"].isna(), "")  # without a time, rows of two files are never one throw
    owner = traces.groupby([scope, "operation_id", "station", "turnout"], sort=False).ngroup()
    stamp = traces.groupby([owner, "time", "direction"], dropna=False, sort=False).ngroup()
    repeat = _repeats(stamp, traces["channel"])
    traces = traces.assign(throw=traces.groupby([stamp, repeat], sort=False).ngroup() if repeat.any() else stamp)
    if shared := traces["throw"][(repeat > 0) & traces["time"].notna()].nunique():
        remarks.note(wordings.SHARED_TIME(count=shared))
    return _rejoin(traces, owner, remarks)


def _repeats(stamp: pd.Series, channel: pd.Series) -> np.ndarray:
    """Number the throws that share a stamp, from 0. A new one begins at a channel that the current one already has."""
    by_channel = channel.groupby([stamp, channel], sort=False)
    turns = by_channel.cumcount().to_numpy()
    if not turns.any() or by_channel.size().groupby(level=0).nunique().max() == 1:
        return turns  # every throw has every channel, so they pair up in whatever order they stand
    repeats = np.zeros(len(stamp), dtype=int)
    current = Counter[int]()
    held = defaultdict[int, set[str]](set)
    for at, (key, name) in enumerate(zip(stamp.tolist(), channel.tolist(), strict=True)):
        if name in held[key]:
            current[key] += 1
            held[key].clear()
        held[key].add(name)
        repeats[at] = current[key]
    return repeats


def _rejoin(traces: pd.DataFrame, owner: pd.Series, remarks: Remarks) -> pd.DataFrame:
    """Join throws that each lack channels and are really one: their times differ a little, or a direction cell is spoilt."""
    is_part = np.bincount(traces["throw"])[traces["throw"]] < traces["channel"].nunique()
    if not is_part.any():
        return traces
    rows = traces.loc[is_part, ["throw", "operation_id", "time", "direction", "channel"]].assign(owner=owner)
    parts = rows.drop_duplicates("throw").sort_values(["owner", "time", "throw"])
    follows = (parts["owner"].diff() == 0) & ~(parts["time"].diff() > STAMP_SLACK)
    parts = parts[follows | follows.shift(-1, fill_value=False)]
    channels = rows[rows["throw"].isin(parts["throw"])].groupby("throw")["channel"].agg(set)

    joined_to = np.arange(traces["throw"].max() + 1)
    first = None
    held: set[str] = set()
    for part in parts.itertuples():
        if first is not None and held.isdisjoint(channels[part.throw]) and _is_same_throw(first, part):
            joined_to[part.throw] = first.throw
            held |= channels[part.throw]
        else:
            first = part
            held = set(channels[part.throw])
    rejoined = np.unique(joined_to[joined_to != np.arange(len(joined_to))])
    if not len(rejoined):
        return traces
    remarks.note(wordings.REJOINED(count=len(rejoined)))
    throw = pd.Series(joined_to[traces["throw"]], traces.index)
    agreed = traces.loc[throw.isin(rejoined), "direction"].groupby(throw).agg(_likeliest_direction)
    return traces.assign(throw=throw.factorize()[0], direction=throw.map(agreed).fillna(traces["direction"]))


def _is_same_throw(first: Any, later: Any) -> bool:
    """Whether two incomplete throws, which have no channel in common, are really one."""
    if first.owner != later.owner or later.time - first.time > STAMP_SLACK:
        return False
    if first.operation_id or first.time == later.time:
        return True
    if first.direction == later.direction:
        return pd.notna(first.time)
    return (first.direction in DIRECTIONS) != (later.direction in DIRECTIONS)


def _likeliest_direction(directions: pd.Series) -> str:
    counts = Counter(directions)
    return max(counts, key=lambda direction: (direction in DIRECTIONS, counts[direction], direction != ""))
