"""Each paper's method beside its rival, in the reading that its chapter chose, under every condition."""

import warnings
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.downloads import published_hashes
from turnout_lib.evaluation.outcome import LEAK_FREE, Outcome
from turnout_lib.evaluation.splits import TEST_SHARE, split, units
from turnout_lib.logs import Logs
from turnout_lib.methods.health.som import SOMHealthIndex
from turnout_lib.methods.lda.features import SelectedTerms
from turnout_lib.methods.lda.labeled_lda import LabeledLDA
from turnout_lib.methods.partition import thin
from turnout_lib.methods.rbf.genetic import CostSensitiveRBFClassifier
from turnout_lib.methods.rbf.network import RBFClassifier
from turnout_lib.methods.rbf.stretching import stretched
from turnout_lib.methods.rivals import effort, on_samples, statistics_svm
from turnout_lib.studies.experiment import SEEDS
from turnout_lib.studies.papers.autoencoder import design as autoencoder
from turnout_lib.studies.papers.autoencoder import protocol as autoencoder_paper
from turnout_lib.studies.papers.dbn import design as dbn
from turnout_lib.studies.papers.dbn import protocol as dbn_paper
from turnout_lib.studies.papers.lda.protocol import TOP_TERMS
from turnout_lib.studies.papers.rbf.costs import costs_for
from turnout_lib.studies.papers.robustness import conditions
from turnout_lib.studies.papers.robustness.conditions import GROSSER, MILDER, OF_CURVES, ON_REAL_CURVES
from turnout_lib.studies.papers.table import PAPERS
from turnout_lib.studies.papers.trials import fit_and_test
from turnout_lib.studies.study import Study

#: The methods under which scores are kept. Each paper has a record of its own.
METHOD, RIVAL, LEAKY = "method", "rival", "as published"
#: The DBN paper trains on 200 curves. A rig's training set is thinned to about that, and to no fewer of each class.
_MOST_DBN_CURVES = 300
#: The plain RBF's width, as validation most often chose it in the RBF chapter.
_RBF_SPREAD = 0.5
#: The networks take seconds to train, so they get fewer seeds. On real data the seeds change only the training.
_NETWORK_SEEDS, _REAL_SEEDS = SEEDS[:4], SEEDS[:3]


def _autoencoder(train: Curves, test: Curves, seed: int, quick: bool) -> Outcome:
    """The training faults are thinned to about as few as the paper has."""
    faults = np.flatnonzero(autoencoder.faulty(train))
    spare = np.delete(faults, thin(train.labels[faults], autoencoder.MOST_FAULTS, np.random.default_rng(seed)))
    train = train[np.delete(np.arange(len(train)), spare)]
    shared = autoencoder.training(seed, quick, **autoencoder_paper.EXPERIMENT.settings)
    models = {METHOD: autoencoder.autoencoder(shared), RIVAL: autoencoder.cnn_gru(shared)}
    outcome = fit_and_test(LEAK_FREE, models, train, test, seed)
    seen, copies = autoencoder.split_copies(autoencoder.mask_everything(train, seed, quick), seed)
    leaky = autoencoder.autoencoder(shared).fit(seen.curves, seen.curves.labels, masks=seen.masks)
    outcome.test(LEAK_FREE, LEAKY, leaky, copies.curves, masks=copies.masks)
    return outcome


def _dbn(train: Curves, test: Curves, seed: int, quick: bool) -> Outcome:
    train = train[thin(train.labels, _MOST_DBN_CURVES, np.random.default_rng(seed))]
    model = dbn.dbn(seed, quick, **dbn_paper.EXPERIMENT.settings)
    return fit_and_test(LEAK_FREE, {METHOD: model, RIVAL: statistics_svm(seed, quick)}, train, test, seed)


def _som(train: Curves, test: Curves, seed: int, quick: bool) -> Outcome:
    outcome = Outcome(seed)
    flagged = SOMHealthIndex(random_state=seed).fit(train[train.labels == NORMAL]).predict(test)
    for name, rows in {"faults flagged": test.labels != NORMAL, "normal flagged": test.labels == NORMAL}.items():
        outcome.measure(LEAK_FREE, METHOD, name, flagged[rows], units(test).of_rows[rows])
    return outcome


def _rbf(train: Curves, test: Curves, seed: int, quick: bool) -> Outcome:
    outcome = Outcome(seed)
    train, test = stretched(train), stretched(test)
    price = costs_for(train)
    models = {
        METHOD: CostSensitiveRBFClassifier(price, generations=effort(100, quick), random_state=seed),
        RIVAL: on_samples(RBFClassifier(spread=_RBF_SPREAD, random_state=seed)),
    }
    at_stake = test.meta["label"].map(costs_for(test))
    for name, model in models.items():
        wrong = outcome.test(LEAK_FREE, name, outcome.fit(LEAK_FREE, name, model, train), test) != test.labels
        outcome.measure(LEAK_FREE, name, "cost of mistakes", wrong * at_stake, units(test).of_rows)
    return outcome


def _lda(train: Logs, test: Logs, seed: int, quick: bool) -> Outcome:
    topics = LabeledLDA(lexicon="auto", features="terms", top_terms=max(TOP_TERMS), background=False, random_state=seed)
    counts = SelectedTerms("chi-square", lexicon="auto")
    models = {METHOD: make_pipeline(topics, SVC()), RIVAL: make_pipeline(counts, SVC())}
    return fit_and_test(LEAK_FREE, models, train, test, seed)


_TRIALS: dict[str, Callable[[Any, Any, int, bool], Outcome]] = {
    "autoencoder": _autoencoder,
    "dbn": _dbn,
    "som": _som,
    "rbf": _rbf,
    "lda": _lda,
}


def _runs(paper: str) -> list[tuple[str, int]]:
    """A paper's conditions and seeds.

    The SOM follows one turnout, so the spread between machines can't affect it. Labeled-LDA reads logs, not real curves.
    """
    simulated = (MILDER, GROSSER) if paper == "som" else OF_CURVES
    seeds = _NETWORK_SEEDS if paper in ("autoencoder", "dbn") else SEEDS
    real = () if paper == "lda" else ON_REAL_CURVES
    return [*product(simulated, seeds), *product(real, _REAL_SEEDS)]


def _data(paper: str, condition: str, seed: int) -> tuple[Any, Any]:
    if paper == "lda":
        return conditions.logs(condition, seed)
    if paper == "som" and condition in OF_CURVES:
        return conditions.one_turnout(condition, seed)
    return conditions.curves(condition, PAPERS[paper].machine_type, seed)


def _scores(paper: str, condition: str, train: Any, test: Any, seed: int, quick: bool) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore"):
        return _TRIALS[paper](train, test, seed, quick).scores.assign(setting=f"{paper}, {condition}")


def _job(paper: str, condition: str, seed: int) -> pd.DataFrame:
    return _scores(paper, condition, *_data(paper, condition, seed), seed, quick=False)


def _probe(paper: str) -> pd.DataFrame:
    small = conditions.logs(MILDER, 0)[0][:60] if paper == "lda" else conditions.curves(MILDER, "S700K", 0)[0][::3]
    return _scores(paper, MILDER, *split(small, TEST_SHARE, 0), 0, quick=True)


STUDY = Study(
    "robustness",
    {paper: _runs(paper) for paper in _TRIALS},
    lambda paper: [partial(_job, paper, *run) for run in _runs(paper)],
    _probe,
    lambda: [
        [published_hashes(name) for name in ("actuator", "hydraulic")],
        [_data(paper, condition, 0)[1] for paper in ("dbn", "lda") for condition in OF_CURVES],
    ],
    tolerances={"dbn": 0.03, "rbf": 0.03},  # as in their chapters' own records
)
