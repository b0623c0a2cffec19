"""Curves as they are stored: the channels that were recorded, every sample exact."""

import hashlib
import json
import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from turnout_lib.curves.container import UNITS, Curves
from turnout_lib.station.register.store import LIST, Store, listed

#: What the store keeps of a throw's meta.
META = ["operation_id", "turnout", "station", "time", "direction", "machine_type", "interval_s", "temperature", "label"]
#: Two exports of one throw may differ by this share of its peak, as three significant figures do from all of them.
ROUNDING = 0.005
#: A copy with more decimals is worth judging again only if it differs by more than this share.
NEGLIGIBLE = 0.001
#: What an export may round to: from thousandths of an ampere to tenths of a kilowatt.
_STEPS = 10.0 ** np.arange(-3, 3)


class Trace(NamedTuple):
    """One throw's recorded channels, and their samples, of shape (channels, samples)."""

    channels: tuple[str, ...]
    samples: np.ndarray

    @classmethod
    def of(cls, curve: np.ndarray, channels: tuple[str, ...]) -> "Trace":
        """A curve without the channels that only other throws of its file have."""
        if not np.isnan(curve[:, 0]).any():
            return cls(channels, curve)
        recorded = np.flatnonzero(~np.isnan(curve).all(axis=1))
        return cls(tuple(channels[row] for row in recorded), curve[recorded])

    @classmethod
    def unpack(cls, channels: str, blob: bytes) -> "Trace":
        """The inverse of ``pack``."""
        names = tuple(json.loads(channels))
        return cls(names, np.frombuffer(zlib.decompress(blob), "<f8").reshape(len(names), -1))

    def pack(self) -> tuple[str, bytes]:
        """The ``channels`` and ``samples`` of the curves table: a JSON list, and deflated little-endian doubles."""
        return json.dumps(self.channels), zlib.compress(self.samples.astype("<f8").tobytes(), 1)

    def digest(self) -> int:
        """A hash of the trace. It has 48 bits, so that a float holds it exactly."""
        content = repr(self.channels).encode() + self.samples.astype("<f8").tobytes()
        return int.from_bytes(hashlib.sha1(content, usedforsecurity=False).digest()[:6])

    def agrees_with(self, other: "Trace") -> bool:
        """Whether both could be one throw: equal, but for rounding, wherever both have samples."""
        ours, theirs = self._overlap(other)
        steps = _rounding_steps(ours), _rounding_steps(theirs)
        rounding = np.where(np.equal(*steps), 0, np.maximum(*steps))  # copies that are rounded alike would be equal
        return not (np.abs(ours - theirs) > np.maximum(ROUNDING * _peaks(ours), rounding)).any()

    def completed_by(self, other: "Trace") -> "Trace | None":
        """This trace with the samples or the decimals that an agreeing one adds to it, or None if that is nothing."""
        channels = _in_order({*self.channels, *other.channels})
        length = max(self.samples.shape[1], other.samples.shape[1])
        ours, theirs = self._overlap(other)
        differs = np.abs(ours - theirs) > NEGLIGIBLE * _peaks(ours)
        is_finer = (differs & (_rounding_steps(theirs) < _rounding_steps(ours))).any()
        better, worse = (other, self) if is_finer else (self, other)
        samples = better.on(channels, length)
        if better.samples.shape[1] < length:  # its export may have ended in the middle of a number
            samples[[channels.index(name) for name in worse.channels], better.samples.shape[1] - 1] = np.nan
        samples = np.where(np.isnan(samples), worse.on(channels, length), samples)
        return None if np.array_equal(samples, self.on(channels, length), equal_nan=True) else Trace(channels, samples)

    def _overlap(self, other: "Trace") -> list[np.ndarray]:
        """The samples that both have, but for the last, which the end of an export may have cut in two."""
        shared = [name for name in self.channels if name in other.channels]
        length = max(min(self.samples.shape[1], other.samples.shape[1]) - 1, 1)
        return [trace.samples[[trace.channels.index(name) for name in shared], :length] for trace in (self, other)]

    def on(self, channels: tuple[str, ...], length: int) -> np.ndarray:
        """The samples with a row for each of ``channels``, and NaN for what wasn't recorded."""
        curve = np.full((len(channels), length), np.nan)
        curve[[channels.index(name) for name in self.channels], : self.samples.shape[1]] = self.samples
        return curve


def _peaks(samples: np.ndarray) -> np.ndarray:
    return np.nan_to_num(np.abs(samples)).max(axis=1, keepdims=True)


def _rounding_steps(samples: np.ndarray) -> np.ndarray:
    """A column of each channel's last decimal place: 0.1 for 2.3 and 4.0. It is 0 for a channel that shows no rounding."""
    multiples = np.nan_to_num(samples)[:, :, None] / _STEPS
    is_step = (np.abs(multiples - np.rint(multiples)) < 1e-3).all(axis=1) & (np.abs(multiples).max(axis=1) > 1.5)
    return (is_step * _STEPS).max(axis=1, keepdims=True, initial=0)


def _in_order(channels: set[str]) -> tuple[str, ...]:
    return (*(name for name in UNITS if name in channels), *sorted(channels - set(UNITS)))


def load_traces(store: Store, ids: Iterable[int]) -> dict[int, Trace]:
    """The traces of these throws."""
    rows = store.run(
        f"SELECT throws.id, channels, samples FROM throws JOIN curves ON curves.id = curve WHERE throws.id IN {LIST}",
        listed(ids),
    )
    return {throw: Trace.unpack(channels, blob) for throw, channels, blob in rows}


def load_curves(store: Store, ids: Iterable[int]) -> Curves:
    """These throws, in this order, with their number in the store as ``id`` in the meta."""
    ids = list(ids)
    traces = load_traces(store, ids)
    meta = store.table(f"SELECT id, {', '.join(META)} FROM throws WHERE id IN {LIST}", listed(ids))
    meta = meta.set_index("id").loc[ids].reset_index().astype({"temperature": float})
    channels = _in_order({name for trace in traces.values() for name in trace.channels})
    values = [traces[throw].on(channels, traces[throw].samples.shape[1]) for throw in ids]
    return Curves(values, channels, meta, store.name, is_simulated(store))


def is_simulated(store: Store) -> bool:
    """Whether any of the station's throws are simulated."""
    return bool(store.value("SELECT max(simulated) FROM imports WHERE new > 0"))
