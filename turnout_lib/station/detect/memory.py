"""What lets the next day be judged without the whole past."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from turnout_lib.station.detect.chart_records import State

_TABLES = ("throws", "labelled_faults")


@dataclass(frozen=True)
class Memory:
    """The detector as it stood at ``since``, the midnight before the last throw that it saw.

    Attributes
    ----------
    throws : DataFrame
        The throws that give the baselines, and those of the last few days.
    labelled_faults : DataFrame
        How each labelled fault looked.
    series : ndarray of str
        The keys of the series whose baselines are complete.
    state : State
        Their charts' state at ``since``.
    """

    since: pd.Timestamp
    throws: pd.DataFrame
    labelled_faults: pd.DataFrame
    series: np.ndarray
    state: State

    def to_bytes(self) -> bytes:
        """As plain arrays and Parquet tables; nothing is pickled."""
        tables: dict[str, Any] = {
            f"{name} table": np.frombuffer(getattr(self, name).to_parquet(), dtype=np.uint8) for name in _TABLES
        }
        file = io.BytesIO()
        np.savez(file, since=str(self.since), series=self.series.astype(str), **vars(self.state), **tables)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Memory":
        """Read what ``to_bytes`` gave."""
        arrays = dict(np.load(io.BytesIO(content)))
        since = pd.Timestamp(str(arrays.pop("since")))
        throws, labelled_faults = (read_parquet(arrays.pop(f"{name} table").tobytes()) for name in _TABLES)
        return cls(since, throws, labelled_faults, arrays.pop("series"), State(**arrays))


def read_parquet(content: bytes) -> pd.DataFrame:
    """A table from Parquet's bytes. Arrow's threads are left out: one that outlives its buffer aborts the process at exit."""
    file = pq.ParquetFile(pa.BufferReader(content), pre_buffer=False)
    return file.read(use_threads=False).to_pandas(use_threads=False)
