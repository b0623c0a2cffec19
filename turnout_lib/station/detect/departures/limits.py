"""Departures that no reference curve shows: a lost position, the station's own limits, and wear."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from turnout_lib.station.detect import terms
from turnout_lib.station.detect.columns import DRIVE, EFFORT, POWER, RISES, RUN
from turnout_lib.station.detect.departures.course import Course
from turnout_lib.station.detect.departures.departure import Departure, Quote, Span
from turnout_lib.station.detect.measures import unit_of
from turnout_lib.station.options import StationOptions

#: A lost position is shaded for at least this long after the motor stops.
SHADED_S = 0.3
#: In a test, the friction current is the finding, so it outranks the stall.
FRICTION_IN_TEST = 5.0


def over_limits(throws: pd.DataFrame, options: StationOptions) -> pd.DataFrame:
    """Whether each throw's time, running current and running power pass the station's absolute limits."""
    unit = throws["kind"].map({kind: unit_of(kind) for kind in throws["kind"].unique()})
    drive = np.exp(throws["drive level"])
    found = {
        "over_time": np.exp(throws["run"]) > (options.max_throw_s or np.inf),
        "over_current": (unit == "A") & (drive > (options.max_current_a or np.inf)),
        "over_power": drive.where(unit == "W", np.exp(throws["power level"])) > (options.max_power_w or np.inf),
    }
    return pd.DataFrame(found)


def friction_out_of_range(course: Course, options: StationOptions) -> np.ndarray:
    """Whether a DC machine's clutch slipped at a current outside the station's range."""
    low, high = options.friction_current_a or (0, np.inf)
    friction = course.final(DRIVE)
    return course.stalled & course.direct & ((friction < low) | (friction > high))


def departures(course: Course, options: StationOptions) -> Iterator[Departure]:
    """All of this module's kinds, for throws that are marked with them."""
    yield from _position(course)
    yield from _absolute(course, options)
    yield from _wear(course, options)
    if options.friction_current_a:
        friction = course.final(DRIVE)
        quote = Quote(friction, np.clip(friction, *options.friction_current_a), "A")
        symptom = np.where(friction > quote.usual, terms.HIGH, terms.LOW)
        present = friction_out_of_range(course, options)
        outside_test = ~course.fact("in_test")
        yield Departure(
            "friction", present, terms.LOCKING, symptom, FRICTION_IN_TEST, course.held, quote, np.inf, outside_test
        )


def _position(course: Course) -> Iterator[Departure]:
    """A lost position is always a fault. Its size is 0, so that anything wrong with the curve leads before it."""
    span = Span(course.stop_s, course.stop_s + np.fmax(np.fmax(course.step_s, course.usual_step_s), SHADED_S))
    present = course.fact("position_lost") & ~course.cut
    yield Departure(
        "position", present, terms.INDICATION, terms.MISSING, 0.0, span, gross=0.0, companion=~course.ran_its_course
    )
    wording = np.where(course.fact("came_back"), "returns", "lost at rest")
    yield Departure(wording, course.fact("position_strays"), terms.INDICATION, terms.MISSING, 0.0, span)


def _absolute(course: Course, options: StationOptions) -> Iterator[Departure]:
    drive = course.levels(DRIVE)[0]
    power = np.where(course.units[DRIVE] == "W", drive, course.levels(POWER)[0])
    for name, symptom, quote in (
        ("over_time", terms.LONG, Quote(course.run_s, options.max_throw_s)),
        ("over_current", terms.HIGH, Quote(drive, options.max_current_a, "A")),
        ("over_power", terms.HIGH, Quote(power, options.max_power_w, "W")),
    ):
        if quote.usual:
            present = course.fact(name) & course.ran_its_course
            yield Departure(
                name, present, terms.WHOLE, symptom, np.log(quote.value / quote.usual), course.run, quote, gross=0.0
            )


def _wear(course: Course, options: StationOptions) -> Iterator[Departure]:
    """Of the efforts that have risen past their bound, the one that has risen most."""
    rises = course.throws[list(RISES)[: len(EFFORT)]].to_numpy()
    largest = np.nan_to_num(rises, nan=-np.inf).argmax(axis=1)
    units = (course.units[DRIVE], course.units[POWER], "s")
    for number, (column, unit) in enumerate(zip(EFFORT, units, strict=True)):
        wording, symptom = ("worn time", terms.LONG) if column == RUN else ("worn level", terms.HIGH)
        excused = course.change[:, column] - np.log1p(rises[:, number])
        quote = Quote(np.exp(course.values[:, column]), np.exp(course.usual[:, column]), unit, drift=excused)
        present = course.fact("worn") & (largest == number)
        yield Departure(
            wording, present, terms.WHOLE, symptom, rises[:, number], course.run, quote, options.fault_limit
        )
