"""Departures in physical units, in English and Chinese."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from turnout_lib.curves.container import UNITS
from turnout_lib.station.detect.checks import CHECKS, COLUMN, LEVEL_OF, SHAPE, Check

_SENTENCES = {
    "run": ("throw took {0:.1f} s, usually {1:.1f} s", "动作用时 {0:.1f} s，通常为 {1:.1f} s"),
    "delay": ("motor started after {0:.2f} s, usually {1:.2f} s", "电机在 {0:.2f} s 后启动，通常为 {1:.2f} s"),
    "rest": ("record ran on for {0:.1f} s, usually {1:.1f} s", "动作结束后记录持续 {0:.1f} s，通常为 {1:.1f} s"),
    "step time": ("indication step lasted {0:.2f} s, usually {1:.2f} s", "小台阶持续 {0:.2f} s，通常为 {1:.2f} s"),
    "no step": ("no indication step, usually {1:.2f} s long", "没有小台阶，通常持续 {1:.2f} s"),
    "step phases": ("indication step on {0:.0f} phases, usually {1:.0f}", "小台阶出现在 {0:.0f} 相，通常为 {1:.0f} 相"),
    "imbalance": ("phases differ by {0:.0%}, usually {1:.0%}", "三相相差 {0:.0%}，通常为 {1:.0%}"),
    "level": ("running {what} {0}, usually {1}", "动作{what} {0}，通常为 {1}"),
    "peak": ("peak {what} {0}, usually {1}", "{what}峰值 {0}，通常为 {1}"),
    "step": ("indication step {0}, usually {1}", "小台阶 {0}，通常为 {1}"),
    "ripple": ("{what} ripple {0}, usually {1}", "{what}纹波 {0}，通常为 {1}"),
    "waves": ("{what} swings by {0}, usually {1}", "{what}波动 {0}，通常为 {1}"),
    "dip": ("{what} dips by {0}, usually {1}", "{what}瞬间下跌 {0}，通常为 {1}"),
    "spike": ("{what} spikes by {0}, usually {1}", "{what}瞬间上冲 {0}，通常为 {1}"),
    "shape": ("{what} {0} at {at:.1f} s, usually {1}", "{at:.1f} s 处{what}为 {0}，通常为 {1}"),
}
_QUANTITIES = {"A": ("current", "电流"), "W": ("power", "功率"), "V": ("voltage", "电压"), "": ("level", "数值")}
PHRASES = {
    "dead": ("the motor drew nothing", "电机没有电流"),
    "gaps": ("not checked: channel {} is missing or has gaps", "未检查：{} 通道缺失或有断点"),
    "few": (
        "not checked: too few throws of this kind to compare with; give --history",
        "未检查：同类曲线太少，无法比较；请提供 --history",
    ),
    "odd": ("unlike the other machines: ", "与同类转辙机不同："),
    "wear": ("risen {:.0%} over its baseline: ", "比基准上升 {:.0%}："),
    "model": (
        "the trained model sees this fault; no single measure stands out",
        "已训练的模型判为此故障；各单项指标无明显异常",
    ),
    "strange": ("unlike any curve that the model was trained on", "与模型训练过的曲线都不相似"),
    "unchecked step": (
        "the indication step couldn't be checked: the reference has none",
        "无法检查小台阶：参考曲线中没有小台阶",
    ),
}
Pair = tuple[str, str]


def sentence(column: int, values: np.ndarray, usual: np.ndarray, throw: Mapping[str, Any]) -> Pair:
    """One check's value beside its usual one."""
    check = CHECKS[column]
    unit = UNITS.get("power" if check.signal == "power" else throw["kind"].split()[0], "")
    kind = "no step" if "step" in check.kind and not values[COLUMN["drive step time"]] else check.kind
    column = COLUMN["drive step time"] if kind == "no step" else column
    pair = [
        _physical(CHECKS[column], side[column], np.exp(side[COLUMN[f"{check.signal} level"]]), unit)
        for side in (values, usual)
    ]
    at = throw["start_s"] + np.mean(check.span) * np.exp(values[COLUMN["drive run"]])
    english, chinese = (
        text.format(*pair, what=what, at=at) for text, what in zip(_SENTENCES[kind], _QUANTITIES[unit], strict=True)
    )
    return english, chinese


def _physical(check: Check, value: float, level: float, unit: str) -> float | str:
    if check.kind in ("level", "peak"):
        amount = np.exp(value)
    elif check.kind in ("ripple", "waves"):  # a mean second difference is about twice the standard deviation
        amount = level * np.exp(value) / 2
    elif check.kind in ("step", "dip", "spike", "shape"):
        amount = level * value
    else:
        return float(np.exp(value)) if check.kind == "run" else value
    return f"{amount:.{0 if amount >= 50 or unit == 'W' else 2 if amount >= 0.095 else 3}f} {unit}".strip()


def leading(z: np.ndarray, values: np.ndarray, usual: np.ndarray, sigmas: float, most: int = 3) -> list[int]:
    """The checks worth telling, gravest first: one of each sort, and the plain ones before the details that they explain."""
    sizes, moved = np.nan_to_num(np.abs(z)), values - usual
    # Shape is relative to the level, so a part that stayed as it was looks changed when the rest has moved.
    apparent = SHAPE & (np.abs(moved + moved[LEVEL_OF]) < 0.5 * np.abs(moved))
    if abs(moved[COLUMN["drive run"]]) > np.log(
        1.5
    ):  # and the parts of a stalled or broken throw aren't the usual parts
        apparent = np.array([check.kind in ("shape", "ripple", "waves", "dip", "spike") for check in CHECKS])
    told = (sizes > sigmas) & ~apparent
    plain = {"run": 30, "imbalance": 10, "level": 5, "dip": 3}
    ranked = sorted(
        np.flatnonzero(told if told.any() else sizes > sigmas).tolist(),
        key=lambda j: -sizes[j] * plain.get(CHECKS[j].kind, 1),
    )
    sorts = ["step" if "step" in CHECKS[j].kind else CHECKS[j].kind for j in ranked]
    return [j for n, j in enumerate(ranked) if sorts[n] not in sorts[:n]][:most]
