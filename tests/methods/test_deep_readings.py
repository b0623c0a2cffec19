"""The readings and repairs of the autoencoder and DBN papers."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.spatial.distance import pdist

from turnout_lib import DBNELMClassifier, MaskedAutoencoderClassifier
from turnout_lib.curves.window import window
from turnout_lib.methods.autoencoder.departures import HealthyDepartures
from turnout_lib.methods.dbn.copies import rescaled_copies
from turnout_lib.methods.dbn.stack import StackTrainer, propagate
from turnout_lib.simulate.fleet import simulate_fleet


@pytest.fixture(scope="module")
def currents():
    return simulate_fleet("ZYJ7", {"normal": 30, "shorted diode": 4, "phase loss": 3}, 8)


@pytest.fixture(scope="module")
def powers():
    return simulate_fleet("S700K", {"normal": 16, "early stop": 8, "hard locking": 8}, 8)


@pytest.mark.parametrize("reconstruction", ["whole", "hidden"])
def test_the_reconstruction_loss_covers_the_segments_named(currents, reconstruction):
    model = MaskedAutoencoderClassifier(iterations=2, batch_size=8, reconstruction=reconstruction, random_state=0)
    model.fit(currents, currents.labels)
    masks = np.random.default_rng(0).random((len(currents), 50)) < 0.1
    errors = ((model.reconstruct(currents, masks) - window(currents.values, 500)) * model.scale_) ** 2
    covered = masks.repeat(10, axis=1) | (reconstruction == "whole")
    loss = model.evaluate(currents, currents.labels, masks)["reconstruction"]
    assert loss == pytest.approx(errors.mean(axis=1)[covered].mean(), rel=1e-4)


@pytest.mark.parametrize(
    "model",
    [
        MaskedAutoencoderClassifier(reconstruction="masked"),
        MaskedAutoencoderClassifier(normal_masks="masked"),
        DBNELMClassifier(scaling="masked"),
    ],
)
def test_a_misspelt_reading_is_refused(currents, model):
    with pytest.raises(ValueError, match="got 'masked'"):
        model.fit(currents, currents.labels)


def test_each_curve_keeps_its_mask_in_a_long_prediction(currents):
    model = MaskedAutoencoderClassifier(iterations=2, batch_size=8, random_state=0).fit(currents, currents.labels)
    masks = np.random.default_rng(0).random((len(currents), 50)) < 0.3
    rows = np.arange(600) % len(currents)
    assert np.allclose(model.predict_proba(currents[rows], masks[rows]), model.predict_proba(currents, masks)[rows])


def test_departures_ignore_a_machines_level(currents):
    step = HealthyDepartures().fit(currents, currents.labels)
    running = currents[currents.labels != "phase loss"]
    stronger = replace(running, values=[1.2 * curve for curve in running])
    assert np.allclose(step.transform(stronger).values, step.transform(running).values)
    assert np.isfinite(step.transform([np.zeros((3, 1)), np.ones((3, 2000))]).values).all()


def test_aligning_moves_the_end_and_its_fault_to_the_end_of_the_window(currents):
    step = HealthyDepartures(own_level=False, standardise=False).fit(currents, currents.labels)
    diodes = currents[currents.labels == "shorted diode"]
    moved = step.transform(diodes)
    for before, after in zip(diodes, moved, strict=True):
        expected = np.hstack([before[:, :-30], np.zeros((3, 500 - before.shape[1])), before[:, -30:]])
        assert np.allclose(after * step.level_, expected)
    assert np.allclose(20 - moved.meta["from_s"], diodes.lengths * 0.04 - diodes.meta["from_s"])


def test_only_healthy_curves_set_the_standard(currents):
    scores = np.sinh(HealthyDepartures().fit_transform(currents, currents.labels).values)
    assert np.allclose(scores[currents.labels == "normal"].mean(axis=0), 0)


def test_one_range_for_all_samples_keeps_a_curves_shape(powers):
    model = DBNELMClassifier(widths=[3, 3, 3], tune_steps=1, scaling="all samples").fit(powers, powers.labels)
    samples = window(powers.values, model.window_)[:, 0]
    assert np.allclose(model.scaler_.transform(samples), samples / samples.max())


def test_refitting_goes_on_from_the_winner(powers):
    model = DBNELMClassifier(particles=2, generations=1, tune_steps=10, learning_rate=0.001, random_state=0)
    kept, _ = model.fit(powers, powers.labels).layers_[0]
    refitted, _ = model.set_params(refit=True).fit(powers, powers.labels).layers_[0]
    assert 0 < np.abs(refitted - kept).max() < 0.02  # a step of Adam moves a weight by about the learning rate


def test_further_tuning_separates_the_classes():
    X = np.eye(3).repeat(5, axis=0)
    codes = np.arange(3).repeat(5)
    trainer = StackTrainer(4, 0, 150, 0.05, 0, torch.device("cpu"))
    untuned = replace(trainer, tune_steps=0).train(X, codes, np.array([[4, 3, 2]]))[0]
    before, after = (propagate(np.eye(3), stack) for stack in (untuned, trainer.tune_further(untuned, X, codes)))
    assert pdist(before).max() < 0.1 < 0.5 < pdist(after).min()


def test_rescaled_copies_stay_with_their_machine_and_within_bounds(powers):
    copies = rescaled_copies(powers, 5)
    assert copies.meta["turnout"].tolist() == powers.meta["turnout"].repeat(5).tolist()
    gains = np.log([copy.mean() / powers[at // 5].mean() for at, copy in enumerate(copies)])
    assert 0.09 < np.abs(gains).max() <= 0.1
    assert np.abs(copies.lengths / powers.lengths.repeat(5) - 1).max() < 0.07
