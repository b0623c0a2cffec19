"""Two control charts for each series of throws: one for sudden changes, and one for lasting ones.

The first is a Shewhart chart of single throws. Its centre is a *healthy range*, which runs from the commissioning curve to the
exponentially weighted moving average (EWMA) of the throws that passed. Its control limits lie ``options.sigmas`` standard
deviations outside that range. The EWMA follows wear, greasing and adjustments, so none of those trips this chart.

The second is an EWMA chart of the *net* change since commissioning: the change less what the whole station did too. Its
bounds are fixed. So no change can creep past both charts, however small its steps.

All series take their next throw together, so that the work stays in NumPy.
"""

from functools import reduce

import numpy as np
import pandas as pd

from turnout_lib.station.detect import common
from turnout_lib.station.detect.chart_records import Compared, Observed, State
from turnout_lib.station.detect.columns import (
    AFTER_INRUSH,
    DRIFT,
    EFFORT,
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

#: The weight of the latest throw in the first chart's EWMA. The second's is larger, so that it lags little behind a creep.
EWMA_WEIGHT, DRIFT_WEIGHT = 0.12, 0.24
#: A series' variance is averaged over at most so many throws.
SCATTER_THROWS = 100
#: After a departure, nothing is learnt until a throw is back within this share of the control limit. Otherwise a step to about
#: the limit would be learnt from those of its throws that slip under it.
BACK_WITHIN = 0.65
#: A lasting change stays flagged until it is back within this share of its bound, so that noise doesn't switch it on and off.
HYSTERESIS = 0.85
#: A single throw overrules the second chart's EWMA if it is this many standard deviations past the bound, or inside it.
CLEARLY = 2.5
#: The difference between that EWMA and a commissioning curve scatters about this share as much as single throws do.
#: No bound is drawn closer than ``options.sigmas`` times that.
EWMA_SCATTER = 0.45
#: All parts of the run rise with the level. One is flagged by itself only if it has moved clearly further, and this much more.
BY_ITSELF = 0.02
#: A part's mean shows about this share of the rise of a peak within it.
PEAK_IN_PART = 0.93
#: Slide chairs dry out while a turnout rests, so its next throw may be harder: by so much for each day, and so much in all.
DRYING_A_DAY, MOST_DRIED = 0.002, 0.08
#: A common change that the recorded temperature doesn't account for may be rain. That excuse fades over about so many days.
PASSING_DAYS = 10
#: No thaw makes a station this much quicker than its average over those days. It would take a rise of twelve degrees.
QUICKEST_THAW = 12 * common.MOST_PER_DEGREE
#: The regression on temperature is shrunk towards zero by this ridge term, in squared degrees.
PRIOR_SQUARED_DEGREES = 30.0
#: A series takes this many throws to settle after a visit.
SETTLING = 4
#: So many throws in a row make a change a lasting one. If they are easier, they are taken for a greasing that nobody logged.
LASTING = 3
#: An unusual state is healthy once a person has confirmed so many throws in a row.
CONFIRMATIONS = 2
#: A change that a person has confirmed as harmless raises no alarm until it has grown by this much more.
BEYOND_CONFIRMED = 0.06
#: A throw whose time is this far from the baseline's, as a logarithm, is no healthy state, whatever its label says.
NEVER_HEALTHY = 0.5

#: How far under its healthy range a throw may fall just after a visit, and how far over it just after an adjustment.
EASED_BY_VISIT = by_kind({"level": MOST_EASED, "run": 0.12, "profile": 2 * MOST_EASED, "peak": 0.3})
ADJUSTED_BY = by_kind({"level": 0.07, "run": 0.05, "profile": 0.1})
#: How far under its commissioning curve a throw may fall with no visit logged. Once that has lasted, its humps may fall too.
EASED_UNLOGGED = by_kind({"level": 0.14, "run": 0.05})
_EASED_LASTINGLY = EASED_UNLOGGED + MOST_EASED * common.HUMPS
#: The measures whose upper bound is the station's warning limit.
_WEARS = np.isin(np.arange(len(NAMES)), [*EFFORT, *PARTS])
_PEAKS = of_kind("peak")
_IS_TIME = np.equal(common.COMMON, "time")
#: Dry chairs raise the level and, less, the time. The ends of the profile then seem to sink, as they are shares of the level.
_DRYING = by_kind({"level": 1, "run": 0.3}) - common.AGAINST[:2].sum(axis=0)


def against_fixed(throws: Observed, centre: np.ndarray, spread: np.ndarray, known_healthy: np.ndarray) -> Compared:
    """Compare throws whose series has no chart yet with a fixed ``centre``: that of their turnout, or of like machines."""
    may_fall, may_rise = _for_station(
        np.clip(throws.station, -common.MOST_FALL, common.MOST_RISE) * ~throws.over_budget
    )
    compared = Compared.blank(len(centre))
    compared.baseline = centre
    compared.spread = np.sqrt(np.fmax(spread, 0) ** 2 + throws.least_spread**2)
    compared.outside = excess(throws.values, *_hull(centre - may_fall, centre + may_rise, known_healthy))
    compared.change = common.as_common(throws.values - centre)
    compared.net = net_change(throws.values, centre, throws.station)
    return compared


def follow(state: State, throws: Observed, series: pd.Series, compared: Compared, options: StationOptions) -> None:
    """Take the throws that index ``series`` in order, updating ``state`` and filling their rows of ``compared``."""
    # The series are sorted by their number of throws, so those that still have one are always a slice, which needs no copy.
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
    """Each measure's change from ``reference``, less what the common change ``excuse`` accounts for.

    The parts of the run are returned as changes in amperes or watts, and no longer as shares of the level.
    """
    change = excess(values, reference, reference)
    # In a longer run the inrush covers less of the first parts, and in a shorter one more.
    shift = -2 * change[:, [RUN]]
    change[:, AFTER_INRUSH] -= np.clip(change[:, AFTER_INRUSH], np.minimum(shift, 0), np.maximum(shift, 0))
    change[:, PARTS] += change[:, LEVEL_OF_PART]
    # The inrush stands on the running level, so it hasn't changed by itself as far as it moves with that.
    level = change[:, EFFORT[:2]]
    change[:, _PEAKS] -= np.clip(change[:, _PEAKS], np.minimum(level, 0), np.maximum(level, 0))
    # The excuse is a range: from what every machine surely felt of the common change, to all that it may have felt.
    excuse = excuse.astype(np.float32)
    surely = np.clip(excuse @ common.SURELY_FOLLOW, -common.MOST_ASSUMED, common.MOST_ASSUMED)
    change -= np.clip(change, *_hull(excuse @ common.MAY_FOLLOW, surely))
    return np.where(np.isnan(values - reference), 0, change)


def _hull(*points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The smallest range that holds all the points that aren't NaN."""
    return reduce(np.fmin, points), reduce(np.fmax, points)


def _known(values: np.ndarray) -> np.ndarray:
    """With 0 for NaN. It is several times quicker than ``np.nan_to_num``."""
    return np.where(np.isnan(values), 0, values)


def _for_station(change: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far each measure may fall and may rise with this change of the station's."""
    felt = (common.MOST_FELT * change).astype(np.float32)
    return common.allowance(np.maximum(felt, 0), np.maximum(-felt, 0))


def _step(state: State, throw: Observed, options: StationOptions) -> Compared:
    """Put one throw of each series on both charts, and learn from those that pass the first."""
    _begin_settling(state, throw.serviced > state.serviced, throw.adjusted)
    state.serviced = throw.serviced
    slope = state.effort_by_degrees / (state.squared_degrees + PRIOR_SQUARED_DEGREES)[:, None]
    per_degree = np.clip(slope, -common.MOST_PER_DEGREE, common.MOST_PER_DEGREE)
    expected = state.ewma.copy()
    expected[:, EFFORT] += per_degree * _known(throw.temperature - state.temperature)[:, None]
    spread = np.sqrt(state.variance + throw.least_spread**2)
    tolerance = options.sigmas * spread

    # The first chart: by itself, then with the range widened by what the station has done since the EWMA was formed.
    low, high = _healthy_range(state, throw, expected)
    outside = excess(throw.values, low, high)
    departs_alone = (np.abs(outside) > tolerance).any(axis=1)
    may_fall, may_rise = _for_station(throw.station - state.station)
    low, high = np.minimum(low, state.ewma - may_fall), np.maximum(high, state.ewma + may_rise)
    outside = excess(throw.values, low, high)
    departs = (np.abs(outside) > tolerance).any(axis=1)
    eased = _eased(state, throw, (low, high), tolerance, departs)
    outside[eased] = 0
    how_far = (np.abs(outside) / tolerance).max(axis=1)
    healthy = (how_far <= np.where(state.departures > 0, BACK_WITHIN, 1)) & ~throw.faulty
    long_departed = (state.departures >= LASTING) & (state.departed_on < throw.day)
    state.departed_on = np.where(state.departures > 0, state.departed_on, throw.day)
    state.departures = np.where(healthy, 0, state.departures + (how_far > 1))

    # The allowance for drying must not grow while a series departs, or a step would pass once it had lasted long enough.
    state.day += ~healthy * _known(throw.day - state.last_day)

    # After a visit the old average is out of date, so the throws since then replace it.
    settles = healthy & (state.settling > 0) & ~throw.service_day
    weight = np.where(settles, 1 / (SETTLING + 1 - state.settling), EWMA_WEIGHT * healthy).astype(np.float32)[:, None]

    # The second chart.
    excuse = _excuse(state, throw, per_degree)
    net = net_change(throw.values, state.commissioned, excuse)
    # Even just after a visit, one throw alone is too noisy to say where the series stands.
    state.drift += np.clip(weight, DRIFT_WEIGHT, 0.5) * healthy[:, None] * (net - state.drift)
    if throw.confirmed.any():
        _confirm(state, throw, net, how_far > BACK_WITHIN)
    lasting = _past_bounds(state, net, spread, options)
    state.drifted = np.where(healthy, lasting.any(axis=1), state.drifted)
    # Each greasing lowers the baseline, so a throw that has become too easy is quoted against the commissioning curve.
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
    """The first chart's healthy range. It is wider after a long rest, and just after a visit."""
    dried = np.minimum(DRYING_A_DAY * _known(throw.day - state.day), MOST_DRIED).astype(np.float32)
    expected = expected + dried[:, None] * _DRYING
    low, high = _hull(state.commissioned, state.baseline, state.ewma, expected, state.known_healthy)
    settling = (state.settling > 0)[:, None]
    if not settling.any():
        return low, high
    harder = _standing_out(state, throw) + state.adjusted[:, None] * ADJUSTED_BY * load_scale(throw.alternating)
    return low - settling * EASED_BY_VISIT, high + settling * harder


def _standing_out(state: State, throw: Observed) -> np.ndarray:
    """How far each part seems to rise only because the level has fallen, of which it is a share."""
    seeming = np.zeros_like(state.ewma)
    seeming[:, PARTS] = np.fmax((state.ewma - throw.values)[:, LEVEL_OF_PART], 0)
    return seeming


def _begin_settling(state: State, which: np.ndarray, adjusted: np.ndarray | bool) -> None:
    state.settling[which] = SETTLING
    state.adjusted = np.where(which, adjusted, state.adjusted)


def _eased(
    state: State, throw: Observed, healthy: tuple[np.ndarray, np.ndarray], tolerance: np.ndarray, departs: np.ndarray
) -> np.ndarray:
    """Which departing throws are only easier, as after a greasing that nobody logged. If that lasts, it counts as a visit."""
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
    """The common change that is taken off each throw's own: its station's or, without peers, its response to the temperature.

    Where temperatures are recorded, it is at most what they account for, and what has only just begun.
    """
    days = np.nan_to_num(throw.day - state.last_day)[:, None]
    state.last_day = throw.day
    by_temperature = common.MOST_PER_DEGREE * np.abs(throw.temperature)[:, None]  # NaN where none is recorded
    lasting = state.lasting_station - np.expm1(-days / PASSING_DAYS) * (throw.station - state.lasting_station)
    passing = throw.station - lasting
    # Weather makes throws quicker only by undoing the cold in which they were commissioned, and that takes weeks.
    # The average doesn't follow a faster fall, so that such a fall is never excused, however long it lasts.
    jumped = _IS_TIME & (np.maximum(passing, throw.station) < -QUICKEST_THAW - _known(by_temperature))
    state.lasting_station = np.where(jumped, state.lasting_station, lasting)
    excuse = np.sign(throw.station) * np.fmin(np.abs(throw.station), by_temperature + np.abs(passing))
    excuse *= ~throw.over_budget & ~jumped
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
    bound = np.fmax(np.fmax(sign * up, -sign * down), sign * state.accepted_drift + BEYOND_CONFIRMED)
    margin = CLEARLY * spread
    by_itself = sign[:, PARTS] * (net[:, PARTS] - net[:, LEVEL_OF_PART]) > BY_ITSELF + margin[:, PARTS]
    margin[:, PARTS] = np.sqrt(margin[:, PARTS] ** 2 + margin[:, LEVEL_OF_PART] ** 2)
    average_bound = bound * np.where(state.drifted, HYSTERESIS, 1).astype(np.float32)[:, None]
    size = np.abs(net)
    clearly_past = size > bound + margin
    clearly_back = size <= np.maximum(bound - margin, bound / 2)
    past = clearly_past | ((sign * state.drift > average_bound) & ~clearly_back)
    past[:, PARTS] &= by_itself
    return past


def _confirm(state: State, throw: Observed, net: np.ndarray, unusual: np.ndarray) -> None:
    """Take a state into the healthy range once it is confirmed twice running, so that one wrong label blinds nothing."""
    ran_its_course = (np.abs(throw.values - state.baseline)[:, RUN] < NEVER_HEALTHY) & (
        (throw.values[:, STEP_TIME] > 0) | (state.baseline[:, STEP_TIME] == 0)
    )
    confirmed = throw.confirmed & ~throw.faulty & ran_its_course
    state.confirmations = np.where(confirmed & unusual, state.confirmations + 1, 0)
    new_state = state.confirmations >= CONFIRMATIONS
    state.known_healthy[new_state] = throw.values[new_state]
    state.drift[new_state] = net[new_state]
    state.accepted_drift[confirmed] = state.drift[confirmed]


def _learn(state: State, throw: Observed, weight: np.ndarray, expected: np.ndarray, ordinary: np.ndarray) -> None:
    """Move the averages by ``weight``. Only ``ordinary`` throws say how throws scatter."""
    change = _known(throw.values - state.ewma)
    for name in ("temperature", "day"):
        average, observed = getattr(state, name), getattr(throw, name)
        np.copyto(average, observed, where=np.isnan(average))
    warming = _known(throw.temperature - state.temperature)
    counted = warming * (weight[:, 0] > 0) * (state.settling == 0)
    state.effort_by_degrees += counted[:, None] * change[:, EFFORT]
    state.squared_degrees += counted**2

    state.ewma += weight * change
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
    state.accepted_drift[:, EFFORT] = np.where(done, np.nan, state.accepted_drift[:, EFFORT])
    state.renewals += lowered.any(axis=1)
