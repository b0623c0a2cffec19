"""Training and test sets."""

from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.logs import Logs
from turnout_lib.methods.partition import held_out_mask

Data = TypeVar("Data", Curves, Logs)
#: With fewer machines than this, the data is cut into ``PERIODS`` spells of time instead.
MIN_MACHINES = 4
PERIODS = 20
#: What is held out for testing, where a paper doesn't say.
TEST_SHARE = 0.3


class Units(NamedTuple):
    """The groups of rows that a leak-free split keeps whole."""

    #: The name of each row's unit.
    of_rows: np.ndarray
    #: What one unit is, in words, such as "machine".
    kind: str


def units(data: Curves | Logs) -> Units:
    """The data's own units if it names any; otherwise machines if there are enough, else spells of time."""
    meta = data.meta
    if "unit" in meta:
        return Units(meta["unit"].to_numpy(dtype=str), meta.attrs.get("unit", "unit"))
    if meta["turnout"].nunique() >= MIN_MACHINES:
        return Units(meta["turnout"].to_numpy(dtype=str), "train" if isinstance(data, Logs) else "machine")
    if "time" in meta and meta["time"].nunique() >= PERIODS and meta["time"].notna().all():
        period = pd.qcut(meta["time"].rank(method="first"), PERIODS, labels=False)
        return Units(period.to_numpy().astype(str), "spell of time")
    return Units(np.arange(len(meta)).astype(str), "single record, since the data names neither machines nor times")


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
    labels = data.meta[by].to_numpy()[~reserve]
    groups = units(data).of_rows[~reserve] if leak_free else None
    test = reserve.copy()
    test[~reserve] = held_out_mask(labels, groups, share, np.random.default_rng(seed))
    return data[~test], data[test & (leak_free | ~reserve)]
