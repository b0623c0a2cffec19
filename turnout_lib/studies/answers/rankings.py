"""Who leads on each data set, and whether the order on simulated data holds on real data."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Draws
from turnout_lib.studies.standings import leaders, pooled

#: Rankings whose correlation is at least this, and is not chance, count as much the same.
ALIKE = 0.8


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


def carry_over(table: pd.DataFrame) -> tuple[str, str]:
    """Whether methods (rows) rank alike on simulated data (first column) and real data (second): a verdict, and why."""
    simulated, real = (table[name] for name in table)
    agreement = spearmanr(simulated, real)
    if agreement.statistic <= 0 or agreement.pvalue > 0.05:
        verdict = "show no clear sign of carrying over"
    else:
        verdict = "largely carry over" if agreement.statistic >= ALIKE else "partly carry over"
    moves = simulated.rank(ascending=False, method="min"), real.rank(ascending=False, method="min")
    furthest = (moves[0] - moves[1]).abs().idxmax()
    chance = "p < 0.001" if agreement.pvalue < 0.001 else f"p = {agreement.pvalue:.3f}"
    return verdict, (
        f"Over {len(table)} methods the rank correlation is {agreement.statistic:.2f} ({chance}). "
        f"The leader is {simulated.idxmax()} on simulated data and {real.idxmax()} on real data. The furthest move is "
        f"that of {furthest}, from place {moves[0][furthest]:.0f} to {moves[1][furthest]:.0f}."
    )
