"""References as a table, and each as the grey band behind a curve."""

import numpy as np
import pandas as pd

from turnout_lib.station.detect.columns import CENTRES, DRIVE, NAMES, POWER, SIGNALS
from turnout_lib.station.detect.measures import unit_of

#: The band is this many standard deviations to each side of the reference.
HALF_WIDTH = 2.5
#: How long the edges of the inrush and of the step take to draw.
_EDGE_S = 0.04
_SPREADS = [f"{name} spread" for name in NAMES]


def reference_table(names: pd.Series, kinds: pd.Series, centres: np.ndarray, spreads: np.ndarray) -> pd.DataFrame:
    """A row for each reference among these throws', by its name."""
    first = np.flatnonzero(~names.duplicated() & (names != ""))
    table = pd.DataFrame(np.hstack([centres[first], spreads[first]]), columns=[*NAMES, *_SPREADS])
    return table.assign(kind=kinds.to_numpy()[first]).set_axis(pd.Index(names.iloc[first], name="reference_id"))


def band(reference: pd.Series, start_s: float) -> dict[str, np.ndarray]:
    """For each unit: seconds, and the low and high edge of the reference, for a motor that starts at ``start_s``.

    Its middle is the usual values that a reason quotes. Of three phases, it is their mean, widened by their imbalance.
    """
    values = dict(zip(reference.index.tolist(), reference.to_numpy(), strict=True))  # a Series is slow to look up in
    units = {DRIVE: unit_of(values["kind"]), POWER: "W"}
    recorded = [signal for signal in SIGNALS if pd.notna(values[f"{signal} level"])]
    return {units[signal]: _of_signal(values, signal, start_s) for signal in recorded}


def _of_signal(reference: dict[str, float], signal: str, start_s: float) -> np.ndarray:
    def usual(name: str) -> tuple[float, float]:
        return reference[f"{signal} {name}"], reference[f"{signal} {name} spread"]

    run_s = np.exp(reference["run"])
    stop_s = start_s + run_s
    level, level_spread = usual("level")
    between_phases = reference["imbalance"] / 2 / HALF_WIDTH if signal == DRIVE else 0
    nothing = (-np.inf, 0.0)
    points = [(start_s - _EDGE_S, *nothing), (start_s, *usual("peak"))]
    for part, share in enumerate(CENTRES):
        height, spread = usual(f"profile {part}")
        points.append((start_s + share * run_s, level + height, np.hypot(spread, level_spread) + between_phases))
    points.append((stop_s - _EDGE_S, *points[-1][1:]))
    if reference["step time"] > 0 and pd.notna(usual("step")[0]):
        points += [(stop_s, *usual("step")), (stop_s + reference["step time"] - _EDGE_S, *usual("step"))]
    points.append((points[-1][0] + _EDGE_S, *nothing))
    seconds, centre, spread = np.array(points, dtype=float).T
    middle = np.exp(centre)
    half = np.minimum(HALF_WIDTH * spread, 1) * middle
    return np.array([np.maximum.accumulate(seconds), middle - half, middle + half])
