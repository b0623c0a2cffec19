"""The claims of the masked autoencoder paper."""

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.verdicts import Claim, judge, lead
from turnout_lib.studies.papers.autoencoder.protocol import ABLATIONS, LONGER, MODEL, ON_TRAINING, RIVAL

SCORE = "even-mix accuracy"


def claims(evidence: Evidence) -> list[Claim]:
    """Accuracies are at the paper's mix of half normal curves, half faults."""
    of = evidence.draws
    return [
        judge("Test accuracy is over 98%", "over 98%", lambda p: of(p, MODEL, SCORE), ".1%", above=0.98),
        judge("Training accuracy is over 98%", "98.9%", lambda p: of(p, MODEL + ON_TRAINING, SCORE), ".1%", above=0.98),
        judge("It is more accurate than a CNN-GRU", "+3.9%", lead(evidence, MODEL, RIVAL, SCORE), "+.1%", above=0),
        *(
            judge(
                f"The {name.removeprefix('no ')} adds accuracy",
                "asserted, not measured",
                lead(evidence, MODEL, name, SCORE),
                "+.1%",
                above=0,
            )
            for name in ABLATIONS
        ),
        judge(
            "Training has converged: 3 times as long gains under 2 points",
            "by about 150 iterations",
            lead(evidence, LONGER, MODEL, SCORE),
            "+.1%",
            below=0.02,
        ),
        judge(
            "It places the fault: over half overlap",
            "accurate",
            lambda p: of(p, MODEL, "position overlap"),
            ".0%",
            above=0.5,
        ),
        judge(
            "Most unknown faults are set apart",
            "asserted, not measured",
            lambda p: of(p, MODEL, "unknown rejected"),
            ".0%",
            above=0.5,
        ),
        judge(
            "It is fast enough for live use: over 1,000 curves a second",
            "about 30,000",
            lambda p: 1000 / of(p, MODEL, "ms a prediction"),
            ",.0f",
            above=1000,
        ),
        Claim("Faults F4 and F5 are confused", "the classes are lost"),
    ]
