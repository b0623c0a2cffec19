"""What each paper's leak is worth, and what each of its components adds."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import Interval, corrected
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED
from turnout_lib.studies.papers.autoencoder import protocol as autoencoder
from turnout_lib.studies.papers.dbn import protocol as dbn
from turnout_lib.studies.papers.lda import protocol as lda
from turnout_lib.studies.papers.lda.claims import BEST
from turnout_lib.studies.papers.rbf import protocol as rbf
from turnout_lib.studies.papers.som import alarms as som

PAPERS = ("autoencoder", "dbn", "som", "rbf", "lda")
Papers = Mapping[str, Evidence]


def _family(differences: Mapping[str, np.ndarray]) -> dict[str, Interval]:
    return {name: corrected(draws, len(differences)) for name, draws in differences.items()}


def leaks(papers: Papers) -> dict[str, Interval]:
    """Each paper's score as published, less the same score leak-free."""

    def gain(paper: str, method: str, score: str) -> np.ndarray:
        return papers[paper].draws(PUBLISHED, method, score) - papers[paper].draws(LEAK_FREE, method, score)

    return _family(
        {
            "masked autoencoder: accuracy": gain("autoencoder", autoencoder.MODEL, "even-mix accuracy"),
            "PSO-DBN-ELM: accuracy": gain("dbn", dbn.MODEL, "accuracy"),
            "SOM: normal throws passed": -gain("som", som.INDEX, "normal flagged"),
            "cost-sensitive RBF: accuracy": gain("rbf", rbf.MODEL, "accuracy"),
            "Labeled-LDA: accuracy": gain("lda", BEST, "accuracy"),
        }
    )


def components(papers: Papers) -> dict[str, Interval]:
    """The leak-free accuracy with each component, less that without it. The genetic search is judged on cost."""

    def gain(paper: str, whole: str, without: str, score: str = "accuracy") -> np.ndarray:
        return papers[paper].draws(LEAK_FREE, whole, score) - papers[paper].draws(LEAK_FREE, without, score)

    parts = {
        name.removeprefix("no "): gain("autoencoder", autoencoder.MODEL, name, "even-mix accuracy")
        for name in autoencoder.ABLATIONS
    }
    saved = -gain("rbf", rbf.MODEL, rbf.LEAST_COST, "cost") / papers["rbf"].draws(LEAK_FREE, rbf.MODEL, "cost")
    return _family(
        parts
        | {
            "RBM pre-training": gain("dbn", dbn.MODEL, dbn.UNTRAINED),
            "PSO, over random search": gain("dbn", dbn.MODEL, dbn.BLIND),
            "genetic search, over least expected cost (cost saved)": saved,
            "chi-square weights": gain("lda", *(lda.variant(lda.PRESENCE, c) for c in (lda.WHOLE, lda.NO_CHI_SQUARE))),
            "fusion": gain("lda", f"{lda.SECOND}FLLDA + PSO-SVM", f"{lda.SECOND}LLDA + PSO-SVM"),
        }
    )


def by_sign(effects: Mapping[str, Interval], up: str, down: str) -> str:
    """Which effects are clearly above zero, which below, and which neither."""
    signs = pd.Series(
        {name: up if e.low > 0 else down if e.high < 0 else "No clear difference" for name, e in effects.items()}
    )
    return " ".join(
        f"{word}: {'; '.join(f'{name} {effects[name].value:+.1%}' for name in signs.index[signs == word])}."
        for word in (up, down, "No clear difference")
        if (signs == word).any()
    )
