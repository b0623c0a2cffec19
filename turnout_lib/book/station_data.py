"""A station's data as the papers' methods can take it, with a note for everything that is left out."""

from dataclasses import replace

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.evaluation.splits import Data, split, with_units
from turnout_lib.methods.partition import thin

MIN_LABELLED = 20


class Unavailable(Exception):
    """The rest of a chapter can't run on this data. The message says what it needs; a build ends the page there."""


def commonest_kind(curves: Curves, preferred: tuple[str, ...] = ()) -> Curves:
    """The operations with the commonest set of complete channels, at one interval, and only ``preferred`` channels if any."""
    complete, notes = curves.complete, list(curves.notes)
    if not complete.any():
        raise Unavailable("Every curve has gaps. This chapter needs complete curves.")
    has = np.array(pd.DataFrame(complete[complete.any(axis=1)]).value_counts().idxmax())
    if (liked := has & np.isin(curves.channels, preferred)).any():
        has = liked
    keep, channels = (
        complete[:, has].all(axis=1),
        [name for name, used in zip(curves.channels, has, strict=True) if used],
    )
    if not keep.all():
        notes.append(
            f"{(~keep).sum()} operations with gaps, or without {', '.join(channels)}, are left out of this chapter."
        )
    kept = curves[keep].select(channels)
    return replace(kept.resample(float(np.median(kept.intervals))), notes=notes)


def labelled_part(data: Data, most: int, seed: int) -> Data:
    """The labelled rows, with the largest classes thinned to ``most`` in all; or what a supervised chapter needs."""
    known = data[data.labels != ""]
    classes = len(set(known.labels))
    if len(known) < MIN_LABELLED or classes < 2:
        raise Unavailable(
            f"This chapter trains a classifier, so it needs labels: at least {MIN_LABELLED} labelled records, in two classes "
            f"or more. This data has {len(known)} in {classes}. Add a 'label' column, or give a table with --labels."
        )
    known = with_units(known[thin(known.labels, most, np.random.default_rng(seed))])
    train, test = split(known, 0.3, seed)
    if len(set(train.labels)) < 2 or not len(test):
        raise Unavailable(
            "This chapter tests on machines that it didn't train on, so it needs two classes or more on the training "
            "machines. Label more records, on more machines."
        )
    return known
