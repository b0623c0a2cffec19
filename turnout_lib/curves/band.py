"""The band that healthy curves stay within, and the stretch of a curve that is most abnormal."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import uniform_filter1d

#: The band's lower and upper edge.
BAND_QUANTILES = (0.05, 0.95)
#: The band is computed from at most this many curves, evenly spaced. More would hardly move it.
_MOST_CURVES = 100
#: A channel is clearly outside the band once it strays from it by this share of its level.
_CLEARLY_OUTSIDE = 0.05
#: The distance from the band is averaged over this many samples.
_SMOOTHING = 3
#: The weight of a sample inside the band. It isn't 0, since a fault of texture or timing may never leave the band.
_INSIDE = 0.1
#: A sample with less than this share of the greatest evidence is background, and lowers the score of a stretch that holds it.
_BACKGROUND = 1 / 8


def _padded(array: np.ndarray, length: int) -> np.ndarray:
    kept = array[..., :length]
    return np.pad(kept, [(0, 0)] * (array.ndim - 1) + [(0, length - kept.shape[-1])])


def healthy_band(curves: Sequence[np.ndarray]) -> np.ndarray:
    """The ``BAND_QUANTILES`` at each moment, of shape (2, channels, samples). A curve that has ended counts as 0."""
    some = curves[:: int(np.ceil(len(curves) / _MOST_CURVES))]
    padded = np.zeros((len(some), len(some[0]), max(curve.shape[1] for curve in some)))
    for row, curve in zip(padded, some, strict=True):
        row[:, : curve.shape[1]] = curve
    return np.quantile(padded, BAND_QUANTILES, axis=0)


def outside(curve: np.ndarray, band: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """A weight for each sample: 0.1 inside the band, rising to nearly 1.1 where a channel strays by a tenth of its level."""
    low, high = _padded(band, curve.shape[1])
    excess = (np.maximum(curve - high, low - curve).clip(0) / levels).max(axis=0)
    return np.tanh(uniform_filter1d(excess, _SMOOTHING) / _CLEARLY_OUTSIDE) + _INSIDE


def densest(evidence: np.ndarray) -> tuple[int, int]:
    """The start and end of the stretch with the most ``evidence`` above the background; the whole curve if there is none."""
    area = np.append(0, np.cumsum(evidence - _BACKGROUND * evidence.max()))
    right = int((area - np.minimum.accumulate(area)).argmax())
    return (int(area[:right].argmin()), right) if right else (0, len(evidence))
