"""The band that healthy curves keep to, and the stretch of a curve that holds the most evidence."""

import numpy as np
from scipy.ndimage import uniform_filter1d

_MOST_CURVES = 100


def _padded(array: np.ndarray, length: int) -> np.ndarray:
    kept = array[..., :length]
    return np.pad(kept, [(0, 0)] * (array.ndim - 1) + [(0, length - kept.shape[-1])])


def healthy_band(curves: list[np.ndarray]) -> np.ndarray:
    """The 5th and 95th percentiles at each moment, of shape (2, channels, samples)."""
    some = curves[:: -(-len(curves) // _MOST_CURVES)]
    length = max(curve.shape[1] for curve in some)
    return np.quantile([_padded(curve, length) for curve in some], [0.05, 0.95], axis=0)


def outside(curve: np.ndarray, band: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """For each sample, 0.1 inside the band, rising to 1.1 once some channel is a tenth of its level outside."""
    low, high = _padded(band, curve.shape[1])
    excess = (np.maximum(curve - high, low - curve).clip(0) / levels).max(axis=0)
    return np.tanh(uniform_filter1d(excess, 3) / 0.05) + 0.1


def densest(evidence: np.ndarray) -> tuple[int, int]:
    """The run of samples that most exceeds an eighth of the peak."""
    area = np.append(0, np.cumsum(evidence - evidence.max() / 8))
    right = int((area - np.minimum.accumulate(area)).argmax())
    return (int(area[:right].argmin()), right) if right else (0, len(evidence))
