"""The report: the views with all their data in one file, which works offline."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from turnout_lib.logs import Logs
from turnout_lib.notes import Note, Wording
from turnout_lib.station.alarms import CLOSED
from turnout_lib.station.detect.terms import EXPLAINED, FAULT, NORMAL, WARNING, gravity
from turnout_lib.station.languages import reading_notes
from turnout_lib.station.options import StationOptions
from turnout_lib.station.report import content
from turnout_lib.station.report.review import THROWS_BEFORE, Review
from turnout_lib.station.report.shell import render
from turnout_lib.station.report.work import visit_effects

if TYPE_CHECKING:
    from turnout_lib.station.model.trained import Model

#: The tables hold every record. Curves and logs are heavy, so only so many are shown, each up to this length.
MOST_DRAWN = 2000
MOST_POINTS = 800
MOST_CHARACTERS = 5000
#: A fault is read against healthy curves, so these are kept however many throws are flagged: so many of each of so many turnouts.
HEALTHY_EACH = 10
WORST_TURNOUTS = 25
#: So many alarms keep the throws just before them.
ALARMS_WITH_PAST = 400
_BY_MODEL = Wording(
    "Diagnosed by a {method} model trained on {source}{mark}.",
    "由 {method} 模型诊断，该模型的训练数据为 {source}{mark}。",
)
_SIMULATED = Note(" (simulated)", "（仿真）")


def curve_report(review: Review) -> str:
    """The report on a station's throws."""
    throws = review.throws
    drawn = _worth_drawing(throws, review.alarms, review.turnouts)
    band_numbers = drawn.groupby(["reference_id", "start_s"], dropna=False, sort=False).ngroup()
    band_of = dict(zip(drawn["id"], band_numbers, strict=True))
    curves = {
        throw: content.curve_content(*curve, MOST_POINTS) | {"band": band_of[throw]}
        for throw, curve in review.curves_of(list(band_of)).items()
    }
    counts = _counts(review.operations) | {"without_step": (~review.operations["step_checked"]).sum()}
    return _report(
        review.options.language,
        has_store=review.has_store,
        overview=content.station_overview(
            review.read, review.options, counts, review.turnouts, review.alarms, review.events
        ),
        reading=reading_notes(review.read),
        throws=content.columns_of(throws.filter([*content.THROW_COLUMNS, "earlier"])),
        curves=curves,
        bands=content.bands_of(review.references, drawn[~band_numbers.duplicated()]),
        visits=content.columns_of(visit_effects(review.visits, throws)),
        forecasts=review.forecasts,
        together_s=content.TOGETHER_S,
    )


def log_report(logs: Logs, model: "Model", operations: pd.DataFrame, trains: pd.DataFrame, language: str) -> str:
    """The report on logs."""
    note = _BY_MODEL(method=model.method, source=model.source, mark=_SIMULATED if model.simulated else "")
    gravest_first = np.argsort(-gravity(operations["status"]).to_numpy(), kind="stable")
    tables = {"turnouts": trains, "alarms": pd.DataFrame(), "events": pd.DataFrame()}
    return _report(
        language,
        overview=content.overview(logs, StationOptions(), _counts(operations), None, **tables),
        reading=reading_notes(replace(logs, notes=[*logs.notes, note])),
        throws=content.columns_of(operations.assign(id=np.arange(len(operations)))),
        texts={row: logs.texts[row][:MOST_CHARACTERS] for row in gravest_first[:MOST_DRAWN].tolist()},
    )


def _report(language: str, has_store: bool = False, **carried: Any) -> str:
    setup = {"language": language, "logs": "texts" in carried, "has_store": has_store, "content": carried}
    return render(carried["overview"]["source"], setup)


def _counts(operations: pd.DataFrame) -> dict[str, int]:
    statuses = operations["status"].value_counts()
    return {
        "records": len(operations),
        "machines": operations["turnout"].nunique(),
        "faults": statuses.get(FAULT, 0),
        "warnings": statuses.get(WARNING, 0),
        "explained": statuses.get(EXPLAINED, 0),
    }


def _worth_drawing(throws: pd.DataFrame, alarms: pd.DataFrame, turnouts: pd.DataFrame) -> pd.DataFrame:
    """The throws whose curves the report carries. Each of ``keys`` says what is kept before what."""
    waiting = alarms[alarms["state"] != CLOSED]
    of_turnout = throws.groupby("turnout")
    opens_alarm = throws["alarm"].isin(waiting["alarm_id"].head(ALARMS_WITH_PAST)) & ~throws["alarm"].duplicated()
    openings = opens_alarm.groupby(throws["turnout"])
    precedes = np.any([openings.shift(-steps, fill_value=False) for steps in range(1, THROWS_BEFORE + 1)], axis=0)

    healthy = throws[(throws["status"] == NORMAL) & throws["turnout"].isin(turnouts["turnout"].head(WORST_TURNOUTS))]
    spread = [
        rows[np.linspace(0, len(rows) - 1, HEALTHY_EACH).astype(int)]
        for rows in healthy.groupby("turnout").indices.values()
    ]
    samples = healthy["id"].iloc[np.concatenate(spread)] if spread else []

    age = of_turnout.cumcount(ascending=False)
    gravities = throws[["turnout", "score"]].assign(gravity=gravity(throws["status"]))
    gravest_first = gravities.sort_values(["gravity", "score"], ascending=False)
    keys = pd.DataFrame(
        {
            "to compare with": ~(precedes | throws["id"].isin(samples)),
            "leads of alarms, in their order": throws["id"].map(
                pd.Series(np.arange(len(waiting)), waiting["lead"]).groupby(level=0).min()
            ),
            "flagged throws, and each turnout's latest": (throws["status"] == NORMAL) & (age > 0),
            "the file's own": throws["earlier"],
            "the gravest and the latest of each turnout in turn": np.minimum(
                gravest_first.groupby("turnout").cumcount().reindex(throws.index), age
            ),
        }
    )
    return throws.loc[keys.sort_values(list(keys), kind="stable").index[:MOST_DRAWN]]
