"""From comparisons to each throw's status, stage, symptom, stretch and reason."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.notes import Note
from turnout_lib.station.detect import reasons, terms
from turnout_lib.station.detect.columns import (
    COLUMN,
    EFFORT,
    LEVEL,
    MOST_EASED,
    NAMES,
    POWER,
    RISES,
    STEP_TIME,
    VOLTAGE,
    of_kind,
)
from turnout_lib.station.detect.common import HUMPS, MOVED
from turnout_lib.station.detect.comparison import Comparison
from turnout_lib.station.detect.departures import limits
from turnout_lib.station.detect.departures.course import UNFINISHED_WITHOUT_STEP, Course
from turnout_lib.station.detect.departures.find import find_departures
from turnout_lib.station.detect.description import DESCRIPTION, TOLD, describe, describe_furthest
from turnout_lib.station.detect.excuses import neighbours, routine_causes
from turnout_lib.station.detect.spread import excess
from turnout_lib.station.options import StationOptions

#: A large departure is a fault only if it is also this many times the threshold.
CLEARLY = 1.3
#: A normal throw that comes this near the threshold is described too, in ``near_`` columns: a trained model may know it.
NEAR_MISS_FROM, NEAR_MISS_OF_LIKE = 0.7, 0.55
_WEAR_WORDINGS = ("worn time", "worn level")
#: What a common cause is told by. It moves the rest only as a side effect.
_TOLD_OF_COMMON = np.isin(range(len(NAMES)), [*EFFORT, VOLTAGE, *of_kind("dip"), *np.flatnonzero(HUMPS)])
_COPIED = ["operation_id", "turnout", "turnout_group", "station", "time", "direction", "machine_type", "kind", "label"]


def verdicts(throws: pd.DataFrame, found: Comparison, options: StationOptions) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each of ``throws``, and ``throws`` with what was found of them. Faults are ``unknown`` until they are named."""
    compared = found.compared
    basis = np.where(throws["problem"] == "", found.baselines.basis[throws["series"]], terms.NONE)
    over = limits.over_limits(throws, options)
    score = (np.abs(compared.outside) / compared.spread).max(axis=1)
    unusual = throws[["evident", "position_lost", "position_strays", "restarted"]].any(axis=1) | over.any(axis=1)
    sudden = (score > options.sigmas) | unusual.to_numpy()
    lasting = compared.lasting.any(axis=1) & ~sudden
    gross = (found.values - compared.baseline)[:, EFFORT]
    unfinished = throws["evident"] | ((gross[:, -1] < np.log(UNFINISHED_WITHOUT_STEP)) & (throws["step time"] == 0))
    rises = _rises(found, np.isin(basis, [terms.OWN, terms.TURNOUT]))
    throws = pd.concat([throws, rises, over, neighbours(throws, unfinished)], axis=1).assign(
        basis=basis,
        score=score,
        sudden=sudden,
        worn=lasting & (compared.lasting & (compared.net > 0))[:, EFFORT].any(axis=1),
        unlike=found.baselines.unlike,
    )

    quiet = ~sudden & ~lasting
    # Only a rise that the weather accounts for most of is put down to it.
    weathered = ((gross > np.log1p(options.warning_limit)) & (compared.net[:, EFFORT] < gross / 2)).any(axis=1)
    allowed_for = quiet & (compared.by_station | compared.eased | (weathered & (basis == terms.OWN)))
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
    for channel, lost in _lost_channels(throws, found).items():
        _leave_unchecked(columns, lost & (columns["status"] == terms.NORMAL), reasons.GAPS(channels=channel))
    table = pd.DataFrame(columns)
    for number in range(1, throws["machines"].max() + 1):
        told = (throws["machines"] > 1) & (throws["turn"] == number) & (table["reason"] != "")
        table = reasons.introduced(table, told, reasons.MACHINE(number=number)) if told.any() else table
    # A change of supply says nothing about wear, so it stays out of the trends as a sudden departure does.
    return table.assign(sudden=table["sudden"] | table["diagnosis"].isin([terms.SUPPLY, terms.SUPPLY_FAULT])), throws


def _rises(found: Comparison, has_baseline: np.ndarray) -> pd.DataFrame:
    """Each of ``RISES`` as a share of the baseline, net of weather."""
    rises = {}
    for name, columns in RISES.items():
        measured = has_baseline[:, None] & ~np.isnan(found.values[:, columns] + found.compared.baseline[:, columns])
        rises[name] = np.expm1(np.fmax.reduce(np.where(measured, found.compared.net[:, columns], np.nan), axis=1))
    return pd.DataFrame(rises)


def _blank(throws: pd.DataFrame, found: Comparison) -> dict[str, np.ndarray]:
    """The columns of the verdicts, with every throw normal or not checked."""
    unchecked = (throws["basis"] == terms.NONE).to_numpy()
    renewals = found.compared.renewals.astype(int)
    names = found.baselines.name[throws["series"]]
    names[renewals > 0] += np.char.mod("|%d", renewals[renewals > 0]).astype(object)
    blanks = DESCRIPTION | {"station_wide": False} | {f"near_{name}": blank for name, blank in TOLD.items()}
    over_like = found.baselines.over_like[throws["series"]] * ~throws["chosen"].to_numpy()[:, None]
    columns = {
        **{name: throws[name].array for name in (*_COPIED, "position_checked", "sudden")},
        **{name: np.full(len(throws), terms.NORMAL, object) for name in ("status", "diagnosis")},
        **{name: np.full(len(throws), blank, object if blank == "" else None) for name, blank in blanks.items()},
        "score": throws["score"].to_numpy(dtype=float).round(2),
        "reference": throws["basis"].array,
        "reference_id": np.where(unchecked, "", names),
        "start_s": throws["start_s"].to_numpy(dtype=float).round(3),
        "step_checked": (found.compared.baseline[:, STEP_TIME] > 0) & ~unchecked,
        **{name: throws[name].to_numpy(dtype=float) for name in RISES},
        **{
            f"over_like_{name.removeprefix('rise_')}": np.expm1(part)
            for name, part in zip(RISES, over_like.T, strict=False)
        },
        "baseline_number": _baseline_numbers(throws, renewals),
    }
    for problem, rows in throws["problem"][unchecked].groupby(throws["problem"]).groups.items():
        _leave_unchecked(columns, rows, reasons.GAPS(channels=problem) if problem else reasons.TOO_FEW)
    return columns


def _leave_unchecked(columns: dict[str, np.ndarray], rows: Any, reason: Note) -> None:
    told = {"status": terms.WARNING, "diagnosis": terms.UNCHECKED, "reason": str(reason), "reason_zh": reason.zh}
    for name, words in told.items():
        columns[name][rows] = words


def _lost_channels(throws: pd.DataFrame, found: Comparison) -> dict[str, np.ndarray]:
    """The throws that lack a channel which their own reference has, on a day when others have it: so the export didn't omit it."""
    lost = {}
    for channel, column in {POWER: LEVEL[POWER], "voltage": VOLTAGE}.items():
        lacks = np.isnan(found.values[:, column])
        exported = throws["day"].isin(throws["day"][~lacks].unique()) & (throws["basis"] == terms.OWN)
        lost[channel] = lacks & ~np.isnan(found.compared.baseline[:, column]) & exported.to_numpy()
    return lost


def _baseline_numbers(throws: pd.DataFrame, renewals: np.ndarray) -> np.ndarray:
    """How many new baselines each throw's turnout has had: one for a new machine, and one for each visit that helped."""
    turnouts = pd.factorize(throws["turnout"])[0]
    of_machine = pd.Series(renewals).groupby([turnouts, throws["renewed"]]).cummax()
    previous = pd.DataFrame({"renewed": throws["renewed"], "count": of_machine}).groupby(turnouts).shift()
    replaced = throws["renewed"] > previous["renewed"]
    return (replaced * (previous["count"].fillna(0) + 1)).groupby(turnouts).cumsum().add(of_machine).to_numpy(dtype=int)


def _course(throws: pd.DataFrame, found: Comparison, sigmas: float) -> Course:
    """What departs on the first chart or, where nothing does, on the second. A rise in effort there is told as wear."""
    rows = throws.index.to_numpy()
    compared = found.compared[rows]
    sudden = throws["sudden"].to_numpy()[:, None]
    drifted = compared.lasting & ~sudden
    drifted[:, EFFORT] &= compared.net[:, EFFORT] < 0
    # The moving average has followed a lasting change, so what was expected is taken from the baseline.
    efforts = compared.change[:, : len(EFFORT)]
    np.copyto(efforts, compared.net[:, EFFORT], where=drifted[:, EFFORT])
    departs = np.where(sudden, np.abs(compared.outside) > sigmas * compared.spread, drifted)
    return Course(
        throws, compared, found.values[rows], np.where(sudden, compared.outside, compared.net * drifted), departs
    )


def _flagged(throws: pd.DataFrame, found: Comparison, options: StationOptions) -> pd.DataFrame:
    """Throws that depart on either chart: faults, warnings, and those that a routine explains."""
    course = _course(throws, found, options.sigmas)
    departures = find_departures(course, limits.departures(course, options))
    table = describe(course, departures)

    clear = (throws["score"] > CLEARLY * options.sigmas) | throws["evident"] | ~throws["sudden"]
    gross = (departures["size"] >= departures["gross"]) & (
        clear.to_numpy()[departures["row"]] | (departures["gross"] == 0)
    )
    is_fault = (np.bincount(departures["row"], gross, len(table)) > 0) | (
        throws[list(RISES)] > options.fault_limit
    ).any(axis=1)

    causes = routine_causes(course, table).astype(object)
    failed_test = limits.friction_out_of_range(course, options) & (causes == "test")
    causes[failed_test] = ""
    table["status"] = np.select(
        [causes == "repeated", causes != "", is_fault & ~failed_test],
        [terms.FAULT, terms.EXPLAINED, terms.FAULT],
        terms.WARNING,
    )
    table["diagnosis"] = np.where(table["evidence"].isin(_WEAR_WORDINGS), terms.WEAR, terms.UNKNOWN)
    table["station_wide"] = found.station_wide[throws.index] & ~throws["sudden"] & (causes == "")
    by_supply = ~table["symptom"].isin([terms.HIGH, terms.LONG]) | (table["channel"] == "voltage")
    causes = np.where(table["station_wide"], np.where(by_supply, "station supply", "station wear"), causes)
    unlike = (throws["basis"] == terms.LIKE) & throws["unlike"] & ~throws["evident"]
    return _with_causes(reasons.introduced(table, unlike, reasons.UNLIKE), causes)


def _allowed_for(throws: pd.DataFrame, found: Comparison) -> pd.DataFrame:
    """Throws that would be flagged but for the weather, the supply, or maintenance that nobody logged."""
    rows = throws.index.to_numpy()
    compared = found.compared[rows]
    values = found.values[rows]
    # They are told as they differ from the baseline, so nothing of that difference is taken as expected.
    change = values - compared.baseline
    outside = excess(values, compared.baseline, compared.baseline) * (_TOLD_OF_COMMON | compared.eased[:, None])
    table = describe_furthest(throws, replace(compared, change=change[:, EFFORT]), values, outside)

    # The supply is judged by the voltage where that is recorded. Otherwise it is what lowers the step,
    # or lowers the level by more than any weather.
    moved = change / compared.spread
    level_fell = np.fmin.reduce((compared.change[:, :2] / compared.spread[:, list(LEVEL.values())]), axis=1) < -MOVED
    step = moved[:, COLUMN["drive step"]]
    guessed = np.where(np.isnan(step), level_fell, step < -MOVED / 2) | (table["symptom"] == terms.DIP)
    guessed |= np.fmin.reduce(change[:, EFFORT[:2]], axis=1) < -MOST_EASED
    supply = compared.by_station & np.where(np.isnan(moved[:, VOLTAGE]), guessed, np.abs(moved[:, VOLTAGE]) > MOVED)
    by_station = compared.by_station | found.has_peers[rows]
    causes = np.select([compared.eased, supply, by_station], ["eased", "supply", "weather"], "cold")
    return _with_causes(table.assign(status=terms.EXPLAINED, diagnosis=""), causes)


def _near_misses(throws: pd.DataFrame, found: Comparison) -> pd.DataFrame:
    rows = throws.index.to_numpy()
    compared = found.compared[rows]
    table = describe_furthest(throws, compared, found.values[rows], compared.outside)
    return table.rename(columns={name: f"near_{name}" for name in TOLD})


def _with_causes(table: pd.DataFrame, causes: np.ndarray) -> pd.DataFrame:
    """``table`` with the diagnosis and the opening words of each throw's cause, if it has one."""
    for cause in np.unique(causes[causes != ""]):
        diagnosis, opening = reasons.CAUSES[cause]
        table = reasons.introduced(table, causes == cause, opening)
        table["diagnosis"] = table["diagnosis"].mask(causes == cause, diagnosis)
    return table
