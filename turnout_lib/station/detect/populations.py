"""Like machines: groups that are clearly apart in their recorder, their level or their timing."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from turnout_lib.curves.container import PHASES
from turnout_lib.station.detect.columns import BETWEEN, FLOOR, NAMES, STEP, STEP_TIME, UNLIKE, load_scale, of_kind
from turnout_lib.station.detect.spread import MEDIAN_DISTANCE, robust_spread

#: Fewer throws of a kind than this say nothing about what is healthy.
FEWEST_THROWS = 8
#: A group is a population, and not a set of faulty machines, if it has so many machines and this share of the series ...
FEWEST_MACHINES, SMALLEST_SHARE = 5, 0.12
#: ... or, however few its machines, this share.
LARGE_SHARE = 0.4
#: The measures that may divide machines into two populations, and the least difference in each that does.
_GAPS = {"step time": 0.3, "drive level": 0.25, "run": 0.2}
#: No fault moves the idle time before a throw. So machines that differ by this much in it have different recorders, and
#: one of those may not record the step at all.
_OTHER_RECORDER_S = 0.2
#: The assumed spread between machines counts for as much as this many machines.
PRIOR_MACHINES = 3
#: Humps differ between machines with longer tails than levels and times do.
_TAILS = np.where(np.isin(np.arange(len(NAMES)), of_kind("profile", "spike", "dip")), 1.3, 1.0)
#: In choosing a throw's population, no measure counts as further off than this many standard deviations.
_FURTHEST = 4
#: Each of these counts once in that choice.
_MAIN = of_kind("run", "step time", "level", "peak")
#: These move together, so all of them count as only so many measures.
_DETAILS, _DETAILS_WEIGH = of_kind("profile", "ripple"), 2


@dataclass(frozen=True)
class Population:
    """The typical throw of like machines, how much their throws differ, and the least difference that is ``unlike`` them."""

    name: str
    centre: np.ndarray
    spread: np.ndarray
    unlike: np.ndarray
    machines: int
    start_s: float
    interval_s: float

    @classmethod
    def of(cls, throws: pd.DataFrame) -> "Population":
        """Describe these throws. Few machines give a wide spread."""
        centre = throws[NAMES].median()
        if centre["step time"] == 0:
            centre.iloc[np.setdiff1d(STEP, STEP_TIME)] = np.nan
        machines = throws["machine"].nunique()
        first = throws.iloc[0]
        scale = load_scale(np.array([is_alternating(first["kind"])]))[0]
        seen = np.nan_to_num(robust_spread(throws[NAMES] - centre)) * _TAILS
        variance = (machines * seen**2 + PRIOR_MACHINES * (BETWEEN * scale) ** 2) / (machines + PRIOR_MACHINES)
        return cls(
            name=f"like {first['series_key']}",
            centre=centre.to_numpy(dtype=np.float32),
            spread=np.sqrt(variance).astype(np.float32),
            unlike=UNLIKE * scale,
            machines=machines,
            start_s=throws["start_s"].median(),
            interval_s=throws["interval_s"].median(),
        )

    def misfit(self, throws: pd.DataFrame) -> np.ndarray:
        """How badly each throw fits, as a Gaussian's negative log-likelihood. Each term is capped, so that no fault decides it."""
        spread = np.hypot(self.spread, FLOOR)
        terms = np.minimum(((throws[NAMES].to_numpy() - self.centre) / spread) ** 2, _FURTHEST**2) + 2 * np.log(spread)
        recorder = np.minimum(np.abs(throws["start_s"].to_numpy() - self.start_s) / _OTHER_RECORDER_S, 1)
        details = np.nan_to_num(terms[:, _DETAILS]).mean(axis=1)
        return np.nansum(terms[:, _MAIN], axis=1) + _DETAILS_WEIGH * details + (_FURTHEST * recorder) ** 2


def is_alternating(kind: str) -> bool:
    """Whether the drive of this kind of record is AC current."""
    return kind.partition(" ")[0] in PHASES


def find_populations(throws: pd.DataFrame) -> list[Population]:
    """The populations among throws of one kind of record, each of which has its ``machine`` and ``series``."""
    typical = throws.groupby("series")[[*_GAPS, "start_s", "machine"]].median()
    return [Population.of(throws[throws["series"].isin(members)]) for members in _split(typical)]


def _split(typical: pd.DataFrame) -> list[pd.Index]:
    """Divide the series at a clear gap in one measure, again and again. ``typical`` has each one's medians."""
    for name, least in _GAPS.items():
        ordered = typical.sort_values(name)
        values = ordered[name].to_numpy()
        gaps = np.diff(values)
        for cut in np.argsort(-gaps)[:3] + 1:
            low, high = ordered.iloc[:cut], ordered.iloc[cut:]
            scatter = (
                max(np.median(np.abs(side - np.median(side))) for side in np.split(values, [cut])) / MEDIAN_DISTANCE
            )
            apart = np.median(values[cut:]) - np.median(values[:cut]) > max(least, 5 * scatter)
            if apart and gaps[cut - 1] > max(2 * scatter, least / 2) and _both_are_populations(low, high):
                return _split(low) + _split(high)
    return [typical.index]


def _both_are_populations(one: pd.DataFrame, other: pd.DataFrame) -> bool:
    smaller = min(one, other, key=len)
    share = len(smaller) / (len(one) + len(other))
    apart = (one.median() - other.median()).abs()
    if apart["start_s"] > _OTHER_RECORDER_S and apart["step time"] > _GAPS["step time"] and apart["run"] < _GAPS["run"]:
        return True
    return share >= LARGE_SHARE or (share >= SMALLEST_SHARE and smaller["machine"].nunique() >= FEWEST_MACHINES)
