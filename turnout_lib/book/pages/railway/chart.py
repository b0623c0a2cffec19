"""A curve as a small SVG. A page holds a hundred of them, which would take matplotlib too long."""

from functools import cache

import numpy as np
from markupsafe import Markup
from matplotlib.ticker import MaxNLocator

from turnout_lib.book.pages.railway.widget import render
from turnout_lib.curves.container import INTERVAL_S, PHASES
from turnout_lib.railway.parts import Words

CURRENT = ("current (A)", "电流（A）")
POWER = ("power (W)", "功率（W）")
#: The plotting area, within a drawing of 360 by 190.
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 350, 10, 154


def chart(
    curve: np.ndarray,
    healthy: np.ndarray,
    language: int,
    quantity: Words = CURRENT,
    at_least: float = 0,
    grid: bool = False,
) -> Markup:
    """A (channels, samples) curve over the first channel of a healthy one. The scale reaches ``at_least``, or higher.

    A ``grid`` is for a curve whose values must be read off.
    """
    seconds = max(curve.shape[1], healthy.shape[1]) * INTERVAL_S * 1.03
    top = max(curve.max(initial=at_least), healthy.max()) * 1.05
    most_ticks = 13 if grid else 7
    per_second = (_RIGHT - _LEFT) / seconds
    per_unit = (_BOTTOM - _TOP) / top

    def points(values: np.ndarray) -> str:
        heights = np.round(_BOTTOM - per_unit * np.pad(values, 1), 1)
        on_a_flat = (heights == np.roll(heights, 1)) & (heights == np.roll(heights, -1))
        on_a_flat[[0, -1]] = False
        return " ".join(f"{_LEFT + per_second * INTERVAL_S * i:.1f},{heights[i]:g}" for i in np.flatnonzero(~on_a_flat))

    markup = render(
        "chart.svg",
        language,
        left=_LEFT,
        right=_RIGHT,
        top=_TOP,
        bottom=_BOTTOM,
        per_second=round(per_second, 3),
        times={f"{tick:g}": round(_LEFT + per_second * tick) for tick in _ticks(seconds, most_ticks)},
        levels={f"{tick:g}": round(_BOTTOM - per_unit * tick) for tick in _ticks(top, most_ticks)},
        grid=grid,
        quantity=quantity[language],
        healthy=points(healthy[0]),
        channels=[points(values) for values in curve if len(values)],
        phases="ABC" if len(curve) == len(PHASES) else "",
    )
    return Markup(markup)


@cache
def _ticks(end: float, most: int) -> list[float]:
    return [tick for tick in MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(0, end) if tick <= end]
