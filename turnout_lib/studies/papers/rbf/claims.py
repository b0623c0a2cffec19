"""The claims of the cost-sensitive RBF paper."""

from functools import partial

import numpy as np

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.verdicts import Claim, judge, lead
from turnout_lib.studies.papers.rbf.protocol import LEAST_COST, MODEL, PLAIN

OTHERS = ("BP network", "ELM", "SVM")


def claims(evidence: Evidence) -> list[Claim]:
    """The paper's table is lost, so only its words are known."""

    def over_best_other(score: str, setting: str) -> np.ndarray:
        leads = np.array([lead(evidence, PLAIN, other, score)(setting) for other in OTHERS])
        return leads.min(axis=0) if score == "accuracy" else leads.max(axis=0)

    return [
        judge(
            "Its accuracy is within 3 points of the plain RBF's",
            "about the same",
            lead(evidence, MODEL, PLAIN),
            "+.1%",
            -0.03,
            0.03,
        ),
        judge("Its cost is lower than the plain RBF's", "lower", lead(evidence, MODEL, PLAIN, "cost"), "+.2f", below=0),
        judge(
            "Its miss rate is lower than the plain RBF's",
            "lower",
            lead(evidence, MODEL, PLAIN, "miss rate"),
            "+.1%",
            below=0,
        ),
        judge(
            "The search lowers the mean fitness (share lost)",
            "steadily",
            lambda p: evidence.draws(p, MODEL, "fall in mean fitness"),
            ".0%",
            0,
        ),
        judge(
            "The plain RBF is more accurate than the best of BP, ELM and SVM",
            "better",
            partial(over_best_other, "accuracy"),
            "+.1%",
            0,
        ),
        judge(
            "The plain RBF costs less than the best of them",
            "better",
            partial(over_best_other, "cost"),
            "+.2f",
            below=0,
        ),
        judge(
            "The plain RBF misses less than the best of them",
            "better",
            partial(over_best_other, "miss rate"),
            "+.1%",
            below=0,
        ),
        judge(
            "The search costs less than choosing by least expected cost",
            "not tried",
            lead(evidence, MODEL, LEAST_COST, "cost"),
            "+.2f",
            below=0,
        ),
        Claim("The system works well in a maintenance depot", "in trial use; no data given"),
    ]
