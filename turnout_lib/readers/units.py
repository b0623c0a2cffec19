"""Bring traces to amperes, watts and volts, or say why that can't be done."""

import numpy as np
import pandas as pd

from turnout_lib.curves.container import UNITS
from turnout_lib.errors import InputError
from turnout_lib.readers import cells
from turnout_lib.readers.options import ReadOptions

#: A typical peak outside these bounds means that the file uses a unit that it doesn't state.
PLAUSIBLE = {"A": (0.0, 60.0, "current_unit to A, mA or 0.01A"), "W": (20.0, 50_000.0, "power_unit to W or kW")}
UNNAMED = "signal"


def convert(traces: pd.DataFrame, options: ReadOptions, notes: list[str]) -> pd.DataFrame:
    """Name the channel of every trace, and scale its samples."""
    by_unit = traces["measures"].map({"A": "current", "W": "power"}).fillna(UNNAMED)
    default = cells.channel(options.channel)[0] if options.channel else by_unit
    channel = traces["channel"].where(traces["channel"] != "", default)
    if (channel == UNNAMED).any():
        notes.append("No channel or unit is named, so samples are used as they stand. Set read.channel to name one.")
    measures = channel.map(UNITS)
    scale = traces["scale"].where(traces["measures"] == measures)
    if ((traces["scale"] == 0.01) & (measures == "W")).any() and not options.power_unit:
        notes.append("The header says to divide by 100. That is done for currents; power is read as watts.")
    for unit, chosen in (("A", options.current_unit), ("W", options.power_unit)):
        if chosen:
            scale[measures == unit] = cells.SCALES[chosen.lower()][1]
        for file, unstated in traces[(measures == unit) & scale.isna()].groupby("file"):
            _check_plausible(str(file), unstated, unit)
    samples = [
        values if size == 1 else values * size if size > 1 else values / round(1 / size)
        for values, size in zip(traces["samples"], scale.fillna(1.0), strict=True)
    ]
    return traces.assign(channel=channel, samples=pd.Series(samples, traces.index, object))


def _check_plausible(file: str, traces: pd.DataFrame, unit: str) -> None:
    low, high, setting = PLAUSIBLE[unit]
    peaks = np.array([np.fmax.reduce(np.abs(samples)) for samples in traces["samples"]])
    if (peaks > 0).any() and not low <= (typical := np.median(peaks[peaks > 0])) <= high:
        raise InputError(
            f"{file}, row {traces['rows'].iloc[0][0]}: peaks of about {typical:g} {unit} aren't plausible for a point "
            f"machine, and no unit is stated. Set read.{setting}."
        )
