"""Split rows into parts with like shares of each class, keeping groups whole."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.random import Generator

#: Small enough to do nothing but break ties between parts.
_TIE_BREAK = 1e-9


def stratified_parts(y: np.ndarray, groups: np.ndarray | None, shares: Sequence[float], rng: Generator) -> np.ndarray:
    """The part that each row goes to. A class that lies in a single group goes to the largest part, if it can.

    With fewer groups than parts, or none, rows are assigned singly.
    """
    codes = _codes(y)
    target = np.asarray(shares) / np.sum(shares)
    if groups is not None:
        group_codes = _codes(groups)
        if group_codes.max() + 1 >= len(target):
            return _parts_of_groups(codes, group_codes, target, rng)[group_codes]
    return _parts_of_rows(codes, target, rng)


def _codes(names: np.ndarray) -> np.ndarray:
    codes, _ = pd.factorize(np.asarray(names))
    return codes


def _parts_of_rows(codes: np.ndarray, target: np.ndarray, rng: Generator) -> np.ndarray:
    """Apportion each class's rows by the Sainte-Laguë rule: a part's k-th row falls due at (k + 1/2) / its share."""
    parts = np.empty(len(codes), dtype=int)
    for code in rng.permutation(codes.max() + 1):
        rows = rng.permutation(np.flatnonzero(codes == code))
        due = (np.arange(len(rows)) + 0.5) / target[:, None] + _TIE_BREAK * rng.random((len(target), 1))
        earliest = np.argsort(due, axis=None)[: len(rows)]
        parts[rows], _ = np.unravel_index(earliest, due.shape)
    return parts


def _parts_of_groups(codes: np.ndarray, group_codes: np.ndarray, target: np.ndarray, rng: Generator) -> np.ndarray:
    """Give each group, roughly the largest first, to the part that most lacks its classes. No part is left empty."""
    group_shares = np.zeros((group_codes.max() + 1, codes.max() + 1))  # of each class's rows
    np.add.at(group_shares, (group_codes, codes), 1)
    group_shares /= group_shares.sum(axis=0)
    groups, classes = group_shares.shape
    order = np.argsort(-group_shares.max(axis=1) * rng.uniform(0.5, 1, groups))

    part_shares = np.zeros((len(target), classes))
    parts = np.empty(groups, dtype=int)
    empty = set(range(len(target)))
    for placed, group in enumerate(order):
        fullness = ((part_shares + group_shares[group] / 2) / target[:, None]) @ group_shares[group]
        part = min(empty) if groups - placed <= len(empty) else int(fullness.argmin())
        parts[group] = part
        part_shares[part] += group_shares[group]
        empty.discard(part)
    return parts


def held_out_mask(y: np.ndarray, groups: np.ndarray | None, share: float, rng: Generator) -> np.ndarray:
    """True for about ``share`` of each class's rows, with ``groups`` kept whole."""
    return stratified_parts(y, groups, [1 - share, share], rng) == 1


def folds(y: np.ndarray, groups: np.ndarray | None, count: int, rng: Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    """(train, test) rows of scikit-learn's stratified folds, with ``groups`` kept whole if there are enough of them.

    Small data gets fewer folds, or none. Folds with nothing to test, or one class to train on, are left out.
    """
    # Slow to import, and a loaded model never needs them.
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    codes = _codes(y)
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
    held = held_out_mask(y, groups, share, rng)
    if not held.any() or held.all():
        return np.arange(len(y)), np.arange(len(y))
    return np.flatnonzero(~held), np.flatnonzero(held)


def thin(y: np.ndarray, most: int, rng: Generator) -> np.ndarray:
    """At most ``most`` rows, in order, found by thinning the largest classes and keeping the small ones whole."""
    order = rng.permutation(len(y))
    rank = pd.Series(order).groupby(np.asarray(y)[order]).cumcount().to_numpy()
    return np.sort(order[np.argsort(rank, kind="stable")[:most]])
