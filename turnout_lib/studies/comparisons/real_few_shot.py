"""Error against the number of examples of each class on real data: ours, the peers and the field's rivals, untuned."""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.datasets.archive import ARCHIVE, load_archive
from turnout_lib.datasets.downloads import published_hashes
from turnout_lib.datasets.hydraulic import TRAINING_PRESSURES
from turnout_lib.datasets.rigs import RIGS, split_rig
from turnout_lib.methods.partition import thin
from turnout_lib.methods.peers import AEON
from turnout_lib.methods.table import CURVE_METHODS, FIELD_RIVALS, OURS, Request
from turnout_lib.studies.comparisons.probes import probe_trial, small_fleets
from turnout_lib.studies.comparisons.trial import trial
from turnout_lib.studies.study import Study

ALL = "all"
SETS = (*RIGS, *ARCHIVE)
#: No part of these had any say in the classifier's design. Of the other sets, the training parts did.
LEFT_OUT = ("ArrowHead", "ItalyPowerDemand", "JapaneseVowels")
#: The labelled examples of a class that a model gets.
SHOTS = (1, 2, 5, 20)
SEEDS = (0, 1, 2)
#: Test sets are thinned to this size, since the slowest peer takes up to a tenth of a second for a curve.
TEST_CURVES = 200


def _model(method: str, seed: int) -> object:
    return CURVE_METHODS[method].build(Request(seed))


def few_of_each(curves: Curves, shots: int, seed: int) -> Curves:
    """So many curves of each class, the healthy one included, drawn at random."""
    return curves[thin(curves.labels, shots * len(set(curves.labels)), np.random.default_rng([seed, shots]))]


def jobs(method: str) -> list[partial]:
    """Each seed draws its own examples. A setting reads ``ACSF1: 5`` or ``ACSF1: all``.

    The two rigs have no setting ``all`` here: the studies ``actuator`` and ``hydraulic`` hold that. The
    field's rivals are meant for machines, and run on those alone.
    """
    found = []
    for name in RIGS if method in FIELD_RIVALS else SETS:
        train, test = load_archive(name) if name in ARCHIVE else split_rig(name)
        test = test[thin(test.labels, TEST_CURVES, np.random.default_rng(0))]
        smallest_class = pd.Series(train.labels).value_counts().min()
        cells = [(n, seed, few_of_each(train, n, seed)) for n, seed in product(SHOTS, SEEDS) if n < smallest_class]
        whole = [(ALL, SEEDS[0], train)] if name in ARCHIVE else []
        for size, seed, examples in (*cells, *whole):
            found.append(partial(trial, seed, method, [_model(method, seed)], examples, {f"{name}: {size}": test}))
    return found


def probe(method: str) -> pd.DataFrame:
    """Two examples of each class of a small simulated fleet."""
    train, test = small_fleets()
    return probe_trial(method, [_model(method, 0)], few_of_each(train, 2, 0), test)


STUDY = Study(
    "real_few_shot",
    {method: _model(method, 0) for method in (OURS, *AEON, *FIELD_RIVALS)},
    jobs,
    probe,
    data=lambda: [
        published_hashes("actuator"),
        published_hashes("hydraulic"),
        TRAINING_PRESSURES,
        SETS,
        SHOTS,
        SEEDS,
        TEST_CURVES,
    ],
)
