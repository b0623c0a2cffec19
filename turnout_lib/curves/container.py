"""The ``Curves`` container."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.notes import counted

NORMAL = "normal"
UNKNOWN = "unknown"
#: Monitoring systems usually take 25 samples a second.
INTERVAL_S = 0.04
PHASES = ("A", "B", "C")
UNITS = {
    "A": "A", "B": "A", "C": "A", "current": "A", "power": "W", "voltage_A": "V", "voltage_B": "V", "voltage_C": "V",
}  # fmt: skip
META_DEFAULTS: dict[str, Any] = {
    "operation_id": "", "turnout": "", "time": pd.NaT, "direction": "", "label": "", "interval_s": INTERVAL_S,
    "machine_type": "", "from_s": np.nan, "to_s": np.nan, "station": "", "temperature": np.nan,
}  # fmt: skip
SKIPPED_COLUMNS = ["file", "row", "reason"]
#: Curves are reduced in batches of this many, which fit in the processor's cache.
_BATCH = 256


@dataclass(eq=False, repr=False)
class Curves:
    """Turnout operations: one curve each, of any length.

    Indexing with a number gives that curve; a slice, a mask or a list of numbers gives a ``Curves``.

    Parameters
    ----------
    values : list of ndarray of shape (channels, samples)
        The curves, in amperes, watts and volts. What wasn't recorded is NaN.
    channels : tuple of str
        The name of each row of a curve, such as ``A``, ``B``, ``C``, ``current`` or ``power``.
    meta : DataFrame, optional
        A row for each operation: ``operation_id``, ``turnout``, ``station``, ``time``, ``direction``, ``label``,
        ``interval_s``, ``machine_type``, ``temperature`` in degrees Celsius, and a fault's position ``from_s`` and
        ``to_s``. Absent columns are added: text that isn't known is empty, numbers are NaN, and the interval is 0.04.
    source : str, default=""
        What to call this data on a page.
    simulated : bool, default=False
        Whether the curves are simulated, which every page and report then says.
    notes : list of str, optional
        What the reader assumed or noticed. A reader's notes carry their Chinese as ``zh``.
    skipped : DataFrame, optional
        The ``file``, ``row`` and ``reason`` of every input row that isn't part of an operation.

    Examples
    --------
    >>> import numpy as np
    >>> from turnout_lib import Curves
    >>> curves = Curves([np.array([[0, 9, 2, 0.0]]), np.array([[0, 8, 2, 2, 2, 0.0]])], ("current",))
    >>> curves.lengths
    array([4, 6])
    >>> curves[curves.lengths > 4].resample(0.08)[0]
    array([[4., 2., 1.]])
    """

    values: list[np.ndarray]
    channels: tuple[str, ...]
    meta: pd.DataFrame = field(default_factory=pd.DataFrame)
    source: str = ""
    simulated: bool = False
    notes: list[str] = field(default_factory=list)
    skipped: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=SKIPPED_COLUMNS))

    def __post_init__(self) -> None:
        meta = self.meta if len(self.meta.columns) else pd.DataFrame(index=range(len(self.values)))
        if len(meta) != len(self.values):
            raise ValueError(f"meta has {len(meta)} rows for {len(self.values)} curves.")
        absent = {name: value for name, value in META_DEFAULTS.items() if name not in meta}
        self.meta = (meta.assign(**absent) if absent else meta).reset_index(drop=True)
        self.channels = tuple(self.channels)

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[np.ndarray]:
        return iter(self.values)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, int | np.integer):
            return self.values[key]
        rows = np.arange(len(self))[key]
        return replace(self, values=[self.values[i] for i in rows], meta=self.meta.iloc[rows])

    def __repr__(self) -> str:
        return f"Curves({counted(len(self), 'operation')}, channels {self.channels}, {self.source!r})"

    @property
    def shape(self) -> tuple[int]:
        """The number of operations. With it, scikit-learn's splitters keep the container whole."""
        return (len(self),)

    @property
    def labels(self) -> np.ndarray:
        """Each operation's class, or an empty string, of shape (operations,)."""
        return self.meta["label"].to_numpy(dtype=str)

    @property
    def lengths(self) -> np.ndarray:
        """Each operation's number of samples, of shape (operations,)."""
        return np.array([curve.shape[1] for curve in self.values], dtype=np.int64)

    @property
    def intervals(self) -> np.ndarray:
        """Each operation's seconds between samples, of shape (operations,)."""
        return self.meta["interval_s"].to_numpy(dtype=float)

    @property
    def complete(self) -> np.ndarray:
        """Whether each operation has every sample of every channel, of shape (operations, channels)."""
        return ~self._reduce(np.logical_or, np.isnan)

    @property
    def peaks(self) -> np.ndarray:
        """Each channel's greatest magnitude, of shape (operations, channels); NaN where it has a gap."""
        return self._reduce(np.maximum, np.abs)

    def flat(self) -> tuple[np.ndarray, np.ndarray]:
        """Lay all curves end to end.

        Returns
        -------
        samples : ndarray of shape (channels, total samples)
            A copy of the curves.
        offsets : ndarray of shape (operations + 1,)
            Where each curve starts, and where the last ends.
        """
        samples = np.concatenate([np.empty((len(self.channels), 0)), *self.values], axis=1)
        return np.ascontiguousarray(samples), np.concatenate([[0], np.cumsum(self.lengths)])

    def select(self, channels: Sequence[str]) -> "Curves":
        """Keep some of the channels.

        Parameters
        ----------
        channels : sequence of str
            The channels to keep, in the order wanted.

        Returns
        -------
        Curves
            The same operations with only those channels.

        Raises
        ------
        ValueError
            If these curves lack one of them.
        """
        if tuple(channels) == self.channels:
            return self
        if absent := [name for name in channels if name not in self.channels]:
            raise ValueError(f"Channel {absent[0]} is needed, and these curves have {', '.join(self.channels)}.")
        rows = [self.channels.index(name) for name in channels]
        return replace(self, values=[curve[rows] for curve in self.values], channels=tuple(channels))

    def resample(self, interval_s: float) -> "Curves":
        """Change the sampling rate, by averaging, so that no sample is passed over.

        Parameters
        ----------
        interval_s : float
            The seconds between samples.

        Returns
        -------
        Curves
            The same operations at that interval.
        """
        ratios = self.intervals / interval_s
        if np.allclose(ratios, 1):
            return self
        lengths = np.maximum(1, np.rint(self.lengths * ratios)).astype(int).tolist()
        values = [stretch(curve, length) for curve, length in zip(self.values, lengths, strict=True)]
        return replace(self, values=values, meta=self.meta.assign(interval_s=interval_s))

    def _reduce(self, combine: np.ufunc, of: np.ufunc) -> np.ndarray:
        """Combine ``of(samples)`` over each channel of each operation, a batch at a time so as to stay in the cache."""
        results = [of(np.empty((0, len(self.channels))))]
        lengths = self.lengths
        for at in range(0, len(self), _BATCH):
            samples = np.concatenate(self.values[at : at + _BATCH], axis=1)
            ends = np.cumsum(lengths[at : at + _BATCH])
            results.append(combine.reduceat(of(samples), np.append(0, ends[:-1]), axis=1).T)
        return np.concatenate(results)


def stretch(curve: np.ndarray, length: int) -> np.ndarray:
    """Redraw a (channels, samples) curve with ``length`` samples, by averaging, so that no sample is passed over."""
    samples = curve.shape[1]
    if length == samples:
        return curve
    edges = np.linspace(0, samples, length + 1)
    area = np.concatenate([np.zeros((len(curve), 1)), np.cumsum(curve, axis=1)], axis=1)
    whole = np.minimum(edges.astype(int), samples - 1)
    return np.diff(area[:, whole] + curve[:, whole] * (edges - whole), axis=1) * (length / samples)


def concatenate(parts: Sequence[Curves]) -> Curves:
    """Join sets of curves that have the same channels."""
    values = [curve for part in parts for curve in part.select(parts[0].channels)]
    return replace(parts[0], values=values, meta=pd.concat([part.meta for part in parts]))
