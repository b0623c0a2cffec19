"""The maintenance list: a row for each turnout, worst first."""

from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.notes import Note
from turnout_lib.station.detect import terms
from turnout_lib.station.detect.columns import RISES
from turnout_lib.station.detect.remarks import CHECK_SILENT, OVER_LIKE, remarks, silence_of, silences
from turnout_lib.station.detect.timeline import believed, disused_since, is_future
from turnout_lib.station.detect.wear import LATEST, OUT_OF_USE, History, assess
from turnout_lib.station.options import StationOptions

#: What a turnout's row takes from the throw that ranks it.
_OF_RANKING_THROW = [
    "diagnosis", "diagnosis_zh", "stage", "symptom", "reason", "reason_zh", "check_first", "check_first_zh", "operation_id",
]  # fmt: skip
COLUMNS = [
    "rank", "turnout", "status", "operations", "warnings", "faults", "last_time", "last_status", "diagnosis", "step_since",
    "new_baselines", "measure", "wear", "forecast", "forecast_low", "forecast_high", "operations_left", "operations_left_low",
    "operations_left_high", "days_left", "throws_needed", "turnout_group", "explained", *_OF_RANKING_THROW[1:],
    "no_forecast", "no_forecast_zh", "limit_date", "limit_date_soonest", "station", "silent", "silent_after", "remark", "remark_zh",
]  # fmt: skip
_USED = [
    "turnout", "turnout_group", "station", "time", "status", "score", "sudden", "size", "ending", "evidence", "baseline_number",
    *_OF_RANKING_THROW, *RISES, *OVER_LIKE,
]  # fmt: skip
#: A rise in these is what the trends follow.
_MEASURED = ("worn level", "worn time", "level", "run", "hump")


def maintenance_list(
    operations: pd.DataFrame,
    options: StationOptions,
    earlier: pd.DataFrame | None = None,
    visits: pd.DataFrame | None = None,
) -> tuple[pd.DataFrame, dict[str, dict[str, Any]]]:
    """The list, and each turnout's trend as points to draw. ``earlier`` operations lengthen the trends, and aren't counted.

    Turnouts rank by the gravest of their latest throws, then by their last, by how many of the latest are flagged, by their
    gravest ever, and by the date at which they will reach their limit.
    """
    followed = _in_order(operations)
    table = _tally(followed)
    if earlier is not None and len(earlier):
        followed = _in_order(pd.concat([earlier, operations], ignore_index=True))
    silent = silences(followed, visits)
    disused = disused_since(table.set_index("turnout")["last_time"], visits)
    remarked = remarks(followed, silent, disused)
    histories = _histories(followed)
    rows = []
    trends = {}
    for name in table["turnout"].tolist():
        row, trends[name] = assess(histories[name], options)
        if name in disused.index:  # it wears no further
            row = {key: row[key] for key in ("measure", "wear") if key in row} | {"no_forecast": OUT_OF_USE}
        note = row.pop("no_forecast")
        new_baselines = histories[name].baseline_number[-1]
        remark = remarked.get(name, Note(""))
        words = {"no_forecast": str(note), "no_forecast_zh": note.zh, "remark": str(remark), "remark_zh": remark.zh}
        rows.append(row | words | {"new_baselines": new_baselines})
    table = _with_silence(table.join(pd.DataFrame(rows)), silent)
    table = table.reindex(columns=table.columns.union(COLUMNS))
    table = table.assign(**{name: pd.to_datetime(table[name]) for name in ("limit_date", "limit_date_soonest")})
    worst_first = {
        "lately": False,
        "last": False,
        "flagged_lately": False,
        "ever": False,
        "limit_date": True,
        "limit_date_soonest": True,
        "operations_left": True,
        "wear": False,
    }
    table = table.sort_values([*worst_first, "score"], ascending=[*worst_first.values(), False], ignore_index=True)
    return table.assign(rank=table.index + 1)[COLUMNS], trends


def _in_order(operations: pd.DataFrame) -> pd.DataFrame:
    """In order of time. Throws that are dated in the future come first, so that they never pass for the present."""
    keys = pd.DataFrame({"believed": ~is_future(operations["time"]), "time": believed(operations["time"])})
    return (
        operations[_USED]
        .iloc[keys.reset_index(drop=True).sort_values(list(keys), kind="stable").index]
        .reset_index(drop=True)
    )


def _with_silence(table: pd.DataFrame, silent: pd.DataFrame) -> pd.DataFrame:
    """A silent turnout can't be called normal, so it is a warning."""
    table = table.join(silent["silent_after"], on="turnout")
    table["silent"] = table["turnout"].isin(silent.index[silent["silent"]])
    for row in table.index[table["silent"] & (table["status"] == terms.NORMAL)]:
        told = {"diagnosis": Note(terms.SILENT, terms.CHINESE[terms.SILENT]), "check_first": CHECK_SILENT}
        for name, note in (told | {"reason": silence_of(silent.loc[table["turnout"][row]])}).items():
            table.loc[row, [name, f"{name}_zh"]] = str(note), note.zh
        table.loc[row, "status"] = terms.WARNING
    return table.assign(lately=np.maximum(table["lately"], table["silent"]))


def _tally(operations: pd.DataFrame) -> pd.DataFrame:
    """Each turnout's counts, its gravest and latest status, and the throw that ranks it."""
    table = operations[["turnout", "turnout_group", "station", "time", "status", "score", "sudden", "size"]]
    gravity = (terms.gravity(table["status"]) - 1).clip(lower=0)  # an explained throw is no graver than a normal one
    is_latest = table.groupby("turnout").cumcount(ascending=False) < LATEST
    table = table.assign(
        time=table["time"].mask(is_future(table["time"])),
        gravity=gravity,
        lately=gravity * is_latest,
        flagged_lately=(gravity > 0) & is_latest,
        **{status: table["status"] == status for status in terms.STATUSES},
    )
    counts = table.groupby("turnout").agg(
        operations=("gravity", "size"),
        explained=(terms.EXPLAINED, "sum"),
        warnings=(terms.WARNING, "sum"),
        faults=(terms.FAULT, "sum"),
        last_time=("time", "max"),
        last=("gravity", "last"),
        lately=("lately", "max"),
        flagged_lately=("flagged_lately", "sum"),
        ever=("gravity", "max"),
        score=("score", "max"),
    )
    last = table.drop_duplicates("turnout", keep="last").set_index("turnout")
    counts = counts.assign(turnout_group=last["turnout_group"], station=last["station"], last_status=last["status"])
    counts["status"] = np.array([terms.NORMAL, *terms.FLAGGED])[counts["ever"]]

    # Of equally grave throws, a sudden departure tells more than wear; of the latest, the largest; of older ones, the last.
    flagged = table[gravity > 0].assign(size=table["size"].where(is_latest, 0).fillna(0).round(1))
    ranking = flagged.sort_values(["lately", "gravity", "sudden", "size"], kind="stable").groupby("turnout").tail(1)
    named = operations.iloc[ranking.index].set_index("turnout")[_OF_RANKING_THROW].reindex(counts.index)
    named = named.fillna({"diagnosis": terms.NORMAL, "diagnosis_zh": terms.CHINESE[terms.NORMAL]}).fillna("")
    return counts.join(named).reset_index()


def _histories(operations: pd.DataFrame) -> dict[str, History]:
    future = is_future(operations["time"])
    alarmed = operations["status"].isin(terms.FLAGGED)
    measured = operations["evidence"].isin(_MEASURED) & operations["symptom"].isin([terms.HIGH, terms.LONG])
    columns = {
        "time": operations["time"].to_numpy(dtype="datetime64[ns]"),
        "rises": operations[list(RISES)].to_numpy(dtype=float),
        "sudden": operations["sudden"].to_numpy(dtype=bool),
        "alarmed": alarmed.to_numpy(),
        "unmeasured": (alarmed & ~(measured & ~operations["sudden"])).to_numpy(),
        "completed": (operations["ending"] == terms.COMPLETED).to_numpy(),
        "baseline_number": operations["baseline_number"].to_numpy(),
    }
    is_dated = ~future.to_numpy()
    histories = {}
    for name, rows in operations.groupby("turnout").indices.items():
        believed_rows = rows[is_dated[rows]] if is_dated[rows].any() else rows
        histories[str(name)] = History(**{field: column[believed_rows] for field, column in columns.items()})
    return histories
