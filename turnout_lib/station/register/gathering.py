"""Keep the stored alarms in step with the verdicts.

An alarm that nobody has written on is gathered afresh whenever its throws are judged again, and only its number is kept. One
that somebody has written on keeps its throws. A closed one takes no more, since the person who closed it can't have seen them.
"""

import json
from collections import defaultdict

import pandas as pd

from turnout_lib.station.alarms import FROM_LEAD, Problem, Sign, describe, gather, returns, signs, subjects
from turnout_lib.station.detect.terms import FLAGGED
from turnout_lib.station.register.journal import last_entry
from turnout_lib.station.register.store import LIST, Store, listed, now
from turnout_lib.station.register.worklist import IS_FLAGGED, IS_WRITTEN_ON, latest_entry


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
    # A throw stays in its alarm if somebody has written on that, or if the throw wasn't judged again.
    stays = before.isin(written_on) | (~is_judged & is_flagged & before.isin(known))
    subject_of = {number: problem.turnout for number, problem in known.items()}
    # It leaves if its alarm is now about something else: the whole station instead of one turnout, or the reverse.
    stays &= ~is_flagged | (before.map(subject_of) == subjects(timeline))
    # A half-copied file can show one fault and the whole file another. The second is not what the person wrote on.
    redrawn = timeline[stays & is_flagged & timeline["id"].map(members["has_new_curve"]).eq(1)]
    for place, sign in zip(redrawn.index, signs(redrawn), strict=True):
        stays[place] = known[before[place]].shows(sign)
    after, grown = gather(timeline.assign(alarm=before.where(stays, 0)), known.values())
    after = _numbered(store, before, after, grown, set(known))

    rows = [(one.alarm_id, one.turnout, json.dumps(sorted(one.signs)), one.recurrence_of) for one in grown]
    last_alarm = store.value("SELECT coalesce(max(alarm_id), 0) FROM alarms")
    store.put("alarms", pd.DataFrame(rows, columns=["alarm_id", "turnout", "signs", "recurrence_of"], dtype=object))
    store.run("UPDATE alarms SET raised = ? WHERE alarm_id > ?", now(), last_alarm)
    throws = pd.DataFrame({"throw": timeline["id"], "alarm": after})
    is_touched = is_judged | (after != before)
    store.put("members", throws.join(returns(timeline, after))[is_flagged & is_touched])
    store.run(
        f"UPDATE members SET joined = ?, digest = (SELECT digest FROM throws WHERE id = throw) WHERE throw IN {LIST}",
        last_entry(store),
        listed(timeline["id"][is_flagged & ~stays]),
    )
    describe_again(store, {*before[is_touched], *after[is_touched]} - {0})


def _problems(store: Store, regathered: set[int], judged: pd.Series) -> dict[int, Problem]:
    """The alarms that throws can join. The ``regathered`` ones forget what their newly ``judged`` throws showed before."""
    remaining = defaultdict(set)
    for alarm, *sign in store.run(
        "SELECT DISTINCT alarm, diagnosis, stage, symptom, coalesce(machine, 0) FROM members JOIN verdicts ON id = throw "
        f"WHERE alarm IN {LIST} AND throw NOT IN {LIST} AND {IS_FLAGGED}",
        listed(regathered),
        listed(judged),
    ):
        remaining[alarm].add(Sign(*sign))
    problems = {}
    for number, turnout, kept, is_closed, earlier in store.run(
        f"SELECT alarm_id, turnout, signs, {latest_entry('id', 'close')}, recurrence_of FROM alarms "
        f"WHERE throws > 0 OR {IS_WRITTEN_ON}"
    ):
        if shown := remaining[number] if number in regathered else {Sign(*sign) for sign in json.loads(kept)}:
            problems[number] = Problem(number, turnout, shown, bool(is_closed), earlier)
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


def describe_again(store: Store, alarm_ids: set[int]) -> None:
    """Describe these alarms by their flagged throws. One that has none keeps its last description, with a count of 0."""
    members = store.table(
        "SELECT alarm, id, throws.turnout, time, throws.moment, event_id, import, joined * is_return AS returned_after, "
        f"is_return, coalesce(second_diagnosis, '') AS second_diagnosis, {', '.join(FROM_LEAD)} "
        "FROM members JOIN verdicts ON verdicts.id = throw JOIN throws USING (id) "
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
