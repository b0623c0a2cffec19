"""The claims of the Labeled-LDA paper."""

from dataclasses import replace

import numpy as np
import pandas as pd

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import interval
from turnout_lib.evaluation.metrics import f_measure
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED, SAME_MACHINES
from turnout_lib.evaluation.verdicts import Claim, Headline, component, judge, lead, strongest
from turnout_lib.studies.papers.lda import protocol as lda
from turnout_lib.studies.papers.lda.protocol import BEST, CLASSIFIERS, PRESENCE, SECOND, SHARES, WHOLE, variant
from turnout_lib.studies.papers.table import ASSERTED

#: The paper has two large first-level classes, radio and relay faults, and calls the others small.
LARGE_CLASSES = 2
_CHANGES = (WHOLE, lda.NO_LEXICON, lda.NO_CHI_SQUARE, lda.NO_LABELS, lda.NO_TOPICS, lda.BACKGROUND)


def ablation_table(evidence: Evidence) -> pd.DataFrame:
    """Leak-free accuracy with one thing changed (rows), for either kind of features (columns)."""
    ran = evidence.methods(LEAK_FREE)

    def cell(name: str) -> str:
        return format(interval(evidence.draws(LEAK_FREE, name, "accuracy")), ".1%") if name in ran else ""

    columns = {features: [cell(variant(features, change)) for change in _CHANGES] for features in (SHARES, PRESENCE)}
    return pd.DataFrame(columns, list(_CHANGES), dtype=object)


def claims(evidence: Evidence) -> list[Claim]:
    """The paper's tables are lost, so only its words are known. Figures are differences in accuracy unless stated."""

    def beats(claim: str, method: str, rival: str, reported: str = "better", score: str = "accuracy") -> Claim:
        return judge(claim, reported, lead(evidence, method, rival, score), "+.1%", above=0)

    def adds(part: str, claim: str, features: str, without: str, whole: str = WHOLE) -> Claim:
        return component(part, claim, ASSERTED, lead(evidence, variant(features, whole), variant(features, without)))

    def fusion(classifier: str) -> tuple[str, str]:
        return f"{SECOND}FLLDA + {classifier}", f"{SECOND}LLDA + {classifier}"

    def into_large_classes(setting: str) -> np.ndarray:
        return evidence.draws(setting, "LLDA + LIBSVM defaults", _share_into_large_classes)

    best_counts = _stronger_counts(evidence, "macro-F1")
    return [
        *(beats(f"LLDA features beat {name}", "LLDA + SVM", f"{name} + SVM") for name in ("WF", "CHI")),
        beats(
            f"LLDA features help the small classes (macro-F1, over {best_counts})",
            "LLDA + SVM",
            best_counts,
            "somewhat better",
            "macro-F1",
        ),
        *(
            adds(f"chi-square weights ({each})", f"Accuracy on {each} gains from the weights", each, lda.NO_CHI_SQUARE)
            for each in (PRESENCE, SHARES)
        ),
        *(
            replace(
                adds(
                    f"stand-in lexicon ({each})",
                    f"Accuracy on {each} gains from this run's lexicon",
                    each,
                    lda.NO_LEXICON,
                ),
                reported="our variant",
            )
            for each in (PRESENCE, SHARES)
        ),
        # Plain LDA has no chi-square weights, so the labels are judged without them too.
        adds(
            "labels in the topic model",
            "Labels improve on plain LDA's shares",
            SHARES,
            lda.NO_LABELS,
            lda.NO_CHI_SQUARE,
        ),
        component(
            "topics' choice of terms",
            "The topics' terms beat the whole lexicon",
            "not tried",
            lead(evidence, variant(PRESENCE, WHOLE), variant(PRESENCE, lda.NO_TOPICS)),
        ),
        component(
            "PSO for the SVM",
            "PSO-SVM beats LIBSVM's defaults",
            "better",
            lead(evidence, BEST, "LLDA + LIBSVM defaults"),
        ),
        beats("PSO-SVM beats KNN", BEST, "LLDA + KNN"),
        beats("PSO-SVM beats an SVM with gamma scaled to the data", BEST, variant(PRESENCE, WHOLE), "not tried"),
        judge(
            "PSO-SVM has the best F-measure in every class (least lead)",
            "every class",
            lambda setting: _least_lead(evidence, setting),
            "+.1%",
            above=0,
        ),
        judge("Most mistakes on small classes name a large one", "mostly", into_large_classes, ".0%", above=0.5),
        component("fusion", "Fusion helps PSO-SVM at level 2", "better", lead(evidence, *fusion("PSO-SVM"))),
        *(beats(f"Fusion helps {name} at level 2", *fusion(name)) for name in CLASSIFIERS[1:]),
        *(
            beats(f"PSO-SVM beats {name} at level 2", f"{SECOND}FLLDA + PSO-SVM", f"{SECOND}FLLDA + {name}")
            for name in CLASSIFIERS[1:]
        ),
        beats("Level 1 is easier than level 2", BEST, f"{SECOND}FLLDA + PSO-SVM", "level 2 is lower"),
        beats("The whole method beats TF-IDF with a linear SVM", BEST, lda.BASELINE, "not tried"),
        beats("Repaired, it beats CHI with an SVM", lda.REPAIRED, "CHI + SVM", "our repair"),
        beats("Repaired, it beats CHI with a PSO-SVM", lda.REPAIRED, lda.TUNED_RIVAL, "our repair"),
        beats("Repaired, it beats TF-IDF with a linear SVM", lda.REPAIRED, lda.BASELINE, "our repair"),
        Claim("The maintainers' fault lexicon adds accuracy", "asserted; their list was not released"),
        Claim("Mistakes fall mostly into classes F1 and F6", "the paper's list of classes is missing from our copy"),
    ]


def headline(evidence: Evidence) -> Headline:
    """First-level accuracy, beside the better of the paper's two rival features."""
    rival = _stronger_counts(evidence, "accuracy")
    same_input = strongest(evidence, (lda.TUNED_RIVAL, lda.BASELINE))
    at_random = evidence.draws(PUBLISHED, BEST, "accuracy")
    return Headline(
        method="Labeled-LDA",
        score="accuracy",
        protocols={
            PUBLISHED: at_random,
            SAME_MACHINES: at_random,
            LEAK_FREE: evidence.draws(LEAK_FREE, BEST, "accuracy"),
        },
        rival=rival,
        rival_score=evidence.draws(LEAK_FREE, rival, "accuracy"),
        repair="topic shares beside the term presence",
        repaired_score=evidence.draws(LEAK_FREE, lda.REPAIRED, "accuracy"),
        repaired_rival=same_input,
        repaired_rival_score=evidence.draws(LEAK_FREE, same_input, "accuracy"),
    )


def _stronger_counts(evidence: Evidence, score: str) -> str:
    """The better of the paper's two rival features, leak-free."""
    return strongest(evidence, ("WF + SVM", "CHI + SVM"), score)


def _least_lead(evidence: Evidence, setting: str) -> np.ndarray:
    """PSO-SVM's lead in F-measure, for the class and the rival where it is least."""
    counts = evidence.confusion(setting, BEST)
    tested = counts.index[counts.sum(axis=1) > 0]

    def by_class(confusion: np.ndarray, classes: list[str]) -> np.ndarray:
        return f_measure(confusion)[..., [classes.index(name) for name in tested]]

    swarm, *rivals = (evidence.draws(setting, f"LLDA + {name}", by_class) for name in CLASSIFIERS)
    leads = np.hstack([swarm - rival for rival in rivals])
    return leads[:, np.nanargmin(leads[0])]


def _share_into_large_classes(confusion: np.ndarray, classes: list[str]) -> np.ndarray:
    """Of the mistakes on small classes, the share that name a large one; NaN if there are none.

    It is NaN too with one small class, whose mistakes could name nothing else.
    """
    if len(classes) < LARGE_CLASSES + 2:
        return np.full(len(confusion), np.nan)
    by_size = np.argsort(-confusion[0].sum(axis=-1), kind="stable")
    mistakes = (confusion * (1 - np.eye(len(classes))))[..., by_size[LARGE_CLASSES:], :].sum(axis=-2)
    with np.errstate(invalid="ignore"):
        return mistakes[..., by_size[:LARGE_CLASSES]].sum(axis=-1) / mistakes.sum(axis=-1)
