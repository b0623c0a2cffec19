"""The detector's measurements of each throw, kept so that no curve is measured twice."""

from dataclasses import replace
from importlib.metadata import version

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from turnout_lib.curves.container import Curves
from turnout_lib.station.detect import measures
from turnout_lib.station.register.curves import load_curves
from turnout_lib.station.register.store import BEGINNING, LIST, PART, Store, listed

_RELEASE = version("turnout-lib")


def packed(table: pd.DataFrame) -> bytes:
    """A table as Parquet."""
    return table.to_parquet(index=False)


def unpacked(blob: bytes) -> pd.DataFrame:
    """The inverse of ``packed``. Arrow's threads are left out: one that holds Python's bytes at exit aborts the process."""
    return pq.ParquetFile(pa.BufferReader(blob), pre_buffer=False).read(use_threads=False).to_pandas(use_threads=False)


def measured(curves: Curves, ids: pd.Series) -> pd.DataFrame:
    """The measurements of ``curves``. The detector knows a throw by its number in the store: a file's ids may repeat."""
    return measures.measure(replace(curves, meta=curves.meta.assign(operation_id=ids.astype(str).to_numpy(), label="")))


def keep_measures(store: Store, table: pd.DataFrame) -> int:
    """Store the measurements of some throws together, and return the number by which those throws find them."""
    return store.insert("measures", parquet=packed(table))


def load_measures(store: Store, throws: pd.DataFrame) -> pd.DataFrame:
    """The measurements of ``throws``, in their order, by their ``id`` and ``measures``."""
    parts = []
    for number, ids in throws.groupby("measures")["id"]:
        part = unpacked(store.value("SELECT parquet FROM measures WHERE id = ?", int(str(number))))
        parts.append(part.set_index(part["operation_id"].astype(int)).loc[ids])
    return pd.concat(parts).loc[throws["id"]].reset_index(drop=True)


def is_of_this_release(store: Store) -> bool:
    """Whether this release's detector made the store's measurements and verdicts."""
    return store.setting("detector") == [_RELEASE, measures.VERSION]


def follow_release(store: Store) -> None:
    """Drop the measurements and outdate the verdicts of another release, which may have measured and judged otherwise."""
    if not is_of_this_release(store):
        with store.writing():
            store.run("UPDATE throws SET measures = NULL")
            store.run("DELETE FROM measures")
            store.judge_again_from(BEGINNING)
            store.keep("detector", [_RELEASE, measures.VERSION])


def measure_again(store: Store) -> None:
    """Measure the throws that have no measurements, from their stored curves."""
    while ids := store.values("SELECT id FROM throws WHERE measures IS NULL LIMIT ?", PART):
        curves = load_curves(store, ids)
        table = measured(curves, curves.meta["id"])
        with store.writing():
            store.run(f"UPDATE throws SET measures = ? WHERE id IN {LIST}", keep_measures(store, table), listed(ids))
