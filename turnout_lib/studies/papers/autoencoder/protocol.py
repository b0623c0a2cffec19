"""The masked autoencoder: masked copies on both sides of the split, and then whole machines held out."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from turnout_lib.curves.container import Curves
from turnout_lib.datasets.simulated import known_faults
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED, SAME_MACHINES, Outcome
from turnout_lib.methods.autoencoder.departures import HealthyDepartures
from turnout_lib.methods.features import CurveWindow
from turnout_lib.methods.rivals import on_samples, statistics_forest
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.studies.experiment import Experiment
from turnout_lib.studies.papers.autoencoder import choices, diagnostics
from turnout_lib.studies.papers.autoencoder.design import (
    REPAIR,
    SEGMENTS,
    autoencoder,
    cnn_gru,
    flagged,
    mask_everything,
    repaired,
    simulate,
    split_copies,
    split_machines,
    split_originals,
    training,
)
from turnout_lib.studies.papers.trials import DEVELOPMENT_SEEDS, assess

MODEL, RIVAL = "masked autoencoder", "CNN-GRU"
ON_TRAINING = ", on its training set"
HALFWAY = "stopped halfway"
NO_EXPANSION, OVERSAMPLING = "no masked copies", "copies without masks"
NO_CODE, NO_DECODER, NO_POSITIONS = "no position code", "no decoder", "no position head"
ABLATIONS = (NO_EXPANSION, OVERSAMPLING, NO_CODE, NO_DECODER, NO_POSITIONS)
REPAIRED, RIVAL_REPAIRED = "masked autoencoder, on departures", "CNN-GRU, on departures"
SVM, SVM_REPAIRED, FOREST = "SVM", "SVM, on departures", "statistics + random forest"

#: The leak-free models that are only fitted and scored, each built from the shared training settings.
_MODELS: dict[str, Callable[[dict[str, Any]], Any]] = {
    RIVAL: cnn_gru,
    NO_EXPANSION: autoencoder,
    OVERSAMPLING: partial(autoencoder, masking=False),
    NO_CODE: partial(autoencoder, position_code=False),
    NO_DECODER: partial(autoencoder, decoder=False),
    NO_POSITIONS: autoencoder,
    REPAIRED: lambda shared: repaired(autoencoder(shared)),
    RIVAL_REPAIRED: lambda shared: repaired(cnn_gru(shared)),
    SVM: lambda shared: on_samples(SVC()),
    SVM_REPAIRED: lambda shared: make_pipeline(
        HealthyDepartures(**REPAIR), CurveWindow(), SVC(class_weight="balanced")
    ),
    FOREST: lambda shared: statistics_forest(shared["random_state"]),
}


def as_published(data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """The model and its rival, tested on other masked copies of the curves that they were trained on."""
    outcome = Outcome(seed)
    shared = training(seed, quick, **settings)
    train, test = split_copies(mask_everything(data, seed, quick), seed)
    model = autoencoder(shared)
    for name, network in ((MODEL, model), (RIVAL, cnn_gru(shared))):
        outcome.fit(PUBLISHED, name, network, train.curves, masks=train.masks)
        assess(outcome, PUBLISHED, name, network, test.curves, masks=test.masks)
    outcome.tally(PUBLISHED, MODEL + ON_TRAINING, train.curves, model.predict(train.curves, train.masks))
    diagnostics.measure_positions(outcome, PUBLISHED, MODEL, model, test.curves)
    diagnostics.measure_convergence(outcome, PUBLISHED, MODEL, model)
    return outcome


def same_machines(data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """The model on new throws of the machines that it was trained on: no leak, and no new machines either."""
    outcome = Outcome(seed)
    train, test = split_originals(data, seed)
    model = outcome.fit(SAME_MACHINES, MODEL, autoencoder(training(seed, quick, **settings)), train)
    assess(outcome, SAME_MACHINES, MODEL, model, test)
    return outcome


def leak_free(data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """The model on new machines: its accuracy halfway and at the end, and all else that the paper claims of it."""
    outcome = Outcome(seed)
    train, test = split_machines(data, seed)
    model = autoencoder(training(seed, quick, **settings))

    def test_halfway(iteration: int) -> None:
        if iteration == model.iterations // 2:
            outcome.tally(LEAK_FREE, HALFWAY, test, model.predict(test))

    outcome.fit(LEAK_FREE, MODEL, model, train, callback=test_halfway)
    assess(outcome, LEAK_FREE, MODEL, model, test)
    outcome.tally(LEAK_FREE, MODEL + ON_TRAINING, train, model.predict(train))
    diagnostics.measure_positions(outcome, LEAK_FREE, MODEL, model, test)
    diagnostics.measure_convergence(outcome, LEAK_FREE, MODEL, model)
    diagnostics.measure_rejection(outcome, MODEL, model, test, data[flagged(data, "held_out")])
    diagnostics.measure_shortcuts(outcome, MODEL, model, test)
    return outcome


def other_model(name: str, data: Curves, seed: int, quick: bool, **settings: Any) -> Outcome:
    """A rival, an ablation or a repair, on the same training and test machines as the model."""
    outcome = Outcome(seed)
    train, test = split_machines(data, seed)
    fit_arguments: dict[str, dict[str, Any]] = {
        NO_EXPANSION: {"masks": np.zeros((len(train), SEGMENTS), dtype=bool)},
        NO_POSITIONS: {"positions": np.full((len(train), 2), np.nan)},
    }
    model = _MODELS[name](training(seed, quick, **settings))
    outcome.fit(LEAK_FREE, name, model, train, **fit_arguments.get(name, {}))
    assess(outcome, LEAK_FREE, name, model, test)
    if name == REPAIRED:
        diagnostics.measure_shortcuts(outcome, name, model, test)
    return outcome


def _probe_data() -> Curves:
    return simulate_fleet("ZYJ7", {"normal": 24, **dict.fromkeys(known_faults("ZYJ7")[:3], 3)}, machines=8)


_CHOICES = {
    choices.READING: choices.readings,
    choices.RIVAL_READING: choices.rival_readings,
    choices.REPAIR: choices.repairs,
    choices.LENGTH: choices.longer,
}
EXPERIMENT = Experiment(
    "autoencoder",
    simulate,
    parts={
        PUBLISHED: as_published,
        SAME_MACHINES: same_machines,
        MODEL: leak_free,
        **{name: partial(other_model, name) for name in _MODELS},
        **_CHOICES,
    },
    settings={"iterations": 300, "batch_size": 256, "noise": 0.1},
    probe_data=_probe_data,
    probe_settings={"iterations": 32, "batch_size": 64},
    split=split_machines,
    seeds=dict.fromkeys(_CHOICES, DEVELOPMENT_SEEDS[:1]),
)
