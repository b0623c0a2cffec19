"""Figures and tables of how well a method did."""

from collections.abc import Iterable, Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from turnout_lib.curves.container import NORMAL
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Interval, interval
from turnout_lib.evaluation.metrics import f_measure, precision, recall
from turnout_lib.plots.marks import marks
from turnout_lib.plots.style import (
    COLOURS,
    DASHES,
    GREY,
    WIDTH,
    class_label,
    heatmap,
    panel,
    panels,
    shared_legend,
    wrapped,
)

#: A confusion matrix of more classes has no room to print its counts.
_MOST_COUNTED_CLASSES = 14
#: A line of more points is drawn without markers.
_MOST_MARKED_POINTS = 30
#: The share of a row's height that its series are spread over.
_ROW_SPREAD = 0.7


def _draw_confusion(ax: plt.Axes, counts: pd.DataFrame, title: str) -> None:
    shares = counts.div(counts.sum(axis=1).clip(lower=1), axis=0)
    names = [class_label(name) for name in counts.index]
    notes = counts.astype(str).where(counts > 0, "") if len(counts) <= _MOST_COUNTED_CLASSES else False
    cells = {"annot": notes, "fmt": "", "annot_kws": {"fontsize": 7}, "linewidths": 0.3, "linecolor": "#eeeeee"}
    heatmap(ax, shares, vmin=0, vmax=1, cbar=False, xticklabels=False, yticklabels=False, **cells)
    ax.set(xlabel="predicted", ylabel="true", title=wrapped(title))
    middles = np.arange(len(names)) + 0.5
    ax.set_xticks(middles, names, rotation=55, ha="right", va="center", rotation_mode="anchor")
    ax.set_yticks(middles, names)
    ax.tick_params(length=0, labelsize=7)


def _height_for(classes: Iterable[object]) -> float:
    """Inches for a panel with a row for each class, and the slanted names below it."""
    labels = [class_label(name).splitlines() or [""] for name in classes]
    most_lines = max(map(len, labels))
    longest_line = max(len(line) for label in labels for line in label)
    return max(3.0, 0.7 + 0.045 * longest_line + len(labels) * (0.05 + 0.11 * most_lines))


def confusions(tables: Mapping[str, pd.DataFrame]) -> np.ndarray:
    """Confusion matrices, side by side if they are small. Numbers are counts, and shade is the share of the row."""
    height = max(_height_for(counts.index) for counts in tables.values())
    axes = panels(len(tables), columns=2 if height < WIDTH / 2 else 1, height=height)
    for ax, (title, counts) in zip(axes, tables.items(), strict=True):
        _draw_confusion(ax, counts, title)
    return axes


def true_and_predicted(runs: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """For each run, every item's true class (ring) and predicted class (dot or cross), beside the confusion matrix."""
    height = max(_height_for({*truth, *predicted}) for truth, predicted in runs.values())
    axes = panels(2 * len(runs), columns=2, height=height, width_ratios=(3, 2))
    for (left, right), (title, (truth, predicted)) in zip(axes.reshape(-1, 2), runs.items(), strict=True):
        names = pd.Index(sorted({*truth, *predicted}, key=lambda name: (name != NORMAL, name)))
        order = np.argsort(names.get_indexer(truth), kind="stable")
        true_rows = names.get_indexer(truth)[order]
        predicted_rows = names.get_indexer(predicted)[order]
        is_right = predicted_rows == true_rows
        items = np.arange(1, len(truth) + 1)
        left.scatter(items, true_rows, s=22, facecolors="none", edgecolors=GREY, linewidths=0.6, label="true")
        left.scatter(items[is_right], predicted_rows[is_right], s=4, color=COLOURS[0], label="right")
        left.scatter(items[~is_right], predicted_rows[~is_right], s=16, color=COLOURS[1], marker="x", label="wrong")
        left.set(xlabel="item, in order of true class", ylabel="class", title=f"{title}: {is_right.mean():.1%} right")
        left.set_yticks(range(len(names)), [class_label(name) for name in names], fontsize=7)
        left.invert_yaxis()
        _draw_confusion(right, pd.crosstab(truth, predicted).reindex(index=names, columns=names, fill_value=0), "")
    axes[0].figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper left", ncols=3)
    return axes


def lines(
    tables: Mapping[str, pd.DataFrame], ylabel: str | Sequence[str], columns: int = 2, **settings: object
) -> np.ndarray:
    """A panel for each table and a line for each column, against the index. ``settings`` go to ``Axes.set``."""
    axes = panels(len(tables), columns, 2.6)
    labels = [ylabel] * len(tables) if isinstance(ylabel, str) else ylabel
    styles = marks(dict.fromkeys(str(name) for table in tables.values() for name in table))
    for ax, (title, table), label in zip(axes, tables.items(), labels, strict=True):
        for n, (name, values) in enumerate(table.items()):
            style = styles[str(name)] | ({} if len(table) <= _MOST_MARKED_POINTS else {"marker": ""})
            ax.plot(values.dropna(), linestyle=DASHES[n % len(DASHES)], markersize=4, label=name, **style)
        ax.set(xlabel=table.index.name or "", ylabel=label, title=wrapped(title), **settings)
        if ax.get_xscale() == "log":
            ax.set_xticks(table.index, [f"{x:g}" for x in table.index])
            ax.set_xticks([], minor=True)
        if ax.get_yscale() == "log":
            ax.yaxis.set_major_formatter("{x:g}")
            ax.yaxis.set_minor_formatter("")
        if "%" in label:
            ax.yaxis.set_major_formatter(lambda value, _: f"{100 * value:g}")
    shared_legend(axes)
    return axes


def dots(
    groups: Mapping[str, Mapping[str, np.ndarray | Interval]],
    xlabel: str,
    percent: bool = True,
    zero: bool = False,
) -> plt.Axes:
    """Estimates with intervals, a row for each name. ``groups[series][name]`` is an ``Interval``, or the draws of one."""
    names = list(dict.fromkeys(name for rows in groups.values() for name in rows))
    ax = panel(1.2 + len(names) * (0.16 + 0.07 * len(groups)))
    for place, (series, style) in enumerate(marks(groups).items()):
        intervals = [value if isinstance(value, Interval) else interval(value) for value in groups[series].values()]
        offset = _ROW_SPREAD * ((place + 0.5) / len(groups) - 0.5)
        y = [names.index(name) + offset for name in groups[series]]
        ax.hlines(y, [found.low for found in intervals], [found.high for found in intervals], style["color"])
        ax.plot([found.value for found in intervals], y, linestyle="", markersize=4.5, label=series, **style)
    ax.set(xlabel=xlabel, yticks=range(len(names)), yticklabels=names, ylim=(len(names) - 0.5, -0.5))
    for row in range(0, len(names), 2):
        ax.axhspan(row - 0.5, row + 0.5, color=GREY, alpha=0.1, linewidth=0)
    if percent:
        ax.xaxis.set_major_formatter(PercentFormatter(1, symbol=""))
    if zero:
        ax.axvline(0, color="black", linewidth=0.8)
    if len(groups) > 1:
        ax.figure.legend(loc="outside upper center", ncols=min(len(groups), 4))
    return ax


def compare(
    evidence: Evidence, score: str, methods: Sequence[str] | None = None, settings: Sequence[str] | None = None
) -> plt.Axes:
    """One score of each method in each setting."""
    groups = {
        setting: {
            m: evidence.draws(setting, m, score)
            for m in methods or evidence.methods(setting)
            if m in evidence.methods(setting)
        }
        for setting in settings or evidence.settings
    }
    return dots(groups, f"{score} (%)" if score != "cost" else "cost per operation", percent=score != "cost")


def class_table(evidence: Evidence, runs: Mapping[str, tuple[str, str]]) -> pd.DataFrame:
    """The share of each class that each (setting, method) got right, over all seeds."""
    counts = {name: evidence.confusion(*run) for name, run in runs.items()}
    found = pd.DataFrame({name: pd.Series(recall(table.to_numpy()), table.index) for name, table in counts.items()})
    return found.map(lambda share: "" if np.isnan(share) else f"{share:.1%}").rename_axis(None)


def by_class(evidence: Evidence, setting: str, methods: Sequence[str]) -> np.ndarray:
    """Precision and F-measure of each class, over all seeds."""
    counts = {method: evidence.confusion(setting, method) for method in methods}
    colours = [style["color"] for style in marks(methods).values()]
    axes = panels(2, columns=2, height=_height_for(counts[methods[0]].index), sharey=True)
    for ax, (title, metric) in zip(axes, (("precision", precision), ("F-measure", f_measure)), strict=True):
        percents = {method: pd.Series(100 * metric(table.to_numpy()), table.index) for method, table in counts.items()}
        bars = pd.DataFrame(percents).rename(index=class_label).iloc[::-1]
        bars.plot.barh(
            ax=ax, color=colours, legend=False, width=0.8, xlabel=f"{title} (%)", ylabel="class", xlim=(0, 100)
        )
    axes[0].figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return axes
