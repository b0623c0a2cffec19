"""Collapsed Gibbs sampling for Labeled-LDA. Documents are runs of term numbers in ``tokens``, which begin at ``offsets``."""

import numpy as np

from turnout_lib.compiled import compiled
from turnout_lib.threads import in_threads

#: How many uniform numbers inference draws from, over and over. A power of two, so that a mask wraps the count.
_POOL = 1 << 16
#: Inference samples so many documents side by side. With 64 it took a quarter longer, and 1,024 gained nothing.
_BATCH = 256


def uniform_pool(seed: int) -> np.ndarray:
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

    A document's result doesn't depend on the others, so those of about one length are sampled together.
    """
    likeliest = _likeliest_topics(phi)
    terms = tokens.astype(np.uint32)
    lengths = np.diff(offsets)
    longest_first = np.argsort(-lengths, kind="stable")

    def of_batch(rows: np.ndarray) -> np.ndarray:
        return _infer(terms, offsets[rows], lengths[rows], phi, likeliest, alpha, sweeps, pool)

    batches = np.split(longest_first, range(_BATCH, len(lengths), _BATCH))
    return np.vstack(in_threads(of_batch, batches))[np.argsort(longest_first)]


@compiled()
def _likeliest_topics(phi: np.ndarray) -> np.ndarray:
    """Each term's topics, the likeliest first. Saved models' answers depend on the order in which numba leaves ties."""
    likeliest = np.empty(phi.shape, dtype=np.uint32)  # unsigned indices spare numba its check for negative ones
    for row in range(len(phi)):
        likeliest[row] = np.argsort(-phi[row])
    return likeliest


@compiled(fastmath=True)
def _infer(
    tokens: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    phi: np.ndarray,
    likeliest: np.ndarray,
    alpha: float,
    sweeps: int,
    pool: np.ndarray,
) -> np.ndarray:
    """Sample the first token of every document, then the second, and so on. The longest document comes first.

    Whether a token moves, and to which topic, are branches that the processor can't predict, and one document at a time
    they cost half of the time. So each step here lists the documents that need the next step, without a branch: every
    document is written at the end of the list, and the list grows only if it belongs there.
    """
    n_documents = len(lengths)
    n_topics = phi.shape[1]
    averaged = sweeps - sweeps // 2
    means = np.zeros((n_documents, n_topics))
    counts = np.full((n_documents, n_topics), alpha)
    topic_of = np.empty(lengths.sum(), np.uint32)  # of each token, in the order of sampling
    term_of = np.empty_like(topic_of)
    reaching = np.zeros(lengths[0], np.uint64)  # how many documents have a token at each position
    token = 0
    for position in range(lengths[0]):
        for d in range(n_documents):
            if lengths[d] <= position:
                break
            term_of[token] = tokens[starts[d] + position]
            topic_of[token] = likeliest[term_of[token], 0]
            counts[d, topic_of[token]] += 1
            reaching[position] += 1
            token += 1

    remaining = np.empty(n_documents)  # of each document's draw, after the topics tried so far
    tried = np.empty(n_documents, np.uint32)  # the last of those topics
    moving = np.empty_like(tried)
    undecided = np.empty_like(tried)
    for sweep in range(sweeps):
        first = np.uint64(0)
        for position in range(lengths[0]):
            # A token's own topic is tried first, since it mostly stays.
            n_moving = np.uint64(0)
            for d in range(reaching[position]):
                term = term_of[first + d]
                old = topic_of[first + d]
                total = 0.0
                for k in range(n_topics):
                    total += phi[term, k] * counts[d, k]
                uniform = pool[(sweep * lengths[d] + position + 1) & (_POOL - 1)]
                remaining[d] = uniform * (total - phi[term, old]) - phi[term, old] * (counts[d, old] - 1)
                moving[n_moving] = undecided[n_moving] = d
                n_moving += np.uint64(remaining[d] > 0)

            # Then the other topics, the likeliest first, until the draw is used up.
            n_undecided = n_moving
            rank = 0
            while n_undecided and rank < n_topics:
                listed = n_undecided
                n_undecided = np.uint64(0)
                for place in range(listed):
                    d = undecided[place]
                    term = term_of[first + d]
                    topic = tried[d] = likeliest[term, rank]
                    remaining[d] -= phi[term, topic] * counts[d, topic] * (topic != topic_of[first + d])
                    undecided[n_undecided] = d
                    n_undecided += np.uint64(remaining[d] > 0)
                rank += 1

            for place in range(n_moving):
                d = moving[place]
                counts[d, topic_of[first + d]] -= 1
                counts[d, tried[d]] += 1
                topic_of[first + d] = tried[d]
            first += reaching[position]
        if sweep >= sweeps - averaged:
            for d in range(n_documents):
                for k in range(n_topics):
                    means[d, k] += (counts[d, k] - alpha) / averaged
    return means
