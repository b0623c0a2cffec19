"""Departures with a harmless cause that the throw itself, or the log of visits, shows. Each excuse has its limits."""

import numpy as np
import pandas as pd

from turnout_lib.station.detect import terms
from turnout_lib.station.detect.columns import COLUMN, DRIVE, LEVEL, SIGNALS, UNLOCKED_AT, of_kind
from turnout_lib.station.detect.departures.course import LEAST_INRUSH, Course
from turnout_lib.station.detect.motor import SHORTEST_RUN_S
from turnout_lib.station.detect.positions import MOST_LATELY, RETURNS, STARTS_IN_X, lately

#: Where the direction doesn't say so, a restart is a reversal only if the run's length differs by this share.
OTHER_LENGTH = 0.12
#: There and back takes at most this many times a whole throw.
THERE_AND_BACK = 2.4
#: A motor that works this many times as hard as usual, for this share of its run, was reversed because it was blocked.
BLOCKED, BLOCKED_SHARE = {"alternating": 1.1, "other": 1.35}, 0.3
#: A throw back begins within this time of the end of the throw that it reverses.
REVERSED_WITHIN_S = 8.0
#: A test gauge stops the blades near the end of their travel. Only a DC machine's friction current is tested sooner.
GAUGE_FROM = 0.7
#: No routine raises the step this far over its range.
DOUBLED_STEP = 0.4
_NO_DIRECTION = ("", "X-X")


def neighbours(rows: pd.DataFrame, unfinished: pd.Series) -> pd.DataFrame:
    """What the throws before and after each one say of it.

    ``thrown_back``: the next throw goes the other way at once. That next one ``throws_back``.
    ``came_back``: its own record shows the way back.
    ``turned_back``: it was thrown back, or came back.
    ``after_unfinished``: the throw before it stopped part-way, on the same day.
    ``reverses_often``: by the end of its day, its turnout is over the budget for reversals.
    """
    by_record = rows.assign(unfinished=unfinished & ~rows["absent"] & ~rows["spare"]).groupby("record")
    throws = rows[["record", "turnout", "time", "day", "heading", "direction", "in_test"]]
    throws = throws.drop_duplicates("record").set_index("record")
    throws = throws.join(by_record[["record_s", "unfinished", "restarted"]].max().astype(float))
    turnout = pd.Series(pd.factorize(throws["turnout"])[0], throws.index).where(throws["turnout"] != "")
    later = throws[["time", "heading"]].groupby(turnout).shift(-1)
    pause_s = (later["time"] - throws["time"]) / pd.Timedelta(seconds=1) - throws["record_s"]
    thrown_back = (pause_s <= REVERSED_WITHIN_S) & ((later["heading"] != throws["heading"]) | (throws["heading"] == ""))
    earlier = throws[["day", "unfinished"]].assign(thrown_back=thrown_back * 1.0).groupby(turnout).shift()
    returned = throws["direction"].isin(RETURNS)
    reversals = (returned | (throws["restarted"] > 0) | (thrown_back & (throws["unfinished"] > 0))) & ~throws["in_test"]
    count = lately(reversals, turnout)
    of_record = {
        "thrown_back": thrown_back,
        "throws_back": earlier["thrown_back"] == 1,
        "turned_back": thrown_back | returned,
        "came_back": returned,
        "after_unfinished": (earlier["unfinished"] == 1) & (earlier["day"] == throws["day"]),
        "reverses_often": count.groupby([turnout, throws["day"]]).transform("max").fillna(count) > MOST_LATELY,
    }
    found = pd.DataFrame(of_record).loc[rows["record"]].set_axis(rows.index)
    # A crossover's machine that stopped short can't have fed the next one: the run after it is the way back.
    runs_on = (rows["record"] == rows["record"].shift(-1)) & ~rows["absent"].shift(-1, fill_value=True)
    stopped = unfinished & runs_on & (rows["machines"] > 1)
    found["thrown_back"] |= stopped
    found["throws_back"] |= stopped.shift(fill_value=False)
    found["came_back"] |= rows["spare"]
    found["turned_back"] |= runs_on & (rows["machines"] > 1) | rows["spare"]
    return found


def routine_causes(course: Course, leading: pd.DataFrame) -> np.ndarray:
    """For each throw, the key in ``reasons.CAUSES`` of what explains it, if anything does. ``leading`` describes each."""
    step_height = np.any([course.outside[:, COLUMN[f"{signal} step"]] > DOUBLED_STEP for signal in SIGNALS], axis=0)
    sound = ~course.dead & ~course.fact("lost_phase") & ~(step_height & (course.fact("kind") != "power"))
    is_new_machine = course.fact("renewal_day") & ~course.fact("unlike") & ~course.fact("wrong_pair")
    conditions = {
        "test": _tested(course, leading),
        "reversed": _reversed(course),
        "from midway": _from_midway(course),
        "replacement day": is_new_machine & (course.ending == terms.COMPLETED),
    }
    causes = np.select([sound & condition for condition in conditions.values()], list(conditions), "")
    causes = np.where((causes == "reversed") & course.fact("reverses_often"), "repeated", causes)
    return np.where((course.fact("label") == terms.NORMAL) & np.isin(causes, ("", "repeated")), "confirmed", causes)


def _tested(course: Course, leading: pd.DataFrame) -> np.ndarray:
    """In a logged test, a gauge stops the blades on purpose, or makes them hard to lock. Nothing else is excused."""
    timed = course.fact("test_timed")
    stalled = course.stalled & (course.held_from >= np.where(timed & course.direct, UNLOCKED_AT, GAUGE_FROM))
    hard_to_lock = (leading["stage"] == terms.LOCKING) & leading["symptom"].isin([terms.HIGH, terms.LONG])
    gauged = timed & hard_to_lock.to_numpy()
    return course.fact("in_test") & (stalled | gauged)


def _unblocked(course: Course) -> np.ndarray:
    """Whether the motor ran at about its usual level."""
    easy = np.ones(len(course.values), dtype=bool)
    for signal in SIGNALS:
        profile, usual = course.profiles(signal)
        most = np.where(course.alternating & (signal == DRIVE), BLOCKED["alternating"], BLOCKED["other"])
        after_inrush = course.run_s[:, None] * np.linspace(0, 1, profile.shape[1]) > SHORTEST_RUN_S
        drift = np.exp(np.maximum(course.expected - course.usual, 0)[:, LEVEL[signal]])
        hard = after_inrush & (profile > (most * drift * np.quantile(usual, 0.75, axis=1))[:, None])
        easy &= hard.mean(axis=1) < BLOCKED_SHARE
    return easy


def _reversed(course: Course) -> np.ndarray:
    """The operator sent the blades back: within this record, or with the next."""
    direction = course.fact("direction")
    other_length = course.longer | course.shorter
    clearly_other = other_length & (np.abs(course.times_as_long - 1) > OTHER_LENGTH)
    # Blades that have unlocked can show their old position again only by being driven back.
    came_back = np.isin(direction, RETURNS) & (
        course.interrupted | (other_length & (course.times_as_long > UNLOCKED_AT))
    )
    second_inrush = (course.values[:, of_kind("spike")] > LEAST_INRUSH).any(axis=1)
    twice_started = course.fact("restarted") | (np.isin(direction, _NO_DIRECTION) & second_inrush)
    as_far_back = np.abs(course.share_at(course.fact("restart_s")) - 0.5) < OTHER_LENGTH / 2
    twice_started &= (clearly_other | as_far_back | (course.fact("machines") > 1)) & ~course.lacks_step
    stopped_to_return = course.cut & course.fact("thrown_back")
    ran = (
        (course.times_as_long < THERE_AND_BACK)
        & (course.run_s < course.fact("cut_off_s"))
        & (course.fact("starts") <= 2 * course.fact("machines"))
        & (course.interrupted | ~course.stalled)
        & _unblocked(course)
    )
    return ran & (came_back | twice_started | stopped_to_return)


def _from_midway(course: Course) -> np.ndarray:
    """Blades that start from part-way have less far to go."""
    from_nowhere = np.isin(course.fact("direction"), STARTS_IN_X) & ~course.fact("position_strays")
    midway = course.fact("after_unfinished") | course.fact("throws_back") | from_nowhere
    arrived = ~course.lacks_step & ~course.fact("position_lost")
    shown = (course.step_s > 0) | course.fact("throws_back") | from_nowhere
    return midway & course.shorter & arrived & shown & _unblocked(course)
