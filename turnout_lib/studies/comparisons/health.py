"""The SOM health index beside four others. None has labels to tune on, so all run at their defaults."""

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
from turnout_lib.datasets.downloads import published_hashes
from turnout_lib.datasets.export import EXPORT_HASH, real_export
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.methods.elastic import ElasticOneClassSVM
from turnout_lib.methods.features import CurveWindow, StageFeatures
from turnout_lib.methods.health.som import SOMHealthIndex
from turnout_lib.methods.partition import stratified_parts
from turnout_lib.simulate.fleet import faults_of, simulate_fleet
from turnout_lib.simulate.graft import graft
from turnout_lib.studies.comparisons.probes import probe_trial, small_fleets
from turnout_lib.studies.study import Study

EXPORT = "real export"
WEAR = "actuator wear"
ELASTIC = "one-class SVM, elastic distance"
STAGES = range(1, 9)
SEEDS = range(3)
#: The share of the healthy curves' variance that the principal components keep.
EXPLAINED_VARIANCE = 0.9


Index = Callable[[Curves], np.ndarray]


def _som(healthy: Curves, seed: int) -> Index:
    return SOMHealthIndex(random_state=seed).fit(healthy).health_index


def _distance_to_mean(healthy: Curves, seed: int) -> Index:
    samples = CurveWindow().fit(healthy)
    mean = samples.transform(healthy).mean(axis=0)
    return lambda curves: np.linalg.norm(samples.transform(curves) - mean, axis=1)


def _pca_residual(healthy: Curves, seed: int) -> Index:
    samples = CurveWindow().fit(healthy)
    pca = PCA(EXPLAINED_VARIANCE).fit(samples.transform(healthy))

    def residual(curves: Curves) -> np.ndarray:
        table = samples.transform(curves)
        return np.linalg.norm(table - pca.inverse_transform(pca.transform(table)), axis=1)

    return residual


def _isolation(healthy: Curves, seed: int) -> Index:
    forest = make_pipeline(StageFeatures(), IsolationForest(random_state=seed)).fit(healthy)
    return lambda curves: -forest.score_samples(curves)


def _elastic(healthy: Curves, seed: int) -> Index:
    return ElasticOneClassSVM(random_state=seed).fit(healthy).health_index


#: Each is fitted on healthy curves, and gives a function that is larger for less healthy ones.
INDICES = {
    "SOM": _som,
    "distance to the mean curve": _distance_to_mean,
    "PCA residual": _pca_residual,
    "isolation forest": _isolation,
    ELASTIC: _elastic,
}


def jobs(name: str) -> list[partial]:
    """Each seed on each real data set."""
    sets: dict[Callable, Curves] = {on_export: real_export().select(PHASES), on_wear: load_actuator()}
    return [partial(run, name, curves, seed) for run, curves in sets.items() for seed in SEEDS]


def on_export(name: str, export: Curves, seed: int, folds: int = 5) -> pd.DataFrame:
    """False flags on held-out machines, and how well simulated faults on their curves stand out. Only folds are named."""
    outcome = Outcome(seed)
    parts = stratified_parts(export.labels, export.meta["turnout"].to_numpy(), [1] * folds, np.random.default_rng(0))
    for part in range(folds):
        train = export[parts != part]
        test = export[parts == part]
        faulty = graft(test, list(faults_of("ZYJ7").values()), 20, np.random.default_rng([seed, part]))
        index = INDICES[name](train, seed)
        healthy = index(test)
        faults = index(faulty)
        limit = index(train).max()
        area = roc_auc_score(np.repeat([0, 1], [len(test), len(faulty)]), np.append(healthy, faults))
        found = {"healthy flagged": healthy > limit, "simulated faults flagged": faults > limit, "AUROC": area}
        for measure, values in found.items():
            outcome.measure(EXPORT, name, measure, values, f"fold {part}")
    return outcome.scores


def on_wear(name: str, actuator: Curves, seed: int) -> pd.DataFrame:
    """Whether an index fitted on one load's healthy early runs rises with the eight stages of spalling in the later runs."""
    outcome = Outcome(seed)
    for load in LOADS:
        train, test = split_by_run(actuator[(actuator.meta["load"] == load).to_numpy()])
        stage = test.meta["label"].map({NORMAL: 0} | {f"spalling{k}": k for k in STAGES}).to_numpy()
        values = INDICES[name](train[train.labels == NORMAL], seed)(test)
        graded = ~np.isnan(stage)
        found = {
            "rank correlation": spearmanr(stage[graded], values[graded]).statistic,
            "AUROC": roc_auc_score(stage[graded] > 0, values[graded]),
            **{f"stage {k}": values[stage == k] / np.median(values[stage == 0]) for k in STAGES},
        }
        for measure, value in found.items():
            outcome.measure(WEAR, name, measure, value, f"load {load}")
    return outcome.scores


def probe(name: str) -> pd.DataFrame:
    """A small simulated fleet. The elastic distance is another project's, so only what it is handed is probed."""
    if name == ELASTIC:
        return probe_trial(name, [ElasticOneClassSVM()], *small_fleets())
    return on_export(name, simulate_fleet("ZYJ7", {NORMAL: 40}, 10), 0, folds=2)


STUDY = Study(
    "health",
    dict.fromkeys(INDICES, SEEDS),
    jobs,
    probe,
    data=lambda: [published_hashes("actuator"), EXPORT_HASH],
)
