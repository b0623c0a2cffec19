"""What a station's machines do together from day to day: the weather, or a lasting change of supply."""

import numpy as np
import pandas as pd

from turnout_lib.station.detect.columns import EFFORTS

#: A change is the station's if at least this many turnouts are seen, and all but this share of them show it.
FEWEST_TURNOUTS, EXEMPT = 3, 0.3
#: On a quiet day, a turnout's last throws stand for it for this many days.
STANDS_FOR_DAYS = 3
#: The most that weather or supply can do to each effort, as logarithms. Cold oil slows a hydraulic machine by up to 30%.
MOST = pd.Series({"rise_level": 0.24, "rise_power": 0.24, "rise_time": 0.32})
MOST_FALL = 0.35
#: A change counts as at most this many times what nearly all turnouts show. Levels also rise together as slide chairs dry
#: out, but less evenly than with the cold, so less is allowed there.
UNEVEN = pd.Series({"rise_level": 1.25, "rise_power": 1.25, "rise_time": 2.0})
#: The most that one degree can do to an effort, and what a station may show without any change of temperature.
MOST_PER_DEGREE, WITHOUT_COLD = 0.015, 0.03

_PLACE = ["station", "population", "day"]


def station_changes(throws: pd.DataFrame, rises: pd.DataFrame) -> pd.DataFrame:
    """For each throw, what its station's like machines shared that day of their ``rises`` over their baselines."""
    usable = (rises.abs().max(axis=1) < 1.5 * MOST_FALL) & throws["day"].notna()
    seen = throws.loc[usable, [*_PLACE, "turnout_group"]].join(rises)
    daily = seen.groupby([*_PLACE, "turnout_group"]).median().reset_index()
    later = [daily.assign(day=daily["day"] + pd.Timedelta(days=days)) for days in range(STANDS_FOR_DAYS + 1)]
    standing = pd.concat(later).drop_duplicates([*_PLACE, "turnout_group"])
    today, lately = _shared(daily), _shared(standing)
    most_were_thrown = today["turnouts"].reindex(lately.index) >= lately["turnouts"] / 2
    shared = lately.mask(most_were_thrown, today)[list(EFFORTS)].clip(-MOST_FALL, MOST, axis=1)
    return throws[_PLACE].join(shared, on=_PLACE)[list(EFFORTS)].fillna(0)


def _shared(daily: pd.DataFrame) -> pd.DataFrame:
    """The median over turnouts, but not much over what nearly all of them show."""
    days = daily.groupby(_PLACE)[list(EFFORTS)]
    nearly_all_above = days.quantile(EXEMPT, interpolation="lower").clip(lower=0)
    nearly_all_below = days.quantile(1 - EXEMPT, interpolation="higher").clip(upper=0)
    shared = days.median().clip(2 * nearly_all_below, UNEVEN * nearly_all_above).assign(turnouts=days.size())
    return shared[shared["turnouts"] >= FEWEST_TURNOUTS]


def excused(station: np.ndarray, cooling: np.ndarray, by_temperature: np.ndarray) -> np.ndarray:
    """How much of each throw's rise in effort is weather, and not wear.

    ``station`` is what the station has risen since the throw's baseline, ``cooling`` the degrees by which it is colder than
    then (NaN if unknown), and ``by_temperature`` what the machine's own response to temperature predicts.
    """
    with_temperature = np.fmax(
        np.minimum(station, WITHOUT_COLD + MOST_PER_DEGREE * np.abs(cooling)[:, None]), by_temperature
    )
    return np.clip(np.where(np.isnan(cooling)[:, None], station, with_temperature), 0, MOST.to_numpy())
