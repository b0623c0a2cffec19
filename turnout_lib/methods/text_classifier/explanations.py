"""The lines or words behind a diagnosis, found by leaving each out in turn."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import groupby

import numpy as np

from turnout_lib.methods.tokens import HAN, is_chinese, lines_of, words

#: So many documents are scored at once, each in all its versions.
BATCH = 20
#: Chinese has no spaces. Neighbouring characters make a phrase where each matters at least this share of the most.
JOINED = 0.25
_PIECE = re.compile(rf"([{HAN}]|[^\s{HAN}]+)")


class _Pieces:
    """The lines of a log, or the words and Chinese characters of a one-line report."""

    def __init__(self, text: str) -> None:
        self.joint = "\n"
        self.pieces = lines_of(text)
        if len(self.pieces) == 1:
            self.joint = ""
            self.pieces = list(filter(None, _PIECE.split(self.pieces[0])))
        # Lines that differ only in their clock time or channel are one message, and are removed together.
        self.keys = [" ".join(words(piece)) for piece in self.pieces]
        self.different = {key: piece for key, piece in zip(self.keys, self.pieces, strict=True) if key}

    def versions(self) -> list[str]:
        """The text whole, then without each different piece."""
        return [
            self.joint.join(" " if key == gone else piece for key, piece in zip(self.keys, self.pieces, strict=True))
            for gone in (None, *self.different)
        ]

    def ranked(self, scores: np.ndarray) -> list[tuple[str, float]]:
        """The pieces whose removal lowers the winning class's lead, by the ``scores`` of ``versions``."""
        leads = scores[:, scores[0].argmax()] - scores.mean(axis=1)
        losses = dict(zip(self.different, (leads[0] - leads[1:]).tolist(), strict=True))
        least = JOINED * max(losses.values(), default=0)
        characters = {key for key in losses if not self.joint and is_chinese(key)}
        found = {piece: losses[key] for key, piece in self.different.items() if key not in characters}
        for joined, run in groupby(self.keys, lambda key: key in characters and losses[key] >= least):
            if joined:
                phrase = "".join(run)
                found[phrase] = sum(map(losses.__getitem__, phrase))
        return sorted((pair for pair in found.items() if pair[1] > 0), key=lambda pair: -pair[1])


def evidence(
    texts: list[str], score: Callable[[list[str]], np.ndarray], top: int, ignored: Collection[str]
) -> Iterator[list[tuple[str, float]]]:
    """For each text, its ``top`` pieces and what their removal costs.

    ``score`` gives (documents, classes) scores. A piece that is just one of the words ``ignored`` is passed over.
    """
    for start in range(0, len(texts), BATCH):
        batch = [_Pieces(text) for text in texts[start : start + BATCH]]
        versions = [pieces.versions() for pieces in batch]
        scores = score([version for each in versions for version in each])
        for pieces, own in zip(batch, np.split(scores, np.cumsum([*map(len, versions)])[:-1]), strict=True):
            ranked = pieces.ranked(own)
            yield [(piece, loss) for piece, loss in ranked if " ".join(words(piece)) not in ignored][:top]
