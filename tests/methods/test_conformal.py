import numpy as np
import pytest
from scipy.special import softmax

from turnout_lib import CurveClassifier, TextClassifier
from turnout_lib.methods.conformal import Calibration, members, named_sets
from turnout_lib.simulate.logs import simulate_logs


def overconfident(count, shares, rng):
    """Probabilities that are far surer than they should be, and the true classes."""
    codes = rng.choice(len(shares), count, p=shares)
    return softmax(5 * (np.eye(len(shares))[codes] + rng.normal(size=(count, len(shares)))), axis=1), codes


@pytest.mark.parametrize("level", [0.7, 0.9])
def test_nineteen_held_out_records_give_the_exact_level_on_average(level):
    rng = np.random.default_rng(0)
    new, truth = overconfident(500, [0.25] * 4, rng)
    cuts = [Calibration.learn(*overconfident(19, [0.25] * 4, rng)).thresholds(level)[0] for _ in range(400)]
    assert (new[np.arange(500), truth][:, None] >= cuts).mean() == pytest.approx(level, abs=0.025)


def test_faults_are_covered_however_rare_they_were():
    rng = np.random.default_rng(1)
    held, codes = overconfident(6000, [0.9, 0.05, 0.05], rng)
    new, truth = overconfident(3000, [0, 0.5, 0.5], rng)
    held, new = (odds / odds.sum(axis=1, keepdims=True) for odds in (held * [300, 1, 1], new * [300, 1, 1]))
    together, apart = (
        members(new, 0.9, Calibration.learn(held, codes, families))[np.arange(3000), truth].mean()
        for families in (None, np.array([0, 1, 1]))
    )
    assert together < 0.8 and apart == pytest.approx(0.9, abs=0.03)


def test_without_enough_held_out_records_the_probabilities_are_added_up():
    probabilities = np.array([[0.1, 0.6, 0.3], [0.02, 0.03, 0.95]])
    for calibration in (None, Calibration.learn(probabilities, np.array([1, 2]))):
        inside = members(probabilities, 0.85, calibration)
        assert named_sets(np.array(["a", "b", "c"]), probabilities, inside) == [["b", "c"], ["c"]]
    with pytest.raises(ValueError, match="between 0 and 1"):
        members(probabilities, 90, None)


def test_a_probability_that_ties_with_its_threshold_is_in_the_set_however_it_was_rounded():
    calibration = Calibration.learn(np.tile([0.9, 0.1], (20, 1)), np.ones(20, int))
    assert members(np.array([[0.9, np.nextafter(0.1, 0)], [0.91, 0.09]]), 0.9, calibration)[:, 1].tolist() == [
        True,
        False,
    ]


def test_curve_sets_cover_new_machines_and_hold_the_answer():
    rng = np.random.default_rng(0)
    machines = np.arange(300).repeat(3)
    y = machines % 3
    X = 5 + np.sin(np.arange(30) / 3) + 0.1 * np.eye(3, 30)[y] + 0.07 * rng.normal(size=(300, 30))[machines]
    X += 0.01 * rng.normal(size=X.shape)
    model = CurveClassifier(costs={0: 1, 1: 1, 2: 9}, random_state=0).fit(X[:450], y[:450], machines[:450])
    narrow, wide = (model.predict_set(X[450:], level) for level in (0.9, 0.99))
    assert np.mean([truth in found for truth, found in zip(y[450:], narrow, strict=True)]) == pytest.approx(
        0.9, abs=0.06
    )
    assert all(
        one in few and set(few) <= set(more)
        for one, few, more in zip(model.predict(X[450:]), narrow, wide, strict=True)
    )
    assert 1 < np.mean([len(found) for found in narrow]) < 2.6


def test_text_sets_cover_new_logs_and_rule_nothing_out_of_gibberish():
    train, test = simulate_logs(250, seed=700), simulate_logs(250, seed=701)
    model = TextClassifier(random_state=0).fit(train.texts, train.meta["label2"])
    sets = model.predict_set(test.texts)
    assert np.mean([truth in found for truth, found in zip(test.meta["label2"], sets, strict=True)]) == pytest.approx(
        0.9, abs=0.06
    )
    assert [found[0] for found in sets] == model.predict(test.texts).tolist()
    assert len(model.predict_set(["zzz qqq"])[0]) == len(model.classes_)
