"""Training and test sets."""

from typing import TypeVar

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.logs import Logs
from turnout_lib.methods.partition import deal

Data = TypeVar("Data", Curves, Logs)
#: With fewer machines than this, the data is cut into so many spells of time instead.
MIN_MACHINES, PERIODS = 4, 20
#: What is held out for testing, where a paper doesn't say.
TEST_SHARE = 0.3


def units(data: Curves | Logs) -> tuple[np.ndarray, str]:
    """The unit that each row belongs to, and what the units are: machines if there are enough, else spells of time."""
    meta = data.meta
    if "unit" in meta:
        return meta["unit"].to_numpy(dtype=str), meta.attrs.get("unit", "unit")
    if meta["turnout"].nunique() >= MIN_MACHINES:
        return meta["turnout"].to_numpy(dtype=str), "train" if isinstance(data, Logs) else "machine"
    if "time" in meta and meta["time"].nunique() >= PERIODS and meta["time"].notna().all():
        return pd.qcut(meta["time"].rank(method="first"), PERIODS, labels=False).to_numpy().astype(str), "spell of time"
    return np.arange(len(meta)).astype(str), "single record, since the data names neither machines nor times"


def with_units(data: Data) -> Data:
    """A copy with a ``unit`` column, so that every subset keeps the units of the whole."""
    data = data[:]
    data.meta["unit"], data.meta.attrs["unit"] = units(data)
    return data


def split(data: Data, share: float, seed: int, *, leak_free: bool = True, by: str = "label") -> tuple[Data, Data]:
    """Hold out about ``share`` of each class: whole units if ``leak_free``, and otherwise rows at random.

    Rows marked ``reserve`` are always tested on in a leak-free split, and are left out of the other kind.
    """
    reserve = data.meta["reserve"].to_numpy() if "reserve" in data.meta else np.zeros(len(data), dtype=bool)
    test = reserve.copy()
    groups = units(data)[0][~reserve] if leak_free else None
    test[~reserve] = (
        deal(data.meta[by].to_numpy()[~reserve], groups, [1 - share, share], np.random.default_rng(seed)) == 1
    )
    return data[~test], data[test & (leak_free | ~reserve)]
