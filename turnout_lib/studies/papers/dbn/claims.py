"""The claims of the PSO-DBN-ELM paper."""

import numpy as np

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.outcome import LEAK_FREE, SPLIT_AT_RANDOM
from turnout_lib.evaluation.verdicts import CLEARLY_FASTER, Claim, Headline, component, judge, lead
from turnout_lib.studies.papers.dbn import protocol
from turnout_lib.studies.papers.dbn.protocol import FEATURES_SVM, MODEL, OFF_GRID, REPAIRED, RIVAL, WIDER
from turnout_lib.studies.papers.table import ASSERTED

REPORTED = 0.96
#: The paper's wider search gains 4 points, which it calls "no marked gain". So we take a marked gain to start at 5.
MARKED_GAIN = 0.05
#: Each component, the claim, what the paper says of it, and the two models that differ in it alone.
_COMPONENTS = (
    (
        "DBN features, over raw samples",
        "The features separate classes better than raw samples do (both under a PSO-SVM)",
        "shown in a plot",
        FEATURES_SVM,
        protocol.SAMPLES_SVM,
    ),
    ("DBN features, over statistics", "The features are better than stage statistics", ASSERTED, FEATURES_SVM, RIVAL),
    ("ELM, over an SVM", "The ELM generalises better than an SVM", "not tried", MODEL, FEATURES_SVM),
    (
        "ELM, over a BP network",
        "The ELM generalises better than a back-propagation classifier",
        ASSERTED,
        MODEL,
        protocol.FEATURES_BP,
    ),
    ("RBM pre-training", "RBM pre-training adds accuracy", ASSERTED, MODEL, protocol.UNTRAINED),
    (
        "swarm, over random search",
        "The swarm finds better widths than a random search",
        "not tried",
        MODEL,
        protocol.BLIND,
    ),
)


def claims(evidence: Evidence) -> list[Claim]:
    """Times are judged as ratios, since seconds depend on the computer."""

    def accuracy(setting: str) -> np.ndarray:
        return evidence.draws(setting, MODEL, "accuracy")

    def slower(claim: str, reported: str, slow: str, fast: str, measure: str = "fit seconds") -> Claim:
        def ratio(setting: str) -> np.ndarray:
            return evidence.draws(setting, slow, measure) / evidence.draws(setting, fast, measure)

        return judge(claim, reported, ratio, ".1f", above=1, slack=CLEARLY_FASTER)

    return [
        judge("Test accuracy reaches 96%", "96%", accuracy, ".1%", above=np.nextafter(REPORTED, 0)),
        judge("It is more accurate than statistics + PSO-SVM", "+4%", lead(evidence, MODEL, RIVAL), "+.1%", above=0),
        slower("It trains faster (rival's time / its time)", "much faster", OFF_GRID, MODEL),
        slower("The ELM is faster than the SVM (SVM's time / ELM's)", "by 0.61 s", RIVAL, MODEL, "classifier seconds"),
        judge(
            "The wider search gains little: under 5 points",
            "no marked gain; 100% against 96%",
            lead(evidence, WIDER, MODEL),
            "+.1%",
            below=MARKED_GAIN,
        ),
        slower("The wider search takes longer (ratio of times)", "about 1.5", WIDER, MODEL),
        *(component(name, claim, said, lead(evidence, one, other)) for name, claim, said, one, other in _COMPONENTS),
        judge(
            "It suits other types of machine: on simulated ZD6 it loses under 5 points to its rival",
            ASSERTED,
            lambda setting: lead(evidence, MODEL, RIVAL)(protocol.OTHER_TYPE if setting == LEAK_FREE else ""),
            "+.1%",
            above=-MARKED_GAIN,
        ),
        Claim("Faults 4 and 5 overlap", "our copy of the paper doesn't say which faults these are"),
        Claim("The rival's best C and gamma", "7.563 and 0.286, on private data"),
    ]


def headline(evidence: Evidence) -> Headline:
    """What became of the paper."""
    return Headline(
        method=MODEL,
        score="accuracy",
        protocols={setting: evidence.draws(setting, MODEL, "accuracy") for setting in (*SPLIT_AT_RANDOM, LEAK_FREE)},
        rival=RIVAL,
        rival_score=evidence.draws(LEAK_FREE, RIVAL, "accuracy"),
        repair="four networks trained longer on rescaled copies, in place of the swarm",
        repaired_score=evidence.draws(LEAK_FREE, REPAIRED, "accuracy"),
        repaired_rival=protocol.RIVAL_REPAIRED,
        repaired_rival_score=evidence.draws(LEAK_FREE, protocol.RIVAL_REPAIRED, "accuracy"),
    )
