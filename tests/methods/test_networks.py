import numpy as np
import pytest
import torch
from sklearn.base import clone

from turnout_lib import PSOSVC, CostSensitiveRBFClassifier, DBNELMClassifier, MaskedAutoencoderClassifier
from turnout_lib.methods.autoencoder.cnn_gru import CNNGRUClassifier
from turnout_lib.methods.autoencoder.masking import expand
from turnout_lib.methods.autoencoder.modules import SegmentProjections, position_code
from turnout_lib.methods.dbn.elm import ELMClassifier
from turnout_lib.methods.dbn.stack import StackTrainer, contrastive_divergence
from turnout_lib.simulate.fleet import simulate_fleet

COUNTS = {"normal": 30, "phase loss": 8, "jam mid-throw": 8}
SMALL = [
    MaskedAutoencoderClassifier(iterations=80, batch_size=32),
    CNNGRUClassifier(iterations=60, batch_size=32),
    DBNELMClassifier(widths=[15, 15, 14]),
    CostSensitiveRBFClassifier(units=10, generations=3),
    PSOSVC(particles=5, generations=3),
]


@pytest.fixture(scope="module")
def fleets():
    return [simulate_fleet("ZYJ7", COUNTS, 8, seed, (0.7, 1)) for seed in (1, 2)]


@pytest.mark.parametrize("model", SMALL, ids=lambda model: type(model).__name__)
def test_learns_gross_faults_in_any_input_form_and_repeats(model, fleets):
    train, test = fleets
    names = np.char.add("类 ", train.labels)
    fitted = clone(model).set_params(random_state=0).fit(train, names)
    said = fitted.predict(test)
    assert np.mean(said == np.char.add("类 ", test.labels)) > 0.9
    assert (clone(fitted).fit(train, names).predict(test) == said).all()
    assert (fitted.predict(test.values) == said).all()
    assert (fitted.predict(test.select(["C", "A", "B"])) == said).all()
    assert (fitted.predict(test.resample(0.02)) == said).all()
    assert fitted.predict(test[0][None]) == said[:1]
    with pytest.raises(ValueError, match="Channel C"):
        fitted.predict(test.select(["A", "B"]))
    with pytest.raises(ValueError, match="gap or a missing channel"):
        fitted.predict([test[0] * [[1], [np.nan], [1]]])


@pytest.mark.parametrize("fault_masks", ["throw", "anywhere"])
@pytest.mark.parametrize("normal_masks", ["throw", "anywhere"])
def test_expansion_gives_the_papers_counts(fault_masks, normal_masks):
    is_fault = np.arange(7945) < 40
    rows, masks = expand(is_fault, 50, 15, np.random.default_rng(0), fault_masks, normal_masks)
    of_faults, of_normal = masks[is_fault[rows]], masks[~is_fault[rows]]
    assert np.bincount(of_faults.sum(axis=1)).tolist() == [0, 600, 4200]
    assert np.bincount(of_normal.sum(axis=1)).tolist() == [0, 0, 7905]
    assert len(np.unique(np.column_stack([rows[is_fault[rows]], of_faults]), axis=0)) == 4800
    assert of_faults.any(axis=0).sum() == {"throw": 15, "anywhere": 50}[fault_masks]
    assert of_normal.any(axis=0).sum() == {"throw": 15, "anywhere": 50}[normal_masks]


def test_batched_projections_equal_a_loop():
    layer, x = SegmentProjections(5, 4, 3), torch.randn(7, 5, 4)
    looped = torch.stack([torch.nn.functional.gelu(x[:, i] @ layer.weight[i] + layer.bias[i]) for i in range(5)], dim=1)
    assert torch.allclose(layer(x), looped, atol=1e-6)


def test_position_code_is_the_formula():
    expected = [f(7 / 10000 ** (2 * i / 6)) for i in range(3) for f in (np.sin, np.cos)]
    assert np.allclose(position_code(50, 6)[6], expected, atol=1e-6)


def test_autoencoder_places_faults_and_rejects_the_unfamiliar(fleets):
    train, test = fleets
    model = MaskedAutoencoderClassifier(iterations=200, batch_size=32, random_state=0).fit(train, train.labels)
    jams = test[test.labels == "jam mid-throw"]
    assert np.median(np.abs(model.diagnose(jams)["from_s"] - jams.meta["from_s"])) < 1.5
    assert model.diagnose([test[0] * 10])["diagnosis"].item() == "unknown"
    unplaced = clone(model).set_params(iterations=2).fit(train.values, train.labels)
    assert "position" not in unplaced.history_
    with pytest.raises(ValueError, match="position head is off"):
        unplaced.locate(test.values)


def test_contrastive_divergence_raises_the_exact_likelihood():
    data = torch.tensor([[1.0, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1]])
    states = torch.cartesian_prod(*[torch.tensor([0.0, 1])] * 6)

    def likelihood(steps):
        source = torch.Generator().manual_seed(0)
        start = 0.1 * torch.randn(1, 6, 3, generator=source)
        w, c, b = (
            p[0] for p in contrastive_divergence(data[None], start, torch.ones(1), torch.ones(1, 1, 3), steps, source)
        )

        def goodness(v):
            return v @ b[0] + torch.nn.functional.softplus(v @ w + c).sum(dim=1)

        return (goodness(data) - goodness(states).logsumexp(0)).exp().sum()

    assert likelihood(0) < 0.05 < 0.6 < likelihood(500)


def test_a_stack_trains_the_same_alone_as_in_a_batch():
    rng = np.random.default_rng(0)
    X, codes, widths = rng.random((40, 12)), rng.integers(3, size=40), np.array([[3, 6, 2], [6, 1, 5]])
    trainer = StackTrainer(6, 10, 20, 0.01, 0, torch.device("cpu"))
    for row, together in zip(widths, trainer.train(X, codes, widths), strict=True):
        for (weight, _), (alone, _), width in zip(together, trainer.train(X, codes, row[None])[0], row, strict=True):
            assert weight.shape[1] == width
            assert np.allclose(weight, alone, atol=1e-4)


def test_an_elm_with_a_unit_for_each_row_interpolates():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(20, 5)), rng.integers(4, size=20)
    assert ELMClassifier(20, 0).fit(X, y).score(X, y) == 1
