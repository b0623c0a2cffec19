"""A reason is true of its curve: each value and time that it quotes is found again in the samples."""

import re
from collections import Counter

import numpy as np
import pytest

from tests.station.drawing import rows_of, station
from turnout_lib import diagnose

NUMBER = r"([\d.]+)"
INTERVAL_S = 0.04


def random_change(rng):
    first, at = rng.uniform(0.1, 0.8), rng.integers(30, 100)

    def brief(times):
        return lambda curve: curve * np.where(np.isin(np.arange(curve.shape[1]), [at, at + 1]), times, 1)

    changes = [
        {"hump": (first, first + rng.uniform(0.1, 0.2), rng.choice([-0.25, 0.3, 0.6]))},
        {"gain": rng.choice([0.75, 1.3, 1.6])},
        {"times": rng.choice([0.8, 1.3])},
        {"step": rng.choice([110, 300, 400])},
        {"stall": first},
        {"edit": lambda curve: curve[:, :at]},
        {"edit": brief(rng.uniform(0, 0.5))},
        {"edit": brief(rng.uniform(1.6, 2.5))},
        {"edit": lambda curve: curve * np.where(np.arange(curve.shape[1]) == 3, 2, 1)},
    ]
    return changes[rng.integers(len(changes))]


def running(samples):
    """The samples of the motor's run. The drawn step is the last twenty before the zeros, where a record ends in zeros."""
    active = samples[3 : np.flatnonzero(samples)[-1] + 1]
    return active[:-20] if samples[-1] == 0 and len(active) < 300 else active


def between(samples, from_s, to_s):
    moments = np.linspace(from_s, to_s, 50)
    return samples[np.rint(moments / INTERVAL_S).astype(int)]


#: Each phrase, with what the samples say of its first number, given its others; and the share by which the two may differ.
PHRASES = {
    rf"running power {NUMBER} W": (lambda samples: np.median(running(samples)), 0.02),
    rf"(?:throw took|stopped after) {NUMBER} s": (lambda samples: len(running(samples)) * INTERVAL_S, 0.05),
    rf"averages {NUMBER} W from {NUMBER} s to {NUMBER} s": (lambda *part: between(*part).mean(), 0.02),
    rf"held at {NUMBER} W from {NUMBER} s": (lambda samples, at_s: between(samples, at_s + 0.1, 13).min(), 0.03),
    rf"indication step {NUMBER} W": (lambda samples: np.median(samples[-23:-3]), 0.02),
    rf"peak power {NUMBER} W": (np.max, 0.001),
    rf"dips by {NUMBER} W": (lambda samples: np.median(samples[10:]) - running(samples)[10:].min(), 0.08),
    rf"spikes by {NUMBER} W": (lambda samples: samples[10:].max() - np.median(samples[10:]), 0.05),
}


@pytest.fixture(scope="module")
def found():
    """Six turnouts have a fault at every third throw, and one wears, through a winter."""
    rng = np.random.default_rng(0)

    def change(turnout, throw):
        winter = np.clip(throw - 40, 0, 60) / 60
        weather = {"gain": (1 + 0.06 * winter) * (1 + 0.3 * winter * (turnout == 6))}
        return weather | (random_change(rng) if turnout < 6 and throw > 40 and throw % 3 == 0 else {})

    return diagnose(station(change, 16, 110))


def test_every_quoted_value_and_time_is_in_the_samples(found):
    checked = Counter()
    for row, reason in found.operations["reason"].items():
        for phrase, (of_samples, tolerance) in PHRASES.items():
            if quoted := re.search(phrase, reason):
                value, *moments = map(float, quoted.groups())
                assert value == pytest.approx(of_samples(found.curves[row][0], *moments), rel=tolerance), reason
                checked[phrase] += 1
    assert set(checked) == set(PHRASES)


def test_every_usual_value_is_that_of_the_first_throws(found):
    checked = 0
    for row in found.operations[found.operations["reason"] != ""].itertuples():
        first = found.curves[rows_of(found.curves, row.turnout[1:], range(0, 40, 4))]
        for phrase, (of_samples, _) in PHRASES.items():
            quoted = re.search(rf"{phrase}, usually {NUMBER}", row.reason)
            if quoted and quoted.lastindex == 2 and " by " not in phrase:
                usual = np.median([of_samples(curve[0]) for curve in first])
                assert float(quoted[2]) == pytest.approx(usual, rel=0.025), row.reason
                checked += 1
    assert checked > 50


def test_a_stall_is_quoted_from_where_it_begins(found):
    stalls = found.operations["reason"].str.extract(rf"held at {NUMBER} W from {NUMBER} s").dropna().astype(float)
    for row, value, at_s in stalls.itertuples():
        assert between(found.curves[row][0], at_s - 0.2, at_s - 0.15).max() < 0.8 * value
    assert len(stalls) > 5


def test_a_rise_is_that_of_the_two_values_beside_it(found):
    pattern = (
        rf"risen {NUMBER}% over its baseline, or {NUMBER}% net of weather: running power {NUMBER} W, usually {NUMBER} W"
    )
    gross, net, value, usual = found.operations["reason"].str.extract(pattern).dropna().astype(float).to_numpy().T
    assert len(gross) > 10
    assert gross == pytest.approx(100 * (value / usual - 1), abs=0.8)
    assert net[-1] == pytest.approx(30, abs=4)
