"""The monitor is watched too: silence, sensors, voltage and dates."""

import numpy as np
import pandas as pd
import pytest

from tests.station.drawing import flagged, names, on, rows_of, station, three_phases, visit
from turnout_lib import diagnose


def test_a_turnout_is_silent_by_its_own_habits():
    curves = station(throws=120, a_day=2)
    meta = curves.meta
    stopped = (meta["turnout"] == "P1") & (meta["number"] > 100)
    rarely_used = (meta["turnout"] == "P2") & ((meta["number"] % 7 > 0) | (meta["number"] > 108))
    kept = curves[(~stopped & ~rarely_used).to_numpy()]
    found = diagnose(kept)
    assert found.turnouts[["turnout", "status", "diagnosis"]].iloc[0].tolist() == ["P1", "warning", "silent"]
    assert found.turnouts["silent"].sum() == 1
    assert found.turnouts["remark"][0].startswith("no throw recorded for 10 days")
    assert "P1." in diagnose(kept[-20:], history=kept[:-20]).notes[0]


@pytest.mark.parametrize(("day", "is_disused"), [(44, True), (55, True), (43, False)])
def test_a_turnout_is_out_of_use_from_that_visit_until_it_next_throws(day, is_disused):
    curves = station(lambda turnout, throw: {"gain": 1 + throw / 700 * (turnout == 1)}, 3, 120, a_day=2)
    found = diagnose(curves[~rows_of(curves, 1, range(90, 120))], maintenance=visit("P1", day, "disused"))
    row = found.turnouts.set_index("turnout").loc["P1"]
    assert row["remark"].startswith("out of use since 2025-02" if is_disused else "no throw recorded")
    assert row["silent"] == bool(found.notes) == pd.notna(row["limit_date"]) == (not is_disused)


def test_a_station_that_falls_silent_is_one_note():
    curves = station(throws=60, a_day=2)
    curves.meta["station"] = np.where(curves.meta["turnout"] < "P3", "East", "West")
    (note,) = diagnose(curves[((curves.meta["station"] == "East") | (curves.meta["number"] < 40)).to_numpy()]).notes
    assert note.startswith("Nothing has come from West since 2025-01-20")


def test_a_machine_that_was_always_stiff_gets_one_remark():
    found = diagnose(station(lambda turnout, _: {"level": 600 * (1.6 if turnout == 0 else 1 + turnout / 100)}, 10, 12))
    assert not flagged(found).any()
    remarks = found.turnouts.set_index("turnout")["remark"]
    assert remarks[remarks != ""].index.tolist() == ["P0"]
    assert "over that of like machines" in remarks["P0"]


def test_dates_in_the_future_are_queried_and_never_hide_the_present():
    curves = station(on(0, range(44, 48), step=400), 3)
    curves.meta.loc[rows_of(curves, 0, range(48, 60)), "time"] = pd.Timestamp("2199-01-01")
    found = diagnose(curves)
    row = found.turnouts.iloc[0]
    assert (row["turnout"], row["last_status"], row["last_time"].year) == ("P0", "fault", 2025)
    assert [note[:33] for note in found.notes] == ["12 throws are dated in the future"]
    assert found.operations["time"].equals(curves.meta["time"])


def test_one_missing_time_does_not_switch_off_sorting():
    curves = station(on(0, range(40, 60), step=400), 1)[::-1]
    curves.meta.loc[30, "time"] = pd.NaT
    found = diagnose(curves)
    assert (flagged(found) == rows_of(curves, 0, range(40, 60))).all()
    assert found.turnouts["last_status"].item() == "fault"


@pytest.mark.parametrize(("channel", "gain"), [(1, 0), (0, 0), (0, 1.4), (3, 0.5), (3, 0), (3, 1.5)])
def test_a_channel_that_changes_alone_is_a_suspect_sensor(channel, gain):
    curves = three_phases(station(turnouts=3, throws=44))
    rows = rows_of(curves, 0, range(40, 44))
    for row in np.flatnonzero(rows):
        curves[row][channel] *= gain
    found = diagnose(curves)
    assert (flagged(found) == rows).all()
    assert names(found) == {"suspect sensor"}


@pytest.mark.parametrize(
    ("gain", "volts", "name"),
    [(0.7, 320, "low supply voltage"), (1, 330, "low supply voltage"), (0.7, 380, "loose linkage")],
)
def test_voltage_is_judged_where_it_is_recorded(gain, volts, name):
    curves = station(on(0, [40], gain=gain), 3, 42)
    found = diagnose(three_phases(curves, np.where(rows_of(curves, 0, [40]), volts, 380.0)))
    (row,) = found.operations[flagged(found)].itertuples()
    assert (row.diagnosis, row.channel) == (name, "power" if volts == 380 else "voltage")


@pytest.mark.parametrize(("volts", "cause"), [(345, "supply change"), (380, "weather")])
def test_a_common_fall_is_the_supplys_only_if_the_voltage_fell(volts, cause):
    curves = station(lambda _, throw: {"gain": 0.86} if throw == 44 else None, 5, 48)
    found = diagnose(three_phases(curves, np.where(curves.meta["number"] == 44, volts, 380.0)))
    assert set(found.operations["diagnosis"]) == {"normal", cause}


@pytest.mark.parametrize(
    ("part", "times", "name"), [(slice(60, 80), 0.8, "low supply voltage"), (slice(None), 0, "suspect sensor")]
)
def test_voltage_is_followed_through_the_throw(part, times, name):
    curves = station(turnouts=3, throws=42)
    curves = three_phases(curves, np.full(len(curves), 380.0))
    curves[-1][5 if times else slice(4, None), part] *= times
    assert names(diagnose(curves)) == {name}


def test_a_turnout_that_never_had_a_channel_does_not_lack_it():
    curves = three_phases(station(turnouts=3, throws=12))
    for row in np.flatnonzero(rows_of(curves, 0, range(12))):
        curves[row][3] = np.nan
    assert not flagged(diagnose(curves)).any()
