"""Two control charts for each series of throws: one for sudden changes, and one for lasting ones.

A series' *commissioning curve* is the median of its first healthy throws, and only a person replaces it.

The first chart asks whether a throw is like the recent ones. Its range runs from the commissioning curve to the exponentially
weighted moving average (EWMA) of the throws that passed. That average follows drift, greasing and adjustments.

The second chart asks how far all that has led. It holds an EWMA of the change from the commissioning curve, net of what the
station did too, to a fixed bound on each side. So nothing can creep away, in steps however small or with whatever excuse.

All series take their next throw together, which keeps the work in NumPy.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Any, Self

import numpy as np
import pandas as pd

from turnout_lib.station.detect import common
from turnout_lib.station.detect.baselines import BASELINE_THROWS
from turnout_lib.station.detect.columns import (
    AFTER_INRUSH,
    DRIFT,
    EFFORT,
    FLOOR,
    LEVEL_OF_PART,
    MOST_EASED,
    NAMES,
    PARTS,
    RUN,
    STEP_TIME,
    by_kind,
    load_scale,
    of_kind,
)
from turnout_lib.station.detect.spread import excess
from turnout_lib.station.options import StationOptions

#: The weight of the latest throw in the first chart's EWMA, and in the second's, which must not lag far behind a creep.
EWMA_WEIGHT, DRIFT_WEIGHT = 0.12, 0.24
#: A series' scatter is averaged over so many throws. It may grow to this many times that at commissioning, and no further,
#: or a fault that comes and goes would widen its own range.
SCATTER_THROWS, WIDEST_SCATTER = 100, 1.6
#: After a departure, nothing is learnt until a throw is back within this share of the threshold.
BACK_WITHIN = 0.65
#: A lasting change is told until it is back within this share of its bound, so that it doesn't come and go with the noise.
HYSTERESIS = 0.85
#: A single throw shows a lasting change, or its end, if it is this many standard deviations past the bound, or inside it.
CLEARLY = 2.5
#: An EWMA and a baseline together scatter this share as much as single throws do. No bound lies within their noise.
EWMA_SCATTER = 0.45
#: A part of the run has changed by itself if it has moved clearly further than the level, and by this much more.
BY_ITSELF = 0.02
#: A part's mean shows about this share of the rise of a peak within it.
PEAK_IN_PART = 0.93
#: Chairs dry out unseen between a rarely used turnout's throws: by up to so much a day, and so much in all.
DRYING_A_DAY, MOST_DRIED = 0.002, 0.08
#: Where temperatures are recorded and don't account for a common change, its excuse fades over about so many days.
PASSING_DAYS = 10
#: No thaw makes a station this much quicker than it was over those days. It would take a rise of twelve degrees.
QUICKEST_THAW = 12 * common.MOST_PER_DEGREE
#: Before its response to temperature is believed, a series must have seen this many squared degrees of change.
PRIOR_SQUARED_DEGREES = 30.0
#: A series takes this many throws to settle after a visit.
SETTLING = 4
#: So many easier throws in a row are maintenance that nobody logged; so many confirmed ones, a new healthy state.
LASTING, CONFIRMATIONS = 3, 2
#: A change that a person has confirmed as harmless raises no alarm until it has grown by this much more.
BEYOND_CONFIRMED = 0.06
#: A throw that is this much longer than usual, as a logarithm, is no healthy state, whatever its label says.
NEVER_HEALTHY = 0.5


#: How far under its range a throw may fall after a visit, and how far over it an adjustment may take it.
EASED_BY_VISIT = by_kind({"level": MOST_EASED, "run": 0.12, "profile": 2 * MOST_EASED, "peak": 0.3})
ADJUSTED_BY = by_kind({"level": 0.07, "run": 0.05, "profile": 0.1})
#: How far under its commissioning curve and the weather a throw may lie, unlogged and at once, if nothing else has changed.
EASED_UNLOGGED = by_kind({"level": 0.14, "run": 0.05})
_EASED_LASTINGLY = EASED_UNLOGGED + MOST_EASED * common.HUMPS
_WEARS = np.isin(np.arange(len(NAMES)), [*EFFORT, *PARTS])
_PEAKS = of_kind("peak")
_IS_TIME = np.equal(common.COMMON, "time")
_DRYING = by_kind({"level": 1, "run": 0.3}) - common.AGAINST[:2].sum(axis=0)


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

    #: The commissioning curve; the baseline, which is that with the efforts that greasing has lowered; and the EWMA.
    commissioned: np.ndarray
    baseline: np.ndarray
    now: np.ndarray
    variance: np.ndarray
    widest_variance: np.ndarray
    throws: np.ndarray
    #: The EWMA of the net change from commissioning, and whether it was past a bound at the last throw.
    drift: np.ndarray
    drifted: np.ndarray
    #: An unusual state that a person confirmed as healthy, and the net change at the last confirmation; or NaN.
    vouched: np.ndarray
    accepted: np.ndarray
    #: The station's change, the temperature and the day, averaged as ``now`` is.
    station: np.ndarray
    temperature: np.ndarray
    day: np.ndarray
    #: The station's change averaged over ``PASSING_DAYS``, as of the series' last throw.
    lasting_station: np.ndarray
    last_day: np.ndarray
    #: Sums for the regression of effort on temperature.
    effort_by_degrees: np.ndarray
    squared_degrees: np.ndarray
    #: The last visit seen, the throws still to settle after it, and whether it was an adjustment.
    serviced: np.ndarray
    settling: np.ndarray
    adjusted: np.ndarray
    #: How many throws in a row have departed, been easier, or been confirmed; and the day on which the first departed.
    departures: np.ndarray
    easier: np.ndarray
    confirmations: np.ndarray
    departed_on: np.ndarray
    renewals: np.ndarray

    @classmethod
    def starting(cls, centre: np.ndarray, spread: np.ndarray, serviced: np.ndarray) -> "State":
        """Series that stand at their commissioning curves."""
        count = len(centre)
        counters = ("squared_degrees", "settling", "departures", "easier", "confirmations", "departed_on", "renewals")
        variance = np.nan_to_num(spread) ** 2
        return cls(
            **{name: centre.copy() for name in ("commissioned", "baseline", "now")},
            **{name: np.full_like(centre, np.nan) for name in ("vouched", "accepted")},
            **{name: np.full(count, np.nan) for name in ("temperature", "day", "last_day")},
            **{name: np.zeros((count, len(common.COMMON)), np.float32) for name in ("station", "lasting_station")},
            **{name: np.zeros(count, dtype=bool) for name in ("drifted", "adjusted")},
            **{name: np.zeros(count) for name in counters},
            variance=variance,
            widest_variance=WIDEST_SCATTER**2 * (variance + FLOOR**2),
            throws=np.full(count, float(BASELINE_THROWS)),
            drift=np.zeros_like(centre),
            effort_by_degrees=np.zeros((count, len(EFFORT)), np.float32),
            serviced=serviced.copy(),
        )


@dataclass
class Observed(_Arrays):
    """What the charts are told of each throw."""

    values: np.ndarray
    least_spread: np.ndarray
    #: What its station has done since its series was commissioned, where it has peers; and where that excuse has run out.
    station: np.ndarray
    has_peers: np.ndarray
    spent: np.ndarray
    #: The degrees by which it is warmer than at commissioning, or NaN.
    temperature: np.ndarray
    day: np.ndarray
    serviced: np.ndarray
    adjusted: np.ndarray
    service_day: np.ndarray
    alternating: np.ndarray
    confirmed: np.ndarray
    #: Evident and labelled faults, and the like: nothing is learnt from them.
    faulty: np.ndarray


@dataclass
class Compared(_Arrays):
    """Each throw on its series' charts."""

    baseline: np.ndarray
    spread: np.ndarray
    renewals: np.ndarray
    #: Its distance outside the first chart's range, and from what was expected of all that can be common.
    outside: np.ndarray
    change: np.ndarray
    #: Whether it is inside only because of its station's change, or as an easier throw that no visit accounts for.
    by_station: np.ndarray
    eased: np.ndarray
    #: Whether its series was already departing on an earlier day.
    long_departed: np.ndarray
    #: The common change that it is excused; its net change; and the measures in which that is past the second chart's bound.
    excuse: np.ndarray
    net: np.ndarray
    lasting: np.ndarray

    @classmethod
    def blank(cls, count: int) -> "Compared":
        """Room for so many throws."""
        return cls(
            **{name: np.zeros((count, len(NAMES)), np.float32) for name in ("baseline", "spread", "outside", "net")},
            **{name: np.zeros((count, len(common.COMMON)), np.float32) for name in ("change", "excuse")},
            **{name: np.zeros(count, dtype=bool) for name in ("by_station", "eased", "long_departed")},
            renewals=np.zeros(count),
            lasting=np.zeros((count, len(NAMES)), dtype=bool),
        )


def against_fixed(throws: Observed, centre: np.ndarray, spread: np.ndarray, vouched: np.ndarray) -> Compared:
    """Compare throws with references that don't follow them."""
    may_fall, may_rise = _for_station(np.clip(throws.station, -common.MOST_FALL, common.MOST_RISE) * ~throws.spent)
    compared = Compared.blank(len(centre))
    compared.baseline = centre
    compared.spread = np.sqrt(np.fmax(spread, 0) ** 2 + throws.least_spread**2)
    compared.outside = excess(throws.values, *_hull(centre - may_fall, centre + may_rise, vouched))
    compared.change = common.as_common(throws.values - centre)
    compared.net = net_change(throws.values, centre, throws.station)
    return compared


def follow(state: State, throws: Observed, series: pd.Series, compared: Compared, options: StationOptions) -> None:
    """Take the throws that index ``series`` in order, updating ``state`` and filling their rows of ``compared``."""
    # With the busiest series first, those that still have a throw at any turn are the first so many. So each turn
    # works on a slice of the states, and nothing is copied.
    counts = series.value_counts()
    rank = counts.index.get_indexer(series)
    turn = series.groupby(series).cumcount().to_numpy()
    rows = series.index.to_numpy()[np.lexsort([rank, turn])]
    current = state[counts.index.to_numpy()]
    begin = 0
    for count in np.bincount(turn):
        taking_part = current[:count]
        compared[rows[begin : begin + count]] = _step(taking_part, throws[rows[begin : begin + count]], options)
        current[:count] = taking_part
        begin += count
    state[counts.index.to_numpy()] = current


def net_change(values: np.ndarray, reference: np.ndarray, excuse: np.ndarray) -> np.ndarray:
    """Each measure's change beyond what a common change accounts for. Parts of the run are in amperes or watts here."""
    change = excess(values, reference, reference)
    # In a longer run the inrush covers less of the first parts, and in a shorter one more.
    shift = -2 * change[:, [RUN]]
    change[:, AFTER_INRUSH] -= np.clip(change[:, AFTER_INRUSH], np.minimum(shift, 0), np.maximum(shift, 0))
    change[:, PARTS] += change[:, LEVEL_OF_PART]
    # The inrush stands on the running level, so it hasn't changed by itself as far as it moves with that.
    level = change[:, EFFORT[:2]]
    change[:, _PEAKS] -= np.clip(change[:, _PEAKS], np.minimum(level, 0), np.maximum(level, 0))
    excuse = excuse.astype(np.float32)
    surely = np.clip(excuse @ common.SURELY_FOLLOW, -common.MOST_ASSUMED, common.MOST_ASSUMED)
    change -= np.clip(change, *_hull(excuse @ common.MAY_FOLLOW, surely))
    return np.where(np.isnan(values - reference), 0, change)


def _hull(*points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return reduce(np.fmin, points), reduce(np.fmax, points)


def _known(values: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), 0, values)


def _for_station(change: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    felt = (common.MOST_FELT * change).astype(np.float32)
    return common.allowance(np.maximum(felt, 0), np.maximum(-felt, 0))


def _step(state: State, throw: Observed, options: StationOptions) -> Compared:
    """Put one throw of each series on both charts, and learn from those that pass the first."""
    _begin_settling(state, throw.serviced > state.serviced, throw.adjusted)
    state.serviced = throw.serviced
    slope = state.effort_by_degrees / (state.squared_degrees + PRIOR_SQUARED_DEGREES)[:, None]
    per_degree = np.clip(slope, -common.MOST_PER_DEGREE, common.MOST_PER_DEGREE)
    expected = state.now.copy()
    expected[:, EFFORT] += per_degree * _known(throw.temperature - state.temperature)[:, None]
    spread = np.sqrt(state.variance + throw.least_spread**2)
    tolerance = options.sigmas * spread

    low, high = _healthy_range(state, throw, expected)
    outside = excess(throw.values, low, high)
    departs_alone = (np.abs(outside) > tolerance).any(axis=1)
    may_fall, may_rise = _for_station(throw.station - state.station)
    low, high = np.minimum(low, state.now - may_fall), np.maximum(high, state.now + may_rise)
    outside = excess(throw.values, low, high)
    departs = (np.abs(outside) > tolerance).any(axis=1)
    eased = _eased(state, throw, (low, high), tolerance, departs)
    outside[eased] = 0
    how_far = (np.abs(outside) / tolerance).max(axis=1)
    healthy = (how_far <= np.where(state.departures > 0, BACK_WITHIN, 1)) & ~throw.faulty
    long_departed = (state.departures >= LASTING) & (state.departed_on < throw.day)
    state.departed_on = np.where(state.departures > 0, state.departed_on, throw.day)
    state.departures = np.where(healthy, 0, state.departures + (how_far > 1))

    # Only a rest excuses drying. Days spent departing don't, or a step would pass once it had lasted long enough.
    state.day += ~healthy * _known(throw.day - state.last_day)

    # After a visit the old average is out of date, so the throws since then replace it.
    settles = healthy & (state.settling > 0) & ~throw.service_day
    weight = np.where(settles, 1 / (SETTLING + 1 - state.settling), EWMA_WEIGHT * healthy).astype(np.float32)[:, None]
    excuse = _excuse(state, throw, per_degree)
    net = net_change(throw.values, state.commissioned, excuse)
    # Even just after a visit, one throw alone is too noisy to say where the series stands.
    state.drift += np.clip(weight, DRIFT_WEIGHT, 0.5) * healthy[:, None] * (net - state.drift)
    if throw.confirmed.any():
        _vouch(state, throw, net, how_far > BACK_WITHIN)
    lasting = _past_bounds(state, net, spread, options)
    state.drifted = np.where(healthy, lasting.any(axis=1), state.drifted)
    # A throw that has become too easy is told against the commissioning curve, whatever greasings lie between.
    too_easy = (lasting & (net < 0))[:, EFFORT].any(axis=1)
    baseline = np.where(too_easy[:, None], state.commissioned, state.baseline)
    compared = Compared(
        baseline=baseline,
        spread=spread,
        renewals=state.renewals * ~too_easy,
        outside=outside,
        change=common.as_common(throw.values - expected),
        by_station=departs_alone & ~departs,
        eased=eased,
        long_departed=long_departed,
        excuse=excuse,
        net=net + _known(state.commissioned - baseline),
        lasting=lasting,
    )
    _learn(state, throw, weight, expected, ordinary=healthy & ~departs_alone & (state.settling == 0))
    if settles.any():
        _settle(state, settles & ~state.drifted, spread)
    return compared


def _healthy_range(state: State, throw: Observed, expected: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first chart's range. It is wider after a long rest, and just after a visit."""
    dried = np.minimum(DRYING_A_DAY * _known(throw.day - state.day), MOST_DRIED).astype(np.float32)
    expected = expected + dried[:, None] * _DRYING
    low, high = _hull(state.commissioned, state.baseline, state.now, expected, state.vouched)
    settling = (state.settling > 0)[:, None]
    if not settling.any():
        return low, high
    harder = _standing_out(state, throw) + state.adjusted[:, None] * ADJUSTED_BY * load_scale(throw.alternating)
    return low - settling * EASED_BY_VISIT, high + settling * harder


def _standing_out(state: State, throw: Observed) -> np.ndarray:
    """Parts are relative to the level. So when the level falls, a part that stays as it was seems to rise by this much."""
    seeming = np.zeros_like(state.now)
    seeming[:, PARTS] = np.fmax((state.now - throw.values)[:, LEVEL_OF_PART], 0)
    return seeming


def _begin_settling(state: State, which: np.ndarray, adjusted: np.ndarray | bool) -> None:
    state.settling[which] = SETTLING
    state.adjusted = np.where(which, adjusted, state.adjusted)


def _eased(
    state: State, throw: Observed, healthy: tuple[np.ndarray, np.ndarray], tolerance: np.ndarray, departs: np.ndarray
) -> np.ndarray:
    """Departures that are only easier, as after a greasing that nobody logged. Those that last begin a settling."""
    if not departs.any():
        state.easier[:] = 0
        return departs
    low = healthy[0]
    high = healthy[1] + _standing_out(state, throw)

    def within(lowest: np.ndarray) -> np.ndarray:
        return departs & ~throw.faulty & (np.abs(excess(throw.values, lowest, high)) <= tolerance).all(axis=1)

    weathered = state.commissioned + np.maximum(throw.station, 0) @ common.WITH
    in_bounds = ~((weathered - throw.values)[:, EFFORT] > MOST_EASED).any(axis=1)
    state.easier = np.where(within(low - _EASED_LASTINGLY) & in_bounds & (state.settling == 0), state.easier + 1, 0)
    lasts = state.easier >= LASTING
    _begin_settling(state, lasts, False)
    floor = weathered - EASED_UNLOGGED * load_scale(throw.alternating) + tolerance
    return lasts | within(np.fmin(low, floor))


def _excuse(state: State, throw: Observed, per_degree: np.ndarray) -> np.ndarray:
    """The common change that each throw is excused: its station's or, without peers, its own response to the temperature."""
    days = np.nan_to_num(throw.day - state.last_day)[:, None]
    state.last_day = throw.day
    by_temperature = common.MOST_PER_DEGREE * np.abs(throw.temperature)[:, None]  # NaN where none is recorded
    lasting = state.lasting_station - np.expm1(-days / PASSING_DAYS) * (throw.station - state.lasting_station)
    passing = throw.station - lasting
    # Weather makes throws quicker only by undoing the cold in which they were commissioned, and that takes weeks.
    # The average doesn't follow a quicker jump, which so stays a jump for as long as it lasts.
    jumped = _IS_TIME & (np.maximum(passing, throw.station) < -QUICKEST_THAW - _known(by_temperature))
    state.lasting_station = np.where(jumped, state.lasting_station, lasting)
    excuse = np.sign(throw.station) * np.fmin(np.abs(throw.station), by_temperature + np.abs(passing))
    excuse *= ~throw.spent & ~jumped
    by_itself = per_degree * _known(throw.temperature)[:, None]
    excuse[:, : len(EFFORT)] += ~throw.has_peers[:, None] * by_itself
    return np.clip(excuse, -common.MOST_FALL, common.MOST_RISE)


def _past_bounds(state: State, net: np.ndarray, spread: np.ndarray, options: StationOptions) -> np.ndarray:
    """The second chart: the measures in which the EWMA is past its bound, or this one throw clearly is."""
    limit = np.float32(np.log1p(options.warning_limit))
    noise = EWMA_SCATTER * options.sigmas * spread
    down = np.maximum(DRIFT, noise)
    up = np.where(_WEARS, np.maximum(PEAK_IN_PART * limit, noise), down)
    # Wear counts from the baseline. But a turnout that is only back where it was commissioned isn't worn.
    up[:, EFFORT] = np.fmax(limit - (state.commissioned - state.baseline)[:, EFFORT], limit / 2)
    rising = net > 0
    sign = 2 * rising.astype(np.float32) - 1
    bound = np.fmax(np.fmax(sign * up, -sign * down), sign * state.accepted + BEYOND_CONFIRMED)
    margin = CLEARLY * spread
    by_itself = sign[:, PARTS] * (net[:, PARTS] - net[:, LEVEL_OF_PART]) > BY_ITSELF + margin[:, PARTS]
    margin[:, PARTS] = np.sqrt(margin[:, PARTS] ** 2 + margin[:, LEVEL_OF_PART] ** 2)
    average_bound = bound * np.where(state.drifted, HYSTERESIS, 1).astype(np.float32)[:, None]
    size = np.abs(net)
    past = (size > bound + margin) | (
        (sign * state.drift > average_bound) & (size > np.maximum(bound - margin, bound / 2))
    )
    past[:, PARTS] &= by_itself
    return past


def _vouch(state: State, throw: Observed, net: np.ndarray, unusual: np.ndarray) -> None:
    """Take a state into the healthy range once it is confirmed twice running, so that one wrong label blinds nothing."""
    ran_its_course = (np.abs(throw.values - state.baseline)[:, RUN] < NEVER_HEALTHY) & (
        (throw.values[:, STEP_TIME] > 0) | (state.baseline[:, STEP_TIME] == 0)
    )
    confirmed = throw.confirmed & ~throw.faulty & ran_its_course
    state.confirmations = np.where(confirmed & unusual, state.confirmations + 1, 0)
    new_state = state.confirmations >= CONFIRMATIONS
    state.vouched[new_state] = throw.values[new_state]
    state.drift[new_state] = net[new_state]
    state.accepted[confirmed] = state.drift[confirmed]


def _learn(state: State, throw: Observed, weight: np.ndarray, expected: np.ndarray, ordinary: np.ndarray) -> None:
    """Move the averages by ``weight``. Only ``ordinary`` throws say how throws scatter."""
    change = _known(throw.values - state.now)
    for name in ("temperature", "day"):
        average, observed = getattr(state, name), getattr(throw, name)
        np.copyto(average, observed, where=np.isnan(average))
    warming = _known(throw.temperature - state.temperature)
    counted = warming * (weight[:, 0] > 0) * (state.settling == 0)
    state.effort_by_degrees += counted[:, None] * change[:, EFFORT]
    state.squared_degrees += counted**2

    state.now += weight * change
    state.station += weight * (throw.station - state.station)
    state.temperature += weight[:, 0] * warming
    state.day += weight[:, 0] * _known(throw.day - state.day)
    state.throws = np.minimum(state.throws + ordinary, SCATTER_THROWS)
    surprise = _known((throw.values - expected) ** 2 - state.variance)
    state.variance = np.minimum(state.variance + (ordinary / state.throws)[:, None] * surprise, state.widest_variance)


def _settle(state: State, counted: np.ndarray, spread: np.ndarray) -> None:
    """Count off the throws after a visit. At the last, lower the baseline in the efforts that fell."""
    state.settling -= counted
    done = (counted & (state.settling == 0))[:, None]
    after = (state.commissioned + state.drift)[:, EFFORT]
    lowered = done & (after < (state.baseline - 2 * spread)[:, EFFORT])
    state.baseline[:, EFFORT] = np.where(lowered, after, state.baseline[:, EFFORT])
    state.accepted[:, EFFORT] = np.where(done, np.nan, state.accepted[:, EFFORT])
    state.renewals += lowered.any(axis=1)
