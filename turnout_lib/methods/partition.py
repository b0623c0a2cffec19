"""Deal rows into parts with like shares of each class, keeping groups whole."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold


def deal(y: np.ndarray, groups: np.ndarray | None, shares: Sequence[float], rng: Generator) -> np.ndarray:
    """The part that each row goes to. A class that lies in a single group goes to the largest part, if it can.

    With fewer groups than parts, or none, rows are dealt singly.
    """
    codes, target = pd.factorize(np.asarray(y))[0], np.asarray(shares) / np.sum(shares)
    parts = np.empty(len(codes), dtype=int)
    members = None if groups is None else pd.factorize(np.asarray(groups))[0]
    if members is None or members.max() + 1 < len(target):
        for code in rng.permutation(codes.max() + 1):
            rows = rng.permutation(np.flatnonzero(codes == code))
            turns = (np.arange(len(rows)) + 0.5) / target[:, None] + 1e-9 * rng.random((len(target), 1))
            parts[rows] = np.argsort(turns, axis=None)[: len(rows)] // len(rows)
        return parts
    held = np.zeros((members.max() + 1, codes.max() + 1))
    np.add.at(held, (members, codes), 1)
    held /= held.sum(axis=0)
    filled, part_of = np.zeros((len(target), held.shape[1])), np.empty(len(held), dtype=int)
    order = np.argsort(-held.max(axis=1) * rng.uniform(0.5, 1, len(held)))
    empty = set(range(len(target)))
    for left, group in zip(range(len(order), 0, -1), order, strict=True):
        fullness = ((filled + held[group] / 2) / target[:, None]) @ held[group]
        part = part_of[group] = min(empty) if left <= len(empty) else int(fullness.argmin())
        filled[part] += held[group]
        empty.discard(part)
    return part_of[members]


def folds(y: np.ndarray, groups: np.ndarray | None, count: int, rng: Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    """(train, test) rows of scikit-learn's stratified folds, with ``groups`` kept whole if there are enough of them.

    Small data gets fewer folds, or none. Folds with nothing to test, or one class to train on, are left out.
    """
    codes = pd.factorize(np.asarray(y))[0]
    count = min(count, np.bincount(codes).max())
    if count < 2:
        return []
    grouped = groups is not None and len(set(groups)) >= count
    kind = StratifiedGroupKFold if grouped else StratifiedKFold
    splitter = kind(count, shuffle=True, random_state=int(rng.integers(2**31)))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class|The number of unique classes")  # faults are rare
        pairs = list(splitter.split(codes, codes, groups if grouped else None))
    return [(train, test) for train, test in pairs if len(test) and len(set(codes[train])) > 1]


def hold_out(y: np.ndarray, groups: np.ndarray | None, share: float, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """(train, validation) rows. Where the data is too small to spare any, both are all rows."""
    held = deal(y, groups, [1 - share, share], rng) == 1
    if not held.any() or held.all():
        return np.arange(len(y)), np.arange(len(y))
    return np.flatnonzero(~held), np.flatnonzero(held)


def thin(y: np.ndarray, most: int, rng: Generator) -> np.ndarray:
    """At most ``most`` rows, in order, found by thinning the largest classes and keeping the small ones whole."""
    order = rng.permutation(len(y))
    rank = pd.Series(order).groupby(np.asarray(y)[order]).cumcount().to_numpy()
    return np.sort(order[np.argsort(rank, kind="stable")[:most]])
