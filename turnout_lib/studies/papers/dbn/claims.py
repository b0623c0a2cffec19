"""The claims of the PSO-DBN-ELM paper."""

from collections.abc import Callable

import numpy as np

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.verdicts import CLEARLY_FASTER, Claim, judge, lead
from turnout_lib.studies.papers.dbn.protocol import BLIND, MODEL, RIVAL, UNTRAINED, WIDER


def claims(evidence: Evidence) -> list[Claim]:
    """Times are judged as ratios, since seconds depend on the computer."""

    def times(slow: str, fast: str, measure: str = "fit seconds") -> Callable[[str], np.ndarray]:
        return lambda p: evidence.draws(p, slow, measure) / evidence.draws(p, fast, measure)

    return [
        judge("Test accuracy reaches 96%", "96%", lambda p: evidence.draws(p, MODEL, "accuracy"), ".1%", above=0.9599),
        judge("It is more accurate than statistics + PSO-SVM", "+4%", lead(evidence, MODEL, RIVAL), "+.1%", above=0),
        judge(
            "It trains faster (rival's time / its time)",
            "much faster",
            times(RIVAL, MODEL),
            ".2f",
            1,
            slack=CLEARLY_FASTER,
        ),
        judge(
            "The ELM is faster than the SVM (SVM's time / ELM's)",
            "by 0.61 s",
            times(RIVAL, MODEL, "classifier seconds"),
            ".1f",
            1,
            slack=CLEARLY_FASTER,
        ),
        judge("The wider search is more accurate", "+4%", lead(evidence, WIDER, MODEL), "+.1%", above=0),
        judge(
            "The wider search takes longer (ratio of times)",
            "about 1.5",
            times(WIDER, MODEL),
            ".2f",
            1,
            slack=CLEARLY_FASTER,
        ),
        judge(
            "RBM pre-training adds accuracy",
            "asserted, not measured",
            lead(evidence, MODEL, UNTRAINED),
            "+.1%",
            above=0,
        ),
        judge("The swarm beats random widths", "asserted, not measured", lead(evidence, MODEL, BLIND), "+.1%", above=0),
        Claim("Faults 4 and 5 overlap", "the classes are lost"),
        Claim("The rival's best C and gamma", "7.563 and 0.286, on private data"),
    ]
