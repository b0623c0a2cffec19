"""Departures of the motor's run as a whole: dead, cut, stalled, restarted, on an odd supply, slow, quick or late."""

from collections.abc import Iterator

import numpy as np

from turnout_lib.station.detect import terms
from turnout_lib.station.detect.columns import DRIVE, LEVEL, POWER, RUN, SIGNALS
from turnout_lib.station.detect.departures.course import UNFINISHED, Course, stage_at
from turnout_lib.station.detect.departures.departure import GROSS, Departure, Quote, Span, high_or_low
from turnout_lib.station.detect.departures.hump import Hump
from turnout_lib.station.detect.evident import LOST_PHASE
from turnout_lib.station.detect.measures import SETTLED_S

#: The largest departure leads. These have no natural size, so they get ones that outrank any measured difference.
DEAD, PHASE_LOST, NO_THROW, RESTARTED = 30.0, 20.0, 10.0, 5.0
#: A motor that stops at once, at this many times its usual level, has a short circuit.
SHORT_CIRCUIT = 2.5
#: A stall's level is told if it is this far over the usual one.
WORTH_TELLING = 0.02
#: The phase protector ends a throw that begins without a phase within this time.
PROTECTED_S = 2.0
#: Phases that differ by this share more than usual are a fault.
GROSS_IMBALANCE = 0.2
#: Power goes with the square of the voltage. So a change of voltage counts this many times, and leads whatever it causes.
VOLTAGE_COUNTS = 2.5


def departures(course: Course, humps: list[Hump]) -> Iterator[Departure]:
    """All of this module's kinds."""
    yield from _cut(course)
    yield from _stalled(course)
    yield from _phases(course, humps[0])
    yield from _voltage(course)
    yield _restart(course)
    yield _slow_or_quick(course, humps)
    yield from _late(course)


def _run_time(course: Course) -> Quote:
    return Quote(course.run_s, np.exp(course.usual[:, RUN]))


def _cut(course: Course) -> Iterator[Departure]:
    usual_stop_s = np.fmax(course.start_s + np.exp(course.usual[:, RUN]), course.fact("record_s"))
    yield Departure("dead", course.dead, terms.START, terms.MISSING, DEAD, Span(0.0, usual_stop_s))

    cut = course.cut & ~course.dead
    level = Quote(*course.levels(DRIVE), course.units[DRIVE])
    shorted = cut & (course.run_s < course.fact("shortest_s")) & (level.value > SHORT_CIRCUIT * level.usual)
    yield Departure("level", shorted, terms.START, terms.HIGH, NO_THROW, course.run, level)
    yield Departure("level", course.starved, terms.WHOLE, terms.LOW, NO_THROW, course.run, level)

    light = cut & (course.times_as_long > UNFINISHED)
    for signal in SIGNALS:
        change = course.level_change(signal)
        present = light & course.departs[:, LEVEL[signal]] & (change < 0)
        quote = Quote(*course.levels(signal), course.units[signal])
        yield Departure("level", present, terms.WHOLE, terms.LOW, -change, course.run, quote, companion=True)

    stage = np.where(course.run_s < SETTLED_S, terms.START, stage_at(course.times_as_long))
    size = np.maximum(-np.log(course.times_as_long), GROSS)
    yield Departure("cut", cut, stage, terms.SHORT, size, Span(course.stop_s, usual_stop_s), _run_time(course))


def _stalled(course: Course) -> Iterator[Departure]:
    stalled = course.ending == terms.STALLED
    stage = stage_at(course.held_from)
    size = np.maximum(np.log(course.times_as_long), GROSS)
    yield Departure("run", stalled, stage, terms.LONG, size, course.held, _run_time(course))

    unit = course.of_load(course.units[DRIVE], course.units[POWER])
    held = Quote(*course.held_at, unit, course.held.from_s)
    over_usual = np.log(held.value / held.usual)
    is_high = stalled & ~(over_usual < WORTH_TELLING)
    yield Departure("held", is_high, stage, terms.HIGH, np.nan_to_num(over_usual), course.held, held)


def _phases(course: Course, hump: Hump) -> Iterator[Departure]:
    lost = course.fact("lost_phase")
    imbalance = Quote(*course.pair("imbalance"))
    lost_on_the_way = imbalance.value < LOST_PHASE
    stage = np.select([course.run_s < PROTECTED_S, lost_on_the_way], [terms.START, terms.THROWING], terms.WHOLE)
    yield Departure("lost phase", lost, stage, terms.MISSING, PHASE_LOST, course.run)

    uneven = course.departed("imbalance") & ~lost & ~course.cut
    symptom = high_or_low(course.change[:, LEVEL[DRIVE]])
    size = imbalance.value - imbalance.usual
    yield Departure("imbalance", uneven, terms.WHOLE, symptom, size, course.run, imbalance, GROSS_IMBALANCE)

    gap = Quote(*course.pair("phase gap"))
    in_part = course.departed("phase gap") & course.ran_its_course & ~uneven
    span = Span(*(np.where(hump.local, *ends) for ends in zip(hump.span, course.run, strict=True)))
    brief = course.departed("drive dip") | course.departed("drive spike")
    stage = np.where(hump.local, hump.stage, terms.WHOLE)
    yield Departure(
        "phase gap", in_part, stage, high_or_low(hump.height), gap.value - gap.usual, span, gap, companion=brief
    )


def _voltage(course: Course) -> Iterator[Departure]:
    volts = Quote(*np.exp(course.pair("voltage")))._replace(unit="V")
    change = np.log(volts.value / volts.usual)
    size = VOLTAGE_COUNTS * np.abs(change)
    yield Departure("voltage", course.departed("voltage"), terms.WHOLE, high_or_low(change), size, course.run, volts)
    for name, symptom in (("voltage gap", high_or_low(change)), ("voltage swing", terms.ROUGH)):
        spread = Quote(*course.pair(name))._replace(unit="V")
        size = VOLTAGE_COUNTS * (spread.value - spread.usual)
        yield Departure(name, course.departed(name), terms.WHOLE, symptom, size, course.run, spread)


def _restart(course: Course) -> Departure:
    """One inrush more than the turnout has machines: the supply was broken, or the motor turned round."""
    at_s = course.fact("restart_s")
    present = course.fact("restarted") & (course.ending != terms.STALLED)
    # Three or more extra inrushes are taken for noise, unless they lengthen the run and the first inrush is as usual.
    hunts = course.longer & ~course.departed("drive peak")
    present &= hunts | (course.fact("starts") <= course.fact("machines") + 2)
    span = Span(at_s - SETTLED_S / 2, at_s + SETTLED_S / 2)
    return Departure("restart", present, stage_at(course.share_at(at_s)), terms.DIP, RESTARTED, span, Quote(at_s=at_s))


def _slow_or_quick(course: Course, humps: list[Hump]) -> Departure:
    """If a hump shows where the time went, the time is told beside it."""
    located = [hump.explains_time for hump in humps]
    whole_to_s = np.fmax(course.stop_s, course.start_s + course.expected_run_s)
    change = np.log(course.times_as_long)
    return Departure(
        "run",
        present=(course.longer | course.shorter) & course.ran_its_course & ~course.step_merged,
        stage=np.select(located, [hump.stage for hump in humps], terms.WHOLE),
        symptom=np.where(course.longer, terms.LONG, terms.SHORT),
        size=np.abs(change),
        span=Span(
            np.select(located, [hump.span.from_s for hump in humps], course.start_s),
            np.select(located, [hump.span.to_s for hump in humps], whole_to_s),
        ),
        quote=_run_time(course)._replace(drift=course.change[:, RUN] - change),
        companion=np.any(located, axis=0),
    )


def _late(course: Course) -> Iterator[Departure]:
    """The low current before the inrush, or the pause between two machines, lasts too long. Other idle time is the recorder's."""
    for name in ("lead-in", "pause"):
        wait = Quote(*course.pair(name))
        size = (wait.value - wait.usual) / course.expected_run_s
        span = Span(course.start_s - wait.value, course.start_s)
        yield Departure("lead-in", course.departed(name) & ~course.dead, terms.START, terms.LONG, size, span, wait)
