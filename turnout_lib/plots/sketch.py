"""Boxes, circles and arrows for schematic drawings."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.patches import Circle, FancyBboxPatch, Patch

from turnout_lib.plots.style import COLOURS, GREY, WIDTH, panel

Point = tuple[float, float]

#: Pale fills, by what a shape stands for.
DATA = "#F3F3F3"
LEARNED = "#CFE6F5"
FIXED = "#FBE7C0"
RESULT = "#CDEDE2"
INK = "#333333"
ACCENT = COLOURS[1]
#: A drawing is this many units wide, whatever its height.
UNITS_ACROSS = 16
#: The outline of a throw, between 0 and 1: inrush, plateau, small step.
THROW_OUTLINE = np.interp(np.arange(80), [0, 2, 4, 8, 60, 62, 73, 74, 79], [0, 0, 1, 0.45, 0.45, 0.18, 0.18, 0, 0])


class Sketch:
    """A page-wide drawing, ``height`` units high, with its origin at the bottom left.

    A line of a label may hold ``$maths$`` or Chinese, but not both: matplotlib sets maths in a font without Chinese.
    """

    def __init__(self, height: float) -> None:
        self.ax = panel(height * WIDTH / UNITS_ACROSS)
        self.ax.set(xlim=(0, UNITS_ACROSS), ylim=(0, height), aspect="equal")
        self.ax.set_axis_off()

    def text(self, at: Point, label: str, **style: Any) -> None:
        """A label centred on a point."""
        defaults: dict[str, Any] = {
            "ha": "center",
            "va": "center",
            "fontsize": 9,
            "color": INK,
            "parse_math": True,
            "zorder": 5,
        }
        self.ax.text(*at, label, **defaults | style)

    def box(self, at: Point, label: str, size: Point = (2.2, 1.0), fill: str = DATA, **style: Any) -> Patch:
        """A rounded box centred on a point."""
        width, height = size
        corner = (at[0] - width / 2, at[1] - height / 2)
        shape = FancyBboxPatch(
            corner, width, height, "round,pad=0,rounding_size=0.1", fc=fill, ec=INK, lw=0.8, zorder=3
        )
        self.text(at, label, **style)
        return self.ax.add_patch(shape)

    def node(self, at: Point, label: str = "", fill: str = DATA, radius: float = 0.3) -> Patch:
        """A circle, such as a unit of a network."""
        self.text(at, label)
        return self.ax.add_patch(Circle(at, radius, facecolor=fill, edgecolor=INK, linewidth=0.8, zorder=3))

    def arrow(self, *points: Point, colour: str = INK) -> None:
        """A line through ``points``, with a head at the last."""
        self.line(*points[:-1], colour=colour)
        style = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.1, "shrinkA": 0, "shrinkB": 0}
        self.ax.annotate("", points[-1], points[-2], arrowprops=style, zorder=4)

    def line(self, *points: Point, colour: str = INK, **style: Any) -> None:
        """A line through ``points``."""
        defaults: dict[str, Any] = {"color": colour, "linewidth": 1.1, "zorder": 2}
        self.ax.plot(*np.transpose(points), **defaults | style)

    def layer(self, x: float, heights: Sequence[float], fill: str = DATA, labels: Sequence[str] = ()) -> list[Point]:
        """A column of units. Returns their places."""
        places = [(x, y) for y in heights]
        for number, place in enumerate(places):
            self.node(place, labels[number] if labels else "", fill)
        return places

    def connect(self, first: Sequence[Point], second: Sequence[Point]) -> None:
        """Join every unit of one layer to every unit of the next."""
        for start, end in product(first, second):
            self.line(start, end, colour=GREY, linewidth=0.6)

    def trace(
        self, corner: Point, size: Point, values: np.ndarray, colour: str = COLOURS[0], linewidth: float = 1.2
    ) -> None:
        """A small plot of values between 0 and 1, filling a rectangle from its bottom left ``corner``."""
        x = corner[0] + size[0] * np.linspace(0, 1, len(values))
        self.ax.plot(x, corner[1] + size[1] * values, color=colour, linewidth=linewidth, zorder=4)
