"""Collapsed Gibbs sampling for Labeled-LDA. Documents are runs of term numbers in ``tokens``, parted by ``offsets``."""

import numpy as np

from turnout_lib.compiled import compiled
from turnout_lib.threads import in_threads

#: How many uniform numbers inference draws from, over and over. A power of two, so that a mask wraps the count.
_POOL = 1 << 16
#: A thread takes so many documents at a time, which is several milliseconds of work.
_BATCH = 64


def coins(seed: int) -> np.ndarray:
    """Uniform numbers for ``infer``. Every document draws the same ones, so its result doesn't depend on the others."""
    return np.random.default_rng(seed).random(_POOL)


@compiled(fastmath=True)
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
    class's, averaged over the second half of the sweeps. A sweep before the first places the tokens by weight alone.
    """
    n_terms, n_topics = weights.shape
    term_counts = np.zeros((n_topics, n_terms))
    background_counts = term_counts[-1]
    topic_sizes = np.full(n_topics, n_terms * beta)
    document_counts = np.zeros(len(codes))
    token_in_class = np.zeros(len(tokens))
    term_sums = np.zeros_like(term_counts)
    document_sums = np.zeros_like(document_counts)
    averaged = sweeps - sweeps // 2
    prior_odds = (weights[:, :-1] / weights[:, -1:]).T.copy()
    for sweep in range(-1, sweeps):
        placing = sweep < 0
        draws = rng.random(len(tokens))
        for document, code in enumerate(codes):
            class_counts = term_counts[code]
            odds = prior_odds[code]
            other_tokens = offsets[document + 1] - offsets[document] - 1
            in_class = document_counts[document]
            class_size = topic_sizes[code]
            background_size = topic_sizes[-1]
            for i in range(offsets[document], offsets[document + 1]):
                term = tokens[i]
                was_class = token_in_class[i]
                was_background = 0.0 if placing else 1 - was_class
                # Both chances are multiplied by both topics' sizes, so that no division is needed.
                for_class = (
                    odds[term]
                    * (class_counts[term] - was_class + beta)
                    * (in_class - was_class + alpha)
                    * (background_size - was_background)
                )
                for_background = (
                    (background_counts[term] - was_background + beta)
                    * (other_tokens - in_class + was_class + alpha)
                    * (class_size - was_class)
                )
                if placing:
                    for_class = odds[term]
                    for_background = 1.0
                is_class = 1.0 if draws[i] * (for_class + for_background) <= for_class else 0.0
                if is_class != was_class or placing:
                    token_in_class[i] = is_class
                    class_counts[term] += is_class - was_class
                    background_counts[term] += 1 - is_class - was_background
                    in_class = in_class + is_class - was_class
                    class_size = class_size + is_class - was_class
                    background_size += 1 - is_class - was_background
            document_counts[document] = in_class
            topic_sizes[code] = class_size
            topic_sizes[-1] = background_size
        if sweep >= sweeps - averaged:
            term_sums += term_counts
            document_sums += document_counts
    return term_sums.T / averaged, document_sums / averaged


def infer(
    tokens: np.ndarray, offsets: np.ndarray, phi: np.ndarray, alpha: float, sweeps: int, pool: np.ndarray
) -> np.ndarray:
    """Each document's topic counts under fixed (terms, topics) ``phi``, with every topic allowed; averaged as in ``train``.

    No document depends on another, so batches of them are sampled side by side.
    """
    likeliest = _likeliest_topics(phi)
    batches = [offsets[first : first + _BATCH + 1] for first in range(0, len(offsets) - 1, _BATCH)]
    return np.vstack(in_threads(lambda batch: _infer(tokens, batch, phi, likeliest, alpha, sweeps, pool), batches))


@compiled()
def _likeliest_topics(phi: np.ndarray) -> np.ndarray:
    """Each term's topics, the likeliest first. Stored models' answers rest on the order in which numba leaves ties."""
    likeliest = np.empty(phi.shape, dtype=np.uint32)  # unsigned indices spare numba its check for negative ones
    for row in range(len(phi)):
        likeliest[row] = np.argsort(-phi[row])
    return likeliest


@compiled(fastmath=True)
def _infer(
    tokens: np.ndarray,
    offsets: np.ndarray,
    phi: np.ndarray,
    likeliest: np.ndarray,
    alpha: float,
    sweeps: int,
    pool: np.ndarray,
) -> np.ndarray:
    n_topics = phi.shape[1]
    averaged = sweeps - sweeps // 2
    means = np.zeros((len(offsets) - 1, n_topics))
    for d in range(len(means)):
        document = tokens[offsets[d] : offsets[d + 1]].astype(np.uint32)
        topic_of = likeliest[document, 0]
        counts = np.full(n_topics, alpha)
        for topic in topic_of:
            counts[topic] += 1
        drawn = 0
        for sweep in range(sweeps):
            last_term = -1
            total = 0.0
            for i, term in enumerate(document):
                if term != last_term:  # a document's tokens are sorted, so one total serves a run of them
                    last_term = term
                    total = 0.0
                    for k in range(n_topics):
                        total += phi[term, k] * counts[k]
                old = topic_of[i]
                drawn += 1
                # The token's own topic is tried first, since it mostly stays; then the others, the likeliest first.
                remaining = pool[drawn & (_POOL - 1)] * (total - phi[term, old]) - phi[term, old] * (counts[old] - 1)
                if remaining > 0:
                    for rank in range(n_topics):
                        topic = likeliest[term, rank]
                        remaining -= phi[term, topic] * counts[topic] * (topic != old)
                        if remaining <= 0:
                            break
                    topic_of[i] = topic
                    total = total + phi[term, topic] - phi[term, old]
                    counts[old] -= 1
                    counts[topic] += 1
            if sweep >= sweeps - averaged:
                for k in range(n_topics):
                    means[d, k] += (counts[k] - alpha) / averaged
    return means
