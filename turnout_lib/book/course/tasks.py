"""One student's data for the assignment: simulated curves, spoiled in two ways that no tool of ours undoes.

The training set holds disguised copies of its faults, which make any cross-validation look too good. The test set comes
through a monitor with a defect, which makes healthy throws look faulty.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import balanced_accuracy_score

from turnout_lib.book.course.defects import DEFECTS
from turnout_lib.curves.container import NORMAL, Curves, concatenate
from turnout_lib.datasets.simulated import known_faults
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.simulate.machines import machine_type

#: The three ways to score the nearest-neighbour rule on the training set, from the leakiest to the honest one.
BY_THROW = "by throw"
BY_MACHINE = "by machine"
WITHOUT_COPIES = "without copies"
KINDS = ("ZD6", "S700K", "ZYJ7")
COPIES_OF_EACH_FAULT = 3
#: A copy is scaled up or down by at most this share.
_COPY_GAIN = 0.01
#: Each of its samples gets noise of this share.
_COPY_NOISE = 0.002
_MOST_ADDED_ZEROS = 6
_LONGEST_DELAY_S = 30 * 86400


@dataclass(frozen=True)
class _Size:
    healthy: int
    each_fault: int
    machines: int


_TRAIN = _Size(healthy=200, each_fault=8, machines=12)
_TEST = _Size(healthy=60, each_fault=10, machines=20)


@dataclass(frozen=True)
class Task:
    """A student's data, and the truth about it.

    Attributes
    ----------
    train : Curves
        With the copies among its rows.
    originals : dict
        For the ``operation_id`` of each copy, that of its original.
    sound_test : Curves
        The test set as a sound monitor would have recorded it.
    test : Curves
        The same through the defective monitor.
    kind : str
        The type of machine.
    defect, size : str, int
        What is wrong with that monitor, as a key of ``DEFECTS``, and its size in samples.
    """

    train: Curves
    originals: dict[str, str]
    sound_test: Curves
    test: Curves
    kind: str
    defect: str
    size: int

    @property
    def honest_train(self) -> Curves:
        """The training set without its copies."""
        return self.train[~self.train.meta["operation_id"].isin(self.originals).to_numpy()]

    def leak_scores(self) -> dict[str, float]:
        """The nearest-neighbour rule's balanced accuracy on the training set, scored in each of the three ways."""
        return {
            BY_THROW: _held_out_score(self.train, "operation_id"),
            BY_MACHINE: _held_out_score(self.train, "turnout"),
            WITHOUT_COPIES: _held_out_score(self.honest_train, "turnout"),
        }


def make_task(seed: int, number: int, kind: str | None = None, draw: int = 0) -> Task:
    """The task of the student with this ``number``. It is part of each id, so one student's answers fit no other's key.

    Neighbours on the roll get different defects and, unless a ``kind`` is given, different machines.
    Another ``draw`` keeps both, and has other curves.
    """
    class_rng = np.random.default_rng(seed)
    defect = str(class_rng.permutation(list(DEFECTS))[number % len(DEFECTS)])
    kind = (kind or str(class_rng.permutation(KINDS)[number % len(KINDS)])).upper()
    rng = np.random.default_rng([seed, number, draw])
    resolution = machine_type(kind).resolution
    fleet = _fleet(kind, _TRAIN, "train", rng)
    everything = concatenate([fleet, _copies(fleet, resolution, rng)])
    train = everything[np.argsort(everything.meta["time"].to_numpy(), kind="stable")]
    train = _numbered(train, f"train-{number:02}")

    ids = train.meta["operation_id"]
    first_ids = ids.groupby(train.meta["source_row"]).transform("first")
    originals = {copy: original for copy, original in zip(ids, first_ids, strict=True) if copy != original}

    sound_test = _numbered(_fleet(kind, _TEST, "test", rng), f"test-{number:02}")
    size = int(rng.choice(DEFECTS[defect].sizes))
    level = float(np.median([np.median(curve) for curve in sound_test]))
    monitor = DEFECTS[defect].monitor(size, level, rng)
    test = replace(sound_test, values=[_rounded(monitor(curve), resolution) for curve in sound_test])
    return Task(train, originals, sound_test, test, kind, defect, size)


def _fleet(kind: str, size: _Size, part: str, rng: Generator) -> Curves:
    """Simulated curves, without the simulator's machine names, which hold its seed, or the faults' positions."""
    counts = {NORMAL: size.healthy, **dict.fromkeys(known_faults(kind), size.each_fault)}
    curves = simulate_fleet(kind, counts, size.machines, int(rng.integers(2**62)))
    meta = curves.meta[["time", "direction", "label", "machine_type"]].assign(
        turnout=f"{part}-machine-" + curves.meta["turnout"].str.rpartition("-")[2],
        source_row=np.arange(len(curves)),
    )
    return replace(curves, meta=meta)


def _copies(fleet: Curves, resolution: float, rng: Generator) -> Curves:
    """Slightly changed copies of each fault, filed later than it and under machines drawn at random."""
    copies = fleet[np.repeat(np.flatnonzero(fleet.labels != NORMAL), COPIES_OF_EACH_FAULT)]
    values = []
    for curve in copies:
        gain = 1 + rng.uniform(-_COPY_GAIN, _COPY_GAIN) + _COPY_NOISE * rng.normal(size=curve.shape)
        zeros = np.zeros((len(curve), rng.integers(_MOST_ADDED_ZEROS + 1)))
        values.append(np.hstack([_rounded(curve * gain, resolution), zeros]))
    meta = copies.meta.assign(
        turnout=rng.choice(fleet.meta["turnout"].unique(), len(copies)),
        time=copies.meta["time"] + pd.to_timedelta(rng.integers(3600, _LONGEST_DELAY_S, len(copies)), unit="s"),
    )
    return replace(copies, values=values, meta=meta)


def _numbered(curves: Curves, prefix: str) -> Curves:
    ids = [f"{prefix}-{row:04}" for row in range(1, len(curves) + 1)]
    return replace(curves, meta=curves.meta.assign(operation_id=ids))


def _rounded(curve: np.ndarray, resolution: float) -> np.ndarray:
    return np.rint(curve / resolution) * resolution


def _held_out_score(curves: Curves, group: str) -> float:
    """Give each throw the label of the nearest one that differs from it in the column ``group``, and score that."""
    longest = max(curve.shape[1] for curve in curves)
    rows = np.array([np.pad(curve, ((0, 0), (0, longest - curve.shape[1]))).ravel() for curve in curves])
    distances = squareform(pdist(rows))
    groups = curves.meta[group].to_numpy(str)
    distances[groups[:, None] == groups] = np.inf
    return float(balanced_accuracy_score(curves.labels, curves.labels[distances.argmin(axis=1)]))
