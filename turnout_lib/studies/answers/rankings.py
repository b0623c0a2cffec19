"""Who leads on each data set, and whether the order on simulated data holds on real data."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Draws
from turnout_lib.studies.standings import leaders, pooled


def estimates(draws: Mapping[str, np.ndarray]) -> pd.Series:
    """Each method's estimate."""
    return pd.Series({method: values.view(Draws).estimate for method, values in draws.items()})


def gap_table(evidence: Evidence, setting: str, score: str) -> pd.DataFrame:
    """Each method's score, best first, and how far it lies behind the leader."""
    found = leaders(evidence, setting, score)
    table = evidence.table(setting, {score: ".1%"}, found.order)
    gaps = {method: format(gap, "+.1%") for method, gap in found.gaps.items()}
    return table.assign(**{"less the leader's": pd.Series({found.best: ""} | gaps, dtype=object)})


def side_by_side(sets: Mapping[str, tuple[Evidence, Sequence[str]]]) -> pd.DataFrame:
    """The macro-F1 of the methods (rows) that ran in every one of these groups, each a study and some of its settings."""
    columns = {f"macro-F1, {name} (%)": estimates(pooled(*group, "macro-F1")) for name, group in sets.items()}
    return 100 * pd.DataFrame(columns).dropna()
