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
        "One common cause, from {start} to {end}: the turnouts' efforts changed together, as in cold, heat or rain. If the "
        "weather didn't change, check the supply and the greasing. Throws explained: {throws}; turnouts: {turnouts}.",
        "同一原因，{start} 至 {end}：各道岔的负载同时变化，符合寒冷、高温或降雨。如天气并无变化，请检查电源和全站涂油情况。"
        "涉及 {turnouts} 组道岔的 {throws} 次动作。",
    ),
}
#: The same once they are over their budget, and so no longer excused.
ALARMS = {
    terms.WEAR: Wording(
        "One alarm for the station{station}, from {start} to {end}: its turnouts have all become harder or slower, by too much "
        "or for too long to be weather. Check the greasing and the supply. Throws flagged: {throws}; turnouts: {turnouts}.",
        "全站报警{station}，{start} 至 {end}：各道岔都变重或变慢，幅度过大或持续过久，不能归于天气。请检查涂油情况和电源。"
        "涉及 {turnouts} 组道岔的 {throws} 次动作。",
    ),
    terms.SUPPLY_FAULT: Wording(
        "One alarm for the station{station}, from {start} to {end}: its turnouts have all changed as a wrong supply makes them, "
        "by too much or for too long to be a passing dip. Check the supply panel and the monitor. Throws flagged: {throws}; "
        "turnouts: {turnouts}.",
        "全站报警{station}，{start} 至 {end}：各道岔的变化符合电源异常，幅度过大或持续过久，不是短暂波动。请检查电源屏和监测设备。"
        "涉及 {turnouts} 组道岔的 {throws} 次动作。",
    ),
}


def event_ids(operations: pd.DataFrame) -> pd.Series:
    """Each throw's common cause, if it has one: a station's supply on one day, its weather in one year, or its alarm."""
    operations = operations[["diagnosis", "time", "station", "station_wide"]]
    common = operations[operations["diagnosis"].isin(list(TOLD)) & operations["time"].notna()]
    season = (common["time"] - pd.DateOffset(months=6)).dt.year.astype(str)
    when = common["time"].dt.strftime("%Y-%m-%d").where(common["diagnosis"] == terms.SUPPLY, season)
    parts = [column.astype(str) for column in (common["diagnosis"], when, common["station"])]
    ids = (parts[0] + " " + parts[1] + " " + parts[2]).str.strip().reindex(operations.index, fill_value="")
    alarmed = operations[operations["station_wide"]]
    ids[alarmed.index] = (alarmed["diagnosis"].astype(str) + ": " + alarmed["station"].astype(str)).str.strip()
    return ids


def events(operations: pd.DataFrame) -> pd.DataFrame:
    """A row for each common cause among these throws."""
    table = (
        operations[(operations["event_id"] != "") & operations["time"].notna()]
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
        (TOLD | ALARMS)[row.cause](
            station=f" {row.station}".rstrip(),
            start=f"{row.start:%Y-%m-%d %H:%M}",
            end=f"{row.end:%Y-%m-%d %H:%M}",
            throws=row.throws,
            turnouts=row.turnouts,
        )
        for row in table.itertuples()
    ]
    table = table.assign(reason=[str(reason) for reason in told], reason_zh=[reason.zh for reason in told])
    return table.sort_values("start").reset_index()[COLUMNS]
