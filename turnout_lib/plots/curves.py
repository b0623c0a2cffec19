"""Figures of curves."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL, UNITS, Curves
from turnout_lib.curves.stages import drive_rows, landmarks, stage_edges
from turnout_lib.curves.statistics import STAGES
from turnout_lib.plots.style import COLOURS, DASHES, GREY, panel, panels, quantity, short

NINE_STAGES = (
    "1DQJ up",
    "before 2DQJ turns",
    "motor starts",
    "unlocking",
    "throwing",
    "locking",
    "contacts open",
    "small step",
    "1DQJ drops",
)
VITAL_SIGNS = {
    "level": "running level",
    "peak": "peak",
    "run_s": "motor runs (s)",
    "delay_s": "delay before start (s)",
    "ripple_pct": "fast ripple (% of level)",
    "sway_pct": "slow sway (% of level)",
    "imbalance_pct": "phase imbalance (%)",
    "step": "step",
    "step_s": "step lasts (s)",
    "record_s": "record lasts (s)",
}
VITAL_SIGNS_ZH = {
    "level": "转换水平",
    "peak": "峰值",
    "run_s": "电机运转时间（秒）",
    "delay_s": "启动前延迟（秒）",
    "ripple_pct": "快速纹波（占水平的 %）",
    "sway_pct": "缓慢起伏（占水平的 %）",
    "imbalance_pct": "三相不平衡（%）",
    "step": "小台阶",
    "step_s": "小台阶持续时间（秒）",
    "record_s": "记录时长（秒）",
}
#: The starting peak of every machine type has died away by this many seconds after the motor starts.
INRUSH_S = 0.3
#: ``by_class`` draws no more classes than this, which fill a page.
MOST_PANELS = 24


def draw(
    ax: plt.Axes, curves: Curves, at: int, rows: Sequence[int] | np.ndarray | None = None, **style: object
) -> None:
    """Draw one operation's channels, by default those that show its stages."""
    rows = drive_rows(curves.channels) if rows is None else rows
    time = np.arange(curves[at].shape[1]) * curves.meta["interval_s"][at]
    for n, row in enumerate(rows):
        defaults = {"color": COLOURS[n % len(COLOURS)], "linestyle": DASHES[n % 4], "label": curves.channels[row]}
        ax.plot(time, curves[at][row], **defaults | style)  # type: ignore[arg-type]
    ax.set(xlabel="time (s)", ylabel=quantity(curves.channels[rows[0]]))


def typical(curves: Curves) -> Curves:
    """One healthy operation of median length, with an indication step if any has one."""
    healthy = np.isin(curves.labels, [NORMAL, ""])
    pool = curves[np.flatnonzero(healthy | ~healthy.any())[:500]]
    _, stop, end = landmarks(pool).T
    pool = pool[(end > stop) | ~(end > stop).any()]
    return pool[[int(np.argsort(pool.lengths, kind="stable")[len(pool) // 2])]]


def staged(curves: Curves, stages: int = 4) -> plt.Axes:
    """A typical curve with 3, 4, 5 or all 9 of its stages marked."""
    one = typical(curves)
    ax = panel(3.4)
    draw(ax, one, 0)
    dt = one.intervals[0]
    edges = stage_edges(one, min(stages, 4))[0]
    names: Sequence[str] = STAGES[:stages]
    if stages == 5:  # the papers' features count the start as part of unlocking; a maintainer tells them apart
        inrush_ends = min(landmarks(one)[0, 0] + round(INRUSH_S / dt), edges[1])
        edges = np.insert(edges, 1, inrush_ends)
        names = ["start", *STAGES]
    if stages == 9:
        (start, stop, end), first = landmarks(one)[0], int(np.abs(one[0]).sum(axis=0).astype(bool).argmax())
        inner = [first, start, start + round(0.2 / dt), edges[1], edges[2], stop, min(stop + 1, end), end, edges[-1]]
        edges = np.maximum.accumulate([0, *inner])
        names = [f"{i}. {name}" for i, name in enumerate(NINE_STAGES, 1)]
    for i, name in enumerate(names):
        left = (edges[i] - 0.5) * dt
        right = (edges[i + 1] - 0.5) * dt
        ax.axvspan(left, right, color=GREY, alpha=0.22 * (i % 2), linewidth=0)
        middle = ((left + right) / 2, 1)
        place = ((i + 0.5) / len(names), 1.1 + 0.07 * (i % 2) * (stages == 9))
        arrow = {"arrowstyle": "-", "color": GREY, "shrinkA": 1, "shrinkB": 0, "relpos": (0.5, 0)}
        ax.annotate(name, middle, place, ("data", "axes fraction"), "axes fraction", arrow, ha="center", fontsize=8)
    if len(drive_rows(one.channels)) > 1:
        ax.legend(title="phase", loc="upper center", ncols=3)
    return ax


def by_class(curves: Curves, examples: int = 1) -> np.ndarray:
    """A panel for each class, with a typical healthy curve behind it and any known fault position shaded."""
    in_file_order = dict.fromkeys(filter(None, curves.labels))
    names = sorted(in_file_order, key=lambda name: name != NORMAL)[:MOST_PANELS]
    axes = panels(len(names), height=1.75)
    reference = typical(curves)
    rows = drive_rows(curves.channels)
    for ax, name in zip(axes, names, strict=True):
        members = curves[curves.labels == name]
        if "severity" in members.meta:
            members = members[np.argsort(-members.meta["severity"].to_numpy(), kind="stable")]
        if name != NORMAL:
            draw(ax, reference, 0, rows[:1], color=GREY, linewidth=2.5, alpha=0.6)
        for at in reversed(range(min(examples, len(members)))):
            draw(ax, members, at, None, **({"color": COLOURS[4], "linewidth": 0.9} if at else {}))
        if np.isfinite(members.meta["from_s"][0]):
            ax.axvspan(members.meta["from_s"][0], members.meta["to_s"][0], color=COLOURS[5], alpha=0.13, linewidth=0)
        ax.set_title(short(name, 32))
    return axes


def by_class_caption(curves: Curves) -> str:
    """What ``by_class`` shows of these curves."""
    classes = set(curves.labels) - {""}
    told = (
        "One curve of each class" if len(classes) <= MOST_PANELS else f"One curve each of {MOST_PANELS} of the classes"
    )
    told += f", over a {'healthy' if NORMAL in classes else 'typical'} one in grey."
    return told + " Shading marks the fault." * bool(curves.meta["from_s"].notna().any())


def overlay(curves: Curves, most: int = 60) -> np.ndarray:
    """Up to ``most`` operations on top of each other, in a panel for each kind of quantity."""
    firsts = {UNITS.get(name, name): row for row, name in reversed(list(enumerate(curves.channels)))}
    axes = panels(len(firsts), 2, 2.8)
    for ax, row in zip(axes, sorted(firsts.values()), strict=True):
        for at in np.unique(np.linspace(0, len(curves) - 1, most).astype(int)):
            draw(ax, curves, at, [row], color=COLOURS[0], alpha=0.3, linewidth=0.7)
        ax.set_title(f"channel {curves.channels[row]}")
    return axes


def around_peak(curves: Curves, index: np.ndarray, threshold: float, cut: int) -> plt.Axes:
    """The eleven throws around the test period's highest index; those over the threshold stand out."""
    ax = panel()
    peak = cut + int(index[cut:].argmax())
    near = range(max(0, peak - 5), min(len(curves), peak + 6))
    for at in near:
        over = index[at] > threshold
        style = {"color": COLOURS[1], "linestyle": "-"} if over else {"color": COLOURS[0], "linestyle": ":"}
        draw(
            ax,
            curves,
            at,
            drive_rows(curves.channels)[:1],
            label="over the threshold" if over else "under the threshold",
            **style,
        )
    handles, labels = ax.get_legend_handles_labels()
    unique = dict(zip(labels, handles, strict=True))
    ax.legend(unique.values(), unique.keys(), title=f"operations {near[0] + 1} to {near[-1] + 1}")
    return ax


def masked(
    curves: np.ndarray,
    masks: np.ndarray,
    titles: Sequence[str],
    channel: str,
    interval_s: float,
    rebuilt: np.ndarray | None = None,
) -> np.ndarray:
    """Each curve's first channel with its hidden segments shaded: as the network sees it or, if given, as it rebuilds it."""
    axes = panels(len(curves), height=2.4)
    size = curves.shape[2] // masks.shape[1]
    for i, ax in enumerate(axes):
        end = min(curves.shape[2], int(np.flatnonzero(curves[i].any(axis=0)).max(initial=0)) + 2 * size)
        time = np.arange(end) * interval_s
        other = curves[i, 0] * ~masks[i].repeat(size) if rebuilt is None else rebuilt[i, 0]
        ax.plot(time, curves[i, 0, :end], color=GREY, linewidth=2.5, label="recorded")
        ax.plot(time, other[:end], label="masked" if rebuilt is None else "rebuilt")
        for segment in np.flatnonzero(masks[i]):
            ax.axvspan(
                segment * size * interval_s,
                (segment + 1) * size * interval_s,
                color=COLOURS[4],
                alpha=0.25,
                linewidth=0,
            )
        ax.set(xlabel="time (s)", ylabel=quantity(channel), title=short(titles[i]))
    axes[0].legend()
    return axes


def calibration(table: pd.DataFrame) -> np.ndarray:
    """Percentiles of each statistic, a bar for each population: thin from the 5th to the 95th, thick from 25th to 75th."""
    titles = {name: title + " (A)" * ("(" not in title) for name, title in VITAL_SIGNS.items() if name != "record_s"}
    axes = panels(len(titles), height=1.3, sharey=True)
    populations = table["population"].unique().tolist()
    for ax, (statistic, title) in zip(axes, titles.items(), strict=True):
        for row in table[table["statistic"] == statistic].to_dict("records"):
            y = populations.index(row["population"])
            ax.hlines([y, y], [row["p5"], row["p25"]], [row["p95"], row["p75"]], COLOURS[y], linewidths=[1, 6])
            ax.plot(row["p50"], y, "|", color="black", markersize=10)
        ax.set(
            xlabel=title, yticks=range(len(populations)), yticklabels=populations, ylim=(len(populations) - 0.5, -0.5)
        )
    return axes
