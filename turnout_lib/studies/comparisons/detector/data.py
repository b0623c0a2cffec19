"""The data of the alarms study, and what a right verdict on each of its faults says."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.random import Generator

from turnout_lib.curves.container import NORMAL, PHASES, Curves, stretch
from turnout_lib.curves.stages import landmarks
from turnout_lib.datasets.export import real_export
from turnout_lib.simulate.fleet import faults_of, simulate_fleet
from turnout_lib.simulate.redrawn import redrawn_season
from turnout_lib.simulate.season import Season, simulate_season
from turnout_lib.simulate.sketches import SKETCHES

#: The machine types of the five papers.
TYPES = ("ZYJ7", "S700K", "ZD6")
THROWS = 6000
#: The shares of a fleet's throws that have a catalogue fault, and a fault that the simulator's effects don't make.
CATALOGUE_SHARE, NEW_SHARE = 0.02, 0.01
Change = Callable[[np.ndarray, slice, float], np.ndarray]


def _scaled(profile: Callable[[np.ndarray, float], np.ndarray | float], rows: slice = slice(None)) -> Change:
    def change(curve: np.ndarray, run: slice, severity: float) -> np.ndarray:
        curve[rows, run] *= profile(np.linspace(0, 1, run.stop - run.start), severity)
        return curve

    return change


def _short_stroke(curve: np.ndarray, run: slice, severity: float) -> np.ndarray:
    settled = run.start + 8
    shortened = stretch(curve[:, settled : run.stop], round((run.stop - settled) * (0.95 - 0.3 * severity)))
    return np.hstack([curve[:, :settled], shortened, curve[:, run.stop :]])


#: Each takes a curve, its motor's run and a severity from 0 to 1.
NEW_KINDS: dict[str, Change] = {
    "low supply": _scaled(lambda share, severity: 0.95 - 0.3 * severity),
    "one channel high": _scaled(lambda share, severity: 1.05 + 0.3 * severity, slice(0, 1)),
    "hum": _scaled(lambda share, severity: 1 + (0.02 + 0.15 * severity) * np.sin(150 * share)),
    "sag": _scaled(lambda share, severity: 1 - (0.05 + 0.35 * severity) * np.exp(-(((share - 0.55) / 0.08) ** 2))),
    "one blow": _scaled(lambda share, severity: 1 + (0.15 + severity) * (np.abs(share - 0.4) < 0.015)),
    "short stroke": _short_stroke,
}

_ANYWHERE = ("unlocking", "throwing", "locking", "whole")
_HELD = ("high", "long")
#: For each fault, the stages and the symptoms that are right. They follow from how it is drawn, not from the detector.
RIGHT = {name: (sketch.stages, sketch.symptoms) for name, sketch in SKETCHES.items()} | {
    "early stop": (("unlocking", "throwing"), ("short",)),
    "poor contact": (_ANYWHERE, ("dip",)),
    "oil leak": (("whole",), ("long", "low")),
    "drives out of step": (("locking",), _HELD),
    "shorted outside wiring": (("start",), ("high",)),
    "poor relay contact": (_ANYWHERE, ("dip",)),
    "slow unlocking": (("unlocking",), _HELD),
    "high locking resistance": (("locking",), ("high",)),
    "seized machine": (("start", "unlocking"), _HELD),
    "obstruction": (("throwing", "locking"), _HELD),
    "poor brushes": (("throwing", "whole"), ("rough",)),
    "winding short": (("whole",), ("high",)),
    "low friction current": (_ANYWHERE, _HELD),
    "sticky cut-off contacts": (("locking",), _HELD),
}
#: Seasons on the real export's curves: whether they have the step, the channels kept, and the type that is stated.
REDRAWN = {
    "currents and power": (True, (*PHASES, "power"), ""),
    "currents": (True, PHASES, ""),
    "power, stated S700K": (True, ("power",), "S700K"),
    "no step recorded": (False, (*PHASES, "power"), ""),
}
#: The two drives of one turnout in the export take a tenth longer than the rest, and are another kind of machine.
_USUAL_RUN_WITHIN = 0.07


def fleet_with_faults(kind: str, machines: int, seed: int, throws: int = THROWS) -> Curves:
    """A fleet in which 2% of the throws have a catalogue fault, and 1% a fault of a new kind."""
    faults = faults_of(kind)
    each = round(throws * CATALOGUE_SHARE / len(faults))
    curves = simulate_fleet(kind, {NORMAL: throws - each * len(faults), **dict.fromkeys(faults, each)}, machines, seed)
    return _with_new_kinds(curves, round(throws * NEW_SHARE), np.random.default_rng(seed))


def _with_new_kinds(curves: Curves, count: int, rng: Generator) -> Curves:
    values = list(curves.values)
    meta = curves.meta.copy()
    marks = landmarks(curves)
    for number, row in enumerate(rng.choice(np.flatnonzero(curves.labels == NORMAL), count, replace=False)):
        name = list(NEW_KINDS)[number % len(NEW_KINDS)]
        severity = rng.random()
        values[row] = NEW_KINDS[name](values[row].copy(), slice(*marks[row, :2]), severity)
        meta.loc[row, ["label", "severity"]] = name, severity
    return replace(curves, values=values, meta=meta)


@cache
def _recorded(has_step: bool) -> Curves:
    """One population of the real export."""
    curves = real_export()
    start, stop, end = landmarks(curves).T
    members = (end > stop) == has_step
    return curves[members & (np.abs((stop - start) / np.median((stop - start)[members]) - 1) < _USUAL_RUN_WITHIN)]


def season(name: str, seed: int, days: int = 120) -> Season:
    """A simulated machine type's season, or one of ``REDRAWN``. On odd seeds, the export has no temperature."""
    if name in REDRAWN:
        has_step, channels, stated = REDRAWN[name]
        found = redrawn_season(_recorded(has_step), channels, stated, days, seed=seed)
    else:
        found = simulate_season(name, days, seed=seed)
    if seed % 2:
        found.curves.meta["temperature"] = np.nan
    return found
