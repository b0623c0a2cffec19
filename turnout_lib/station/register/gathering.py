"""Keep the stored alarms in step with the verdicts.

An alarm that nobody has written on is gathered afresh whenever its throws are judged again, and only its number is kept. One
that somebody has written on keeps its throws. A closed one takes no more, since the person who closed it can't have seen them.
"""

import json
from collections import defaultdict

import numpy as np
import pandas as pd

from turnout_lib.station.alarms import FOLLOWS_WITHIN, FROM_LEAD, Problem, Sign, describe, gather, subjects
from turnout_lib.station.detect.terms import FAULT, FLAGGED
from turnout_lib.station.register.journal import last_entry
from turnout_lib.station.register.store import LIST, Store, listed, now
from turnout_lib.station.register.worklist import IS_FLAGGED, IS_WRITTEN_ON, latest_entry

#: A spell of trouble is over after so many throws without it. Fewer would make news of every flicker around a limit.
SPELL_ENDS_AFTER = 10
_SIGN = list(Sign._fields)


def update_alarms(store: Store, timeline: pd.DataFrame, judged: pd.Series) -> None:
    """Follow new verdicts on the throws numbered ``judged``. ``timeline`` holds them, after some earlier ones."""
    members = store.table(
        "SELECT throw, alarm, members.digest != throws.digest AS has_new_curve FROM members JOIN throws ON id = throw "
        f"WHERE throw IN {LIST}",
        listed(timeline["id"]),
    ).set_index("throw")
    before = timeline["id"].map(members["alarm"]).fillna(0).astype(int)
    is_judged = timeline["id"].isin(judged)
    is_flagged = timeline["status"].isin(FLAGGED)
    if members.empty and not is_flagged.any():
        return
    written_on = set(store.values(f"SELECT alarm_id FROM alarms WHERE {IS_WRITTEN_ON}"))
    known = _problems(store, set(before[is_judged]) - written_on, judged)
    stays = before.isin(written_on) | (~is_judged & is_flagged & before.isin(known))
    subject_of = {number: problem.turnout for number, problem in known.items()}
    stays &= ~is_flagged | (before.map(subject_of) == subjects(timeline))
    # A half-copied file can show one fault and the whole file another. The second is not what the person wrote on.
    for place in timeline.index[stays & is_flagged & timeline["id"].map(members["has_new_curve"]).eq(1)]:
        stays[place] = known[before[place]].shows(Sign(*timeline.loc[place, _SIGN]))
    after, grown = gather(timeline.assign(alarm=before.where(stays, 0)), known.values())
    after = _numbered(store, before, after, grown, set(known))

    rows = [(one.alarm_id, one.turnout, json.dumps(sorted(one.signs)), one.recurrence_of) for one in grown]
    last_alarm = store.value("SELECT coalesce(max(alarm_id), 0) FROM alarms")
    store.put("alarms", pd.DataFrame(rows, columns=["alarm_id", "turnout", "signs", "recurrence_of"], dtype=object))
    store.run("UPDATE alarms SET raised = ? WHERE alarm_id > ?", now(), last_alarm)
    throws = pd.DataFrame({"throw": timeline["id"], "alarm": after})
    is_touched = is_judged | (after != before)
    store.put("members", throws.join(_returns(timeline, after))[is_flagged & is_touched])
    store.run(
        f"UPDATE members SET joined = ?, digest = (SELECT digest FROM throws WHERE id = throw) WHERE throw IN {LIST}",
        last_entry(store),
        listed(timeline["id"][is_flagged & ~stays]),
    )
    describe_again(store, {*before[is_touched], *after[is_touched]} - {0})


def _problems(store: Store, loosened: set[int], judged: pd.Series) -> dict[int, Problem]:
    """The alarms that throws can join. The ``loosened`` ones have only the signs of their throws that weren't ``judged``."""
    remaining = defaultdict(set)
    for alarm, *sign in store.run(
        f"SELECT DISTINCT alarm, {', '.join(_SIGN)} FROM members JOIN verdicts ON id = throw "
        f"WHERE alarm IN {LIST} AND throw NOT IN {LIST} AND {IS_FLAGGED}",
        listed(loosened),
        listed(judged),
    ):
        remaining[alarm].add(Sign(*sign))
    problems = {}
    for number, turnout, kept, is_closed, earlier in store.run(
        f"SELECT alarm_id, turnout, signs, {latest_entry('id', 'close')}, recurrence_of FROM alarms "
        f"WHERE throws > 0 OR {IS_WRITTEN_ON}"
    ):
        if signs := remaining[number] if number in loosened else {Sign(*sign) for sign in json.loads(kept)}:
            problems[number] = Problem(number, turnout, signs, bool(is_closed), earlier)
    return problems


def _numbered(store: Store, before: pd.Series, after: pd.Series, grown: list[Problem], known: set[int]) -> pd.Series:
    """Give each alarm that was gathered afresh the number that its first throws had, or else a new one."""
    is_afresh = (after > 0) & ~after.isin(known)
    numbers: dict[int, int] = {}
    taken = {0, *known}
    for alarm, earlier in dict.fromkeys(zip(after[is_afresh].tolist(), before[is_afresh].tolist(), strict=True)):
        if alarm not in numbers and earlier not in taken:
            numbers[alarm] = earlier
            taken.add(earlier)
    last_alarm = store.value("SELECT coalesce(max(alarm_id), 0) FROM alarms")
    for problem in grown:
        if problem.alarm_id not in known:
            if problem.alarm_id not in numbers:
                numbers[problem.alarm_id] = last_alarm = last_alarm + 1
            problem.alarm_id = numbers[problem.alarm_id]
    return after.map(numbers).fillna(after).astype(int)


def _returns(timeline: pd.DataFrame, alarms: pd.Series) -> pd.DataFrame:
    """For each flagged throw, whether it ``begins_spell``, and whether it ``is_return``, which opens an acknowledged alarm.

    A fault returns after a good throw in each direction. A warning only returns with a new spell.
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
    is_return = begins_spell | (since_last(~is_flagged, is_fault) >= FOLLOWS_WITHIN)
    return pd.DataFrame({"begins_spell": begins_spell, "is_return": is_return})


def describe_again(store: Store, alarm_ids: set[int]) -> None:
    """Describe these alarms by their flagged throws. One that has none keeps its last description, with a count of 0."""
    members = store.table(
        "SELECT alarm, id, throws.turnout, time, throws.moment, event_id, import, joined * is_return AS returned_after, "
        f"{', '.join(FROM_LEAD)} FROM members JOIN verdicts ON verdicts.id = throw JOIN throws USING (id) "
        f"WHERE alarm IN {LIST} AND {IS_FLAGGED} ORDER BY throws.moment, id",
        listed(alarm_ids),
    )
    store.run(
        f"UPDATE alarms SET throws = 0, returned_after = 0, last_import = NULL WHERE alarm_id IN {LIST}",
        listed(alarm_ids),
    )
    if len(members):
        news = members.groupby("alarm")[["returned_after", "import"]].max().rename(columns={"import": "last_import"})
        store.put("alarms", describe(members).join(news, on="alarm_id"))
