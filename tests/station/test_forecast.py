"""Dates to plan on."""

import numpy as np
import pandas as pd
import pytest

from tests.station.drawing import START, both, dc_station, on, station
from turnout_lib import diagnose
from turnout_lib.station.detect.trends import Forecast
from turnout_lib.studies.comparisons.detector.lives import SHAPES, forecasts_of


@pytest.mark.parametrize("shape", SHAPES)
def test_the_forecast_is_within_twice_the_truth_and_its_interval_covers(shape):
    found = forecasts_of(shape, 100, seed=870)
    assert found["times"].median() < 2
    assert found["covered"].mean() >= 0.85


def test_a_steady_turnout_gets_no_date():
    rng = np.random.default_rng(0)
    forecasts = [Forecast.of(rng.normal(0, 0.02, 90) + rng.normal(0, 0.008, 15).repeat(6)) for _ in range(100)]
    likeliest, soonest, _ = np.array([forecast.operations_left(0.3) for forecast in forecasts]).T
    assert np.isnan(likeliest).mean() > 0.95
    assert not (soonest < 100).any()
    assert max(forecast.at(50)[2] for forecast in forecasts) < 0.2


def test_the_interval_of_a_later_throw_covers_a_straight_line():
    series = 0.0003 * np.arange(150) + np.random.default_rng(0).normal(0, 0.03, (300, 150))
    covered = [low <= row[-1] <= high for row in series for _, low, high in [Forecast.of(row[:100]).at(50)]]
    assert 0.85 < np.mean(covered) < 0.98


def test_a_lock_that_tightens_ever_faster_comes_first_with_its_dates():
    def change(turnout, throw):
        return {
            "runs": [{"lock": 1 + 0.3 * (throw / 220) ** 3} if turnout == 0 else {"gain": 1 + throw / 3000 * turnout}]
        }

    found = diagnose(dc_station(change, throws=200))
    row = found.turnouts.iloc[0]
    assert (row["turnout"], row["measure"]) == ("P0", "lock peak")
    assert 2.5 < row["days_left"] < 10
    assert row["limit_date_soonest"] <= row["limit_date"]
    assert abs((row["limit_date"] - row["last_time"]) / pd.Timedelta(days=1) - row["days_left"]) < 1.1
    assert found.trends["P0"]["band"][0, -1] >= 0.29


def test_no_number_stands_beside_a_fault_that_it_does_not_measure():
    row = diagnose(
        station(both(lambda _, throw: {"gain": 1 + throw / 900}, on(0, [99], step=400)), 1, 100)
    ).turnouts.iloc[0]
    assert row["diagnosis"] == "shorted diode"
    assert row[["days_left", "operations_left", "limit_date", "forecast"]].isna().all()


def test_throws_of_one_date_have_operations_left_but_no_days():
    row = diagnose(station(lambda _, throw: {"gain": 1 + throw / 900, "time": START}, 1, 100)).turnouts.iloc[0]
    assert row[["operations_left", "days_left", "limit_date"]].isna().tolist() == [False, True, True]


def test_a_step_is_dated_from_its_beginning_though_it_has_gaps():
    curves = station(on(0, [throw for throw in range(50, 100) if throw % 9], step=400), 1, 100)
    assert diagnose(curves).turnouts["step_since"].item() == curves.meta["time"][50]
