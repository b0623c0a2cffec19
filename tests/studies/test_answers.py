"""Verdicts follow the scores, whichever way those fall."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from turnout_lib.datasets.simulated import FLEETS
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.evaluation.intervals import corrected
from turnout_lib.evaluation.outcome import COLUMNS
from turnout_lib.studies.answers import effects, rankings, service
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


@pytest.mark.parametrize(
    ("real", "verdict"),
    [(range(10), "largely"), (range(10, 0, -1), "no clear sign"), ([3, 1, 0, 2, 8, 4, 9, 5, 6, 7], "partly")],
)
def test_carry_over(real, verdict):
    assert verdict in rankings.carry_over(pd.DataFrame({"simulated": range(10), "real": real}))[0]


def test_by_sign():
    found = {"a": draws(0.1, 0.01), "b": draws(-0.1, 0.045), "c": draws(0.3, 0.2)}
    assert effects.by_sign(found, "Up", "Down") == [
        "Up: a (+10.0).",
        "Down: b (-10.0).",
        "No clear difference: c (+30.0).",
        "Among 3 comparisons, these could still be luck: b.",
    ]


@pytest.mark.parametrize("design", DESIGNS)
def test_intervals_hold_the_truth(design):
    assert 0.93 <= coverage(design, 600).set_index("measure")["value"][HELD] < 0.99


def test_alarms_follow_bayes():
    counts = [("", "jam", "jam", 8), ("", "jam", "normal", 2)]
    counts += [(f": {SERVICE}", "normal", "normal", 99), (f": {SERVICE}", "normal", "jam", 1)]
    rows = [[0, kind + part, "m", "u", "", *count, np.nan] for kind in FLEETS for part, *count in counts]
    found = service.alarms(Evidence(pd.DataFrame(rows, columns=COLUMNS)), 0.01).loc["m"]
    assert found.tolist() == pytest.approx([9.9, 20, 100 * 8 / 17.9])
