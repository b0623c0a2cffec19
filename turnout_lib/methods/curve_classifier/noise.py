"""How repeats of one curve differ, and the transform that turns those differences into white noise."""

import numpy as np
from scipy.fft import dct
from scipy.linalg import cholesky, solve_triangular
from scipy.ndimage import gaussian_filter1d

from turnout_lib.methods.curve_classifier.linear import group_means

#: Noise is correlated over up to so many samples.
LAGS = 16
#: Its covariances are smoothed along the curve over about so many samples.
LOCALITY = 2.0
#: The share of the sample covariance that is kept as it is.
UNSMOOTHED = 0.2
#: So many principal components are modelled apart: effects such as warming up, which move the whole curve at once.
FACTORS = 2
#: The degrees of freedom that each of them needs.
FREEDOM_PER_FACTOR = 3
#: Where curves have no repeats, their own roughness stands in for the noise. It counts as this many curves.
PRIOR_CURVES = 2
#: No sample's noise variance is taken to be under this share of the median one.
FLOOR = 0.05
#: Sensors differ in gain and offset by about this share, whatever the training data shows.
SENSOR = 0.02
_POWER_ITERATIONS = 8
_TINY = 1e-8


def main_axis(X: np.ndarray) -> np.ndarray:
    """The first principal axis of the uncentred rows of ``X``, by power iteration; zeros if they are all zero."""
    axis = X[np.square(X).sum(axis=1).argmax()]
    for _ in range(_POWER_ITERATIONS):
        axis = X.T @ (X @ axis)
        axis /= np.linalg.norm(axis) or 1
    return axis


def whitener(windows: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """The matrix that turns a flattened window into frequency components whose noise is independent, with variance 1.

    ``windows`` has shape (curves, channels, samples). Those in one of the ``cells`` are repeats of each other.
    """
    _, channels, length = windows.shape
    size = channels * length
    root = cholesky(_covariance(windows, cells), lower=True, check_finite=False)
    inverse = solve_triangular(root, np.eye(size), lower=True, check_finite=False)
    return dct(inverse.T.reshape(size, channels, length), norm="ortho").reshape(size, size)


def _covariance(windows: np.ndarray, cells: np.ndarray) -> np.ndarray:
    X = windows.reshape(len(windows), -1)
    means = group_means(X, cells)
    freedom = len(X) - len(means)
    residuals = (X - means[cells]) / np.sqrt(max(freedom, 1))

    factors = np.zeros((min(FACTORS, freedom // FREEDOM_PER_FACTOR), X.shape[1]))
    for factor in factors:
        axis = main_axis(residuals)
        scores = residuals @ axis
        factor[:] = np.linalg.norm(scores) * axis
        residuals -= np.outer(scores, axis)

    sample = residuals.T @ residuals
    assumed = PRIOR_CURVES / (PRIOR_CURVES + freedom)
    noise = (1 - assumed) * (UNSMOOTHED * sample + (1 - UNSMOOTHED) * _banded(sample))
    diagonal = np.diag_indices_from(noise)
    noise[diagonal] += assumed * _roughness(windows)
    noise[diagonal] += FLOOR * np.median(noise[diagonal]) + _TINY * (1 + noise.max())
    return noise + factors.T @ factors + _sensor(means, windows.shape[1])


def _banded(sample: np.ndarray) -> np.ndarray:
    """The covariances of near neighbours, smoothed along the curve. Bartlett's taper keeps the matrix a covariance."""
    banded = np.zeros_like(sample)
    for lag in range(min(LAGS + 1, len(sample))):
        at = np.arange(len(sample) - lag)
        smooth = gaussian_filter1d(np.diagonal(sample, lag), LOCALITY, mode="constant")
        banded[at, at + lag] = banded[at + lag, at] = smooth * (1 - lag / (LAGS + 1))
    return banded


def _roughness(windows: np.ndarray) -> np.ndarray:
    """A variance for each sample, from second differences: those of white noise have 6 times its variance."""
    variances = np.pad(np.square(np.diff(windows, 2)).mean(axis=0) / 6, [(0, 0), (1, 1)], "edge")
    return (gaussian_filter1d(variances, LOCALITY) + np.median(variances)).ravel()


def _sensor(means: np.ndarray, channels: int) -> np.ndarray:
    """The covariance that a random gain and offset of each channel give."""
    channel = np.arange(channels).repeat(means.shape[1] // channels)
    gain = means.T @ means / len(means)
    offset = np.square(means).mean()
    return SENSOR**2 * (channel[:, None] == channel) * (gain + offset)
