"""The comparison of all curve classifiers on a page. A winner is named only where the data can bear it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from turnout_lib.book.pages import recorded, show
from turnout_lib.book.pages.page import Page
from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.metrics import f_measure
from turnout_lib.evaluation.support import class_support
from turnout_lib.methods.peers import AEON
from turnout_lib.plots import scores
from turnout_lib.studies.comparisons.comparison import NO_LABELS, common_split, without_labels
from turnout_lib.studies.papers.rbf.costs import costs_for
from turnout_lib.studies.standings import leaders, standing

_ALARMS = {"miss rate": ".1%", "false alarm rate": ".1%"}
_COLUMNS = {
    "macro-F1": ".1%",
    "accuracy": ".1%",
    **_ALARMS,
    "cost": ".2f",
    "fit seconds": ".2f",
    "ms a prediction": ".3f",
}


def on_simulated_fleets(page: Page, costs: Mapping[str, float]) -> None:
    """The recorded comparison, which the evidence chapter also reads; or, for another seed, a new one."""
    evidence = page.run(costs=costs)[1] if page.seed else recorded.recorded(["curves"])["curves"]
    caption = "Macro-F1 on machines that no method has seen. See whether the order is the same on every fleet."
    show.figure(scores.compare(evidence, "macro-F1", settings=list(page.data)), caption, "simulated fleets")
    found = {}
    for name, curves in page.data.items():
        if not page.no_verdict:
            found[name] = leaders(evidence, name, "macro-F1")
            show.say(f"Simulated {name}. {found[name]}{_absent_peers(evidence, name)}")
        priced = Evidence(evidence.scores, costs_for(curves, {c: v for c, v in costs.items() if c in curves.labels}))
        show.table(
            priced.table(name, _COLUMNS),
            f"Every score on the simulated {name} fleet. Times are for one core.",
            folded=True,
        )
    show.keep(leaders={name: each.best for name, each in found.items()})


def on_own_data(page: Page, costs: Mapping[str, float]) -> None:
    """The classifiers on a user's labels, scored on the classes that can be tested, beside the tool that needs none."""
    data = page.labelled()
    name = data.source
    train, test = common_split(data, page.seed)
    evidence = page.run(data={name: data}, prices=costs_for(data, costs), costs=costs)[1]
    tested = class_support(train, test).query("tested").index.tolist()
    if len(tested) > 1:
        draws = {method: _mean_f_measure(evidence, name, method, tested) for method in evidence.methods(name)}
        caption = f"Macro-F1 over the {len(tested)} classes that can be tested, on data that no method has seen."
        page.figure(scores.dots({"": draws}, "macro-F1 (%)"), caption)
        others = {score: spec for score, spec in _COLUMNS.items() if score != "macro-F1"}
        show.table(
            evidence.table(name, others), "The other scores, over all classes. Times are for one core.", folded=True
        )
    if page.no_verdict:
        told = f"No method is called best, because {page.no_verdict}."
        show.keep(leaders={})
    else:
        best = standing(draws, "macro-F1")
        told = f"{best}{_absent_peers(evidence, name)}"
        show.keep(leaders={name: best.best})
    show.say(told)
    show.keep(findings=[f"On {page.source}. {told}"])
    if NORMAL in test.labels:
        _beside_no_labels(page, evidence, test)


def _mean_f_measure(evidence: Evidence, setting: str, method: str, classes: list[str]) -> np.ndarray:
    def score(confusion: np.ndarray, names: list[str]) -> np.ndarray:
        return f_measure(confusion)[..., np.isin(names, classes)].mean(axis=-1)

    return evidence.draws(setting, method, score).clip(0, 1)


def _absent_peers(evidence: Evidence, setting: str) -> str:
    absent = [name for name in AEON if name not in evidence.methods(setting)]
    return f" The peers did not take part ({', '.join(absent)}): install the 'peers' extra." if absent else ""


def _beside_no_labels(page: Page, evidence: Evidence, test: Curves) -> None:
    name = page.data.source
    unlabelled = Evidence(without_labels(name, page.everything, test, page.seed).scores)
    faults = int((test.labels != NORMAL).sum())
    show.table(
        pd.concat([unlabelled.table(name, _ALARMS, [NO_LABELS]), evidence.table(name, _ALARMS)]),
        f"Do you need a classifier at all? Misses among the {faults} test faults, and false alarms among the "
        f"{len(test) - faults} healthy test throws. The first row uses no labels, but sees each turnout's other throws.",
    )
