"""The text methods at the second level, on simulated logs and on the real FRA reports."""

from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from turnout_lib.datasets.downloads import published_hashes
from turnout_lib.datasets.fra import cause_descriptions, load_fra, split_by_year
from turnout_lib.evaluation.splits import split
from turnout_lib.logs import Logs
from turnout_lib.methods import readings
from turnout_lib.methods.lda.features import SelectedTerms
from turnout_lib.methods.lda.labeled_lda import LabeledLDA
from turnout_lib.methods.lda.two_level import TwoLevelClassifier
from turnout_lib.methods.peers import TomotopyLLDA
from turnout_lib.methods.pso_svc import PSOSVC
from turnout_lib.methods.table import TRANSFORMER
from turnout_lib.methods.text_classifier.classifier import TextClassifier
from turnout_lib.methods.text_rivals import TextSVM
from turnout_lib.methods.transformer import FineTunedTransformer
from turnout_lib.simulate.logs import simulate_logs
from turnout_lib.studies.comparisons.probes import probe_trial
from turnout_lib.studies.comparisons.trial import trial
from turnout_lib.studies.study import Study

LOGS = "simulated logs"
FEW = "FRA, 386 reports"
ALL = "FRA, all reports"
OURS = "TextClassifier"
DESCRIBED = f"{OURS} with descriptions"
ENCODED = f"{OURS} with descriptions and an encoder"
SELF_TAUGHT = f"{OURS} with descriptions and unlabelled reports"
WORD_SVM = "TF-IDF + linear SVM"
BASELINE = "character TF-IDF + linear SVM"
BASELINE_DESCRIBED = "character TF-IDF + SVM with descriptions"
BASELINE_ENCODED = "character TF-IDF and encoder + SVM with descriptions"
ENCODER_SVM = "encoder + SVM with descriptions"
#: For each kind of input, our model and the rivals that get the same. A rival is free to ignore an input.
MATCHES = {
    "labels": (OURS, (BASELINE, WORD_SVM)),
    "labels, descriptions": (DESCRIBED, (BASELINE_DESCRIBED,)),
    "labels, descriptions, an encoder": (ENCODED, (BASELINE_ENCODED, ENCODER_SVM, BASELINE_DESCRIBED)),
}
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SEEDS = (0, 1, 2)


def few_of(reports: Logs, seed: int) -> tuple[Logs, Logs]:
    """386 reports, as many as the Labeled-LDA paper trained on, and the rest."""
    order = np.random.default_rng(seed).permutation(len(reports))
    return reports[order[:386]], reports[order[386:]]


@cache
def _all_jobs() -> list[partial]:
    """Each seed simulates new logs, and draws another 386 reports from 2010-2013."""
    reports, later = split_by_year(load_fra())
    found = _jobs(ALL, 0, reports, later, cause_descriptions())
    for seed in SEEDS:
        few, rest = few_of(reports, seed)
        found += _jobs(FEW, seed, few, later, cause_descriptions(), rest.texts)
        found += _jobs(LOGS, seed, *split(simulate_logs(seed=seed), 0.3, seed, by="label2"))
    return found


def _jobs(
    setting: str, seed: int, train: Logs, test: Logs, descriptions: Any = None, unlabelled: Any = None
) -> list[partial]:
    def job(method: str, model: Any, alternative: dict[str, Any] | None = None, **extra: Any) -> partial:
        candidates = [model, clone(model).set_params(**alternative)] if alternative else [model]
        return partial(trial, seed, method, candidates, train, {setting: test}, "label2", **extra)

    topics = LabeledLDA(**readings.LABELED_LDA, random_state=seed)
    swarm = PSOSVC(**readings.LDA_SWARM, random_state=seed)
    tfidf = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    # A method may choose between two candidates. A swarm gets one, since it tunes itself. So do the last two methods,
    # whose settings were chosen on validation years.
    found = [
        job("WF + SVM", make_pipeline(SelectedTerms("frequency"), SVC(C=10)), {"selectedterms__count": 1000}),
        job("CHI + SVM", make_pipeline(SelectedTerms("chi-square"), SVC(C=10)), {"selectedterms__count": 1000}),
        job("LLDA + SVM", make_pipeline(topics, SVC(C=10)), {"labeledlda__chi_square": False}),
        job("LLDA + PSO-SVM", make_pipeline(topics, swarm)),
        job("FLLDA + PSO-SVM", TwoLevelClassifier(topics, swarm, random_state=seed), coarse=train.labels),
        job("tomotopy labelled LDA", TomotopyLLDA(random_state=seed), {"alpha": 0.1}),
        job(
            WORD_SVM, make_pipeline(tfidf, LinearSVC(class_weight="balanced", random_state=seed)), {"linearsvc__C": 10}
        ),
        job(BASELINE, TextSVM(random_state=seed)),
        job(OURS, TextClassifier(random_state=seed)),
    ]
    if descriptions:
        found += [
            job(BASELINE_DESCRIBED, TextSVM(descriptions, random_state=seed)),
            job(DESCRIBED, TextClassifier(descriptions=descriptions, random_state=seed)),
            job(ENCODER_SVM, TextSVM(descriptions, ENCODER, keep_tfidf=False, random_state=seed)),
            job(BASELINE_ENCODED, TextSVM(descriptions, ENCODER, random_state=seed)),
            job(ENCODED, TextClassifier(descriptions=descriptions, encoder=ENCODER, random_state=seed)),
        ]
    if descriptions and setting != FEW:  # it is slow, so it runs once, on all the real reports
        found.append(job(TRANSFORMER, FineTunedTransformer(random_state=seed)))
    if unlabelled:
        found.append(
            job(SELF_TAUGHT, TextClassifier(descriptions=descriptions, random_state=seed), unlabelled=unlabelled)
        )
    return found


@cache
def _small_jobs() -> dict[str, partial]:
    """Every method's job on a few simulated logs."""
    train, test = split(simulate_logs(90, seed=9000), 0.4, 0, by="label2")
    descriptions = {name: f"{name} fault" for name in train.meta["label2"]}
    return {job.args[1]: job for job in _jobs(LOGS, 0, train, test, descriptions, test.texts)}


def _probe(method: str) -> pd.DataFrame:
    job = _small_jobs()[method]
    _, _, candidates, train, tests, by = job.args
    return probe_trial(method, candidates, train, tests[LOGS], by, **job.keywords)


STUDY = Study(
    "text",
    {method: job.args[2] for method, job in _small_jobs().items()},
    lambda method: [job for job in _all_jobs() if job.args[1] == method],
    _probe,
    data=lambda: [published_hashes("fra"), SEEDS, simulate_logs(seed=SEEDS[0])],
)
