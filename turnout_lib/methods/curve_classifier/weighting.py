"""How much say each model gets: first from what the healthy curves look like, and then from cross-validation."""

import numpy as np
from scipy.optimize import minimize

from turnout_lib.curves.container import Curves
from turnout_lib.methods.curve_classifier.panel import HeldOut
from turnout_lib.methods.curve_classifier.trait_table import SHAPE_COLUMNS, TraitTable
from turnout_lib.methods.stacking import log_loss

#: The weights of ``MODELS`` before any cross-validation, for curves that are throws and for curves that are not.
#: Templates need repeats, so they start with no say and have to earn it.
FOR_THROWS = np.array([1.0, 0.8, 0.0, 0.12, 0.12])
FOR_OTHERS = np.array([0.0, 0.0, 0.0, 0.6, 0.6])
#: Stages half fit curves whose healthy shape varies by this share of its level. Real throws vary by a tenth of that.
SHAPE_SPREAD = 0.15
#: They fit this much less if the motor is never seen at rest.
NEVER_AT_REST = 0.25
#: What it costs, in log-likelihood, to move the models' shares by a distance of 1.
SHARE_PENALTY = 8.0
#: What it costs to move the sum of their weights by a factor of e.
SUM_PENALTY = 1.0
#: The share of held-out healthy curves that may be called faults, unless the user gives priors.
FALSE_ALARMS = 0.01
#: Further log-odds for health, since the few machines of a training set understate how unusual a healthy one can be.
MARGIN = 1.0
_TINY = 1e-6


def stage_fit(table: TraitTable, spread: np.ndarray, healthy: Curves) -> float:
    """From 0 to 1, how well stages describe these curves, given each trait's ``spread`` in health. It needs no fault."""
    repeatable = 1 / (1 + (np.median(spread[SHAPE_COLUMNS]) / SHAPE_SPREAD) ** 2)
    at_rest = 1 if table.come_to_rest(healthy) else NEVER_AT_REST
    enough = len(healthy) / (len(healthy) + 1)
    return float(repeatable * at_rest * enough)


def prior_weights(fit: float) -> np.ndarray:
    """The weights before any cross-validation, for this ``stage_fit``."""
    return fit * FOR_THROWS + (1 - fit) * FOR_OTHERS


def learn_weights(held: HeldOut, prior: np.ndarray) -> np.ndarray:
    """The non-negative weights that make the held-out classes likeliest, near ``prior`` where there is little to go on.

    Their shares say whom to believe, and their sum how firmly, so fitting them also calibrates the probabilities. No
    class counts for more than the median one does.
    """
    counts = np.bincount(held.codes, minlength=held.log_scores.shape[-1])
    sample_weight = np.minimum(1, np.median(counts) / counts[held.codes])

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = log_loss(weights, held.log_scores, held.codes, sample_weight)
        total = weights.sum() + _TINY
        shift = weights / total - prior / prior.sum()
        growth = np.log(total / prior.sum())
        penalty = SHARE_PENALTY * shift @ shift + SUM_PENALTY * growth**2
        penalty_gradient = 2 * (SHARE_PENALTY * (shift - shift @ weights / total) + SUM_PENALTY * growth) / total
        return penalty + loss, gradient + penalty_gradient

    return minimize(objective, prior, jac=True, bounds=[(0, None)] * len(prior)).x if sample_weight.any() else prior


def quiet_prior(held: HeldOut, weights: np.ndarray, counts: np.ndarray, normal: int) -> np.ndarray:
    """Log-odds for each class: 0 for faults, and for health enough to keep held-out curves under ``FALSE_ALARMS``.

    Two limits follow from the training ``counts``. Health gains odds only as far as it is commoner than the median fault
    (the square of that ratio), and only as far as faults have examples (half their number): a fault that is known from
    one or two is found by a narrow margin, which any odds would swallow.
    """
    is_healthy = np.arange(len(counts)) == normal
    scores = np.tensordot(weights, held.log_scores[:, held.codes == normal], 1)
    if not len(scores):
        return np.zeros(len(counts))
    shortfalls = scores[:, ~is_healthy].max(axis=1) - scores[:, normal]
    needed = np.quantile(shortfalls, 1 - FALSE_ALARMS) + MARGIN
    examples = np.median(counts[~is_healthy])
    allowed = np.log(min((counts[normal] / examples) ** 2, examples / 2))
    return max(min(needed, allowed), 0) * is_healthy
