"""This project's repair of the deep belief network: train it on machines that the fleet doesn't have."""

from dataclasses import replace

import numpy as np

from turnout_lib.curves.container import Curves, stretch

#: A copy's level, and its duration, differ from the original's by up to about these shares.
GAIN, PACE = 0.1, 0.05


def rescaled_copies(curves: Curves, copies: int = 20, seed: int = 0) -> Curves:
    """Each curve ``copies`` times, as if from other machines.

    A copy keeps its original's turnout, so a split by machine keeps them together.
    """
    rng = np.random.default_rng(seed)
    repeated = curves[np.arange(len(curves)).repeat(copies)]
    gains = np.exp(rng.uniform(-GAIN, GAIN, len(repeated)))
    paces = np.exp(rng.uniform(-PACE, PACE, len(repeated)))
    lengths = np.maximum(1, np.rint(repeated.lengths * paces)).astype(int)
    values = [stretch(curve, length) * by for curve, length, by in zip(repeated, lengths, gains, strict=True)]
    positions = {edge: repeated.meta[edge] * paces for edge in ("from_s", "to_s")}
    return replace(repeated, values=values, meta=repeated.meta.assign(**positions))
