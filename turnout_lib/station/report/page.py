"""The report: one HTML file that holds its own data, style and script, and so works offline."""

from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, FileSystemLoader

from turnout_lib.curves.container import NORMAL, UNITS, Curves
from turnout_lib.font import chinese_font_for
from turnout_lib.logs import Logs
from turnout_lib.readers.yaml_files import read_yaml
from turnout_lib.station.detect.terms import FAULT
from turnout_lib.station.diagnosis import Diagnosis
from turnout_lib.station.model.trained import Model

ASSETS = Path(__file__).with_name("assets")
#: The tables hold every operation. Curves are heavy, so only so many are drawn, each with at most so many points.
MOST_CURVES, MOST_POINTS, MOST_SKIPPED = 2000, 400, 200


def curve_report(diagnosis: Diagnosis, tables: Mapping[str, pd.DataFrame]) -> str:
    """The report on a station's throws. ``tables`` are the operations in English and in Chinese."""
    operations, curves, options = diagnosis.operations, diagnosis.curves, diagnosis.options
    translated = {f"{name}_zh": tables["zh"][name] for name in ("reason", "likely_cause", "check_first")}
    drawn = _worth_drawing(operations)
    groups = operations.groupby(["reference_id", operations["start_s"].round(1)], dropna=False).ngroup()
    bands = {int(group): _band(diagnosis.band(at)) for at, group in groups.iloc[drawn].drop_duplicates().items()}
    return _render(
        curves,
        options.language,
        diagnosis.notes,
        tables["en"].assign(group=groups, **translated),
        diagnosis.turnouts,
        units={name: UNITS.get(name, "") for name in curves.channels},
        curves={int(at): _points(curves, at) for at in drawn},
        bands=bands,
        trends={
            name: {key: _listed(part) for key, part in trend.items() if key not in ("time", "operation_id")}
            for name, trend in diagnosis.trends.items()
            if trend
        },
        limits=[options.warning_limit, options.fault_limit],
        horizon=options.horizon,
        names=dict(operations[["diagnosis", "diagnosis_zh"]].drop_duplicates().to_numpy().tolist()),
    )


def log_report(logs: Logs, model: Model, operations: pd.DataFrame, trains: pd.DataFrame, language: str) -> str:
    """The report on logs."""
    note = f"Diagnosed by a {model.method} model trained on {model.source}{' (simulated)' if model.simulated else ''}."
    texts = {at: text[:5000] for at, text in enumerate(logs.texts[:MOST_CURVES])}
    return _render(logs, language, [note], operations, trains, texts=texts)


def _render(
    data: Curves | Logs, language: str, notes: list[str], operations: pd.DataFrame, turnouts: pd.DataFrame, **more: Any
) -> str:
    content = {
        "source": data.source,
        "simulated": data.simulated,
        "language": language,
        "notes": [*data.notes, *notes],
        "skipped": data.skipped.head(MOST_SKIPPED).to_numpy().tolist(),
        "skippedCount": len(data.skipped),
        "operations": _columns(operations),
        "turnouts": _columns(turnouts),
        "words": read_yaml(ASSETS / "words.yml"),
    }
    templates = Environment(loader=FileSystemLoader(ASSETS), autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}
    page = templates.get_template("report.html").render(content=content | more)
    return page.replace("CHINESE_FONT", b64encode(chinese_font_for(page)).decode(), 1)


def _columns(table: pd.DataFrame) -> dict[str, dict[str, list]]:
    """Each column as its different values and a number for each row, which is far smaller than the rows."""
    columns = {}
    for name, column in table.items():
        if column.dtype.kind == "M":
            column = column.dt.strftime("%Y-%m-%d %H:%M:%S")
        codes, values = pd.factorize(column.round(4) if column.dtype.kind == "f" else column)
        columns[str(name)] = {"values": values.tolist(), "codes": codes.tolist()}
    return columns


def _worth_drawing(operations: pd.DataFrame) -> np.ndarray:
    """Each turnout's gravest and latest few first, then the other flagged throws, then normal ones while there is room."""
    table = operations.assign(flagged=operations["status"] != NORMAL, fault=operations["status"] == FAULT)
    table["latest"] = table.groupby("turnout").cumcount(ascending=False)
    table = table.sort_values(["fault", "flagged", "score"], ascending=False)
    turn = np.minimum(table.groupby("turnout").cumcount(), table["latest"])
    return table.index[np.argsort(turn + 1e6 * (~table["flagged"] & (table["latest"] > 0)), kind="stable")][
        :MOST_CURVES
    ].to_numpy()


def _listed(values: np.ndarray) -> list:
    """Four significant figures, with gaps as None."""
    if np.ndim(values) > 1:
        return [_listed(row) for row in values]
    return [
        None if value != value else value if isinstance(value, int) else float(f"{value:.4g}")
        for value in values.tolist()
    ]


def _points(curves: Curves, at: int) -> dict[str, Any]:
    curve, dt = curves[at], float(curves.meta["interval_s"][at])
    every = -(-curve.shape[1] // MOST_POINTS)
    if every > 1:  # keep each block's most extreme sample, so that a brief dip still shows
        blocks = np.pad(curve, ((0, 0), (0, -curve.shape[1] % every)), "edge").reshape(len(curve), -1, every)
        extreme = np.abs(blocks - np.median(blocks, axis=2, keepdims=True)).argmax(axis=2, keepdims=True)
        curve = np.take_along_axis(blocks, extreme, axis=2)[..., 0]
    shown = [
        row for row, name in enumerate(curves.channels) if UNITS.get(name) != "V" and not np.isnan(curve[row]).all()
    ]
    return {"dt": dt * every, "channels": {curves.channels[row]: _listed(curve[row]) for row in shown}}


def _band(reference: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """For each unit, the reference's low and high edge on an even grid."""
    dt, units = 0.04, {}
    for unit, (seconds, *edges) in reference.items():
        units[unit] = _listed(
            np.array([np.interp(np.arange(0, seconds[-1] + dt, dt), seconds, edge) for edge in edges])
        )
    return {"dt": dt, "units": units}
