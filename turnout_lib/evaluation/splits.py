"""Units, the groups of records that count as independent, and single splits into a training and a test set."""

from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.logs import Logs
from turnout_lib.methods.partition import held_out_mask
from turnout_lib.readers.turnouts import turnout_group

Data = TypeVar("Data", Curves, Logs)
#: With fewer machines than this, the units are ``PERIODS`` spells of time, and not machines.
MIN_MACHINES = 4
PERIODS = 20
#: What is held out for testing, where a paper doesn't say.
TEST_SHARE = 0.3
TURNOUT, TRAIN, SPELL, RECORD = "turnout", "train", "spell of time", "record"
#: The column of ``meta`` in which ``fixed_split`` marks the test rows.
_TESTED = "tested"


class Units(NamedTuple):
    """The groups of rows that a leak-free split keeps whole."""

    #: The name of each row's unit.
    of_rows: np.ndarray
    #: What one unit is, in words, such as "turnout".
    kind: str

    @property
    def number(self) -> int:
        """How many different units there are."""
        return len(set(self.of_rows))


def machines(data: Curves | Logs) -> Units:
    """Each log's train, or each throw's turnout. The drives of one turnout move the same blades, so they are one unit."""
    if isinstance(data, Logs):
        return Units(data.meta["turnout"].to_numpy(dtype=str), TRAIN)
    return Units(turnout_group(data.meta["turnout"]).to_numpy(dtype=str), TURNOUT)


def times(data: Curves | Logs) -> pd.Series:
    """Each record's time, or NaT."""
    return pd.to_datetime(data.meta.get("time", pd.Series(pd.NaT, data.meta.index)))


def spells(when: pd.Series, count: int) -> np.ndarray:
    """Cut the times into ``count`` spells with equal numbers of records, and give each time its spell's number.

    Equal times are in the same spell.
    """
    earlier = when.rank(method="min").to_numpy(dtype=int) - 1
    return earlier * count // len(when)


def units(data: Curves | Logs) -> Units:
    """The data's own units if it names any; otherwise machines if there are enough, else spells of time, else records."""
    meta = data.meta
    if "unit" in meta:
        return Units(meta["unit"].to_numpy(dtype=str), meta.attrs.get("unit", "unit"))
    if (named := machines(data)).number >= MIN_MACHINES:
        return named
    if (when := times(data)).nunique() >= PERIODS and when.notna().all():
        return Units(spells(when, PERIODS).astype(str), SPELL)
    return Units(np.arange(len(meta)).astype(str), RECORD)


def with_units(data: Data, chosen: Units | None = None) -> Data:
    """A copy with a ``unit`` column, so that every subset keeps the units of the whole."""
    data = data[:]
    data.meta["unit"], data.meta.attrs["unit"] = chosen or units(data)
    return data


def fixed_split(data: Data, train: np.ndarray, test: np.ndarray) -> Data:
    """The rows ``train`` and ``test`` as one set, which a leak-free ``split`` parts again in just that way.

    This is how a paper's protocol, which makes its own split, is run on each fold of a cross-validation.
    """
    both = data[np.append(train, test)]
    both.meta[_TESTED] = np.arange(len(both)) >= len(train)
    return both


def split(data: Data, share: float, seed: int, *, leak_free: bool = True, by: str = "label") -> tuple[Data, Data]:
    """Hold out about ``share`` of each class: whole units if ``leak_free``, and otherwise rows at random.

    Rows marked ``reserve`` are always tested on in a leak-free split, and are left out of a random one.
    """
    if leak_free and _TESTED in data.meta:
        data = data[:]
        test = data.meta.pop(_TESTED).to_numpy()
        return data[~test], data[test]
    reserve = data.meta["reserve"].to_numpy() if "reserve" in data.meta else np.zeros(len(data), dtype=bool)
    labels = data.meta[by].to_numpy()[~reserve]
    groups = units(data).of_rows[~reserve] if leak_free else None
    test = reserve.copy()
    test[~reserve] = held_out_mask(labels, groups, share, np.random.default_rng(seed))
    return data[~test], data[test & (leak_free | ~reserve)]
