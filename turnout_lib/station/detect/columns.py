"""The measures that are compared with a reference, and how large a change in each must be to matter.

Levels, times and ripple are logarithms, and the rest are shares or seconds, so a difference of 0.1 is about 10%.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

#: The drive is the phase currents, else the DC current, else power. Power is measured apart where there are currents too.
SIGNALS = DRIVE, POWER = ("drive", "power")
#: The curve shows no edge between the stages of the motor's run, so they are fixed shares of it.
UNLOCKED_AT, LOCKING_FROM = 0.2, 0.85
#: The edges, as shares of the run, of the parts whose levels make the profile. The inrush lies before the first.
EDGES = np.concatenate([[0.04, 0.08, 0.12, 0.16], np.linspace(UNLOCKED_AT, LOCKING_FROM, 14), [0.89, 0.93, 0.965, 1]])
CENTRES = (EDGES[:-1] + EDGES[1:]) / 2
#: The parts of the run whose ripple is measured.
RIPPLE_SPANS = {"unlocking": (0.1, UNLOCKED_AT), "throwing": (UNLOCKED_AT, LOCKING_FROM), "locking": (LOCKING_FROM, 1)}
#: A change of load shows in an AC motor's current at about this share of its size in power, or in DC current.
LOAD_IN_AC_CURRENT = 0.4
#: Greasing can make a throw this much easier than at commissioning: 15%. Any lower, and something may have come loose.
MOST_EASED = 0.16


@dataclass(frozen=True)
class Measure:
    """One measured quantity.

    Attributes
    ----------
    floor : float
        The smallest standard deviation that the charts assume, so that a change too small to matter is never flagged.
    between : float
        The spread between healthy machines that is assumed until there are enough of them to measure it.
    unlike : float
        A machine may differ from like machines by this much and still be healthy.
    drift : float
        The second chart's bound: how far it may move from the commissioning curve, in all. For a rise in level, in time or
        in a part of the run, the station's ``warning_limit`` takes its place.
    rises_only : bool
        Whether a fall is harmless.
    """

    kind: str
    floor: float
    between: float
    unlike: float
    drift: float
    rises_only: bool = False
    signal: str = ""
    part: str = ""

    @property
    def name(self) -> str:
        """Its column."""
        return " ".join(filter(None, (self.signal, self.kind, self.part)))


def _of_signal(signal: str) -> list[Measure]:
    return [
        Measure("level", 0.007, 0.14, 0.5, MOST_EASED, signal=signal),
        Measure("peak", 0.08, 0.3, 1.0, MOST_EASED, signal=signal),
        Measure("step", 0.014, 0.07, 0.35, 0.12, signal=signal),
        Measure("waves", 0.12, 0.4, 1.5, 0.6, True, signal),
        Measure("dip", 0.012, 0.02, 0.3, 0.1, True, signal),
        Measure("spike", 0.012, 0.03, 0.4, 0.1, True, signal),
        *(Measure("ripple", 0.11, 0.4, 1.5, 0.6, True, signal, stage) for stage in RIPPLE_SPANS),
        *(Measure("profile", 0.006, 0.05, 0.25, MOST_EASED, False, signal, str(part)) for part in range(len(CENTRES))),
    ]


MEASURES = [
    Measure("run", 0.006, 0.06, 0.16, MOST_EASED),
    Measure("lead-in", 0.05, 0.05, 0.4, 0.2, True),
    Measure("pause", 0.05, 0.1, np.inf, 0.3, True),
    Measure("step time", 0.045, 0.09, 0.4, 0.11),
    Measure("step phases", 0.1, 0.1, 0.9, 0.1),
    Measure("step dip", 0.04, 0.05, 0.4, 0.1, True),
    Measure("imbalance", 0.005, 0.02, 0.14, 0.05, True),
    Measure("phase gap", 0.012, 0.04, 0.25, 0.08, True),
    Measure("step gap", 0.015, 0.04, 0.3, 0.08, True),
    Measure("voltage", 0.012, 0.03, 0.15, 0.1),
    Measure("voltage swing", 0.015, 0.03, 0.15, 0.1, True),
    Measure("voltage gap", 0.008, 0.02, 0.1, 0.06, True),
    *_of_signal(DRIVE),
    *_of_signal(POWER),
]
NAMES = [measure.name for measure in MEASURES]
COLUMN = {name: column for column, name in enumerate(NAMES)}


@cache
def of_kind(*kinds: str, signal: str | None = None) -> np.ndarray:
    """The columns of these kinds of measure, on one signal or on all."""
    return np.flatnonzero([measure.kind in kinds and signal in (None, measure.signal) for measure in MEASURES])


def by_kind(sizes: Mapping[str, float]) -> np.ndarray:
    """A size for each measure, from one for each kind; 0 for the kinds that aren't named."""
    return np.array([sizes.get(measure.kind, 0) for measure in MEASURES], dtype=np.float32)


def _each(attribute: str) -> np.ndarray:
    return np.array([getattr(measure, attribute) for measure in MEASURES], dtype=np.float32)


FLOOR, BETWEEN, UNLIKE, DRIFT = map(_each, ("floor", "between", "unlike", "drift"))
RISES_ONLY = _each("rises_only").astype(bool)
RUN, STEP_TIME, VOLTAGE = COLUMN["run"], COLUMN["step time"], COLUMN["voltage"]
LEVEL = {signal: COLUMN[f"{signal} level"] for signal in SIGNALS}
#: The profile is relative to its own signal's level.
PROFILE = {signal: of_kind("profile", signal=signal) for signal in SIGNALS}
STEP = of_kind("step", "step time", "step phases", "step dip", "step gap")
PARTS = of_kind("profile")
#: The columns of the level, the power and the time: what a throw costs the machine.
EFFORT = np.array([LEVEL[DRIVE], LEVEL[POWER], RUN])


def parts_between(first: float, last: float) -> np.ndarray:
    """The columns of the parts that lie between these shares of the run, on both signals."""
    return np.concatenate([parts[(first < CENTRES) & (last > CENTRES)] for parts in PROFILE.values()])


#: Where the lock's two humps lie. The first begins after a DC motor's inrush has died away.
UNLOCK, LOCK = parts_between(0.12, 0.3), parts_between(0.75, 1)
#: The parts that the inrush reaches into.
AFTER_INRUSH = parts_between(0, 0.16)
#: The verdicts' columns of wear. Each is the largest rise among these measures.
RISES = {
    "rise_level": EFFORT[:1], "rise_power": EFFORT[1:2], "rise_time": EFFORT[2:], "rise_lock": LOCK, "rise_unlock": UNLOCK,
}  # fmt: skip
#: For each column of ``PARTS``, that of the level which it is relative to.
LEVEL_OF_PART = np.repeat(list(LEVEL.values()), len(CENTRES))


def load_scale(alternating: np.ndarray) -> np.ndarray:
    """For each throw and measure, what a size meant for power must be multiplied by."""
    scale = np.ones((len(alternating), len(NAMES)), dtype=np.float32)
    scale[np.ix_(alternating, of_kind("level", "profile", signal=DRIVE))] = LOAD_IN_AC_CURRENT
    return scale
