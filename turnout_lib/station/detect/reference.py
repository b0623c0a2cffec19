"""What each throw should look like, and how far it departs from that.

A turnout's *baseline* is the median of its first healthy throws in one direction, and changes only when maintenance
improves it. A *tracker* follows slow drift away from the baseline, and ignores flagged throws. A throw departs suddenly if
it lies outside the range between the two; wear is always measured from the baseline, so it is never absorbed.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from turnout_lib.compiled import compiled
from turnout_lib.station.detect.checks import CHECKS, COLUMN, LEVEL_OF, NAMES, SHAPE
from turnout_lib.station.detect.populations import FLOORS, STEP, Population, find_populations, median, spread

OWN, TURNOUT, LIKE, NONE = "own direction", "own turnout", "like machines", "none"
MIN_THROWS, BASELINE_THROWS, TRACKING = 8, 30, 0.12
NO_STEP_S = 0.1
#: A turnout whose own baseline lies this many spreads from its like machines may have been faulty all along.
ODD_SIGMAS, ODD_MACHINES = 6.0, 8
_RISES = np.array([check.rises for check in CHECKS])
_EFFORT = np.array([check.kind in ("run", "level") for check in CHECKS])
_HEIGHT = np.array([check.kind == "step" for check in CHECKS])
_ODD_BY = np.array(
    [check.gross if check.kind in ("run", "level", "ripple", "imbalance") else np.inf for check in CHECKS]
)


@dataclass
class Comparison:
    """For each throw: its ``baseline`` and signed departures ``z`` on every check, and which reference it was held to.

    ``usual`` is the nearest value within the healthy range. Throws with the same ``group`` share a reference. ``epoch``
    counts a turnout's new baselines, and ``odd`` marks departures of the turnout itself from its like machines.
    """

    baseline: np.ndarray
    usual: np.ndarray
    z: np.ndarray
    basis: np.ndarray
    group: np.ndarray
    population: np.ndarray
    epoch: np.ndarray
    odd: np.ndarray


def compare(throws: pd.DataFrame, maintenance: pd.DataFrame | None, sigmas: float) -> Comparison:
    """Compare surveyed ``throws``, in order of time. Those marked ``teaches`` say what is healthy."""
    count, values = len(throws), throws[NAMES].to_numpy()
    blank, numbers = np.full(values.shape, np.nan), np.full(count, -1)
    found = Comparison(
        blank,
        blank.copy(),
        blank.copy(),
        np.full(count, NONE, object),
        numbers,
        numbers.copy(),
        np.zeros(count, int),
        np.zeros(count, bool),
    )
    for _, kind in throws[throws["problem"] == ""].groupby("kind"):
        if (
            kind["teaches"].sum() < MIN_THROWS
        ):  # the history lacks this kind of machine, so the file must speak for itself
            kind = kind.assign(teaches=kind["teaches"] | kind["new"])
        if kind["teaches"].sum() < MIN_THROWS:
            continue
        machine = kind["turnout"].where(kind["turnout"] != "", kind.index.astype(str))
        teachers = kind[kind["teaches"]]
        populations = find_populations(teachers, machine[teachers.index])
        misfits = pd.DataFrame(np.column_stack([p.misfit(values[kind.index]) for p in populations]), kind.index)
        # A machine belongs where its teaching throws do; one without any, where its own throws do.
        votes = misfits[kind["teaches"]].groupby(machine).mean().combine_first(misfits.groupby(machine).mean())
        for number, members in kind.groupby(machine.map(votes.idxmin(axis=1))):
            _compare_population(found, members, populations[int(str(number))], maintenance, sigmas)
    return found


def _compare_population(
    found: Comparison, throws: pd.DataFrame, population: Population, maintenance: pd.DataFrame | None, sigmas: float
) -> None:
    rows, values = throws.index.to_numpy(), throws[NAMES].to_numpy()
    found.population[rows], found.group[rows], found.basis[rows] = (
        found.population.max() + 1,
        found.group.max() + 1,
        LIKE,
    )
    found.baseline[rows] = found.usual[rows] = population.centre
    found.z[rows] = (values - population.centre) / population.spread
    taught = throws["teaches"] & (throws["turnout"] != "")
    enough = taught.groupby([throws["turnout"], throws["direction"]]).transform("sum") >= MIN_THROWS
    for basis, keys, able in (
        (OWN, ["turnout", "direction"], enough),
        (TURNOUT, ["turnout"], ~enough & (taught.groupby(throws["turnout"]).transform("sum") >= MIN_THROWS)),
    ):
        pool = throws if basis == TURNOUT else throws[able]
        groups = (
            [(at, able.loc[pool.index].to_numpy()[at]) for at in pool.groupby(keys).indices.values()]
            if able.any()
            else []
        )
        series = [(pool.iloc[at], wanted) for at, wanted in groups if wanted.any()]
        if series:
            changes = [_changes(part, basis) for part, _ in series]
            shared, next_group = spread(np.vstack(changes)), found.group.max() + 1
            for number, ((part, wanted), change) in enumerate(zip(series, changes, strict=True)):
                # Its own scatter, steadied by that of like machines while it has few throws.
                own = np.sqrt((len(change) * spread(change) ** 2 + 20 * shared**2) / (len(change) + 20))
                scale = np.hypot(own, FLOORS) * (1 + 2 / len(change))
                at = _compare_series(found, part, wanted, scale, population, maintenance, sigmas)
                found.basis[at], found.group[at] = basis, next_group + number
    z = found.z[rows]
    z[:, _RISES] = np.maximum(z[:, _RISES], 0)
    # The step is measured as a share of the level. If only the level has moved, the step is as it was.
    now, usual = values[:, _HEIGHT], found.usual[rows][:, _HEIGHT]
    itself = now * np.exp(values - found.usual[rows])[:, LEVEL_OF[_HEIGHT]] - usual
    z[:, _HEIGHT] *= np.minimum(np.abs(itself) / (np.abs(now - usual) + 1e-12), 1)
    # Where the reference records no step, none is missed; only a long low tail is a departure.
    step_time = COLUMN["drive step time"]
    z[np.ix_((found.baseline[rows, step_time] < NO_STEP_S) & (values[:, step_time] < 1.5), STEP)] = 0
    found.z[rows] = z


def _changes(throws: pd.DataFrame, basis: str) -> np.ndarray:
    """Scatter without drift: differences between successive teaching throws."""
    values = throws.loc[throws["teaches"], NAMES].to_numpy()
    return np.diff(values, axis=0) / np.sqrt(2) if basis == OWN else values - median(values)


def _compare_series(
    found: Comparison,
    throws: pd.DataFrame,
    wanted: np.ndarray,
    scale: np.ndarray,
    population: Population,
    maintenance: pd.DataFrame | None,
    sigmas: float,
) -> np.ndarray:
    values, rows = throws[NAMES].to_numpy(), throws.index.to_numpy()
    baseline = np.tile(median(values[throws["teaches"].to_numpy()][:BASELINE_THROWS]), (len(values), 1))
    epoch = np.zeros(len(values), dtype=int)
    visits = (
        _visits(throws, maintenance) if maintenance is not None else _recoveries(values, baseline[0], sigmas * scale)
    )
    for begin, at, end in zip([0, *visits], visits, [*visits[1:], len(values)], strict=False):
        if not begin and at >= MIN_THROWS:  # the first baseline ends at the first visit
            baseline[:] = (
                median(values[:at][throws["teaches"].to_numpy()[:at]][:BASELINE_THROWS])
                if throws["teaches"].iloc[:at].any()
                else baseline[0]
            )
        if end - at >= MIN_THROWS // 2 and _improved(values[begin:at], values[at:end], baseline[at], sigmas * scale):
            baseline[at:], epoch[at:] = median(values[at:end][:BASELINE_THROWS]), epoch[at] + 1
    usual = _track(values, baseline, epoch, scale, _RISES, sigmas)
    z, apart = (values - usual) / scale, (baseline - population.centre) / population.spread
    apart[:, _RISES] = np.maximum(apart[:, _RISES], 0)
    odd = (
        (np.abs(apart) > ODD_SIGMAS)
        & (np.abs(baseline - population.centre) > _ODD_BY)
        & (population.machines >= ODD_MACHINES)
    )
    odd &= ~(np.abs(z) > sigmas).any(axis=1, keepdims=True)
    z, usual = np.where(odd, apart, z), np.where(odd, population.centre, usual)
    at = rows[wanted]
    found.baseline[at], found.usual[at], found.z[at] = baseline[wanted], usual[wanted], z[wanted]
    found.epoch[at], found.odd[at] = epoch[wanted], odd[wanted].any(axis=1)
    return at


def _recoveries(values: np.ndarray, baseline: np.ndarray, margin: np.ndarray) -> list[int]:
    """Where a worn turnout's level fell back to about its baseline and stayed: maintenance that nobody recorded."""
    column = COLUMN["power level" if np.isfinite(baseline[COLUMN["power level"]]) else "drive level"]
    level, found = values[:, column] - baseline[column], [-BASELINE_THROWS]
    for at in np.flatnonzero(np.diff(level) < -0.5 * margin[column]) + 1:
        if 2 * MIN_THROWS <= at <= len(level) - MIN_THROWS // 2 and at > found[-1] + MIN_THROWS:
            before, after = median(level[at - 2 * MIN_THROWS : at]), median(level[at : at + MIN_THROWS])
            if before - max(after, level[at]) > 0.7 * margin[column] and before > 0.04 and -0.1 < after < 0.02:
                found.append(int(at))
    return found[1:]


def _visits(throws: pd.DataFrame, maintenance: pd.DataFrame) -> list[int]:
    """How many of these throws came before each maintenance visit."""
    dates = maintenance.loc[maintenance["turnout"].isin([throws["turnout"].iloc[0], ""]), "time"]
    return sorted({int((throws["time"] < date).sum()) for date in dates} - {0, len(throws)})


def _improved(before: np.ndarray, after: np.ndarray, baseline: np.ndarray, margin: np.ndarray) -> bool:
    """Whether a visit left the turnout easier to throw, and nothing worse than both its baseline and its last throws."""
    last, then = median(before[-MIN_THROWS:]), median(after[:MIN_THROWS])
    rise = then - np.fmax(last, baseline)
    # A hump or a step that stays as it was stands out once the level falls.
    rise[SHAPE | _HEIGHT] += (then * np.minimum(rise[LEVEL_OF], 0))[SHAPE | _HEIGHT]
    lost = (np.abs(then - baseline) > margin)[STEP].any() and then[COLUMN["drive step time"]] < NO_STEP_S
    eased = (then < last - 0.2 * margin)[_EFFORT | SHAPE].any()
    return bool(eased and not lost and not (rise > 0.7 * margin).any())


@compiled()
def _track(
    values: np.ndarray, baseline: np.ndarray, epoch: np.ndarray, scale: np.ndarray, rises: np.ndarray, sigmas: float
) -> np.ndarray:
    """Each value, held within the range from its baseline to where unflagged throws have drifted since."""
    usual, tracked = np.empty_like(values), baseline[0].copy()
    for i in range(len(values)):
        if i and epoch[i] != epoch[i - 1]:
            tracked[:] = baseline[i]
        quiet = True
        for j in range(values.shape[1]):
            low, high = min(baseline[i, j], tracked[j]), max(baseline[i, j], tracked[j])
            usual[i, j] = min(max(values[i, j], low), high) if low == low and values[i, j] == values[i, j] else low
            departure = (values[i, j] - usual[i, j]) / scale[j]
            quiet &= not (departure > sigmas or (departure < -sigmas and not rises[j]))
        for j in range(values.shape[1]):
            if quiet and values[i, j] == values[i, j]:
                tracked[j] += TRACKING * (values[i, j] - tracked[j])
    return usual
