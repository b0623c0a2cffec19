"""Where a signal's profile differs most from its usual one, and whether that is one part of the run or all of it."""

import numpy as np

from turnout_lib.station.detect import terms
from turnout_lib.station.detect.columns import CENTRES, EDGES, LEVEL, LOCKING_FROM, PROFILE, UNLOCKED_AT
from turnout_lib.station.detect.departures.course import Course, stage_at
from turnout_lib.station.detect.departures.departure import Span
from turnout_lib.station.detect.motor import first_true, last_true

#: A hump reaches as far as the profile keeps this share of its height.
FOOT = 0.4
#: One that covers this share of the run is a change of the level.
WHOLE_RUN = 0.8
#: A hump accounts for a longer throw if its load is at least this share of that difference.
EXPLAINS_TIME = 0.25
#: A hump that opens the run is in unlocking if it ends by the first share of the travel. One that closes the run is in locking
#: if it begins after the second.
OPENS_UNTIL, CLOSES_FROM = 0.5, 0.6
#: A profile that goes up and down this many times is waves.
SWINGS = 1.5
#: A hump that is over within this time, and before the motor stops, is narrow.
NARROW_S = 0.55


class Hump:
    """The largest difference of each throw's profile. A hollow is a hump of negative ``height``.

    Attributes
    ----------
    whole, local : ndarray of bool
        Whether the level departs throughout, or only a part of the run does.
    top : ndarray of int
        The part of the profile that differs most.
    height, level_change : ndarray
        That difference and the level's, from what was expected, as logarithms.
    swings : ndarray of bool
        Whether the difference goes up and down while the blades move.
    explains_time : ndarray of bool
        Whether a longer throw spent its extra time here.
    """

    def __init__(self, course: Course, signal: str) -> None:
        self.signal = signal
        self.level_change = course.level_change(signal)
        parts_depart = course.departs[:, PROFILE[signal]]
        level_departs = course.departs[:, LEVEL[signal]] | self._only_stands_out(course)
        difference = self._difference(course, level_departs)
        counted = difference * (parts_depart | level_departs[:, None])
        self.top = np.abs(counted).argmax(axis=1)
        self.height = counted[np.arange(len(counted)), self.top]
        raised = difference * np.sign(self.height)[:, None] > FOOT * np.abs(self.height)[:, None]
        self.whole = level_departs & (~parts_depart.any(axis=1) | (raised.mean(axis=1) >= WHOLE_RUN))
        self.local = parts_depart.any(axis=1) & ~self.whole & (self.height != 0)

        left, right = _edges(raised, self.top)
        times = np.maximum(course.times_as_long, 1)
        self.span = Span(
            course.seconds_of_part(left), np.where(right < 1, course.seconds_of_part(right), course.stop_s)
        )
        self.narrow = ((right - left) * course.run_s < NARROW_S) & (right < 1)
        self.stage = _stage(left, right, times)
        self.swings = _swings(difference, self.height)
        heavy_enough = self.height / course.shows_load(signal) > EXPLAINS_TIME * np.log(times)
        self.explains_time = self.local & course.longer & heavy_enough & (self.stage != terms.THROWING)

    def _only_stands_out(self, course: Course) -> np.ndarray:
        """The profile is relative to the level, so a part that stayed as it was departs when all the rest has moved."""
        parts = PROFILE[self.signal]
        furthest = np.abs(course.outside[:, parts]).argmax(axis=1)
        change = course.change[np.arange(len(furthest)), parts[furthest]]
        return course.departs[:, parts].any(axis=1) & (np.abs(change + self.level_change) < np.abs(change) / 2)

    def _difference(self, course: Course, level_departs: np.ndarray) -> np.ndarray:
        """Each part's change. The inrush is left out where it only seems to move, as when the run's length has changed."""
        parts = PROFILE[self.signal]
        difference = np.nan_to_num(course.change[:, parts] + self.level_change[:, None])
        moved = (course.longer[:, None] & (difference < 0)) | (course.shorter[:, None] & (difference > 0))
        doubtful = moved & (CENTRES < UNLOCKED_AT)
        doubtful[:, 0] |= ~course.departs[:, parts[0]]
        return np.where(doubtful & ~level_departs[:, None], 0, difference)


def _edges(raised: np.ndarray, top: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The shares of the run between which the ``raised`` parts around the ``top`` lie."""
    part = np.arange(len(CENTRES))
    before = ~raised & (part < top[:, None])
    after = ~raised & (part > top[:, None])
    first = np.where(before.any(axis=1), last_true(before) + 1, 0)
    end = np.where(after.any(axis=1), first_true(after), len(CENTRES))
    return EDGES[first], EDGES[end]


def _stage(left: np.ndarray, right: np.ndarray, times_as_long: np.ndarray) -> np.ndarray:
    """A hump that opens or closes the run belongs to that end. Extra time is taken to be spent inside it."""
    opens = (left < UNLOCKED_AT) & (1 - (1 - right) * times_as_long <= OPENS_UNTIL)
    closes = (right >= EDGES[-3]) & (left * times_as_long >= CLOSES_FROM)
    return np.select([opens, closes], [terms.UNLOCKING, terms.LOCKING], stage_at((left + right) / 2))


def _swings(difference: np.ndarray, height: np.ndarray) -> np.ndarray:
    moving = difference[:, (CENTRES > UNLOCKED_AT) & (CENTRES < LOCKING_FROM)]
    extent = np.ptp(moving, axis=1)
    up_and_down = np.abs(np.diff(moving, axis=1)).sum(axis=1)
    return (up_and_down > SWINGS * 2 * extent) & (extent > np.abs(height) / 2)
