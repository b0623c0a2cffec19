"""Figures of where operations and documents lie: embeddings, the self-organising map, indices and taxonomies."""

import math
from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL
from turnout_lib.plots.marks import marks
from turnout_lib.plots.style import COLOURS, GREY, WIDTH, class_label, heatmap, panel, panels, shared_legend, short


def embeddings(points: Mapping[str, np.ndarray], labels: np.ndarray) -> list[plt.Axes]:
    """Two- or three-dimensional embeddings of the same items, coloured by class."""
    columns = min(2, len(points))
    rows = math.ceil(len(points) / columns)
    figure = plt.figure(figsize=(WIDTH, 3.4 * rows + 0.8))
    for n, (title, at) in enumerate(points.items(), 1):
        ax = figure.add_subplot(rows, columns, n, projection="3d" if at.shape[1] == 3 else None)
        for name, style in marks(sorted(set(labels), key=lambda name: (name != NORMAL, name))).items():
            ax.scatter(*at[labels == name].T, s=9, alpha=0.75, linewidths=0, label=class_label(name), **style)  # type: ignore[misc,arg-type]
        ax.set(title=title, **{f"{axis}label": f"component {i}" for i, axis in enumerate("xyz"[: at.shape[1]], 1)})
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, markerscale=2)
    return figure.axes


def activations(means: pd.DataFrame) -> plt.Axes:
    """A table of numbers between 0 and 1, as shades."""
    ax = panel(1 + 0.22 * len(means))
    heatmap(ax, means.rename(index=short), vmin=0, vmax=1, linewidths=1, cbar_kws={"label": "activation"})
    ax.tick_params(length=0, labelrotation=0)
    return ax


def som(hits: np.ndarray, u_matrix: np.ndarray) -> np.ndarray:
    """The map's grid with how many training throws each unit matches, and its U-matrix."""
    axes = panels(2, 2, 3.2)
    heatmap(axes[0], hits, annot=True, fmt="d", linewidths=1, cbar_kws={"label": "training throws matched"})
    heatmap(
        axes[1], u_matrix, cmap="cividis_r", linewidths=1, cbar_kws={"label": "distance to neighbours (largest = 1)"}
    )
    for ax, title in zip(axes, ("the grid", "U-matrix"), strict=True):
        ax.set(title=title, xlabel="column", ylabel="row")
    return axes


def health(runs: Mapping[str, dict]) -> np.ndarray:
    """The index of every throw, with the threshold, the test period and any labelled faults."""
    axes = panels(len(runs), 1, 2.3)
    for ax, (title, run) in zip(axes, runs.items(), strict=True):
        x = np.arange(1, len(run["index"]) + 1)
        ax.axvspan(run["cut"] + 0.5, x[-1], color=GREY, alpha=0.15, linewidth=0, label="test period")
        ax.plot(x, run["index"], linewidth=0.7, label="health index")
        ax.axhline(run["threshold"], color="black", linestyle="--", label="threshold")
        if run["faulty"].any():
            ax.plot(x[run["faulty"]], run["index"][run["faulty"]], "x", color=COLOURS[1], label="labelled fault")
        ax.set(xlabel="operation", ylabel="health index", title=f"{title}: threshold {run['threshold']:.3f}")
    shared_legend(axes)
    return axes


def strips(table: pd.DataFrame, row: str, value: str, xlabel: str, most: int = 25) -> plt.Axes:
    """Every value as a dot, in a row for each of the ``most`` groups with the highest; the line at 1 is the threshold."""
    order = table.groupby(row)[value].max().nlargest(most).index
    ax = panel(1 + 0.22 * max(len(order), 8))
    for y, name in enumerate(order):
        values = table.loc[table[row] == name, value].clip(lower=0.01)
        jitter = np.random.default_rng(y).uniform(-0.25, 0.25, len(values)) * (len(values) > 10)
        ax.scatter(values, y + jitter, 9, COLOURS[0], alpha=0.6, linewidths=0)
    ax.axvline(1, color="black", linestyle="--")
    ax.set(
        xscale="log", xlabel=xlabel, ylabel=row, yticks=range(len(order)), yticklabels=[short(name) for name in order]
    )
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter("{x:g}" if np.ptp(np.log10(ax.get_xlim())) < 1.2 else "")
    ax.invert_yaxis()
    return ax


def taxonomy(meta: pd.DataFrame) -> plt.Axes:
    """The classes as a tree, with a bar for each second-level class's share of the documents."""
    meta = meta.assign(label2=meta["label2"].where(meta["label2"] != "", meta["label"]))
    totals = meta["label"].value_counts(normalize=True)
    shares = meta.value_counts(["label", "label2"], normalize=True).head(40)
    shares = shares.iloc[np.argsort(totals.index.get_indexer(shares.index.get_level_values(0)), kind="stable")]
    ax = panel(0.8 + 0.21 * len(shares))
    parents = shares.index.get_level_values(0)
    for n, parent in enumerate(parents.unique()):
        rows = np.flatnonzero(parents == parent)
        ax.barh(rows, 100 * shares.iloc[rows], color=COLOURS[n % 2 * 5])
        where = ax.get_yaxis_transform()
        ax.plot([-0.42] * 2, [rows[0] - 0.35, rows[-1] + 0.35], color="black", transform=where, clip_on=False)
        ax.text(
            -0.44, rows.mean(), f"{short(parent, 18)}, {totals[parent]:.1%}", transform=where, ha="right", va="center"
        )
    names = [short(name) for name in shares.index.get_level_values(1)]
    ax.set(
        xlabel="share of documents (%)", yticks=range(len(shares)), yticklabels=names, ylim=(len(shares) - 0.4, -0.6)
    )
    return ax
