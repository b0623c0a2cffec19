"""Curves that the mechanism explains: several drives on one turnout, a crossover, and a machine whose blades are blocked."""

from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np

from turnout_lib.curves.container import INTERVAL_S
from turnout_lib.plots.style import COLOURS, GREY, panels
from turnout_lib.railway.circuits import FIVE_WIRE, FOUR_WIRE, Circuit
from turnout_lib.railway.faults import HEALTHY, Fault
from turnout_lib.railway.throw import throw

#: Drives start one after another, so that their inrushes don't add up.
_STAGGER_S = 0.3


def several_drives() -> np.ndarray:
    """Three drives of one turnout, each with its own record, when all is well and when the third can't lock."""
    axes = _pair("all three lock 三个牵引点都锁闭", "the third can't lock 第三牵引点不能锁闭")
    for ax, last in zip(axes, (HEALTHY, Fault(blocks_at=0.93)), strict=True):
        for number, fault in enumerate((HEALTHY, HEALTHY, last)):
            _trace(ax, _record(FIVE_WIRE, fault), COLOURS[number], f"J{number + 1}", number * _STAGGER_S)
        ax.legend(ncols=3)
    return axes


def crossover() -> np.ndarray:
    """The one record of a DC crossover, whose second machine is fed through the first, and the same with that one dead."""
    axes = _pair("both ends throw 两端都转换", "the second never starts 第二动未启动")
    record = _record(FOUR_WIRE)
    both = np.concatenate([np.trim_zeros(record.round(2), "b"), record[2:]])
    _trace(axes[0], both, COLOURS[0])
    _trace(axes[1], both, GREY)
    _trace(axes[1], record, COLOURS[1])
    return axes


def held() -> np.ndarray:
    """A DC machine against a stone, with its clutch well set and too loose; and an AC machine, until its cut-off."""
    axes = _pair("DC: the clutch slips 直流：摩擦电流", "AC: until the cut-off 交流：直到限时切断")
    stone = Fault(blocks_at=0.6)
    for ax, circuit in zip(axes, (FOUR_WIRE, FIVE_WIRE), strict=True):
        _trace(ax, _record(circuit), GREY, "healthy 正常")
        _trace(ax, _record(circuit, stone), COLOURS[1], "blocked 卡阻")
    loose = replace(FOUR_WIRE, slipping_amps=1.5)
    _trace(axes[0], _record(loose, Fault(blocks_at=0.85)), COLOURS[0], "loose clutch 摩擦联结器过松")
    for ax in axes:
        ax.legend()
    return axes


def _pair(*titles: str) -> np.ndarray:
    axes = panels(len(titles), height=2.7, sharex=True, sharey=True)
    for ax, title in zip(axes, titles, strict=True):
        ax.set(title=title, xlabel="time 时间 (s)")
    axes[0].set_ylabel("current 电流 (A)")
    return axes


def _record(circuit: Circuit, fault: Fault = HEALTHY) -> np.ndarray:
    """The first channel of a throw, from rest to rest, unless the motor is still running at the end."""
    return np.array([moment.amps[0] for moment in throw(circuit, fault).moments])


def _trace(ax: plt.Axes, amps: np.ndarray, colour: str, label: str = "", delay_s: float = 0) -> None:
    ax.plot(delay_s + INTERVAL_S * np.arange(len(amps)), amps, color=colour, label=label, linewidth=1.5)
