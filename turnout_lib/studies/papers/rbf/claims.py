"""The claims of the cost-sensitive RBF paper."""

from collections.abc import Callable, Sequence

import numpy as np

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED
from turnout_lib.evaluation.verdicts import Claim, Headline, component, judge, lead
from turnout_lib.studies.papers.rbf import protocol as rbf
from turnout_lib.studies.papers.rbf.protocol import MODEL, OTHERS, PLAIN

#: "About the same accuracy" is read as a loss of under three points. A gain would be no complaint.
SAME_ACCURACY = 0.03
_FORMATS = {"accuracy": "+.1%", "cost": "+.2f", "miss rate": "+.1%"}
_CHINESE = {PLAIN: "标准 RBF 网络", "BP network": "BP 网络"}


def strongest(evidence: Evidence, rivals: Sequence[str], score: str = "accuracy") -> str:
    """The rival with the best leak-free score."""
    best = max if score == "accuracy" else min
    return best(rivals, key=lambda name: evidence.draws(LEAK_FREE, name, score).estimate)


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

    rivals = {score: strongest(evidence, OTHERS, score) for score in _FORMATS}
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
            "asserted, not measured",
            cost_saved(rbf.NO_SEARCH),
        ),
        component(
            "costs in the fitness",
            "Costs in the fitness cost less than equal costs (share saved)",
            "asserted, not measured",
            cost_saved(rbf.EQUAL_COSTS),
        ),
        *(
            beats(
                f"The plain RBF beats the best of BP, ELM and SVM ({rival}) on {score}", "better", PLAIN, rival, score
            )
            for score, rival in rivals.items()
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


def headline(evidence: Evidence) -> Headline:
    """Accuracy, beside the most accurate of the paper's four rivals."""
    rival = strongest(evidence, (PLAIN, *OTHERS))
    return Headline(
        method=(MODEL, "代价敏感 RBF 网络"),
        score=("accuracy", "准确率"),
        reported=np.nan,
        as_published=evidence.draws(PUBLISHED, MODEL, "accuracy"),
        leak_free=evidence.draws(LEAK_FREE, MODEL, "accuracy"),
        rival=(rival, _CHINESE.get(rival, rival)),
        rival_score=evidence.draws(LEAK_FREE, rival, "accuracy"),
        repair=(
            "stage statistics in place of raw samples (the rival keeps the samples)",
            "以分段统计量代替原始采样点，对比方法仍用原始采样点",
        ),
        repaired_score=evidence.draws(LEAK_FREE, rbf.REPAIRED, "accuracy"),
    )
