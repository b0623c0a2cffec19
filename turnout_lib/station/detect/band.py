"""References as a table, and each as the grey band behind a curve."""

import numpy as np
import pandas as pd

from turnout_lib.station.detect.columns import CENTRES, DRIVE, NAMES, SIGNALS
from turnout_lib.station.detect.measures import unit_of

#: The band is this many standard deviations to each side of the reference.
HALF_WIDTH = 2.5
#: How long the edges of the inrush and of the step take to draw.
_EDGE_S = 0.04
_SPREADS = [f"{name} spread" for name in NAMES]
REFERENCE_COLUMNS = [*NAMES, *_SPREADS, "kind"]


def reference_table(names: pd.Series, kinds: pd.Series, centres: np.ndarray, spreads: np.ndarray) -> pd.DataFrame:
    """A row for each reference among these throws', by its name."""
    first = np.flatnonzero(~names.duplicated() & (names != ""))
    table = pd.DataFrame(np.hstack([centres[first], spreads[first]]), columns=[*NAMES, *_SPREADS])
    return table.assign(kind=kinds.to_numpy()[first]).set_axis(pd.Index(names.iloc[first], name="reference_id"))


def bands(references: pd.DataFrame, starts_s: np.ndarray) -> list[dict[str, np.ndarray]]:
    """The band of each of ``references``, for a motor that starts at ``starts_s``.

    A band gives, for each unit, seconds and its low and high edge. Its middle is the usual values that a reason quotes.
    Of three phases, it is their mean, widened by their imbalance.
    """
    drive, power = (_edges(references, signal, starts_s) for signal in SIGNALS)
    return [
        {unit: edges[row] for unit, edges in ((unit_of(str(kind)), drive), ("W", power)) if row in edges}
        for row, kind in enumerate(references["kind"])
    ]


def _edges(references: pd.DataFrame, signal: str, start_s: np.ndarray) -> dict[int, np.ndarray]:
    """One signal's band, by the row of each reference that records it."""

    def usual(name: str) -> tuple[np.ndarray, np.ndarray]:
        return references[name].to_numpy(dtype=float), references[f"{name} spread"].to_numpy(dtype=float)

    level, level_spread = usual(f"{signal} level")
    step = usual(f"{signal} step")
    run_s = np.exp(usual("run")[0])
    step_s = usual("step time")[0]
    stop_s = start_s + run_s
    has_step = (step_s > 0) & ~np.isnan(step[0])
    between_phases = usual("imbalance")[0] / 2 / HALF_WIDTH if signal == DRIVE else 0
    at_rest = np.full(len(level), -np.inf), np.zeros(len(level))

    # Each point is its seconds, the logarithm of its height, and that logarithm's spread.
    points = [(start_s - _EDGE_S, *at_rest), (start_s, *usual(f"{signal} peak"))]
    for part, share in enumerate(CENTRES):
        height, spread = usual(f"{signal} profile {part}")
        points.append((start_s + share * run_s, level + height, np.hypot(spread, level_spread) + between_phases))
    points.append((stop_s - _EDGE_S, *points[-1][1:]))
    of_step = [len(points), len(points) + 1]
    end_s = stop_s + np.where(has_step, step_s, 0)
    points += [(stop_s, *step), (end_s - _EDGE_S, *step), (end_s, *at_rest)]

    seconds, centre, spread = np.array(points).transpose(1, 2, 0)
    middle = np.exp(centre)
    half = np.minimum(HALF_WIDTH * spread, 1) * middle
    edges = np.stack([np.maximum.accumulate(seconds, axis=1), middle - half, middle + half], axis=1)
    stepless = np.delete(edges, of_step, axis=2)
    return {row: (edges if has_step[row] else stepless)[row] for row in np.flatnonzero(~np.isnan(level)).tolist()}
