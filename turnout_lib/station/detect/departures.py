"""What is wrong with each flagged throw: a list of departures, each with its stage, symptom, size and stretch.

One change of a curve moves many measures. Each function here states one kind of departure, and says when it is only a
side effect of another. The largest that remains leads.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.station.detect import terms
from turnout_lib.station.detect.columns import (
    CENTRES,
    COLUMN,
    DRIVE,
    EDGES,
    LEVEL,
    LOAD_IN_AC_CURRENT,
    LOCKING_FROM,
    PROFILE,
    RIPPLE_SPANS,
    RUN,
    SIGNALS,
    UNLOCKED_AT,
)
from turnout_lib.station.detect.course import MERGED_WITHIN_S, Course, stage_at
from turnout_lib.station.detect.measures import SETTLED_S
from turnout_lib.station.detect.motor import first_true, last_true

#: A departure of this size is a fault and not a warning. AC current shows load weakly, so there half of it is.
GROSS = 0.26
#: What outranks any measured difference.
DECISIVE = 10.0
#: A hump reaches as far as the profile keeps this share of its height. One that covers this share of the run is the level.
HUMP_FOOT, WHOLE_RUN = 0.4, 0.8
#: A hump accounts for a longer throw if it is at least this share of that difference.
HUMP_EXPLAINS = 0.25
#: A hump from the start is unlocking's if it ends by this share of the travel; one to the end is locking's from that.
OPENS_UNTIL, CLOSES_FROM = 0.5, 0.6
#: A dip or a spike is brief if it is this many times the change of the part of the run that holds it.
BRIEF = 1.15
#: A fall that is over within this time is a dip.
NARROW_S = 0.55
#: A profile that goes up and down this many times is waves.
SWINGS = 1.5
#: Ripple is told from peak to peak, which is this many standard deviations.
PEAK_TO_PEAK = 4
#: A fall to less than this share of the usual level is a drop-out, however long; so is a narrow one by this share.
DROP_OUT = 0.3
#: A motor that stops early at this many times its usual level has a short circuit.
SHORT_CIRCUIT = 2.5


@dataclass
class Departure:
    """One kind of departure, for all throws: each field is an array with a value for each, or one value for all.

    ``size`` is a relative difference, such as the logarithm of a ratio. ``wording`` names the sentence that tells it, with
    ``value``, ``usual`` and ``unit``. A ``companion`` is told, but never leads. ``drift`` is how far wear and
    weather had already taken the usual value, as a logarithm.
    """

    present: np.ndarray
    wording: str
    stage: Any
    symptom: Any
    size: Any
    from_s: Any
    to_s: Any
    value: Any = np.nan
    usual: Any = np.nan
    unit: Any = ""
    at_s: Any = np.nan
    gross: Any = GROSS
    companion: Any = False
    drift: Any = 0.0


def find_departures(course: Course, more: list[Departure]) -> pd.DataFrame:
    """A row for each departure, with the ``row`` of its throw; those of one throw are together, the leading one first."""
    with np.errstate(invalid="ignore", divide="ignore"):
        humps = [_Hump(course, signal) for signal in SIGNALS]
        found = [*_unfinished(course), *_phases(course), *_timing(course, humps), *_indication(course), *more]
        for hump in humps:
            found += _of_signal(course, hump)
    rows = [np.flatnonzero(departure.present) for departure in found]
    columns = {
        name: np.concatenate([_at(getattr(departure, name), at) for departure, at in zip(found, rows, strict=True)])
        for name in vars(found[0])
        if name != "present"
    }
    table = pd.DataFrame(columns).assign(row=np.concatenate(rows))
    return table.sort_values(["row", "companion", "size"], ascending=[True, True, False], ignore_index=True)


def _at(field: Any, rows: np.ndarray) -> np.ndarray:
    return field[rows] if isinstance(field, np.ndarray) else np.full(len(rows), field)


def _high_or_low(change: np.ndarray) -> np.ndarray:
    return np.where(change > 0, terms.HIGH, terms.LOW)


def _unfinished(course: Course) -> Iterator[Departure]:
    """Throws that never ran, stopped early or stalled."""
    level, usual_level = course.levels(DRIVE)
    unit = course.units[DRIVE]
    usual_run_s = np.exp(course.usual[:, RUN])
    usual_stop_s = np.fmax(course.start_s + usual_run_s, course.fact("record_s"))
    lengthening = np.abs(np.log(course.times_as_long))
    yield Departure(course.dead, "dead", terms.START, terms.MISSING, 2 * DECISIVE, 0.0, usual_stop_s)

    cut = course.cut & ~course.dead
    shorted = cut & (course.run_s < 1) & (level > SHORT_CIRCUIT * usual_level) & ~course.fact("lost_phase")
    yield Departure(
        shorted, "level", terms.START, terms.HIGH, DECISIVE, course.start_s, course.stop_s, level, usual_level, unit
    )
    stage = np.where(course.run_s < SETTLED_S, terms.START, stage_at(course.times_as_long))
    size = np.maximum(lengthening, GROSS)
    yield Departure(cut, "cut", stage, terms.SHORT, size, course.stop_s, usual_stop_s, course.run_s, usual_run_s)

    stalled = course.ending == terms.STALLED
    held, usual = course.held_at
    from_s = np.minimum(course.start_s + course.held_from * course.expected_run_s, course.stop_s - 0.1)
    stage = stage_at(course.held_from)
    over_usual = np.log(held / usual)
    unit = course.of_load(unit, course.units["power"])
    yield Departure(stalled, "run", stage, terms.LONG, size, from_s, course.stop_s, course.run_s, usual_run_s)
    is_high = stalled & ~(over_usual < 0.02)
    size = np.nan_to_num(over_usual)
    yield Departure(is_high, "held", stage, terms.HIGH, size, from_s, course.stop_s, held, usual, unit, from_s)


def _phases(course: Course) -> Iterator[Departure]:
    """A phase that is lost, or out of balance."""
    lost = course.fact("lost_phase")
    imbalance, usual = course.pair("imbalance")
    stage = np.select([course.run_s < 2, imbalance < 0.9], [terms.START, terms.THROWING], terms.WHOLE)
    yield Departure(lost, "lost phase", stage, terms.MISSING, 1.5 * DECISIVE, course.start_s, course.stop_s)
    uneven = course.departed("imbalance") & ~lost & ~course.cut
    symptom = _high_or_low(course.change[:, LEVEL[DRIVE]])
    size = imbalance - usual
    yield Departure(
        uneven, "imbalance", terms.WHOLE, symptom, size, course.start_s, course.stop_s, imbalance, usual, gross=0.2
    )


def _ran_its_course(course: Course) -> np.ndarray:
    return (course.ending == terms.COMPLETED) & ~course.fact("lost_phase")


class _Hump:
    """Where one signal's profile differs most from its usual one."""

    def __init__(self, course: Course, signal: str) -> None:
        self.signal = signal
        parts = PROFILE[signal]
        every = np.arange(len(course.values))
        self.departs = course.departs[:, parts].any(axis=1)
        # The profile is relative to the level, so a part that stayed as it was stands out when the rest has moved.
        level_change = (course.values - course.expected)[:, LEVEL[signal]]
        furthest = course.change[:, parts][every, np.abs(course.outside[:, parts]).argmax(axis=1)]
        stayed = self.departs & (np.abs(furthest + level_change) < np.abs(furthest) / 2)
        level_departs = course.departs[:, LEVEL[signal]] | stayed
        self.level_change = level_change
        difference = np.nan_to_num(course.change[:, parts] + level_change[:, None])
        # A longer run leaves its inrush and its own humps sooner, and a shorter one later.
        inrush_moved = (course.longer[:, None] & (difference < 0)) | (course.shorter[:, None] & (difference > 0))
        doubtful = (inrush_moved & (CENTRES < UNLOCKED_AT)) | (~course.departs[:, parts] & (EDGES[1] > CENTRES))
        difference = np.where(doubtful & ~level_departs[:, None], 0, difference)
        counted = course.departs[:, parts] | level_departs[:, None]
        self.top = (np.abs(difference) * counted).argmax(axis=1)
        self.height = difference[every, self.top] * counted[every, self.top]
        raised = difference * np.sign(self.height)[:, None] > HUMP_FOOT * np.abs(self.height)[:, None]
        self.whole = level_departs & (~self.departs | (raised.mean(axis=1) >= WHOLE_RUN))
        self.local = self.departs & ~self.whole & (self.height != 0)

        place = np.arange(len(CENTRES))
        before = ~raised & (place < self.top[:, None])
        after = ~raised & (place > self.top[:, None])
        self.left = EDGES[np.where(before.any(axis=1), last_true(before) + 1, 0)]
        self.right = EDGES[np.where(after.any(axis=1), first_true(after), len(CENTRES))]
        moving = difference[:, (CENTRES > UNLOCKED_AT) & (CENTRES < LOCKING_FROM)]
        travel = np.abs(np.diff(moving, axis=1)).sum(axis=1)
        self.swings = (travel > SWINGS * 2 * np.ptp(moving, axis=1)) & (
            np.ptp(moving, axis=1) > np.abs(self.height) / 2
        )

        # Extra time is spent in the hump, so its far edge is told by what is left of the run. A hump that opens or closes
        # the run belongs to that end, however far it reaches.
        times = np.maximum(course.times_as_long, 1)
        opens = (self.left < UNLOCKED_AT) & (1 - (1 - self.right) * times <= OPENS_UNTIL)
        closes = (self.right >= EDGES[-3]) & (self.left * times >= CLOSES_FROM)
        self.stage = np.select(
            [opens, closes], [terms.UNLOCKING, terms.LOCKING], stage_at((self.left + self.right) / 2)
        )
        load = self.height / np.where(course.alternating & (signal == DRIVE), LOAD_IN_AC_CURRENT, 1)
        self.explains_time = (
            self.local & course.longer & (load > HUMP_EXPLAINS * np.log(times)) & (self.stage != terms.THROWING)
        )


def _timing(course: Course, humps: list[_Hump]) -> Iterator[Departure]:
    """A throw that is slow or quick, or whose motor starts late."""
    change = np.log(course.times_as_long)
    drift = course.change[:, RUN] - change
    present = (course.longer | course.shorter) & _ran_its_course(course) & ~course.step_merged
    symptom = np.where(course.longer, terms.LONG, terms.SHORT)
    from_s, to_s = course.start_s, np.fmax(course.stop_s, course.start_s + course.expected_run_s)
    stage = np.full(len(change), terms.WHOLE, dtype=object)
    located = np.zeros(len(change), dtype=bool)
    for hump in humps:
        here = hump.explains_time
        stage[here] = hump.stage[here]
        from_s = np.where(here, course.start_s + hump.left * course.run_s, from_s)
        to_s = np.where(here, course.start_s + hump.right * course.run_s, to_s)
        located |= here
    usual_s = np.exp(course.usual[:, RUN])
    yield Departure(
        present,
        "run",
        stage,
        symptom,
        np.abs(change),
        from_s,
        to_s,
        course.run_s,
        usual_s,
        companion=located,
        drift=drift,
    )

    lead_in, usual = course.pair("lead-in")
    late = course.departed("lead-in") & ~course.dead
    size = (lead_in - usual) / course.expected_run_s
    yield Departure(
        late, "lead-in", terms.START, terms.LONG, size, course.start_s - lead_in, course.start_s, lead_in, usual
    )


def _indication(course: Course) -> Iterator[Departure]:
    """A step that is missing, of another height or length, broken, or on other phases."""
    stage = terms.INDICATION
    span = course.stop_s, course.stop_s + np.fmax(course.step_s, course.usual_step_s)
    completed = _ran_its_course(course)
    missing = course.lacks_step & ~course.step_merged & ~course.dead
    companion = ~completed
    yield Departure(
        missing & ~course.cut,
        "no step",
        stage,
        terms.MISSING,
        1.0,
        *span,
        usual=course.usual_step_s,
        companion=companion,
    )

    final, usual = course.final(DRIVE), np.exp(course.pair("drive step")[1])
    merged_from_s = course.stop_s - course.usual_step_s
    size = np.maximum(np.log(final / usual), GROSS)
    unit = course.units[DRIVE]
    yield Departure(
        course.step_merged & completed,
        "step",
        stage,
        terms.HIGH,
        size,
        merged_from_s,
        course.stop_s,
        final,
        usual,
        unit,
    )

    has_step = completed & (course.step_s > 0)
    for signal in SIGNALS:
        change = course.change[:, COLUMN[f"{signal} step"]]
        with_the_level = np.abs(change - course.change[:, LEVEL[signal]]) < np.abs(change) / 4
        present = has_step & course.departed(f"{signal} step")
        step, usual = np.exp(course.pair(f"{signal} step"))
        companion = with_the_level & course.departs[:, LEVEL[signal]]
        unit = course.units[signal]
        yield Departure(
            present, "step", stage, _high_or_low(change), np.abs(change), *span, step, usual, unit, companion=companion
        )

    times = course.step_s / course.usual_step_s
    symptom = np.where(times > 1, terms.LONG, terms.SHORT)
    present = has_step & course.departed("step time")
    size = np.abs(np.log(times))
    companion = course.departs[:, RUN] & (np.abs(np.log(times / course.times_as_long)) < size / 2)
    ends_as_usual = np.abs(course.run_s + course.step_s - course.expected_run_s - course.usual_step_s) < MERGED_WITHIN_S
    companion |= course.departs[:, RUN] & ends_as_usual  # only the edge between the run and the step has moved
    yield Departure(
        present,
        "step time",
        stage,
        symptom,
        size,
        *span,
        course.step_s,
        course.usual_step_s,
        gross=0.6,
        companion=companion,
    )
    phases, usual = course.pair("step phases")
    present = has_step & course.departed("step phases")
    yield Departure(present, "step phases", stage, _high_or_low(phases - usual), GROSS, *span, phases, usual)
    depth, usual = course.pair("step dip")
    present = has_step & course.departed("step dip")
    yield Departure(present, "step dip", stage, terms.ROUGH, depth - usual, *span, depth, usual, gross=0.5)


def _of_signal(course: Course, hump: _Hump) -> Iterator[Departure]:
    """A signal's level, hump, ripple, waves, dips, spikes and peak, in throws that ran their course."""
    signal = hump.signal
    unit = course.units[signal]
    level, usual_level = course.levels(signal)
    ran = _ran_its_course(course) & ~course.step_merged
    gross = np.where(course.alternating & (signal == DRIVE), GROSS / 2, GROSS)
    every = np.arange(len(level))

    def seconds(share: Any) -> np.ndarray:
        return course.start_s + share * course.run_s

    def grown(name: str) -> np.ndarray:
        return np.nan_to_num(np.subtract(*course.pair(f"{signal} {name}")))

    ripples = np.exp([course.pair(f"{signal} ripple {stage}") for stage in RIPPLE_SPANS]) * PEAK_TO_PEAK
    rippled = np.array([course.departed(f"{signal} ripple {stage}") for stage in RIPPLE_SPANS])
    added = np.where(rippled, ripples[:, 0] - ripples[:, 1], 0)
    roughest = added.argmax(axis=0)
    ripple = added.max(axis=0)
    throughout = (added > ripple / 3).sum(axis=0) >= 2
    dip, spike, height = grown("dip"), grown("spike"), np.abs(np.expm1(hump.height))
    dipped = course.departed(f"{signal} dip") & (dip > np.maximum(1.8 * spike * (ripple > 0), 1.2 * ripple))
    narrow = (hump.right - hump.left) * course.run_s < NARROW_S
    dipped &= (dip > BRIEF * height) | (dip > 1 - DROP_OUT) | (narrow & (hump.height < 0))
    dipped &= ~(hump.swings & (hump.height > 0) & (dip < 2 * height))  # the troughs between waves
    spiked = (
        course.departed(f"{signal} spike") & (spike > np.maximum(BRIEF * height, 1.2 * ripple)) & (spike > 1.5 * dip)
    )
    rough = (ripple > height * ~hump.whole) & ~dipped & ~spiked
    waves, usual_waves = np.exp(course.pair(f"{signal} waves")) * PEAK_TO_PEAK
    wavy = course.departed(f"{signal} waves") & (hump.swings | (waves - usual_waves > height)) & ~dipped & ~spiked
    wavy &= ~rough | (waves - usual_waves > ripple * np.where(throughout, 2.5, 1))
    rough &= ~wavy
    side_effect = dipped | spiked | rough | wavy

    change = course.change[:, LEVEL[signal]]
    drift = change - hump.level_change
    span = seconds(0), course.stop_s
    shifted = ran & hump.whole
    yield Departure(
        shifted,
        "level",
        terms.WHOLE,
        _high_or_low(hump.level_change),
        np.abs(hump.level_change),
        *span,
        level,
        usual_level,
        unit,
        gross=gross,
        companion=wavy,
        drift=drift,
    )

    profile, usual_profile = (parts[every, hump.top] for parts in course.profiles(signal))
    symptom = np.where(
        profile < np.where(narrow, 1 - DROP_OUT, DROP_OUT) * usual_profile, terms.DIP, _high_or_low(hump.height)
    )
    size = np.abs(np.log(profile / usual_profile) - drift)
    size = np.where(hump.explains_time, np.maximum(size, course.change[:, RUN]), size)
    span = seconds(hump.left), seconds(hump.right)
    at_s = seconds(CENTRES[hump.top])
    yield Departure(
        ran & hump.local,
        "hump",
        hump.stage,
        symptom,
        size,
        *span,
        profile,
        usual_profile,
        unit,
        at_s,
        gross,
        side_effect,
        drift,
    )

    stage = np.where(throughout, terms.WHOLE, np.array(list(RIPPLE_SPANS))[roughest])
    left, right = np.array(list(RIPPLE_SPANS.values()))[roughest].T
    span = seconds(np.where(throughout, EDGES[0], left)), seconds(np.where(throughout, 1, right))
    value, usual = ripples[roughest, 0, every] * level, ripples[roughest, 1, every] * usual_level
    yield Departure(
        ran & (ripple > 0), "ripple", stage, terms.ROUGH, ripple, *span, value, usual, unit, companion=~rough
    )
    span = seconds(UNLOCKED_AT), seconds(LOCKING_FROM)
    size = np.maximum(waves - usual_waves, height * ~hump.whole)
    present = ran & course.departed(f"{signal} waves") & (wavy | ~(hump.local | side_effect))
    yield Departure(
        present,
        "waves",
        terms.THROWING,
        terms.ROUGH,
        size,
        *span,
        waves * level,
        usual_waves * usual_level,
        unit,
        companion=~wavy,
    )

    for symptom_name, leads, size in ((terms.DIP, dipped, dip), (terms.SPIKE, spiked, spike)):
        span = course.fact(f"{signal} {symptom_name}_from_s"), course.fact(f"{signal} {symptom_name}_to_s")
        stage = stage_at(course.share_at((span[0] + span[1]) / 2))
        value, usual = course.pair(f"{signal} {symptom_name}")
        present = ran & course.departed(f"{signal} {symptom_name}") & (leads | ~(hump.local | side_effect))
        yield Departure(
            present,
            symptom_name,
            stage,
            symptom_name,
            size,
            *span,
            value * level,
            usual * usual_level,
            unit,
            gross=0.4,
            companion=~leads,
        )

    change = course.change[:, COLUMN[f"{signal} peak"]]
    peak, usual = np.exp(course.pair(f"{signal} peak"))
    present = course.departed(f"{signal} peak") & ~course.dead
    span = course.start_s, course.start_s + SETTLED_S
    companion = ~ran | shifted | hump.local
    yield Departure(
        present,
        "peak",
        terms.START,
        _high_or_low(change),
        np.abs(change),
        *span,
        peak,
        usual,
        unit,
        gross=0.8,
        companion=companion,
    )
