"""The report: the views with all their data in one file, which works offline."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from turnout_lib.logs import Logs
from turnout_lib.notes import Note, Wording
from turnout_lib.station.alarms import CLOSED
from turnout_lib.station.detect.terms import EXPLAINED, FAULT, NORMAL, STATUSES, WARNING
from turnout_lib.station.languages import reading_notes
from turnout_lib.station.options import StationOptions
from turnout_lib.station.report import content
from turnout_lib.station.report.review import Review
from turnout_lib.station.report.shell import ASSETS, render

if TYPE_CHECKING:
    from turnout_lib.station.model.trained import Model

#: The tables hold every record. Curves and logs are heavy, so only so many are shown, each up to this length.
MOST_DRAWN = 2000
MOST_POINTS = 800
MOST_CHARACTERS = 5000
_BY_MODEL = Wording(
    "Diagnosed by a {method} model trained on {source}{mark}.",
    "由 {method} 模型诊断，该模型的训练数据为 {source}{mark}。",
)
_SIMULATED = Note(" (simulated)", "（仿真）")


def curve_report(review: Review) -> str:
    """The report on a station's throws."""
    throws = review.throws
    drawn = _worth_drawing(throws, review.alarms)
    band_numbers = drawn.groupby(["reference_id", "start_s"], dropna=False, sort=False).ngroup()
    bands = drawn[~band_numbers.duplicated()][["reference_id", "start_s"]].itertuples(index=False)
    band_of = dict(zip(drawn["id"], band_numbers, strict=True))
    curves = {
        throw: content.curve_content(*curve, MOST_POINTS) | {"band": band_of[throw]}
        for throw, curve in review.curves_of(list(band_of)).items()
    }
    counts = _counts(review.operations) | {"without_step": (~review.operations["step_checked"]).sum()}
    tables = {"turnouts": review.turnouts, "alarms": review.alarms, "events": review.events}
    return _report(
        review.options.language,
        overview=content.overview(review.read, review.options, counts, throws["time"].max(), **tables),
        reading=reading_notes(review.read),
        throws=content.columns_of(throws[[*content.THROW_COLUMNS, "earlier"]]),
        curves=curves,
        bands=[content.band_content(review.references, *band) for band in bands],
        visits=content.columns_of(review.visits),
        forecasts=review.forecasts,
        together_s=content.TOGETHER_S,
    )


def log_report(logs: Logs, model: "Model", operations: pd.DataFrame, trains: pd.DataFrame, language: str) -> str:
    """The report on logs."""
    note = _BY_MODEL(method=model.method, source=model.source, mark=_SIMULATED if model.simulated else "")
    gravest_first = np.argsort(-operations["status"].map(STATUSES.index).to_numpy(), kind="stable")
    tables = {"turnouts": trains, "alarms": pd.DataFrame(), "events": pd.DataFrame()}
    return _report(
        language,
        overview=content.overview(logs, StationOptions(), _counts(operations), None, **tables),
        reading=reading_notes(replace(logs, notes=[*logs.notes, note])),
        throws=content.columns_of(operations.assign(id=np.arange(len(operations)))),
        texts={row: logs.texts[row][:MOST_CHARACTERS] for row in gravest_first[:MOST_DRAWN].tolist()},
    )


def _report(language: str, **carried: Any) -> str:
    setup = {"language": language, "logs": "texts" in carried, "content": carried}
    return render(carried["overview"]["source"], setup, [ASSETS / "embedded.js"])


def _counts(operations: pd.DataFrame) -> dict[str, int]:
    statuses = operations["status"].value_counts()
    return {
        "records": len(operations),
        "machines": operations["turnout"].nunique(),
        "faults": statuses.get(FAULT, 0),
        "warnings": statuses.get(WARNING, 0),
        "explained": statuses.get(EXPLAINED, 0),
    }


def _worth_drawing(throws: pd.DataFrame, alarms: pd.DataFrame) -> pd.DataFrame:
    """What leads an alarm; each turnout's gravest and latest few; the other flagged throws; then the latest normal ones."""
    table = throws.assign(gravity=throws["status"].map(STATUSES.index))
    age = table.groupby("turnout").cumcount(ascending=False)
    by_gravity = table.sort_values(["gravity", "score"], ascending=False).groupby("turnout").cumcount()
    keys = pd.DataFrame(
        {
            "follows": ~table["id"].isin(alarms.loc[alarms["state"] != CLOSED, "lead"]),
            "routine": (table["status"] == NORMAL) & (age > 0),
            "earlier": table["earlier"],
            "turn": np.minimum(by_gravity.reindex(table.index), age),
        }
    )
    return throws.loc[keys.sort_values(list(keys), kind="stable").index[:MOST_DRAWN]]
