"""Where on a curve its departure lies."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from turnout_lib.station.detect.checks import CHECKS, COLUMN, SHAPE


def abnormal_stretch(
    columns: list[int],
    excess: np.ndarray,
    values: np.ndarray,
    usual: np.ndarray,
    throw: Mapping[str, Any],
    signal: np.ndarray,
) -> tuple[float, float]:
    """The seconds between which the gravest of ``columns`` departs. ``excess`` is over 1 on every check that does."""
    top, kinds, start, dt = CHECKS[columns[0]], [CHECKS[j].kind for j in columns], throw["start_s"], throw["interval_s"]
    run, usual_run = np.exp([values[COLUMN["drive run"]], usual[COLUMN["drive run"]]])
    stop, length, rises = start + run, signal.shape[1] * dt, np.nan_to_num(excess) * SHAPE
    humps = [CHECKS[j].span for j in np.flatnonzero(rises > max(1, rises.max() / 5))]
    first = round((start + 0.1 * min(run, usual_run)) / dt)
    body = signal[:, first : round(stop / dt)]
    if top.kind == "run" and run < usual_run:
        left, right = start if {"level", "imbalance"} & set(kinds) or run > 0.8 * usual_run else stop, length
    elif top.kind == "run" and run > 1.5 * usual_run and not values[COLUMN["drive step time"]]:
        level, usual_level = np.exp([values[COLUMN["drive level"]], usual[COLUMN["drive level"]]])
        easy = (
            np.flatnonzero(body.max(axis=0) < (level + usual_level) / 2)
            if level > 1.03 * usual_level
            else [len(body[0])]
        )
        left, right = min((first + easy[-1]) * dt if len(easy) else start, start + usual_run), length
    elif "step" in top.kind or top.kind == "rest":
        left, right = stop, length
    elif top.kind == "delay":
        left, right = 0, max(start, usual[COLUMN["drive delay"]])
    elif top.kind in ("dip", "spike") and body.size:
        away = ((body - np.median(body, axis=1, keepdims=True)) * (-1 if top.kind == "dip" else 1)).max(axis=0)
        hits = first + np.flatnonzero(away >= 0.6 * away.max())
        left, right = hits[0] * dt, (hits[-1] + 1) * dt
    else:
        spans = humps if humps and top.kind in ("shape", "run", "waves") else [top.span]
        left, right = start + run * np.min(spans), start + run * np.max(spans)
    left = min(left, length - dt)
    return round(left, 2), round(min(max(right, left + dt), length), 2)
