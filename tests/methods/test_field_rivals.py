import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from turnout_lib.methods import readings
from turnout_lib.methods.curve_classifier.discriminant import Discriminant
from turnout_lib.methods.elastic import DTWNeighbour, ElasticOneClassSVM
from turnout_lib.methods.field_rivals import GreyRelationalClassifier, RegimeDiscriminant
from turnout_lib.methods.table import CURVE_METHODS, FIELD_RIVALS, Request
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.studies.papers.autoencoder import design as autoencoder
from turnout_lib.studies.papers.dbn import design as dbn


def test_both_discriminants_agree_with_scikit_learns():
    rng = np.random.default_rng(0)
    y = np.arange(1500) % 3
    X = rng.normal(size=(1500, 6)) @ (np.eye(6) + 0.5) + np.eye(3, 6)[y]
    peer = LinearDiscriminantAnalysis().fit(X, y)
    assert (RegimeDiscriminant(1, 0, 0).fit(X, y).predict(X) == peer.predict(X)).all()
    ours = Discriminant.learn(X[:, None], y).predict_proba(X[:, None])
    assert np.mean(ours.argmax(axis=1) == peer.predict(X)) > 0.97


def test_regimes_untangle_an_effect_that_the_load_reverses():
    rng = np.random.default_rng(0)
    y, load = rng.integers(2, size=(2, 200))
    X = np.column_stack([20 * load, y ^ load]) + rng.normal(0, 0.1, (200, 2))
    one, two = (RegimeDiscriminant(count, random_state=0).fit(X, y).score(X, y) for count in (1, 2))
    assert one < 0.8 and two == 1


def test_grey_relational_grades_equal_those_worked_by_hand():
    model = GreyRelationalClassifier(kept=1).fit([[0, 0], [1, 0.5], [1, 1]], ["a", "b", "c"])
    # The gaps are (0, 0.5), (1, 0) and (1, 0.5), so a coefficient is 0.5 / (gap + 0.5).
    assert model.decision_function([[0, 0.5]])[0] == pytest.approx([3 / 4, 2 / 3, 5 / 12], abs=1e-4)


def test_elastic_distances_forgive_a_late_hump_and_not_a_missing_one():
    pytest.importorskip("aeon")

    def hump(at, height=1.0):
        return 1 + height * (np.abs(np.arange(60) - at) < 2)

    assert DTWNeighbour(0.2).fit([hump(20), hump(20, 0)], ["hump", "flat"]).predict([hump(27)]) == ["hump"]
    alarm = ElasticOneClassSVM(random_state=0).fit([hump(20, height) for height in np.linspace(0.9, 1.1, 9)])
    usual, missing, gross = alarm.health_index([hump(20), hump(20, 0), hump(20, 5)])
    assert usual < missing < gross


@pytest.mark.parametrize("name", [name for name in FIELD_RIVALS if not CURVE_METHODS[name].needs])
def test_a_rival_learns_from_one_example_of_a_gross_fault(name):
    train, test = (simulate_fleet("ZD6", {"normal": n, "seized machine": n}, 1, 0, (0.8, 1)) for n in (1, 10))
    assert CURVE_METHODS[name].build(Request(quick=True)).fit(train, train.labels).score(test, test.labels) >= 0.9


def test_the_table_holds_the_readings_that_the_chapters_chose():
    assert autoencoder.MASKS | autoencoder.READING == readings.AUTOENCODER
    assert autoencoder.MASKS | autoencoder.RIVAL_READING == readings.CNN_GRU
    assert dbn.READING | dbn.SELECTION == readings.DBN


def test_the_transformer_learns_with_a_tiny_network_from_a_folder(tmp_path, monkeypatch):
    transformers = pytest.importorskip("transformers")
    from turnout_lib.methods import transformer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "radar", "radio", "lost"]
    transformers.BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained(tmp_path)
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 16}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **shape)).save_pretrained(tmp_path)
    monkeypatch.setattr(transformer, "FEWEST_STEPS", 20)
    model = transformer.FineTunedTransformer(str(tmp_path), random_state=0)
    model.fit(["RADAR lost", "radar", "radio lost", "radio"], ["speed", "speed", "link", "link"])
    assert model.predict(["radio radio lost", "radar"]).tolist() == ["link", "speed"]
    assert len(model.predict(["lost " * 600 + "radar"])) == 1
