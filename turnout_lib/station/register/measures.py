"""The detector's measurements of each throw, kept so that no curve is measured twice."""

from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from turnout_lib.curves.container import Curves
from turnout_lib.station.detect.measures import measure
from turnout_lib.station.register.store import Store


def packed(table: pd.DataFrame) -> bytes:
    """A table as Parquet."""
    return table.to_parquet(index=False)


def unpacked(blob: bytes) -> pd.DataFrame:
    """The inverse of ``packed``. Arrow's threads are left out: one that holds Python's bytes at exit aborts the process."""
    return pq.ParquetFile(pa.BufferReader(blob), pre_buffer=False).read(use_threads=False).to_pandas(use_threads=False)


def measured(curves: Curves, ids: pd.Series) -> pd.DataFrame:
    """The measurements of ``curves``. The detector knows a throw by its number in the store: a file's ids may repeat."""
    return measure(replace(curves, meta=curves.meta.assign(operation_id=ids.astype(str).to_numpy(), label="")))


def keep_measures(store: Store, measures: pd.DataFrame) -> int:
    """Store the measurements of some throws together, and return the number by which those throws find them."""
    return store.insert("measures", parquet=packed(measures))


def load_measures(store: Store, throws: pd.DataFrame) -> pd.DataFrame:
    """The measurements of ``throws``, in their order, by their ``id`` and ``measures``."""
    parts = []
    for number, ids in throws.groupby("measures")["id"]:
        part = unpacked(store.value("SELECT parquet FROM measures WHERE id = ?", int(str(number))))
        parts.append(part.set_index(part["operation_id"].astype(int)).loc[ids])
    return pd.concat(parts).loc[throws["id"]].reset_index(drop=True)
