"""The data, the two splits and the models of the masked autoencoder's experiment."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.simulated import known_faults, zyj7
from turnout_lib.evaluation.splits import split
from turnout_lib.methods.autoencoder.classifier import MaskedAutoencoderClassifier
from turnout_lib.methods.autoencoder.cnn_gru import CNNGRUClassifier
from turnout_lib.methods.autoencoder.departures import HealthyDepartures
from turnout_lib.methods.autoencoder.masking import expand
from turnout_lib.methods.base import normal_class
from turnout_lib.methods.partition import stratified_parts, thin
from turnout_lib.methods.rivals import effort
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.studies.experiment import SEEDS

#: Accuracy at the mix of the paper's test set: half normal curves and half faults.
SCORE = "even-mix accuracy"
#: The paper cuts a curve into 50 segments of 10 samples.
SEGMENTS, SEGMENT_SAMPLES = 50, 10
#: As published, a station's data is thinned to about the paper's size, since each fault becomes 120 curves.
MOST_NORMAL, MOST_FAULTS = 7905, 60
#: The paper tests on a sixth of its faults.
TEST_SHARE = 1 / 6
#: A simulated test set of the training machines has this many throws of each fault, and as many normal ones in all.
_LATER_THROWS = 40
#: A quick build copies only this many faults.
QUICK_FAULTS = 12

# What won on the development fleet; see ``choices``. The paper itself puts a normal curve's masks anywhere.
MASKS: dict[str, Any] = {"fault_masks": "anywhere", "normal_masks": "anywhere"}
READING: dict[str, Any] = {"reconstruction": "whole", "learning_rate": 0.01}
RIVAL_READING: dict[str, Any] = {"learning_rate": 0.03}
REPAIR = {"own_level": False, "align_end": True, "standardise": True}


class MaskedCurves(NamedTuple):
    """Copies of curves, and the segments that each one hides."""

    curves: Curves
    masks: np.ndarray

    def take(self, rows: np.ndarray) -> "MaskedCurves":
        """Some of the copies."""
        return MaskedCurves(self.curves[rows], self.masks[rows])


@lru_cache(maxsize=len(SEEDS))  # every part of the experiment asks for the same fleets
def simulate(seed: int, quick: bool) -> Curves:
    """The paper's data set, simulated."""
    return zyj7(seed, normal=600, reserve=10) if quick else zyj7(seed)


def flagged(data: Curves, flag: str) -> np.ndarray:
    """The simulated curves marked ``reserve`` or ``held_out``. A station's data has none."""
    return data.meta[flag].to_numpy() if flag in data.meta else np.zeros(len(data), dtype=bool)


def mask_everything(data: Curves, seed: int, quick: bool = False) -> MaskedCurves:
    """The paper's first step: 120 masked copies of each fault, and one of each normal curve. ``meta`` numbers each ``original``."""
    rng = np.random.default_rng(seed)
    data = data[~flagged(data, "reserve")]
    is_fault = faulty(data)
    normal = rng.permutation(np.flatnonzero(~is_fault))[:MOST_NORMAL]
    faults = np.flatnonzero(is_fault)[thin(data.labels[is_fault], QUICK_FAULTS if quick else MOST_FAULTS, rng)]
    kept = np.append(normal, faults)
    filled = int(np.ceil(np.median(data.lengths[normal]) / SEGMENT_SAMPLES))
    copies = expand(is_fault[kept], SEGMENTS, filled, rng, **MASKS)
    curves = data[kept[copies.rows]]
    curves.meta["original"] = copies.rows
    return MaskedCurves(curves, copies.masks)


def split_copies(copies: MaskedCurves, seed: int) -> tuple[MaskedCurves, MaskedCurves]:
    """The paper's second step: training and test copies at random, the normal ones 9 to 1 and each fault's 5 to 1."""
    rng = np.random.default_rng(seed)
    is_fault = faulty(copies.curves)
    tested = np.zeros(len(is_fault), dtype=bool)
    for rows, shares in ((~is_fault, (9, 1)), (is_fault, (5, 1))):
        tested[rows] = stratified_parts(copies.curves.labels[rows], None, shares, rng) == 1
    return copies.take(~tested), copies.take(tested)


def split_machines(data: Curves, seed: int) -> tuple[Curves, Curves]:
    """Training and test machines. The test set has the paper's sixth of the machines, and the reserve machines."""
    return split(data[~flagged(data, "held_out")], TEST_SHARE, seed)


def split_originals(data: Curves, seed: int) -> tuple[Curves, Curves]:
    """Curves dealt at random before any is copied, so that both sides have the same machines.

    A sixth of 40 faults is too few to test on, so a simulated fleet is tested on further throws of its own machines.
    """
    train, test = split(data, TEST_SHARE, seed, leak_free=False)
    if flagged(data, "reserve").any():
        faults = dict.fromkeys(known_faults("ZYJ7"), _LATER_THROWS)
        machines = train.meta["turnout"].nunique()
        # The same seed draws the same machines, so these are new throws of the training fleet.
        test = simulate_fleet("ZYJ7", {NORMAL: sum(faults.values()), **faults}, machines, seed)
    return train, test


def training(seed: int, quick: bool, iterations: int, batch_size: int, noise: float) -> dict[str, Any]:
    """The settings that the autoencoder and its rival share."""
    work = {"iterations": effort(iterations, quick), "batch_size": effort(batch_size, quick)}
    return work | MASKS | {"noise": noise, "random_state": seed}


def autoencoder(shared: dict[str, Any], **changes: Any) -> MaskedAutoencoderClassifier:
    """The paper's model in its best reading, with ``changes``."""
    return MaskedAutoencoderClassifier(**shared | READING | changes)


def cnn_gru(shared: dict[str, Any], **changes: Any) -> CNNGRUClassifier:
    """The paper's rival in its best reading, with ``changes``."""
    return CNNGRUClassifier(**shared | RIVAL_READING | changes)


def repaired(model: Any) -> Pipeline:
    """``model`` on each curve's departures from health."""
    return make_pipeline(HealthyDepartures(**REPAIR), model)


def faulty(data: Curves) -> np.ndarray:
    """Which curves are faults. If no class is called normal, the commonest stands in for it."""
    classes, codes = np.unique(data.labels, return_inverse=True)
    return codes != normal_class(classes, codes)
