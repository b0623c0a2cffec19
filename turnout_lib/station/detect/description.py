"""Describe throws: the stage, symptom, stretch and reason of each, and the evidence that it is named by."""

import numpy as np
import pandas as pd

from turnout_lib.station.detect import reasons, terms
from turnout_lib.station.detect.chart_records import Compared
from turnout_lib.station.detect.columns import COLUMN, DRIVE, RUN, SIGNALS, VOLTAGE
from turnout_lib.station.detect.departures.course import Course
from turnout_lib.station.detect.departures.find import find_departures

#: What a user is told of a throw, with the value that a normal one has.
TOLD = {"stage": "", "symptom": "", "from_s": np.nan, "to_s": np.nan, "reason": "", "reason_zh": "", "channel": ""}
#: What else a catalogue's sign may ask of it. ``machines.signs.Sign`` explains each.
EVIDENCE = {
    "ending": "",
    "evidence": "",
    **dict.fromkeys(("also_long", "sensor", "voltage_normal"), False),
    **dict.fromkeys(("times", "level", "peak", "amps", "at", "extra_s"), np.nan),
}
#: All that describes a throw. Its type is known by its usual run, where none is stated.
DESCRIPTION = TOLD | EVIDENCE | {f"second_{name}": blank for name, blank in terms.SIGNS.items()}
DESCRIPTION |= dict.fromkeys(("size", "usual_run_s", "usual_level"), np.nan)
#: A throw that isn't flagged is described by its furthest measure, and by any that are this share as far out.
NEARLY = 0.8
#: A departure beside the leading one is a fault of its own from this size.
SECOND_FAULT_FROM = 0.12


def describe(course: Course, departures: pd.DataFrame) -> pd.DataFrame:
    """The ``DESCRIPTION`` of each throw. The stretch covers all that the reason tells."""
    rows = np.arange(len(course.values))
    departures = departures.assign(
        second=_is_second_fault(departures),
        times=departures["value"] / departures["usual"] / np.exp(departures["drift"]),
    )
    second = departures[departures["second"]].set_index("row").reindex(rows)
    told = reasons.worth_telling(departures)
    leading = told.drop_duplicates("row").set_index("row").reindex(rows)
    stretch = told.groupby("row").agg({"from_s": "min", "to_s": "max"}).reindex(rows)
    sentences = reasons.tell(told)
    reason = [sentences.get(row, reasons.UNFAMILIAR) for row in rows]
    stalled = course.ending == terms.STALLED
    held, usual = course.held_at
    columns = {
        "stage": leading["stage"].fillna(terms.WHOLE),
        "symptom": leading["symptom"].fillna(terms.ROUGH),
        "from_s": stretch["from_s"].fillna(0).clip(lower=0).astype(float).round(2),
        # A stall runs on through the time of the step that it lacks.
        "to_s": stretch["to_s"]
        .mask(stalled, course.stop_s)
        .fillna(pd.Series(course.fact("record_s")))
        .astype(float)
        .round(2),
        "reason": [str(sentence) for sentence in reason],
        "reason_zh": [sentence.zh for sentence in reason],
        "size": leading["size"],
        "ending": course.ending,
        "evidence": leading["wording"].fillna(""),
        "also_long": course.longer,
        "times": np.where(stalled, held / usual, leading["times"]),
        "level": np.exp(np.fmax(*map(course.level_change, SIGNALS))),
        "amps": np.where(course.direct, course.final(DRIVE), np.nan),
        "at": np.where(stalled, course.held_from, course.share_at(leading["from_s"].to_numpy())),
        "extra_s": course.run_s - course.expected_run_s,
        "peak": np.exp(course.change[:, COLUMN["drive peak"]]),
        "sensor": course.suspect_sensor,
        "voltage_normal": ~np.isnan(course.change[:, VOLTAGE]) & ~course.departed("voltage"),
        "channel": leading["unit"].map({unit: str(name) for unit, name in reasons.QUANTITIES.items()}).fillna(""),
        "usual_run_s": np.exp(course.usual[:, RUN]),
        "usual_level": course.levels(DRIVE)[1],
        "second_stage": second["stage"].fillna(""),
        "second_symptom": second["symptom"].fillna(""),
        "second_ending": course.ending,
        "second_evidence": second["wording"].fillna(""),
        "second_times": second["times"],
        "second_at": course.share_at(second["from_s"].to_numpy()),
    }
    return pd.DataFrame(columns).set_axis(course.throws.index)


def _is_second_fault(departures: pd.DataFrame) -> pd.Series:
    """The motor's run and the indication are two circuits, so a departure of each, neither a side effect, is two faults."""
    of_indication = departures["stage"] == terms.INDICATION
    other_circuit = of_indication != of_indication.groupby(departures["row"]).transform("first")
    # A faulty step also moves the edge between itself and the run a little, which is no second fault.
    clear = (departures["size"] > SECOND_FAULT_FROM) | (departures["wording"] == "position")
    candidates = other_circuit & ~departures["companion"] & clear
    return candidates & (candidates.groupby(departures["row"]).cumsum() == 1)


def describe_furthest(
    throws: pd.DataFrame, compared: Compared, values: np.ndarray, outside: np.ndarray
) -> pd.DataFrame:
    """For throws that aren't flagged: describe whatever lies furthest ``outside``."""
    distances = np.nan_to_num(np.abs(outside) / compared.spread)
    course = Course(throws, compared, values, outside, distances >= NEARLY * distances.max(axis=1, keepdims=True))
    return describe(course, find_departures(course))
