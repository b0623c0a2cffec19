"""What each series of throws looked like when it was healthy.

A series' first baseline, its commissioning curve, is the median of its first throws. Three kinds are left out: those that no
healthy machine makes, those that differ grossly from like machines, and those that come after its first change. So a machine
that has always been faulty gets no baseline, and is compared with like machines however many throws it makes.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL
from turnout_lib.station.detect.columns import BETWEEN, EFFORT, FLOOR, NAMES, STEP_TIME
from turnout_lib.station.detect.populations import FEWEST_THROWS, Population, find_populations
from turnout_lib.station.detect.spread import MEDIAN_DISTANCE, excess, in_blocks, least_spreads, robust_spread
from turnout_lib.station.detect.terms import LIKE, NONE, OWN, TURNOUT

#: A baseline needs this many throws, and is complete with that many.
FEWEST_OWN, BASELINE_THROWS = 3, 20
#: A series' first throws: they stand for it among like machines, and show the state in which it began.
OPENING = 5
#: How many of a series' first throws say whether its recorder shows the step.
EARLY = 40
#: With fewer machines than this, none can be called unlike the others.
FEWEST_PEERS = 3
#: A steady difference from like machines gets a remark from this share of the difference that would be flagged.
WORTH_A_REMARK = 0.7
#: A replacement may be another model, and come in other weather, so its efforts may differ this many times as much.
NEW_MACHINE = 2.2
#: A throw isn't learnt if its level is further than this from its own history's. No weather moves it so far.
SINCE_HISTORY = 0.24
#: If a series began harder than it went on, for less than this share of its first throws, it began with a fault.
BRIEF_OPENING = 0.3
#: A series' own scatter is shrunk towards that of like machines, which counts for this many throws.
PRIOR_THROWS = 12
#: Until it can be measured, a machine's two directions are taken to differ by this share of what machines do.
DIRECTIONS_DIFFER = 0.6


@dataclass
class Baselines:
    """Arrays with a row for each series, then masks with a row for each throw.

    Attributes
    ----------
    basis : ndarray of str
        What the series is compared with.
    centre, spread : ndarray of shape (series, measures)
    known_healthy : ndarray of shape (series, measures)
        Its typical throw among those of the history or confirmed healthy, where it has no baseline of its own; else NaN.
    name, population : ndarray of str
        What to call its reference, and its like machines.
    interval_s : ndarray
        The sampling of its reference.
    complete : ndarray of bool
        Whether more throws would leave its baseline as it is.
    window, learnt_from : ndarray of bool
        The throws that were considered for a baseline, and those that are in one.
    over_like : ndarray of shape (series, efforts)
        How far its baseline has always lain from its like machines, where that is worth a remark; else 0.
    unlike : ndarray of bool
        The throws that are grossly unlike their like machines.
    needed : ndarray of bool
        The throws that would give these baselines again.
    """

    basis: np.ndarray
    centre: np.ndarray
    spread: np.ndarray
    known_healthy: np.ndarray
    name: np.ndarray
    population: np.ndarray
    interval_s: np.ndarray
    complete: np.ndarray
    over_like: np.ndarray
    window: np.ndarray
    learnt_from: np.ndarray
    unlike: np.ndarray
    needed: np.ndarray

    @classmethod
    def empty(cls, series: int, throws: int) -> "Baselines":
        """No reference for any series."""
        return cls(
            basis=np.full(series, NONE, dtype=object),
            centre=np.full((series, len(NAMES)), np.nan, dtype=np.float32),
            spread=np.full((series, len(NAMES)), np.nan, dtype=np.float32),
            known_healthy=np.full((series, len(NAMES)), np.nan, dtype=np.float32),
            name=np.full(series, "", dtype=object),
            population=np.full(series, "", dtype=object),
            interval_s=np.full(series, np.nan),
            complete=np.zeros(series, dtype=bool),
            over_like=np.zeros((series, len(EFFORT)), dtype=np.float32),
            window=np.zeros(throws, dtype=bool),
            learnt_from=np.zeros(throws, dtype=bool),
            unlike=np.zeros(throws, dtype=bool),
            needed=np.zeros(throws, dtype=bool),
        )

    def adopt(self, basis: str, centres: pd.DataFrame, spread: np.ndarray, throws: pd.DataFrame) -> None:
        """Give the series that index ``centres`` a reference of their own machine's, made of ``throws``."""
        series = centres.index.to_numpy()
        self.basis[series] = basis
        self.centre[series] = centres[NAMES].to_numpy()
        self.spread[series] = spread
        self.interval_s[series] = centres["interval_s"]
        self.name[series] = throws.drop_duplicates("series").set_index("series")["series_key"].loc[series]


def learn(throws: pd.DataFrame, sigmas: float) -> Baselines:
    """The baselines of placed ``throws``. Those that are ``past`` are learnt from first; ``evident`` faults never are."""
    found = Baselines.empty(throws["series"].max() + 1, len(throws))
    readable = throws[throws["problem"] == ""]
    if not readable["past"].is_monotonic_decreasing:
        readable = readable.sort_values("past", ascending=False, kind="stable")
    readable = readable.assign(sound=~readable["evident"] & ~readable["set_aside"])
    for _, kind in readable.groupby(["kind", "stated_type", "usually_shortest_s"]):
        sound = kind.loc[kind["sound"], ["series", "past", "original"]]
        found.needed[sound.groupby("series").head(EARLY).index] = True
        found.needed[kind["series"].drop_duplicates().index] = True
        examples = _preferring(_preferring(sound, "past"), "original")
        if len(examples) < FEWEST_THROWS:
            continue
        each = OPENING if examples["series"].nunique() >= FEWEST_THROWS else BASELINE_THROWS
        populations = find_populations(kind.loc[examples.groupby("series").head(each).index])
        for number, members in kind.groupby(_homes(kind, populations)) if len(populations) > 1 else [(0, kind)]:
            _learn_population(found, members, populations[int(str(number))], sigmas)
    return found


def _preferring(throws: pd.DataFrame, mark: str) -> pd.DataFrame:
    """The throws that have this ``mark`` if they are enough, else all. It keeps later throws from moving a population."""
    return throws[throws[mark]] if throws[mark].sum() >= FEWEST_THROWS else throws


def _first(throws: pd.DataFrame, marked: pd.Series, count: int) -> pd.DataFrame:
    """The first so many ``marked`` throws of each series. Only those are copied, since the table is wide."""
    return throws[marked & (marked.groupby(throws["series"]).cumsum() <= count)]


def _homes(throws: pd.DataFrame, populations: list[Population]) -> pd.Series:
    """Each throw's population: that which its series' first sound throws fit best."""
    has_sound = throws.groupby("series")["sound"].transform("any")
    opening = _first(throws, throws["sound"] | ~has_sound, OPENING)
    misfits = pd.DataFrame(np.column_stack([population.misfit(opening) for population in populations]))
    return throws["series"].map(misfits.groupby(opening["series"].to_numpy()).mean().idxmin(axis=1))


def _learn_population(found: Baselines, throws: pd.DataFrame, population: Population, sigmas: float) -> None:
    """Give each series the best reference that it has throws for: like machines, then its turnout, then its own direction."""
    series = throws["series"].unique()
    found.basis[series] = LIKE
    found.name[series] = found.population[series] = population.name
    found.centre[series] = population.centre
    found.spread[series] = population.spread
    found.interval_s[series] = population.interval_s
    found.unlike[throws.index] = unlike = _unlike(throws, population, sigmas)

    accepted = (throws["label"] == NORMAL) | throws["chosen"]
    fit = throws["sound"] & ~throws["renewal_day"] & (throws["turnout"] != "") & (~unlike | accepted)
    fit &= ~_lacks_own_step(throws)
    fit &= throws["past"] | _like_its_past(throws, throws[fit & throws["past"]], population, sigmas)
    window = _first(throws, fit, BASELINE_THROWS)
    found.needed[window.index] = found.window[window.index] = True
    window = window[_opens_with_its_machine(window)]
    known_healthy = window[window["past"] | accepted[window.index]].groupby("series")[NAMES].median()
    found.known_healthy[known_healthy.index] = known_healthy.to_numpy()
    _learn_turnouts(found, throws, window, population)
    own = window[window.groupby("series")["series"].transform("size") >= FEWEST_OWN]
    if len(own):
        _learn_directions(found, own, population, sigmas)
    if population.machines >= FEWEST_PEERS:
        apart = (found.centre[series] - population.centre)[:, EFFORT]
        found.over_like[series] = np.where(np.abs(apart) > WORTH_A_REMARK * population.unlike[EFFORT], apart, 0)


def _unlike(throws: pd.DataFrame, population: Population, sigmas: float) -> np.ndarray:
    """The throws that differ from their like machines both clearly and by much."""
    lacks_step = (throws["step time"].to_numpy() == 0) & (population.centre[STEP_TIME] > 0)
    if population.machines < FEWEST_PEERS:
        return lacks_step
    values = throws[NAMES].to_numpy()
    is_replacement = throws["renewed"].to_numpy() > 0

    def differs(rows: slice) -> np.ndarray:
        centre = np.broadcast_to(population.centre, values[rows].shape)
        apart = np.abs(excess(values[rows], centre, centre))
        apart[np.ix_(is_replacement[rows], EFFORT)] /= NEW_MACHINE
        return (apart > np.maximum(sigmas * population.spread, population.unlike)).any(axis=1)

    return lacks_step | in_blocks(differs, len(values))


def _like_its_past(throws: pd.DataFrame, past: pd.DataFrame, population: Population, sigmas: float) -> np.ndarray:
    """Where a series has a history, however short, a later throw that departs from it and from like machines isn't learnt."""
    if past.empty:
        return np.ones(len(throws), dtype=bool)
    then = past.groupby("series")[NAMES].median().reindex(throws["series"]).to_numpy()
    apart = excess(throws[NAMES].to_numpy(), np.fmin(then, population.centre), np.fmax(then, population.centre))
    tolerance = sigmas * np.hypot(population.spread, FLOOR)
    tolerance[EFFORT[:2]] = np.minimum(tolerance[EFFORT[:2]], SINCE_HISTORY)
    return ~throws["series"].isin(past["series"]).to_numpy() | (np.abs(apart) <= tolerance).all(axis=1)


def _lacks_own_step(throws: pd.DataFrame) -> pd.Series:
    """Throws without a step, in a series whose early throws show that its recorder has one. A DC machine has none."""
    early = _first(throws[["series", "step time"]], throws["sound"] & (throws["kind"] != "current"), EARLY)
    steps = (early["step time"] > 0).groupby(early["series"]).sum()
    return (throws["step time"] == 0) & (throws["series"].map(steps) >= FEWEST_OWN)


def _opens_with_its_machine(window: pd.DataFrame) -> pd.Series:
    """False for a series of unknown direction that begins after its machine's first throws: a fault may have lost the position."""
    turn = window.groupby("machine").cumcount()
    return (window["heading"] != "") | (turn.groupby(window["series"]).transform("first") < OPENING)


def _scatter(window: pd.DataFrame, by: str) -> pd.DataFrame:
    """Differences between successive throws, scaled to the scatter of one. Neither drift nor a step inflates them."""
    return window.groupby(by)[NAMES].diff()[window[by].duplicated()] / np.sqrt(2)


def _steadied(spread: np.ndarray, throws: int, assumed: np.ndarray) -> np.ndarray:
    """A spread that was measured on few ``throws``, shrunk towards an ``assumed`` one, which counts as two throws."""
    return np.sqrt((throws * np.nan_to_num(spread) ** 2 + 2 * assumed**2) / (throws + 2))


def _learn_turnouts(found: Baselines, throws: pd.DataFrame, window: pd.DataFrame, population: Population) -> None:
    """For series with too few throws of their own: the machine's median over all directions."""
    window = window[window.groupby("machine")["machine"].transform("size") >= FEWEST_OWN]
    machine_of = throws.drop_duplicates("series").set_index("series")["machine"]
    own_throws = window["series"].value_counts().reindex(machine_of.index, fill_value=0)
    machine_of = machine_of[machine_of.isin(window["machine"]) & (own_throws < FEWEST_OWN)]
    if machine_of.empty:
        return
    centres = window[window["machine"].isin(machine_of)].groupby("machine")[[*NAMES, "interval_s"]].median()
    directions = window.groupby("series").head(1)
    changes = _scatter(directions, "machine")
    spread = _steadied(robust_spread(changes), len(changes), DIRECTIONS_DIFFER * population.spread)
    of_series = centres.loc[machine_of].set_axis(machine_of.index)
    found.adopt(TURNOUT, of_series, np.minimum(np.sqrt(2) * spread, population.spread), throws)


def _learn_directions(found: Baselines, window: pd.DataFrame, population: Population, sigmas: float) -> None:
    """For series with enough throws: the median of those before its first change."""
    changes = _scatter(window, "series")
    pooled = changes[changes.index.isin(_preferring(window, "original").index)]
    shared = _steadied(robust_spread(pooled), len(pooled), np.minimum(BETWEEN, population.spread) / 4)
    counts = window.groupby("series").size()
    own = changes.abs().groupby(window["series"]).median().to_numpy() / MEDIAN_DISTANCE
    own = np.where(np.isnan(own), shared, own)
    # Among few throws, a wide scatter is more likely a fault or two than the machine's nature.
    weight = (counts / (counts + PRIOR_THROWS)).to_numpy()[:, None]
    plausible = np.minimum(own, np.hypot(shared, FLOOR) * (1 + counts.to_numpy()[:, None] / OPENING))
    spread = np.sqrt(weight * plausible**2 + (1 - weight) * shared**2)
    spread = np.maximum(spread, shared) * np.sqrt(1 + 1 / counts.to_numpy()[:, None])

    of_throw = counts.index.get_indexer(window["series"])
    healthy = window[_before_first_change(window, sigmas * np.hypot(spread[of_throw], least_spreads(window)))]
    found.adopt(OWN, healthy.groupby("series")[[*NAMES, "interval_s"]].median(), spread, window)
    found.known_healthy[counts.index] = np.nan
    found.complete[counts.index] = counts == BASELINE_THROWS
    found.learnt_from[healthy.index] = True


def _before_first_change(window: pd.DataFrame, tolerance: np.ndarray) -> pd.Series:
    """The throws that are like their series' first few.

    If those were a brief fault, or aren't like each other, the throws that are like the whole window's median are chosen.
    """
    series = window["series"]
    opening = window.groupby("series").head(OPENING).groupby("series")[NAMES].median().loc[series].to_numpy()
    usual = window.groupby("series")[NAMES].median().loc[series].to_numpy()

    def like(state: np.ndarray) -> pd.Series:
        return pd.Series(~(np.abs(window[NAMES].to_numpy() - state) > tolerance).any(axis=1), window.index)

    like_opening = like(opening)
    never_easier = ~(opening - usual < -tolerance).any(axis=1) | (opening - usual > 2 * tolerance).any(axis=1)
    was_fault = never_easier & (like_opening.groupby(series).transform("mean") < BRIEF_OPENING)
    chosen = like_opening.where(~was_fault & (like_opening.groupby(series).transform("sum") >= 2), like(usual))
    return chosen | ~chosen.groupby(series).transform("any")
