"""Results by how severe a simulated fault is. The papers' faults were real failures; ours include barely visible ones."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.evaluation.splits import units

#: Equal thirds of the simulator's severity, which runs from 0 to 1.
BANDS = ("slight", "moderate", "severe")


def measure_by_severity(outcome: Outcome, setting: str, method: str, test: Curves, right: np.ndarray) -> None:
    """Keep the share of faults that the method got ``right`` in each band. Data without severities leaves nothing."""
    if "severity" not in test.meta:
        return
    bands = pd.cut(test.meta["severity"], np.linspace(0, 1, len(BANDS) + 1), labels=BANDS, include_lowest=True)
    for band in BANDS:
        if (rows := (bands == band).to_numpy()).any():
            outcome.measure(setting, method, band, right[rows], units(test).of_rows[rows])


def severity_table(evidence: Evidence, setting: str, methods: Sequence[str]) -> pd.DataFrame | None:
    """A row for each method and a column for each band; None if the data had no severities."""
    if not any(evidence.methods(setting, band) for band in BANDS):
        return None
    return evidence.table(setting, dict.fromkeys(BANDS, ".0%"), methods)
