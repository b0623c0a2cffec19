"""Describe throws: the stage, symptom, stretch and reason of each, and the evidence that it is named by."""

import numpy as np
import pandas as pd

from turnout_lib.station.detect import reasons, terms
from turnout_lib.station.detect.columns import DRIVE, SIGNALS
from turnout_lib.station.detect.departures.course import Course
from turnout_lib.station.detect.departures.find import find_departures
from turnout_lib.station.detect.tracking import Compared

#: What a user is told of a throw, with the value that a normal one has.
TOLD = {"stage": "", "symptom": "", "from_s": np.nan, "to_s": np.nan, "reason": "", "reason_zh": ""}
#: What else a catalogue's sign may ask of it. ``machines.signs.Sign`` explains each.
EVIDENCE = {
    "ending": "",
    "evidence": "",
    "also_long": False,
    **dict.fromkeys(("times", "level", "amps", "at", "extra_s"), np.nan),
}
#: Where nothing departs, what is told is the furthest measure, and those that are this share as far.
NEARLY = 0.8


def describe(course: Course, departures: pd.DataFrame) -> pd.DataFrame:
    """``TOLD``, ``EVIDENCE`` and the leading ``size`` for each throw. The stretch covers all that the reason tells."""
    rows = np.arange(len(course.values))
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
        "times": np.where(stalled, held / usual, leading["value"] / leading["usual"] / np.exp(leading["drift"])),
        "level": np.exp(np.fmax(*map(course.level_change, SIGNALS))),
        "amps": np.where(course.direct, course.final(DRIVE), np.nan),
        "at": np.where(stalled, course.held_from, course.share_at(leading["from_s"].to_numpy())),
        "extra_s": course.run_s - course.expected_run_s,
    }
    return pd.DataFrame(columns).set_axis(course.throws.index)


def describe_furthest(
    throws: pd.DataFrame, compared: Compared, values: np.ndarray, outside: np.ndarray
) -> pd.DataFrame:
    """For throws that aren't flagged: describe whatever lies furthest ``outside``."""
    distances = np.nan_to_num(np.abs(outside) / compared.spread)
    course = Course(throws, compared, values, outside, distances >= NEARLY * distances.max(axis=1, keepdims=True))
    return describe(course, find_departures(course))
