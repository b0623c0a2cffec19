"""Alarms: the flagged throws of one problem on one turnout, told once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from turnout_lib.curves.container import UNKNOWN
from turnout_lib.station.detect.terms import ALL_TURNOUTS, FLAGGED, STATUSES, UNCHECKED, WEAR

OPEN = "open"
ACKNOWLEDGED = "acknowledged"
CLOSED = "closed"
#: What an alarm says of itself is what its leading throw says.
FROM_LEAD = [
    "status", "diagnosis", "diagnosis_zh", "basis", "stage", "symptom", "reason", "reason_zh",
    "likely_cause", "likely_cause_zh", "check_first", "check_first_zh", "ending",
]  # fmt: skip
#: A throw follows an alarm if one of so many throws before it is in the alarm. A fault may show in one direction only.
FOLLOWS_WITHIN = 2
#: The normal throws since an alarm's latest are counted up to this many.
MOST_NORMAL_SINCE = 100


class Sign(NamedTuple):
    """What a flagged throw shows."""

    diagnosis: str
    stage: str
    symptom: str

    @property
    def family(self) -> str:
        """Wear, and throws that couldn't be checked, never share an alarm with a sudden departure."""
        return self.diagnosis if self.diagnosis in (WEAR, UNCHECKED) else "sudden"

    def agrees_with(self, other: "Sign", follows: bool) -> bool:
        """Whether two throws show one problem. Its name may come and go as it worsens, so a name alone isn't asked for."""
        if self.family != other.family:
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


def subjects(throws: pd.DataFrame) -> pd.Series:
    """What each throw's alarm is about: its turnout or, if it is flagged for a common cause, all those of its station."""
    if "event_id" not in throws:
        return throws["turnout"]
    common = throws["event_id"][throws["status"].isin(FLAGGED) & (throws["event_id"] != "")]
    names = {event: f"{event.partition(': ')[2]} {ALL_TURNOUTS}".strip() for event in common.unique()}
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
    columns = (throws[name].iloc[flagged].tolist() for name in ("turnout", *Sign._fields))
    grown = {}
    for place, turnout, *shown in zip(flagged, *columns, strict=True):
        sign = Sign(*shown)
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


def describe(members: pd.DataFrame) -> pd.DataFrame:
    """A row for each alarm, from its throws in order of time.

    The ``lead`` is the latest throw of the alarm's gravest status and, within that, of its commonest name.
    """
    alarms = members.groupby("alarm")
    spans = alarms.agg(
        opened=("time", "min"), latest=("time", "max"), last_moment=("moment", "max"), throws=("status", "size")
    )
    claims = members.assign(
        turnout=subjects(members),
        gravity=members["status"].map(STATUSES.index),
        named=members["diagnosis"] != UNKNOWN,
        votes=members.groupby(["alarm", "status", "diagnosis"])["status"].transform("size"),
    )
    leads = claims.sort_values(["gravity", "named", "votes"], kind="stable").drop_duplicates("alarm", keep="last")
    leads = leads.set_index("alarm").rename(columns={"id": "lead"})[["turnout", "lead", *FROM_LEAD]]
    return spans.join(leads).rename_axis("alarm_id").reset_index()


def alarms_of(throws: pd.DataFrame) -> tuple[pd.Series, pd.DataFrame]:
    """Each throw's alarm, and the alarms, of throws that no store remembers. All are open."""
    numbers, _ = gather(throws.assign(alarm=0))
    is_future = throws["time"] > pd.Timestamp.now() + pd.Timedelta(days=1)  # such a throw shows no recovery
    normal_so_far = (~throws["status"].isin(FLAGGED) & ~is_future).groupby(throws["turnout"]).cumsum()
    normal_after = normal_so_far.groupby(throws["turnout"]).transform("max") - normal_so_far
    alarms = describe(throws.assign(alarm=numbers)[numbers > 0])
    normal_since = alarms["alarm_id"].map(normal_after.groupby(numbers).min()).clip(upper=MOST_NORMAL_SINCE)
    return numbers, alarms.assign(state=OPEN, normal_since=normal_since)
