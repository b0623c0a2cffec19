from itertools import combinations, pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from turnout_lib.methods.text_classifier.edition_1.views import ENDING, REACH, STEM, views
from turnout_lib.methods.tokens import lines_of, words

WORDS = ["radar", "radars", "signal", "signalling", "lost", "1DQJ", "道岔", "无表示", "7", "\n"]


def by_hand(text):
    """Each view as a set of strings."""
    lines = [words(line) for line in lines_of(text)]
    every = [word for line in lines for word in line]
    runs = {f" {w} "[i : i + n] for w in every for n in (3, 4, 5) for i in range(len(w) + 3 - n)}
    return [
        {*every, *(pair for line in lines for pair in pairwise(line))},
        runs | {letter for word in every if not word.isascii() for letter in word},
        {
            frozenset((a[:STEM], b[:STEM]))
            for line in lines
            for (i, a), (j, b) in combinations(enumerate(line), 2)
            if j - i <= REACH
        },
        {word[:STEM] for word in every},
        {word[:STEM] for word in every[-ENDING:]},
    ]


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join), min_size=1, max_size=4))
def test_documents_share_the_features_that_their_strings_do(texts):
    for view, alone, sets in zip(views(texts), views(texts[:1]), zip(*map(by_hand, texts), strict=True), strict=True):
        table = view.among(view.hashes)
        np.testing.assert_array_equal((table @ table.T).toarray(), [[len(a & b) for a in sets] for b in sets])
        np.testing.assert_array_equal(view.among(alone.hashes).sum(axis=1).A1, [len(a & sets[0]) for a in sets])
