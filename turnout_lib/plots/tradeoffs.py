"""Figures that set many methods side by side."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from turnout_lib.evaluation.intervals import interval
from turnout_lib.plots.marks import marks
from turnout_lib.plots.style import COLOURS, GREY, heatmap, panels, shared_legend, wrapped


def scatters(tables: Mapping[str, pd.DataFrame], **settings: object) -> np.ndarray:
    """A panel for each table and a mark for each row: its first column across, and its second up."""
    names = list(dict.fromkeys(name for table in tables.values() for name in table.index))
    axes = panels(len(tables), columns=3, height=3.2 + 0.05 * len(names))
    styles = marks(names)
    for ax, (title, table) in zip(axes, tables.items(), strict=True):
        for name, (x, y) in table.iterrows():
            ax.plot(x, y, linestyle="", markersize=6, label=name, clip_on=False, **styles[str(name)])
        ax.set(xlabel=table.columns[0], ylabel=table.columns[1], title=wrapped(title), **settings)
        if ax.get_xscale() != "linear":
            ax.xaxis.set_major_formatter("{x:g}")
            ax.xaxis.set_minor_formatter("")
    shared_legend(axes)
    return axes


def effects(questions: Mapping[str, Mapping[str, np.ndarray]]) -> np.ndarray:
    """A panel for each question and a row for each condition, with the draws of an effect as an estimate and its interval.

    A mark is hollow where the interval includes zero.
    """
    rows = list(dict.fromkeys(row for found in questions.values() for row in found))
    axes = panels(len(questions), columns=3, height=1.1 + 0.19 * len(rows), sharey=True)
    for ax, (title, found) in zip(axes, questions.items(), strict=True):
        for row, draws in found.items():
            effect = interval(100 * draws)
            colour = COLOURS[0] if effect.low > 0 else COLOURS[1] if effect.high < 0 else GREY
            ax.hlines(rows.index(row), effect.low, effect.high, colour)
            ax.plot(
                effect.value, rows.index(row), "o", color=colour, markerfacecolor="white" if colour == GREY else colour
            )
        ax.axvline(0, color="black", linewidth=0.8)
        ax.axhspan(-0.5, 0.5, color=GREY, alpha=0.12, linewidth=0)
        ax.set(title=title, xlabel="percentage points", yticks=range(len(rows)), ylim=(len(rows) - 0.5, -0.5))
        ax.set_yticklabels(rows)
        ax.title.set_fontsize(8)
    return axes


def grids(tables: Mapping[str, pd.DataFrame], what: str, across: str) -> np.ndarray:
    """Tables of shares as shaded percentages, with the same rows in each. A row that a table lacks is left empty."""
    rows = list(dict.fromkeys(row for table in tables.values() for row in table.index))
    axes = panels(len(tables), columns=3, height=1.8 + 0.22 * len(rows), sharey=True)
    for ax, (title, table) in zip(axes, tables.items(), strict=True):
        shares = 100 * table.reindex(rows)
        heatmap(ax, shares, vmin=0, vmax=100, annot=True, fmt=".0f", cbar=False, linewidths=0.5, yticklabels=True)
        if table.columns.dtype.kind != "i":
            ax.set_xticks(ax.get_xticks(), table.columns, rotation=35, ha="right", rotation_mode="anchor")
        ax.set(title=f"{title}:\n{what} (%)", xlabel=across)
        ax.tick_params(length=0)
        ax.tick_params("y", labelrotation=0)
    return axes
