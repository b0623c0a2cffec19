"""The part of a station's mixed data that one model can take."""

from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.errors import InputError
from turnout_lib.notes import counted


def commonest_kind(curves: Curves, preferred: tuple[str, ...] = ()) -> Curves:
    """The operations that have the commonest set of complete channels, resampled to their median interval.

    If that set includes any of the ``preferred`` channels, only those are kept.
    """
    complete = curves.complete
    if not complete.any():
        raise InputError(f"{curves.source}: every curve has long gaps. Models need complete curves.")
    channel_sets = pd.DataFrame(complete[complete.any(axis=1)])
    chosen = np.array(channel_sets.value_counts().idxmax())
    if (chosen_and_preferred := chosen & np.isin(curves.channels, preferred)).any():
        chosen = chosen_and_preferred
    channels = list(compress(curves.channels, chosen))
    keep = complete[:, chosen].all(axis=1)
    notes = list(curves.notes)
    if not keep.all():
        notes.append(
            f"{counted((~keep).sum(), 'operation is|operations are')} left out, with gaps or without {', '.join(channels)}."
        )
    kept = curves[keep].select(channels)
    return replace(kept.resample(float(np.median(kept.intervals))), notes=notes)
