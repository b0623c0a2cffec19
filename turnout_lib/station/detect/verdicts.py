"""From comparisons to each throw's status, stage, symptom, stretch and reason."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from turnout_lib.station.detect import reasons, terms
from turnout_lib.station.detect.columns import EFFORT, EFFORTS, LEVEL, NAMES, RUN, STEP_TIME, of_kind
from turnout_lib.station.detect.comparison import Comparison
from turnout_lib.station.detect.departures import limits
from turnout_lib.station.detect.departures.course import UNFINISHED, Course
from turnout_lib.station.detect.departures.find import find_departures
from turnout_lib.station.detect.description import EVIDENCE, TOLD, describe, describe_furthest
from turnout_lib.station.detect.episodes import MOVED
from turnout_lib.station.detect.routine import neighbours, routine_causes
from turnout_lib.station.detect.spread import excess
from turnout_lib.station.options import StationOptions

#: Wear that a person has confirmed as harmless raises no alarm until it has grown by this much more.
BEYOND_CONFIRMED = 0.06
#: A large departure is a fault only if it is also this many times the threshold.
CLEARLY = 1.3
#: A normal throw that comes this near the threshold is described too, in ``near_`` columns: a trained model may know it.
NEAR_MISS_FROM, NEAR_MISS_OF_LIKE = 0.7, 0.55
_WEAR_WORDINGS = ("worn time", "worn level")
#: What a common cause moves only as a side effect.
_NOT_COMMON = np.setdiff1d(range(len(NAMES)), [*EFFORT, *of_kind("dip")])
_COPIED = ["operation_id", "turnout", "turnout_group", "station", "time", "direction", "machine_type", "kind", "label"]


def verdicts(throws: pd.DataFrame, found: Comparison, options: StationOptions) -> pd.DataFrame:
    """A row for each of ``throws``. Faults are ``unknown`` until they are named."""
    basis = np.where(throws["problem"] == "", found.baselines.basis[throws["series"]], terms.NONE)
    rises, worn, weathered = _wear(found, np.isin(basis, [terms.OWN, terms.TURNOUT]), options)
    over = limits.over_limits(throws, options)
    score = (np.abs(found.outside) / found.compared.spread).max(axis=1)
    sudden = ((score > options.sigmas) | throws["evident"] | throws["position_lost"] | over.any(axis=1)).to_numpy()
    unfinished = throws["evident"] | (found.values[:, RUN] < found.compared.baseline[:, RUN] + np.log(UNFINISHED))
    throws = pd.concat([throws, rises, over, neighbours(throws, unfinished)], axis=1)
    throws = throws.assign(basis=basis, score=score, sudden=sudden, worn=worn & ~sudden, unlike=found.baselines.unlike)

    quiet = ~sudden & ~worn
    allowed_for = quiet & (found.common | found.compared.eased | weathered)
    nearness = np.where(basis == terms.LIKE, NEAR_MISS_OF_LIKE, NEAR_MISS_FROM) * options.sigmas
    columns = _blank(throws, found)
    for which, judge in (
        (~quiet, partial(_flagged, options=options)),
        (allowed_for, _allowed_for),
        (quiet & ~allowed_for & (score > nearness), _near_misses),
    ):
        if len(rows := np.flatnonzero(which & found.judged)):
            for name, column in judge(throws.iloc[rows], found).items():
                columns[name][rows] = column.to_numpy()
    table = pd.DataFrame(columns)
    return table.assign(sudden=table["sudden"] | (table["diagnosis"] == terms.SUPPLY))


def _wear(
    found: Comparison, has_baseline: np.ndarray, options: StationOptions
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """Each effort's rise net of weather; whether that passes the warning limit; and whether only the weather's part does."""
    efforts = np.where(has_baseline[:, None], found.values[:, EFFORT], np.nan)
    gross = efforts - found.compared.baseline[:, EFFORT]
    net = gross - np.minimum(found.excused, np.maximum(gross, 0))
    confirmed = efforts < found.compared.vouched_effort + BEYOND_CONFIRMED
    limit = np.log1p(options.warning_limit)
    worn = ((net > limit) & ~confirmed).any(axis=1)
    weathered = ((gross > limit) & (net <= limit)).any(axis=1)
    return pd.DataFrame(np.expm1(net), columns=list(EFFORTS)), worn, weathered


def _blank(throws: pd.DataFrame, found: Comparison) -> dict[str, np.ndarray]:
    """The columns of the verdicts, with every throw normal or not checked."""
    unchecked = (throws["basis"] == terms.NONE).to_numpy()
    renewals = found.compared.renewals.astype(int)
    names = found.baselines.name[throws["series"]]
    names[renewals > 0] += np.char.mod("|%d", renewals[renewals > 0]).astype(object)
    blanks = TOLD | EVIDENCE | {"size": np.nan} | {f"near_{name}": blank for name, blank in TOLD.items()}
    columns = {
        **{name: throws[name].array for name in (*_COPIED, "position_checked", "sudden")},
        "status": np.where(unchecked, terms.WARNING, terms.NORMAL).astype(object),
        "diagnosis": np.where(unchecked, terms.UNCHECKED, terms.NORMAL).astype(object),
        **{name: np.full(len(throws), blank, object if blank == "" else None) for name, blank in blanks.items()},
        "score": throws["score"].to_numpy(dtype=float).round(2),
        "reference": throws["basis"].array,
        "reference_id": np.where(unchecked, "", names),
        "start_s": throws["start_s"].to_numpy(dtype=float).round(3),
        "step_checked": (found.compared.baseline[:, STEP_TIME] > 0) & ~unchecked,
        **{name: throws[name].to_numpy(dtype=float) for name in EFFORTS},
        "baseline_number": _baseline_numbers(throws, renewals),
    }
    for problem, rows in throws["problem"][unchecked].groupby(throws["problem"]).groups.items():
        reason = reasons.GAPS(channels=problem) if problem else reasons.TOO_FEW
        columns["reason"][rows] = str(reason)
        columns["reason_zh"][rows] = reason.zh
    return columns


def _baseline_numbers(throws: pd.DataFrame, renewals: np.ndarray) -> np.ndarray:
    """How many new baselines each throw's turnout has had: one for a new machine, and one for each visit that helped."""
    turnouts = pd.factorize(throws["turnout"])[0]
    of_machine = pd.Series(renewals).groupby(throws["machine"]).cummax()
    previous = pd.DataFrame({"renewed": throws["renewed"], "count": of_machine}).groupby(turnouts).shift()
    replaced = throws["renewed"] > previous["renewed"]
    return (replaced * (previous["count"].fillna(0) + 1)).groupby(turnouts).cumsum().add(of_machine).to_numpy(dtype=int)


def _flagged(throws: pd.DataFrame, found: Comparison, options: StationOptions) -> pd.DataFrame:
    """Throws that depart or are worn: faults, warnings, and those that a routine explains."""
    rows = throws.index.to_numpy()
    compared = found.compared[rows]
    departs = np.abs(found.outside[rows]) > options.sigmas * compared.spread
    course = Course(throws, compared, found.values[rows], found.outside[rows], departs)
    departures = find_departures(course, limits.departures(course, options))
    table = describe(course, departures)

    clear = ((throws["score"] > CLEARLY * options.sigmas) | throws["evident"]).to_numpy()[departures["row"]]
    needs_no_spread = departures["wording"].isin(_WEAR_WORDINGS) | (departures["gross"] == 0)
    gross = (departures["size"] >= departures["gross"]) & (clear | needs_no_spread)
    is_fault = (np.bincount(departures["row"], gross, len(table)) > 0) | (
        throws[list(EFFORTS)] > options.fault_limit
    ).any(axis=1)

    causes = routine_causes(course, table)
    failed_test = limits.friction_out_of_range(course, options) & (causes == "test")
    causes[failed_test] = ""
    table["status"] = np.select([causes != "", is_fault & ~failed_test], [terms.EXPLAINED, terms.FAULT], terms.WARNING)
    table["diagnosis"] = np.where(throws["worn"], terms.WEAR, terms.UNKNOWN)
    unlike = (throws["basis"] == terms.LIKE) & throws["unlike"] & ~throws["evident"]
    return _with_causes(reasons.introduced(table, unlike, reasons.UNLIKE), causes)


def _allowed_for(throws: pd.DataFrame, found: Comparison) -> pd.DataFrame:
    """Throws that would be flagged but for the weather, the supply, or maintenance that nobody logged."""
    rows = throws.index.to_numpy()
    compared = found.compared[rows]
    values = found.values[rows]
    # They are told as they differ from the baseline, so nothing of that difference is taken as expected.
    from_baseline = replace(compared, change=(values - compared.baseline)[:, EFFORT])
    outside = excess(values, compared.baseline, compared.baseline)
    outside[np.ix_(~compared.eased, _NOT_COMMON)] = 0
    table = describe_furthest(throws, from_baseline, values, outside)

    moved = np.nan_to_num(compared.change / compared.spread[:, EFFORT])
    level_fell = moved[:, : len(LEVEL)].min(axis=1) < -MOVED
    harder = moved.max(axis=1) > MOVED
    supply = found.common[rows] & (level_fell | ~harder | (table["symptom"] == terms.DIP))
    by_station = found.common[rows] | (found.station[rows].max(axis=1) > 0)
    causes = np.select([compared.eased, supply, by_station], ["eased", "supply", "weather"], "cold")
    return _with_causes(table.assign(status=terms.EXPLAINED, diagnosis=""), causes)


def _near_misses(throws: pd.DataFrame, found: Comparison) -> pd.DataFrame:
    rows = throws.index.to_numpy()
    table = describe_furthest(throws, found.compared[rows], found.values[rows], found.outside[rows])
    return table.rename(columns={name: f"near_{name}" for name in TOLD})


def _with_causes(table: pd.DataFrame, causes: np.ndarray) -> pd.DataFrame:
    """``table`` with the diagnosis and the words of each throw's harmless cause, if it has one."""
    for cause in np.unique(causes[causes != ""]):
        diagnosis, opening = reasons.CAUSES[cause]
        table = reasons.introduced(table, causes == cause, opening)
        table["diagnosis"] = table["diagnosis"].mask(causes == cause, diagnosis)
    return table
