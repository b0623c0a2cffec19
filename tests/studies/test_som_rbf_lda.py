"""The protocols of the SOM, RBF and LDA papers."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED
from turnout_lib.evaluation.readings import VALIDATION
from turnout_lib.evaluation.splits import split
from turnout_lib.methods.lda.counts import count_terms
from turnout_lib.methods.rbf.stretching import stretched
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.simulate.history import simulate_history
from turnout_lib.simulate.logs import simulate_logs
from turnout_lib.studies.papers.lda import claims as lda_claims
from turnout_lib.studies.papers.lda import protocol as lda
from turnout_lib.studies.papers.rbf import claims as rbf_claims
from turnout_lib.studies.papers.rbf import protocol as rbf
from turnout_lib.studies.papers.rbf.costs import missed_costs, service_cost, training_costs
from turnout_lib.studies.papers.rbf.service import service_table
from turnout_lib.studies.papers.som import claims as som_claims
from turnout_lib.studies.papers.som import protocol as som
from turnout_lib.studies.papers.som.forecasts import Series
from turnout_lib.studies.papers.som.history import assess, histories, why_unfit

FLEET = simulate_fleet("ZD6", {"normal": 40, "obstruction": 20, "poor brushes": 20}, 8, 0)
LEVELS = ["first level", "second level"]
HISTORY = simulate_history(throws=100, seed=1)


def run(paper, data, parts=None):
    experiment = paper.EXPERIMENT
    return experiment.run([0], data, True, experiment.probe_settings, parts)[0].scores


def validation(scores):
    return scores.loc[scores["setting"] == VALIDATION, ["method", "measure", "value"]].to_numpy().tolist()


def test_only_the_published_threshold_sees_the_test_period():
    louder = replace(HISTORY, values=[curve * (1 if i < 70 else 2) for i, curve in enumerate(HISTORY)])
    assert assess(louder, LEAK_FREE, 0).threshold == assess(HISTORY, LEAK_FREE, 0).threshold
    assert assess(louder, PUBLISHED, 0).threshold != assess(HISTORY, PUBLISHED, 0).threshold


def test_som_scores_match_a_direct_calculation():
    evidence = Evidence(run(som, HISTORY))
    found = assess(HISTORY, LEAK_FREE, 0, iterations=100)
    index = pd.Series(found.index[70:])
    faulty = pd.Series(HISTORY.labels[70:] != "normal")
    assert evidence.draws(LEAK_FREE, "SOM", "AUROC").estimate == pytest.approx(roc_auc_score(faulty, index))
    assert np.array_equal(som_claims.alarm_confusion(evidence), confusion_matrix(faulty, index > found.threshold))
    series = Series.of(next(histories(HISTORY)), 0, 3, iterations=100)
    values = pd.Series(series.values)
    first = round(0.7 * len(values))
    calm = (pd.Series(series.faulty).rolling(4).sum() == 0) & (values.index >= first)
    assert 0 < calm.sum() < len(values) - first
    errors = {"last value": values.diff(), "constant": values - values[1:first].mean()}
    for name, error in errors.items():
        assert som_claims.forecast_score(evidence, name, "RMSE").estimate == pytest.approx(
            np.sqrt(np.mean(error[calm] ** 2))
        )
    assert [c.component for c in som_claims.claims(evidence) if c.component][-1] == "gates in the LSTM"


def test_a_test_period_of_nothing_but_faults_proves_nothing():
    broken = replace(HISTORY, meta=HISTORY.meta.assign(label=["normal"] * 65 + ["jam"] * 35))
    assert "without a fault" in why_unfit(broken, 3)
    assert not why_unfit(HISTORY, 3)
    evidence = Evidence(run(som, broken))
    assert som_claims.claims(evidence)[0].verdict == "not testable"
    assert not evidence.methods(LEAK_FREE, "MRE")


def test_one_incident_decides_nothing():
    assert som_claims.claims(Evidence(run(som, HISTORY, ["alarms"])))[0].verdict == "inconclusive"


def test_an_unlabelled_history_leaves_the_alarm_claims_untested():
    evidence = Evidence(run(som, replace(HISTORY, meta=HISTORY.meta.assign(label="").drop(columns="severity"))))
    assert som_claims.alarm_confusion(evidence) is None
    assert [claim.verdict for claim in som_claims.claims(evidence)[:2]] == ["not testable"] * 2


def test_test_curves_have_no_say_in_the_rbf_readings():
    tested = FLEET.meta["turnout"].isin(split(FLEET, rbf.TEST_SHARE, 0)[1].meta["turnout"])
    changed = replace(FLEET, values=[curve * (1 + is_test) for curve, is_test in zip(FLEET, tested, strict=True)])
    assert validation(run(rbf, changed, ["paper"])) == validation(run(rbf, FLEET, ["paper"]))


def test_test_logs_have_no_say_in_the_lda_readings():
    logs = simulate_logs(60)
    tested = logs.meta["turnout"].isin(split(logs, lda.TEST_SHARE, 0, by="label2")[1].meta["turnout"])
    changed = replace(
        logs, texts=["radio" if is_test else text for text, is_test in zip(logs.texts, tested, strict=True)]
    )
    assert validation(run(lda, changed, LEVELS)) == validation(run(lda, logs, LEVELS))


def test_the_service_cost_by_hand():
    classes = ["normal", "obstruction", "poor brushes"]
    confusion = np.array([[98, 1, 1], [1, 9, 0], [5, 1, 4]])
    assert service_cost(confusion, classes) == pytest.approx(990 * 0.02 + 5 * 0.1 * 100 + 5 * (0.5 * 10 + 0.1))


def test_a_missed_fault_is_priced_by_its_grade_in_any_type_and_language_or_by_the_user():
    found = missed_costs(["normal", "jam mid-throw", "解锁困难", "poor contact", "lightning", "mine"], {"mine": 7})
    assert found["visits"].tolist() == [100, 10, 30, 30, 7]
    assert "not in the catalogue" in found["why"]["lightning"]


def test_a_search_that_starts_without_mistakes_has_nothing_to_lower():
    easy = simulate_fleet("ZD6", {"normal": 30, "open starting circuit": 30}, 8, 0)
    first_of = {label: easy.values[easy.labels.tolist().index(label)] for label in set(easy.labels)}
    easy = replace(easy, values=[first_of[label] for label in easy.labels])  # two curves, which any network tells apart
    claims = rbf_claims.claims(Evidence(run(rbf, easy, ["paper"])))
    assert [claim.verdict for claim in claims if "mean fitness" in claim.claim] == ["not testable"]


def test_training_costs_average_to_the_service_cost():
    costs = training_costs(FLEET)
    confusion = confusion_matrix(FLEET.labels, np.roll(FLEET.labels, 7))
    mean = (confusion * costs.to_numpy()).sum() / len(FLEET)
    assert 1000 * mean == pytest.approx(service_cost(confusion, costs.index.tolist()))


def test_without_a_normal_class_there_is_no_service_cost():
    evidence = Evidence(run(rbf, FLEET[FLEET.labels != "normal"]))
    assert service_table(evidence) is None
    assert {c.component for c in rbf_claims.claims(evidence)} == {"", "genetic search", "costs in the fitness"}


def test_logs_with_one_level_leave_fusion_untested():
    logs = simulate_logs(60)
    claims = lda_claims.claims(Evidence(run(lda, replace(logs, meta=logs.meta.assign(label2="")))))
    assert [claim.verdict for claim in claims if claim.component == "fusion"] == ["not testable"]


def test_stretching_keeps_each_curves_mean():
    curves = stretched(FLEET)
    assert set(curves.lengths) == {100}
    assert np.allclose([curve.mean() for curve in curves], [curve.mean() for curve in FLEET])


def test_counting_passes_over_unknown_terms():
    counts = count_terms([("b", "x", "a", "b"), (), ("x",)], {"a": 0, "b": 1})
    assert counts.toarray().tolist() == [[1, 2], [0, 0], [0, 0]]
