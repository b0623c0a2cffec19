"""A station's data as the papers' methods can take it, with a note for everything that is left out."""

import numpy as np

from turnout_lib.evaluation.splits import TEST_SHARE, Data, split, with_units
from turnout_lib.methods.partition import thin

MIN_LABELLED = 20


class Unavailable(Exception):
    """The rest of a chapter can't run on this data. The message says what it needs; a build ends the page there."""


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
    train, test = split(known, TEST_SHARE, seed)
    if len(set(train.labels)) < 2 or not len(test):
        raise Unavailable(
            "This chapter tests on machines that it didn't train on, so it needs two classes or more on the training "
            "machines. Label more records, on more machines."
        )
    return known
