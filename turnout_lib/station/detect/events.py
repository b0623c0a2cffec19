"""Common causes: one finding for all the throws that each explains."""

import pandas as pd

from turnout_lib.notes import Wording
from turnout_lib.station.detect import terms

COLUMNS = ["event_id", "station", "cause", "start", "end", "turnouts", "throws", "reason", "reason_zh"]
TOLD = {
    terms.SUPPLY: Wording(
        "One common cause, from {start} to {end}: the station's turnouts changed together. Check the supply. "
        "Throws explained: {throws}; turnouts: {turnouts}.",
        "同一原因，{start} 至 {end}：全站道岔同时变化。请检查电源。涉及 {turnouts} 组道岔的 {throws} 次动作。",
    ),
    terms.WEATHER: Wording(
        "One common cause, from {start} to {end}: throws were slower or harder, as in cold weather. If it wasn't cold, "
        "check the supply and the station's greasing. Throws explained: {throws}; turnouts: {turnouts}.",
        "同一原因，{start} 至 {end}：动作变慢或变重，符合天气变冷。如气温并未下降，请检查电源和全站涂油情况。"
        "涉及 {turnouts} 组道岔的 {throws} 次动作。",
    ),
}


def event_ids(operations: pd.DataFrame) -> pd.Series:
    """Each throw's common cause, if it has one: a station's supply on one day, or its weather in one cold season."""
    common = operations[operations["diagnosis"].isin(list(TOLD)) & operations["time"].notna()]
    season = (common["time"] - pd.DateOffset(months=6)).dt.year.astype(str)
    when = common["time"].dt.strftime("%Y-%m-%d").where(common["diagnosis"] == terms.SUPPLY, season)
    parts = [column.astype(str) for column in (common["diagnosis"], when, common["station"])]
    return (parts[0] + " " + parts[1] + " " + parts[2]).str.strip().reindex(operations.index, fill_value="")


def events(operations: pd.DataFrame) -> pd.DataFrame:
    """A row for each common cause among these throws."""
    table = (
        operations[operations["event_id"] != ""]
        .groupby("event_id")
        .agg(
            station=("station", "first"),
            cause=("diagnosis", "first"),
            start=("time", "min"),
            end=("time", "max"),
            turnouts=("turnout_group", "nunique"),
            throws=("time", "size"),
        )
    )
    told = [
        TOLD[row.cause](
            start=f"{row.start:%Y-%m-%d %H:%M}",
            end=f"{row.end:%Y-%m-%d %H:%M}",
            throws=row.throws,
            turnouts=row.turnouts,
        )
        for row in table.itertuples()
    ]
    table = table.assign(reason=[str(reason) for reason in told], reason_zh=[reason.zh for reason in told])
    return table.sort_values("start").reset_index()[COLUMNS]
