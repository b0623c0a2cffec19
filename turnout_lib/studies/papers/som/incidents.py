"""The first half of the SOM-LSTM paper: does the index flag an incident, and leave normal throws alone?"""

from typing import Any

import numpy as np
from scipy.stats import percentileofscore, spearmanr

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.evaluation.outcome import ASSUMED, LEAK_FREE, PUBLISHED, Outcome
from turnout_lib.evaluation.severity import measure_by_severity
from turnout_lib.methods.health.som import RECENT_THROWS, rise_over_recent
from turnout_lib.studies.papers.som.history import Assessment, assess, histories, is_faulty

INDEX = "SOM"
ONE_UNIT = "one prototype, not a map"
ONE_STAGE = "the whole curve, not three stages"
REPAIRED_INDEX = "repaired: rise over recent throws"
REPAIRED_ONE_UNIT = "one prototype: rise over recent throws"
_VARIANTS: dict[str, dict[str, int]] = {INDEX: {}, ONE_UNIT: {"side": 1}, ONE_STAGE: {"stages": 1}}


def run_alarms(data: Curves, seed: int, quick: bool, *, side: int, iterations: int, **_: Any) -> Outcome:
    """Every protocol on each turnout; then, leak-free, two ablations, and the repair of the map and of its simplest rival."""
    outcome = Outcome(seed)
    settings = {"side": side, "iterations": iterations}
    for history in histories(data):
        for setting in (ASSUMED, PUBLISHED):
            _score(outcome, setting, INDEX, history, assess(history, setting, seed, **settings))
        found = {name: assess(history, LEAK_FREE, seed, **settings | change) for name, change in _VARIANTS.items()}
        found[REPAIRED_INDEX] = _repaired(history, found[INDEX])
        found[REPAIRED_ONE_UNIT] = _repaired(history, found[ONE_UNIT])
        for name, assessment in found.items():
            _score(outcome, LEAK_FREE, name, history, assessment)
    return outcome


def _repaired(history: Curves, plain: Assessment) -> Assessment:
    """The same index less its recent median, and the same rule for the threshold."""
    rise = rise_over_recent(plain.index, min(RECENT_THROWS, plain.cut // 2))
    healthy = ~is_faulty(history[: plain.cut])
    return Assessment(rise, np.nanmax(rise[: plain.cut][healthy], initial=0), plain.cut)


def _score(outcome: Outcome, setting: str, method: str, history: Curves, found: Assessment) -> None:
    test = history[found.cut :]
    index = found.index[found.cut :]
    flagged = index > found.threshold
    faulty = is_faulty(test)
    normal = test.labels == NORMAL
    blocks = test.meta["unit"].to_numpy()
    outcome.measure(setting, method, "all flagged", flagged, blocks)
    for name, rows in {"faults flagged": faulty, "normal flagged": normal}.items():
        if rows.any():
            outcome.measure(setting, method, name, flagged[rows], blocks[rows])
    measure_by_severity(outcome, setting, method, test, flagged)
    if faulty.any() and normal.any():
        # The mean share of normal throws that lie below a faulty one is the area under the ROC curve.
        below = np.minimum(percentileofscore(index[normal], index[faulty], kind="mean") / 100, 1)
        outcome.measure(setting, method, "AUROC", below, blocks[faulty])
    if "wear" in test.meta and normal.sum() > 1:
        outcome.measure(
            setting, method, "wear correlation", spearmanr(index[normal], test.meta["wear"][normal]).statistic
        )
