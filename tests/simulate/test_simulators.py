import hashlib

import numpy as np
import pandas as pd
import pytest

from turnout_lib import read_curves
from turnout_lib.curves.statistics import vital_signs
from turnout_lib.datasets.simulated import FLEETS, zyj7
from turnout_lib.evaluation.splits import split
from turnout_lib.files import SHIPPED
from turnout_lib.methods.rivals import nearest_neighbour
from turnout_lib.methods.tokens import terms
from turnout_lib.simulate.calibration import calibration, percentiles
from turnout_lib.simulate.fleet import simulate_atlas, simulate_fleet
from turnout_lib.simulate.history import simulate_history
from turnout_lib.simulate.logs import simulate_logs
from turnout_lib.simulate.machines import TYPES
from turnout_lib.simulate.wear import wear


def test_the_simulators_are_frozen():
    """Changing one needs a physical reason, and 'turnout record' afterwards."""
    totals = [round(float(make(0).flat()[0].sum()), 1) for make in FLEETS.values()] + [
        simulate_history().flat()[0].sum()
    ]
    assert totals == pytest.approx([7319105.2, 34213000.0, 230422.1, 70814836.0], rel=1e-7)
    assert hashlib.sha256("".join(simulate_logs().texts).encode()).hexdigest()[:12] == "c3be7fe4a8d8"


def test_sizes_are_the_papers():
    paper = zyj7().meta.query("not reserve")["label"]
    assert ((paper == "normal").sum(), (paper != "normal").sum(), paper.nunique()) == (7905, 40, 7)
    assert [(len(c), len(set(c.labels))) for c in (FLEETS["S700K"](0), FLEETS["ZD6"](0))] == [(250, 9), (1050, 12)]
    counts = simulate_logs().meta["label"].value_counts()
    assert (counts.sum(), len(counts), round(counts.max() / counts.min())) == (552, 7, 10)


@pytest.mark.parametrize("kind", ["S700K", "ZD6"])
def test_nearest_neighbour_is_far_from_perfect(kind):
    train, test = split(FLEETS[kind](0), 0.3, 0)
    assert 0.3 < nearest_neighbour().fit(train, train.labels).score(test, test.labels) < 0.9


def test_no_word_gives_a_log_class_away():
    logs = simulate_logs(3000)
    pairs = pd.DataFrame(
        [(t, c) for text, c in zip(logs.texts, logs.labels, strict=True) for t in set(terms(text))],
        columns=["term", "label"],
    )
    assert pairs.groupby("term")["label"].nunique().min() > 2


@pytest.mark.parametrize("kind", TYPES)
def test_a_fault_begins_where_its_position_says(kind):
    atlas = simulate_atlas(kind, (1.0,))
    healthy, level = atlas[0], np.median(atlas[0])
    for curve, from_s in zip(atlas.values[1:], atlas.meta["from_s"][1:], strict=True):
        start = round(from_s / 0.04)
        assert np.abs(curve[:, :start] - healthy[:, :start]).max(initial=0) < 0.2 * level
        assert curve.shape != healthy.shape or np.abs(curve - healthy).max() > 0.2 * level


def test_the_step_is_on_the_phases_that_the_direction_gives():
    curves = simulate_fleet("ZYJ7", {"normal": 20})
    for curve, direction in zip(curves, curves.meta["direction"], strict=True):
        assert (curve[:, -10] > 0).tolist() == {"N-R": [True, False, True], "R-N": [True, True, False]}[direction]


def test_machines_differ_more_than_throws():
    curves = simulate_fleet("S700K", {"normal": 300}, 15)
    levels = vital_signs(curves)["level"].groupby(curves.meta["turnout"])
    assert levels.mean().std() > 2 * levels.std().mean()


def test_oiling_resets_wear_and_incidents_come_late():
    meta = simulate_history(throws=1500).meta
    assert meta["maintained"].sum() >= 2
    assert (meta["wear"].diff()[meta["maintained"]] < -0.05).all()
    assert 4 <= (meta["label"] != "normal").sum() == (meta["label"][1050:] != "normal").sum()


def test_simulated_medians_lie_within_the_real_ranges():
    for _, rows in calibration().groupby("statistic"):
        real = rows[rows["population"] != "simulated"]
        assert real["p5"].min() <= rows.loc[rows["population"] == "simulated", "p50"].item() <= real["p95"].max()


def test_the_stored_percentiles_are_the_exports(export):
    pd.testing.assert_frame_equal(
        percentiles(read_curves(export)), pd.read_csv(SHIPPED / "data" / "calibration.csv"), atol=0.002
    )


def test_wear_is_what_stepping_through_the_days_gives():
    greasings, climbs, periods = [-3, 10, 17], [0.1, 0.3, 0.2], [13, 7, 20]
    expected = []
    for day in range(30):
        greased, climb, period = max(each for each in zip(greasings, climbs, periods, strict=True) if each[0] <= day)
        expected.append(climb * ((day - greased) / period) ** 2)
    assert wear(np.arange(30), greasings, climbs, periods, exponent=2) == pytest.approx(expected)


def test_a_history_is_slower_in_march_than_in_june():
    curves = simulate_history("ZYJ7", machines=3, incidents=0)
    month = curves.meta["time"].dt.month.to_numpy()
    assert curves.lengths[month == 3].mean() > 1.04 * curves.lengths[month == 6].mean()
