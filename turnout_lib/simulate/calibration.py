"""Simulated healthy curves beside a real station's, as percentiles of scalar statistics."""

import pandas as pd

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.curves.statistics import vital_signs
from turnout_lib.files import SHIPPED
from turnout_lib.simulate.fleet import simulate_fleet

PERCENTILES = (5, 25, 50, 75, 95)


def percentiles(curves: Curves) -> pd.DataFrame:
    """Percentiles of each vital sign, apart for throws with and without an indication step."""
    signs = vital_signs(curves)
    parts = []
    for stepped, group in signs.groupby(signs["step"].notna()):
        quantiles = group.quantile([percent / 100 for percent in PERCENTILES])
        table = quantiles.T.dropna().set_axis([f"p{percent}" for percent in PERCENTILES], axis=1)
        parts.append(table.assign(population="with step" if stepped else "without step", operations=len(group)))
    return pd.concat(parts).round(3).rename_axis("statistic").reset_index()


def calibration(seed: int = 0) -> pd.DataFrame:
    """The stored percentiles of the real export, and the same statistics of a simulated healthy ZYJ7 fleet."""
    real = pd.read_csv(SHIPPED / "data" / "calibration.csv")
    simulated = percentiles(simulate_fleet("ZYJ7", {NORMAL: 600}, machines=150, seed=seed))
    return pd.concat([real.assign(population="real, " + real["population"]), simulated.assign(population="simulated")])
