"""Collapsed Gibbs sampling for Labeled-LDA. Documents are runs of term numbers in ``tokens``, parted by ``offsets``."""

import numpy as np
from numba import njit

_POOL = 1 << 16


def coins(seed: int) -> np.ndarray:
    """Uniform numbers for ``infer``. Every document draws the same ones, so its result doesn't depend on the others."""
    return np.random.default_rng(seed).random(_POOL)


@njit(cache=True, fastmath=True)
def train(
    tokens: np.ndarray,
    offsets: np.ndarray,
    allowed: np.ndarray,
    weights: np.ndarray,
    alpha: float,
    beta: float,
    sweeps: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Sample each token's topic among its document's ``allowed`` ones, in proportion to the usual terms times ``weights``.

    Returns the (terms, topics) and (documents, allowed) counts, averaged over the second half of the sweeps.
    """
    terms, topics = weights.shape
    by_term, by_topic = np.zeros((terms, topics)), np.full(topics, terms * beta)
    by_document, slot = np.zeros(allowed.shape), np.empty(len(tokens), dtype=np.int64)
    mean_term, mean_document, cumulative = (
        np.zeros_like(by_term),
        np.zeros_like(by_document),
        np.empty(allowed.shape[1]),
    )
    kept = sweeps - sweeps // 2
    for sweep in range(-1, sweeps):
        for d in range(len(allowed)):
            for i in range(offsets[d], offsets[d + 1]):
                term = tokens[i]
                if sweep >= 0:
                    topic = allowed[d, slot[i]]
                    by_term[term, topic] -= 1
                    by_topic[topic] -= 1
                    by_document[d, slot[i]] -= 1
                total = 0.0
                for j in range(allowed.shape[1]):
                    topic = allowed[d, j]
                    chance = (by_document[d, j] + alpha) * (by_term[term, topic] + beta) / by_topic[topic]
                    total += weights[term, topic] * (chance if sweep >= 0 else 1.0)
                    cumulative[j] = total
                mark, j = rng.random() * total, 0
                for k in range(allowed.shape[1] - 1):
                    j += cumulative[k] < mark
                slot[i], topic = j, allowed[d, j]
                by_term[term, topic] += 1
                by_topic[topic] += 1
                by_document[d, j] += 1
        if sweep >= sweeps - kept:
            mean_term += by_term
            mean_document += by_document
    return mean_term / kept, mean_document / kept


@njit(cache=True, fastmath=True)
def infer(
    tokens: np.ndarray, offsets: np.ndarray, phi: np.ndarray, alpha: float, sweeps: int, pool: np.ndarray
) -> np.ndarray:
    """Each document's topic counts under fixed (terms, topics) ``phi``, with every topic allowed; averaged as in ``train``."""
    topics, kept = phi.shape[1], sweeps - sweeps // 2
    out, cumulative = np.zeros((len(offsets) - 1, topics)), np.empty(topics)
    for d in range(len(out)):
        document = tokens[offsets[d] : offsets[d + 1]]
        counts, topic_of, drawn = np.full(topics, alpha), np.empty(len(document), dtype=np.int64), 0
        for sweep in range(-1, sweeps):
            for i, term in enumerate(document):
                if sweep >= 0:
                    counts[topic_of[i]] -= 1
                total = 0.0
                for k in range(topics):
                    total += phi[term, k] * (counts[k] if sweep >= 0 else 1.0)
                    cumulative[k] = total
                mark, topic = pool[drawn & (_POOL - 1)] * total, 0
                for k in range(topics - 1):
                    topic += cumulative[k] < mark
                topic_of[i] = topic
                counts[topic] += 1
                drawn += 1
            if sweep >= sweeps - kept:
                for k in range(topics):
                    out[d, k] += (counts[k] - alpha) / kept
    return out
