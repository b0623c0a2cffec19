"""Departures with a harmless cause that the throw itself, or the log of visits, shows."""

import numpy as np
import pandas as pd

from turnout_lib.station.detect import terms
from turnout_lib.station.detect.columns import COLUMN, DRIVE, LEVEL, SIGNALS, UNLOCKED_AT
from turnout_lib.station.detect.departures.course import Course
from turnout_lib.station.detect.evident import CUT_OFF_S

#: A second inrush reaches this share of the first, and stands this share of the running level over it.
SECOND_INRUSH, LEAST_INRUSH = 0.55, 0.35
#: Where the direction doesn't say so, a restart is a reversal only if the run's length differs by this share.
OTHER_LENGTH = 0.12
#: A dip of this share is the pause before the motor turns round.
PAUSE = 0.9
#: There and back takes at most this many times a whole throw.
THERE_AND_BACK = 2.4
#: A motor that works this many times as hard as usual for a quarter of its run was reversed because it was blocked.
BLOCKED = {"alternating": 1.1, "other": 1.35}
#: A throw back begins within this time of the end of the throw that it reverses.
REVERSED_WITHIN_S = 8.0
#: A test gauge stops the blades near the end of their travel. Only a DC machine's friction current is tested sooner.
GAUGE_FROM = 0.7
#: No routine raises the step this far over its range.
DOUBLED_STEP = 0.4
_RETURNS = ("N-N", "R-R")
_UNTOLD = ("", "X-X")


def neighbours(throws: pd.DataFrame, unfinished: pd.Series) -> pd.DataFrame:
    """Whether each throw is ``thrown_back`` at once by the next of its turnout, and whether it starts ``from_midway``."""
    turnout = throws["turnout"].where(throws["turnout"] != "")
    own = throws[["time", "heading", "record_s"]].assign(unfinished=unfinished.astype(float)).groupby(turnout)
    later = own.shift(-1)
    earlier = own.shift(1)
    pause_s = (later["time"] - throws["time"]) / pd.Timedelta(seconds=1) - throws["record_s"]
    other_way = (later["heading"] != throws["heading"]) | (throws["heading"] == "")
    return pd.DataFrame(
        {
            "thrown_back": (pause_s <= REVERSED_WITHIN_S) & other_way,
            "from_midway": (earlier["unfinished"] == 1) & (earlier["time"].dt.normalize() == throws["day"]),
        }
    )


def routine_causes(course: Course, leading: pd.DataFrame) -> np.ndarray:
    """For each throw, the wording of what explains it, or an empty string. ``leading`` is its leading departure."""
    step_height = np.any([course.outside[:, COLUMN[f"{signal} step"]] > DOUBLED_STEP for signal in SIGNALS], axis=0)
    sound = ~course.dead & ~course.fact("lost_phase") & ~(step_height & (course.fact("kind") != "power"))
    conditions = {
        "test": _tested(course, leading),
        "reversed": _reversed(course),
        "from midway": _from_midway(course),
        "replacement day": course.fact("renewal_day") & ~course.fact("unlike") & (course.ending == terms.COMPLETED),
    }
    causes = np.select([sound & condition for condition in conditions.values()], list(conditions), "")
    return np.where(course.fact("label") == terms.NORMAL, np.where(causes == "", "confirmed", causes), causes)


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
        after_inrush = course.run_s[:, None] * np.linspace(0, 1, profile.shape[1]) > 0.4
        drift = np.exp(np.maximum(course.expected - course.usual, 0)[:, LEVEL[signal]])
        hard = after_inrush & (profile > (most * drift * np.quantile(usual, 0.75, axis=1))[:, None])
        easy &= hard.mean(axis=1) < 0.3
    return easy


def _reversed(course: Course) -> np.ndarray:
    """The operator sent the blades back: within this record, or with the next."""
    interrupted = np.zeros(len(course.values), dtype=bool)
    restarted = interrupted.copy()
    for signal in SIGNALS:
        spike = course.pair(f"{signal} spike")[0]
        peak = np.exp(course.pair(f"{signal} peak")[0])
        interrupted |= (spike > LEAST_INRUSH) | (course.pair(f"{signal} dip")[0] > PAUSE)
        restarted |= (spike > LEAST_INRUSH) & ((1 + spike) * course.levels(signal)[0] > SECOND_INRUSH * peak)
    direction = course.fact("direction")
    other_length = course.longer | course.shorter
    clearly_other = other_length & (np.abs(course.times_as_long - 1) > OTHER_LENGTH)
    # Blades that have unlocked can show their old position again only by being driven back.
    came_back = np.isin(direction, _RETURNS) & (interrupted | (other_length & (course.times_as_long > UNLOCKED_AT)))
    twice_started = np.isin(direction, _UNTOLD) & restarted & clearly_other & ~course.lacks_step
    stopped_to_return = course.cut & course.fact("thrown_back")
    ran = (course.times_as_long < THERE_AND_BACK) & (course.run_s < CUT_OFF_S) & _unblocked(course)
    return ran & (came_back | twice_started | stopped_to_return)


def _from_midway(course: Course) -> np.ndarray:
    """Blades that start from part-way have less far to go."""
    midway = course.fact("from_midway") | np.isin(course.fact("direction"), ("X-N", "X-R"))
    arrived = ~course.lacks_step & ~course.fact("position_lost")
    shown = (course.step_s > 0) | np.isin(course.fact("direction"), ("X-N", "X-R"))
    return midway & course.shorter & arrived & shown & _unblocked(course)
