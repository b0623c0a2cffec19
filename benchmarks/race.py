"""Time two ways of doing the same work."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.simulated import known_faults
from turnout_lib.simulate.fleet import simulate_fleet

PLAIN = "our own plain version"
#: No method was developed on data of this seed.
SEED = 7000
#: Work is repeated until it has taken this long, at most five times, and the best time counts.
PATIENCE_S = 3.0


@dataclass
class Row:
    """One line of the results. ``other`` is the seconds of what it stands ``beside``."""

    work: str
    size: str
    seconds: float
    beside: str = ""
    other: float | None = None
    remark: str = ""

    def cells(self) -> dict[str, str]:
        """The row as it is printed."""
        ratio = self.other / self.seconds if self.other else None
        return {
            "Work": self.work,
            "Input": self.size,
            "Ours, s": f"{self.seconds:.3g}",
            "Beside": self.beside,
            "Its time, s": f"{self.other:.3g}" if self.other else "",
            "Ratio": f"{ratio:.1f}×" if ratio else "",
            "Remark": self.remark,
        }


def timed(work: Callable[[], Any], once: bool = False) -> tuple[float, Any]:
    """The seconds that ``work`` takes, and its result."""
    times: list[float] = []
    while not times or (not once and len(times) < 5 and sum(times) < PATIENCE_S):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def fleet(kind: str, size: int, seed: int = SEED) -> Curves:
    """Simulated throws, of which three quarters are faults."""
    faults = known_faults(kind)
    each = size * 3 // 4 // len(faults)
    return simulate_fleet(kind, {NORMAL: size - each * len(faults), **dict.fromkeys(faults, each)}, 25, seed)
