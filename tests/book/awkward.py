"""Small stations of the shapes that real ones have, and a chapter's text on each, without building a site."""

import contextlib
import io
import re
import warnings
from dataclasses import replace
from html import unescape
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from turnout_lib.book.build.sources import chapters_of
from turnout_lib.book.pages import show
from turnout_lib.book.pages.page import Unavailable
from turnout_lib.curves.container import concatenate
from turnout_lib.files import SHIPPED
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.simulate.history import simulate_history
from turnout_lib.simulate.logs import simulate_logs
from turnout_lib.writers import write_curves, write_logs

COUNTS = {"normal": 90, "jam mid-throw": 20, "hard locking": 20}


def edited(data, **columns):
    return replace(data, meta=data.meta.assign(**columns))


def fleet(seed, machines=10, **counts):
    return simulate_fleet("S700K", COUNTS | counts, machines, seed)


def rare_classes(seed):
    """One fault on a single turnout, and one with a single example."""
    curves = fleet(seed, **{"early stop": 1})
    lone = (curves.labels == "hard locking") & (curves.meta["turnout"] == curves.meta["turnout"][0])
    return curves[(curves.labels != "hard locking") | lone.to_numpy()]


def mixed_types(seed):
    direct = simulate_fleet("ZD6", {"normal": 30, "obstruction": 10}, 4, seed + 1)
    parts = [(fleet(seed), [0, 1]), (direct, [1, 0])]
    widened = [
        replace(
            part, values=[np.vstack([curve, np.nan * curve])[rows] for curve in part], channels=("power", "current")
        )
        for part, rows in parts
    ]
    return concatenate(widened)


def chinese_names(seed):
    curves = fleet(seed, 18)
    number = curves.meta["turnout"].str[-2:].astype(int)
    names = {"normal": "正常", "jam mid-throw": "转换卡阻", "hard locking": "密贴过紧"}
    drives = (number // 2).astype(str) + "#-J" + (number % 2 + 1).astype(str)
    return edited(curves, turnout=drives, label=curves.meta["label"].map(names))


def ends_in_faults(seed):
    """The turnout with most throws never recovers."""
    busy, quiet = (simulate_history(throws=count, seed=seed + count) for count in (200, 160))
    return concatenate([edited(busy, label=["normal"] * 130 + ["hard locking"] * 70), quiet])


CURVES = {
    "one machine": lambda seed: fleet(seed, 1, normal=140),
    "one fault": lambda seed: fleet(seed, **{"hard locking": 0}),
    "rare classes": rare_classes,
    "no times or names": lambda seed: edited(fleet(seed), time=pd.NaT, turnout=""),
    "no healthy class": lambda seed: fleet(seed, normal=0, **{"early stop": 25}),
    "mixed types": mixed_types,
    "Chinese names": chinese_names,
    "a fault for each machine": lambda seed: edited(curves := fleet(seed, 4), label="fault " + curves.meta["turnout"]),
    "ends in faults": ends_in_faults,
}
LOGS = {
    "no trains": lambda seed: edited(simulate_logs(70, seed=seed), turnout=""),
    "two trains, one level": lambda seed: edited(simulate_logs(70, 2, seed), label2=""),
}


def page_text(chapter, station, folder, seed=0, **settings):
    """What the chapter's cells say of a station in a quick build, as far as its exercises. Figures are made, but not drawn."""
    path = folder / "export.csv"
    write, make = (write_logs, LOGS[station]) if station in LOGS else (write_curves, CURVES[station])
    write(replace(make(seed), simulated=False), path)
    said = io.StringIO()

    def figure(axes, caption, *_, **__):
        plt.close("all")
        print("Figure:", caption)

    def display(content, **_):
        rows = re.sub(r"\s*</t[dh]>\s*", " | ", content["text/html"])
        print(re.sub(r"\n\s*\n", "\n", unescape(re.sub(r"<[^>]+>", " ", rows))))

    names = {}
    with (
        mock.patch.multiple(show, figure=figure, display=display),
        contextlib.redirect_stdout(said),
        contextlib.suppress(Unavailable),
        warnings.catch_warnings(action="error", category=RuntimeWarning),
    ):
        for cell in chapters_of(SHIPPED)[chapter].notebook().cells:
            tags = cell.metadata.get("tags", [])
            if "exercise" in tags:
                break
            if cell.cell_type == "code":
                exec(cell.source, names)
            if "parameters" in tags:
                names |= {"quick": True, "logs" if station in LOGS else "curves": str(path)} | settings
    return re.sub(r" +", " ", said.getvalue())
