"""Bring traces to amperes, watts and volts, or say why that can't be done."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from turnout_lib.curves.container import UNITS
from turnout_lib.errors import InputError
from turnout_lib.readers import cells, refusals, wordings
from turnout_lib.readers.headers import CENTIAMPERE, SCALES
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.spelling import each

UNNAMED = "signal"


class Peaks(NamedTuple):
    """The plausible range of a point machine's peaks. A file outside it is refused until ``setting`` names its unit."""

    low: float
    high: float
    setting: str
    choices: str


PLAUSIBLE = {
    "A": Peaks(0.0, 60.0, "current_unit", "A / mA / 0.01A"),
    "W": Peaks(20.0, 50_000.0, "power_unit", "W / kW"),
}


def convert(traces: pd.DataFrame, options: ReadOptions, remarks: Remarks) -> pd.DataFrame:
    """Name the channel of every trace, and scale its samples. ``scale`` is left NaN where no unit is stated."""
    channel = traces["channel"]
    if (unnamed := channel == "").any():
        by_unit = traces["measures"].map({"A": "current", "W": "power"}).fillna(UNNAMED)
        channel = channel.mask(unnamed, cells.channel(options.channel) if options.channel else by_unit)
    if (channel == UNNAMED).any():
        remarks.note(wordings.CHANNEL_UNNAMED)
    names = set(channel.unique()) - {UNNAMED}
    others = sorted(name for name in names if name not in UNITS)
    if 0 < len(others) < len(names):
        remarks.note(wordings.CHANNELS_UNCHECKED(channels=", ".join(others)))

    measures = each(channel, lambda name: UNITS.get(name, ""))
    scale = traces["scale"].where((traces["measures"] == measures) & (measures != ""))
    if ((traces["scale"] == CENTIAMPERE.size) & (measures == "W")).any() and not options.power_unit:
        remarks.note(wordings.POWER_NOT_DIVIDED)
    for unit, chosen in (("A", options.current_unit), ("W", options.power_unit)):
        if chosen:
            scale = scale.mask(measures == unit, SCALES[chosen.lower()].size)

    scaled = {name: traces[name].to_numpy(copy=True) for name in ("samples", "low", "high")}
    for size in set(scale.dropna().unique()) - {1.0}:
        chosen_rows = (scale == size).to_numpy()
        for values in scaled.values():  # dividing is exact where multiplying isn't: 230 * 0.01 is 2.3000000000000003
            values[chosen_rows] = values[chosen_rows] * size if size > 1 else values[chosen_rows] / round(1 / size)
    return traces.assign(channel=channel, measures=measures, scale=scale, **scaled)


def peaks_of(traces: pd.DataFrame) -> pd.Series:
    """Each trace's greatest magnitude."""
    return np.maximum(traces["high"], -traces["low"])


def check_plausible(traces: pd.DataFrame) -> None:
    """Refuse a file whose typical peak shows that it uses a unit that it doesn't state."""
    peaks = peaks_of(traces)
    doubtful = traces["scale"].isna() & traces["measures"].isin(PLAUSIBLE) & (peaks > 0)
    typical = peaks.where(doubtful).groupby([traces["file"], traces["measures"]]).median().dropna()
    for (file, unit), peak in typical.items():
        if not PLAUSIBLE[unit].low <= peak <= PLAUSIBLE[unit].high:
            row = traces["row"][doubtful & (traces["file"] == file) & (traces["measures"] == unit)].iloc[0]
            raise InputError(
                refusals.IMPLAUSIBLE_PEAKS(file=file, row=row, peak=peak, unit=unit, **PLAUSIBLE[unit]._asdict())
            )
