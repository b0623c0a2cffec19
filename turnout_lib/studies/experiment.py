"""A chapter's experiment: run live on any data, and recorded for several seeds on simulated data."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from turnout_lib.evaluation.outcome import SPLIT_AT_RANDOM, Outcome
from turnout_lib.evaluation.runner import run_jobs
from turnout_lib.studies.study import Study

#: Each seed simulates new data. With fewer than eight, too little is known of their spread to judge a paper. No reading,
#: repair or setting was chosen on these: they serve the records alone.
SEEDS = tuple(range(2000, 2008))
#: The seed of the probes, and of the data whose digest tells when a simulator has changed.
_PROBE_SEED = 0
#: Called as ``part(data, seed, quick, **settings)``.
Part = Callable[..., Outcome]


@dataclass(frozen=True)
class Experiment:
    """A protocol, as parts that can run apart.

    Attributes
    ----------
    name : str
    simulate : callable
        The stand-in for the paper's data, from a seed and whether the build is quick.
    parts : mapping
        A function for each method, or for a few that share their fitting. Each has a record of its own. One whose name
        ends in a protocol of ``SPLIT_AT_RANDOM`` makes that random split itself, and so is never cross-validated.
    split : callable, optional
        The leak-free training and test sets, from the data and a seed, of a paper that trains a classifier.
    settings : mapping
        What every part is given, with the defaults. A chapter may change them.
    probe_data, probe_settings
        A small fixed input, and settings that cut the work, for the records' probes. Probes also run as ``quick``.
    seeds : mapping
        The recorded seeds of the parts that belong to the simulated data alone. These run only when they are named.
    costs, tolerances
        As in ``Study``.
    """

    name: str
    simulate: Callable[[int, bool], Any]
    parts: Mapping[str, Part]
    settings: Mapping[str, Any]
    probe_data: Callable[[], Any]
    probe_settings: Mapping[str, Any]
    split: Callable[[Any, int], tuple[Any, Any]] | None = None
    seeds: Mapping[str, Sequence[int]] = field(default_factory=dict)
    costs: Mapping[str, float] | None = None
    tolerances: Mapping[str, float] = field(default_factory=dict)

    def run(
        self,
        seeds: Sequence[int],
        data: Any = None,
        quick: bool = False,
        settings: Mapping[str, Any] | None = None,
        parts: Iterable[str] | None = None,
        folds: Sequence[Any] = (),
        **runner: Any,
    ) -> list[Outcome]:
        """An outcome for each seed, of all the parts or those named. Without ``data``, each seed simulates its own.

        With ``folds``, which are a cross-validation's ``fixed_splits``, each leak-free part runs on every one of them.
        """
        names = [name for name in self.parts if name not in self.seeds] if parts is None else parts
        settings = {**self.settings, **(settings or {})}
        jobs = [
            partial(_run, self.parts[name], self.simulate, each, seed, quick, settings)
            for seed in seeds
            for name in names
            for each in (folds if folds and not name.endswith(SPLIT_AT_RANDOM) else [data])
        ]
        outcomes = {seed: Outcome(seed) for seed in seeds}
        for found in run_jobs(jobs, **runner):
            outcomes[found.seed].add(found)
        return list(outcomes.values())

    @property
    def study(self) -> Study:
        """The experiment at its default settings, on simulated data."""
        methods = {name: [self.settings, self.seeds.get(name, SEEDS)] for name in self.parts}
        data = partial(self.simulate, _PROBE_SEED, False)
        return Study(self.name, methods, self._jobs, self._probe, data, self.costs, self.tolerances)

    def _jobs(self, name: str) -> list[partial]:
        return [
            partial(_scores, self.parts[name], self.simulate, None, seed, False, dict(self.settings))
            for seed in self.seeds.get(name, SEEDS)
        ]

    def _probe(self, name: str) -> pd.DataFrame:
        settings = {**self.settings, **self.probe_settings}
        return _scores(self.parts[name], self.simulate, self.probe_data(), _PROBE_SEED, True, settings)


def _run(part: Part, simulate: Callable, data: Any, seed: int, quick: bool, settings: Mapping[str, Any]) -> Outcome:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # training lengths are the papers', or cut short on purpose
        warnings.filterwarnings("ignore", "The number of unique classes")
        return part(simulate(seed, quick) if data is None else data, seed, quick, **settings)


def _scores(*arguments: Any) -> pd.DataFrame:
    return _run(*arguments).scores
