"""A drawing of a turnout and its point machine."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import FancyBboxPatch, Rectangle

from turnout_lib.plots.style import COLOURS, GREY, panel


def mechanism() -> plt.Axes:
    """The switch from above, set for the straight track."""
    ax, x = panel(4.0), np.linspace(2, 12, 60)
    bend = 0.016 * (x - 2) ** 2
    for left in np.arange(0.3, 12, 0.9):
        ax.add_patch(Rectangle((left, -0.5), 0.35, 3 + 0.016 * max(left - 2, 0) ** 2, color="#E8E0D2", linewidth=0))
    for left in np.arange(2.1, 7, 0.9):
        for bottom in (0, 1.55):
            ax.add_patch(Rectangle((left, bottom), 0.35, 0.45, color=GREY, linewidth=0))
    ax.plot([0, 12], [0, 0], [0, *x], [2, *(2 + bend)], color="#333333", linewidth=4)
    thickness = 0.11 * np.clip((x - 2) / 3, 0.1, 1)
    for blade in (1.93 + 0 * x, 0.38 * np.clip(1 - (x - 2) / 7, 0, 1) + bend + 0.05):
        ax.fill_between(x, blade - thickness / 2, blade + thickness / 2, color=COLOURS[0], zorder=3)
    ax.plot([2.85, 2.85], [-1.4, 1.9], color=COLOURS[1], linewidth=3.5, zorder=4)
    ax.plot([2.2, 2.2], [-1.4, 1.9], color=COLOURS[2], linewidth=1.8, linestyle="--", zorder=4)
    ax.add_patch(FancyBboxPatch((1.3, -2.3), 6.6, 0.9, "round,pad=0.12", facecolor="#F3F3F3", edgecolor="#333333"))
    for left, width, name in (
        (1.4, 1.15, "contacts"),
        (2.65, 1.25, "lock, drive"),
        (4.0, 2.2, "gears and clutch, or\npump and cylinder"),
        (6.3, 1.5, "motor"),
    ):
        ax.add_patch(Rectangle((left, -2.2), width, 0.7, facecolor="white", edgecolor=GREY))
        ax.text(left + width / 2, -1.85, name, ha="center", va="center", fontsize=8)
    notes = {
        "stock rail 基本轨": ((1, 2), (0.8, 3.3)),
        "closed blade 尖轨": ((4.4, 1.93), (3.9, 3.3)),
        "slide chair 滑床板": ((5.9, 1.65), (7, 3.5)),
        "open blade": ((4.4, 0.42), (5.2, 1.05)),
        "throw rod 动作杆": ((2.85, -0.9), (4.5, -0.9)),
        "detection rod\n表示杆": ((2.2, -0.9), (0.8, -0.9)),
        "the monitor records this\nmotor's current or power": ((8, -1.85), (10.2, -1.85)),
    }
    for text, (target, place) in notes.items():
        ax.annotate(
            text,
            target,
            place,
            ha="center",
            va="center",
            arrowprops={"arrowstyle": "-", "color": "black", "linewidth": 0.7},
            zorder=5,
        )
    ax.text(4.6, -2.7, "point machine 转辙机", ha="center", va="center")
    ax.set(xlim=(-0.3, 12.2), ylim=(-3, 4.3), aspect="equal")
    ax.set_axis_off()
    return ax
