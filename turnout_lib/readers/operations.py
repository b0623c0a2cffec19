"""Gather each throw's traces into one operation: its curve, its meta and its id."""

import hashlib
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from turnout_lib.curves.container import META_DEFAULTS, UNITS
from turnout_lib.errors import InputError
from turnout_lib.notes import Wording
from turnout_lib.readers import wordings
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.repairs import MAX_GAP, fill_out

MAX_CHANNELS = 16


def channels_of(traces: pd.DataFrame) -> tuple[str, ...]:
    """The channels: the usual ones in their usual order, and then any others."""
    present = set(traces["channel"].unique())
    if len(present) > MAX_CHANNELS:
        raise InputError(f"{traces['file'].iloc[0]}: {len(present)} different channels; the limit is {MAX_CHANNELS}.")
    return (*(name for name in UNITS if name in present), *sorted(present - set(UNITS)))


def describe_throws(traces: pd.DataFrame) -> pd.DataFrame:
    """A row of meta for each throw. Each value comes from the first of its traces to give one; the time is the earliest."""
    stated = traces.assign(label=traces["label"].mask(traces["label"] == ""))
    throws = stated.groupby("throw")
    meta = traces.drop_duplicates("throw").reset_index(drop=True)
    meta = meta[[*META_DEFAULTS, "file", "row", "utc_offset_h", "typed_turnout", "typed_time"]]
    first_stated = throws[["label", "from_s", "to_s", "temperature"]].first()
    meta = meta.assign(**first_stated, **throws[["time", "typed_time", "row"]].min())
    for name in ("label", "interval_s"):
        clash = stated[name].notna() & (stated[name].array != meta[name].array.take(traces["throw"].to_numpy()))
        if clash.any():
            trace = traces[clash].iloc[0]
            raise InputError(f"{trace['file']}, row {trace['row']}: channels of one operation differ in {name}.")
    return meta.fillna({"label": ""})


def stack(traces: pd.DataFrame, channels: tuple[str, ...], remarks: Remarks) -> list[np.ndarray]:
    """Each throw's curve, of shape (channels, samples). A channel that a throw lacks is NaN."""
    throw = traces["throw"].to_numpy()
    lengths = traces["length"].groupby(throw).max().to_numpy()
    pieces = traces["samples"].to_numpy(copy=True)
    tally = Counter[Wording]()
    for at in np.flatnonzero(traces["has_gaps"] | (traces["length"] < lengths[throw])):
        pieces[at] = fill_out(pieces[at], lengths[throw[at]], tally)
    for wording, count in tally.items():
        remarks.note(wording(count=count, widest=MAX_GAP))

    if len(channels) == 1:  # each trace is a whole curve, so nothing need be copied
        return [piece[None] for piece in pieces[np.argsort(throw)]]

    # All curves are views of one array, which is several times quicker than making an array for each.
    slots = np.empty((len(lengths), len(channels)), dtype=object)
    is_missing = np.ones(slots.shape, dtype=bool)
    place = throw, pd.Index(channels).get_indexer(traces["channel"])
    slots[place] = pieces
    is_missing[place] = False
    nothing = np.full(lengths.max(), np.nan)
    for number, channel in np.argwhere(is_missing).tolist():
        slots[number, channel] = nothing[: lengths[number]]
    if lacking := int(is_missing.any(axis=1).sum()):
        remarks.note(wordings.CHANNELS_LACKING(count=lacking, channels=", ".join(channels)))

    samples = np.concatenate(slots.ravel().tolist())
    bounds = np.append(0, np.cumsum(lengths * len(channels))).tolist()
    shape = len(channels), -1
    return [samples[start:end].reshape(shape) for start, end in pairwise(bounds)]


def identify(meta: pd.DataFrame, values: list[np.ndarray]) -> list[str]:
    """Ids that depend on the operation alone, so that they hold across files, and that Excel leaves as they are.

    Users keep these in their tables of labels, so the recipe must never change. An id is a hash of the turnout and the
    time as they were typed, and the direction. An undated throw adds its unrepaired samples. Equal ids are numbered in
    file order.
    """
    ids = meta["operation_id"].tolist()
    unnamed = meta[meta["operation_id"] == ""]
    clock = pa.array(unnamed["typed_time"].to_numpy().astype("datetime64[ms]")).cast(pa.string())
    clock = compute.replace_substring(clock, " ", "T").fill_null("NaT").to_pylist()
    for at, turnout, time, direction in zip(
        unnamed.index.tolist(), unnamed["typed_turnout"].tolist(), clock, unnamed["direction"].tolist(), strict=True
    ):
        recipe = f"{turnout}\n{time}\n{direction}".encode()
        if time == "NaT":
            recipe += values[at][~np.isnan(values[at])].round(6).tobytes()
        ids[at] = f"op-{hashlib.blake2b(recipe, digest_size=6).hexdigest()}"
    if len(set(ids)) == len(ids):
        return ids
    taken = Counter[str]()
    numbered = []
    for name in ids:
        taken[name] += 1
        numbered.append(name if taken[name] == 1 else f"{name}_{taken[name]}")
    return numbered
