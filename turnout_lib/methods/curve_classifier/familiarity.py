"""Whether curves come from conditions that training saw, and how to move those that don't towards them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import gaussian_filter1d

from turnout_lib.curves.container import stretch
from turnout_lib.methods.curve_classifier.linear import group_means, nearest
from turnout_lib.methods.curve_classifier.template_expert import cells_of, regimes
from turnout_lib.methods.storing import storable

#: This share of the held-out curves lies within the limit of familiar distances.
FAMILIAR = 0.95
#: It takes so many held-out curves to set that limit, and so many new ones to call a machine unfamiliar.
FEWEST_CURVES = 10
#: A machine is unfamiliar if this share of its curves is beyond the limit. Under each unseen load of the actuator's
#: validation runs, over 90% were.
MOSTLY = 0.75
#: An offset is smoothed over about so many samples. Unsmoothed, it carries the noise of the few healthy curves behind it;
#: smoothed more, it leaves the new load's ripple in place.
OFFSET_SMOOTHING = 1


def _nearest(windows: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nearest of the ``centres`` to each of the ``windows``, and how far it is."""
    rows = windows.reshape(len(windows), -1)
    points = centres.reshape(len(centres), -1)
    found = nearest(rows, points)
    return found, np.linalg.norm(rows - points[found], axis=1)


def _means(windows: np.ndarray, cells: np.ndarray) -> np.ndarray:
    return group_means(windows.reshape(len(windows), -1), cells).reshape(-1, *windows.shape[1:])


def regime_means(windows: np.ndarray) -> np.ndarray:
    """The mean of one class's (curves, channels, samples) ``windows`` in each of its regimes."""
    return _means(windows, regimes(windows.reshape(len(windows), -1)))


@storable("familiarity 1")
@dataclass
class Familiarity:
    """The mean curve of each class in each regime, whether it is ``healthy``, and how far curves usually lie from them."""

    centres: np.ndarray
    healthy: np.ndarray
    #: None where too few curves could be held out.
    limit: float | None

    @classmethod
    def learn(
        cls, windows: np.ndarray, codes: np.ndarray, normal: int, folds: Iterable[tuple[np.ndarray, np.ndarray]]
    ) -> Self:
        """Fit on (curves, channels, samples) ``windows``. The limit comes from the test rows of the ``folds``."""
        cells = cells_of(windows, codes)
        held: list[float] = []
        for train, test in folds:
            centres = _means(windows[train], np.unique(cells[train], return_inverse=True)[1])
            held += _nearest(windows[test], centres)[1].tolist()
        limit = float(np.quantile(held, FAMILIAR)) if len(held) >= FEWEST_CURVES else None
        return cls(_means(windows, cells), np.isin(np.arange(cells.max() + 1), cells[codes == normal]), limit)

    def beyond(self, windows: np.ndarray) -> np.ndarray:
        """Whether each curve is further from every centre than the limit."""
        return _nearest(windows, self.centres)[1] > (np.inf if self.limit is None else self.limit)


def mostly(beyond: np.ndarray) -> bool:
    """Whether so many curves are ``beyond`` the limit that chance, or a few strange faults, can't explain it."""
    return len(beyond) >= FEWEST_CURVES and bool(beyond.mean() >= MOSTLY)


@storable("recentring 1")
@dataclass
class Recentring:
    """For each regime of a new machine, its mean healthy curve, and the offset from there to the nearest one of training."""

    centres: np.ndarray
    offsets: np.ndarray

    @classmethod
    def learn(cls, healthy: np.ndarray, known: np.ndarray) -> Self:
        """From the new machine's ``healthy`` windows, and the healthy centres that are ``known`` from training."""
        centres = regime_means(healthy)
        return cls(centres, gaussian_filter1d(known[_nearest(centres, known)[0]] - centres, OFFSET_SMOOTHING))

    def __call__(self, windows: np.ndarray) -> np.ndarray:
        """The ``windows``, which may be finer than the centres, each moved by the offset of its own regime."""
        centres, offsets = (
            np.array([stretch(curve, windows.shape[-1]) for curve in curves]) for curves in (self.centres, self.offsets)
        )
        return windows + offsets[_nearest(windows, centres)[0]].astype(windows.dtype)
