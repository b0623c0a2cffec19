"""Each file's throws as it gave them. With these, the station can be made again without any one file."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.station.register.curves import META, Trace
from turnout_lib.station.register.store import LIST, Store, listed, plain_rows

#: Two copies that agree in these are stored once. A monitor's exports overlap, and a watched file may grow all day.
_GIVEN = ["digest", *META, "utc_offset_h"]
_DIGEST = _GIVEN.index("digest")
_TIME = _GIVEN.index("time")


def copies_in(curves: Curves) -> tuple[pd.DataFrame, list[Trace]]:
    """A file's throws as rows for the table of copies, and their traces."""
    traces = [Trace.of(curve, curves.channels) for curve in curves]
    return curves.meta.assign(digest=[trace.digest() for trace in traces]).reindex(columns=_GIVEN), traces


def keep_copies(store: Store, number: int, copies: pd.DataFrame, traces: list[Trace]) -> pd.DataFrame:
    """Store the copies of import ``number``. Returns them with their ``copy``, ``curve``, ``throw`` and ``arrival``."""
    rows = plain_rows(copies)
    stated = [row[_TIME] for row in rows if row[_TIME] is not None] or [0]
    equals = defaultdict(list)
    curve_of = {}
    for copy, curve, throw, arrival, *given in store.run(
        f"SELECT id, curve, throw, arrival, {', '.join(_GIVEN)} FROM copies "
        f"WHERE digest IN {LIST} AND coalesce(time BETWEEN ? AND ?, TRUE) ORDER BY id DESC",
        listed(copies["digest"]),
        min(stated),
        max(stated),
    ):
        equals[tuple(given)].append((copy, curve, throw, arrival))
        curve_of[given[_DIGEST]] = curve
    kept = []
    insert = f"INSERT INTO copies (curve, {', '.join(_GIVEN)}) VALUES (?{', ?' * len(_GIVEN)})"
    for row, trace in zip(rows, traces, strict=True):
        if equals.get(row):
            kept.append(equals[row].pop())
        else:
            curve = curve_of.get(row[_DIGEST]) or keep_curve(store, number, trace)
            kept.append((store.run(insert, curve, *row).lastrowid, curve, None, None))
    copies = copies.join(pd.DataFrame(kept, columns=["copy", "curve", "throw", "arrival"], dtype="Int64"))
    ids = np.sort(copies["copy"].to_numpy(dtype=int))
    for run in np.split(ids, np.flatnonzero(np.diff(ids) > 1) + 1):
        store.run("INSERT INTO copy_runs VALUES (?, ?, ?)", number, int(run[0]), int(run[-1]))
    return copies


def keep_curve(store: Store, number: int, trace: Trace) -> int:
    """Store a curve that came with import ``number``, and return its own number."""
    return (
        store.run("INSERT INTO curves (import, channels, samples) VALUES (?, ?, ?)", number, *trace.pack()).lastrowid
        or 0
    )


def load_copies(store: Store, ids: Iterable[int]) -> tuple[pd.DataFrame, list[Trace]]:
    """Stored copies, as ``keep_copies`` returned them, and their traces."""
    copies = store.table(
        f"SELECT copies.id AS copy, curve, throw, arrival, channels, samples, {', '.join(_GIVEN)} "
        f"FROM copies JOIN curves ON curves.id = curve WHERE copies.id IN {LIST} ORDER BY copies.id",
        listed(ids),
    )
    traces = list(map(Trace.unpack, copies.pop("channels"), copies.pop("samples")))
    kinds = {"throw": "Int64", "arrival": "Int64", "temperature": float, "utc_offset_h": float}
    return copies.astype(kinds).assign(digest=[trace.digest() for trace in traces]), traces
