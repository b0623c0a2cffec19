"""Which two phases carry the indication step.

The step flows through the indication diode, on one pair of phases at normal and on another at reverse. If it moves to the
other pair, cores have been crossed, and the panel may show the wrong position. Sites are wired differently, so each turnout's
pairs are learnt from its first throws. They outlast a new machine, since that is when cores get crossed.
"""

import pandas as pd

from turnout_lib.station.detect.baselines import BASELINE_THROWS, FEWEST_OWN
from turnout_lib.station.detect.positions import USUAL_SHARE


def is_on_wrong_pair(throws: pd.DataFrame) -> pd.Series:
    """Whether each placed throw's step lies on other phases than is usual for its turnout and direction."""
    has_pair = throws["stepless phase"].notna() & (throws["heading"] != "") & (throws["turnout"] != "")
    is_sound = ~throws["evident"] & ~throws["set_aside"]
    is_early = is_sound & (is_sound.groupby(throws["series"]).cumsum() <= BASELINE_THROWS)
    pairs = throws.loc[has_pair, ["turnout", "heading", "stepless phase", "renewed", "chosen"]]
    # A person who chooses a new reference accepts its wiring too.
    accepted = (pairs["renewed"] * pairs["chosen"]).groupby(pairs["turnout"]).cummax()
    wiring = pairs.groupby(["turnout", "heading", accepted]).ngroup()

    phase = pairs["stepless phase"]
    first = phase[is_early].groupby(wiring).head(BASELINE_THROWS)
    usual = first.groupby(wiring).median()
    keeps_to_it = (first == wiring[first.index].map(usual)).groupby(wiring)
    is_habit = (keeps_to_it.mean() >= USUAL_SHARE) & (keeps_to_it.size() >= FEWEST_OWN)
    usual = wiring.map(usual.where(is_habit))
    return (usual.notna() & (phase != usual)).reindex(throws.index, fill_value=False)
