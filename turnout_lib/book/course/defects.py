"""The ways in which the assignment's monitor can be defective. Each can be worked out from the curves, and undone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

#: Takes a true curve, of shape (channels, samples), and gives what the monitor records.
Monitor = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Defect:
    """A kind of defect.

    Attributes
    ----------
    sizes : range
        Its period, delay or length, in samples. One is drawn for each student.
    monitor : callable
        Makes a monitor from that size, the machines' running level and random numbers.
    where_to_look, what_it_is, how_to_undo : (str, str)
        Hints that give away more and more, in English and Chinese. ``{size}`` stands for the size.
    """

    sizes: range
    monitor: Callable[[int, float, Generator], Monitor]
    where_to_look: tuple[str, str]
    what_it_is: tuple[str, str]
    how_to_undo: tuple[str, str]


def _uneven_gain(period: int, level: float, rng: Generator) -> Monitor:
    """The gain sinks slowly and then jumps back. Gains that changed at random would vanish in any moving average."""
    gains = np.roll(np.linspace(1, rng.uniform(0.3, 0.45), period), rng.integers(period))
    return lambda curve: curve * np.resize(gains, curve.shape[1])


def _echo(delay: int, level: float, rng: Generator) -> Monitor:
    strength = rng.uniform(0.45, 0.7)
    return lambda curve: curve + strength * np.pad(curve, ((0, 0), (delay, 0)))[:, : curve.shape[1]]


def _hum(period: int, level: float, rng: Generator) -> Monitor:
    height = level * rng.uniform(0.4, 0.6)
    phase = rng.uniform(0, 2 * np.pi)
    return lambda curve: curve + height * (1 + np.sin(2 * np.pi * np.arange(curve.shape[1]) / period + phase))


def _reversed_blocks(length: int, level: float, rng: Generator) -> Monitor:
    def record(curve: np.ndarray) -> np.ndarray:
        blocks = np.split(curve, range(length, curve.shape[1], length), axis=1)
        return np.hstack([block[:, ::-1] for block in blocks])

    return record


def _wrong_range(start: int, level: float, rng: Generator) -> Monitor:
    gain = rng.choice([rng.uniform(0.3, 0.5), rng.uniform(1.8, 2.5)])
    return lambda curve: curve * np.where(np.arange(curve.shape[1]) < start, 1, gain)


DEFECTS = {
    "uneven gain": Defect(
        range(14, 21),
        _uneven_gain,
        ("Plot the plateau, with a dot for each sample.", "画出平台段，每个采样点画一个点。"),
        (
            "The monitor multiplies successive samples by different gains, and the pattern repeats.",
            "监测设备把相继的采样值乘以不同的增益，这个规律周而复始。",
        ),
        (
            "The pattern repeats every {size} samples, and its largest gain is 1. Measure it on the plateau, and divide by it.",
            "规律每 {size} 个采样点重复一次，最大的增益为 1。在平台段上测出它，再把它除掉。",
        ),
    ),
    "echo": Defect(
        range(12, 31),
        _echo,
        ("Count the starting peaks of a test throw.", "数一数测试曲线上有几个启动峰值。"),
        (
            "The monitor adds a weaker, delayed copy of the signal to itself.",
            "监测设备在信号上叠加了一份减弱并延迟的副本。",
        ),
        (
            "The echo comes {size} samples late. Measure its strength, and subtract it sample by sample from the start.",
            "回波延迟 {size} 个采样点。测出它的强度，再从头开始逐点减去。",
        ),
    ),
    "hum": Defect(
        range(8, 15),
        _hum,
        ("Look at the ends of a record, where the motor is off.", "观察记录的两端，那时电机并没有转动。"),
        (
            "The monitor adds the same wave to every throw, whatever the machine draws.",
            "监测设备在每次动作上都叠加了同一个波形，与转辙机的电流无关。",
        ),
        (
            "The wave repeats every {size} samples, and its lowest point is 0. Measure it on the plateau, and subtract it.",
            "波形每 {size} 个采样点重复一次，最低点为 0。在平台段上测出它，再把它减掉。",
        ),
    ),
    "reversed blocks": Defect(
        range(20, 41),
        _reversed_blocks,
        ("Which side of the starting peak is the steep one?", "启动峰值的哪一侧更陡？"),
        (
            "The monitor stores its samples in blocks, and each block runs backwards.",
            "监测设备把采样值分块存储，而每一块的顺序都是颠倒的。",
        ),
        (
            "A block has {size} samples, and the last has what is left. Turn each one round.",
            "每块有 {size} 个采样点，最后一块是余下的部分。把每一块倒转回来。",
        ),
    ),
    "wrong range": Defect(
        range(30, 51),
        _wrong_range,
        ("Plot many test throws on top of each other.", "把许多条测试曲线叠画在一起。"),
        (
            "At a fixed time the monitor changes its measuring range, and scales the rest wrongly.",
            "监测设备在固定的时刻切换量程，此后的数值都按错误的比例记录。",
        ),
        (
            "The first {size} samples are right. Measure the jump that follows, and divide the rest by it.",
            "前 {size} 个采样点是对的。测出随后跳变的倍数，再把其余部分除以它。",
        ),
    ),
}
