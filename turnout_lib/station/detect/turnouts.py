"""The maintenance list: a row for each turnout, worst first."""

from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.station.detect import terms
from turnout_lib.station.detect.columns import EFFORTS
from turnout_lib.station.detect.wear import LATEST, History, assess
from turnout_lib.station.options import StationOptions

#: What a turnout's row takes from the throw that ranks it.
_OF_RANKING_THROW = [
    "diagnosis", "diagnosis_zh", "stage", "symptom", "reason", "reason_zh", "check_first", "check_first_zh", "operation_id",
]  # fmt: skip
COLUMNS = [
    "rank", "turnout", "status", "operations", "warnings", "faults", "last_time", "last_status", "diagnosis", "step_since",
    "new_baselines", "measure", "wear", "forecast", "forecast_low", "forecast_high", "operations_left", "operations_left_low",
    "operations_left_high", "days_left", "throws_needed", "turnout_group", "explained", *_OF_RANKING_THROW[1:],
    "no_forecast", "no_forecast_zh",
]  # fmt: skip
_GRAVITY = {terms.NORMAL: 0, terms.EXPLAINED: 0, terms.WARNING: 1, terms.FAULT: 2}


def maintenance_list(
    operations: pd.DataFrame, options: StationOptions, earlier: pd.DataFrame | None = None
) -> tuple[pd.DataFrame, dict[str, dict[str, Any]]]:
    """The list, and each turnout's trend as points to draw. ``earlier`` operations lengthen the trends, and aren't counted.

    Turnouts rank by the gravest of their latest throws, then by their last, by how many of the latest are flagged, by their
    gravest ever, and by the operations that they have left.
    """
    table = _tally(operations)
    followed = operations if earlier is None or earlier.empty else pd.concat([earlier, operations], ignore_index=True)
    histories = _histories(followed)
    rows = []
    trends = {}
    for name in table["turnout"].tolist():
        row, trends[name] = assess(histories[name], options)
        note = row.pop("no_forecast")
        new_baselines = histories[name].baseline_number[-1]
        rows.append(row | {"new_baselines": new_baselines, "no_forecast": str(note), "no_forecast_zh": note.zh})
    table = table.join(pd.DataFrame(rows))
    table = table.reindex(columns=table.columns.union(COLUMNS))
    worst_first = {
        "lately": False,
        "last": False,
        "flagged_lately": False,
        "ever": False,
        "operations_left": True,
        "wear": False,
    }
    table = table.sort_values([*worst_first, "score"], ascending=[*worst_first.values(), False], ignore_index=True)
    return table.assign(rank=table.index + 1)[COLUMNS], trends


def _tally(operations: pd.DataFrame) -> pd.DataFrame:
    """Each turnout's counts, its gravest and latest status, and the throw that ranks it."""
    table = operations[["turnout", "turnout_group", "time", "status", "score", "sudden", "size"]].reset_index(drop=True)
    table = table.sort_values("time", kind="stable")
    gravity = table["status"].map(_GRAVITY)
    is_latest = table.groupby("turnout").cumcount(ascending=False) < LATEST
    table = table.assign(
        gravity=gravity,
        lately=gravity * is_latest,
        flagged_lately=(gravity > 0) & is_latest,
        **{status: table["status"] == status for status in terms.STATUSES},
    )
    counts = table.groupby("turnout").agg(
        turnout_group=("turnout_group", "first"),
        operations=("status", "size"),
        explained=(terms.EXPLAINED, "sum"),
        warnings=(terms.WARNING, "sum"),
        faults=(terms.FAULT, "sum"),
        last_time=("time", "max"),
        last_status=("status", "last"),
        last=("gravity", "last"),
        lately=("lately", "max"),
        flagged_lately=("flagged_lately", "sum"),
        ever=("gravity", "max"),
        score=("score", "max"),
    )
    counts["status"] = np.array([terms.NORMAL, *terms.FLAGGED])[counts["ever"]]

    # Of equally grave throws, a sudden departure tells more than wear; of the latest, the largest; of older ones, the last.
    flagged = table[gravity > 0].assign(size=table["size"].where(is_latest, 0).fillna(0).round(1))
    ranking = flagged.sort_values(["lately", "gravity", "sudden", "size"], kind="stable").groupby("turnout").tail(1)
    named = operations.iloc[ranking.index].set_index("turnout")[_OF_RANKING_THROW].reindex(counts.index)
    named = named.fillna({"diagnosis": terms.NORMAL, "diagnosis_zh": terms.CHINESE[terms.NORMAL]}).fillna("")
    return counts.join(named).reset_index()


def _histories(operations: pd.DataFrame) -> dict[str, History]:
    columns = {
        "time": operations["time"].to_numpy(dtype="datetime64[ns]"),
        "operation_id": operations["operation_id"].to_numpy(),
        "rises": operations[list(EFFORTS)].to_numpy(dtype=float),
        "sudden": operations["sudden"].to_numpy(dtype=bool),
        "alarmed": operations["status"].isin(terms.FLAGGED).to_numpy(),
        "completed": (operations["ending"] == terms.COMPLETED).to_numpy(),
        "reference": pd.factorize(operations["reference_id"])[0],
        "baseline_number": operations["baseline_number"].to_numpy(),
    }
    histories = {}
    for name, rows in operations.groupby("turnout").indices.items():
        rows = rows[np.argsort(columns["time"][rows], kind="stable")]
        histories[str(name)] = History(**{field: column[rows] for field, column in columns.items()})
    return histories
