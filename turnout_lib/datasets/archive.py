"""Small real sets of the UCR and UEA time series archives, as the aeon library ships them. They need the ``peers`` extra."""

from importlib import import_module
from importlib.resources import files

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves

#: What each set records, and who collected it.
ARCHIVE = {
    "ACSF1": "the power drawn by ten kinds of appliance (Gisler and others)",
    "ArrowHead": "outlines of three kinds of arrowhead (Ye and Keogh)",
    "ItalyPowerDemand": "a day's demand for electricity, in winter or summer (Keogh and others)",
    "JapaneseVowels": "nine speakers' vowels, in twelve channels (Kudo, Toyama and Shimbo)",
}


def load_archive(name: str) -> tuple[Curves, Curves]:
    """The published training and test parts of one of ``ARCHIVE``. Nothing is downloaded."""
    return _part(name, "TRAIN"), _part(name, "TEST")


def _part(name: str, part: str) -> Curves:
    path = files("aeon.datasets") / "data" / name / f"{name}_{part}.ts"
    series, labels = import_module("aeon.datasets").load_from_ts_file(str(path))
    values = [np.asarray(curve, dtype=float) for curve in series]
    channels = tuple(str(number) for number in range(len(values[0])))
    return Curves(values, channels, pd.DataFrame({"label": labels}), f"real {name} data")
