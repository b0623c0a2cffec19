"""What lets the next day be judged without the whole past."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from turnout_lib.station.detect.chart import State

_TABLES = ("throws", "lessons")


@dataclass(frozen=True)
class Memory:
    """The detector as it stood at ``since``, the midnight before the last throw that it saw.

    Attributes
    ----------
    throws : DataFrame
        The throws that give the baselines, and those of the last few days.
    lessons : DataFrame
        How each labelled fault looked.
    series : ndarray of str
        The keys of the series whose baselines are complete.
    state : State
        Their state at ``since``.
    """

    since: pd.Timestamp
    throws: pd.DataFrame
    lessons: pd.DataFrame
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
        throws, lessons = (_read_table(arrays.pop(f"{name} table")) for name in _TABLES)
        return cls(since, throws, lessons, arrays.pop("series"), State(**arrays))


def _read_table(content: np.ndarray) -> pd.DataFrame:
    """Without threads, which can outlive the buffer that they read and abort the process as it exits."""
    return (
        pq.ParquetFile(pa.BufferReader(content.tobytes()), pre_buffer=False)
        .read(use_threads=False)
        .to_pandas(use_threads=False)
    )
