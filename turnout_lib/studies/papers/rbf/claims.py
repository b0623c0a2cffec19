"""The claims of the cost-sensitive RBF paper."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.outcome import ASSUMED, LEAK_FREE, PUBLISHED, SAME_MACHINES
from turnout_lib.evaluation.verdicts import Claim, Headline, component, judge, lead, strongest, together
from turnout_lib.methods.costs import class_costs
from turnout_lib.studies.papers.rbf import protocol as rbf
from turnout_lib.studies.papers.rbf.protocol import MODEL, OTHERS, PLAIN
from turnout_lib.studies.papers.table import ASSERTED

#: "About the same accuracy" is read as a loss of under three points. A gain would be no complaint.
SAME_ACCURACY = 0.03
_FORMATS = {"accuracy": "+.1%", "cost": "+.2f", "miss rate": "+.1%"}


def claims(evidence: Evidence) -> list[Claim]:
    """The paper's table is lost, so only its words are known."""

    def beats(claim: str, reported: str, method: str, rival: str, score: str = "cost") -> Claim:
        low, high = (0, np.inf) if score == "accuracy" else (-np.inf, 0)
        return judge(claim, reported, lead(evidence, method, rival, score), _FORMATS[score], low, high)

    def cost_saved(without: str) -> Callable[[str], np.ndarray]:
        def share(setting: str) -> np.ndarray:
            cost = evidence.draws(setting, without, "cost")
            return (cost - evidence.draws(setting, MODEL, "cost")) / (cost.estimate or np.nan)

        return share

    def fall_in_fitness(setting: str) -> np.ndarray:
        return evidence.draws(setting, MODEL, "fall in mean fitness")

    other = strongest(evidence, OTHERS)
    best = strongest(evidence, (PLAIN, *OTHERS))
    return [
        judge(
            "It loses under 3 points of accuracy to the plain RBF",
            "about the same",
            lead(evidence, MODEL, PLAIN),
            "+.1%",
            above=-SAME_ACCURACY,
        ),
        beats("Its cost is lower than the plain RBF's", "lower", MODEL, PLAIN),
        beats("Its miss rate is lower than the plain RBF's", "lower", MODEL, PLAIN, "miss rate"),
        beats(f"It is more accurate than the best of its four rivals ({best})", "higher", MODEL, best, "accuracy"),
        judge("The search lowers the mean fitness (share lost)", "steadily", fall_in_fitness, ".0%", above=0),
        component(
            "genetic search",
            "On new curves, the search costs less than 0 generations (share saved)",
            ASSERTED,
            cost_saved(rbf.NO_SEARCH),
        ),
        component(
            "costs in the fitness",
            "Costs in the fitness cost less than equal costs (share saved)",
            ASSERTED,
            cost_saved(rbf.EQUAL_COSTS),
        ),
        together(
            f"The plain RBF beats the most accurate of BP, ELM and SVM ({other})",
            {score: beats("", "better on all three", PLAIN, other, score) for score in _FORMATS},
        ),
        beats(
            "At the paper's costs, it beats an SVM that picks the least expected cost",
            "not tried",
            MODEL,
            rbf.LEAST_COST,
        ),
        judge(
            "It raises fewer false alarms than that SVM",
            "not tried",
            lead(evidence, MODEL, rbf.LEAST_COST, "false alarm rate"),
            "+.1%",
            below=0,
        ),
        beats("Started from training curves, it costs less than the plain RBF", "our variant", rbf.FROM_CURVES, PLAIN),
        beats("On stage statistics, it costs less than the plain RBF on samples", "our repair", rbf.REPAIRED, PLAIN),
        beats(
            "On stage statistics, it costs less than the plain RBF on the same",
            "our repair",
            rbf.REPAIRED,
            rbf.PLAIN_ON_STATISTICS,
        ),
        beats(
            "On stage statistics, it costs less than an SVM on the same",
            "our repair",
            rbf.REPAIRED,
            rbf.SVM_ON_STATISTICS,
        ),
        Claim("The system works well in a maintenance depot", "in trial use; no data given"),
    ]


def cost_by_class(evidence: Evidence) -> pd.DataFrame:
    """For each class, the costliest first: the share of it that the paper's network names, and its share of the whole cost."""
    confusion = evidence.confusion(LEAK_FREE, MODEL)
    tested = confusion.sum(axis=1)
    wrong = tested - np.diag(confusion)
    cost = wrong * class_costs(confusion.index, evidence.costs)
    table = pd.DataFrame({"named correctly": 1 - wrong / tested, "share of the cost": cost / cost.sum()})
    return table[tested > 0].rename_axis(None).sort_values("share of the cost", ascending=False)


def headline(evidence: Evidence) -> Headline:
    """Accuracy, beside the most accurate of the paper's four rivals. The paper states no leak."""
    rival = strongest(evidence, (PLAIN, *OTHERS))
    same_input = strongest(evidence, rbf.RIVALS_ON_STATISTICS)
    protocols = {setting: evidence.draws(setting, MODEL, "accuracy") for setting in (ASSUMED, PUBLISHED, LEAK_FREE)}
    return Headline(
        method=MODEL,
        score="accuracy",
        protocols=protocols | {SAME_MACHINES: protocols[PUBLISHED]},
        rival=rival,
        rival_score=evidence.draws(LEAK_FREE, rival, "accuracy"),
        repair="stage statistics in place of raw samples",
        repaired_score=evidence.draws(LEAK_FREE, rbf.REPAIRED, "accuracy"),
        repaired_rival=same_input,
        repaired_rival_score=evidence.draws(LEAK_FREE, same_input, "accuracy"),
    )
