"""Alarms: the flagged throws of one problem on one turnout, told once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from turnout_lib.curves.container import UNKNOWN
from turnout_lib.station.detect.terms import ALL_TURNOUTS, FAULT, FLAGGED, SUPPLY_FAULT, UNCHECKED, WEAR, gravity
from turnout_lib.station.detect.timeline import is_future

OPEN = "open"
ACKNOWLEDGED = "acknowledged"
CLOSED = "closed"
#: What an alarm says of itself is what its leading throw says.
FROM_LEAD = [
    "status", "diagnosis", "diagnosis_zh", "basis", "stage", "symptom", "reason", "reason_zh",
    "likely_cause", "likely_cause_zh", "check_first", "check_first_zh", "ending", "machine",
]  # fmt: skip
#: A throw follows an alarm if one of so many throws before it is in the alarm. A fault may show in one direction only.
FOLLOWS_WITHIN = 2
#: A spell of trouble is over after so many throws without it. Fewer would make news of every flicker around a limit.
SPELL_ENDS_AFTER = 10
#: The normal throws since an alarm's latest are counted up to this many.
MOST_NORMAL_SINCE = 100


class Sign(NamedTuple):
    """What a flagged throw shows, and at which ``machine`` if its record holds several in turn."""

    diagnosis: str
    stage: str
    symptom: str
    machine: int = 0

    @property
    def family(self) -> str:
        """Wear, and throws that couldn't be checked, never share an alarm with a sudden departure."""
        return self.diagnosis if self.diagnosis in (WEAR, UNCHECKED) else "sudden"

    def agrees_with(self, other: "Sign", follows: bool) -> bool:
        """Whether two throws show one problem.

        A fault's name may change as it worsens. So two names may agree if two of these hold: the same stage, the same symptom,
        and that one throw ``follows`` the other.
        """
        if self.family != other.family:
            return False
        is_elsewhere = self.machine and other.machine and self.machine != other.machine
        if is_elsewhere and self.diagnosis not in (WEAR, SUPPLY_FAULT):  # those two are one job for all machines
            return False
        same_stage = self.stage == other.stage
        if UNKNOWN in (self.diagnosis, other.diagnosis):
            return same_stage or (follows and "indication" not in (self.stage, other.stage))
        return self.diagnosis == other.diagnosis or same_stage + (self.symptom == other.symptom) + follows >= 2


@dataclass
class Problem:
    """An alarm, as far as gathering needs it. A closed one takes no more throws."""

    alarm_id: int
    turnout: str
    signs: set[Sign] = field(default_factory=set)
    is_closed: bool = False
    recurrence_of: int | None = None

    def shows(self, sign: Sign, follows: bool = False) -> bool:
        """Whether a throw with this sign is of this problem."""
        return any(sign.agrees_with(known, follows) for known in self.signs)


def signs(throws: pd.DataFrame) -> list[Sign]:
    """Each throw's sign."""
    machines = throws.reindex(columns=["machine"])["machine"].astype(float).fillna(0).astype(int)
    shown = (throws[name].tolist() for name in ("diagnosis", "stage", "symptom"))
    return list(map(Sign, *shown, machines.tolist()))


def whole_station(station: str) -> str:
    """What stands for the turnout in an alarm on a whole station."""
    return f"{station} {ALL_TURNOUTS}".strip()


def subjects(throws: pd.DataFrame) -> pd.Series:
    """What each throw's alarm is about: its turnout or, if it is flagged for a common cause, all those of its station."""
    if "event_id" not in throws:
        return throws["turnout"]
    common = throws["event_id"][throws["status"].isin(FLAGGED) & (throws["event_id"] != "")]
    names = {event: whole_station(event.partition(": ")[2]) for event in common.unique()}
    return throws["turnout"].mask(throws.index.isin(common.index), common.map(names))


def gather(throws: pd.DataFrame, known: Iterable[Problem] = ()) -> tuple[pd.Series, list[Problem]]:
    """Give each flagged throw an alarm.

    ``throws`` are in order of time, with the ``alarm`` that they already have (0 for none).
    Returns each throw's alarm, and the problems that gained a throw.
    """
    throws = throws.assign(turnout=subjects(throws))
    problems = {problem.alarm_id: problem for problem in known}
    of_turnout = defaultdict(list)
    for problem in problems.values():
        of_turnout[problem.turnout].append(problem)
    next_id = max(problems, default=0) + 1
    alarms = throws["alarm"].to_numpy(dtype=int, copy=True)
    places = pd.Series(np.arange(len(throws))).groupby(throws["turnout"].to_numpy())
    before = np.column_stack([places.shift(n + 1, fill_value=-1) for n in range(FOLLOWS_WITHIN)])
    flagged = np.flatnonzero(throws["status"].isin(FLAGGED))
    shown = throws.iloc[flagged]
    grown = {}
    for place, turnout, sign in zip(flagged, shown["turnout"].tolist(), signs(shown), strict=True):
        if alarms[place] and sign.family == next(iter(problems[alarms[place]].signs)).family:
            continue
        followed = {alarms[earlier] for earlier in before[place] if earlier >= 0}
        alike = [other for other in of_turnout[turnout] if other.shows(sign, other.alarm_id in followed)]
        if able := [other for other in alike if not other.is_closed]:
            problem = min(able, key=lambda other: (sign not in other.signs, -other.alarm_id))
        else:
            problem = Problem(next_id, turnout, recurrence_of=alike[-1].alarm_id if alike else None)
            problems[next_id] = problem
            of_turnout[turnout].append(problem)
            next_id += 1
        problem.signs.add(sign)
        alarms[place] = problem.alarm_id
        grown[problem.alarm_id] = problem
    return pd.Series(alarms, throws.index), list(grown.values())


def returns(timeline: pd.DataFrame, alarms: pd.Series) -> pd.DataFrame:
    """For each flagged throw, whether it ``begins_spell``, and whether it ``is_return``, which opens an acknowledged alarm.

    A fault returns after a good throw in each direction. A warning only returns with a new spell. A second fault that the
    alarm hasn't shown before begins one too, so that it can't hide behind the first.
    """
    turnouts = timeline["turnout"]
    is_flagged = timeline["status"].isin(FLAGGED)
    is_fault = timeline["status"] == FAULT
    is_station_wide = subjects(timeline) != turnouts

    def since_last(counted: pd.Series, among: pd.Series) -> pd.Series:
        """How many ``counted`` throws lie between each of ``among`` and the one before it in its alarm, for each turnout."""
        so_far = (
            counted.groupby(turnouts)
            .cumsum()
            .astype(float)
            .mask(is_station_wide, counted.cumsum() / turnouts.nunique())
        )
        return so_far[among].groupby(alarms[among]).diff().fillna(np.inf).reindex(timeline.index)

    begins_spell = since_last(~is_fault, is_fault).fillna(since_last(~is_flagged, is_flagged)) >= SPELL_ENDS_AFTER
    seen = pd.DataFrame({"alarm": alarms, "second": timeline["second_diagnosis"]})[is_flagged]
    begins_spell |= ((seen["second"] != "") & ~seen.duplicated()).reindex(timeline.index, fill_value=False)
    is_return = begins_spell | (since_last(~is_flagged, is_fault) >= FOLLOWS_WITHIN)
    return pd.DataFrame({"begins_spell": begins_spell, "is_return": is_return})


def describe(members: pd.DataFrame) -> pd.DataFrame:
    """A row for each alarm, from its throws in order of time.

    The ``lead`` is the latest throw of the alarm's gravest status and, within that, of its commonest name. The
    ``second_diagnosis`` is the latest that any throw had, and ``came_back`` lists the days on which the problem returned.
    """
    alarms = members.groupby("alarm")
    spans = alarms.agg(
        opened=("time", "min"), latest=("time", "max"), last_moment=("moment", "max"), throws=("status", "size")
    )
    claims = members.assign(
        turnout=subjects(members),
        gravity=gravity(members["status"]),
        named=members["diagnosis"] != UNKNOWN,
        votes=members.groupby(["alarm", "status", "diagnosis"])["status"].transform("size"),
    )
    leads = claims.sort_values(["gravity", "named", "votes"], kind="stable").drop_duplicates("alarm", keep="last")
    leads = leads.set_index("alarm").rename(columns={"id": "lead"})[["turnout", "lead", *FROM_LEAD]]
    seconds = members[members["second_diagnosis"] != ""].groupby("alarm")["second_diagnosis"].last()
    # The first throw of a graver status, or with a second fault, is news but no return.
    is_back = members["is_return"].astype(bool) & members.duplicated(["alarm", "status", "second_diagnosis"])
    back = members.loc[is_back, ["alarm", "time"]].dropna()
    days = back["time"].dt.strftime("%Y-%m-%d").groupby(back["alarm"]).agg(lambda own: " ".join(own.unique()))
    told = {"second_diagnosis": seconds, "came_back": days}
    spans = spans.assign(**{name: column.reindex(spans.index, fill_value="") for name, column in told.items()})
    return spans.join(leads).rename_axis("alarm_id").reset_index()


def alarms_of(throws: pd.DataFrame) -> tuple[pd.Series, pd.DataFrame]:
    """Each throw's alarm, and the alarms, of throws that no store remembers. All are open."""
    numbers, _ = gather(throws.assign(alarm=0))
    shows_recovery = ~throws["status"].isin(FLAGGED) & ~is_future(throws["time"])
    normal_so_far = shows_recovery.groupby(throws["turnout"]).cumsum()
    normal_after = normal_so_far.groupby(throws["turnout"]).transform("max") - normal_so_far
    alarms = describe(throws.assign(alarm=numbers).join(returns(throws, numbers))[numbers > 0])
    normal_since = alarms["alarm_id"].map(normal_after.groupby(numbers).min()).clip(upper=MOST_NORMAL_SINCE)
    return numbers, alarms.assign(state=OPEN, normal_since=normal_since)
