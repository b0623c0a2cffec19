"""The paper's expansion of a few fault curves into many masked copies."""

from itertools import combinations

import numpy as np
from numpy.random import Generator

#: The paper's 600 + 4,200 copies of 40 curves are every way to hide one or two of 15 segments: a normal throw's length.
MASKABLE = 15


def patterns(segments: int, active: int) -> np.ndarray:
    """Every way to hide one or two of ``MASKABLE`` segments spread over the first ``active``; the single ones first."""
    places = np.unique(np.linspace(0, max(min(active, segments), 2) - 1, MASKABLE).round().astype(int))
    hidden = [*combinations(places, 1), *combinations(places, 2)]
    masks = np.zeros((len(hidden), segments), dtype=bool)
    for mask, where in zip(masks, hidden, strict=True):
        mask[list(where)] = True
    return masks


def expand(is_fault: np.ndarray, masks: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """For each copy, the curve that it comes from and its row of ``masks``.

    A fault gets every mask, and a normal curve one random pair. Where normal curves aren't as dominant as in the paper,
    they get more copies, so that they keep their natural share of the whole, up to the paper's 62%.
    """
    faults, normal = np.flatnonzero(is_fault), np.flatnonzero(~is_fault)
    copies = max(1, round(len(masks) * min(1, 1.6 * len(faults) / max(len(normal), 1))))
    pairs = rng.choice(np.flatnonzero(masks.sum(axis=1) == 2), len(normal) * copies)
    rows = np.concatenate([faults.repeat(len(masks)), normal.repeat(copies)])
    return rows, np.concatenate([np.tile(np.arange(len(masks)), len(faults)), pairs])
