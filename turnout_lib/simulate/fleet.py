"""A station's worth of simulated machines and their throws."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.errors import InputError
from turnout_lib.machines.catalogue import catalogue
from turnout_lib.machines.effects import Throw
from turnout_lib.machines.fault import Fault
from turnout_lib.simulate.machines import DIRECTIONS, Machine, machine_type, type_name

START = pd.Timestamp("2024-03-01")
SECONDS_A_DAY = 86_400
#: A fleet's throws are spread over a quarter of a year.
_DAYS = 91


def faults_of(kind: str) -> dict[str, Fault]:
    """A machine type's faults that can be simulated, by name."""
    return {fault.name: fault for fault in catalogue()[type_name(kind)] if fault.effects}


def inflict(throw: Throw, fault: Fault | None, severity: float, rng: Generator) -> dict[str, Any]:
    """Apply ``fault``, if there is one, and return the label, severity and position for the operation's meta."""
    if fault is None:
        return {"label": NORMAL, "severity": np.nan}
    fault.apply(throw, severity, rng)
    from_s = round(min(throw.changed) * throw.interval_s, 3)
    to_s = round(max(throw.changed) * throw.interval_s, 3)
    return {"label": fault.name, "severity": severity, "from_s": from_s, "to_s": to_s}


def operation_ids(meta: pd.DataFrame) -> pd.Series:
    """Each throw's turnout and its number on that turnout, such as ``sim0-03-0017``."""
    return meta["turnout"] + "-" + meta.groupby("turnout").cumcount().astype(str).str.zfill(4)


def as_curves(kind: str, values: list[np.ndarray], rows: list[dict[str, Any]], source: str) -> Curves:
    """Simulated operations as ``Curves``, in order of time."""
    meta = pd.DataFrame(rows).assign(machine_type=type_name(kind))
    meta["operation_id"] = operation_ids(meta)
    curves = Curves(values, machine_type(kind).channels, meta, source, simulated=True)
    return curves[meta.sort_values(["time", "turnout"]).index.to_numpy()]


def simulate_fleet(
    kind: str,
    counts: Mapping[str, int],
    machines: int = 30,
    seed: int = 0,
    severity: tuple[float, float] = (0, 1),
    spread: float = 1,
) -> Curves:
    """Simulate throws of a fleet over a quarter of a year.

    Parameters
    ----------
    kind : str
        A type of the catalogue, such as ``"ZYJ7"``, ``"S700K"`` or ``"ZD6"``.
    counts : mapping
        How many throws of each class: ``"normal"`` or a fault's name in the catalogue.
    machines : int
        Each throw happens on a machine drawn at random.
    seed : int
        Also part of each machine's name, since another seed gives other machines.
    severity : (low, high)
        Each fault's severity is uniform in this range: 0 is barely visible and 1 is gross.
    spread : float
        Multiplies how much the machines differ in level, time, peak and step.

    Returns
    -------
    Curves
        The throws in order of time, with their labels.

    Examples
    --------
    >>> from turnout_lib import simulate_fleet
    >>> fleet = simulate_fleet("S700K", {"normal": 8, "hard locking": 2}, machines=3)
    >>> len(fleet), fleet.channels
    (10, ('power',))
    """
    faults = faults_of(kind)
    rng = np.random.default_rng([seed, *kind.upper().encode()])
    if unknown := set(counts) - {NORMAL, *faults}:
        raise InputError(f"{kind} has no fault {unknown.pop()!r}. Choose from {', '.join(faults)}.")
    fleet = [Machine(kind, rng, spread) for _ in range(machines)]
    labels = rng.permutation(np.repeat(list(counts), list(counts.values())))
    seconds = np.sort(rng.choice(_DAYS * SECONDS_A_DAY, len(labels), replace=False))
    numbers = rng.integers(machines, size=len(labels))
    throws_so_far = np.zeros(machines, dtype=int)
    values = []
    rows = []
    for label, second, number in zip(labels, seconds, numbers, strict=True):
        machine = fleet[number]
        throws_so_far[number] += 1
        direction = (throws_so_far[number] + number) % 2  # each machine alternates, and half start the other way
        throw = machine.throw(direction, rng)
        facts = inflict(throw, faults.get(label), rng.uniform(*severity), rng)
        values.append(machine.record(throw, rng))
        turnout = f"sim{seed}-{number + 1:02}"
        time = START + pd.Timedelta(seconds=second)
        rows.append({"turnout": turnout, "time": time, "direction": DIRECTIONS[direction], **facts})
    return as_curves(kind, values, rows, f"simulated {type_name(kind)} fleet")


def simulate_atlas(kind: str, severities: tuple[float, ...] = (0.1, 0.9), seed: int = 0) -> Curves:
    """One healthy throw of one machine, then that same throw with each fault at each severity."""
    machine = Machine(kind, np.random.default_rng(seed))
    cases: list[tuple[Fault | None, float]] = [(None, 0)]
    cases += product(faults_of(kind).values(), severities)
    values = []
    rows = []
    for i, (fault, severity) in enumerate(cases):
        rng = np.random.default_rng(seed)
        throw = machine.throw(0, rng)
        facts = inflict(throw, fault, severity, rng)
        values.append(machine.record(throw, rng))
        rows.append({"turnout": "sim", "time": START + pd.Timedelta(hours=i), "direction": DIRECTIONS[0], **facts})
    return as_curves(kind, values, rows, f"simulated {type_name(kind)} machine")
