"""Like machines: groups that are clearly apart in level, timing or the indication step."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from turnout_lib.station.detect.checks import CHECKS, COLUMN, NAMES

FLOORS = np.array([check.floor for check in CHECKS])
STEP = np.array(["step" in check.kind for check in CHECKS])
#: Humps differ between machines with longer tails than levels and times do.
_TAILS = np.array([1.3 if check.kind in ("shape", "spike", "dip") else 1.0 for check in CHECKS])
#: A group smaller than this, in machines and as a share, is taken for faults and not for a population.
FEWEST, SMALLEST_SHARE = 5, 0.12
#: What may part two populations, and by how much at least.
_GAPS = {"drive step time": 0.3, "drive level": 0.25, "drive run": 0.2, "drive delay": 0.2}


def spread(departures: np.ndarray, floors: np.ndarray | float = FLOORS) -> np.ndarray:
    """Each column's standard deviation, judged by its middle and by its flanks, and blind to its outliers."""
    sizes = np.abs(departures)
    middle = median(sizes) / 0.674
    return np.fmax(middle, quantile(np.where(sizes > 6 * np.hypot(middle, floors), np.nan, sizes), 0.9) / 1.645)


def quantile(values: np.ndarray, share: float) -> np.ndarray:
    """A quantile of each column that passes over NaN, much faster than NumPy's on many small tables."""
    ordered, at = np.sort(values, axis=0), share * np.maximum(np.isfinite(values).sum(axis=0, keepdims=True) - 1, 0)
    low, high = (np.take_along_axis(ordered, edge(at).astype(int), axis=0) for edge in (np.floor, np.ceil))
    return (low + (at % 1) * (high - low))[0]


def median(values: np.ndarray) -> np.ndarray:
    """The median of each column, passing over NaN."""
    return quantile(values, 0.5)


@dataclass
class Population:
    """The typical throw of like machines, how much their throws differ, and how many machines they are."""

    centre: np.ndarray
    spread: np.ndarray
    machines: int

    @classmethod
    def of(cls, throws: pd.DataFrame, machines: int) -> "Population":
        """Describe these throws. Few throws give a wide spread."""
        centre = throws[NAMES].median().to_numpy()
        return cls(
            centre,
            np.hypot(spread(throws[NAMES].to_numpy() - centre), FLOORS) * _TAILS * (1 + 4 / len(throws)),
            machines,
        )

    def misfit(self, values: np.ndarray) -> np.ndarray:
        """How badly each throw fits. No one check, and no one fault, can outvote the rest."""
        z = np.minimum(((values - self.centre) / self.spread) ** 2, 16) + 2 * np.log(self.spread)
        return np.nansum(z[:, ~STEP], axis=1) + z[:, COLUMN["drive step time"]]


def find_populations(throws: pd.DataFrame, machine: pd.Series) -> list[Population]:
    """The populations among throws of one kind of record."""
    typical = throws[list(_GAPS)].groupby(machine).median()
    return [Population.of(throws[machine.isin(members)], len(members)) for members in _split(typical)]


def _split(typical: pd.DataFrame) -> list[pd.Index]:
    fewest = max(FEWEST, int(np.ceil(SMALLEST_SHARE * len(typical))))
    for name, least in _GAPS.items():
        values = typical[name].sort_values()
        gaps = np.diff(values)[fewest - 1 : len(values) - fewest]
        if len(values) >= 2 * fewest:
            low, high = values.iloc[: fewest + gaps.argmax()], values.iloc[fewest + gaps.argmax() :]
            scatter = max(float(spread((side - side.median()).to_numpy(), least)) for side in (low, high))
            if high.median() - low.median() > max(least, 5 * scatter) and gaps.max() > 2 * scatter:
                return _split(typical.loc[low.index]) + _split(typical.loc[high.index])
    return [typical.index]
