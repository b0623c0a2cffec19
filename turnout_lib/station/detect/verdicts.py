"""From comparisons to each throw's status, stage, symptom, stretch and reason."""

import numpy as np
import pandas as pd

from turnout_lib.notes import Note
from turnout_lib.station.detect import reasons, terms
from turnout_lib.station.detect.columns import EFFORT, EFFORTS, LEVEL, RUN, STEP_TIME
from turnout_lib.station.detect.comparison import Comparison
from turnout_lib.station.detect.course import UNFINISHED, Course
from turnout_lib.station.detect.departures import find_departures
from turnout_lib.station.detect.episodes import MOVED
from turnout_lib.station.detect.limits import friction_out_of_range, other_departures, over_limits, wear_departures
from turnout_lib.station.detect.routine import neighbours, routine_causes
from turnout_lib.station.detect.spread import excess
from turnout_lib.station.options import StationOptions

#: Wear that a person has confirmed as harmless raises no alarm until it has grown by this much more.
BEYOND_CONFIRMED = 0.06
#: A large departure is a fault only if it is also this many times the threshold.
CLEARLY = 1.3
#: Where nothing departs, what is told is the furthest measure, and those that are this share as far.
NEARLY = 0.8
#: How a flagged throw looks, for naming it.
EVIDENCE = ["stage", "symptom", "ending", "evidence", "also_long", "times", "level", "amps", "at", "extra_s"]
#: A normal throw that comes this near the threshold is described too, in ``near_`` columns: a trained model may know it.
NEAR_MISS_FROM, NEAR_MISS_OF_LIKE = 0.7, 0.55
NEAR_MISS = ["stage", "symptom", "from_s", "to_s", "reason", "reason_zh"]
_WEAR_WORDINGS = ("worn time", "worn level")


def verdicts(throws: pd.DataFrame, found: Comparison, options: StationOptions) -> pd.DataFrame:
    """A row for each of ``throws``. Faults are ``unknown`` until they are named."""
    compared, series = found.compared, throws["series"].to_numpy()
    basis = np.where(throws["problem"] == "", found.baselines.basis[series], terms.NONE)
    distances = np.nan_to_num(np.abs(found.outside) / compared.spread)
    departs = distances > options.sigmas
    rises, worn, weathered = _wear(found, np.isin(basis, [terms.OWN, terms.TURNOUT]), options)
    limits = over_limits(throws, options)
    unfinished = throws["evident"] | (found.values[:, RUN] < compared.baseline[:, RUN] + np.log(UNFINISHED))
    marked = pd.concat([throws, rises, limits, neighbours(throws.assign(unfinished=unfinished))], axis=1)
    sudden = departs.any(axis=1) | throws["evident"] | throws["position_lost"] | limits.any(axis=1)
    marked = marked.assign(worn=worn & ~sudden, unlike=found.baselines.unlike)

    operations = _blank(marked, rises, basis, found, distances.max(axis=1), sudden)
    flagged = np.flatnonzero((sudden | worn) & found.judged)
    course = Course(
        marked.iloc[flagged],
        compared[flagged],
        found.values[flagged],
        found.outside[flagged],
        departs[flagged],
    )
    parts = [_judge(course, distances[flagged].max(axis=1), basis[flagged], options)] if len(flagged) else []

    allowed = np.flatnonzero((found.common | compared.eased | weathered) & ~sudden & ~worn & found.judged)
    if len(allowed):
        parts.append(_allowed_for(marked.iloc[allowed].assign(worn=False), found, allowed))
    nearness = np.where(basis == terms.LIKE, NEAR_MISS_OF_LIKE, NEAR_MISS_FROM) * options.sigmas
    near = np.flatnonzero((distances.max(axis=1) > nearness) & ~sudden & ~worn & found.judged)
    near = np.setdiff1d(near, allowed)
    if len(near):
        parts.append(_near_misses(marked.iloc[near], found, near))
    for part in parts:
        for name, column in part.items():
            operations[name][part.index] = column.to_numpy()
    table = pd.DataFrame(operations)
    return table.assign(sudden=table["sudden"] | table["diagnosis"].isin([terms.SUPPLY]))


def _wear(
    found: Comparison, has_baseline: np.ndarray, options: StationOptions
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """Each effort's rise net of weather; whether that passes the warning limit; and whether only the weather's part does."""
    efforts = np.where(has_baseline[:, None], found.values[:, EFFORT], np.nan)
    gross = efforts - found.compared.baseline[:, EFFORT]
    net = gross - np.minimum(found.excused, np.maximum(gross, 0))
    confirmed = efforts < found.compared.vouched_effort + BEYOND_CONFIRMED
    limit = np.log1p(options.warning_limit)
    worn = ((net > limit) & ~confirmed).any(axis=1) & ~found.common
    weathered = ((gross > limit) & (net <= limit)).any(axis=1)
    return pd.DataFrame(np.expm1(net), columns=list(EFFORTS)), worn, weathered


def _blank(
    throws: pd.DataFrame,
    rises: pd.DataFrame,
    basis: np.ndarray,
    found: Comparison,
    scores: np.ndarray,
    sudden: pd.Series,
) -> dict[str, np.ndarray]:
    """The columns of the verdicts, with every throw normal or not checked."""
    count = len(throws)
    unchecked = basis == terms.NONE
    renewals = found.compared.renewals.astype(int)
    names = found.baselines.name[throws["series"].to_numpy()]
    names[renewals > 0] += np.char.mod("|%d", renewals[renewals > 0]).astype(object)
    copied = (
        "operation_id",
        "turnout",
        "turnout_group",
        "station",
        "time",
        "direction",
        "machine_type",
        "kind",
        "label",
    )
    texts = ("stage", "symptom", "reason", "reason_zh", "ending", "evidence")
    numbers = ("from_s", "to_s", "size", "times", "level", "amps", "at", "extra_s")
    columns = {
        **{name: throws[name].array for name in copied},
        "status": np.where(unchecked, terms.WARNING, terms.NORMAL).astype(object),
        "diagnosis": np.where(unchecked, terms.UNCHECKED, terms.NORMAL).astype(object),
        **{name: np.full(count, "", dtype=object) for name in texts},
        **{name: np.full(count, np.nan) for name in numbers},
        "also_long": np.zeros(count, dtype=bool),
        "score": scores.astype(float).round(2),
        "reference": basis,
        "reference_id": np.where(unchecked, "", names),
        "start_s": throws["start_s"].to_numpy(dtype=float).round(3),
        "step_checked": (found.compared.baseline[:, STEP_TIME] > 0) & ~unchecked,
        "position_checked": throws["position_checked"].to_numpy(),
        **{name: column.to_numpy(dtype=float) for name, column in rises.items()},
        "sudden": sudden.to_numpy(),
        "baseline_number": _baseline_numbers(throws, renewals),
    }
    columns |= {f"near_{name}": np.copy(columns[name]) for name in NEAR_MISS}
    for row in np.flatnonzero(unchecked):
        problem = throws["problem"].iat[row]
        reason = reasons.GAPS(channels=problem) if problem else reasons.TOO_FEW
        columns["reason"][row], columns["reason_zh"][row] = str(reason), reason.zh
    return columns


def _baseline_numbers(throws: pd.DataFrame, renewals: np.ndarray) -> np.ndarray:
    """How many new baselines each throw's turnout has had: one for a new machine, and one for each visit that helped."""
    turnouts = pd.factorize(throws["turnout"])[0]
    of_machine = pd.Series(renewals).groupby(throws["machine"]).cummax()
    previous = pd.DataFrame({"renewed": throws["renewed"], "count": of_machine}).groupby(turnouts).shift()
    replaced = throws["renewed"] > previous["renewed"]
    return (replaced * (previous["count"].fillna(0) + 1)).groupby(turnouts).cumsum().add(of_machine).to_numpy(dtype=int)


def _describe(course: Course, departures: pd.DataFrame) -> pd.DataFrame:
    """Each throw's leading departure, its reason, and a stretch that covers all that the reason tells."""
    rows = np.arange(len(course.values))
    told = reasons.worth_telling(departures)
    leading = told.drop_duplicates("row").set_index("row").reindex(rows)
    stretch = told.groupby("row").agg({"from_s": "min", "to_s": "max"}).reindex(rows)
    # A stall runs into the time of the step that it lacks.
    stretch["to_s"] = stretch["to_s"].mask(course.ending == terms.STALLED, course.stop_s)
    told_of = reasons.tell(told)
    is_stall = course.ending == terms.STALLED
    columns = {
        "stage": leading["stage"].fillna(terms.WHOLE),
        "symptom": leading["symptom"].fillna(terms.ROUGH),
        "from_s": stretch["from_s"].fillna(0).clip(lower=0).astype(float).round(2),
        "to_s": stretch["to_s"].fillna(pd.Series(course.fact("record_s"))).astype(float).round(2),
        "reason": pd.Series([told_of.get(row, reasons.UNFAMILIAR) for row in rows], dtype=object),
        "size": leading["size"],
        "ending": course.ending,
        "evidence": leading["wording"].fillna(""),
        "also_long": course.longer,
        "times": np.where(is_stall, course.held_at[0] / course.held_at[1], leading["value"] / leading["usual"]),
        "level": np.exp(np.fmax.reduce((course.values - course.expected)[:, list(LEVEL.values())], axis=1)),
        "amps": np.where(course.fact("kind") == "current", course.final("drive"), np.nan),
        "at": np.where(is_stall, course.held_from, course.share_at(leading["from_s"].to_numpy())),
        "extra_s": course.run_s - course.expected_run_s,
    }
    return pd.DataFrame(columns).set_axis(course.throws.index)


def _judge(course: Course, scores: np.ndarray, basis: np.ndarray, options: StationOptions) -> pd.DataFrame:
    departures = find_departures(course, [*other_departures(course, options), *wear_departures(course, options)])
    table = _describe(course, departures)
    large = departures["size"] >= departures["gross"]
    certain = departures["wording"].isin(_WEAR_WORDINGS) | (departures["gross"] == 0)
    clear = (scores > CLEARLY * options.sigmas) | course.fact("evident")
    is_fault = np.bincount(departures["row"], large & (certain | clear[departures["row"]]), len(table)) > 0
    is_fault |= np.nan_to_num(course.throws[list(EFFORTS)].to_numpy()).max(axis=1) > options.fault_limit
    unlike = (basis == terms.LIKE) & course.fact("unlike") & ~course.fact("evident")

    causes = routine_causes(course, table)
    out_of_range = friction_out_of_range(course, options) & (causes == "test")
    causes = np.where(out_of_range, "", causes)
    table["status"] = np.select([causes != "", is_fault & ~out_of_range], [terms.EXPLAINED, terms.FAULT], terms.WARNING)
    table["diagnosis"] = np.where(course.fact("worn"), terms.WEAR, terms.UNKNOWN)
    told = [
        reasons.UNLIKE(reason=reason) if odd else reason for reason, odd in zip(table["reason"], unlike, strict=True)
    ]
    return _with_causes(table, told, causes)


def _allowed_for(throws: pd.DataFrame, found: Comparison, rows: np.ndarray) -> pd.DataFrame:
    """Throws that would be flagged but for the weather, the supply, or maintenance that nobody logged."""
    usual = found.compared.baseline[rows]
    outside = excess(found.values[rows], usual, usual)
    table = _describe_furthest(throws, found, rows, outside)
    change = found.compared.change[rows]
    level_fell = np.nanmin(change[:, : len(LEVEL)], axis=1) < -np.abs(change[:, -1]) / 4
    harder = np.nanmax(change / found.compared.spread[rows][:, EFFORT], axis=1) > MOVED
    supply = found.common[rows] & (level_fell | ~harder | (table["symptom"] == terms.DIP))
    by_station = found.common[rows] | (found.station[rows].max(axis=1) > found.excused[rows].max(axis=1) / 2)
    causes = np.select([found.compared.eased[rows], supply, by_station], ["eased", "supply", "weather"], "cold")
    return _with_causes(table.assign(status=terms.EXPLAINED, diagnosis=""), list(table["reason"]), causes)


def _describe_furthest(throws: pd.DataFrame, found: Comparison, rows: np.ndarray, outside: np.ndarray) -> pd.DataFrame:
    """For throws that aren't flagged: describe whatever lies furthest ``outside``."""
    distances = np.nan_to_num(np.abs(outside) / found.compared.spread[rows])
    furthest = distances >= NEARLY * distances.max(axis=1, keepdims=True)
    course = Course(throws, found.compared[rows], found.values[rows], outside, furthest)
    return _describe(course, find_departures(course, []))


def _near_misses(throws: pd.DataFrame, found: Comparison, rows: np.ndarray) -> pd.DataFrame:
    table = _describe_furthest(throws, found, rows, found.outside[rows]).assign(diagnosis=terms.NORMAL)
    table = _with_causes(table, list(table["reason"]), np.full(len(rows), ""))
    return table.drop(columns="diagnosis").rename(columns={name: f"near_{name}" for name in NEAR_MISS})


def _with_causes(table: pd.DataFrame, told: list[Note], causes: np.ndarray) -> pd.DataFrame:
    """``table`` with its reasons in both languages, and with the diagnosis and words of any harmless cause."""
    told = [
        reasons.CAUSES[cause][1](reason=reason) if cause else reason for reason, cause in zip(told, causes, strict=True)
    ]
    named = [
        reasons.CAUSES[cause][0] if cause else name for name, cause in zip(table["diagnosis"], causes, strict=True)
    ]
    return table.assign(
        diagnosis=named, reason=[str(reason) for reason in told], reason_zh=[reason.zh for reason in told]
    )
