"""A small station drawn by hand, apart from the simulators: power curves whose every part a test can set."""

import numpy as np
import pandas as pd

from turnout_lib import Curves

START = pd.Timestamp("2025-01-01")


def draw(rng, level=600.0, seconds=5.0, step=200.0, hump=None, stall=None, idle=0, tail=3, noise=0.006):
    """One throw. ``hump`` is (from, to, share added); ``stall`` is where it is held until 13 s."""
    count = round(25 * seconds * rng.normal(1, 0.005))
    run = np.full(count, level * rng.normal(1, 0.01))
    if hump:
        run[round(hump[0] * count) : round(hump[1] * count)] *= 1 + hump[2]
    if stall:
        run = np.append(run[: round(stall * count)], np.full(325 - round(stall * count), 1.8 * level))
    run[:3] *= 4, 2, 1.2
    curve = np.concatenate([np.zeros(3 + idle), run, np.full(20 * (step > 0 and not stall), step), np.zeros(tail)])
    return (curve * rng.normal(1, noise, len(curve)))[None].round()


def station(change=None, turnouts=6, throws=60, a_day=6, seed=0):
    """Turnouts P0, P1, ... ``change(turnout, throw)`` gives ``draw``'s arguments, any meta, ``gain``, ``times`` and ``edit``."""
    rng = np.random.default_rng(seed)
    usual = [{"level": rng.uniform(540, 680), "seconds": rng.uniform(4.9, 5.3)} for _ in range(turnouts)]
    values, rows = [], []
    for throw in range(throws):
        for turnout in range(turnouts):
            given = usual[turnout] | ((change and change(turnout, throw)) or {})
            time = START + pd.Timedelta(days=throw / a_day, minutes=10 + 7 * turnout)
            row = {"turnout": f"P{turnout}", "time": time, "direction": ("N-R", "R-N")[throw % 2], "number": throw}
            row |= {"label": "", "machine_type": "", "interval_s": 0.04, "temperature": np.nan}
            row |= {name: given.pop(name) for name in list(row) if name in given}
            edit = given.pop("edit", lambda curve: curve)
            given["level"] *= given.pop("gain", 1)
            given["seconds"] *= given.pop("times", 1)
            values.append(edit(draw(rng, **given)))
            rows.append(row | {"operation_id": f"{turnout}-{throw}"})
    return Curves(values, ("power",), pd.DataFrame(rows), "drawn", simulated=True)


def on(turnout, throws, **given):
    """A change to these throws of one turnout."""
    return lambda number, throw: given if number == turnout and throw in throws else None


def rows_of(curves, turnout, throws):
    return ((curves.meta["turnout"] == f"P{turnout}") & curves.meta["number"].isin(list(throws))).to_numpy()


def flagged(diagnosis):
    return diagnosis.operations["status"].isin(["warning", "fault"]).to_numpy()


def visit(turnout, day, kind="", until=None):
    until = pd.NaT if until is None else START + pd.Timedelta(days=until)
    return pd.DataFrame(
        {"turnout": [turnout], "time": [START + pd.Timedelta(days=day)], "kind": [kind], "until": [until]}
    )


def both(*changes):
    return lambda turnout, throw: {k: v for change in changes for k, v in (change(turnout, throw) or {}).items()}


def dc_run(rng, gain=1.0, times=1.0, humps=0.25, lock=1.0, held=None, share=1.0, amps=1.0, seconds=3.1, inrush=1.0):
    """One DC motor's run. ``held`` is (from what share, at what amperes, for what seconds); ``share`` cuts it short."""
    count = round(25 * seconds * times * rng.normal(1, 0.005))
    along = np.linspace(0, 1, count)
    unlocking, locking = (np.exp(-(((along - centre) / 0.07) ** 2)) for centre in (0.14, 0.93))
    run = amps * gain * rng.normal(1, 0.008) * (1 + humps * unlocking + (lock * (1 + humps) - 1) * locking)
    run = run[: round(share * count)]
    if held:
        run = np.append(run[: round(held[0] * count)], np.full(round(25 * held[2]), held[1]))
    return run + inrush * (6 + 2 * amps) * np.exp(-np.arange(len(run)) / 1.7)


def dc_station(change=None, machines=(1, 1, 1), throws=50, a_day=4, gap=4, seed=0):
    """Turnouts with so many ``machines`` each. ``change`` gives any meta, ``edit``, and ``dc_run``'s arguments for all ``runs``."""
    rng = np.random.default_rng(seed)
    values, rows = [], []
    for throw in range(throws):
        for turnout, count in enumerate(machines):
            given = dict((change and change(turnout, throw)) or {})
            runs = [dc_run(rng, **run) for run in given.pop("runs", [{}] * count)]
            curve = np.concatenate([[0, 0], *(np.append(run, np.zeros(gap)) for run in runs), [0, 0]])
            edit = given.pop("edit", lambda curve: curve)
            values.append(edit((curve * rng.normal(1, 0.01, len(curve)))[None]).round(2))
            time = START + pd.Timedelta(days=throw / a_day, minutes=10 + 7 * turnout)
            row = {"turnout": f"P{turnout}", "time": time, "direction": ("N-R", "R-N")[throw % 2], "number": throw}
            rows.append(
                row
                | {"operation_id": f"{turnout}-{throw}", "label": "", "machine_type": "", "interval_s": 0.04}
                | given
            )
    return Curves(values, ("current",), pd.DataFrame(rows), "drawn", simulated=True)


def three_phases(curves, voltage=None):
    """Drawn power curves with three phase currents that follow them, and each throw's ``voltage`` if that is given."""
    values = []
    for row, power in enumerate(curves):
        running = power[0] > 250
        phases = np.array([np.where(running, 1.2 + power[0] / 750, power[0] / 340 * carries) for carries in (1, 0, 1)])
        volts = [] if voltage is None else [np.full((3, power.shape[1]), voltage[row])]
        values.append(np.vstack([phases.round(2), power, *volts]))
    channels = ("A", "B", "C", "power", "voltage_A", "voltage_B", "voltage_C")
    return Curves(values, channels[: len(values[0])], curves.meta, "drawn", simulated=True)


def names(diagnosis, rows=None):
    """The diagnoses of these rows, or of the flagged throws."""
    return set(diagnosis.operations["diagnosis"][flagged(diagnosis) if rows is None else rows])
