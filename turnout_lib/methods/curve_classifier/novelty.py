"""When a curve is of no known class.

Each expert measures a curve's *strangeness*: its distance from its class, on a logarithmic scale. Held-out curves show how
much is usual. *Novelty* is the experts' weighted excess over that, scaled so that 1 is the limit.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from turnout_lib.methods.curve_classifier.panel import GENERAL, STAGE, HeldOut, by_expert
from turnout_lib.methods.storing import storable

#: Priors for when few curves can be held out. For each expert: a healthy curve's strangeness, how much more a fault's is,
#: and its standard deviation.
ASSUMED_HEALTHY = np.array([1.7, 0.0, 0.7])
ASSUMED_FAULT_EXTRA = np.array([0.5, 1.0, 0.3])
ASSUMED_SPREAD = np.array([0.5, 2.0, 0.4])
#: These priors count as this many held-out curves.
PRIOR_CURVES = 5
#: This share of the held-out curves lies within the limit.
FAMILIAR = 0.98
#: The limit is at least this many standard deviations: the same quantile of a Gaussian.
LEAST_LIMIT = 2.05
#: This many standard deviations beyond the limit, the stage or the general expert can call a curve unknown by itself.
ALONE = 2.5
#: A curve whose traits lie this many times further from health than is usual is not healthy.
FAR_FROM_HEALTH = 6
#: The log-odds that health loses for each further factor of e.
FAR_PENALTY = 30


@storable("novelty scale 2")
@dataclass
class NoveltyScale:
    """Each expert's ``usual`` strangeness in each class and its ``spread`` there, its share of the vote, and the ``limit``."""

    usual: np.ndarray
    spread: np.ndarray
    shares: np.ndarray
    limit: float
    #: The stage expert's strangeness beyond which no curve is called healthy.
    healthy_limit: float

    @classmethod
    def learn(cls, held: HeldOut, weights: np.ndarray, normal: int) -> Self:
        """A class with few held-out curves is taken to vary as the faults do on the whole."""
        strangeness = held.strangeness
        healthy = _shrunk_mean(strangeness[:, held.codes == normal], ASSUMED_HEALTHY)
        faulty = _shrunk_mean(strangeness[:, held.codes != normal], healthy + ASSUMED_FAULT_EXTRA)
        classes = range(held.log_scores.shape[-1])
        usual = np.column_stack([_shrunk_mean(strangeness[:, held.codes == code], faulty) for code in classes])
        usual[:, normal] = healthy
        squares = np.square(strangeness - usual[:, held.codes])
        spread = np.empty_like(usual)
        spread[:] = np.sqrt(_shrunk_mean(squares[:, held.codes != normal], ASSUMED_SPREAD**2))[:, None]
        spread[:, normal] = np.sqrt(_shrunk_mean(squares[:, held.codes == normal], ASSUMED_SPREAD**2))
        votes = by_expert(weights)
        leeway = 1 + PRIOR_CURVES / (1 + np.sum(held.codes == normal))
        healthy_limit = float(healthy[STAGE] + np.log(FAR_FROM_HEALTH * leeway))
        scale = cls(usual, spread, votes / (votes.sum() or 1), LEAST_LIMIT, healthy_limit)
        if len(held.codes):
            scale.limit = max(float(np.quantile(scale._excess(strangeness, held.codes), FAMILIAR)), LEAST_LIMIT)
        return scale

    def novelty(self, strangeness: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """1 at the limit, for curves of this ``strangeness`` in their likeliest class. Doubt about the class adds to it."""
        excess = self._excess(strangeness, probabilities.argmax(axis=1)) - np.log(probabilities.max(axis=1))
        return np.exp(excess / self.limit - 1)

    def against_health(self, strangeness: np.ndarray) -> np.ndarray:
        """The log-odds that health loses, whatever the vote, for curves this strange to the stage expert's healthy class."""
        return FAR_PENALTY * np.maximum(strangeness - self.healthy_limit, 0)

    def _excess(self, strangeness: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Standard deviations beyond what is usual in the class."""
        each = (strangeness - self.usual[:, codes]) / self.spread[:, codes]
        furthest = each[[STAGE, GENERAL]].max(axis=0)
        return np.maximum(self.shares @ each, furthest - ALONE)


def _shrunk_mean(values: np.ndarray, assumed: np.ndarray) -> np.ndarray:
    return (values.sum(axis=1) + PRIOR_CURVES * assumed) / (values.shape[1] + PRIOR_CURVES)
