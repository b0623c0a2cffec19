"""A chapter's link to its data, its experiment and its results."""

from importlib import import_module
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from turnout_lib.book.build.kernel_extension import runs_folder
from turnout_lib.book.pages import show
from turnout_lib.curves.container import Curves
from turnout_lib.curves.selection import commonest_kind
from turnout_lib.evaluation import support
from turnout_lib.evaluation.crossvalidation import AT_RANDOM, BY_MACHINE, BY_TIME, CrossValidation
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.splits import TEST_SHARE, TRAIN, TURNOUT, Data, split
from turnout_lib.evaluation.verdicts import FAILS, HOLDS, INCONCLUSIVE, NOT_TESTABLE, UNCLEAR, VERDICTS
from turnout_lib.files import IS_CHECKOUT
from turnout_lib.logs import Logs
from turnout_lib.methods.partition import thin
from turnout_lib.notes import Note, Wording, counted, in_language, joined
from turnout_lib.plots.style import use_style
from turnout_lib.readers.curves import read_curves
from turnout_lib.readers.logs import read_logs
from turnout_lib.readers.options import ReadOptions
from turnout_lib.studies.experiment import SEEDS
from turnout_lib.studies.papers.table import PAPERS, Paper
from turnout_lib.studies.records.recording import stale_methods
from turnout_lib.studies.records.registry import experiment
from turnout_lib.studies.records.store import Record, all_scores, facts_of, read_records

#: What a chapter that replicates no paper takes of a station's data: any channels, and up to 2,000 records to train on.
_NO_PAPER = Paper(most_training=2000)
#: A quick build only checks that everything runs, so it makes the fewest folds, and trains on this many records at most.
_QUICK_FOLDS = 2
_QUICK_TRAINING = 400
#: With fewer labelled records than this, a supervised chapter ends early and says what it needs.
MIN_LABELLED = 20
_CUT_SHORT = Note("training was cut short in this quick build", "快速构建截断了训练")
_NEEDS_LABELS = Wording(
    "This chapter trains a classifier, so it needs labels: at least {least} labelled records, in two classes or more. This "
    "data has {count} in {classes}. Add a 'label' column, or give a table with --labels.",
    "本章要训练分类器，因此需要标签：至少 {least} 条带标签的记录，且不少于两个类别。这份数据有 {count} 条，共 {classes} 类。"
    "请增加 label 列，或用 --labels 指定标签表。",
)
_NEEDS_TWO = Note(
    "A classifier is scored on data that it hasn't seen, and that takes two classes that can be tested. The table above says "
    "what each class needs.",
    "分类器要在未见过的数据上评分，至少需要两个可检验的类别。上表列出了每个类别还需要什么。",
)
_UNSEEN = {BY_TIME: "later records", AT_RANDOM: "records held out at random"}


class Unavailable(Exception):
    """The rest of a chapter can't run on this data. The message says what it needs; a build ends the page there."""


class Page:
    """Loads a chapter's data and says at the top of the page which data that is.

    Parameters
    ----------
    study : str
        The name of the experiment that the chapter runs, or empty.
    default : Curves or Logs, optional
        Simulated data for a chapter without a study.
    curves, logs, labels, read
        The user's files and reading options. Without them, ``data`` is the study's simulated set.
    folds, split
        How the user's data is cross-validated.
    """

    data: Any

    def __init__(
        self,
        study: str,
        seed: int,
        quick: bool,
        curves: str = "",
        logs: str = "",
        labels: str = "",
        read: dict | None = None,
        default: Curves | Logs | None = None,
        folds: int = 5,
        split: str = BY_MACHINE,
    ) -> None:
        use_style()
        self.study = study
        self._paper = PAPERS.get(study, _NO_PAPER)
        self.seed = seed
        self.quick = quick
        self._wanted_folds = min(folds, _QUICK_FOLDS) if quick and study else folds
        self._wanted_split = split
        #: The folds of the user's data, once ``labelled`` has made them. Every table, sentence and guard comes from these.
        self.plan: CrossValidation | None = None
        #: Whether the page runs on the user's own files.
        self.own = bool(curves or logs)
        #: Why this page draws no verdict; empty if it may.
        self.no_verdict = _CUT_SHORT if quick else Note("")
        if self.own:
            reader = read_curves if curves else read_logs
            self.data = reader(curves or logs, labels or None, ReadOptions(**read or {}))
            self.simulated = self.data.simulated
            self.source = f"{'simulated data from' if self.simulated else 'your data:'} {self.data.source}"
            self._announce_own()
        else:
            self.data = experiment(study).simulate(seed, quick) if study else default
            self.simulated = True
            self.source = getattr(self.data, "source", "simulated fleets")
            show.banner(
                "note",
                "Simulated data",
                f"This page runs on the {self.source}, unless a figure says otherwise. No result on it was "
                "measured on a real turnout fault.",
                zh=("仿真数据", "除图中另有说明外，本页使用仿真数据。其中没有任何结果是在真实道岔故障上测得的。"),
            )
        #: What an interval counts as one piece of evidence, and what the leak-free test records are.
        self.unit = TRAIN if isinstance(self.data, Logs) else TURNOUT
        self.unseen = f"records of other {self.unit}s"
        if quick:
            show.quick_notice()
        show.keep(source=self.source, simulated=self.simulated, own_data=self.own, quick=quick, seed=seed)

    def _announce_own(self) -> None:
        size = counted(len(self.data), "log" if isinstance(self.data, Logs) else "operation")
        if isinstance(self.data, Curves):
            self.everything = self.data
            labelled = self.data[self.data.labels != ""]
            representative = labelled if len(labelled) >= MIN_LABELLED else self.data
            self.data = commonest_kind(self.data.select(commonest_kind(representative, self._paper.channels).channels))
            size += f"; channels used: {', '.join(self.data.channels)}"
        heading = "Simulated data, from a file" if self.simulated else "Your data"
        chinese = (
            "来自文件的仿真数据" if self.simulated else "您的数据",
            f"本页显示 {self.data.source}（{len(self.data):,} 条记录）。{joined(self.data.notes).zh}",
        )
        show.banner(
            "important", heading, " ".join([f"This page shows {self.data.source} ({size}).", *self.data.notes]), chinese
        )

    def stop(self, needs: str) -> NoReturn:
        """End the page here, saying what the rest would need."""
        chinese = ("本章其余部分需要什么", in_language(needs, "zh"))
        show.banner("attention", "What the rest of this chapter needs", needs, chinese)
        show.keep(needs=str(needs))
        raise Unavailable(needs)

    def figure(self, axes: Any, caption: str, source: str = "", zh: str = "", name: str = "") -> None:
        """Show a figure of this page's data, or of another ``source``."""
        show.figure(axes, caption, (source or self.source) + (", quick build" if self.quick else ""), zh, name)

    def labelled(self, most_training: int = 0) -> Any:
        """The data to train on. The user's is cross-validated, and the page says how; if it can't be, the page ends here.

        Of the user's data, it returns a sample of the classes that can be tested, for the runs that split at random.
        """
        if not self.own:
            return self.data
        known = self.data[self.data.labels != ""]
        classes = len(set(known.labels))
        if len(known) < MIN_LABELLED or classes < 2:
            self.stop(_NEEDS_LABELS(least=MIN_LABELLED, count=len(known), classes=classes))
        most = _QUICK_TRAINING if self.quick else most_training or self._paper.most_training
        plan = self.cross_validation(known, most)
        self.no_verdict = support.shortfall(plan) or self.no_verdict
        tested = np.flatnonzero(np.isin(plan.labels, plan.tested_classes))
        kept = thin(plan.labels[tested], round(most / (1 - TEST_SHARE)), np.random.default_rng(self.seed))
        self.data = plan.data[tested[kept]]
        if self.study:
            show.say(
                f"The paper's own protocol splits at random. It is run once, on {len(self.data):,} records of the "
                f"{len(plan.tested_classes)} classes that can be tested."
            )
        return self.data

    def cross_validation(self, data: Any, most_training: int) -> CrossValidation:
        """Make the page's folds. Logs get their finest labels, except in the paper's chapter, which runs each level in turn."""
        level = data.level if isinstance(data, Logs) and not self.study else "label"
        self.plan = CrossValidation(data, self._wanted_folds, self._wanted_split, self.seed, most_training, level)
        self.unit = self.plan.units.kind
        self.unseen = _UNSEEN.get(self.plan.split, self.unseen)
        _show_plan(self.plan)
        if not self.plan.can_score:
            self.stop(_NEEDS_TWO)
        return self.plan

    def split(self) -> tuple[Any, Any]:
        """One leak-free training and test set, to follow step by step: on the user's data, the fold with most test classes."""
        data = max(self.plan.fixed_splits(), key=_classes_tested) if self.plan else self.data
        papers_own = experiment(self.study).split if self.study else None
        train, test = papers_own(data, self.seed) if papers_own else split(data, TEST_SHARE, self.seed)
        which = "One of the folds described above" if self.plan else "This split of the simulated data"
        show.say(f"{which} trains on {len(train):,} records, and tests on {len(test):,}, which are {self.unseen}.")
        return train, test

    @property
    def pooled(self) -> str:
        """What a count of test records is summed over."""
        return "pooled over the folds" if self.plan else "summed over the seeds"

    def run(self, prices: dict[str, float] | None = None, **settings: Any) -> Evidence:
        """The evidence of the paper's whole experiment, with ``prices`` as the cost of each class's mistakes in the scores.

        If this experiment has been recorded with the same data and settings, its scores are read from the records, so that
        every page gives the same figures. A seed that the records lack is then run as well, and added to them.
        """
        records = self._records(settings)
        scores = [all_scores(records)] if records else []
        live = [] if records and self.seed in (0, *SEEDS) else [self.seed]
        outcomes = experiment(self.study).run(
            live,
            self.data if self.own else None,
            self.quick,
            settings,
            folds=self.plan.fixed_splits() if self.plan else (),
            cache_dir=runs_folder(),
        )
        self.evidence = Evidence(pd.concat([*scores, *(outcome.scores for outcome in outcomes)]), prices)
        told = [f"The experiment was run for this page, with seed {self.seed}."] if live else []
        if records:
            told.append(
                f"The scores of {len(SEEDS)} seeds were recorded on {facts_of(records, 'date')}, at commit "
                f"{facts_of(records, 'commit')}. Each seed simulates new data, and none was used to choose a setting."
            )
        units = support.units_in_words(self.unit)
        told.append(f"Brackets give 95% intervals, which allow for chance in which {units} were tested.")
        told.append("They allow for the seeds too." if records else "They don't allow for chance in training itself.")
        show.say(" ".join(told))
        show.keep(seeds=self.evidence.seeds, live_seeds=live, costs=self.evidence.costs)
        return self.evidence

    def _records(self, settings: dict[str, Any]) -> list[Record]:
        """The records of this experiment, if they were made on the same data, with these settings and today's code."""
        if self.own or self.quick:
            return []
        paper = experiment(self.study)
        changed = any((value or None) != (paper.settings[name] or None) for name, value in settings.items())
        # A wheel's code is the code that was recorded. Its probes could differ only by the user's libraries or processor.
        if changed or (IS_CHECKOUT and stale_methods(paper.study)):
            return []
        return list(read_records(self.study).values())

    def verdicts(self) -> None:
        """The table of the paper's claims. A quick build draws no verdicts, and nor does too little data."""
        claims = import_module(f"turnout_lib.studies.papers.{self.study}.claims").claims(self.evidence)
        rows = [claim.row for claim in claims]
        table = pd.DataFrame(rows, dtype=object)[["claim", "verdict", "leak_free", "as_published", "reported"]]
        table.columns = ["claim", "verdict", "leak-free", "as published here", "reported"]
        if self.no_verdict:
            show.say(f"No verdict is drawn, because {self.no_verdict}.")
            show.table(
                table.drop(columns="verdict"),
                f"The claims, and what was measured ({self.source}).",
                index=False,
                name="claims",
            )
            show.keep(claims=[row | {"verdict": ""} for row in rows])
            return
        count = (
            pd.Series([claim.verdict for claim in claims if claim.by_paper])
            .value_counts()
            .reindex(VERDICTS, fill_value=0)
        )
        show.say(
            f"Of the paper's {count.sum()} claims, this data supports {count[HOLDS]}, contradicts {count[FAILS]}, can't decide "
            f"{count[UNCLEAR] + count[INCONCLUSIVE]} and can't test {count[NOT_TESTABLE]}. The other rows are our own questions."
            + (" A failure on simulated data is a finding, but it doesn't refute the paper." if self.simulated else "")
        )
        show.table(table, f"The leak-free interval decides each verdict ({self.source}).", index=False, name="claims")
        show.keep(claims=rows, verdicts=count.to_dict())


def _classes_tested(fold: Data) -> int:
    return len(set(split(fold, TEST_SHARE, 0)[1].labels))


def _show_plan(plan: CrossValidation) -> None:
    """Say how the data is cross-validated, and which classes that can test."""
    told = joined(support.protocol(plan))
    show.say(told, told.zh)
    table = support.class_support(plan)
    kind = support.units_in_words(plan.units.kind)
    chinese = table.map(lambda cell: cell.zh if isinstance(cell, Note) else cell).rename_axis("类别")
    chinese.columns = ["记录数", "对象数", "已检验的记录", f"已检验的单元（{kind.zh}）", "能否检验", "还需要"]
    english = table.rename(columns={"test units": f"test units ({kind})"})
    show.table(english, "Which classes can be tested.", zh=(chinese, "哪些类别能够检验。"), name="classes")
