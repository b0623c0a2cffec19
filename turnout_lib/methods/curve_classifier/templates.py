"""The expert for many examples: a denoised template for each class in each regime, compared through the noise."""

from dataclasses import dataclass

import numpy as np
from scipy.fft import dct
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.distance import cdist

from turnout_lib.methods.storing import storable

#: A regime needs this many curves, and a split into two must explain this share of the main axis. A Gaussian gives 0.64.
REGIME_SIZE, BIMODAL, DEPTH = 5, 0.75, 3
#: Noise is correlated over up to so many samples, and changes its character over about so many.
LAGS, LOCALITY = 12, 3.0
#: Sensors differ in gain and offset by about this share, whatever the training data shows.
SENSOR = 0.01


def regimes(X: np.ndarray, depth: int = DEPTH) -> np.ndarray:
    """Part one class's curves wherever they clearly fall into two groups: loads, directions, kinds of machine."""
    count, found = len(X), np.zeros(len(X), dtype=int)
    centred = X - X.mean(axis=0)
    if count < 2 * REGIME_SIZE or not depth or not centred.any():
        return found
    along = centred @ centred[np.square(centred).sum(axis=1).argmax()]
    for _ in range(8):  # the main axis, by power iteration
        along = centred @ (centred.T @ (along / np.linalg.norm(along)))
    order, left = np.argsort(along), np.arange(REGIME_SIZE, count - REGIME_SIZE + 1)
    explained = np.cumsum(along[order])[left - 1] ** 2 * count / (left * (count - left)) / np.square(along).sum()
    if explained.max() > BIMODAL:
        low, high = np.split(order, [left[explained.argmax()]])
        found[low] = regimes(X[low], depth - 1)
        found[high] = regimes(X[high], depth - 1) + found[low].max() + 1
    return found


def _means(X: np.ndarray, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    members = (cells == np.unique(cells)[:, None]).astype(float)
    return members @ X / members.sum(axis=1, keepdims=True), members.sum(axis=1, keepdims=True)


def whitener(X: np.ndarray, cells: np.ndarray, channels: int) -> np.ndarray:
    """The matrix that turns a curve into frequency components whose noise is independent and of unit size."""
    means, _ = _means(X, cells)
    residuals = X - means[np.unique(cells, return_inverse=True)[1]]
    sample = residuals.T @ residuals / max(len(X) - len(means), 1)
    size = len(sample)
    banded, length = np.zeros_like(sample), size // channels
    for lag in range(min(LAGS + 1, size)):
        at = np.arange(size - lag)
        smooth = gaussian_filter1d(np.diagonal(sample, lag).copy(), LOCALITY) * np.sqrt(1 - lag / (LAGS + 1))
        banded[at, at + lag] = banded[at + lag, at] = smooth
    values, vectors = np.linalg.eigh(0.85 * banded + 0.15 * sample)
    noise = (vectors * np.maximum(values, 0.1 * max(values.mean(), 1e-6))) @ vectors.T
    same_channel = np.kron(np.eye(channels), np.ones((length, length)))
    noise += SENSOR**2 * same_channel * (means.T @ means / len(means) + np.square(X).mean())
    values, vectors = np.linalg.eigh(noise)
    return dct(((vectors / np.sqrt(values)) @ vectors.T).reshape(size, channels, length), norm="ortho").reshape(
        size, size
    )


@storable("templates 1")
@dataclass
class Templates:
    """Each cell's (class and regime's) mean and variance over the whitened components."""

    means: np.ndarray
    variances: np.ndarray
    codes: np.ndarray
    log_shares: np.ndarray
    #: What a class never seen would look like in each cell's regime.
    regimes: np.ndarray
    stranger_variances: np.ndarray

    @classmethod
    def learn(cls, X: np.ndarray, white: np.ndarray, codes: np.ndarray, cells: np.ndarray) -> "Templates":
        """Shrink each cell's mean towards its regime, and towards what its class shows in other regimes.

        Each frequency is shrunk by how much of it is noise, as in a Wiener filter.
        """
        (raw, counts), means = _means(X, cells), _means(white, cells)[0]
        owners = codes[np.unique(cells, return_index=True)[1]]
        apart, rivals = cdist(raw, raw), np.zeros((len(raw), len(raw)))
        for code in np.unique(owners):  # a cell's regime is the mean of the nearest cell of every other class
            nearest = np.where(owners == code, apart, np.inf).argmin(axis=1)
            rivals[np.arange(len(raw)), nearest] = (owners != code) * np.sqrt(counts[nearest, 0])
        regime = rivals @ means / rivals.sum(axis=1, keepdims=True)
        effects, kin = means - regime, (owners[:, None] == owners) & ~np.eye(len(raw), dtype=bool)
        total = np.maximum(gaussian_filter1d((effects**2 - 1 / counts).mean(axis=0), 2), 1e-3)
        shared = np.clip(
            gaussian_filter1d((kin @ effects * effects).sum(axis=0) / max(kin.sum(), 1), 4), 1e-4, 0.9 * total
        )
        trust = 1 / (total - shared + 1 / counts)
        doubt = 1 / (1 / shared + kin @ trust)
        expected, prior = doubt * (kin @ (trust * effects)), doubt + total - shared
        posterior = 1 / (1 / prior + counts)
        shares = np.log(counts[:, 0] / np.bincount(codes)[owners])
        return cls(
            regime + posterior * (expected / prior + effects * counts), 1 + posterior, owners, shares, regime, 1 + total
        )

    def misfit(self, white: np.ndarray) -> np.ndarray:
        """The squared distance of each curve from each cell, in units of the noise."""
        precision = 1 / self.variances
        return white**2 @ precision.T - 2 * white @ (self.means * precision).T + (self.means**2 * precision).sum(axis=1)

    def strangeness(self, white: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """The log-odds that each curve is of a class never seen, rather than of the class given for it."""
        misfit = np.where(self.codes == codes[:, None], self.misfit(white) + np.log(self.variances).sum(axis=1), np.inf)
        stranger = (white - self.regimes[misfit.argmin(axis=1)]) ** 2 / self.stranger_variances
        return (misfit.min(axis=1) - stranger.sum(axis=1) - np.log(self.stranger_variances).sum()) / 2

    def opinion(self, misfit: np.ndarray, classes: int) -> np.ndarray:
        """How far each class's log-likelihood falls short of the best, softened, since real noise has outliers."""
        cells = self.log_shares - 0.5 * (misfit + np.log(self.variances).sum(axis=1))
        best = np.column_stack([cells[:, self.codes == code].max(axis=1, initial=-1e12) for code in range(classes)])
        return -np.minimum(np.arcsinh((best.max(axis=1, keepdims=True) - best) / 4), 8)
