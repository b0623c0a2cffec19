"""The SOM health index beside three simpler ones. None has labels to tune on, so all run at their defaults."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.decomposition import PCA
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

from turnout_lib.curves.container import NORMAL, PHASES, Curves
from turnout_lib.datasets.actuator import LOADS, load_actuator, split_by_run
from turnout_lib.datasets.downloads import station_export
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.methods.features import CurveWindow, StageFeatures
from turnout_lib.methods.health.som import SOMHealthIndex
from turnout_lib.methods.partition import deal
from turnout_lib.readers.curves import read_curves
from turnout_lib.simulate.fleet import faults_of
from turnout_lib.simulate.graft import graft

EXPORT, WEAR = "real export", "actuator wear"
STAGES = range(1, 9)


def indices(healthy: Curves, seed: int) -> dict[str, Callable[[Curves], np.ndarray]]:
    """Four health indices, fitted on healthy curves."""
    samples = CurveWindow().fit(healthy)
    pca = PCA(0.9).fit(samples.transform(healthy))
    forest = make_pipeline(StageFeatures(), IsolationForest(random_state=seed)).fit(healthy)

    def residual(curves: Curves) -> np.ndarray:
        table = samples.transform(curves)
        return np.linalg.norm(table - pca.inverse_transform(pca.transform(table)), axis=1)

    return {
        "SOM": SOMHealthIndex(random_state=seed).fit(healthy).health_index,
        "distance to the mean curve": lambda curves: np.linalg.norm(samples.transform(curves) - pca.mean_, axis=1),
        "PCA residual": residual,
        "isolation forest": lambda curves: -forest.score_samples(curves),
    }


def jobs() -> list[partial]:
    """Three seeds on each real data set."""
    export, actuator = read_curves(station_export()).select(PHASES), load_actuator()
    return [
        partial(study, data, seed) for study, data in ((on_export, export), (on_wear, actuator)) for seed in range(3)
    ]


def on_export(export: Curves, seed: int) -> pd.DataFrame:
    """False flags on held-out machines, and how well simulated faults on their curves stand out. Only folds are named."""
    outcome, parts = (
        Outcome(seed),
        deal(export.labels, export.meta["turnout"].to_numpy(), [1] * 5, np.random.default_rng(0)),
    )
    for part in range(5):
        train, test = export[parts != part], export[parts == part]
        faulty = graft(test, list(faults_of("ZYJ7").values()), 20, np.random.default_rng([seed, part]))
        for name, index in indices(train, seed).items():
            healthy, faults, limit = index(test), index(faulty), index(train).max()
            area = roc_auc_score(np.repeat([0, 1], [len(test), len(faulty)]), np.append(healthy, faults))
            for measure, values in {
                "healthy flagged": healthy > limit,
                "simulated faults flagged": faults > limit,
                "AUROC": area,
            }.items():
                outcome.measure(EXPORT, name, measure, values, f"fold {part}")
    return outcome.scores


def on_wear(actuator: Curves, seed: int) -> pd.DataFrame:
    """Whether an index fitted on one load's healthy early runs rises with the eight stages of spalling in the later runs."""
    outcome = Outcome(seed)
    for load in LOADS:
        train, test = split_by_run(actuator[(actuator.meta["load"] == load).to_numpy()])
        stage = test.meta["label"].map({NORMAL: 0} | {f"spalling{k}": k for k in STAGES}).to_numpy()
        for name, index in indices(train[train.labels == NORMAL], seed).items():
            values, worn = index(test), ~np.isnan(stage)
            outcome.measure(
                WEAR, name, "rank correlation", spearmanr(stage[worn], values[worn]).statistic, f"load {load}"
            )
            outcome.measure(WEAR, name, "AUROC", roc_auc_score(stage[worn] > 0, values[worn]), f"load {load}")
            for k in STAGES:
                outcome.measure(
                    WEAR, name, f"stage {k}", values[stage == k] / np.median(values[stage == 0]), f"load {load}"
                )
    return outcome.scores
