"""Small fixed inputs, and cut-down trials on them, for the comparisons' probes."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.evaluation.fingerprint import PROBE_EFFORT
from turnout_lib.evaluation.outcome import Outcome, inputs
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.studies.comparisons.trial import trial

PROBE = "probe"


@cache
def small_fleets() -> tuple[Curves, Curves]:
    """Three-phase curves to train and to test on. The faults are mild, so that many predictions are close calls."""
    counts = {NORMAL: 16, "hard unlocking": 8, "shorted diode": 8, "fails to lock": 8}
    train, test = (simulate_fleet("ZYJ7", counts, 8, seed, (0, 0.3)) for seed in (9000, 9001))
    return train, test


def cut_down(model: Any) -> Any:
    """A copy that trains in a moment."""
    names = {path: path.rpartition("__")[2] for path in model.get_params()}
    return clone(model).set_params(**{path: PROBE_EFFORT[name] for path, name in names.items() if name in PROBE_EFFORT})


def probe_trial(
    method: str, candidates: Sequence[Any], train: Any, test: Any, by: str = "label", **extra: Any
) -> pd.DataFrame:
    """A ``trial`` of cut-down candidates. A peer is not run, since its code is not ours: what it is handed is probed."""
    if not hasattr(candidates[0], "handed_over"):
        return trial(0, method, [cut_down(model) for model in candidates], train, {PROBE: test}, by, **extra)
    outcome = Outcome(0)
    handed = np.ravel(clone(candidates[0]).handed_over(inputs(train)))
    # Unlike a plain sum, a sum with uneven weights also changes when the values move to other places.
    outcome.measure(PROBE, method, "input", handed @ np.cos(np.arange(len(handed))))
    return outcome.scores
