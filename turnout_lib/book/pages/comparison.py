"""The comparison of curve classifiers on a page. A winner is named only where there is enough data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from turnout_lib.book.build.kernel_extension import runs_folder
from turnout_lib.book.pages import recorded, show
from turnout_lib.book.pages.page import Page
from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.simulated import FLEETS
from turnout_lib.evaluation.crossvalidation import CrossValidation
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.metrics import recall
from turnout_lib.evaluation.outcome import LEAK_FREE, Outcome
from turnout_lib.methods.table import RECOMMENDED, Request
from turnout_lib.notes import Note, counted, joined
from turnout_lib.plots import scores
from turnout_lib.station.detect.terms import FLAGGED
from turnout_lib.station.diagnosis import diagnose
from turnout_lib.studies.comparing import HEADLINE, MOST_CURVES, Comparison, run_plan
from turnout_lib.studies.papers.rbf.costs import costs_for
from turnout_lib.studies.standings import leaders

#: What runs in a quick build or on the simulated fleet, unless others are named. The recorded comparison has them all.
QUICK_METHODS = (RECOMMENDED, "statistics + random forest", "svm", "nearest-neighbour")
_FEW_METHODS = Note("A full build compares all the methods.", "完整构建会比较全部方法。")
NO_LABELS = "turnout diagnose, with no labels"
_ALARMS = {"miss rate": ".1%", "false alarm rate": ".1%"}
_PRICE = {"cost": ".2f", "fit seconds": ".2f", "ms a prediction": ".3f"}


def cross_validate(page: Page, methods: Sequence[str] | str, costs: Mapping[str, float]) -> None:
    """Run ``compare`` on the page's data, and show all that it found."""
    if page.own:
        page.labelled(MOST_CURVES)
    plan = page.plan or page.cross_validation(page.data, MOST_CURVES)
    found = run_plan(
        plan,
        methods or (None if page.own and not page.quick else QUICK_METHODS),
        Request(page.seed, page.quick, costs_for(plan.data, costs)),
        runs_folder(),
        -1 if page.own and not page.quick else None,
    )
    found = replace(found, no_verdict=page.no_verdict or found.no_verdict)
    told = joined([found.verdict, *found.absent, *[_FEW_METHODS] * (page.own and page.quick and not methods)])
    show.say(told, told.zh)
    assert found.evidence is not None  # the page has stopped if nothing can be scored
    _show_scores(page, plan, found, found.evidence)
    if page.own:
        best = {} if found.no_verdict else {page.data.source: found.table().index[0]}
        show.keep(leaders=best, findings=[f"On {page.source}. {told}"])
    if page.own and NORMAL in plan.tested_classes:
        _beside_no_labels(page, plan, found.evidence)


def _show_scores(page: Page, plan: CrossValidation, found: Comparison, evidence: Evidence) -> None:
    table = found.table()
    order = table.index.tolist()
    count = len(plan.tested_classes)
    caption = f"Scores over the {count} classes that can be tested, on {page.unseen}, with 95% intervals."
    chinese = f"可检验的 {count} 个类别上的得分，附 95% 置信区间。"
    show.table(table, caption, zh=(table, chinese), name="results")
    page.figure(
        scores.dots({"": {name: evidence.draws(LEAK_FREE, name, HEADLINE) for name in order}}, "macro-F1 (%)"),
        "The same macro-F1, with its 95% intervals. Further right is better.",
        zh="同一宏平均 F1 及其 95% 置信区间。越靠右越好。",
        name="macro-f1",
    )
    confusions = {name: evidence.confusion(LEAK_FREE, name) for name in order}
    by_class = pd.DataFrame({name: pd.Series(recall(each.to_numpy()), each.index) for name, each in confusions.items()})
    by_class = by_class.dropna().rename_axis(None).T
    show.table(
        by_class,
        "The share of each class that is named correctly",
        folded=True,
        zh=(by_class, "各类别被正确识别的比例"),
        name="recall",
        number_format=".1%",
    )
    price = evidence.table(LEAK_FREE, _PRICE, order)
    caption = "The mean cost of a record's mistakes, and the time that one fold takes on one core"
    show.table(
        price, caption, folded=True, zh=(price, "每条记录的平均误判代价，以及单核上每一折的耗时"), name="cost-and-time"
    )
    show.offer(found.scores, "scores", "The scores as plain numbers, a row for each.", zh="各项得分的数值，每项一行。")
    show.offer(
        found.predictions,
        "predictions",
        "Each method's prediction for each record, with its fold.",
        zh="各方法对每条记录的预测及其所在的折。",
    )


def _beside_no_labels(page: Page, plan: CrossValidation, evidence: Evidence) -> None:
    test = plan.data[plan.scored]
    unlabelled = Evidence(_without_labels(page.everything, test).scores)
    faults = int((test.labels != NORMAL).sum())
    table = pd.concat([unlabelled.table(LEAK_FREE, _ALARMS), evidence.table(LEAK_FREE, _ALARMS)])
    show.table(
        table,
        f"Do you need a classifier at all? Misses among the same {counted(faults, 'fault')}, and false alarms among the same "
        f"{counted(len(test) - faults, 'healthy throw')}. The first row uses no labels, but sees each turnout's other throws.",
        zh=(
            table,
            f"是否真的需要分类器？同样 {faults:,} 次故障的漏报率和同样 {len(test) - faults:,} 次正常动作的误报率。"
            "第一行不使用标签，但能看到每组道岔的其他动作。",
        ),
        name="without-labels",
    )


def _without_labels(export: Curves, test: Curves) -> Outcome:
    """What the station tool says of the ``test`` throws, given the whole ``export`` and none of its labels."""
    operations = diagnose(replace(export, meta=export.meta.assign(label=""))).operations
    said = pd.Series(np.where(operations["status"].isin(FLAGGED), "flagged", NORMAL), operations["operation_id"])
    outcome = Outcome(0)
    outcome.tally(LEAK_FREE, NO_LABELS, test, said[test.meta["operation_id"]].to_numpy())
    return outcome


def on_simulated_fleets() -> None:
    """The recorded comparison of every method, which the evidence chapter also reads."""
    evidence = recorded.recorded(["curves"])["curves"]
    show.figure(
        scores.compare(evidence, HEADLINE, settings=list(FLEETS)),
        "Macro-F1 on simulated machines that no method has seen. See whether the order is the same on every fleet.",
        "recorded: simulated fleets",
        "在所有方法都未见过的仿真转辙机上的宏平均 F1。请看各机群上的名次是否一致。",
        name="fleets",
    )
    columns = {HEADLINE: ".1%", "accuracy": ".1%", **_ALARMS, **_PRICE}
    for name in FLEETS:
        told = joined([Note(f"Simulated {name}.", f"仿真 {name}。"), leaders(evidence, name, HEADLINE).sentence])
        show.say(told, told.zh)
        table = evidence.table(name, columns)
        caption = f"Every score on the simulated {name} fleet. Times are for one core."
        chinese = f"仿真 {name} 机群上的全部得分。耗时为单核。"
        show.table(table, caption, folded=True, zh=(table, chinese), name=f"fleet-{name.lower()}")
