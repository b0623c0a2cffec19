"""A chapter's link to its data, its experiment and its results."""

import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

import pandas as pd

from turnout_lib.book.pages import show
from turnout_lib.book.pages.station_data import Unavailable, labelled_part
from turnout_lib.curves.container import PHASES, Curves
from turnout_lib.curves.selection import commonest_kind
from turnout_lib.errors import InputError
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.evaluation.splits import TEST_SHARE, split, units
from turnout_lib.evaluation.support import class_support, shortfall
from turnout_lib.evaluation.verdicts import FAILS, HOLDS, INCONCLUSIVE, NOT_TESTABLE, UNCLEAR, VERDICTS
from turnout_lib.logs import Logs
from turnout_lib.plots.style import use_style
from turnout_lib.readers.curves import read_curves
from turnout_lib.readers.logs import read_logs
from turnout_lib.readers.options import ReadOptions
from turnout_lib.studies.experiment import SEEDS
from turnout_lib.studies.records.recording import stale_methods
from turnout_lib.studies.records.registry import PAPERS, experiment
from turnout_lib.studies.records.store import Record, all_scores, facts_of, read_records

#: The channels that each paper reads, where a station's data has them.
_CHANNELS = {"autoencoder": (*PHASES, "current"), "rbf": (*PHASES, "current"), "dbn": ("power",), "som": ("power",)}
#: A station's labelled records are thinned to so many, so that a chapter runs in minutes.
_MAX_RECORDS = {"autoencoder": 10_000}
_DEFAULT_MAX_RECORDS = 2000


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
    ) -> None:
        use_style()
        self.study = study
        self.seed = seed
        self.quick = quick
        #: Whether the page runs on the user's own files.
        self.own = bool(curves or logs)
        #: Why this page draws no verdict; empty if it may.
        self.no_verdict = "training was cut short in this quick build" if quick else ""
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
        if quick:
            show.quick_notice()
        show.keep(source=self.source, simulated=self.simulated, own_data=self.own, quick=quick, seed=seed)

    def _announce_own(self) -> None:
        size = f"{len(self.data):,} {'logs' if isinstance(self.data, Logs) else 'operations'}"
        if isinstance(self.data, Curves):
            self.everything = self.data
            self.data = commonest_kind(self.data, _CHANNELS.get(self.study, ()))
            size += f"; channels used: {', '.join(self.data.channels)}"
        heading = "Simulated data, from a file" if self.simulated else "Your data"
        chinese = (
            "来自文件的仿真数据" if self.simulated else "您的数据",
            " ".join([f"本页显示 {self.data.source}（{size}）。", *self.data.notes]),
        )
        show.banner(
            "important", heading, " ".join([f"This page shows {self.data.source} ({size}).", *self.data.notes]), chinese
        )

    def stop(self, needs: str) -> NoReturn:
        """End the page here, saying what the rest would need."""
        show.banner("attention", "What the rest of this chapter needs", needs)
        show.keep(needs=needs)
        raise Unavailable(needs)

    def figure(self, axes: Any, caption: str, source: str = "", zh: str = "") -> None:
        """Show a figure of this page's data, or of another ``source``."""
        show.figure(axes, caption, (source or self.source) + (", quick build" if self.quick else ""), zh)

    def labelled(self) -> Any:
        """The data to train on. Without enough labels the page ends here."""
        if self.own:
            before = self.data
            try:
                self.data = labelled_part(before, _MAX_RECORDS.get(self.study, _DEFAULT_MAX_RECORDS), self.seed)
            except Unavailable as lack:
                self.stop(str(lack))
            if len(self.data) < len(before):
                show.say(
                    f"{len(self.data):,} of the {len(before):,} records are used: the labelled ones, with large classes thinned."
                )
            self._show_support()
        return self.data

    def _show_support(self) -> None:
        train, test = split(self.data, TEST_SHARE, self.seed)
        support = class_support(train, test)
        show.table(
            support.assign(tested=support["tested"].map({True: "yes", False: "too few"})),
            f"Which classes can be tested, when {TEST_SHARE:.0%} of the data is held out. A unit is a {units(test)[1]}.",
        )
        self.no_verdict = shortfall(train, test) or self.no_verdict

    def history(self, turnout: str, needed: int) -> Curves:
        """One turnout's throws in order: the one named, or that with the most. If they are too few, the page ends here."""
        counts = self.data.meta["turnout"].value_counts()
        if turnout and turnout not in counts:
            raise InputError(f"No turnout {turnout!r} in {self.data.source}.")
        name = turnout or counts.index[0]
        if self.own and (not name or counts[name] < needed):
            have = (
                f"Turnout {name} has {counts[name]}" + ("" if turnout else ", the most here")
                if name
                else "This data names no turnouts"
            )
            self.stop(
                f"A forecast needs at least {needed} throws of one turnout. {have}. "
                "Throws of different machines are never joined into one series."
            )
        self.data = self.data[(self.data.meta["turnout"] == name).to_numpy()]
        order = "of time" if self.data.meta["time"].notna().all() else "of the file, since some have no time"
        show.say(f"The history is that of turnout {name}: {len(self.data):,} throws, in order {order}.")
        return self.data

    def run(
        self,
        seeds: int = 1,
        data: Any = None,
        prices: dict[str, float] | None = None,
        shown: Sequence[str] | None = None,
        **settings: Any,
    ) -> tuple[Outcome, Evidence]:
        """Run the experiment for ``seeds`` seeds, with ``prices`` as the cost of each class's mistakes in the scores.

        Where the records hold this very experiment, they give the scores, so that a quantity has one value on every page.
        Then only the parts whose exhibits are ``shown`` are run (by default, all).

        Returns the first seed's outcome, and the evidence of all seeds.
        """
        live = list(range(self.seed, self.seed + seeds))
        cache = os.environ.get("TURNOUT_CACHE")
        records = self._records(settings)
        covered = bool(records) and set(live) <= set(SEEDS)
        outcomes = experiment(self.study).run(
            live[:1] if covered else live,
            (data or self.data) if self.own else None,
            self.quick,
            settings,
            shown if covered else None,
            cache_dir=Path(cache) if cache else None,
        )
        scores = [outcome.scores for outcome in outcomes if not (records and outcome.seed in SEEDS)]
        told = f"Run for this page: seed {', '.join(str(outcome.seed) for outcome in outcomes)}."
        if records:
            scores.append(all_scores(records))
            told += (
                f" The scores of seeds {SEEDS[0]} to {SEEDS[-1]} were recorded on {facts_of(records, 'date')}, "
                f"at commit {facts_of(records, 'commit')}."
            )
        self.evidence = Evidence(pd.concat(scores), prices)
        fleets = "" if self.own else " Each seed simulates new data."
        alone = " With one seed they leave out the chance in training itself." if len(self.evidence.seeds) == 1 else ""
        show.say(
            f"{told}{fleets} Brackets give 95% intervals, which resample seeds and treat each {self._unit()} as one piece of "
            f"evidence.{alone}"
        )
        show.keep(seeds=sorted({*live, *(SEEDS if records else ())}), live_seeds=live, costs=self.evidence.costs)
        return outcomes[0], self.evidence

    def _unit(self) -> str:
        """What an interval counts as one independent piece of evidence."""
        if self.study == "som":
            return "block of successive throws"
        return "machine" if isinstance(self.data, dict) else units(self.data)[1]

    def _records(self, settings: dict[str, Any]) -> list[Record]:
        """The records of this experiment, if they were made on the same data, with these settings and today's code."""
        if self.own or self.quick or self.study not in PAPERS:
            return []
        paper = experiment(self.study)
        changed = any((value or None) != (paper.settings[name] or None) for name, value in settings.items())
        return [] if changed or stale_methods(paper.study) else list(read_records(self.study).values())

    def verdicts(self) -> None:
        """The table of the paper's claims. A quick build draws no verdicts, and nor does too little data."""
        claims = import_module(f"turnout_lib.studies.papers.{self.study}.claims").claims(self.evidence)
        rows = [claim.row for claim in claims]
        table = pd.DataFrame(rows)[["claim", "verdict", "leak_free", "as_published", "reported"]]
        table.columns = ["claim", "verdict", "leak-free", "as published here", "reported"]
        if self.no_verdict:
            show.say(f"No verdict is drawn, because {self.no_verdict}.")
            show.table(
                table.drop(columns="verdict"), f"The claims, and what was measured ({self.source}).", index=False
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
        show.table(table, f"The leak-free interval decides each verdict ({self.source}).", index=False)
        show.keep(claims=rows, verdicts=count.to_dict())
