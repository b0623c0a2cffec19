"""The lines or words behind a diagnosis, found by leaving each out in turn."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

import numpy as np

from turnout_lib.methods.tokens import lines_of, words

BATCH = 20
#: Chinese has no spaces. Neighbouring characters make a phrase where each matters at least this share of the most.
JOINED = 0.25
_HAN = re.compile(r"[\u3400-\u9fff]")
_PIECE = re.compile(r"([\u3400-\u9fff]|[^\s\u3400-\u9fff]+)")


class _Pieces:
    """The lines of a log, or the words and Chinese characters of a one-line report."""

    def __init__(self, text: str) -> None:
        self.joint, self.pieces = "\n", lines_of(text)
        if len(self.pieces) == 1:
            self.joint, self.pieces = "", list(filter(None, _PIECE.split(self.pieces[0])))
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
        characters = {key for key in losses if not self.joint and _HAN.fullmatch(key)}
        found = {piece: losses[key] for key, piece in self.different.items() if key not in characters}
        for joined, run in groupby(self.keys, lambda key: key in characters and losses[key] >= least):
            if joined:
                phrase = "".join(run)
                found[phrase] = sum(map(losses.__getitem__, phrase))
        return sorted((pair for pair in found.items() if pair[1] > 0), key=lambda pair: -pair[1])


def evidence(texts: list[str], score: Callable[[list[str]], np.ndarray], top: int) -> Iterator[list[tuple[str, float]]]:
    """For each text, its ``top`` pieces and what their removal costs. ``score`` gives (documents, classes) scores."""
    for start in range(0, len(texts), BATCH):
        batch = [_Pieces(text) for text in texts[start : start + BATCH]]
        versions = [pieces.versions() for pieces in batch]
        scores = score([version for each in versions for version in each])
        for pieces, own in zip(batch, np.split(scores, np.cumsum([*map(len, versions)])[:-1]), strict=True):
            yield pieces.ranked(own)[:top]
