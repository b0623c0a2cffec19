"""The one style: colours that survive colour blindness, and a Chinese font that installs with the project."""

import math
import textwrap
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import seaborn as sns
from matplotlib import font_manager

from turnout_lib.curves.container import UNITS
from turnout_lib.font import chinese_font

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C6D31", "#7F7F7F")
GREY = "#9A9A9A"
DASHES = ("-", "--", ":", "-.")
#: The width of every figure, in inches.
WIDTH = 8.0
_QUANTITIES = {"A": "current", "W": "power", "V": "voltage"}


def use_style() -> None:
    """Set matplotlib's defaults. Text is never read as mathematics, so a ``$`` in a name stays a ``$``."""
    font_manager.fontManager.addfont(chinese_font())
    sns.set_theme(
        context="paper",
        style="ticks",
        palette=list(COLOURS),
        rc={
            "font.family": ["DejaVu Sans", "Noto Sans SC"],
            "text.parse_math": False,
            "figure.constrained_layout.use": True,
            "figure.dpi": 110,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "legend.frameon": False,
            "lines.linewidth": 1.2,
        },
    )


def panels(count: int, columns: int = 3, height: float = 2.2, **options: object) -> np.ndarray:
    """``count`` axes in a grid as wide as the page, as a flat array."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    _, axes = plt.subplots(rows, columns, figsize=(WIDTH, rows * height), squeeze=False, **options)  # type: ignore[call-overload]
    for spare in axes.flat[count:]:
        spare.remove()
    return axes.ravel()[:count]


def panel(height: float = 3.0) -> plt.Axes:
    """One set of axes as wide as the page."""
    return panels(1, height=height)[0]


def heatmap(ax: plt.Axes, table: Any, **options: Any) -> None:
    """``seaborn.heatmap``. The figure is hidden meanwhile, or seaborn would draw all of it for each of its panels."""
    ax.figure.set_visible(False)
    sns.heatmap(table, ax=ax, **{"cmap": "Blues"} | options)
    ax.figure.set_visible(True)


def shared_legend(axes: np.ndarray, columns: int = 4) -> None:
    """One legend for all panels, if they have more than one series between them."""
    handles = {name: handle for ax in axes for handle, name in zip(*ax.get_legend_handles_labels(), strict=True)}
    if len(handles) > 1:
        axes[0].figure.legend(handles.values(), handles.keys(), loc="outside upper center", ncols=columns)


def quantity(channel: str) -> str:
    """An axis label for a channel, with its unit."""
    return f"{_QUANTITIES[UNITS[channel]]} ({UNITS[channel]})" if channel in UNITS else f"{channel} (as recorded)"


def short(name: object, width: int = 26) -> str:
    """A name that fits a tick or a title."""
    text = str(name)
    return text if len(text) <= width else text[: width - 1] + "…"


def class_label(name: object) -> str:
    """A class's whole name, for a tick or a legend. Only one that three lines can't hold is cut."""
    return textwrap.fill(str(name), width=30, max_lines=3, placeholder="…")


def wrapped(name: object, width: int = 40) -> str:
    """A title on as many lines as it needs."""
    return textwrap.fill(str(name), width)
