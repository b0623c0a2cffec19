"""From comparisons to each throw's status, stage, symptom, stretch and reason."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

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
from turnout_lib.station.detect.remarks import OVER_LIKE
from turnout_lib.station.detect.spread import excess, in_blocks
from turnout_lib.station.options import StationOptions

#: A large departure is a fault only if it also lies this many times as far out as the control limit.
CLEARLY = 1.3
#: A normal throw that reaches this share of the control limit is described too, in ``near_`` columns, for a trained model to
#: judge. Against like machines the limits are wider, so the share is smaller.
NEAR_MISS_FROM, NEAR_MISS_OF_LIKE = 0.7, 0.55
_WEAR_WORDINGS = ("worn time", "worn level")
#: The measures that the reason for a common cause may quote. It moves the others only as a side effect.
_TOLD_OF_COMMON = np.isin(range(len(NAMES)), [*EFFORT, VOLTAGE, *of_kind("dip"), *np.flatnonzero(HUMPS)])
_COPIED = [
    "operation_id", "turnout", "turnout_group", "station", "time", "direction", "machine_type", "kind", "label",
    "position_checked", "sudden",
]  # fmt: skip
#: The description of a normal throw.
_NORMAL = {"status": terms.NORMAL, "diagnosis": terms.NORMAL, **DESCRIPTION, "station_wide": False}
_NORMAL |= {f"near_{name}": blank for name, blank in TOLD.items()}


def verdicts(throws: pd.DataFrame, found: Comparison, options: StationOptions) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each of ``throws``, and ``throws`` with what was found of them. Faults are ``unknown`` until they are named."""
    compared = found.compared
    basis = np.where(throws["problem"] == "", found.baselines.basis[throws["series"]], terms.NONE)
    over = limits.over_limits(throws, options)
    score = in_blocks(lambda rows: (np.abs(compared.outside[rows]) / compared.spread[rows]).max(axis=1), len(throws))
    unusual = throws[["evident", "position_lost", "position_strays", "restarted", "wrong_pair"]].any(axis=1) | over.any(
        axis=1
    )
    sudden = (score > options.sigmas) | unusual.to_numpy()
    lasting = compared.lasting.any(axis=1) & ~sudden
    harder = found.values[:, EFFORT] - compared.baseline[:, EFFORT]
    unfinished = throws["evident"] | ((harder[:, -1] < np.log(UNFINISHED_WITHOUT_STEP)) & (throws["step time"] == 0))
    rises = _rises(found, np.isin(basis, [terms.OWN, terms.TURNOUT]))
    throws = pd.concat([throws, rises, over, neighbours(throws, unfinished)], axis=1).assign(
        basis=basis,
        score=score,
        sudden=sudden,
        worn=lasting & (compared.lasting & (compared.net > 0))[:, EFFORT].any(axis=1),
        unlike=found.baselines.unlike,
    )

    quiet = ~sudden & ~lasting
    # A rise past the warning limit that neither chart flags is put down to the weather, if that accounts for over half of it.
    weathered = ((harder > np.log1p(options.warning_limit)) & (compared.net[:, EFFORT] < harder / 2)).any(axis=1)
    allowed_for = quiet & (compared.by_station | compared.eased | (weathered & (basis == terms.OWN)))
    nearness = np.where(basis == terms.LIKE, NEAR_MISS_OF_LIKE, NEAR_MISS_FROM) * options.sigmas
    described = [
        describe_them(throws[which & found.judged], found)
        for which, describe_them in (
            (~quiet, partial(_flagged, options=options)),
            (allowed_for, _allowed_for),
            (quiet & ~allowed_for & (score > nearness), _near_misses),
        )
        if (which & found.judged).any()
    ]
    table = pd.concat([throws[_COPIED], _among_normal(described, throws.index), _facts(throws, found)], axis=1)
    for rows, reason in _unchecked(throws, found):
        table = _leave_unchecked(table, rows, reason)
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


def _facts(throws: pd.DataFrame, found: Comparison) -> pd.DataFrame:
    """The columns that every verdict has, whether or not anything departs."""
    has_reference = (throws["basis"] != terms.NONE).to_numpy()
    renewals = found.compared.renewals.astype(int)
    names = found.baselines.name[throws["series"]]
    names[renewals > 0] += np.char.mod("|%d", renewals[renewals > 0]).astype(object)
    over_like = found.baselines.over_like[throws["series"]] * ~throws["chosen"].to_numpy()[:, None]
    return pd.DataFrame(index=throws.index).assign(
        score=throws["score"].astype(float).round(2),
        reference=throws["basis"],
        reference_id=np.where(has_reference, names, ""),
        start_s=throws["start_s"].astype(float).round(3),
        step_checked=(found.compared.baseline[:, STEP_TIME] > 0) & has_reference,
        **throws[list(RISES)].astype(float),
        **dict(zip(OVER_LIKE, np.expm1(over_like.T), strict=True)),
        baseline_number=_baseline_numbers(throws, renewals),
    )


def _among_normal(described: list[pd.DataFrame], index: pd.Index) -> pd.DataFrame:
    """One table of the ``described`` throws, with a normal row for each other one of ``index``."""
    normal = pd.DataFrame([_NORMAL], index=[-1])
    parts = [part.assign(**{name: _NORMAL[name] for name in _NORMAL if name not in part}) for part in described]
    table = pd.concat([part[list(_NORMAL)].astype(normal.dtypes) for part in (*parts, normal)])
    return table.take(table.index.get_indexer(index)).set_axis(index)  # a throw that isn't found takes the last row


def _unchecked(throws: pd.DataFrame, found: Comparison) -> Iterator[tuple[pd.Series, Note]]:
    """Throws that can't be called normal, since they couldn't be compared on every channel; and why."""
    has_none = throws["basis"] == terms.NONE
    for problem in throws["problem"][has_none].unique():
        yield has_none & (throws["problem"] == problem), reasons.GAPS(channels=problem) if problem else reasons.TOO_FEW
    # A channel that the reference has is lost only if other throws have it that day. Otherwise the export left it out.
    for channel, column in {POWER: LEVEL[POWER], "voltage": VOLTAGE}.items():
        lacks = np.isnan(found.values[:, column])
        exported = throws["day"].isin(throws["day"][~lacks].unique()) & (throws["basis"] == terms.OWN)
        yield exported & lacks & ~np.isnan(found.compared.baseline[:, column]), reasons.GAPS(channels=channel)


def _leave_unchecked(table: pd.DataFrame, rows: pd.Series, reason: Note) -> pd.DataFrame:
    """``table`` with a warning for those of the ``rows`` that would otherwise pass as normal."""
    if not rows.any():
        return table
    rows = rows & (table["status"] == terms.NORMAL)
    told = {"status": terms.WARNING, "diagnosis": terms.UNCHECKED, "reason": str(reason), "reason_zh": reason.zh}
    return table.assign(**{name: table[name].mask(rows, words) for name, words in told.items()})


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
    always_a_fault = departures["gross"] == 0
    gross = (departures["size"] >= departures["gross"]) & (clear.to_numpy()[departures["row"]] | always_a_fault)
    past_fault_limit = (throws[list(RISES)] > options.fault_limit).any(axis=1)
    is_fault = (np.bincount(departures["row"], gross, len(table)) > 0) | past_fault_limit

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
    # The reason quotes the whole difference from the baseline, with none of it called expected.
    change = values - compared.baseline
    outside = excess(values, compared.baseline, compared.baseline) * (_TOLD_OF_COMMON | compared.eased[:, None])
    table = describe_furthest(throws, replace(compared, change=change[:, EFFORT]), values, outside)

    # Supply or weather? The voltage says, where it is recorded. Otherwise it is the supply if the step fell, which weather
    # leaves alone; if there was a dip; or if the level fell by more than any weather lowers it.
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
