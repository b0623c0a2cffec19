"""Figures of what a diagnosis found: throws with their abnormal stretch, and turnouts' trends."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from turnout_lib.curves.container import UNITS, Curves
from turnout_lib.plots.curves import draw
from turnout_lib.plots.style import COLOURS, GREY, panel, panels, shared_legend, short

#: The inrush is cut off at this many times the rest of the curve, so that the rest can be seen.
_HEADROOM = 1.4


def marked(curves: Curves, found: pd.DataFrame, bands: Sequence[Mapping[str, np.ndarray]]) -> np.ndarray:
    """Each curve over its reference's band, with its stretch shaded, and titled with its verdict in ``found``."""
    axes = panels(len(curves), height=2.3)
    for at, (ax, row, band) in enumerate(zip(axes, found.itertuples(), bands, strict=True)):
        unit = "W" if "W" in band and "power" in row.reason.partition(";")[0] else next(iter(band), None)
        channels = [place for place, name in enumerate(curves.channels) if UNITS.get(name, "") == unit]
        draw(ax, curves, at, channels or None)
        if unit is not None:
            ax.fill_between(*band[unit], color=GREY, alpha=0.4, linewidth=0)
            running = max(np.nanquantile(curves[at][channels], 0.95), np.median(band[unit][2]))
            ax.set_ylim(0, _HEADROOM * running)
        if np.isfinite(row.from_s):
            ax.axvspan(row.from_s, row.to_s, color=COLOURS[4], alpha=0.2, linewidth=0)
        ax.set_title(short(row.diagnosis, 32) + (f"\n{row.stage}, {row.symptom}" if row.stage else ""))
    return axes


def trends(points: Mapping[str, Mapping[str, Any]], limits: Sequence[float]) -> np.ndarray:
    """Each turnout's rise over its baseline, its new baselines, any forecast, and the warning and fault ``limits``."""
    axes = panels(len(points), 2, 2.3, sharey=True)
    for ax, (name, trend) in zip(axes, points.items(), strict=True):
        ax.plot(trend["x"], 100 * trend["y"], ".", markersize=2.5, label="throw")
        for limit, colour, label in zip(limits, (COLOURS[4], COLOURS[1]), ("warning", "fault"), strict=True):
            ax.axhline(100 * limit, color=colour, linestyle="--" if label == "fault" else ":", label=f"{label} limit")
        ax.vlines(trend["renewed"], -10, 100 * limits[1], COLOURS[2], label="new baseline")
        if "ahead" in trend:
            ax.fill_between(trend["ahead"], *100 * trend["band"][1:], alpha=0.3, linewidth=0, label="forecast, 90%")
        ax.set(xlabel="throw", ylabel="rise over baseline (%)", title=short(name), ylim=(-10, 150 * limits[1]))
    shared_legend(axes, columns=5)
    return axes


def control_chart(change: np.ndarray, flagged: Mapping[str, Sequence[int]], bound: float) -> plt.Axes:
    """One measure's ``change`` at each throw, between its bounds, with the throws that each chart ``flagged``."""
    ax = panel(2.8)
    ax.plot(100 * change, ".", color=GREY, markersize=4, label="throw")
    for (name, throws), marker, colour in zip(flagged.items(), "^o", COLOURS[1::-1], strict=True):
        ax.plot(throws, 100 * change[list(throws)], marker, color=colour, markersize=4, label=name)
    ax.hlines([100 * bound, -100 * bound], 0, len(change), "black", "dashed", linewidth=1, label="bounds")
    ax.set(xlabel="throw", ylabel="change (%)")
    shared_legend(np.array([ax]))
    return ax
