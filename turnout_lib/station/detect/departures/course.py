"""A flagged throw beside its reference, and how its run went: completed, stalled or cut."""

from functools import cached_property

import numpy as np
import pandas as pd

from turnout_lib.curves.container import INTERVAL_S
from turnout_lib.station.detect.chart_records import Compared
from turnout_lib.station.detect.columns import (
    COLUMN,
    DRIVE,
    EFFORT,
    LEVEL,
    LOAD_IN_AC_CURRENT,
    LOCKING_FROM,
    POWER,
    PROFILE,
    RUN,
    SIGNALS,
    UNLOCKED_AT,
    VOLTAGE,
    of_kind,
)
from turnout_lib.station.detect.departures.departure import Span
from turnout_lib.station.detect.measures import CONTACTS_OPEN_S, unit_of
from turnout_lib.station.detect.populations import is_alternating
from turnout_lib.station.detect.terms import COMPLETED, CUT, LIKE, LOCKING, STALLED, THROWING, UNLOCKING

#: Without a reference, stages are told from the time that machines with such a drive usually take.
TYPICAL_RUN_S = {"current": 3.3}
TYPICAL_AC_RUN_S = 5.0
#: A run this many times as long as usual is a stall if its load stays high, or if it lacks its step.
STALL_TIMES = 1.5
#: If both are so, this many times is enough.
SHORT_STALL_TIMES = 1.15
#: The least lasting rise that tells a stall from a slow throw.
LEAST_RISE = 0.035
#: A DC machine's clutch is slipping if, from this share of its usual run on, it draws this many times its usual final current.
AFTER_THE_THROW, FRICTION_TIMES = 0.93, 1.3
#: It is also slipping if it runs this many times as long as usual, at any current.
DC_STALL_TIMES = 2.0
#: A DC motor that runs long at this many times its usual current isn't turning.
SEIZED_TIMES = 3.2
#: A load that never rose is still held high if it ends this far over the expected level.
HELD_HIGH = 0.12
#: Whatever its length, a throw that didn't arrive was blocked if its load rose by this much and stayed so for this long.
BLOCKED_BY, BLOCKED_FOR_S = 0.2, 0.7
#: A run under the first share of the usual one didn't finish, even if a step follows. Without a step, the second share holds.
UNFINISHED, UNFINISHED_WITHOUT_STEP = 0.62, 0.78
#: A motor that draws under this share of its usual level, and never arrives, didn't run.
NEVER_RAN = 0.4
#: In power alone, a step as high as the running level looks like a run that is longer by the step's time, within this.
MERGED_WITHIN_S = 0.3
#: A spike of the first share of the running level is an inrush, and a dip of the second is a pause.
LEAST_INRUSH, PAUSE = 0.35, 0.9
#: A step or a peak moves with the level if their changes agree within this share.
WITH_THE_LEVEL = 0.25
#: Unlocking and locking each reach this much further into the run, since the edge of a fault is found only roughly.
STAGE_MARGIN = 0.03


def stage_at(share: np.ndarray) -> np.ndarray:
    """The stage that lies this share of the way through a throw."""
    return np.select(
        [share < UNLOCKED_AT + STAGE_MARGIN, share < LOCKING_FROM - STAGE_MARGIN], [UNLOCKING, THROWING], LOCKING
    )


class Course:
    """Throws with their ``values``, how far they lie ``outside`` their range, and which measure ``departs``.

    Those arrays have the shape (throws, measures). ``usual`` is the baseline, which reasons quote; it is NaN without a
    reference. ``expected`` adds the wear and the weather of the time, and is what stages and symptoms are judged against.
    """

    def __init__(
        self, throws: pd.DataFrame, compared: Compared, values: np.ndarray, outside: np.ndarray, departs: np.ndarray
    ) -> None:
        usual = compared.baseline
        self.throws = throws
        self.values = values
        self.usual = usual
        self.outside = outside
        self.departs = departs
        self.change = values - usual
        self.expected = usual.copy()
        self.expected[:, EFFORT] = values[:, EFFORT] - compared.change[:, : len(EFFORT)]
        self.start_s = self.fact("start_s")
        typical = throws["kind"].map(TYPICAL_RUN_S).fillna(TYPICAL_AC_RUN_S).to_numpy()
        self.expected_run_s = np.where(np.isnan(usual[:, RUN]), typical, np.exp(self.expected[:, RUN]))
        run_s = np.exp(values[:, RUN])
        step_s, self.usual_step_s = self.pair("step time")
        # In power alone, a load that eases before the motor stops can pass for a short step, where there is none.
        eased = (self.fact("kind") == "power") & self.departed("step time") & (step_s < self.usual_step_s)
        eased &= (run_s < self.expected_run_s - step_s / 2) & (run_s + step_s < self.expected_run_s + MERGED_WITHIN_S)
        self.run_s = run_s + eased * step_s
        self.step_s = ~eased * step_s
        self.stop_s = self.start_s + self.run_s
        self.times_as_long = self.run_s / self.expected_run_s
        self.longer = departs[:, RUN] & (outside[:, RUN] > 0)
        self.shorter = departs[:, RUN] & (self.run_s < self.expected_run_s - eased * MERGED_WITHIN_S)
        self.lacks_step = (self.step_s == 0) & (self.usual_step_s > 0)
        self.alternating = throws["kind"].map(is_alternating).to_numpy(dtype=bool)
        self.direct = self.fact("kind") == "current"
        self.run = Span(self.start_s, self.stop_s)
        self.units = {
            DRIVE: throws["kind"].map(unit_of).to_numpy(dtype=object),
            POWER: np.full(len(throws), "W", object),
        }

    def fact(self, name: str) -> np.ndarray:
        """A column of the throws."""
        return self.throws[name].to_numpy()

    def pair(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """A measure, and its usual value."""
        return self.values[:, COLUMN[name]], self.usual[:, COLUMN[name]]

    def departed(self, name: str) -> np.ndarray:
        """Whether a measure departs."""
        return self.departs[:, COLUMN[name]]

    def levels(self, signal: str) -> tuple[np.ndarray, np.ndarray]:
        """The running level in amperes or watts, and the usual one."""
        return np.exp(self.values[:, LEVEL[signal]]), np.exp(self.usual[:, LEVEL[signal]])

    def level_change(self, signal: str) -> np.ndarray:
        """The level over the expected one, as a logarithm. Against like machines it is 0 unless it departs, as machines differ."""
        change = (self.values - self.expected)[:, LEVEL[signal]]
        return change * (self.departs[:, LEVEL[signal]] | (self.fact("basis") != LIKE))

    def profiles(self, signal: str) -> tuple[np.ndarray, np.ndarray]:
        """Each part of the run in amperes or watts, and the usual ones."""
        level, usual_level = self.levels(signal)
        parts = PROFILE[signal]
        return np.exp(self.values[:, parts]) * level[:, None], np.exp(self.usual[:, parts]) * usual_level[:, None]

    def final(self, signal: str) -> np.ndarray:
        """The level shortly before the motor stops."""
        return self.profiles(signal)[0][:, -2]

    def shows_load(self, signal: str) -> np.ndarray:
        """How strongly a change of load shows in this signal, where power is 1."""
        return np.where(self.alternating & (signal == DRIVE), LOAD_IN_AC_CURRENT, 1)

    def seconds_at(self, share: np.ndarray | float) -> np.ndarray:
        """The seconds of its record at which a throw is this far through its own run."""
        return self.start_s + share * self.run_s

    def seconds_of_part(self, share: np.ndarray) -> np.ndarray:
        """The seconds of an edge of the profile, which ends just before the motor stops. A sample's time is its middle."""
        interval_s = np.maximum(self.fact("interval_s"), INTERVAL_S)
        length_s = np.exp(self.values[:, RUN]) - np.maximum(CONTACTS_OPEN_S, interval_s)
        return self.start_s + share * length_s - interval_s / 2

    def share_at(self, seconds: np.ndarray) -> np.ndarray:
        """How far through its own run a throw is at these seconds of its record."""
        return (seconds - self.start_s) / self.run_s

    @cached_property
    def in_power(self) -> np.ndarray:
        """Whether a stall shows more in the power than in the drive."""
        excess = {signal: self.final(signal) / self.levels(signal)[1] for signal in (DRIVE, POWER)}
        by_rise = self.fact("power rise") > self.fact("drive rise")
        return np.where(np.isnan(excess[POWER]), by_rise, excess[POWER] > excess[DRIVE])

    def of_load(self, drive: np.ndarray, power: np.ndarray) -> np.ndarray:
        """Each throw's value for the signal that shows its stall."""
        return np.where(self.in_power, power, drive)

    @cached_property
    def rise(self) -> np.ndarray:
        """The load's largest lasting rise, as a logarithm."""
        return self.of_load(self.fact("drive rise"), self.fact("power rise"))

    @cached_property
    def rise_s(self) -> np.ndarray:
        """The seconds of the record at which it comes."""
        return self.of_load(self.fact("drive rise_s"), self.fact("power rise_s"))

    @cached_property
    def held_at(self) -> tuple[np.ndarray, np.ndarray]:
        """The final level, and the usual running level, of the signal that shows a stall."""
        final = self.of_load(self.final(DRIVE), self.final(POWER))
        return final, self.of_load(self.levels(DRIVE)[1], self.levels(POWER)[1])

    @cached_property
    def held_over_expected(self) -> np.ndarray:
        """How far the final level is over the expected running level, as a logarithm."""
        return np.log(self.held_at[0]) - self.of_load(*(self.expected[:, LEVEL[signal]] for signal in (DRIVE, POWER)))

    @cached_property
    def held_from(self) -> np.ndarray:
        """How far through the usual run a stall began: at its rise, else at once if it is high, else at the usual end."""
        at = (self.rise_s - self.start_s) / self.expected_run_s
        over_usual = self.held_over_expected
        first_part = self.of_load(*(self.profiles(signal)[0][:, 0] for signal in (DRIVE, POWER)))
        high_at_once = (over_usual > 2 * LEAST_RISE) & (np.log(first_part / self.held_at[0]) > -over_usual / 2)
        rose = (self.rise >= LEAST_RISE / 2) & ~((self.rise < 0.4 * over_usual) & high_at_once)
        return np.select([rose, high_at_once], [at, 0], 1)

    @cached_property
    def held(self) -> Span:
        """The stretch of a stall."""
        return Span(self.start_s + np.minimum(self.held_from * self.expected_run_s, 0.98 * self.run_s), self.stop_s)

    @cached_property
    def dead(self) -> np.ndarray:
        """Whether the motor never ran."""
        level, usual = self.levels(DRIVE)
        hardly_ran = (level < NEVER_RAN * usual) & (self.times_as_long < UNFINISHED)
        return self.fact("dead") | (hardly_ran & ~self.fact("lost_phase"))

    @cached_property
    def starved(self) -> np.ndarray:
        """Whether too little flowed to turn the motor, for as long as the circuit stayed closed."""
        level, usual = self.levels(DRIVE)
        return (level < NEVER_RAN * usual) & (self.ending == STALLED) & ~self.fact("lost_phase")

    @cached_property
    def interrupted(self) -> np.ndarray:
        """Whether the motor paused, or drew a second inrush, as it does when it turns round."""
        spikes, dips = (self.values[:, of_kind(kind)] for kind in ("spike", "dip"))
        return self.fact("restarted") | ((spikes > LEAST_INRUSH) | (dips > PAUSE)).any(axis=1)

    @cached_property
    def blocked(self) -> np.ndarray:
        """Whether the motor was held until the blades were thrown back, which may be sooner than a throw would end."""
        least = BLOCKED_BY * self.of_load(self.shows_load(DRIVE), self.shows_load(POWER))
        rose = (self.rise > least) & (self.held_over_expected > least)
        held = self.stop_s - self.rise_s > BLOCKED_FOR_S
        # A throw of the usual length may have locked hard, and arrived, unless the record itself shows the way back.
        other_length = self.longer | self.shorter | (self.fact("came_back") & self.departs.any(axis=1))
        never_arrived = self.lacks_step | (self.fact("turned_back") & (self.step_s == 0) & other_length)
        return rose & held & never_arrived & ~self.step_merged & ~self.interrupted

    @cached_property
    def step_merged(self) -> np.ndarray:
        """Whether the step has risen to the running level or over it, and so was taken for the end of the run."""
        as_long_as_both = np.abs(self.run_s - self.expected_run_s - self.usual_step_s) < MERGED_WITHIN_S
        one_channel = np.char.count(self.fact("kind").astype(str), " ") == 0
        return one_channel & self.lacks_step & self.longer & as_long_as_both & ~self.fact("turned_back")

    @cached_property
    def stalled(self) -> np.ndarray:
        """Whether the motor was held, and no step followed."""
        over_usual = self.held_over_expected
        level_departs = self.of_load(self.departed("drive level"), self.departed("power level"))
        rose = (over_usual > LEAST_RISE / 2) & (self.rise > LEAST_RISE) & (self.held_from < SHORT_STALL_TIMES)
        held_high = rose | ((over_usual > HELD_HIGH) & level_departs)
        final, usual_final = (profile[:, -2] for profile in self.profiles(DRIVE))
        at_friction = self.direct & (
            ((final > FRICTION_TIMES * usual_final) & (self.held_from > AFTER_THE_THROW))
            | (self.times_as_long > DC_STALL_TIMES)
            | ((over_usual > np.log(SEIZED_TIMES)) & (self.times_as_long > SHORT_STALL_TIMES))
        )
        stalled = (
            ((self.times_as_long > STALL_TIMES) & (held_high | self.lacks_step))
            | ((self.times_as_long > SHORT_STALL_TIMES) & held_high & self.lacks_step)
            | at_friction
        )
        stalled &= ~self.fact("restarted")  # several runs are long without any stall; each is also judged by itself
        return self.fact("stalled") | self.blocked | (stalled & self.longer & (self.step_s == 0) & ~self.step_merged)

    @cached_property
    def cut(self) -> np.ndarray:
        """Whether the motor stopped before the end of the throw."""
        unfinished = self.times_as_long < np.where(self.step_s > 0, UNFINISHED, UNFINISHED_WITHOUT_STEP)
        early = self.shorter & (self.lacks_step | unfinished)
        return ((early | self.fact("brief")) & ~self.blocked) | self.dead

    @cached_property
    def ending(self) -> np.ndarray:
        """``COMPLETED``, ``STALLED`` or ``CUT``."""
        return np.select([self.cut, self.stalled], [CUT, STALLED], COMPLETED)

    @cached_property
    def ran_its_course(self) -> np.ndarray:
        """Whether it completed on all its phases, so that its parts are the usual parts."""
        return (self.ending == COMPLETED) & ~self.fact("lost_phase")

    def clipped(self, signal: str) -> np.ndarray:
        """Whether the inrush has all but gone. No motor starts without one, so the sensor must have cut it off."""
        inrush, usual = np.exp(self.pair(f"{signal} peak")) - self.levels(signal)
        return self.departed(f"{signal} peak") & (inrush < usual / 5)

    @cached_property
    def suspect_sensor(self) -> np.ndarray:
        """Whether one channel changed as a whole while the throw kept its time and its indication, as no load makes it."""
        change = self.change
        scaled = []
        for signal in SIGNALS:
            level, step, peak = (change[:, COLUMN[f"{signal} {name}"]] for name in ("level", "step", "peak"))
            alike = np.abs(np.where(self.direct & np.isnan(step), peak, step) - level) < WITH_THE_LEVEL * np.abs(level)
            scaled.append(self.departs[:, LEVEL[signal]] & (alike | (level < np.log(NEVER_RAN))))
        one_phase = self.fact("lost_phase") | (self.departed("imbalance") & self.departed("step gap"))
        no_volts = change[:, VOLTAGE] < np.log(NEVER_RAN)  # a motor can't turn on that
        on_time = (self.ending == COMPLETED) & ~self.departed("run") & ~np.isnan(change[:, RUN])
        indicated = ~self.lacks_step & ~self.fact("position_lost")
        one_signal = (scaled[0] != scaled[1]) & ~self.departed("voltage")
        return on_time & indicated & (one_signal | one_phase | no_volts | self.clipped(DRIVE) | self.clipped(POWER))
