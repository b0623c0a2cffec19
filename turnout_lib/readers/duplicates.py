"""Rows and throws that overlapping exports give twice."""

from collections import defaultdict

import numpy as np
import pandas as pd

from turnout_lib.errors import InputError

_MINUTE = pd.Timedelta(minutes=1)


def repeated_traces(traces: pd.DataFrame) -> pd.Series:
    """Which traces are exact repeats of an earlier one.

    A trace with neither time nor id is never called a repeat: the curves of an open circuit are all alike.
    """
    keys = ["operation_id", "station", "turnout", "time", "direction", "channel", "label"]
    is_identified = traces["time"].notna() | (traces["operation_id"] != "")
    suspects = traces[is_identified & traces.duplicated(keys, keep=False)]
    content = [samples.tobytes() for samples in suspects["samples"]]
    repeated = suspects[keys].assign(content=pd.Series(content, suspects.index, object)).duplicated()
    return repeated.reindex(traces.index, fill_value=False)


def find_copies(meta: pd.DataFrame, values: list[np.ndarray]) -> dict[int, int]:
    """For each throw that another file has as well, the position of the original.

    A copy has the same turnout, direction and samples. Its id may differ, and its time may have lost its seconds.
    """
    if meta["file"].nunique() == 1:
        return {}
    ordered = meta.sort_values(["turnout", "direction", "time"])
    is_close = ordered.groupby(["turnout", "direction"])["time"].diff() < _MINUTE
    suspects = ordered[is_close | is_close.shift(-1, fill_value=False)]
    suspects = suspects.assign(on_the_minute=suspects["time"] == suspects["time"].dt.floor("min"))

    originals = defaultdict[tuple, list](list)
    copies = {}
    # Throws that have their seconds come first, so that they are the ones kept.
    for throw in suspects.sort_index().sort_values("on_the_minute", kind="stable").itertuples():
        alike = originals[throw.turnout, throw.direction, values[throw.Index].round(6).tobytes()]
        for original in alike:
            apart = abs(throw.time - original.time)
            is_same_time = apart < _MINUTE if throw.on_the_minute else throw.time == original.time
            if original.file != throw.file and is_same_time:
                copies[throw.Index] = original.Index
                break
        else:
            alike.append(throw)
    return copies


def merge_labels(meta: pd.DataFrame, copies: dict[int, int]) -> pd.DataFrame:
    """``meta`` with each original labelled as its copies are."""
    labels = meta["label"].to_numpy(dtype=object, copy=True)
    for copy, original in copies.items():
        if labels[copy] and labels[original] and labels[copy] != labels[original]:
            raise InputError(
                f"{meta['file'][copy]}, row {meta['row'][copy]}: {meta['file'][original]} gives the same operation "
                "another label."
            )
        labels[original] = labels[original] or labels[copy]
    return meta.assign(label=labels) if copies else meta
