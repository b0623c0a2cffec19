"""The three experts together, and their cross-validation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.methods.curve_classifier.discriminant import Discriminant
from turnout_lib.methods.curve_classifier.features import Features
from turnout_lib.methods.curve_classifier.general_expert import GeneralExpert
from turnout_lib.methods.curve_classifier.stage_expert import StageExpert
from turnout_lib.methods.curve_classifier.template_expert import TemplateExpert, cells_of
from turnout_lib.methods.partition import stratified_parts
from turnout_lib.methods.storing import storable

EXPERTS = STAGE, TEMPLATE, GENERAL = range(3)
#: Each model that votes, and its expert.
MODELS = {
    "forest on traits": STAGE,
    "linear model on traits": STAGE,
    "templates": TEMPLATE,
    "forest on quantiles": GENERAL,
    "linear model on convolutions": GENERAL,
    "discriminant on samples": TEMPLATE,
}
TRAIT_FOREST, TRAIT_LINE, TEMPLATES, QUANTILE_FOREST, CONVOLUTION_LINE, DISCRIMINANT = range(len(MODELS))
#: Added to a model's probabilities, so that no one model can rule a class out. Ridge regression's are the roughest.
FLOOR = 0.02
RIDGE_FLOOR = 0.05
FOLDS = 3


def by_expert(weights: np.ndarray) -> np.ndarray:
    """The sum of the ``weights`` of each expert's models."""
    return np.bincount(list(MODELS.values())[: len(weights)], weights)


@dataclass
class TrainingSet:
    """Labelled curves, the ``families`` of their traits, and the convolutions of jittered ``copies`` of ``sources``."""

    features: Features
    codes: np.ndarray
    normal: int
    families: np.ndarray
    copies: np.ndarray
    sources: np.ndarray


@storable("panel of experts 2")
@dataclass
class Panel:
    """The experts, fitted on the same curves."""

    stage: StageExpert
    template: TemplateExpert
    general: GeneralExpert
    #: None in a model that release 0.2.0 saved, where its weight is zero.
    discriminant: Discriminant | None = None

    @classmethod
    def learn(cls, data: TrainingSet, rows: np.ndarray, rng: Generator) -> Self:
        """Fit on these ``rows``, which hold every class, and on the copies of these rows alone."""
        features = data.features[rows]
        codes = data.codes[rows]
        copied = np.isin(data.sources, rows)
        general = GeneralExpert.learn(
            features.quantiles,
            np.vstack([features.convolutions, data.copies[copied]]),
            np.append(codes, data.codes[data.sources[copied]]),
            rng,
        )
        stage = StageExpert.learn(features.traits, codes, data.normal, data.families, rng)
        return cls(
            stage, TemplateExpert.learn(features.coarse, codes), general, Discriminant.learn(features.coarse, codes)
        )

    def log_scores(self, features: Features, models: Sequence[int] = range(len(MODELS))) -> np.ndarray:
        """What these of ``MODELS`` make of each class, on a logarithmic scale, of shape (models, curves, classes)."""
        stage, general = self.stage, self.general
        voters: dict[int, Callable[[], np.ndarray]] = {
            TRAIT_FOREST: lambda: np.log(FLOOR + stage.forest.predict_proba(stage.squashed(features.traits))),
            TRAIT_LINE: lambda: np.log(RIDGE_FLOOR + stage.linear.predict_proba(stage.squashed(features.traits))),
            TEMPLATES: lambda: self.template.log_score(features.coarse),
            QUANTILE_FOREST: lambda: np.log(FLOOR + general.forest.predict_proba(features.quantiles)),
            CONVOLUTION_LINE: lambda: np.log(RIDGE_FLOOR + general.linear_probabilities(features.convolutions)),
        }
        if discriminant := self.discriminant:
            voters[DISCRIMINANT] = lambda: np.log(FLOOR + discriminant.predict_proba(features.coarse))
        return np.array([voters[model]() for model in models])

    def strangeness(self, features: Features, codes: np.ndarray) -> np.ndarray:
        """How unlike the class given for it each expert finds each curve, of shape (experts, curves)."""
        return np.array(
            [
                self.stage.strangeness(features.traits, codes),
                self.template.strangeness(features.coarse, codes),
                self.general.strangeness(features.convolutions, codes),
            ]
        )


@dataclass
class HeldOut:
    """The true ``codes`` of held-out curves, with ``Panel.log_scores`` of them and their ``strangeness`` in their class."""

    codes: np.ndarray
    log_scores: np.ndarray
    strangeness: np.ndarray


def cross_validate(data: TrainingSet, folds: Sequence[tuple[np.ndarray, np.ndarray]], rng: Generator) -> HeldOut:
    """Show the test rows of each fold to a panel that was fitted on its training rows."""
    count = len(data.codes)
    log_scores = np.zeros((len(MODELS), count, data.codes.max() + 1))
    strangeness = np.zeros((len(EXPERTS), count))
    held = np.zeros(count, dtype=bool)
    for train, test in folds:
        panel = Panel.learn(data, train, rng)
        features = data.features[test]
        log_scores[:, test] = panel.log_scores(features)
        strangeness[:, test] = panel.strangeness(features, data.codes[test])
        held[test] = True
    return HeldOut(data.codes[held], log_scores[:, held], strangeness[:, held])


def inner_folds(
    windows: np.ndarray, codes: np.ndarray, machines: np.ndarray | None, rng: Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """(train, test) rows, with every class in each training part.

    Machines are kept whole, except that a class seen on only one machine is split by curve. With about two examples a
    class there are two folds, so that no class trains on twice as many as another. Each regime of a class is spread over
    the folds, or the templates would be scored on regimes that they never saw.
    """
    groups = None
    if machines is not None:
        numbers = pd.factorize(machines, use_na_sentinel=False)[0]
        on_one_machine = pd.Series(numbers).groupby(codes).transform("nunique").to_numpy() == 1
        groups = None if on_one_machine.all() else np.where(on_one_machine, -1 - np.arange(len(codes)), numbers)
    count = int(np.clip(np.median(np.bincount(codes)), 2, FOLDS))
    parts = stratified_parts(cells_of(windows, codes), groups, [1] * count, rng)
    for part in range(count):
        train, test = np.flatnonzero(parts != part), np.flatnonzero(parts == part)
        spared = np.isin(codes[test], codes[train])
        if spared.any():
            yield np.union1d(train, test[~spared]), test[spared]
