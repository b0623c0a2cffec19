"""The claims of the masked autoencoder paper."""

from collections.abc import Callable

import numpy as np

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED, SAME_MACHINES
from turnout_lib.evaluation.verdicts import Claim, Headline, component, judge, lead, strongest
from turnout_lib.studies.papers.autoencoder import protocol
from turnout_lib.studies.papers.autoencoder.design import SCORE
from turnout_lib.studies.papers.autoencoder.diagnostics import FALLEN_BY_HALFWAY
from turnout_lib.studies.papers.autoencoder.protocol import HALFWAY, MODEL, ON_TRAINING, REPAIRED, RIVAL
from turnout_lib.studies.papers.table import ASSERTED

REPORTED = 0.98
#: Each component, what the paper says of it, and the model that lacks it.
_COMPONENTS = (
    ("masked copies", "Masked copies of the faults add accuracy", protocol.NO_EXPANSION),
    ("masks, over plain copies", "Hiding segments adds accuracy, beyond copying the faults", protocol.OVERSAMPLING),
    ("position code", "The position code adds accuracy", protocol.NO_CODE),
    ("decoder", "Learning to rebuild the curve adds accuracy", protocol.NO_DECODER),
    ("position head", "Learning to place the fault adds accuracy", protocol.NO_POSITIONS),
)


def claims(evidence: Evidence) -> list[Claim]:
    """Accuracies are at the paper's mix of half normal curves, half faults."""

    def of(score: str, method: str = MODEL) -> Callable[[str], np.ndarray]:
        return lambda setting: evidence.draws(setting, method, score)

    def over(other: str) -> Callable[[str], np.ndarray]:
        return lead(evidence, MODEL, other, SCORE)

    def curves_a_second(_: str) -> np.ndarray:
        """Speed doesn't depend on the protocol."""
        return 1000 / evidence.draws(LEAK_FREE, MODEL, "ms a prediction")

    # Without the faults' positions that head is never trained, so removing it changes nothing.
    untrained = () if evidence.methods(LEAK_FREE, "position overlap") else (protocol.NO_POSITIONS,)
    return [
        judge("Test accuracy is over 98%", "over 98%", of(SCORE), ".1%", above=REPORTED),
        judge("Training accuracy is over 98%", "98.9%", of(SCORE, MODEL + ON_TRAINING), ".1%", above=REPORTED),
        judge(
            "It generalises: test accuracy is within 2 points of training accuracy",
            "under 1 point apart",
            over(MODEL + ON_TRAINING),
            "+.1%",
            above=-0.02,
        ),
        judge(
            "It is more accurate than a CNN-GRU",
            "98.9% in training, against another study's 95%",
            over(RIVAL),
            "+.1%",
            above=0,
        ),
        *(
            component(name, claim, ASSERTED, over("" if without in untrained else without))
            for name, claim, without in _COMPONENTS
        ),
        judge(
            "The second half of training gains under 2 points on the test set",
            "not tried",
            over(HALFWAY),
            "+.1%",
            below=0.02,
        ),
        judge("It places the fault: over half overlap", "accurate", of("position overlap"), ".0%", above=0.5),
        judge("Our rule sets most unknown faults apart", "our variant", of("unknown rejected"), ".0%", above=0.5),
        judge(
            "It is fast enough for live use: over 1,000 curves a second",
            "about 30,000",
            curves_a_second,
            ",.0f",
            above=1000,
        ),
        judge(
            "The training loss is low by halfway: nine tenths of its fall is over",
            "shown in a plot",
            of(FALLEN_BY_HALFWAY),
            ".0%",
            above=0.9,
        ),
        Claim("Unknown faults can go to a class F7", "asserted; the paper gives no rule"),
        Claim("Faults F4 and F5 are confused", "our copy of the paper doesn't say which faults these are"),
    ]


def headline(evidence: Evidence) -> Headline:
    """What became of the paper."""
    same_input = strongest(evidence, (protocol.RIVAL_REPAIRED, protocol.SVM_REPAIRED), SCORE)
    return Headline(
        method=MODEL,
        score=SCORE,
        protocols={setting: evidence.draws(setting, MODEL, SCORE) for setting in (PUBLISHED, SAME_MACHINES, LEAK_FREE)},
        rival=RIVAL,
        rival_score=evidence.draws(LEAK_FREE, RIVAL, SCORE),
        repair="each curve given as its departure from healthy ones",
        repaired_score=evidence.draws(LEAK_FREE, REPAIRED, SCORE),
        repaired_rival=same_input,
        repaired_rival_score=evidence.draws(LEAK_FREE, same_input, SCORE),
    )
