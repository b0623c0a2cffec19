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
    codes: np.ndarray,
    weights: np.ndarray,
    alpha: float,
    beta: float,
    sweeps: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Give each token to its document's class or to the background, in proportion to the usual terms times ``weights``.

    The background is the last topic. Returns the (terms, topics) counts, and how many tokens of each document are its
    class's, averaged over the second half of the sweeps.
    """
    terms, topics = weights.shape
    by_term, by_topic = np.zeros((topics, terms)), np.full(topics, terms * beta)
    by_document, own = np.zeros(len(codes)), np.zeros(len(tokens))
    mean_term, mean_document, kept = np.zeros_like(by_term), np.zeros_like(by_document), sweeps - sweeps // 2
    odds, shared = (weights[:, :-1] / weights[:, -1:]).T.copy(), by_term[-1]
    for sweep in range(-1, sweeps):
        draws = rng.random(len(tokens))
        for d, code in enumerate(codes):
            counts, lean, others = by_term[code], odds[code], offsets[d + 1] - offsets[d] - 1
            in_document, in_class, in_background = by_document[d], by_topic[code], by_topic[-1]
            for i in range(offsets[d], offsets[d + 1]):
                term, was = tokens[i], own[i]
                was_not = 1 - was if sweep >= 0 else 0.0
                # Both chances are multiplied by both topics' sizes, so that no division is needed.
                mine = (
                    lean[term] * (counts[term] - was + beta) * (in_document - was + alpha) * (in_background - was_not)
                )
                other = (shared[term] - was_not + beta) * (others - in_document + was + alpha) * (in_class - was)
                if sweep < 0:
                    mine, other = lean[term], 1.0
                now = 1.0 if draws[i] * (mine + other) <= mine else 0.0
                if now != was or sweep < 0:
                    own[i] = now
                    counts[term] += now - was
                    shared[term] += 1 - now - was_not
                    in_document, in_class = in_document + now - was, in_class + now - was
                    in_background += 1 - now - was_not
            by_document[d], by_topic[code], by_topic[-1] = in_document, in_class, in_background
        if sweep >= sweeps - kept:
            mean_term += by_term
            mean_document += by_document
    return mean_term.T / kept, mean_document / kept


@njit(cache=True, fastmath=True)
def infer(
    tokens: np.ndarray, offsets: np.ndarray, phi: np.ndarray, alpha: float, sweeps: int, pool: np.ndarray
) -> np.ndarray:
    """Each document's topic counts under fixed (terms, topics) ``phi``, with every topic allowed; averaged as in ``train``."""
    topics, kept = phi.shape[1], sweeps - sweeps // 2
    out, likeliest = np.zeros((len(offsets) - 1, topics)), np.empty(phi.shape, dtype=np.int64)
    for term in range(len(phi)):
        likeliest[term] = np.argsort(-phi[term])
    for d in range(len(out)):
        document = tokens[offsets[d] : offsets[d + 1]]
        counts, topic_of, drawn = np.full(topics, alpha), likeliest[document, 0], 0
        for topic in topic_of:
            counts[topic] += 1
        for sweep in range(sweeps):
            last, total = -1, 0.0
            for i, term in enumerate(document):
                if term != last:  # a document's tokens are sorted, so one total serves a run of them
                    last, total = term, 0.0
                    for k in range(topics):
                        total += phi[term, k] * counts[k]
                was, drawn = topic_of[i], drawn + 1
                # The token's own topic is tried first, since it mostly stays; then the others, the likeliest first.
                mark = pool[drawn & (_POOL - 1)] * (total - phi[term, was]) - phi[term, was] * (counts[was] - 1)
                if mark > 0:
                    for rank in range(topics):
                        topic = likeliest[term, rank]
                        mark -= phi[term, topic] * counts[topic] * (topic != was)
                        if mark <= 0:
                            break
                    topic_of[i], total = topic, total + phi[term, topic] - phi[term, was]
                    counts[was] -= 1
                    counts[topic] += 1
            if sweep >= sweeps - kept:
                for k in range(topics):
                    out[d, k] += (counts[k] - alpha) / kept
    return out
