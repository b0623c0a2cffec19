"""Judge measured throws. This is the whole detector; it never needs the curves."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from turnout_lib.notes import Note, Wording
from turnout_lib.station.detect import terms
from turnout_lib.station.detect.band import reference_table
from turnout_lib.station.detect.comparison import SHARED, Comparison, compare
from turnout_lib.station.detect.events import event_ids, events
from turnout_lib.station.detect.evident import evident_faults
from turnout_lib.station.detect.memory import Memory
from turnout_lib.station.detect.naming import name_faults
from turnout_lib.station.detect.positions import ENDS_IN_X, positions
from turnout_lib.station.detect.timeline import place
from turnout_lib.station.detect.verdicts import verdicts
from turnout_lib.station.detect.weather import STANDS_FOR_DAYS
from turnout_lib.station.options import StationOptions

__all__ = ["Memory", "Verdicts", "judge", "notes_on"]

POSITION_UNCHECKED = Wording(
    "{throws} throws of {turnouts} turnouts end in X, which means that the interlocking saw neither the normal nor the reverse "
    "position. Those turnouts don't usually report one, so their position could not be checked; their curves were.",
    "{turnouts} 组道岔的 {throws} 次动作以 X 结束，即联锁既未收到定位表示，也未收到反位表示。"
    "这些道岔通常不上报位置，因此无法检查其位置；曲线仍已检查。",
)
#: Labels that say nothing about whether a throw was healthy.
_NO_FINDING = ("", terms.UNCHECKED, terms.WEAR, terms.WEATHER, terms.MAINTAINED)
#: So many common causes get a note of their own; the table of events has them all.
MOST_EVENT_NOTES = 5


@dataclass(frozen=True)
class Verdicts:
    """What ``judge`` finds.

    Attributes
    ----------
    operations : DataFrame
        A row for each throw.
    references : DataFrame
        What throws were compared with, by ``reference_id``.
    events : DataFrame
        A row for each common cause.
    notes : list of Note
    memory : Memory
        For judging later throws without these.
    """

    operations: pd.DataFrame
    references: pd.DataFrame
    events: pd.DataFrame
    notes: list[Note]
    memory: Memory


def judge(
    throws: pd.DataFrame,
    visits: pd.DataFrame | None = None,
    options: StationOptions | None = None,
    memory: Memory | None = None,
) -> Verdicts:
    """Give each of ``throws``, as ``measure`` returns them, its verdict.

    A throw's ``label`` is what a person found, or empty. Those marked in a column ``past`` are learnt from before the others.
    With a ``memory``, no throw may be older than its ``since``, and the verdicts begin with some of its own throws, judged
    again. Once a turnout has its baseline, no verdict depends on a later day.
    """
    options = options or StationOptions()
    throws = throws.assign(past=throws.get("past", False))
    given = pd.concat([memory.throws, throws], ignore_index=True) if memory else throws.reset_index(drop=True)
    order = (
        np.argsort(given["time"].to_numpy(), kind="stable") if given["time"].notna().all() else given.index.to_numpy()
    )
    given = given.iloc[order].reset_index(drop=True)
    placed = _placed(given, visits, options)

    found = compare(placed, options.sigmas, memory)
    table = verdicts(placed, found, options)
    references = reference_table(
        table["reference_id"].where(found.judged, ""), table["kind"], found.compared.baseline, found.compared.spread
    )
    table = table.set_axis(order)[found.judged].sort_index().reset_index(drop=True)
    operations, lessons = name_faults(table, memory.lessons if memory else None, options)
    operations["event_id"] = event_ids(operations)
    common = events(operations)
    return Verdicts(
        operations, references, common, notes_on(operations, common), _remember(given, placed, found, lessons)
    )


def notes_on(operations: pd.DataFrame, common: pd.DataFrame) -> list[Note]:
    """What is said once about all these throws, and about their ``common`` causes."""
    largest = common.sort_values("throws", ascending=False, kind="stable").head(MOST_EVENT_NOTES).sort_index()
    notes = list(map(Note, largest["reason"], largest["reason_zh"]))
    unchecked = operations[operations["direction"].isin(ENDS_IN_X) & ~operations["position_checked"]]
    if len(unchecked):
        notes.append(POSITION_UNCHECKED(throws=len(unchecked), turnouts=unchecked["turnout"].nunique()))
    return notes


def _placed(throws: pd.DataFrame, visits: pd.DataFrame | None, options: StationOptions) -> pd.DataFrame:
    """``throws`` with all that is known of each before any comparison."""
    evident = evident_faults(throws, options).rename(columns={"any": "evident"})
    labels = throws["label"].mask(throws["label"] == terms.CONFIRMED, terms.NORMAL)
    placed = pd.concat([throws, place(throws, visits), evident], axis=1)
    placed["label"] = labels
    position = positions(placed)
    return placed.assign(
        labelled_fault=~labels.isin([terms.NORMAL, *_NO_FINDING]),
        position_checked=position["checked"],
        position_lost=position["checked"] & position["ends_in_x"],
        shows_position=position["needed"],
    )


def _remember(throws: pd.DataFrame, placed: pd.DataFrame, found: Comparison, lessons: pd.DataFrame) -> Memory:
    recent = ~(throws["time"] < found.since - pd.Timedelta(days=STANDS_FOR_DAYS))
    kept = (found.baselines.needed | placed["shows_position"] | recent).to_numpy()
    shared = np.where(
        (throws["time"] < found.since).to_numpy()[:, None], np.hstack([found.station, found.spells]), np.nan
    )
    remembered = throws[kept].assign(**dict(zip(SHARED, shared[kept].T, strict=True)))
    return Memory(found.since, remembered, lessons, found.settled_series, found.settled_state)
