"""What the views are given, as plain data. The report carries it, and the server sends it."""

from base64 import b64encode
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import UNITS, Curves
from turnout_lib.logs import Logs
from turnout_lib.machines.fault import Fault
from turnout_lib.station.detect.band import REFERENCE_COLUMNS, bands
from turnout_lib.station.detect.naming import catalogue_of
from turnout_lib.station.detect.terms import CHINESE, ROUTINES
from turnout_lib.station.options import StationOptions
from turnout_lib.station.order import stations_of
from turnout_lib.station.report.work import by_station, week_plan

#: The columns of a throw that the views use.
THROW_COLUMNS = [
    "id", "operation_id", "turnout", "time", "direction", "status", "diagnosis", "diagnosis_zh", "confidence", "basis", "stage",
    "symptom", "from_s", "to_s", "reason", "reason_zh", "likely_cause", "likely_cause_zh", "check_first", "check_first_zh",
    "reference", "rise_level", "rise_power", "rise_time", "alarm", "finding", "machine", "channel", "rise_lock", "rise_unlock",
    "second_diagnosis",
]  # fmt: skip
#: Throws of a turnout's drives belong together if they start within so many seconds.
TOGETHER_S = 60
_GAP = np.iinfo(np.int16).min
_CLOCK = "%Y-%m-%d %H:%M:%S"


def columns_of(table: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Each column as its different ``values`` and a code for each row, which is far smaller than the rows.

    The ``codes`` are in base 64, as integers of so many ``bytes``. An empty cell's is -1.
    """
    columns = {}
    for name, column in table.items():
        if column.dtype.kind == "f":
            numbers = column.to_numpy(dtype=float, na_value=np.nan)
            column = pd.Series(np.where(np.isinf(numbers), np.nan, numbers.round(3)))
        codes, values = pd.factorize(column)
        shown = values.strftime(_CLOCK) if isinstance(values, pd.DatetimeIndex) else values
        packed = codes.astype(np.min_scalar_type(-len(values) - 1).newbyteorder("<"))
        columns[str(name)] = {"values": shown.tolist(), "codes": _base64(packed), "bytes": packed.itemsize}
    return columns


def _base64(numbers: np.ndarray) -> str:
    return b64encode(numbers.tobytes()).decode()


def overview(
    data: Curves | Logs, options: StationOptions, counts: Mapping[str, int], latest: Any, **tables: pd.DataFrame
) -> dict[str, Any]:
    """What every view may need: the ``turnouts``, ``alarms`` and ``events`` among it. ``data`` only names the source."""
    faults = [] if isinstance(data, Logs) else catalogue_faults(options)
    return {
        "source": data.source,
        "simulated": data.simulated,
        "counts": {name: int(count) for name, count in counts.items()},
        "latest": None if pd.isna(latest) else latest.strftime(_CLOCK),
        "limits": [options.warning_limit, options.fault_limit],
        "horizon": options.horizon,
        "names": CHINESE | {fault.name: fault.zh for fault in faults},
        **{name: columns_of(table) for name, table in tables.items()},
    }


def station_overview(
    data: Curves,
    options: StationOptions,
    counts: Mapping[str, int],
    turnouts: pd.DataFrame,
    alarms: pd.DataFrame,
    events: pd.DataFrame,
) -> dict[str, Any]:
    """The overview of a station's throws, with the ``work`` that its alarms ask for."""
    latest = turnouts["last_time"].max()
    alarms = alarms.assign(station=stations_of(alarms, turnouts))
    stations = by_station(turnouts, alarms)
    work = {"stations": columns_of(stations), "plan": columns_of(week_plan(turnouts, alarms, latest))}
    harmless = events[events["cause"].isin(ROUTINES)]  # any other common cause is an alarm
    tables = {"turnouts": turnouts, "alarms": alarms, "events": harmless}
    return overview(data, options, {**counts, "stations": len(stations)}, latest, **tables) | {"work": work}


def catalogue_faults(options: StationOptions) -> list[Fault]:
    """The faults of every machine type in the station's catalogue."""
    return _faults(options.catalogue, options.catalogue.stat().st_mtime_ns if options.catalogue else 0)


@lru_cache(maxsize=1)
def _faults(path: Path | None, edited: int) -> list[Fault]:
    """Every view asks, and parsing takes longer than drawing one; so a file is read again only once it has been ``edited``."""
    return [fault for faults in catalogue_of(StationOptions(catalogue=path)).values() for fault in faults]


def curve_content(curve: np.ndarray, channels: tuple[str, ...], dt: float, most_points: int) -> dict[str, Any]:
    """One throw's recorded channels, each to four or five figures."""
    every = -(-curve.shape[1] // most_points)
    if every > 1:  # keep each block's most extreme sample, so that a brief dip still shows
        blocks = np.pad(curve, ((0, 0), (0, -curve.shape[1] % every)), "edge").reshape(len(curve), -1, every)
        extreme = np.abs(blocks - np.median(blocks, axis=2, keepdims=True)).argmax(axis=2, keepdims=True)
        curve = np.take_along_axis(blocks, extreme, axis=2)[..., 0]
    known = np.isfinite(curve)
    peaks = np.abs(curve, where=known, out=np.zeros(curve.shape)).max(axis=1, initial=1e-6)
    powers = np.ceil(np.log10(peaks / -(_GAP + 1)))
    steps = np.where(known, np.rint(curve / 10 ** powers[:, None]), _GAP).astype("<i2")
    shown = [
        {"name": name, "unit": UNITS.get(name, ""), "power": int(power), "steps": _base64(row)}
        for name, power, row, recorded in zip(channels, powers, steps, known.any(axis=1), strict=True)
        if recorded
    ]
    return {"dt": dt * every, "channels": shown}


def bands_of(references: pd.DataFrame, throws: pd.DataFrame) -> list[dict[str, list] | None]:
    """The healthy band of each of ``throws`` that has a reference: for each unit, the seconds, the lower and the upper edge."""
    held_to = references.reindex(throws["reference_id"], columns=REFERENCE_COLUMNS)
    return [
        {unit: edges[:, np.isfinite(edges).all(axis=0)].round(3).tolist() for unit, edges in band.items()} or None
        for band in bands(held_to, throws["start_s"].fillna(0).to_numpy(dtype=float))
    ]
