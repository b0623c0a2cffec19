"""The claims of the Labeled-LDA paper."""

import numpy as np

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.metrics import f_measure
from turnout_lib.evaluation.verdicts import Claim, judge, lead
from turnout_lib.studies.papers.lda.protocol import BASELINE, CLASSIFIERS, SECOND

BEST = "LLDA + PSO-SVM"


def claims(evidence: Evidence) -> list[Claim]:
    """The paper's tables are lost, so only its words are known. Figures are differences in accuracy unless stated."""

    def beats(claim: str, method: str, rival: str, reported: str = "better") -> Claim:
        return judge(claim, reported, lead(evidence, method, rival), "+.1%", above=0)

    def worst_class(setting: str) -> np.ndarray:
        classes = evidence.confusion(setting, BEST).pipe(lambda c: c.index[c.sum(axis=1) > 0])

        def by_class(confusion: np.ndarray, names: list[str]) -> np.ndarray:
            return f_measure(confusion)[..., [names.index(name) for name in classes]]

        ours, *others = (evidence.draws(setting, f"LLDA + {name}", by_class) for name in CLASSIFIERS)
        return np.fmin.reduce(ours - np.fmax(*others), axis=1)

    return [
        *(beats(f"LLDA features beat {name}", "LLDA + SVM", f"{name} + SVM") for name in ("WF", "CHI")),
        *(beats(f"PSO-SVM beats {name}", BEST, f"LLDA + {name}") for name in CLASSIFIERS[1:]),
        judge(
            "PSO-SVM has the best F-measure in every class (least lead)", "every class", worst_class, "+.1%", above=0
        ),
        *(
            beats(f"Fusion helps {name} at level 2", f"{SECOND}FLLDA + {name}", f"{SECOND}LLDA + {name}")
            for name in CLASSIFIERS
        ),
        beats("Level 1 is easier than level 2", BEST, f"{SECOND}FLLDA + PSO-SVM", "level 2 is lower"),
        beats("The lexicon adds accuracy", "LLDA + SVM", "LLDA, no lexicon + SVM", "asserted, not measured"),
        beats("Chi-square weights add accuracy", "LLDA + SVM", "LLDA, no chi-square + SVM", "asserted, not measured"),
        beats("The whole method beats TF-IDF with a linear SVM", BEST, BASELINE, "not tried"),
        Claim("Mistakes fall mostly into classes F1 and F6", "the classes are lost"),
    ]
