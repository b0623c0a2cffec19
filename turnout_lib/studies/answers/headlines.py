"""The front page's findings. Each sentence names its data."""

from collections.abc import Mapping

from turnout_lib.datasets.simulated import FLEETS
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.perturb import JITTER
from turnout_lib.methods.peers import AEON
from turnout_lib.methods.table import OURS
from turnout_lib.studies.answers import effects
from turnout_lib.studies.answers.detection import fleets_of
from turnout_lib.studies.answers.rankings import carry_over, estimates, side_by_side
from turnout_lib.studies.comparisons import text
from turnout_lib.studies.comparisons.actuator import LATER_RUNS, UNSEEN_LOAD
from turnout_lib.studies.comparisons.curves import ACTUATOR
from turnout_lib.studies.standings import pooled


def headlines(studies: Mapping[str, Evidence]) -> list[str]:
    """Five sentences from the recorded studies."""

    def errors(setting: str) -> str:
        found = estimates(pooled(studies["actuator"], setting, "balanced error"))
        return f"{found[OURS]:.0%} against {found[list(AEON)].min():.0%}"

    leaks, parts = effects.leaks(studies), effects.components(studies)
    worst, reports = (
        max(leaks, key=lambda name: leaks[name].value),
        estimates(pooled(studies["text"], text.FEW, "macro-F1")),
    )
    missed = estimates(pooled(studies["alarms"], fleets_of(studies["alarms"]), "missed"))
    ranks = side_by_side(studies["curves"], {"simulated": list(FLEETS), "real": [ACTUATOR]})
    return [
        f"On simulated data, the paper's own protocol clearly inflates the result in {sum(e.low > 0 for e in leaks.values())} "
        f"of {len(leaks)} papers, by up to {100 * leaks[worst].value:.0f} points ({worst.partition(':')[0]}). A clear gain "
        f"shows for {sum(e.low > 0 for e in parts.values())} of their {len(parts)} components.",
        f"On real actuator faults, our curve classifier's error is {errors(LATER_RUNS)} for the best modern peer; "
        f"{errors(JITTER)} with a random gain and offset; and {errors(UNSEEN_LOAD)} on an unseen load.",
        f"From a few hundred real accident reports, our text classifier's macro-F1 is {reports[text.OURS]:.2f}, or "
        f"{reports[text.DESCRIBED]:.2f} with class descriptions; TF-IDF has {reports[text.BASELINE]:.2f}.",
        f"With no labels, at 2 false alarms in 1,000 simulated throws, the station tool misses {missed.iloc[0]:.0%} of "
        f"faults, and the better of two usual alarms {missed.iloc[1:].min():.0%}.",
        f"Rankings of curve classifiers on simulated faults {carry_over(ranks)[0]} to the real actuator.",
    ]
