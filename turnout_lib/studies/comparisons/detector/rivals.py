"""Simple alarms that need no labels, and the share of faults that each misses at equal false alarms."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.ndimage import uniform_filter1d
from sklearn.ensemble import IsolationForest

from turnout_lib.curves.container import INTERVAL_S, Curves
from turnout_lib.curves.statistics import STATISTICS, stage_statistics
from turnout_lib.curves.window import window
from turnout_lib.station.detect import terms
from turnout_lib.station.options import StationOptions

OURS, Z_SCORE = "turnout diagnose", "largest robust z-score"
FALSE_ALARMS = 0.002
#: The z-score may also be taken against the median of so many of the throws before, which follows wear and weather.
TRAILING = 30


def our_scores(operations: pd.DataFrame) -> np.ndarray:
    """The tool's verdicts as one score. A throw that it flags scores at least its threshold, and one that it excuses, 0."""
    scores = operations["score"].where(operations["status"] != terms.EXPLAINED, 0)
    flagged = operations["status"].isin(terms.FLAGGED) & operations["sudden"]
    return np.where(flagged, np.maximum(scores, StationOptions().sigmas), scores)


def missed(scores: np.ndarray, healthy: np.ndarray, faulty: np.ndarray) -> np.ndarray:
    """For each faulty throw, whether it is missed when the threshold gives 2 false alarms in 1,000 healthy throws."""
    return scores[faulty] <= np.quantile(scores[healthy], 1 - FALSE_ALARMS, method="higher")


def rivals_missed(
    curves: Curves, own: bool, healthy: np.ndarray, faulty: np.ndarray, seed: int
) -> dict[str, np.ndarray]:
    """What each rival misses, against each machine's ``own`` median or else the fleet's.

    The z-score gets the best of its variants on these very throws, which flatters it.
    """
    curves = curves.resample(INTERVAL_S)
    groups = curves.meta.groupby(["turnout", "direction"] if own else "direction").ngroup()
    statistics = stage_statistics(curves, 4, len(STATISTICS))
    features = pd.DataFrame(statistics.reshape(len(curves), -1))
    centred = features - features.groupby(groups).transform("median")
    forest = -IsolationForest(random_state=seed).fit(centred).score_samples(centred)
    variants = [missed(scores, healthy, faulty) for scores in _z_scores(statistics, curves.lengths, groups)]
    return {
        Z_SCORE: min(variants, key=np.sum),
        "reference-curve alarm": missed(_curve_distances(curves, groups), healthy, faulty),
        "isolation forest": missed(forest, healthy, faulty),
    }


def _z_scores(statistics: np.ndarray, lengths: np.ndarray, groups: pd.Series) -> Iterator[np.ndarray]:
    """On all stage statistics or the plainest; about a fixed or a trailing median; in each group's or in pooled MADs."""
    plainest = [STATISTICS.index(name) for name in ("mean", "standard deviation", "peak-to-peak")]
    for chosen in (statistics, statistics[..., plainest]):
        features = pd.DataFrame(np.column_stack([chosen.reshape(len(lengths), -1), lengths]))
        grouped = features.groupby(groups)
        fixed = grouped.transform("median")
        trailing = grouped.rolling(TRAILING, min_periods=5, closed="left").median().droplevel(0).sort_index()
        for centre in (fixed, trailing.fillna(fixed)):
            distances = (features - centre).abs()
            pooled = distances.median()
            least = 0.002 * features.abs().median() + 1e-9
            for spread in (pooled, distances.groupby(groups).transform("median").clip(lower=pooled / 2, axis=1)):
                yield (distances / (spread + least)).loc[:, pooled > 0].max(axis=1).to_numpy()


def _curve_distances(curves: Curves, groups: pd.Series) -> np.ndarray:
    """A commercial monitor's alarm: the distance from a reference curve."""
    samples = window(curves.values, int(1.3 * np.median(curves.lengths)))
    distances = np.zeros(len(curves))
    for rows in groups.groupby(groups).indices.values():
        reference = np.median(samples[rows], axis=0)
        gaps = uniform_filter1d(samples[rows] - reference, 5, axis=2)
        # The tolerance is wide where healthy curves differ, as at the peak and the edges.
        tolerance = np.quantile(np.abs(gaps), 0.95, axis=0) + 0.01 * np.median(reference) + 1e-9
        distances[rows] = np.sqrt(np.square(gaps / tolerance).mean(axis=(1, 2)))
    return distances
