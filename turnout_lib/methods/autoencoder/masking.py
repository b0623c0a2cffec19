"""The paper's expansion of a few fault curves into many masked copies."""

from itertools import combinations
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.random import Generator

#: Where masks may lie: in the segments that a normal throw fills, or in any segment, padding included.
Span = Literal["throw", "anywhere"]
#: The paper's 600 + 4,200 copies of 40 curves are every way to hide one or two of 15 segments: a normal throw's length.
MASKABLE = 15
#: The paper ends with 7,905 normal copies and 4,800 copies of faults.
NORMAL_PER_FAULT = 1.6


class Copies(NamedTuple):
    """For each copy, the row of the curve that it comes from, and which of its segments are hidden."""

    rows: np.ndarray
    masks: np.ndarray


def patterns(segments: int, filled: int) -> np.ndarray:
    """Every way to hide one or two of ``MASKABLE`` segments spread over the first ``filled``; the single ones first."""
    last = max(min(filled, segments), 2) - 1
    return _singles_and_pairs(np.unique(np.linspace(0, last, MASKABLE).round().astype(int)), segments)


def expand(
    is_fault: np.ndarray,
    segments: int,
    filled: int,
    rng: Generator,
    fault_masks: Span = "throw",
    normal_masks: Span = "throw",
) -> Copies:
    """Many copies of each fault, all with different masks, and a copy of each normal curve with two segments hidden.

    A normal throw fills the first ``filled`` of the ``segments``. Where normal curves aren't as dominant as in the paper,
    they get more copies, so that they keep their natural share of the whole, up to the paper's 62%.
    """
    if strange := {fault_masks, normal_masks} - set(get_args(Span)):
        raise ValueError(f"Masks lie in the 'throw' or 'anywhere'; got {strange.pop()!r}.")
    faults = np.flatnonzero(is_fault)
    normal = np.flatnonzero(~is_fault)
    in_throw = patterns(segments, filled)
    anywhere = _singles_and_pairs(np.arange(segments), segments)

    normal_copies = max(1, round(len(in_throw) * min(1, NORMAL_PER_FAULT * len(faults) / max(len(normal), 1))))
    pairs = _hiding(2, in_throw if normal_masks == "throw" else anywhere)
    of_normal = rng.choice(pairs, len(normal) * normal_copies)
    if fault_masks == "throw":
        of_faults = [in_throw] * len(faults)
    else:
        sizes = [(_hiding(size, anywhere), len(_hiding(size, in_throw))) for size in (1, 2)]
        of_faults = [rng.choice(pool, count, replace=False) for _ in faults for pool, count in sizes]
    rows = np.concatenate([faults.repeat(len(in_throw)), normal.repeat(normal_copies)])
    return Copies(rows, np.vstack([*of_faults, of_normal]))


def _singles_and_pairs(places: np.ndarray, segments: int) -> np.ndarray:
    hidden = [*combinations(places, 1), *combinations(places, 2)]
    masks = np.zeros((len(hidden), segments), dtype=bool)
    for mask, where in zip(masks, hidden, strict=True):
        mask[list(where)] = True
    return masks


def _hiding(count: int, masks: np.ndarray) -> np.ndarray:
    return masks[masks.sum(axis=1) == count]
