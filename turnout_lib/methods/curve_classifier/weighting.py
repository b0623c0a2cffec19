"""Each model's weight in the vote: first from what the healthy curves look like, and then from cross-validation."""

import numpy as np
from scipy.optimize import minimize

from turnout_lib.curves.container import Curves
from turnout_lib.methods.curve_classifier.panel import (
    CONVOLUTION_LINE,
    DISCRIMINANT,
    QUANTILE_FOREST,
    TEMPLATES,
    TRAIT_FOREST,
    HeldOut,
)
from turnout_lib.methods.curve_classifier.trait_table import SHAPE_COLUMNS, TraitTable
from turnout_lib.methods.stacking import log_loss

#: The weights of ``MODELS`` before any cross-validation: for throws, for other curves that repeat, and for the rest.
FOR_THROWS = np.array([1.0, 0.8, 0.0, 0.12, 0.12, 0.0])
FOR_REPEATS = np.array([0.0, 0.0, 0.3, 0.4, 0.4, 0.6])
FOR_OTHERS = np.array([0.0, 0.0, 0.0, 0.6, 0.6, 0.0])
#: ``repeatability`` is a half where the curves' variance about their mean curve is this share of the mean curve's variance
#: over time. The test rigs' cycles have 0.1 to 0.7, and household appliances, whose curves don't line up, 30.
REPEAT_VARIANCE = 0.7
#: ``stage_fit`` is a half where the healthy shape varies by this share of its level. Real throws vary by a tenth of that.
SHAPE_SPREAD = 0.15
#: It is multiplied by this if the motor is never seen at rest.
NEVER_AT_REST = 0.25
#: The penalty, in log-likelihood, for moving the models' shares of the vote a distance of 1 from their first values.
SHARE_PENALTY = 8.0
#: The penalty for changing the sum of their weights by a factor of e.
SUM_PENALTY = 1.0
#: The largest share of the forests' weight that the discriminant takes over.
HANDED_OVER = 0.9
#: It takes half of that where its balanced error is this much above the whole vote's.
NEARLY_AS_ACCURATE = 0.15
#: A slow model with a smaller share of the vote than this changed hardly any answer on validation folds.
LEAST_SHARE = 0.075
#: The share of held-out healthy curves that may be given any one fault's name, unless the user gives priors.
FALSE_ALARMS = 0.005
#: Further log-odds for health, since the few machines of a training set understate how unusual a healthy one can be.
MARGIN = 0.5
#: The prior of a fault with one example is lowered by at most this, in log-odds.
MOST_LOST = 2.0
_TINY = 1e-6


def stage_fit(table: TraitTable, spread: np.ndarray, healthy: Curves) -> float:
    """From 0 to 1, how well stages describe these curves, given each trait's ``spread`` in health. It needs no fault."""
    repeatable = 1 / (1 + (np.median(spread[SHAPE_COLUMNS]) / SHAPE_SPREAD) ** 2)
    at_rest = 1 if table.come_to_rest(healthy) else NEVER_AT_REST
    enough = len(healthy) / (len(healthy) + 1)
    return float(repeatable * at_rest * enough)


def repeatability(windows: np.ndarray, classes: int) -> float:
    """From 0 to 1, how well these curves line up sample for sample. It takes a second curve of some class to show that."""
    along = max(float(windows.mean(axis=0).var(axis=-1).mean()), _TINY**2)
    repeats = len(windows) - classes
    return repeats / (repeats + 1) / (1 + (float(windows.var(axis=0).mean()) / along / REPEAT_VARIANCE) ** 2)


def prior_weights(fit: float, repeats: float) -> np.ndarray:
    """The weights before any cross-validation, for this ``stage_fit`` and this ``repeatability``."""
    return fit * FOR_THROWS + (1 - fit) * (repeats * FOR_REPEATS + (1 - repeats) * FOR_OTHERS)


def learn_weights(held: HeldOut, prior: np.ndarray) -> np.ndarray:
    """The non-negative weights that make the held-out classes likeliest, near ``prior`` where there is little to go on.

    Their ratios rank the models, and their sum sets how sharp the probabilities are, so fitting them also calibrates
    those. A large class is weighted down to the size of the median one.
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


def allow_for_drift(held: HeldOut, weights: np.ndarray, repeats: float) -> np.ndarray:
    """Give most of the forests' weight to the discriminant, where curves repeat and it is nearly as accurate as the vote.

    Cross-validation flatters a forest. Held-out machines have near twins in training, whose exact levels it remembers;
    once the levels drift, it is confidently wrong. The discriminant ignores whatever varies within a class, drift
    included. Where the templates do better still, they already fill its role.
    """
    of_vote = _balanced_error(np.tensordot(weights, held.log_scores, 1), held.codes)
    of_discriminant, of_templates = (_balanced_error(held.log_scores[m], held.codes) for m in (DISCRIMINANT, TEMPLATES))
    if of_discriminant > of_templates:
        return weights
    share = HANDED_OVER * repeats / (1 + (max(of_discriminant - of_vote, 0) / NEARLY_AS_ACCURATE) ** 4)
    moved = share * weights * np.isin(np.arange(len(weights)), [TRAIT_FOREST, QUANTILE_FOREST])
    weights = weights - moved
    weights[DISCRIMINANT] += moved.sum()
    return weights


def _balanced_error(scores: np.ndarray, codes: np.ndarray) -> float:
    """The mean of the classes' error rates; 0 if fewer than two classes were held out, which shows nothing."""
    rates = [np.mean(scores[codes == code].argmax(axis=1) != code) for code in np.unique(codes)]
    return float(np.mean(rates)) if len(rates) > 1 else 0.0


def without_minor_models(weights: np.ndarray) -> np.ndarray:
    """Drop the slow models that have little weight, to speed up prediction. The sum, and so the calibration, stays."""
    is_slow = np.isin(np.arange(len(weights)), [TEMPLATES, QUANTILE_FOREST, CONVOLUTION_LINE])
    kept = np.where(is_slow & (weights < LEAST_SHARE * weights.sum()), 0, weights)
    return kept * weights.sum() / (kept.sum() or 1)


def false_alarm_prior(held: HeldOut, weights: np.ndarray, counts: np.ndarray, normal: int) -> np.ndarray:
    """Each class's log prior: 0 for health, and for each fault low enough that few held-out healthy curves get its name.

    Each fault has its own, since healthy machines are mistaken for only a few, such as a slow throw. Lowering all alike
    doubled the misses. There are two limits:

    - The square of the ratio of healthy curves to those of the median fault. So with equal classes, nothing changes.
    - One that grows with the fault's examples. A fault that is known from one mild example wins by a narrow margin, and
      a much lower prior would hide it.
    """
    scores = np.tensordot(weights, held.log_scores[:, held.codes == normal], 1)
    if not len(scores):
        return np.zeros(len(counts))
    is_fault = np.arange(len(counts)) != normal
    needed = np.quantile(scores - scores[:, [normal]], 1 - FALSE_ALARMS, axis=0) + MARGIN
    allowed = np.minimum(2 * np.log(counts[normal] / np.median(counts[is_fault])), MOST_LOST + np.log(counts))
    return -np.maximum(np.minimum(needed, allowed), 0) * is_fault
