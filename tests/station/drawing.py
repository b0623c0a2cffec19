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
