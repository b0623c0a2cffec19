"""Verdicts follow the scores, whichever way those fall."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from turnout_lib.datasets.simulated import FLEETS
from turnout_lib.errors import BuildError
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import corrected
from turnout_lib.evaluation.outcome import COLUMNS
from turnout_lib.studies.answers import advice, effects, service
from turnout_lib.studies.answers.findings import borne_out
from turnout_lib.studies.comparisons.coverage import DESIGNS, HELD, coverage
from turnout_lib.studies.comparisons.curves import SERVICE
from turnout_lib.studies.standings import standing


def draws(value, spread, seed=0):
    return value + spread * np.append(0, np.random.default_rng(seed).normal(size=4000))


def test_bonferroni():
    assert corrected(draws(1, 2), 10).high == pytest.approx(1 + 2 * norm.ppf(0.9975), rel=0.03)


def test_a_steady_small_lead_is_clear_and_a_noisy_large_one_is_not():
    scores = {"a": draws(0.8, 0.05), "steady": draws(0.79, 0.0501), "noisy": draws(0.7, 0.05, 1)}
    assert (standing(scores, "macro-F1").best, standing(scores, "macro-F1").level_with) == ("a", ["noisy"])
    assert standing(scores, "balanced error").best == "noisy"


def test_a_side_is_taken_only_by_a_whole_interval():
    assert [effects.side(draws(value, 0.1)) for value in (0.25, 0.15, -0.15, -0.25)] == [1, 0, 0, -1]


def test_a_finding_that_the_records_no_longer_bear_out_fails_the_build():
    assert borne_out("It leads.", [True, np.True_]) == "It leads."
    with pytest.raises(BuildError, match="It leads"):
        borne_out("It leads.", pd.Series([True, False]))


@pytest.mark.parametrize(("false_alarms", "use"), [(0.05, "a"), (0.76, advice.NOTHING)])
def test_a_method_that_flags_most_healthy_throws_is_not_advised(false_alarms, use):
    found = standing({"a": draws(0.4, 0.01), "b": draws(0.6, 0.01, 1)}, "balanced error")
    contest = advice.Contest("rig", True, "5", found, {"a": false_alarms, "b": 0.9})
    assert advice.Situation("Some labels", [contest]).use == use


@pytest.mark.parametrize("design", DESIGNS)
def test_intervals_hold_the_truth(design):
    assert 0.93 <= coverage(design, 600).set_index("measure")["value"][HELD] < 0.99


def test_alarms_follow_bayes():
    counts = [("", "jam", "jam", 8), ("", "jam", "normal", 2)]
    counts += [(f": {SERVICE}", "normal", "normal", 99), (f": {SERVICE}", "normal", "jam", 1)]
    rows = [[0, kind + part, "m", "u", "", *count, np.nan] for kind in FLEETS for part, *count in counts]
    found = service.alarms(Evidence(pd.DataFrame(rows, columns=COLUMNS)), 0.01).loc["m"]
    assert found.tolist() == pytest.approx([9.9, 20, 100 * 8 / 17.9])
