"""Follow each series from throw to throw.

A series' healthy range runs from its *baseline* to where its unflagged throws have since drifted, its *level now*. A throw
that lies outside that range has departed suddenly. Wear is the distance from the baseline, so it is never absorbed.
All series take their next throw together, which keeps the work in NumPy.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Any, Self

import numpy as np
import pandas as pd

from turnout_lib.station.detect.baselines import PRIOR_THROWS
from turnout_lib.station.detect.columns import (
    DRIFT,
    EFFORT,
    LEVEL,
    NAMES,
    PROFILE,
    RUN,
    SIGNALS,
    STEP_TIME,
    load_scale,
    of_kind,
    with_supply,
)
from turnout_lib.station.detect.spread import excess
from turnout_lib.station.detect.weather import MOST_PER_DEGREE

#: The weight of the latest throw in the level now, and the most throws that the scatter is averaged over.
TRACKING, SCATTER_THROWS = 0.12, 100
#: No throw counts towards the scatter as further off than this many standard deviations.
SCATTER_CLIP = 3.5
#: After a departure, nothing is learnt until a throw is back within this share of the threshold.
BACK_WITHIN = 0.65
#: A machine may feel the weather this many times as much as its station does.
SENSITIVITY = 1.5
#: Before its response to temperature is believed, a series must have seen this many squared degrees of change.
PRIOR_SQUARED_DEGREES = 30.0
#: A series takes this many throws to settle after a visit.
SETTLING = 4
#: A turnout is worn once an effort has risen by this much; it was eased if the effort then falls by as much.
WORN = 0.035
#: So many easier throws in a row are maintenance that nobody logged; so many confirmed ones, a new healthy state.
LASTING, CONFIRMATIONS = 3, 2
#: A throw that is this much longer than usual, as a logarithm, is no healthy state, whatever its label says.
NEVER_HEALTHY = 0.5


def _allowing(**sizes: float) -> np.ndarray:
    allowed = np.zeros(len(NAMES), dtype=np.float32)
    for kind, size in sizes.items():
        allowed[of_kind(kind)] = size
    return allowed


#: How far below its baseline a turnout may fall after a logged visit, and without one.
EASED_BY_VISIT = _allowing(level=0.3, run=0.12, profile=0.6, peak=0.3)
EASED_UNLOGGED = _allowing(level=0.1, run=0.04)
#: What an adjustment may add.
ADJUSTED_BY = _allowing(level=0.07, run=0.05, profile=0.1)
_ENDS = np.concatenate([np.delete(parts, np.s_[6:-6]) for parts in PROFILE.values()])
_EASED_LASTINGLY = EASED_UNLOGGED + 0.6 * np.isin(np.arange(len(NAMES)), _ENDS)
_MOST_RISE = np.where(np.isin(np.arange(len(NAMES)), EFFORT), np.inf, DRIFT)


class _Arrays:
    """A dataclass of arrays that have the same number of rows."""

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(**{name: array[rows] for name, array in vars(self).items()})

    def __setitem__(self, rows: Any, other: Self) -> None:
        for name, array in vars(self).items():
            array[rows] = getattr(other, name)


@dataclass
class State(_Arrays):
    """What is known of each series so far."""

    baseline: np.ndarray
    now: np.ndarray
    #: An unusual state that a person confirmed as healthy, and the efforts at the last confirmation; or NaN.
    vouched: np.ndarray
    vouched_effort: np.ndarray
    variance: np.ndarray
    throws: np.ndarray
    #: The station's change and the temperature, averaged as ``now`` is.
    weather: np.ndarray
    temperature: np.ndarray
    #: Sums for the regression of effort on temperature.
    effort_by_degrees: np.ndarray
    squared_degrees: np.ndarray
    #: The last visit seen, the throws still to settle after it, their sum so far, and whether it was an adjustment.
    serviced: np.ndarray
    settling: np.ndarray
    settled_sum: np.ndarray
    adjusted: np.ndarray
    #: How many throws in a row have departed, been easier, or been confirmed; and the day on which the first departed.
    departures: np.ndarray
    easier: np.ndarray
    confirmations: np.ndarray
    departed_on: np.ndarray
    renewals: np.ndarray

    @classmethod
    def starting(cls, centre: np.ndarray, spread: np.ndarray, weather: np.ndarray, serviced: np.ndarray) -> "State":
        """Series that stand at their baselines."""
        count = len(centre)
        counters = ("squared_degrees", "settling", "departures", "easier", "confirmations", "departed_on", "renewals")
        return cls(
            baseline=centre.copy(),
            now=centre.copy(),
            vouched=np.full_like(centre, np.nan),
            vouched_effort=np.full((count, len(EFFORT)), np.nan),
            variance=np.nan_to_num(spread) ** 2,
            throws=np.full(count, 2.0 * PRIOR_THROWS),
            weather=weather.copy(),
            temperature=np.full(count, np.nan),
            effort_by_degrees=np.zeros((count, len(EFFORT))),
            serviced=serviced.copy(),
            settled_sum=np.zeros_like(centre),
            adjusted=np.zeros(count, dtype=bool),
            **{name: np.zeros(count) for name in counters},
        )

    @property
    def per_degree(self) -> np.ndarray:
        """Each effort's change for a degree of warming."""
        slope = self.effort_by_degrees / (self.squared_degrees + PRIOR_SQUARED_DEGREES)[:, None]
        return np.clip(slope, -MOST_PER_DEGREE, MOST_PER_DEGREE)


@dataclass
class Observed(_Arrays):
    """What the tracker is told of each throw."""

    values: np.ndarray
    least_spread: np.ndarray
    rate_factor: np.ndarray
    weather: np.ndarray
    temperature: np.ndarray
    day: np.ndarray
    serviced: np.ndarray
    adjusted: np.ndarray
    service_day: np.ndarray
    alternating: np.ndarray
    confirmed: np.ndarray
    #: Evident and labelled faults, and tests: nothing is learnt from them.
    faulty: np.ndarray


@dataclass
class Compared(_Arrays):
    """Each throw against its series' healthy range."""

    baseline: np.ndarray
    #: Its distance outside the range, and from what was expected of its efforts.
    outside: np.ndarray
    change: np.ndarray
    spread: np.ndarray
    vouched_effort: np.ndarray
    per_degree: np.ndarray
    renewals: np.ndarray
    #: Whether it is inside only because of its station's change, or as an easier throw that no visit accounts for.
    by_weather: np.ndarray
    eased: np.ndarray
    #: Whether its series was already departing on an earlier day.
    long_departed: np.ndarray


def against_fixed(throws: Observed, centre: np.ndarray, spread: np.ndarray, vouched: np.ndarray) -> Compared:
    """Compare throws with references that don't follow them."""
    expected = centre + SENSITIVITY * with_supply(throws.weather)
    low, high = _hull(centre, expected, vouched)
    count = len(centre)
    return Compared(
        baseline=centre,
        outside=excess(throws.values, low, high),
        change=(throws.values - centre)[:, EFFORT],
        spread=np.sqrt(np.fmax(spread, 0) ** 2 + throws.least_spread**2) * throws.rate_factor,
        vouched_effort=vouched[:, EFFORT],
        per_degree=np.zeros((count, len(EFFORT))),
        renewals=np.zeros(count),
        by_weather=np.zeros(count, dtype=bool),
        eased=np.zeros(count, dtype=bool),
        long_departed=np.zeros(count, dtype=bool),
    )


def follow(state: State, throws: Observed, series: pd.Series, compared: Compared, sigmas: float) -> None:
    """Take the throws that index ``series`` in order, updating ``state`` and filling their rows of ``compared``."""
    turn = series.groupby(series).cumcount().to_numpy()
    order = np.argsort(turn, kind="stable")
    rows = series.index.to_numpy()[order]
    numbers = series.to_numpy()[order]
    begin = 0
    for end in np.cumsum(np.bincount(turn)):
        current = state[numbers[begin:end]]
        compared[rows[begin:end]] = _step(current, throws[rows[begin:end]], sigmas)
        state[numbers[begin:end]] = current
        begin = end


def _hull(*points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return reduce(np.fmin, points), reduce(np.fmax, points)


def _step(state: State, throw: Observed, sigmas: float) -> Compared:
    """Compare one throw of each series, and learn from those that are healthy."""
    visited = throw.serviced > state.serviced
    if visited.any():
        state.serviced = throw.serviced
        _begin_settling(state, visited, throw.adjusted)
    per_degree = state.per_degree
    warming = np.nan_to_num(throw.temperature - state.temperature)
    expected = state.now.copy()
    expected[:, EFFORT] += per_degree * warming[:, None]
    spread = np.sqrt(state.variance + throw.least_spread**2) * throw.rate_factor
    low, high = _hull(state.baseline, state.now, expected, state.vouched)
    if state.settling.any():
        low, high = _while_settling(state, throw, low, high)

    def distance(outside: np.ndarray) -> np.ndarray:
        return (np.abs(outside) / spread).max(axis=1) / sigmas

    with_station = state.now + SENSITIVITY * with_supply(throw.weather - state.weather)
    departs_alone = distance(excess(throw.values, low, high)) > 1
    low = np.minimum(low, with_station)
    high = np.maximum(high, with_station)
    outside = excess(throw.values, low, high)
    by_weather = departs_alone & (distance(outside) <= 1)
    eased = np.zeros(len(outside), dtype=bool)
    if departs_alone.any():
        eased = _eased(state, throw, (low, high), sigmas * spread, distance(outside) > 1)
        outside[eased] = 0
    state.easier *= departs_alone
    compared = Compared(
        baseline=state.baseline.copy(),
        outside=outside,
        change=(throw.values - expected)[:, EFFORT],
        spread=spread,
        vouched_effort=state.vouched_effort.copy(),
        per_degree=per_degree,
        renewals=state.renewals.copy(),
        by_weather=by_weather,
        eased=eased,
        long_departed=(state.departures >= LASTING) & (state.departed_on < throw.day),
    )

    how_far = distance(outside)
    healthy = (how_far <= np.where(state.departures > 0, BACK_WITHIN, 1)) & ~throw.faulty
    state.departed_on = np.where(state.departures > 0, state.departed_on, throw.day)
    state.departures = np.where(healthy, 0, state.departures + (how_far > 1))
    if throw.confirmed.any():
        _vouch(state, throw, how_far > BACK_WITHIN)
    _learn(state, throw, healthy, expected, spread, ordinary=healthy & ~departs_alone & (state.settling == 0))
    if state.settling.any():
        _settle(state, throw, healthy & (state.settling > 0) & ~throw.service_day, spread)
    return compared


def _begin_settling(state: State, which: np.ndarray, adjusted: np.ndarray | bool) -> None:
    state.settling[which] = SETTLING
    state.settled_sum[which] = 0
    state.adjusted = np.where(which, adjusted, state.adjusted)


def _level_rises(changes: np.ndarray) -> np.ndarray:
    """Each signal's change of level, where it is a rise, in the columns of its profile."""
    spread_out = np.zeros_like(changes)
    for signal in SIGNALS:
        spread_out[:, PROFILE[signal]] = np.fmax(changes[:, [LEVEL[signal]]], 0)
    return spread_out


def _standing_out(state: State, throw: Observed) -> np.ndarray:
    """A hump that stays as it was stands out from a level that has fallen: by how much each measure may seem to rise."""
    return _level_rises(state.now - throw.values)


def _while_settling(state: State, throw: Observed, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The wider range that holds just after a visit: the turnout may be easier, and after an adjustment a little harder."""
    settling = (state.settling > 0)[:, None]
    harder = _standing_out(state, throw) + state.adjusted[:, None] * ADJUSTED_BY * load_scale(throw.alternating)
    return low - settling * EASED_BY_VISIT, high + settling * harder


def _eased(
    state: State, throw: Observed, healthy: tuple[np.ndarray, np.ndarray], tolerance: np.ndarray, departs: np.ndarray
) -> np.ndarray:
    """Departures that are only easier: at once on a worn turnout, else once they last. They begin a settling."""
    low = healthy[0]
    high = healthy[1] + _standing_out(state, throw)

    def within(allowed: np.ndarray) -> np.ndarray:
        return departs & ~throw.faulty & (np.abs(excess(throw.values, low - allowed, high)) <= tolerance).all(axis=1)

    worn = ((state.now - state.baseline)[:, EFFORT] > WORN) & ((state.now - throw.values)[:, EFFORT] > WORN)
    state.easier = np.where(within(_EASED_LASTINGLY), state.easier + 1, 0)
    eased = (worn.any(axis=1) & within(EASED_UNLOGGED)) | (state.easier >= LASTING)
    _begin_settling(state, eased, False)
    return eased


def _vouch(state: State, throw: Observed, unusual: np.ndarray) -> None:
    """Take a state into the healthy range once it is confirmed twice running, so that one wrong label blinds nothing."""
    ran_its_course = (np.abs(throw.values - state.baseline)[:, RUN] < NEVER_HEALTHY) & (
        (throw.values[:, STEP_TIME] > 0) | (state.baseline[:, STEP_TIME] == 0)
    )
    confirmed = throw.confirmed & ~throw.faulty & ran_its_course
    state.confirmations = np.where(confirmed & unusual, state.confirmations + 1, 0)
    new_state = state.confirmations >= CONFIRMATIONS
    state.vouched[new_state] = throw.values[new_state]
    state.vouched_effort[confirmed] = np.where(new_state[:, None], throw.values, state.now)[confirmed][:, EFFORT]


def _learn(
    state: State, throw: Observed, healthy: np.ndarray, expected: np.ndarray, spread: np.ndarray, ordinary: np.ndarray
) -> None:
    """Move the level now towards ``healthy`` throws. Only ``ordinary`` ones say how throws scatter."""
    change = _known(throw.values - state.now)
    state.temperature = np.where(np.isnan(state.temperature), throw.temperature, state.temperature)
    warming = _known(throw.temperature - state.temperature) * healthy
    state.effort_by_degrees += (warming * (state.settling == 0))[:, None] * change[:, EFFORT]
    state.squared_degrees += warming**2 * (state.settling == 0)

    weight = TRACKING * healthy[:, None]
    low = np.fmin(state.baseline, state.vouched)
    high = np.fmax(state.baseline, state.vouched)
    weather = with_supply(state.weather)
    low -= _level_rises(state.now - state.baseline)  # friction raises the moving part, so the ends seem to sink
    drifted = state.now + weight * change
    state.now = np.clip(drifted, low - DRIFT + np.minimum(weather, 0), high + _MOST_RISE + np.maximum(weather, 0))
    state.weather += weight * (throw.weather - state.weather)
    state.temperature += TRACKING * warming

    # A measure that has crept to its limit is not scattering, and must not widen its own range.
    surprise = np.clip(throw.values - expected, -SCATTER_CLIP * spread, SCATTER_CLIP * spread)
    state.throws = np.minimum(state.throws + ordinary, SCATTER_THROWS)
    state.variance += (ordinary / state.throws)[:, None] * (state.now == drifted) * _known(surprise**2 - state.variance)


def _known(values: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), 0, values)


def _settle(state: State, throw: Observed, counted: np.ndarray, spread: np.ndarray) -> None:
    """Average the throws after a visit. At the last, lower the baseline in just those measures that fell below it."""
    state.settled_sum[counted] += np.where(np.isnan(throw.values), state.now, throw.values)[counted] / SETTLING
    state.settling -= counted
    done = counted & (state.settling == 0)
    if not done.any():
        return
    after = state.settled_sum[done]
    before = state.baseline[done]
    clearly = 2 * spread[done]
    baseline = before.copy()
    baseline[:, EFFORT] = np.where(after < before - clearly, after, before)[:, EFFORT]
    for signal in SIGNALS:
        parts = PROFILE[signal]
        level = [LEVEL[signal]]
        was = before[:, parts] + before[:, level]
        became = after[:, parts] + after[:, level]
        lowered = (became < was - clearly[:, parts]) | (baseline[:, level] < before[:, level])
        renewed = np.where(lowered, became, was) - baseline[:, level]
        baseline[:, parts] = np.where(state.adjusted[done, None], after[:, parts], renewed)
    improved = (state.now[done] - after > clearly / 2)[:, EFFORT].any(axis=1)
    state.renewals[done] += improved | (np.abs(baseline - before) > 1e-4).any(axis=1)
    state.baseline[done] = baseline
    state.now[done] = after
    state.vouched_effort[done] = np.nan
