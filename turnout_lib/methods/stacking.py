"""Stacking: weigh models by their log loss on held-out examples."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax


def log_loss(
    weights: np.ndarray, log_scores: np.ndarray, codes: np.ndarray, sample_weight: np.ndarray
) -> tuple[float, np.ndarray]:
    """The log loss of a softmax over the weighted sum of (experts, rows, classes) ``log_scores``, and its gradient."""
    rows = np.arange(len(codes))
    log_posterior = log_softmax(np.tensordot(weights, log_scores, 1), axis=1)
    expected_scores = (log_scores * np.exp(log_posterior)).sum(axis=2)
    gradient = (expected_scores - log_scores[:, rows, codes]) @ sample_weight
    return -(sample_weight @ log_posterior[rows, codes]), gradient


def stack(
    log_scores: np.ndarray, codes: np.ndarray, prior: np.ndarray, sample_weight: np.ndarray, penalty: float = 1.0
) -> np.ndarray:
    """The non-negative weights of least ``log_loss``, plus ``penalty`` times their squared distance from ``prior``.

    With little evidence the weights stay near ``prior``. Since the weights also set how sharp the sum is, fitting them
    calibrates it.
    """

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = log_loss(weights, log_scores, codes, sample_weight)
        shift = weights - prior
        return penalty * shift @ shift + loss, 2 * penalty * shift + gradient

    return minimize(objective, prior, jac=True, bounds=[(0, None)] * len(prior)).x if len(codes) else prior
