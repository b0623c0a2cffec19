"""Curves that the five-wire circuit explains, as its model draws them."""

from typing import Any

import numpy as np

from turnout_lib.curves.container import INTERVAL_S
from turnout_lib.plots.style import COLOURS, GREY, panels, shared_legend
from turnout_lib.railway.circuits import FIVE_WIRE
from turnout_lib.railway.faults import Fault
from turnout_lib.railway.throw import throw

#: The phases often lie on top of each other, so A is a pale band, B a line and C dashes.
_PHASE_STYLES: tuple[dict[str, Any], ...] = (
    {"linewidth": 6, "alpha": 0.3},
    {"linewidth": 1.8},
    {"linewidth": 1.8, "dashes": (2, 2)},
)
#: Long enough for a healthy throw, and to see that a blocked one goes on.
_SHOWN_S = 7


def small_step() -> np.ndarray:
    """A healthy throw each way. The step is on A and C after one, and on A and B after the other."""
    records = {"to reverse 转向反位": throw(FIVE_WIRE, start="N"), "to normal 转向定位": throw(FIVE_WIRE, start="R")}
    return _phases({title: thrown.record for title, thrown in records.items()}, height=2.7)


def symptoms() -> np.ndarray:
    """A throw to reverse with each of four faults, which lie in four different parts of the circuit."""
    faults = {
        "core X4 is open 芯线断线": Fault(opens="X4"),
        "BHJ never picks up 不吸起": Fault(sticks="BHJ"),
        "the blades are held 尖轨受阻": Fault(blocks_at=0.6),
        "the diode is open 二极管断路": Fault(opens="Z"),
    }
    records = {title: throw(FIVE_WIRE, fault).record for title, fault in faults.items()}
    return _phases(records, height=1.8, healthy=throw(FIVE_WIRE).record[0])


def _phases(records: dict[str, np.ndarray], height: float, healthy: np.ndarray | None = None) -> np.ndarray:
    """A panel for each record, under its title."""
    axes = panels(len(records), columns=2, height=height, sharex=True, sharey=True)
    for ax, (title, record) in zip(axes, records.items(), strict=True):
        if healthy is not None:
            ax.plot(*_from_rest_to_rest(healthy), color=GREY, linewidth=1, label="healthy 正常")
        for phase, amps, colour, style in zip(FIVE_WIRE.monitored, record, COLOURS, _PHASE_STYLES, strict=False):
            ax.plot(*_from_rest_to_rest(amps), color=colour, label=phase, **style)
        ax.set(title=title, xlabel="time 时间 (s)", ylabel="current 电流 (A)", xlim=(-0.1, _SHOWN_S))
        ax.label_outer()
    shared_legend(axes)
    return axes


def _from_rest_to_rest(amps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The times and currents of a record, which falls to zero as 1DQJ drops."""
    return INTERVAL_S * np.arange(len(amps) + 1), np.append(amps, 0)
