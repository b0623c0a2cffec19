"""Departures of the indication step: missing, of another height or length, on other phases, or broken."""

from collections.abc import Iterator

import numpy as np

from turnout_lib.station.detect import terms
from turnout_lib.station.detect.columns import COLUMN, DRIVE, LEVEL, SIGNALS
from turnout_lib.station.detect.departures.course import MERGED_WITHIN_S, WITH_THE_LEVEL, Course
from turnout_lib.station.detect.departures.departure import GROSS, Departure, Quote, Span, high_or_low
from turnout_lib.station.detect.motor import SHORTEST_STEP_S
from turnout_lib.station.detect.terms import INDICATION

#: A missing step differs from the usual one by 100%.
MISSING_SIZE = 1.0
#: The step's time varies more than a level does, and so does its steadiness. These changes in them are faults.
GROSS_TIME, GROSS_BREAK = 0.6, 0.5


def departures(course: Course) -> Iterator[Departure]:
    """All of this module's kinds. Each is shaded for as long as the step should last, even past the record's end."""
    span = Span(course.stop_s, course.stop_s + np.fmax(course.step_s, course.usual_step_s))
    missing = course.lacks_step & ~course.step_merged & ~course.cut
    quote = Quote(usual=course.usual_step_s)
    yield Departure(
        "no step", missing, INDICATION, terms.MISSING, MISSING_SIZE, span, quote, companion=~course.ran_its_course
    )
    yield _merged(course)

    has_step = course.ran_its_course & (course.step_s > 0)
    for signal in SIGNALS:
        yield _height(course, signal, has_step, span)
    yield _length(course, has_step, span)

    phases = Quote(*course.pair("step phases"))
    present = has_step & course.departed("step phases")
    yield Departure("step phases", present, INDICATION, high_or_low(phases.value - phases.usual), GROSS, span, phases)

    present = has_step & course.fact("wrong_pair")
    yield Departure("step pair", present, INDICATION, terms.MISSING, MISSING_SIZE, span, gross=0.0)

    gap = Quote(*course.pair("step gap"))
    present = has_step & course.departed("step gap")
    side_effect = course.departed("drive step") | course.departed("imbalance")
    yield Departure("step gap", present, INDICATION, terms.LOW, gap.value - gap.usual, span, gap, companion=side_effect)

    depth = Quote(*course.pair("step dip"))
    present = has_step & course.departed("step dip")
    yield Departure("step dip", present, INDICATION, terms.ROUGH, depth.value - depth.usual, span, depth, GROSS_BREAK)


def _merged(course: Course) -> Departure:
    height = Quote(course.final(DRIVE), np.exp(course.pair("drive step")[1]), course.units[DRIVE])
    size = np.maximum(np.log(height.value / height.usual), GROSS)
    span = Span(course.stop_s - course.usual_step_s, course.stop_s)
    return Departure("step", course.step_merged & course.ran_its_course, INDICATION, terms.HIGH, size, span, height)


def _height(course: Course, signal: str, has_step: np.ndarray, span: Span) -> Departure:
    name = f"{signal} step"
    value, usual = np.exp(course.pair(name))
    change = course.change[:, COLUMN[name]]
    with_the_level = np.abs(change - course.change[:, LEVEL[signal]]) < WITH_THE_LEVEL * np.abs(change)
    return Departure(
        "step",
        present=has_step & course.departed(name),
        stage=INDICATION,
        symptom=high_or_low(change),
        size=np.abs(change),
        span=span,
        quote=Quote(value, usual, course.units[signal]),
        companion=with_the_level & course.departs[:, LEVEL[signal]],
    )


def _length(course: Course, has_step: np.ndarray, span: Span) -> Departure:
    change = np.log(course.step_s / np.maximum(course.usual_step_s, SHORTEST_STEP_S))
    with_the_run = np.abs(change - np.log(course.times_as_long)) < np.abs(change) / 2
    overrun_s = course.run_s + course.step_s - course.expected_run_s - course.usual_step_s
    only_the_edge_moved = np.abs(overrun_s) < MERGED_WITHIN_S
    return Departure(
        "step time",
        present=has_step & course.departed("step time"),
        stage=INDICATION,
        symptom=np.where(change > 0, terms.LONG, terms.SHORT),
        size=np.abs(change),
        span=span,
        quote=Quote(course.step_s, course.usual_step_s),
        gross=GROSS_TIME,
        companion=course.departed("run") & (with_the_run | only_the_edge_moved),
    )
