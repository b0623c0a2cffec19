"""The fault atlas: tables, and an explorer and drill that run in the page itself."""

from pathlib import Path
from typing import Any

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
            "曲线特征": fault.signature_zh,
            "原因": fault.cause[1],
            "首先检查": fault.check[1],
        }
        for fault in faults_of(kind).values()
    }
    return pd.DataFrame(rows).T


def atlas(seed: int = 0) -> None:
    """Show the explorer and the drill. All their curves are in the page, so they work offline."""
    machines = {kind: _machine(kind, seed) for kind in TYPES}
    templates = Environment(loader=FileSystemLoader(Path(__file__).with_name("assets")), autoescape=True)
    show.html(templates.get_template("atlas.html").render(machines=machines, severities=SEVERITIES))


def _machine(kind: str, seed: int) -> dict[str, Any]:
    """What the page needs of one machine type. A fault that severity doesn't change has one curve."""
    curves = simulate_atlas(kind, SEVERITIES, seed)
    faults = []
    for name, fault in faults_of(kind).items():
        degrees = [curve.tolist() for curve in curves[curves.labels == name]]
        words = fault.model_dump(include={"name", "zh", "signature", "signature_zh", "cause", "check"})
        faults.append(words | {"curves": degrees[:1] if degrees[0] == degrees[-1] else degrees})
    return {
        "healthy": curves[0].tolist(),
        "faults": faults,
        "quantity": "power" if curves.channels == ("power",) else "current",
        "channels": curves.channels,
        "interval": curves.intervals[0],
    }
