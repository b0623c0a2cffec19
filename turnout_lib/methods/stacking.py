"""Weigh experts by how well they did on examples that they hadn't seen."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax


def stack(
    opinions: np.ndarray, codes: np.ndarray, prior: np.ndarray, emphasis: np.ndarray, pull: float = 1.0
) -> np.ndarray:
    """The non-negative weights under which (experts, rows, classes) ``opinions`` give ``codes`` the highest likelihood.

    Rows count by their ``emphasis``. With little evidence the weights stay near ``prior``. Since the weights also set
    how sharp the sum is, fitting them calibrates it.
    """
    rows = np.arange(len(codes))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(np.tensordot(weights, opinions, 1), axis=1)
        slopes = (opinions * np.exp(logs)).sum(axis=2) - opinions[:, rows, codes]
        shift = weights - prior
        return pull * shift @ shift - emphasis @ logs[rows, codes], 2 * pull * shift + slopes @ emphasis

    return minimize(loss, prior, jac=True, bounds=[(0, None)] * len(prior)).x if len(codes) else prior
