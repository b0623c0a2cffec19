"""Advice follows the evidence, labels help, and the report agrees with itself."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from tests.station.drawing import flagged, on, station
from turnout_lib import StationOptions, diagnose, load_model, train
from turnout_lib.machines.catalogue import catalogue
from turnout_lib.simulate.season import simulate_season
from turnout_lib.station.detect.naming import shows_sign
from turnout_lib.station.detect.terms import STAGES, SYMPTOMS
from turnout_lib.station.model.summary import describe


def brief(times):
    return lambda curve: curve * np.where(np.isin(np.arange(curve.shape[1]), [60, 61]), times, 1)


DRAWN = [
    ({"hump": (0.04, 0.2, 0.4)}, "unlocking", "high", "hard unlocking"),
    ({"hump": (0.04, 0.35, 0.4), "times": 1.3}, "unlocking", "high", "hard unlocking"),
    ({"hump": (0.83, 0.96, 0.4)}, "locking", "high", "hard locking"),
    ({"hump": (0.85, 1, -0.2)}, "locking", "low", "loose closure"),
    ({"hump": (0.4, 0.7, 0.3)}, "throwing", "high", "uneven resistance"),
    ({"noise": 0.06}, "whole", "rough", "uneven resistance"),
    ({"stall": 0.12}, "unlocking", "long", "fails to unlock"),
    ({"stall": 0.5}, "throwing", "long", "jam mid-throw"),
    ({"stall": 0.95}, "locking", "long", "fails to lock"),
    ({"step": 0, "tail": 0}, "indication", "missing", "indication open"),
    ({"step": 0, "hump": (0.93, 1, -0.25)}, "indication", "missing", "indication open"),
    ({"step": 620}, "indication", "high", "shorted diode"),
    ({"step": 100}, "indication", "low", "weak indication"),
    ({"gain": 1.3}, "whole", "high", "high running resistance"),
    ({"times": 1.7}, "whole", "long", "slow throw"),
    ({"edit": brief(0.1)}, "throwing", "dip", "poor contact"),
    ({"edit": brief(1.8)}, "throwing", "spike", "brief obstruction"),
    ({"edit": lambda curve: curve[:, :70]}, "throwing", "short", "early stop"),
    ({"edit": lambda curve: 0 * curve[:, :20]}, "start", "missing", "open starting circuit"),
]


@pytest.fixture(scope="module")
def drawn():
    return diagnose(
        station(
            lambda turnout, throw: DRAWN[throw - 30][0] if throw >= 30 and turnout == throw % 6 else None,
            throws=30 + len(DRAWN),
        )
    )


@pytest.mark.parametrize("number", range(len(DRAWN)))
def test_stage_symptom_and_name(drawn, number):
    row = drawn.operations.set_index("operation_id").loc[f"{number % 6}-{30 + number}"]
    assert (row["stage"], row["symptom"], row["diagnosis"]) == DRAWN[number][1:]


def test_a_missing_step_is_shaded_for_as_long_as_it_should_have_lasted(drawn):
    row = drawn.operations.query("diagnosis == 'indication open'").iloc[0]
    assert row["to_s"] - row["from_s"] == pytest.approx(0.8, abs=0.05)


@pytest.mark.parametrize(
    ("stated", "name"), [("zyj-7", "oil leak"), ("S700K-C", "slow throw"), ("", "slow throw"), ("ZDJ9", "slow throw")]
)
def test_advice_comes_from_the_types_that_it_could_be(stated, name):
    curves = station(on(0, [29], times=1.6), 1, 30)
    assert diagnose(curves, options=StationOptions(machine_type=stated)).operations["diagnosis"][29] == name
    assert diagnose(replace(curves, meta=curves.meta.assign(machine_type=stated))).operations["diagnosis"][29] == name


@pytest.mark.parametrize("kind", ["ZYJ7", "S700K", "ZD6"])
def test_the_catalogue_covers_what_a_running_motor_can_show(kind):
    covered = {
        pair for fault in catalogue()[kind] for sign in fault.signs for pair in product(sign.stage, sign.symptom)
    }
    running = product(("unlocking", "throwing", "locking", "whole"), set(SYMPTOMS) - {"missing"})
    assert {
        *running,
        ("indication", "missing"),
        *(("start", symptom) for symptom in ("high", "low", "long", "missing")),
    } <= covered


@pytest.fixture(scope="module", params=["ZYJ7", "S700K", "ZD6"])
def season(request):
    simulated = simulate_season(request.param, days=60, machines=6, seed=831)
    return diagnose(simulated.curves, maintenance=simulated.visits)


def test_a_season_is_quiet_and_misses_nothing_clear(season):
    meta, alarms = season.curves.meta, flagged(season)
    assert alarms[meta["severity"] > 1 / 3].mean() > 0.99
    assert alarms[(meta["label"] == "normal") & (meta["wear"] < 0.1)].mean() < 0.003
    assert (season.operations["diagnosis"] == meta["label"])[alarms & (meta["label"] != "normal")].mean() > 0.9


def test_every_flag_has_a_stage_and_symptom_that_its_name_fits(season):
    found = season.operations[flagged(season)]
    assert found["stage"].isin(STAGES).all()
    assert found["symptom"].isin(SYMPTOMS).all()
    for fault in catalogue()[found["machine_type"].iloc[0]]:
        assert shows_sign(fault, found[found["diagnosis"] == fault.name]).all()


def test_the_band_and_the_shading_are_what_the_reason_quotes(season):
    checked = 0
    for row in season.operations[flagged(season)].itertuples():
        (seconds, low, high), *_ = season.band(row.Index).values()
        for moment in re.findall(r"(?:at|from) ([\d.]+) s", row.reason):
            assert row.from_s - 0.06 <= float(moment) <= row.to_s + 0.06
        if took := re.search(r"throw took [\d.]+ s, usually ([\d.]+) s", row.reason):
            running = seconds[low + high > 0.6 * np.median(low + high)]
            assert float(took[1]) == pytest.approx(np.ptp(running), abs=0.15)
        elif hump := re.search(r"[AW] at ([\d.]+) s, usually ([\d.]+)", row.reason):
            near = float(hump[1]) + np.array([-0.1, 0, 0.1])
            assert np.interp(near, seconds, low).min() <= float(hump[2]) <= np.interp(near, seconds, high).max()
            checked += 1
        if step := re.search(r"indication step [\d.]+ [AW], usually ([\d.]+)", row.reason):
            assert low[-2] <= float(step[1]) <= high[-2]
        checked += bool(took or step)
    assert checked > 10


@pytest.mark.parametrize(("gain", "step"), list(product([1.15, 1.6], [270, 480])))
def test_the_reason_leads_with_the_largest_difference(gain, step):
    reason = diagnose(station(on(0, [29], gain=gain, step=step), 1, 30)).operations["reason"][29]
    assert reason.startswith("running power" if gain > step / 200 else "indication step")


def test_a_turnouts_row_names_the_fault_that_ranks_it():
    dead = {"edit": lambda curve: 0 * curve}
    curves = station(
        lambda turnout, throw: (
            {"gain": 1 + throw / 450 * (turnout < 2)} | (dead if (turnout, throw) == (1, 119) else {})
        ),
        throws=120,
    )
    listed = diagnose(curves).turnouts
    assert listed[["turnout", "diagnosis"]].head(2).to_numpy().tolist() == [
        ["P1", "open starting circuit"],
        ["P0", "slow wear"],
    ]


def labelled(turnout, throw):
    if throw % 20 == 10 + turnout:
        return (
            {"stall": 0.93, "label": "night test"}
            if turnout < 2
            else {"hump": (0.4, 0.7, 0.4), "label": "sand on chairs"}
        )
    return {"label": "normal"} | ({"hump": (0.05, 0.2, 0.4)} if turnout == 5 and throw > 40 else {})


@pytest.fixture(scope="module")
def model():
    return train(station(labelled), "nearest-neighbour")


def test_labels_add_names_and_take_none_away(model):
    changes = {(0, 62): {"stall": 0.93}, (1, 63): {"hump": (0.4, 0.7, 0.4)}, (2, 64): {"step": 400}}
    later = station(lambda *key: changes.get(key) or ({"hump": (0.05, 0.2, 0.4)} if key[0] == 5 else None), throws=70)[
        360:
    ]
    found = diagnose(later, model=model)
    assert found.operations["diagnosis"][flagged(found)].tolist() == [
        "fails to lock",
        "sand on chairs",
        "shorted diode",
    ]
    assert "night test (6)" in describe(model)
    slower = diagnose(later.resample(0.02), model=model)
    assert (flagged(slower) == flagged(found)).all()


def test_one_fault_that_is_labelled_normal_blinds_nothing():
    curves = station(on(0, [30, 50], step=400, label="normal"), 1)
    assert flagged(diagnose(curves[40:], history=curves[:40])).sum() == 1


def test_train_prints_the_rates_of_diagnose():
    def change(turnout, throw):
        """Unrelated oddities on healthy throws, which only the reference sees."""
        odd = {"step": 300} if throw % 10 == 9 else {}
        return {"stall": 0.5, "label": "jam"} if throw % 20 == 12 else {"label": "normal"} | odd

    curves = station(change)
    printed = train(curves, "nearest-neighbour").scores["scores"]["false alarm rate"]["value"]
    assert printed == pytest.approx(flagged(diagnose(curves))[curves.labels == "normal"].mean(), abs=0.01)
    assert printed > 0.09


def test_train_says_what_it_cannot_do():
    one_fault = station(
        lambda *key: {"stall": 0.5, "label": "jam"} if key == (0, 9) else {"label": "normal"}, throws=12
    )
    assert "can't be scored" in describe(train(one_fault, "nearest-neighbour"))

    curves = station(lambda _, throw: {"stall": 0.5, "label": "stuck"} if throw == 9 else {"label": "bon"}, throws=12)
    model = train(curves, "nearest-neighbour")
    assert "no healthy class" in describe(model)
    found = diagnose(curves, model=model).operations
    assert found["diagnosis"].tolist() == np.where(curves.labels == "stuck", "stuck", "normal").tolist()


def test_a_second_kind_of_machine_keeps_its_labels():
    def change(turnout, throw):
        fault = {"stall": 0.5, "label": f"jam {turnout // 4}"} if throw % 10 == 9 else {"label": "normal"}
        return fault | {"step": 200 * (turnout < 4)}

    curves = station(change, throws=30)
    direct = curves.meta["turnout"].isin(["P4", "P5"])
    gaps = [np.full_like(curve, np.nan) for curve in curves]
    values = [
        np.vstack([gap, curve / 500] if dc else [curve, gap])
        for curve, gap, dc in zip(curves, gaps, direct, strict=True)
    ]
    mixed = replace(curves, values=values, channels=("power", "current"))
    model = train(mixed[:120], "nearest-neighbour")
    assert "current (40)" in describe(model)
    assert diagnose(mixed[120:], model=model).operations["diagnosis"].tolist() == mixed.labels[120:].tolist()


def test_the_reference_in_a_model_of_the_first_release_still_judges(request):
    model = load_model(request.path.parent / "format-1" / "reference-only.model")
    healthy = replace(model.examples[:2], meta=model.throws[["turnout", "direction"]][:2])
    found = diagnose(replace(healthy, values=[healthy[0], 2 * healthy[1]]), model=model).operations
    assert found["status"].tolist() == ["normal", "fault"]
    assert found["reference"].str.startswith("own").all()


def test_one_stray_label_renames_nothing():
    def change(_, throw):
        sand = {"hump": (0.4, 0.7, 0.4), "label": "sand"} if throw in range(40, 48) else None
        return {"step": 400, "label": "sand"} if throw in (48, 55) else sand

    curves = station(change, 1)
    found = diagnose(curves[50:], history=curves[:50])
    assert found.operations["diagnosis"][flagged(found)].tolist() == ["shorted diode"]
