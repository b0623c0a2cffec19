"""The part of a station's mixed data that one model can take."""

from dataclasses import replace

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.errors import InputError


def commonest_kind(curves: Curves, preferred: tuple[str, ...] = ()) -> Curves:
    """The operations with the commonest set of complete channels, at one interval, and only ``preferred`` channels if any."""
    complete, notes = curves.complete, list(curves.notes)
    if not complete.any():
        raise InputError(f"{curves.source}: every curve has long gaps. Models need complete curves.")
    has = np.array(pd.DataFrame(complete[complete.any(axis=1)]).value_counts().idxmax())
    if (liked := has & np.isin(curves.channels, preferred)).any():
        has = liked
    keep, channels = (
        complete[:, has].all(axis=1),
        [name for name, used in zip(curves.channels, has, strict=True) if used],
    )
    if not keep.all():
        notes.append(f"{(~keep).sum()} operations with gaps, or without {', '.join(channels)}, are left out.")
    kept = curves[keep].select(channels)
    return replace(kept.resample(float(np.median(kept.intervals))), notes=notes)
