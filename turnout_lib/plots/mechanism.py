"""Drawings of a turnout, its point machine and their circuit."""

from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import FancyBboxPatch, Rectangle

from turnout_lib.plots.sketch import ACCENT, FIXED, INK, LEARNED, RESULT, THROW_OUTLINE, Sketch
from turnout_lib.plots.style import COLOURS, GREY, panel
from turnout_lib.railway.locking import OPENING_MM, STROKE_MM, pose


def mechanism() -> plt.Axes:
    """The switch from above, set for the straight track."""
    ax = panel(4.0)
    x = np.linspace(2, 12, 60)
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
    ax.plot([2.85, 2.85, 2.55, 2.55], [1.9, 2.25, 2.25, 2.1], color=COLOURS[1], linewidth=2.5, zorder=4)
    ax.plot([2.2, 2.2], [-1.4, 1.9], color=COLOURS[2], linewidth=1.8, linestyle="--", zorder=4)
    ax.add_patch(FancyBboxPatch((1.3, -2.3), 6.6, 0.9, "round,pad=0.12", facecolor="#F3F3F3", edgecolor="#333333"))
    for left, width, name in (
        (1.4, 1.15, "contacts\n自动开闭器"),
        (2.65, 1.25, "lock, drive\n锁闭、传动"),
        (4.0, 2.2, "gears, or hydraulics\n减速器或液压系统"),
        (6.3, 1.5, "motor\n电机"),
    ):
        ax.add_patch(Rectangle((left, -2.2), width, 0.7, facecolor="white", edgecolor=GREY))
        ax.text(left + width / 2, -1.85, name, ha="center", va="center", fontsize=8)
    notes = {
        "stock rail 基本轨": ((1, 2), (0.8, 3.3)),
        "closed blade 密贴尖轨": ((4.4, 1.93), (3.9, 3.3)),
        "slide chair 滑床板": ((5.9, 1.65), (7, 3.5)),
        "open blade 斥离尖轨": ((4.4, 0.42), (5.7, 1.05)),
        "lock hook\n锁钩": ((2.75, 2.05), (1.1, 1.1)),
        "throw rod 动作杆": ((2.85, -0.9), (4.5, -0.9)),
        "detection rod\n表示杆": ((2.2, -0.9), (0.8, -0.9)),
        "the monitor records this\nmotor's current or power\n监测系统记录电机的电流或功率": ((8, -1.85), (10.2, -1.85)),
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


def circuit() -> plt.Axes:
    """The relays, contacts and diode of an AC machine: the path of the current while the motor runs, and afterwards."""
    sketch = Sketch(6.2)
    for centre, width, name in ((4.4, 8.6, "relay room 机械室"), (12.75, 6.3, "at the turnout 道岔现场")):
        sketch.box((centre, 3.1), "", (width, 6), "white").set(zorder=0, edgecolor=GREY, linestyle="--")
        sketch.text((centre, 5.7), name, fontsize=10)
    sketch.box((1.1, 3), "supply\n电源", (1.5, 1.2))
    sketch.box((4.3, 3), "1DQJ\non or off\n通断", (1.8, 1.6), FIXED)
    sketch.box((7.2, 3), "2DQJ\ndirection\n方向", (1.8, 1.6), FIXED)
    sketch.box((2.6, 1), "monitor 监测", (2.4, 0.8), RESULT)
    sketch.line((2.6, 1.4), (2.6, 3), linestyle=":")
    sketch.node((2.6, 3), fill=RESULT, radius=0.14)
    sketch.line((1.85, 3), (10.2, 3))
    sketch.text((9.15, 2.35), "cable\n电缆", fontsize=8)
    sketch.line((10.2, 3), (11.2, 3.8), colour=ACCENT, linewidth=2.2)
    sketch.line((10.2, 3), (11.2, 2.2), colour=COLOURS[0], linewidth=2.2, linestyle=":")
    for contact in ((10.2, 3), (11.2, 3.8), (11.2, 2.2)):
        sketch.node(contact, fill="white", radius=0.1)
    sketch.text((10.75, 1.3), "contacts\n自动开闭器")
    sketch.arrow((11.2, 3.8), (13.4, 3.8), colour=ACCENT)
    sketch.node((13.9, 3.8), "M", LEARNED, 0.5)
    sketch.text((15.1, 3.8), "motor\n电机")
    sketch.text((13.2, 4.8), "until it is locked 锁闭之前", color=ACCENT)
    sketch.line((11.2, 2.2), (13.6, 2.2), colour=COLOURS[0])
    sketch.ax.fill([13.6, 13.6, 14.2], [1.85, 2.55, 2.2], color=INK)
    sketch.line((14.2, 1.85), (14.2, 2.55), linewidth=2)
    sketch.text((15.1, 2.2), "diode\n二极管")
    sketch.text((13.9, 1.05), "then: the small step\n锁闭之后：小台阶", color=COLOURS[0])
    return sketch.ax


class _Stage(NamedTuple):
    """The mechanism in one stage, and that stage's stretch of ``THROW_OUTLINE``."""

    name: str
    #: How far a hook lock's bar has travelled.
    stroke_mm: float
    current_through: str
    samples: slice


_STAGES = (
    _Stage("start 启动", 0, "motor 电机", slice(0, 9)),
    _Stage("unlocking 解锁", 55, "motor 电机", slice(8, 21)),
    _Stage("throwing 转换", 110, "motor 电机", slice(20, 47)),
    _Stage("locking 锁闭", 175, "motor 电机", slice(46, 63)),
    _Stage("indication 表示", STROKE_MM, "diode 二极管", slice(62, 80)),
)


def stages() -> plt.Axes:
    """For each of the five stages: the blades and their hook locks, where the current flows, and the part of the curve."""
    sketch = Sketch(6.4)
    for y, name in ((4.4, "blades\n尖轨"), (2.55, "current\n电流流经"), (1.1, "curve\n曲线")):
        sketch.text((0.75, y), name)
    for number, stage in enumerate(_STAGES):
        left = 1.75 + 2.85 * number
        middle = left + 1.25
        sketch.text((middle, 6.05), stage.name, fontsize=10)
        _blades(sketch, left, stage)
        sketch.box((middle, 2.55), stage.current_through, (2.4, 0.65))
        sketch.trace((left, 0.3), (2.5, 1.6), THROW_OUTLINE, GREY)
        part = np.full(len(THROW_OUTLINE), np.nan)
        part[stage.samples] = THROW_OUTLINE[stage.samples]
        sketch.trace((left, 0.3), (2.5, 1.6), part, ACCENT, linewidth=2.5)
    return sketch.ax


def _blades(sketch: Sketch, left: float, stage: _Stage) -> None:
    """Two stock rails, the two blades between them, an arrow on each blade that moves, and the lock that is at work."""
    bottom = 3.7
    top = 5.1
    opening = 0.45
    before, now, after = (pose(np.clip(stage.stroke_mm + step, 0, STROKE_MM), external=True) for step in (-1, 0, 1))
    tips = (top - 0.07 - opening * now.opening_mm / OPENING_MM, bottom + 0.07 + opening * now.closing_mm / OPENING_MM)
    moves = (
        before.opening_mm < now.opening_mm < after.opening_mm,
        before.closing_mm > now.closing_mm > after.closing_mm,
    )
    for rail, tip, heel, moving in zip((top, bottom), tips, (top - 0.25, bottom + 0.25), moves, strict=True):
        sketch.line((left, rail), (left + 2.5, rail), linewidth=3)
        sketch.line((left + 0.4, tip), (left + 2.5, heel), colour=COLOURS[0], linewidth=2.5)
        if moving:
            sketch.arrow((left + 0.2, tip + 0.25), (left + 0.2, tip - 0.25), colour=ACCENT)
    for engaged, beside, working in (
        (now.old_lock, top + 0.35, "freeing 解锁"),
        (now.new_lock, bottom - 0.35, "locking 上锁"),
    ):
        if engaged:
            label, fill = ("locked 锁闭", FIXED) if engaged == 1 else (working, "white")
            sketch.box((left + 1, beside), label, (2, 0.45), fill, fontsize=8)


def detection_gap() -> plt.Axes:
    """The checking piece and the notch in the detection rod: centred, drifting, and shut."""
    sketch = Sketch(4.6)
    cases = (
        ("well adjusted\n调整良好", 0, "indicates 有表示"),
        ("drifting\n缺口偏移", 0.3, "indicates, same curve\n仍有表示，曲线不变"),
        ("gap shut\n卡缺口", 0.7, "no indication 无表示"),
    )
    for number, (title, drift, result) in enumerate(cases):
        middle = 2.7 + 5.3 * number
        left, right = middle + drift - 0.85, middle + drift + 0.85
        drops = left < middle - 0.5
        rod_x = [middle - 2.3, middle - 2.3, left, left, right, right, middle + 2.3, middle + 2.3]
        sketch.ax.fill(rod_x, [1, 2.2, 2.2, 1.5, 1.5, 2.2, 2.2, 1], color=COLOURS[2])
        sketch.box((middle, 2.15 if drops else 2.82), "", (1, 1.2), FIXED)
        sketch.text((middle, 4.1), title, fontsize=10)
        sketch.text((middle, 0.45), result, color=INK if drops else ACCENT)
    sketch.text((2.7, 1.24), "detection rod 表示杆", color="white", fontsize=8)
    sketch.text((4.5, 3), "checking piece\n检查柱", fontsize=8)
    sketch.text((1, 3), "gap 缺口", fontsize=8)
    sketch.arrow((1.3, 2.75), (2.02, 1.95))
    return sketch.ax
