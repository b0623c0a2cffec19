"""Which of the papers' verdicts stand on other data than their chapters'."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED
from turnout_lib.studies.answers.effects import side
from turnout_lib.studies.papers.autoencoder import protocol as autoencoder
from turnout_lib.studies.papers.autoencoder.design import SCORE
from turnout_lib.studies.papers.dbn import protocol as dbn
from turnout_lib.studies.papers.rbf import protocol as rbf
from turnout_lib.studies.papers.robustness.protocol import LEAKY, METHOD, RIVAL
from turnout_lib.studies.papers.som.incidents import INDEX

CHAPTER = "simulated: as in its chapter"
#: The questions, each worded so that an effect above zero says yes.
FLATTERED = "Autoencoder: its own protocol\nscores above a leak-free one"
BEATS_CNN_GRU = "Autoencoder: more accurate\nthan the CNN-GRU"
BEATS_STATISTICS = "DBN: more accurate than\nstatistics + PSO-SVM"
FLAGS_FAULTS = "SOM index: flags more faults\nthan normal throws"
COSTS_LESS = "Cost-sensitive RBF: share of\nthe plain RBF's cost saved"
BEATS_CHI = "Labeled-LDA: more accurate\nthan CHI features"


def effects(studies: Mapping[str, Evidence]) -> dict[str, dict[str, np.ndarray]]:
    """For each question, the draws of its effect in the paper's own chapter, and under each other condition."""
    others = studies["robustness"]

    def gap(evidence: Evidence, setting: str, method: str, rival: str, score: str = "accuracy") -> np.ndarray:
        return evidence.draws(setting, method, score) - evidence.draws(setting, rival, score)

    def flagged(evidence: Evidence, setting: str, method: str) -> np.ndarray:
        return evidence.draws(setting, method, "faults flagged") - evidence.draws(setting, method, "normal flagged")

    def saved(evidence: Evidence, setting: str, method: str, rival: str, score: str) -> np.ndarray:
        return gap(evidence, setting, rival, method, score) / evidence.draws(setting, rival, score).estimate

    def settings(paper: str) -> dict[str, str]:
        return {each.removeprefix(f"{paper}, "): each for each in others.settings if each.startswith(f"{paper}, ")}

    masked = studies["autoencoder"]
    published, clean = (masked.draws(setting, autoencoder.MODEL, SCORE) for setting in (PUBLISHED, LEAK_FREE))
    return {
        FLATTERED: {CHAPTER: published - clean}
        | {name: gap(others, each, LEAKY, METHOD, SCORE) for name, each in settings("autoencoder").items()},
        BEATS_CNN_GRU: {CHAPTER: gap(masked, LEAK_FREE, autoencoder.MODEL, autoencoder.RIVAL, SCORE)}
        | {name: gap(others, each, METHOD, RIVAL, SCORE) for name, each in settings("autoencoder").items()},
        BEATS_STATISTICS: {CHAPTER: gap(studies["dbn"], LEAK_FREE, dbn.MODEL, dbn.RIVAL)}
        | {name: gap(others, each, METHOD, RIVAL) for name, each in settings("dbn").items()},
        FLAGS_FAULTS: {CHAPTER: flagged(studies["som"], LEAK_FREE, INDEX)}
        | {name: flagged(others, each, METHOD) for name, each in settings("som").items()},
        COSTS_LESS: {CHAPTER: saved(studies["rbf"], LEAK_FREE, rbf.MODEL, rbf.PLAIN, "cost")}
        | {name: saved(others, each, METHOD, RIVAL, "cost of mistakes") for name, each in settings("rbf").items()},
        BEATS_CHI: {CHAPTER: gap(studies["lda"], LEAK_FREE, "LLDA + SVM", "CHI + SVM")}
        | {name: gap(others, each, METHOD, RIVAL) for name, each in settings("lda").items()},
    }


def sides(effects: Mapping[str, Mapping[str, np.ndarray]]) -> pd.DataFrame:
    """Each question's (columns) answer under each condition: 1 for a clear yes, -1 for a clear no, and 0 for neither."""
    return pd.DataFrame(
        {question: {name: side(draws) for name, draws in each.items()} for question, each in effects.items()}
    )
