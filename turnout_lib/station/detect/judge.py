"""Judge measured throws. This is the whole detector; it never needs the curves."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pandas as pd

from turnout_lib.machines.catalogue import Profiles, plain
from turnout_lib.notes import Note, Wording
from turnout_lib.station.detect import runs, terms
from turnout_lib.station.detect.band import reference_table
from turnout_lib.station.detect.common import LONGEST_BUDGET, STANDS_FOR_DAYS
from turnout_lib.station.detect.comparison import SHARED, Comparison, compare
from turnout_lib.station.detect.events import event_ids, events
from turnout_lib.station.detect.evident import evident_faults
from turnout_lib.station.detect.memory import Memory
from turnout_lib.station.detect.naming import name_faults, types_of
from turnout_lib.station.detect.positions import AMONG_THROWS, ENDS_IN_X, positions
from turnout_lib.station.detect.timeline import believed, is_future, place
from turnout_lib.station.detect.verdicts import verdicts
from turnout_lib.station.detect.wiring import is_on_wrong_pair
from turnout_lib.station.options import StationOptions

__all__ = ["Memory", "Verdicts", "judge", "notes_on"]

POSITION_UNCHECKED = Wording(
    "{throws:throw|throws} of {turnouts:turnout|turnouts} ended in X, which means that the interlocking saw neither the "
    "normal nor the reverse position. Those turnouts don't usually report one, so only their curves could be checked.",
    "{turnouts} 组道岔的 {throws} 次动作以 X 结束，即联锁既未收到定位表示，也未收到反位表示。"
    "这些道岔通常不上报位置，因此无法检查其位置；曲线仍已检查。",
)
DATED_AHEAD = Wording(
    "{throws:throw is|throws are} dated in the future, up to {latest:%Y-%m-%d}. Check the monitor's clock. "
    "Such throws are judged, but nothing is learnt from them, and they don't count as a turnout's latest.",
    "{throws} 次动作的日期在未来，最晚为 {latest:%Y-%m-%d}。请检查监测设备的时钟。"
    "这些动作已作判断，但不用于学习基准，也不算作道岔的最近动作。",
)
UNKNOWN_TYPE = Wording(
    "The catalogue has no machine type {name!r}, so its faults get a stage and a symptom but no name. If it is like a known "
    "type, say so in a catalogue of your own (station.catalogue).",
    "故障目录中没有 {name!r} 型转辙机，因此其故障只给出阶段和症状，不给出名称。"
    "如与已知型号相似，请在自己的故障目录（station.catalogue）中注明。",
)
#: Labels that say nothing about whether a throw was healthy.
_NO_FINDING = ("", terms.UNCHECKED, terms.WEAR, terms.WEATHER, terms.MAINTAINED)
#: So many common causes get a note of their own; the table of events has them all.
MOST_EVENT_NOTES = 5


@dataclass(frozen=True)
class Verdicts:
    """What ``judge`` finds. What only some callers need is worked out when it is asked for.

    Attributes
    ----------
    operations : DataFrame
        A row for each throw.
    references : DataFrame
        What throws were compared with, by ``reference_id``.
    """

    operations: pd.DataFrame
    references: pd.DataFrame
    _remember: Callable[[], Memory] = field(repr=False)

    @cached_property
    def events(self) -> pd.DataFrame:
        """A row for each common cause."""
        return events(self.operations)

    @cached_property
    def notes(self) -> list[Note]:
        """What is said once about all the throws."""
        return notes_on(self.operations, self.events)

    @cached_property
    def memory(self) -> Memory:
        """For judging later throws without these."""
        return self._remember()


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
    types = types_of(options)
    throws = throws.assign(past=throws.get("past", False))
    given = pd.concat([memory.throws, throws], ignore_index=True) if memory else throws.reset_index(drop=True)
    clock = believed(given["time"])
    order = np.argsort(clock.to_numpy(), kind="stable")
    given = given.assign(clock=clock).iloc[order].reset_index(drop=True)
    rows = _placed(given, visits, types, options)

    found = compare(rows, options, memory)
    table, rows = verdicts(rows, found, options)
    references = reference_table(
        table["reference_id"].where(found.judged, ""), table["kind"], found.compared.baseline, found.compared.spread
    )
    judged = pd.Series(found.judged).groupby(rows["record"]).all().to_numpy()
    table = runs.join(table, rows).assign(time=given["time"], dated_ahead=is_future(given["time"]))
    table = table.set_axis(order)[judged].sort_index().reset_index(drop=True)
    operations, labelled_faults = name_faults(table, memory.labelled_faults if memory else None, types, options)
    operations["event_id"] = event_ids(operations)
    return Verdicts(operations, references, partial(_remember, given, rows, found, labelled_faults))


def notes_on(operations: pd.DataFrame, common: pd.DataFrame) -> list[Note]:
    """What is said once about all these throws, and about their ``common`` causes."""
    largest = common.sort_values("throws", ascending=False, kind="stable").head(MOST_EVENT_NOTES).sort_index()
    notes = list(map(Note, largest["reason"], largest["reason_zh"]))
    unchecked = operations["turnout"][operations["direction"].isin(ENDS_IN_X) & ~operations["position_checked"]]
    if len(unchecked):
        notes.append(POSITION_UNCHECKED(throws=len(unchecked), turnouts=unchecked.nunique()))
    if len(ahead := operations["time"][operations["dated_ahead"]]):
        notes.append(DATED_AHEAD(throws=len(ahead), latest=ahead.max()))
    nameless = operations["machine_type"][(operations["diagnosis"] == terms.UNKNOWN) & (operations["family"] == "")]
    return notes + [UNKNOWN_TYPE(name=name) for name in nameless.unique()[:MOST_EVENT_NOTES] if name]


def _placed(
    throws: pd.DataFrame, visits: pd.DataFrame | None, types: Profiles, options: StationOptions
) -> pd.DataFrame:
    """A row for each machine's run in ``throws``, with all that is known of it before any comparison.

    Nothing is learnt from a row that is ``set_aside``: a labelled fault, one dated in the future, or a restarted motor.
    """
    labels = throws["label"].mask(throws["label"] == terms.CONFIRMED, terms.NORMAL)
    labelled_fault = ~labels.isin([terms.NORMAL, *_NO_FINDING])
    records = throws.assign(time=throws["clock"], label=labels, set_aside=labelled_fault | is_future(throws["time"]))
    records = pd.concat([records, place(records, visits)], axis=1)
    rows = runs.split(records.assign(opening=runs.is_opening(records)))
    rows = pd.concat([rows, evident_faults(rows, types, options)], axis=1)
    rows = pd.concat([rows, positions(rows)], axis=1)
    shortest_s = rows["shortest_s"].where(rows["opening"]).groupby(rows["machine"]).quantile(0.5, interpolation="lower")
    stated = rows["machine_type"].groupby(rows["machine"]).transform("first")
    rows["set_aside"] |= rows["spare"] | rows["restarted"]
    return rows.assign(
        wrong_pair=is_on_wrong_pair(rows),
        restarted=rows["restarted"] & rows["ends_record"],
        stated_type=stated.map({name: plain(name) for name in stated.unique()}),
        usually_shortest_s=rows["machine"].map(shortest_s).fillna(rows["shortest_s"]),
    )


def _remember(throws: pd.DataFrame, rows: pd.DataFrame, found: Comparison, labelled_faults: pd.DataFrame) -> Memory:
    """Keep the throws that baselines, habits and budgets are worked out from, and each turnout's latest."""
    age = found.since - rows["time"]
    needed = (
        found.baselines.needed | rows["shows_position"] | rows["opening"] | (found.charged & (age < LONGEST_BUDGET))
    )
    kept = (needed | ~(age > pd.Timedelta(days=STANDS_FOR_DAYS))).groupby(rows["record"]).any()
    earlier = throws["clock"] < found.since
    kept |= earlier & (earlier[::-1].groupby(throws["turnout"]).cumsum()[::-1] <= AMONG_THROWS)
    shared = np.where(earlier.to_numpy()[:, None], found.shared[~rows["record"].duplicated()], np.nan)
    remembered = throws[kept].drop(columns=["clock", *SHARED], errors="ignore")
    remembered = remembered.join(pd.DataFrame(shared[kept], remembered.index, SHARED))
    return Memory(found.since, remembered, labelled_faults, found.settled_series, found.settled_state)
