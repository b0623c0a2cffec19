"""The fast paths give what the plain versions in the benchmarks give."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.preprocessing import minmax_scale

from benchmarks import plain
from turnout_lib import PSOSVC, CostSensitiveRBFClassifier, DBNELMClassifier, MaskedAutoencoderClassifier
from turnout_lib.methods.features import StageFeatures
from turnout_lib.simulate.fleet import simulate_fleet

FLEET = simulate_fleet("ZD6", {"normal": 40, "slow unlocking": 25, "poor brushes": 25}, 8, 3)


def test_pso_svm():
    X, model = minmax_scale(StageFeatures().fit_transform(FLEET)), PSOSVC(6, 8, random_state=0)
    slow = plain.pso_svm(model, X, FLEET.labels)
    assert (model.fit(X, FLEET.labels).C_, model.gamma_) == pytest.approx((slow.C, slow.gamma))


@pytest.mark.parametrize(
    ("model", "found"),
    [
        (CostSensitiveRBFClassifier(units=8, generations=25), "centres_"),
        (DBNELMClassifier(particles=4, generations=3, pretrain_steps=10, tune_steps=30), "widths_"),
    ],
)
def test_searches(model, found):
    fast = model.set_params(random_state=0).fit(FLEET, FLEET.labels)
    with plain.one_individual_at_a_time():
        slow = clone(model).fit(FLEET, FLEET.labels)
    assert np.allclose(getattr(fast, found), getattr(slow, found))


def test_autoencoder():
    fast = MaskedAutoencoderClassifier(iterations=5, batch_size=16, random_state=0).fit(FLEET, FLEET.labels)
    with plain.looped_projections(textbook=True):
        slow = clone(fast).fit(FLEET, FLEET.labels)
    assert np.allclose(fast.history_["total"], slow.history_["total"], rtol=1e-3)
    assert np.allclose(fast.predict_proba(FLEET), slow.predict_proba(FLEET), atol=1e-3)
