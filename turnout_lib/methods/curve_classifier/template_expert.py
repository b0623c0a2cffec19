"""The expert for repeatable curves: a denoised template of each class in each regime, compared through the noise."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.distance import cdist

from turnout_lib.methods.curve_classifier.linear import group_means
from turnout_lib.methods.curve_classifier.noise import main_axis, whitener
from turnout_lib.methods.storing import storable

#: A regime needs this many curves.
REGIME_SIZE = 5
#: A split into two regimes must explain this share of the variance along the main axis. Splitting a Gaussian explains 0.64.
BIMODAL = 0.75
#: A class is split in two at most so many times over.
DEPTH = 3
#: A template learns from so many others, whose regimes are most like its own.
NEIGHBOURS = 12
#: The share of a class's effect that is expected to be its own, and no blend of its neighbours' effects.
OWN_SHARE = 0.2
#: The variance of effects is smoothed over about so many frequencies.
SMOOTHING = 2
#: It is never under this share of the noise's variance.
LEAST_EFFECT = 1e-3
#: The likelihood is summed over bands of so many frequencies, each of which may be noisier than in training.
BAND = 12
#: A band's noise follows Student's t with these degrees of freedom.
FREEDOM = 12
#: A class's log-likelihood below the best one counts linearly up to about this, and logarithmically beyond.
SOFTENING = 4
#: It never counts for more than this.
MOST_SHORTFALL = 8
#: Evidence is smoothed over about this share of the curve.
_EVIDENCE_SMOOTHING = 1 / 40


def regimes(X: np.ndarray, depth: int = DEPTH) -> np.ndarray:
    """Number the regimes of one class's curves, by splitting them wherever they clearly fall into two groups.

    A regime may be a load, a direction or a kind of machine.
    """
    count = len(X)
    found = np.zeros(count, dtype=int)
    if count < 2 * REGIME_SIZE or not depth:
        return found
    centred = X - X.mean(axis=0)
    along = centred @ main_axis(centred)
    order = np.argsort(along)
    sizes = np.arange(REGIME_SIZE, count - REGIME_SIZE + 1)
    between = np.cumsum(along[order])[sizes - 1] ** 2 * count / (sizes * (count - sizes))
    if between.max() > BIMODAL * np.square(along).sum():
        low, high = np.split(order, [sizes[between.argmax()]])
        found[low] = regimes(X[low], depth - 1)
        found[high] = regimes(X[high], depth - 1) + found[low].max() + 1
    return found


def cells_of(windows: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """A number for each class in each of its regimes, rising with the class."""
    X = windows.reshape(len(windows), -1)
    cells = np.full(len(X), -1)
    for code in range(codes.max() + 1):
        cells[codes == code] = cells.max() + 1 + regimes(X[codes == code])
    return cells


@storable("template expert 2")
@dataclass
class TemplateExpert:
    """A template for each cell, which is one class in one regime. It is the regime's baseline plus the class's effect.

    Baselines, effects and variances have the shape (cells, components). The components are those that the ``whitener``
    gives, in which the noise is independent and has a variance of 1.
    """

    whitener: np.ndarray
    baselines: np.ndarray
    effects: np.ndarray
    variances: np.ndarray
    #: Each cell's class, in rising order; the logarithm of its share of that class; and its neighbours, itself first.
    codes: np.ndarray
    log_shares: np.ndarray
    neighbours: np.ndarray

    @classmethod
    def learn(cls, windows: np.ndarray, codes: np.ndarray) -> Self:
        """Fit on ``windows`` of shape (curves, channels, samples)."""
        X = windows.reshape(len(windows), -1)
        cells = cells_of(windows, codes)
        _, first_rows, counts = np.unique(cells, return_index=True, return_counts=True)
        cell_codes = codes[first_rows]

        whiten = whitener(windows, cells)
        means = group_means(X, cells)
        baselines = _baselines(means, cell_codes, counts) @ whiten
        apart = cdist(baselines, baselines).round(6) - np.eye(len(counts))  # rounded, so that ties stay ties
        neighbours = apart.argsort(kind="stable")[:, :NEIGHBOURS]
        effects, uncertainty = _denoised(means @ whiten - baselines, counts, neighbours, codes.max() + 1)
        log_shares = np.log(counts / np.bincount(codes)[cell_codes])
        return cls(whiten, baselines, effects, 1 + uncertainty, cell_codes, log_shares, neighbours)

    def log_score(self, windows: np.ndarray) -> np.ndarray:
        """How far each class's log-likelihood falls short of the best, softened, of shape (curves, classes)."""
        first_cells = np.unique(self.codes, return_index=True)[1]
        best = np.maximum.reduceat(self._log_likelihoods(self._white(windows)), first_cells, axis=1)
        shortfall = best.max(axis=1, keepdims=True) - best
        return -np.minimum(np.arcsinh(shortfall / SOFTENING), MOST_SHORTFALL)

    def strangeness(self, windows: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """The log-odds that each curve is of a new class, and not of the one given for it, on a softened scale.

        A new class's effect is taken to be a random blend of the known effects in its regime.
        """
        white = self._white(windows)
        cells = self._best_cells(white, codes)
        log_odds = np.zeros(len(white))
        for cell in np.unique(cells):
            sd = np.sqrt(self.variances[cell])
            departures = (white[cells == cell] - self.baselines[cell]) / sd
            basis = self.effects[self.neighbours[cell]] / sd / np.sqrt(self.neighbours.shape[1])
            gram = np.eye(len(basis)) + basis @ basis.T
            along = basis @ departures.T
            explained = (along * np.linalg.solve(gram, along)).sum(axis=0)
            as_new = np.square(departures).sum(axis=1) - explained + np.linalg.slogdet(gram).logabsdet
            as_known = np.square(departures - self.effects[cell] / sd).sum(axis=1)
            log_odds[cells == cell] = (as_known - as_new) / 2
        return np.arcsinh(log_odds / SOFTENING)

    def evidence(self, window: np.ndarray, code: int, normal: int) -> np.ndarray:
        """How much each sample of one (channels, samples) window adds to the log-odds of class ``code`` against health."""
        white = self._white(np.array([window, window]))
        cells = self._best_cells(white, np.array([code, normal]))
        own, healthy = self.baselines[cells] + self.effects[cells]
        slopes = self.whitener @ (own - healthy)
        from_midpoint = np.linalg.solve(self.whitener.T, white[0] - (own + healthy) / 2)
        by_sample = (slopes * from_midpoint).reshape(window.shape).sum(axis=0)
        return gaussian_filter1d(by_sample, _EVIDENCE_SMOOTHING * len(by_sample))

    def _white(self, windows: np.ndarray) -> np.ndarray:
        return windows.reshape(len(windows), -1) @ self.whitener

    def _best_cells(self, white: np.ndarray, codes: np.ndarray) -> np.ndarray:
        return np.where(self.codes == codes[:, None], self._log_likelihoods(white), -np.inf).argmax(axis=1)

    def _log_likelihoods(self, white: np.ndarray) -> np.ndarray:
        """Of shape (curves, cells). A band that fits no template, as under a new load, then counts for little."""
        total = np.tile(self.log_shares - np.log(self.variances).sum(axis=1) / 2, (len(white), 1))
        templates = self.baselines + self.effects
        for first in range(0, white.shape[1], BAND):
            x, means, variances = (part[:, first : first + BAND] for part in (white, templates, self.variances))
            misfit = x**2 @ (1 / variances).T - 2 * x @ (means / variances).T + (means**2 / variances).sum(axis=1)
            total -= (FREEDOM + x.shape[1]) / 2 * np.log(1 + np.maximum(misfit, 0) / FREEDOM)
        return total


def _baselines(means: np.ndarray, codes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For each cell, the mean over all classes of that class's nearest cell: what its regime looks like."""
    apart = cdist(means, means)
    weights = np.zeros_like(apart)
    for code in np.unique(codes):
        cells = np.flatnonzero(codes == code)
        nearest = cells[apart[:, cells].argmin(axis=1)]
        weights[np.arange(len(means)), nearest] = np.sqrt(counts[nearest])
    return weights @ means / weights.sum(axis=1, keepdims=True)


def _denoised(
    effects: np.ndarray, counts: np.ndarray, neighbours: np.ndarray, classes: int
) -> tuple[np.ndarray, np.ndarray]:
    """The posterior mean of each cell's effect, and the variance that is left in it.

    A first estimate shrinks each frequency by how much of it is noise, as a Wiener filter does. Each effect is then
    taken to be a blend of its neighbours' first estimates, plus a little of its own.
    """
    noise = 1 / counts[:, None]
    unbiased = effects**2 * classes / (classes - 1) - noise  # a baseline includes the cell itself
    signal = np.maximum(gaussian_filter1d(unbiased.mean(axis=0), SMOOTHING), LEAST_EFFECT)
    first_estimates = effects * signal / (signal + noise)
    own = OWN_SHARE * signal
    denoised = np.empty_like(effects)
    for cell, (_, *others) in enumerate(neighbours):
        basis = first_estimates[others] * np.sqrt((1 - OWN_SHARE) / len(others))
        weighted = basis / (own + noise[cell])
        blend = np.linalg.solve(np.eye(len(basis)) + weighted @ basis.T, weighted @ effects[cell]) @ basis
        denoised[cell] = blend + (effects[cell] - blend) * own / (own + noise[cell])
    return denoised, own * noise / (own + noise)
