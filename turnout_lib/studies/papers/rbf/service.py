"""The RBF chapter's leak-free predictions, priced as a maintainer would price them."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Interval, interval
from turnout_lib.evaluation.outcome import LEAK_FREE
from turnout_lib.studies.papers.rbf import protocol as rbf
from turnout_lib.studies.papers.rbf.costs import FAULT_RATE, PER_THROWS, service_cost

#: A user's own costs of calling faults normal.
Missed = Mapping[str, float] | None
_METHODS = (
    rbf.MODEL,
    rbf.PLAIN,
    rbf.WEIGHTED,
    rbf.LEAST_COST,
    rbf.REPAIRED,
    rbf.SVM_ON_STATISTICS,
    rbf.LEAST_COST_ON_STATISTICS,
    rbf.EVOLVED_FOR_SERVICE,
    rbf.LEAST_COST_IN_SERVICE,
)


def service_table(evidence: Evidence, missed: Missed = None) -> pd.DataFrame | None:
    """Each method under both price lists; None unless normal curves were trained on, and both kinds were tested on."""
    rates = [evidence.draws(LEAK_FREE, rbf.MODEL, rate).estimate for rate in ("miss rate", "false alarm rate")]
    if rbf.EVOLVED_FOR_SERVICE not in evidence.methods(LEAK_FREE) or np.isnan(rates).any():
        return None
    methods = _methods(evidence)
    table = evidence.table(LEAK_FREE, {"cost": ".2f", "miss rate": ".1%", "false alarm rate": ".1%"}, methods)
    table.insert(
        0, f"visits per {PER_THROWS:,} throws", [format(_visits(evidence, name, missed), ".0f") for name in methods]
    )
    return table.rename(columns={"cost": "paper's cost"})


def service_findings(evidence: Evidence, missed: Missed = None) -> list[str]:
    """What each price list would have a depot choose, and what the price list does to one and the same rule."""
    methods = _methods(evidence)
    by_paper = min(methods, key=lambda name: evidence.draws(LEAK_FREE, name, "cost").estimate)
    by_maintainer = min(methods, key=lambda name: _visits(evidence, name, missed).value)
    most_alarms = max(methods, key=lambda name: _false_alarms(evidence, name))
    wasted = _false_alarms(evidence, most_alarms) * (1 - FAULT_RATE) * PER_THROWS
    loudest = f"“{most_alarms}” raises the most false alarms: {wasted:.0f} wasted visits in {PER_THROWS:,} throws."
    if not wasted:
        loudest = "No method raised a false alarm."
    findings = [
        f"The paper's costs favour “{by_paper}”, which costs a maintainer {_visits(evidence, by_paper, missed).value:.0f} visits. "
        f"The fewest visits are {_visits(evidence, by_maintainer, missed).value:.0f}, for “{by_maintainer}”. "
        "Where intervals overlap, take neither method as the winner.",
        f"{loudest} Never raising an alarm at all would cost {_cost_of_silence(evidence, missed):.0f}.",
    ]
    if {rbf.LEAST_COST_IN_SERVICE, rbf.LEAST_COST_ON_STATISTICS} <= set(methods):
        before = _false_alarms(evidence, rbf.LEAST_COST_ON_STATISTICS)
        after = _false_alarms(evidence, rbf.LEAST_COST_IN_SERVICE)
        findings.append(
            f"One SVM on statistics, deciding by least expected cost, flags {before:.1%} of normal throws under the "
            f"paper's costs, and {after:.1%} under the maintainer's. Only the price list differs."
        )
    return findings


def _methods(evidence: Evidence) -> list[str]:
    return [name for name in _METHODS if name in evidence.methods(LEAK_FREE)]


def _visits(evidence: Evidence, method: str, missed: Missed) -> Interval:
    return interval(np.maximum(evidence.draws(LEAK_FREE, method, partial(service_cost, missed=missed)), 0))


def _false_alarms(evidence: Evidence, method: str) -> float:
    return evidence.draws(LEAK_FREE, method, "false alarm rate").estimate


def _cost_of_silence(evidence: Evidence, missed: Missed) -> float:
    confusion = evidence.confusion(LEAK_FREE, rbf.MODEL)
    silent = (0 * confusion).assign(**{NORMAL: confusion.sum(axis=1)})
    return float(service_cost(silent.to_numpy(), confusion.index.tolist(), missed))
