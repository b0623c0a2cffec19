"""A figure of the stretch of each curve that a classifier's diagnosis rests on."""

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.plots.curves import draw
from turnout_lib.plots.style import COLOURS, GREY, panels, short


def stretches(curves: Curves, found: pd.DataFrame, band: np.ndarray, interval_s: float) -> np.ndarray:
    """Each curve over the first channel's healthy ``band``, under its diagnosis in ``found``, with its stretch shaded."""
    low, high = band[:, 0]
    axes = panels(len(curves), height=2.1)
    for at, (ax, row) in enumerate(zip(axes, found.to_dict("records"), strict=True)):
        ax.fill_between(np.arange(len(low)) * interval_s, low, high, color=GREY, alpha=0.4, linewidth=0)
        draw(ax, curves, at)
        ax.axvspan(row["from_s"], row["to_s"], color=COLOURS[4], alpha=0.2, linewidth=0)
        ax.set_title(short(row["diagnosis"], 32))
    return axes
