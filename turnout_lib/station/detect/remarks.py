"""What is said of a turnout and of none of its throws: that it has fallen silent, is misdated, or was always unusual."""

import numpy as np
import pandas as pd

from turnout_lib.notes import Note, Wording
from turnout_lib.station.detect.timeline import disused_since, is_future

#: A turnout has habits once it has made so many throws.
FEWEST_THROWS = 15
#: It is silent after this many times its second longest rest, and so many days at least. The longest may have been an outage.
SILENT_TIMES, SHORTEST_SILENCE_DAYS = 2.5, 3
#: A note names at most so many turnouts.
MOST_NAMED = 10

SILENT = Wording(
    "no throw recorded for {days:.0f} days, since {since:%Y-%m-%d}; it seldom rests for more than {usual:.1f} days",
    "自 {since:%Y-%m-%d} 起已有 {days:.0f} 天没有动作记录，而平时间隔很少超过 {usual:.1f} 天",
)
CHECK_SILENT = Note(
    "whether it has been thrown; if so, its monitor's channel", "该道岔是否扳动过；如扳动过，检查其监测通道"
)
SILENT_TURNOUTS = Wording(
    "Silent for far longer than usual, while other turnouts went on: {names}. Check the monitor.",
    "以下道岔没有记录的时间远超平时，而其他道岔仍有记录：{names}。请检查监测设备。",
)
SILENT_STATION = Wording(
    "Nothing has come from {station} since {since:%Y-%m-%d}, while other stations went on. Check its monitor.",
    "{station} 自 {since:%Y-%m-%d} 起没有任何记录，而其他车站仍有记录。请检查该站的监测设备。",
)
DISUSED = Wording("out of use since {since:%Y-%m-%d}", "自 {since:%Y-%m-%d} 起停用")
MISDATED = Wording("{throws:throw is|throws are} dated in the future", "{throws} 次动作的日期在未来")
ALWAYS = Wording(
    "its {what} has always been {share:.0%} {way} that of like machines", "其{what}一直比同类转辙机{way} {share:.0%}"
)
OVER_LIKE = {
    "over_like_level": Note("running level", "动作电流或功率"),
    "over_like_power": Note("running power", "动作功率"),
    "over_like_time": Note("throw time", "动作时间"),
}


def silences(operations: pd.DataFrame, visits: pd.DataFrame | None = None) -> pd.DataFrame:
    """For each turnout with habits: its ``usual`` longest rest, and whether it is ``silent`` by the latest throw of any.

    Turnouts that the ``visits`` have taken out of use are left out.
    """
    dated = operations.loc[operations["time"].notna() & ~is_future(operations["time"]), ["turnout", "station", "time"]]
    dated = dated.sort_values("time", kind="stable", ignore_index=True)
    turnouts = dated.groupby("turnout")
    table = turnouts["time"].agg(first="min", since="max", throws="size")
    table["station"] = dated.drop_duplicates("turnout", keep="last").set_index("turnout")["station"]
    numbers = turnouts.ngroup()
    rests = turnouts["time"].diff() / pd.Timedelta(days=1)
    longest = rests.fillna(-1).groupby(numbers).idxmax()
    table["usual"] = rests.mask(rests.index.isin(longest)).groupby(numbers).max().to_numpy()
    table = table.drop(disused_since(table["since"], visits).index)
    patience = pd.to_timedelta(np.maximum(SILENT_TIMES * table["usual"], SHORTEST_SILENCE_DAYS), "D")
    table = table.assign(silent_after=(table["since"] + patience).dt.floor("s"))
    table = table[
        (table["throws"] >= FEWEST_THROWS) & (table["since"] - table["first"] > patience) & (table.index != "")
    ]
    latest = dated["time"].max()
    return table.assign(silent=table["silent_after"] < latest, days=(latest - table["since"]) / pd.Timedelta(days=1))


def notes_on_silence(table: pd.DataFrame, heard_from: pd.Series) -> list[Note]:
    """One note for each station that has fallen silent as a whole, and one for all other silent turnouts.

    ``heard_from`` are the new file's turnouts. If it has only a few of the history's, someone chose those, and the rest
    aren't silent.
    """
    whole = table.groupby("station")["silent"].transform("all") & (table["station"] != "")
    notes = [
        SILENT_STATION(station=name, since=since)
        for name, since in table[whole].groupby("station")["since"].max().items()
    ]
    names = table.index[table["silent"] & ~whole]
    if len(names) and (names.isin(heard_from).any() or len(names) < heard_from.nunique()):
        notes.append(SILENT_TURNOUTS(names=", ".join(names[:MOST_NAMED]) + "…" * (len(names) > MOST_NAMED)))
    return notes


def silence_of(row: pd.Series) -> Note:
    """A row of ``silences`` in words."""
    return SILENT(days=row["days"], since=row["since"], usual=row["usual"])


def remarks(operations: pd.DataFrame, silent: pd.DataFrame, disused: pd.Series) -> dict[str, Note]:
    """All that there is to remark on each turnout."""
    found = [(name, silence_of(row)) for name, row in silent[silent["silent"]].iterrows()]
    found += [(name, DISUSED(since=since)) for name, since in disused.items()]
    misdated = operations["turnout"][is_future(operations["time"])].value_counts()
    found += [(name, MISDATED(throws=count)) for name, count in misdated.items()]
    latest = operations.groupby("turnout").tail(2).set_index("turnout")[list(OVER_LIKE)]  # one throw each way
    for name, apart in latest[latest.abs() > 0].groupby("turnout").mean().dropna(how="all").iterrows():
        column = str(apart.abs().idxmax())
        way = Note("over", "高") if apart[column] > 0 else Note("under", "低")
        found.append((name, ALWAYS(what=OVER_LIKE[column], share=abs(apart[column]), way=way)))
    told: dict[str, list[Note]] = {}
    for name, remark in found:
        told.setdefault(str(name), []).append(remark)
    return {name: Note("; ".join(own), "；".join(remark.zh for remark in own)) for name, own in told.items()}
