"""Departures that aren't from a turnout's curves: the station's own limits, a lost position, and wear."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from turnout_lib.station.detect import terms
from turnout_lib.station.detect.columns import DRIVE, EFFORTS, POWER
from turnout_lib.station.detect.course import Course
from turnout_lib.station.detect.departures import Departure
from turnout_lib.station.detect.measures import unit_of
from turnout_lib.station.options import StationOptions

#: A turnout usually reports its position if it did in all of its first throws, or in this share of its early ones.
FIRST_THROWS, EARLY_THROWS, USUALLY, FEWEST_REPORTS = 6, 40, 0.8, 4


def positions(throws: pd.DataFrame) -> pd.DataFrame:
    """Whether each throw ``ends_in_x``, whether its position can be ``checked``, and whether it is ``early`` enough to say."""
    known = throws["direction"].isin([f"{start}-{end}" for start in "NRX" for end in "NRX"])
    ends_in_x = throws["direction"].isin(["N-X", "R-X", "X-X"])
    telling = known & ~throws["in_test"] & ~throws["evident"] & (throws["turnout"] != "")
    turn = telling.groupby(throws["turnout"]).cumsum()

    def reports(among: int) -> tuple[pd.Series, pd.Series]:
        seen = telling & (turn <= among)
        return (seen & ~ends_in_x).groupby(throws["turnout"]).transform("sum"), seen.groupby(
            throws["turnout"]
        ).transform("sum")

    reported, of = reports(EARLY_THROWS)
    usually = (reports(FIRST_THROWS)[0] == FIRST_THROWS) | (reported >= np.maximum(USUALLY * of, FEWEST_REPORTS))
    checked = known & (usually | ~ends_in_x)
    return pd.DataFrame({"ends_in_x": ends_in_x, "checked": checked, "early": telling & (turn <= EARLY_THROWS)})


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
    return course.stalled & (course.fact("kind") == "current") & ((friction < low) | (friction > high))


def other_departures(course: Course, options: StationOptions) -> Iterator[Departure]:
    """The departures that ``course``'s throws are marked with."""
    run = course.start_s, course.stop_s
    ran = course.ending == terms.COMPLETED
    end_s = course.stop_s + np.fmax(np.fmax(course.step_s, course.usual_step_s), 0.3)
    lost = course.fact("position_lost")
    # Whatever is wrong with the curve tells more, so this leads only where there is nothing else.
    yield Departure(
        lost & ~course.cut,
        "position",
        terms.INDICATION,
        terms.MISSING,
        0.0,
        course.stop_s,
        end_s,
        gross=0.0,
        companion=~ran,
    )

    drive = course.levels(DRIVE)[0]
    power = np.where(course.units[DRIVE] == "W", drive, course.levels(POWER)[0])
    for name, symptom, value, limit, unit in (
        ("over_time", terms.LONG, course.run_s, options.max_throw_s, "s"),
        ("over_current", terms.HIGH, drive, options.max_current_a, "A"),
        ("over_power", terms.HIGH, power, options.max_power_w, "W"),
    ):
        if limit:
            size = np.log(value / limit)
            yield Departure(
                course.fact(name) & ran, name, terms.WHOLE, symptom, size, *run, value, limit, unit, gross=0.0
            )

    if options.friction_current_a:
        friction = course.final(DRIVE)
        limit = np.clip(friction, *options.friction_current_a)
        symptom = np.where(friction > limit, terms.HIGH, terms.LOW)
        present = friction_out_of_range(course, options)
        from_s = course.start_s + np.minimum(course.held_from * course.expected_run_s, course.run_s - 0.1)
        in_test = course.fact("in_test")
        size = np.where(in_test, 5.0, 0.5)  # in a test, the friction current is the finding and the stall is not
        yield Departure(
            present,
            "friction",
            terms.LOCKING,
            symptom,
            size,
            from_s,
            course.stop_s,
            friction,
            limit,
            "A",
            gross=np.inf,
            companion=~in_test,
        )


def wear_departures(course: Course, options: StationOptions) -> Iterator[Departure]:
    """For worn throws, the effort that has risen most."""
    rises = np.nan_to_num(course.throws[list(EFFORTS)].to_numpy(dtype=float), nan=-np.inf)
    units = (course.units[DRIVE], course.units[POWER], "s")
    for place, (column, unit) in enumerate(zip(EFFORTS.values(), units, strict=True)):
        present = course.fact("worn") & (rises.argmax(axis=1) == place)
        is_time = place == len(units) - 1
        yield Departure(
            present,
            "worn time" if is_time else "worn level",
            terms.WHOLE,
            terms.LONG if is_time else terms.HIGH,
            rises[:, place],
            course.start_s,
            course.stop_s,
            np.exp(course.values[:, column]),
            np.exp(course.usual[:, column]),
            unit,
            gross=options.fault_limit,
        )
