"""What a station's machines do together from day to day: the weather, or a lasting change of supply."""

import numpy as np
import pandas as pd

from turnout_lib.station.detect.columns import EFFORTS

#: A change is the station's if at least this many turnouts are seen, and all but this share of them show it.
FEWEST_TURNOUTS, EXEMPT = 3, 0.3
#: Slide chairs also dry out together, but a turnout that was just greased shows the weather alone. So fewer are exempt
#: from a rise in level.
EXEMPT_FROM_LEVEL = 0.15
#: On a quiet day, a turnout's last throws stand for it for this many days.
STANDS_FOR_DAYS = 3
#: The most that weather or supply can add to the level, the power and the time, and take away, as logarithms.
#: Cold oil slows a hydraulic machine by up to 30%.
MOST = np.array([0.24, 0.24, 0.32])
MOST_FALL = 0.35
#: A change of level, power and time counts as at most this many times what nearly all turnouts show.
UNEVEN = np.array([1.25, 1.25, 2.0])
#: The most that one degree can do to an effort, and what a station may show without any change of temperature.
MOST_PER_DEGREE, WITHOUT_COLD = 0.015, 0.03

_PLACE = ["peers", "day"]


def peer_groups(series: pd.DataFrame, populations: np.ndarray) -> np.ndarray:
    """A number for each series, shared by those that feel the same weather; -1 where there are too few to tell it.

    They are a station's like machines. A population that is too small joins the station's largest.
    """
    table = series[["station", "turnout_group"]].assign(population=populations)

    def turnouts() -> pd.Series:
        return table.groupby(["station", "population"])["turnout_group"].transform("nunique")

    sizes = turnouts()
    largest = table.loc[sizes.groupby(table["station"]).transform("idxmax"), "population"].to_numpy()
    table["population"] = table["population"].where(sizes > FEWEST_TURNOUTS, largest)
    return np.where(turnouts() >= FEWEST_TURNOUTS, table.groupby(["station", "population"]).ngroup(), -1)


def station_changes(throws: pd.DataFrame, rises: pd.DataFrame) -> pd.DataFrame:
    """For each throw, what its ``peers`` shared that day of their ``rises`` over their baselines."""
    usable = (rises.abs().max(axis=1) < 1.5 * MOST_FALL) & throws["day"].notna()
    seen = throws.loc[usable, [*_PLACE, "turnout_group"]].join(rises)
    daily = seen.groupby([*_PLACE, "turnout_group"]).median().reset_index()
    later = [daily.assign(day=daily["day"] + pd.Timedelta(days=days)) for days in range(STANDS_FOR_DAYS + 1)]
    standing = pd.concat(later).drop_duplicates([*_PLACE, "turnout_group"])
    lately = _shared(standing)
    today = _shared(daily).reindex(lately.index)
    most_were_thrown = (today["turnouts"] >= lately["turnouts"] / 2).to_numpy()
    changes = np.where(most_were_thrown[:, None], today[list(EFFORTS)], lately[list(EFFORTS)])
    shared = pd.DataFrame(np.clip(changes, -MOST_FALL, MOST), lately.index, list(EFFORTS))
    return throws[_PLACE].join(shared, on=_PLACE)[list(EFFORTS)].fillna(0)


def _shared(daily: pd.DataFrame) -> pd.DataFrame:
    """The median over turnouts, but not much over what nearly all of them show."""
    days = daily.groupby(_PLACE)[list(EFFORTS)]
    levels, times = (days.quantile(share, interpolation="lower").to_numpy() for share in (EXEMPT_FROM_LEVEL, EXEMPT))
    nearly_all_above = np.maximum(np.hstack([levels[:, :-1], times[:, -1:]]), 0)
    nearly_all_below = np.minimum(days.quantile(1 - EXEMPT, interpolation="higher").to_numpy(), 0)
    turnouts = days.size()
    changes = np.clip(days.median().to_numpy(), UNEVEN.max() * nearly_all_below, UNEVEN * nearly_all_above)
    return pd.DataFrame(changes, turnouts.index, list(EFFORTS)).assign(turnouts=turnouts)[turnouts >= FEWEST_TURNOUTS]


def excused(station: np.ndarray, has_peers: np.ndarray, cooling: np.ndarray, per_degree: np.ndarray) -> np.ndarray:
    """How much of each throw's rise in effort is weather, and not wear.

    ``station`` is what the station has risen since the throw's baseline, and ``cooling`` the degrees by which it is colder
    than then, or NaN. A machine's own response ``per_degree`` is mixed up with its wear, so it serves only without peers.
    """
    cooling = cooling[:, None]
    by_station = np.fmin(station, WITHOUT_COLD + MOST_PER_DEGREE * np.abs(cooling))
    by_itself = np.nan_to_num(-per_degree * cooling)
    return np.clip(np.where(has_peers[:, None], by_station, by_itself), 0, MOST)
