"""Every lasting change is told, and every excuse runs out."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.station.drawing import START, both, dc_station, flagged, names, on, rows_of, station, three_phases, visit
from turnout_lib import diagnose
from turnout_lib.simulate.year import simulate_year
from turnout_lib.station.alarms import gather
from turnout_lib.station.detect.judge import Memory, judge
from turnout_lib.station.detect.measures import measure


def alarm_numbers(diagnosis):
    return gather(diagnosis.operations.assign(alarm=0, moment=diagnosis.operations.index))[0]


@pytest.mark.parametrize("excuse", ["nothing", "greased", "adjusted", "tested", "cold", "low supply"])
def test_no_lasting_change_is_silent(excuse):
    """Fourteen turnouts each change by a fifth or more, in a way drawn at random; ten others don't."""
    rng = np.random.default_rng(list(excuse.encode()))

    def weather(_, throw):
        later = np.clip((throw - 45) / 30, 0, 1)
        return {
            "cold": {"gain": 1 + 0.08 * later, "times": 1 + 0.12 * later},
            "low supply": {"gain": 1 - 0.08 * later},
        }.get(excuse)

    curves = three_phases(station(weather, 24, 130))
    number = curves.meta["number"].to_numpy()
    changes = {}
    for turnout in range(14):
        channel, size = rng.integers(4), rng.choice([-1, 1]) * rng.uniform(0.2, 0.3)
        length = rng.choice([0.15, 0.3, 0.5, 1])
        first = rng.uniform(0, 1 - length)
        of_step = rng.random() < 0.2 and channel != 1
        course = np.clip((number - 50) / rng.choice([1, 50]), 0, 1)
        pattern = rng.choice(["always", "one way", "now and then"])
        course *= {"always": 1, "one way": number % 2, "now and then": rng.random(len(number)) < 0.4}[pattern]
        for row in np.flatnonzero(rows_of(curves, turnout, range(130))):
            run = np.flatnonzero(curves[row][1] > 0)
            span = (
                slice(run[-1] + 1, None)
                if of_step
                else run[round(first * len(run)) : round((first + length) * len(run))]
            )
            curves[row][channel, span] *= 1 + size * course[row]
        changes[turnout] = (channel, size, first, length, of_step, pattern, course == 1)
    visits = pd.concat([visit("", day, excuse, day + 0.1 if excuse == "tested" else None) for day in (8.3, 12, 16, 19)])
    alarms = flagged(diagnose(curves, maintenance=visits if excuse.endswith("ed") else None))

    for turnout, (*change, in_full) in changes.items():
        assert alarms[rows_of(curves, turnout, range(110, 130)) & in_full].mean() > 0.5, change
    assert alarms[~curves.meta["turnout"].isin([f"P{turnout}" for turnout in changes])].mean() < 0.003


@pytest.mark.parametrize("gain", [0.72, 0.8])
@pytest.mark.parametrize("logged", [True, False])
def test_a_rod_left_off_at_a_greasing_is_the_fault_and_its_refitting_is_not(gain, logged):
    curves = dc_station(on(0, range(48, 60), runs=[{"gain": gain, "humps": 0.1, "times": 0.93}]), throws=80)
    found = diagnose(curves, maintenance=visit("P0", 12, "greased") if logged else None)
    assert (flagged(found) == rows_of(curves, 0, range(48, 60))).all()
    assert names(found) == {"loose linkage"}


def test_adjustments_add_up():
    curves = dc_station(lambda turnout, throw: {"runs": [{"lock": 1.08 ** (throw // 40 * (turnout == 0))}]}, throws=200)
    found = diagnose(curves, maintenance=pd.concat([visit("P0", day - 0.01, "adjusted") for day in (10, 20, 30, 40)]))
    status = found.operations["status"][rows_of(curves, 0, range(200))].to_numpy().reshape(5, 40)
    assert [pd.Series(month).mode().item() for month in status] == ["normal", "normal", "warning", "warning", "fault"]
    assert names(found) == {"high locking resistance"}
    assert found.turnouts[["measure", "days_left"]].iloc[0].tolist() == ["lock peak", 0]


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (lambda throw: {"gain": 1 + 0.41 * max(throw - 40, 0) / 100}, "slow wear"),
        (lambda throw: {"gain": 1 + 0.21 * (throw > 60)}, "slow wear"),
        (lambda throw: {"gain": 1 - 0.25 * (throw > 60)}, "supply fault"),
        (lambda throw: {"gain": 1 - 0.4 * (throw > 130), "step": 200 - 80 * (throw > 130)}, "supply fault"),
        (lambda throw: {"gain": 1 - 0.25 * (throw > 60 and throw % 8 == 2)}, "supply fault"),
    ],
    ids=["dries out", "stays high", "stays low", "far too low", "dips again and again"],
)
def test_a_common_cause_beyond_its_budget_is_one_alarm_for_the_station(change, name):
    curves = station(lambda _, throw: change(throw), 5, 140, a_day=4)
    curves.meta["station"] = "East"
    found = diagnose(curves)
    assert names(found) == {name}
    assert set(found.turnouts["diagnosis"]) == {name}
    assert alarm_numbers(found).max() == 1
    assert sum(note.startswith("One alarm for the station East") for note in found.notes) == 1
    if name == "slow wear":
        assert found.turnouts["wear"].min() == pytest.approx(change(139)["gain"] - 1, abs=0.04)


def test_a_person_can_accept_a_change_of_the_whole_station():
    curves = station(lambda _, throw: {"gain": 1 - 0.25 * (throw >= 60)}, 4, 140)
    assert not flagged(diagnose(curves, maintenance=visit("", 9.99, "reference"))).any()


def test_a_fault_during_a_station_alarm_is_an_alarm_of_its_own():
    found = diagnose(station(both(lambda _, throw: {"gain": 1 - 0.25 * (throw > 60)}, on(1, [110], step=400)), 4, 120))
    assert names(found) == {"supply fault", "shorted diode"}
    assert alarm_numbers(found).max() == 2


def test_the_wear_of_two_machines_is_no_weather():
    found = diagnose(station(lambda turnout, throw: {"gain": 1 + throw / 200 * (0.3 if turnout < 2 else 0.03)}, 6, 200))
    assert set(found.operations["diagnosis"]) == {"normal", "slow wear"}
    assert set(found.operations["turnout"][flagged(found)]) == {"P0", "P1"}
    assert alarm_numbers(found).max() == 2


def test_wear_at_its_limit_does_not_come_and_go():
    def noisy(wear):
        rng = np.random.default_rng(1)
        return flagged(
            diagnose(station(lambda _, throw: {"gain": rng.normal(1 + wear * min(throw / 150, 1), 0.015)}, 1, 400))
        )

    assert not noisy(0.125).any()
    assert noisy(0.175)[-150:].mean() > 0.97


def test_a_year_that_begins_in_winter_is_quiet_in_summer():
    assert not flagged(
        diagnose(station(lambda _, throw: {"times": 1 - 0.22 * min(throw / 150, 1)}, 4, 200, a_day=1))
    ).any()


def test_a_hot_afternoon_binds_every_lock():
    found = diagnose(dc_station(lambda _, throw: {"runs": [{"lock": 1 + 0.17 * (throw == 46)}]}, (1,) * 5))
    assert set(found.operations["diagnosis"]) == {"normal", "weather"}


def test_chairs_may_dry_while_a_turnout_rests():
    rested = {"time": START + pd.Timedelta(days=70), "gain": 1.1}
    assert not flagged(diagnose(station(on(0, [59], **rested), 1))).any()
    assert flagged(diagnose(station(on(0, [59], gain=1.1), 1))).any()


def there_and_back(share=0.4, **first):
    return [{"share": share, **first}, {"times": share}]


@pytest.mark.parametrize("direction", ["N-N", "N-R", ""])
@pytest.mark.parametrize("share", [0.3, 0.5, 0.7])
def test_a_second_inrush_in_one_record_is_a_reversal(direction, share):
    curves = dc_station(on(0, [44], runs=there_and_back(share), direction=direction))
    found = diagnose(curves)
    assert names(found, rows_of(curves, 0, [44])) == {"reversed throw"}
    assert not flagged(found).any()


def test_reversals_that_repeat_are_a_fault():
    curves = dc_station(on(0, [41, 43, 45, 46], runs=there_and_back(), direction="N-N"))
    found = diagnose(curves).operations[rows_of(curves, 0, [41, 43, 45, 46])]
    assert found["diagnosis"].tolist() == ["reversed throw"] * 2 + ["repeated reversals"] * 2
    assert found["status"].tolist()[2:] == ["fault"] * 2


@pytest.mark.parametrize(
    ("runs", "name"),
    [
        ([{"held": (0.6, 1.4, 3)}], "low friction current"),
        ([{"held": (0.3, 2.6, 1.2)}], "obstruction"),
        ([{"held": (0.4, 2.6, 1.0)}, {"times": 0.4}], "obstruction"),
    ],
)
def test_a_reversal_in_which_the_motor_was_held_is_a_fault(runs, name):
    curves = dc_station(on(0, [44], runs=runs, direction="N-N"))
    found = diagnose(curves)
    assert found.operations[["status", "diagnosis"]][flagged(found)].to_numpy().tolist() == [["fault", name]]


@pytest.mark.parametrize("samples", [100, 130, 150])
def test_a_jam_that_is_thrown_back_in_time_is_still_a_jam(samples):
    jammed = on(0, [40], stall=0.5, edit=lambda curve: curve[:, :samples])
    back = on(0, [41], times=0.5, time=START + pd.Timedelta(days=40 / 6, minutes=10, seconds=7))
    found = diagnose(station(both(jammed, back), 3, 44))
    assert found.operations["diagnosis"][flagged(found)].tolist() == ["jam mid-throw"]


def test_no_test_excuses_stalls_for_ever():
    found = diagnose(station(on(0, [31, 58], stall=0.93), 3), maintenance=visit("P0", 5, "tested", 370))
    assert found.operations["operation_id"][flagged(found)].tolist() == ["0-58"]


def test_budgets_are_remembered_from_day_to_day():
    def change(turnout, throw):
        reversed_ = turnout == 1 and throw in (46, 62, 74)
        gain = 1 - 0.25 * (throw // 4 in (12, 17, 22, 27))
        return (
            {"runs": there_and_back(), "direction": "N-N"}
            if reversed_
            else {"runs": [{"gain": gain}] * (1 + turnout % 2)}
        )

    throws = measure(dc_station(change, (1, 2, 1, 2), 116))
    columns = ["status", "diagnosis", "machine", "reason"]
    at_once = judge(throws).operations.set_index("operation_id")[columns]
    assert {"repeated reversals", "supply fault"} <= set(at_once["diagnosis"])
    memory, parts = None, []
    for _, part in throws.groupby(np.digitize(throws.index // 4, [50, 70, 73, 100, 107])):
        verdicts = judge(part, memory=memory)
        memory = Memory.from_bytes(verdicts.memory.to_bytes())
        parts.append(verdicts.operations)
    resumed = pd.concat(parts).drop_duplicates("operation_id", keep="last").set_index("operation_id")
    pd.testing.assert_frame_equal(resumed.loc[at_once.index, columns], at_once)


def test_a_year_of_rain_heat_and_idle_turnouts():
    year = simulate_year("ZD6", seed=850)
    found = diagnose(replace(year, meta=year.meta.assign(temperature=np.nan)))
    meta, alarms, numbers = year.meta, flagged(found), alarm_numbers(found)
    harmless = (meta["label"] == "normal") & (meta["wear"] < 0.12)
    assert alarms[(meta["severity"] > 1 / 3) | (meta["wear"] > 0.25)].mean() > 0.98
    assert alarms[harmless].mean() < 0.005
    assert harmless[(numbers > 0) & ~numbers.duplicated()].mean() < 0.2


#: What a whole station does from its 40th day, and the days after which that excuse runs out.
BUDGETS = {
    "binding locks": ({"hump": (0.8, 1, 0.21)}, 30),
    "a winter": ({"times": 1.2}, 180),
    "a summer": ({"times": 0.83}, 270),
    "high voltage": ({"volts": 437}, 3),
    "low voltage": ({"volts": 330}, 3),
}


@pytest.fixture(scope="module")
def stations():
    volts = []

    def change(turnout, throw):
        name = list(BUDGETS)[turnout // 3]
        given = dict(BUDGETS[name][0]) if throw >= 40 else {}
        volts.append(given.pop("volts", 380.0))
        return given

    curves = station(change, 3 * len(BUDGETS), 325, a_day=1)
    curves.meta["station"] = np.tile(np.repeat(list(BUDGETS), 3), 325)
    return diagnose(three_phases(curves, volts))


@pytest.mark.parametrize("name", BUDGETS)
def test_each_budget_runs_out_after_its_days(stations, name):
    meta = stations.curves.meta
    days = meta["number"][flagged(stations) & (meta["station"] == name)] - 40
    assert BUDGETS[name][1] <= days.min() <= BUDGETS[name][1] + 12


def test_heat_at_the_lock_excuses_nothing_at_unlocking():
    def change(turnout, throw):
        grown = np.clip(throw - 40, 0, 40) / 40

        def edit(curve):
            curve[:, 9:24] *= 1 + 0.21 * grown * (turnout == 0)
            return curve

        return {"runs": [{"lock": 1 + 0.14 * grown}], "edit": edit}

    found = diagnose(dc_station(change, (1,) * 5, 96))
    assert set(found.operations["turnout"][flagged(found)]) == {"P0"}
