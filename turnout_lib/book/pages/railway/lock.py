"""The lock in cross-section: drag the drive through a throw, and see which part of the curve it makes."""

import numpy as np

from turnout_lib.book.pages.railway.chart import chart
from turnout_lib.book.pages.railway.widget import display, render
from turnout_lib.curves.container import INTERVAL_S
from turnout_lib.railway.locking import STROKE_MM, Pose, pose
from turnout_lib.railway.parts import Words

_OBSTACLES = {
    0: ("nothing", "无"),
    2: ("a 2 mm gauge", "2 mm 试验片"),
    4: ("a 4 mm gauge", "4 mm 试验片"),
    40: ("a 40 mm stone", "40 mm 的石子"),
}
#: How far the motor drives in each sample, and so the slider's step. It goes on a little, to show how the throw ends.
_DRIVEN_MM = np.arange(0, STROKE_MM + 21, 2)
_LOAD = ("load (typical shape)", "负载（典型形状）")
#: By stage: what is said of an internal lock, and of an external one.
_STAGES: dict[str, tuple[Words, Words]] = {
    "unlocking": (
        (
            "Unlocking. The machine withdraws its own lock. Neither blade moves.",
            "解锁：转辙机解除内部的锁闭，两根尖轨都不动。",
        ),
        (
            "Unlocking. The open blade is already closing. The closed blade stands still while its hook drops free.",
            "解锁：斥离尖轨已经开始移动；密贴尖轨不动，它的锁钩落下解锁。",
        ),
    ),
    "throwing": (
        ("Throwing. The stretcher moves both blades together.", "转换：连接杆带动两根尖轨一起移动。"),
        (
            "Throwing. Both hooks ride on the bar, and both blades move.",
            "转换：两个锁钩都随锁闭杆移动，两根尖轨同时移动。",
        ),
    ),
    "locking": (
        ("Locking. The blades stand still, and the machine locks its rod.", "锁闭：尖轨不再移动，转辙机锁住动作杆。"),
        (
            "Locking. The closed blade's hook is lifted behind the lock block. The other blade finishes opening.",
            "锁闭：密贴一侧的锁钩被抬起，卡在锁闭铁外侧；另一根尖轨继续斥离到位。",
        ),
    ),
    "locked": (("Locked. The motor is cut off, and the indication can come.", "已锁闭：电机断电，可以给出表示。"),) * 2,
    "held": (
        (
            "Held. The blade can't close, so nothing can lock. The clutch slips or the oil overflows, and no indication comes.",
            "受阻：尖轨不能密贴，无法锁闭。摩擦联结器打滑或液压溢流，不会给出表示。",
        ),
    )
    * 2,
}


def lock() -> None:
    """Show the cross-section, for both kinds of lock and each obstacle."""
    throws = [
        [[pose(driven, external, obstacle) for driven in _DRIVEN_MM.tolist()] for obstacle in _OBSTACLES]
        for external in (False, True)
    ]

    def markup(language: int) -> str:
        runs = [
            [
                {
                    "chart": chart(_load(poses), _load(kind[0]), language, _LOAD, at_least=2),
                    "poses": [[round(value, 2) for value in each[:5]] + [each.stage] for each in poses],
                }
                for poses in kind
            ]
            for kind in throws
        ]
        return render(
            "lock.html",
            language,
            obstacles={size: words[language] for size, words in _OBSTACLES.items()},
            last=len(_DRIVEN_MM) - 1,
            interval_s=INTERVAL_S,
            stages={stage: [words[language] for words in kinds] for stage, kinds in _STAGES.items()},
            runs=runs,
        )

    display(markup)


def _load(poses: list[Pose]) -> np.ndarray:
    return np.array([[each.load for each in poses]])
