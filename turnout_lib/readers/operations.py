"""Gather traces into operations."""

import hashlib
from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from turnout_lib.curves.container import INTERVAL_S, META_DEFAULTS, UNITS
from turnout_lib.errors import InputError
from turnout_lib.readers.cells import MAX_SAMPLES
from turnout_lib.readers.layouts import Skip
from turnout_lib.readers.options import ReadOptions

DUPLICATE = "duplicate of an earlier row"
MAX_CHANNELS = 16
MAX_GAP = 2
LENGTH_SLACK = 3


def drop_unusable(traces: pd.DataFrame, skip: Skip) -> pd.DataFrame:
    """Pass over traces that contradict their own count, are too long or repeat an earlier one."""
    keep, seen = [], set()
    keys = traces.groupby(
        ["operation_id", "station", "turnout", "time", "direction", "channel", "label"], dropna=False
    ).ngroup()
    dated = traces["time"].notna() | (traces["operation_id"] != "")
    columns = (traces[name].tolist() for name in ("samples", "count", "file", "rows"))
    for key, known, samples, count, file, rows in zip(keys, dated, *columns, strict=True):
        if len(samples) > MAX_SAMPLES:
            raise InputError(f"{file}, row {rows[0]}: {len(samples)} samples; the limit is {MAX_SAMPLES} a curve.")
        identity = (key, len(samples), hash(samples.tobytes()))
        if count == count and count != len(samples):
            problem = f"the count says {count:g} samples but there are {len(samples)}"
        elif not any(sample == sample for sample in samples):
            problem = "no samples"
        else:  # with no time or id, equal rows may well be different throws: all-zero curves are alike
            problem = DUPLICATE if known and identity in seen else ""
            seen.add(identity)
        keep.append(not problem)
        if problem:
            skip(file, rows, problem)
    return traces[np.array(keep, dtype=bool)]


def gather(
    traces: pd.DataFrame, options: ReadOptions, notes: list[str]
) -> tuple[list[np.ndarray], tuple[str, ...], pd.DataFrame]:
    """The values, channels and meta of the operations that ``traces`` make up, in order of time where there is one."""
    present = set(traces["channel"])
    channels = (*(name for name in UNITS if name in present), *sorted(present - set(UNITS)))
    if len(channels) > MAX_CHANNELS:
        raise InputError(f"{traces['file'].iloc[0]}: {len(channels)} different channels; the limit is {MAX_CHANNELS}.")
    traces = traces.reset_index(drop=True)
    traces["scope"] = traces["file"].where(traces["time"].isna(), "")
    keys = ["scope", "operation_id", "turnout", "time", "direction"]
    traces["repeat"] = _repeats(traces, keys)
    traces["operation"] = traces.groupby([*keys, "repeat"], dropna=False, sort=False).ngroup()
    if repeated := traces.loc[(traces["repeat"] > 0) & traces["time"].notna(), "operation"].nunique():
        notes.append(
            f"{repeated} operations share a turnout and time with another; their rows are paired in file order."
        )
    if options.interval_s:
        traces["interval_s"] = options.interval_s
    elif traces["interval_s"].isna().any():
        notes.append(
            f"No sampling interval is stated: {INTERVAL_S * 1000:g} ms is assumed. Set read.interval_s if not."
        )
    meta = _describe(traces.fillna({"interval_s": INTERVAL_S}))
    values = _stack(traces, channels, notes)
    meta["operation_id"] = _identify(meta, values)
    order = np.arange(len(meta))
    if meta["time"].notna().any():
        order = meta.sort_values(["time", "turnout", "direction", "operation_id"]).index.to_numpy()
    return [values[i] for i in order], channels, meta.iloc[order]


def _repeats(traces: pd.DataFrame, keys: list[str]) -> np.ndarray:
    """Tell apart operations with equal keys: a new one begins when a channel comes round again."""
    group = traces.groupby(keys, dropna=False, sort=False).ngroup().to_numpy()
    counts = traces.groupby([group, "channel"]).cumcount().to_numpy()
    if not counts.any() or traces.groupby(group)["channel"].value_counts().groupby(level=0).nunique().max() == 1:
        return counts
    repeats, current = np.zeros(len(traces), dtype=int), defaultdict[int, int](int)
    held = defaultdict[int, set[str]](set)
    for i, (key, channel) in enumerate(zip(group, traces["channel"], strict=True)):
        if channel in held[key]:
            current[key] += 1
            held[key].clear()
        held[key].add(channel)
        repeats[i] = current[key]
    return repeats


def _describe(traces: pd.DataFrame) -> pd.DataFrame:
    stated = traces.assign(label=traces["label"].mask(traces["label"] == ""))
    for name in ("label", "interval_s"):
        if (clash := stated.groupby("operation")[name].transform("nunique") > 1).any():
            trace = traces[clash].iloc[-1]
            raise InputError(f"{trace['file']}, row {trace['rows'][0]}: channels of one operation differ in {name}.")
    meta = stated.groupby("operation")[[*META_DEFAULTS, "file", "typed_turnout"]].first().fillna({"label": ""})
    first_rows = pd.Series([rows[0] for rows in traces["rows"]]).groupby(traces["operation"]).min()
    return meta.assign(row=first_rows).reset_index(drop=True)


def _stack(traces: pd.DataFrame, channels: tuple[str, ...], notes: list[str]) -> list[np.ndarray]:
    lengths = pd.Series([len(samples) for samples in traces["samples"]]).groupby(traces["operation"]).max()
    values = [np.full((len(channels), length), np.nan) for length in lengths]
    tally = Counter[str]()
    for operation, row, samples in zip(
        traces["operation"], traces["channel"].map(channels.index), traces["samples"], strict=True
    ):
        target = values[operation][row]
        target[: len(samples)] = samples
        if np.isnan(target).any():
            tally[_mend(target, len(samples))] += 1
    notes += [f"{count} channel records {what}." for what, count in tally.items()]
    if partial := int((traces.groupby("operation").size() < len(channels)).sum()):
        notes.append(
            f"{partial} operations lack one or more of the channels {', '.join(channels)}; these are left empty."
        )
    return values


def _mend(samples: np.ndarray, recorded: int) -> str:
    """Bridge short gaps in place, and say what was done."""
    known = np.flatnonzero(~np.isnan(samples))
    at_rest = abs(samples[known[-1]]) <= 0.02 * np.abs(samples[known]).max()
    widest = np.diff(known, prepend=-1, append=recorded).max() - 1
    if widest > MAX_GAP or (len(samples) - recorded > LENGTH_SLACK and not at_rest):
        return "have long gaps or end early, which are left empty"
    samples[:] = np.interp(np.arange(len(samples)), known, samples[known])
    return f"had gaps of up to {MAX_GAP} samples, which were bridged" if widest else "were padded with their last value"


def _identify(meta: pd.DataFrame, values: list[np.ndarray]) -> list[str]:
    """Ids that depend on the operation alone, so that they hold across files, and that Excel leaves as they are."""
    ids, taken = [], Counter[str]()
    clock = meta["time"].to_numpy().astype("datetime64[ms]").astype(str)
    for given, turnout, time, way, curve in zip(
        meta["operation_id"], meta.pop("typed_turnout"), clock, meta["direction"], values, strict=True
    ):
        content = curve[~np.isnan(curve)].round(6).tobytes() if time == "NaT" else b""
        name = (
            given or "op-" + hashlib.blake2b(f"{turnout}\n{time}\n{way}".encode() + content, digest_size=6).hexdigest()
        )
        taken[name] += 1
        ids.append(name if taken[name] == 1 else f"{name}_{taken[name]}")
    return ids
