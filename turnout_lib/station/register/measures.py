"""The detector's measurements of each throw, kept so that no curve is measured twice."""

from dataclasses import replace
from importlib.metadata import version

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from turnout_lib.curves.container import Curves
from turnout_lib.station.detect import measures
from turnout_lib.station.register.curves import load_curves
from turnout_lib.station.register.store import BEGINNING, LIST, Store, listed

_RELEASE = version("turnout-lib")
#: The most throws that are measured in one transaction. More would keep other writers waiting.
BATCH = 10_000
#: A Parquet table takes 50 kB however few its rows, so new measurements join the last part while it is smaller than this.
SMALL_PART_BYTES = 500_000


def packed(table: pd.DataFrame) -> bytes:
    """A table as Parquet."""
    return table.to_parquet(index=False)


def unpacked(blob: bytes) -> pd.DataFrame:
    """The inverse of ``packed``. Arrow's threads are left out: one that holds Python's bytes at exit aborts the process."""
    return pq.ParquetFile(pa.BufferReader(blob), pre_buffer=False).read(use_threads=False).to_pandas(use_threads=False)


def _measured(curves: Curves) -> pd.DataFrame:
    """The detector knows a throw by its number in the store: a file's ids may repeat."""
    ids = curves.meta["id"].astype(str)
    return measures.measure(replace(curves, meta=curves.meta.assign(operation_id=ids, label="")))


def _keep_measures(store: Store, table: pd.DataFrame) -> int:
    """Store the measurements of some throws together, and return the number by which those throws find them."""
    last = store.run("SELECT id, parquet FROM measures ORDER BY id DESC LIMIT 1").fetchone()
    if last is None or len(last[1]) > SMALL_PART_BYTES:
        return store.insert("measures", parquet=packed(table))
    joined = pd.concat([unpacked(last[1]), table]).drop_duplicates("operation_id", keep="last")
    store.run("UPDATE measures SET parquet = ? WHERE id = ?", packed(joined), last[0])
    return last[0]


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
            for table in ("measures", "checkpoints", "reference_rows"):
                store.run(f"DELETE FROM {table}")
            store.judge_again_from(BEGINNING)
            store.keep("detector", [_RELEASE, measures.VERSION])


def measure_new(store: Store) -> None:
    """Measure the throws that have no measurements, from their stored curves."""
    while ids := store.values("SELECT id FROM throws WHERE measures IS NULL LIMIT ?", BATCH):
        table = _measured(load_curves(store, ids))
        with store.writing():
            store.run(f"UPDATE throws SET measures = ? WHERE id IN {LIST}", _keep_measures(store, table), listed(ids))
