"""The fault atlas: tables, and an explorer and drill that run in the page itself."""

from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader

from turnout_lib.book.pages import show
from turnout_lib.simulate.fleet import faults_of, simulate_atlas
from turnout_lib.simulate.machines import TYPES

SEVERITIES = (0.0, 0.25, 0.5, 0.75, 1.0)


def fault_table(kind: str) -> pd.DataFrame:
    """A machine type's catalogue. A star marks the faults that no model trains on."""
    rows = {
        fault.name + "*" * fault.held_out: {
            "中文": fault.zh,
            "signature": fault.signature,
            "cause": fault.cause[0],
            "check first": fault.check[0],
        }
        for fault in faults_of(kind).values()
    }
    return pd.DataFrame(rows).T


def chinese_fault_table(kind: str) -> pd.DataFrame:
    """``fault_table`` in Chinese. It keeps the English names, which the figures and the labels use."""
    rows = {
        fault.zh + "*" * fault.held_out: {
            "英文名称": fault.name,
            "曲线特征": fault.signature,
            "原因": fault.cause[1],
            "首先检查": fault.check[1],
        }
        for fault in faults_of(kind).values()
    }
    return pd.DataFrame(rows).T


def atlas(seed: int = 0) -> None:
    """Show the explorer and the drill. All their curves are in the page, so they work offline."""
    machines = {}
    for kind in TYPES:
        curves = simulate_atlas(kind, SEVERITIES, seed)
        faults = [
            fault.model_dump(exclude={"effects"})
            | {"curves": [curve.tolist() for curve in curves[curves.labels == name]]}
            for name, fault in faults_of(kind).items()
        ]
        axis = "power (W)" if curves.channels == ("power",) else "current (A)"
        machines[kind] = {
            "healthy": curves[0].tolist(),
            "faults": faults,
            "axis": axis,
            "channels": curves.channels,
            "interval": curves.intervals[0],
        }
    templates = Environment(loader=FileSystemLoader(Path(__file__).with_name("assets")), autoescape=True)
    show.html(templates.get_template("atlas.html").render(machines=machines, order=list(machines)))
