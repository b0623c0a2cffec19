"""Recorded studies on a page. They are always labelled as recorded, and never as the reader's own data."""

import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from turnout_lib.book.pages import show
from turnout_lib.datasets.simulated import ZD6_COSTS
from turnout_lib.errors import InputError
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.plots.style import use_style
from turnout_lib.studies.records.recording import RECORDERS, current_code
from turnout_lib.studies.records.store import RECORDED, read_record


def recorded(names: Iterable[str], recompute: str = "") -> dict[str, Evidence]:
    """The studies ``names``, announced with their provenance. Those in ``recompute`` (``a,b`` or ``all``) run afresh."""
    use_style()
    again = set(RECORDERS) if recompute == "all" else set(recompute.replace(",", " ").split())
    if strange := again - set(RECORDERS):
        raise InputError(f"recompute: no study {strange.pop()!r}. Choose from: all, {', '.join(RECORDERS)}.")
    found, origins, cache = {}, {}, os.environ.get("TURNOUT_CACHE")
    for name in names:
        with TemporaryDirectory() as folder:
            if name in again:
                RECORDERS[name](Path(folder), cache_dir=Path(cache) if cache else None, workers=-1)
            if not (record := read_record(name, Path(folder) if name in again else RECORDED)):
                raise InputError(f"The study {name} has no record. Run: turnout record {name}")
        found[name], facts = Evidence(record.scores, ZD6_COSTS if name == "rbf" else None), record.provenance
        state = "as recorded" if facts["code"] == current_code(name) else "changed since"
        origins[name] = {key: facts[key] for key in ("date", "commit", "hardware")} | {
            "seeds": len(found[name].seeds),
            "data hash": facts["data"][:8],
            "code": "recomputed for this page" if name in again else state,
        }
    table = pd.DataFrame(origins).T
    stale = ", ".join(table.index[table["code"] == "changed since"])
    show.banner(
        "warning" if stale else "note",
        "Recorded results, not your station's",
        "The studies below run on simulated and public data, whatever data this book was built on. They are too long for "
        "a build, so their scores were recorded; every table and sentence is computed from those scores. Build with "
        "--set recompute=all to run them again."
        + (f" The code has changed since these were recorded, so they may be out of date: {stale}." if stale else ""),
    )
    show.table(table, "Where the recorded scores come from", folded=True)
    return found


def figure(axes: Any, caption: str, data: str) -> None:
    """A figure of recorded scores on ``data``."""
    show.figure(axes, caption, f"recorded: {data}")
