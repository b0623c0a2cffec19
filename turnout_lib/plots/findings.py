"""Figures of what a diagnosis found: throws with their abnormal stretch, and turnouts' trends."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.plots.curves import draw
from turnout_lib.plots.style import COLOURS, GREY, panels, shared_legend, short


def marked(curves: Curves, found: pd.DataFrame, bands: Sequence[Mapping[str, np.ndarray]]) -> np.ndarray:
    """Each curve over its reference's band, titled with the ``diagnosis`` in ``found``, and its stretch shaded."""
    axes = panels(len(curves), height=2.1)
    for at, (ax, row, usual) in enumerate(zip(axes, found.to_dict("records"), bands, strict=True)):
        if usual:
            ax.fill_between(*next(iter(usual.values())), color=GREY, alpha=0.4, linewidth=0)
        draw(ax, curves, at)
        if np.isfinite(row["from_s"]):
            ax.axvspan(row["from_s"], row["to_s"], color=COLOURS[4], alpha=0.2, linewidth=0)
        ax.set_title(short(row["diagnosis"], 32))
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
